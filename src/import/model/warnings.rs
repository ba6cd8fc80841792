//! What a model's import left out or replaced.

use std::fmt::Display;

use parking_lot::{Mutex, MutexGuard};

use super::storage::Text;
use crate::log::log;

/// A file with a fault in every mesh must not push everything else out of the log.
pub(crate) const MOST: usize = 200;

/// Keeps warnings, and logs each once under the model's name. The list only grows, so C can borrow them.
pub(crate) struct Warnings {
    model: String,
    list: Mutex<Vec<Text>>,
}

impl Warnings {
    pub(crate) fn new(model: &str) -> Self {
        Self { model: model.to_owned(), list: Mutex::default() }
    }

    pub(crate) fn add(&self, warning: impl Display) {
        let mut list = self.list.lock();
        let text = Text::new(&match list.len() {
            ..MOST => format!("{}: {warning}", self.model),
            MOST => format!("{}: further warnings are left out", self.model),
            _ => return,
        });
        if !list.contains(&text) {
            log!(Warning, "{}", text.as_str());
            list.push(text);
        }
    }

    /// The first few, without the model's name.
    pub(crate) fn first(&self, count: usize) -> Vec<String> {
        let cause =
            |text: &Text| text.as_str().split_once(&format!("{}: ", self.model)).unwrap_or_default().1.to_owned();
        self.list.lock().iter().take(count).map(cause).collect()
    }

    pub(crate) fn list(&self) -> MutexGuard<'_, Vec<Text>> {
        self.list.lock()
    }
}
