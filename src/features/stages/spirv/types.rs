//! A module's types, constants and variables.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Dim, ImageFormat, Op, StorageClass, Word};

use super::{at, id_at, ids_of, number_at, valid};
use crate::error::{Result, ensure, error};

/// The scalars of one type, and of all of a shader's arrays together. Software Vulkan keeps them on its stack.
pub(super) const MAX_SCALARS: u64 = 16_384;
const MAX_TYPE_DEPTH: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Void,
    Scalar(Kind),
    /// The type of each part, and how many there are.
    Vector(Word, u32),
    Matrix(Word, u32),
    Array(Word, u32),
    Struct(Vec<Word>),
    Pointer(StorageClass, Word),
    /// What it returns, then what it takes.
    Function(Vec<Word>),
    Image(Kind, u32),
    SampledImage(Word),
}

struct Declared {
    kind: Type,
    /// 0 for a type that is not plain data.
    scalars: u64,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// With its bits, if it is a scalar number.
    Constant(Option<u32>),
    Specializable(Option<u32>),
    /// A variable or a parameter.
    Object,
    Computed,
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub ty: Word,
    pub origin: Origin,
}

impl Value {
    pub fn is_constant(self) -> bool {
        matches!(self.origin, Origin::Constant(_) | Origin::Specializable(_))
    }

    pub fn bits(self) -> Option<u32> {
        if let Origin::Constant(bits) | Origin::Specializable(bits) = self.origin { bits } else { None }
    }
}

/// What the ids that have been defined so far stand for.
#[derive(Default)]
pub(super) struct Table {
    types: HashMap<Word, Declared>,
    unique_types: HashSet<Type>,
    pub values: HashMap<Word, Value>,
    /// The type of each function.
    pub functions: HashMap<Word, Word>,
    pub glsl_sets: HashSet<Word>,
    /// Whether it is SPIR-V 1.4 or later, which loosened some rules.
    pub is_recent: bool,
}

impl Table {
    pub fn new(module: &Module) -> Result<Self> {
        let mut table = Self {
            glsl_sets: module.ext_inst_imports.iter().filter_map(|import| import.result_id).collect(),
            is_recent: module.header.as_ref().is_some_and(|header| header.version() >= (1, 4)),
            ..Self::default()
        };
        for instruction in &module.types_global_values {
            at(instruction, table.declare(instruction))?;
        }
        for function in module.functions.iter().filter_map(|function| function.def.as_ref()) {
            table.functions.insert(function.result_id.unwrap_or(0), id_at(function, 1)?);
        }
        Ok(table)
    }

    pub fn ty(&self, id: Word) -> Result<&Type> {
        self.types.get(&id).map(|it| &it.kind).ok_or_else(|| error!(InvalidData, "id {id} is not a type"))
    }

    pub fn value(&self, id: Word) -> Result<Value> {
        self.values.get(&id).copied().ok_or_else(|| error!(InvalidData, "id {id} is not a value here"))
    }

    /// The type of the value that an operand names.
    pub fn type_at(&self, instruction: &Instruction, index: usize) -> Result<Word> {
        Ok(self.value(id_at(instruction, index)?)?.ty)
    }

    /// How many scalars a type of plain data has, and 0 for any other.
    pub fn scalars(&self, ty: Word) -> u64 {
        self.types.get(&ty).map_or(0, |it| it.scalars)
    }

    /// The kind and count of a scalar's or vector's components.
    pub fn shape(&self, ty: Word) -> Option<(Kind, u32)> {
        match *self.ty(ty).ok()? {
            Type::Scalar(kind) => Some((kind, 1)),
            Type::Vector(component, count) => Some((self.shape(component)?.0, count)),
            _ => None,
        }
    }

    /// The rows and columns of a matrix.
    pub fn matrix(&self, ty: Word) -> Option<(u32, u32)> {
        let Type::Matrix(column, columns) = *self.ty(ty).ok()? else { return None };
        Some((self.shape(column)?.1, columns))
    }

    pub fn pointer(&self, ty: Word) -> Result<(StorageClass, Word)> {
        let Type::Pointer(class, target) = *self.ty(ty)? else {
            return Err(error!(InvalidData, "type {ty} is no pointer"));
        };
        Ok((class, target))
    }

