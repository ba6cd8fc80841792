//! Adding, copying, deleting and moving nodes. Each call is part of the next commit.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use fra::glam::{Quat, Vec3};
use serde_json::Value;

use super::channel::{ClipNodes, clip_nodes};
use super::disk::OnDisk;
use super::extras::{PROP, components_of, look_of};
use super::node::{LevelMaterial, Links, Origin, Part, Skin};
use super::source::{Outline, Source};
use super::{Component, Lamp, Level, MaterialIndex, Node, NodeId, Slot, Surface, Transform, json};

impl Level {
    pub fn new(source: Source) -> Result<Self> {
        let mut level = Self {
            path: source.file.clone(),
            on_disk: OnDisk::of(&source, None),
            look: look_of(&source),
            ..Self::default()
        };
        let outline = source.parse()?;
        level.add_part(source, &outline, None)?;
        Ok(level)
    }

    /// Adds a node that comes from no file.
    pub fn add(&mut self, node: Node) -> NodeId {
        self.make_room();
        self.attach(node, Links::default(), None)
    }

    /// Adds a file's scene, and gives the one node that holds it all.
    pub fn import(&mut self, source: Source, name: &str, position: Vec3) -> Result<NodeId> {
        let outline: Outline = source.parse()?;
        let is_one_plain_node = matches!(source.model.nodes(), [only] if Transform::of(only) == Transform::IDENTITY)
            && source.model.roots().eq([0])
            && source.model.clips().is_empty();
        let has_cameras = !source.model.cameras().is_empty();
        let holder = (!is_one_plain_node).then(|| self.add(Node::new(name, Transform::IDENTITY)));
        let first = self.nodes.len();
        self.add_part(source, &outline, holder)?;
        for id in first..self.nodes.len() {
            self.record_as_new(id);
        }
        let top = holder.unwrap_or(first);
        self.edit(top, |node| (node.name, node.transform.translation) = (name.to_owned(), position));
        if has_cameras || self.nodes[first..].iter().any(|node| node.components.has(Component::Start)) {
            self.set_extra(top, PROP, true.into());
        }
        Ok(top)
    }

    /// Adds a copy of a file's scene, which shares its meshes and materials with all others that have the same `key`.
    pub fn spawn(&mut self, key: &str, name: &str, load: impl FnOnce() -> Result<Source>) -> Result<NodeId> {
        if !self.templates.contains_key(key) {
            let top = self.import(load()?, name, Vec3::ZERO)?;
            self.templates.insert(key.to_owned(), self.subtrees(&[top]));
            self.delete(&[top])?;
        }
        let template = self.templates[key].clone();
        Ok(self.copy(&template)[&template[0]])
    }

    /// Adds what [`Slot::source`] has made, and gives its number among the parts.
    pub fn add_slot_source(&mut self, source: Source) -> Result<usize> {
        let outline = source.parse()?;
        self.add_part(source, &outline, None).map(|()| self.parts.len() - 1)
    }

    /// What a material has in a slot, by its file's name.
    pub fn slot_name(&self, surface: &Surface, slot: Slot) -> String {
        match surface.slots.get(&slot) {
            Some(part) => part.map(|part| self.parts[part].source.name().into_owned()).unwrap_or_default(),
            None => surface.loaded_slots.get(&slot).cloned().unwrap_or_default(),
        }
    }

