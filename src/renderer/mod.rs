//! What a host calls: a renderer, which has one world and any number of views of it.

mod air;
mod frames;
mod handle;
/// cbindgen:ignore
pub mod look;
mod output;
mod sharing;
mod stats;
mod views;

use std::ffi::CString;
use std::path::Path;

use glam::{Mat4, UVec2, Vec3};

use self::frames::Frames;
use self::handle::Renderer;
use self::output::{Output, checked_size};
use self::stats::FrameStats;
use crate::assets::engine::Engine;
use crate::assets::model::placement::Placement;
use crate::check;
use crate::error::{Result, ensure, error};
use crate::features::overlay::DrawList;
use crate::features::picking::Pick;
use crate::features::stages::{CustomStage, Stage, StageInfo, StageList};
use crate::gpu::Swapchain;
use crate::gpu::shaders::FEATURE_DECALS;
use crate::graph::read_image;
use crate::id::{DecalId, InstanceId, LightId, TextureId, ViewId};
use crate::import::texture_data::TextureKind;
use crate::platform::api::{HostWindow, Window};
use crate::scene::camera::Camera;
use crate::scene::decal::Decal;
use crate::scene::instance::Instance;
use crate::scene::light::Light;
use crate::scene::retained::Scene;
use crate::view::View;
use crate::view::settings::{DisplayColors, RenderSettings, RendererKind};
use crate::world::environment::Environment;

pub(crate) mod api {
    pub use super::handle::Renderer;
    pub use super::sharing::SharedImage;
    pub use super::stats::FrameStats;
}

impl Renderer {
    /// A renderer without a window, whose pictures are read back.
    pub fn offscreen(engine: &Engine, width: u32, height: u32, settings: &RenderSettings) -> Result<Self> {
        Self::new(engine, checked_size(width, height, false)?, None, settings)
    }

    /// A renderer for one of Fra's windows, which follows the window's size. A window takes one renderer
    /// at a time.
    pub fn for_window(engine: &Engine, window: &Window, settings: &RenderSettings) -> Result<Self> {
        let source = window.surface_source().ok_or_else(|| error!(InvalidState, "the window is closed"))?;
        let (width, height) = source.size().unwrap_or_default();
        Self::new(engine, checked_size(width, height, true)?, Some(Swapchain::new(engine.gpu(), source)?), settings)
    }

    /// A renderer for a window that the host owns, which must outlive it. The size is in pixels, and the
    /// host calls [`Self::resize`] when it changes.
    pub fn for_host_window(
        engine: &Engine,
        window: &HostWindow,
        width: u32,
        height: u32,
        settings: &RenderSettings,
    ) -> Result<Self> {
        let size = checked_size(width, height, true)?;
        Self::new(engine, size, Some(Swapchain::new(engine.gpu(), window.surface_source())?), settings)
    }

    fn new(engine: &Engine, size: UVec2, swapchain: Option<Swapchain>, settings: &RenderSettings) -> Result<Self> {
        let mut renderer = Self(Frames::new(engine, Output::new(size, swapchain))?);
        renderer.set_settings(settings)?;
        Ok(renderer)
    }

    /// The engine whose pools it draws from.
    pub fn engine(&self) -> &Engine {
        &self.0.engine
    }

    // The target.

