//! Counts the pixels in which each part is seen, while textures are short of room. See `note_seen` in `frame.glsl`.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::Buffer;
use crate::graph::{Graph, Results};
use crate::world::World;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PixelsOfParts(u32);

/// The counts, for the views that follow to add to.
pub(crate) fn begin(graph: &mut Graph, world: &mut World, pools: &Pools) -> Result<Option<Arc<Buffer>>> {
    if !pools.residency.is_short() {
        return Ok(None);
    }
    let counts = graph.roomy_buffer("pixels of parts", world.instances.part_count().max(1) * size_of::<u32>())?;
    graph.fill(&counts, 0);
    world.constants.seen_pixels = counts.address();
    Ok(Some(counts))
}

pub(crate) fn end(graph: &mut Graph, world: &World, counts: &Buffer) -> Result<()> {
    graph.follow_pointers();
    graph.read_back(counts, world.instances.part_count().max(1) * size_of::<u32>(), PixelsOfParts(0))
}

/// Tells the textures what a finished frame saw, and returns whether it had counted.
pub(crate) fn collect(results: &Results, world: &World, pools: &Pools) -> bool {
    let Some((_, counts)) = results.of::<PixelsOfParts, u32>().next() else { return false };
    for (part, pixels) in counts.iter().enumerate().filter(|(_, pixels)| **pixels > 0) {
        world.instances.material_of(part).into_iter().for_each(|material| pools.note_seen(material, *pixels));
    }
    // No pixel is counted for a decal, so each stands for a small patch.
    world.decals.materials().for_each(|material| pools.note_seen(material, 64 * 64));
    true
}
