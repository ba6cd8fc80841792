//! The glyphs that have been rasterized. Their bytes lie end to end in one buffer, so nothing needs packing.

use std::collections::HashMap;

use glam::{IVec2, UVec2};
use unicode_normalization::char::decompose_canonical;

use super::font;
use super::text::Grid;
use crate::error::{Result, ensure};
use crate::gpu::{Address, Buffer, Commands, Gpu};

/// Larger text magnifies the glyphs of this size.
pub(super) const LARGEST_RASTERIZED: f32 = 512.0;
/// Beyond this, and twice what one frame needs, the cache starts again.
const KEPT_BYTES: usize = 8 << 20;
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    /// From the top left corner of the cell.
    pub offset: IVec2,
    pub size: UVec2,
    pub first_byte: u32,
}

#[derive(Default)]
pub(super) struct Glyphs {
    known: HashMap<(char, Grid), Glyph>,
    bytes: Vec<u8>,
    /// How many bytes the first frame after the last restart needed.
    working_bytes: usize,
    uploaded: usize,
    buffer: Option<Buffer>,
}

impl Glyphs {
    /// Forgets every glyph when too many have gathered. Call it before a frame's first.
    pub fn trim(&mut self) {
        if self.working_bytes == 0 {
            self.working_bytes = self.bytes.len();
        }
        if self.bytes.len() > KEPT_BYTES.max(2 * self.working_bytes).min(MAX_BYTES / 2) {
            *self = Self::default();
        }
    }

    /// Calls `place` with what shows a character: one glyph, or a letter and its marks, or nothing.
    pub fn of(&mut self, character: char, grid: Grid, mut place: impl FnMut(Glyph)) {
        let mut show = |part: char| {
            // Past the limit nothing more is made, and `upload` fails.
            let is_full = self.bytes.len() > MAX_BYTES;
            let glyph = self.known.entry((part, grid)).or_insert_with(|| {
                let font::Bitmap { offset, size, coverage } =
                    if is_full { font::Bitmap::default() } else { font::rasterize(part, grid) };
                let first_byte = self.bytes.len() as u32;
                self.bytes.extend_from_slice(&coverage);
                Glyph { offset, size, first_byte }
            });
            if glyph.size.min_element() > 0 {
                place(*glyph);
            }
        };
        match character {
            ' ' => {}
            _ if character.is_ascii() || font::is_in_main_font(character) => show(character),
            _ if is_made_of_known_parts(character) => decompose_canonical(character, show),
            _ => show(character),
        }
    }

    /// Sends the new glyphs, and declares that the next command reads them all.
    pub fn upload(&mut self, gpu: &Gpu, commands: &mut Commands) -> Result<Address> {
        ensure!(self.bytes.len() <= MAX_BYTES, Limit, "a frame's different glyphs cover at most {MAX_BYTES} pixels");
        // Shaders read whole words.
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size() < self.bytes.len()) {
            self.uploaded = 0;
        }
        let buffer = Buffer::at_least(&mut self.buffer, gpu, "glyphs", self.bytes.len())?;
        if self.uploaded < self.bytes.len() {
            commands.update(buffer, self.uploaded, &self.bytes[self.uploaded..])?;
            self.uploaded = self.bytes.len();
        }
        Ok(commands.read(buffer))
    }
}

/// Whether it is a letter that the font has, with accents.
fn is_made_of_known_parts(character: char) -> bool {
    let mut base = None;
    decompose_canonical(character, |part| _ = base.get_or_insert(part));
    base.is_some_and(font::is_in_main_font)
}
