//! The parameters and textures that a material shader declares.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use spirv::{Decoration, Op, Word};

use super::module::{globals, ids_in, names};
use crate::error::{Result, ensure, error};
use crate::gpu::shaders::{SHADER_TEXTURES, SHADER_VALUES};

/// Makes a uniform a plain variable that the compiler marks, and whose default it works out.
pub(super) const MARK: &str = "#extension GL_EXT_spirv_intrinsics : require\n#define uniform spirv_decorate(19)";
/// What GLSL and `guest.glsl` call each kind of texture.
pub(crate) const SAMPLERS: [(&str, &str); 4] = [
    ("sampler2D", "fra_flat"),
    ("sampler2DArray", "fra_array"),
    ("samplerCube", "fra_cube"),
    ("sampler3D", "fra_volume"),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UniformKind {
    /// So many of them.
    Numbers(usize),
    /// An index into [`SAMPLERS`].
    Texture(usize),
}

pub(crate) struct Uniform {
    pub name: String,
    pub type_name: String,
    pub kind: UniformKind,
    /// Among those of its kind.
    pub slot: usize,
    pub default: [f32; 4],
}

impl Uniform {
    /// The statement that gives it the material's value.
    pub(super) fn load(&self) -> String {
        let Self { name, type_name, slot, .. } = self;
        match self.kind {
            UniformKind::Numbers(_) => format!("{name} = {type_name}(import_value({slot}));"),
            UniformKind::Texture(_) => format!("{name}.slot = {slot};"),
        }
    }
}

/// Its name, and how many numbers it has.
fn numeric_type(ty: &Instruction, globals: &HashMap<Word, &Instruction>) -> Option<(String, usize)> {
    match (ty.class.opcode, &ty.operands[..]) {
        (Op::TypeFloat, _) => Some(("float".into(), 1)),
        (Op::TypeBool, _) => Some(("bool".into(), 1)),
        (Op::TypeInt, [_, Operand::LiteralBit32(signed)]) => {
            Some((if *signed == 0 { "uint" } else { "int" }.into(), 1))
        }
        (Op::TypeVector, [Operand::IdRef(part), Operand::LiteralBit32(count)])
            if globals[part].class.opcode == Op::TypeFloat =>
        {
            Some((format!("vec{count}"), *count as usize))
        }
        _ => None,
    }
}

fn numbers(constant: &Instruction, type_name: &str, globals: &HashMap<Word, &Instruction>) -> Vec<f32> {
    match (constant.class.opcode, constant.operands.first(), type_name) {
        (Op::ConstantComposite, ..) => {
            ids_in(constant).flat_map(|part| numbers(globals[&part], "float", globals)).collect()
        }
        (_, Some(Operand::LiteralBit32(bits)), "int") => vec![bits.cast_signed() as f32],
        (_, Some(Operand::LiteralBit32(bits)), "uint") => vec![*bits as f32],
        (_, Some(Operand::LiteralBit32(bits)), _) => vec![f32::from_bits(*bits)],
        (op, ..) => vec![f32::from(op == Op::ConstantTrue)],
    }
}

/// Of a module that was compiled after [`MARK`], whose `main` is empty.
pub(super) fn find(module: &Module) -> Result<Vec<Uniform>> {
    let (names, globals, mut uniforms) = (names(module), globals(module), Vec::<Uniform>::new());
    let marked =
        module.annotations.iter().filter(|it| it.operands.get(1) == Some(&Operand::Decoration(Decoration::Restrict)));
    let marked: HashSet<_> = marked.flat_map(ids_in).collect();
    // The compiler leaves to `main` what it cannot work out.
    let stores = module.functions.iter().flat_map(|it| it.all_inst_iter()).filter(|it| it.class.opcode == Op::Store);
    let stored: HashMap<_, _> =
        stores.map(|it| (it.operands[0].unwrap_id_ref(), it.operands[1].unwrap_id_ref())).collect();
    // And it makes a marked variable one of `main`'s own.
    let own = module
        .functions
        .iter()
        .flat_map(|it| it.all_inst_iter())
        .filter(|it| it.result_id.is_some_and(|id| marked.contains(&id)));
    for variable in module.types_global_values.iter().chain(own).filter(|it| it.class.opcode == Op::Variable) {
        let (id, pointer) = variable.result_id.zip(variable.result_type).expect("a variable has both");
        let (name, ty) = (names.get(&id).copied().unwrap_or_default(), globals[&pointer].operands[1].unwrap_id_ref());
        if ["time", "fra_uv_dx", "fra_uv_dy"].contains(&name) {
            continue;
        }
        ensure!(
            marked.contains(&id),
            Unsupported,
            "the global variable `{name:.100}` must be const, or a uniform without a layout"
        );
        let sampler = SAMPLERS.iter().position(|(_, own)| names.get(&ty) == Some(own));
        let texture = sampler.map(|at| (SAMPLERS[at].0.to_owned(), UniformKind::Texture(at)));
        let known = texture
            .or_else(|| numeric_type(globals[&ty], &globals).map(|(name, count)| (name, UniformKind::Numbers(count))));
        let (type_name, kind) = known.ok_or_else(|| {
            error!(
                Unsupported,
                "the uniform `{name:.100}` must be a float, vec2, vec3, vec4, int, uint, bool or sampler"
            )
        })?;

        let slot = uniforms.iter().filter(|it| matches!(it.kind, UniformKind::Texture(_)) == sampler.is_some()).count();
        let (most, things) =
            if sampler.is_some() { (SHADER_TEXTURES, "textures") } else { (SHADER_VALUES, "parameters") };
        ensure!(slot < most as usize, Limit, "it has more than {most} {things}");
        let mut default = [0.0; 4];
        if let Some(value) = ids_in(variable).next().or(stored.get(&id).copied()) {
            let constant = globals
                .get(&value)
                .ok_or_else(|| error!(Unsupported, "the default of `{name:.100}` must be a constant"))?;
            default.iter_mut().zip(numbers(constant, &type_name, &globals)).for_each(|(place, number)| *place = number);
        }
        uniforms.push(Uniform { name: name.to_owned(), type_name, kind, slot, default });
    }
    Ok(uniforms)
}
