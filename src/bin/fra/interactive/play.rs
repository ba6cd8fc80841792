//! A session's game: starting it, its frames, going from level to level, and stopping.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fra::Camera;

use super::session::{Play, Session, for_moving, has_camera, scene_camera};
use crate::cli::Common;
use crate::editor::Viewport;
use crate::game::Game;
use crate::level::{Component, Level, Source};
use crate::paths::in_any_case;
use crate::player::{Eye, Request, World, actions_of};
use crate::script::{self, Runner};
use crate::terminal;

/// How far a player with no script falls below the level before starting again, in metres.
const DEEPEST_FALL: f32 = 100.0;

impl Session {
    pub fn start_play(&mut self) -> Result<()> {
        let view = (self.world.borrow().eye, self.world.borrow().lens);
        self.play = Some(Play { runner: None, start: view.0, floor: 0.0, view, edited: None });
        (self.editor.is_playing, self.console) = (true, None);
        // Its settings may have been saved since.
        let folder = self.services.borrow().game.as_ref().map(|game| game.folder.clone());
        if let Some(game) = folder.and_then(|folder| self.editor.check(Game::open(&folder))) {
            self.services.borrow_mut().game = Some(game);
        }
        self.services.borrow_mut().refresh();
        self.editor.withdraw_restore();
        let scene = self.world.borrow().level.path().map(Path::to_owned);
        let own = scene.as_deref().map(|scene| self.script_of(scene)).transpose();
        let script = self.script.clone().or(self.editor.check(own).flatten().flatten());
        if let Some(scene) = scene.filter(|_| script.is_none()) {
            terminal::report(
                "note",
                &format!("playing with no script: there is no {}", script::candidates(&scene)[0].display()),
            );
        }
        self.begin_level(script.as_deref())
    }

    /// A level's own script, or else its game's.
    fn script_of(&self, scene: &Path) -> Result<Option<PathBuf>> {
        let services = self.services.borrow();
        let Some(game) = &services.game else { return Ok(script::script_of(scene)) };
        let own = [scene.to_owned(), game.folder.join(scene.file_name().unwrap_or_default())];
        let own = own.iter().find_map(|scene| in_any_case(&script::candidates(scene)[0]));
        own.map(Ok).or_else(|| Some(game.file(game.script.as_ref()?))).transpose()
    }

    /// Puts the player at its start, and starts the script.
    fn begin_level(&mut self, script: Option<&Path>) -> Result<()> {
        let play = self.play.as_mut().context("no game is running")?;
        {
            let world = &mut *self.world.borrow_mut();
            world.stage.stop_clips(&mut world.level)?;
            world.sync();
            let model = world.stage.placement(0).model().clone();
            // --camera names one of the first level's.
            let common =
                Common { camera: self.common.camera.clone().filter(|_| play.edited.is_none()), ..self.common.clone() };
            let (seen, has_camera) = (scene_camera(world, &common)?, has_camera(world, &common));
            let lens = if has_camera { seen } else { Camera::default() };
            world.lens = Camera { z_near: lens.z_near.clamp(0.01, 0.1), ..for_moving(lens) };
            world.restart(true);
            let has_flown = play.edited.is_none() && world.eye != self.first_eye;
            if has_camera || play.edited.is_some() {
                world.eye = Eye::of(&seen);
            }
            if common.camera.is_none() && !world.go_to(Component::Start) {
                let is_at_camera = has_camera || world.go_to(Component::Camera);
                // A script may yet put ground under a camera.
                if !is_at_camera || script.is_none() {
                    world.go_to_floor(has_flown || is_at_camera)?;
                }
            }
            world.eye.aim(world.eye.yaw, world.eye.pitch);
            let actions = self.services.borrow().game.as_ref().map(|game| actions_of(&game.actions));
            world.controls =
                world.controls.restarted(self.editor.check(actions.transpose()).flatten().unwrap_or_default());
            world.stage.play_first_clips(&world.level)?;
            play.start = world.eye;
            play.floor = model.bounds().map_or(0.0, |(min, _)| min.y).min(play.start.position.y) - DEEPEST_FALL;
        }
        play.runner = script.map(|script| Runner::start(&self.world, &mut self.stores, Some(script))).transpose()?;
        Ok(())
    }

    pub(super) fn play_frame(&mut self, dt: f64, view: &Viewport) -> Result<()> {
        let play = self.play.as_mut().context("no game is running")?;
        {
            let world = &mut *self.world.borrow_mut();
            world.time += dt;
            world.canvas.begin_frame(&world.controls);
        }
        play.runner.iter_mut().for_each(|runner| runner.update(dt));
        self.world.borrow_mut().animate(dt as f32)?;
        let events = self.world.borrow_mut().simulate(dt)?;
        if let Some(runner) = &mut play.runner {
            runner.tell(events);
            runner.update_late(dt);
        }
        let request = {
            let world = &mut *self.world.borrow_mut();
            let mixer = &mut self.services.borrow_mut().mixer;
            mixer.listen_from(world.eye.position, world.eye.rotation());
            mixer.advance(&world.level, dt);
            if play.runner.is_none() && world.eye.position.y < play.floor {
                world.teleport(play.start.position);
            }
            world.request.take()
        };
        match request {
            Some(Request::Quit) => self.close(view)?,
            Some(Request::Load(scene)) => {
                let loaded = self.load_level(&scene).inspect_err(|_| terminal::note_failure());
                self.editor.check(loaded);
            }
            None => {}
        }
        Ok(())
    }

    /// The new level's own script takes over, or else the present one starts again.
    fn load_level(&mut self, scene: &Path) -> Result<()> {
        let mut next = World::new(&self.services, Level::new(Source::open(scene)?)?)?;
        next.hud.prints_repeats = self.world.borrow().hud.prints_repeats;
        let own = self.script_of(scene)?;
        let play = self.play.as_mut().context("no game is running")?;
        let runner = play.runner.take();
        let script = match self.services.borrow().game.is_some() && self.script.is_none() {
            true => own.or_else(|| runner.as_ref()?.script_for(scene)),
            false => runner.as_ref().and_then(|runner| runner.script_for(scene)).or(own),
        };
        runner.into_iter().for_each(Runner::stop);
        next.controls = std::mem::take(&mut self.world.borrow_mut().controls);
        play.edited.get_or_insert(self.world.replace(next));
        self.services.borrow_mut().mixer.leave_level();
        self.note_new_world();
        self.begin_level(script.as_deref())
    }

    /// Shuts the script down, and puts back all that the game has changed.
    pub fn stop_play(&mut self) -> Result<()> {
        let Some(play) = self.play.take() else { return Ok(()) };
        play.runner.into_iter().for_each(Runner::stop);
        (self.editor.is_playing, self.console) = (false, None);
        let leftover = self.leftover.take();
        self.offer(leftover.filter(|_| !self.editor.is_scripted));
        if let Some(edited) = play.edited {
            self.editor.look_edits.clear();
            self.world.replace(edited);
            self.note_new_world();
        }
        self.services.borrow_mut().mixer.reset();
        let world = &mut *self.world.borrow_mut();
        ((world.eye, world.lens), world.controls) = (play.view, Default::default());
        world.restart(false);
        world.level.roll_back();
        self.editor.keep_look_edits(world);
        world.sync();
        world.stage.stop_clips(&mut world.level)
    }
}
