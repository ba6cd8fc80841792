//! The editor's colours, in sRGB.

use ratatui::style::Color;

pub const PANEL: Color = Color::Rgb(14, 17, 23);
/// How much of the picture a cell of the colour [`PANEL`] covers.
pub const PANEL_OPACITY: f32 = 0.94;
pub const BAR: Color = Color::Rgb(24, 28, 37);
pub const CURSOR: Color = Color::Rgb(38, 58, 88);
pub const IDLE_CURSOR: Color = Color::Rgb(32, 37, 48);
pub const BORDER: Color = Color::Rgb(66, 76, 96);
pub const TEXT: Color = Color::Rgb(214, 220, 230);
pub const DIM: Color = Color::Rgb(132, 143, 162);
pub const INK: Color = Color::Rgb(12, 14, 19);
pub const ACCENT: Color = Color::Rgb(92, 200, 255);
pub const SELECTED: Color = Color::Rgb(255, 179, 64);
pub const GREEN: Color = Color::Rgb(120, 222, 140);
pub const YELLOW: Color = Color::Rgb(250, 216, 100);
pub const RED: Color = Color::Rgb(255, 85, 85);
pub const VIOLET: Color = Color::Rgb(196, 160, 255);

/// How a linear colour looks.
pub fn shade(linear: &[f32]) -> Color {
    let channel = |index: usize| (linear[index].clamp(0.0, 1.0).powf(1.0 / 2.2) * 255.0).round() as u8;
    Color::Rgb(channel(0), channel(1), channel(2))
}
