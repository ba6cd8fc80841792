//! The Translucent stage: blended and transmissive surfaces, exact in any order.
//!
//! Their fragments are linked into a list for each pixel, and then sorted and shaded in compute.

use std::mem::take;

use glam::UVec2;

use super::geometry::camera_view;
use super::light_clusters::declare_lighting;
use super::rasterize::{Lists, Occlusion, Pass, Target};
use super::taa::TemporalFilter;
use crate::error::Result;
use crate::gpu::shaders::{
    BackdropPush, Layer, PART_TRANSMISSIVE, RASTER_BACKDROP_COMP, RASTER_TRANSLUCENT_COMP, TranslucentPush,
};
use crate::gpu::{Buffer, Format, Image, ImageDesc, ImageUsage, SampledId};
use crate::render::frame::{Frame, Overflow, Stage};
use crate::render::readback::Readback;
use crate::render::stats::FrameStats;
use crate::render::targets::COLOR_FORMAT;

/// A picture starts with room for 3 fragments a pixel, and a small one for up to 32, within this many.
const SMALL_PICTURE_LAYERS: u64 = 4 << 20;
/// About 200 MB. A picture that has more fragments is drawn in bands of rows.
const MAX_LAYERS: u64 = 16 << 20;

/// How a frame made room for its fragments.
#[derive(Clone, Copy)]
struct Room {
    capacity: u64,
    bands: u32,
    band_rows: u32,
}

#[derive(Default)]
pub(in crate::render) struct Translucent {
    lists: Lists,
    heads: Option<Image>,
    layers: Option<Buffer>,
    /// How many fragments each band of a frame had.
    counts: Readback<Room>,
    /// The most fragments that a band has had, and the most that its rows have had on average.
    most_wanted: (u64, u64),
    backdrop: Option<Image>,
    /// Where there are layers. The Taa stage has already run, so these pixels are smoothed here.
    mask: Option<Image>,
    filter: TemporalFilter,
}

fn made<T>(resource: &Option<T>) -> &T {
    resource.as_ref().expect("`record` has made it")
}

impl Translucent {
    fn room_for(&self, size: UVec2) -> Room {
        let (pixels, (in_band, in_row)) = (u64::from(size.element_product()), self.most_wanted);
        let at_first = (32 * pixels).min(SMALL_PICTURE_LAYERS).max(3 * pixels);
        let rows_that_fit = MAX_LAYERS / (in_row * 3 / 2).max(3 * u64::from(size.x));
        let band_rows = rows_that_fit.clamp(1, size.y.into()) as u32;
        Room { capacity: at_first.max(in_band * 3 / 2).min(MAX_LAYERS), bands: size.y.div_ceil(band_rows), band_rows }
    }

    /// Links the fragments of some rows into their pixels' lists.
    fn link_layers(&mut self, frame: &mut Frame, rows: [u32; 2], capacity: u32) -> Result<()> {
        let (view, summary, nodes) = (camera_view(frame), frame.scene.parts.summary, made(&self.layers));
        frame.commands.update(nodes, 0, &[0u32])?;
        self.lists.begin(frame.gpu, frame.commands, summary.translucent_clusters, 1)?;
        let pass = Pass {
            phase: 0,
            views: &[view],
            occlusion: Occlusion::None,
            target: Target::Layers {
                rows,
                heads: made(&self.heads),
                nodes,
                capacity,
                opaque_depth: &frame.targets.depth,
            },
            frustum_culling: frame.settings.frustum_culling,
            instance_slots: frame.constants.instance_slots,
            part_flags: summary.flags,
        };
        self.lists.run(frame.gpu, frame.commands, &pass)
    }

    fn shade_layers(&self, frame: &mut Frame, [top, bottom]: [u32; 2], backdrop: SampledId) -> Result<()> {
        let (light_cells, width) = (declare_lighting(frame), frame.size().x);
        let (commands, targets) = (&mut *frame.commands, &mut *frame.targets);
        let push = TranslucentPush {
            layers: commands.write(made(&self.layers)),
            heads: commands.sampled(made(&self.heads)),
            candidates: self.lists.read_candidates(commands),
            light_cells,
            backdrop,
            opaque: commands.sampled(&targets.color),
            opaque_depth: commands.sampled(&targets.depth),
            color: commands.storage(&targets.spare_color),
            mask: commands.storage(made(&self.mask)),
            motion: commands.storage(&targets.motion),
            instance: commands.storage(&targets.instance),
            rows: UVec2::new(top, bottom),
        };
        commands.dispatch_pixels(RASTER_TRANSLUCENT_COMP, &push, UVec2::new(width, bottom - top))
    }

    /// Blurs the opaque picture.
    fn blur_backdrop(&mut self, frame: &mut Frame) -> Result<SampledId> {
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
        Ok(backdrop.id())
    }
}

impl Stage for Translucent {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        if frame.scene.parts.summary.translucent_clusters == 0 {
            // A frame in flight may yet report an overflow.
            let (counts, lists) = (take(&mut self.counts), self.lists.emptied());
            *self = Self { counts, lists, ..Self::default() };
            return Ok(());
        }
        let (gpu, size) = (frame.gpu, frame.size());
        let room = self.room_for(size);
        // Not transient, since the other stages would keep its memory after the last translucent object has gone.
        Buffer::at_least(&mut self.layers, gpu, "translucent layers", 4 + room.capacity as usize * size_of::<Layer>())?;
        let (commands, transients) = (&mut *frame.commands, &mut frame.targets.transients);
        let desc = |format| ImageDesc::new(size, format, ImageUsage::Storage);
        let heads = transients.image(&mut self.heads, gpu, commands, "first layers", desc(Format::R32_UINT))?;
        commands.clear(heads, [0.0; 4]);
        transients.image(&mut self.mask, gpu, commands, "translucent pixels", desc(Format::R32_SFLOAT))?;
        let backdrop = self.blur_backdrop(frame)?;

        for band in 0..room.bands {
            let rows = [band, band + 1].map(|edge| (edge * room.band_rows).min(size.y));
            self.link_layers(frame, rows, room.capacity as u32)?;
            let counts = self.counts.buffer(gpu, frame.slot, room.bands as usize * 4, room)?;
            frame.commands.copy(made(&self.layers), 0, counts, band as usize * 4, 4);
            self.backdrop.iter().for_each(|backdrop| _ = frame.commands.sampled(backdrop));
            self.shade_layers(frame, rows, backdrop)?;
        }
        self.lists.end(gpu, frame.commands, frame.slot)?;
        frame.targets.swap_colors();
        self.filter.apply(frame, Some(made(&self.mask)))
    }

    fn collect(&mut self, slot: usize, _: &mut FrameStats) -> Option<Overflow> {
        let (_, of_clusters) = self.lists.take_report(slot);
        let (counts, Room { capacity, bands, band_rows }) = self.counts.take::<u32>(slot)?;
        let wanted = u64::from(*counts[..bands as usize].iter().max()?);
        let (in_band, in_row) = self.most_wanted;
        self.most_wanted = (in_band.max(wanted), in_row.max(wanted.div_ceil(band_rows.into())));
        let can_grow = capacity < MAX_LAYERS || band_rows > 1;
        let overflow = Overflow { items: "translucent fragments", wanted, room: capacity, can_grow };
        of_clusters.or((wanted > capacity).then_some(overflow))
    }
}
