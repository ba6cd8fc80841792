//! A session and its level's file: reloading what another program has written, and restoring an autosave.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::session::Session;
use crate::level::{Autosave, Leftover, Level, Source, Stamps};
use crate::terminal;

/// Files have to stand still for this long before they are read.
const POLL_PERIOD: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Watch {
    polled: Option<Instant>,
    stamps: Stamps,
    /// Whether these stamps came while there were edits. Undoing those must not bring a reload, which ends redo.
    is_declined: bool,
    /// How often they could not be loaded, and when to try again: a file that the level never had may be at fault.
    failures: u32,
    retry: Option<Instant>,
}

impl Session {
    /// Called every frame.
    pub(super) fn watch_files(&mut self) {
        let watch = &mut self.watch;
        if watch.polled.is_some_and(|polled| polled.elapsed() < POLL_PERIOD) || self.editor.is_playing {
            return;
        }
        watch.polled = Some(Instant::now());
        let world = self.world.borrow();
        let (level, stamps) = (&world.level, world.level.stamps());
        if stamps != watch.stamps {
            *watch = Watch { polled: watch.polled, stamps, ..Watch::default() };
        } else if watch.is_declined || !level.is_outdated(&stamps) || self.editor.is_asking() {
        } else if level.is_unsaved() {
            watch.is_declined = true;
            if level.seems_changed(&stamps) {
                self.editor.warn(format!("another program has changed {}: Ctrl+S offers to reload it", level.name()));
            }
        } else if watch.retry.is_none_or(|retry| retry <= Instant::now()) {
            drop(world);
            if let Err(error) = self.reload(false) {
                if self.watch.failures == 0 {
                    self.editor.warn(format!("the level stays as it was: {error:#}"));
                }
                self.watch.failures += 1;
                self.watch.retry = Some(Instant::now() + POLL_PERIOD * (1 << self.watch.failures.min(16)));
            }
        }
    }

    /// Shows the level as its file has it now. Only with `drops_edits` is the same file worth loading.
    pub(super) fn reload(&mut self, drops_edits: bool) -> Result<()> {
        let path = self.world.borrow().level.path().map(Path::to_owned).context("the level has no file")?;
        let source = Source::open(&path)?;
        if drops_edits || !self.world.borrow_mut().level.is_same_as(&source) {
            self.replace_level(Level::new(source)?)?;
            self.autosave.discard();
            self.editor.succeed(format!("reloaded {}", self.world.borrow().level.name()));
        }
        Ok(())
    }

    /// Offers unsaved edits of an earlier run, now or once the game stops.
    pub fn offer(&mut self, leftover: Option<Leftover>) {
        self.leftover = leftover;
        if let Some(leftover) = self.leftover.as_ref().filter(|_| !self.editor.is_playing) {
            self.editor.offer_restore(leftover.time);
        }
    }

    pub(super) fn restore(&mut self) -> Result<()> {
        let leftover = self.leftover.take().context("there is no autosave")?;
        let level = leftover.restore(&self.world.borrow().level).context("cannot restore the edits")?;
        self.replace_level(level)?;
        self.autosave = Autosave::continuing(leftover, &self.world.borrow().level);
        self.editor.succeed("restored the unsaved edits");
        Ok(())
    }

    pub(super) fn discard_leftover(&mut self) {
        self.leftover.take().into_iter().for_each(Leftover::discard);
        let older = Leftover::find(self.world.borrow().level.path());
        self.offer(older);
    }

    /// Writes the unsaved edits for the next opening, or with `keeps` false, removes what was written.
    pub(super) fn finish_autosave(&mut self, keeps: bool) {
        if !keeps {
            self.autosave.discard();
        } else if let Some(file) = self.with_edited_level(Autosave::finish) {
            terminal::report("note", &format!("the unsaved edits are kept in {}", file.display()));
        }
    }
}
