//! The outline around selected instances.

use glam::UVec2;

use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::shaders::{
    OUTLINE_MAX_WIDTH, OUTLINE_PAINT_COMP, OUTLINE_PIXELS_COMP, OUTLINE_SLOTS_COMP, OutlinePixelsPush, OutlinePush,
    OutlineSlotsPush,
};
use crate::gpu::{Buffer, Image, PipelineList};
use crate::graph::Graph;
use crate::id::{Id, InstanceId};
use crate::limits::MAX_INSTANCES;
use crate::view::{Surfaces, ViewFrame, encode_color};

/// The outline is a pixel wide for each so many rows of the picture, and at least 2.
const ROWS_PER_PIXEL: u32 = 540;

#[derive(Default)]
pub(crate) struct Outline {
    ids: Vec<u64>,
    color: u32,
    is_uploaded: bool,
    id_buffer: Option<Buffer>,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.compute([OUTLINE_SLOTS_COMP]);
    list.pixels([OUTLINE_PIXELS_COMP, OUTLINE_PAINT_COMP]);
}

impl Outline {
    pub fn set(&mut self, ids: &[InstanceId], color: [f32; 4]) -> Result<()> {
        ensure!(ids.len() <= MAX_INSTANCES, Limit, "at most {MAX_INSTANCES} instances can be outlined");
        check::finite("color", &color)?;
        let bits = ids.iter().map(|id| id.bits());
        if !bits.clone().eq(self.ids.iter().copied()) {
            for (index, id) in ids.iter().enumerate() {
                id.check_kind().map_err(|error| error.within(format_args!("ids[{index}]")))?;
            }
            self.ids.clear();
            self.ids.extend(bits);
            self.is_uploaded = false;
        }
        self.color = encode_color(color);
        Ok(())
    }

    pub fn is_shown(&self) -> bool {
        !self.ids.is_empty()
    }

    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, surfaces: &Surfaces, picture: &Image) -> Result<()> {
        if !self.is_shown() {
            return Ok(());
        }
        let ids = Buffer::at_least(&mut self.id_buffer, graph.gpu, "outlined ids", size_of_val(&self.ids[..]))?;
        if !self.is_uploaded {
            graph.update(ids, 0, &self.ids)?;
            self.is_uploaded = true;
        }
        // A bit for each selected slot, and one for each pixel that shows such a slot.
        let words = UVec2::new(view.size.x.div_ceil(32), view.size.y);
        let slots = graph.roomy_buffer("outlined slots", view.constants.instance_slots.div_ceil(32) as usize * 4)?;
        let pixels = graph.buffer("outlined pixels", words.element_product() as usize * 4)?;

        graph.fill(&slots, 0);
        let push = OutlineSlotsPush { ids: graph.read(ids), slots: graph.write(&slots), count: self.ids.len() as u32 };
        graph.dispatch_items(OUTLINE_SLOTS_COMP, &push, push.count)?;
        let push = OutlinePixelsPush {
            slots: graph.read(&slots),
            pixels: graph.write(&pixels),
            words,
            instance: graph.sampled(&surfaces.instance),
        };
        graph.dispatch_pixels(OUTLINE_PIXELS_COMP, &push, words)?;
        let push = OutlinePush {
            pixels: graph.read(&pixels),
            words,
            picture: graph.storage(picture),
            color: self.color,
            width: (words.y / ROWS_PER_PIXEL).clamp(2, OUTLINE_MAX_WIDTH) as i32,
        };
        graph.dispatch_pixels(OUTLINE_PAINT_COMP, &push, words)
    }
}
