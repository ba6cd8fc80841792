//! The glyphs that have been rasterized. Their bytes lie end to end in one buffer, so nothing needs packing.

use std::collections::HashMap;

use cosmic_text::CacheKey;
use glam::{IVec2, UVec2};
use unicode_normalization::char::decompose_canonical;

use super::font;
use super::text::Grid;
use crate::assets::engine::Engine;
use crate::assets::fonts::GlyphImage;
use crate::error::{Result, ensure};
use crate::gpu::{Address, Buffer, Commands, Gpu};

/// Larger text magnifies the glyphs of this size.
pub(super) const LARGEST_RASTERIZED: f32 = 512.0;
/// Beyond this, and twice what one frame needs, the cache starts again.
const KEPT_BYTES: usize = 8 << 20;
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    /// As in [`GlyphImage`].
    pub offset: IVec2,
    pub size: UVec2,
    pub first_byte: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    InCell(char, Grid),
    Shaped(CacheKey),
}

#[derive(Default)]
pub(super) struct Glyphs {
    known: HashMap<Key, Glyph>,
    /// That of the fonts that they came from.
    revision: u64,
    bytes: Vec<u8>,
    /// How many bytes the first frame after the last restart needed.
    working_bytes: usize,
    uploaded: usize,
    buffer: Option<Buffer>,
}

impl Glyphs {
    /// Forgets every glyph when too many have gathered, or there are other fonts. Call it before a frame's first.
    pub fn trim(&mut self, revision: u64) {
        if self.working_bytes == 0 {
            self.working_bytes = self.bytes.len();
        }
        if self.bytes.len() > KEPT_BYTES.max(2 * self.working_bytes).min(MAX_BYTES / 2) || revision != self.revision {
            *self = Self { revision, ..Self::default() };
        }
    }

    /// None if it covers nothing.
    fn find(&mut self, key: Key, engine: &Engine) -> Option<Glyph> {
        let glyph = self.known.entry(key).or_insert_with(|| {
            let GlyphImage { offset, size, coverage } = match key {
                // Past the limit nothing more is made, and `upload` fails.
                _ if self.bytes.len() > MAX_BYTES => GlyphImage::default(),
                Key::InCell(character, grid) => font::rasterize(character, grid, engine),
                Key::Shaped(key) => engine.fonts().rasterize(key),
            };
            let first_byte = self.bytes.len() as u32;
            self.bytes.extend_from_slice(&coverage);
            Glyph { offset, size, first_byte }
        });
        Some(*glyph).filter(|glyph| glyph.size.min_element() > 0)
    }

    /// One of a paragraph's.
    pub fn shaped(&mut self, key: CacheKey, engine: &Engine) -> Option<Glyph> {
        self.find(Key::Shaped(key), engine)
    }

    /// Calls `place` with what shows a character in a cell: one glyph, or a letter and its marks, or nothing.
    pub fn of(&mut self, character: char, grid: Grid, engine: &Engine, mut place: impl FnMut(Glyph)) {
        let mut show = |part: char| self.find(Key::InCell(part, grid), engine).into_iter().for_each(&mut place);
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

/// The glyphs, with the engine whose fonts they come from.
pub(super) struct Typesetter<'a> {
    pub glyphs: &'a mut Glyphs,
    pub engine: &'a Engine,
}

/// Whether it is a letter that the font has, with accents.
fn is_made_of_known_parts(character: char) -> bool {
    let mut base = None;
    decompose_canonical(character, |part| _ = base.get_or_insert(part));
    base.is_some_and(font::is_in_main_font)
}
