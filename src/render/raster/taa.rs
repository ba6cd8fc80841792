//! Temporal anti-aliasing.

use crate::error::Result;
use crate::gpu::shaders::{POST_TAA_COMP, TaaPush};
use crate::gpu::{Format, Image, ImageDesc, ImageUsage};
use crate::render::frame::{Frame, Stage};
use crate::render::post::declare_exposure;
use crate::render::settings::Quality;
use crate::render::targets::COLOR_FORMAT;

/// The samples that a pixel averages once nothing changes. 16-bit floats could not take in more.
const STILL_SAMPLES: u32 = 64;

/// The stage, which filters the whole picture.
#[derive(Default)]
pub(in crate::render) struct Taa(TemporalFilter);

impl Stage for Taa {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        self.0.apply(frame, None)
    }
}

/// Averages `targets.color` over frames, along `targets.motion`, with a history of its own.
#[derive(Default)]
pub(in crate::render) struct TemporalFilter {
    /// The last frame's, and the one that the next frame writes.
    histories: Option<[History; 2]>,
    /// The number of the frame that wrote the first of them.
    written_in: u32,
}

struct History {
    color: Image,
    /// See `taa.comp`.
    track: Image,
}

impl TemporalFilter {
    /// Does nothing while TAA is off. With a `mask`, a float or normalized image, only pixels at or beside
    /// one whose first channel is not 0 are filtered. History is dropped after a frame without a call.
    pub fn apply(&mut self, frame: &mut Frame, mask: Option<&Image>) -> Result<()> {
        let (neighbours, history_taps, samples) = match frame.settings.taa_quality {
            quality if quality == Quality::Off || frame.settings.accumulate => {
                self.histories = None;
                return Ok(());
            }
            Quality::Low => (4, 1, 8),
            Quality::Medium => (4, 5, 12),
            Quality::Ultra => (8, 9, 24),
            _ => (8, 5, 16),
        };
        let (size, number) = (frame.size(), frame.constants.number);
        let kept = self.histories.take().filter(|[last, _]| last.color.size() == size);
        let has_history = kept.is_some() && frame.has_history && self.written_in == number.wrapping_sub(1);
        let image = |name, format| Image::new(frame.gpu, name, ImageDesc::new(size, format, ImageUsage::Storage));
        let history = || -> Result<_> {
            Ok(History { color: image("TAA history", COLOR_FORMAT)?, track: image("TAA tracks", Format::R32_UINT)? })
        };
        let [last, next] = match kept {
            Some(histories) => histories,
            None => [history()?, history()?],
        };

        let exposure = declare_exposure(frame)?;
        let (commands, targets) = (&mut *frame.commands, &mut *frame.targets);
        let push = TaaPush {
            exposure,
            color: commands.sampled(&targets.color),
            instance: commands.sampled(&targets.instance),
            motion: commands.sampled(&targets.motion),
            mask: mask.map(|mask| commands.sampled(mask)).unwrap_or_default(),
            last_color: if has_history { commands.sampled(&last.color) } else { Default::default() },
            last_track: commands.sampled(&last.track),
            next_color: commands.storage(&next.color),
            next_track: commands.storage(&next.track),
            target: commands.storage(&targets.spare_color),
            max_samples: frame.still_frames.clamp(samples, STILL_SAMPLES) as f32,
            is_still: (frame.still_frames >= samples).into(),
        };
        commands.dispatch_pixels(POST_TAA_COMP.with([neighbours, history_taps]), &push, size)?;
        targets.swap_colors();
        (self.histories, self.written_in) = (Some([next, last]), number);
        Ok(())
    }
}
