//! Functions: their instructions in order, where each value is used, and who calls whom.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Function, Instruction, Module, Operand};
use rspirv::spirv::{GlslStd450Op, Op, StorageClass, Word};

use super::flow::Flow;
use super::types::{Kind, MAX_SCALARS, Origin, Table, Type, Value};
use super::{at, id_at, ids_of, number_at, valid};
use crate::error::{Result, ensure, error};

/// Drivers inline every call, so a small shader can grow without bounds.
const MAX_INLINED_INSTRUCTIONS: u64 = 250_000;
const MAX_CALL_DEPTH: u32 = 64;
/// A variable up to the size of a matrix lives in registers.
const SMALL_SCALARS: u64 = 16;

/// An index that is known only when the shader runs.
pub(super) struct Index {
    /// Its place among the operands of its access chain.
    place: usize,
    ty: Word,
    length: u32,
}

/// By the id of their access chain.
pub(super) type Indices = HashMap<Word, Vec<Index>>;

#[derive(Clone, Default)]
struct Cost {
    instructions: u64,
    array_scalars: u64,
    calls: Vec<Word>,
}

pub(super) fn check(module: &Module, table: &mut Table, main: Word) -> Result<Indices> {
    let (mut indices, mut costs) = (Indices::new(), HashMap::new());
    for function in &module.functions {
        let flow = Flow::new(function)?;
        let mut body = Body { table, flow, blocks: HashMap::new(), indices: &mut indices, cost: Cost::default() };
        body.check(function)?;
        costs.insert(function.def_id().unwrap_or(0), body.cost);
    }
    valid!(costs.values().all(|cost| !cost.calls.contains(&main)), "its entry point is called");
    let globals = module.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable);
    let global_scalars: u64 = globals.map(|variable| array_scalars(table, variable)).sum();
    for function in module.functions.iter().filter_map(Function::def_id) {
        let (instructions, scalars) = inline(function, &mut costs, 0)?;
        let most = MAX_INLINED_INSTRUCTIONS;
        ensure!(instructions <= most, Limit, "with its calls inlined, it has more than {most} instructions");
        let fits = scalars.saturating_add(global_scalars) <= MAX_SCALARS;
        ensure!(fits, Limit, "its arrays have more than {MAX_SCALARS} scalars in all");
    }
    Ok(indices)
}

fn array_scalars(table: &Table, variable: &Instruction) -> u64 {
    let scalars = table.pointer(variable.result_type.unwrap_or(0)).map_or(0, |(_, target)| table.scalars(target));
    if scalars > SMALL_SCALARS { scalars } else { 0 }
}

/// Folds the costs of its calls into a function's own, and returns that.
fn inline(function: Word, costs: &mut HashMap<Word, Cost>, depth: u32) -> Result<(u64, u64)> {
    valid!(depth < MAX_CALL_DEPTH, "it is recursive, or its calls nest more than {MAX_CALL_DEPTH} deep");
    let mut cost = costs[&function].clone();
    for callee in std::mem::take(&mut cost.calls) {
        let (instructions, scalars) = inline(callee, costs, depth + 1)?;
        cost.instructions = cost.instructions.saturating_add(instructions);
        cost.array_scalars = cost.array_scalars.saturating_add(scalars);
    }
    let total = (cost.instructions, cost.array_scalars);
    costs.insert(function, cost);
    Ok(total)
}

struct Body<'a> {
    table: &'a mut Table,
    flow: Flow,
    /// The block in which each of the function's values is defined.
    blocks: HashMap<Word, usize>,
    indices: &'a mut Indices,
    cost: Cost,
}

