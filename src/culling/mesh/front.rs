//! The faces of a mesh that look at the camera, as they lie on the screen.

use crate::culling::simd::{F32x8, Floats};

/// A corner turns the right way for certain when its cross product is this much of its two terms.
pub(super) const CERTAIN_TURN: f32 = 1e-6;
/// An orthographic view is cut off at this Z, well past its far plane.
pub(super) const FLAT_FAR_Z: f32 = 1.5;

/// The front faces of one mesh, packed. Each is convex, and runs clockwise on the screen.
#[derive(Default)]
pub(super) struct FrontFaces {
    /// Sixteen rows of `stride` floats: x, y, nearness and the number across, for each corner.
    pub rows: Vec<f32>,
    pub stride: usize,
    pub len: usize,
    /// For each number of a face: 0 if an edge beside it is outline, and otherwise `HUGE`.
    pub shelter: Vec<Floats>,
}

impl FrontFaces {
    /// Eight faces from `first` on, as x, y, nearness and the number across for each corner.
    #[inline(always)]
    pub fn load<V: F32x8>(&self, first: usize) -> [[V; 4]; 4] {
        let mut corners = [[V::splat(0.0); 4]; 4];
        for (row, value) in corners.as_flattened_mut().iter_mut().enumerate() {
            *value = V::load_at(&self.rows, row * self.stride + first);
        }
        corners
    }

    #[inline(always)]
    pub fn make_room(&mut self) {
        if self.len + 8 > self.stride {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        // Rows whose distance is a power of two would compete for the same lines of the cache.
        let stride = self.stride * 2 + 272;
        self.rows.resize(16 * stride, 0.0);
        for row in (1..16).rev() {
            self.rows.copy_within(row * self.stride..row * self.stride + self.len, row * stride);
        }
        self.stride = stride;
    }

    pub fn push(&mut self, corners: [[f32; 4]; 4]) {
        self.make_room();
        for (row, value) in corners.as_flattened().iter().enumerate() {
            self.rows[row * self.stride + self.len] = *value;
        }
        self.len += 1;
    }
}
