//! Ambient occlusion from the depth and normals of the picture.

use crate::error::Result;
use crate::gpu::shaders::{LIGHT_SSAO_BLUR_COMP, LIGHT_SSAO_COMP, SsaoBlurPush, SsaoPush};
use crate::gpu::{Format, Image, ImageDesc, ImageUsage};
use crate::render::frame::{Frame, Stage};
use crate::render::settings::Quality;

/// After this many frames the pattern repeats, in step with TAA's jitter.
const SEED_PERIOD: u32 = 16;

#[derive(Default)]
pub(in crate::render) struct Ssao {
    raw: Option<Image>,
    blurred_across: Option<Image>,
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
        let desc = |format| ImageDesc::new(size, format, ImageUsage::Storage);
        let (raw, _) = Image::matching(&mut self.raw, frame.gpu, "raw occlusion", desc(Format::R32_UINT))?;
        let (across, _) =
            Image::matching(&mut self.blurred_across, frame.gpu, "blurred occlusion", desc(Format::R32_UINT))?;
        let (result, _) =
            Image::matching(&mut frame.targets.ambient_occlusion, frame.gpu, "occlusion", desc(Format::R32_SFLOAT))?;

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
        let push = SsaoPush {
            depth: commands.sampled(&frame.targets.depth),
            normal: commands.sampled(&frame.targets.normal),
            target: commands.storage(raw),
            radius: settings.ssao_radius,
            seed,
        };
        commands.dispatch_pixels(LIGHT_SSAO_COMP.with(slices_and_steps), &push, size)?;
        for (is_last, source, target) in [(0, raw, across), (1, across, result)] {
            let push = SsaoBlurPush {
                source: commands.sampled(source),
                target: commands.storage(target),
                is_last,
                power: settings.ssao_intensity,
            };
            commands.dispatch_pixels(LIGHT_SSAO_BLUR_COMP, &push, size)?;
        }
        frame.constants.ambient_occlusion = result.id();
        Ok(())
    }
}
