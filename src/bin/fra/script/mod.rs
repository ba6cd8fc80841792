//! Runs a game's Lua script, and swaps it for a new one whenever one of its files is saved.

mod api;
mod files;
pub mod references;
mod sandbox;
mod vars;

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use mlua::{FromLuaMulti, IntoLuaMulti, LuaString};

use crate::paths::{in_any_case, resolved};
use crate::player::{Event, PLAYER, World};
use crate::terminal;
pub use api::FONTS;
use api::{Host, id_of};
use files::Files;
pub use files::{candidates, script_of};
use sandbox::Sandbox;
pub use vars::Stores;
use vars::Vars;

/// How many different errors one version of a script shows.
const MAX_ERRORS: usize = 50;

/// One Lua state with its `engine`.
struct State {
    sandbox: Sandbox,
    host: Rc<Host>,
    /// Each error is shown once, though `update` may repeat it every frame.
    shown: HashSet<String>,
    /// Set when it was interrupted, so that it does not hold up every frame.
    halted: bool,
}

pub struct Runner {
    world: Rc<RefCell<World>>,
    /// None for the console's own state.
    script: Option<PathBuf>,
    script_folder: Option<PathBuf>,
    game_folder: PathBuf,
    files: Rc<RefCell<Files>>,
    vars: Rc<RefCell<Vars>>,
    state: Option<State>,
    /// What is wrong with the script as it was last saved.
    error: Option<String>,
}

impl Runner {
    /// Loads a script and calls its `init`. A broken script is no error here: it is shown, and watched.
    pub fn start(world: &Rc<RefCell<World>>, stores: &mut Stores, script: Option<&Path>) -> Result<Self> {
        let folder_of =
            |file: &Path| resolved(file).map(|file| file.with_file_name("").components().collect::<PathBuf>());
        let script_folder = script.map(folder_of).transpose()?;
        let game_folder = match &script_folder {
            Some(folder) => files::game_folder(folder).to_owned(),
            None => folder_of(world.borrow().level.path().unwrap_or(Path::new("untitled")))?,
        };
        let game = world.borrow().services.borrow().game.clone();
        let mut runner = Self {
            world: world.clone(),
            script: script.map(Path::to_owned),
            script_folder,
            vars: stores.of_game(&game_folder, game.as_ref()),
            game_folder: game.map_or(game_folder, |game| game.folder),
            files: Rc::default(),
            state: None,
            error: None,
        };
        runner.reload();
        Ok(runner)
    }

    /// The script that goes on in another level: the one of its name beside this one, its own, or this one.
    pub fn script_for(&self, scene: &Path) -> Option<PathBuf> {
        let beside = self.script_folder.as_ref()?.join(candidates(scene)[0].file_name()?);
        in_any_case(&beside).or_else(|| script_of(scene)).or_else(|| self.script.clone())
    }

    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Reloads the script if it was saved, and runs one frame of it.
    pub fn update(&mut self, dt: f64) {
        if self.files.borrow_mut().poll() && self.reload() {
            let name = self.script.as_deref().map(files::shown).unwrap_or_default();
            terminal::report("ok", &format!("reloaded {name}"));
        }
        self.call::<()>("update", dt);
        let line = self.call::<Option<LuaString>>("get_status_line", ()).flatten();
        self.world.borrow_mut().hud.line = line.map(|line| line.to_string_lossy()).unwrap_or_default();
    }

    /// For a camera that follows what the physics has just moved.
    pub fn update_late(&mut self, dt: f64) {
        self.call::<()>("late_update", dt);
    }

    /// Tells the script what has met.
    pub fn tell(&mut self, events: Vec<Event>) {
        for event in events {
            let objects = match event {
                Event::Contact { objects, .. } => objects,
                Event::Trigger { trigger, visitor, .. } => [trigger, visitor],
            };
            // An earlier call may have removed one of them.
            if objects.iter().any(|serial| *serial != PLAYER && self.world.borrow().level.by_serial(*serial).is_none())
            {
                continue;
            }
            let [first, second] = objects.map(id_of);
            match event {
                Event::Contact { speed, position: at, .. } => {
                    self.call::<()>("on_contact", (first, second, speed, at.x, at.y, at.z))
                }
                Event::Trigger { has_entered, .. } => self.call::<()>("on_trigger", (first, second, has_entered)),
            };
        }
    }

