//! Eight floats at a time. Each kernel is written once against [`F32x8`], and compiled for each path.
//!
//! Code takes on a path's instruction set only by being inlined into [`F32x8::enter`]. So whatever
//! is generic over `F32x8` is `#[inline(always)]`, and does no vector work inside a plain closure.

#[cfg(target_arch = "x86_64")]
mod avx;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use super::aabb::Aabb;

/// Boxes are sieved in chunks of this many, which stay in the first-level cache.
pub(super) const CHUNK: usize = 512;

/// An instruction set that the culler can run on. All of them give conservative results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdPath {
    /// Plain Rust, for any processor.
    Portable,
    /// AVX2 with FMA, on x86-64.
    Avx2,
    /// AVX-512 (VL, DQ and BW), on x86-64.
    Avx512,
    /// NEON, on 64-bit Arm.
    Neon,
}

impl SimdPath {
    /// The paths that this processor runs, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512, Self::Neon].into_iter().filter(|path| path.is_available())
    }

    pub(super) fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    #[inline]
    pub(super) fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx::has_avx2(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => avx::has_avx512(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => true,
            _ => false,
        }
    }

    #[inline]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if avx::has_avx2() => start::<avx::Avx<false>, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if avx::has_avx512() => start::<avx::Avx<true>, K>(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => start::<neon::Neon, K>(kernel),
            _ => start::<portable::Portable, K>(kernel),
        }
    }
}

#[inline(always)]
fn start<V: F32x8, K: Kernel>(kernel: K) -> K::Output {
    V::enter(
        #[inline(always)]
        || kernel.run::<V>(),
    )
}

/// Work that runs on whichever path was chosen.
pub(super) trait Kernel {
    type Output;

    fn run<V: F32x8>(self) -> Self::Output;
}

/// Compiles an expression as a function of its own that still has `$vector`'s instruction set.
macro_rules! outlined {
    ($vector:ty, $body:expr) => {
        <$vector>::enter(
            #[inline(always)]
            || $body,
        )
    };
}

pub(super) use outlined;

/// A vector in memory.
#[repr(C, align(32))]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Floats(pub [f32; 8]);

/// Eight floats. A comparison gives a mask: all bits set in the lanes where it holds, which is never for NaN.
pub(super) trait F32x8:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
{
    /// Calls `body` in a function that is compiled for this instruction set.
    fn enter<R>(body: impl FnOnce() -> R) -> R;

    fn splat(value: f32) -> Self;
    fn from_array(values: [f32; 8]) -> Self;
    fn to_array(self) -> [f32; 8];
    /// Rounds towards zero. The lanes must be from 0 to 2^24.
    fn to_indices(self) -> [u32; 8];

    /// `self * factor + addend`, rounded once or twice.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// Gives `other` where `self` is NaN, and either where `other` is.
    fn min(self, other: Self) -> Self;
    /// Treats NaN as [`Self::min`] does.
    fn max(self, other: Self) -> Self;
    /// The lanes must be from 0 to 2^23.
    fn floor(self) -> Self;
    fn min_lane(self) -> f32;

    fn lt(self, other: Self) -> Self;
    fn le(self, other: Self) -> Self;
    /// This vector, and 0 where `mask` is set.
    fn without(self, mask: Self) -> Self;
    /// `yes` where this mask is set, and `no` elsewhere.
    fn select(self, yes: Self, no: Self) -> Self;
    /// This mask with one bit for each lane.
    fn bits(self) -> u8;

    /// Moves the lanes whose bit is set to the front, in order.
    #[inline(always)]
    fn compress(self, bits: u8) -> Self {
        let values = self.to_array();
        Self::from_array(LANES_OF[usize::from(bits)].map(|lane| values[usize::from(lane) % 8]))
    }

    #[inline(always)]
    fn gather_boxes(boxes: [&Aabb; 8]) -> Boxes<Self> {
        let mut lanes = Boxes { min: [Self::splat(0.0); 3], max: [Self::splat(0.0); 3] };
        for axis in 0..3 {
            lanes.min[axis] = Self::from_array(boxes.map(|aabb| aabb.min[axis]));
            lanes.max[axis] = Self::from_array(boxes.map(|aabb| aabb.max[axis]));
        }
        lanes
    }

    #[inline(always)]
    fn load_boxes(boxes: &[Aabb; 8]) -> Boxes<Self> {
        Self::gather_boxes(boxes.each_ref())
    }

    /// `from[index]` for each lane.
    #[inline(always)]
    fn gather(from: &[f32], indices: [u32; 8]) -> Self {
        let mut values = [0.0; 8];
        for (value, index) in values.iter_mut().zip(indices) {
            *value = from[index as usize];
        }
        Self::from_array(values)
    }

    /// Asks for the boxes that come a while after these in memory, whether or not there are any.
    #[inline(always)]
    fn prefetch_after(_boxes: &[Aabb; 8]) {}

    /// The opposite of [`Self::bits`].
    #[inline(always)]
    fn mask_of(bits: u8) -> Self {
        Self::from_array(std::array::from_fn(|lane| f32::from_bits(u32::from(bits & 1 << lane != 0).wrapping_neg())))
    }

    /// A pixel's or a tile's number in every lane.
    #[inline(always)]
    fn whole(value: usize) -> Self {
        // A signed conversion is one instruction.
        Self::splat(value as i32 as f32)
    }

