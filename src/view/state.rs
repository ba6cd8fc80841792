//! What a view keeps from frame to frame, and what follows from that for the frame that is being drawn.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use glam::{DVec4, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::air::AirInView;
use super::camera::{camera_constants, jitter, through_lens};
use super::description::View;
use super::sampling::Sampling;
use super::scaling::Scaling;
use super::settings::{Background, Quality, RenderSettings, RendererKind};
use crate::gpu::Strength;
use crate::gpu::shaders::{
    CacheConstants, CameraConstants, EnvironmentConstants, FrameConstants, TraceConstants, Viewpoint,
};
use crate::gpu::{Format, Image, ImageDesc, ImageUsage};
use crate::id::{TextureId, ViewId};
use crate::scene::camera::{Camera, Projection};
use crate::world::drawing::plain_viewpoint;
use crate::world::{Origin, World};

/// How many different offsets TAA's jitter takes.
const JITTER_PERIOD: u32 = 16;
/// The same where a rendered pixel covers up to four of the picture's.
const SCALED_JITTER_PERIOD: u32 = 64;
/// An added view's cascades are no wider than its longer side needs, and no narrower than this.
const SMALLEST_CASCADE: u32 = 256;

/// All that a view's picture follows from, apart from the world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Setup {
    pub description: View,
    pub corner: UVec2,
    pub size: UVec2,
    /// The share of that size at which it is rendered.
    pub scale: f32,
    /// Resolved.
    pub camera: Camera,
    pub settings: RenderSettings,
}

/// What a frame tells each view of the rest of the renderer.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    /// The pools' count of changes to how textures lie.
    pub pattern_revision: u32,
    /// Counts the changes to the custom stages whose results are accumulated.
    pub stage_revision: u64,
    /// Counts the changes to views' textures that materials show.
    pub texture_revision: u64,
    pub has_taa_stage: bool,
    pub has_denoise_stage: bool,
    /// Which of the frame's views this is.
    pub index: usize,
}

#[derive(Clone, Copy)]
struct LastFrame {
    setup: Setup,
    surroundings: Surroundings,
    camera: CameraConstants,
    /// The world's number for it.
    frame: u64,
    still_frames: u32,
    frames_since_cut: u32,
}

/// What a view's last frame left.
pub(crate) struct Drawn {
    pub corner: UVec2,
    pub radiance: Arc<Image>,
    pub picture: Arc<Image>,
    /// In HDR. See `highlights.glsl`.
    pub highlights: Option<Arc<Image>>,
}

pub(crate) struct ViewState {
    pub id: ViewId,
    pub description: View,
    pub camera: Camera,
    /// None to follow the renderer's.
    pub settings: Option<RenderSettings>,
    pub texture: TextureId,
    /// For the frame that is being drawn, or was last. None while it is not shown.
    pub setup: Option<Setup>,
    pub is_due: bool,
    /// Of a view that is a rectangle.
    pub drawn: Option<Drawn>,
    is_main: bool,
    scaling: Scaling,
    /// None when there is no history to use.
    last: Option<LastFrame>,
    frames_drawn: u32,
    step: u64,
    seconds_since: f32,
}

/// A view in the frame that is being drawn.
#[derive(Clone)]
pub(crate) struct ViewFrame {
    pub description: View,
    pub corner: UVec2,
    /// What it is rendered at.
    pub size: UVec2,
    /// Of its picture.
    pub full_size: UVec2,
    /// Whether frames are blended by their motion.
    pub has_taa: bool,
    pub settings: RenderSettings,
    pub sampling: Sampling,
    pub air: AirInView,
    /// Whether anything will be put between its translucent surfaces and the rest.
    pub needs_veils: bool,
    /// Whether it traces light, and filters the noise of that.
    pub is_denoised: bool,
    pub constants: FrameConstants,
    /// False in the first frame, and after a resize, a camera cut or a switch of renderers.
    pub has_history: bool,
    /// How many frames just before this one showed exactly the same thing.
    pub still_frames: u32,
    /// Whether anything but a view's texture has changed since its last frame.
    pub has_changed: bool,
    /// Counts its frames, from 1.
    pub number: u32,
    /// For [`Graph::begin_view`](crate::graph::Graph::begin_view).
    pub step: u64,
    /// Seconds since its last frame.
    pub time_step: f32,
    pub index: usize,
}

