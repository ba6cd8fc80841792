//! Finding files by the names that people give them, and telling when they change.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use fra::names::folded;
use fra::uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

pub const SCENES: &[&str] = &["gltf", "glb"];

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

/// The file of that name in the first of the folders that has one. They are canonical, and it lies in one of them.
pub fn within(folders: &[&Path], name: &str) -> Result<PathBuf> {
    let files = folders
        .iter()
        .filter_map(|folder| uri::Finder::default().locate(&uri_from(None, &name.replace('\\', "/")), folder).ok());
    let mut inside = files.filter(|file| file.is_file() && folders.iter().any(|folder| file.starts_with(folder)));
    inside.next().with_context(|| format!("there is no '{name:.300}' in the game's folder"))
}

/// A path that was typed into the editor: beside the level if it is found there, and else, or after `./`, from the working folder.
pub fn near(level: Option<&Path>, typed: &str, is_found: impl Fn(&Path) -> bool) -> PathBuf {
    let path = typed_path(typed);
    level
        .and_then(Path::parent)
        .map(|folder| folder.join(&path))
        .filter(|beside| !path.starts_with(".") && is_found(beside))
        .unwrap_or(path)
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

/// The path that a URI of a file in `folder` stands for, whether that exists or not. Data and nothing stay as they are.
pub fn located(uri: &str, folder: Option<&Path>) -> String {
    if uri.is_empty() || uri::is_data(uri) {
        return uri.to_owned();
    }
    let folder = folder.unwrap_or(Path::new("."));
    let as_written = |_| folder.join(&*percent_decode_str(uri).decode_utf8_lossy());
    uri::Finder::default().locate(uri, folder).unwrap_or_else(as_written).to_string_lossy().into_owned()
}

/// The reverse: the way to a file from a folder, or without one from the root.
pub fn uri_from(folder: Option<&Path>, file: &str) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b'/').remove(b':');
    if file.is_empty() || uri::is_data(file) {
        return file.to_owned();
    }
    let way = folder.and_then(|folder| pathdiff::diff_paths(file, folder)).unwrap_or_else(|| file.into());
    let way = way.to_string_lossy().trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/");
    utf8_percent_encode(&way, ESCAPED).to_string()
}

/// The contents of a file that [`located`] has named.
pub fn read_asset(file: &str) -> Result<Vec<u8>> {
    Ok(uri::Finder::default().read(&uri_from(None, file), Path::new("."))?)
}

/// Whether a name ends in one of these, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
