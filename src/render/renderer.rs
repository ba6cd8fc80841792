//! The renderer's state, and the protocol of a frame.

use std::ffi::CString;
use std::time::{Duration, Instant};

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::environment::EnvironmentLight;
use super::frame::{FRAMES_IN_FLIGHT, Frame, Overflow};
use super::gpu_scene::GpuScene;
use super::lights::Lights;
use super::overlay::DrawList;
use super::pick::Picks;
use super::settings::{Background, Quality, RenderSettings, RendererKind};
use super::stages::{StageInfo, Stages};
use super::stats::FrameStats;
use super::targets::Targets;
use super::viewpoint::{Origin, camera_constants, jitter};
use crate::assets::engine::Engine;
use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::shaders::{CameraConstants, FrameConstants};
use crate::gpu::{Commands, Swapchain, Timer};
use crate::log::log;
use crate::scene::camera::Camera;

/// How many different offsets TAA's jitter takes.
const JITTER_PERIOD: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Begun,
    /// The scene has been submitted, or skipped if there was no area to draw in.
    Ended {
        was_drawn: bool,
    },
}

struct InFlight {
    commands: Commands,
    timer: Timer,
    /// Whether its frame has yet to be collected.
    is_pending: bool,
}

/// All that decides a picture. While it stays the same, frames can be accumulated.
#[derive(Clone, Copy, PartialEq)]
struct Shown {
    camera: Camera,
    settings: RenderSettings,
    revisions: [u64; 6],
}

/// What the next frame needs to know of the last.
#[derive(Clone, Copy)]
struct LastFrame {
    shown: Shown,
    camera: CameraConstants,
    pattern_revision: u32,
    still_frames: u32,
}

/// Draws a scene into a window or into memory. It has its own camera, lights, shadows and environment.
///
/// A frame is [`begin_frame`](Self::begin_frame), any changes, and [`end_frame`](Self::end_frame).
/// Changes are kept until they are changed again, and can be made between frames too.
pub struct Renderer {
    pub(super) settings: RenderSettings,
    pub(super) size: UVec2,
    pub(super) swapchain: Option<Swapchain>,
    pub(super) targets: Option<Targets>,
    pub(super) scene: GpuScene,
    pub(super) lights: Lights,
    pub(super) environment: EnvironmentLight,
    pub(super) stages: Stages,
    pub(super) draw_list: DrawList,
    pub(super) picks: Picks,
    camera: Camera,
    origin: Origin,
    phase: Phase,
    in_flight: [InFlight; FRAMES_IN_FLIGHT],
    /// None when there is no history to use.
    last_frame: Option<LastFrame>,
    /// The camera of the last frame that was recorded, and how many have been.
    recorded: (Camera, u32),
    /// What the last frame lacks, or has inherited the lack of.
    overflow: Option<Overflow>,
    /// Whether the log has been told of frames that no list can hold.
    is_past_limit: bool,
    stats: FrameStats,
    fixed_time_step: Option<f32>,
    /// When the frame began, how long after the last one, and how long it has waited.
    clock: (Instant, Duration, Duration),
    pub(super) engine: Engine,
}

impl Renderer {
    pub(super) fn new(
        engine: &Engine,
        size: UVec2,
        swapchain: Option<Swapchain>,
        settings: &RenderSettings,
    ) -> Result<Self> {
        let in_flight = || {
            let (commands, timer) = (Commands::new(engine.gpu())?, Timer::new(engine.gpu())?);
            Ok::<_, crate::Error>(InFlight { commands, timer, is_pending: false })
        };
        let mut renderer = Self {
            settings: RenderSettings::default(),
            size,
            swapchain,
            targets: None,
            scene: GpuScene::default(),
            lights: Lights::default(),
            environment: EnvironmentLight::default(),
            stages: Stages::default(),
            draw_list: DrawList::new(engine),
            picks: Picks::default(),
            camera: Camera::default(),
            origin: Origin::default(),
            phase: Phase::Idle,
            in_flight: [in_flight()?, in_flight()?],
            last_frame: None,
            recorded: (Camera::default(), 0),
            overflow: None,
            is_past_limit: false,
            stats: FrameStats::default(),
            fixed_time_step: None,
            clock: (Instant::now(), Duration::ZERO, Duration::ZERO),
            engine: engine.clone(),
        };
        renderer.set_settings(settings)?;
        Ok(renderer)
    }

