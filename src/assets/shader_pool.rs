//! An engine's material shaders, and the programs that are made of them.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use crate::error::{Error, Result, ensure};
use crate::gpu::shaders::{FEATURE_LAYERS, FEATURE_SHADERS, PART_RICH};
use crate::gpu::{Compilers, Gpu, Program, Variant};
use crate::id::{Id, ShaderId, Table};
use crate::limits::MAX_SHADERS;
use crate::log::log;
use crate::shader::{MaterialCode, link, read_source};

const WATCH_PERIOD: Duration = Duration::from_millis(200);

pub(crate) struct PooledShader {
    /// The last good version.
    pub code: Arc<MaterialCode>,
    /// The one that frames draw with, once a program has had one.
    pub shown: Option<Arc<MaterialCode>>,
    /// Why its file's text is not that version.
    pub error: Option<Error>,
    file: Option<WatchedFile>,
}

struct WatchedFile {
    path: PathBuf,
    /// Its time and length when it was last read.
    stamp: Option<(SystemTime, u64)>,
    /// Gives none if the text is the same.
    reloading: Option<JoinHandle<Result<Option<MaterialCode>>>>,
}

/// A program that is being compiled.
struct Pending {
    program: Arc<Program>,
    compilers: Compilers,
    codes: Vec<(ShaderId, Arc<MaterialCode>)>,
}

#[derive(Default)]
pub(crate) struct ShaderPool {
    pub table: Table<ShaderId, PooledShader>,
    /// None until something has needed one.
    pub program: Option<Arc<Program>>,
    /// All that has been asked of programs so far.
    features: u32,
    /// Whether something has changed since the newest program was begun.
    is_stale: bool,
    pending: Option<Pending>,
    /// The threads of earlier programs, which no frame should wait for.
    finishing: Vec<Compilers>,
    watched_at: Option<Instant>,
}

/// What `GpuMaterial::shader` has for it.
pub(crate) fn number_of(id: ShaderId) -> u32 {
    id.slot() + 1
}

impl WatchedFile {
    /// Starts a thread if the file has been saved. One that is missing may be in the middle of that.
    fn look(&mut self, code: &Arc<MaterialCode>) {
        let stamp = self.path.metadata().and_then(|it| Ok((it.modified()?, it.len()))).ok();
        if self.reloading.is_none() && stamp.is_some() && stamp != self.stamp {
            let (path, old) = (self.path.clone(), code.clone());
            let reload = move || {
                let source = read_source(&path)?;
                (source != old.source).then(|| MaterialCode::new(&old.name, &source)).transpose()
            };
            self.reloading = thread::Builder::new().name("fra shader".into()).spawn(reload).ok();
            self.stamp = stamp.filter(|_| self.reloading.is_some());
        }
    }
}

impl Drop for WatchedFile {
    fn drop(&mut self) {
        self.reloading.take().map(JoinHandle::join);
    }
}

impl ShaderPool {
    pub fn add(&mut self, code: MaterialCode, path: Option<PathBuf>) -> Result<ShaderId> {
        ensure!(self.table.len() < MAX_SHADERS, Limit, "an engine holds at most {MAX_SHADERS} shaders");
        let (code, file) = (Arc::new(code), path.map(|path| WatchedFile { path, stamp: None, reloading: None }));
        self.note(&code);
        self.table.insert(PooledShader { code, shown: None, error: None, file })
    }

    pub fn replace(&mut self, id: ShaderId, code: MaterialCode) -> Result<()> {
        self.table.get(id)?;
        self.note(&code);
        let shader = self.table.get_mut(id)?;
        (shader.code, shader.error) = (Arc::new(code), None);
        Ok(())
    }

    pub fn remove(&mut self, id: ShaderId) -> Result<()> {
        self.table.remove(id).map(|_| self.is_stale = true)
    }

    fn note(&mut self, code: &MaterialCode) {
        self.want(FEATURE_SHADERS | if code.flags & PART_RICH != 0 { FEATURE_LAYERS } else { 0 });
        self.is_stale = true;
    }

    /// Has the next program compile some `FEATURE_` flags in.
    pub fn want(&mut self, features: u32) {
        self.is_stale |= features & !self.features != 0;
        self.features |= features;
    }

    /// Whether a newer program than the current one is to come.
    pub fn is_behind(&self) -> bool {
        self.is_stale || self.pending.is_some()
    }

    pub fn has(&self, features: u32) -> bool {
        features & !self.program.as_ref().map_or(0, |program| program.features()) == 0
    }

    /// Looks at the files if that is due, or `now`, and takes what has been reloaded.
    pub fn watch(&mut self, now: bool) {
        if self.table.len() == 0 || (!now && self.watched_at.is_some_and(|at| at.elapsed() < WATCH_PERIOD)) {
            return;
        }
        self.watched_at = Some(Instant::now());
        for slot in 0..self.table.slot_count() as u32 {
            let Some(id) = self.table.at(slot).map(|(id, _)| id) else { continue };
            let Ok(PooledShader { code, error, file: Some(file), .. }) = self.table.get_mut(id) else { continue };
            let Some(thread) = file.reloading.take_if(|thread| thread.is_finished()) else {
                file.look(code);
                continue;
            };
            match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok(Some(code)) => _ = self.replace(id, code),
                Ok(None) => *error = None,
                Err(cause) => {
                    log!(Error, "{cause}\nThe last good version stays");
                    *error = Some(cause);
                }
            }
            self.watched_at = None;
        }
    }

    /// Whether a file is being reloaded, or has to be looked at again.
    pub fn is_reloading(&self) -> bool {
        let mut files = self.table.iter().filter_map(|(_, shader)| shader.file.as_ref()).peekable();
        files.peek().is_some() && (self.watched_at.is_none() || files.any(|file| file.reloading.is_some()))
    }

    fn begin(&mut self, gpu: &Gpu) {
        if let Some(Pending { compilers, .. }) = self.pending.take() {
            self.finishing.push_mut(compilers).cancel();
        }
        let codes: Vec<_> = self.table.iter().map(|(id, shader)| (id, shader.code.clone())).collect();
        let guests = codes.clone();
        let link = move |words: &[u32]| link(words, guests.iter().map(|(id, code)| (number_of(*id), &code.module)));
        let (program, compilers) = Program::new(
            gpu,
            Variant { features: self.features, link: (!codes.is_empty()).then(|| Box::new(link) as _) },
        );
        (self.pending, self.is_stale) = (Some(Pending { program, compilers, codes }), false);
    }

    /// Starts on a program if one is due, and goes over to one that is compiled. With `at_once` it goes over to the newest
    /// there can be, whose pipelines frames then wait for. Returns the shaders that frames draw differently from now on.
    pub fn advance(&mut self, gpu: &Gpu, at_once: bool) -> Vec<ShaderId> {
        self.finishing.retain(|compilers| !compilers.are_done());
        if self.is_stale && (at_once || self.pending.is_none()) {
            self.begin(gpu);
        }
        let Some(Pending { program, compilers, codes }) = self.pending.take_if(|it| at_once || it.compilers.are_done())
        else {
            return Vec::new();
        };
        self.program = Some(program);
        self.finishing.push(compilers);
        let show = |(id, code): (ShaderId, Arc<MaterialCode>)| {
            let earlier = self.table.get_mut(id).ok()?.shown.replace(code.clone());
            earlier.is_none_or(|earlier| !Arc::ptr_eq(&earlier, &code)).then_some(id)
        };
        codes.into_iter().filter_map(show).collect()
    }
}
