//! A renderer's copy of a scene on the GPU, kept up by sending only what changed.

use std::collections::HashMap;

use glam::UVec2;

use super::deform::Pose;
use super::parts::{PartKey, Parts};
use super::renderer::Renderer;
use crate::assets::engine::Engine;
use crate::assets::pools::Pools;
use crate::error::{Result, ensure};
use crate::gpu::shaders::{
    FrameConstants, GpuInstance, INSTANCE_CASTS_SHADOWS, INSTANCE_PART_MASK, INSTANCE_STATIC, INSTANCE_VISIBLE,
    InstanceChange, InstanceMove, MovePush, SCENE_MOVE_INSTANCES_COMP, SCENE_SCATTER_INSTANCES_COMP, ScatterPush,
};
use crate::gpu::{Buffer, Commands, Gpu, Memory};
use crate::id::{Id, InstanceId, MaterialId, MeshId};
use crate::limits::MAX_INSTANCES;
use crate::scene::instance::{Instance, Mobility};
use crate::scene::instances::STRETCH;
use crate::scene::retained::{Scene, SceneData};

pub(super) const CASTER: u32 = INSTANCE_VISIBLE | INSTANCE_CASTS_SHADOWS;
pub(super) const STATIC_CASTER: u32 = CASTER | INSTANCE_STATIC;
/// Marks, beside the shaders' flags, a slot that has an instance and so a part.
const OCCUPIED: u32 = 1 << 31;
/// Room for more changes than this is let go after a frame that used little of it.
const CHANGES_KEPT: usize = 1 << 16;

#[derive(Clone, Copy, Default)]
struct Slot {
    part_and_flags: u32,
    /// Its place in `changes`, if that entry is this slot's.
    change: u32,
}

#[derive(Default)]
pub(super) struct GpuScene {
    pub parts: Parts,
    /// Counts every change to an instance or a pose.
    pub revision: u64,
    /// Counts the changes to which instances there are, to their parts and to their flags.
    pub membership_revision: u64,
    /// Counts the changes to static instances that cast shadows.
    pub static_revision: u64,
    pub dynamic_casters: u32,
    pub static_casters: u32,
    /// The largest sum of the squares of a transform's axes that an instance has had.
    largest_squared_scale: f32,
    /// The scene that is shown, and how far its journal has been read.
    source: Option<(Scene, u64)>,
    slots: Vec<Slot>,
    changes: Vec<InstanceChange>,
    /// Of dynamic instances, which take the least time this way.
    moves: Vec<InstanceMove>,
    /// By slot.
    poses: HashMap<u32, Pose>,
    /// The instances and their previous transforms.
    buffers: Option<(Buffer, Buffer)>,
    /// The scene behind `upload_instances`, with its ids in order.
    listed: (Scene, Vec<InstanceId>),
}

impl GpuScene {
    pub fn pending_changes(&self) -> u32 {
        (self.changes.len() + self.moves.len()) as u32
    }

    /// No instance stretches a length by more.
    pub fn largest_scale(&self) -> f32 {
        self.largest_squared_scale.sqrt()
    }

    #[inline(always)]
    fn note_scale(&mut self, transform: &[f32; 12]) {
        self.largest_squared_scale = self.largest_squared_scale.max(transform[..9].iter().map(|it| it * it).sum());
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
        // After a second upload in one frame, every slot must again be listed only once, which `take` sees to.
        let is_first = self.pending_changes() == 0;
        match position.and_then(|position| Some((position as u32, data.instances.journal().since(position)?))) {
            Some((mut position, runs)) => {
                while let Some(earlier) = self.moves.pop() {
                    take(self, earlier.slot);
                }
                for stretch in runs.into_iter().flat_map(|run| run.chunks(STRETCH)) {
                    data.instances.fetch(stretch.iter().map(|change| change.slot()));
                    for change in stretch {
                        if !(is_first && change.is_move() && self.take_move(&data, change.slot(), position)) {
                            take(self, change.slot());
                        }
                        position = position.wrapping_add(1);
                    }
                }
            }
            None => {
                self.moves.clear();
                (0..self.slots.len() as u32).for_each(|slot| take(self, slot));
            }
        }
        self.revision += self.moves.len() as u64;
        self.source = Some((scene.clone(), data.instances.journal().end()));
        outcome
    }

