//! The NEON path: two registers of four floats.

use std::arch::aarch64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use super::F32x8;

#[derive(Clone, Copy)]
pub(super) struct Neon([float32x4_t; 2]);

/// Runs intrinsics that touch no memory.
macro_rules! neon {
    ($($body:tt)+) => {
        // SAFETY: every 64-bit Arm processor has NEON.
        unsafe { $($body)+ }
    };
}

/// Applies an intrinsic to both halves, with the lanes taken as the type that it wants.
macro_rules! both {
    ($intrinsic:ident($($vector:expr),+)) => {
        Neon(bytemuck::cast(neon!([
            $intrinsic($(bytemuck::cast($vector.0[0])),+),
            $intrinsic($(bytemuck::cast($vector.0[1])),+),
        ])))
    };
}

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident),+) => {$(
        impl $name for Neon {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                both!($intrinsic(self, other))
            }
        }
    )+};
}

operators!(Add add vaddq_f32, Sub sub vsubq_f32, Mul mul vmulq_f32, Div div vdivq_f32);
operators!(BitAnd bitand vandq_u32, BitOr bitor vorrq_u32);

impl F32x8 for Neon {
    #[inline(never)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([neon!(vdupq_n_f32(value)); 2])
    }

    #[inline(always)]
    fn from_array(values: [f32; 8]) -> Self {
        Self(bytemuck::cast(values))
    }

    #[inline(always)]
    fn to_array(self) -> [f32; 8] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn to_indices(self) -> [u32; 8] {
        bytemuck::cast(both!(vcvtq_u32_f32(self)).0)
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        both!(vfmaq_f32(addend, self, factor))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        both!(vminnmq_f32(self, other))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        both!(vmaxnmq_f32(self, other))
    }

    #[inline(always)]
    fn floor(self) -> Self {
        both!(vrndmq_f32(self))
    }

    #[inline(always)]
    fn min_lane(self) -> f32 {
        neon!(vminvq_f32(vminq_f32(self.0[0], self.0[1])))
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        both!(vcltq_f32(self, other))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self {
        both!(vcleq_f32(self, other))
    }

    #[inline(always)]
    fn without(self, mask: Self) -> Self {
        both!(vbicq_u32(self, mask))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        both!(vbslq_f32(self, yes, no))
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        let weights = Self(bytemuck::cast([1u32, 2, 4, 8, 16, 32, 64, 128]));
        let [low, high]: [uint32x4_t; 2] = bytemuck::cast((self & weights).0);
        neon!(vaddvq_u32(vorrq_u32(low, high))) as u8
    }
}
