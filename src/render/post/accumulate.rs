//! Averages frames while nothing changes.

use crate::error::Result;
use crate::gpu::shaders::{AccumulatePush, POST_ACCUMULATE_COMP};
use crate::gpu::{Format, Image, ImageDesc, ImageUsage};
use crate::render::frame::{Frame, Stage};

#[derive(Default)]
pub(in crate::render) struct Accumulate {
    average: Option<Image>,
}

impl Stage for Accumulate {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        if !frame.settings.accumulate {
            (self.average, frame.stats.accumulated_frames) = (None, 0);
            return Ok(());
        }
        let desc = ImageDesc::new(frame.size(), Format::R32G32B32A32_SFLOAT, ImageUsage::Storage);
        let (average, _) = Image::matching(&mut self.average, frame.gpu, "accumulated color", desc)?;
        frame.stats.accumulated_frames = frame.still_frames.saturating_add(1);
        let push = AccumulatePush {
            color: frame.commands.storage(&frame.targets.color),
            average: frame.commands.storage(average),
            weight: 1.0 / frame.stats.accumulated_frames as f32,
        };
        frame.commands.dispatch_pixels(POST_ACCUMULATE_COMP, &push, desc.size)
    }
}