    /// Takes the move at a position of the journal, and returns false if the instance is not a dynamic one.
    #[inline(always)]
    fn take_move(&mut self, data: &SceneData, slot: u32, position: u32) -> bool {
        let Some(place) = data.instances.place(slot).filter(|place| place.mobility == Mobility::Dynamic) else {
            return false;
        };
        // Otherwise a later change brings the same transform, or an earlier one has.
        if place.last_change == position && self.queued(slot).is_none() {
            self.note_scale(&place.transform);
            self.moves.push(InstanceMove { transform: place.transform, slot });
        }
        true
    }

    /// The slot's place in `changes`. While that is empty, no slot is fetched from memory.
    #[inline]
    fn queued(&self, slot: u32) -> Option<usize> {
        let place = (!self.changes.is_empty()).then(|| self.slots[slot as usize].change as usize)?;
        (self.changes.get(place)?.slot == slot).then_some(place)
    }

    #[inline(never)]
    fn take(&mut self, data: &SceneData, slot: u32, pools: &Pools) -> Result<()> {
        let old = self.slots[slot as usize].part_and_flags;
        let old_part = (old & OCCUPIED != 0).then_some(old & INSTANCE_PART_MASK);
        let (mut record, mut outcome) = (GpuInstance::default(), Ok(()));
        let is_deformed = (!data.deformations.is_empty() || !self.poses.is_empty()) && self.take_pose(data, slot);

        if let Some((place, looks)) = data.instances.at(slot) {
            let key =
                PartKey { mesh: looks.mesh, material: looks.material, deformed_slot: is_deformed.then_some(slot) };
            let part = old_part.filter(|part| self.parts.get(*part).key == key).unwrap_or_else(|| {
                outcome = check_assets(looks.mesh, looks.material, pools)
                    .map_err(|error| error.within(format_args!("instance {}", place.id.bits())));
                self.parts.acquire(key)
            });
            let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
            let flags = OCCUPIED
                | flag(looks.visible, INSTANCE_VISIBLE)
                | flag(looks.cast_shadows, INSTANCE_CASTS_SHADOWS)
                | flag(place.mobility == Mobility::Static && !is_deformed, INSTANCE_STATIC);
            let id = UVec2::from_array(bytemuck::cast(place.id.bits()));
            self.note_scale(&place.transform);
            record = GpuInstance { transform: place.transform, part_and_flags: part | flags, moved_in_frame: 0, id };
        }
        let new = record.part_and_flags;
        for (flags, change) in
            [(old, -1), (new, 1)].into_iter().filter(|(flags, _)| flags & STATIC_CASTER == STATIC_CASTER)
        {
            let casters = &mut self.parts.get_mut(flags & INSTANCE_PART_MASK).static_casters;
            *casters = casters.wrapping_add_signed(change);
        }
        if let Some(part) = old_part.filter(|_| (old ^ new) & (OCCUPIED | INSTANCE_PART_MASK) != 0) {
            self.parts.release(part);
        }

        let count = |flags: u32, kind: u32| u32::from(flags & STATIC_CASTER == kind);
        self.dynamic_casters = self.dynamic_casters + count(new, CASTER) - count(old, CASTER);
        self.static_casters = self.static_casters + count(new, STATIC_CASTER) - count(old, STATIC_CASTER);
        self.static_revision += u64::from(count(old, STATIC_CASTER) | count(new, STATIC_CASTER));
        self.membership_revision += u64::from(old != new);
        self.revision += 1;

        let (place, change) =
            (self.queued(slot).unwrap_or(self.changes.len()), InstanceChange { instance: record, slot });
        self.slots[slot as usize] = Slot { part_and_flags: new, change: place as u32 };
        match self.changes.get_mut(place) {
            Some(earlier) => *earlier = change,
            None => self.changes.push(change),
        }
        outcome
    }

    /// Returns whether the slot has a pose.
    fn take_pose(&mut self, data: &SceneData, slot: u32) -> bool {
        let Some(new) = data.deformations.get(&slot) else {
            self.poses.remove(&slot);
            return false;
        };
        let Pose { deformation, is_new } =
            self.poses.entry(slot).or_insert_with(|| Pose { is_new: true, ..Pose::default() });
        if deformation.joints != new.joints || deformation.weights != new.weights {
            deformation.joints.clone_from(&new.joints);
            deformation.weights.clone_from(&new.weights);
            *is_new = true;
        }
        true
    }

