//! What the keys do to the level. Each action is one undo step, and says what it did.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result, ensure};
use fra::glam::{Vec2, Vec3};

use super::grab::Grab;
use super::handles::Tool;
use super::hierarchy::{Item, Section};
use super::{Dialog, Editor, Selection, Viewport, markers};
use crate::level::{LampKind, Node, NodeId, Source};
use crate::paths::near;
use crate::player::World;

/// How far ahead a new object goes when there is no surface to put it on, in metres.
const AHEAD: f32 = 5.0;

impl Editor {
    pub(super) fn select(&mut self, world: &World, selection: Selection) {
        let group = selection.group.as_deref().map(|group| Item::Header(Section::Group(group.into())));
        if let Some(item) = group.or(selection.tops.first().copied().map(Item::Node)) {
            self.hierarchy.reveal(&world.level, &item);
        }
        self.in_properties &= !selection.is_empty();
        self.selection = selection.into();
    }

    pub fn refresh_selection(&mut self, world: &World) {
        self.selection = self.selection.refreshed(&world.level).into();
        self.in_properties &= !self.selection.is_empty();
    }

    fn selected(&self) -> Result<Vec<NodeId>> {
        ensure!(!self.selection.is_empty(), "nothing is selected: click an object, or press Enter on a row of F3");
        Ok(self.selection.tops.clone())
    }

    /// Makes an undo step of what has changed, under a label such as "move crate".
    pub(super) fn commit(&mut self, world: &mut World, verb: &str) {
        let label = format!("{verb} {}", self.selection.label(&world.level));
        if world.level.commit(&label) {
            self.succeed(label);
        }
        self.refresh_selection(world);
    }

    /// The selection with one more node, or without it if it has it.
    pub(super) fn toggled(&mut self, world: &World, id: NodeId) -> Selection {
        self.active = Some(id);
        let others = self.selection.nodes.iter().copied().filter(|other| *other != id);
        Selection::new(&world.level, others.chain((!self.selection.contains(id)).then_some(id)))
    }

    /// Hangs the selection from the last one that joined it, or with `frees` from nothing.
    pub(super) fn reparent(&mut self, world: &mut World, frees: bool) -> Result<()> {
        let parent = self.active.filter(|id| !frees && self.selection.contains(*id));
        let children: Vec<_> = self.selection.nodes.iter().copied().filter(|id| Some(*id) != parent).collect();
        ensure!(
            frees || parent.is_some() && !children.is_empty(),
            "select the children, and then with Shift their parent"
        );
        self.selected()?;
        world.level.set_parent(&children, parent)?;
        self.select(world, Selection::new(&world.level, children));
        self.commit(world, if frees { "unparent" } else { "parent" });
        Ok(())
    }

    /// Makes an undo step of what F2 has changed during a game.
    pub fn keep_look_edits(&mut self, world: &mut World) {
        if !self.look_edits.is_empty() {
            world.level.edit_look(std::mem::take(&mut self.look_edits));
            world.level.commit("set the look");
        }
    }

    /// Selects what has its marker at a pixel, or else the object there.
    pub(super) fn pick(&mut self, world: &mut World, view: &Viewport, pixel: Vec2, adds: bool) {
        let (from, direction) = view.ray(pixel);
        let light = markers::at(world, view, from, direction).filter(|_| self.is_editing());
        let object = world.cast_ray(from, direction, f32::MAX).map(|hit| world.level.mover(hit.node));
        let selection = match light.or(object) {
            Some(id) if adds => self.toggled(world, id),
            None if adds => return,
            found => Selection::new(&world.level, found),
        };
        self.select(world, selection);
        if !self.selection.is_empty() {
            self.hint(&self.selection.label(&world.level));
        }
    }

    pub(super) fn frame_selection(&mut self, world: &mut World, view: &Viewport) -> Result<()> {
        let bounds = world.bounds(&self.selected()?).context("the selection is nowhere")?;
        let radius = Some(bounds.half_extents().length()).filter(|radius| *radius > 0.0).unwrap_or(1.0);
        let distance = (radius * 1.3 / (view.camera.fov_y / 2.0).sin()).max(radius + view.camera.z_near * 2.0);
        world.eye.position = bounds.center() - world.eye.forward() * distance;
        Ok(())
    }

    /// The surface in the middle of the view with its normal, or a point ahead.
    pub(super) fn spot_ahead(&self, world: &mut World) -> (Vec3, Option<Vec3>) {
        let (from, direction) = (world.eye.position, world.eye.forward());
        let hit = world.cast_ray(from, direction, (AHEAD * 8.0).max(from.length() * 2.0));
        let (spot, normal) = (hit.map_or(from + direction * AHEAD, |hit| hit.position), hit.map(|hit| hit.normal));
        let snap = self.snap().filter(|_| normal.is_none_or(|normal| normal.y > 0.99));
        (snap.map_or(spot, |step| ((spot / step).round() * step).with_y(spot.y)), normal)
    }

