//! Fra's own tree over the instances. They are sorted along a curve through space, and taken four at a time.

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, PipelineList};
use crate::graph::Graph;
use crate::world::sort::{sort, sorted_count};

#[derive(Default)]
pub(super) struct InstanceTree {
    nodes: Option<Buffer>,
    records: Option<Buffer>,
    order: Option<Buffer>,
}

pub(super) fn pipelines(list: &mut PipelineList) {
    list.compute([WORLD_RAYS_TREES_INSTANCES_COMP, WORLD_RAYS_TREES_KEYS_COMP, WORLD_SORT_COMP]);
    list.compute([0, 1].map(|is_mesh| WORLD_RAYS_TREES_FIT_COMP.with([is_mesh])));
}

/// How many nodes each level has, from the lowest up to the root.
fn level_sizes(slots: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(slots.div_ceil(4).max(1)), |nodes| (*nodes > 1).then(|| nodes.div_ceil(4)))
}

impl InstanceTree {
    /// With `keeps_order`, there must be as many slots as last time.
    pub fn build(&mut self, graph: &mut Graph, slots: u32, keeps_order: bool) -> Result<()> {
        let (gpu, keys, mut end) = (graph.gpu, sorted_count(slots), level_sizes(slots).sum::<u32>());
        let nodes = Buffer::at_least(&mut self.nodes, gpu, "instance tree", end as usize * size_of::<TreeNode>())?;
        let records =
            Buffer::at_least(&mut self.records, gpu, "traced instances", slots as usize * size_of::<TreeInstance>())?;
        let order = Buffer::at_least(&mut self.order, gpu, "instance order", keys as usize * size_of::<[u32; 4]>())?;
        let boxes = graph.buffer("instance boxes", keys as usize * size_of::<TreeBox>())?;
        let centers = graph.buffer("instance centres", size_of::<TreeBox>())?;
        graph.fill(&centers, 0);
        graph.follow_pointers();
        let push = TreeInstancesPush {
            records: graph.write(records),
            boxes: graph.write(&boxes),
            centers: graph.write(&centers),
        };
        graph.dispatch_items(WORLD_RAYS_TREES_INSTANCES_COMP, &push, slots)?;
        if !keeps_order {
            let push = TreeKeysPush {
                boxes: graph.read(&boxes),
                centers: graph.read(&centers),
                order: graph.write(order),
                count: keys,
            };
            graph.dispatch_items(WORLD_RAYS_TREES_KEYS_COMP, &push, keys)?;
            sort(graph, order, keys)?;
        }
        let mut below = 0;
        for count in level_sizes(slots) {
            end -= count;
            let (nodes, order, boxes) = (graph.write(nodes), graph.read(order), graph.read(&boxes));
            let push = TreeFitPush { nodes, order, boxes, first: end, count, below, ..Default::default() };
            graph.dispatch_items(WORLD_RAYS_TREES_FIT_COMP, &push, 4 * count)?;
            below = count;
        }
        Ok(())
    }

    pub fn fill(&self, constants: &mut TraceConstants) {
        [constants.structure, constants.tree_instances] =
            [&self.nodes, &self.records].map(|buffer| buffer.as_ref().map(Buffer::address).unwrap_or_default());
    }
}
