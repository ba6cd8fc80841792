//! What a shader shares with its stage: inputs, the output, samplers and push constants.

use spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::code::Instruction;
use super::types::{Scalar, Target, Type, Types};
use crate::error::{Result, ensure, error};

/// What the stage gives the shader, besides `uv`.
pub(crate) struct Interface {
    /// At bindings 0, 1 and so on of set 0.
    pub bindings: Vec<Binding>,
    pub push_constant_size: u32,
}

pub(crate) struct Binding {
    /// For messages.
    pub name: String,
    /// Whether it is a `usampler2D`, and not a `sampler2D`.
    pub is_unsigned: bool,
}

impl Interface {
    pub(super) fn check(&self, code: &[Instruction], types: &Types) -> Result<()> {
        let mut has_output = false;
        for instruction in code {
            if let (Op::Variable, &[pointer, id, class, ..]) = *instruction
                && let Some(class) = StorageClass::from_u32(class)
            {
                self.check_variable(types, id, class, types.target(pointer))?;
                has_output |= class == StorageClass::Output;
            }
        }
        ensure!(has_output, InvalidArgument, "it has no output: declare `layout(location = 0) out vec4`");
        Ok(())
    }

    fn check_variable(&self, types: &Types, id: u32, class: StorageClass, ty: u32) -> Result<()> {
        let decoration = |kind| types.decoration((id, None), kind);
        let is_first = decoration(Decoration::Location) == Some(0)
            && [Decoration::Component, Decoration::Index].into_iter().all(|kind| decoration(kind).unwrap_or(0) == 0);
        match class {
            StorageClass::Input => {
                let offered = [BuiltIn::FragCoord, BuiltIn::FrontFacing, BuiltIn::HelperInvocation].map(|it| it as u32);
                let fits = match decoration(Decoration::BuiltIn) {
                    Some(built_in) => offered.contains(&built_in),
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
            StorageClass::UniformConstant => {
                let [set, binding] =
                    [Decoration::DescriptorSet, Decoration::Binding].map(|it| decoration(it).unwrap_or(0));
                ensure!(set == 0, InvalidArgument, "it has a sampler in set {set}, and the inputs are in set 0");
                self.check_sampler(binding, types.of(ty))?;
            }
            StorageClass::Private | StorageClass::Function => {
                ensure!(types.scalars(ty) > 0, Unsupported, "it has a {class:?} variable that is not plain data");
            }
            _ => return Err(error!(Unsupported, "custom stages cannot have a {class:?} variable")),
        }
        Ok(())
    }

    fn check_sampler(&self, binding: u32, ty: Type) -> Result<()> {
        let Some(Binding { name, is_unsigned }) = self.bindings.get(binding as usize) else {
            let count = self.bindings.len();
            return Err(error!(InvalidArgument, "it uses binding {binding}, and the stage has {count} inputs"));
        };
        let (texel, sampler) = if *is_unsigned { (Scalar::Uint, "usampler2D") } else { (Scalar::Float, "sampler2D") };
        ensure!(ty == Type::Sampled(texel), InvalidArgument, "binding {binding} is {name}, and must be a {sampler}");
        Ok(())
    }
}

/// The bytes that a type takes in the push constants, as `member` of its struct.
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
