//! A placement's nodes as they are now, and their instances in the scene.
//!
//! Nodes go by rank here, so that a subtree lies together in memory and a parent is added before its children.

use std::hint::black_box;
use std::ops::Range;

use glam::{Mat4, Vec4};

use crate::assets::model::hierarchy::{Entry, Hierarchy, PLACE, VISIBLE};
use crate::assets::model::uploaded::ModelAssets;
use crate::assets::model::{Model, entry};
use crate::error::{Result, ensure};
use crate::id::{Id, InstanceId};
use crate::scene::instance::{Instance, Mobility};
use crate::scene::instances::STRETCH;
use crate::scene::retained::{KeepAlive, Scene, SceneData, check_joints};

/// In nodes. It bounds the work that a batch of moves may do twice.
const SMALL_SUBTREE: usize = 16;

/// What follows a node in the scene.
#[derive(Default)]
struct Followers {
    instances: Range<u32>,
    /// Its entry in [`PosedTree::joints`], plus one. 0 if it is no joint.
    joint: u32,
    /// Whether its instances simply have its transform: it has neither a skin nor copies.
    plain: bool,
}

const _: () = assert!(size_of::<Entry<Followers>>() == 128);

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
    /// Its world is the model's space. Between calls, every node is resolved.
    nodes: Hierarchy<Followers>,
    instances: Vec<InstanceId>,
    /// Indices into `instances`, in the order of their slots.
    by_slot: Vec<u32>,
    skinned: Vec<Skinned>,
    /// For each joint in turn, the entries of `skinned` that it moves.
    skins_of_joints: Vec<u32>,
    /// Each joint's part of that.
    joints: Vec<Range<u32>>,
    /// The entries of `skinned` whose joints have moved since they were posed.
    stale_skins: Vec<u32>,
    joint_matrices: Vec<[f32; 16]>,
}