    /// Sets the size of the frames that follow. A host's window may have none, as when it is minimised,
    /// and its frames are then skipped.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        self.0.output.resize(width, height)
    }

    /// The width and height of the frames, in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.0.output.size.into()
    }

    /// Has the next frame build the window's swapchain again. Fra does so itself when it must.
    pub fn rebuild_swapchain(&mut self) {
        self.0.output.swapchain.iter_mut().for_each(Swapchain::invalidate);
    }

    /// Waits for the last frame, and returns its finished picture: RGBA bytes in sRGB, top row first.
    pub fn read_rgba8(&mut self) -> Result<Vec<u8>> {
        self.0.complete_last_frame()?;
        read_image(self.engine().gpu(), self.0.output.last_picture()?, <[u8]>::to_vec)
    }

    /// Waits for the last frame, and returns its linear radiance, before bloom, exposure and tone mapping:
    /// RGBA floats with premultiplied alpha, top row first.
    pub fn read_radiance(&mut self) -> Result<Vec<f32>> {
        self.0.complete_last_frame()?;
        let rectangles = self.0.views.in_order.iter().filter_map(|(view, _)| view.drawn.as_ref());
        self.0.output.read_radiance(self.engine().gpu(), rectangles)
    }

    /// The colour space of the frames that follow: the settings', or the nearest that the window has.
    pub fn display_colors(&self) -> DisplayColors {
        self.0.output.nearest_to(self.0.settings.display_colors)
    }

    /// Waits for the last frame, and returns its finished picture in its colour space: RGBA floats, top row first.
    pub fn read_signal(&mut self) -> Result<Vec<f32>> {
        self.0.complete_last_frame()?;
        self.0.output.read_signal(self.engine().gpu())
    }

    /// Waits for the last frame, and writes its finished picture to a PNG file, whole or not at all.
    pub fn save_png(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let pixels = self.read_rgba8()?;
        self.0.output.save_png(path.as_ref(), &pixels)
    }

    // Frames.

    /// Starts a frame. It waits until at most one earlier frame is still on the GPU.
    pub fn begin_frame(&mut self) -> Result<()> {
        self.0.begin()
    }

    /// Sends the frame to the GPU, without waiting for it. A failure ends the frame.
    pub fn end_scene(&mut self) -> Result<()> {
        self.0.end_scene()
    }

    /// Shows the frame in the window, if there is one, and ends it.
    pub fn present(&mut self) -> Result<()> {
        self.0.present()
    }

    /// [`Self::end_scene`], then [`Self::present`].
    pub fn end_frame(&mut self) -> Result<()> {
        self.end_scene()?;
        self.present()
    }

    /// Waits until the GPU has finished this renderer's frames. The statistics are then those of the last.
    pub fn wait_idle(&mut self) -> Result<()> {
        self.0.wait_idle()
    }

    /// Has the next frame use nothing of earlier ones, in any view: for TAA, the denoiser, accumulation and exposure.
    pub fn reset_history(&mut self) {
        self.0.cut();
    }

    /// Makes every frame count as so many seconds, or with 0, the default, as the time that it really took.
    pub fn set_time_step(&mut self, seconds: f32) -> Result<()> {
        let seconds = check::not_negative("seconds", seconds)?;
        self.0.fixed_time_step = (seconds > 0.0).then_some(seconds);
        Ok(())
    }

    /// Sets the time that materials' shaders get in the next frame. It starts at 0, and goes on by each frame's time step,
    /// unless frames are accumulated.
    pub fn set_time(&mut self, seconds: f32) -> Result<()> {
        check::finite("seconds", &[seconds]).map(|()| self.0.world.clock.set(seconds))
    }

    /// Figures of the recent frames.
    pub fn stats(&self) -> FrameStats {
        self.0.stats
    }

    // The settings and the camera.

    /// A copy of the settings.
    pub fn settings(&self) -> RenderSettings {
        self.0.settings
    }

    /// Replaces the settings from the next `end_scene` on. This also switches between the two renderers.
    pub fn set_settings(&mut self, settings: &RenderSettings) -> Result<()> {
        let settings = self.checked_settings(settings, &self.0.settings)?;
        let (lights, most) = (self.light_count(), settings.max_lights);
        ensure!(lights <= most as usize, InvalidArgument, "max_lights is {most}, and the renderer has {lights} lights");
        self.0.settings = settings;
        Ok(())
    }

    /// A table that the old ones have may be gone.
    fn checked_settings(&self, settings: &RenderSettings, old: &RenderSettings) -> Result<RenderSettings> {
        if !settings.color_table.is_none() && settings.color_table != old.color_table {
            let kind =
                self.0.engine.pools().textures().get(settings.color_table).map_err(|it| it.within("color_table"))?.kind;
            ensure!(
                kind == TextureKind::Volume,
                InvalidArgument,
                "color_table is a texture of the kind {kind:?}, and must be a volume"
            );
        }
        settings.checked()
    }

    /// Switches between the rasterizer and the ray tracer, and keeps the other settings.
    pub fn set_kind(&mut self, renderer: RendererKind) -> Result<()> {
        self.set_settings(&RenderSettings { renderer, ..self.0.settings })
    }

    /// A copy of the camera.
    pub fn camera(&self) -> Camera {
        self.0.views.main().camera
    }

    /// Replaces the camera. After a cut to another place, call [`Self::reset_history`] too.
    pub fn set_camera(&mut self, camera: &Camera) -> Result<()> {
        self.set_view_camera(self.main_view(), camera)
    }

    /// World to clip space, with Y up and depth from 0 at the near plane to 1, as the culler takes it.
    pub fn view_projection(&self) -> Mat4 {
        self.view_projection_of(self.main_view()).expect("the main view is never removed")
    }

    // Views.

    /// The view that a renderer starts with, which has its camera and its settings. It cannot be removed.
    pub fn main_view(&self) -> ViewId {
        self.0.views.main
    }

    /// Adds a view. It starts with the main view's camera, and follows the renderer's settings until it is given its own.
    pub fn add_view(&mut self, view: &View) -> Result<ViewId> {
        self.0.views.add(view, self.0.output.size)
    }

    /// A copy of a view.
    pub fn view(&self, id: ViewId) -> Result<View> {
        Ok(self.0.views.get(id)?.description)
    }

    /// Replaces every field of a view. Its texture keeps its id for as long as the view has one.
    pub fn update_view(&mut self, id: ViewId, view: &View) -> Result<()> {
        self.0.views.update(id, view, self.0.output.size)
    }

    /// Removes a view, and destroys its texture.
    pub fn remove_view(&mut self, id: ViewId) -> Result<()> {
        self.0.views.remove(id)?;
        self.0.output.shared.remove(&id);
        self.0.expect_other_work();
        Ok(())
    }

    /// A copy of a view's camera.
    pub fn view_camera(&self, id: ViewId) -> Result<Camera> {
        Ok(self.0.views.get(id)?.camera)
    }

    /// Replaces a view's camera. After a cut to another place, call [`Self::reset_view_history`] too.
    pub fn set_view_camera(&mut self, id: ViewId, camera: &Camera) -> Result<()> {
        self.0.views.get_mut(id)?.camera = camera.checked()?;
        Ok(())
    }

    /// A copy of a view's settings.
    pub fn view_settings(&self, id: ViewId) -> Result<RenderSettings> {
        Ok(self.0.views.get(id)?.settings.unwrap_or(self.0.settings))
    }

    /// Gives a view settings of its own, or with `None` has it follow the renderer's again. `max_lights`, `vsync`,
    /// `physical`, those of HDR and the maps of spot and point lights are always the renderer's.
    pub fn set_view_settings(&mut self, id: ViewId, settings: Option<&RenderSettings>) -> Result<()> {
        if id == self.main_view() {
            return settings.map_or(Ok(()), |settings| self.set_settings(settings));
        }
        let old = self.view_settings(id)?;
        self.0.views.get_mut(id)?.settings = settings.map(|it| self.checked_settings(it, &old)).transpose()?;
        Ok(())
    }

    /// A view's texture, for materials and the overlay. It is clear until the view is drawn, and none for a rectangle.
    pub fn view_texture(&self, id: ViewId) -> Result<TextureId> {
        Ok(self.0.views.get(id)?.texture)
    }

    /// As [`Self::view_projection`], for any view.
    pub fn view_projection_of(&self, id: ViewId) -> Result<Mat4> {
        let camera = self
            .0
            .views
            .get(id)?
            .current_setup(&self.0.settings, self.0.output.size, self.engine().gpu().capabilities().strength)
            .camera;
        Ok(camera.projection_between(camera.z_near, camera.z_far) * camera.to_world().inverse())
    }

    /// Has one view be drawn in the next frame, and use nothing of earlier ones.
    pub fn reset_view_history(&mut self, id: ViewId) -> Result<()> {
        self.0.views.get_mut(id)?.cut();
        Ok(())
    }

    // The scene and its light.

    /// Shows a scene as it is now, until the next upload. Only what changed since this renderer last
    /// uploaded it is sent.
    ///
    /// A new instance whose mesh or material is stale or another engine's is an error, once. The rest of
    /// the scene is uploaded all the same.
    pub fn upload_scene(&mut self, scene: &Scene) -> Result<()> {
        self.0.world.instances.show(scene, &self.0.engine)
    }

    /// Shows a plain list of instances in place of a scene. An instance's place in the list is its
    /// identity from frame to frame. It costs time for every instance, changed or not.
    pub fn upload_instances(&mut self, instances: &[Instance]) -> Result<()> {
        self.upload_each(instances.len(), || Ok(instances.iter().copied().map(Ok)))
    }

    pub(crate) fn upload_each<I: Iterator<Item = Result<Instance>>>(
        &mut self,
        count: usize,
        instances: impl Fn() -> Result<I>,
    ) -> Result<()> {
        self.0.world.instances.show_list(&self.0.engine, count, instances)
    }

    /// Replaces the environment. A map is decoded by this call, and prefiltered on the GPU by the next
    /// frame that it lights. A failure changes nothing.
    pub fn set_environment(&mut self, environment: &Environment) -> Result<()> {
        self.0.world.environment.set(self.0.engine.gpu(), environment)
    }

    /// Turns the environment map, or the default sky, counter-clockwise as seen from above.
    pub fn set_environment_rotation(&mut self, radians: f32) -> Result<()> {
        self.0.world.environment.set_rotation(radians)
    }

    /// Adds a decal.
    pub fn add_decal(&mut self, decal: &Decal) -> Result<DecalId> {
        let mut pools = self.0.engine.pools();
        self.0.world.decals.add(decal, &pools).inspect(|_| pools.shaders.want(FEATURE_DECALS))
    }

    /// A copy of a decal.
    pub fn decal(&self, id: DecalId) -> Result<Decal> {
        self.0.world.decals.get(id)
    }

    /// Replaces every field of a decal.
    pub fn update_decal(&mut self, id: DecalId, decal: &Decal) -> Result<()> {
        self.0.world.decals.update(id, decal, &self.0.engine.pools())
    }

    /// Removes a decal.
    pub fn remove_decal(&mut self, id: DecalId) -> Result<()> {
        self.0.world.decals.remove(id)
    }

    /// Adds a light, or fails with [`Status::Limit`](crate::Status::Limit) when there are `max_lights`.
    pub fn add_light(&mut self, light: &Light) -> Result<LightId> {
        self.0.world.lights.add(light, self.0.settings.max_lights)
    }

    /// A copy of a light.
    pub fn light(&self, id: LightId) -> Result<Light> {
        self.0.world.lights.get(id)
    }

    /// Replaces every field of a light.
    pub fn update_light(&mut self, id: LightId, light: &Light) -> Result<()> {
        self.0.world.lights.update(id, light)
    }

    /// Moves a light.
    pub fn set_light_position(&mut self, id: LightId, position: Vec3) -> Result<()> {
        self.update_light(id, &Light { position: position.into(), ..self.light(id)? })
    }

    /// Moves all of the lights, or none. There is one position for each id.
    pub fn set_light_positions(&mut self, ids: &[LightId], positions: &[[f32; 3]]) -> Result<()> {
        self.0.world.lights.set_positions(ids, positions)
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> Result<()> {
        self.0.world.lights.remove(id)
    }

    /// Removes every light.
    pub fn clear_lights(&mut self) {
        self.0.world.lights.clear();
    }

    /// Gives the renderer the lights of a placed model. Each further call replaces every field of them with what the
    /// placement has now, so the host's changes to them are lost; one that the host removes stays removed. Those that do
    /// not fit in `max_lights` are a warning, and a later call adds them if there is room.
    pub fn sync_lights(&mut self, placement: &Placement) -> Result<()> {
        self.0.world.lights.sync(placement, self.0.settings.max_lights)
    }

    /// The ids of all lights, those of placed models included.
    pub fn light_ids(&self) -> Vec<LightId> {
        self.0.world.lights.ids()
    }

    /// The number of lights.
    pub fn light_count(&self) -> usize {
        self.0.world.lights.count()
    }

    // Drawing over the picture, and picking.

    /// What the next frame that is sent to the GPU draws over its picture.
    pub fn draw(&mut self) -> &mut DrawList {
        self.0.draw_list.forget_shown();
        &mut self.0.draw_list
    }

    /// Multiplies the positions and sizes in pixels of all that is drawn from now on, except triangles. With 0, that follows
    /// the display that one of Fra's windows is on. It starts at 1.
    pub fn set_overlay_scale(&mut self, scale: f32) -> Result<()> {
        self.0.overlay_scale = check::clamped("scale", scale, 0.0..=64.0)?;
        self.0.follow_display();
        Ok(())
    }

    /// The pixels that one unit of the overlay has now.
    pub fn overlay_scale(&self) -> f32 {
        self.0.draw_list.scale
    }

    /// Shows or hides a cross at the centre of the picture, under the 2D overlay.
    pub fn set_crosshair(&mut self, visible: bool) {
        self.0.draw_list.crosshair = visible;
    }

    /// Draws an outline around what can be seen of these instances, in every frame until it is called again.
    /// An id that is not in the scene, or no longer, outlines nothing. `color` is linear with straight alpha.
    pub fn set_outline(&mut self, ids: &[InstanceId], color: [f32; 4]) -> Result<()> {
        self.0.shared.outline.set(ids, color)
    }

    /// Asks what a pixel shows in the next frame that is sent to the GPU. [`Self::poll_pick`] has the answer once
    /// that frame has finished, and at the latest after the second `begin_frame` that follows it.
    pub fn request_pick(&mut self, x: u32, y: u32) -> Result<()> {
        let (width, height) = self.size();
        ensure!(
            x < width && y < height,
            InvalidArgument,
            "x and y are {x} and {y}, outside the picture of {width}x{height}"
        );
        ensure!(self.0.shared.stages.has_built_in(Stage::Pick), InvalidState, "the Pick stage has been removed");
        self.0.shared.picks.request(UVec2::new(x, y))
    }

    /// The oldest answer that has not been polled, if it has arrived. This never waits.
    pub fn poll_pick(&mut self) -> Option<Pick> {
        // The next frame reports a lost device.
        let _ = self.0.collect();
        self.0.shared.picks.poll()
    }

    // Stages.

    /// The stages of the renderer in use, in order.
    pub fn stages(&self) -> impl Iterator<Item = StageInfo<'_>> {
        self.named_stages().map(|(name, gpu_ms)| StageInfo { name: name.to_str().unwrap_or_default(), gpu_ms })
    }

    pub(crate) fn named_stages(&self) -> impl Iterator<Item = (&CString, f32)> {
        self.0.shared.stages.named(self.0.settings.renderer)
    }

    /// Puts a custom stage before the stage with this name, which may be one of either renderer. Before a stage that
    /// only one of them has, it runs only in that one.
    pub fn insert_stage(&mut self, before: &str, stage: &CustomStage) -> Result<()> {
        if self.0.shared.stages.insert(self.0.engine.gpu(), Some(before), stage)? {
            self.reset_history();
        }
        Ok(())
    }

    /// Puts a custom stage after all others. It works on the finished picture, under what the draw list adds.
    pub fn append_stage(&mut self, stage: &CustomStage) -> Result<()> {
        self.0.shared.stages.insert(self.0.engine.gpu(), None, stage).map(drop)
    }

    /// Puts a custom stage in the place of the stage with this name. In Composite's place it gets the radiance, and
    /// its output is the finished picture.
    pub fn replace_stage(&mut self, name: &str, stage: &CustomStage) -> Result<()> {
        self.0.shared.stages.replace(self.0.engine.gpu(), name, stage)?;
        self.forget_frames();
        Ok(())
    }

    /// Takes a stage out, a built-in one too. Without Composite, the picture is the radiance, clipped to 0..1.
    pub fn remove_stage(&mut self, name: &str) -> Result<()> {
        self.0.shared.stages.remove(name)?;
        self.forget_frames();
        Ok(())
    }

    /// Brings back the built-in stages, and takes out all custom ones.
    pub fn reset_stages(&mut self) {
        self.0.shared.stages = StageList::default();
        self.forget_frames();
    }

    /// What a stage that is gone has left must neither go on showing nor keep its memory.
    fn forget_frames(&mut self) {
        self.0.views.forget_frames();
        self.0.expect_other_work();
    }
}
