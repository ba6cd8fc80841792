//! Links hosts' material shaders, the guests, into one of Fra's.
//!
//! Each guest is compiled and checked alone, so their names cannot clash, and the driver gets the very code whose
//! indices were clamped. A function of Fra's whose name starts with `export_` becomes a switch over the guests' functions
//! of that name, and a guest's function whose name starts with `import_` gives way to Fra's.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{Block, Function, Instruction, Module, Operand};
use spirv::{Op, SelectionControl, Word};

use super::module::{functions_by_name, globals, ids_in, parse, reached};
use crate::error::Result;

/// From a guest's ids to those of the linked module.
type Ids = HashMap<Word, Word>;

struct Linker<'a> {
    functions: HashMap<&'a str, &'a Function>,
    globals: HashMap<Word, &'a Instruction>,
    linked: Module,
    bound: Word,
    /// The types that a module may declare only once, by their words without their ids.
    types: HashMap<Vec<u32>, Word>,
    /// For each of Fra's exports, the guests' numbers and functions.
    cases: HashMap<Word, Vec<(u32, Word)>>,
}

/// `guests` come with their numbers.
pub(crate) fn link<'a>(words: &[u32], guests: impl Iterator<Item = (u32, &'a Module)>) -> Result<Vec<u32>> {
    let host = parse(words)?;
    let types = host.types_global_values.iter().filter_map(|it| Some((type_key(it)?, it.result_id?))).collect();
    let bound = host.header.as_ref().map_or(1, |header| header.bound);
    let (functions, globals) = (functions_by_name(&host), globals(&host));
    let mut linker = Linker { functions, globals, linked: host.clone(), bound, types, cases: HashMap::new() };
    guests.for_each(|(number, guest)| linker.add(number, guest));
    Ok(linker.finish())
}

fn type_key(it: &Instruction) -> Option<Vec<u32>> {
    use Op::*;
    let is_unique = matches!(
        it.class.opcode,
        TypeVoid | TypeBool | TypeInt | TypeFloat | TypeVector | TypeMatrix | TypePointer | TypeFunction
    );
    is_unique.then(|| Instruction { result_id: None, ..it.clone() }.assemble())
}

/// Of what it returns and of its last `count` parameters.
fn signature(function: &Function, count: usize) -> impl Iterator<Item = Word> {
    function.def.iter().chain(&function.parameters[function.parameters.len() - count..]).filter_map(|it| it.result_type)
}

