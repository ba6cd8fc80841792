//! A session and its level's file: reloading what another program has written, and restoring an autosave.

use std::path::Path;

use anyhow::{Context, Result};

use super::session::Session;
use super::watch::Verdict;
use crate::level::{Autosave, Leftover, Level, Source};
use crate::terminal;

impl Session {
    /// Called every frame.
    pub(super) fn watch_files(&mut self) {
        if self.editor.is_playing || self.editor.is_asking() {
            return;
        }
        let verdict = self.watch.poll(&self.world.borrow().level);
        match verdict {
            Some(Verdict::Reload) => {
                if let Some(error) = self.reload(false).err().filter(|_| self.watch.note_failure()) {
                    self.editor.warn(format!("the level stays as it was: {error:#}"));
                }
            }
            Some(Verdict::Conflict) => {
                let level = &self.world.borrow().level;
                self.editor.warn(format!("another program has changed {}: Ctrl+S offers to reload it", level.name()));
            }
            None => {}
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
