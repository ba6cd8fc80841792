//! Keeps a scene, and a renderer's lights, in step with a level.
//!
//! Each file is a placement, which animates and skins its own nodes. Copies of nodes are plain instances, and so
//! are nodes that have been given another parent.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use fra::glam::Mat4;
use fra::limits::MAX_LIGHTS;
use fra::{
    Engine, Instance, InstanceId, Light, LightId, MaterialId, Mobility, Placement, RenderSettings, Renderer, Scene,
    ShaderId,
};

use super::animator::Animators;
use super::follower::{Follower, as_bright_as};
use super::node::Origin;
use super::{Changes, Level, MaterialIndex, NodeId, Source, Transform};

pub(super) struct Shown {
    pub placement: Placement,
    pub first_node: NodeId,
    /// Each node's transform as the placement was last told.
    pub told: Vec<Transform>,
    /// The copies that its clips move too.
    pub followers: Vec<Follower>,
}

/// Nodes of one placement and their new transforms. They are set together, so that each descendant follows once.
#[derive(Default)]
pub(super) struct Moves {
    nodes: Vec<usize>,
    transforms: Vec<[f32; 16]>,
}

impl Moves {
    pub fn add(&mut self, node: usize, transform: &Transform) {
        self.nodes.push(node);
        self.transforms.push(Mat4::from(transform.affine()).to_cols_array());
    }

    pub fn apply(&self, placement: &mut Placement) -> Result<()> {
        Ok(placement.set_node_transforms(&self.nodes, &self.transforms)?)
    }
}

/// The stage's own copy of a material.
pub(super) struct Edited {
    pub id: MaterialId,
    /// What it was copied from, and what it has been given that no update takes back.
    pub original: Option<MaterialId>,
    pub shader: ShaderId,
    pub parameters: BTreeSet<String>,
}

pub struct Stage {
    pub(super) engine: Engine,
    pub(super) scene: Scene,
    pub(super) parts: Vec<Shown>,
    /// The instances of copies, and of the nodes that have left their place in their file.
    pub(super) copies: HashMap<NodeId, Vec<InstanceId>>,
    pub(super) materials: HashMap<MaterialIndex, Edited>,
    pub(super) animators: Animators,
    /// Every node with a light, and the renderer's id for it.
    lights: BTreeMap<NodeId, Option<LightId>>,
    pub(super) stale_lights: BTreeSet<NodeId>,
    /// The lights whose colour, strength or shape a clip has changed.
    pub(super) animated_lights: HashMap<NodeId, Light>,
}

impl Stage {
    pub fn new(engine: &Engine) -> Self {
        let (scene, parts, copies, materials, animators, lights, stale_lights, animated_lights) = Default::default();
        Self {
            engine: engine.clone(),
            scene,
            parts,
            copies,
            materials,
            animators,
            lights,
            stale_lights,
            animated_lights,
        }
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
        let of_placement =
            || level.original(id).and_then(|it| self.parts[it.part].placement.node_instances(it.index).ok());
        self.copies.get(&id).map(Vec::as_slice).or_else(of_placement).unwrap_or_default()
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
            self.parts.push(Shown { placement, first_node: part.first_node, told, followers: Vec::new() });
        }
        changes.reused.iter().try_for_each(|id| self.remove_copy(*id))?;
        self.sync_materials(level, &changes.materials)?;
        let (mut moves, mut posed_skins, mut skinned) = (BTreeMap::<_, Moves>::new(), BTreeSet::new(), BTreeSet::new());
        let mut is_adopted = level.find_adopted();
        for id in &changes.nodes {
            let links = &level.links[*id];
            if let Some(part) = links.holds {
                self.parts[part].placement.set_transform(level.placed(*id).world.into())?;
            }
            let (original, is_adopted) = (level.original(*id), is_adopted(*id));
            if let Some(origin) = original {
                self.sync_original(level, *id, origin, is_adopted, moves.entry(origin.part).or_default())?;
            }
            if original.is_none() || is_adopted {
                self.sync_copy(level, *id)?
            } else {
                self.remove_copy(*id)?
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

    fn sync_original(
        &mut self,
        level: &Level,
        id: NodeId,
        origin: Origin,
        is_adopted: bool,
        moves: &mut Moves,
    ) -> Result<()> {
        let (shown, node) = (&mut self.parts[origin.part], &level.nodes[id]);
        if std::mem::replace(&mut shown.told[origin.index], node.transform) != node.transform {
            moves.add(origin.index, &node.transform);
        }
        // The placement hides what is under a hidden node of its own, but knows nothing of a holder.
        let is_top = level.parent(id) == level.parts[origin.part].holder;
        let visible = !is_adopted && if is_top { level.placed(id).visible } else { node.present && node.visible };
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
}

impl Drop for Stage {
    fn drop(&mut self) {
        // Only a lost device can fail this, and then the materials are gone.
        self.materials.values().for_each(|material| drop(self.engine.destroy_material(material.id)));
    }
}
