//! Turns a character into coverage for a cell: from Hack, a font of symbols or any other of the engine's, or else as an
//! empty box.

use std::sync::LazyLock;

use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR};
use fontdue::{Font, FontSettings};
use glam::{IVec2, UVec2};

use super::cell_art;
use super::text::{Grid, columns_of};
use crate::assets::engine::Engine;
use crate::assets::fonts::GlyphImage;
use crate::assets::fonts::api::TextStyle;

/// Curves are flattened finely enough for this font size.
const OUTLINE_SIZE: f32 = 200.0;
/// The middle of capitals and digits above the baseline, for a font size of 1.
const MIDDLE: f32 = 0.365;

static HACK: LazyLock<Font> = LazyLock::new(|| parse(HACK_REGULAR));
static SYMBOLS: [LazyLock<Font>; 2] =
    [LazyLock::new(|| parse(EMOJI_ICON)), LazyLock::new(|| parse(NOTO_EMOJI_REGULAR))];

fn parse(file: &[u8]) -> Font {
    let settings = FontSettings { scale: OUTLINE_SIZE, load_substitutions: false, ..FontSettings::default() };
    Font::from_bytes(file, settings).expect("the built-in fonts are valid")
}

/// Whether Hack, which has the letters, has this character.
pub(super) fn is_in_main_font(character: char) -> bool {
    HACK.has_glyph(character)
}

pub(super) fn rasterize(character: char, grid: Grid, engine: &Engine) -> GlyphImage {
    let columns = columns_of(character);
    let room = grid.cell() * UVec2::new(columns.max(1), 1);
    if let Some(coverage) = cell_art::draw(character, room) {
        GlyphImage { offset: IVec2::ZERO, size: room, coverage }
    } else if character.is_whitespace() && !character.is_control() {
        GlyphImage::default()
    } else if !character.is_control() && HACK.has_glyph(character) {
        letter(character, grid, room)
    } else if columns == 0 {
        GlyphImage::default()
    } else if let Some(font) = SYMBOLS.iter().find(|font| !character.is_control() && font.has_glyph(character)) {
        symbol(font, character, grid, room)
    } else if let Some(image) = borrowed(character, grid, room, engine).filter(|_| !character.is_control()) {
        image
    } else {
        GlyphImage { offset: IVec2::ZERO, size: room, coverage: cell_art::missing(room) }
    }
}

fn letter(character: char, grid: Grid, room: UVec2) -> GlyphImage {
    let (metrics, coverage) = HACK.rasterize(character, grid.font_size());
    let size = UVec2::new(metrics.width as u32, metrics.height as u32);
    let left = match columns_of(character) {
        0 => (room.x as i32 - size.x as i32) / 2,
        _ => metrics.xmin + ((room.x as f32 - metrics.advance_width) / 2.0).round() as i32,
    };
    GlyphImage { offset: IVec2::new(left, grid.baseline() - metrics.ymin - size.y as i32), size, coverage }
}

/// These fonts are not monospace, so the glyph is shrunk to its cells and centred there.
fn symbol(font: &Font, character: char, grid: Grid, room: UVec2) -> GlyphImage {
    let bounds = font.metrics(character, grid.font_size()).bounds;
    // A square symbol would be tiny in one narrow cell, so it may take some of its neighbours' margins.
    let width = room.x as f32 + grid.cell().x as f32 * 0.2;
    let fit = (width / bounds.width).min(grid.font_size() / bounds.height).min(1.0);
    let (metrics, coverage) = font.rasterize(character, grid.font_size() * fit);
    let size = UVec2::new(metrics.width as u32, metrics.height as u32);
    let top = grid.baseline() as f32 - grid.font_size() * MIDDLE - size.y as f32 / 2.0;
    GlyphImage { offset: IVec2::new((room.x as i32 - size.x as i32) / 2, top.round() as i32), size, coverage }
}

/// From whichever font has it, shrunk to its cells if it must be, and centred there.
fn borrowed(character: char, grid: Grid, room: UVec2, engine: &Engine) -> Option<GlyphImage> {
    let (mut fonts, style) = (engine.fonts(), TextStyle { font_size: grid.font_size(), ..Default::default() });
    let paragraph = fonts.set(&style, character.encode_utf8(&mut [0; 4])).ok()?;
    let (glyph, _) = paragraph.glyphs.first().filter(|(glyph, _)| glyph.glyph_id != 0)?;
    let fit = (room.x as f32 / glyph.w).min(1.0);
    let image = fonts.rasterize(glyph.physical((0.0, 0.0), fit).cache_key);
    Some(GlyphImage {
        offset: image.offset + IVec2::new(((room.x as f32 - glyph.w * fit) / 2.0) as i32, grid.baseline()),
        ..image
    })
}
