//! A level with its editor and its game, frame by frame. It needs no window and draws nothing.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;
use fra::glam::Vec3;
use fra::{Camera, Engine, Key, Projection};

use super::watch::Watch;
use crate::cli::Common;
use crate::editor::{Command, Editor, Input, Viewport};
use crate::level::{Autosave, Leftover, Level, Source};
use crate::looks::Follower;
use crate::player::{Control, Eye, Services, World};
use crate::script::{Runner, Stores};
use crate::{setup, terminal};

/// The longest step of a game, in seconds. Slower frames slow the game down.
const MAX_STEP: f64 = 0.1;

/// A game in progress.
pub(super) struct Play {
    pub runner: Option<Runner>,
    pub start: Eye,
    pub floor: f32,
    /// What stopping goes back to: the view, and the edited level if the game has loaded another.
    pub view: (Eye, Camera),
    pub edited: Option<World>,
}

pub struct Session {
    pub world: Rc<RefCell<World>>,
    pub editor: Editor,
    /// Whether it has come to its end as the user wished, so that what is unsaved is meant to go.
    pub is_over: bool,
    /// Counts the levels that have been shown, and so tells a renderer when to forget its lights.
    pub worlds: u64,
    pub services: Rc<RefCell<Services>>,
    pub(super) common: Common,
    pub(super) script: Option<PathBuf>,
    look: Follower,
    /// Where the view began.
    pub(super) first_eye: Eye,
    /// Where the scene's camera was last seen. The view follows it until it is moved.
    followed: Option<Eye>,
    fly_speed: f32,
    pub(super) play: Option<Play>,
    /// The console's Lua state while no script runs.
    pub(super) console: Option<Runner>,
    pub(super) stores: Stores,
    pub(super) watch: Watch,
    pub(super) autosave: Autosave,
    /// The unsaved edits of an earlier run, while they are on offer.
    pub(super) leftover: Option<Leftover>,
}

impl Session {
    pub fn new(
        services: Services,
        source: Source,
        editor: Editor,
        common: &Common,
        script: Option<PathBuf>,
    ) -> Result<Self> {
        let radius = source.model.bounds().map_or(5.0, |(min, max)| min.distance(max) / 2.0);
        let services = Rc::new(RefCell::new(services));
        let mut world = World::new(&services, Level::new(source)?)?;
        let lens = scene_camera(&world, common)?;
        (world.eye, world.lens) = (Eye::of(&lens), lens);
        let mut session = Self {
            followed: Some(world.eye).filter(|_| has_camera(&world, common)),
            look: Follower::new(common, &editor.rendering, world.level.look()),
            first_eye: world.eye,
            world: Rc::new(RefCell::new(world)),
            editor,
            is_over: false,
            worlds: 0,
            services,
            common: common.clone(),
            script,
            // A brisk walk, but slower around a small thing, and faster where the units are not metres.
            fly_speed: (radius * 0.8).min((lens.z_near * 60.0).max(6.0)).max(1e-3),
            play: None,
            console: None,
            stores: Stores::new(),
            watch: Watch::default(),
            autosave: Autosave::default(),
            leftover: None,
        };
        session.follow_look();
        Ok(session)
    }

    pub fn camera(&self) -> Camera {
        self.world.borrow().camera()
    }

    pub fn engine(&self) -> Engine {
        self.services.borrow().assets.engine.clone()
    }

    pub fn is_exported(&self) -> bool {
        self.services.borrow().is_exported
    }

    /// Whether the mouse has no cursor.
    pub fn holds_mouse(&self) -> bool {
        self.editor.is_flying() || self.editor.is_playing && self.world.borrow().mode.locks_cursor
    }

    /// Whether it turns the view.
    pub fn aims_with_mouse(&self) -> bool {
        self.holds_mouse() && self.world.borrow().mode.is_first_person
    }

    fn follow_look(&mut self) {
        self.look.update(self.world.borrow().level.look(), &mut self.editor.rendering);
        self.services.borrow_mut().look.clone_from(&self.editor.rendering);
    }

