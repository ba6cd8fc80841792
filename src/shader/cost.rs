//! How large a shader is to a driver, which inlines every call. A small module can grow without bounds that way.

use std::collections::HashMap;

use spirv::Op;

use super::code::Instruction;
use super::types::{MAX_SCALARS, Types};
use crate::error::{Result, ensure};

const MAX_CALL_DEPTH: u32 = 64;
/// A variable up to the size of a matrix lives in registers.
const SMALL_SCALARS: u64 = 16;

#[derive(Default)]
struct Cost {
    instructions: u64,
    array_scalars: u64,
    calls: Vec<u32>,
}

pub(super) fn check(code: &[Instruction], types: &Types, most: u64) -> Result<()> {
    // No id is 0, so that stands for all that is outside functions.
    let (mut costs, mut function) = (HashMap::<u32, Cost>::new(), 0);
    for instruction in code {
        if let (Op::Function, &[_, id, ..]) = *instruction {
            function = id;
        }
        let cost = costs.entry(function).or_default();
        match *instruction {
            (Op::FunctionCall, &[_, _, callee, ..]) => cost.calls.push(callee),
            (Op::Variable, &[pointer, ..]) => {
                cost.array_scalars +=
                    Some(types.scalars(types.target(pointer))).filter(|it| *it > SMALL_SCALARS).unwrap_or(0);
            }
            _ => {}
        }
        // The first operand is the result's type, if there is a result.
        cost.instructions += 1 + instruction.1.first().map_or(0, |ty| types.scalars(*ty)) / SMALL_SCALARS;
    }
    let global_scalars = costs.remove(&0).unwrap_or_default().array_scalars;
    // The validator has seen that nothing which the entry point calls is recursive.
    let main = code.iter().find(|(op, _)| *op == Op::EntryPoint).map_or(0, |(_, operands)| operands[1]);
    let (instructions, scalars) = inline(main, &mut costs, 0)?;
    ensure!(instructions <= most, Limit, "with its calls inlined, it has more than {most} instructions");
    let fits = scalars.saturating_add(global_scalars) <= MAX_SCALARS;
    ensure!(fits, Limit, "its arrays have more than {MAX_SCALARS} scalars in all");
    Ok(())
}

/// Folds the costs of its calls into a function's own, and returns that.
fn inline(function: u32, costs: &mut HashMap<u32, Cost>, depth: u32) -> Result<(u64, u64)> {
    ensure!(depth < MAX_CALL_DEPTH, Limit, "its calls nest more than {MAX_CALL_DEPTH} deep");
    let mut cost = costs.remove(&function).unwrap_or_default();
    for callee in std::mem::take(&mut cost.calls) {
        let (instructions, scalars) = inline(callee, costs, depth + 1)?;
        cost.instructions = cost.instructions.saturating_add(instructions);
        cost.array_scalars = cost.array_scalars.saturating_add(scalars);
    }
    let total = (cost.instructions, cost.array_scalars);
    costs.insert(function, cost);
    Ok(total)
}