    /// Runs a line from the console among the script's globals.
    pub fn run_line(&mut self, line: &str) {
        let result = self.state.as_ref().map(|state| state.sandbox.run_line(line));
        if let Err(message) = result.unwrap_or_else(|| Err("the script has not loaded".to_owned())) {
            terminal::fail(&message);
        }
        self.vars.borrow_mut().flush();
    }

    /// A new state that has run the script's top level.
    fn load(&self) -> Result<State, String> {
        let host = Rc::new(Host::new(self.world.clone(), self.vars.clone(), self.game_folder.clone()));
        let sandbox =
            Sandbox::new(self.script_folder.clone(), self.files.clone()).map_err(|error| error.to_string())?;
        api::install(&sandbox.lua, &host).map_err(|error| error.to_string())?;
        if let Some(script) = &self.script {
            sandbox.run_file(script).inspect_err(|_| host.remove_spawned())?;
            // An editor that empties a file before it writes it must not end the running game.
            if self.state.is_some() && ["init", "update"].iter().all(|name| sandbox.function(name).is_none()) {
                return Err(format!("{}: it defines neither init nor update", files::shown(script)));
            }
        }
        Ok(State { sandbox, host, shown: HashSet::new(), halted: false })
    }

    /// Gives whether the new script runs. If not, the old one goes on.
    fn reload(&mut self) -> bool {
        self.world.borrow().services.borrow_mut().refresh();
        // The top level runs before the old script is shut down, as only that shows whether it is sound.
        let mut loaded = self.load();
        let is_sound = loaded.is_ok();
        if let Ok(state) = &loaded {
            let revision = self.vars.borrow().revision;
            self.call::<()>("shutdown", ());
            if state.host.has_read_vars() && self.vars.borrow().revision != revision {
                state.host.remove_spawned();
                loaded = self.load();
            }
        }
        self.error = None;
        match loaded {
            Ok(state) => {
                let old = self.state.replace(state);
                old.iter().for_each(|old| old.host.remove_spawned());
                if self.call::<()>("init", ()).is_some() || self.error.is_none() {
                    return true;
                }
                let Some(old) = old else { return false };
                self.state.replace(old).iter().for_each(|failed| failed.host.remove_spawned());
            }
            Err(message) => {
                terminal::fail(&message);
                self.error = Some(message);
            }
        }
        if is_sound {
            // It has been shut down for nothing.
            self.call::<()>("init", ());
        }
        false
    }

    /// Calls one of the script's functions, if it has it, and shows any error.
    fn call<R: FromLuaMulti>(&mut self, name: &str, arguments: impl IntoLuaMulti) -> Option<R> {
        let state = self.state.as_mut().filter(|state| !state.halted || name == "shutdown")?;
        let mut message = match state.sandbox.call(&state.sandbox.function(name)?, arguments) {
            Ok(result) => return Some(result),
            Err(message) => message,
        };
        // A failed allocation, or a result of the wrong type, has no line.
        if let Some(script) = self.script.as_ref().filter(|_| sandbox::place(&message).is_none()) {
            message = format!("{}: in {name}: {message}", files::shown(script));
        }
        if state.sandbox.is_overdue() || message.ends_with("MiB of memory") {
            state.halted = true;
            message += " (paused until it is saved again)";
        }
        if state.shown.len() < MAX_ERRORS && state.shown.insert(message.clone()) {
            terminal::fail(&message);
        }
        self.error = Some(message);
        None
    }

    /// Calls the script's `shutdown`, and writes the variables.
    pub fn stop(mut self) {
        self.call::<()>("shutdown", ());
        self.vars.borrow_mut().flush();
    }
}
