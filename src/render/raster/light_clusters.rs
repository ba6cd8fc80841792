//! Sorts the lights into cells of the camera's view.

use crate::error::Result;
use crate::gpu::shaders::{
    LIGHT_SLICES, LightClustersPush, LightSlabsPush, MAX_LIGHT_TILES, RASTER_LIGHT_CLUSTERS_COMP,
    RASTER_LIGHT_SLABS_COMP,
};
use crate::gpu::{Address, Buffer};
use crate::render::frame::{Frame, Stage};

const MIN_TILE_PIXELS: u32 = 32;

#[derive(Default)]
pub(in crate::render) struct LightClusters {
    /// The lights of each column of tiles, each row and each slice.
    slabs: Option<Buffer>,
}

impl Stage for LightClusters {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let tile_pixels = (frame.size().max_element().next_power_of_two() / MAX_LIGHT_TILES).max(MIN_TILE_PIXELS);
        frame.constants.light_tile_shift = tile_pixels.ilog2();
        let (tiles, words) =
            (frame.size().map(|length| length.div_ceil(tile_pixels)), frame.constants.light_count.div_ceil(32));
        let (slab_count, cell_count) = (tiles.element_sum() + LIGHT_SLICES, tiles.element_product() * LIGHT_SLICES);
        let (commands, slab_bytes, cell_bytes) =
            (&mut *frame.commands, slab_count * words * 4, cell_count * (words + 1) * 4);
        let slabs = Buffer::at_least(&mut self.slabs, frame.gpu, "light slabs", slab_bytes as usize)?;
        let cells = Buffer::at_least(&mut frame.targets.light_cells, frame.gpu, "light cells", cell_bytes as usize)?;
        commands.fill(cells, 0);
        let push = LightSlabsPush { slabs: commands.write(slabs) };
        commands.dispatch(RASTER_LIGHT_SLABS_COMP, &push, [slab_count.div_ceil(64), words, 1])?;
        let push = LightClustersPush { slabs: commands.read(slabs), cells: commands.write(cells) };
        let groups = [(tiles.y * MAX_LIGHT_TILES).div_ceil(64), words, LIGHT_SLICES];
        commands.dispatch(RASTER_LIGHT_CLUSTERS_COMP, &push, groups)
    }
}

/// Declares what `reflected_light` reads, and returns the cells that it takes.
pub(super) fn declare_lighting(frame: &mut Frame) -> Address {
    if let Some(atlas) = &frame.targets.shadow_atlas {
        frame.commands.sampled(atlas);
    }
    frame.commands.read(frame.targets.light_cells.as_ref().expect("no host can remove the stage that makes them"))
}
