//! A renderer's copy of a scene on the GPU, kept up by sending only what changed.

use std::collections::HashMap;

use glam::Affine3A;

use super::changes::Changes;
use super::parts::{PartKey, Parts, Summary, Unrest};
use super::poses::Pose;
use super::values::OwnValues;
use crate::assets::engine::Engine;
use crate::assets::pools::Pools;
use crate::error::{Result, ensure};
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, Gpu, Memory, Outbox, PipelineList};
use crate::graph::Graph;
use crate::id::{Id, InstanceId, MaterialId, MeshId};
use crate::limits::MAX_INSTANCES;
use crate::scene::bounds::Bounds;
use crate::scene::instance::{Instance, Mobility};
use crate::scene::instances::STRETCH;
use crate::scene::journal::Change;
use crate::scene::retained::{Deformation, Scene, SceneData};

pub(crate) const CASTER: u32 = INSTANCE_VISIBLE | INSTANCE_CASTS_SHADOWS;
pub(crate) const STATIC_CASTER: u32 = CASTER | INSTANCE_STATIC;
/// Marks, beside the shaders' flags, a slot that has an instance and so a part.
const OCCUPIED: u32 = 1 << 31;
/// Marks an instance that is static unless its shape changes.
const MEANT_STATIC: u32 = 1 << 30;
/// Room for more changes than this is let go after a frame that used little of it.
const CHANGES_KEPT: usize = 1 << 16;
/// From so many changes on, sending every dynamic instance may be quicker than picking those that moved.
const MANY_CHANGES: usize = 1 << 12;

#[derive(Clone, Copy, Default)]
struct Slot {
    part: u32,
    flags: u32,
    layers: u32,
    /// Its place in `changes`, if that entry is this slot's.
    change: u32,
}

struct Buffers {
    instances: Buffer,
    details: Buffer,
    previous_transforms: Buffer,
}

#[derive(Default)]
pub(crate) struct Instances {
    pub(super) parts: Parts,
    pub dynamic_casters: u32,
    pub static_casters: u32,
    /// How many are not in just the default layer.
    in_other_layers: u32,
    /// What has changed since the last frame.
    news: Changes,
    /// By slot, as far as there are static casters: where each was taken to be.
    caster_bounds: Vec<Bounds>,
    /// The largest sum of the squares of a transform's axes that an instance has had.
    largest_squared_scale: f32,
    /// The scene that is shown, and how far its journal has been read.
    source: Option<(Scene, u64)>,
    slots: Vec<Slot>,
    changes: Vec<InstanceChange>,
    /// Of dynamic instances, which take the least time this way.
    moves: Outbox<InstanceMove>,
    /// By slot.
    poses: HashMap<u32, Pose>,
    values: OwnValues,
    buffers: Option<Buffers>,
    /// The scene behind `upload_instances`, with its ids in order.
    listed: (Scene, Vec<InstanceId>),
}

pub(super) fn pipelines(list: &mut PipelineList) {
    list.compute([
        WORLD_SCATTER_INSTANCES_COMP,
        WORLD_MOVE_INSTANCES_COMP,
        WORLD_DEFORM_COMP,
        WORLD_SCATTER_VALUES_COMP,
        ASSETS_UPDATE_MESH_COMP,
    ]);
}

impl Instances {
    pub fn summary(&self) -> &Summary {
        &self.parts.summary
    }

    /// One more than the highest index of a part.
    pub fn part_count(&self) -> usize {
        self.parts.records.len()
    }

    pub fn material_of(&self, part: usize) -> Option<MaterialId> {
        self.parts.parts.get(part)?.as_ref().map(|part| part.key.material)
    }

    pub fn has_other_layers(&self) -> bool {
        self.in_other_layers > 0
    }

    pub fn pending_changes(&self) -> u32 {
        (self.changes.len() + self.moves.len()) as u32
    }

    /// No instance stretches a length by more.
    pub fn largest_scale(&self) -> f32 {
        self.largest_squared_scale.sqrt()
    }