    fn add_part(&mut self, source: Source, outline: &Outline, holder: Option<NodeId>) -> Result<()> {
        let (part, model) = (self.parts.len(), source.model.clone());
        let components = components_of(&source)?.into();
        let first_node = self.tree.add_model(&model, holder)?;
        let (first_material, first_skin) = (self.materials.len(), self.skins.len());
        let (clips, mut animated) = (clip_nodes(&outline.animations, model.nodes().len()), ClipNodes::new());
        for (index, moved) in clips.iter().flatten().filter(|(_, it)| it.translation || it.rotation || it.scale) {
            animated.entry(*index).and_modify(|all| *all = all.or(*moved)).or_insert(*moved);
        }
        let image_of = |texture: usize| json::index(&outline.textures[texture]["source"]);
        let files: Vec<_> = source.storage.images.iter().map(|image| image.uri.clone()).collect();
        let file_of = |texture: usize| files.get(image_of(texture)?)?.as_deref();
        self.parts.push(Part {
            source,
            first_node,
            first_skin,
            holder,
            clips: clips.into(),
            animated: animated.into(),
            components,
        });
        holder.into_iter().for_each(|holder| self.links[holder].holds = Some(part));

        let materials = json::items(&outline.materials);
        let listed = materials.iter().enumerate().map(|(index, material)| (Some(index), material));
        self.materials.extend(listed.chain([(None, &Value::Null)]).map(|(index, material)| {
            let surface = Surface::read(material).with_loaded_slots(material, file_of);
            LevelMaterial { loaded: surface.clone(), surface, part, index, is_copy: false, owner: None }
        }));
        self.skins.extend(json::items(&outline.skins).iter().enumerate().map(|(index, skin)| Skin {
            origin: Origin { part, index },
            joints: json::items(&skin["joints"]).iter().filter_map(json::index).map(|node| first_node + node).collect(),
            skeleton: json::index(&skin["skeleton"]).map(|node| first_node + node),
            users: Vec::new(),
        }));

        let cameras: HashSet<_> = model.cameras().iter().map(|camera| camera.node).collect();
        for (index, node) in model.nodes().iter().enumerate() {
            let primitives = node.mesh().into_iter().flat_map(|mesh| model.meshes()[mesh].primitives());
            let state = Node {
                group: node.group().unwrap_or_default().to_owned(),
                parent: node.parent().map(|parent| first_node + parent).or(holder),
                lamp: Lamp::of_node(&model, index),
                components: self.parts[part].components.get(&index).cloned().unwrap_or_default(),
                materials: primitives
                    .map(|primitive| first_material + primitive.material().unwrap_or(materials.len()))
                    .collect(),
                present: node.in_scene(),
                visible: node.is_visible(),
                ..Node::new(node.name(), Transform::of(node))
            };
            let links = Links {
                origin: Some(Origin { part, index }),
                mesh: node.mesh(),
                is_camera: cameras.contains(&index),
                skin: node.skin().map(|skin| first_skin + skin),
                elsewhere: !node.in_scene(),
                ..Links::default()
            };
            links.skin.into_iter().for_each(|skin| self.skins[skin].users.push(first_node + index));
            let is_physical = state.components.is_physical();
            self.push_node(state, links);
            is_physical.then(|| self.show_in_tree(first_node + index));
        }
        (first_skin..self.skins.len()).for_each(|skin| self.link_joints(skin));
        self.outline_revision += 1;
        Ok(())
    }

    fn link_joints(&mut self, skin: usize) {
        self.skins[skin].joints.iter().for_each(|joint| self.links[*joint].joint_of.push(skin));
    }

    fn attach(&mut self, node: Node, links: Links, parent: Option<NodeId>) -> NodeId {
        let id = self.new_node(node, links, parent);
        self.record_as_new(id);
        id
    }

    fn record_as_new(&mut self, id: NodeId) {
        self.history.open.nodes.insert(id, Node { present: false, ..self.nodes[id].clone() });
        self.changes.nodes.insert(id);
        self.outline_revision += 1;
    }

    /// Copies nodes with all that is under them, and gives the copies of the topmost.
    pub fn duplicate(&mut self, ids: &[NodeId]) -> Vec<NodeId> {
        let copies = self.copy(&self.subtrees(ids));
        self.topmost(ids).iter().map(|id| copies[id]).collect()
    }

    /// Gives the copy of each. Parents must come before their children.
    fn copy(&mut self, originals: &[NodeId]) -> HashMap<NodeId, NodeId> {
        self.make_room();
        let (mut copies, mut sets) = (HashMap::new(), HashMap::new());
        for id in originals {
            let Links { origin, mesh, is_camera, copied_with, stays_put, .. } = self.links[*id];
            let (parent, serial) = (self.parent(*id), self.slots.serials);
            let copied_parent = parent.and_then(|parent| copies.get(&parent).copied());
            let (copied_with, stays_put) =
                (Some(*sets.entry(copied_with).or_insert(serial)), stays_put || copied_parent.is_none());
            let links = Links { origin, mesh, is_camera, copied_with, stays_put, ..Links::default() };
            self.nodes[*id].materials.iter().for_each(|material| self.materials[*material].owner = None);
            copies.insert(
                *id,
                self.attach(Node { present: true, ..self.nodes[*id].clone() }, links, copied_parent.or(parent)),
            );
        }
        let mut skins = HashMap::new();
        for id in originals {
            let Some(skin) = self.links[*id].skin else { continue };
            let skin = *skins.entry(skin).or_insert_with(|| self.copy_skin(skin, &copies).unwrap_or(skin));
            self.links[copies[id]].skin = Some(skin);
            self.skins[skin].users.push(copies[id]);
        }
        copies
    }

