//! The DeferredGeometry stage: finds each pixel's triangle, and resolves it into the G-buffer.
//!
//! What the last frame's depth pyramid does not hide is drawn first. A new pyramid of that then decides
//! about the rest, so nothing visible is ever left out.

use glam::{Mat4, UVec2, Vec3};

use super::rasterize::{Lists, Occlusion, PHASES, Pass, Target, plain_view};
use crate::error::Result;
use crate::gpu::shaders::{
    PART_LINES_OR_POINTS, PyramidPush, RASTER_PYRAMID_COMP, RASTER_RESOLVE_COMP, ResolvePush, View, Visibility,
};
use crate::gpu::{Attachments, Buffer, Commands, Format, Image, ImageDesc, ImageUsage, Load};
use crate::render::frame::{Frame, Overflow, Stage};
use crate::render::settings::Rasterizer;
use crate::render::stats::FrameStats;

#[derive(Default)]
pub(in crate::render) struct Geometry {
    lists: Lists,
    surfaces: Surfaces,
    pyramid: Option<Image>,
    /// The view that the pyramid was made in, and the origin of that frame.
    pyramid_view: Option<(View, Vec3)>,
}

/// What the rasterizers write.
#[derive(Default)]
struct Surfaces {
    computed: Option<Buffer>,
    depth: Option<Image>,
    id: Option<Image>,
    all_computed: bool,
}

/// The rasterizer to use, which is never the automatic one.
pub(super) fn rasterizer(frame: &Frame) -> Rasterizer {
    match frame.settings.rasterizer {
        Rasterizer::Auto if frame.gpu.capabilities().small_graphics_pipeline => Rasterizer::Compute,
        Rasterizer::Auto => Rasterizer::Hybrid,
        chosen => chosen,
    }
}

/// The camera's view with this frame's jitter.
pub(super) fn camera_view(frame: &Frame) -> View {
    let camera = &frame.constants.camera;
    let shift = Mat4::from_translation((camera.jitter * -2.0 / frame.size().as_vec2()).extend(0.0));
    View {
        to_clip: (shift * Mat4::from_cols_array(&camera.to_clip)).to_cols_array(),
        origin: camera.eye,
        forward: camera.forward,
        orthographic: camera.orthographic,
        pixel_size: camera.pixel_size,
        lod_error: frame.settings.lod_error,
        ..plain_view(frame.size())
    }
}

impl Surfaces {
    fn prepare(&mut self, frame: &mut Frame) -> Result<()> {
        let (gpu, size) = (frame.gpu, frame.size());
        let rasterizer = if gpu.capabilities().int64_atomics { rasterizer(frame) } else { Rasterizer::Hardware };
        self.all_computed = rasterizer == Rasterizer::Compute;
        let (commands, transients) = (&mut *frame.commands, &mut frame.targets.transients);
        if rasterizer == Rasterizer::Hardware {
            self.computed = None;
        } else {
            let bytes = size.element_product() as usize * 8;
            commands.fill(transients.buffer(&mut self.computed, gpu, "visibility", bytes)?, 0);
        }
        if self.all_computed && frame.scene.parts.summary.flags & PART_LINES_OR_POINTS == 0 {
            (self.depth, self.id) = (None, None);
        } else {
            let desc = |format| ImageDesc::new(size, format, ImageUsage::Attachment);
            transients.image(&mut self.id, gpu, commands, "visible triangle", desc(Format::R32_UINT))?;
            transients.image(&mut self.depth, gpu, commands, "visible depth", desc(Format::D32_SFLOAT))?;
        }
        Ok(())
    }

