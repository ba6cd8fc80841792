//! Keeps a scene, and a renderer's lights, in step with a level.
//!
//! Each file is a placement, which animates and skins its own nodes. Copies of nodes are plain instances.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use fra::glam::{Mat4, Vec3};
use fra::limits::MAX_LIGHTS;
use fra::{
    Engine, Instance, InstanceId, Light, LightId, MaterialId, Mobility, Placement, RenderSettings, Renderer, Scene,
};

use super::node::Origin;
use super::{Changes, Level, MaterialIndex, NodeId, Source, Transform};

struct Shown {
    placement: Placement,
    first_node: NodeId,
    /// Each node's transform as the placement was last told.
    told: Vec<Transform>,
}

/// Nodes of one placement and their new transforms. They are set together, so that each descendant follows once.
#[derive(Default)]
struct Moves {
    nodes: Vec<usize>,
    transforms: Vec<[f32; 16]>,
}

impl Moves {
    fn add(&mut self, node: usize, transform: &Transform) {
        self.nodes.push(node);
        self.transforms.push(Mat4::from(transform.affine()).to_cols_array());
    }

    fn apply(&self, placement: &mut Placement) -> Result<()> {
        Ok(placement.set_node_transforms(&self.nodes, &self.transforms)?)
    }
}

pub struct Stage {
    engine: Engine,
    scene: Scene,
    parts: Vec<Shown>,
    copies: HashMap<NodeId, Vec<InstanceId>>,
    /// For the materials that have been edited. A model's own materials are never touched.
    materials: HashMap<MaterialIndex, MaterialId>,
    /// Every node with a light, and the renderer's id for it.
    lights: BTreeMap<NodeId, Option<LightId>>,
    stale_lights: BTreeSet<NodeId>,
    /// The lights whose colour, strength or shape a clip has changed.
    animated_lights: HashMap<NodeId, Light>,
}

