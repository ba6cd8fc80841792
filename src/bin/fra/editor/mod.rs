//! The keyboard-driven editor. It knows no window and no renderer: input comes in, and cells of text go out.

mod actions;
mod capture;
mod console;
mod field;
mod form;
mod grab;
mod hierarchy;
mod input;
mod keys;
pub mod markers;
mod properties;
mod saving;
mod selection;
mod settings;
mod view;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Instant, SystemTime};

use anyhow::Result;
use ratatui::layout::Rect;

use crate::level::NodeId;
use crate::terminal;
use capture::Kind;
pub use capture::{Capture, Lines};
use console::Console;
use field::Field;
use form::Form;
use grab::Grab;
use hierarchy::Hierarchy;
pub use input::{Input, Stroke, Viewport};
use selection::Selection;
pub use settings::{Rendering, Surroundings};
pub use view::{Readings, theme};

/// What the editor cannot do by itself.
#[derive(Debug, PartialEq)]
pub enum Command {
    TogglePlay,
    RunLua(String),
    /// Stop the game, and then treat the window as asked to close.
    StopAndClose,
    Quit,
    /// Drop the edits, and load the level's file again.
    Reload,
    /// The three answers to the offer of an autosave.
    Restore,
    DiscardAutosave,
    KeepAutosave,
}

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Console,
    Settings,
    Hierarchy,
}

/// What takes all keys until it is answered.
enum Dialog {
    Lights {
        is_held: bool,
    },
    Objects,
    Import(Field),
    SaveAs {
        name: Field,
        then_quit: bool,
    },
    Overwrite {
        path: PathBuf,
        then_quit: bool,
    },
    /// Another program has changed the level's own file.
    Changed {
        path: PathBuf,
        then_quit: bool,
    },
    Restore {
        time: SystemTime,
    },
    Quit,
    Grab(Grab),
}

/// Where things were last drawn, for the mouse.
#[derive(Default)]
struct Areas {
    panels: Vec<Rect>,
    tree: Rect,
    form: Rect,
}

pub struct Editor {
    pub rendering: Rendering,
    pub is_playing: bool,
    /// Whether the keys come from `--keys`, which cannot know of an autosave, and so pass its offer by.
    pub is_scripted: bool,
    is_flying: bool,
    /// While the right button is held, which flies too.
    is_steering: bool,
    panel: Option<Panel>,
    dialog: Option<Dialog>,
    console: Console,
    hierarchy: Hierarchy,
    properties: Form,
    /// Whether the keys go to the properties, and not to the hierarchy.
    in_properties: bool,
    settings: Form,
    selection: Rc<Selection>,
    message: Option<(Kind, String, Instant)>,
    /// Set by a key that opened a field, whose own letter is still to come.
    skips_text: bool,
    command: Option<Command>,
    areas: Areas,
}

impl Editor {
    pub fn new(rendering: Rendering, lines: Lines) -> Self {
        let mut console = Console::default();
        console.lines = lines;
        Self {
            rendering,
            is_playing: false,
            is_scripted: false,
            is_flying: false,
            is_steering: false,
            panel: None,
            dialog: None,
            console,
            hierarchy: Hierarchy::default(),
            properties: Form::default(),
            in_properties: false,
            settings: Form::default(),
            selection: Rc::default(),
            message: None,
            skips_text: false,
            command: None,
            areas: Areas::default(),
        }
    }

    pub fn take_command(&mut self) -> Option<Command> {
        self.command.take()
    }

    pub fn is_flying(&self) -> bool {
        !self.is_playing && (self.is_flying || self.is_steering)
    }

    /// Whether the mouse turns the view, and so has no cursor.
    pub fn holds_mouse(&self) -> bool {
        self.is_playing || self.is_flying()
    }

    /// Whether the level is being worked on, and not only looked at. Clips rest meanwhile.
    pub fn is_editing(&self) -> bool {
        !self.is_playing
            && (self.panel == Some(Panel::Hierarchy) || self.dialog.is_some() || !self.selection.is_empty())
    }

    /// Whether the user is in the middle of something that a reload would cut short.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.properties.field.is_some()
    }

    /// Lets go of all that it knew of a level which another has replaced.
    pub fn forget_level(&mut self) {
        (self.selection, self.in_properties, self.properties) = Default::default();
        self.hierarchy.forget_rows();
    }

    /// The selection with all that is under it.
    pub fn outlined(&self) -> &[NodeId] {
        if self.is_playing { &[] } else { &self.selection.all }
    }

    /// Shows a line over the picture, and writes it to the console and the terminal.
    pub fn succeed(&mut self, text: impl Into<String>) {
        self.say(Kind::Success, "ok", text.into());
    }

    pub fn warn(&mut self, text: String) {
        self.say(Kind::Warning, "warning", text);
    }

    /// As [`Self::succeed`], for the error if there is one.
    pub fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.say(Kind::Error, "error", format!("{error:#}"))).ok()
    }

    fn say(&mut self, kind: Kind, word: &str, text: String) {
        terminal::report(word, &text);
        self.show_message(kind, text);
    }

    fn show_message(&mut self, kind: Kind, text: String) {
        self.message = Some((kind, text, Instant::now()));
    }

    /// Shows a line that is not worth keeping.
    fn hint(&mut self, text: &str) {
        self.show_message(Kind::Normal, text.to_owned());
    }
}

/// A path as a shell would take it: `~/` is the home folder.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim();
    text.strip_prefix("~/").zip(dirs::home_dir()).map_or(text.into(), |(rest, home)| home.join(rest))
}
