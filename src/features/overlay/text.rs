//! The grid of cells that text is set in. None of this needs the font.

use glam::{UVec2, Vec2};
use unicode_width::UnicodeWidthChar;

use crate::check;
use crate::error::Result;
use crate::limits::MAX_FONT_SIZE;

/// Hack's advance, line height and ascent, for a font size of 1.
const ADVANCE: f32 = 0.602;
pub(super) const LINE_HEIGHT: f32 = 1.2;
const ASCENT: f32 = 0.946;
const TAB_COLUMNS: u32 = 4;
/// Font sizes are rounded to this part of a pixel, so that one that changes smoothly finds its glyphs again.
const STEPS_PER_PIXEL: f32 = 4.0;

/// A font size, with the cells of whole pixels that go with it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Grid {
    steps: u32,
}

impl Grid {
    pub fn new(font_size: f32) -> Self {
        Self { steps: (font_size.max(1.0) * STEPS_PER_PIXEL).round() as u32 }
    }

    pub fn checked(name: &str, font_size: f32) -> Result<Self> {
        check::clamped(name, font_size, 1.0..=MAX_FONT_SIZE).map(Self::new)
    }

    pub fn font_size(self) -> f32 {
        self.steps as f32 / STEPS_PER_PIXEL
    }

    pub fn cell(self) -> UVec2 {
        (Vec2::new(ADVANCE, LINE_HEIGHT) * self.font_size()).round().as_uvec2()
    }

    /// The rows from a cell's top to the baseline.
    pub fn baseline(self) -> i32 {
        (ASCENT * self.font_size()).round() as i32
    }
}

/// A cell for a line height of 1, without rounding.
pub(super) const CELL_SHAPE: Vec2 = Vec2::new(ADVANCE / LINE_HEIGHT, 1.0);

/// The cells that a character takes. A control character shows as a box.
pub(super) fn columns_of(character: char) -> u32 {
    character.width().unwrap_or(1) as u32
}

/// Calls `place` with each character of a line and its column, and returns the line's length in columns. A
/// combining mark goes into the cell before it.
pub(super) fn lay_out(line: &str, mut place: impl FnMut(char, u32)) -> u32 {
    let (mut last, mut next) = (0, 0);
    for character in line.chars() {
        match (character, columns_of(character)) {
            ('\r', _) => {}
            ('\t', _) => next = (next + 1u32).next_multiple_of(TAB_COLUMNS),
            (_, 0) => place(character, last),
            (_, columns) => {
                place(character, next);
                (last, next) = (next, next + columns);
            }
        }
    }
    next
}

pub(super) fn line_columns(line: &str) -> u32 {
    lay_out(line, |_, _| {})
}

/// The width and height of one cell of text, in whole pixels: about 0.6 and 1.2 times `font_size`. Box-drawing and
/// block characters fill a cell exactly.
pub fn text_cell_size(font_size: f32) -> Result<Vec2> {
    Ok(Grid::checked("font_size", font_size)?.cell().as_vec2())
}

/// The width and height of the cells that `text` takes, in pixels.
pub fn text_size(font_size: f32, text: &str) -> Result<Vec2> {
    let cells =
        text.lines().fold(Vec2::ZERO, |cells, line| Vec2::new(cells.x.max(line_columns(line) as f32), cells.y + 1.0));
    Ok(cells * text_cell_size(font_size)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_measured_in_columns_as_a_terminal_does() {
        let cells = |text| (text_size(20.0, text).unwrap() / Vec2::new(12.0, 24.0)).to_array();
        assert_eq!(cells(""), [0.0, 0.0]);
        assert_eq!(cells("a★é→"), [4.0, 1.0]);
        assert_eq!(cells("e\u{301}中"), [3.0, 1.0]);
        assert_eq!(cells("a\tb\r\n\nc\n"), [5.0, 3.0]);
        assert!(text_cell_size(f32::NAN).is_err() && text_cell_size(0.0).is_err());
    }
}
