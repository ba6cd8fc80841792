//! Large uploads, cut into pieces and spread over time so that no frame waits long behind them.

use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::{Buffer, Gpu, Image};
use crate::error::Result;

/// Small enough to come from a block of memory that is already mapped. Mapping a new one stalls the driver.
const PIECE_BYTES: usize = 1 << 20;
/// A small share of any bus, and more than decoders deliver.
const BYTES_PER_SECOND: f64 = 1e9;
/// What filling a mip level counts as: the command, and each texel.
const BLIT_BYTES: usize = 1 << 17;
const BLIT_BYTES_PER_TEXEL: usize = 4;
/// A slower frame hardly notices a new block of memory.
const LONGEST_WAIT_FOR_FRAME: Duration = Duration::from_millis(20);
/// A new block of memory, at about 1 ms, could double a frame that is shorter than this.
const FRAGILE_FRAME: Duration = Duration::from_millis(2);
/// With no frame for this long, nothing is held back.
const IDLE_AFTER: Duration = Duration::from_millis(100);
/// A software driver's frames can be this far apart, and need the cores all the while.
const LONGEST_FRAME: Duration = Duration::from_secs(4);

/// Hands out the times at which other threads may upload while one draws frames.
#[derive(Default)]
pub(super) struct Pace {
    last_frame: Option<(ThreadId, Instant)>,
    /// With no frame by then, they have stopped.
    next_frame_by: Option<Instant>,
    next_turn: Option<Instant>,
    /// From then until the next frame is sent, a new block of memory would make that frame late.
    too_late_to_allocate: Option<Instant>,
}

impl Pace {
    /// Returns the time since the last one.
    pub fn note_frame(&mut self, now: Instant) -> Duration {
        let last = self.last_frame.replace((thread::current().id(), now));
        let frame_time = last.map_or(Duration::MAX, |(_, at)| now - at);
        // A window's frame is sent in two parts, the second just after the first.
        let patience = frame_time.saturating_mul(2).clamp(IDLE_AFTER, LONGEST_FRAME);
        self.next_frame_by = self.next_frame_by.max(Some(now + patience));
        frame_time
    }

    fn note_sent(&mut self, now: Instant, frame_time: Duration) {
        self.too_late_to_allocate = (frame_time < FRAGILE_FRAME).then(|| now + frame_time / 2);
    }

    fn is_too_late_to_allocate(&self, now: Instant) -> bool {
        self.too_late_to_allocate.is_some_and(|from| now >= from)
    }

    fn frames_go_on(&self, thread: ThreadId, now: Instant) -> bool {
        self.last_frame.is_some_and(|(drawer, _)| drawer != thread) && Some(now) <= self.next_frame_by
    }

    fn holds_back(&self, thread: ThreadId, now: Instant) -> bool {
        self.last_frame.is_some_and(|(drawer, at)| drawer != thread && now <= at + IDLE_AFTER)
    }

    /// How long a thread must wait before it uploads so many bytes.
    fn book(&mut self, bytes: usize, thread: ThreadId, now: Instant) -> Duration {
        if !self.holds_back(thread, now) {
            return Duration::ZERO;
        }
        let turn = self.next_turn.map_or(now, |turn| turn.max(now));
        self.next_turn = Some(turn + Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND));
        turn - now
    }
}

impl Gpu {
    /// Whether another thread is drawing frames, however slowly.
    pub fn is_drawing_elsewhere(&self) -> bool {
        self.pace.lock().frames_go_on(thread::current().id(), Instant::now())
    }

    /// Whether another thread's next frame will soon take the uploads along.
    pub(super) fn expects_frame_soon(&self) -> bool {
        self.pace.lock().holds_back(thread::current().id(), Instant::now())
    }

    /// Lets the threads go on that wait to allocate.
    pub(super) fn note_frame_sent(&self, frame_time: Duration) {
        self.pace.lock().note_sent(Instant::now(), frame_time);
        self.large_may_allocate.notify_one();
        self.small_may_allocate.notify_all();
    }

    /// Comes before making what so many bytes will be streamed to. A new block of memory holds up submissions, so
    /// threads take turns, and what is likely to need one starts just after a frame has been sent, one to a frame.
    /// What is small needs one now and then, so it keeps to the first half of a very short frame.
    pub fn wait_to_allocate(&self, bytes: usize) {
        self.wait_for_turn(bytes.min(2 * PIECE_BYTES));
        let (mut pace, now) = (self.pace.lock(), Instant::now());
        if !pace.holds_back(thread::current().id(), now) {
            return;
        }
        if bytes >= PIECE_BYTES {
            self.large_may_allocate.wait_for(&mut pace, LONGEST_WAIT_FOR_FRAME);
        } else if pace.is_too_late_to_allocate(now) {
            self.small_may_allocate.wait_for(&mut pace, FRAGILE_FRAME);
        }
    }