impl Stage {
    pub fn new(engine: &Engine) -> Self {
        let (scene, parts, copies, materials, lights, stale_lights, animated_lights) = Default::default();
        Self { engine: engine.clone(), scene, parts, copies, materials, lights, stale_lights, animated_lights }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn placement(&self, part: usize) -> &Placement {
        &self.parts[part].placement
    }

    /// The nodes that have a light, and some that have just lost theirs.
    pub fn lamps(&self) -> impl Iterator<Item = NodeId> {
        self.lights.keys().copied()
    }

    pub fn instances(&self, level: &Level, id: NodeId) -> &[InstanceId] {
        match level.original(id) {
            Some(Origin { part, index }) => self.parts[part].placement.node_instances(index).unwrap_or_default(),
            None => self.copies.get(&id).map_or(&[], Vec::as_slice),
        }
    }

    /// Does the part of adding a file that can fail, before the level has it.
    pub fn upload(&self, source: &Source) -> Result<()> {
        Ok(source.model.upload(&self.engine).map(drop)?)
    }

    pub fn sync(&mut self, level: &Level, changes: &Changes) -> Result<()> {
        for part in &level.parts[self.parts.len()..] {
            let placement = part.source.model.place(&self.engine, &self.scene, Mat4::IDENTITY)?;
            let ids = part.first_node..part.first_node + part.source.model.nodes().len();
            let lit = ids.filter(|id| level.nodes[*id].lamp.is_some());
            self.stale_lights.extend(lit.inspect(|id| _ = self.lights.insert(*id, None)));
            let told = part.source.model.nodes().iter().map(Transform::of).collect();
            self.parts.push(Shown { placement, first_node: part.first_node, told });
        }
        changes.reused.iter().try_for_each(|id| self.remove_copy(*id))?;
        self.sync_materials(level, &changes.materials)?;
        let (mut moves, mut posed_skins, mut skinned) = (BTreeMap::<_, Moves>::new(), BTreeSet::new(), BTreeSet::new());
        for id in &changes.nodes {
            let links = &level.links[*id];
            if let Some(part) = links.holds {
                self.parts[part].placement.set_transform(level.placed(*id).world.into())?;
            }
            match level.original(*id) {
                Some(origin) => self.sync_original(level, *id, origin, moves.entry(origin.part).or_default())?,
                None => self.sync_copy(level, *id)?,
            }
            self.assign_materials(level, *id)?;
            if level.nodes[*id].lamp.is_some() || self.lights.contains_key(id) {
                self.lights.entry(*id).or_default();
                self.stale_lights.insert(*id);
            }
            posed_skins.extend(links.joint_of.iter().copied());
            skinned.extend(links.skin.map(|_| *id));
        }
        moves.iter().try_for_each(|(part, moves)| moves.apply(&mut self.parts[*part].placement))?;
        skinned.extend(posed_skins.into_iter().flat_map(|skin| &level.skins[skin].users));
        skinned.into_iter().filter(|id| self.copies.contains_key(id)).try_for_each(|id| self.skin_copy(level, id))
    }

    fn sync_original(&mut self, level: &Level, id: NodeId, origin: Origin, moves: &mut Moves) -> Result<()> {
        let (shown, node) = (&mut self.parts[origin.part], &level.nodes[id]);
        if std::mem::replace(&mut shown.told[origin.index], node.transform) != node.transform {
            moves.add(origin.index, &node.transform);
        }
        // The placement hides what is under a hidden node of its own, but knows nothing of a holder.
        let is_top = level.parent(id) == level.parts[origin.part].holder;
        let visible = if is_top { level.placed(id).visible } else { node.present && node.visible };
        if shown.placement.node_visible(origin.index)? != visible {
            shown.placement.set_node_visible(origin.index, visible)?;
        }
        Ok(())
    }

    fn remove_copy(&mut self, id: NodeId) -> Result<()> {
        Ok(self.copies.remove(&id).into_iter().flatten().try_for_each(|copy| self.scene.remove(copy))?)
    }

    fn sync_copy(&mut self, level: &Level, id: NodeId) -> Result<()> {
        let links = &level.links[id];
        let Some((Origin { part, index }, mesh)) = links.origin.zip(links.mesh).filter(|_| level.contains(id)) else {
            return self.remove_copy(id);
        };
        let (placement, placed) = (&self.parts[part].placement, level.placed(id));
        let node = &placement.model().nodes()[index];
        let drawn = placement.assets().primitives(mesh).iter().filter(|ids| !ids.mesh.is_none());
        let transforms = node.copies().iter().map(|copy| Mat4::from(placed.world) * *copy);
        let wanted = transforms.flat_map(|transform| drawn.clone().map(move |ids| (ids, transform.to_cols_array())));
        let instances = self.copies.entry(id).or_default();
        for (slot, (ids, transform)) in wanted.enumerate() {
            let (mesh, material, visible) = (ids.mesh, ids.material, placed.visible);
            let instance =
                Instance { mesh, material, transform, visible, mobility: Mobility::Dynamic, ..Instance::default() };
            match instances.get(slot) {
                Some(existing) => self.scene.update(*existing, &instance)?,
                None => {
                    self.scene.set_morph_weights(*instances.push_mut(self.scene.add(&instance)?), node.weights())?
                }
            }
        }
        Ok(())
    }

    fn skin_copy(&self, level: &Level, id: NodeId) -> Result<()> {
        let Some(skin) = level.links[id].skin.map(|skin| &level.skins[skin]) else { return Ok(()) };
        let binds = level.parts[skin.origin.part].source.model.skins()[skin.origin.index].inverse_bind_matrices();
        let to_node = level.placed(id).world.inverse();
        let matrix = |(joint, bind): (&NodeId, &Mat4)| {
            (Mat4::from(to_node * level.placed(*joint).world) * *bind).to_cols_array()
        };
        let matrices: Vec<_> = skin.joints.iter().zip(binds).map(matrix).collect();
        let instances = self.instances(level, id).iter().filter(|_| to_node.is_finite());
        Ok(instances.into_iter().try_for_each(|instance| self.scene.set_joint_matrices(*instance, &matrices))?)
    }

    fn sync_materials(&mut self, level: &Level, changed: &BTreeSet<MaterialIndex>) -> Result<()> {
        // The file's own that are edited for the first time. The users of a new copy are among the changed nodes.
        let mut replaced = BTreeSet::new();
        for id in changed {
            let edited = &level.materials[*id];
            let original = edited.index.map(|index| self.parts[edited.part].placement.assets().materials()[index]);
            let default = fra::Material { metallic: 1.0, roughness: 1.0, ..Default::default() };
            let material = edited
                .surface
                .applied_to(&edited.loaded, &original.map_or(Ok(default), |it| self.engine.material(it))?);
            if let Some(existing) = self.materials.get(id) {
                self.engine.update_material(*existing, &material)?;
            } else {
                // A copy has what the original gives its shader.
                let own = original
                    .map_or_else(|| self.engine.create_material(&default), |it| self.engine.copy_material(it))?;
                self.materials.insert(*id, own);
                self.engine.update_material(own, &material)?;
                replaced.extend((!edited.is_copy).then_some(*id));
            }
        }
        let nodes = 0..if replaced.is_empty() { 0 } else { level.nodes.len() };
        let mut users =
            nodes.filter(|id| level.nodes[*id].materials.iter().any(|material| replaced.contains(material)));
        users.try_for_each(|id| self.assign_materials(level, id))
    }

    fn assign_materials(&self, level: &Level, id: NodeId) -> Result<()> {
        let Some((origin, mesh)) = level.links[id].origin.zip(level.links[id].mesh) else { return Ok(()) };
        let primitives =
            self.parts[origin.part].placement.assets().primitives(mesh).iter().zip(&level.nodes[id].materials);
        let drawn = primitives.filter(|(ids, _)| !ids.mesh.is_none()).cycle();
        for (instance, (ids, material)) in self.instances(level, id).iter().zip(drawn) {
            self.scene.set_material(*instance, self.materials.get(material).copied().unwrap_or(ids.material))?;
        }
        Ok(())
    }

    /// Gives the renderer the lights that have changed, and raises its cap to hold them.
    pub fn sync_lights(&mut self, level: &Level, renderer: &mut Renderer) -> Result<()> {
        let (settings, needed) = (renderer.settings(), (self.lights.len() as u32).min(MAX_LIGHTS));
        if needed > settings.max_lights {
            renderer.set_settings(&RenderSettings { max_lights: needed.next_power_of_two(), ..settings })?;
        }
        while let Some(id) = self.stale_lights.pop_first() {
            let (placed, slot) = (level.placed(id), self.lights.entry(id).or_default());
            let lamp = level.nodes[id].lamp.filter(|_| placed.visible);
            let light = lamp
                .map(|lamp| self.animated_lights.get(&id).map_or(lamp.light(), |it| as_bright_as(lamp.light(), it)));
            let light = light.map(|light| light.on_node(placed.world.into()));
            let synced = match (light, *slot) {
                (Some(light), Some(existing)) => renderer.update_light(existing, &light),
                (Some(light), None) => renderer.add_light(&light).map(|added| *slot = Some(added)),
                (None, _) => slot.take().map_or(Ok(()), |existing| renderer.remove_light(existing)),
            };
            if let Err(error) = synced {
                crate::terminal::report("warning", &format!("the light of {} is left out: {error}", level.label(id)));
            }
            if !level.contains(id) || level.nodes[id].lamp.is_none() {
                self.lights.remove(&id);
            }
        }
        Ok(())
    }

    /// Makes the next [`Self::sync_lights`] start over, for a renderer whose lights have been cleared.
    pub fn forget_lights(&mut self) {
        self.lights.values_mut().for_each(|light| *light = None);
        self.stale_lights.extend(self.lights.keys());
    }

    /// Starts the first clip of each file.
    pub fn play_first_clips(&mut self) -> Result<()> {
        let mut animated = self.parts.iter_mut().filter(|part| !part.placement.model().clips().is_empty());
        Ok(animated.try_for_each(|part| part.placement.play(0, true))?)
    }

    pub fn play_clip(&mut self, part: usize, clip: usize, looping: bool, fade: f32) -> Result<()> {
        Ok(self.parts[part].placement.cross_fade(clip, looping, fade)?)
    }

    pub fn is_animating(&self) -> bool {
        self.parts.iter().any(|part| part.placement.playback().is_some())
    }

    /// Ends every clip, and puts the nodes back where the level has them.
    pub fn stop_clips(&mut self, level: &mut Level) -> Result<()> {
        for (part, shown) in self.parts.iter_mut().enumerate().filter(|(_, shown)| shown.placement.playback().is_some())
        {
            shown.placement.stop();
            let mut moves = Moves::default();
            for index in level.parts[part].animated.clone().keys() {
                level.set_pose(shown.first_node + index, None);
                moves.add(*index, &shown.told[*index]);
            }
            moves.apply(&mut shown.placement)?;
        }
        self.stale_lights.extend(self.animated_lights.drain().map(|(id, _)| id));
        Ok(())
    }

    /// Moves the clips on, and tells the level where they have put its nodes.
    pub fn animate(&mut self, level: &mut Level, dt: f32) -> Result<()> {
        for (part, shown) in self.parts.iter_mut().enumerate().filter(|(_, shown)| shown.placement.playback().is_some())
        {
            shown.placement.update(dt)?;
            for (rest, now) in shown.placement.model().lights().iter().zip(shown.placement.lights()) {
                let (id, is_animated) = (shown.first_node + rest.node, as_bright_as(rest.light, &now) != rest.light);
                let before =
                    if is_animated { self.animated_lights.insert(id, now) } else { self.animated_lights.remove(&id) };
                self.stale_lights.extend((before != is_animated.then_some(now)).then_some(id));
            }
            let mut corrections = Moves::default();
            for (index, [moves, turns, grows]) in level.parts[part].animated.clone().iter() {
                let (mut pose, edited) =
                    (Transform::from_matrix(shown.placement.node_transform(*index)?), shown.told[*index]);
                // The placement takes from the file what a clip leaves alone, but the level has it newer.
                if edited != Transform::of(&shown.placement.model().nodes()[*index]) {
                    let pick = |is_animated: &bool, posed: Vec3, edited| if *is_animated { posed } else { edited };
                    pose.translation = pick(moves, pose.translation, edited.translation);
                    pose.rotation = if *turns { pose.rotation } else { edited.rotation };
                    pose.scale = pick(grows, pose.scale, edited.scale);
                    corrections.add(*index, &pose);
                }
                level.set_pose(shown.first_node + index, Some(pose));
            }
            corrections.apply(&mut shown.placement)?;
        }
        Ok(())
    }
}

/// A light with all that a clip can change of another.
fn as_bright_as(light: Light, &Light { color, intensity, radius, inner_cutoff, outer_cutoff, .. }: &Light) -> Light {
    Light { color, intensity, radius, inner_cutoff, outer_cutoff, ..light }
}

impl Drop for Stage {
    fn drop(&mut self) {
        // Only a lost device can fail this, and then the materials are gone.
        self.materials.values().for_each(|material| drop(self.engine.destroy_material(*material)));
    }
}
