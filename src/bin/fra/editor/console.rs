//! F1: what the program has written, and a Lua prompt.

use fra::Key;

use super::Stroke;
use super::capture::Lines;
use super::field::Field;

#[derive(Default)]
pub struct Console {
    pub lines: Lines,
    pub prompt: Field,
    /// Rows above the newest.
    pub scroll: usize,
    /// The rows that fit, as last drawn.
    pub page: usize,
    history: Vec<String>,
    /// How far back in the history the prompt is.
    recalled: usize,
}

impl Console {
    /// Gives a line to run.
    pub fn press(&mut self, stroke: &Stroke) -> Option<String> {
        let page = self.page.max(2) as isize - 1;
        match stroke.key {
            _ if stroke.is_enter() => return self.submit(),
            Key::PageUp => self.scroll_by(page),
            Key::PageDown => self.scroll_by(-page),
            Key::Up if stroke.shift || self.history.is_empty() => self.scroll_by(1),
            Key::Down if stroke.shift || self.history.is_empty() => self.scroll_by(-1),
            Key::Up => self.recall((self.recalled + 1).min(self.history.len())),
            Key::Down => self.recall(self.recalled.saturating_sub(1)),
            Key::Home if self.prompt.text.is_empty() => self.scroll = usize::MAX,
            Key::End if self.prompt.text.is_empty() => self.scroll = 0,
            _ => self.prompt.press(stroke),
        }
        None
    }

    pub fn scroll_by(&mut self, rows: isize) {
        self.scroll = self.scroll.saturating_add_signed(rows);
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back;
        self.prompt = Field::new(self.history.get(self.history.len() - back).cloned().unwrap_or_default());
    }

    fn submit(&mut self) -> Option<String> {
        let line = Some(std::mem::take(&mut self.prompt).text).filter(|line| !line.trim().is_empty())?;
        self.lines.push(format!("> {line}").as_bytes());
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        (self.scroll, self.recalled) = (0, 0);
        Some(line)
    }
}
