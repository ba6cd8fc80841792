//! A placement's nodes as they are now, and their instances in the scene.
//!
//! Nodes go by rank here, so that a subtree is a range and a parent comes before its children.

use std::hint::black_box;
use std::ops::Range;

use glam::{Mat4, Vec4};

use crate::assets::model::uploaded::ModelAssets;
use crate::assets::model::{Model, entry};
use crate::error::{Result, ensure};
use crate::id::{Id, InstanceId};
use crate::scene::instance::{Instance, Mobility};
use crate::scene::instances::STRETCH;
use crate::scene::retained::{KeepAlive, Scene, SceneData};

const NO_PARENT: u32 = u32::MAX;

/// An affine matrix as its top three rows.
#[derive(Clone, Copy, PartialEq)]
struct Packed([Vec4; 3]);

impl Packed {
    #[inline]
    fn new(matrix: &Mat4) -> Self {
        let rows = matrix.transpose();
        Self([rows.x_axis, rows.y_axis, rows.z_axis])
    }

    #[inline]
    fn matrix(&self) -> Mat4 {
        Mat4::from_cols(self.0[0], self.0[1], self.0[2], Vec4::W).transpose()
    }
}

pub(super) fn affine(matrix: Mat4) -> Mat4 {
    Packed::new(&matrix).matrix()
}

/// All that moving a plain node touches, in two cache lines.
#[repr(align(64))]
struct State {
    local: Packed,
    in_model: Packed,
    parent: u32,
    end: u32,
    instances: Range<u32>,
    /// Whether its instances simply have its transform: it has neither a skin nor copies.
    plain: bool,
    dirty: bool,
    visible: bool,
    /// Whether it and all its ancestors are visible.
    seen: bool,
    /// Its part of [`PosedTree::skins_of_joints`].
    skins: Range<u32>,
}

/// The skinned instances that share a skin.
struct Skinned {
    skin: usize,
    /// With the matrix of each one's copy.
    instances: Vec<(InstanceId, Mat4)>,
    is_stale: bool,
}

pub(super) struct PosedTree {
    pub model: Model,
    scene: Scene,
    root: Mat4,
    /// By node.
    ranks: Vec<u32>,
    states: Vec<State>,
    instances: Vec<InstanceId>,
    /// Indices into `instances`, in the order of their slots.
    by_slot: Vec<u32>,
    skinned: Vec<Skinned>,
    /// For each joint in turn, the entries of `skinned` that it moves.
    skins_of_joints: Vec<u32>,
    /// The entries of `skinned` whose joints have moved since they were posed.
    stale_skins: Vec<u32>,
    dirty: Vec<u32>,
    joint_matrices: Vec<[f32; 16]>,
}

impl PosedTree {
    pub(super) fn new(model: &Model, scene: &Scene, assets: &ModelAssets, root: Mat4) -> Result<Self> {
        let count = model.nodes().len();
        let mut this = Self {
            model: model.clone(),
            scene: scene.clone(),
            root,
            ranks: model.nodes().iter().map(|node| node.rank).collect(),
            states: Vec::with_capacity(count),
            instances: Vec::new(),
            by_slot: Vec::new(),
            skinned: (0..model.skins().len())
                .map(|skin| Skinned { skin, instances: Vec::new(), is_stale: true })
                .collect(),
            skins_of_joints: Vec::new(),
            stale_skins: Vec::new(),
            dirty: Vec::with_capacity(count),
            joint_matrices: Vec::new(),
        };
        if let Err(error) = this.add_nodes(assets) {
            this.remove_instances();
            return Err(error);
        }
        this.by_slot = (0..this.instances.len() as u32).collect();
        this.by_slot.sort_unstable_by_key(|index| this.instances[*index as usize].slot());
        this.skinned.retain(|skinned| !skinned.instances.is_empty());
        this.link_joints();
        this.stale_skins = (0..this.skinned.len() as u32).collect();
        for node in model.nodes().iter().filter(|node| !node.weights().is_empty()) {
            this.set_weights(node.rank, node.weights());
        }
        this.pose_skins();
        Ok(this)
    }