    /// How many parts a composite has, and 0 for any other type.
    pub fn length(&self, ty: Word) -> u32 {
        match self.ty(ty) {
            Ok(Type::Vector(_, count) | Type::Matrix(_, count) | Type::Array(_, count)) => *count,
            Ok(Type::Struct(members)) => members.len() as u32,
            _ => 0,
        }
    }

    /// The type of a composite's part.
    pub fn part(&self, ty: Word, index: u32) -> Result<Word> {
        match self.ty(ty)? {
            Type::Vector(part, count) | Type::Matrix(part, count) | Type::Array(part, count) if index < *count => {
                Ok(*part)
            }
            Type::Struct(members) if (index as usize) < members.len() => Ok(members[index as usize]),
            _ => Err(error!(InvalidData, "type {ty} has no part {index}")),
        }
    }

    /// Whether these values are the parts of a composite, one for one.
    pub fn are_parts(&self, ty: Word, values: &[Value]) -> bool {
        let fits = |(index, value): (u32, &Value)| self.part(ty, index).is_ok_and(|part| part == value.ty);
        !values.is_empty() && values.len() == self.length(ty) as usize && (0..).zip(values).all(fits)
    }

    pub fn values_of(&self, instruction: &Instruction) -> Result<Vec<Value>> {
        ids_of(instruction).map(|id| self.value(id)).collect()
    }

    fn declare(&mut self, instruction: &Instruction) -> Result<()> {
        let id = instruction.result_id.ok_or_else(|| error!(Unsupported, "custom stages lack this instruction"))?;
        if let Some(ty) = instruction.result_type {
            let origin = self.global_value(instruction, ty)?;
            self.values.insert(id, Value { ty, origin });
            return Ok(());
        }
        let kind = self.read_type(instruction)?;
        let parts = match &kind {
            Type::Vector(part, count) | Type::Matrix(part, count) | Type::Array(part, count) => vec![(*part, *count)],
            Type::Struct(members) => members.iter().map(|member| (*member, 1)).collect(),
            _ => Vec::new(),
        };
        let (mut scalars, mut depth) = (u64::from(matches!(kind, Type::Scalar(_))), 0);
        for (part, count) in parts {
            ensure!(self.scalars(part) > 0, Unsupported, "arrays and structs can hold plain data alone");
            scalars += self.scalars(part) * u64::from(count);
            depth = depth.max(self.types[&part].depth + 1);
        }
        ensure!(scalars <= MAX_SCALARS, Limit, "a type has at most {MAX_SCALARS} scalars");
        ensure!(depth <= MAX_TYPE_DEPTH, Limit, "types nest at most {MAX_TYPE_DEPTH} deep");
        let may_repeat = matches!(kind, Type::Array(..) | Type::Struct(_) | Type::Pointer(..));
        valid!(may_repeat || self.unique_types.insert(kind.clone()), "the type is declared twice");
        self.types.insert(id, Declared { kind, scalars, depth });
        Ok(())
    }

