//! Who gets each key and click: a dialog, then a field, then the panel, then the level.

use anyhow::Result;
use fra::glam::Vec2;
use fra::{Key, MouseButton};

use super::field::Field;
use super::form::Outcome;
use super::grab::Tool;
use super::hierarchy::{Item, Section};
use super::{Command, Dialog, Editor, Input, Panel, Selection, Stroke, Viewport, properties, settings};
use crate::level::{LampKind, Primitive};
use crate::player::World;

impl Editor {
    /// Gives whether the input was the editor's. If not, it may move the camera or reach the game.
    pub fn handle(&mut self, input: &Input, world: &mut World, view: &Viewport) -> bool {
        let result = match *input {
            Input::Press(stroke) => {
                let was_typing = self.field().is_some();
                let result = self.press(&stroke, world, view);
                self.skips_text = !was_typing || stroke.control;
                result
            }
            Input::Text(letter) => Ok(self.type_letter(letter)),
            Input::Release(key) => {
                self.dialog
                    .take_if(|dialog| key == Key::KeypadMultiply && matches!(dialog, Dialog::Lights { is_held: true }));
                Ok(false)
            }
            Input::Motion(pixels) => Ok(match &mut self.dialog {
                Some(Dialog::Grab(grab)) => {
                    grab.drag(pixels, view);
                    true
                }
                _ => false,
            }),
            Input::Button { button, pressed, position } => self.click(button, pressed, position, world, view),
            Input::Wheel(notches) => Ok(self.scroll(notches)),
            Input::FocusLost => {
                self.is_steering = false;
                Ok(false)
            }
            Input::CloseRequested => Ok(self.ask_to_quit(world)),
        };
        self.check(result).unwrap_or(true)
    }

    /// Called once a frame, after the input.
    pub fn update(&mut self, world: &mut World) {
        if let Some(Dialog::Grab(grab)) = &mut self.dialog {
            grab.apply(&mut world.level);
        }
    }

    /// The field that letters go to.
    fn field(&mut self) -> Option<&mut Field> {
        match (&mut self.dialog, self.panel) {
            (Some(Dialog::Import(field) | Dialog::SaveAs { name: field, .. }), _) => Some(field),
            (Some(_), _) | (_, None) => None,
            (None, Some(Panel::Console)) => Some(&mut self.console.prompt),
            (None, Some(Panel::Settings)) => self.settings.field.as_mut(),
            (None, Some(Panel::Hierarchy)) if self.hierarchy.is_typing => Some(&mut self.hierarchy.filter),
            (None, Some(Panel::Hierarchy)) => self.properties.field.as_mut(),
        }
    }

    fn type_letter(&mut self, letter: char) -> bool {
        let is_wanted = !self.skips_text;
        if let Some(field) = self.field() {
            if is_wanted {
                field.insert(letter);
            }
        } else if let Some(Dialog::Grab(grab)) = &mut self.dialog {
            grab.type_letter(letter);
        } else if letter == '/' && self.dialog.is_none() && !self.is_playing {
            // By its letter, as layouts put it in many places.
            (self.panel, self.in_properties, self.hierarchy.is_typing) = (Some(Panel::Hierarchy), false, true);
            self.hierarchy.filter = Field::selected(&self.hierarchy.filter.text);
            self.skips_text = false;
        }
        true
    }

