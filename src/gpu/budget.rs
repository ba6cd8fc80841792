//! The bytes that other threads may upload for each frame, so that no frame waits long behind a load.

use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// 1 GB/s at 60 frames a second, which is more than decoders deliver.
const FRAME_BYTES: usize = 16 << 20;
/// With no frame for this long, frames have stopped or are too slow to notice a load, and nothing is held back.
const IDLE_AFTER: Duration = Duration::from_millis(100);
/// A software driver's frames can be this far apart, and need the cores all the while.
const LONGEST_FRAME: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Account {
    /// Which thread sent it, and when.
    last_frame: Option<(ThreadId, Instant)>,
    spent: usize,
}

impl Account {
    /// When another thread than this sent the last frame.
    fn frame_elsewhere(&self) -> Option<Instant> {
        self.last_frame.filter(|(drawer, _)| *drawer != thread::current().id()).map(|(_, at)| at)
    }

    /// Books the bytes, or else says until when to wait for the next frame.
    fn spend(&mut self, bytes: usize, now: Instant) -> Result<(), Instant> {
        if let Some(idle_at) = self.frame_elsewhere().map(|at| at + IDLE_AFTER).filter(|idle_at| now < *idle_at) {
            if self.spent >= FRAME_BYTES {
                return Err(idle_at);
            }
            self.spent += bytes;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Budget {
    account: Mutex<Account>,
    renewed: Condvar,
}

impl Budget {
    /// Starts the next frame's budget, and gives the time since the last frame.
    pub fn renew(&self) -> Duration {
        let now = Instant::now();
        let next = Account { last_frame: Some((thread::current().id(), now)), spent: 0 };
        let last = std::mem::replace(&mut *self.account.lock(), next).last_frame;
        self.renewed.notify_all();
        last.map_or(Duration::MAX, |(_, at)| now.saturating_duration_since(at))
    }

    /// Waits for the next frame if this one's bytes are used up, so no lock must be held. The thread that draws never
    /// waits.
    pub fn spend(&self, bytes: usize) {
        let mut account = self.account.lock();
        while let Err(idle_at) = account.spend(bytes, Instant::now()) {
            self.renewed.wait_until(&mut account, idle_at);
        }
    }

    /// Whether another thread's next frame will soon take the uploads along.
    pub fn expects_frame_soon(&self) -> bool {
        self.account.lock().frame_elsewhere().is_some_and(|at| at.elapsed() < IDLE_AFTER)
    }

    /// Whether another thread is drawing frames, however slowly.
    pub fn is_drawing_elsewhere(&self) -> bool {
        self.account.lock().frame_elsewhere().is_some_and(|at| at.elapsed() < LONGEST_FRAME)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_other_threads_have_a_budget_and_only_while_frames_go_on() {
        let (this, other) = (thread::current().id(), thread::spawn(|| thread::current().id()).join().unwrap());
        let sent = Instant::now();
        let granted_mib = |drawer: Option<ThreadId>, now| {
            let mut account = Account { last_frame: drawer.map(|drawer| (drawer, sent)), spent: 0 };
            (0..100).take_while(|_| account.spend(1 << 20, now).is_ok()).count()
        };
        assert_eq!([None, Some(this), Some(other)].map(|drawer| granted_mib(drawer, sent)), [100, 100, 16]);
        assert_eq!(granted_mib(Some(other), sent + Duration::from_secs(1)), 100);
    }
}
