//! Spreads a share of all light, as a lens does. Composite mixes the glow in.

use glam::UVec2;

use super::exposure::declare_exposure;
use crate::error::Result;
use crate::gpu::shaders::{BloomDownPush, BloomUpPush, POST_BLOOM_DOWN_COMP, POST_BLOOM_UP_COMP};
use crate::gpu::{Image, ImageDesc, ImageUsage};
use crate::render::frame::{Frame, Stage};
use crate::render::settings::Quality;
use crate::render::targets::COLOR_FORMAT;

pub(in crate::render) struct Bloom;

impl Stage for Bloom {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        // The last level's size sets how far the glow reaches, as a share of the picture.
        let (taps, last_size) = match frame.settings.bloom_quality {
            quality if quality == Quality::Off || frame.settings.bloom_intensity == 0.0 => {
                frame.targets.bloom.clear();
                return Ok(());
            }
            Quality::Low => (2, 48),
            Quality::Medium => (2, 24),
            Quality::Ultra => (3, 6),
            _ => (2, 12),
        };
        let count = (frame.size().min_element() / last_size).max(2).ilog2() as usize;
        fit_levels(frame, count)?;

        for level in 0..count {
            let exposure = declare_exposure(frame)?;
            let (targets, commands) = (&*frame.targets, &mut *frame.commands);
            let (source, target) =
                (level.checked_sub(1).map_or(&targets.color, |larger| &targets.bloom[larger]), &targets.bloom[level]);
            let push = BloomDownPush {
                exposure,
                source: commands.sampled(source),
                target: commands.storage(target),
                source_texel: source.size().as_vec2().recip(),
                size: target.size(),
                is_first: (level == 0).into(),
            };
            commands.dispatch_pixels(POST_BLOOM_DOWN_COMP.with([taps]), &push, push.size)?;
        }
        for (index, [target, smaller]) in frame.targets.bloom.array_windows().rev().enumerate() {
            let push = BloomUpPush {
                smaller: frame.commands.sampled(smaller),
                target: frame.commands.storage(target),
                smaller_texel: smaller.size().as_vec2().recip(),
                size: target.size(),
                // Every level ends with the same weight, so the glow falls with the square of distance.
                share: (index + 1) as f32 / (index + 2) as f32,
            };
            frame.commands.dispatch_pixels(POST_BLOOM_UP_COMP, &push, push.size)?;
        }
        frame.constants.bloom = frame.targets.bloom[0].id();
        Ok(())
    }
}

/// Sizes round up, so that a texel always covers exactly two by two of the level before.
fn fit_levels(frame: &mut Frame, count: usize) -> Result<()> {
    let (size, levels) = (frame.size(), &mut frame.targets.bloom);
    levels.truncate(count);
    while levels.len() < count {
        let size = (levels.last().map_or(size, Image::size) + UVec2::ONE) / 2;
        levels.push(Image::new(frame.gpu, "bloom", ImageDesc::new(size, COLOR_FORMAT, ImageUsage::Storage))?);
    }
    Ok(())
}