    fn press(&mut self, stroke: &Stroke, world: &mut World, view: &Viewport) -> Result<bool> {
        if stroke.control && stroke.letter() == Some('q') && !stroke.repeat {
            return Ok(self.ask_to_quit(world));
        }
        if let Some(dialog) = self.dialog.take() {
            return self.answer(dialog, stroke, world, view);
        }
        if !stroke.repeat && self.function_key(stroke.key) {
            return Ok(true);
        }
        if stroke.control && stroke.letter() == Some('s') && !stroke.repeat {
            return self.save(world, stroke.shift, false).map(|()| true);
        }
        let is_typing = self.field().is_some();
        if stroke.key == Key::Escape && (!is_typing || self.panel == Some(Panel::Console)) {
            return Ok(stroke.repeat || self.escape(world));
        }
        let is_taken = match self.panel {
            Some(Panel::Console) => {
                self.command = self.console.press(stroke).map(Command::RunLua);
                true
            }
            Some(Panel::Settings) => {
                let outcome = self.settings.press(stroke, &settings::rows(&self.rendering), &mut self.rendering)?;
                !matches!(outcome, Outcome::Unhandled)
            }
            Some(Panel::Hierarchy) if stroke.key == Key::Tab && !is_typing => {
                self.in_properties = !self.in_properties && !self.selection.is_empty();
                true
            }
            Some(Panel::Hierarchy) if self.in_properties => self.press_in_properties(stroke, world)?,
            Some(Panel::Hierarchy) => self.press_in_tree(stroke, world),
            None => false,
        };
        Ok(is_taken || !self.is_playing && self.shortcut(stroke, world, view)?)
    }

    fn function_key(&mut self, key: Key) -> bool {
        match key {
            Key::F1 => self.show(Some(Panel::Console).filter(|panel| self.panel != Some(*panel))),
            Key::F2 => self.show(Some(Panel::Settings).filter(|panel| self.panel != Some(*panel))),
            Key::F3 | Key::F4 if self.is_playing => self.hint("F5 stops the game, and goes back to the editor"),
            Key::F3 => self.show(Some(Panel::Hierarchy).filter(|panel| self.panel != Some(*panel))),
            Key::F4 => self.is_flying = !self.is_flying,
            Key::F5 => {
                self.show(None);
                self.command = Some(Command::TogglePlay);
            }
            _ => return false,
        }
        true
    }

    fn show(&mut self, panel: Option<Panel>) {
        (self.panel, self.hierarchy.is_typing) = (panel, false);
        (self.properties.field, self.settings.field) = (None, None);
    }

    /// Steps back out of the innermost thing that is going on.
    fn escape(&mut self, world: &World) -> bool {
        match self.panel {
            Some(Panel::Hierarchy) if self.in_properties => self.in_properties = false,
            Some(Panel::Hierarchy) if !self.hierarchy.filter.text.is_empty() => {
                self.hierarchy.filter = Field::default()
            }
            Some(_) => self.show(None),
            None if self.is_playing => self.command = Some(Command::TogglePlay),
            None if self.is_flying => self.is_flying = false,
            None => self.select(world, Selection::default()),
        }
        true
    }

