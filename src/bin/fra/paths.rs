//! Finding files by the names that people give them, and telling when they change.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use fra::names::folded;
use serde::{Deserialize, Serialize};

/// A file's path with its folder made canonical. The file need not exist.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).context("it is not a file")?;
    Ok(folder.canonicalize().with_context(|| format!("there is no folder {}", folder.display()))?.join(name))
}

/// A file's name that stands for a whole path: the path's last part, and a hash of it all.
pub fn short_name(path: &Path) -> String {
    // FNV-1a, since the name has to be the same in every release.
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    let name: String = path.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
    format!("{name}-{hash:016x}")
}

/// What differs whenever a file has been saved, replaced, made or removed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    len: u64,
    /// Since 1970.
    modified: Option<Duration>,
    inode: u64,
}

impl Stamp {
    /// None where there is no file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        let modified = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&file);
        #[cfg(not(unix))]
        let inode = 0;
        Some(Self { len: file.len(), modified, inode })
    }

    /// Whether the file was written within a span of time.
    pub fn is_from(&self, span: &Range<SystemTime>) -> bool {
        self.modified.and_then(|since| UNIX_EPOCH.checked_add(since)).is_some_and(|time| span.contains(&time))
    }
}

/// The regular file at `path`, or beside it under the same name in another letter case or Unicode form.
pub fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.is_file() {
        return Some(path.to_owned());
    }
    let lower = |path: &Path| path.file_name().map(|name| folded(&name.to_string_lossy()));
    let files = path.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
    files.filter(|file| lower(file) == lower(path) && file.is_file()).min()
}

/// Whether a name ends in .glb and not in .gltf, in any letter case. None for any other name.
pub fn is_glb(path: &Path) -> Option<bool> {
    let extension = path.extension()?.to_ascii_lowercase();
    (extension == "glb" || extension == "gltf").then(|| extension == "glb")
}

/// A path as a shell would take it: `~/` is the home folder.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    text.strip_prefix("~/").zip(dirs::home_dir()).map_or(text.into(), |(rest, home)| home.join(rest))
}
