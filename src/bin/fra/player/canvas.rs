//! What a script draws over the picture in one frame: text, images and buttons.

use anyhow::{Result, ensure};
use fra::glam::Vec2;
use fra::{DrawList, Key, MouseButton, OverlayImage, TextStyle};

use super::controls::{Control, Controls, Pad};

/// The height of every window, in the units that scripts draw in.
const HEIGHT: f32 = 720.0;
const MAX_ITEMS: usize = 10_000;
const MAX_TEXT: usize = 1 << 20;

pub enum Item {
    Rect { corner: Vec2, size: Vec2, color: [f32; 4] },
    Image(OverlayImage),
    Text { corner: Vec2, style: TextStyle, text: String },
}

#[derive(Default)]
pub struct Canvas {
    items: Vec<Item>,
    text_bytes: usize,
    /// Those so far in this frame, by their labels.
    buttons: Vec<String>,
    /// The first label and the count of the last frame's. Another menu starts at its top.
    menu: (Option<String>, usize),
    focus: usize,
    is_pressed: bool,
}

/// How many pixels a unit is.
pub fn unit(window: Vec2) -> f32 {
    window.y / HEIGHT
}

impl Canvas {
    pub fn begin_frame(&mut self, controls: &Controls) {
        let menu = (self.buttons.first().cloned(), self.buttons.len());
        if menu.0 != self.menu.0 && menu.1 != self.menu.1 {
            self.focus = 0;
        }
        let was_pressed = |key, pads: [&'static str; 2]| {
            controls.was_pressed(Control::Key(key))
                || pads.into_iter().any(|pad| controls.was_pressed(Control::Pad(Pad(pad))))
        };
        let (up, down) =
            (was_pressed(Key::Up, ["up", "left_stick_up"]), was_pressed(Key::Down, ["down", "left_stick_down"]));
        let count = menu.1.max(1);
        *self =
            Self { focus: (self.focus + count + usize::from(down) - usize::from(up)) % count, menu, ..Self::default() };
    }

    pub fn add(&mut self, item: Item) -> Result<()> {
        self.text_bytes += if let Item::Text { text, .. } = &item { text.len() } else { 0 };
        ensure!(self.items.len() < MAX_ITEMS, "a frame draws at most {MAX_ITEMS} things");
        ensure!(self.text_bytes <= MAX_TEXT, "a frame draws at most {} MiB of text", MAX_TEXT >> 20);
        self.items.push(item);
        Ok(())
    }

    /// Gives whether it has the focus, and whether it was pressed. `cursor` is in units, and none while it is locked.
    pub fn button(
        &mut self,
        label: &str,
        corner: Vec2,
        size: Vec2,
        cursor: Option<Vec2>,
        controls: &Controls,
    ) -> (bool, bool) {
        let is_under = cursor.is_some_and(|it| it.cmpge(corner).all() && it.cmplt(corner + size).all());
        let is_clicked = is_under && controls.was_pressed(Control::Button(MouseButton::Left));
        if is_clicked || is_under && controls.motion != Vec2::ZERO {
            self.focus = self.buttons.len();
        }
        let has_focus = self.focus == self.buttons.len();
        let keys = [Control::Key(Key::Enter), Control::Key(Key::KeypadEnter), Control::Pad(Pad("south"))];
        // The press that opens a menu is not for that menu.
        let was_shown = self.buttons.len() < self.menu.1 && !self.is_pressed;
        let is_pressed =
            was_shown && (is_clicked || has_focus && keys.into_iter().any(|key| controls.was_pressed(key)));
        self.is_pressed |= is_pressed;
        self.buttons.push(label.to_owned());
        (has_focus, is_pressed)
    }

    pub fn paint(&self, window: Vec2, list: &mut DrawList) {
        let unit = unit(window);
        for item in &self.items {
            // All that is left to fail is a picture or a font that a reload has just replaced.
            _ = match item {
                Item::Rect { corner, size, color } => list.rect(corner * unit, size * unit, *color),
                Item::Image(it) => {
                    let (position, width, height) =
                        (it.position.map(|it| it * unit), it.width * unit, it.height * unit);
                    list.image(&OverlayImage { position, width, height, ..*it })
                }
                Item::Text { corner, style, text } => {
                    let font_size = (style.font_size * unit).clamp(1.0, fra::limits::MAX_FONT_SIZE);
                    list.paragraph(
                        corner * unit,
                        &TextStyle { font_size, max_width: style.max_width * unit, ..*style },
                        text,
                    )
                }
            };
        }
    }
}
