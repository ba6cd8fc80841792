//! The lines of text that a game shows in the editor's style.

const STATUS_SECONDS: f64 = 4.0;

/// What a game shows over the picture.
#[derive(Default)]
pub struct Hud {
    /// From `set_hud_data`: the score, the height, and anything more.
    pub data: Vec<String>,
    /// From `print_status`, with the time at which it was given.
    status: Option<(String, f64)>,
    /// From `get_status_line`.
    pub line: String,
    /// Whether a status that is still showing is printed again.
    pub prints_repeats: bool,
}

impl Hud {
    pub fn status(&self, now: f64) -> Option<&String> {
        self.status.as_ref().filter(|(_, since)| now - since < STATUS_SECONDS).map(|(text, _)| text)
    }

    pub fn set_status(&mut self, text: String, now: f64) {
        self.status = Some((text, now));
    }

    pub fn clear(&mut self) {
        *self = Self { prints_repeats: self.prints_repeats, ..Self::default() };
    }
}
