//! What a shader shares with its stage: inputs, the output, samplers and push constants.

use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::code::Instruction;
use super::types::{Scalar, Target, Type, Types};
use crate::error::{Result, ensure, error};
use crate::limits::MAX_STAGE_BUFFER_BYTES;

/// What the stage gives the shader, besides `uv`.
pub(crate) struct Interface {
    /// At bindings 0, 1 and so on of set 0.
    pub bindings: Vec<Binding>,
    pub push_constant_size: u32,
}

pub(crate) struct Binding {
    /// For messages.
    pub name: String,
    pub kind: BindingKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BindingKind {
    Picture,
    Unsigned,
    /// Of any shape.
    Texture,
    Buffer,
    Target,
}

/// What a shader asks of what is bound.
#[derive(Clone, Copy, Default)]
pub(crate) struct Need {
    /// A texture's index in `SAMPLERS`, unless it is unused.
    pub shape: Option<usize>,
    /// The least that a buffer must have, with one entry of an open array.
    pub bytes: usize,
}

/// Every device has room for so many.
const MOST_SHARED_SCALARS: u64 = 4096;

impl Interface {
    pub(super) fn check(&self, code: &[Instruction], types: &Types, is_compute: bool) -> Result<Vec<Need>> {
        let (mut has_output, mut shared, mut needs) = (false, 0, vec![Need::default(); self.bindings.len()]);
        for instruction in code {
            if let (Op::Variable, &[pointer, id, class, ..]) = *instruction
                && let Some(class) = StorageClass::from_u32(class)
            {
                let ty = types.target(pointer);
                self.check_variable(types, id, class, ty, &mut needs)?;
                has_output |= class == StorageClass::Output || types.of(ty) == Type::Target;
                shared += if class == StorageClass::Workgroup { types.scalars(ty) } else { 0 };
            }
        }
        let has_target = self.bindings.iter().any(|binding| binding.kind == BindingKind::Target);
        ensure!(
            has_target == is_compute,
            InvalidArgument,
            "a compute shader must have an Output among its inputs, and a fragment shader must not"
        );
        let output =
            if is_compute { "layout(rgba16f) writeonly uniform image2D" } else { "layout(location = 0) out vec4" };
        ensure!(has_output, InvalidArgument, "it has no output: declare `{output}`");
        ensure!(
            shared <= MOST_SHARED_SCALARS,
            Limit,
            "its shared variables have more than {MOST_SHARED_SCALARS} scalars"
        );
        Ok(needs)
    }