impl Linker<'_> {
    fn new_id(&mut self) -> Word {
        self.bound += 1;
        self.bound - 1
    }

    fn renumbered(&mut self, instruction: &Instruction, ids: &mut Ids) -> Instruction {
        let mut it = instruction.clone();
        for id in it
            .result_type
            .iter_mut()
            .chain(&mut it.result_id)
            .chain(it.operands.iter_mut().filter_map(Operand::id_ref_any_mut))
        {
            *id = *ids.entry(*id).or_insert_with(|| self.new_id());
        }
        it
    }

    /// Structs are told apart by their ids, so those that cross must become Fra's, with all that they are made of.
    fn unify(&self, (theirs, ours): (Word, Word), their_globals: &HashMap<Word, &Instruction>, ids: &mut Ids) {
        if ids.insert(theirs, ours).is_none() {
            ids_in(their_globals[&theirs])
                .zip(ids_in(self.globals[&ours]))
                .for_each(|pair| self.unify(pair, their_globals, ids));
        }
    }

    fn add(&mut self, number: u32, guest: &Module) {
        let (mut ids, their_globals, mut exports) = (Ids::new(), globals(guest), Vec::new());
        ids.extend(
            guest.ext_inst_imports.iter().filter_map(|it| it.result_id.zip(self.linked.ext_inst_imports[0].result_id)),
        );
        for (name, theirs) in functions_by_name(guest) {
            let is_import = name.starts_with("import_");
            let Some(ours) = self.functions.get(name).filter(|_| is_import || name.starts_with("export_")) else {
                continue;
            };
            let count = theirs.parameters.len();
            signature(theirs, count)
                .zip(signature(ours, count))
                .for_each(|pair| self.unify(pair, &their_globals, &mut ids));
            let pair = theirs.def_id().zip(ours.def_id());
            if is_import { ids.extend(pair) } else { exports.extend(pair) }
        }
        let used = reached(guest, exports.iter().map(|(theirs, _)| *theirs), |id| !ids.contains_key(&id));
        let functions = guest
            .functions
            .iter()
            .filter(|it| it.def_id().is_some_and(|id| used.contains(&id) && !ids.contains_key(&id)));
        let functions: Vec<_> = functions.collect();
        if functions.is_empty() {
            return;
        }
        guest.types_global_values.iter().for_each(|it| self.add_global(it, &mut ids));
        for function in functions {
            let mut copy = function.clone();
            copy.all_inst_iter_mut().for_each(|it| *it = self.renumbered(it, &mut ids));
            self.linked.functions.push(copy);
        }
        exports.into_iter().for_each(|(theirs, ours)| self.cases.entry(ours).or_default().push((number, ids[&theirs])));
    }

    fn add_global(&mut self, theirs: &Instruction, ids: &mut Ids) {
        let Some(id) = theirs.result_id.filter(|id| !ids.contains_key(id)) else { return };
        let ours = self.renumbered(theirs, ids);
        let new = ids[&id];
        let known = type_key(&ours).map_or(new, |key| *self.types.entry(key).or_insert(new));
        ids.insert(id, known);
        if ours.class.opcode == Op::Variable {
            self.linked.entry_points[0].operands.push(Operand::IdRef(new));
        }
        self.linked.types_global_values.extend((known == new).then_some(ours));
    }

    /// The body of a function whose first parameter chooses among others, which get the rest.
    fn switch(&mut self, function: &Function, cases: &[(u32, Word)]) -> Vec<Block> {
        let plain = |op, operands| Instruction::new(op, None, None, operands);
        let block = |label, instructions| Block {
            label: Some(Instruction::new(Op::Label, None, Some(label), Vec::new())),
            instructions,
        };
        let parameters: Vec<_> = function.parameters.iter().filter_map(|it| it.result_id).map(Operand::IdRef).collect();
        let (void, start, end) = (function.def.as_ref().and_then(|it| it.result_type), self.new_id(), self.new_id());
        let (mut targets, mut blocks) = (vec![parameters[0].clone(), Operand::IdRef(end)], Vec::new());
        for (number, callee) in cases {
            let (label, arguments) = (self.new_id(), [&[Operand::IdRef(*callee)], &parameters[1..]].concat());
            let call = Instruction::new(Op::FunctionCall, void, Some(self.new_id()), arguments);
            targets.extend([Operand::LiteralBit32(*number), Operand::IdRef(label)]);
            blocks.push(block(label, vec![call, plain(Op::Branch, vec![Operand::IdRef(end)])]));
        }
        let merge =
            plain(Op::SelectionMerge, vec![Operand::IdRef(end), Operand::SelectionControl(SelectionControl::NONE)]);
        blocks.insert(0, block(start, vec![merge, plain(Op::Switch, targets)]));
        blocks.push(block(end, vec![plain(Op::Return, Vec::new())]));
        blocks
    }

    fn finish(mut self) -> Vec<u32> {
        let mut functions = std::mem::take(&mut self.linked.functions);
        for function in &mut functions {
            if let Some(cases) = function.def_id().and_then(|id| self.cases.remove(&id)) {
                function.blocks = self.switch(function, &cases);
            }
        }
        self.linked.functions = functions;
        self.linked.debug_names.clear();
        self.linked.header.iter_mut().for_each(|header| header.bound = self.bound);
        self.linked.assemble()
    }
}