    /// Sends the changes, deforms the meshes, and points the constants at it all.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        pools: &Pools,
        constants: &mut FrameConstants,
    ) -> Result<()> {
        constants.parts = self.parts.prepare(gpu, commands, pools)?;
        self.grow(gpu, commands)?;
        let (instances, previous_transforms) = self.buffers.as_ref().expect("just grown");
        (constants.instances, constants.previous_transforms) = (instances.address(), previous_transforms.address());
        constants.instance_slots = self.slots.len() as u32;

        if !self.changes.is_empty() {
            let push = ScatterPush {
                changes: commands.share(&self.changes)?,
                instances: commands.write(instances),
                previous_transforms: commands.write(previous_transforms),
                count: self.changes.len() as u32,
            };
            commands.dispatch_items(SCENE_SCATTER_INSTANCES_COMP, &push, push.count)?;
        }
        recycle(&mut self.changes);
        if !self.moves.is_empty() {
            let push = MovePush {
                moves: commands.share(&self.moves)?,
                instances: commands.write(instances),
                previous_transforms: commands.write(previous_transforms),
                count: self.moves.len() as u32,
            };
            commands.dispatch_items(SCENE_MOVE_INSTANCES_COMP, &push, push.count)?;
        }
        recycle(&mut self.moves);

        for (slot, pose) in &mut self.poses {
            let part = self.parts.get_mut(self.slots[*slot as usize].part_and_flags & INSTANCE_PART_MASK);
            if let (Some(deformed), Some(rest)) = (&mut part.deformed, &part.mesh) {
                deformed.compute(commands, rest, pose)?;
            }
        }
        for slot in self.poses.keys() {
            let part = self.parts.get_mut(self.slots[*slot as usize].part_and_flags & INSTANCE_PART_MASK);
            part.deformed.as_mut().map_or(Ok(()), |deformed| deformed.upload_record(commands))?;
        }
        Ok(())
    }

    fn grow(&mut self, gpu: &Gpu, commands: &mut Commands) -> Result<()> {
        let capacity = self.buffers.as_ref().map(|(instances, _)| instances.size() / size_of::<GpuInstance>());
        if capacity.is_none_or(|capacity| capacity < self.slots.len()) {
            let capacity = self.slots.len().max(capacity.unwrap_or(0) * 3 / 2).max(64);
            let instances = Buffer::new(gpu, "instances", capacity * size_of::<GpuInstance>(), Memory::Device)?;
            // Previous transforms are read only in the frame that wrote them, so they need no copy.
            let previous = Buffer::new(gpu, "previous transforms", capacity * size_of::<[f32; 12]>(), Memory::Device)?;
            commands.fill(&instances, 0);
            if let Some((old, _)) = &self.buffers {
                commands.copy(old, 0, &instances, 0, old.size());
            }
            self.buffers = Some((instances, previous));
        }
        Ok(())
    }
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

impl Renderer {
    /// Shows a scene as it is now, until the next upload. Only what changed since this renderer last
    /// uploaded it is sent.
    ///
    /// A new instance whose mesh or material is stale or another engine's is an error, once. The rest of
    /// the scene is uploaded all the same.
    pub fn upload_scene(&mut self, scene: &Scene) -> Result<()> {
        // Dropped after the locks, since the last reference to a scene may free meshes.
        let _shown_before = self.scene.source.clone();
        self.scene.follow(scene, &self.engine)
    }

    /// Shows a plain list of instances in place of a scene. An instance's place in the list is its
    /// identity from frame to frame. It costs time for every instance, changed or not.
    pub fn upload_instances(&mut self, instances: &[Instance]) -> Result<()> {
        self.upload_each(instances.len(), || Ok(instances.iter().copied().map(Ok)))
    }

    /// `instances` is called twice, to check them all and then to take them, so C's array needs no copy.
    pub(crate) fn upload_each<I: Iterator<Item = Result<Instance>>>(
        &mut self,
        count: usize,
        instances: impl Fn() -> Result<I>,
    ) -> Result<()> {
        ensure!(count <= MAX_INSTANCES, Limit, "a renderer shows at most {MAX_INSTANCES} instances");
        let pools = self.engine.pools();
        for (index, instance) in instances()?.enumerate() {
            let instance = instance?;
            let checked = instance.check().and_then(|()| check_assets(instance.mesh, instance.material, &pools));
            checked.map_err(|error| error.within(format_args!("instances[{index}]")))?;
        }
        drop(pools);

        let (scene, ids) = &mut self.scene.listed;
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
        self.upload_scene(&scene)
    }
}
