//! The entry point, and what it shares with the stage: inputs, the output, samplers and push constants.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass, Word};

use super::types::{Kind, Table, Type};
use super::{at, id_at, ids_of, number_at, valid};
use crate::error::{Result, ensure, error};
use crate::features::stages::custom::{StageInput, StageOptions};

/// An id, and one of its members if it is a struct.
type Target = (Word, Option<u32>);

struct Interface<'a> {
    table: &'a Table,
    decorations: HashMap<(Target, Decoration), Option<&'a Operand>>,
    /// The storage classes and locations or built-ins that have a variable.
    taken: Vec<(StorageClass, Option<&'a Operand>)>,
}

/// Returns the id of `main`.
pub(super) fn check(module: &Module, table: &Table, options: &StageOptions) -> Result<Word> {
    let variables = module.types_global_values.iter().filter(|it| it.class.opcode == Op::Variable);
    let main = check_entry_point(module, table, variables.clone())?;
    let instructions = module.functions.iter().flat_map(|function| function.all_inst_iter());
    let is_arithmetic = |it: &&Instruction| (Op::SNegate as u32..=Op::Dot as u32).contains(&(it.class.opcode as u32));
    let arithmetic = instructions.filter(is_arithmetic).filter_map(|it| it.result_id).collect();

    let mut interface = Interface { table, decorations: HashMap::new(), taken: Vec::new() };
    for annotation in &module.annotations {
        at(annotation, interface.decorate(annotation, &arithmetic))?;
    }
    for id in variables.filter_map(|variable| variable.result_id) {
        interface.check_variable(id, options)?;
    }
    let has_output = interface.taken.iter().any(|(class, _)| *class == StorageClass::Output);
    ensure!(has_output, InvalidArgument, "it has no output: declare `layout(location = 0) out vec4`");
    Ok(main)
}

fn check_entry_point<'a>(
    module: &Module,
    table: &Table,
    variables: impl Iterator<Item = &'a Instruction>,
) -> Result<Word> {
    let [entry] = &module.entry_points[..] else {
        return Err(error!(InvalidData, "it has {} entry points, and must have one", module.entry_points.len()));
    };
    let (model, main, name) = (&entry.operands[0], id_at(entry, 1)?, &entry.operands[2]);
    ensure!(
        *model == ExecutionModel::Fragment.into(),
        InvalidArgument,
        "it is a {model} shader, not a fragment shader"
    );
    ensure!(*name == "main".into(), InvalidArgument, "its entry point is {name}, and must be \"main\"");
    let signature = table.functions.get(&main).map(|ty| table.ty(*ty)).transpose()?;
    let is_plain = matches!(signature, Some(Type::Function(types)) if types.len() == 1 && table.scalars(types[0]) == 0);
    valid!(is_plain, "its entry point is not a function that takes and returns nothing");

    let modes: Vec<_> = module.execution_modes.iter().map(|mode| &mode.operands[..]).collect();
    let usual = [Operand::IdRef(main), ExecutionMode::OriginUpperLeft.into()];
    ensure!(modes == [usual], Unsupported, "its one execution mode must be OriginUpperLeft");

    let mut to_list = HashSet::new();
    for variable in variables {
        let is_passed =
            [StorageClass::Input, StorageClass::Output].iter().any(|class| variable.operands[0] == (*class).into());
        to_list.extend(variable.result_id.filter(|_| is_passed || table.is_recent));
    }
    valid!(ids_of(entry).skip(1).all(|id| to_list.remove(&id)), "its entry point lists something that it cannot");
    let mut used = module.functions.iter().flat_map(|function| function.all_inst_iter()).flat_map(ids_of);
    valid!(!used.any(|id| to_list.contains(&id)), "its entry point does not list every variable that it uses");
    Ok(main)
}

impl<'a> Interface<'a> {
    fn decorate(&mut self, annotation: &'a Instruction, arithmetic: &HashSet<Word>) -> Result<()> {
        use StorageClass::{Input, Output, UniformConstant};
        let (table, id) = (self.table, id_at(annotation, 0)?);
        let (member, rest) = match annotation.class.opcode {
            Op::Decorate => (None, &annotation.operands[1..]),
            Op::MemberDecorate => (Some(number_at(annotation, 1)?), &annotation.operands[2..]),
            _ => return Err(error!(Unsupported, "custom stages lack this instruction")),
        };
        let Some(&Operand::Decoration(decoration)) = rest.first() else {
            return Err(error!(InvalidData, "it is damaged"));
        };
        let class = table.value(id).and_then(|value| table.pointer(value.ty)).map(|(class, _)| class).ok();
        let is_struct = matches!(table.ty(id), Ok(Type::Struct(_)));
        let fits = match (decoration, member) {
            (Decoration::Location, None) => matches!(class, Some(Input | Output)),
            (Decoration::BuiltIn | Decoration::Volatile, None) => class == Some(Input),
            (Decoration::DescriptorSet | Decoration::Binding, None) => class == Some(UniformConstant),
            (Decoration::NoContraction, None) => arithmetic.contains(&id),
            (Decoration::Block, None) => is_struct,
            (Decoration::ArrayStride, None) => matches!(table.ty(id), Ok(Type::Array(..))) && rest[1] != 0u32.into(),
            (Decoration::Offset, Some(member)) => is_struct && member < table.length(id),
            (Decoration::MatrixStride | Decoration::RowMajor | Decoration::ColMajor, Some(member)) => {
                let mut ty = table.part(id, member)?;
                while let Type::Array(element, _) = table.ty(ty)? {
                    ty = *element;
                }
                is_struct && table.matrix(ty).is_some() && rest.get(1) != Some(&0u32.into())
            }
            _ => false,
        };
        ensure!(fits, Unsupported, "in a custom stage, id {id} cannot have the decoration {decoration:?}");
        let is_new = self.decorations.insert(((id, member), decoration), rest.get(1)).is_none();
        valid!(is_new, "id {id} has the decoration {decoration:?} twice");
        Ok(())
    }

