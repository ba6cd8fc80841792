//! A host's material shader: compiled, checked, and ready to be linked.

use glslang::ShaderStage;
use rspirv::dr::Module;
use spirv::{Capability, Op, StorageClass};

use super::glsl::compile;
use super::module::{functions_by_name, names, parse, reached};
use super::types::Types;
use super::uniforms::{self, MARK, Uniform, UniformKind};
use super::validation::{clamp_indices, validate};
use super::{code, cost};
use crate::error::{Result, ensure, error};
use crate::gpu::shaders::*;
use crate::limits::MAX_MATERIAL_INSTRUCTIONS;

const LIBRARY: &str = concat!(
    include_str!("../../shaders/world/shading/interface.glsl"),
    include_str!("../../shaders/world/shading/guest.glsl")
);

/// Each function that a shader may have, with the one that Fra calls, and a call of that.
const ENTRIES: [(&str, &str, &str); 3] = [
    ("vertex", "void export_vertex(inout Vertex it) { fra_load(vec2(0), vec2(0)); vertex(it); }", "export_vertex(v);"),
    (
        "surface",
        "void export_surface(inout Surface it) { fra_load(it.uv_dx, it.uv_dy); surface(it); }",
        "export_surface(s);",
    ),
    (
        "light",
        "void export_light(inout Surface it, inout vec3 way) { fra_load(it.uv_dx, it.uv_dy); way = light(it, way); }",
        "export_light(s, way);",
    ),
];
/// The fields whose mere mention asks for more than most surfaces need.
const RICH_FIELDS: [(&str, u32); 5] = [
    ("sheen_color", PART_RICH),
    ("anisotropy", PART_RICH),
    ("iridescence", PART_RICH),
    ("dispersion", PART_RICH | PART_DISPERSIVE),
    ("diffuse_transmission", PART_RICH | PART_THIN),
];

pub(crate) struct MaterialCode {
    pub name: String,
    pub source: String,
    pub module: Module,
    pub uniforms: Vec<Uniform>,
    /// The `PART_` flags that say what it does.
    pub flags: u32,
}

/// The words and single signs of a text, each with whether it stands outside all braces.
fn tokens(text: &str) -> Vec<(&str, bool)> {
    let (is_in_word, mut depth) = (|it: char| it.is_alphanumeric() || it == '_', 0i32);
    let pieces = text.split_inclusive(|it| !is_in_word(it)).flat_map(|piece| {
        let (word, sign) = piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len());
        [word, sign]
    });
    let placed = pieces.filter(|it| !it.trim().is_empty()).map(|token| {
        depth += i32::from(token == "{") - i32::from(token == "}");
        (token, depth == 0)
    });
    placed.collect()
}

impl MaterialCode {
    /// One that changes nothing, to stand in until a file is mended.
    pub fn empty(name: &str) -> Self {
        Self { name: name.to_owned(), source: String::new(), module: Module::new(), uniforms: Vec::new(), flags: 0 }
    }

    pub fn new(name: &str, source: &str) -> Result<Self> {
        // Once to learn what it declares, and again with the code that follows from that.
        let first = compile(
            ShaderStage::Compute,
            name,
            [&format!("{MARK}\n{LIBRARY}\nconst int fra_start = 0;"), source, "void main() {}"],
        )?;
        let own_text = first.expanded.split_once("fra_start").unwrap_or_default().1;
        ensure!(!own_text.contains("#extension"), Unsupported, "{name}: material shaders cannot have an #extension");
        let uniforms =
            parse(&first.words).and_then(|module| uniforms::find(&module)).map_err(|error| error.within(name))?;

        let tokens = tokens(own_text);
        let defines = |entry: &str| tokens.windows(2).any(|pair| pair == [(entry, true), ("(", true)]);
        let entries: Vec<_> = ENTRIES.into_iter().filter(|(entry, ..)| defines(entry)).collect();
        ensure!(!entries.is_empty(), InvalidData, "{name}: it has none of the functions vertex, surface and light");
        let has_reach = uniforms.iter().any(|it| it.name == "reach" && it.type_name == "float");
        ensure!(
            has_reach || !defines("vertex"),
            InvalidData,
            "{name}: it has vertex(), and so must declare `uniform float reach`, the farthest that it moves a vertex"
        );
        let loads: String = uniforms.iter().map(Uniform::load).collect();
        let (exports, calls): (String, String) = entries.iter().map(|(_, export, call)| (*export, *call)).unzip();
        let after = format!(
            "void fra_load(vec2 fra_dx, vec2 fra_dy) {{ time = import_time(), fra_uv_dx = fra_dx, fra_uv_dy = fra_dy; {loads} }}
             {exports} void main() {{ Vertex v; Surface s; vec3 way; {calls} }}"
        );
        let words =
            compile(ShaderStage::Compute, name, [&format!("#define uniform\n{LIBRARY}"), source, &after])?.words;
        let module = checked(&words).map_err(|error| error.within(name))?;

        let is_mentioned = |field: &str| tokens.windows(2).any(|pair| pair[0].0 == "." && pair[1].0 == field);
        let rich =
            RICH_FIELDS.into_iter().filter(|(field, _)| is_mentioned(field)).fold(0, |all, (_, flags)| all | flags);
        Ok(Self { name: name.to_owned(), source: source.to_owned(), flags: flags_of(&module) | rich, module, uniforms })
    }

