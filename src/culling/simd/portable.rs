//! The portable path: plain arrays, which the compiler vectorizes as far as its target allows.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use super::F32x8;

#[derive(Clone, Copy)]
pub(super) struct Portable([f32; 8]);

/// Adding this to a smaller float that is not negative rounds it to a whole number.
const WHOLE: f32 = (1 << 23) as f32;

impl Portable {
    #[inline(always)]
    fn zip(mut self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        for (lane, other) in self.0.iter_mut().zip(other.0) {
            *lane = operation(*lane, other);
        }
        self
    }
}

#[inline(always)]
fn mask(set: bool) -> f32 {
    f32::from_bits(u32::from(set).wrapping_neg())
}

macro_rules! operators {
    ($($name:ident $method:ident $operation:expr),+) => {$(
        impl $name for Portable {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $operation)
            }
        }
    )+};
}

operators!(Add add f32::add, Sub sub f32::sub, Mul mul f32::mul, Div div f32::div);
operators!(BitAnd bitand |a, b| f32::from_bits(a.to_bits() & b.to_bits()));
operators!(BitOr bitor |a, b| f32::from_bits(a.to_bits() | b.to_bits()));

impl F32x8 for Portable {
    #[inline(never)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; 8])
    }

    #[inline(always)]
    fn from_array(values: [f32; 8]) -> Self {
        Self(values)
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        self.0
    }

    #[inline(always)]
    fn to_indices(self) -> [u32; 8] {
        self.0.map(|lane| lane as u32)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    fn floor(self) -> Self {
        // `f32::floor` is a library call on processors without a rounding instruction.
        let nearest = self + Self::splat(WHOLE) - Self::splat(WHOLE);
        nearest - (self.lt(nearest) & Self::splat(1.0))
    }

    #[inline(always)]
    fn min_lane(self) -> f32 {
        self.0.into_iter().fold(f32::INFINITY, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        self.zip(other, |a, b| mask(a < b))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self {
        self.zip(other, |a, b| mask(a <= b))
    }

    #[inline(always)]
    fn without(self, mask: Self) -> Self {
        self.zip(mask, |a, mask| f32::from_bits(a.to_bits() & !mask.to_bits()))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        (yes & self) | no.without(self)
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        self.0.iter().enumerate().fold(0, |bits, (lane, mask)| bits | mask.to_bits() & 1 << lane) as u8
    }
}