    fn target(&self, load: Load) -> Target<'_> {
        let images = self.depth.as_ref().zip(self.id.as_ref());
        let drawn = images.map(|(depth, id)| Attachments {
            size: depth.size(),
            color: Some((id, load)),
            depth: Some((depth, load)),
        });
        Target::Camera { drawn, computed: self.computed.as_ref(), all_computed: self.all_computed }
    }

    fn read(&self, commands: &mut Commands) -> Visibility {
        Visibility {
            computed: self.computed.as_ref().map(|buffer| commands.read(buffer)).unwrap_or_default(),
            drawn_depth: self.depth.as_ref().map(|image| commands.sampled(image)).unwrap_or_default(),
            drawn_id: self.id.as_ref().map(|image| commands.sampled(image)).unwrap_or_default(),
        }
    }

    fn build_pyramid(&self, commands: &mut Commands, pyramid: &Image) -> Result<()> {
        let desc = pyramid.desc();
        for level in (0..desc.mip_levels).step_by(2) {
            let mut push = PyramidPush { finer: commands.storage_level(pyramid, level), ..Default::default() };
            match level {
                0 => push.visibility = self.read(commands),
                _ => push.source = commands.storage_level(pyramid, level - 1),
            }
            if level + 1 < desc.mip_levels {
                push.coarser = commands.storage_level(pyramid, level + 1);
            }
            commands.dispatch_pixels(RASTER_PYRAMID_COMP, &push, desc.level_size(level + 1))?;
        }
        Ok(())
    }
}

impl Stage for Geometry {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let (gpu, size, view, summary) = (frame.gpu, frame.size(), camera_view(frame), frame.scene.parts.summary);
        self.surfaces.prepare(frame)?;
        self.lists.begin(gpu, frame.commands, summary.opaque_clusters, PHASES)?;
        let first = Pass {
            phase: 0,
            views: &[view],
            occlusion: Occlusion::None,
            target: self.surfaces.target(Load::Clear),
            frustum_culling: frame.settings.frustum_culling,
            instance_slots: frame.constants.instance_slots,
            part_flags: summary.flags,
        };

        let origin = frame.constants.origin;
        let earlier_view = self
            .pyramid_view
            .take()
            .map(|(view, then)| View { origin: view.origin + (then - origin), ..view })
            .filter(|earlier| frame.has_history && earlier.size == view.size);
        if frame.settings.occlusion_culling {
            let padded = UVec2::from_array(size.to_array().map(|length| length.div_ceil(2).next_power_of_two()));
            let desc = ImageDesc::new(padded, Format::R32_SFLOAT, ImageUsage::Storage).with_mips();
            let (pyramid, _) = Image::matching(&mut self.pyramid, gpu, "depth pyramid", desc)?;
            let occlusion = match earlier_view {
                Some(earlier) => Occlusion::Early(pyramid, frame.commands.share(&[earlier])?),
                None => Occlusion::None,
            };
            self.lists.run(gpu, frame.commands, &Pass { occlusion, ..first })?;
            self.surfaces.build_pyramid(frame.commands, pyramid)?;
            self.pyramid_view = Some((view, origin));
            if earlier_view.is_some() {
                let occlusion = Occlusion::Late(pyramid, frame.commands.share(&[view])?);
                self.lists.run(
                    gpu,
                    frame.commands,
                    &Pass { phase: 1, occlusion, target: self.surfaces.target(Load::Keep), ..first },
                )?;
            }
        } else {
            self.lists.run(gpu, frame.commands, &first)?;
        }

        let (commands, targets) = (&mut *frame.commands, &frame.targets);
        let push = ResolvePush {
            visibility: self.surfaces.read(commands),
            candidates: self.lists.read_candidates(commands),
            color: commands.storage(&targets.color),
            depth: commands.storage(&targets.depth),
            normal: commands.storage(&targets.normal),
            material: commands.storage(&targets.material),
            motion: commands.storage(&targets.motion),
            instance: commands.storage(&targets.instance),
        };
        commands.dispatch_pixels(RASTER_RESOLVE_COMP, &push, size)?;
        self.lists.end(gpu, commands, frame.slot)
    }

    fn collect(&mut self, slot: usize, stats: &mut FrameStats) -> Option<Overflow> {
        let overflow;
        (stats.visible_clusters, overflow) = self.lists.take_report(slot);
        overflow
    }
}
