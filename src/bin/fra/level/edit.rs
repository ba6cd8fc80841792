//! Adding, copying, deleting and moving nodes. Each call is part of the next commit.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use fra::glam::{Quat, Vec3};
use serde_json::Value;

use super::disk::OnDisk;
use super::node::{LevelMaterial, Links, Origin, Part, Skin};
use super::source::{Outline, Source};
use super::{Lamp, Level, MaterialIndex, Node, NodeId, Primitive, Surface, Transform, json};

impl Level {
    pub fn new(source: Source) -> Result<Self> {
        let mut level = Self { path: source.file.clone(), on_disk: OnDisk::of(&source, None), ..Self::default() };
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
        let holder = (!is_one_plain_node).then(|| self.add(Node::new(name, Transform::IDENTITY)));
        let first = self.nodes.len();
        self.add_part(source, &outline, holder)?;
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
        self.make_room();
        let template = self.templates[&shape];
        Ok(self.attach(Node { present: true, ..self.nodes[template].clone() }, self.links[template].clone(), None))
    }

    fn add_part(&mut self, source: Source, outline: &Outline, holder: Option<NodeId>) -> Result<()> {
        let (part, model) = (self.parts.len(), source.model.clone());
        let first_node = self.tree.add_model(&model, holder)?;
        let (first_material, first_skin) = (self.materials.len(), self.skins.len());
        let animated = outline.animated(source.model.nodes().len()).into();
        self.parts.push(Part { source, first_node, first_skin, holder, animated });
        holder.into_iter().for_each(|holder| self.links[holder].holds = Some(part));

        let materials = json::items(&outline.materials);
        let listed = materials.iter().enumerate().map(|(index, material)| (Some(index), material));
        self.materials.extend(listed.chain([(None, &Value::Null)]).map(|(index, material)| {
            let surface = Surface::read(material);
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
                lamp: Lamp::of_node(&model, index),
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
            self.push_node(state, links);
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

    /// Copies nodes with all that is under them, and gives the copies of the topmost. Clips move no copy.
    pub fn duplicate(&mut self, ids: &[NodeId]) -> Vec<NodeId> {
        self.make_room();
        let mut copies = HashMap::new();
        let originals = self.subtrees(ids);
        for id in &originals {
            let Links { origin, mesh, is_camera, .. } = self.links[*id];
            let parent = self.parent(*id).map(|parent| *copies.get(&parent).unwrap_or(&parent));
            let links = Links { origin, mesh, is_camera, ..Links::default() };
            self.nodes[*id].materials.iter().for_each(|material| self.materials[*material].owner = None);
            copies.insert(*id, self.attach(self.nodes[*id].clone(), links, parent));
        }
        let mut skins = HashMap::new();
        for id in &originals {
            let Some(skin) = self.links[*id].skin else { continue };
            let skin = *skins.entry(skin).or_insert_with(|| self.copy_skin(skin, &copies).unwrap_or(skin));
            self.links[copies[id]].skin = Some(skin);
            self.skins[skin].users.push(copies[id]);
        }
        self.topmost(ids).iter().map(|id| copies[id]).collect()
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
        let (gone, mut seen) = (doomed.iter().collect::<HashSet<_>>(), HashSet::new());
        let stays = |id: &&NodeId| (self.nodes[**id].present || self.links[**id].elsewhere) && !gone.contains(id);
        for joint in &doomed {
            let skins = self.links[*joint].joint_of.iter().filter(|skin| seen.insert(**skin));
            if let Some(user) = skins.flat_map(|skin| &self.skins[*skin].users).find(stays) {
                bail!("{} is a joint of {}, which must be deleted first", self.label(*joint), self.label(*user));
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
