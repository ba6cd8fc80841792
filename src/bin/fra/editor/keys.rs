//! Who gets each key: a dialog, then a field, then the panel, then the level.

use anyhow::Result;
use fra::Key;

use super::additions::ADDITIONS;
use super::chooser::Chooser;
use super::field::Field;
use super::form::Outcome;
use super::handles::Tool;
use super::hierarchy::{Item, Section};
use super::{Command, Dialog, Editor, Input, Panel, Selection, Stroke, Viewport, properties, settings};
use crate::level::component::Fields;
use crate::level::{LampKind, Primitive};
use crate::paths::SCENES;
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
            Input::Motion { position, delta } => Ok(self.move_mouse(position, delta, view)),
            Input::Button { button, pressed, position, shift } => {
                self.cursor = position;
                Ok(self.click(button, pressed, shift, world, view))
            }
            Input::Pad(..) => Ok(false),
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
    pub(super) fn field(&mut self) -> Option<&mut Field> {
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
        } else if matches!(letter, '[' | ']') && self.dialog.is_none() && !self.is_playing {
            self.step = (self.step * if letter == '[' { 0.5 } else { 2.0 }).clamp(1.0 / 128.0, 1024.0);
            self.hint(&format!("the grid's step is {} m", self.step));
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
        if stroke.key == Key::Escape && self.is_playing && self.panel.is_none() && world.controls.is_bound(Key::Escape)
        {
            return Ok(false);
        }
        if stroke.key == Key::Escape && (!is_typing || self.panel == Some(Panel::Console)) {
            return Ok(stroke.repeat || self.escape(world));
        }
        let is_taken = match self.panel {
            Some(Panel::Console) => {
                self.command = self.console.press(stroke).map(Command::RunLua);
                true
            }
            Some(Panel::Settings) => self.press_in_settings(stroke, world)?,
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

    pub(super) fn show(&mut self, panel: Option<Panel>) {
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
            (true, Some('p'), _) => self.reparent(world, false)?,
            (true, ..) => return Ok(!matches!(stroke.key, Key::ControlLeft | Key::ControlRight)),
            (_, Some('a'), _) if stroke.shift && !self.is_flying() => self.dialog = Some(Dialog::Objects),
            (_, Some('p'), _) if stroke.alt => self.reparent(world, true)?,
            (_, Some('n'), _) if stroke.shift => self.shows_grid = !self.shows_grid,
            (_, Some('n'), _) => {
                self.is_snapping = !self.is_snapping;
                self.hint(
                    &self
                        .snap()
                        .map_or("snapping is off".into(), |step| format!("snapping to {step} m, 15° and tenths")),
                );
            }
            (_, Some('l'), _) => self.dialog = Some(Dialog::Lights { is_held: false }),
            (_, _, Key::KeypadMultiply) => self.dialog = Some(Dialog::Lights { is_held: true }),
            (_, Some('g'), _) => self.grab(world, Tool::Move, stroke.alt)?,
            (_, Some('r'), _) => self.grab(world, Tool::Rotate, stroke.alt)?,
            (_, Some('t'), _) => self.grab(world, Tool::Scale, stroke.alt)?,
            (_, Some('f'), _) => self.frame_selection(world, view)?,
            (_, _, Key::End) => self.snap_to_ground(world)?,
            (_, _, Key::Delete) => self.delete(world)?,
            _ if stroke.is_enter() => self.pick(world, view, view.size / 2.0, stroke.shift),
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
    pub(super) fn select_row(&mut self, world: &World, toggles: bool) {
        let level = &world.level;
        let selection = match self.hierarchy.item().cloned().as_ref() {
            Some(Item::Node(id)) if toggles => self.toggled(world, *id),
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

    fn press_in_settings(&mut self, stroke: &Stroke, world: &mut World) -> Result<bool> {
        let (mut look, before) = (self.rendering.clone(), self.rendering.fields());
        let outcome = self.settings.press(stroke, &settings::rows(&self.rendering, world.level.path()), &mut look)?;
        let changed: Fields = look.fields().into_iter().filter(|(name, value)| before[name] != *value).collect();
        let assets = &mut world.services.borrow_mut().assets;
        for (name, value) in &changed {
            self.rendering.clone().set(name, value)?;
            match name.as_str() {
                "color_table" => drop(assets.color_table(&look.color_table)?),
                "environment_map" => assets.check_map(&look.environment_map)?,
                _ => {}
            }
        }
        self.rendering = look;
        if let (Outcome::Set { label, repeats }, false) = (&outcome, changed.is_empty()) {
            world.level.edit_look(changed.clone());
            match (self.is_playing, repeats) {
                (true, _) => self.look_edits.extend(changed),
                (_, true) => world.level.commit_repeated(&format!("set the look's {label}")),
                _ => _ = world.level.commit(&format!("set the look's {label}")),
            }
        }
        Ok(!matches!(outcome, Outcome::Unhandled))
    }

    fn press_in_properties(&mut self, stroke: &Stroke, world: &mut World) -> Result<bool> {
        let rows = properties::rows(world, &self.selection);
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
            (Dialog::Create(_), ..) if stroke.key == Key::Escape => self.command = Some(Command::Quit),
            (dialog, ..) if stroke.key == Key::Escape => self.cancel(dialog, world),
            (Dialog::Lights { is_held }, Some(digit @ 1..=5), _) => {
                self.add_light(world, LampKind::ALL.get(digit - 1).copied());
                self.dialog = is_held.then_some(Dialog::Lights { is_held: true });
            }
            (Dialog::Lights { .. }, _, Some('l')) => {}
            (Dialog::Objects, Some(digit @ 1..=3), _) => {
                let shape = Primitive::ALL[digit - 1];
                self.add_object(world, shape.source()?, shape.name(), |_| {})?;
            }
            (Dialog::Objects, Some(4), _) => {
                self.dialog =
                    Some(Dialog::Import(Field::default().choosing(Some(Chooser::new(world.level.path(), SCENES)))));
            }
            (Dialog::Objects, _, Some(key)) if let Some((_, name, _)) = ADDITIONS.iter().find(|it| it.0 == key) => {
                self.add_special(world, name, view.camera.fov_y)?;
            }
            (Dialog::Create(path), ..) if letter == Some('y') || stroke.is_enter() => {
                self.write(world, &path.clone(), false).inspect_err(|_| self.dialog = Some(dialog))?;
            }
            (Dialog::Create(_), _, Some('n')) => self.command = Some(Command::Quit),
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
}
