//! Automatic exposure, from a histogram of the picture.

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::{AdaptPush, Exposure, HISTOGRAM_BINS, HistogramPush, POST_ADAPT_COMP, POST_HISTOGRAM_COMP};
use crate::gpu::{Buffer, Memory};
use crate::render::frame::{Frame, Stage};

/// The most pixels that are metered along each axis.
const GRID: u32 = 128;

/// Meters the picture, and keeps `targets.exposure`.
#[derive(Default)]
pub(in crate::render) struct Metering {
    bins: Option<Buffer>,
    /// Whether the last frame took its exposure at once.
    jumped: bool,
}

impl Stage for Metering {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        if !frame.settings.auto_exposure {
            frame.targets.exposure = None;
            return Ok(());
        }
        // An accumulated picture follows its own average, so it comes out the same at any frame rate.
        let is_settling = self.jumped && frame.settings.accumulate && frame.still_frames > 0;
        self.jumped = !frame.has_history || frame.targets.exposure.is_none() || is_settling;
        let (grid, commands, targets) =
            (frame.size().min(UVec2::splat(GRID)), &mut *frame.commands, &mut *frame.targets);
        let bins =
            Buffer::at_least(&mut self.bins, frame.gpu, "histogram", 2 * HISTOGRAM_BINS as usize * size_of::<u32>())?;
        commands.fill(bins, 0);
        let push = HistogramPush {
            bins: commands.write(bins),
            color: commands.sampled(&targets.color),
            instance: commands.sampled(&targets.instance),
            grid,
        };
        commands.dispatch_pixels(POST_HISTOGRAM_COMP, &push, grid)?;

        let stops = match targets.exposure.take() {
            Some(stops) => stops,
            None => Buffer::new(frame.gpu, "exposure", size_of::<f32>(), Memory::Device)?,
        };
        let share = if self.jumped { 1.0 } else { 1.0 - (-frame.settings.exposure_speed * frame.time_step).exp() };
        let push = AdaptPush { bins: commands.read(bins), stops: commands.write(&stops), share };
        commands.dispatch(POST_ADAPT_COMP, &push, [1; 3])?;
        targets.exposure = Some(stops);
        Ok(())
    }
}

/// Declares what `exposure_factor` reads, and returns what it takes. A stage that comes before the
/// metering gets the last frame's exposure.
pub(in crate::render) fn declare_exposure(frame: &mut Frame) -> Result<Exposure> {
    let automatic = match &frame.targets.exposure {
        Some(stops) if frame.settings.auto_exposure => frame.commands.read(stops),
        _ => frame.commands.share(&[0.0_f32])?,
    };
    Ok(Exposure { automatic, fixed_factor: frame.settings.exposure, padding: 0 })
}
