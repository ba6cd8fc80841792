//! Checks a host's fragment shader before a driver sees it, since drivers trust SPIR-V.
//!
//! Only a known subset passes: what GLSL needs to compute with 32-bit values and sample 2D textures. Within it, the
//! grammar, every type, every use of an id, the control flow and the interface are checked.

mod flow;
mod functions;
mod interface;
mod operations;
mod parse;
mod signatures;
mod types;

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Word;

use self::types::Table;
use super::custom::StageOptions;
use crate::error::{Result, error};

/// Returns the shader as the driver is to get it: without debug information, and with its indices clamped.
pub(super) fn check(words: &[u32], options: &StageOptions) -> Result<Vec<u32>> {
    let mut module = parse::parse(words)?;
    let mut table = Table::new(&module)?;
    let main = interface::check(&module, &table, options)?;
    let indices = functions::check(&module, &mut table, main)?;
    functions::clamp_indices(&mut module, &indices);
    Ok(module.assemble())
}

/// Returns an error about a damaged shader unless the condition holds.
macro_rules! valid {
    ($condition:expr, $($format:tt)+) => {
        $crate::error::ensure!($condition, InvalidData, $($format)+)
    };
}

use valid;

fn id_at(instruction: &Instruction, index: usize) -> Result<Word> {
    match instruction.operands.get(index) {
        Some(Operand::IdRef(id)) => Ok(*id),
        _ => Err(error!(InvalidData, "operand {index} is not an id")),
    }
}

fn number_at(instruction: &Instruction, index: usize) -> Result<u32> {
    match instruction.operands.get(index) {
        Some(Operand::LiteralBit32(number)) => Ok(*number),
        _ => Err(error!(InvalidData, "operand {index} is not a number")),
    }
}

/// Every id among the operands.
fn ids_of(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

/// Puts the instruction, as a disassembler would start it, before an error's message.
fn at<T>(instruction: &Instruction, result: Result<T>) -> Result<T> {
    result.map_err(|error| match instruction.result_id {
        Some(id) => error.within(format_args!("%{id} = Op{}", instruction.class.opname)),
        None => error.within(format_args!("Op{}", instruction.class.opname)),
    })
}