    /// Adds a light for the selection or the middle of the view. With no kind, it is the McCandless rig.
    pub(super) fn add_light(&mut self, world: &mut World, kind: Option<LampKind>) {
        let meshes: Vec<_> =
            self.selection.all.iter().copied().filter(|id| world.level.links(*id).mesh.is_some()).collect();
        let (subject, radius) = match world.bounds(&meshes).filter(|bounds| bounds.extents() != Vec3::ZERO) {
            Some(bounds) => (bounds.center(), bounds.half_extents().length()),
            None => {
                let (spot, _) = self.spot_ahead(world);
                (spot, (spot.distance(world.eye.position) / 8.0).max(0.01))
            }
        };
        let (level, eye) = (&mut world.level, world.eye.position);
        let selection = if let Some(kind) = kind {
            let light = level.add_light(kind, subject, radius, eye);
            Selection::new(level, [light])
        } else {
            let group = level.add_mccandless_rig(subject, radius, eye);
            Selection::of_group(level, &group)
        };
        self.select(world, selection);
        self.commit(world, "add");
    }

    pub(super) fn add_object(
        &mut self,
        world: &mut World,
        source: Source,
        name: &str,
        dress: impl FnOnce(&mut Node),
    ) -> Result<()> {
        world.stage.upload(&source)?;
        let (spot, normal) = self.spot_ahead(world);
        let node = world.level.import(source, name, spot)?;
        world.level.edit(node, dress);
        world.level.number_names(&[node]);
        if let Some(bounds) = world.bounds(&[node]).filter(|_| normal.is_some()) {
            // A plane must not lie exactly in the floor.
            let clearance = if bounds.extents().y == 0.0 { 0.01 } else { 0.0 };
            world.level.shift(node, Vec3::Y * (spot.y - bounds.mins.y + clearance));
        }
        self.select(world, Selection::new(&world.level, [node]));
        self.commit(world, "add");
        Ok(())
    }

    pub(super) fn import(&mut self, world: &mut World, typed: &str) -> Result<()> {
        let path = near(world.level.path(), typed, std::path::Path::exists);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let added = Source::open(&path).and_then(|source| self.add_object(world, source, &name, |_| {}));
        added.inspect_err(|_| crate::terminal::note_failure())
    }

    pub(super) fn duplicate(&mut self, world: &mut World) -> Result<()> {
        let level = &mut world.level;
        let copies = level.duplicate(&self.selected()?);
        level.number_names(&copies);
        let selection = match &self.selection.group {
            // A whole group's copy is a group of its own, or the two could not be told apart.
            Some(group) => {
                let name = level.unused_group(group);
                for id in level.subtrees(&copies) {
                    level.edit(id, |node| {
                        node.group = if node.group == *group { name.clone() } else { node.group.clone() }
                    });
                }
                Selection::of_group(level, &name)
            }
            None => Selection::new(level, copies),
        };
        self.commit(world, "duplicate");
        self.select(world, selection);
        Ok(())
    }

    pub(super) fn delete(&mut self, world: &mut World) -> Result<()> {
        world.level.delete(&self.selected()?)?;
        self.commit(world, "delete");
        Ok(())
    }

    /// Each selected object comes to rest on what is under it. A group keeps its shape, and falls as one.
    pub(super) fn snap_to_ground(&mut self, world: &mut World) -> Result<()> {
        let (nodes, ignored) = (self.selected()?, HashSet::from_iter(self.selection.all.iter().copied()));
        let rises: Vec<_> = nodes.iter().map(|node| world.rise_to_ground(*node, &ignored)).collect();
        let highest =
            rises.iter().flatten().copied().reduce(f32::max).context("there is no ground under the selection")?;
        for (node, rise) in nodes.into_iter().zip(rises) {
            let rise = if self.selection.group.is_some() { highest } else { rise.unwrap_or(0.0) };
            world.level.shift(node, Vec3::Y * rise);
        }
        self.commit(world, "snap");
        Ok(())
    }

    pub(super) fn grab(&mut self, world: &mut World, tool: Tool, whole_group: bool) -> Result<()> {
        let (nodes, level) = (self.selected()?, &world.level);
        if whole_group {
            let grouped = nodes.into_iter().filter_map(level.nearest(|id| !level.node(id).group.is_empty()));
            let groups: BTreeSet<_> = grouped.map(|id| &level.node(id).group).collect();
            let first = groups.first().with_context(|| format!("{} is in no group", self.selection.label(level)))?;
            let members = Selection::new(level, groups.iter().flat_map(|group| level.names().members(group)));
            self.select(world, Selection { group: (groups.len() == 1).then(|| first.to_string()), ..members });
        }
        self.dialog = Some(Dialog::Grab(Grab::new(tool, &world.level, self.selection.tops.clone(), self.snap())));
        Ok(())
    }

    pub(super) fn finish_grab(&mut self, grab: &mut Grab, world: &mut World) {
        grab.apply(&mut world.level);
        self.commit(world, grab.verb());
    }

    pub(super) fn undo(&mut self, world: &mut World) {
        match world.level.undo() {
            Some(label) => self.succeed(format!("undo: {label}")),
            None => self.hint("nothing to undo"),
        }
        self.refresh_selection(world);
    }

    pub(super) fn redo(&mut self, world: &mut World) {
        match world.level.redo() {
            Some(label) => self.succeed(format!("redo: {label}")),
            None => self.hint("nothing to redo"),
        }
        self.refresh_selection(world);
    }
}
