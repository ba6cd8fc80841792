//! Adding, copying, deleting and moving nodes. Each call is part of the next commit.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use fra::glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

use super::source::{NodeOutline, Outline, Source};
use super::{
    Level, Links, Node, NodeId, Origin, Paint, PaintId, Part, Placed, Primitive, Skin, Surface, Transform, json,
};

impl Level {
    /// Adds a node that comes from no file.
    pub fn add(&mut self, node: Node) -> NodeId {
        self.attach(node, Links::default())
    }

    /// Adds a file's scene, and gives the one node that holds it all.
    pub fn import(&mut self, source: Source, name: &str, position: Vec3) -> Result<NodeId> {
        let outline: Outline = source.parse()?;
        let is_one_plain_node = matches!(&outline.nodes[..], [only] if only.transform() == Transform::IDENTITY)
            && source.model.roots().eq([0])
            && source.model.clips().is_empty();
        let holder = (!is_one_plain_node).then(|| self.add(Node::new(name, Transform::IDENTITY)));
        let first = self.nodes.len();
        self.add_part(source, &outline, holder);
        for id in first..self.nodes.len() {
            self.record_as_new(id);
        }
        let top = holder.unwrap_or(first);
        self.edit(top, |node| (node.name, node.transform.translation) = (name.to_owned(), position));
        Ok(top)
    }

    /// Adds a shape that shares its mesh and material with all others spawned like it.
    pub fn spawn(&mut self, shape: Primitive) -> Result<NodeId> {
        if !self.templates.contains_key(&shape) {
            let template = self.import(shape.source()?, shape.name(), Vec3::ZERO)?;
            self.delete(&[template])?;
            self.templates.insert(shape, template);
        }
        let template = self.templates[&shape];
        Ok(self.attach(Node { present: true, ..self.nodes[template].clone() }, self.links[template].clone()))
    }

    pub(super) fn add_part(&mut self, source: Source, outline: &Outline, holder: Option<NodeId>) {
        let (part, first_node, model) = (self.parts.len(), self.nodes.len(), source.model.clone());
        let (first_paint, first_skin) = (self.paints.len(), self.skins.len());
        let loaded = outline.nodes.iter().map(NodeOutline::transform).collect();
        self.parts.push(Part { source, first_node, holder, loaded, animated: outline.animated().into() });

        let materials = json::items(&outline.materials);
        let listed = materials.iter().enumerate().map(|(index, material)| (Some(index), material));
        self.paints.extend(listed.chain([(None, &Value::Null)]).map(|(index, material)| {
            let surface = Surface::read(material);
            Paint { loaded: surface.clone(), surface, part, index, is_copy: false }
        }));
        self.skins.extend(model.skins().iter().enumerate().map(|(index, skin)| Skin {
            origin: Origin { part, index },
            joints: skin.joints().iter().map(|joint| first_node + joint).collect(),
            skeleton: json::index(&outline.skins[index]["skeleton"]).and_then(|node| first_node.checked_add(node)),
        }));

        for (index, (node, written)) in model.nodes().iter().zip(&outline.nodes).enumerate() {
            let primitives = node.mesh().into_iter().flat_map(|mesh| model.meshes()[mesh].primitives());
            let state = Node {
                group: written.group().to_owned(),
                lamp: written.lamp(outline.lights()),
                paints: primitives
                    .map(|primitive| first_paint + primitive.material().unwrap_or(materials.len()))
                    .collect(),
                present: node.in_scene(),
                visible: written.is_visible(),
                ..Node::new(written.name(), self.parts[part].loaded[index])
            };
            let links = Links {
                parent: node.parent().map(|parent| first_node + parent).or(holder),
                children: model.children(index).map(|child| first_node + child).collect(),
                origin: Some(Origin { part, index }),
                mesh: node.mesh(),
                is_camera: !written.camera.is_null(),
                skin: node.skin().map(|skin| first_skin + skin),
                elsewhere: !node.in_scene(),
            };
            self.push(state, links);
        }

        let mut pending: Vec<_> = model.roots().map(|root| first_node + root).collect();
        self.siblings_mut(holder).extend(&pending);
        while let Some(id) = pending.pop() {
            self.placed[id] = self.placement_of(id);
            pending.extend(&self.links[id].children);
        }
        self.outline_revision += 1;
    }