    /// Takes what changed in the scene. An instance whose mesh or material is not in the pools is taken
    /// too, and the first such is the error.
    fn follow(&mut self, scene: &Scene, engine: &Engine) -> Result<()> {
        // In this order, because a scene frees a model's meshes while it is locked.
        let data = scene.lock();
        let pools = &engine.pools();
        let position = self.source.as_ref().filter(|(source, _)| source.is(scene)).map(|(_, position)| *position);
        self.slots.resize(self.slots.len().max(data.instances.slot_count()), Slot::default());
        let mut outcome = Ok(());
        let mut take = |this: &mut Self, slot| {
            let taken = this.take(&data, slot, pools);
            if taken.is_err() && outcome.is_ok() {
                outcome = taken;
            }
        };
        match position.and_then(|position| Some((position as u32, data.instances.journal().since(position)?))) {
            // After a second upload in one frame, every slot must again be listed only once, which `take` sees to.
            Some((_, runs)) if self.pending_changes() > 0 => {
                let slot_of = |it: &InstanceMove| InstanceId::with_bits(it.id.x.into()).slot();
                let earlier: Vec<_> = self.moves.items().iter().map(slot_of).collect();
                self.moves.clear();
                earlier.into_iter().chain(runs.into_iter().flatten().map(|it| it.slot())).for_each(|it| take(self, it));
            }
            Some((position, runs)) => {
                for run in runs.into_iter().flat_map(|run| run.chunks(STRETCH)) {
                    // No early exit, so that it is checked with SIMD.
                    if !run.iter().fold(true, |all, change| all & change.is_move()) {
                        let slots = run.iter().filter(|change| !change.is_move()).map(|change| change.slot());
                        data.instances.fetch(slots.clone());
                        slots.for_each(|slot| take(self, slot));
                    }
                }
                self.take_moves(&data, engine.gpu(), position, runs)?;
            }
            None => {
                self.moves.clear();
                (0..self.slots.len() as u32).for_each(|slot| take(self, slot));
            }
        }
        if self.moves.len() > 0 && self.summary().flags() & PART_DISPLACED != 0 {
            // A shader may displace by the place in the world.
            for (slot, pose) in self
                .poses
                .iter_mut()
                .filter(|(slot, _)| self.parts.get(self.slots[**slot as usize].part).unrest.is_displaced)
            {
                let last_change = data.instances.place(*slot).map_or(0, |place| place.last_change);
                pose.is_new |= std::mem::replace(&mut pose.last_change, last_change) != last_change;
            }
        }
        self.news.moved |= self.moves.len() > 0;
        self.largest_squared_scale = self.largest_squared_scale.max(data.instances.largest_squared_scale);
        self.source = Some((scene.clone(), data.instances.journal().end()));
        outcome
    }

    /// Lists the dynamic instances that have moved in the journal's runs, which start at `position`.
    fn take_moves(&mut self, data: &SceneData, gpu: &Gpu, position: u32, runs: [&[Change]; 2]) -> Result<()> {
        let count: usize = runs.iter().map(|run| run.iter().filter(|change| change.is_move()).count()).sum();
        let dynamic: &[InstanceMove] = bytemuck::cast_slice(data.instances.dynamic_places());
        if count == 0 {
            return Ok(());
        }
        if count >= MANY_CHANGES.max(dynamic.len() / 2) {
            return self.moves.write(gpu, dynamic.len(), |moves| {
                moves.copy_from_slice(dynamic);
                dynamic.len()
            });
        }
        self.moves.write(gpu, count, |moves| {
            let (mut position, mut written) = (position, 0);
            for stretch in runs.into_iter().flat_map(|run| run.chunks(STRETCH)) {
                data.instances.fetch(stretch.iter().map(|change| change.slot()));
                for change in stretch {
                    // Otherwise a later change brings the same transform.
                    let place = data.instances.place(change.slot()).filter(|place| place.last_change == position);
                    if let Some(place) = place.filter(|_| queued(&self.changes, &self.slots, change.slot()).is_none()) {
                        moves[written] = bytemuck::cast(*place);
                        written += 1;
                    }
                    position = position.wrapping_add(1);
                }
            }
            written
        })
    }