    /// `start`, `start + 1` and so on.
    #[inline(always)]
    fn count_from(start: usize) -> Self {
        Self::whole(start) + Self::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])
    }

    #[inline(always)]
    fn load(from: &Floats) -> Self {
        Self::from_array(from.0)
    }

    #[inline(always)]
    fn load_at(from: &[f32], at: usize) -> Self {
        Self::from_array(from[at..at + 8].try_into().expect("eight floats"))
    }

    #[inline(always)]
    fn store_at(self, to: &mut [f32], at: usize) {
        to[at..at + 8].copy_from_slice(&self.to_array());
    }

    #[inline(always)]
    fn stored(self) -> Floats {
        Floats(self.to_array())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self & Self::splat(f32::from_bits(0x7fff_ffff))
    }

    #[inline(always)]
    fn neg(self) -> Self {
        Self::splat(0.0) - self
    }

    /// NaN becomes `low`.
    #[inline(always)]
    fn clamp(self, low: f32, high: f32) -> Self {
        self.max(Self::splat(low)).min(Self::splat(high))
    }

    /// `row · vector + addend`.
    #[inline(always)]
    fn dot(row: [f32; 3], vector: [Self; 3], addend: Self) -> Self {
        let sum = vector[0].mul_add(Self::splat(row[0]), addend);
        vector[2].mul_add(Self::splat(row[2]), vector[1].mul_add(Self::splat(row[1]), sum))
    }
}

/// For each mask, its set lanes in order, and then zeros.
static LANES_OF: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut bits = 0;
    while bits < 256 {
        let (mut rest, mut count) = (bits as u8, 0);
        while rest != 0 {
            table[bits][count] = rest.trailing_zeros() as u16;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        bits += 1;
    }
    table
};

/// The mask of the first `count` lanes, or of all eight.
#[inline(always)]
pub(super) fn first_lanes(count: usize) -> u8 {
    ((1u32 << count.min(8)) - 1) as u8
}

/// The set lanes of a mask.
#[inline(always)]
pub(super) fn lanes(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % 8);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// A list of positions in a chunk of boxes, which is filled without a branch.
pub(super) struct Survivors {
    /// There is room to write a whole vector past the last position.
    indices: [u16; CHUNK + 8],
    len: usize,
}

impl Survivors {
    #[inline(always)]
    pub fn new() -> Self {
        Self { indices: [0; CHUNK + 8], len: 0 }
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        &self.indices[..self.len]
    }

    /// Starts the list again. The filler keeps its length in a register.
    #[inline(always)]
    pub fn refill(&mut self) -> Filler<'_> {
        Filler { list: self, len: 0 }
    }

    /// Eight indices at a time, with the mask of the lanes in use. The spare lanes hold 0.
    #[inline(always)]
    pub fn groups(&self) -> impl Iterator<Item = (&[u16; 8], u8)> {
        let groups = self.indices[..self.len.next_multiple_of(8)].as_chunks().0;
        groups.iter().enumerate().map(|(group, indices)| (indices, first_lanes(self.len - group * 8)))
    }
}

/// Fills [`Survivors`], which are complete once this is dropped.
pub(super) struct Filler<'a> {
    list: &'a mut Survivors,
    len: usize,
}

impl Filler<'_> {
    /// Appends `first + lane` for each set lane.
    #[inline(always)]
    pub fn push_lanes(&mut self, first: usize, bits: u8) {
        let run = &mut self.list.indices[self.len % CHUNK..][..8];
        for (index, lane) in run.iter_mut().zip(LANES_OF[usize::from(bits)]) {
            *index = lane + first as u16;
        }
        self.len += bits.count_ones() as usize;
    }

    #[inline(always)]
    pub fn push_if(&mut self, index: u16, survives: bool) {
        self.list.indices[self.len % CHUNK] = index;
        self.len += usize::from(survives);
    }
}

impl Drop for Filler<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.list.indices[self.len..self.len + 8].fill(0);
        self.list.len = self.len;
    }
}

/// Eight boxes, one in each lane.
#[derive(Clone, Copy)]
pub(super) struct Boxes<V> {
    pub min: [V; 3],
    pub max: [V; 3],
}

impl<V: F32x8> Boxes<V> {
    /// Up to eight boxes. The last one fills the spare lanes.
    #[inline(always)]
    pub fn load(boxes: &[Aabb]) -> Self {
        if let Some(eight) = boxes.first_chunk() {
            return V::load_boxes(eight);
        }
        V::gather_boxes(std::array::from_fn(|lane| &boxes[lane.min(boxes.len() - 1)]))
    }

    #[inline(always)]
    pub fn pick(boxes: &[Aabb], indices: &[u16; 8]) -> Self {
        let mut picked = [&boxes[0]; 8];
        for (lane, index) in picked.iter_mut().zip(indices) {
            *lane = &boxes[usize::from(*index)];
        }
        V::gather_boxes(picked)
    }

    /// The mask of the lanes for which [`Aabb::is_valid`] holds.
    #[inline(always)]
    pub fn valid(&self) -> V {
        self.min[0].le(self.max[0]) & self.min[1].le(self.max[1]) & self.min[2].le(self.max[2])
    }

    #[inline(always)]
    pub fn relative_to(mut self, point: [f32; 3]) -> Self {
        for (axis, offset) in point.into_iter().enumerate() {
            self.min[axis] = self.min[axis] - V::splat(offset);
            self.max[axis] = self.max[axis] - V::splat(offset);
        }
        self
    }
}

#[cfg(test)]
mod tests;