impl ViewFrame {
    pub fn is_scaled(&self) -> bool {
        self.size != self.full_size
    }

    /// The view as passes see it once its picture has been brought to full size.
    pub fn at_full_size(&self) -> Self {
        let mut view = Self { size: self.full_size, ..self.clone() };
        view.constants.size = self.full_size;
        view.constants.camera.pixel_size *= self.size.y as f32 / self.full_size.y as f32;
        view
    }

    /// The share of its time that motion is blurred over. Frames that are averaged stand still.
    pub fn shutter(&self) -> f32 {
        if self.settings.accumulate { 0.0 } else { self.settings.motion_blur }
    }

    /// Whether depth of field or motion blur is made from its picture.
    pub fn is_blurred(&self) -> bool {
        self.constants.aperture > 0.0 || self.shutter() > 0.0
    }

    /// Whether every pixel's alpha is sure to be 1.
    pub fn is_opaque(&self) -> bool {
        self.settings.background != Background::Color || self.settings.background_color[3] >= 1.0
    }

    /// The camera's viewpoint with this frame's jitter.
    pub fn viewpoint(&self) -> Viewpoint {
        let camera = &self.constants.camera;
        let shift = Mat4::from_translation((camera.jitter * -2.0 / self.size.as_vec2()).extend(0.0));
        Viewpoint {
            to_clip: (shift * Mat4::from_cols_array(&camera.to_clip)).to_cols_array(),
            origin: camera.eye,
            forward: camera.forward,
            orthographic: camera.orthographic,
            pixel_size: camera.pixel_size,
            lod_error: self.constants.lod_error,
            ..plain_viewpoint(self.size)
        }
    }

    /// An image of its size for shaders to write.
    pub fn image_desc(&self, format: Format) -> ImageDesc {
        ImageDesc::new(self.size, format, ImageUsage::Storage)
    }
}

impl Setup {
    pub fn rendered_size(&self) -> UVec2 {
        (self.size.as_vec2() * self.scale).round().as_uvec2().max(UVec2::ONE)
    }

    pub fn camera_constants(&self, origin: &Origin) -> CameraConstants {
        camera_constants(&self.camera, origin, self.size, Vec2::ZERO)
    }
}

impl ViewState {
    pub fn new(id: ViewId, description: View, is_main: bool) -> Self {
        Self {
            id,
            description,
            camera: Camera::default(),
            settings: None,
            texture: TextureId::default(),
            setup: None,
            is_due: false,
            drawn: None,
            is_main,
            scaling: Scaling::default(),
            last: None,
            frames_drawn: 0,
            step: 0,
            seconds_since: 0.0,
        }
    }

    /// Has its next frame use nothing of earlier ones, and be the renderer's next.
    pub fn cut(&mut self) {
        self.last = None;
    }

    /// Takes the GPU's time for a frame that has finished.
    pub fn note_frame_time(&mut self, milliseconds: f32) {
        if let Some(setup) = &self.setup {
            self.scaling.note_frame_time(milliseconds, &setup.settings);
        }
    }

    pub fn has_history(&self) -> bool {
        self.last.is_some()
    }

    /// How many frames its last picture averages.
    pub fn accumulated_frames(&self) -> u32 {
        self.last.filter(|last| last.setup.settings.accumulate).map_or(0, |last| last.still_frames.saturating_add(1))
    }