    /// To be called when the world is another level's.
    pub(super) fn note_new_world(&mut self) {
        (self.worlds, self.console) = (self.worlds + 1, None);
        self.look.restart(self.world.borrow().level.look());
        self.follow_look();
    }

    /// For the window: the level's name, with a star while there are unsaved changes.
    pub fn title(&self) -> String {
        if let Some(game) = self.services.borrow().game.as_ref().filter(|_| self.is_exported()) {
            return terminal::escape(&game.title);
        }
        let level = &self.world.borrow().level;
        format!("{}{} - Fra", terminal::escape(&level.name()), if level.is_unsaved() { " *" } else { "" })
    }

    pub fn script_error(&self) -> Option<&str> {
        self.play.as_ref()?.runner.as_ref()?.error()
    }

    pub fn handle(&mut self, input: &Input, view: &Viewport) {
        if self.is_exported() {
            self.is_over |= *input == Input::CloseRequested;
            return self.steer(input);
        }
        let is_taken = self.editor.handle(input, &mut self.world.borrow_mut(), view);
        if !is_taken {
            self.steer(input);
        }
        let result = match self.editor.take_command() {
            None => Ok(()),
            Some(Command::Reload) => self.reload(true),
            Some(Command::Restore) => self.restore(),
            Some(Command::DiscardAutosave) => {
                self.discard_leftover();
                Ok(())
            }
            Some(Command::KeepAutosave) => {
                self.leftover = None;
                Ok(())
            }
            Some(Command::TogglePlay) if self.play.is_none() => self.start_play(),
            Some(Command::TogglePlay) => self.stop_play(),
            Some(Command::StopAndClose) => self.close(view),
            Some(Command::RunLua(line)) => self.run_lua(&line),
            Some(Command::Quit) => {
                self.is_over = true;
                Ok(())
            }
        };
        self.editor.check(result);
    }

    /// Input that the editor has no use for.
    fn steer(&mut self, input: &Input) {
        let (aims, world) = (self.aims_with_mouse(), &mut *self.world.borrow_mut());
        match *input {
            Input::Press(stroke) => world.controls.set(Control::Key(stroke.key), true),
            Input::Release(key) => world.controls.set(Control::Key(key), false),
            Input::Pad(pad, value) => world.controls.set_value(Control::Pad(pad), value),
            Input::Button { button, pressed, position, .. } => {
                world.controls.cursor = position;
                world.controls.set(Control::Button(button), pressed);
            }
            Input::Motion { position, delta } => {
                (world.controls.cursor, world.controls.motion) = (position, world.controls.motion + delta);
                aims.then(|| world.eye.look(delta));
            }
            Input::Wheel(notches) if self.editor.is_flying() => {
                self.fly_speed = (self.fly_speed * 1.25_f32.powf(notches)).clamp(1e-3, 1e6);
            }
            Input::Wheel(notches) if self.play.is_none() => {
                world.eye.position += world.eye.forward() * notches * self.fly_speed * 0.2
            }
            Input::Wheel(notches) => world.controls.wheel += notches,
            Input::FocusLost => world.controls.release_all(),
            _ => {}
        }
    }

    /// Ends the program, unless there are unsaved edits to ask about.
    pub(super) fn close(&mut self, view: &Viewport) -> Result<()> {
        self.stop_play()?;
        self.handle(&Input::CloseRequested, view);
        Ok(())
    }

    fn run_lua(&mut self, line: &str) -> Result<()> {
        if let Some(runner) = self.play.as_mut().and_then(|play| play.runner.as_mut()) {
            runner.run_line(line);
            return Ok(());
        }
        let mut console = self.console.take().map_or_else(|| Runner::start(&self.world, &mut self.stores, None), Ok)?;
        console.run_line(line);
        self.console = Some(console);
        if self.play.is_none() {
            let world = &mut *self.world.borrow_mut();
            world.level.commit("the console's line");
            self.editor.refresh_selection(world);
            let request = world.request.take();
            anyhow::ensure!(request.is_none(), "load_scene and quit are for play mode");
        }
        Ok(())
    }

