//! The outline around selected instances.

use glam::UVec2;

use super::frame::{Frame, Stage};
use super::overlay::encode_color;
use super::renderer::Renderer;
use super::steady;
use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::Buffer;
use crate::gpu::shaders::{
    OUTLINE_MAX_WIDTH, OVERLAY_OUTLINE_COMP, OVERLAY_OUTLINE_PIXELS_COMP, OVERLAY_OUTLINE_SLOTS_COMP,
    OutlinePixelsPush, OutlinePush, OutlineSlotsPush,
};
use crate::id::{Id, InstanceId};
use crate::limits::MAX_INSTANCES;

/// The outline is a pixel wide for each so many rows of the picture, and at least 2.
const ROWS_PER_PIXEL: u32 = 540;

#[derive(Default)]
pub(super) struct Outline {
    ids: Vec<u64>,
    color: u32,
    is_uploaded: bool,
    id_buffer: Option<Buffer>,
    /// A bit for each selected slot.
    slots: Option<Buffer>,
    /// A bit for each pixel that shows one.
    pixels: Option<Buffer>,
}

impl Stage for Outline {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        if self.ids.is_empty() {
            return Ok(());
        }
        steady::update(frame)?;
        let (gpu, words) = (frame.gpu, UVec2::new(frame.size().x.div_ceil(32), frame.size().y));
        let ids = Buffer::at_least(&mut self.id_buffer, gpu, "outlined ids", size_of_val(&self.ids[..]))?;
        let slot_bytes = frame.constants.instance_slots.div_ceil(32) as usize * 4;
        let slots = Buffer::at_least(&mut self.slots, gpu, "outlined slots", slot_bytes)?;
        let pixels = Buffer::at_least(&mut self.pixels, gpu, "outlined pixels", words.element_product() as usize * 4)?;
        let commands = &mut *frame.commands;
        if !self.is_uploaded {
            commands.update(ids, 0, &self.ids)?;
            self.is_uploaded = true;
        }

        commands.fill(slots, 0);
        let push =
            OutlineSlotsPush { ids: commands.read(ids), slots: commands.write(slots), count: self.ids.len() as u32 };
        commands.dispatch_items(OVERLAY_OUTLINE_SLOTS_COMP, &push, push.count)?;
        let push = OutlinePixelsPush {
            slots: commands.read(slots),
            pixels: commands.write(pixels),
            words,
            instance: commands.sampled(frame.targets.surfaces(true).instance),
        };
        commands.dispatch_pixels(OVERLAY_OUTLINE_PIXELS_COMP, &push, words)?;
        let push = OutlinePush {
            pixels: commands.read(pixels),
            words,
            picture: commands.storage(&frame.targets.picture),
            color: self.color,
            width: (words.y / ROWS_PER_PIXEL).clamp(2, OUTLINE_MAX_WIDTH) as i32,
        };
        commands.dispatch_pixels(OVERLAY_OUTLINE_COMP, &push, words)
    }
}

impl Renderer {
    /// Draws an outline around what can be seen of these instances, in every frame until it is called again.
    /// An id that is not in the scene, or no longer, outlines nothing. `color` is linear with straight alpha.
    pub fn set_outline(&mut self, ids: &[InstanceId], color: [f32; 4]) -> Result<()> {
        ensure!(ids.len() <= MAX_INSTANCES, Limit, "at most {MAX_INSTANCES} instances can be outlined");
        check::finite("color", &color)?;
        let outline = self.stages.find::<Outline>().expect("hosts cannot remove a stage without a name");
        let bits = ids.iter().map(|id| id.bits());
        if !bits.clone().eq(outline.ids.iter().copied()) {
            for (index, id) in ids.iter().enumerate() {
                id.check_kind().map_err(|error| error.within(format_args!("ids[{index}]")))?;
            }
            outline.ids.clear();
            outline.ids.extend(bits);
            outline.is_uploaded = false;
        }
        outline.color = encode_color(color);
        Ok(())
    }
}
