//! Which of an emitter's particles may be alive. The CPU counts them, so nothing has to be read back.

use std::collections::VecDeque;

use crate::scene::emitter::Emitter;

/// Particles are numbered in the order of their birth.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub oldest: u64,
    /// Of the last step, as is the next.
    pub first_new: u64,
    pub first_of_burst: u64,
    pub end: u64,
    /// The part of a particle that the rate has given since the last whole one.
    pub fraction: f64,
    seconds: f64,
}

#[derive(Default)]
pub(super) struct Births {
    pub tally: Tally,
    /// The number after the last particle of each step, and when all of those will be gone.
    steps: VecDeque<(u64, f64)>,
}

impl Tally {
    pub fn count(&self) -> u32 {
        (self.end - self.oldest) as u32
    }
}

impl Births {
    /// What a step would make of the tally, with room for so many.
    pub fn after(&self, emitter: &Emitter, seconds: f32, burst: u32, room: u32) -> Tally {
        let (last, rate) = (self.tally, f64::from(emitter.rate));
        let given = last.fraction + rate * f64::from(seconds);
        // After a long step, the first would be gone already.
        let flowing = given.min(rate * longest_life(emitter) + 1.0).min(room.into()) as u64;
        let (first_of_burst, now) = (last.end + flowing, last.seconds + f64::from(seconds));
        let end = first_of_burst + u64::from(burst);
        let gone = self.steps.iter().take_while(|(_, until)| *until <= now).last().map_or(0, |(end, _)| *end);
        let oldest = last.oldest.max(gone).max(end.saturating_sub(room.into()));
        Tally { oldest, first_new: last.end, first_of_burst, end, fraction: given.fract(), seconds: now }
    }

    pub fn take(&mut self, emitter: &Emitter, tally: Tally) {
        if tally.end > self.tally.end {
            self.steps.push_back((tally.end, tally.seconds + longest_life(emitter)));
        }
        while self.steps.pop_front_if(|(end, _)| *end <= tally.oldest).is_some() {}
        self.tally = tally;
    }
}

fn longest_life(emitter: &Emitter) -> f64 {
    emitter.lifetime[0].max(emitter.lifetime[1]).into()
}
