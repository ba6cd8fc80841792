//! An engine's fonts, and text that is set in them by `cosmic-text`.

/// cbindgen:ignore
mod library;
mod paragraph;

pub(crate) use self::library::{Fonts, GlyphImage};
pub(crate) use self::paragraph::Paragraph;

pub(crate) mod api {
    pub use super::paragraph::{TextAlign, TextStyle};
}
