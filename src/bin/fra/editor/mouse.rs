//! What the mouse does: selecting, dragging handles, and scrolling.

use fra::MouseButton;
use fra::glam::Vec2;

use super::grab::Grab;
use super::{Dialog, Editor, Panel, Viewport, handles};
use crate::player::World;

impl Editor {
    /// Gives whether it was the editor's.
    pub(super) fn move_mouse(&mut self, position: Vec2, delta: Vec2, view: &Viewport) -> bool {
        self.cursor = position;
        let Some(Dialog::Grab(grab)) = &mut self.dialog else { return false };
        grab.drag(position, delta, view);
        true
    }

    pub(super) fn click(
        &mut self,
        button: MouseButton,
        pressed: bool,
        adds: bool,
        world: &mut World,
        view: &Viewport,
    ) -> bool {
        if self.is_playing {
            return pressed && self.panel == Some(Panel::Console);
        }
        // A handle is held, and what a key has grabbed waits for a click.
        let grab = self
            .dialog
            .take_if(|it| matches!(it, Dialog::Grab(grab) if pressed || grab.is_held() && button == MouseButton::Left));
        match (grab, button) {
            (Some(Dialog::Grab(mut grab)), MouseButton::Left) => self.finish_grab(&mut grab, world),
            (Some(grab), _) => self.cancel(&grab, world),
            (None, MouseButton::Right) => self.is_steering = pressed,
            (None, MouseButton::Left) if pressed && self.dialog.is_none() && self.is_flying() => {
                self.pick(world, view, view.size / 2.0, adds);
            }
            (None, MouseButton::Left) if pressed && self.dialog.is_none() => {
                self.click_at(self.cursor, adds, world, view)
            }
            _ => {}
        }
        true
    }

    fn click_at(&mut self, pixel: Vec2, adds: bool, world: &mut World, view: &Viewport) {
        let (cell, areas) = (view.cell_at(pixel), &self.areas);
        let (is_in_panel, tree, form) = (areas.panels.iter().any(|panel| panel.contains(cell)), areas.tree, areas.form);
        let handles = handles::all(&world.level, &self.selection.tops, view);
        self.show(self.panel);
        if tree.contains(cell) && self.hierarchy.top + usize::from(cell.y - tree.y) < self.hierarchy.rows.len() {
            (self.hierarchy.cursor, self.in_properties) = (self.hierarchy.top + usize::from(cell.y - tree.y), false);
            self.select_row(world, adds);
        } else if form.contains(cell) {
            self.in_properties = self.panel == Some(Panel::Hierarchy);
            let clicked = if self.in_properties { &mut self.properties } else { &mut self.settings };
            clicked.cursor = clicked.top + usize::from(cell.y - form.y);
        } else if let Some(index) = handles::at(&handles, view, pixel).filter(|_| !is_in_panel && !adds) {
            let grab = Grab::new(handles[index].tool, &world.level, self.selection.tops.clone(), self.snap());
            self.dialog = Some(Dialog::Grab(grab.by_handle(&handles[index], pixel)));
        } else if !is_in_panel {
            self.pick(world, view, pixel, adds);
        }
    }

    pub(super) fn scroll(&mut self, notches: f32) -> bool {
        let rows = (notches * 3.0).round() as isize;
        match self.panel {
            Some(Panel::Console) => self.console.scroll_by(rows),
            Some(Panel::Hierarchy) if !self.is_flying() => self.hierarchy.move_by(-rows),
            _ => return false,
        }
        true
    }
}
