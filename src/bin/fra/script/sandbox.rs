//! A Lua state that reaches no file, command or native code, and cannot run or grow without end.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use mlua::chunk::ChunkMode;
use mlua::{Error, FromLuaMulti, Function, HookTriggers, IntoLuaMulti, Lua, LuaOptions, LuaString, StdLib, VmState};

use super::files::{self, Files};
use crate::system::cpu_time;
use crate::terminal;

const MEMORY_LIMIT: usize = 512 << 20;
/// For one call from the engine into a script. It is CPU time, so a busy machine does not use it up.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const INSTRUCTIONS_BETWEEN_CHECKS: u32 = 2000;
const PRELUDE: &str = "[sandbox]";

#[derive(Default)]
struct Watchdog {
    deadline: Cell<Duration>,
    /// The message, once it has fired.
    overdue: RefCell<Option<String>>,
}

pub struct Sandbox {
    pub lua: Lua,
    watchdog: Rc<Watchdog>,
    files: Rc<RefCell<Files>>,
}

impl Sandbox {
    /// `require` finds modules under `folder`, and notes them in `files`.
    pub fn new(folder: Option<PathBuf>, files: Rc<RefCell<Files>>) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::OS | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let (lua, watchdog) = (Lua::new_with(libraries, LuaOptions::new())?, Rc::new(Watchdog::default()));
        let host = lua.create_table()?;
        let (watching, noted) = (watchdog.clone(), files.clone());
        host.set("overdue", lua.create_function(move |_, ()| Ok(watching.overdue.borrow().clone()))?)?;
        host.set("describe", lua.create_function(|_, error: Error| Ok(describe(&error)))?)?;
        let print = |_: &Lua, line: LuaString| {
            terminal::print_script_line(&line.to_string_lossy());
            Ok(())
        };
        host.set("print", lua.create_function(print)?)?;
        let module = move |lua: &Lua, name: String| {
            let folder = folder.as_ref().ok_or_else(|| Error::runtime("modules need a running game script"))?;
            let path = noted.borrow_mut().module(folder, &name).map_err(runtime_error)?;
            compile(lua, &mut noted.borrow_mut(), &path)
        };
        host.set("module", lua.create_function(module)?)?;
        lua.load(include_str!("prelude.lua")).set_name(format!("={PRELUDE}")).call::<()>(host)?;

        lua.set_memory_limit(MEMORY_LIMIT)?;
        let watching = watchdog.clone();
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_BETWEEN_CHECKS), move |lua, _| {
            if cpu_time() < watching.deadline.get() {
                return Ok(VmState::Continue);
            }
            let mut overdue = watching.overdue.borrow_mut();
            Err(Error::runtime(overdue.get_or_insert_with(|| {
                let traceback = lua.traceback(None, 0).map(|text| text.to_string_lossy()).unwrap_or_default();
                located(&format!("interrupted after {} s: is this an endless loop?", TIME_LIMIT.as_secs()), &traceback)
            })))
        })?;
        Ok(Self { lua, watchdog, files })
    }

    /// Calls a function under the watchdog. An error comes as one message that starts with its file and line.
    pub fn call<R: FromLuaMulti>(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<R, String> {
        self.watchdog.deadline.set(cpu_time() + TIME_LIMIT);
        self.watchdog.overdue.take();
        function
            .call(arguments)
            .map_err(|error| self.watchdog.overdue.borrow().clone().unwrap_or_else(|| describe(&error)))
    }

    /// Whether the last call was interrupted.
    pub fn is_overdue(&self) -> bool {
        self.watchdog.overdue.borrow().is_some()
    }

    /// A global function, if the script defines it.
    pub fn function(&self, name: &str) -> Option<Function> {
        self.lua.globals().raw_get(name).ok()
    }

    pub fn run_file(&self, path: &Path) -> Result<(), String> {
        let chunk = compile(&self.lua, &mut self.files.borrow_mut(), path).map_err(|error| describe(&error))?;
        self.call(&chunk, ())
    }

    /// Runs a line from the console, and prints its values if it is an expression.
    pub fn run_line(&self, line: &str) -> Result<(), String> {
        let load = |code: &str| self.lua.load(code).set_name("=console").set_mode(ChunkMode::Text).into_function();
        let chunk = load(&format!("return {line}")).or_else(|_| load(line)).map_err(|error| describe(&error))?;
        let values: mlua::MultiValue = self.call(&chunk, ())?;
        self.function("print").filter(|_| !values.is_empty()).map_or(Ok(()), |print| self.call(&print, values))
    }
}

fn compile(lua: &Lua, files: &mut Files, path: &Path) -> mlua::Result<Function> {
    let code = files.read(path).map_err(runtime_error)?;
    lua.load(code).set_name(format!("@{}", files::shown(path))).set_mode(ChunkMode::Text).into_function()
}

pub fn runtime_error(error: anyhow::Error) -> Error {
    Error::runtime(format!("{error:#}"))
}

fn describe(error: &Error) -> String {
    match error {
        Error::CallbackError { cause, traceback } => located(&describe(cause), traceback),
        Error::SyntaxError { message, .. } => message.clone(),
        Error::MemoryError(_) => format!("the script needs more than {} MiB of memory", MEMORY_LIMIT >> 20),
        Error::RuntimeError(text) => {
            let (message, traceback) = text.rsplit_once("\nstack traceback:").unwrap_or((text, ""));
            located(message, traceback)
        }
        other => other.to_string(),
    }
}

/// A message that starts with a place in the script: its own, or else the innermost of a traceback.
fn located(message: &str, traceback: &str) -> String {
    let message =
        place(message).filter(|_| message.starts_with(PRELUDE)).map_or(message, |own| &message[own.len() + 2..]);
    let mut places = traceback.lines().map(str::trim_start).filter(|line| !line.starts_with(PRELUDE)).filter_map(place);
    match places.next() {
        Some(innermost) if place(message).is_none() => format!("{innermost}: {message}"),
        _ => message.to_owned(),
    }
}

/// The `file:line` that a text starts with.
pub fn place(text: &str) -> Option<&str> {
    let (start, _) = text.split_once(": ")?;
    start.rsplit_once(':')?.1.parse::<u32>().ok().map(|_| start)
}
