//! Draws particles into the smoothed picture, in compute, and has them bounce off it. See `particles/drawing.glsl`.

use glam::Vec2;

use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, Format, Image, PipelineList};
use crate::graph::Graph;
use crate::view::{Air, Canvas, Exposure, Surfaces, ViewFrame};
use crate::world::World;
use crate::world::sort::{sort, sorted_count};

/// What particles are drawn from and into.
pub(crate) struct Backdrop<'a> {
    pub world: &'a World,
    pub pools: &'a Pools,
    pub view: &'a ViewFrame,
    pub canvas: &'a Canvas,
    pub air: &'a Air,
    pub exposure: &'a Exposure,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.compute([PARTICLES_KEYS_COMP, PARTICLES_BOUNCE_COMP]);
    list.compute([PARTICLES_PLACE_COMP, PARTICLES_TILES_COMP].into_iter().flat_map(|it| [it.with([0]), it.with([1])]));
}

pub(crate) fn bounce(graph: &mut Graph, world: &World, view: &ViewFrame, surfaces: &Surfaces) -> Result<()> {
    let (shown, seconds) = (world.particles.shown_in(view.description.layers), world.particles.seconds);
    for running in shown.filter(|it| it.emitter.bounces && it.simulated_count() > 0 && seconds > 0.0) {
        let push = BounceParticlesPush {
            ring: running.declare(graph),
            depth: graph.sampled(&surfaces.depth),
            normal: graph.sampled(&surfaces.normal),
            gravity: running.emitter.gravity.into(),
            bounciness: running.emitter.bounciness,
            friction: running.emitter.friction,
            seconds,
        };
        graph.dispatch_items(PARTICLES_BOUNCE_COMP, &push, push.ring.count)?;
    }
    Ok(())
}

impl Backdrop<'_> {
    pub fn render(&self, graph: &mut Graph) -> Result<()> {
        let shown = self.world.particles.shown_in(self.view.description.layers);
        let kinds = [false, true].map(|are_additive| shown.clone().any(|it| it.emitter.additive == are_additive));
        let desc = self.view.image_desc(Format::R32G32B32A32_SFLOAT);
        let smoke = (kinds == [true; 2]).then(|| graph.image("smoke", desc)).transpose()?;
        for are_additive in [false, true].into_iter().filter(|kind| kinds[usize::from(*kind)]) {
            self.draw(graph, are_additive, smoke.as_deref())?;
        }
        Ok(())
    }

    fn draw(&self, graph: &mut Graph, are_additive: bool, smoke: Option<&Image>) -> Result<()> {
        let Self { world, pools, view, canvas, air, exposure } = *self;
        let shown = world.particles.shown_in(view.description.layers).filter(|it| it.emitter.additive == are_additive);
        let batches =
            graph.roomy_buffer("batches of particles", 2 * shown.clone().count() * size_of::<ParticleBatch>())?;
        let (mut records, mut count) = (Vec::new(), 0);
        for batch in shown.flat_map(|it| it.batches(pools)) {
            records.push(ParticleBatch { first: count, ..batch });
            count += batch.ring.count;
        }
        graph.update(&batches, 0, &records)?;

        let side = (view.size.max_element().next_power_of_two() / PARTICLE_SLABS).max(PARTICLE_TILE);
        let slab_count = view.size.map(|length| length.div_ceil(side)).element_sum();
        let slabs = graph.roomy_buffer("slabs of particles", 4 * slab_count as usize * count.div_ceil(32) as usize)?;
        let list_bytes = if are_additive { 4 * (1 + count as usize) } else { 16 * sorted_count(count) as usize };
        let list = graph.roomy_buffer("listed particles", list_bytes)?;
        let sums = are_additive
            .then(|| graph.buffer("light of particles", 12 * view.size.element_product() as usize))
            .transpose()?;
        [&slabs].into_iter().chain(&sums).for_each(|buffer| graph.fill(buffer, 0));
        let declare = |graph: &mut Graph| {
            // The particles themselves, and views' textures.
            graph.follow_pointers();
            let mut write = |buffer: &Buffer| graph.write(buffer);
            let (list, slabs, sums) = (write(&list), write(&slabs), sums.as_deref().map(write).unwrap_or_default());
            Ok::<_, crate::error::Error>(DrawParticlesPush {
                exposure: exposure.declare(graph)?,
                batches: graph.read(&batches),
                order: list,
                listed: list,
                slabs,
                sums,
                air: air.declare(graph),
                surfaces: canvas.declare_veiled(graph),
                color: graph.storage(&canvas.color),
                smoke: graph.storage_or_none(smoke),
                batch_count: records.len() as u32,
                count,
                // They come after TAA, and before frames are averaged.
                jitter: if view.settings.accumulate { view.constants.camera.jitter } else { Vec2::ZERO },
            })
        };

        if are_additive {
            graph.update(&list, 0, &[0u32])?;
        } else {
            let push = declare(graph)?;
            graph.dispatch_items(PARTICLES_KEYS_COMP, &push, sorted_count(count))?;
            sort(graph, &list, sorted_count(count))?;
        }
        let push = declare(graph)?;
        graph.dispatch_items(PARTICLES_PLACE_COMP.with([are_additive.into()]), &push, count)?;
        let (push, tiles) = (declare(graph)?, view.size.map(|length| length.div_ceil(PARTICLE_TILE)));
        graph.dispatch(PARTICLES_TILES_COMP.with([are_additive.into()]), &push, [tiles.x, tiles.y, 1])
    }
}