    /// How it would be drawn now, in a renderer with these settings and this size.
    pub fn current_setup(&self, shared: &RenderSettings, renderer_size: UVec2, strength: Strength) -> Setup {
        let (description, (corner, size)) = (self.description, self.description.area_within(renderer_size));
        let mut settings =
            RenderSettings { physical: shared.physical, ..self.settings.unwrap_or(*shared) }.suited_to(strength);
        if description.transparent {
            (settings.background, settings.background_color) = (Background::Color, [0.0; 4]);
        }
        if !self.is_main {
            let enough = size.max_element().next_power_of_two().max(SMALLEST_CASCADE);
            settings.shadow_map_resolution = settings.shadow_map_resolution.min(enough);
        }
        let shape = size.max(UVec2::ONE).as_vec2();
        Setup {
            description,
            corner,
            size,
            scale: self.scaling.scale(&settings),
            settings,
            camera: self.camera.resolved(shape.x / shape.y, settings.draw_distance),
        }
    }

    /// Decides whether, and how, it is drawn in the frame with this number. Returns whether that is other work than before.
    pub fn plan(&mut self, setup: Setup, frame: u64, seconds: f32, is_picked: bool) -> bool {
        let setup = Some(setup).filter(|it| it.description.enabled && it.size.min_element() > 0);
        let [before, now] =
            [self.setup, setup].map(|setup| setup.map(|it| (it.size, it.rendered_size(), it.settings.workload())));
        let is_alike = |a: &Setup, b: &Setup| {
            let [a, b] = [a, b].map(|it| {
                (it.size, it.settings.renderer, it.settings.traces(), it.settings.shown_light, it.description.target)
            });
            a == b
        };
        self.last = self.last.filter(|last| setup.is_some_and(|setup| is_alike(&setup, &last.setup)));
        self.is_due = setup.is_some_and(|setup| {
            self.last.is_none_or(|last| match setup.description.update_period {
                _ if last.setup.description != setup.description || (is_picked && !setup.description.has_texture()) => {
                    true
                }
                0 => last.setup != setup,
                period => frame - last.frame >= period.into(),
            })
        });
        if self.is_due || setup.is_none() {
            self.drawn = None;
        }
        (self.setup, self.seconds_since) = (setup, self.seconds_since + seconds);
        before != now
    }

    /// Starts the frame of a view that is due.
    pub fn begin(&mut self, world: &World, surroundings: Surroundings) -> ViewFrame {
        let (setup, last, frame) = (self.setup.expect("it is due"), self.last, world.changes.frame());
        let (Setup { description, corner, size: full_size, settings, .. }, size) = (setup, setup.rendered_size());
        let unchanged = last.filter(|last| {
            last.setup == setup
                && last.surroundings.stage_revision == surroundings.stage_revision
                && !world.changes.since(last.frame).can_show()
        });
        let still = unchanged.filter(|last| last.surroundings.texture_revision == surroundings.texture_revision);
        let still_frames = still.map_or(0, |last| last.still_frames.saturating_add(1));
        let frames_since_cut = last.map_or(0, |last| last.frames_since_cut.wrapping_add(1));
        let has_taa =
            settings.taa_quality != Quality::Off && (surroundings.has_taa_stage || !description.custom_stages);
        let offset = match (settings.accumulate, last) {
            (true, _) => jitter(still_frames),
            (false, Some(_)) if has_taa && size != full_size => jitter(self.frames_drawn % SCALED_JITTER_PERIOD),
            (false, Some(_)) if has_taa => jitter(self.frames_drawn % JITTER_PERIOD),
            _ => Vec2::ZERO,
        };
        let mut camera = camera_constants(&setup.camera, &world.origin, size, offset);
        let mut aperture = if setup.camera.projection == Projection::Perspective { setup.camera.aperture } else { 0.0 };
        if aperture > 0.0 && settings.physical && settings.accumulate && settings.traces() {
            (camera, aperture) = (through_lens(camera, &setup.camera, still_frames), 0.0);
        }
        let air = AirInView::new(&settings, description.layers, size, world);
        let may_denoise =
            settings.renderer == RendererKind::Raster || surroundings.has_denoise_stage || !description.custom_stages;
        let is_denoised = settings.traces() && settings.denoise && may_denoise;
        let sampling = Sampling::new(&settings, size, is_denoised);
        let constants = FrameConstants {
            camera,
            aperture,
            focus_distance: setup.camera.focus_distance,
            air: air.constants(&settings, world),
            previous_camera: last.map_or(camera, |last| CameraConstants {
                eye: world.origin.offset_of(last.setup.camera.exact_position()),
                ..last.camera
            }),
            frames_since: last.map_or(1.0, |last| (frame - last.frame) as f32),
            seen_patterns: last.map_or(surroundings, |last| last.surroundings).pattern_revision,
            trace: TraceConstants {
                still_frames: if settings.accumulate { still_frames } else { 0 },
                step: frames_since_cut,
                ..trace_constants_of(&setup, &sampling, world)
            },
            ..constants_of(&setup, world)
        };
        self.last = Some(LastFrame { setup, surroundings, camera, frame, still_frames, frames_since_cut });
        self.frames_drawn = self.frames_drawn.wrapping_add(1);
        self.step += if last.is_some() { 1 } else { 2 };
        ViewFrame {
            description,
            corner,
            size,
            full_size,
            has_taa,
            settings,
            sampling,
            air,
            needs_veils: world.instances.summary().translucent_clusters > 0
                && (air.has_particles || aperture > 0.0 || (air.is_seen && settings.traces())),
            is_denoised,
            constants,
            has_history: last.is_some(),
            still_frames,
            has_changed: unchanged.is_none(),
            number: self.frames_drawn,
            step: self.step,
            time_step: std::mem::take(&mut self.seconds_since),
            index: surroundings.index,
        }
    }
}

