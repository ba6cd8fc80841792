//! Whether another program has changed the level's files.

use super::disk::OnDisk;
use super::{Level, Source, Stamps};
use crate::paths::Stamp;
use crate::terminal;

impl Level {
    pub fn stamps(&self) -> Stamps {
        self.path().map(|path| self.on_disk.stamps(path)).unwrap_or_default()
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
