//! Resolves the URIs of a model: to their own data, to the host's callback, or to files in its folder.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::budget::Budget;
use crate::error::{Result, ensure, error};
use crate::import::model::options::LoadOptions;
use crate::import::model::storage::Bytes;
use crate::limits::MAX_FILE_BYTES;
use crate::names::folded;

pub(super) struct Files<'a> {
    options: &'a LoadOptions<'a>,
    budget: &'a Budget,
    finder: Finder,
}

impl<'a> Files<'a> {
    pub(super) fn new(options: &'a LoadOptions<'a>, budget: &'a Budget) -> Self {
        Self { options, budget, finder: Finder::default() }
    }

    pub(super) fn read(&self, uri: &str) -> Result<Bytes> {
        let bytes = match data_of(uri) {
            Some(data) => decode_data(data),
            None => with_path(uri, |path| self.read_local(path)),
        };
        let bytes = bytes.map_err(|error| error.within(format_args!("\"{}\"", short_uri(uri))))?;
        self.budget.read(bytes.len())?;
        Ok(bytes.into())
    }

    /// The file that [`Self::read`] has read for a URI, if it was one.
    pub(super) fn path_of(&self, uri: &str) -> Option<PathBuf> {
        let folder = self.options.folder.filter(|_| self.options.read_file.is_none() && !is_data(uri))?;
        self.finder.locate(uri, &Path::new(".").join(folder)).ok()
    }

    fn read_local(&self, path: &str) -> Result<Vec<u8>> {
        const OUTSIDE: &str = "it lies outside the model's folder, which is not allowed";
        let confined = !self.options.allow_outside_files;
        ensure!(!confined || stays_inside(Path::new(path)), File, "{OUTSIDE}");
        let limit = MAX_FILE_BYTES.min(self.budget.left_to_read());
        if let Some(read_file) = self.options.read_file {
            let bytes = read_file(path).map_err(|cause| error!(File, "{cause}"))?;
            return check_size(bytes.len() as u64, limit).map(|()| bytes);
        }
        let Some(folder) = self.options.folder else {
            return Err(error!(File, "a model in memory needs a folder or a callback for the files that it refers to"));
        };
        let folder = canonical(&Path::new(".").join(folder))?;
        let file = self.finder.find(&folder, path)?;
        // A symbolic link can lead out, too.
        ensure!(!confined || file.starts_with(&folder), File, "{OUTSIDE}");
        read_regular_file(&file, limit)
    }
}

/// Whether a URI holds its data itself.
pub fn is_data(uri: &str) -> bool {
    data_of(uri).is_some()
}

/// A URI as messages show it.
pub(super) fn short_uri(uri: &str) -> &str {
    if data_of(uri).is_some() { "data:" } else { &uri[..uri.floor_char_boundary(300)] }
}

fn data_of(uri: &str) -> Option<&str> {
    uri.split_at_checked(5).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data:")).map(|(_, data)| data)
}

/// Calls `open` with the path that a URI stands for.
fn with_path<T>(uri: &str, open: impl Fn(&str) -> Result<T>) -> Result<T> {
    const REMOTE: &str = "Fra reads only local files";
    // Without slashes after it, a colon is part of a name, as in Maya's `crate:wood.png`.
    let written = match uri.split_once("://").filter(|(scheme, _)| is_scheme(scheme)) {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") && path.starts_with('/') => path,
        Some(_) => return Err(error!(File, "{REMOTE}")),
        None => uri,
    };
    let written = written.replace('\\', "/");
    let decoded = percent_decode_str(&written).decode_utf8_lossy().replace('\\', "/");
    ensure!(!decoded.starts_with("//"), File, "{REMOTE}");
    let opened = open(&decoded);
    // Writers that do not escape can name a file with a real `%20` in it.
    if decoded == written { opened } else { opened.or_else(|error| open(&written).map_err(|_| error)) }
}

fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|cause| error!(File, "{cause}"))
}

/// One letter is a Windows drive.
fn is_scheme(text: &str) -> bool {
    text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte))
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (kind, payload) = data.split_once(',').ok_or_else(|| error!(InvalidData, "it has no comma"))?;
    let payload: std::borrow::Cow<[u8]> = percent_decode_str(payload).into();
    if !kind.ends_with(";base64") {
        return Ok(payload.into_owned());
    }
    STANDARD_PAD_INDIFFERENT.decode(payload).map_err(|cause| error!(InvalidData, "its base64 is broken: {cause}"))
}

fn stays_inside(path: &Path) -> bool {
    let step = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_some()
}

/// Finds the files that URIs name. Models made on Windows and macOS often spell a name in another letter case or
/// Unicode form than it has. It lists a folder once for all of those, and so is for one moment's use.
#[derive(Default)]
pub struct Finder {
    /// For each folder, its files by their folded names.
    listings: RefCell<HashMap<PathBuf, HashMap<String, PathBuf>>>,
}

impl Finder {
    /// The canonical path of the file that a URI names from a model's folder.
    pub fn locate(&self, uri: &str, folder: &Path) -> Result<PathBuf> {
        with_path(uri, |path| self.find(folder, path))
    }

    /// What a URI holds, or the contents of the file that it names.
    pub fn read(&self, uri: &str, folder: &Path) -> Result<Vec<u8>> {
        data_of(uri).map_or_else(|| read_regular_file(&self.locate(uri, folder)?, MAX_FILE_BYTES), decode_data)
    }

    fn find(&self, folder: &Path, path: &str) -> Result<PathBuf> {
        canonical(&Path::new(path).components().fold(folder.to_owned(), |folder, part| {
            let exact = folder.join(part);
            if exact.exists() {
                return exact;
            }
            let mut listings = self.listings.borrow_mut();
            let listing = listings.entry(folder).or_insert_with_key(|folder| listing_of(folder));
            listing.get(&folded(&part.as_os_str().to_string_lossy())).cloned().unwrap_or(exact)
        }))
    }
}

/// Of files whose names are alike, it has the first in order.
fn listing_of(folder: &Path) -> HashMap<String, PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    entries.iter().rev().map(|entry| (folded(&entry.file_name().to_string_lossy()), entry.path())).collect()
}

pub(super) fn check_size(size: u64, limit: u64) -> Result<()> {
    ensure!(size <= limit, Limit, "it has {size} bytes, over the limit of {limit}");
    Ok(())
}

/// Refuses pipes and devices before it opens them, since they could block or never end.
pub(crate) fn read_regular_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |cause| error!(File, "{cause}");
    let metadata = fs::metadata(path).map_err(failed)?;
    ensure!(!metadata.is_dir(), File, "it is a folder");
    ensure!(metadata.is_file(), File, "it is not a regular file");
    let size = metadata.len();
    check_size(size, limit)?;
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(size as usize)
        .map_err(|_| error!(OutOfMemory, "there is no memory for its {size} bytes"))?;
    File::open(path).and_then(|file| file.take(size).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}
