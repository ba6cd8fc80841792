//! The user's cache: a file for each entry. Any number of programs may share it, and one that fails only costs time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use super::entry::Key;
use crate::import::gltf::read_regular_file;
use crate::log::log;
use crate::whole_file;

const EXTENSION: &str = "entry";

pub(crate) struct Cache {
    folder: PathBuf,
    most_bytes: u64,
    has_grown: AtomicBool,
}

impl Cache {
    pub fn new(folder: &Path, most_bytes: u64) -> Self {
        Self { folder: folder.join("assets"), most_bytes, has_grown: AtomicBool::new(false) }
    }

    fn path_of(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{key}.{EXTENSION}"))
    }

    pub fn get(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path_of(key);
        let entry = key.open(read_regular_file(&path, self.most_bytes).ok()?)?;
        // The time says when it was last used.
        let _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(entry)
    }

    pub fn put(&self, key: Key, entry: &[u8]) {
        if entry.len() as u64 >= self.most_bytes {
            return;
        }
        let fill =
            |file: &mut io::BufWriter<&File>| file.write_all(entry).and_then(|()| file.write_all(&key.seal(entry)));
        match fs::create_dir_all(&self.folder).and_then(|()| whole_file::write_unsynced(&self.path_of(key), fill)) {
            Ok(()) => self.has_grown.store(true, Ordering::Relaxed),
            Err(cause) => log!(Info, "cannot keep an entry in {}: {cause}", self.folder.display()),
        }
    }

    /// If it has grown past its limit, removes the entries that have gone unused the longest.
    pub fn trim(&self) {
        if !self.has_grown.swap(false, Ordering::Relaxed) {
            return;
        }
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let describe = |path: PathBuf| path.metadata().and_then(|it| Ok((it.modified()?, it.len(), path))).ok();
        let mut files: Vec<_> =
            paths.filter(|it| it.extension() == Some(EXTENSION.as_ref())).filter_map(describe).collect();
        files.sort_unstable();
        let mut bytes = 0;
        for (_, len, path) in files.into_iter().rev() {
            bytes += len;
            if bytes > self.most_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}
