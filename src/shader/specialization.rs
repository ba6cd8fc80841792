//! The validator takes the operands of a specialization constant's operation on trust, and the optimizer aborts on
//! wrong ones. Written out as ordinary instructions, they are validated like any other.

use spirv::Op;

use super::code::{BOUND_WORD, Instruction};

/// A valid module with one more function, which does all such operations. None if it has none.
pub(super) fn written_out(words: &[u32], code: &[Instruction]) -> Option<Vec<u32>> {
    let operations: Vec<_> = code.iter().filter(|(op, _)| *op == Op::SpecConstantOp).collect();
    let main = code.iter().find(|(op, _)| *op == Op::EntryPoint && !operations.is_empty())?.1[1];
    let head = code.iter().find(|(op, operands)| *op == Op::Function && operands[1] == main)?.1;

    let (mut module, first) = (words.to_vec(), words[BOUND_WORD]);
    module[BOUND_WORD] += 2 + operations.len() as u32;
    let mut add =
        |op: u32, operands: &[u32]| module.extend([(operands.len() as u32 + 1) << 16 | op].iter().chain(operands));
    add(Op::Function as u32, &[head[0], first, 0, head[3]]);
    add(Op::Label as u32, &[first + 1]);
    for ((_, operands), id) in operations.into_iter().zip(first + 2..) {
        add(operands[2], &[&[operands[0], id], &operands[3..]].concat());
    }
    add(Op::Return as u32, &[]);
    add(Op::FunctionEnd as u32, &[]);
    Some(module)
}
