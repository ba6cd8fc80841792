//! The level's files as they were last read or written, to tell when another program has changed them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fra::uri;

use super::Source;
use crate::paths::Stamp;

#[derive(Clone)]
pub(super) struct Watched {
    uri: String,
    /// None if it was missing.
    path: Option<PathBuf>,
    pub stamp: Option<Stamp>,
    pub is_image: bool,
}

#[derive(Clone, Default)]
pub(super) struct OnDisk {
    /// Of the glTF file itself.
    pub stamp: Option<Stamp>,
    pub referenced: Vec<Watched>,
    /// None while it is that of the level's first part. That is worked out only if a stamp changes.
    pub fingerprint: Option<u64>,
}

/// The stamps of a level's file and of those that it refers to, at one moment.
#[derive(Default, PartialEq)]
pub struct Stamps(pub(super) Option<Stamp>, pub(super) Vec<Option<Stamp>>);

impl OnDisk {
    pub fn of(source: &Source, fingerprint: Option<u64>) -> Self {
        let (storage, while_loading) = (&source.storage, source.opening.time..SystemTime::now());
        let finder = uri::Finder::default();
        let all = storage.buffers.iter().map(|it| (it, false)).chain(storage.images.iter().map(|it| (it, true)));
        let referenced = all.filter_map(|(stored, is_image)| {
            let uri = stored.uri.clone()?;
            let path = finder.locate(&uri, source.folder()?).ok();
            let stamp = path.as_deref().and_then(Stamp::of).filter(|stamp| !stamp.is_from(&while_loading));
            Some(Watched { uri, path, stamp, is_image })
        });
        Self { stamp: source.opening.stamp, referenced: referenced.collect(), fingerprint }
    }

    /// For the level that is at `path`.
    pub fn stamps(&self, path: &Path) -> Stamps {
        let finder = uri::Finder::default();
        let stamp = |file: &Watched| match &file.path {
            Some(path) => Stamp::of(path),
            None => Stamp::of(&finder.locate(&file.uri, path.parent()?).ok()?),
        };
        Stamps(Stamp::of(path), self.referenced.iter().map(stamp).collect())
    }
}
