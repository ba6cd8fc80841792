//! The Translucent stage: blended and transmissive surfaces, exact in any order.
//!
//! Their fragments are linked into a list for each pixel, and then sorted and shaded in compute.

use glam::UVec2;

use super::geometry::camera_view;
use super::light_clusters::declare_lighting;
use super::rasterize::{Lists, Occlusion, Pass, Target};
use super::taa::TemporalFilter;
use crate::error::Result;
use crate::gpu::shaders::{
    BackdropPush, Layer, PART_TRANSMISSIVE, RASTER_BACKDROP_COMP, RASTER_TRANSLUCENT_COMP, TranslucentPush,
};
use crate::gpu::{Buffer, Format, Image, ImageDesc, ImageUsage, Memory, SampledId};
use crate::render::frame::{FRAMES_IN_FLIGHT, Frame, Stage};
use crate::render::targets::COLOR_FORMAT;

/// A picture starts with room for 3 fragments a pixel, and a small one for up to 32, within this many.
const SMALL_PICTURE_LAYERS: u64 = 4 << 20;
/// About 800 MB. The room grows to this once a frame has needed more.
const MAX_LAYERS: u64 = 64 << 20;

#[derive(Default)]
pub(in crate::render) struct Translucent {
    lists: Lists,
    heads: Option<Image>,
    layers: Option<Buffer>,
    /// How many fragments each frame in flight had.
    reports: [Option<Buffer>; FRAMES_IN_FLIGHT],
    most_wanted: u64,
    backdrop: Option<Image>,
    /// Where there are layers. The Taa stage has already run, so these pixels are smoothed here.
    mask: Option<Image>,
    filter: TemporalFilter,
}

impl Translucent {
    fn collect_layers(&mut self, frame: &mut Frame) -> Result<()> {
        let (gpu, size, view, summary) = (frame.gpu, frame.size(), camera_view(frame), frame.scene.parts.summary);
        let (commands, pixels) = (&mut *frame.commands, u64::from(size.element_product()));
        let report = match self.reports[frame.slot].take() {
            Some(report) => {
                self.most_wanted = self.most_wanted.max(report.contents::<u32>()[0].into());
                report
            }
            None => Buffer::new(gpu, "layer count", 4, Memory::Download)?,
        };
        let capacity =
            (32 * pixels).min(SMALL_PICTURE_LAYERS).max(3 * pixels).max(self.most_wanted * 3 / 2).min(MAX_LAYERS);
        // Not transient, since the other stages would keep its memory after the last translucent object has gone.
        let bytes = 4 + capacity as usize * size_of::<Layer>();
        let nodes = Buffer::at_least(&mut self.layers, gpu, "translucent layers", bytes)?;
        let desc = ImageDesc::new(size, Format::R32_UINT, ImageUsage::Storage);
        let heads = frame.targets.transients.image(&mut self.heads, gpu, commands, "first layers", desc)?;
        commands.update(nodes, 0, &[0u32])?;
        commands.clear(heads, [0.0; 4]);

        self.lists.take_report(frame.slot);
        self.lists.begin(gpu, commands, summary.translucent_clusters, 1)?;
        let pass = Pass {
            phase: 0,
            views: &[view],
            occlusion: Occlusion::None,
            target: Target::Layers { heads, nodes, capacity: capacity as u32, opaque_depth: &frame.targets.depth },
            frustum_culling: frame.settings.frustum_culling,
            instance_slots: frame.constants.instance_slots,
            part_flags: summary.flags,
        };
        self.lists.run(gpu, commands, &pass)?;
        commands.copy(nodes, 0, &report, 0, 4);
        self.reports[frame.slot] = Some(report);
        self.lists.end(gpu, commands, frame.slot)
    }

    /// Blurs the opaque picture, and declares the result.
    fn declare_backdrop(&mut self, frame: &mut Frame) -> Result<SampledId> {
        if frame.scene.parts.summary.flags & PART_TRANSMISSIVE == 0 {
            self.backdrop = None;
            return Ok(SampledId::default());
        }
        let desc = ImageDesc::new((frame.size() / 2).max(UVec2::ONE), COLOR_FORMAT, ImageUsage::Storage).with_mips();
        let backdrop =
            frame.targets.transients.image(&mut self.backdrop, frame.gpu, frame.commands, "backdrop", desc)?;
        for level in 0..desc.mip_levels {
            let push = BackdropPush {
                target: frame.commands.storage_level(backdrop, level),
                source: frame.commands.sampled(if level == 0 { &frame.targets.color } else { backdrop }),
                source_level: level.saturating_sub(1) as f32,
            };
            frame.commands.dispatch_pixels(RASTER_BACKDROP_COMP, &push, desc.level_size(level))?;
        }
        Ok(frame.commands.sampled(backdrop))
    }
}

impl Stage for Translucent {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        if frame.scene.parts.summary.translucent_clusters == 0 {
            *self = Self::default();
            return Ok(());
        }
        self.collect_layers(frame)?;
        let desc = ImageDesc::new(frame.size(), Format::R32_SFLOAT, ImageUsage::Storage);
        frame.targets.transients.image(&mut self.mask, frame.gpu, frame.commands, "translucent pixels", desc)?;
        let (backdrop, light_cells) = (self.declare_backdrop(frame)?, declare_lighting(frame));
        let mask = self.mask.as_ref().expect("just made");
        let (commands, targets) = (&mut *frame.commands, &mut *frame.targets);
        let push = TranslucentPush {
            layers: commands.read(self.layers.as_ref().expect("just collected")),
            heads: commands.sampled(self.heads.as_ref().expect("just collected")),
            candidates: self.lists.read_candidates(commands),
            light_cells,
            backdrop,
            opaque: commands.sampled(&targets.color),
            opaque_depth: commands.sampled(&targets.depth),
            color: commands.storage(&targets.spare_color),
            mask: commands.storage(mask),
            motion: commands.storage(&targets.motion),
            instance: commands.storage(&targets.instance),
        };
        commands.dispatch_pixels(RASTER_TRANSLUCENT_COMP, &push, desc.size)?;
        targets.swap_colors();
        self.filter.apply(frame, Some(mask))
    }
}