    fn wait_for_turn(&self, bytes: usize) {
        let wait = self.pace.lock().book(bytes, thread::current().id(), Instant::now());
        thread::sleep(wait);
    }

    fn stage_in_turn(&self, parts: &[&[u8]], bytes: usize) -> Result<Buffer> {
        self.wait_for_turn(bytes);
        Buffer::staged(self, parts)
    }

    /// Fills a buffer with the parts, one after the other. It may sleep, so no lock must be held.
    pub fn stream_to_buffer(&self, parts: &[&[u8]], target: &Buffer) -> Result<()> {
        let mut chunks = parts.iter().flat_map(|part| part.chunks(PIECE_BYTES)).peekable();
        let mut at = 0;
        while chunks.peek().is_some() {
            let (mut piece, mut bytes) = (Vec::new(), 0);
            while let Some(chunk) = chunks.next_if(|chunk| bytes + chunk.len() <= PIECE_BYTES) {
                piece.push(chunk);
                bytes += chunk.len();
            }
            let staged = self.stage_in_turn(&piece, bytes)?;
            self.upload(|commands| {
                commands.copy(&staged, 0, target, at, bytes);
                Ok(())
            })?;
            at += bytes;
        }
        Ok(())
    }

    /// The same for a mip level, from tightly packed blocks that are so many texels high.
    pub fn stream_to_level(&self, bytes: &[u8], image: &Image, level: u32, block_height: u32) -> Result<()> {
        let height = image.desc().level_size(level).y;
        let row_bytes = bytes.len() / height.div_ceil(block_height) as usize;
        let rows = (PIECE_BYTES / row_bytes).max(1);
        let band_height = rows as u32 * block_height;
        for (top, band) in (0..height).step_by(band_height as usize).zip(bytes.chunks(rows * row_bytes)) {
            let staged = self.stage_in_turn(&[band], band.len())?;
            self.upload(|commands| {
                commands.copy_to_rows(&staged, 0, image, level, top..height.min(top + band_height));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Fills each smaller level from the one before, at the same pace.
    pub fn stream_mips(&self, image: &Image) -> Result<()> {
        let desc = image.desc();
        for level in 1..desc.mip_levels {
            let (size, source_height) = (desc.level_size(level), desc.level_size(level - 1).y);
            let row_bytes = size.x as usize * BLIT_BYTES_PER_TEXEL;
            // Bands would not meet on whole rows of an odd height.
            let band_height = if source_height == 2 * size.y { PIECE_BYTES.div_ceil(row_bytes) as u32 } else { size.y };
            for top in (0..size.y).step_by(band_height as usize) {
                let rows = top..size.y.min(top + band_height);
                self.wait_for_turn(BLIT_BYTES + rows.len() * row_bytes);
                self.upload(|commands| {
                    commands.halve_into(image, level, rows);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_other_threads_wait_and_only_while_frames_go_on() {
        let (drawer, loader) = (thread::current().id(), thread::spawn(|| thread::current().id()).join().unwrap());
        let (mut pace, now) = (Pace::default(), Instant::now());
        let waits = |pace: &mut Pace, thread, at| [(); 3].map(|()| pace.book(2_000_000, thread, at).as_millis());
        assert_eq!(waits(&mut pace, loader, now), [0, 0, 0]);
        pace.last_frame = Some((drawer, now));
        assert_eq!(waits(&mut pace, loader, now), [0, 2, 4]);
        assert_eq!(waits(&mut pace, drawer, now), [0, 0, 0]);
        assert_eq!(waits(&mut pace, loader, now + 2 * IDLE_AFTER), [0, 0, 0]);
    }

    #[test]
    fn only_the_second_half_of_a_very_short_frame_is_too_late_to_allocate() {
        let (mut pace, sent) = (Pace::default(), Instant::now());
        let mut is_too_late = |frame_time, after| {
            pace.note_sent(sent, Duration::from_micros(frame_time));
            pace.is_too_late_to_allocate(sent + Duration::from_micros(after))
        };
        assert_eq!([0, 400, 600, 1100].map(|after| is_too_late(1000, after)), [false, false, true, true]);
        assert!(!is_too_late(16_000, 15_900));
    }

    #[test]
    fn slow_frames_count_as_going_on_until_two_are_missing() {
        let (drawer, loader) = (thread::current().id(), thread::spawn(|| thread::current().id()).join().unwrap());
        let (mut pace, start) = (Pace::default(), Instant::now());
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        assert!(!pace.frames_go_on(loader, start));
        for frame in 0..=20 {
            pace.note_frame(at(frame * 500));
            assert_eq!(pace.note_frame(at(frame * 500 + 1)), Duration::from_millis(1));
        }
        assert!(pace.frames_go_on(loader, at(10_900)) && !pace.frames_go_on(drawer, at(10_900)));
        assert!(!pace.frames_go_on(loader, at(11_100)));
    }
}
