//! Completes the name of a file that is being typed.

use std::path::{Path, PathBuf};

use fra::names::folded;

use crate::paths::{has_extension, near};

#[derive(Clone)]
pub struct Chooser {
    /// Names are found beside it.
    level: Option<PathBuf>,
    extensions: &'static [&'static str],
    /// The last parts of the names that fit. A folder's ends in a slash.
    pub offers: Vec<String>,
    /// The one that Tab or an arrow has gone to.
    pub chosen: Option<usize>,
    folder: String,
}

impl Chooser {
    pub fn new(level: Option<&Path>, extensions: &'static [&'static str]) -> Self {
        Self { level: level.map(Path::to_owned), extensions, offers: Vec::new(), chosen: None, folder: String::new() }
    }

    /// Lists what fits a text, in any letter case.
    pub fn list(&mut self, text: &str) {
        let (folder, start) = text.split_at(text.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
        let entries = near(self.level.as_deref(), folder, Path::is_dir).join(".").read_dir();
        let start = folded(start);
        let offers = entries.into_iter().flatten().flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|it| folded(it).starts_with(&start))?;
            let (is_folder, is_shown) = (entry.path().is_dir(), !name.starts_with('.') || !start.is_empty());
            (is_shown && (is_folder || has_extension(name.as_ref(), self.extensions)))
                .then(|| name + if is_folder { "/" } else { "" })
        });
        (self.offers, self.chosen, self.folder) = (offers.collect(), None, folder.to_owned());
        self.offers.sort_by_cached_key(|name| folded(name));
    }

    /// The text as far as all offers agree, or where that adds nothing, the next offer.
    pub fn complete(&mut self, text: &str) -> Option<String> {
        let first = self.offers.first()?;
        let shared = |other: &String| {
            first.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(it, _)| it.len_utf8()).sum()
        };
        let agreed = format!("{}{}", self.folder, &first[..self.offers.iter().map(shared).min()?]);
        if self.offers.len() > 1 && (self.chosen.is_some() || agreed.len() <= text.len()) {
            return self.step(1);
        }
        self.list(&agreed);
        Some(agreed)
    }

    pub fn step(&mut self, by: isize) -> Option<String> {
        let count = Some(self.offers.len() as isize).filter(|count| *count > 0)?;
        let chosen = self.chosen.map_or(by.min(0), |it| it as isize + by).rem_euclid(count) as usize;
        Some(format!("{}{}", self.folder, self.offers[*self.chosen.insert(chosen)]))
    }
}