    pub fn check_values(&self, name: &str, count: usize) -> Result<()> {
        let Uniform { kind, type_name, .. } = self.uniform(name, false)?;
        ensure!(
            *kind == UniformKind::Numbers(count),
            InvalidArgument,
            "there are {count} values, and {name} is a {type_name}"
        );
        Ok(())
    }

    /// One of its parameters, or of its textures. The error lists those that it has.
    pub fn uniform(&self, name: &str, is_texture: bool) -> Result<&Uniform> {
        let alike = || self.uniforms.iter().filter(move |it| matches!(it.kind, UniformKind::Texture(_)) == is_texture);
        alike().find(|it| it.name == name).ok_or_else(|| {
            let names = Vec::from_iter(alike().map(|it| it.name.as_str())).join(", ");
            let (thing, names) =
                (if is_texture { "texture" } else { "parameter" }, if names.is_empty() { "none" } else { &names });
            error!(InvalidArgument, "{} has no {thing} {name:.100?}. It has: {names}", self.name)
        })
    }
}

/// A guest may only compute: it runs in every kind of stage, and has no memory but its own.
fn checked(words: &[u32]) -> Result<Module> {
    let module = parse(words)?;
    for it in module.all_inst_iter() {
        let is_allowed = match it.class.opcode {
            Op::Capability => it.operands[0].unwrap_capability() == Capability::Shader,
            Op::Variable => {
                matches!(it.operands[0].unwrap_storage_class(), StorageClass::Private | StorageClass::Function)
            }
            Op::Extension | Op::ControlBarrier | Op::MemoryBarrier | Op::TypeImage | Op::TypeSampler => false,
            op => !it.class.opname.starts_with("Spec") && op != Op::TypeRuntimeArray,
        };
        let detail =
            it.operands.first().filter(|it| it.id_ref_any().is_none()).map(|it| format!(" {it}")).unwrap_or_default();
        ensure!(is_allowed, Unsupported, "material shaders cannot use {}{detail}", it.class.opname);
    }
    validate(words)?;
    let code = code::split(words)?;
    cost::check(&code, &Types::new(&code)?, MAX_MATERIAL_INSTRUCTIONS)?;
    parse(&clamp_indices(words, &[])?)
}

fn flags_of(module: &Module) -> u32 {
    let (functions, names) = (functions_by_name(module), names(module));
    let uses = |exports: &[&str], name: &str| {
        let roots = exports.iter().filter_map(|export| functions.get(export)?.def_id());
        let found = reached(module, roots, |id| names.get(&id) != Some(&"fra_load"));
        // A local variable may have the same name.
        let is_global = |id| module.types_global_values.iter().any(|it| it.result_id == Some(id)) || name != "time";
        found.into_iter().any(|id| names.get(&id) == Some(&name) && is_global(id))
    };
    let (of_surface, has) = (["export_surface", "export_light"], |name| functions.contains_key(name));
    let flags = [
        (of_surface.into_iter().any(has), PART_SHADED),
        (has("export_light"), PART_RESPONDS),
        (has("export_vertex"), PART_DISPLACED),
        (uses(&of_surface, "time"), PART_ANIMATED),
        (uses(&["export_vertex"], "time"), PART_SWAYS),
        (uses(&of_surface, "import_depth_behind"), PART_READS_DEPTH),
        (uses(&of_surface, "import_color_behind"), PART_FILTER),
    ];
    flags.into_iter().filter(|(is_set, _)| *is_set).fold(0, |all, (_, flag)| all | flag)
}
