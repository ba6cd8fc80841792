//! How long a frame waits for its window. One that is hidden may never answer, and the system need not say that it is.

use std::time::{Duration, Instant};

/// Longer than any display takes to refresh.
const LONGEST_WAIT: Duration = Duration::from_millis(200);
const SLOWEST_HIDDEN_FRAME: Duration = Duration::from_micros(16_667);
/// Some systems let a hidden window have a frame now and then, so one answer does not show that it is back.
const ANSWERS_WHEN_SHOWN: u32 = 2;

pub(super) struct Patience {
    /// In a row.
    answers: u32,
    last_wait_ended: Instant,
    /// The usual time between frames while the window was shown.
    period: Duration,
}

impl Patience {
    pub fn new(now: Instant) -> Self {
        Self { answers: ANSWERS_WHEN_SHOWN, last_wait_ended: now, period: SLOWEST_HIDDEN_FRAME }
    }

    /// A hidden window keeps a little ahead of its former pace. So a loop with no other window does not race, and
    /// one that waits for another window as well waits no longer for this one.
    pub fn deadline(&self, now: Instant) -> Instant {
        if self.is_shown() { now + LONGEST_WAIT } else { self.last_wait_ended + self.period * 9 / 10 }
    }

    pub fn note_wait(&mut self, was_answered: bool, now: Instant) {
        if was_answered && self.is_shown() {
            self.period = (self.period * 7 + (now - self.last_wait_ended).min(SLOWEST_HIDDEN_FRAME)) / 8;
        }
        self.answers = if was_answered { self.answers.saturating_add(1) } else { 0 };
        self.last_wait_ended = now;
    }

    fn is_shown(&self) -> bool {
        self.answers >= ANSWERS_WHEN_SHOWN
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_window_holds_up_one_frame_and_then_none_of_a_loop_that_keeps_its_pace() {
        for hertz in [30, 60, 144] {
            let (mut now, refresh) = (Instant::now(), Duration::from_secs(1) / hertz);
            let mut patience = Patience::new(now);
            let mut frame = |is_answered: bool| {
                now += refresh;
                let allowed = patience.deadline(now).saturating_duration_since(now);
                now += if is_answered { Duration::ZERO } else { allowed };
                patience.note_wait(is_answered, now);
                allowed > Duration::ZERO
            };
            assert!((0..100).all(|_| frame(true)) && frame(false));
            assert!((1..100).all(|count| !frame(count % 10 == 0)));
            assert_eq!([true; 3].map(frame), [false, false, true]);
        }
    }
}
