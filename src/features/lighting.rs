//! Sorts the lights into cells of the view, and lights the G-buffer and the air.

use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::{
    LIGHT_SLICES, LIGHTING_AIR_COMP, LIGHTING_CELLS_COMP, LIGHTING_SLABS_COMP, LIGHTING_SURFACES_COMP,
    LightClustersPush, LightSlabsPush, LightingPush, MAX_LIGHT_TILES, MIN_LIGHT_TILE_PIXELS, MappedAirPush,
};
use crate::gpu::{Buffer, Image, PipelineList};
use crate::graph::Graph;
use crate::view::{AirSamples, Canvas, GBuffer, Lighting, ViewFrame};
use crate::world::World;

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.compute([LIGHTING_SLABS_COMP, LIGHTING_CELLS_COMP]);
    list.pixels(
        [0, 1].into_iter().flat_map(|has_area_lights| LIGHTING_SURFACES_COMP.with([has_area_lights]).plain_and_full()),
    );
}

/// Which lights reach each cell. See `light_cells.glsl`.
pub(crate) fn sort_lights(graph: &mut Graph, view: &ViewFrame) -> Result<Arc<Buffer>> {
    let tile_pixels = (view.size.max_element().next_power_of_two() / MAX_LIGHT_TILES).max(MIN_LIGHT_TILE_PIXELS);
    let (tiles, words) =
        (view.size.map(|length| length.div_ceil(tile_pixels)), view.constants.light_count.div_ceil(32));
    let (slab_count, cell_count) = (tiles.element_sum() + LIGHT_SLICES, tiles.element_product() * LIGHT_SLICES);
    // The lights of each column of tiles, each row and each slice.
    let slabs = graph.roomy_buffer("light slabs", (slab_count * words * 4) as usize)?;
    let cells = graph.roomy_buffer("light cells", (cell_count * (words + 1) * 4) as usize)?;
    graph.fill(&cells, 0);
    let push = LightSlabsPush { slabs: graph.write(&slabs) };
    graph.dispatch(LIGHTING_SLABS_COMP, &push, [slab_count.div_ceil(64), words, 1])?;
    let push = LightClustersPush { slabs: graph.read(&slabs), cells: graph.write(&cells) };
    graph.dispatch(LIGHTING_CELLS_COMP, &push, [(tiles.y * MAX_LIGHT_TILES).div_ceil(64), words, LIGHT_SLICES])?;
    Ok(cells)
}

/// Adds the light of the opaque surfaces to the colour, and fills in the background.
pub(crate) fn render(
    graph: &mut Graph,
    world: &World,
    canvas: &Canvas,
    gbuffer: Option<&GBuffer>,
    lighting: &Lighting,
    occlusion: Option<&Image>,
) -> Result<()> {
    for shader in world.runs_of(LIGHTING_SURFACES_COMP.with([world.lights.has_areas().into()])) {
        let push = LightingPush {
            lighting: lighting.declare(graph),
            depth: graph.sampled(&canvas.surfaces.depth),
            normal: graph.sampled(&canvas.surfaces.normal),
            material: graph.sampled_or_none(gbuffer.map(|it| &*it.base)),
            material_layers: graph.sampled_or_none(gbuffer.and_then(|it| it.layers.as_deref())),
            ambient_occlusion: graph.sampled_or_none(occlusion),
            color: graph.storage(&canvas.color),
        };
        graph.dispatch_pixels(shader, &push, canvas.color.size())?;
    }
    Ok(())
}

/// None if nothing needs the light in the air.
pub(crate) fn sample_air(
    graph: &mut Graph,
    view: &ViewFrame,
    canvas: &Canvas,
    lighting: &Lighting,
) -> Result<Option<AirSamples>> {
    if !view.air.is_lit {
        return Ok(None);
    }
    graph.gpu.compile_ahead(&[|list| list.pixels([LIGHTING_AIR_COMP])]);
    let (samples, cells) = (AirSamples::new_volume(graph, view.air.cells)?, view.air.cells);
    let push = MappedAirPush {
        lighting: lighting.declare(graph),
        depth: graph.sampled(&canvas.surfaces.depth),
        samples: graph.storage(&samples),
    };
    graph.dispatch_pixels(LIGHTING_AIR_COMP, &push, UVec2::new(cells.x, cells.y * cells.z))?;
    Ok(Some(AirSamples { lamp_light: samples, soft_light: None }))
}