    /// The engine whose pools it draws from.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// A copy of the settings.
    pub fn settings(&self) -> RenderSettings {
        self.settings
    }

    /// Replaces the settings from the next `end_scene` on. This also switches between the two renderers.
    pub fn set_settings(&mut self, settings: &RenderSettings) -> Result<()> {
        let settings = &settings.checked()?;
        let (device, lights, most) = (self.engine.info(), self.light_count(), settings.max_lights);
        let possible = settings.renderer == RendererKind::Raster || device.ray_tracing;
        ensure!(
            possible,
            Unsupported,
            "renderer is the ray tracer, and this engine on {} has no ray tracing",
            device.name
        );
        ensure!(lights <= most as usize, InvalidArgument, "max_lights is {most}, and the renderer has {lights} lights");
        if settings.renderer != self.settings.renderer {
            self.reset_history();
            let stats = &mut self.stats;
            (stats.rays, stats.traced_mesh_builds, stats.traced_mesh_refits, stats.traced_scene_updates) = (0, 0, 0, 0);
        }
        self.settings = *settings;
        Ok(())
    }

    /// Switches between the rasterizer and the ray tracer, and keeps the other settings.
    pub fn set_kind(&mut self, renderer: RendererKind) -> Result<()> {
        self.set_settings(&RenderSettings { renderer, ..self.settings })
    }

    /// A copy of the camera.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Replaces the camera. After a cut to another place, call [`Self::reset_history`] too.
    pub fn set_camera(&mut self, camera: &Camera) -> Result<()> {
        self.camera = camera.checked()?;
        Ok(())
    }

    fn resolved_camera(&self) -> Camera {
        let size = self.size.max(UVec2::ONE).as_vec2();
        self.camera.resolved(size.x / size.y, self.settings.draw_distance)
    }

    /// World to clip space, with Y up and depth from 0 at the near plane to 1, as the culler takes it.
    pub fn view_projection(&self) -> Mat4 {
        let camera = self.resolved_camera();
        camera.projection_between(camera.z_near, camera.z_far) * camera.to_world().inverse()
    }

    /// Has the next frame use nothing of earlier ones: for TAA, the denoiser, accumulation and exposure.
    pub fn reset_history(&mut self) {
        self.last_frame = None;
    }

    /// Makes every frame count as so many seconds, or with 0, the default, as the time that it really took.
    pub fn set_time_step(&mut self, seconds: f32) -> Result<()> {
        let seconds = check::not_negative("seconds", seconds)?;
        self.fixed_time_step = (seconds > 0.0).then_some(seconds);
        Ok(())
    }

    /// Figures of the recent frames.
    pub fn stats(&self) -> FrameStats {
        self.stats
    }

