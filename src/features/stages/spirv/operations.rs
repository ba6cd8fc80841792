//! The types of what each instruction takes and gives.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, ImageOperands, Op, StorageClass, Word};

use super::types::{Kind, Origin, Table, Type};
use super::{id_at, ids_of, number_at, signatures, valid};
use crate::error::{Result, error};

impl Table {
    /// Checks any instruction but those of variables and control flow.
    pub fn check_operation(&self, instruction: &Instruction) -> Result<()> {
        let op = instruction.class.opcode;
        // The function or the instruction set that comes first in these is no value.
        let operands = ids_of(instruction).skip(usize::from(matches!(op, Op::FunctionCall | Op::ExtInst)));
        let types = instruction.result_type.map(Ok).into_iter().chain(operands.map(|id| Ok(self.value(id)?.ty)));
        let types = types.collect::<Result<Vec<_>>>()?;
        let fits = match signatures::of_operation(op) {
            Some(signature) => self.fit(signature, &types),
            None => self.operation_fits(instruction, &types)?,
        };
        valid!(fits, "the types of its operands and its result do not fit");
        Ok(())
    }

    fn operation_fits(&self, instruction: &Instruction, types: &[Word]) -> Result<bool> {
        let is_data = |ty| self.scalars(ty) > 0;
        let is_vector = |ty| matches!(self.shape(ty), Some((_, 2..)));
        let floats = |ty| self.shape(ty).filter(|(kind, _)| *kind == Kind::Float).map_or(0, |(_, count)| count);
        let part_named = |ty, first| {
            (first..instruction.operands.len()).try_fold(ty, |ty, at| self.part(ty, number_at(instruction, at)?))
        };
        let count = instruction.operands.len();
        Ok(match (instruction.class.opcode, types) {
            (Op::Nop | Op::DemoteToHelperInvocation, []) => true,
            (Op::Undef, &[result]) => is_data(result),
            (Op::CopyObject, &[result, value]) => is_data(result) && result == value,
            (Op::CopyLogical, &[result, value]) => self.is_recent && result != value && self.are_alike(result, value),
            (Op::Load, &[result, pointer]) => count == 1 && self.pointer(pointer)?.1 == result,
            (Op::Store, &[pointer, value]) => count == 2 && self.writable(pointer) == Some(value),
            (Op::AccessChain | Op::InBoundsAccessChain, &[result, base, ..]) => {
                let (class, _) = self.pointer(base)?;
                let target = self.follow_chain(instruction, |_, _| {})?;
                is_data(target) && self.pointer(result)? == (class, target)
            }
            (Op::FunctionCall, _) => {
                let signature = self.functions.get(&id_at(instruction, 0)?).map(|ty| self.ty(*ty)).transpose()?;
                let mut arguments = ids_of(instruction).skip(1).filter_map(|id| self.values.get(&id));
                matches!(signature, Some(Type::Function(expected)) if expected == types)
                    && arguments.all(|argument| is_data(argument.ty) || argument.origin == Origin::Object)
            }
            (Op::ExtInst, _) => {
                self.glsl_sets.contains(&id_at(instruction, 0)?) && self.glsl_function_fits(instruction, types)?
            }

            (Op::VectorExtractDynamic, &[result, vector, index]) => {
                is_vector(vector) && self.part(vector, 0)? == result && self.fit("i", &[index])
            }
            (Op::VectorInsertDynamic, &[result, vector, part, index]) => {
                is_vector(vector) && vector == result && self.part(vector, 0)? == part && self.fit("i", &[index])
            }
            (Op::VectorShuffle, &[result, first, second]) => {
                let is_picked = |at| {
                    number_at(instruction, at)
                        .is_ok_and(|it| it < self.length(first) + self.length(second) || it == u32::MAX)
                };
                types.iter().all(|ty| is_vector(*ty) && self.part(*ty, 0).ok() == self.part(result, 0).ok())
                    && count - 2 == self.length(result) as usize
                    && (2..count).all(is_picked)
            }
            (Op::CompositeConstruct, &[result, _, _, ..]) if is_vector(result) => {
                let kind = self.shape(result).map(|(kind, _)| kind);
                let counts = types[1..].iter().map(|ty| self.shape(*ty).filter(|it| Some(it.0) == kind).map(|it| it.1));
                counts.sum::<Option<u32>>() == Some(self.length(result))
            }
            (Op::CompositeConstruct, &[result, ..]) => self.are_parts(result, &self.values_of(instruction)?),
            (Op::CompositeExtract, &[result, whole]) => count > 1 && part_named(whole, 1)? == result,
            (Op::CompositeInsert, &[result, part, whole]) => {
                count > 2 && whole == result && part_named(whole, 2)? == part
            }
            (Op::Select, &[result, condition, yes, no]) => {
                let is_each =
                    self.shape(result).is_some_and(|(_, count)| self.shape(condition) == Some((Kind::Bool, count)));
                let is_whole = self.is_recent && is_data(result) && self.fit("b", &[condition]);
                yes == result && no == result && (is_each || is_whole)
            }
            (Op::Bitcast, _) => ["FF", "FI", "IF", "II"].iter().any(|signature| self.fit(signature, types)),
            (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, &[result, first, second]) => {
                let signature = if instruction.class.opcode == Op::SMulExtended { "I=" } else { "U=" };
                self.fit(signature, &[first, second]) && *self.ty(result)? == Type::Struct(vec![first, first])
            }

            (Op::Transpose, &[result, matrix]) => {
                self.matrix(matrix).is_some_and(|(rows, columns)| self.matrix(result) == Some((columns, rows)))
            }
            (Op::MatrixTimesScalar, &[result, matrix, scalar]) => {
                self.matrix(matrix).is_some() && matrix == result && floats(scalar) == 1
            }
            (Op::VectorTimesMatrix, &[result, vector, matrix]) => {
                self.matrix(matrix) == Some((floats(vector), floats(result)))
            }
            (Op::MatrixTimesVector, &[result, matrix, vector]) => {
                self.matrix(matrix) == Some((floats(result), floats(vector)))
            }
            (Op::OuterProduct, &[result, column, row]) => self.matrix(result) == Some((floats(column), floats(row))),
            (Op::MatrixTimesMatrix, &[result, left, right]) => {
                let sizes = self.matrix(left).zip(self.matrix(right));
                sizes.is_some_and(|(left, right)| left.1 == right.0 && self.matrix(result) == Some((left.0, right.1)))
            }

            (Op::Image, &[result, sampled]) => *self.ty(sampled)? == Type::SampledImage(result),
            (Op::ImageQuerySizeLod, &[result, image, level]) => {
                matches!(self.ty(image)?, Type::Image(..)) && self.fit("pi", &[result, level])
            }
            (Op::ImageQueryLevels, &[result, image]) => {
                matches!(self.ty(image)?, Type::Image(..)) && self.fit("i", &[result])
            }
            (Op::ImageQueryLod, &[result, sampled, point]) => {
                matches!(self.ty(sampled)?, Type::SampledImage(_)) && self.fit("22", &[result, point])
            }
            (
                Op::ImageSampleImplicitLod
                | Op::ImageSampleExplicitLod
                | Op::ImageSampleProjImplicitLod
                | Op::ImageSampleProjExplicitLod
                | Op::ImageGather
                | Op::ImageFetch,
                &[_, _, _, ..],
            ) => self.texture_read_fits(instruction, types)?,
            _ => return Err(error!(Unsupported, "custom stages lack this instruction, or this form of it")),
        })
    }

