//! Decides when a level that has changed on disk is worth loading.

use std::time::{Duration, Instant};

use crate::level::{Level, Stamps};

/// Files have to stand still for this long before they are read.
const POLL_PERIOD: Duration = Duration::from_millis(250);

pub enum Verdict {
    Reload,
    /// Another program has changed a level that has edits.
    Conflict,
}

#[derive(Default)]
pub struct Watch {
    polled: Option<Instant>,
    stamps: Stamps,
    /// Whether these stamps came while there were edits. Undoing those must not bring a reload, which ends redo.
    is_declined: bool,
    /// How often they could not be loaded, and when to try again: a file that the level never had may be at fault.
    failures: u32,
    retry: Option<Instant>,
}

impl Watch {
    pub fn poll(&mut self, level: &Level) -> Option<Verdict> {
        if self.polled.is_some_and(|polled| polled.elapsed() < POLL_PERIOD) {
            return None;
        }
        let stamps = level.stamps();
        self.polled = Some(Instant::now());
        if stamps != self.stamps {
            *self = Self { polled: self.polled, stamps, ..Self::default() };
            return None;
        }
        if self.is_declined || !level.is_outdated(&stamps) {
            return None;
        }
        self.is_declined = level.is_unsaved();
        if self.is_declined {
            return level.seems_changed(&stamps).then_some(Verdict::Conflict);
        }
        self.retry.is_none_or(|retry| retry <= Instant::now()).then_some(Verdict::Reload)
    }

    /// To be called when the reload has failed. Gives whether that is news.
    pub fn note_failure(&mut self) -> bool {
        self.failures += 1;
        self.retry = Some(Instant::now() + POLL_PERIOD * (1 << self.failures.min(16)));
        self.failures == 1
    }
}
