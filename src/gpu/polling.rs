//! Waiting for a very short frame without sleeping.

use std::time::{Duration, Instant};

use super::Commands;
use crate::error::Result;

/// A thread that sleeps in the driver now and then wakes a millisecond late, which only frames this short notice.
/// A display's refresh is longer, so frames that wait for it leave the core alone.
const SHORT_FRAME: Duration = Duration::from_millis(2);

/// Returns once `is_done`, or after `longest`.
fn poll(longest: Duration, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !is_done()? && start.elapsed() < longest {
        std::hint::spin_loop();
    }
    Ok(())
}

impl Commands {
    /// [`Self::wait`], for one of a run of frames that each take about `frame_time`.
    pub fn wait_for_frame(&self, frame_time: Duration) -> Result<()> {
        // A software driver needs the core itself.
        if frame_time < SHORT_FRAME && !self.device.adapter.capabilities.software {
            poll(SHORT_FRAME, || self.is_done())?;
        }
        self.wait()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Status, error};

    #[test]
    fn polling_ends_with_the_work_the_time_or_the_device() {
        let mut answers = [false, false, true, false].into_iter();
        poll(Duration::MAX, || Ok(answers.next().unwrap())).unwrap();
        assert_eq!(answers.len(), 1);
        poll(SHORT_FRAME, || Ok(false)).unwrap();
        let lost = poll(Duration::MAX, || Err(error!(DeviceLost, "gone")));
        assert_eq!(lost.unwrap_err().status(), Status::DeviceLost);
    }
}
