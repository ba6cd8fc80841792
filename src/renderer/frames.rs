//! The protocol of a frame: beginning, sending and presenting it, and taking what comes back.

use std::time::{Duration, Instant};

use super::output::Output;
use super::stats::FrameStats;
use super::views::Views;
use crate::assets::engine::Engine;
use crate::error::{Result, ensure, error};
use crate::features::overlay::DrawList;
use crate::features::texture_use;
use crate::features::tracing::count_rays;
use crate::frame::{Frame, PIPELINES, Shared};
use crate::gpu::shaders::{TARGET_CAMERA, TARGET_SHADOW};
use crate::graph::{FRAMES_IN_FLIGHT, Recorder};
use crate::id::TextureId;
use crate::log::log;
use crate::view::settings::{Quality, RenderSettings, RendererKind};
use crate::world::World;
use crate::world::drawing::Overflow;

/// Once in so many frames, the device is asked how much room it has.
const BUDGET_FRAMES: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Begun,
    /// The scene has been submitted, or skipped if there was no area to draw in.
    Ended {
        was_drawn: bool,
    },
}

/// All of a renderer, as its frames use it.
pub(super) struct Frames {
    pub settings: RenderSettings,
    pub output: Output,
    pub world: World,
    pub views: Views,
    pub shared: Shared,
    pub draw_list: DrawList,
    pub stats: FrameStats,
    pub fixed_time_step: Option<f32>,
    /// 0 to follow the display.
    pub overlay_scale: f32,
    /// The colour table that a model's look has brought, which is the renderer's to destroy.
    look_table: TextureId,
    phase: Phase,
    recorder: Recorder,
    /// What the last frame lacks, or has inherited the lack of.
    overflow: Option<Overflow>,
    /// Whether the log has been told of frames that no list can hold.
    is_past_limit: bool,
    /// Whether a frame has counted what it saw since textures were last balanced.
    has_seen_textures: bool,
    /// When the frame began, how long after the last one, and how long it has waited.
    clock: (Instant, Duration, Duration),
    pub engine: Engine,
}

impl Frames {
    pub fn new(engine: &Engine, output: Output) -> Result<Self> {
        engine.gpu().compile_ahead(PIPELINES);
        Ok(Self {
            settings: RenderSettings::default(),
            output,
            world: World::default(),
            views: Views::new(engine)?,
            shared: Shared::default(),
            draw_list: DrawList::new(engine),
            stats: FrameStats::default(),
            fixed_time_step: None,
            overlay_scale: 1.0,
            look_table: TextureId::default(),
            phase: Phase::Idle,
            recorder: Recorder::new(engine.gpu())?,
            overflow: None,
            is_past_limit: false,
            has_seen_textures: false,
            clock: (Instant::now(), Duration::ZERO, Duration::ZERO),
            engine: engine.clone(),
        })
    }

    pub fn replace_look_table(&mut self, table: TextureId) {
        // It fails if there was none, or the host has destroyed it.
        let _ = self.engine.destroy_texture(std::mem::replace(&mut self.look_table, table));
    }

    pub fn cut(&mut self) {
        self.views.states().for_each(|view| view.cut());
    }

    /// After a change to the stages or to which views there are.
    pub fn expect_other_work(&mut self) {
        self.recorder.expect_other_work();
    }

    pub fn follow_display(&mut self) {
        let of_display = || self.output.swapchain.as_ref()?.source().scale_factor();
        self.draw_list.scale = if self.overlay_scale > 0.0 { self.overlay_scale } else { of_display().unwrap_or(1.0) };
    }

    pub fn begin(&mut self) -> Result<()> {
        ensure!(self.phase == Phase::Idle, InvalidState, "a frame has already begun: end it first");
        let start = Instant::now();
        let frame_time = start - self.clock.0;
        self.recorder.wait_for_oldest(frame_time)?;
        self.collect()?;
        self.clock = (start, frame_time, start.elapsed());
        if self.stats.frame_count % BUDGET_FRAMES == BUDGET_FRAMES - 1 {
            self.engine.pools().renew_texture_budget(self.engine.gpu());
        }
        if std::mem::take(&mut self.has_seen_textures) {
            self.engine.balance_textures()?;
        }
        self.output.follow_window();
        self.follow_display();
        self.phase = Phase::Begun;
        Ok(())
    }

    pub fn end_scene(&mut self) -> Result<()> {
        ensure!(self.phase == Phase::Begun, InvalidState, "no frame has begun, or its scene has already ended");
        let was_drawn = self.output.has_area();
        self.phase = Phase::Idle;
        self.world.lights.follow_placements();
        self.draw_list.forget_shown();
        self.draw_list.is_shown = true;
        if was_drawn {
            self.warn_of_overflow();
            // An average of frames needs them to stand still, and no time has passed before the first.
            let stands_still = self.settings.accumulate || self.world.changes.frame() == 0;
            self.world.clock.advance(if stands_still { 0.0 } else { self.time_step() });
            self.send(false)?;
        }
        self.phase = Phase::Ended { was_drawn };
        Ok(())
    }

