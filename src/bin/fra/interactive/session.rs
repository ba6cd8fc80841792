//! A level with its editor and its game, frame by frame. It needs no window and draws nothing.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};
use fra::glam::Vec3;
use fra::{Camera, Engine, Key, Projection};

use super::watch::Watch;
use crate::cli::Common;
use crate::editor::{Command, Editor, Input, Viewport};
use crate::game::Game;
use crate::level::{Autosave, Component, Leftover, Level, Source};
use crate::looks::Follower;
use crate::paths::in_any_case;
use crate::player::{Control, Eye, Request, Services, World, actions_of};
use crate::script::{self, Runner, Stores};
use crate::{setup, terminal};

/// The longest step of a game, in seconds. Slower frames slow the game down.
const MAX_STEP: f64 = 0.1;
/// How far a player with no script falls below the level before starting again, in metres.
const DEEPEST_FALL: f32 = 100.0;

/// A game in progress.
struct Play {
    runner: Option<Runner>,
    start: Eye,
    floor: f32,
    /// What stopping goes back to: the view, and the edited level if the game has loaded another.
    view: (Eye, Camera),
    edited: Option<World>,
}

pub struct Session {
    pub world: Rc<RefCell<World>>,
    pub editor: Editor,
    /// Whether it has come to its end as the user wished, so that what is unsaved is meant to go.
    pub is_over: bool,
    /// Counts the levels that have been shown, and so tells a renderer when to forget its lights.
    pub worlds: u64,
    pub services: Rc<RefCell<Services>>,
    common: Common,
    script: Option<PathBuf>,
    look: Follower,
    /// Where the view began.
    first_eye: Eye,
    /// Where the scene's camera was last seen. The view follows it until it is moved.
    followed: Option<Eye>,
    fly_speed: f32,
    play: Option<Play>,
    /// The console's Lua state while no script runs.
    console: Option<Runner>,
    stores: Stores,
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
    fn note_new_world(&mut self) {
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
    fn close(&mut self, view: &Viewport) -> Result<()> {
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
            let has_flown = play.edited.is_none() && world.eye != self.first_eye;
            if has_camera || play.edited.is_some() {
                world.eye = Eye::of(&seen);
            }
            if !(common.camera.is_some()
                || world.go_to(Component::Start)
                || has_camera
                || world.go_to(Component::Camera))
            {
                world.go_to_floor(has_flown);
            }
            world.eye.aim(world.eye.yaw, world.eye.pitch);
            world.restart(true);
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

    fn play_frame(&mut self, dt: f64, view: &Viewport) -> Result<()> {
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

impl Drop for Session {
    /// Also after a failure, a signal or a panic.
    fn drop(&mut self) {
        self.finish_autosave(!self.is_over);
    }
}

fn scene_camera(world: &World, common: &Common) -> Result<Camera> {
    let ((width, height), placement) = (common.size.unwrap_or(setup::DEFAULT_SIZE), world.stage.placement(0));
    let camera = setup::camera(common, placement.model(), placement, width as f32 / height as f32)?;
    // A camera that was only made to frame the scene must also see what is added to it.
    Ok(if has_camera(world, common) { camera } else { Camera { z_far: 0.0, ..camera } })
}

fn has_camera(world: &World, common: &Common) -> bool {
    setup::camera_index(common, world.stage.placement(0).model()).is_ok_and(|index| index.is_some())
}

/// A lens to move about with: in perspective, and seeing as far as the renderer draws.
fn for_moving(lens: Camera) -> Camera {
    if lens.projection == Projection::Perspective { Camera { z_far: 0.0, ..lens } } else { Camera::default() }
}
