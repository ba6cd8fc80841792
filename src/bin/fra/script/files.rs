//! Finding, reading and watching a game's Lua files.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::paths::{Stamp, in_any_case};

const MAX_FILE_SIZE: u64 = 16 << 20;

/// `scripts/<scene's name>.lua`, beside the scene or else in the working folder.
pub fn script_of(scene: &Path) -> Option<PathBuf> {
    candidates(scene).into_iter().find_map(|path| in_any_case(&path))
}

/// Where a scene's script may be.
pub fn candidates(scene: &Path) -> [PathBuf; 2] {
    let mut name = scene.file_stem().unwrap_or_default().to_owned();
    name.push(".lua");
    [scene.with_file_name("scripts"), PathBuf::from("scripts")].map(|folder| folder.join(&name))
}

/// The folder around `scripts`, or the script's own folder if that has another name.
pub fn game_folder(script_folder: &Path) -> &Path {
    let is_scripts = script_folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scripts"));
    script_folder.parent().filter(|_| is_scripts).unwrap_or(script_folder)
}

/// The files that a script has read or looked for.
#[derive(Default)]
pub struct Files {
    /// As each was when it was read, and as it was at the last poll.
    stamps: BTreeMap<PathBuf, [Option<Stamp>; 2]>,
}

impl Files {
    pub fn watch(&mut self, path: &Path) {
        self.stamps.entry(path.to_owned()).or_insert_with(|| [Stamp::of(path); 2]);
    }

    /// Whether a file has changed and then stood still for one poll, so that its editor is done with it.
    pub fn poll(&mut self) -> bool {
        let (mut changed, mut is_still) = (false, true);
        for (path, [read, polled]) in &mut self.stamps {
            let now = Stamp::of(path);
            changed |= now != *read;
            is_still &= std::mem::replace(polled, now) == now;
        }
        if changed && is_still {
            self.stamps.values_mut().for_each(|stamps| stamps[0] = stamps[1]);
        }
        changed && is_still
    }

    /// A file's code, less the byte order mark and the `#!` line that Lua's own loader skips too.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.watch(path);
        let read = || -> Result<Vec<u8>> {
            let file = path.metadata()?;
            ensure!(file.is_file(), "it is not a regular file");
            ensure!(file.len() <= MAX_FILE_SIZE, "it is larger than {} MiB", MAX_FILE_SIZE >> 20);
            Ok(std::fs::read(path)?)
        };
        let bytes = read().with_context(|| format!("cannot read {}", path.display()))?;
        let code = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        Ok([if code.starts_with(b"#") { &b"--"[..] } else { b"" }, code].concat())
    }

    /// The file of a module, which must lie under `folder`.
    pub fn module(&mut self, folder: &Path, name: &str) -> Result<PathBuf> {
        let steps: Vec<_> = name.split(['.', '/']).collect();
        ensure!(name.len() <= 255 && steps.iter().all(|step| !step.is_empty()), "'{name}' is not a module's name");
        let base = steps.join("/");
        let paths = [format!("{base}.lua"), format!("{base}/init.lua")].map(|path| folder.join(path));
        let Some(path) = paths.iter().find_map(|path| in_any_case(path)) else {
            // It is loaded when it appears, unless a script is trying names without end.
            if self.stamps.len() < 1000 {
                paths.iter().for_each(|path| self.watch(path));
            }
            anyhow::bail!("module '{name}' not found: there is no {}", shown(&paths[0]));
        };
        ensure!(path.canonicalize()?.starts_with(folder), "module '{name}' is a link out of the scripts' folder");
        Ok(path)
    }
}

/// A file's name with its folder's. Lua cuts longer names short in messages.
pub fn shown(path: &Path) -> String {
    let folder = path.parent().and_then(Path::file_name).unwrap_or(OsStr::new(""));
    Path::new(folder).join(path.file_name().unwrap_or_default()).to_string_lossy().into_owned()
}
