//! A line of text that is being typed.

use fra::Key;

use super::Stroke;
use super::chooser::Chooser;

const MAX_LENGTH: usize = 4096;

#[derive(Clone, Default)]
pub struct Field {
    pub text: String,
    /// In bytes.
    pub caret: usize,
    /// While it is, typing replaces the text.
    pub is_selected: bool,
    /// For the name of a file.
    pub chooser: Option<Chooser>,
}

impl Field {
    /// With the caret at the end.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { caret: text.len(), text, is_selected: false, chooser: None }
    }

    pub fn selected(text: impl Into<String>) -> Self {
        Self { is_selected: true, ..Self::new(text) }
    }

    pub fn choosing(mut self, chooser: Option<Chooser>) -> Self {
        self.chooser = chooser;
        self.relist();
        self
    }

    fn relist(&mut self) {
        let text = if self.is_selected { "" } else { &self.text };
        self.chooser.iter_mut().for_each(|chooser| chooser.list(text));
    }

    fn set(&mut self, text: String) {
        *self = Self { chooser: self.chooser.take(), ..Self::new(text) };
    }

    pub fn insert(&mut self, letter: char) {
        if self.is_selected {
            self.set(String::new());
        }
        if self.text.len() < MAX_LENGTH {
            self.text.insert(self.caret, letter);
            self.caret += letter.len_utf8();
        }
        self.relist();
    }

    pub fn press(&mut self, stroke: &Stroke) {
        let chosen = self.chooser.as_mut().and_then(|chooser| match stroke.key {
            Key::Tab => chooser.complete(if self.is_selected { "" } else { &self.text }),
            Key::Down => chooser.step(1),
            Key::Up => chooser.step(-1),
            _ => None,
        });
        if let Some(text) = chosen {
            return self.set(text);
        }
        let before = self.text.floor_char_boundary(self.caret.saturating_sub(1));
        let after = self.text.ceil_char_boundary(self.caret + 1);
        match stroke.key {
            Key::Backspace | Key::Delete if self.is_selected || stroke.control => self.set(String::new()),
            Key::Backspace => self.text.replace_range(before..std::mem::replace(&mut self.caret, before), ""),
            Key::Delete => self.text.replace_range(self.caret..after, ""),
            Key::Left => self.caret = before,
            Key::Right => self.caret = after,
            Key::Home => self.caret = 0,
            Key::End => self.caret = self.text.len(),
            _ if stroke.control && stroke.letter() == Some('a') => {
                return (self.is_selected, self.caret) = (true, self.text.len());
            }
            _ => return,
        }
        self.is_selected = false;
        self.relist();
    }
}
