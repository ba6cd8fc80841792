//! The top-level acceleration structure, and the instances' weights as lights. Both are made on the GPU from
//! the instances that are there, so the CPU's work does not grow with their number.

use super::instance_tree::InstanceTree;
use super::parts::{PartChanges, TracedParts};
use super::weights::Weights;
use crate::error::Result;
use crate::gpu::shaders::{
    FrameConstants, StructureInstance, StructureInstancesPush, WEIGH_EMITTERS, WORLD_RAYS_PIPELINE_INSTANCES_COMP,
};
use crate::gpu::{Address, Buffer, Builder, Contents, Structure};
use crate::graph::Graph;
use crate::world::changes::Changes;

/// It is built anew after so many refits, which loosen its boxes.
const REFITS_PER_BUILD: u32 = 30;
/// A smaller one takes no longer to build than to refit.
const FEWEST_TO_REFIT: u32 = 1024;

#[derive(Default)]
pub(super) struct TracedInstances {
    structure: Option<Structure>,
    records: Option<Buffer>,
    /// In place of those two, where there is no builder.
    tree: InstanceTree,
    /// Of the last build.
    slots: u32,
    refits: u32,
    emitters: Option<Weights>,
}

impl TracedInstances {
    /// Does nothing on the GPU unless something has changed. Returns whether the structure has.
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        builder: Option<&mut Builder>,
        changes: &Changes,
        of_parts: PartChanges,
        parts: &TracedParts,
        constants: &mut FrameConstants,
    ) -> Result<bool> {
        let (has_emitters, slots) = (parts.has_emitters, constants.instance_slots);
        let is_other = changes.membership || changes.origin || of_parts.replaced || slots != self.slots;
        let has_moved = is_other || changes.moved || of_parts.reshaped;
        if has_moved {
            self.refits = if !is_other && slots >= FEWEST_TO_REFIT { (self.refits + 1) % REFITS_PER_BUILD } else { 0 };
            // Lavapipe loses an instance for each inactive one before it, so there none is inactive.
            let stand_in = parts.any_structure().filter(|_| graph.gpu.capabilities().software);
            match builder {
                Some(builder) => self.build(graph, builder, slots, stand_in.unwrap_or_default())?,
                None => self.tree.build(graph, slots, self.refits > 0)?,
            }
            self.slots = slots;
        }
        match &self.structure {
            Some(structure) => constants.trace.structure = structure.address(),
            None => self.tree.fill(&mut constants.trace),
        }

        let count = if has_emitters { slots.next_power_of_two() } else { 1 };
        // Without emitters a new tree is what says that all weights are 0.
        let kept =
            self.emitters.take().filter(|weights| weights.count() == count && (has_emitters || !of_parts.emission));
        let is_stale = kept.is_none() || has_moved || of_parts.emission;
        let emitters = self.emitters.insert(kept.map_or_else(|| Weights::new(graph.gpu, graph, count), Ok)?);
        if has_emitters && is_stale {
            graph.follow_pointers();
            emitters.weigh(graph, WEIGH_EMITTERS, slots, Address::default())?;
        }
        constants.trace.emitters = emitters.read(graph);
        Ok(has_moved)
    }

    fn build(&mut self, graph: &mut Graph, builder: &mut Builder, count: u32, stand_in: Address) -> Result<()> {
        let bytes = count as usize * size_of::<StructureInstance>();
        let buffer = Buffer::at_least(&mut self.records, graph.gpu, "traced instances", bytes)?;
        graph.follow_pointers();
        let records = graph.write(buffer);
        graph.dispatch_items(
            WORLD_RAYS_PIPELINE_INSTANCES_COMP,
            &StructureInstancesPush { records, stand_in },
            count,
        )?;
        graph.follow_pointers();

        let (refits, was_refittable) = (count >= FEWEST_TO_REFIT, self.slots >= FEWEST_TO_REFIT);
        let structure = match self.structure.take().filter(|old| old.capacity() >= count && refits == was_refittable) {
            Some(structure) => structure,
            // Room to grow, so that a scene that gains an object a frame does not allocate every frame.
            None => builder.create(&Contents::Instances { records, count: count + count / 4 + 16, refits })?,
        };
        let contents = Contents::Instances { records, count, refits };
        builder.build(graph, self.structure.insert(structure), contents, self.refits > 0)?;
        builder.finish(graph)
    }
}
