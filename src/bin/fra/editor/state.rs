//! All that the editor knows, and what it tells the user.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Instant, SystemTime};

use anyhow::Result;
use fra::glam::Vec2;
use fra::look::Look;
use ratatui::layout::Rect;

use super::capture::{Kind, Lines};
use super::console::Console;
use super::field::Field;
use super::form::Form;
use super::grab::Grab;
use super::hierarchy::Hierarchy;
use super::selection::Selection;
use crate::level::NodeId;
use crate::level::component::Fields;
use crate::terminal;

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
pub(super) enum Panel {
    Console,
    Settings,
    Hierarchy,
}

/// What takes all keys until it is answered.
pub(super) enum Dialog {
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
    /// The level that was named does not exist.
    Create(PathBuf),
    Quit,
    Grab(Grab),
}

/// Where things were last drawn, for the mouse.
#[derive(Default)]
pub(super) struct Areas {
    pub(super) panels: Vec<Rect>,
    pub(super) tree: Rect,
    pub(super) form: Rect,
}

pub struct Editor {
    pub rendering: Look,
    /// What F2 has changed of the look during a game. Unlike the game's changes, it stays.
    pub look_edits: Fields,
    /// In pixels.
    pub(super) cursor: Vec2,
    pub(super) shows_grid: bool,
    pub(super) is_snapping: bool,
    /// Of the grid and of snapping, in metres.
    pub(super) step: f32,
    /// The last one that joined the selection.
    pub(super) active: Option<NodeId>,
    pub is_playing: bool,
    /// Whether the keys come from `--keys`, which cannot know of an autosave, and so pass its offer by.
    pub is_scripted: bool,
    pub(super) is_flying: bool,
    /// While the right button is held, which flies too.
    pub(super) is_steering: bool,
    pub(super) panel: Option<Panel>,
    pub(super) dialog: Option<Dialog>,
    pub(super) console: Console,
    pub(super) hierarchy: Hierarchy,
    pub(super) properties: Form,
    /// Whether the keys go to the properties, and not to the hierarchy.
    pub(super) in_properties: bool,
    pub(super) settings: Form,
    pub(super) selection: Rc<Selection>,
    pub(super) message: Option<(Kind, String, Instant)>,
    /// Set by a key that opened a field, whose own letter is still to come.
    pub(super) skips_text: bool,
    pub(super) command: Option<Command>,
    pub(super) areas: Areas,
}

impl Editor {
    pub fn new(rendering: Look, lines: Lines) -> Self {
        let mut console = Console::default();
        console.lines = lines;
        Self {
            rendering,
            look_edits: Fields::new(),
            cursor: Vec2::NEG_ONE,
            shows_grid: true,
            is_snapping: false,
            step: 0.5,
            active: None,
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

    pub(super) fn snap(&self) -> Option<f32> {
        self.is_snapping.then_some(self.step)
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

    pub(super) fn show_message(&mut self, kind: Kind, text: String) {
        self.message = Some((kind, text, Instant::now()));
    }

    /// Shows a line that is not worth keeping.
    pub(super) fn hint(&mut self, text: &str) {
        self.show_message(Kind::Normal, text.to_owned());
    }
}
