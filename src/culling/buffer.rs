//! The occlusion buffer. Each pixel holds a nearness that occluders reach over its whole area.
//!
//! Pixels lie in strips of eight rows, so that one vector is a column of a strip, and eight columns
//! are a tile. Each tile also keeps its farthest pixel, which settles most tests without the pixels.

use super::footprint::{Footprints, HUGE, Rect};
use super::simd::{F32x8, Floats, first_lanes, lanes};

/// The most tiles, across and down, that one look-up covers.
const WINDOW: usize = 4;

pub(super) type Tile = [Floats; 8];

#[derive(Default)]
pub(super) struct DepthBuffer {
    pub width: usize,
    pub height: usize,
    pub tiles_across: usize,
    pub strip_count: usize,
    pub tiles: Vec<Tile>,
    /// The farthest pixel of each tile, and spare entries for a vector that is read at the last one.
    pub farthest: Vec<f32>,
    /// A zero, and then for each size of window, the farthest pixel of the window that starts at each tile.
    windows: Vec<f32>,
}

impl DepthBuffer {
    pub fn clear(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (width, height);
        (self.tiles_across, self.strip_count) = (width.div_ceil(8), height.div_ceil(8));
        let count = self.tiles_across * self.strip_count;
        self.tiles.clear();
        self.tiles.resize(count, Tile::default());
        self.farthest.clear();
        self.farthest.resize(count + 8, 0.0);
        self.windows.resize(1 + WINDOW * WINDOW * self.window_stride(), 0.0);

        // Pixels past the edges count as covered, so that they never hold back their tile.
        for strip in self.tiles.chunks_exact_mut(self.tiles_across) {
            strip.as_flattened_mut()[width..].fill(Floats([HUGE; 8]));
        }
        if !height.is_multiple_of(8) {
            for column in self.tiles[count - self.tiles_across..].as_flattened_mut() {
                column.0[height % 8..].fill(HUGE);
            }
        }
    }

    #[inline(always)]
    pub fn pixel(&self, x: usize, y: usize) -> f32 {
        self.tiles.as_flattened()[y / 8 * self.tiles_across * 8 + x].0[y % 8]
    }

    /// Eight pixels, from their columns and rows.
    #[inline(always)]
    pub fn pixels<V: F32x8>(&self, [mut at, rows]: [[u32; 8]; 2]) -> V {
        for (at, y) in at.iter_mut().zip(rows) {
            *at = (y / 8 * (self.tiles_across as u32 * 8) + *at) * 8 + y % 8;
        }
        V::gather(bytemuck::cast_slice(&self.tiles), at)
    }

    #[inline(always)]
    fn window_stride(&self) -> usize {
        self.tiles_across * (self.strip_count + WINDOW) + 16
    }

    /// Prepares [`Self::windows`], once everything is drawn.
    #[inline(always)]
    pub fn finish<V: F32x8>(&mut self) {
        let (stride, count) = (self.window_stride(), self.tiles.len());
        let windows = &mut self.windows[1..];
        windows[..count].copy_from_slice(&self.farthest[..count]);
        for size in 1..WINDOW * WINDOW {
            // Each window is two smaller ones that overlap. Those that pass an edge are never read.
            let (smaller, step) = if size < WINDOW { (size - 1, 1) } else { (size - WINDOW, self.tiles_across) };
            let (done, rest) = windows.split_at_mut(size * stride);
            let smaller = &done[smaller * stride..];
            for tile in (0..count).step_by(8) {
                V::load_at(smaller, tile).min(V::load_at(smaller, tile + step)).store_at(rest, tile);
            }
        }
    }

    /// For each footprint, the window that holds just its tiles; if none does, the one that hides nothing.
    #[inline(always)]
    pub fn windows_of<V: F32x8>(&self, footprints: &Footprints<V>, usable: V) -> [u32; 8] {
        let eighth = V::splat(0.125);
        let (left, top) = ((footprints.first[0] * eighth).floor(), (footprints.first[1] * eighth).floor());
        let across = (footprints.last[0] * eighth).floor() - left;
        let down = (footprints.last[1] * eighth).floor() - top;
        let size = down.mul_add(V::splat(WINDOW as f32), across);
        let tile = top.mul_add(V::whole(self.tiles_across), left + V::splat(1.0));
        let window = size.mul_add(V::whole(self.window_stride()), tile);
        (window & across.max(down).lt(V::splat(WINDOW as f32)) & usable).to_indices()
    }

    /// The farthest pixel of each window.
    #[inline(always)]
    pub fn windows(&self) -> &[f32] {
        &self.windows
    }

    /// The mask of the eight tiles from `first` on, but not past `last`, that have a pixel no nearer than `nearness`.
    #[inline(always)]
    pub fn open_tiles<V: F32x8>(&self, strip: usize, first: usize, last: usize, nearness: V) -> u8 {
        let farthest = V::load_at(&self.farthest, strip * self.tiles_across + first);
        !nearness.lt(farthest).bits() & first_lanes(last + 1 - first)
    }

    /// Whether the tiles of one strip hide their part of a rectangle.
    #[inline(always)]
    pub fn strip_hides<V: F32x8>(&self, strip: usize, rect: &Rect) -> bool {
        let (mut first, last) = (rect.left / 8, rect.right / 8);
        while self.open_tiles(strip, first, last, V::splat(rect.nearest)) == 0 {
            first += 8;
            if first > last {
                return true;
            }
        }
        false
    }

    /// Whether whole tiles hide a rectangle. It works while occluders are being drawn.
    #[inline(always)]
    pub fn tiles_hide<V: F32x8>(&self, rect: &Rect) -> bool {
        for strip in rect.strips() {
            if !self.strip_hides::<V>(strip, rect) {
                return false;
            }
        }
        true
    }

    /// Whether every pixel of a rectangle is nearer than it is.
    #[inline(always)]
    pub fn pixels_hide<V: F32x8>(&self, rect: &Rect) -> bool {
        let (nearest, columns) = (V::splat(rect.nearest), self.tiles.as_flattened());
        let rows_in =
            |strip: usize| first_lanes(rect.bottom + 1 - strip * 8) & !first_lanes(rect.top.saturating_sub(strip * 8));
        let (top, bottom, width) = (rect.top / 8, rect.bottom / 8, rect.right + 1 - rect.left);
        // Most are small, and are tested in the same steps whatever their size, with no branch to mispredict.
        if width <= 8 && bottom - top < 2 {
            let mut shows = 0;
            for strip in [top, bottom] {
                let columns = &columns[strip * self.tiles_across * 8 + rect.left..][..width];
                let mut farthest = V::load(&columns[0]).min(V::load(&columns[width - 1]));
                for step in 1..7 {
                    farthest = farthest.min(V::load(&columns[step.min(width - 1)]));
                }
                shows |= !nearest.lt(farthest).bits() & rows_in(strip);
            }
            return shows == 0;
        }
        for strip in rect.strips() {
            let (rows, columns) = (rows_in(strip), &columns[strip * self.tiles_across * 8..]);
            for first in (rect.left / 8..rect.right / 8 + 1).step_by(8) {
                for tile in lanes(self.open_tiles(strip, first, rect.right / 8, nearest)) {
                    let mut farthest = V::splat(HUGE);
                    for step in 0..8 {
                        let x = ((first + tile) * 8 + step).max(rect.left).min(rect.right);
                        farthest = farthest.min(V::load(&columns[x]));
                    }
                    if !nearest.lt(farthest).bits() & rows != 0 {
                        return false;
                    }
                }
            }
        }
        true
    }
}
