//! Keeps unsaved edits in the user's data folder, where they outlast a crash.
//!
//! An autosave is a folder with the whole level as a .gltf, so it holds whatever becomes of the level's files. Its
//! buffers and images are files named by their contents, and so only the JSON is written after each edit. The
//! editor that writes to a folder holds a lock in it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::disk::OnDisk;
use super::save::{Data, Target};
use super::source::{AUTOSAVE_KEY, Storage, Stored};
use super::{Level, Source};
use crate::paths::{Stamp, short_name};
use crate::{output, terminal};

const LEVEL: &str = "level.gltf";
const LOCK: &str = "lock";
/// From an edit to its autosave, at least.
const DELAY: Duration = Duration::from_millis(500);
/// A large level waits this many times as long as its last autosave took.
const REST: u32 = 4;

/// What it takes to save the level later as it would have been saved then.
#[derive(Serialize, Deserialize)]
struct Record {
    /// Of the file that was being edited.
    stamp: Option<Stamp>,
    storage: Storage,
}

/// An autosave's folder, which no other editor touches while this lives.
struct Folder {
    path: PathBuf,
    /// The level that it is for.
    prefix: String,
    lock: File,
}

fn autosaves() -> Result<PathBuf> {
    // Unit tests share the process, and so cannot each set a data folder in its environment.
    let data = if cfg!(test) { Some(std::env::temp_dir()) } else { dirs::data_dir() };
    Ok(data.context("the user has no data folder")?.join("fra/autosaves"))
}

fn prefix_of(level: Option<&Path>) -> String {
    short_name(level.unwrap_or(Path::new("untitled"))) + "-"
}

impl Folder {
    fn create(prefix: &str) -> Result<Self> {
        let all = autosaves()?;
        let make = || fs::create_dir_all(&all).and_then(|()| tempfile::Builder::new().prefix(prefix).tempdir_in(&all));
        let folder = make().with_context(|| format!("cannot write to {}", all.display()))?;
        Self::lock(folder.keep(), prefix).with_context(|| format!("cannot lock a folder in {}", all.display()))
    }

    /// None if another editor has it.
    fn lock(path: PathBuf, prefix: &str) -> Option<Self> {
        let lock = File::create(path.join(LOCK)).ok()?;
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        (!is_taken).then(|| Self { path, prefix: prefix.to_owned(), lock })
    }