    fn has(&self, target: Target, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(target, decoration))
    }

    fn number(&self, target: Target, decoration: Decoration) -> Result<u64> {
        match self.decorations.get(&(target, decoration)) {
            Some(Some(Operand::LiteralBit32(number))) => Ok(u64::from(*number)),
            _ => Err(error!(InvalidData, "id {} lacks the decoration {decoration:?}", target.0)),
        }
    }

    fn check_variable(&mut self, id: Word, options: &StageOptions) -> Result<()> {
        let (class, ty) = self.table.pointer(self.table.value(id)?.ty)?;
        let [location, built_in] = [Decoration::Location, Decoration::BuiltIn]
            .map(|it| self.decorations.get(&((id, None), it)).copied().flatten());
        let (shape, first) = (self.table.shape(ty), Some(&Operand::LiteralBit32(0)));
        match class {
            StorageClass::Input => {
                let expected = match built_in {
                    None if location == first => Some((Kind::Float, 2)),
                    Some(Operand::BuiltIn(BuiltIn::FragCoord)) if location.is_none() => Some((Kind::Float, 4)),
                    Some(Operand::BuiltIn(BuiltIn::FrontFacing | BuiltIn::HelperInvocation)) if location.is_none() => {
                        Some((Kind::Bool, 1))
                    }
                    _ => None,
                };
                let fits = expected.is_some() && expected == shape;
                ensure!(
                    fits,
                    InvalidArgument,
                    "it has an input other than `layout(location = 0) in vec2` and gl_FragCoord"
                );
            }
            StorageClass::Output => {
                let fits = location == first && shape == Some((Kind::Float, 4));
                ensure!(fits, InvalidArgument, "it has an output other than `layout(location = 0) out vec4`");
            }
            StorageClass::PushConstant => {
                valid!(self.has((ty, None), Decoration::Block), "its push constants are not a block");
                let (bytes, size) = (self.extent(ty, (ty, None))?, options.push_constant_size);
                let fits = bytes <= u64::from(size);
                ensure!(
                    fits,
                    InvalidArgument,
                    "its push constants take {bytes} bytes, and push_constant_size is {size}"
                );
            }
            StorageClass::UniformConstant => return self.check_sampler(id, ty, options.inputs),
            _ => return Ok(()),
        }
        let place = (class, location.or(built_in));
        valid!(!self.taken.contains(&place), "it has the same {class:?} variable twice");
        self.taken.push(place);
        Ok(())
    }

    fn check_sampler(&self, id: Word, ty: Word, inputs: &[StageInput]) -> Result<()> {
        let set = self.number((id, None), Decoration::DescriptorSet)?;
        ensure!(set == 0, InvalidArgument, "it has a sampler in set {set}, and the inputs are in set 0");
        let (binding, count) = (self.number((id, None), Decoration::Binding)?, inputs.len());
        let input = inputs.get(binding as usize);
        let input = input
            .ok_or_else(|| error!(InvalidArgument, "it uses binding {binding}, and the stage has {count} inputs"))?;
        let (kind, name) =
            if *input == StageInput::Instance { (Kind::Uint, "usampler2D") } else { (Kind::Float, "sampler2D") };
        ensure!(
            self.table.texel_kind(ty) == Some(kind),
            InvalidArgument,
            "binding {binding} is {input:?}, and must be a {name}"
        );
        Ok(())
    }

    /// The bytes that a type takes in the push constants, as `member` of its struct.
    fn extent(&self, ty: Word, member: Target) -> Result<u64> {
        let strided = |stride: u64, count: u32, part: u64| {
            valid!(stride >= part && stride.is_multiple_of(4), "a stride of its push constants is {stride}");
            Ok(stride * u64::from(count - 1) + part)
        };
        if let Some((rows, columns)) = self.table.matrix(ty) {
            let is_row_major = self.has(member, Decoration::RowMajor);
            valid!(
                is_row_major != self.has(member, Decoration::ColMajor),
                "a matrix of its push constants has no order"
            );
            let (count, length) = if is_row_major { (rows, columns) } else { (columns, rows) };
            let stride = self.number(member, Decoration::MatrixStride)?;
            let bytes = strided(stride, count, 4 * u64::from(length))?;
            // The last column takes a whole stride, and the last row does not.
            return Ok(if is_row_major { bytes } else { stride * u64::from(count) });
        }
        match self.table.ty(ty)? {
            Type::Array(element, count) => {
                strided(self.number((ty, None), Decoration::ArrayStride)?, *count, self.extent(*element, member)?)
            }
            Type::Struct(members) => {
                valid!(
                    member == (ty, None) || !self.has((ty, None), Decoration::Block),
                    "it has a block within a block"
                );
                let span = |(index, part): (u32, &Word)| {
                    Ok((self.number((ty, Some(index)), Decoration::Offset)?, self.extent(*part, (ty, Some(index)))?))
                };
                let mut spans = (0..).zip(members).map(span).collect::<Result<Vec<_>>>()?;
                spans.sort_unstable();
                spans.into_iter().try_fold(0, |end, (offset, bytes)| {
                    valid!(
                        offset >= end && offset.is_multiple_of(4),
                        "a member of its push constants lies at {offset}"
                    );
                    Ok(offset + bytes)
                })
            }
            _ => {
                valid!(!matches!(self.table.shape(ty), Some((Kind::Bool, _))), "its push constants hold a boolean");
                Ok(4 * self.table.scalars(ty))
            }
        }
    }
}