    fn add_nodes(&mut self, assets: &ModelAssets) -> Result<()> {
        let (model, scene) = (self.model.clone(), self.scene.clone());
        let keep_alive: KeepAlive = assets.0.clone();
        let mut animated = vec![false; model.nodes().len()];
        model.0.rig.nodes.iter().for_each(|rigged| animated[rigged.node] = rigged.moves);

        // Locked a stretch at a time, so that a thread that renders this scene is not held up.
        for stretch in model.0.tree.order.chunks(1024) {
            let mut data = scene.lock();
            for index in stretch.iter().map(|index| *index as usize) {
                let node = &model.nodes()[index];
                let parent = node.parent().map_or(NO_PARENT, |parent| self.ranks[parent]);
                let (local, above) = (node.transform(), self.states.get(parent as usize));
                let in_model = above.map_or(local, |above| above.in_model.matrix() * local);
                let seen = node.visible && above.is_none_or(|above| above.seen);
                animated[index] |= node.parent().is_some_and(|parent| animated[parent]);

                let first = self.instances.len() as u32;
                if let Some(mesh) = node.mesh().filter(|_| node.in_scene()) {
                    for copy in node.copies() {
                        let transform = self.root * in_model * *copy;
                        ensure!(transform.is_finite(), InvalidArgument, "transform takes node {index} out of range");
                        for (part, primitive) in model.meshes()[mesh].drawn() {
                            let ids = assets.primitives(mesh)[part];
                            let skin = node.skin().filter(|_| primitive.is_skinned());
                            let moves = animated[index] || skin.is_some() || !node.weights().is_empty();
                            let instance = Instance {
                                mesh: ids.mesh,
                                material: ids.material,
                                transform: transform.to_cols_array(),
                                mobility: if moves { Mobility::Dynamic } else { Mobility::Static },
                                visible: seen,
                                ..Instance::default()
                            };
                            let id = data.add(&instance, Some(keep_alive.clone()))?;
                            self.instances.push(id);
                            if let Some(skin) = skin {
                                self.skinned[skin].instances.push((id, *copy));
                            }
                        }
                    }
                }
                self.states.push(State {
                    local: Packed::new(&local),
                    in_model: Packed::new(&in_model),
                    parent,
                    end: node.end,
                    instances: first..self.instances.len() as u32,
                    plain: node.skin().is_none()
                        && node.details.as_ref().is_none_or(|details| details.copies.is_none()),
                    dirty: false,
                    visible: node.visible,
                    seen,
                    skins: 0..0,
                });
            }
        }
        Ok(())
    }

    fn link_joints(&mut self) {
        let mut links = Vec::new();
        for (index, skinned) in (0..).zip(&self.skinned) {
            links.extend(self.model.skins()[skinned.skin].joints.iter().map(|node| (self.ranks[*node], index)));
        }
        links.sort_unstable();
        for of_joint in links.chunk_by(|a, b| a.0 == b.0) {
            let first = self.skins_of_joints.len() as u32;
            self.skins_of_joints.extend(of_joint.iter().map(|(_, index)| *index));
            self.states[of_joint[0].0 as usize].skins = first..self.skins_of_joints.len() as u32;
        }
    }

    #[inline]
    pub(super) fn rank(&self, node: usize) -> Result<u32> {
        entry("node", &self.ranks, node).copied()
    }

    pub(super) fn root(&self) -> Mat4 {
        self.root
    }

    pub(super) fn local(&self, rank: u32) -> Mat4 {
        self.states[rank as usize].local.matrix()
    }

    pub(super) fn world(&self, rank: u32) -> Mat4 {
        self.root * self.states[rank as usize].in_model.matrix()
    }

    pub(super) fn is_visible(&self, rank: u32) -> bool {
        self.states[rank as usize].visible
    }

    pub(super) fn is_seen(&self, rank: u32) -> bool {
        self.states[rank as usize].seen
    }

    pub(super) fn instances(&self) -> &[InstanceId] {
        &self.instances
    }

    #[inline]
    pub(super) fn instances_of(&self, rank: u32) -> &[InstanceId] {
        let Range { start, end } = self.states[rank as usize].instances;
        self.instances.get(start as usize..end as usize).unwrap_or_default()
    }

