//! Sorts the lights into cells of the camera's view.

use crate::error::Result;
use crate::gpu::shaders::{LIGHT_SLICES, LightClustersPush, RASTER_LIGHT_CLUSTERS_COMP};
use crate::gpu::{Address, Buffer};
use crate::render::frame::{Frame, Stage};

const MAX_TILES_ACROSS: u32 = 32;
const MIN_TILE_PIXELS: u32 = 32;

pub(in crate::render) struct LightClusters;

impl Stage for LightClusters {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let tile_pixels = (frame.size().max_element().next_power_of_two() / MAX_TILES_ACROSS).max(MIN_TILE_PIXELS);
        frame.constants.light_tile_shift = tile_pixels.ilog2();
        let cell_count = frame.size().map(|length| length.div_ceil(tile_pixels)).element_product() * LIGHT_SLICES;
        let words = frame.constants.light_count.div_ceil(32);
        let bytes = (cell_count * words) as usize * 4;
        let cells = Buffer::at_least(&mut frame.targets.light_cells, frame.gpu, "light cells", bytes)?;
        let push = LightClustersPush { cells: frame.commands.write(cells) };
        frame.commands.dispatch(RASTER_LIGHT_CLUSTERS_COMP, &push, [cell_count.div_ceil(64), words, 1])
    }
}

/// Declares what `reflected_light` reads, and returns the cells that it takes.
pub(super) fn declare_lighting(frame: &mut Frame) -> Address {
    if let Some(atlas) = &frame.targets.shadow_atlas {
        frame.commands.sampled(atlas);
    }
    frame.commands.read(frame.targets.light_cells.as_ref().expect("no host can remove the stage that makes them"))
}
