//! The whole frame, from top to bottom. This is the only place that connects features.

use std::sync::Arc;

use glam::UVec2;

use crate::assets::pools::Pools;
use crate::error::Result;
use crate::features::accumulation::{self, Accumulation};
use crate::features::air::{self, AirFilter};
use crate::features::anti_aliasing::{self, TemporalFilter};
use crate::features::denoising::{self, Denoiser};
use crate::features::geometry::{self, Geometry, Visible};
use crate::features::metering::{self, Metering};
use crate::features::outline::{self, Outline};
use crate::features::overlay::{self, DrawList, Overlay};
use crate::features::particles::{self, Backdrop};
use crate::features::picking::{self, Lookup, Picks};
use crate::features::shadows::{self, Cascades, LocalShadows};
use crate::features::stages::{self, Images, Stage, StageList};
use crate::features::tracing::{self, Tracer, Unlit};
use crate::features::translucency::{self, LayerBudget, Layered};
use crate::features::unjittering::{self, Unjittering};
use crate::features::{
    ambient_occlusion, bloom, composing, dispersion, hdr, lens, lighting, texture_use, tone_mapping,
};
use crate::gpu::shaders::FrameConstants;
use crate::gpu::{Image, PipelineList};
use crate::graph::Graph;
use crate::view::settings::{RenderSettings, RendererKind};
use crate::view::{Air, Canvas, Drawn, Exposure, Lighting, Surroundings, ViewFrame, ViewState, ViewTarget};
use crate::world::{Needs, World};

/// What features keep for all of a renderer's views.
#[derive(Default)]
pub(crate) struct Shared {
    pub stages: StageList,
    pub picks: Picks,
    pub outline: Outline,
    pub layer_budget: LayerBudget,
    local_shadows: LocalShadows,
    tracer: Tracer,
    overlay: Overlay,
    /// Counts the changes to views' textures that materials show.
    texture_revision: u64,
}

/// What they keep for one view.
#[derive(Default)]
pub(crate) struct Own {
    cascades: Cascades,
    geometry: Geometry,
    anti_aliasing: TemporalFilter,
    /// The translucent surfaces come after the rest has been smoothed.
    layer_anti_aliasing: TemporalFilter,
    filter_anti_aliasing: TemporalFilter,
    denoiser: Denoiser,
    air: AirFilter,
    accumulation: Accumulation,
    metering: Metering,
    unjittering: Unjittering,
}

/// The pipelines that are compiled ahead, roughly as the first frame needs them. The air, particles, the lens and
/// grading list theirs when they are first used, so that they cost nothing while they are off.
pub(crate) const PIPELINES: &[fn(&mut PipelineList)] = &[
    World::pipelines,
    geometry::pipelines,
    tracing::pipelines,
    denoising::pipelines,
    anti_aliasing::pipelines,
    bloom::pipelines,
    tone_mapping::pipelines,
    shadows::pipelines,
    ambient_occlusion::pipelines,
    lighting::pipelines,
    translucency::pipelines,
    overlay::pipelines,
    accumulation::pipelines,
    metering::pipelines,
    unjittering::pipelines,
    outline::pipelines,
    picking::pipelines,
    composing::pipelines,
    stages::pipelines,
    dispersion::pipelines,
];

/// What a frame is drawn from, apart from its views.
pub(crate) struct Frame<'a> {
    pub world: &'a mut World,
    pub pools: &'a mut Pools,
    pub shared: &'a mut Shared,
    pub draw_list: &'a DrawList,
    pub settings: &'a RenderSettings,
    pub size: UVec2,
}

