//! The Denoise stage: temporal reprojection, a variance-guided filter, and then anti-aliasing.

use std::mem::swap;

use super::{FOUR_WORDS, new_image};
use crate::error::Result;
use crate::gpu::shaders::{
    DenoiseSpatialPush, DenoiseTemporalPush, TRACE_DENOISE_SPATIAL_COMP, TRACE_DENOISE_TEMPORAL_COMP,
};
use crate::gpu::{Format, Image};
use crate::render::frame::{Frame, Stage};
use crate::render::raster::TemporalFilter;
use crate::render::targets::COLOR_FORMAT;

/// The distances between the taps of the spatial filter's passes.
const STRIDES: [i32; 5] = [1, 2, 4, 8, 16];
/// While frames are accumulated, the filter fades out over so many.
const FADE_FRAMES: f32 = 256.0;

/// The share of the unfiltered picture in this frame's. It grows to 1, so that an average converges to the truth.
pub(super) fn raw_share(frame: &Frame) -> f32 {
    if frame.settings.accumulate { (frame.still_frames as f32 / FADE_FRAMES).min(1.0) } else { 0.0 }
}

/// What Trace hands to Denoise. See `signals.glsl`.
pub(in crate::render) struct Signals {
    pub(super) noisy: Image,
    pub(super) guides: Image,
    pub(super) guide_motions: Image,
    pub(super) albedos: Image,
    /// The part of the picture that has no noise.
    pub(super) certain: Image,
    frame_number: u32,
}

impl Signals {
    pub(super) fn for_frame(kept: Option<Self>, frame: &Frame) -> Result<Self> {
        let frame_number = frame.constants.number;
        if let Some(kept) = kept {
            return Ok(Self { frame_number, ..kept });
        }
        Ok(Self {
            noisy: new_image(frame, "noisy light", FOUR_WORDS)?,
            guides: new_image(frame, "denoiser guides", FOUR_WORDS)?,
            guide_motions: new_image(frame, "guide motions", FOUR_WORDS)?,
            albedos: new_image(frame, "albedos", Format::R32G32_UINT)?,
            certain: new_image(frame, "certain light", COLOR_FORMAT)?,
            frame_number,
        })
    }
}

struct History {
    guides: Image,
    /// The last frame's, and the one that this frame writes.
    means: [Image; 2],
    trends: [Image; 2],
    /// The frame that wrote it.
    frame_number: Option<u32>,
}

impl History {
    fn new(frame: &Frame) -> Result<Self> {
        let image = || new_image(frame, "denoiser history", FOUR_WORDS);
        Ok(Self { guides: image()?, means: [image()?, image()?], trends: [image()?, image()?], frame_number: None })
    }
}

#[derive(Default)]
pub(in crate::render) struct Denoise {
    history: Option<History>,
    blended: Option<Image>,
    anti_aliasing: TemporalFilter,
}

impl Stage for Denoise {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        match frame.targets.signals.take().filter(|signals| signals.frame_number == frame.constants.number) {
            Some(mut signals) => {
                self.filter(frame, &mut signals)?;
                frame.targets.signals = Some(signals);
            }
            None => (self.history, self.blended) = (None, None),
        }
        self.anti_aliasing.apply(frame, None)
    }
}

impl Denoise {
    fn filter(&mut self, frame: &mut Frame, signals: &mut Signals) -> Result<()> {
        let (size, number, raw_share) = (frame.size(), frame.constants.number, raw_share(frame));
        let history = self.history.take().filter(|history| history.guides.size() == size);
        let history = self.history.insert(history.map_or_else(|| History::new(frame), Ok)?);
        let (blended, _) = Image::matching(&mut self.blended, frame.gpu, "blended light", *signals.noisy.desc())?;
        let has_history = frame.has_history && history.frame_number == Some(number.wrapping_sub(1));
        let commands = &mut *frame.commands;

        let push = DenoiseTemporalPush {
            signals: commands.sampled(&signals.noisy),
            guides: commands.sampled(&signals.guides),
            guide_motions: commands.sampled(&signals.guide_motions),
            previous_guides: if has_history { commands.sampled(&history.guides) } else { Default::default() },
            previous_means: commands.sampled(&history.means[0]),
            previous_trends: commands.sampled(&history.trends[0]),
            means: commands.storage(&history.means[1]),
            trends: commands.storage(&history.trends[1]),
            blended: commands.storage(blended),
        };
        commands.dispatch_pixels(TRACE_DENOISE_TEMPORAL_COMP, &push, size)?;

        // The noisy signals have been used, so their image takes turns with the blended one.
        let (mut source, mut target) = (blended, &signals.noisy);
        for (pass, stride) in (1..).zip(STRIDES) {
            let (values, guides) = (commands.sampled(source), commands.sampled(&signals.guides));
            let mut push = DenoiseSpatialPush { source: values, guides, stride, raw_share, ..Default::default() };
            if pass < STRIDES.len() {
                push.target = commands.storage(target);
            } else {
                (push.albedos, push.certain) = (commands.sampled(&signals.albedos), commands.sampled(&signals.certain));
                push.color = commands.storage(&frame.targets.color);
            }
            commands.dispatch_pixels(TRACE_DENOISE_SPATIAL_COMP, &push, size)?;
            swap(&mut source, &mut target);
        }

        swap(&mut history.guides, &mut signals.guides);
        history.means.reverse();
        history.trends.reverse();
        history.frame_number = Some(number);
        Ok(())
    }
}
