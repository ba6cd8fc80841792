//! The pictures and fonts that a level and its script use, each loaded once.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use fra::{ColorSpace, Engine, FontId, TextureId};

use crate::paths::{Stamp, read_asset};

/// What files have been loaded as, or why they have not: a script may ask for a broken one in every frame.
pub struct Loaded<T>(HashMap<String, (Option<Stamp>, Result<T, String>)>);

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Clone> Loaded<T> {
    pub fn get(&mut self, file: &str, decode: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
        if !self.0.contains_key(file) {
            let stamp = Stamp::of(Path::new(file));
            let loaded = read_asset(file).and_then(decode).with_context(|| format!("cannot load {file:.300}"));
            self.0.insert(file.to_owned(), (stamp, loaded.map_err(|error| format!("{error:#}"))));
        }
        self.0[file].1.clone().map_err(|message| anyhow!(message))
    }

    /// Forgets those whose files have changed, or with `all` every one, and gives them.
    pub fn forget(&mut self, all: bool) -> Vec<T> {
        let gone = self.0.extract_if(|file, (stamp, _)| all || *stamp != Stamp::of(Path::new(file)));
        gone.filter_map(|(_, (_, loaded))| loaded.ok()).collect()
    }
}

pub struct Assets {
    pub engine: Engine,
    /// Counts the times that ids may have gone out of use.
    pub revision: u64,
    pictures: Loaded<TextureId>,
    color_tables: Loaded<TextureId>,
    fonts: Loaded<FontId>,
    maps: Loaded<()>,
}

impl Assets {
    pub fn new(engine: &Engine) -> Self {
        Self {
            engine: engine.clone(),
            revision: 0,
            pictures: Loaded::default(),
            color_tables: Loaded::default(),
            fonts: Loaded::default(),
            maps: Loaded::default(),
        }
    }

    /// None for an empty name.
    pub fn picture(&mut self, file: &str) -> Result<TextureId> {
        if file.is_empty() {
            return Ok(TextureId::default());
        }
        self.pictures.get(file, |bytes| Ok(self.engine.create_texture_from_memory(&bytes, ColorSpace::Srgb)?))
    }

    /// None for an empty name.
    pub fn color_table(&mut self, file: &str) -> Result<TextureId> {
        if file.is_empty() {
            return Ok(TextureId::default());
        }
        self.color_tables.get(file, |bytes| Ok(self.engine.create_color_table_from_memory(&bytes)?))
    }

    /// Refuses an environment map that the renderer would show the sky for.
    pub fn check_map(&mut self, file: &str) -> Result<()> {
        if file.is_empty() {
            return Ok(());
        }
        self.maps.get(file, |bytes| {
            let picture = self.engine.create_texture_from_memory(&bytes, ColorSpace::Linear)?;
            Ok(self.engine.destroy_texture(picture)?)
        })
    }

    pub fn font(&mut self, file: &str) -> Result<FontId> {
        self.fonts.get(file, |bytes| Ok(self.engine.create_font_from_memory(&bytes)?))
    }

    /// Has what has been saved since be loaded again.
    pub fn refresh(&mut self) {
        self.forget(false);
    }

    // Only a lost device fails these, and then all is gone.
    fn forget(&mut self, all: bool) {
        self.pictures
            .forget(all)
            .into_iter()
            .chain(self.color_tables.forget(all))
            .for_each(|id| drop(self.engine.destroy_texture(id)));
        self.fonts.forget(all).into_iter().for_each(|id| drop(self.engine.destroy_font(id)));
        self.maps.forget(all);
        self.revision += 1;
    }
}

impl Drop for Assets {
    fn drop(&mut self) {
        self.forget(true);
    }
}
