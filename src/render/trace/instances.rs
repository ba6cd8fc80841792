//! The top-level acceleration structure, and the instances' weights as lights. Both are made on the GPU from
//! the instances that are there, so the CPU's work does not grow with their number.

use glam::Vec3;

use super::parts::{PartChanges, TracedParts};
use super::weights::Weights;
use crate::error::Result;
use crate::gpu::shaders::{StructureInstance, StructureInstancesPush, TRACE_INSTANCES_COMP, WEIGH_EMITTERS};
use crate::gpu::{Address, Buffer, Builder, Contents, Structure};
use crate::render::frame::Frame;

/// It is built anew after so many refits, which loosen its boxes.
const REFITS_PER_BUILD: u32 = 30;
/// A smaller one takes no longer to build than to refit.
const FEWEST_TO_REFIT: u32 = 1024;

/// The scene's state at a build or a refit.
#[derive(Clone, Copy, PartialEq)]
struct Fitted {
    slots: u32,
    membership_revision: u64,
    revision: u64,
    origin: (Vec3, f32),
}

#[derive(Default)]
pub(super) struct TracedInstances {
    structure: Option<Structure>,
    records: Option<Buffer>,
    fitted: Option<Fitted>,
    refits: u32,
    emitters: Option<Weights>,
}

impl TracedInstances {
    /// Does nothing on the GPU unless something has changed.
    pub fn prepare(
        &mut self,
        frame: &mut Frame,
        builder: &mut Builder,
        changes: PartChanges,
        parts: &TracedParts,
    ) -> Result<()> {
        let has_emitters = parts.has_emitters;
        let (slots, scene) = (frame.constants.instance_slots, frame.scene);
        let origin = (frame.constants.origin, frame.constants.vast_size);
        let now = Fitted { origin, slots, membership_revision: scene.membership_revision, revision: scene.revision };
        let has_moved = self.fitted != Some(now) || changes.replaced || changes.reshaped;
        if has_moved {
            let only_moved =
                !changes.replaced && self.fitted.is_some_and(|old| Fitted { revision: now.revision, ..old } == now);
            self.refits = if only_moved && slots >= FEWEST_TO_REFIT { (self.refits + 1) % REFITS_PER_BUILD } else { 0 };
            // Lavapipe loses an instance for each inactive one before it, so there none is inactive.
            let stand_in = parts.any_structure().filter(|_| frame.gpu.capabilities().software);
            self.build(frame, builder, stand_in.unwrap_or_default())?;
            self.fitted = Some(now);
        }
        frame.constants.trace.structure = self.structure.as_ref().expect("built above").address();

        let count = if has_emitters { slots.next_power_of_two() } else { 1 };
        // Without emitters a new tree is what says that all weights are 0.
        let kept =
            self.emitters.take().filter(|weights| weights.count() == count && (has_emitters || !changes.emission));
        let is_stale = kept.is_none() || has_moved || changes.emission;
        let emitters = self.emitters.insert(kept.map_or_else(|| Weights::new(frame.gpu, frame.commands, count), Ok)?);
        if has_emitters && is_stale {
            emitters.weigh(frame.commands, WEIGH_EMITTERS, slots, Address::default())?;
        }
        frame.constants.trace.emitters = emitters.read(frame.commands);
        Ok(())
    }

    fn build(&mut self, frame: &mut Frame, builder: &mut Builder, stand_in: Address) -> Result<()> {
        let (count, refit) = (frame.constants.instance_slots, self.refits > 0);
        let buffer = Buffer::at_least(
            &mut self.records,
            frame.gpu,
            "traced instances",
            count as usize * size_of::<StructureInstance>(),
        )?;
        let records = frame.commands.write(buffer);
        frame.commands.dispatch_items(TRACE_INSTANCES_COMP, &StructureInstancesPush { records, stand_in }, count)?;
        frame.commands.barrier();

        let refits = count >= FEWEST_TO_REFIT;
        let was_refittable = self.fitted.is_some_and(|fitted| fitted.slots >= FEWEST_TO_REFIT);
        let structure = match self.structure.take().filter(|old| old.capacity() >= count && refits == was_refittable) {
            Some(structure) => structure,
            // Room to grow, so that a scene that gains an object a frame does not allocate every frame.
            None => builder.create(&Contents::Instances { records, count: count + count / 4 + 16, refits })?,
        };
        let contents = Contents::Instances { records, count, refits };
        builder.build(frame.commands, self.structure.insert(structure), contents, refit)?;
        frame.stats.traced_scene_updates += 1;
        builder.finish(frame.commands)
    }
}
