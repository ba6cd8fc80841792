//! A model in a scene, whose nodes can be moved, hidden and animated.

mod lamps;
mod layering;
mod playing;
mod pointed;
mod posed;
mod reaching;
mod repertoire;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Mat4;
use parking_lot::Mutex;

pub(crate) use self::lamps::OrphanedLights;
use self::lamps::SyncedLights;
use self::posed::PosedTree;
use self::repertoire::Repertoire;
use super::hierarchy::affine;
use super::uploaded::{ModelAssets, Uploaded};
use super::{Model, entry};
use crate::animation::Player;
use crate::assets::engine::Engine;
use crate::check;
use crate::error::{Result, ensure};
use crate::id::InstanceId;
use crate::import::gltf::find_variant;
use crate::import::model::parts::{ModelCamera, ModelLight};
use crate::import::model::pointer::Glow;
use crate::scene::camera::Camera;
use crate::scene::light::Light;
use crate::scene::retained::Scene;

/// What clips animate besides nodes. The model's own stand for it until a clip plays.
#[derive(Default)]
struct Pointed {
    is_own: bool,
    lights: Vec<ModelLight>,
    cameras: Vec<ModelCamera>,
    /// By material.
    glows: HashMap<usize, Glow>,
}

/// One appearance of a model in a scene. Every change reaches the scene before the call returns.
///
/// Dropping it leaves its instances and lights as they are. Instances that the host removes itself are skipped.
/// They are static until the host moves them, unless the model can animate them.
pub struct Placement {
    tree: PosedTree,
    player: Player,
    repertoire: Repertoire,
    /// The ranks of the nodes that inverse kinematics has turned, each with its transform before and after.
    bent: Vec<(u32, [Mat4; 2])>,
    assets: ModelAssets,
    /// The same, which its instances keep alive.
    kept: Arc<Mutex<ModelAssets>>,
    variant: Option<usize>,
    pointed: Pointed,
    synced_lights: SyncedLights,
    is_removed: bool,
}

impl Model {
    /// Adds the instances of the model's scene to `scene`, with `transform` from model to world.
    /// The model is uploaded first, if it has not been. Its lights shine only after
    /// [`Renderer::sync_lights`](crate::Renderer::sync_lights).
    pub fn place(&self, engine: &Engine, scene: &Scene, transform: Mat4) -> Result<Placement> {
        check::finite("transform", transform.as_ref())?;
        let assets = self.upload(engine)?;
        let kept = Arc::new(Mutex::new(assets.clone()));
        let tree = PosedTree::new(self, scene, &assets, kept.clone(), affine(transform))
            .map_err(|error| error.within(self.name()))?;
        let player = Player::new(&self.0.rig);
        let (pointed, synced_lights, bent) = Default::default();
        let (repertoire, variant) = (Repertoire::new(self), self.0.variant);
        Ok(Placement {
            tree,
            player,
            repertoire,
            bent,
            assets,
            kept,
            variant,
            pointed,
            synced_lights,
            is_removed: false,
        })
    }
}

impl Placement {
    /// The model that was placed.
    pub fn model(&self) -> &Model {
        &self.tree.model
    }

    /// The ids of the meshes and materials that it is drawn with.
    pub fn assets(&self) -> &ModelAssets {
        &self.assets
    }

    /// Shows the materials of one of the model's variants, or with none those that the file has without one. An instance to
    /// which the host has given another material keeps it.
    pub fn set_variant(&mut self, name: Option<&str>) -> Result<()> {
        let model = self.model();
        let variant = name
            .map(|name| find_variant(&model.0.variants, name))
            .transpose()
            .map_err(|error| error.within(model.name()))?;
        if std::mem::replace(&mut self.variant, variant) != variant {
            self.use_assets(self.assets.0.copy());
        }
        Ok(())
    }

    fn use_assets(&mut self, uploaded: Uploaded) {
        let assets = uploaded.showing(self.model().meshes(), self.variant);
        self.tree.redress(&self.assets, &assets);
        *self.kept.lock() = assets.clone();
        self.assets = assets;
    }

    pub(crate) fn synced_lights(&self) -> &SyncedLights {
        &self.synced_lights
    }

    /// Model to world.
    pub fn transform(&self) -> Mat4 {
        self.tree.root()
    }

    /// Moves the whole model.
    pub fn set_transform(&mut self, transform: Mat4) -> Result<()> {
        check::finite("transform", transform.as_ref())?;
        self.tree.set_root(affine(transform));
        Ok(())
    }

    /// Node to parent, as it is now.
    pub fn node_transform(&self, node: usize) -> Result<Mat4> {
        Ok(self.tree.local(self.tree.rank(node)?))
    }

