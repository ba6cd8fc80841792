//! Ambient occlusion from the depth and normals of the picture.

use crate::error::Result;
use crate::gpu::shaders::{
    LIGHT_SSAO_BLUR_COMP, LIGHT_SSAO_COMP, LIGHT_SSAO_DEPTHS_COMP, SsaoBlurPush, SsaoDepthsPush, SsaoPush,
};
use crate::gpu::{Buffer, Format, Image, ImageDesc, ImageUsage};
use crate::render::frame::{Frame, Stage};
use crate::render::settings::Quality;

/// After this many frames the pattern repeats, in step with TAA's jitter.
const SEED_PERIOD: u32 = 16;

#[derive(Default)]
pub(in crate::render) struct Ssao {
    /// View depths, and once those have been used, the occlusion blurred across.
    depths: Option<Buffer>,
    raw: Option<Buffer>,
}

impl Stage for Ssao {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let (settings, size) = (frame.settings, frame.size());
        let has_indirect_light = frame.constants.environment.intensity > 0.0 || settings.ambient != [0.0; 3];
        // Each slice takes its steps to both sides.
        let slices_and_steps = match settings.ssao_quality {
            quality if quality == Quality::Off || settings.ssao_intensity == 0.0 || !has_indirect_light => {
                (*self, frame.targets.ambient_occlusion) = (Self::default(), None);
                return Ok(());
            }
            Quality::Low => [1, 2],
            Quality::Medium => [2, 2],
            Quality::Ultra => [6, 4],
            _ => [3, 3],
        };
        let (transients, bytes) = (&mut frame.targets.transients, size.element_product() as usize * 4);
        let depths = transients.buffer(&mut self.depths, frame.gpu, "view depths", bytes)?;
        let raw = transients.buffer(&mut self.raw, frame.gpu, "raw occlusion", bytes)?;
        let desc = ImageDesc::new(size, Format::R32_SFLOAT, ImageUsage::Storage);
        let (result, _) = Image::matching(&mut frame.targets.ambient_occlusion, frame.gpu, "occlusion", desc)?;

        // The pattern only changes where frames are averaged.
        let seed = match (settings.accumulate, settings.taa_quality) {
            (true, _) => frame.still_frames % 1024,
            (false, Quality::Off) => 0,
            (false, _) => {
                if frame.has_history {
                    frame.constants.number % SEED_PERIOD
                } else {
                    0
                }
            }
        };
        let commands = &mut *frame.commands;
        let push = SsaoDepthsPush { target: commands.write(depths), depth: commands.sampled(&frame.targets.depth) };
        commands.dispatch_pixels(LIGHT_SSAO_DEPTHS_COMP, &push, size)?;
        let push = SsaoPush {
            depths: commands.read(depths),
            target: commands.write(raw),
            normal: commands.sampled(&frame.targets.normal),
            radius: settings.ssao_radius,
            seed,
        };
        commands.dispatch_pixels(LIGHT_SSAO_COMP.with(slices_and_steps), &push, size)?;
        let across = SsaoBlurPush { source: commands.read(raw), target: commands.write(depths), ..Default::default() };
        commands.dispatch_pixels(LIGHT_SSAO_BLUR_COMP.with([0]), &across, size)?;
        let (source, result_id) = (commands.read(depths), commands.storage(result));
        let down = SsaoBlurPush { source, result: result_id, power: settings.ssao_intensity, ..Default::default() };
        commands.dispatch_pixels(LIGHT_SSAO_BLUR_COMP.with([1]), &down, size)?;
        frame.constants.ambient_occlusion = result.id();
        Ok(())
    }
}