/// The world's constants, with those that follow from a view's description and settings.
fn constants_of(setup @ Setup { description, settings, scale, .. }: &Setup, world: &World) -> FrameConstants {
    let [red, green, blue, alpha] = settings.background_color;
    let (shared, plane) = (&world.constants, Vec4::from(description.clip_plane).as_dvec4());
    let plane = plane / plane.truncate().length();
    let plane = DVec4 { w: plane.dot(shared.origin.as_dvec3().extend(1.0)), ..plane };
    FrameConstants {
        size: setup.rendered_size(),
        layers: description.layers,
        clip_plane: if description.is_clipped() { plane.as_vec4().into() } else { [0.0; 4] },
        ambient: settings.ambient.into(),
        background_color: (Vec4::new(red, green, blue, 1.0) * alpha.min(1.0)).into(),
        plain_background: (settings.background == Background::Color).into(),
        fog_color: Vec3::from(settings.fog_color),
        fog_density: settings.fog_density,
        fog_start: settings.fog_start,
        texture_gradient_scale: match (settings.accumulate, settings.taa_quality) {
            (true, _) if settings.physical => 0.25,
            (false, Quality::Off) => 1.0,
            _ => 0.7 * scale,
        },
        environment: EnvironmentConstants {
            intensity: (shared.environment.intensity * settings.ibl_intensity).min(1e30),
            ..shared.environment
        },
        lod_error: settings.lod_error * scale,
        ..*shared
    }
}

fn trace_constants_of(
    Setup { description, settings, .. }: &Setup,
    sampling: &Sampling,
    world: &World,
) -> TraceConstants {
    let shared = &world.constants.trace;
    // Views share cached light only if these agree, and the light from all around does within a tenth.
    let lit_by = (description.layers, settings.gi_samples == 0, settings.gi_shadows, settings.shadow_ray_depth);
    let [red, green, blue] = settings.ambient;
    let steps = [settings.ibl_intensity, red, green, blue].map(|level| (level.log2() * 8.0).round() as i32);
    TraceConstants {
        gi_samples: settings.gi_samples,
        bounces: sampling.bounces,
        specular_bounces: settings.specular_bounces,
        shadow_ray_depth: settings.shadow_ray_depth,
        gi_shadows: settings.gi_shadows.into(),
        reflections_in_refraction: settings.reflections_in_refraction.into(),
        site_size: sampling.site_size,
        shown_light: settings.shown_light as u32,
        cache: CacheConstants {
            cell_angle: sampling.cell_angle,
            salt: BuildHasherDefault::<DefaultHasher>::default().hash_one((lit_by, steps)) as u32,
            ..shared.cache
        },
        ..*shared
    }
}