    /// Node to world, as it is now.
    pub fn node_world_transform(&self, node: usize) -> Result<Mat4> {
        Ok(self.tree.world(self.tree.rank(node)?))
    }

    /// Moves a node within its parent, and its descendants with it. A joint deforms its skin.
    /// A clip that moves the node overrides this at the next update.
    pub fn set_node_transform(&mut self, node: usize, transform: Mat4) -> Result<()> {
        check::finite("transform", transform.as_ref())?;
        self.tree.set_local(self.tree.rank(node)?, &transform);
        self.tree.flush();
        Ok(())
    }

    /// Moves all of the nodes, or none. There is one column-major matrix for each.
    pub fn set_node_transforms(&mut self, nodes: &[usize], transforms: &[[f32; 16]]) -> Result<()> {
        self.move_nodes(nodes.iter().copied(), transforms)
    }

    pub(crate) fn move_nodes(
        &mut self,
        nodes: impl ExactSizeIterator<Item = usize> + Clone,
        transforms: &[[f32; 16]],
    ) -> Result<()> {
        let (node_count, count) = (nodes.len(), transforms.len());
        ensure!(node_count == count, InvalidArgument, "there are {node_count} nodes and {count} transforms");
        check::finite("transforms", transforms.as_flattened())?;
        if let Some(highest) = nodes.clone().max() {
            self.tree.rank(highest)?;
        }
        self.tree.move_nodes(nodes, transforms);
        Ok(())
    }

    /// Sets the weights of a node's morph targets. A target past the end of the list has weight 0.
    pub fn set_node_weights(&mut self, node: usize, weights: &[f32]) -> Result<()> {
        let (count, targets) = (weights.len(), entry("node", self.model().nodes(), node)?.weights().len());
        ensure!(
            count <= targets,
            InvalidArgument,
            "there are {count} weights, and node {node} has {targets} morph targets"
        );
        check::finite("weights", weights)?;
        self.tree.set_weights(self.tree.rank(node)?, weights);
        Ok(())
    }

    /// The weight of one of a node's morph targets, as it is now.
    pub fn node_weight(&self, node: usize, morph_target: usize) -> Result<f32> {
        let mut weights = entry("node", self.model().nodes(), node)?.weights().to_vec();
        self.tree.read_weights(self.tree.rank(node)?, &mut weights);
        entry("morph_target", &weights, morph_target).copied()
    }

    /// Whether a node is set to be shown. It is seen only if its ancestors are too.
    pub fn node_visible(&self, node: usize) -> Result<bool> {
        Ok(self.tree.is_visible(self.tree.rank(node)?))
    }

    /// Shows or hides a node, with its descendants and their lights.
    pub fn set_node_visible(&mut self, node: usize, visible: bool) -> Result<()> {
        self.tree.set_visible(self.tree.rank(node)?, visible);
        self.tree.flush();
        Ok(())
    }

    /// All of its instances.
    pub fn instances(&self) -> &[InstanceId] {
        self.tree.instances()
    }

    /// A node's own instances: for each of its copies, one for each primitive that draws something.
    pub fn node_instances(&self, node: usize) -> Result<&[InstanceId]> {
        Ok(self.tree.instances_of(self.tree.rank(node)?))
    }

    /// The node that an instance was made for, if it is one of this placement's.
    pub fn node_of(&self, instance: InstanceId) -> Option<usize> {
        self.tree.node_of(instance)
    }

    /// The model's lights in its order, in the world as they are now. A hidden one has no intensity,
    /// and a placement that was removed has none.
    pub fn lights(&self) -> impl ExactSizeIterator<Item = Light> {
        let lights = if self.is_removed { &[] } else { self.unplaced_lights() };
        lights.iter().map(|light| self.light_now(light))
    }

    pub(crate) fn light_now(&self, light: &ModelLight) -> Light {
        let rank = self.model().nodes()[light.node].rank;
        let (light, shines) = (light.at(self.tree.world(rank)), self.tree.is_seen(rank) && !self.is_removed);
        Light {
            inner_cutoff: light.inner_cutoff.max(light.outer_cutoff),
            intensity: if shines { light.intensity } else { 0.0 },
            ..light
        }
    }

    /// The model's cameras in its order, in the world as they are now.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = Camera> {
        self.unplaced_cameras().iter().map(|camera| self.camera_now(camera))
    }

    pub(crate) fn camera_now(&self, camera: &ModelCamera) -> Camera {
        camera.at(self.tree.world(self.model().nodes()[camera.node].rank))
    }

    /// Takes its instances out of the scene, for good. Each renderer drops its lights at its next frame or sync.
    pub fn remove(&mut self) {
        self.tree.remove_instances();
        self.synced_lights.orphan();
        self.is_removed = true;
    }
}
