//! The types of the instructions that take and give scalars and vectors alone.
//!
//! A signature has a letter for the result and then one for each operand. The capitals share one number of components.
//!
//! | Letter | Stands for |
//! |---|---|
//! | `F`, `I`, `U`, `B` | floats, integers of either sign, unsigned integers, booleans |
//! | `V`, `W` | more than one float, more than one boolean |
//! | `f`, `i`, `b` | one float, integer, boolean |
//! | `2`, `3`, `4`, `p` | so many floats; two integers |
//! | `=` | the result's type |

use rspirv::spirv::{GlslStd450Op, Op, Word};

use super::types::{Kind, Table};

pub(super) fn of_operation(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        FNegate | QuantizeToF16 | DPdx | DPdy | Fwidth => "FF",
        DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => "FF",
        FAdd | FSub | FMul | FDiv | FRem | FMod => "FFF",
        VectorTimesScalar => "VVf",
        Dot => "fVV",
        SNegate | Not | BitCount => "II",
        BitReverse => "I=",
        IAdd | ISub | IMul | SDiv | SRem | SMod | BitwiseOr | BitwiseXor | BitwiseAnd => "III",
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => "III",
        UDiv | UMod => "UUU",
        BitFieldInsert => "I==ii",
        BitFieldSExtract | BitFieldUExtract => "I=ii",
        ConvertFToU => "UF",
        ConvertFToS => "IF",
        ConvertSToF | ConvertUToF => "FI",
        IsNan | IsInf => "BF",
        FOrdEqual | FOrdNotEqual | FOrdLessThan | FOrdGreaterThan | FOrdLessThanEqual | FOrdGreaterThanEqual => "BFF",
        FUnordEqual | FUnordNotEqual | FUnordLessThan | FUnordGreaterThan => "BFF",
        FUnordLessThanEqual | FUnordGreaterThanEqual => "BFF",
        IEqual | INotEqual | UGreaterThan | UGreaterThanEqual | ULessThan | ULessThanEqual => "BII",
        SGreaterThan | SGreaterThanEqual | SLessThan | SLessThanEqual => "BII",
        LogicalNot => "BB",
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd => "BBB",
        Any | All => "bW",
        IsHelperInvocationEXT => "b",
        _ => return None,
    })
}

pub(super) fn of_glsl_function(function: GlslStd450Op) -> Option<&'static str> {
    use GlslStd450Op::*;
    Some(match function {
        Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Radians | Degrees | Normalize => "FF",
        Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh => "FF",
        Exp | Log | Exp2 | Log2 | Sqrt | InverseSqrt => "FF",
        Atan2 | Pow | FMin | FMax | NMin | NMax | Step | Reflect => "FFF",
        FClamp | NClamp | FMix | SmoothStep | Fma | FaceForward => "FFFF",
        SAbs | SSign | FindILsb | FindSMsb | FindUMsb => "II",
        UMin | SMin | UMax | SMax => "III",
        UClamp | SClamp => "IIII",
        Ldexp => "FFI",
        Length => "fF",
        Distance => "fFF",
        Cross => "333",
        Refract => "FFFf",
        PackSnorm4x8 | PackUnorm4x8 => "i4",
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => "i2",
        UnpackSnorm4x8 | UnpackUnorm4x8 => "4i",
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => "2i",
        _ => return None,
    })
}

/// Whether a specialization constant may be computed so.
pub(super) fn is_constant_operation(op: Op) -> bool {
    use Op::*;
    matches!(of_operation(op), Some("III" | "UUU" | "BII" | "BB" | "BBB"))
        || matches!(op, SNegate | Not | Select | CompositeExtract)
}

impl Table {
    /// Whether `types`, with the result's first, are as the signature says.
    pub fn fit(&self, signature: &str, types: &[Word]) -> bool {
        let mut shared = None;
        let mut fits = |letter: u8, ty: Word| {
            let Some((kind, count)) = self.shape(ty) else { return false };
            let is_integer = matches!(kind, Kind::Int | Kind::Uint);
            let is_kind = match letter.to_ascii_uppercase() {
                b'=' => return ty == types[0],
                b'I' | b'P' => is_integer,
                b'U' => kind == Kind::Uint,
                b'B' | b'W' => kind == Kind::Bool,
                _ => kind == Kind::Float,
            };
            let expected = match letter {
                b'2'..=b'4' => u32::from(letter - b'0'),
                b'p' => 2,
                b'a'..=b'z' => 1,
                b'V' | b'W' => *shared.get_or_insert(count.max(2)),
                _ => *shared.get_or_insert(count),
            };
            is_kind && count == expected
        };
        signature.len() == types.len() && signature.bytes().zip(types).all(|(letter, ty)| fits(letter, *ty))
    }
}
