//! What a shader says that it is, and what it needs of the device.

use glam::UVec2;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op};

use super::code::{Instruction, text};
use super::types::Types;
use crate::error::{Result, ensure, error};

/// Every device that Fra runs on has these switched on.
const CAPABILITIES: [Capability; 5] = [
    Capability::Shader,
    Capability::Matrix,
    Capability::ImageQuery,
    Capability::DerivativeControl,
    Capability::DemoteToHelperInvocation,
];
/// Vulkan 1.3 has the first three, and all that the others add is stripped.
const EXTENSIONS: [&str; 7] = [
    "SPV_EXT_demote_to_helper_invocation",
    "SPV_KHR_terminate_invocation",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
];

/// It comes before validation, which has less to say of a shader that was made for another purpose.
pub(super) fn check(code: &[Instruction]) -> Result<()> {
    let entries = code.iter().filter(|(op, _)| *op == Op::EntryPoint).count();
    ensure!(entries == 1, InvalidData, "it has {entries} entry points, and must have one");
    code.iter().try_for_each(check_instruction)
}

/// The shape of the workgroups of a valid compute shader.
pub(super) fn group(code: &[Instruction], types: &Types) -> Result<Option<UVec2>> {
    const MOST: u32 = 1024;
    let constants = |ids: &[u32]| ids.iter().map(|id| types.constant(*id).unwrap_or(0)).collect::<Vec<_>>();
    // The built-in constant, which comes later, overrides the mode.
    let sizes = code.iter().rev().find_map(|instruction| match *instruction {
        (Op::ExecutionMode, &[_, mode, ref sizes @ ..]) if mode == ExecutionMode::LocalSize as u32 => {
            Some(sizes.to_vec())
        }
        (Op::ExecutionModeId, &[_, _, ref ids @ ..]) => Some(constants(ids)),
        (_, &[_, id, ref ids @ ..]) if matches!(instruction.0, Op::ConstantComposite | Op::SpecConstantComposite) => {
            (types.decoration((id, None), Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32))
                .then(|| constants(ids))
        }
        _ => None,
    });
    match sizes.as_deref() {
        None => Ok(None),
        Some(&[x @ 1..=MOST, y @ 1..=MOST, 1]) if x * y <= MOST => Ok(Some(UVec2::new(x, y))),
        Some(sizes) => {
            Err(error!(Limit, "its workgroups are {sizes:?}, and must be flat, with at most {MOST} threads"))
        }
    }
}

fn check_instruction(instruction: &Instruction) -> Result<()> {
    match *instruction {
        (Op::Capability, &[number]) if let Some(capability) = Capability::from_u32(number) => {
            let is_offered = CAPABILITIES.contains(&capability);
            ensure!(is_offered, Unsupported, "it needs the capability {capability:?}, which custom stages lack");
        }
        (Op::Extension, name) => {
            let name = text(name);
            ensure!(EXTENSIONS.contains(&&*name), Unsupported, "it needs {name:.100?}, which custom stages lack");
        }
        (Op::ExtInstImport, [_, name @ ..]) => {
            let name = text(name);
            let is_known = name == "GLSL.std.450" || name.starts_with("NonSemantic.");
            ensure!(is_known, Unsupported, "it imports the instruction set {name:.100?}");
        }
        (Op::EntryPoint, &[model, _, ref name @ ..]) if let Some(model) = ExecutionModel::from_u32(model) => {
            ensure!(
                matches!(model, ExecutionModel::Fragment | ExecutionModel::GLCompute),
                InvalidArgument,
                "it is a {model:?} shader, not a fragment shader or a compute shader"
            );
            let name = text(name);
            ensure!(name == "main", InvalidArgument, "its entry point is {name:.100?}, and must be \"main\"");
        }
        (Op::ExecutionMode | Op::ExecutionModeId, &[_, mode, ..]) => {
            let usual = [ExecutionMode::OriginUpperLeft, ExecutionMode::LocalSize, ExecutionMode::LocalSizeId];
            let is_usual = usual.iter().any(|it| *it as u32 == mode);
            ensure!(is_usual, Unsupported, "its one execution mode must be OriginUpperLeft, or a workgroup's size");
        }
        // No input is a depth image with a comparing sampler, and a group would hide its decorations from the checks.
        (
            op @ (Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleDrefExplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageSampleProjDrefExplicitLod
            | Op::ImageDrefGather
            | Op::DecorationGroup),
            _,
        ) => return Err(error!(Unsupported, "custom stages lack Op{op:?}")),
        _ => {}
    }
    Ok(())
}
