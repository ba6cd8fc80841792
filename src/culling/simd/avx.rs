//! The AVX2 and AVX-512 paths. Only [`super::SimdPath::run`] names this type, and only after asking the processor.

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use super::{Aabb, Boxes, F32x8, LANES_OF};

/// With `AVX512` the vectors are as wide, and the compiler has twice the registers and masked instructions.
#[derive(Clone, Copy)]
pub(super) struct Avx<const AVX512: bool>(__m256);

#[inline]
pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt")
}

#[inline]
pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512bw")
}

/// Runs intrinsics that touch no memory.
macro_rules! avx {
    ($($body:tt)+) => {
        // SAFETY: this type is used only once the processor is known to have the instructions.
        unsafe { $($body)+ }
    };
}

macro_rules! operators {
    ($($name:ident $method:ident $intrinsic:ident),+) => {$(
        impl<const AVX512: bool> $name for Avx<AVX512> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx!($intrinsic(self.0, other.0)))
            }
        }
    )+};
}

operators!(Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps);
operators!(BitAnd bitand _mm256_and_ps, BitOr bitor _mm256_or_ps);

/// Four floats of each slice, from `at` on, in the low and the high half.
#[inline(always)]
fn halves(low: &[f32], high: &[f32], at: usize) -> __m256 {
    let (low, high) = (&low[at..at + 4], &high[at..at + 4]);
    // SAFETY: the processor has AVX, and each slice has the four floats that are read.
    unsafe { _mm256_loadu2_m128(high.as_ptr(), low.as_ptr()) }
}

/// Takes the pairs (min x, min y), (min z, max x) and (max y, max z) of boxes 0, 1, 4, 5 and of boxes 2, 3, 6, 7.
#[inline(always)]
fn split_pairs<const AVX512: bool>(first: [__m256; 3], second: [__m256; 3]) -> Boxes<Avx<AVX512>> {
    let mut rows = [Avx(first[0]); 6];
    for pair in 0..3 {
        rows[2 * pair] = Avx(avx!(_mm256_shuffle_ps::<0b10_00_10_00>(first[pair], second[pair])));
        rows[2 * pair + 1] = Avx(avx!(_mm256_shuffle_ps::<0b11_01_11_01>(first[pair], second[pair])));
    }
    Boxes { min: [rows[0], rows[1], rows[2]], max: [rows[3], rows[4], rows[5]] }
}

/// The pairs of two neighbouring boxes in each half.
#[inline(always)]
fn pairs_of_run(low: &[f32], high: &[f32]) -> [__m256; 3] {
    let [a, b, c] = [halves(low, high, 0), halves(low, high, 4), halves(low, high, 8)];
    avx!([
        _mm256_blend_ps::<0b1100_1100>(a, b),
        _mm256_shuffle_ps::<0b01_00_11_10>(a, c),
        _mm256_blend_ps::<0b1100_1100>(b, c)
    ])
}

/// The pairs of boxes `first` and `first + 1` in the low half, and of those four further in the high half.
#[inline(always)]
fn pairs_of_picked(boxes: [&Aabb; 8], first: usize) -> [__m256; 3] {
    let floats = |lane: usize| bytemuck::cast_ref::<Aabb, [f32; 6]>(boxes[first + lane]);
    let (head_a, tail_a) = (halves(floats(0), floats(4), 0), halves(floats(0), floats(4), 2));
    let (head_b, tail_b) = (halves(floats(1), floats(5), 0), halves(floats(1), floats(5), 2));
    avx!([
        _mm256_shuffle_ps::<0b01_00_01_00>(head_a, head_b),
        _mm256_blend_ps::<0b1100_1100>(tail_a, head_b),
        _mm256_shuffle_ps::<0b11_10_11_10>(tail_a, tail_b),
    ])
}

impl<const AVX512: bool> F32x8 for Avx<AVX512> {
    #[inline(always)]
    fn enter<R>(body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,popcnt")]
        #[inline(never)]
        fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        #[target_feature(enable = "avx2,fma,bmi1,popcnt,avx512vl,avx512dq,avx512bw")]
        #[inline(never)]
        fn with_avx512<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: this type is used only once the processor is known to have the instructions.
        unsafe { if AVX512 { with_avx512(body) } else { with_avx2(body) } }
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx!(_mm256_set1_ps(value)))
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
        bytemuck::cast(avx!(_mm256_cvttps_epi32(self.0)))
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(avx!(_mm256_fmadd_ps(self.0, factor.0, addend.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn floor(self) -> Self {
        Self(avx!(_mm256_floor_ps(self.0)))
    }

    #[inline(always)]
    fn min_lane(self) -> f32 {
        avx! {
            let four = _mm_min_ps(_mm256_castps256_ps128(self.0), _mm256_extractf128_ps::<1>(self.0));
            let two = _mm_min_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_min_ss(two, _mm_movehdup_ps(two)))
        }
    }

    #[inline(always)]
    fn lt(self, other: Self) -> Self {
        Self(avx!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn le(self, other: Self) -> Self {
        Self(avx!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn without(self, mask: Self) -> Self {
        Self(avx!(_mm256_andnot_ps(mask.0, self.0)))
    }

    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(avx!(_mm256_blendv_ps(no.0, yes.0, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        avx!(_mm256_movemask_ps(self.0)) as u8
    }

    #[inline(always)]
    fn compress(self, bits: u8) -> Self {
        let lanes = bytemuck::cast(LANES_OF[usize::from(bits)]);
        Self(avx!(_mm256_permutevar8x32_ps(self.0, _mm256_cvtepu16_epi32(lanes))))
    }

    #[inline(always)]
    fn prefetch_after(boxes: &[Aabb; 8]) {
        let ahead = boxes.as_ptr().wrapping_add(128).cast::<i8>();
        for line in 0..3 {
            // SAFETY: a prefetch reads nothing, so any address will do.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(ahead.wrapping_add(64 * line)) };
        }
    }

    #[inline(always)]
    fn gather_boxes(boxes: [&Aabb; 8]) -> Boxes<Self> {
        split_pairs(pairs_of_picked(boxes, 0), pairs_of_picked(boxes, 2))
    }

    #[inline(always)]
    fn load_boxes(boxes: &[Aabb; 8]) -> Boxes<Self> {
        let floats: &[f32; 48] = bytemuck::cast_ref(boxes);
        split_pairs(pairs_of_run(floats, &floats[24..]), pairs_of_run(&floats[12..], &floats[36..]))
    }
}