    fn push(&mut self, node: Node, links: Links) -> NodeId {
        self.nodes.push(node);
        self.links.push(links);
        self.poses.push(None);
        self.placed.push(Placed { world: Affine3A::IDENTITY, visible: false, solid: false });
        self.nodes.len() - 1
    }

    fn siblings_mut(&mut self, parent: Option<NodeId>) -> &mut Vec<NodeId> {
        parent.map_or(&mut self.roots, |parent| &mut self.links[parent].children)
    }

    fn attach(&mut self, node: Node, links: Links) -> NodeId {
        let parent = links.parent;
        let id = self.push(node, links);
        self.siblings_mut(parent).push(id);
        self.placed[id] = self.placement_of(id);
        self.record_as_new(id);
        id
    }

    fn record_as_new(&mut self, id: NodeId) {
        self.history.open.nodes.insert(id, Node { present: false, ..self.nodes[id].clone() });
        self.changes.nodes.insert(id);
        self.outline_revision += 1;
    }

    /// Copies nodes with all that is under them, and gives the copies of the topmost. Clips move no copy.
    pub fn duplicate(&mut self, ids: &[NodeId]) -> Vec<NodeId> {
        let mut copies = HashMap::new();
        let originals = self.subtrees(ids);
        for id in &originals {
            let parent = self.links[*id].parent.map(|parent| *copies.get(&parent).unwrap_or(&parent));
            let links = Links { parent, children: Vec::new(), ..self.links[*id].clone() };
            copies.insert(*id, self.attach(self.nodes[*id].clone(), links));
        }
        // A skeleton that was copied whole moves the copied meshes.
        let mut skins = HashMap::new();
        for copy in originals.iter().map(|id| copies[id]) {
            let Some(skin) = self.links[copy].skin else { continue };
            let Skin { origin, joints, skeleton } = &self.skins[skin];
            if let Some(joints) = joints.iter().map(|joint| copies.get(joint).copied()).collect() {
                let skeleton = skeleton.map(|skeleton| *copies.get(&skeleton).unwrap_or(&skeleton));
                let copied = Skin { origin: *origin, joints, skeleton };
                self.links[copy].skin = Some(*skins.entry(skin).or_insert_with(|| {
                    self.skins.push(copied);
                    self.skins.len() - 1
                }));
            }
        }
        self.topmost(ids).iter().map(|id| copies[id]).collect()
    }

    /// Deletes nodes with all that is under them, unless that takes a joint from a mesh that stays.
    pub fn delete(&mut self, ids: &[NodeId]) -> Result<()> {
        let doomed = self.subtrees(ids);
        if !self.skins.is_empty() {
            let gone: HashSet<_> = doomed.iter().collect();
            for (id, links) in self.links.iter().enumerate() {
                if let Some(skin) = links.skin
                    && (self.nodes[id].present || links.elsewhere)
                    && !gone.contains(&id)
                    && let Some(joint) = self.skins[skin].joints.iter().find(|joint| gone.contains(joint))
                {
                    bail!("{} is a joint of {}, which must be deleted first", self.label(*joint), self.label(id));
                }
            }
        }
        doomed.into_iter().for_each(|id| self.edit(id, |node| node.present = false));
        Ok(())
    }

