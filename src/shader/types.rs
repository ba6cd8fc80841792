//! The types and decorations of a valid module.

use std::collections::HashMap;

use spirv::{Decoration, Dim, Op};

use super::code::Instruction;
use crate::error::{Result, ensure, error};

/// The scalars of one type, and of all of a shader's arrays together. Software Vulkan keeps them on its stack.
pub(super) const MAX_SCALARS: u64 = 16_384;
const MAX_DEPTH: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type<'a> {
    /// A scalar or a vector, with its number of components.
    Numbers(Scalar, u32),
    Matrix {
        rows: u32,
        columns: u32,
    },
    Array {
        element: u32,
        length: u32,
    },
    Struct(&'a [u32]),
    Pointer(u32),
    /// Of a length that its buffer decides.
    OpenArray(u32),
    /// An image, and one with its sampler, each with its index in `SAMPLERS`.
    Image(Scalar, usize),
    Sampled(Scalar, usize),
    /// An `rgba16f` `image2D`.
    Target,
    Other,
}

/// An id, and one of its members if it is a struct.
pub(super) type Target = (u32, Option<u32>);

#[derive(Default)]
pub(super) struct Types<'a> {
    /// With its scalars, if it is plain data, and how deep it is.
    declared: HashMap<u32, (Type<'a>, u64, u32)>,
    constants: HashMap<u32, u32>,
    decorations: HashMap<(Target, u32), u32>,
}

impl<'a> Types<'a> {
    pub(super) fn new(code: &[Instruction<'a>]) -> Result<Self> {
        let mut types = Self::default();
        for instruction in code {
            match *instruction {
                (Op::Constant, &[_, id, value]) => _ = types.constants.insert(id, value),
                (Op::Decorate, &[id, kind, ref rest @ ..]) => types.decorate((id, None), kind, rest)?,
                (Op::MemberDecorate, &[id, member, kind, ref rest @ ..]) => {
                    types.decorate((id, Some(member)), kind, rest)?
                }
                (op, &[id, ref operands @ ..]) if let Some(ty) = types.read(op, operands)? => types.declare(id, ty)?,
                _ => {}
            }
        }
        Ok(types)
    }

    fn decorate(&mut self, target: Target, kind: u32, operands: &[u32]) -> Result<()> {
        let value = operands.first().copied().unwrap_or(0);
        let is_stride = kind == Decoration::MatrixStride as u32 || kind == Decoration::ArrayStride as u32;
        ensure!(!is_stride || value > 0 && value.is_multiple_of(4), InvalidData, "it has a stride of {value}");
        let agrees = self.decorations.insert((target, kind), value).is_none_or(|earlier| earlier == value);
        ensure!(agrees, InvalidData, "id {} has two values for one decoration", target.0);
        Ok(())
    }

    fn read(&self, op: Op, operands: &'a [u32]) -> Result<Option<Type<'a>>> {
        const FLAT: u32 = Dim::Dim2D as u32;
        const HALVES: u32 = spirv::ImageFormat::Rgba16f as u32;
        const SHAPES: [(u32, u32); 4] = [(FLAT, 0), (FLAT, 1), (Dim::DimCube as u32, 0), (Dim::Dim3D as u32, 0)];
        let first = operands.first().map_or(Type::Other, |id| self.of(*id));
        Ok(Some(match (op, first, operands) {
            (Op::TypeBool, ..) => Type::Numbers(Scalar::Bool, 1),
            (Op::TypeInt, _, &[_, signed]) => Type::Numbers(if signed == 0 { Scalar::Uint } else { Scalar::Int }, 1),
            (Op::TypeFloat, ..) => Type::Numbers(Scalar::Float, 1),
            (Op::TypeVector, Type::Numbers(scalar, _), &[_, count]) => Type::Numbers(scalar, count),
            (Op::TypeMatrix, Type::Numbers(_, rows), &[_, columns]) => Type::Matrix { rows, columns },
            (Op::TypeArray, _, &[element, length]) => match self.constants.get(&length) {
                Some(length) => Type::Array { element, length: *length },
                None => return Err(error!(Unsupported, "the length of one of its arrays cannot be worked out")),
            },
            (Op::TypeStruct, _, members) => Type::Struct(members),
            (Op::TypePointer, _, &[_, target]) => Type::Pointer(target),
            (Op::TypeRuntimeArray, _, &[element]) => Type::OpenArray(element),
            // Not for comparing, with one sample, sampled, and of no stated format.
            (Op::TypeImage, Type::Numbers(texel, _), &[_, dim, 0 | 2, is_array, 0, 1, 0])
                if let Some(shape) = SHAPES.iter().position(|it| *it == (dim, is_array)) =>
            {
                Type::Image(texel, shape)
            }
            (Op::TypeImage, Type::Numbers(Scalar::Float, _), [_, FLAT, 0 | 2, 0, 0, 2, HALVES]) => Type::Target,
            (Op::TypeSampledImage, Type::Image(texel, shape), _) => Type::Sampled(texel, shape),
            (Op::TypeImage | Op::TypeSampler, ..) => {
                let offered = "sampler2D, usampler2D, sampler2DArray, samplerCube, sampler3D and an rgba16f image2D";
                return Err(error!(Unsupported, "custom stages have {offered}, and no such Op{op:?}"));
            }
            _ => return Ok(None),
        }))
    }

    fn declare(&mut self, id: u32, ty: Type<'a>) -> Result<()> {
        let depth_of = |part: &u32| self.declared.get(part).map_or(0, |(.., depth)| depth + 1);
        let (scalars, depth) = match ty {
            Type::Numbers(_, count) => (count.into(), 0),
            Type::Matrix { rows, columns } => (u64::from(rows * columns), 0),
            Type::Array { element, length } => (self.scalars(element) * u64::from(length), depth_of(&element)),
            Type::OpenArray(element) => (self.scalars(element), depth_of(&element)),
            Type::Struct(members) => {
                let is_plain = members.iter().all(|member| self.scalars(*member) > 0);
                ensure!(is_plain, Unsupported, "its structs can hold plain data alone");
                (members.iter().map(|it| self.scalars(*it)).sum(), members.iter().map(depth_of).max().unwrap_or(0))
            }
            _ => (0, 0),
        };
        ensure!(scalars <= MAX_SCALARS, Limit, "one of its types has more than {MAX_SCALARS} scalars");
        ensure!(depth <= MAX_DEPTH, Limit, "its types nest more than {MAX_DEPTH} deep");
        self.declared.insert(id, (ty, scalars, depth));
        Ok(())
    }

    pub(super) fn of(&self, id: u32) -> Type<'a> {
        self.declared.get(&id).map_or(Type::Other, |(ty, ..)| *ty)
    }

    /// How many scalars a type of plain data has, and 0 for any other id.
    pub(super) fn scalars(&self, id: u32) -> u64 {
        self.declared.get(&id).map_or(0, |(_, scalars, _)| *scalars)
    }

    pub(super) fn constant(&self, id: u32) -> Option<u32> {
        self.constants.get(&id).copied()
    }

    /// The type that a pointer's type points to.
    pub(super) fn target(&self, pointer: u32) -> u32 {
        if let Type::Pointer(target) = self.of(pointer) { target } else { 0 }
    }

    /// A decoration's number, or 0 for one that has none.
    pub(super) fn decoration(&self, target: Target, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(target, kind as u32)).copied()
    }
}