impl Body<'_> {
    fn check(&mut self, function: &Function) -> Result<()> {
        let head = function.def.as_ref().expect("the parser starts a function at its definition");
        let declared = function.def.iter().chain(&function.parameters).filter_map(|it| it.result_type).collect();
        valid!(*self.table.ty(id_at(head, 1)?)? == Type::Function(declared), "a function does not match its type");
        function.parameters.iter().for_each(|parameter| self.define(parameter, 0, Origin::Object));

        for (block, instructions) in function.blocks.iter().map(|block| &block.instructions).enumerate() {
            let opening = if block == 0 { Op::Variable } else { Op::Phi };
            let opened = instructions.iter().take_while(|it| it.class.opcode == opening).count();
            for (place, instruction) in instructions.iter().enumerate() {
                let checked = match instruction.class.opcode {
                    Op::Variable if place < opened => self.check_variable(instruction),
                    // Its operands may be defined later.
                    Op::Phi if place < opened => Ok(()),
                    Op::SelectionMerge | Op::LoopMerge if place + 2 == instructions.len() => Ok(()),
                    Op::Variable | Op::Phi | Op::SelectionMerge | Op::LoopMerge => {
                        Err(error!(InvalidData, "it is out of place"))
                    }
                    _ if place + 1 == instructions.len() => {
                        self.check_terminator(instruction, head.result_type.unwrap_or(0))
                    }
                    _ => self.check_operation(instruction),
                };
                at(instruction, checked)?;
                if instruction.class.opcode != Op::Phi {
                    at(instruction, ids_of(instruction).try_for_each(|id| self.check_use(id, block)))?;
                }
                let is_variable = instruction.class.opcode == Op::Variable;
                self.define(instruction, block, if is_variable { Origin::Object } else { Origin::Computed });
            }
        }
        for (block, instructions) in function.blocks.iter().map(|block| &block.instructions).enumerate() {
            for phi in instructions.iter().take_while(|it| it.class.opcode == Op::Phi) {
                at(phi, self.check_phi(phi, block))?;
            }
        }
        self.blocks.keys().for_each(|id| _ = self.table.values.remove(id));
        Ok(())
    }

    fn define(&mut self, instruction: &Instruction, block: usize, origin: Origin) {
        self.cost.instructions += 1;
        if let (Some(id), Some(ty)) = (instruction.result_id, instruction.result_type) {
            self.cost.instructions += self.table.scalars(ty) / SMALL_SCALARS;
            self.table.values.insert(id, Value { ty, origin });
            self.blocks.insert(id, block);
        }
    }

    fn check_use(&self, id: Word, block: usize) -> Result<()> {
        let is_known = self.blocks.get(&id).is_none_or(|defined| self.flow.dominates(*defined, block));
        valid!(is_known, "id {id} is not defined on every way here");
        Ok(())
    }

    fn check_variable(&mut self, variable: &Instruction) -> Result<()> {
        let class = self.table.check_variable(variable, variable.result_type.unwrap_or(0))?;
        valid!(class == StorageClass::Function, "it is a {class:?} variable inside a function");
        self.cost.array_scalars += array_scalars(self.table, variable);
        Ok(())
    }

    fn check_operation(&mut self, instruction: &Instruction) -> Result<()> {
        self.table.check_operation(instruction)?;
        match instruction.class.opcode {
            Op::FunctionCall => self.cost.calls.push(id_at(instruction, 0)?),
            Op::AccessChain | Op::InBoundsAccessChain => {
                let mut unknown = Vec::new();
                self.table.follow_chain(instruction, |place, length| unknown.push((place, length)))?;
                for (place, length) in unknown {
                    let index = Index { place, ty: self.table.type_at(instruction, place)?, length };
                    self.indices.entry(instruction.result_id.unwrap_or(0)).or_default().push(index);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn check_terminator(&self, terminator: &Instruction, returned: Word) -> Result<()> {
        let (table, count) = (&*self.table, terminator.operands.len());
        let fits = match terminator.class.opcode {
            Op::Branch | Op::Kill | Op::TerminateInvocation | Op::Unreachable => true,
            Op::Return => *table.ty(returned)? == Type::Void,
            Op::ReturnValue => table.scalars(returned) > 0 && table.type_at(terminator, 0)? == returned,
            Op::BranchConditional => {
                let differ = terminator.operands[1] != terminator.operands[2];
                table.shape(table.type_at(terminator, 0)?) == Some((Kind::Bool, 1)) && [3, 5].contains(&count) && differ
            }
            Op::Switch => {
                let cases =
                    (2..count).step_by(2).map(|at| number_at(terminator, at)).collect::<Result<HashSet<_>>>()?;
                table.fit("i", &[table.type_at(terminator, 0)?]) && 2 + 2 * cases.len() == count
            }
            _ => return Err(error!(Unsupported, "custom stages lack this instruction")),
        };
        valid!(fits, "its operands do not fit");
        Ok(())
    }

    fn check_phi(&self, phi: &Instruction, block: usize) -> Result<()> {
        let (ty, mut sources) = (phi.result_type.unwrap_or(0), Vec::new());
        valid!(self.table.scalars(ty) > 0, "it is not plain data");
        for place in (0..phi.operands.len()).step_by(2) {
            let source = self.flow.number(id_at(phi, place + 1)?)?;
            valid!(self.table.type_at(phi, place)? == ty, "a value is not of its type");
            self.check_use(id_at(phi, place)?, source)?;
            sources.push(source);
        }
        sources.sort_unstable();
        valid!(sources == self.flow.predecessors[block], "it does not have one value for each way into its block");
        Ok(())
    }
}

/// An index past the end of an array is valid SPIR-V, and may write anywhere in the host's memory on software Vulkan.
pub(super) fn clamp_indices(module: &mut Module, indices: &Indices) {
    let Some(header) = module.header.as_mut().filter(|_| !indices.is_empty()) else { return };
    let mut new = |op, ty, operands| {
        header.bound += 1;
        (header.bound - 1, Instruction::new(op, ty, Some(header.bound - 1), operands))
    };
    let (glsl, import) = new(Op::ExtInstImport, None, vec!["GLSL.std.450".into()]);
    module.ext_inst_imports.push(import);
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for mut instruction in std::mem::take(&mut block.instructions) {
            for Index { place, ty, length } in
                instruction.result_id.and_then(|id| indices.get(&id)).into_iter().flatten()
            {
                let (last, constant) = new(Op::Constant, Some(*ty), vec![(length - 1).into()]);
                let (minimum, index) =
                    (Operand::LiteralExtInstInteger(GlslStd450Op::UMin as u32), &mut instruction.operands[*place]);
                let (clamped, clamp) = new(
                    Op::ExtInst,
                    Some(*ty),
                    vec![Operand::IdRef(glsl), minimum, index.clone(), Operand::IdRef(last)],
                );
                *index = Operand::IdRef(clamped);
                module.types_global_values.push(constant);
                block.instructions.push(clamp);
            }
            block.instructions.push(instruction);
        }
    }
}
