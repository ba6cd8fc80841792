//! Chooses the scale at which a view is rendered.

use super::settings::{RenderSettings, SMALLEST_SCALE};

/// The frames that were in flight at a change say nothing of the new scale, and the first after it allocates.
const IGNORED_FRAMES: usize = 3;
const JUDGED_FRAMES: usize = 9;
/// Between this share of the target and all of it, the scale stays.
const CALM_FROM: f32 = 0.82;
const STEP: f32 = 1.0 / 64.0;

pub(super) struct Scaling {
    automatic: f32,
    times: [f32; IGNORED_FRAMES + JUDGED_FRAMES],
    count: usize,
}

impl Default for Scaling {
    fn default() -> Self {
        Self { automatic: 1.0, times: Default::default(), count: 0 }
    }
}

impl Scaling {
    pub fn scale(&self, settings: &RenderSettings) -> f32 {
        match settings {
            RenderSettings { accumulate: true, .. } => 1.0,
            RenderSettings { target_frame_ms: 0.0, .. } => settings.render_scale,
            _ => settings.render_scale.min(self.automatic),
        }
    }

    pub fn note_frame_time(&mut self, milliseconds: f32, settings: &RenderSettings) {
        self.times[self.count] = milliseconds;
        self.count = (self.count + 1) % self.times.len();
        if self.count > 0 || settings.target_frame_ms == 0.0 || settings.accumulate {
            return;
        }
        let median = *self.times[IGNORED_FRAMES..].select_nth_unstable_by(JUDGED_FRAMES / 2, f32::total_cmp).1;
        let share = median / settings.target_frame_ms;
        if share > 0.0 && !(CALM_FROM..=1.0).contains(&share) {
            // Some of the time does not follow the pixels, so this falls short rather than overshoots.
            let scale = self.scale(settings) * ((1.0 + CALM_FROM) / 2.0 / share).sqrt();
            self.automatic = ((scale / STEP).round() * STEP).clamp(SMALLEST_SCALE, 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_settles_where_a_frame_fits_and_follows_the_load() {
        let (settings, mut scaling) =
            (RenderSettings { target_frame_ms: 10.0, render_scale: 1.0, ..Default::default() }, Scaling::default());
        let mut random = fastrand::Rng::with_seed(1);
        for (load, expected) in [(16.0, 0.62..0.72), (100.0, 0.5..0.51), (4.0, 1.0..1.01), (10.0, 0.78..0.91)] {
            let mut run = |_| {
                let scale = scaling.scale(&settings);
                let hitch = if random.u8(..20) == 0 { 30.0 } else { 0.0 };
                scaling.note_frame_time(2.0 + load * scale * scale + hitch + random.f32() * 0.1, &settings);
                scale
            };
            let scales: Vec<_> = (0..240).map(&mut run).collect();
            assert!(expected.contains(&scales[60]) && scales[60..].iter().all(|it| *it == scales[60]), "{scales:?}");
        }
    }
}
