//! A time in a clip, and the stretch that a step covers.

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub clip: usize,
    pub duration: f32,
    pub looping: bool,
    /// Double, so that small steps do not drift.
    pub time: f64,
}

/// What a step has covered of a clip. `to` lies outside the clip if it has wrapped.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub clip: usize,
    pub from: f64,
    pub to: f64,
    pub duration: f64,
    pub looping: bool,
}

impl Cursor {
    pub fn go_to(&mut self, time: f64) -> Stretch {
        let (Self { clip, looping, time: from, .. }, duration) = (*self, f64::from(self.duration));
        let looping = looping && duration > 0.0;
        let stretch =
            Stretch { clip, from, to: if looping { time } else { time.clamp(0.0, duration) }, duration, looping };
        self.time = stretch.end().1;
        stretch
    }
}

impl Stretch {
    /// How often it has wrapped, which is negative backwards, and the time that it ends at.
    pub fn end(&self) -> (f64, f64) {
        match (0.0..=self.duration).contains(&self.to) {
            true => (0.0, self.to),
            false => (self.to.div_euclid(self.duration), self.to.rem_euclid(self.duration)),
        }
    }

    /// The same part of another clip.
    pub fn of(&self, clip: usize, duration: f32) -> Self {
        let (duration, scale) = (f64::from(duration), f64::from(duration) / self.duration);
        Self { clip, from: self.from * scale, to: self.to * scale, duration, looping: self.looping && duration > 0.0 }
    }
}