    fn remove(self) {
        // First, so that half a folder is never offered. Whatever stays is removed at the next opening.
        let _ = fs::remove_file(self.path.join(LEVEL));
        drop(self.lock);
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// The unsaved edits of an editor that has ended.
pub struct Leftover {
    folder: Folder,
    pub time: SystemTime,
}

impl Leftover {
    /// The newest for a level's resolved path, or for the built-in scene.
    pub fn find(level: Option<&Path>) -> Option<Self> {
        let (prefix, entries) = (prefix_of(level), autosaves().ok()?.read_dir().ok()?);
        let own = entries.flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        let leftovers = own.filter_map(|entry| Folder::lock(entry.path(), &prefix)).filter_map(|folder| {
            if !folder.path.join(LEVEL).try_exists().ok()? {
                folder.remove();
                return None;
            }
            Some(Self { time: folder.path.join(LEVEL).metadata().ok()?.modified().ok()?, folder })
        });
        leftovers.max_by_key(|leftover| leftover.time)
    }

    /// It opens as any other level, too.
    pub fn file(&self) -> PathBuf {
        self.folder.path.join(LEVEL)
    }

    /// The edited level, to take the place of the `opened` one.
    pub fn restore(&self, opened: &Level) -> Result<Level> {
        #[derive(Deserialize)]
        struct Root {
            fra_autosave: Record,
        }
        let mut source = Source::open(&self.file())?;
        let Record { stamp, storage } = source.parse::<Root>()?.fra_autosave;
        let counts = |storage: &Storage| (storage.buffers.len(), storage.images.len());
        anyhow::ensure!(counts(&storage) == counts(&source.storage), "{} has been edited", self.file().display());
        (source.file, source.storage) = (opened.path.clone(), storage);
        let mut level = Level::new(source)?;
        // If the file is newer than the edits, a save has to ask, and no contents count as those that were edited.
        let fingerprint = if stamp == opened.on_disk.stamp { opened.fingerprint_on_disk() } else { 0 };
        level.on_disk = OnDisk { stamp, fingerprint: Some(fingerprint), ..opened.on_disk.clone() };
        level.mark_unsaved();
        Ok(level)
    }

    pub fn discard(self) {
        self.folder.remove();
    }
}

#[derive(Default)]
pub struct Autosave {
    folder: Option<Folder>,
    /// The level's state that is in the folder, or on its way there.
    state: Option<u64>,
    writing: Option<(JoinHandle<Result<()>>, Instant)>,
    due: Option<Instant>,
    rest: Duration,
    /// Whether the last write failed. That is said once, however often it is tried again.
    is_failing: bool,
}

impl Autosave {
    /// For the level that `leftover` was restored to.
    pub fn continuing(leftover: Leftover, level: &Level) -> Self {
        Self { folder: Some(leftover.folder), state: Some(level.state()), ..Self::default() }
    }

    /// Called every frame. Another thread does the writing.
    pub fn update(&mut self, level: &Level) {
        if self.writing.as_ref().is_some_and(|(thread, _)| !thread.is_finished()) {
            return;
        }
        self.wait();
        if !level.is_unsaved() {
            self.discard();
        } else if self.state != Some(level.state())
            && *self.due.get_or_insert_with(|| Instant::now() + DELAY.max(self.rest)) <= Instant::now()
        {
            self.start(level);
        }
    }

    /// Writes what is still unsaved, and gives the file that has it.
    pub fn finish(&mut self, level: &Level) -> Option<PathBuf> {
        self.wait();
        if !level.is_unsaved() {
            self.discard();
        } else if self.state != Some(level.state()) {
            self.is_failing = false;
            self.start(level);
            self.wait();
        }
        Some(self.folder.as_ref().filter(|_| !self.is_failing)?.path.join(LEVEL))
    }

    pub fn discard(&mut self) {
        self.wait();
        self.folder.take().into_iter().for_each(Folder::remove);
        (self.state, self.due) = (None, None);
    }

    fn start(&mut self, level: &Level) {
        let prefix = prefix_of(level.path());
        self.folder.take_if(|folder| folder.prefix != prefix).into_iter().for_each(Folder::remove);
        (self.state, self.due) = (Some(level.state()), None);
        let started = self.folder.take().map_or_else(|| Folder::create(&prefix), Ok).and_then(|folder| {
            let (path, level) = (self.folder.insert(folder).path.clone(), level.committed());
            Ok(std::thread::Builder::new().name("autosave".into()).spawn(move || write(&level, &path))?)
        });
        match started {
            Ok(thread) => self.writing = Some((thread, Instant::now())),
            Err(error) => self.note(Err(error)),
        }
    }

    fn wait(&mut self) {
        if let Some((thread, started)) = self.writing.take() {
            self.note(thread.join().unwrap_or_else(|_| Err(anyhow!("its thread panicked"))));
            self.rest = started.elapsed() * REST;
        }
    }

    fn note(&mut self, written: Result<()>) {
        if let Err(error) = &written {
            self.state = None;
            if !self.is_failing {
                terminal::report("warning", &format!("the unsaved edits are not autosaved: {error:#}"));
            }
        }
        self.is_failing = written.is_err();
    }
}

fn write(level: &Level, folder: &Path) -> Result<()> {
    let mut document = level.document(None)?;
    let mut kept: HashSet<OsString> = [LEVEL.into(), LOCK.into()].into();
    fs::create_dir_all(folder)?;
    for (list, all) in [("buffers", &document.buffers), ("images", &document.images)] {
        for (index, bytes) in all.iter().enumerate().filter_map(|(index, data)| Some((index, data.bytes?))) {
            let mut hasher = DefaultHasher::new();
            hasher.write(bytes);
            let name = format!("{:016x}-{}.bin", hasher.finish(), bytes.len());
            if !folder.join(&name).exists() {
                output::write(&folder.join(&name), |file| file.write_all(bytes))?;
            }
            document.root[list][index]["uri"] = name.as_str().into();
            kept.insert(name.into());
        }
    }
    let target = level.path().and_then(Target::of);
    let stored = |data: &Data| Stored { uri: target.as_ref().and_then(|target| target.uri_of(data)), ..data.stored };
    let [buffers, images] = [&document.buffers, &document.images].map(|all| all.iter().map(stored).collect());
    let storage = Storage { buffers, images, losses: document.losses };
    document.root[AUTOSAVE_KEY] = serde_json::to_value(Record { stamp: level.on_disk.stamp, storage })?;
    output::write(&folder.join(LEVEL), |file| Ok(serde_json::to_writer(file, &document.root)?))?;
    let outdated = folder.read_dir()?.flatten().filter(|entry| !kept.contains(&entry.file_name()));
    outdated.for_each(|entry| _ = fs::remove_file(entry.path()));
    Ok(())
}