    pub fn present(&mut self) -> Result<()> {
        let Phase::Ended { was_drawn } = self.phase else {
            return Err(error!(InvalidState, "there is nothing to present: end the scene first"));
        };
        self.phase = Phase::Idle;
        self.stats.frame_count += 1;
        self.stats.frame_index = (self.stats.frame_count % FRAMES_IN_FLIGHT as u64) as u32;
        let presenting = Instant::now();
        if was_drawn {
            self.output.present(self.engine.gpu(), self.settings.vsync)?;
        }
        let (start, _, waited) = self.clock;
        self.stats.cpu_ms = (presenting - start).saturating_sub(waited).as_secs_f32() * 1e3;
        self.stats.wait_ms = (waited + presenting.elapsed()).as_secs_f32() * 1e3;
        Ok(())
    }

    pub fn wait_idle(&mut self) -> Result<()> {
        self.engine.wait_idle()?;
        self.collect()
    }

    /// Waits for the last frame, and draws it again for as long as it lacks something and there is more room to give.
    pub fn complete_last_frame(&mut self) -> Result<()> {
        self.output.last_picture()?;
        self.wait_idle()?;
        while let Some(overflow) = self.overflow {
            ensure!(overflow.can_grow, Limit, "{overflow}, which is the limit");
            self.send(true)?;
            self.wait_idle()?;
        }
        Ok(())
    }

    /// Takes the results of the frames that have finished.
    pub fn collect(&mut self) -> Result<()> {
        while let Some(frame) = self.recorder.take_finished()? {
            if !frame.times.is_empty() {
                self.shared.stages.set_times(frame.times, frame.timed);
                self.stats.gpu_ms = frame.times.iter().sum();
                self.views.states().for_each(|view| view.note_frame_time(self.stats.gpu_ms));
            }
            self.shared.picks.collect(frame.results);
            self.has_seen_textures |= texture_use::collect(frame.results, &self.world, &self.engine.pools());
            [self.stats.rays, self.stats.lighting_rays] =
                [RendererKind::RayTraced, RendererKind::Raster].map(|kind| count_rays(frame.results, kind));
            let (clusters, of_clusters) = self.world.cluster_budget.collect(frame.results);
            (self.stats.visible_clusters, self.stats.shadow_clusters) =
                (clusters[TARGET_CAMERA as usize], clusters[TARGET_SHADOW as usize]);
            let overflows = [of_clusters, self.shared.layer_budget.collect(frame.results)];
            match overflows.into_iter().flatten().min_by_key(|overflow| overflow.can_grow) {
                Some(overflow) => {
                    self.overflow = Some(overflow);
                    self.cut();
                }
                None => self.is_past_limit = false,
            }
        }
        Ok(())
    }

    fn time_step(&self) -> f32 {
        self.fixed_time_step.unwrap_or(self.clock.1.as_secs_f32())
    }

    fn warn_of_overflow(&mut self) {
        match self.overflow {
            Some(overflow) if overflow.can_grow => log!(Warning, "{overflow}. Those that follow have more"),
            Some(overflow) if !std::mem::replace(&mut self.is_past_limit, true) => {
                log!(Warning, "{overflow}, which is the limit. The rest are left out")
            }
            _ => {}
        }
    }

    /// Records and submits a frame. One that is drawn `again` keeps its views as they were.
    fn send(&mut self, again: bool) -> Result<()> {
        self.engine.clone().gpu().reclaiming(|| self.record(again).inspect_err(|_| self.views.forget_frames()))
    }

    fn record(&mut self, again: bool) -> Result<()> {
        // A frame that was drawn again, or that failed, may hold the slot.
        self.recorder.wait_for_oldest(Duration::MAX)?;
        self.collect()?;
        let (size, number, is_picked) =
            (self.output.size, self.world.changes.frame() + 1, self.shared.picks.are_waiting());
        let seconds = self.time_step();
        (self.overflow, self.output.picture, self.output.signal) = (None, None, None);
        self.views.fit_textures(size)?;
        for view in self.views.states() {
            let mut setup = view.current_setup(&self.settings, size, self.engine.gpu().capabilities().strength);
            if view.description.custom_stages
                && !self.shared.stages.allows_traced_lighting()
                && setup.settings.renderer == RendererKind::Raster
            {
                setup.settings.lighting_quality = Quality::Off;
            }
            if let Some(earlier) = view.setup.filter(|earlier| again && earlier.size == setup.size) {
                setup.camera = earlier.camera;
            }
            if view.plan(setup, number, seconds, is_picked) {
                self.recorder.expect_other_work();
            }
        }

        let Self { world, shared, draw_list, settings, views, engine, output, .. } = self;
        output.display_colors = output.nearest_to(settings.display_colors);
        let (needs, settings) =
            (views.needs(settings), &RenderSettings { display_colors: output.display_colors, ..*settings });
        self.recorder.record(engine.gpu(), number, |graph| {
            let mut frame = Frame { world, pools: &mut engine.pools(), shared, draw_list, settings, size };
            let (picture, signal) = frame.draw(graph, &needs, &mut views.in_order)?;
            (output.picture, output.signal) = (Some(picture), signal);
            Ok(())
        })?;
        let drawn_views = self.views.states().filter(|view| view.is_due).count() as u32;
        self.stats.take_work(&self.world.work, drawn_views, self.views.main(), self.engine.pools().residency);
        Ok(())
    }
}

impl Drop for Frames {
    fn drop(&mut self) {
        self.replace_look_table(TextureId::default());
    }
}