    pub(super) fn node_of(&self, id: InstanceId) -> Option<usize> {
        let found = self.by_slot.binary_search_by_key(&id.slot(), |index| self.instances[*index as usize].slot());
        let index = Some(self.by_slot[found.ok()?]).filter(|index| self.instances[*index as usize] == id)?;
        Some(self.model.0.tree.order[self.states.partition_point(|state| state.instances.end <= index)] as usize)
    }

    pub(super) fn set_root(&mut self, root: Mat4) {
        if root != self.root {
            self.root = root;
            let scene = self.scene.clone();
            self.refresh(&mut scene.lock(), 0..self.states.len() as u32);
            self.pose_skins();
        }
    }

    /// Takes effect at the next [`Self::flush`].
    #[inline]
    pub(super) fn set_local(&mut self, rank: u32, local: &Mat4) {
        let (state, local) = (&mut self.states[rank as usize], Packed::new(local));
        if state.local != local {
            state.local = local;
            if !std::mem::replace(&mut state.dirty, true) {
                self.dirty.push(rank);
            }
        }
    }

    /// Moves nodes that exist, and flushes.
    pub(super) fn move_nodes(&mut self, mut nodes: impl Iterator<Item = usize>, locals: &[[f32; 16]]) {
        let scene = self.scene.clone();
        let mut data = scene.lock();
        for locals in locals.chunks(STRETCH) {
            let mut ranks = [0; STRETCH];
            ranks.iter_mut().zip(&mut nodes).for_each(|(rank, node)| *rank = self.ranks[node]);
            self.fetch(&data, &ranks[..locals.len()]);
            for (rank, local) in ranks.into_iter().zip(locals) {
                let (state, local) = (&mut self.states[rank as usize], Mat4::from_cols_array(local));
                if state.end > rank + 1 {
                    self.set_local(rank, &local);
                } else if state.local != Packed::new(&local) {
                    // A leaf is finished while it is in the cache. If an ancestor moves too, the flush does it again.
                    state.local = Packed::new(&local);
                    self.refresh_one(&mut data, rank, &local);
                }
            }
        }
        drop(data);
        self.flush();
    }

    /// As `Instances::fetch`, for nodes and their first instances.
    fn fetch(&self, data: &SceneData, ranks: &[u32]) {
        let mut slots = [u32::MAX; STRETCH];
        for (slot, rank) in slots.iter_mut().zip(ranks) {
            black_box(self.states[*rank as usize].local.0[0].x);
            *slot = self.instances_of(*rank).first().map_or(u32::MAX, |id| id.slot());
        }
        data.instances.fetch(slots);
    }

    /// Brings the scene up to date with the nodes that were moved, visiting each descendant once.
    pub(super) fn flush(&mut self) {
        self.dirty.sort_unstable();
        let scene = self.scene.clone();
        let mut data = scene.lock();
        for index in 0..self.dirty.len() {
            let rank = self.dirty[index];
            let state = &self.states[rank as usize];
            if state.dirty {
                self.refresh(&mut data, rank..state.end);
            }
        }
        drop(data);
        self.dirty.clear();
        self.pose_skins();
    }

    fn refresh(&mut self, data: &mut SceneData, ranks: Range<u32>) {
        ranks.for_each(|rank| self.refresh_one(data, rank, &self.local(rank)));
    }

    #[inline(always)]
    fn refresh_one(&mut self, data: &mut SceneData, rank: u32, local: &Mat4) {
        let above = self.states.get(self.states[rank as usize].parent as usize);
        let in_model = above.map_or(*local, |above| above.in_model.matrix() * *local);
        let state = &mut self.states[rank as usize];
        (state.in_model, state.dirty) = (Packed::new(&in_model), false);
        for link in state.skins.clone() {
            let index = self.skins_of_joints[link as usize];
            if !std::mem::replace(&mut self.skinned[index as usize].is_stale, true) {
                self.stale_skins.push(index);
            }
        }
        let world = self.root * in_model;
        if state.plain {
            self.instances_of(rank).iter().for_each(|id| move_instance(data, *id, &world));
        } else {
            self.move_copies(data, rank, &world);
        }
    }