    fn glsl_function_fits(&self, instruction: &Instruction, types: &[Word]) -> Result<bool> {
        let Operand::LiteralExtInstInteger(number) = instruction.operands[1] else { return Ok(false) };
        let Some(function) = GlslStd450Op::from_u32(number) else { return Ok(false) };
        if let Some(signature) = signatures::of_glsl_function(function) {
            return Ok(self.fit(signature, types));
        }
        let is_square = |ty| self.matrix(ty).is_some_and(|(rows, columns)| rows == columns);
        let signature = if matches!(function, GlslStd450Op::Modf | GlslStd450Op::ModfStruct) { "FFF" } else { "FFI" };
        Ok(match (function, types) {
            (GlslStd450Op::Determinant, &[result, matrix]) => is_square(matrix) && self.fit("f", &[result]),
            (GlslStd450Op::MatrixInverse, &[result, matrix]) => is_square(matrix) && matrix == result,
            (GlslStd450Op::Modf | GlslStd450Op::Frexp, &[result, value, pointer]) => {
                self.writable(pointer).is_some_and(|second| self.fit(signature, &[value, result, second]))
            }
            (GlslStd450Op::ModfStruct | GlslStd450Op::FrexpStruct, &[result, value]) => {
                matches!(self.ty(result)?, Type::Struct(parts) if self.fit(signature, &[&[value], &parts[..]].concat()))
            }
            _ => return Err(error!(Unsupported, "custom stages lack {function:?}, or this form of it")),
        })
    }