    fn check_variable(&self, types: &Types, id: u32, class: StorageClass, ty: u32, needs: &mut [Need]) -> Result<()> {
        let decoration = |kind| types.decoration((id, None), kind);
        let is_first = decoration(Decoration::Location) == Some(0)
            && [Decoration::Component, Decoration::Index].into_iter().all(|kind| decoration(kind).unwrap_or(0) == 0);
        match class {
            StorageClass::Input => {
                use BuiltIn::*;
                // The validator has seen that each suits the stage.
                let of_compute =
                    [GlobalInvocationId, LocalInvocationId, LocalInvocationIndex, WorkgroupId, NumWorkgroups];
                let mut offered = [FragCoord, FrontFacing, HelperInvocation].into_iter().chain(of_compute);
                let fits = match decoration(Decoration::BuiltIn) {
                    Some(built_in) => offered.any(|it| it as u32 == built_in),
                    None => is_first && types.of(ty) == Type::Numbers(Scalar::Float, 2),
                };
                ensure!(
                    fits,
                    InvalidArgument,
                    "it has an input other than `layout(location = 0) in vec2` and gl_FragCoord"
                );
            }
            StorageClass::Output => {
                let fits = is_first && types.of(ty) == Type::Numbers(Scalar::Float, 4);
                ensure!(fits, InvalidArgument, "it has an output other than `layout(location = 0) out vec4`");
            }
            StorageClass::PushConstant => {
                let (bytes, size) = (extent(types, ty, (ty, None)), self.push_constant_size);
                let fits = bytes <= u64::from(size);
                ensure!(
                    fits,
                    InvalidArgument,
                    "its push constants take {bytes} bytes, and push_constant_size is {size}"
                );
            }
            StorageClass::UniformConstant | StorageClass::StorageBuffer | StorageClass::Uniform => {
                let [set, binding] =
                    [Decoration::DescriptorSet, Decoration::Binding].map(|it| decoration(it).unwrap_or(0));
                ensure!(set == 0, InvalidArgument, "it has a sampler in set {set}, and the inputs are in set 0");
                let Some((Binding { name, kind }, need)) =
                    self.bindings.get(binding as usize).zip(needs.get_mut(binding as usize))
                else {
                    let count = self.bindings.len();
                    return Err(error!(InvalidArgument, "it uses binding {binding}, and the stage has {count} inputs"));
                };
                let fits = check_binding(types, *kind, (id, class, ty), need);
                fits.map_err(|wanted| error!(InvalidArgument, "binding {binding} is {name}, and must be a {wanted}"))?;
            }
            StorageClass::Private | StorageClass::Function | StorageClass::Workgroup => {
                ensure!(types.scalars(ty) > 0, Unsupported, "it has a {class:?} variable that is not plain data");
            }
            _ => return Err(error!(Unsupported, "custom stages cannot have a {class:?} variable")),
        }
        Ok(())
    }
}

/// The error says how it must be declared.
fn check_binding(
    types: &Types,
    kind: BindingKind,
    (id, class, ty): (u32, StorageClass, u32),
    need: &mut Need,
) -> Result<(), &'static str> {
    let has = |target, decoration| types.decoration(target, decoration).is_some();
    let (fits, wanted) = match (kind, types.of(ty)) {
        (BindingKind::Picture, found) => (found == Type::Sampled(Scalar::Float, 0), "sampler2D"),
        (BindingKind::Unsigned, found) => (found == Type::Sampled(Scalar::Uint, 0), "usampler2D"),
        (BindingKind::Target, found) => (found == Type::Target, "`layout(rgba16f) image2D`"),
        (BindingKind::Texture, Type::Sampled(Scalar::Float, shape)) => {
            (*need.shape.get_or_insert(shape) == shape, "single sampler")
        }
        (BindingKind::Texture, _) => (false, "sampler of floats"),
        (BindingKind::Buffer, Type::Struct(members)) => {
            let is_read_only = has((id, None), Decoration::NonWritable)
                || (0..members.len() as u32).all(|it| has((ty, Some(it)), Decoration::NonWritable));
            let is_storage = class == StorageClass::StorageBuffer || has((ty, None), Decoration::BufferBlock);
            need.bytes = need.bytes.max(extent(types, ty, (ty, None)).min(u32::MAX.into()) as usize);
            (is_read_only && is_storage && need.bytes <= MAX_STAGE_BUFFER_BYTES, "readonly buffer")
        }
        (BindingKind::Buffer, _) => (false, "readonly buffer"),
    };
    if fits { Ok(()) } else { Err(wanted) }
}

/// The bytes that a type takes in a block, as `member` of its struct.
fn extent(types: &Types, ty: u32, member: Target) -> u64 {
    let number = |target, kind| u64::from(types.decoration(target, kind).unwrap_or(0));
    match types.of(ty) {
        Type::Matrix { rows, columns } => {
            let (stride, rows, columns) =
                (number(member, Decoration::MatrixStride), u64::from(rows), u64::from(columns));
            // The last column takes a whole stride, and the last row does not.
            match types.decoration(member, Decoration::RowMajor) {
                Some(_) => stride * (rows - 1) + 4 * columns,
                None => stride * columns,
            }
        }
        Type::Array { element, length } => {
            number((ty, None), Decoration::ArrayStride) * u64::from(length - 1) + extent(types, element, member)
        }
        Type::OpenArray(element) => number((ty, None), Decoration::ArrayStride).max(extent(types, element, member)),
        Type::Struct(members) => {
            let members = (0..).zip(members).map(|(index, part)| ((ty, Some(index)), *part));
            members
                .map(|(member, part)| number(member, Decoration::Offset) + extent(types, part, member))
                .max()
                .unwrap_or(0)
        }
        _ => 4 * types.scalars(ty),
    }
}