    /// Moves the instances of a node that is not plain, but for the skinned ones: only joints move those.
    fn move_copies(&self, data: &mut SceneData, rank: u32, world: &Mat4) {
        let node = &self.model.nodes()[self.model.0.tree.order[rank as usize] as usize];
        let Some(mesh) = node.mesh() else { return };
        let drawn = self.model.meshes()[mesh].drawn();
        let parts = node.copies().iter().flat_map(|copy| drawn.clone().map(move |(_, primitive)| (copy, primitive)));
        for (id, (copy, primitive)) in self.instances_of(rank).iter().zip(parts) {
            if node.skin().is_none() || !primitive.is_skinned() {
                move_instance(data, *id, &(*world * *copy));
            }
        }
    }

    /// Ends a flush, by posing the skins whose joints moved in it.
    fn pose_skins(&mut self) {
        for index in self.stale_skins.drain(..) {
            let skinned = &mut self.skinned[index as usize];
            skinned.is_stale = false;
            let skin = &self.model.skins()[skinned.skin];
            let joints = skin.joints.iter().map(|node| &self.states[self.ranks[*node] as usize]);
            let mut matrices =
                joints.zip(&skin.inverse_binds).map(|(joint, bind)| joint.in_model.matrix() * *bind).peekable();
            // Winding follows the instance's transform, so a mirrored skeleton's mirror is moved there.
            let mirrored = matrices.peek().is_some_and(|first| first.determinant() < 0.0);
            let mirror = Mat4::from_diagonal(Vec4::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0, 1.0));
            self.joint_matrices.clear();
            self.joint_matrices.extend(matrices.map(|matrix| (mirror * matrix).to_cols_array()));
            for (id, copy) in skinned.instances.iter().filter(|(id, _)| self.scene.contains(*id)) {
                move_instance(&mut self.scene.lock(), *id, &(self.root * *copy * mirror));
                // A pose that overflows is refused, and the last good one stays.
                _ = self.scene.set_joint_matrices(*id, &self.joint_matrices);
            }
        }
    }

    pub(super) fn set_weights(&self, rank: u32, weights: &[f32]) {
        for id in self.instances_of(rank).iter().filter(|id| self.scene.contains(**id)) {
            // As for a pose that overflows.
            _ = self.scene.set_morph_weights(*id, weights);
        }
    }

    /// Fills `weights` with a node's as the scene has them, unless it has no instance there.
    pub(super) fn read_weights(&self, rank: u32, weights: &mut [f32]) {
        let data = self.scene.lock();
        let instance = self.instances_of(rank).iter().find(|id| data.instances.contains(**id));
        if let Some(deformation) = instance.and_then(|id| data.deformations.get(&id.slot())) {
            let given = deformation.weights.iter().copied().chain(std::iter::repeat(0.0));
            weights.iter_mut().zip(given).for_each(|(weight, given)| *weight = given);
        }
    }

    pub(super) fn set_visible(&mut self, mut rank: u32, visible: bool) {
        self.states[rank as usize].visible = visible;
        let (mut data, end) = (self.scene.lock(), self.states[rank as usize].end);
        while rank < end {
            let state = &self.states[rank as usize];
            let seen = state.visible && self.states.get(state.parent as usize).is_none_or(|above| above.seen);
            if state.seen == seen {
                // Then nothing changes for its descendants either.
                rank = state.end;
                continue;
            }
            self.states[rank as usize].seen = seen;
            // The only error is for an instance that the host has removed.
            self.instances_of(rank).iter().for_each(|id| _ = data.instances.edit(*id, |it| it.visible = seen));
            rank += 1;
        }
    }

    pub(super) fn remove_instances(&mut self) {
        let mut data = self.scene.lock();
        // Backwards, so that the scene hands the slots out again in rising order.
        for id in std::mem::take(&mut self.instances).into_iter().rev() {
            _ = data.remove(id);
        }
        self.by_slot.clear();
        self.skinned.iter_mut().for_each(|skinned| skinned.instances.clear());
    }
}

/// The host may have removed the instance. Finite transforms can multiply to one that is not, and then it stays
/// where it was.
#[inline(always)]
fn move_instance(data: &mut SceneData, id: InstanceId, world: &Mat4) {
    let instances = &mut data.instances;
    if let Some(place) = instances.place(id.slot()).filter(|place| place.id == id && world.is_finite()) {
        if place.mobility == Mobility::Static {
            _ = instances.edit(id, |instance| instance.mobility = Mobility::Dynamic);
        }
        instances.move_to(id, &world.to_cols_array());
    }
}
