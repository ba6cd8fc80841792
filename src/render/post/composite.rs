//! Exposure and tone mapping.

use crate::error::Result;
use crate::gpu::shaders::{CompositePush, POST_COMPOSITE_COMP};
use crate::render::frame::{Frame, Stage};

pub(in crate::render) struct Composite;

impl Stage for Composite {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let push = CompositePush {
            color: frame.commands.sampled(&frame.targets.color),
            picture: frame.commands.storage(&frame.targets.picture),
            exposure: frame.settings.exposure,
        };
        frame.commands.dispatch_pixels(POST_COMPOSITE_COMP, &push, frame.size())
    }
}