    pub fn advance(&mut self, dt: f64, view: &Viewport) -> Result<()> {
        self.services.borrow_mut().window = view.size;
        if !self.is_exported() {
            self.watch_files();
            self.with_edited_level(Autosave::update);
        }
        self.editor.update(&mut self.world.borrow_mut());
        if self.play.is_some() {
            self.play_frame(dt.min(MAX_STEP), view)?;
        } else {
            self.view_frame(dt.min(1.0) as f32)?;
        }
        self.stores.update();
        self.follow_look();
        let world = &mut *self.world.borrow_mut();
        world.controls.end_frame();
        world.sync();
        Ok(())
    }

    /// Calls one of the autosave's methods with the level that is edited, also while a game shows another.
    pub(super) fn with_edited_level<T>(&mut self, method: impl FnOnce(&mut Autosave, &Level) -> T) -> T {
        let shown = self.world.borrow();
        method(&mut self.autosave, &self.play.as_ref().and_then(|play| play.edited.as_ref()).unwrap_or(&shown).level)
    }

    /// Edits another version of the level, from the same point of view.
    pub(super) fn replace_level(&mut self, level: Level) -> Result<()> {
        let mut next = World::new(&self.services, level)?;
        let mut old = self.world.borrow_mut();
        (next.eye, next.lens) = (old.eye, old.lens);
        (next.controls, next.hud) = (std::mem::take(&mut old.controls), std::mem::take(&mut old.hud));
        // The camera that --camera names may be gone.
        if setup::check_camera(&self.common, next.stage.placement(0).model()).is_err() {
            self.common.camera = None;
        }
        self.followed = self.followed.filter(|_| has_camera(&next, &self.common));
        *old = next;
        drop(old);
        self.services.borrow_mut().refresh();
        self.note_new_world();
        self.editor.forget_level();
        Ok(())
    }

    fn view_frame(&mut self, dt: f32) -> Result<()> {
        let world = &mut *self.world.borrow_mut();
        if self.editor.is_editing() {
            world.stage.stop_clips(&mut world.level)?;
        } else if !world.stage.is_animating() {
            world.stage.play_first_clips(&world.level)?;
        }
        world.animate(dt)?;

        if self.editor.is_flying() {
            let keys = &world.controls;
            let level = Vec3::new(keys.axis(&[Key::A], &[Key::D]), 0.0, keys.axis(&[Key::W], &[Key::S]));
            let heading = world.eye.rotation() * level + Vec3::Y * keys.axis(&[Key::Q], &[Key::E]);
            let boost = if keys.any(&[Key::ShiftLeft, Key::ShiftRight]) { 4.0 } else { 1.0 };
            world.eye.position += heading.normalize_or_zero() * self.fly_speed * boost * dt.min(0.25);
            world.lens = for_moving(world.lens);
        }
        self.followed = self.followed.filter(|eye| *eye == world.eye && !self.editor.is_editing());
        if self.followed.is_some() && world.stage.is_animating() {
            world.eye = Eye::of(&scene_camera(world, &self.common)?);
            self.followed = Some(world.eye);
        }
        Ok(())
    }
}

impl Drop for Session {
    /// Also after a failure, a signal or a panic.
    fn drop(&mut self) {
        self.finish_autosave(!self.is_over);
    }
}

pub(super) fn scene_camera(world: &World, common: &Common) -> Result<Camera> {
    let ((width, height), placement) = (common.size.unwrap_or(setup::DEFAULT_SIZE), world.stage.placement(0));
    let camera = setup::camera(common, placement.model(), placement, width as f32 / height as f32)?;
    // A camera that was only made to frame the scene must also see what is added to it.
    Ok(if has_camera(world, common) { camera } else { Camera { z_far: 0.0, ..camera } })
}

pub(super) fn has_camera(world: &World, common: &Common) -> bool {
    setup::camera_index(common, world.stage.placement(0).model()).is_ok_and(|index| index.is_some())
}

/// A lens to move about with: in perspective, and seeing as far as the renderer draws.
pub(super) fn for_moving(lens: Camera) -> Camera {
    if lens.projection == Projection::Perspective { Camera { z_far: 0.0, ..lens } } else { Camera::default() }
}
