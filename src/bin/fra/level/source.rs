//! A glTF file as it was loaded. It never changes: a save lays the edits over a fresh copy of its JSON.
//!
//! That JSON is the loader's own, mended and strict, so nothing here forgives or reads another way.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use fra::{LoadOptions, Model, uri};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::paths::{Stamp, resolved};

/// Where an autosave's JSON says what it is an autosave of.
pub(super) const AUTOSAVE_KEY: &str = "fra_autosave";

/// The user chose the scene, so it may refer to any regular file.
pub fn load_options() -> LoadOptions<'static> {
    LoadOptions { allow_outside_files: true, ..LoadOptions::default() }
}

#[derive(Clone)]
pub struct Source {
    pub model: Model,
    /// Absolute, and without links up to its name. A built-in scene has none.
    pub(super) file: Option<PathBuf>,
    pub(super) opening: Opening,
    pub(super) storage: Storage,
    /// The images that the loader had no use for. Their files may be gone by the time of a save, too.
    spare_images: Arc<HashMap<usize, Vec<u8>>>,
}

/// The moment before a file was read. Whatever changed after it may have been read half-written.
#[derive(Clone, Copy)]
pub struct Opening {
    pub(super) time: SystemTime,
    pub(super) stamp: Option<Stamp>,
}

impl Opening {
    pub fn of(path: Option<&Path>) -> Self {
        Self { time: SystemTime::now(), stamp: path.and_then(Stamp::of) }
    }
}

/// How a file keeps its buffers and images. An autosave keeps them its own way, and notes this.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Storage {
    pub buffers: Vec<Stored>,
    pub images: Vec<Stored>,
    /// What the next save has to say that it could not keep.
    pub losses: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Stored {
    /// None for data within the glTF file.
    pub uri: Option<String>,
    /// Whether some of it was only for objects that have been deleted.
    pub has_gaps: bool,
}

/// What the editor needs of a file's JSON beyond what the model tells.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub skins: Value,
    pub materials: Value,
    pub textures: Value,
    pub animations: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resources {
    buffers: Vec<Resource>,
    images: Vec<Resource>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource {
    uri: Option<String>,
    buffer_view: Option<usize>,
}

impl Resource {
    fn uri(&self) -> Option<&str> {
        self.uri.as_deref().filter(|uri| !uri.is_empty() && self.buffer_view.is_none())
    }

    fn stored(&self) -> Stored {
        Stored { uri: self.uri().filter(|text| !uri::is_data(text)).map(str::to_owned), has_gaps: false }
    }
}

impl Source {
    /// A model that was loaded from `path`, or from memory.
    pub fn new(model: Model, path: Option<&Path>, opening: Opening) -> Result<Self> {
        let (file, (storage, spare_images)) = (path.map(resolved).transpose()?, Default::default());
        let mut source = Self { model, file, opening, storage, spare_images };
        let Resources { buffers, images } = source.parse()?;
        source.storage.buffers = buffers.iter().map(Resource::stored).collect();
        source.storage.images = images.iter().map(Resource::stored).collect();
        if source.model.is_repaired() {
            let loss = format!("{} is written as it was read, without the faulty values that it had", source.name());
            source.storage.losses.push(loss);
        }

        let (finder, folder) = (uri::Finder::default(), source.folder().unwrap_or(Path::new(".")));
        let spare = images.iter().enumerate().filter(|(index, _)| uri::loaded_image(&source.model, *index).is_none());
        let read = spare.filter_map(|(index, image)| Some((index, finder.read(image.uri()?, folder).ok()?)));
        let mut total = 0;
        let fitting = read.take_while(|(_, bytes)| {
            total += bytes.len() as u64;
            total <= load_options().max_bytes
        });
        source.spare_images = Arc::new(fitting.collect());
        Ok(source)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let opening = Opening::of(Some(path));
        Self::new(Model::load(path, &load_options())?, Some(path), opening)
    }

    /// Without its folder.
    pub(super) fn name(&self) -> Cow<'_, str> {
        self.file.as_deref().and_then(Path::file_name).map_or(self.model.name().into(), |name| name.to_string_lossy())
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    /// An image's file. None if it could not be read.
    pub(super) fn image(&self, index: usize) -> Option<&[u8]> {
        uri::loaded_image(&self.model, index).or_else(|| self.spare_images.get(&index).map(Vec::as_slice))
    }

    /// The same for two loads of the same contents.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.model.json().hash(&mut hasher);
        self.model.buffers().for_each(|buffer| buffer.hash(&mut hasher));
        for (index, _) in self.storage.images.iter().enumerate().filter(|(_, image)| image.uri.is_some()) {
            (self.spare_images.contains_key(&index), self.image(index)).hash(&mut hasher);
        }
        hasher.finish()
    }

    pub(super) fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(self.model.json()).with_context(|| self.model.name().to_owned())
    }
}