impl PosedTree {
    pub(super) fn new(
        model: &Model,
        scene: &Scene,
        assets: &ModelAssets,
        keep_alive: KeepAlive,
        root: Mat4,
    ) -> Result<Self> {
        let mut this = Self {
            model: model.clone(),
            scene: scene.clone(),
            root,
            ranks: model.nodes().iter().map(|node| node.rank).collect(),
            nodes: Hierarchy::with_capacity(model.nodes().len()),
            instances: Vec::new(),
            by_slot: Vec::new(),
            skinned: (0..model.skins().len())
                .map(|skin| Skinned { skin, instances: Vec::new(), is_stale: true })
                .collect(),
            skins_of_joints: Vec::new(),
            joints: Vec::new(),
            stale_skins: Vec::new(),
            joint_matrices: Vec::new(),
        };
        if let Err(error) = this.add_nodes(assets, keep_alive) {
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

    fn add_nodes(&mut self, assets: &ModelAssets, keep_alive: KeepAlive) -> Result<()> {
        let (model, scene) = (self.model.clone(), self.scene.clone());
        let mut animated = vec![false; model.nodes().len()];
        model.0.rig.nodes.iter().filter(|it| it.moves).filter_map(|it| it.node).for_each(|node| animated[node] = true);

        // Locked a stretch at a time, so that a thread that renders this scene is not held up.
        for stretch in model.0.tree.order.chunks(1024) {
            let mut data = scene.lock();
            for index in stretch.iter().map(|index| *index as usize) {
                let node = &model.nodes()[index];
                let rank = self.nodes.grow(1);
                self.nodes.insert(rank, node.parent().map(|it| self.ranks[it]), &node.transform(), node.visible);
                let (world, seen) = (self.world(rank), self.is_seen(rank));
                animated[index] |= node.parent().is_some_and(|parent| animated[parent]);

                let first = self.instances.len() as u32;
                if let Some(mesh) = node.mesh().filter(|_| node.in_scene()) {
                    for copy in node.copies() {
                        let transform = world * *copy;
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
                *self.nodes.value_mut(rank) = Followers {
                    instances: first..self.instances.len() as u32,
                    joint: 0,
                    plain: node.skin().is_none()
                        && node.details.as_ref().is_none_or(|details| details.copies.is_none()),
                };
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
            self.joints.push(first..self.skins_of_joints.len() as u32);
            self.nodes.value_mut(of_joint[0].0).joint = self.joints.len() as u32;
        }
    }

    #[inline]
    pub(super) fn rank(&self, node: usize) -> Result<u32> {
        entry("node", &self.ranks, node).copied()
    }

    /// Of a node that exists.
    #[inline]
    pub(super) fn rank_of(&self, node: usize) -> u32 {
        self.ranks[node]
    }

    pub(super) fn root(&self) -> Mat4 {
        self.root
    }

    pub(super) fn local(&self, rank: u32) -> Mat4 {
        self.nodes[rank].local()
    }

    #[inline]
    pub(super) fn world(&self, rank: u32) -> Mat4 {
        self.root * self.nodes[rank].world()
    }

    pub(super) fn is_visible(&self, rank: u32) -> bool {
        self.nodes[rank].own() & VISIBLE != 0
    }

    pub(super) fn is_seen(&self, rank: u32) -> bool {
        self.nodes[rank].inherited() & VISIBLE != 0
    }

    pub(super) fn instances(&self) -> &[InstanceId] {
        &self.instances
    }

    #[inline]
    pub(super) fn instances_of(&self, rank: u32) -> &[InstanceId] {
        let Range { start, end } = self.nodes[rank].value.instances;
        self.instances.get(start as usize..end as usize).unwrap_or_default()
    }

    pub(super) fn node_of(&self, id: InstanceId) -> Option<usize> {
        let found = self.by_slot.binary_search_by_key(&id.slot(), |index| self.instances[*index as usize].slot());
        let index = Some(self.by_slot[found.ok()?]).filter(|index| self.instances[*index as usize] == id)?;
        let rank = self.nodes.entries().partition_point(|node| node.value.instances.end <= index);
        Some(self.model.0.tree.order[rank] as usize)
    }

    pub(super) fn set_root(&mut self, root: Mat4) {
        if root != self.root {
            self.root = root;
            let scene = self.scene.clone();
            let mut data = scene.lock();
            (0..self.ranks.len() as u32)
                .for_each(|rank| self.move_followers(&mut data, rank, &self.nodes[rank].world()));
            drop(data);
            self.pose_skins();
        }
    }

    /// Takes effect at the next [`Self::flush`].
    #[inline]
    pub(super) fn set_local(&mut self, rank: u32, local: &Mat4) {
        self.nodes.set_local(rank, local);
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
                let earlier = self.nodes.changes().len();
                // A small subtree is finished while it is in the cache. If an ancestor moves too, it is done again.
                match self.nodes.set_local_at_once(rank, &Mat4::from_cols_array(local)) {
                    Some(in_model) => self.move_followers(&mut data, rank, &in_model),
                    None if self.nodes.changes().len() - earlier <= SMALL_SUBTREE => {
                        self.follow_changes(&mut data, earlier)
                    }
                    None => {}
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
            black_box(self.nodes[*rank].local().x_axis.x);
            *slot = self.instances_of(*rank).first().map_or(u32::MAX, |id| id.slot());
        }
        data.instances.fetch(slots);
    }

    /// Has these nodes come into the cache side by side. A walk from parents to children would wait for each in turn.
    pub(super) fn fetch_nodes(&self, nodes: impl Iterator<Item = usize>) {
        let entries = nodes.map(|node| &self.nodes[self.ranks[node]]);
        black_box(entries.fold(0, |bits, it| bits ^ it.local().x_axis.x.to_bits() ^ u32::from(it.own())));
    }

    /// Brings the scene up to date with the nodes that were changed, visiting each descendant once.
    pub(super) fn flush(&mut self) {
        let scene = self.scene.clone();
        self.follow_changes(&mut scene.lock(), 0);
        self.pose_skins();
    }

    /// The same where few of the nodes have instances. It locks the scene only for those, so that threads can pose a crowd.
    pub(super) fn flush_joints(&mut self) {
        let mut has_instances = false;
        for index in 0..self.nodes.changes().len() {
            let rank = self.nodes.changes()[index];
            let node = self.nodes.resolve(rank);
            has_instances |= !node.value.instances.is_empty();
            if node.changed() & PLACE != 0 {
                self.stale_skins_of(rank);
            }
        }
        if has_instances {
            return self.flush();
        }
        self.nodes.truncate_changes(0);
        self.pose_skins();
    }

    /// Leaves the first `kept` changes for later.
    #[inline(always)]
    fn follow_changes(&mut self, data: &mut SceneData, kept: usize) {
        for index in kept..self.nodes.changes().len() {
            let rank = self.nodes.changes()[index];
            let node = self.nodes.resolve(rank);
            let (changed, in_model) = (node.changed(), node.world());
            if changed & PLACE != 0 {
                self.move_followers(data, rank, &in_model);
            }
            if changed & VISIBLE != 0 {
                let seen = self.is_seen(rank);
                // The only error is for an instance that the host has removed.
                self.instances_of(rank).iter().for_each(|id| _ = data.instances.edit(*id, |it| it.visible = seen));
            }
        }
        self.nodes.truncate_changes(kept);
    }

    #[inline(always)]
    fn stale_skins_of(&mut self, rank: u32) {
        let joint = self.nodes[rank].value.joint;
        for link in joint.checked_sub(1).map_or(0..0, |joint| self.joints[joint as usize].clone()) {
            let index = self.skins_of_joints[link as usize];
            if !std::mem::replace(&mut self.skinned[index as usize].is_stale, true) {
                self.stale_skins.push(index);
            }
        }
    }

    #[inline(always)]
    fn move_followers(&mut self, data: &mut SceneData, rank: u32, in_model: &Mat4) {
        self.stale_skins_of(rank);
        let world = self.root * *in_model;
        if self.nodes[rank].value.plain {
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
            let joints = skin.joints.iter().map(|node| &self.nodes[self.ranks[*node]]);
            let mut matrices = joints.zip(&skin.inverse_binds).map(|(joint, bind)| joint.world() * *bind).peekable();
            // Winding follows the instance's transform, so a mirrored skeleton's mirror is moved there.
            let mirrored = matrices.peek().is_some_and(|first| first.determinant() < 0.0);
            let mirror = Mat4::from_diagonal(Vec4::new(if mirrored { -1.0 } else { 1.0 }, 1.0, 1.0, 1.0));
            self.joint_matrices.clear();
            self.joint_matrices.extend(matrices.map(|matrix| (mirror * matrix).to_cols_array()));
            // A pose that overflows is refused, and the last good one stays.
            let is_valid = check_joints(&self.joint_matrices).is_ok();
            let mut data = self.scene.lock();
            for (index, (id, copy)) in skinned.instances.iter().enumerate() {
                move_instance(&mut data, *id, &(self.root * *copy * mirror));
                if is_valid {
                    data.hand_joints(*id, &mut self.joint_matrices, index + 1 == skinned.instances.len());
                }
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

    /// Takes effect at the next [`Self::flush`].
    pub(super) fn set_visible(&mut self, rank: u32, visible: bool) {
        self.nodes.set_visible(rank, visible);
    }

    /// Has the instances go over to other meshes and materials, but for what the host has given them.
    pub(super) fn redress(&self, old: &ModelAssets, new: &ModelAssets) {
        let mut data = self.scene.lock();
        for (node, mesh) in self.model.nodes().iter().filter_map(|node| Some((node, node.mesh()?))) {
            let parts = self.model.meshes()[mesh]
                .drawn()
                .map(|(part, _)| (old.primitives(mesh)[part], new.primitives(mesh)[part]));
            for (id, (old, new)) in
                self.instances_of(node.rank).iter().zip(parts.cycle()).filter(|(_, (old, new))| old != new)
            {
                // The only error is for an instance that the host has removed.
                _ = data.instances.edit(*id, |it| {
                    it.mesh = if it.mesh == old.mesh { new.mesh } else { it.mesh };
                    it.material = if it.material == old.material { new.material } else { it.material };
                });
            }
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
        instances.move_all(&[id], &[world.to_cols_array()]);
    }
}