    #[inline(never)]
    fn take(&mut self, data: &SceneData, slot: u32, pools: &Pools) -> Result<()> {
        let (mut change, mut outcome) = (InstanceChange { slot, ..InstanceChange::default() }, Ok(()));
        let Some((place, appearance)) = data.instances.at(slot) else {
            self.poses.remove(&slot);
            self.put(change, pools);
            return outcome;
        };
        let unrest = Unrest::of(appearance.mesh, appearance.material, pools);
        let has_poses = !data.deformations.is_empty() || !self.poses.is_empty() || unrest.is_displaced;
        let is_deformed = has_poses
            && self.take_pose(slot, data.deformations.get(&slot), unrest.is_displaced.then_some(place.last_change));
        let key = PartKey {
            mesh: appearance.mesh,
            material: appearance.material,
            deformed_slot: is_deformed.then_some(slot),
        };
        let part = self.part_for(slot, key).unwrap_or_else(|| {
            outcome = check_assets(key.mesh, key.material, pools)
                .map_err(|error| error.within(format_args!("instance {}", place.id.bits())));
            self.parts.acquire(key, unrest)
        });
        let (flag, is_static) =
            (|is_set: bool, flag: u32| if is_set { flag } else { 0 }, place.mobility == Mobility::Static);
        let flags = OCCUPIED
            | flag(appearance.visible, INSTANCE_VISIBLE)
            | flag(appearance.cast_shadows, INSTANCE_CASTS_SHADOWS)
            | flag(is_static, MEANT_STATIC)
            | flag(is_static && !is_deformed && !unrest.is_restless, INSTANCE_STATIC)
            | flag(
                data.instances.values(slot).map(|values| self.values.set(slot, values)).is_some(),
                INSTANCE_HAS_VALUES,
            );
        change.details.id = place.id.words();
        change.instance =
            GpuInstance { transform: place.transform, part, flags, layers: appearance.layers, moved_in_frame: 0 };
        self.put(change, pools);
        outcome
    }

    /// The part that a slot has, if it is the one for this key.
    fn part_for(&self, slot: u32, key: PartKey) -> Option<u32> {
        let Slot { part, flags, .. } = self.slots[slot as usize];
        (flags & OCCUPIED != 0 && self.parts.get(part).key == key).then_some(part)
    }

    /// Queues a change, whose part has been acquired if it is a new one.
    #[inline(always)]
    fn put(&mut self, change @ InstanceChange { instance: record, slot, .. }: InstanceChange, pools: &Pools) {
        let (old, place) =
            (self.slots[slot as usize], queued(&self.changes, &self.slots, slot).unwrap_or(self.changes.len()));
        let new = Slot { part: record.part, flags: record.flags, layers: record.layers, change: place as u32 };
        self.count(slot, &old, None, pools);
        self.count(slot, &new, Some(&record.transform), pools);
        if old.flags & OCCUPIED != 0 && (new.flags & OCCUPIED == 0 || old.part != new.part) {
            self.parts.release(old.part);
        }
        self.news.membership |= (old.part, old.flags, old.layers) != (new.part, new.flags, new.layers);
        self.news.moved = true;

        self.slots[slot as usize] = new;
        match self.changes.get_mut(place) {
            Some(earlier) => *earlier = change,
            None => self.changes.push(change),
        }
    }

    /// Sends the instances again whose material has begun or ceased to change their shape. The scene may have moved on
    /// since it was uploaded, so they keep the transforms that the GPU has.
    fn follow_unrest(&mut self, pools: &Pools) {
        let changed = self.parts.find_unrest(pools);
        for slot in 0..if changed.is_empty() { 0 } else { self.slots.len() as u32 } {
            let Slot { part, flags, layers, .. } = self.slots[slot as usize];
            if flags & OCCUPIED == 0 || changed.get(part as usize) != Some(&true) {
                continue;
            }
            let (key, unrest) = (self.parts.get(part).key, self.parts.get(part).unrest);
            let is_deformed = unrest.is_displaced || self.poses.get(&slot).is_some_and(|pose| pose.is_hosts);
            if is_deformed {
                self.poses.entry(slot).or_default().is_new = true
            } else {
                drop(self.poses.remove(&slot))
            }
            let key = PartKey { deformed_slot: is_deformed.then_some(slot), ..key };
            let part = self.part_for(slot, key).unwrap_or_else(|| self.parts.acquire(key, unrest));
            let is_static = flags & MEANT_STATIC != 0 && !is_deformed && !unrest.is_restless;
            let unplaced = InstanceChange {
                instance: GpuInstance { moved_in_frame: KEEPS_PLACE, ..Default::default() },
                slot,
                ..Default::default()
            };
            let earlier = queued(&self.changes, &self.slots, slot).map_or(unplaced, |place| self.changes[place]);
            let flags = flags & !INSTANCE_STATIC | if is_static { INSTANCE_STATIC } else { 0 };
            self.put(
                InstanceChange { instance: GpuInstance { part, flags, layers, ..earlier.instance }, ..earlier },
                pools,
            );
            if flags & STATIC_CASTER == STATIC_CASTER {
                (self.caster_bounds[slot as usize], self.news.static_casters) =
                    (Changes::EVERYWHERE, Changes::EVERYWHERE);
            }
        }
    }

