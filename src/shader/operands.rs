//! What Vulkan forbids of operands, and the validator lets pass.

use std::collections::{HashMap, HashSet};

use spirv::{ImageOperands, Op};

use super::code::Instruction;
use super::types::{Type, Types};
use crate::error::{Result, ensure};

/// The widest range of texel offsets that devices have. A stage is made for no device in particular.
const OFFSETS: std::ops::RangeInclusive<i32> = -32..=31;

pub(super) fn check(code: &[Instruction], types: &Types) -> Result<()> {
    let is_pointer = |ty| matches!(types.of(ty), Type::Pointer(_));
    let (mut pointers, mut composites) = (HashSet::new(), HashMap::new());
    for instruction in code {
        match *instruction {
            (
                Op::Variable | Op::FunctionParameter | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject,
                &[ty, id, ..],
            ) if is_pointer(ty) => _ = pointers.insert(id),
            (Op::Bitcast, &[ty, _, value]) => {
                ensure!(!is_pointer(ty) && !pointers.contains(&value), InvalidData, "it casts a pointer");
            }
            (Op::Undef | Op::ConstantNull, &[ty, _]) => {
                ensure!(types.scalars(ty) > 0, Unsupported, "it has an undefined or null value that is not plain data");
            }
            (Op::ConstantComposite, &[_, id, ref parts @ ..]) => _ = composites.insert(id, parts),
            // Of the operands that a stage can have, the offset is the last.
            (
                Op::ImageSampleImplicitLod
                | Op::ImageSampleExplicitLod
                | Op::ImageSampleProjImplicitLod
                | Op::ImageSampleProjExplicitLod
                | Op::ImageFetch,
                &[_, _, _, _, with, .., offset],
            )
            | (Op::ImageGather, &[_, _, _, _, _, with, .., offset])
                if with & ImageOperands::CONST_OFFSET.bits() != 0 =>
            {
                let mut parts = composites.get(&offset).into_iter().copied().flatten();
                let fits = parts.all(|part| types.constant(*part).is_none_or(|it| OFFSETS.contains(&it.cast_signed())));
                ensure!(fits, Unsupported, "it has a texel offset outside {OFFSETS:?}");
            }
            _ => {}
        }
    }
    Ok(())
}
