//! The lines of sight, which end where the noisy paths start. See `sight/first.glsl`.

use super::{FOUR_WORDS, new_image};
use crate::error::Result;
use crate::gpu::shaders::{SightPush, TRACE_SIGHT_SHORT_COMP};
use crate::gpu::{Buffer, Commands, Image, RayPipeline};
use crate::render::frame::Frame;
use crate::render::targets::Targets;

/// See `start.glsl`. Each pair has the main path's, then the side path's.
pub(super) struct Starts {
    pub hits: [Image; 2],
    pub rays: [Image; 2],
    first_hits: Image,
    first_rays: Image,
}

impl Starts {
    pub fn for_frame(kept: Option<Self>, frame: &Frame) -> Result<Self> {
        if let Some(kept) = kept.filter(|kept| kept.first_hits.size() == frame.size()) {
            return Ok(kept);
        }
        let image = |name| new_image(frame, name, FOUR_WORDS);
        Ok(Self {
            hits: [image("main starts")?, image("side starts")?],
            rays: [image("main rays")?, image("side rays")?],
            first_hits: image("first hits")?,
            first_rays: image("first rays")?,
        })
    }

    /// Follows the lines of sight, which also fills the frame's targets.
    pub fn find(&self, frame: &mut Frame, first: &RayPipeline, long: &RayPipeline, counters: &Buffer) -> Result<()> {
        let (size, commands, targets) = (frame.size(), &mut *frame.commands, &*frame.targets);
        let push = self.declare(commands, targets, counters);
        commands.trace_rays(first, &push, size)?;
        let push = self.declare(commands, targets, counters);
        commands.dispatch_pixels(TRACE_SIGHT_SHORT_COMP, &push, size)?;
        let push = self.declare(commands, targets, counters);
        commands.trace_rays(long, &push, size)
    }

    fn declare(&self, commands: &mut Commands, targets: &Targets, counters: &Buffer) -> SightPush {
        let mut push = SightPush {
            ray_counters: commands.write(counters),
            first_hits: commands.storage(&self.first_hits),
            first_rays: commands.storage(&self.first_rays),
            color: commands.storage(&targets.color),
            depth: commands.storage(&targets.depth),
            normal: commands.storage(&targets.normal),
            motion: commands.storage(&targets.motion),
            instance: commands.storage(&targets.instance),
            start_hits: self.hits.each_ref().map(|image| commands.storage(image)),
            start_rays: self.rays.each_ref().map(|image| commands.storage(image)),
            ..SightPush::default()
        };
        if let Some(signals) = &targets.signals {
            push.guides = commands.storage(&signals.guides);
            push.guide_motions = commands.storage(&signals.guide_motions);
            push.albedos = commands.storage(&signals.albedos);
        }
        push
    }
}