    /// Adds an instance that has a transform to the counts, or takes one without out of them.
    fn count(&mut self, slot: u32, instance: &Slot, transform: Option<&[f32; 12]>, pools: &Pools) {
        let add = |count: &mut u32, counts: bool| {
            *count = count.wrapping_add_signed(i32::from(counts) * if transform.is_some() { 1 } else { -1 })
        };
        add(&mut self.in_other_layers, instance.flags & OCCUPIED != 0 && instance.layers != DEFAULT_LAYERS);
        add(&mut self.dynamic_casters, instance.flags & STATIC_CASTER == CASTER);
        if instance.flags & STATIC_CASTER != STATIC_CASTER {
            return;
        }
        let part = self.parts.get_mut(instance.part);
        add(&mut self.static_casters, true);
        add(&mut part.static_casters, true);
        if let Some(transform) = transform {
            let around = |mesh: &GpuMesh| Bounds::centered(mesh.center, mesh.extent);
            let bounds = pools
                .meshes
                .find(part.key.mesh)
                .map(|mesh| around(&mesh.record).transformed(&Affine3A::from_cols_array(transform).into()));
            self.caster_bounds.resize(self.caster_bounds.len().max(slot as usize + 1), Bounds::EMPTY);
            self.caster_bounds[slot as usize] = bounds.unwrap_or(Bounds::EMPTY);
        }
        self.news.static_casters = self.news.static_casters.union(self.caster_bounds[slot as usize]);
    }

    /// Returns whether the slot has a pose. One that is displaced comes with its instance's last change.
    fn take_pose(&mut self, slot: u32, new: Option<&Deformation>, displaced: Option<u32>) -> bool {
        if new.is_none() && displaced.is_none() {
            self.poses.remove(&slot);
            return false;
        }
        let (pose, at_rest) = (
            self.poses.entry(slot).or_insert_with(|| Pose { is_new: true, ..Pose::default() }),
            Deformation::default(),
        );
        (pose.is_hosts, pose.last_change) = (new.is_some(), displaced.unwrap_or(0));
        let (deformation, new) = (&mut pose.deformation, new.unwrap_or(&at_rest));
        if displaced.is_some() || deformation.joints != new.joints || deformation.weights != new.weights {
            deformation.joints.clone_from(&new.joints);
            deformation.weights.clone_from(&new.weights);
            pose.is_new = true;
        }
        true
    }

    /// Sends the changes, and points the constants at it all.
    pub(super) fn prepare(
        &mut self,
        graph: &mut Graph,
        pools: &Pools,
        constants: &mut FrameConstants,
        changes: &mut Changes,
    ) -> Result<()> {
        self.follow_unrest(pools);
        // Kept until all has been sent, so that a frame which fails loses none.
        *changes = changes.union(&self.news);
        constants.parts = self.parts.prepare(graph, pools, changes)?;
        constants.instance_values = self.values.prepare(graph)?;
        self.grow(graph)?;
        let Buffers { instances, details, previous_transforms } = self.buffers.as_ref().expect("just grown");
        (constants.instances, constants.previous_transforms) = (instances.address(), previous_transforms.address());
        (constants.instance_details, constants.instance_slots) = (details.address(), self.slots.len() as u32);

        if !self.changes.is_empty() {
            let push = ScatterPush {
                changes: graph.share(&self.changes)?,
                instances: graph.write(instances),
                details: graph.write(details),
                previous_transforms: graph.write(previous_transforms),
                count: self.changes.len() as u32,
            };
            graph.dispatch_items(WORLD_SCATTER_INSTANCES_COMP, &push, push.count)?;
        }
        recycle(&mut self.changes);
        if let Some((moves, count)) = self.moves.send(graph) {
            let (instances, previous_transforms) = (graph.write(instances), graph.write(previous_transforms));
            let push = MovePush { moves, instances, previous_transforms, count };
            // A frame that fails here has lost its moves, so the next upload takes the whole scene.
            graph.dispatch_items(WORLD_MOVE_INSTANCES_COMP, &push, count).inspect_err(|_| self.source = None)?;
        }
        Ok(())
    }

