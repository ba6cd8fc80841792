//! Saving and quitting, and the questions that come with them.

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::capture::Kind;
use super::chooser::Chooser;
use super::field::Field;
use super::{Command, Dialog, Editor};
use crate::paths::{SCENES, is_glb, near, resolved};
use crate::player::World;
use crate::terminal;

impl Editor {
    pub(super) fn save(&mut self, world: &mut World, asks_name: bool, then_quit: bool) -> Result<()> {
        if self.is_playing {
            terminal::note_failure();
            anyhow::bail!("stop the game with F5 before saving");
        }
        match world.level.path().map(Path::to_owned) {
            Some(path) if !asks_name && is_glb(&path).is_some() => self.save_to(world, &path, then_quit)?,
            path => {
                let name = Field::selected(
                    path.as_deref().and_then(Path::file_name).map_or("level.glb".into(), |it| it.to_string_lossy()),
                );
                let name = name.choosing(Some(Chooser::new(path.as_deref(), SCENES)));
                self.dialog = Some(Dialog::SaveAs { name, then_quit });
            }
        }
        Ok(())
    }

    pub(super) fn save_as(&mut self, world: &mut World, typed: &str, then_quit: bool) -> Result<()> {
        let mut path = near(world.level.path(), typed, |beside| beside.parent().is_some_and(Path::is_dir));
        ensure!(path.file_name().is_some() && !path.is_dir(), "the level needs a file's name");
        if path.extension().is_none() {
            path.set_extension("glb");
        }
        self.save_to(world, &path, then_quit)
    }

    /// Asks first, if the file has anything that the level did not come from.
    fn save_to(&mut self, world: &mut World, path: &Path, then_quit: bool) -> Result<()> {
        let is_own = resolved(path).is_ok_and(|file| Some(&*file) == world.level.path());
        if is_own && world.level.has_changed_on_disk() {
            self.dialog = Some(Dialog::Changed { path: path.to_owned(), then_quit });
        } else if !is_own && path.exists() {
            self.dialog = Some(Dialog::Overwrite { path: path.to_owned(), then_quit });
        } else {
            self.write(world, path, then_quit)?;
        }
        Ok(())
    }

    pub(super) fn write(&mut self, world: &mut World, path: &Path, then_quit: bool) -> Result<()> {
        let losses = world.level.save(path).inspect_err(|_| terminal::note_failure())?;
        losses.iter().for_each(|loss| terminal::report("warning", loss));
        self.succeed(format!("saved {}", world.level.name()));
        if let Some(first) = losses.first() {
            let more = if losses.len() > 1 { format!("\nF1 shows {} more", losses.len() - 1) } else { String::new() };
            self.show_message(Kind::Warning, format!("saved {}, but {first}{more}", world.level.name()));
        }
        self.command = then_quit.then_some(Command::Quit);
        Ok(())
    }

    /// Whether a save is waiting for an answer.
    pub fn is_saving(&self) -> bool {
        matches!(self.dialog, Some(Dialog::SaveAs { .. } | Dialog::Overwrite { .. } | Dialog::Changed { .. }))
    }

    /// Asks what to do with the edits that were autosaved at `time`.
    pub fn offer_restore(&mut self, time: SystemTime) {
        self.dialog = Some(Dialog::Restore { time });
    }

    pub fn offer_to_create(&mut self, level: &Path) {
        self.dialog = Some(Dialog::Create(level.to_owned()));
    }

    pub fn withdraw_restore(&mut self) {
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Restore { .. }));
    }

    /// Quits, or asks about the unsaved changes first.
    pub(super) fn ask_to_quit(&mut self, world: &mut World) -> bool {
        if let Some(dialog) = self.dialog.take() {
            self.cancel(&dialog, world);
        }
        // A game may have loaded another level, and the edited one comes back only when it stops.
        self.command = Some(if self.is_playing { Command::StopAndClose } else { Command::Quit });
        if !self.is_playing && world.level.is_unsaved() {
            (self.dialog, self.command) = (Some(Dialog::Quit), None);
        }
        true
    }
}