    /// Hangs nodes from another, or from none, and leaves them where they are in the world.
    pub fn set_parent(&mut self, ids: &[NodeId], parent: Option<NodeId>) -> Result<()> {
        let (mut tops, to_parent) =
            (self.topmost(ids), parent.map(|it| self.placed(it).world.inverse()).unwrap_or_default());
        tops.retain(|id| self.parent(*id) != parent);
        let moved = self.subtrees(&tops);
        if let Some(parent) = parent {
            ensure!(!moved.contains(&parent), "{} cannot be under itself", self.label(parent));
            ensure!(to_parent.is_finite(), "{} is scaled to nothing", self.label(parent));
        }
        if let Some((joint, user)) = self.needed_joint(&moved) {
            bail!("{} is a joint of {}, which must go with it", self.label(joint), self.label(user));
        }
        for id in &tops {
            let transform = Transform::from_matrix((to_parent * self.placed(*id).world).into());
            self.edit(*id, |node| (node.parent, node.transform) = (parent, transform));
        }
        self.adopt(&tops);
        Ok(())
    }

    /// A skeleton that was copied whole moves the copied meshes.
    fn copy_skin(&mut self, skin: usize, copies: &HashMap<NodeId, NodeId>) -> Option<usize> {
        let Skin { origin, joints, skeleton, .. } = &self.skins[skin];
        let joints = joints.iter().map(|joint| copies.get(joint).copied()).collect::<Option<_>>()?;
        let skeleton = skeleton.map(|skeleton| *copies.get(&skeleton).unwrap_or(&skeleton));
        let copy = self.new_skin(Skin { origin: *origin, joints, skeleton, users: Vec::new() });
        self.link_joints(copy);
        Some(copy)
    }

    /// Deletes nodes with all that is under them, unless that takes a joint from a mesh that stays.
    pub fn delete(&mut self, ids: &[NodeId]) -> Result<()> {
        let doomed = self.subtrees(ids);
        if let Some((joint, user)) = self.needed_joint(&doomed) {
            bail!("{} is a joint of {}, which must be deleted first", self.label(joint), self.label(user));
        }
        doomed.into_iter().for_each(|id| self.edit(id, |node| node.present = false));
        Ok(())
    }

    /// One of the nodes that is a joint of a mesh outside them, and that mesh.
    fn needed_joint(&self, ids: &[NodeId]) -> Option<(NodeId, NodeId)> {
        let (within, mut seen) = (ids.iter().collect::<HashSet<_>>(), HashSet::new());
        let stays = |id: &&NodeId| (self.nodes[**id].present || self.links[**id].elsewhere) && !within.contains(id);
        ids.iter().find_map(|joint| {
            let skins = self.links[*joint].joint_of.iter().filter(|skin| seen.insert(**skin));
            Some((*joint, *skins.flat_map(|skin| &self.skins[*skin].users).find(stays)?))
        })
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
    pub fn split_materials(
        &mut self,
        ids: &[NodeId],
        wanted: impl Fn(MaterialIndex) -> bool,
    ) -> HashMap<MaterialIndex, MaterialIndex> {
        self.make_room();
        let mut copies = HashMap::new();
        for id in ids {
            let mut materials = self.nodes[*id].materials.clone();
            for material in materials.iter_mut().filter(|material| wanted(**material)) {
                *material = *copies.entry(*material).or_insert_with(|| {
                    self.new_material(LevelMaterial { is_copy: true, owner: None, ..self.materials[*material].clone() })
                });
            }
            self.edit(*id, |node| node.materials = materials);
        }
        copies
    }

    /// Gives a node's materials, of which it first gets copies unless they are its alone.
    pub fn own_materials(&mut self, id: NodeId) -> Vec<MaterialIndex> {
        let owner = Some(self.links[id].serial);
        if self.nodes[id].materials.iter().any(|material| self.materials[*material].owner != owner) {
            self.split_materials(&[id], |_| true).into_values().for_each(|copy| self.materials[copy].owner = owner);
        }
        self.nodes[id].materials.clone()
    }

    /// Whether it is the material of primitives that name none. It has to be split off to be changed.
    pub fn is_default_material(&self, id: MaterialIndex) -> bool {
        self.materials[id].index.is_none() && !self.materials[id].is_copy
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
}