    fn texture_read_fits(&self, instruction: &Instruction, types: &[Word]) -> Result<bool> {
        use ImageOperands as With;
        let op = instruction.class.opcode;
        let with = instruction
            .operands
            .iter()
            .find_map(|it| if let Operand::ImageOperands(with) = it { Some(*with) } else { None });
        let with = with.unwrap_or(With::NONE);
        let kind = self.texel_kind(types[1]);
        let extension = match kind {
            Some(Kind::Uint) if self.is_recent => With::ZERO_EXTEND,
            _ => With::NONE,
        };
        // The coordinates, then what chooses the level or the component.
        let signature = match (op, with - With::CONST_OFFSET - extension) {
            (Op::ImageSampleImplicitLod, With::NONE) => "2",
            (Op::ImageSampleImplicitLod, With::BIAS) | (Op::ImageSampleExplicitLod, With::LOD) => "2f",
            (Op::ImageSampleExplicitLod, With::GRAD) => "222",
            (Op::ImageSampleProjImplicitLod, With::NONE) => "V",
            (Op::ImageSampleProjImplicitLod, With::BIAS) | (Op::ImageSampleProjExplicitLod, With::LOD) => "Vf",
            (Op::ImageSampleProjExplicitLod, With::GRAD) => "V22",
            (Op::ImageGather, With::NONE) if self.value(id_at(instruction, 2)?)?.bits().is_some_and(|it| it < 4) => {
                "2i"
            }
            (Op::ImageFetch, With::NONE) => "p",
            (Op::ImageFetch, With::LOD) => "pi",
            _ => return Err(error!(Unsupported, "custom stages cannot read a texture with {with:?} here")),
        };
        let mut arguments = &types[2..];
        if with.contains(With::CONST_OFFSET) {
            let offset = self.value(id_at(instruction, instruction.operands.len() - 1)?)?;
            valid!(offset.is_constant() && self.fit("p", &[offset.ty]), "its offset is not two constant integers");
            arguments = &arguments[..arguments.len() - 1];
        }
        Ok(self.fit(signature, arguments)
            && (!signature.starts_with('V') || self.length(types[2]) > 2)
            && matches!(self.ty(types[1])?, Type::Image(..)) == (op == Op::ImageFetch)
            && kind.is_some_and(|kind| self.shape(types[0]) == Some((kind, 4))))
    }

    /// Of an image, with a sampler or without.
    pub fn texel_kind(&self, ty: Word) -> Option<Kind> {
        match *self.ty(ty).ok()? {
            Type::Image(kind, _) => Some(kind),
            Type::SampledImage(image) => self.texel_kind(image),
            _ => None,
        }
    }

    /// The type that an access chain leads to. `unknown` gets the place among the operands of each index that is not
    /// a plain number, and the length of what it indexes.
    pub fn follow_chain(&self, chain: &Instruction, mut unknown: impl FnMut(usize, u32)) -> Result<Word> {
        let (_, mut ty) = self.pointer(self.type_at(chain, 0)?)?;
        for place in 1..chain.operands.len() {
            let index = self.value(id_at(chain, place)?)?;
            valid!(self.fit("i", &[index.ty]), "an index is not an integer");
            ty = match index.origin {
                Origin::Constant(Some(index)) => self.part(ty, index)?,
                _ => {
                    valid!(!matches!(self.ty(ty)?, Type::Struct(_)), "a struct's index is not a constant");
                    unknown(place, self.length(ty));
                    self.part(ty, 0)?
                }
            };
        }
        Ok(ty)
    }

    /// What a pointer that may be stored through points at.
    fn writable(&self, pointer: Word) -> Option<Word> {
        let (class, target) = self.pointer(pointer).ok()?;
        matches!(class, StorageClass::Function | StorageClass::Private | StorageClass::Output).then_some(target)
    }

    /// Whether two types differ in their decorations at most.
    fn are_alike(&self, first: Word, second: Word) -> bool {
        match (self.ty(first), self.ty(second)) {
            (Ok(Type::Array(first, count)), Ok(Type::Array(second, other))) => {
                count == other && self.are_alike(*first, *second)
            }
            (Ok(Type::Struct(first)), Ok(Type::Struct(second))) => {
                first.len() == second.len()
                    && first.iter().zip(second).all(|(first, second)| self.are_alike(*first, *second))
            }
            _ => first == second,
        }
    }
}
