//! Sorts keys on the GPU. See `sort.glsl`.

use crate::error::Result;
use crate::gpu::Buffer;
use crate::gpu::shaders::{GROUPS_PER_ROW, SORT_BLOCK, SortPush, WORLD_SORT_COMP};
use crate::graph::Graph;

/// How many keys there must be for so many things.
pub(crate) fn sorted_count(count: u32) -> u32 {
    count.next_power_of_two().max(SORT_BLOCK)
}

/// `count` is a [`sorted_count`].
pub(crate) fn sort(graph: &mut Graph, keys: &Buffer, count: u32) -> Result<()> {
    let (blocks, block_bits) = (count / SORT_BLOCK, SORT_BLOCK.ilog2());
    let merges = (block_bits + 1..=count.ilog2())
        .flat_map(|run| (block_bits - 1..run).rev().map(move |gap| (1 << run, 1 << gap)));
    for (run, gap) in [(0, 0)].into_iter().chain(merges) {
        let push = SortPush { order: graph.write(keys), run, gap };
        graph.dispatch(WORLD_SORT_COMP, &push, [blocks.min(GROUPS_PER_ROW), blocks.div_ceil(GROUPS_PER_ROW), 1])?;
    }
    Ok(())
}