    /// The stages of the renderer in use, in order.
    pub fn stages(&self) -> impl Iterator<Item = StageInfo<'_>> {
        self.named_stages().map(|(name, gpu_ms)| StageInfo { name: name.to_str().unwrap_or_default(), gpu_ms })
    }

    pub(crate) fn named_stages(&self) -> impl Iterator<Item = (&CString, f32)> {
        self.stages.named(self.settings.renderer)
    }

    /// Starts a frame. It waits until at most one earlier frame is still on the GPU.
    pub fn begin_frame(&mut self) -> Result<()> {
        ensure!(self.phase == Phase::Idle, InvalidState, "a frame has already begun: end it first");
        let (start, slot) = (Instant::now(), self.stats.frame_index as usize);
        let frame_time = start - self.clock.0;
        self.in_flight[slot].commands.wait_for_frame(frame_time)?;
        self.finish(slot)?;
        self.clock = (start, frame_time, start.elapsed());
        self.follow_window();
        self.phase = Phase::Begun;
        Ok(())
    }

    /// Sends the frame to the GPU, without waiting for it. A failure ends the frame.
    pub fn end_scene(&mut self) -> Result<()> {
        ensure!(self.phase == Phase::Begun, InvalidState, "no frame has begun, or its scene has already ended");
        let was_drawn = self.has_area();
        self.phase = Phase::Idle;
        self.lights.follow_placements();
        self.draw_list.forget_shown();
        self.draw_list.is_shown = true;
        if was_drawn {
            self.warn_of_overflow();
            self.send(self.resolved_camera(), self.stats.frame_index as usize)?;
        }
        self.phase = Phase::Ended { was_drawn };
        Ok(())
    }

    /// Shows the frame in the window, if there is one, and ends it.
    pub fn present(&mut self) -> Result<()> {
        let Phase::Ended { was_drawn } = self.phase else {
            return Err(crate::error::error!(InvalidState, "there is nothing to present: end the scene first"));
        };
        self.phase = Phase::Idle;
        self.stats.frame_count += 1;
        self.stats.frame_index = (self.stats.frame_count % FRAMES_IN_FLIGHT as u64) as u32;
        let (presenting, can_show) = (Instant::now(), was_drawn && self.has_area());
        if let (true, Some(swapchain), Some(targets)) = (can_show, &mut self.swapchain, &self.targets) {
            swapchain.present(self.engine.gpu(), &targets.picture, self.settings.vsync)?;
        }
        let (start, _, waited) = self.clock;
        self.stats.cpu_ms = (presenting - start).saturating_sub(waited).as_secs_f32() * 1e3;
        self.stats.wait_ms = (waited + presenting.elapsed()).as_secs_f32() * 1e3;
        Ok(())
    }

    /// [`Self::end_scene`], then [`Self::present`].
    pub fn end_frame(&mut self) -> Result<()> {
        self.end_scene()?;
        self.present()
    }

    /// Waits until the GPU has finished this renderer's frames. The statistics are then those of the last.
    pub fn wait_idle(&mut self) -> Result<()> {
        self.engine.wait_idle()?;
        self.slots_by_age().into_iter().try_for_each(|slot| self.finish(slot))
    }

    /// The slots of the frames in flight, the oldest first.
    pub(super) fn slots_by_age(&self) -> [usize; FRAMES_IN_FLIGHT] {
        let oldest = self.stats.frame_index as usize + usize::from(matches!(self.phase, Phase::Ended { .. }));
        std::array::from_fn(|age| (oldest + age) % FRAMES_IN_FLIGHT)
    }

    /// Never true on a lost device, which the next frame reports.
    pub(super) fn has_finished(&self, slot: usize) -> bool {
        self.in_flight[slot].commands.is_done().unwrap_or(false)
    }

    /// Waits for the frame in a slot, and takes its figures.
    fn finish(&mut self, slot: usize) -> Result<()> {
        let InFlight { commands, timer, is_pending } = &mut self.in_flight[slot];
        commands.wait()?;
        if !std::mem::take(is_pending) {
            return Ok(());
        }
        self.picks.collect(slot);
        let mut intervals = timer.take_intervals()?.peekable();
        if intervals.peek().is_some() {
            self.stats.gpu_ms = self.stages.set_times(self.settings.renderer, intervals);
        }
        match self.stages.collect(slot, &mut self.stats) {
            Some(overflow) => (self.overflow, self.last_frame) = (Some(overflow), None),
            None => self.is_past_limit = false,
        }
        Ok(())
    }

    /// Waits for the last frame, and draws it again for as long as it lacks something and there is more room to give.
    pub(super) fn complete_last_frame(&mut self) -> Result<()> {
        self.wait_idle()?;
        while let Some(overflow) = self.overflow {
            ensure!(overflow.can_grow, Limit, "{overflow}, which is the limit");
            let [.., newest] = self.slots_by_age();
            self.send(self.recorded.0, newest)?;
            self.wait_idle()?;
        }
        Ok(())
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

    fn send(&mut self, camera: Camera, slot: usize) -> Result<()> {
        self.overflow = None;
        self.engine.clone().gpu().reclaiming(|| self.record(camera, slot).inspect_err(|_| self.reset_history()))?;
        self.in_flight[slot].is_pending = true;
        Ok(())
    }

    fn record(&mut self, camera: Camera, slot: usize) -> Result<()> {
        let gpu = self.engine.gpu();
        self.recorded = (camera, self.recorded.1.wrapping_add(1));
        if self.targets.as_ref().is_none_or(|targets| targets.size() != self.size || targets.is_stale) {
            (self.targets, self.last_frame) = (None, None);
            self.targets = Some(Targets::new(gpu, self.size)?);
        }
        self.origin.follow(&camera);
        let (settings, origin) = (&self.settings, self.origin);
        let InFlight { commands, timer, .. } = &mut self.in_flight[slot];
        gpu.submit(commands, |commands| {
            timer.start(commands);
            let pools = self.engine.pools();
            let mut constants = plain_constants(settings, self.size, self.recorded.1);
            (constants.origin, constants.vast_size) = (origin.position, origin.vast_size);
            // The constants are set whatever happens, since what has been recorded runs even after a failure.
            let recorded = (|| {
                self.stats.uploaded_instances = self.scene.pending_changes();
                self.scene.prepare(gpu, commands, &pools, &mut constants)?;
                constants.lights = self.lights.prepare(gpu, commands, settings.physical, origin.position)?;
                constants.light_count = self.lights.encoded.len() as u32;
                constants.environment = self.environment.prepare(gpu, commands, settings)?;
                commands.barrier();

                let (scene, parts) = (&self.scene, &self.scene.parts);
                let revisions = [
                    scene.revision,
                    parts.revision,
                    pools.appearance_revision,
                    self.lights.revision,
                    self.environment.revision,
                    self.stages.revision(),
                ];
                let (shown, last) = (Shown { camera, settings: *settings, revisions }, self.last_frame);
                let still_frames =
                    last.filter(|last| last.shown == shown).map_or(0, |last| last.still_frames.saturating_add(1));
                let offset = match (settings.accumulate, last) {
                    (true, _) => jitter(still_frames),
                    (false, Some(_)) if settings.taa_quality != Quality::Off && self.stages.has_built_in("Taa") => {
                        jitter((self.stats.frame_count % JITTER_PERIOD) as u32)
                    }
                    _ => Vec2::ZERO,
                };
                constants.camera = camera_constants(&camera, &origin, self.size, offset);
                constants.previous_camera = last.map_or(constants.camera, |last| CameraConstants {
                    eye: origin.offset_of(last.shown.camera.exact_position()),
                    ..last.camera
                });
                let pattern_revision = pools.pattern_revision;
                constants.seen_patterns = last.map_or(pattern_revision, |last| last.pattern_revision);
                self.last_frame = Some(LastFrame { shown, camera: constants.camera, pattern_revision, still_frames });

                let mut frame = Frame {
                    gpu,
                    commands,
                    settings,
                    constants: &mut constants,
                    targets: self.targets.as_mut().expect("made above"),
                    scene,
                    lights: &self.lights,
                    environment: &self.environment,
                    pools: &pools,
                    draw_list: &self.draw_list,
                    picks: &mut self.picks,
                    stats: &mut self.stats,
                    slot,
                    time_step: self.fixed_time_step.unwrap_or(self.clock.1.as_secs_f32()),
                    has_history: last.is_some(),
                    still_frames,
                };
                self.stages.record(&mut frame, timer)
            })();
            commands.set_constants(&constants);
            recorded
        })
    }
}

/// The constants that follow from the settings alone.
fn plain_constants(settings: &RenderSettings, size: UVec2, number: u32) -> FrameConstants {
    let [red, green, blue, alpha] = settings.background_color;
    let blends_frames = settings.accumulate || settings.taa_quality != Quality::Off;
    FrameConstants {
        size,
        number,
        ambient: settings.ambient.into(),
        background_color: (Vec4::new(red, green, blue, 1.0) * alpha.min(1.0)).into(),
        plain_background: (settings.background == Background::Color).into(),
        fog_color: Vec3::from(settings.fog_color),
        fog_density: settings.fog_density,
        fog_start: settings.fog_start,
        texture_gradient_scale: if settings.physical && settings.accumulate {
            0.25
        } else if blends_frames {
            0.7
        } else {
            1.0
        },
        physical: settings.physical.into(),
        ..FrameConstants::default()
    }
}
