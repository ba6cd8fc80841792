//! Blended and transmissive surfaces, exact in any order.
//!
//! Their fragments are linked into a list for each pixel, and then sorted and shaded in compute.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::{
    BackdropPush, Layer, PART_FILTER, PART_TRANSMISSIVE, TARGET_LAYERS, TRANSLUCENCY_BACKDROP_COMP,
    TRANSLUCENCY_SHADE_COMP, TranslucentPush,
};
use crate::gpu::{Format, Image, ImageDesc, ImageUsage, PipelineList};
use crate::graph::{Graph, Results};
use crate::view::{COLOR_FORMAT, Canvas, Lighting, ViewFrame};
use crate::world::World;
use crate::world::drawing::{Filter, Lists, Occlusion, Overflow, Pass, Target};

/// A picture starts with room for 3 fragments a pixel, and a small one for up to 32, within this many.
const SMALL_PICTURE_LAYERS: u64 = 4 << 20;
/// About 200 MB. A picture that has more fragments is drawn in bands of rows.
const MAX_LAYERS: u64 = 16 << 20;

/// The room that a band of rows has for its fragments.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Room {
    capacity: u32,
    rows: u32,
}

/// How much room earlier frames needed.
#[derive(Default)]
pub(crate) struct LayerBudget {
    most_in_band: u64,
    /// On average over a band.
    most_in_row: u64,
}

/// The picture with its translucent surfaces.
pub(crate) struct Layered {
    pub color: Arc<Image>,
    /// Not 0 where there are any.
    pub mask: Arc<Image>,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([TRANSLUCENCY_BACKDROP_COMP, TRANSLUCENCY_SHADE_COMP.with([1])]);
    list.pixels(
        [0, 1]
            .into_iter()
            .flat_map(|has_area_lights| TRANSLUCENCY_SHADE_COMP.with([0, has_area_lights]).plain_and_full()),
    );
}

impl LayerBudget {
    fn room_for(&self, size: UVec2) -> Room {
        let pixels = u64::from(size.element_product());
        let at_first = (32 * pixels).min(SMALL_PICTURE_LAYERS).max(3 * pixels);
        let rows_that_fit = MAX_LAYERS / (self.most_in_row * 3 / 2).max(3 * u64::from(size.x));
        Room {
            capacity: at_first.max(self.most_in_band * 3 / 2).min(MAX_LAYERS) as u32,
            rows: rows_that_fit.clamp(1, size.y.into()) as u32,
        }
    }

    /// Learns from a finished frame, and returns whether it had too little room.
    pub fn collect(&mut self, results: &Results) -> Option<Overflow> {
        let mut overflow = None;
        for (Room { capacity, rows }, count) in results.of::<Room, u32>() {
            let (wanted, room) = (u64::from(count[0]), u64::from(capacity));
            self.most_in_band = self.most_in_band.max(wanted);
            self.most_in_row = self.most_in_row.max(wanted.div_ceil(rows.into()));
            if wanted > room {
                overflow = Some(Overflow {
                    items: "translucent fragments",
                    wanted,
                    room,
                    can_grow: room < MAX_LAYERS || rows > 1,
                });
            }
        }
        overflow
    }
}

/// None if the world has no translucent surface. The canvas's motion and instances become those of the layers.
/// Without `lighting`, it draws the surfaces whose shaders read the colour behind them, and otherwise the rest.
pub(crate) fn render(
    graph: &mut Graph,
    world: &World,
    view: &ViewFrame,
    budget: &LayerBudget,
    canvas: &Canvas,
    lighting: Option<&Lighting>,
) -> Result<Option<Layered>> {
    let (summary, room, size) = (world.instances.summary(), budget.room_for(view.size), view.size);
    if summary.translucent_clusters == 0 || (lighting.is_none() && summary.flags() & PART_FILTER == 0) {
        return Ok(None);
    }
    let nodes = graph.roomy_buffer("translucent layers", 4 + room.capacity as usize * size_of::<Layer>())?;
    let heads = graph.image("first layers", view.image_desc(Format::R32_UINT))?;
    graph.clear(&heads, [0.0; 4]);
    let backdrop = (lighting.is_some() && summary.flags() & PART_TRANSMISSIVE != 0)
        .then(|| blurred(graph, &canvas.color))
        .transpose()?;
    let layered = Layered {
        color: Canvas::new_color(graph, size)?,
        mask: graph.image("translucent pixels", view.image_desc(Format::R32_SFLOAT))?,
    };

    for top in (0..size.y).step_by(room.rows as usize) {
        let rows = [top, size.y.min(top + room.rows)];
        graph.update(&nodes, 0, &[0u32])?;
        let mut lists = Lists::new(graph, &world.cluster_budget, summary.translucent_clusters, 1)?;
        let pass = Pass {
            phase: 0,
            viewpoints: &[view.viewpoint()],
            occlusion: Occlusion::None,
            target: Target::Layers {
                rows,
                heads: &heads,
                nodes: &nodes,
                capacity: room.capacity,
                opaque_depth: &canvas.surfaces.depth,
            },
            filter: if lighting.is_some() { Filter::TRANSLUCENT } else { Filter::FILTERS },
            frustum_culling: view.settings.frustum_culling,
            is_clipped: view.description.is_clipped(),
            instance_slots: world.constants.instance_slots,
            summary,
        };
        lists.run(graph, &pass)?;
        lists.report(graph, TARGET_LAYERS)?;
        graph.read_back(&nodes, 4, room)?;

        let push = TranslucentPush {
            layers: graph.write(&nodes),
            heads: graph.sampled(&heads),
            candidates: lists.read_candidates(graph),
            lighting: lighting.map(|it| it.declare(graph)).unwrap_or_default(),
            backdrop: graph.sampled_or_none(backdrop.as_deref()),
            opaque: graph.sampled(&canvas.color),
            opaque_depth: graph.sampled(&canvas.surfaces.depth),
            fog: graph.sampled_or_none(lighting.and_then(|it| it.fog.as_deref())),
            veils: graph.storage_or_none(canvas.veils.as_deref()),
            color: graph.storage(&layered.color),
            mask: graph.storage(&layered.mask),
            motion: graph.storage(&canvas.surfaces.motion),
            instance: graph.storage(&canvas.surfaces.instance),
            rows: rows.into(),
        };
        let shader = match lighting {
            Some(_) => TRANSLUCENCY_SHADE_COMP.with([0, world.lights.has_areas().into()]).plain(world.is_plain()),
            None => TRANSLUCENCY_SHADE_COMP.with([1]),
        };
        graph.dispatch_pixels(shader, &push, size.with_y(rows[1] - top))?;
    }
    Ok(Some(layered))
}

/// The opaque picture from half its size down, for what is seen through rough glass.
fn blurred(graph: &mut Graph, color: &Image) -> Result<Arc<Image>> {
    let desc = ImageDesc::new((color.size() / 2).max(UVec2::ONE), COLOR_FORMAT, ImageUsage::Storage).with_mips();
    let backdrop = graph.image("backdrop", desc)?;
    for level in 0..desc.mip_levels {
        let push = BackdropPush {
            target: graph.storage_level(&backdrop, level),
            source: graph.sampled(if level == 0 { color } else { &backdrop }),
            source_level: level.saturating_sub(1) as f32,
        };
        graph.dispatch_pixels(TRANSLUCENCY_BACKDROP_COMP, &push, desc.level_size(level))?;
    }
    Ok(backdrop)
}
