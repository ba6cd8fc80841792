//! Samples the light in the air with rays. See `air/choice.glsl`.

use glam::{UVec2, UVec3};

use super::paths::draw_lights;
use crate::error::Result;
use crate::gpu::Image;
use crate::gpu::shaders::*;
use crate::graph::Graph;
use crate::view::{AirSamples, ViewFrame};
use crate::world::World;
use crate::world::rays::{Caster, RayPass};

static LAMPS: RayPass = RayPass { generation: TRACING_AIR_LAMPS_RGEN, in_compute: TRACING_AIR_LAMPS_RGEN_IN_COMPUTE };
static SOFT: RayPass = RayPass { generation: TRACING_AIR_SOFT_RGEN, in_compute: TRACING_AIR_SOFT_RGEN_IN_COMPUTE };

pub(super) fn sample(
    graph: &mut Graph,
    world: &World,
    view: &ViewFrame,
    caster: &mut Caster,
    depth: &Image,
) -> Result<AirSamples> {
    graph.gpu.compile_ahead(&[|list| [LAMPS, SOFT].into_iter().for_each(|pass| pass.list(list, true))]);
    let (pool, count) = draw_lights(graph, view)?;
    let passes = [(LAMPS, view.air.cells), (SOFT, (view.air.cells + 1) / 2)];
    let volumes = [AirSamples::new_volume(graph, passes[0].1)?, AirSamples::new_volume(graph, passes[1].1)?];
    for ((pass, cells @ UVec3 { x, y, z }), samples) in passes.into_iter().zip(&volumes) {
        caster.for_pixels(graph, pass, UVec2::new(x, y * z), |graph| {
            world.radiance().declare_read(graph);
            TracedAirPush {
                pool: LightPool { lights: graph.read(&pool), count, padding: 0 },
                depth: graph.sampled(depth),
                samples: graph.storage(samples),
                cells,
            }
        })?;
    }
    let [lamp_light, soft_light] = volumes;
    Ok(AirSamples { lamp_light, soft_light: Some(soft_light) })
}
