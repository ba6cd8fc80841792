//! How text is to be set, and the glyphs that it comes to.

use cosmic_text::{Align, Attrs, Buffer, FontSystem, LayoutGlyph, Metrics, Shaping};
use glam::Vec2;
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::Result;
use crate::id::FontId;
use crate::limits::MAX_FONT_SIZE;

/// Where the lines of a paragraph lie within its width.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextAlign {
    /// Left, or right for a script that runs from there.
    Start = 0,
    /// Left.
    Left = 1,
    /// In the middle.
    Center = 2,
    /// Right.
    Right = 3,
    /// Against both sides, but for the last line.
    Justified = 4,
}

/// How a paragraph is set.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The start by default.
    pub align: TextAlign,
    /// What it lacks comes from the engine's other fonts, and then from the system's. With 0, the default, the engine's
    /// first.
    pub font: FontId,
    /// In pixels. 16 by default.
    pub font_size: f32,
    /// From one line to the next, in font sizes, from 0.1 to 100. 1.25 by default.
    pub line_height: f32,
    /// Lines are wrapped at so many pixels. With 0, the default, they are not.
    pub max_width: f32,
    /// White by default.
    pub color: [f32; 4],
    /// Must be zero.
    pub reserved: [u8; 4],
}

impl Default for TextStyle {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            align: TextAlign::Start,
            font: FontId::default(),
            font_size: 16.0,
            line_height: 1.25,
            max_width: 0.0,
            color: [1.0; 4],
            reserved: [0; 4],
        }
    }
}

impl TextStyle {
    /// With rounding errors clamped. It checks all but its font.
    pub(super) fn checked(mut self) -> Result<Self> {
        self.font_size = check::clamped("font_size", self.font_size, 1.0..=MAX_FONT_SIZE)?;
        self.line_height = check::clamped("line_height", self.line_height, 0.1..=100.0)?;
        self.max_width = check::not_negative("max_width", self.max_width)?;
        check::finite("color", &self.color).map(|()| self)
    }
}

/// Text that has been shaped and wrapped, in pixels from its top left corner.
pub(crate) struct Paragraph {
    /// Each with its line's baseline.
    pub glyphs: Vec<(LayoutGlyph, f32)>,
    /// Of its longest line, and of all lines.
    pub size: Vec2,
    /// What its lines are aligned within.
    pub width: f32,
    pub font_size: f32,
}

impl Paragraph {
    /// `spans` are the text in pieces, each with its font.
    pub(super) fn new(system: &mut FontSystem, spans: Vec<(&str, Attrs)>, first: &Attrs, style: &TextStyle) -> Self {
        let aligns = [None, Some(Align::Left), Some(Align::Center), Some(Align::Right), Some(Align::Justified)];
        let mut buffer = Buffer::new_empty(Metrics::relative(style.font_size, style.line_height));
        buffer.set_tab_width(4);
        buffer.set_size((style.max_width > 0.0).then_some(style.max_width), None);
        let is_empty = spans.is_empty();
        buffer.set_rich_text(spans, first, Shaping::Advanced, aligns[style.align as usize]);
        buffer.shape_until_scroll(system, false);
        let size_of = |buffer: &Buffer| {
            let ends = buffer.layout_runs().map(|run| Vec2::new(run.line_w, run.line_top + run.line_height));
            ends.filter(|_| !is_empty).fold(Vec2::ZERO, Vec2::max)
        };
        let (size, mut width) = (size_of(&buffer), style.max_width);
        if width == 0.0 {
            // Each line would otherwise be aligned within itself.
            width = size.x;
            buffer.set_wrap(cosmic_text::Wrap::None);
            buffer.set_size(Some(width), None);
            buffer.shape_until_scroll(system, false);
        }
        let glyphs =
            buffer.layout_runs().flat_map(|run| run.glyphs.iter().map(move |glyph| (glyph.clone(), run.line_y)));
        Self { glyphs: glyphs.collect(), size, width, font_size: style.font_size }
    }
}
