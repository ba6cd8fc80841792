//! Marks in clips, and which of them an update has passed.

use super::cursor::Stretch;

/// One update passes a mark at most so often.
const MOST_LAPS: usize = 64;

#[derive(Default)]
pub(crate) struct Events {
    /// Each has its clip, its time and its id.
    pub marks: Vec<(usize, f32, u32)>,
    /// The ids of the last update, in the order of time.
    pub passed: Vec<u32>,
    /// The same, after the share of the step at which each came.
    timed: Vec<(f64, u32)>,
}

impl Events {
    /// A mark counts where a stretch starts and not where it ends, unless the clip ends there.
    pub(super) fn note(&mut self, &Stretch { clip, from, to, duration, looping }: &Stretch) {
        let way = to - from;
        for &(_, time, id) in self.marks.iter().filter(|mark| mark.0 == clip && way != 0.0) {
            let (time, last) = (f64::from(time), if way > 0.0 { duration } else { 0.0 });
            let laps = (0..if looping { MOST_LAPS } else { 1 })
                .map(|lap| (time + lap as f64 * duration.copysign(way) - from) / way);
            let is_reached = |share: &f64| *share < 1.0 || (!looping && time == last && to == last);
            self.timed.extend(laps.take_while(is_reached).filter(|share| *share >= 0.0).map(|share| (share, id)));
        }
    }

    /// Ends an update.
    pub(super) fn publish(&mut self) {
        self.timed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.passed.clear();
        self.passed.extend(self.timed.drain(..).map(|(_, id)| id));
    }
}
