//! Mixes bloom in, and applies exposure, the tone curve and sRGB's encoding.

use super::exposure::declare_exposure;
use crate::error::Result;
use crate::gpu::shaders::{CompositePush, POST_COMPOSITE_COMP};
use crate::render::frame::{Frame, Stage};

pub(in crate::render) struct Composite;

impl Stage for Composite {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let exposure = declare_exposure(frame)?;
        let bloom = frame.targets.bloom.first().filter(|image| image.id() == frame.constants.bloom);
        let push = CompositePush {
            exposure,
            color: frame.commands.sampled(&frame.targets.color),
            bloom: bloom.map(|image| frame.commands.sampled(image)).unwrap_or_default(),
            bloom_texel: bloom.map(|image| image.size().as_vec2().recip()).unwrap_or_default(),
            bloom_intensity: frame.settings.bloom_intensity,
            picture: frame.commands.storage(&frame.targets.picture),
        };
        frame.commands.dispatch_pixels(
            POST_COMPOSITE_COMP.with([frame.settings.tone_mapping as u32]),
            &push,
            frame.size(),
        )
    }
}
