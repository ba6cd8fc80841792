//! Finding files by the names that people give them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fra::names::folded;

/// A file's path with its folder made canonical. The file need not exist.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let (folder, name) = path.parent().zip(path.file_name()).context("it is not a file")?;
    Ok(folder.canonicalize().with_context(|| format!("there is no folder {}", folder.display()))?.join(name))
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
