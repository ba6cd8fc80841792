//! Questions about a SPIR-V module that glslang has made, and so is valid and has its names.

use std::collections::{HashMap, HashSet};

use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Function, Instruction, Loader, Module, ModuleHeader, Operand};
use spirv::{Op, Word};

use crate::error::{Result, error};

/// Keeps from rspirv's loader an instruction that it does not know.
struct WithModes(Loader, Vec<Instruction>);

impl Consumer for WithModes {
    fn initialize(&mut self) -> ParseAction {
        self.0.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.0.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.0.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        if instruction.class.opcode != Op::ExecutionModeId {
            return self.0.consume_instruction(instruction);
        }
        self.1.push(instruction);
        ParseAction::Continue
    }
}

pub(super) fn parse(words: &[u32]) -> Result<Module> {
    let mut loader = WithModes(Loader::new(), Vec::new());
    parse_words(words, &mut loader).map_err(|cause| error!(Unsupported, "its SPIR-V cannot be read: {cause}"))?;
    let mut module = loader.0.module();
    module.execution_modes.extend(loader.1);
    Ok(module)
}

/// A function's name ends before its parameters.
pub(super) fn names(module: &Module) -> HashMap<Word, &str> {
    let named = module.debug_names.iter().filter(|it| it.class.opcode == Op::Name);
    named
        .map(|it| {
            (
                it.operands[0].unwrap_id_ref(),
                it.operands[1].unwrap_literal_string().split('(').next().unwrap_or_default(),
            )
        })
        .collect()
}

pub(super) fn functions_by_name(module: &Module) -> HashMap<&str, &Function> {
    let names = names(module);
    module.functions.iter().filter_map(|function| Some((*names.get(&function.def_id()?)?, function))).collect()
}

/// Types, constants and variables.
pub(super) fn globals(module: &Module) -> HashMap<Word, &Instruction> {
    module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it))).collect()
}

pub(super) fn ids_in(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

/// The roots, and every id that they or the functions that they call refer to. `enters` says which functions count.
pub(super) fn reached(
    module: &Module,
    roots: impl Iterator<Item = Word>,
    enters: impl Fn(Word) -> bool,
) -> HashSet<Word> {
    let functions: HashMap<_, _> = module.functions.iter().filter_map(|it| Some((it.def_id()?, it))).collect();
    let (mut found, mut pending) = (HashSet::new(), Vec::from_iter(roots));
    while let Some(id) = pending.pop() {
        if found.insert(id)
            && let Some(function) = functions.get(&id).filter(|_| enters(id))
        {
            pending.extend(function.all_inst_iter().flat_map(ids_in));
        }
    }
    found
}