impl Frame<'_> {
    /// Draws the views that are due, which must be in their order, and returns the renderer's picture and its HDR signal.
    pub fn draw(
        &mut self,
        graph: &mut Graph,
        needs: &Needs,
        views: &mut [(ViewState, Own)],
    ) -> Result<(Arc<Image>, Option<Arc<Image>>)> {
        self.pools.frames += 1;
        self.world.follow_shaders(graph.gpu, self.pools)?;
        if self.world.particles.has_emitters() {
            // An emitter's first burst may come much later.
            graph.gpu.compile_ahead(&[World::particle_pipelines, particles::pipelines, air::pipelines]);
        }
        self.world.prepare(graph, self.pools, needs)?;
        if needs.rays {
            let traced = views.iter().filter_map(|(state, _)| state.setup).filter(|it| it.settings.traces());
            let origin = self.world.origin;
            let cameras = traced.map(|it| (it.camera_constants(&origin), it.settings.lod_error));
            self.world.prepare_rays(graph, self.pools, needs, cameras)?;
            graph.time_as(
                if self.settings.renderer == RendererKind::Raster { Stage::Lighting } else { Stage::Trace } as u32
            );
        }
        let cameras =
            views.iter().filter_map(|(state, _)| state.setup).map(|setup| setup.camera_constants(&self.world.origin));
        self.shared.local_shadows.begin_frame(self.settings, cameras);
        self.shared.overlay.begin_frame(self.draw_list);
        self.shared.stages.begin_frame(graph, self.pools)?;
        let picks = self.shared.picks.begin(graph)?;
        let seen = texture_use::begin(graph, self.world, self.pools)?;

        let (mut exposure_beneath, mut is_opaque) = (None, false);
        for (index, (state, own)) in views.iter_mut().enumerate() {
            if state.is_due {
                let view = state.begin(self.world, self.surroundings(index));
                graph.begin_view(&view.constants, view.step)?;
                self.draw_view(graph, &view, state, own, picks.as_ref(), exposure_beneath.as_ref())?;
                self.shared.stages.end_view();
                graph.time_rest();
                is_opaque = view.is_opaque();
            }
            if let Some(setup) = state.setup.filter(|it| !it.description.has_texture() && !it.description.transparent) {
                exposure_beneath = Some(own.metering.exposure(&setup.settings));
            }
        }
        if let Some(picks) = &picks {
            self.shared.picks.end(graph, picks)?;
        }
        if let Some(seen) = &seen {
            texture_use::end(graph, self.world, seen)?;
        }

        graph.set_constants(&FrameConstants { size: self.size, ..self.world.constants })?;
        let (picture, is_one_view) = self.compose(graph, views)?;
        self.shared.overlay.render_flat(graph, self.pools, self.draw_list, &picture, is_one_view && is_opaque)?;
        let signal =
            hdr::render(graph, self.settings, &picture, views.iter().filter_map(|(state, _)| state.drawn.as_ref()))?;
        graph.time_rest();
        Ok((picture, signal))
    }

    fn draw_view(
        &mut self,
        graph: &mut Graph,
        view: &ViewFrame,
        state: &mut ViewState,
        own: &mut Own,
        picks: Option<&Lookup>,
        exposure_beneath: Option<&Exposure>,
    ) -> Result<()> {
        let (mut canvas, air) = match view.settings.renderer {
            RendererKind::Raster if view.settings.traces() => self.rasterize(graph, view, own)?,
            RendererKind::Raster => self.rasterize_without_rays(graph, view, own)?,
            RendererKind::RayTraced => self.trace(graph, view, own)?,
        };
        let exposure = own.metering.exposure(&view.settings);
        let filters = translucency::render(graph, self.world, view, &self.shared.layer_budget, &canvas, None)?;
        canvas.color = smoothed_layers(graph, view, &canvas, filters, &mut own.filter_anti_aliasing, &exposure)?;
        if view.is_scaled() {
            canvas = own.anti_aliasing.upscale(graph, view, &canvas, &exposure)?;
            graph.time_as(
                if view.settings.renderer == RendererKind::Raster { Stage::Taa } else { Stage::Denoise } as u32
            );
            graph.set_constants(&view.at_full_size().constants)?;
        }
        let view = &view.at_full_size();
        particles::bounce(graph, self.world, view, &canvas.surfaces)?;
        let needs_steady = (view.is_blurred() || view.air.has_particles) && !view.settings.accumulate;
        let steady = needs_steady.then(|| own.unjittering.render(graph, view, &canvas.surfaces)).transpose()?;
        let mut smoothed = Canvas { surfaces: steady.as_ref().unwrap_or(&canvas.surfaces).clone(), ..canvas.clone() };
        smoothed.color = lens::render(graph, view, &smoothed)?;
        Backdrop { world: self.world, pools: self.pools, view, canvas: &smoothed, air: &air, exposure: &exposure }
            .render(graph)?;
        (canvas.color, canvas.veils) = ({ smoothed }.color, None);
        drop(air);
        own.accumulation.render(graph, view, &canvas.color)?;
        if matches!(view.description.target, ViewTarget::Radiance | ViewTarget::Portal) {
            return self.fill_texture(graph, view, state, &canvas.color);
        }

        let (shared, is_rectangle) = (&mut *self.shared, !view.description.has_texture());
        if let Some(picks) = picks.filter(|_| is_rectangle) {
            picks.render(graph, view, &canvas.surfaces)?;
        }
        let has_annotations = view.description.annotations;
        if (has_annotations && (shared.outline.is_shown() || self.draw_list.tests_depth()))
            || shared.stages.sees_unjittered_surfaces()
        {
            canvas.surfaces = steady.map_or_else(|| own.unjittering.render(graph, view, &canvas.surfaces), Ok)?;
        }
        let exposure = match exposure_beneath.filter(|_| view.description.transparent && is_rectangle) {
            Some(exposure) => exposure.clone(),
            None => own.metering.render(graph, view, &canvas)?,
        };
        let glow = shared.stages.run(graph, view, Stage::Bloom, Images::of(&canvas), |graph| {
            bloom::render(graph, view, &canvas.color, &exposure)
        })?;

        let picture = Canvas::new_picture(graph, view.size)?;
        let images = Images { canvas: &canvas, picture: Some(&picture) };
        let highlights = shared.stages.run(graph, view, Stage::Composite, images, |graph| {
            tone_mapping::render(
                graph,
                self.pools,
                view,
                self.settings,
                (&canvas.color, glow.flatten().as_deref()),
                &exposure,
                &picture,
            )
        })?;
        shared.stages.run(graph, view, Stage::End, images, |_| Ok(()))?;
        if has_annotations {
            shared.outline.render(graph, view, &canvas.surfaces, &picture)?;
            shared.overlay.render_world(graph, self.pools, view, self.draw_list, &canvas.surfaces.depth, &picture)?;
        }
        if !is_rectangle {
            return self.fill_texture(graph, view, state, &picture);
        }
        state.drawn =
            Some(Drawn { corner: view.corner, radiance: canvas.color, picture, highlights: highlights.flatten() });
        Ok(())
    }

    /// The default frame. Lighting traces all that Shadow, Ssao and Translucent would stand in for.
    fn rasterize(&mut self, graph: &mut Graph, view: &ViewFrame, own: &mut Own) -> Result<(Canvas, Air)> {
        let (world, Shared { stages, tracer, .. }) = (&*self.world, &mut *self.shared);
        (own.cascades, own.layer_anti_aliasing) = Default::default();
        let (needs_canvas, exposure) = (stages.sees_unlit_surfaces(view), own.metering.exposure(&view.settings));

        stages.run(graph, view, Stage::Pick, None, |_| Ok(()))?;
        let unlit = stages.run(graph, view, Stage::DeferredGeometry, None, |graph| {
            let (opaque, translucent) =
                (own.geometry.render(graph, world, view)?, Visible::translucent(graph, world, view)?);
            let canvas = needs_canvas.then(|| opaque.resolve(graph, world, view)).transpose()?.unzip().0;
            Ok(Unlit { rasterized: Some(opaque.first_hits(graph, view, translucent.as_ref())?), canvas })
        })?;
        let unlit = unlit.expect("light is traced only with that stage");
        let early = unlit.canvas.clone();

        stages.run(graph, view, Stage::Ssao, early.as_ref().map(Images::of), |_| Ok(()))?;
        let lit = stages.run(graph, view, Stage::Lighting, early.as_ref().map(Images::of), |graph| {
            let signals = own.denoiser.signals(graph, view)?;
            let canvas = tracer.render(graph, world, view, unlit, signals.as_ref())?;
            signals.map_or(Ok(()), |signals| own.denoiser.render(graph, view, &signals, &canvas.color))?;
            let canvas = Canvas { color: dispersion::render(graph, world, &canvas)?, ..canvas };
            let samples = tracer.sample_air(graph, world, view, &canvas)?;
            own.air.render(graph, view, samples, &canvas).map(|air| (canvas, air))
        })?;
        let (mut canvas, air) = lit.expect("light is traced only with that stage");

        let smoothed = stages.run(graph, view, Stage::Taa, Images::of(&canvas), |graph| {
            own.anti_aliasing.render(graph, view, &canvas, &exposure, None)
        })?;
        canvas.color = smoothed.unwrap_or(canvas.color);
        stages.run(graph, view, Stage::Translucent, Images::of(&canvas), |_| Ok(()))?;
        Ok((canvas, air))
    }

    fn rasterize_without_rays(&mut self, graph: &mut Graph, view: &ViewFrame, own: &mut Own) -> Result<(Canvas, Air)> {
        own.denoiser = Denoiser::default();
        let (world, Shared { stages, local_shadows, layer_budget, .. }) = (&*self.world, &mut *self.shared);
        let (blank, exposure) =
            (blank_without(graph, view, stages, Stage::DeferredGeometry)?, own.metering.exposure(&view.settings));
        let early = blank.as_ref().map(Images::of);

        stages.run(graph, view, Stage::Pick, early, |_| Ok(()))?;
        let shadows = stages.run(graph, view, Stage::Shadow, early, |graph| {
            shadows::render(graph, world, view, local_shadows, &mut own.cascades)
        })?;
        let (canvas, gbuffer) = stages
            .run(graph, view, Stage::DeferredGeometry, early, |graph| {
                own.geometry.render(graph, world, view)?.resolve(graph, world, view)
            })?
            .unzip();
        let mut canvas = canvas.or(blank).expect("there is a blank one without that stage");
        canvas = canvas.with_veils(graph, view.needs_veils)?;

        let occlusion = stages.run(graph, view, Stage::Ssao, Images::of(&canvas), |graph| {
            ambient_occlusion::render(graph, view, &canvas.surfaces)
        })?;
        let (cells, shadows) = (lighting::sort_lights(graph, view)?, shadows.unwrap_or_default());
        let mut lights = Lighting { cells, shadows, fog: None };
        let air = stages.run(graph, view, Stage::Lighting, Images::of(&canvas), |graph| {
            lighting::render(graph, world, &canvas, { gbuffer }.as_ref(), &lights, occlusion.flatten().as_deref())?;
            let samples = lighting::sample_air(graph, view, &canvas, &lights)?;
            own.air.render(graph, view, samples, &canvas)
        })?;
        let air = air.unwrap_or_default();
        lights.fog = air.fog.clone();

        let smoothed = stages.run(graph, view, Stage::Taa, Images::of(&canvas), |graph| {
            own.anti_aliasing.render(graph, view, &canvas, &exposure, None)
        })?;
        canvas.color = smoothed.unwrap_or(canvas.color);
        let layered = stages.run(graph, view, Stage::Translucent, Images::of(&canvas), |graph| {
            let layers = translucency::render(graph, world, view, layer_budget, &canvas, Some(&lights))?;
            smoothed_layers(graph, view, &canvas, layers, &mut own.layer_anti_aliasing, &exposure)
        })?;
        Ok((Canvas { color: layered.unwrap_or(canvas.color), ..canvas }, air))
    }

    fn trace(&mut self, graph: &mut Graph, view: &ViewFrame, own: &mut Own) -> Result<(Canvas, Air)> {
        let (world, Shared { stages, tracer, .. }) = (&*self.world, &mut *self.shared);
        let (blank, exposure) =
            (blank_without(graph, view, stages, Stage::Trace)?, own.metering.exposure(&view.settings));
        let early = blank.as_ref().map(Images::of);

        stages.run(graph, view, Stage::Pick, early, |_| Ok(()))?;
        let signals = if stages.runs(Stage::Trace, view) { own.denoiser.signals(graph, view)? } else { None };
        let canvas = stages.run(graph, view, Stage::Trace, early, |graph| {
            let lines = Visible::lines_and_points(graph, world, view)?;
            let rasterized = lines.map(|lines| lines.first_hits(graph, view, None)).transpose()?;
            tracer.render(graph, world, view, Unlit { rasterized, canvas: None }, signals.as_ref())
        })?;
        let canvas = canvas.or(blank).expect("there is a blank one without that stage");

        let mut through_air = |graph: &mut Graph, canvas: &Canvas| {
            let samples = tracer.sample_air(graph, world, view, canvas)?;
            own.air.render(graph, view, samples, canvas)
        };
        let denoised = stages.run(graph, view, Stage::Denoise, Images::of(&canvas), |graph| {
            signals.map_or(Ok(()), |signals| own.denoiser.render(graph, view, &signals, &canvas.color))?;
            let canvas = Canvas { color: dispersion::render(graph, world, &canvas)?, ..canvas.clone() };
            let air = through_air(graph, &canvas)?;
            Ok((own.anti_aliasing.render(graph, view, &canvas, &exposure, None)?, air))
        })?;
        let (color, air) =
            denoised.map_or_else(|| through_air(graph, &canvas).map(|air| (canvas.color.clone(), air)), Ok)?;
        Ok((Canvas { color, ..canvas }, air))
    }

    fn fill_texture(&mut self, graph: &mut Graph, view: &ViewFrame, state: &ViewState, source: &Image) -> Result<()> {
        composing::into_texture(graph, source, self.pools.textures().get(state.texture)?.image())?;
        if view.has_changed && self.pools.renew_texture(graph.gpu, state.texture)? {
            self.shared.texture_revision += 1;
        }
        Ok(())
    }

    /// The rectangles as one picture, and whether that is simply the one view's own.
    fn compose(&self, graph: &mut Graph, views: &[(ViewState, Own)]) -> Result<(Arc<Image>, bool)> {
        let rectangles =
            || views.iter().filter_map(|(state, _)| Some((state.drawn.as_ref()?, state.description.update_period)));
        // A picture that is kept for later frames must stay without the overlay.
        if let (Some((only, 1)), 1) =
            (rectangles().find(|(drawn, _)| drawn.picture.size() == self.size), rectangles().count())
        {
            return Ok((only.picture.clone(), true));
        }
        let picture = Canvas::new_picture(graph, self.size)?;
        graph.clear(&picture, [0.0; 4]);
        rectangles().try_for_each(|(drawn, _)| composing::into_rectangle(graph, drawn, &picture))?;
        Ok((picture, false))
    }

    fn surroundings(&self, index: usize) -> Surroundings {
        let Shared { stages, texture_revision, .. } = &*self.shared;
        Surroundings {
            pattern_revision: self.pools.pattern_revision,
            stage_revision: stages.revision(),
            texture_revision: *texture_revision,
            has_taa_stage: stages.has_built_in(Stage::Taa),
            has_denoise_stage: stages.has_built_in(Stage::Denoise),
            index,
        }
    }
}

/// The picture with the layers that were drawn over it after it had been smoothed, if there are any.
fn smoothed_layers(
    graph: &mut Graph,
    view: &ViewFrame,
    canvas: &Canvas,
    layers: Option<Layered>,
    filter: &mut TemporalFilter,
    exposure: &Exposure,
) -> Result<Arc<Image>> {
    let Some(Layered { color, mask }) = layers else {
        *filter = TemporalFilter::default();
        return Ok(canvas.color.clone());
    };
    filter.render(graph, view, &Canvas { color, ..canvas.clone() }, exposure, Some(&mask))
}

/// An empty canvas, if the host has taken out the stage that would make one.
fn blank_without(graph: &mut Graph, view: &ViewFrame, stages: &StageList, stage: Stage) -> Result<Option<Canvas>> {
    (!stages.runs(stage, view)).then(|| Canvas::blank(graph, view.size)).transpose()
}