    fn read_type(&self, instruction: &Instruction) -> Result<Type> {
        use Operand::{IdRef, LiteralBit32 as Number};
        use StorageClass::{Function, Input, Output, Private, PushConstant, UniformConstant};
        Ok(match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::TypeVoid, []) => Type::Void,
            (Op::TypeBool, []) => Type::Scalar(Kind::Bool),
            (Op::TypeInt, [Number(32), Number(0)]) => Type::Scalar(Kind::Uint),
            (Op::TypeInt, [Number(32), Number(1)]) => Type::Scalar(Kind::Int),
            (Op::TypeFloat, [Number(32)]) => Type::Scalar(Kind::Float),
            (Op::TypeVector, &[IdRef(part), Number(count @ 2..=4)]) if matches!(self.shape(part), Some((_, 1))) => {
                Type::Vector(part, count)
            }
            (Op::TypeMatrix, &[IdRef(part), Number(count @ 2..=4)])
                if matches!(self.shape(part), Some((Kind::Float, 2..))) =>
            {
                Type::Matrix(part, count)
            }
            (Op::TypeArray, &[IdRef(part), IdRef(length)]) => {
                let length = self.value(length)?;
                let is_integer = matches!(self.shape(length.ty), Some((Kind::Int | Kind::Uint, 1)));
                let length = length.bits().filter(|length| is_integer && *length > 0);
                Type::Array(
                    part,
                    length.ok_or_else(|| error!(Unsupported, "an array's length must be a plain number"))?,
                )
            }
            (Op::TypeStruct, [_, ..]) => Type::Struct(ids_of(instruction).collect()),
            (Op::TypePointer, &[Operand::StorageClass(class), IdRef(target)]) => {
                let fits = match class {
                    UniformConstant => matches!(self.ty(target)?, Type::SampledImage(_)),
                    Function | Private | Input | Output | PushConstant => self.scalars(target) > 0,
                    _ => false,
                };
                ensure!(fits, Unsupported, "it has a {class:?} variable that is not one sampler2D, nor push constants");
                Type::Pointer(class, target)
            }
            (Op::TypeFunction, &[IdRef(result), ..]) => {
                valid!(self.scalars(result) > 0 || *self.ty(result)? == Type::Void, "it returns no plain data");
                for parameter in ids_of(instruction).skip(1) {
                    let by_reference =
                        matches!(self.ty(parameter)?, Type::Pointer(Function | Private | UniformConstant, _));
                    valid!(by_reference || self.scalars(parameter) > 0, "type {parameter} cannot be a parameter");
                }
                Type::Function(ids_of(instruction).collect())
            }
            (Op::TypeImage, [IdRef(texel), Operand::Dim(Dim::Dim2D), Number(depth @ (0 | 2)), rest @ ..])
                if *rest == [Number(0), Number(0), Number(1), ImageFormat::Unknown.into()] =>
            {
                let Some((kind @ (Kind::Float | Kind::Int | Kind::Uint), 1)) = self.shape(*texel) else {
                    return Err(error!(InvalidData, "its texels are not numbers"));
                };
                Type::Image(kind, *depth)
            }
            (Op::TypeSampledImage, &[IdRef(image)]) if matches!(self.ty(image)?, Type::Image(..)) => {
                Type::SampledImage(image)
            }
            _ => {
                return Err(error!(
                    Unsupported,
                    "custom stages have 32-bit numbers, sampler2D and usampler2D, and not this type"
                ));
            }
        })
    }

    fn global_value(&self, instruction: &Instruction, ty: Word) -> Result<Origin> {
        let (op, values) = (instruction.class.opcode, self.values_of(instruction)?);
        let is_plain = |value: &Value| matches!(value.origin, Origin::Constant(_));
        let are_constant = values.iter().all(|value| value.is_constant());
        let is_number = matches!(self.shape(ty), Some((Kind::Int | Kind::Uint | Kind::Float, 1)));
        let is_bool = self.shape(ty) == Some((Kind::Bool, 1));
        Ok(match op {
            Op::Variable => {
                valid!(self.check_variable(instruction, ty)? != StorageClass::Function, "it lies outside a function");
                Origin::Object
            }
            Op::Undef if self.scalars(ty) > 0 => Origin::Computed,
            Op::ConstantNull if self.scalars(ty) > 0 => Origin::Constant(None),
            Op::ConstantTrue | Op::ConstantFalse if is_bool => Origin::Constant(None),
            Op::SpecConstantTrue | Op::SpecConstantFalse if is_bool => Origin::Specializable(None),
            Op::Constant if is_number => Origin::Constant(Some(number_at(instruction, 0)?)),
            Op::SpecConstant if is_number => Origin::Specializable(Some(number_at(instruction, 0)?)),
            Op::ConstantComposite if self.are_parts(ty, &values) && values.iter().all(is_plain) => {
                Origin::Constant(None)
            }
            Op::SpecConstantComposite if self.are_parts(ty, &values) && are_constant => Origin::Specializable(None),
            Op::SpecConstantOp if are_constant => {
                let [Operand::LiteralSpecConstantOpInteger(op), operands @ ..] = &instruction.operands[..] else {
                    return Err(error!(InvalidData, "it has no operation"));
                };
                self.check_operation(&Instruction::new(*op, Some(ty), instruction.result_id, operands.to_vec()))?;
                Origin::Specializable(None)
            }
            _ => return Err(error!(InvalidData, "it is not a constant of its type")),
        })
    }

    pub fn check_variable(&self, variable: &Instruction, ty: Word) -> Result<StorageClass> {
        let (class, target) = self.pointer(ty)?;
        valid!(variable.operands[0] == class.into(), "its storage class is not its type's");
        if let Some(first) = self.values_of(variable)?.first() {
            let may_start_set = matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Output);
            valid!(may_start_set && first.is_constant() && first.ty == target, "it cannot start with that value");
        }
        Ok(class)
    }
}
