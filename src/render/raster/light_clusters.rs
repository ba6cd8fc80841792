//! Sorts the lights into cells of the camera's view.

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::{LIGHT_SLICES, LIGHT_TILE_PIXELS, LightClustersPush, RASTER_LIGHT_CLUSTERS_COMP};
use crate::gpu::{Address, Buffer};
use crate::render::frame::{Frame, Stage};

pub(in crate::render) struct LightClusters;

impl Stage for LightClusters {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let tiles = (frame.size() + UVec2::splat(LIGHT_TILE_PIXELS - 1)) / LIGHT_TILE_PIXELS;
        let word_count = tiles.element_product() * LIGHT_SLICES * frame.constants.light_count.div_ceil(32);
        let cells =
            Buffer::at_least(&mut frame.targets.light_cells, frame.gpu, "light cells", word_count as usize * 4)?;
        let push = LightClustersPush { cells: frame.commands.write(cells), word_count };
        frame.commands.dispatch_items(RASTER_LIGHT_CLUSTERS_COMP, &push, word_count)
    }
}

/// Declares what `reflected_light` reads, and returns the cells that it takes.
pub(super) fn declare_lighting(frame: &mut Frame) -> Address {
    if let Some(atlas) = &frame.targets.shadow_atlas {
        frame.commands.sampled(atlas);
    }
    frame.commands.read(frame.targets.light_cells.as_ref().expect("no host can remove the stage that makes them"))
}