    /// Follows [`Self::prepare`], and returns how many meshes it deformed.
    pub(super) fn deform(
        &mut self,
        graph: &mut Graph,
        pools: &Pools,
        constants: &FrameConstants,
        changes: &mut Changes,
    ) -> Result<u32> {
        if !self.poses.is_empty() {
            graph.set_constants(constants)?;
            graph.follow_pointers();
        }
        let mut deformed_count = 0;
        for (slot, pose) in &mut self.poses {
            let index = self.slots[*slot as usize].part;
            let (flags, part) = (self.parts.records[index as usize].flags, self.parts.get_mut(index));
            let is_displaced = flags & PART_DISPLACED != 0;
            pose.is_new |=
                is_displaced && (changes.materials || (flags & PART_SWAYS != 0 && constants.has_new_time != 0));
            let reach = if is_displaced { pools.material_or_default(part.key.material).reach } else { 0.0 };
            if let (Some(deformed), Some(rest)) = (&mut part.deformed, &part.mesh) {
                deformed_count += u32::from(deformed.compute(graph, rest, (*slot, pose), reach)?);
            }
        }
        changes.moved |= deformed_count > 0;
        for slot in self.poses.keys() {
            let part = self.parts.get_mut(self.slots[*slot as usize].part);
            part.deformed.as_mut().map_or(Ok(()), |deformed| deformed.upload_record(graph))?;
        }
        self.news = Changes::default();
        Ok(deformed_count)
    }

    fn grow(&mut self, graph: &mut Graph) -> Result<()> {
        let capacity = self.buffers.as_ref().map(|buffers| buffers.instances.size() / size_of::<GpuInstance>());
        if capacity.is_none_or(|capacity| capacity < self.slots.len()) {
            let capacity = self.slots.len().max(capacity.unwrap_or(0) * 3 / 2).max(64);
            let buffer = |name, bytes_each: usize| Buffer::new(graph.gpu, name, capacity * bytes_each, Memory::Device);
            let new = Buffers {
                instances: buffer("instances", size_of::<GpuInstance>())?,
                details: buffer("instance details", size_of::<InstanceDetails>())?,
                // They are read only in the frame that wrote them, so they need no copy.
                previous_transforms: buffer("previous transforms", size_of::<[f32; 12]>())?,
            };
            graph.fill(&new.instances, 0);
            graph.fill(&new.details, 0);
            if let Some(old) = &self.buffers {
                graph.copy(&old.instances, 0, &new.instances, 0, old.instances.size());
                graph.copy(&old.details, 0, &new.details, 0, old.details.size());
            }
            self.buffers = Some(new);
        }
        Ok(())
    }

    /// Shows a scene as it is now.
    pub fn show(&mut self, scene: &Scene, engine: &Engine) -> Result<()> {
        // Dropped after the locks, since the last reference to a scene may free meshes.
        let _shown_before = self.source.clone();
        self.follow(scene, engine)
    }

    /// `instances` is called twice, to check them all and then to take them, so C's array needs no copy.
    pub fn show_list<I: Iterator<Item = Result<Instance>>>(
        &mut self,
        engine: &Engine,
        count: usize,
        instances: impl Fn() -> Result<I>,
    ) -> Result<()> {
        ensure!(count <= MAX_INSTANCES, Limit, "a renderer shows at most {MAX_INSTANCES} instances");
        let pools = engine.pools();
        for (index, instance) in instances()?.enumerate() {
            let instance = instance?;
            let checked = instance.check().and_then(|()| check_assets(instance.mesh, instance.material, &pools));
            checked.map_err(|error| error.within(format_args!("instances[{index}]")))?;
        }
        drop(pools);

        let (scene, ids) = &mut self.listed;
        let mut data = scene.lock();
        // From the end, so that slots are reused in order and stay equal to places in the list.
        ids.drain(count.min(ids.len())..).rev().try_for_each(|id| data.remove(id))?;
        for (index, instance) in instances()?.enumerate() {
            let instance = instance?;
            match ids.get(index) {
                Some(id) => data.instances.edit(*id, |current| *current = instance)?,
                None => ids.push(data.add(&instance, None)?),
            }
        }
        drop(data);
        let scene = scene.clone();
        self.show(&scene, engine)
    }
}

/// The slot's place among the changes. While there are none, no slot is fetched from memory.
#[inline]
fn queued(changes: &[InstanceChange], slots: &[Slot], slot: u32) -> Option<usize> {
    let place = (!changes.is_empty()).then(|| slots[slot as usize].change as usize)?;
    (changes.get(place)?.slot == slot).then_some(place)
}

/// Empties a list for the next frame.
fn recycle<T>(list: &mut Vec<T>) {
    let used = list.len();
    list.clear();
    list.shrink_to(CHANGES_KEPT.max(4 * used));
}

fn check_assets(mesh: MeshId, material: MaterialId, pools: &Pools) -> Result<()> {
    pools.meshes.get(mesh)?;
    if !material.is_none() {
        pools.materials.get(material)?;
    }
    Ok(())
}