    fn shortcut(&mut self, stroke: &Stroke, world: &mut World, view: &Viewport) -> Result<bool> {
        match (stroke.control, stroke.letter(), stroke.key) {
            (true, Some('z'), _) if !stroke.shift => self.undo(world),
            (true, Some('y' | 'z'), _) => self.redo(world),
            _ if stroke.repeat => return Ok(false),
            (true, Some('d'), _) => self.duplicate(world)?,
            (true, ..) => return Ok(!matches!(stroke.key, Key::ControlLeft | Key::ControlRight)),
            (_, Some('a'), _) if stroke.shift && !self.is_flying() => self.dialog = Some(Dialog::Objects),
            (_, Some('l'), _) => self.dialog = Some(Dialog::Lights { is_held: false }),
            (_, _, Key::KeypadMultiply) => self.dialog = Some(Dialog::Lights { is_held: true }),
            (_, Some('g'), _) => self.grab(world, Tool::Move, stroke.alt)?,
            (_, Some('r'), _) => self.grab(world, Tool::Rotate, stroke.alt)?,
            (_, Some('t'), _) => self.grab(world, Tool::Scale, stroke.alt)?,
            (_, Some('f'), _) => self.frame_selection(world, view)?,
            (_, _, Key::End) => self.snap_to_ground(world)?,
            (_, _, Key::Delete) => self.delete(world)?,
            _ if stroke.is_enter() => self.pick(world, view, view.size / 2.0),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn press_in_tree(&mut self, stroke: &Stroke, world: &mut World) -> bool {
        let tree = &mut self.hierarchy;
        tree.refresh(&world.level);
        let page = tree.page.max(2) as isize - 1;
        match stroke.key {
            Key::Up => tree.move_by(-1),
            Key::Down => tree.move_by(1),
            Key::PageUp => tree.move_by(-page),
            Key::PageDown => tree.move_by(page),
            _ if stroke.is_enter() => {
                tree.is_typing = false;
                self.select_row(world, false);
            }
            Key::Escape => (tree.filter, tree.is_typing) = (Field::default(), false),
            Key::Tab => tree.is_typing = false,
            _ if tree.is_typing => tree.filter.press(stroke),
            Key::Home => tree.move_by(isize::MIN),
            Key::End if stroke.control => tree.move_by(isize::MAX),
            Key::Left => tree.fold(),
            Key::Right => tree.unfold(),
            Key::Space => self.select_row(world, true),
            _ => return false,
        }
        true
    }

    /// Selects the cursor's row, or with `toggles`, adds it to the selection or takes it out.
    fn select_row(&mut self, world: &World, toggles: bool) {
        let level = &world.level;
        let selection = match self.hierarchy.item() {
            Some(Item::Node(id)) if toggles => {
                let others = self.selection.nodes.iter().copied().filter(|other| other != id);
                Selection::new(level, others.chain((!self.selection.contains(*id)).then_some(*id)))
            }
            Some(Item::Node(id)) => Selection::new(level, [*id]),
            Some(Item::Header(Section::Group(name))) => Selection::of_group(level, name),
            Some(Item::Header(_)) => {
                let under = self.hierarchy.rows[self.hierarchy.cursor + 1..].iter();
                Selection::new(
                    level,
                    under.map_while(|row| if let Item::Node(id) = row.item { Some(id) } else { None }),
                )
            }
            None => return,
        };
        self.selection = selection.into();
    }

    fn press_in_properties(&mut self, stroke: &Stroke, world: &mut World) -> Result<bool> {
        let rows = properties::rows(&world.level, &self.selection);
        let outcome = self.properties.press(stroke, &rows, &mut world.level)?;
        if let Outcome::Set { label, repeats } = outcome {
            let label = format!("set the {label} of {}", self.selection.label(&world.level));
            if repeats {
                world.level.commit_repeated(&label);
            } else {
                world.level.commit(&label);
            }
            self.refresh_selection(world);
        }
        Ok(!matches!(outcome, Outcome::Unhandled))
    }

    /// Gives a key to a dialog, which is put back unless the key ends it.
    fn answer(&mut self, mut dialog: Dialog, stroke: &Stroke, world: &mut World, view: &Viewport) -> Result<bool> {
        let (digit, letter) = (stroke.digit().filter(|_| !stroke.repeat), stroke.letter().filter(|_| !stroke.repeat));
        match (&mut dialog, digit, letter) {
            (Dialog::Restore { .. }, _, Some('r')) => self.command = Some(Command::Restore),
            (Dialog::Restore { .. }, ..) if stroke.key == Key::Delete && !stroke.repeat => {
                self.command = Some(Command::DiscardAutosave)
            }
            (Dialog::Restore { .. }, ..) if stroke.key == Key::Escape => self.command = Some(Command::KeepAutosave),
            (Dialog::Restore { .. }, ..) if self.is_scripted => return self.press(stroke, world, view),
            (dialog, ..) if stroke.key == Key::Escape => self.cancel(dialog, world),
            (Dialog::Lights { is_held }, Some(digit @ 1..=5), _) => {
                self.add_light(world, LampKind::ALL.get(digit - 1).copied());
                self.dialog = is_held.then_some(Dialog::Lights { is_held: true });
            }
            (Dialog::Lights { .. }, _, Some('l')) => {}
            (Dialog::Objects, Some(digit @ 1..=3), _) => {
                let shape = Primitive::ALL[digit - 1];
                self.add_object(world, shape.source()?, shape.name())?;
            }
            (Dialog::Objects, Some(4), _) => self.dialog = Some(Dialog::Import(Field::default())),
            (Dialog::Import(field), ..) if stroke.is_enter() => {
                self.import(world, &field.text.clone()).inspect_err(|_| self.dialog = Some(dialog))?;
            }
            (Dialog::SaveAs { name, then_quit }, ..) if stroke.is_enter() => {
                self.save_as(world, &name.text.clone(), *then_quit).inspect_err(|_| self.dialog = Some(dialog))?;
            }
            (Dialog::Overwrite { path, then_quit }, _, Some('y')) => self.write(world, path, *then_quit)?,
            (Dialog::Changed { .. }, _, Some('r')) => self.command = Some(Command::Reload),
            (Dialog::Changed { path, then_quit }, _, Some('o')) => self.write(world, path, *then_quit)?,
            (Dialog::Changed { then_quit, .. }, _, Some('a')) => self.save(world, true, *then_quit)?,
            (Dialog::Quit, _, Some('s' | 'y')) => self.save(world, false, true)?,
            (Dialog::Quit, _, Some('d' | 'n')) => self.command = Some(Command::Quit),
            (Dialog::Overwrite { .. }, _, Some('n')) => {}
            (Dialog::Grab(grab), ..) if stroke.is_enter() => self.finish_grab(grab, world),
            (open, ..) => {
                let is_taken = match open {
                    Dialog::Grab(grab) => grab.press(stroke, view) || stroke.control,
                    Dialog::Import(field) | Dialog::SaveAs { name: field, .. } => {
                        field.press(stroke);
                        true
                    }
                    _ => true,
                };
                self.dialog = Some(dialog);
                return Ok(is_taken);
            }
        }
        Ok(true)
    }

    pub(super) fn cancel(&mut self, dialog: &Dialog, world: &mut World) {
        if let Dialog::Grab(_) = dialog {
            world.level.roll_back();
        }
    }

    fn click(
        &mut self,
        button: MouseButton,
        pressed: bool,
        pixel: Vec2,
        world: &mut World,
        view: &Viewport,
    ) -> Result<bool> {
        if self.is_playing {
            return Ok(pressed && self.panel == Some(Panel::Console));
        }
        let grab = self.dialog.take_if(|dialog| pressed && matches!(dialog, Dialog::Grab(_)));
        match (grab, button) {
            (Some(Dialog::Grab(mut grab)), MouseButton::Left) => self.finish_grab(&mut grab, world),
            (Some(grab), _) => self.cancel(&grab, world),
            (None, MouseButton::Right) => self.is_steering = pressed,
            (None, MouseButton::Left) if pressed && self.dialog.is_none() && self.is_flying() => {
                self.pick(world, view, view.size / 2.0);
            }
            (None, MouseButton::Left) if pressed && self.dialog.is_none() => self.click_at(pixel, world, view),
            _ => {}
        }
        Ok(true)
    }

    fn click_at(&mut self, pixel: Vec2, world: &mut World, view: &Viewport) {
        let (cell, areas) = (view.cell_at(pixel), &self.areas);
        let (is_in_panel, tree, form) = (areas.panels.iter().any(|panel| panel.contains(cell)), areas.tree, areas.form);
        self.show(self.panel);
        if tree.contains(cell) && self.hierarchy.top + usize::from(cell.y - tree.y) < self.hierarchy.rows.len() {
            (self.hierarchy.cursor, self.in_properties) = (self.hierarchy.top + usize::from(cell.y - tree.y), false);
            self.select_row(world, false);
        } else if form.contains(cell) {
            self.in_properties = self.panel == Some(Panel::Hierarchy);
            let clicked = if self.in_properties { &mut self.properties } else { &mut self.settings };
            clicked.cursor = clicked.top + usize::from(cell.y - form.y);
        } else if !is_in_panel {
            self.pick(world, view, pixel);
        }
    }

    fn scroll(&mut self, notches: f32) -> bool {
        let rows = (notches * 3.0).round() as isize;
        match self.panel {
            Some(Panel::Console) => self.console.scroll_by(rows),
            Some(Panel::Hierarchy) if !self.is_flying() => self.hierarchy.move_by(-rows),
            _ => return false,
        }
        true
    }
}
