//! From words to a module that has nothing but what decides the picture.

use std::collections::HashSet;

use rspirv::dr::{self, Instruction, Module, Operand};
use rspirv::spirv::{
    AddressingModel, Capability, Decoration, FunctionControl, LoopControl, MAGIC_NUMBER, MemoryModel, Op,
    SelectionControl,
};

use super::{ids_of, signatures, valid};
use crate::error::{Result, ensure, error};

const HEADER_WORDS: usize = 5;
/// Drivers allocate for every id up to a module's bound.
const MAX_BOUND: u32 = 1 << 20;
/// Every device that Fra runs on has these switched on.
const CAPABILITIES: [Capability; 5] = [
    Capability::Shader,
    Capability::Matrix,
    Capability::ImageQuery,
    Capability::DerivativeControl,
    Capability::DemoteToHelperInvocation,
];
const EXTENSIONS: [&str; 2] = ["SPV_EXT_demote_to_helper_invocation", "SPV_KHR_terminate_invocation"];
/// All that these add is dropped, or is refused by itself.
const IDLE_EXTENSIONS: [&str; 5] = [
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
];

pub(super) fn parse(words: &[u32]) -> Result<Module> {
    valid!(words.first() == Some(&MAGIC_NUMBER), "it is not SPIR-V: the magic number is missing");
    valid!(words.len() > HEADER_WORDS, "it is cut short");
    let (version, bound) = (words[1], words[3]);
    let is_known = (0x1_0000..=0x1_0600).contains(&version) && version.is_multiple_of(0x100);
    ensure!(is_known, Unsupported, "its version is {version:#x}, and must be from SPIR-V 1.0 to 1.6");
    valid!(bound <= MAX_BOUND && words[4] == 0, "its header is damaged");

    let kept = without_debug_information(words)?;
    let mut module = dr::load_words(kept).map_err(|cause| error!(InvalidData, "it is damaged: {cause}"))?;
    let mut defined = HashSet::new();
    for id in module.all_inst_iter().filter_map(|instruction| instruction.result_id) {
        valid!((1..bound).contains(&id) && defined.insert(id), "id {id} is out of range or defined twice");
    }
    settle_features(&mut module)?;
    drop_hints(&mut module);
    let unknown = module.all_inst_iter().flat_map(ids_of).find(|id| !defined.contains(id));
    unknown.map_or(Ok(()), |id| Err(error!(InvalidData, "id {id} is never defined: it is damaged or cut short")))?;
    Ok(module)
}

/// Also refuses what would make the parser panic: an instruction that overruns, and a strange constant expression.
fn without_debug_information(words: &[u32]) -> Result<Vec<u32>> {
    let (mut kept, mut rest) = (words[..HEADER_WORDS].to_vec(), &words[HEADER_WORDS..]);
    let mut debug_sets = HashSet::new();
    while let Some(first) = rest.first() {
        let (length, at) = ((first >> 16) as usize, words.len() - rest.len());
        valid!((1..=rest.len()).contains(&length), "it is damaged or cut short at word {at}");
        let instruction = rest.split_off(..length).expect("checked above");
        let is_debug = match (Op::from_u32(first & 0xffff), instruction) {
            (Some(Op::Source | Op::SourceContinued | Op::SourceExtension | Op::String | Op::ModuleProcessed), _) => {
                true
            }
            (Some(Op::Name | Op::MemberName | Op::Line | Op::NoLine), _) => true,
            (Some(Op::ExtInstImport), [_, id, name @ ..])
                if bytemuck::cast_slice(name).starts_with(b"NonSemantic.") =>
            {
                debug_sets.insert(*id);
                true
            }
            (Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR), [_, _, _, set, ..]) => debug_sets.contains(set),
            (Some(Op::SpecConstantOp), [_, _, _, operation, ..]) => {
                let is_known = Op::from_u32(*operation).is_some_and(signatures::is_constant_operation);
                ensure!(is_known, Unsupported, "a specialization constant uses operation {operation}");
                false
            }
            _ => false,
        };
        if !is_debug {
            kept.extend_from_slice(instruction);
        }
    }
    Ok(kept)
}

/// Refuses what the device may lack, and declares all the rest, so that no instruction can miss its capability.
fn settle_features(module: &mut Module) -> Result<()> {
    let mut is_shader = false;
    for operand in module.capabilities.iter().chain(&module.extensions).flat_map(|instruction| &instruction.operands) {
        is_shader |= *operand == Operand::Capability(Capability::Shader);
        let is_offered = match operand {
            Operand::Capability(capability) => CAPABILITIES.contains(capability),
            Operand::LiteralString(name) => EXTENSIONS.iter().chain(&IDLE_EXTENSIONS).any(|known| known == name),
            _ => false,
        };
        ensure!(is_offered, Unsupported, "it needs the capability or extension {operand}, which custom stages lack");
    }
    valid!(is_shader, "it lacks the Shader capability");
    let usual = [Operand::AddressingModel(AddressingModel::Logical), Operand::MemoryModel(MemoryModel::GLSL450)];
    let is_usual = module.memory_model.as_ref().is_some_and(|model| model.operands == usual);
    valid!(is_usual, "its memory model is not Logical GLSL450");
    for name in module.ext_inst_imports.iter().flat_map(|import| &import.operands) {
        ensure!(*name == "GLSL.std.450".into(), Unsupported, "it imports the instruction set {name}");
    }
    let declare = |op, operand| Instruction::new(op, None, None, vec![operand]);
    module.capabilities = CAPABILITIES.map(|it| declare(Op::Capability, it.into())).into();
    module.extensions = EXTENSIONS.map(|it| declare(Op::Extension, it.into())).into();
    Ok(())
}

/// What cannot change the picture need not be checked.
fn drop_hints(module: &mut Module) {
    use Decoration::*;
    let hints =
        [RelaxedPrecision, SpecId, NoPerspective, Centroid, Invariant, NonWritable, UserSemantic, UserTypeGOOGLE];
    module.annotations.retain(|annotation| !hints.iter().any(|hint| annotation.operands.contains(&(*hint).into())));
    for instruction in module.all_inst_iter_mut() {
        match instruction.class.opcode {
            Op::Function => instruction.operands[0] = FunctionControl::NONE.into(),
            Op::SelectionMerge => instruction.operands[1] = SelectionControl::NONE.into(),
            Op::LoopMerge => drop(instruction.operands.splice(2.., [LoopControl::NONE.into()])),
            _ => {}
        }
    }
}
