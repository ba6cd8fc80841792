//! The radiance cache, in which paths end. All views share it. See `world/cache/cells.glsl`.

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, Memory, PipelineList};
use crate::graph::Graph;

/// It has about a cell for so many pixels, within the range below.
const PIXELS_PER_CELL: u64 = 8;
const CAPACITIES: (u64, u64) = (1 << 13, 1 << 19);

pub(crate) struct RadianceCache {
    capacity: u32,
    keys: Buffer,
    cells: Buffer,
    regions: Buffer,
    arrivals: Buffer,
}

pub(super) fn pipelines(list: &mut PipelineList) {
    list.compute([WORLD_CACHE_ADD_COMP, WORLD_CACHE_TRUST_COMP, WORLD_CACHE_LEARN_COMP]);
}

impl RadianceCache {
    /// The last one, if it suits views of so many pixels in all, or else an empty one.
    pub(super) fn fitted(last: Option<Self>, graph: &mut Graph, pixels: u64) -> Result<Self> {
        let capacity = (pixels / PIXELS_PER_CELL).next_power_of_two().clamp(CAPACITIES.0, CAPACITIES.1) as u32;
        if let Some(last) = last.filter(|last| (capacity..=2 * capacity).contains(&last.capacity)) {
            return Ok(last);
        }
        let buffer =
            |count: u32, bytes: usize| Buffer::new(graph.gpu, "radiance cache", count as usize * bytes, Memory::Device);
        let cache = Self {
            capacity,
            keys: buffer(capacity, size_of::<u32>())?,
            cells: buffer(capacity, size_of::<CacheCell>())?,
            regions: buffer(CACHE_REGIONS, size_of::<CacheRegion>())?,
            arrivals: buffer(capacity * ARRIVALS_PER_CELL, size_of::<u32>())?,
        };
        cache.clear(graph);
        Ok(cache)
    }

    pub(super) fn clear(&self, graph: &mut Graph) {
        self.buffers().into_iter().for_each(|buffer| graph.fill(buffer, 0));
    }

    fn buffers(&self) -> [&Buffer; 4] {
        [&self.keys, &self.cells, &self.regions, &self.arrivals]
    }

    /// A view adds the size of the cells, and its salt.
    pub(super) fn constants(&self) -> CacheConstants {
        let [keys, cells, regions, arrivals] = self.buffers().map(Buffer::address);
        CacheConstants { keys, cells, regions, arrivals, capacity: self.capacity, ..Default::default() }
    }

    /// Declares that the next command uses it, through the frame's constants.
    pub fn declare(&self, graph: &mut Graph) {
        self.buffers().into_iter().for_each(|buffer| _ = graph.write(buffer));
    }

    /// The same for one that only reads it.
    pub fn declare_read(&self, graph: &mut Graph) {
        self.buffers().into_iter().for_each(|buffer| _ = graph.read(buffer));
    }

    /// Takes in lessons that have been announced, and forgets what is stale. A view does so once a frame.
    pub fn learn(&self, graph: &mut Graph, lessons: &Buffer, count: u32) -> Result<()> {
        self.declare(graph);
        let push = AddLessonsPush { lessons: graph.read(lessons), count };
        graph.dispatch_items(WORLD_CACHE_ADD_COMP, &push, count)?;
        self.declare(graph);
        graph.dispatch(WORLD_CACHE_TRUST_COMP, &push, [1; 3])?;
        self.declare(graph);
        graph.dispatch_items(WORLD_CACHE_LEARN_COMP, &push, self.capacity)
    }
}