    /// Gives each of the nodes a name that no other has, by a number at its end.
    pub fn number_names(&mut self, ids: &[NodeId]) {
        let renamed: HashSet<_> = ids.iter().collect();
        let others = self.ids().filter(|id| !renamed.contains(id));
        let mut taken: HashSet<_> = others.map(|id| self.nodes[id].name.clone()).collect();
        let mut last_numbers = HashMap::new();
        for id in ids {
            let mut name = self.nodes[*id].name.clone();
            let numbered = name.rsplit_once('.').filter(|(_, digits)| digits.parse::<u32>().is_ok());
            let stem = numbered.map_or(&*name, |(stem, _)| stem).to_owned();
            let number = last_numbers.entry(stem.clone()).or_insert(0);
            while !name.is_empty() && !taken.insert(name.clone()) {
                *number += 1;
                name = format!("{stem}.{number:03}");
            }
            self.edit(*id, |node| node.name = name);
        }
    }

    /// A group's name with the lowest number that is free.
    pub fn unused_group(&self, name: &str) -> String {
        let taken: HashSet<_> = self.ids().map(|id| &self.nodes[id].group).collect();
        (1..).map(|number| format!("{name}_{number}")).find(|name| !taken.contains(name)).expect("numbers never end")
    }

    /// Gives the nodes copies of those of their materials that `wanted` picks, shared only among them.
    /// Gives the copy of each.
    pub fn split_paints(&mut self, ids: &[NodeId], wanted: impl Fn(PaintId) -> bool) -> HashMap<PaintId, PaintId> {
        let mut copies = HashMap::new();
        for id in ids {
            let mut paints = self.nodes[*id].paints.clone();
            for paint in paints.iter_mut().filter(|paint| wanted(**paint)) {
                *paint = *copies.entry(*paint).or_insert_with(|| {
                    let original = &self.paints[*paint];
                    let (surface, loaded) = (original.surface.clone(), original.loaded.clone());
                    self.paints.push(Paint { surface, loaded, is_copy: true, ..*original });
                    self.changes.paints.insert(self.paints.len() - 1);
                    self.paints.len() - 1
                });
            }
            self.edit(*id, |node| node.paints = paints);
        }
        copies
    }

    /// Whether it is the material of primitives that name none. It has to be split off to be changed.
    pub fn is_default_paint(&self, id: PaintId) -> bool {
        self.paints[id].index.is_none() && !self.paints[id].is_copy
    }

    /// Puts a node's origin at a point of the world.
    pub fn set_position(&mut self, id: NodeId, position: Vec3) {
        let translation = self.parent_world(id).inverse().transform_point3(position);
        let pose = self.pose(id);
        self.edit(id, |node| node.transform = Transform { translation, ..pose });
    }

    /// Moves a node by an offset in the world.
    pub fn shift(&mut self, id: NodeId, offset: Vec3) {
        let offset = self.parent_world(id).inverse().transform_vector3(offset);
        self.edit(id, |node| node.transform.translation += offset);
    }

    /// Turns a node about a line of the world.
    pub fn turn(&mut self, id: NodeId, pivot: Vec3, axis: Vec3, angle: f32) {
        let arm = self.position(id) - pivot;
        self.shift(id, Quat::from_axis_angle(axis, angle) * arm - arm);
        let parent = self.parent_world(id);
        // An axis of rotation turns over in a mirror.
        let axis = parent.inverse().transform_vector3(axis) * parent.matrix3.determinant().signum();
        if let Some(axis) = axis.try_normalize() {
            let turn = Quat::from_axis_angle(axis, angle);
            self.edit(id, |node| node.transform.rotation = (turn * node.transform.rotation).normalize());
        }
    }

    /// Scales a node along its own axes, and its distance from a point along the world's.
    pub fn stretch(&mut self, id: NodeId, pivot: Vec3, factors: Vec3) {
        self.shift(id, (self.position(id) - pivot) * (factors - 1.0));
        self.edit(id, |node| node.transform.scale *= factors);
    }

    /// Where a node's origin is in the world.
    pub fn position(&self, id: NodeId) -> Vec3 {
        self.placed[id].world.translation.into()
    }
}
