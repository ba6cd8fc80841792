//! The level's files as they were last read or written, to tell when another program has changed them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fra::uri;

use super::{Level, Source};
use crate::paths::Stamp;
use crate::terminal;

#[derive(Clone)]
pub(super) struct Watched {
    uri: String,
    /// None if it was missing.
    path: Option<PathBuf>,
    stamp: Option<Stamp>,
    is_image: bool,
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
pub struct Stamps(Option<Stamp>, Vec<Option<Stamp>>);

impl OnDisk {
    pub fn of(source: &Source, fingerprint: Option<u64>) -> Self {
        let (storage, while_loading) = (&source.storage, source.opening.time..SystemTime::now());
        let all = storage.buffers.iter().map(|it| (it, false)).chain(storage.images.iter().map(|it| (it, true)));
        let referenced = all.filter_map(|(stored, is_image)| {
            let uri = stored.uri.clone()?;
            let path = uri::locate(&uri, source.folder()?).ok();
            let stamp = path.as_deref().and_then(Stamp::of).filter(|stamp| !stamp.is_from(&while_loading));
            Some(Watched { uri, path, stamp, is_image })
        });
        Self { stamp: source.opening.stamp, referenced: referenced.collect(), fingerprint }
    }
}

impl Level {
    pub fn stamps(&self) -> Stamps {
        let Some(folder) = self.path().and_then(Path::parent) else { return Stamps::default() };
        let stamp = |file: &Watched| match &file.path {
            Some(path) => Stamp::of(path),
            None => Stamp::of(&uri::locate(&file.uri, folder).ok()?),
        };
        Stamps(self.path().and_then(Stamp::of), self.on_disk.referenced.iter().map(stamp).collect())
    }

    /// Whether there is something new to load. A file that has gone is not: the level's copy may be the last.
    pub fn is_outdated(&self, now: &Stamps) -> bool {
        let pairs = || self.on_disk.referenced.iter().map(|file| file.stamp).zip(&now.1);
        let is_whole = pairs().all(|(before, now)| before.is_none() || now.is_some());
        now.0.is_some() && (now.0 != self.on_disk.stamp || is_whole && pairs().any(|(before, now)| before != *now))
    }

    /// Whether the glTF file or a buffer is not the one that was read. A save leaves a repainted image in use.
    pub fn seems_changed(&self, now: &Stamps) -> bool {
        let mut buffers = self.on_disk.referenced.iter().zip(&now.1).filter(|(file, _)| !file.is_image);
        let differs = |before: Option<Stamp>, now: Option<Stamp>| now.is_some() && now != before;
        differs(self.on_disk.stamp, now.0) || buffers.any(|(file, now)| differs(file.stamp, *now))
    }

    /// Whether a save would undo what another program has written.
    pub fn has_changed_on_disk(&mut self) -> bool {
        let Some(path) = self.path().filter(|_| self.seems_changed(&self.stamps())) else { return false };
        !terminal::without_log_of(&path.display().to_string(), || Source::open(path))
            .is_ok_and(|source| self.is_same_as(&source))
    }

    /// Whether a new load of its file has the old contents. If so, the new stamps count from now on.
    pub fn is_same_as(&mut self, loaded: &Source) -> bool {
        let known = self.fingerprint_on_disk();
        let is_same = known == loaded.fingerprint();
        if is_same {
            self.on_disk = OnDisk::of(loaded, Some(known));
        }
        is_same
    }

    pub(super) fn fingerprint_on_disk(&self) -> u64 {
        self.on_disk.fingerprint.unwrap_or_else(|| self.parts[0].source.fingerprint())
    }
}
