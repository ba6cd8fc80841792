//! The frames in flight, and the graph of the one that is being recorded.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bytemuck::Pod;

use super::pool::Pool;
use super::read_back::Results;
use crate::error::Result;
use crate::gpu::{Buffer, Commands, Gpu, Image, ImageDesc, Timer};

pub(crate) const FRAMES_IN_FLIGHT: usize = 2;

/// Drivers reset a GPU after two seconds of one job, so a frame is submitted in pieces of about this many milliseconds.
const PIECE_MS: f32 = 50.0;
/// The passes of a piece while their time is unknown, and at most.
const PIECE_PASSES: (u32, u32) = (8, 512);
/// Memory that no frame has borrowed for so long is freed.
const IDLE_FRAMES: u64 = 128;

struct InFlight {
    commands: Commands,
    timer: Timer,
    /// What each interval of the timer counts towards.
    timed: Vec<u32>,
    results: Results,
    /// Whether it has yet to be finished.
    is_pending: bool,
    /// How many passes it had, unless the work has changed since.
    passes: Option<u32>,
}

/// Records a renderer's frames, and keeps what they share.
pub(crate) struct Recorder {
    in_flight: [InFlight; FRAMES_IN_FLIGHT],
    /// The slot of the oldest frame, which the next one takes.
    next: usize,
    pool: Pool,
    piece_passes: u32,
    /// Whether the next frame needs other memory than the last ones did.
    expects_other_work: bool,
}

/// One frame. It is also its [`Commands`], on which passes declare their uses.
pub(crate) struct Graph<'a> {
    pub gpu: &'a Gpu,
    /// Which of the frames in flight this is. The last frame with the same slot has finished.
    pub slot: usize,
    frame: u64,
    step: u64,
    commands: &'a mut Commands,
    timer: &'a mut Timer,
    timed: &'a mut Vec<u32>,
    results: &'a mut Results,
    pool: &'a mut Pool,
}

/// What a frame that has finished reports.
pub(crate) struct Finished<'a> {
    pub results: &'a Results,
    /// The milliseconds of each interval that [`Graph::time_as`] closed, and the key that it was given.
    pub times: &'a [f32],
    pub timed: &'a [u32],
}

impl Recorder {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let in_flight = || -> Result<_> {
            let (commands, timer) = (Commands::new(gpu)?, Timer::new(gpu)?);
            Ok(InFlight {
                commands,
                timer,
                timed: Vec::new(),
                results: Results::default(),
                is_pending: false,
                passes: None,
            })
        };
        Ok(Self {
            in_flight: [in_flight()?, in_flight()?],
            next: 0,
            pool: Pool::default(),
            piece_passes: PIECE_PASSES.0,
            expects_other_work: false,
        })
    }

    /// Records and submits a frame, whose number must be higher than the last's. No frame may be pending in its slot.
    pub fn record(&mut self, gpu: &Gpu, frame: u64, record: impl FnOnce(&mut Graph) -> Result<()>) -> Result<()> {
        let (slot, pool) = (self.next, &mut self.pool);
        let InFlight { commands, timer, timed, results, is_pending, passes } = &mut self.in_flight[slot];
        assert!(!*is_pending);
        commands.piece_passes = self.piece_passes;
        self.next = (slot + 1) % FRAMES_IN_FLIGHT;
        let recorded = gpu.submit(commands, |commands| {
            timer.start(commands);
            timed.clear();
            results.clear();
            // What has been recorded runs even after a failure.
            *is_pending = true;
            let recorded = record(&mut Graph { gpu, slot, frame, step: 0, commands, timer, timed, results, pool });
            *passes = Some(commands.passes());
            recorded
        });
        let is_other = std::mem::take(&mut self.expects_other_work);
        self.pool.trim(if is_other { frame } else { frame.saturating_sub(IDLE_FRAMES) });
        recorded
    }

    /// Waits for the frame that the next one replaces. `frame_time` is about how long a frame takes.
    pub fn wait_for_oldest(&self, frame_time: Duration) -> Result<()> {
        self.in_flight[self.next].commands.wait_for_frame(frame_time)
    }

    /// The oldest frame that has finished and has not been taken. This never waits.
    pub fn take_finished(&mut self) -> Result<Option<Finished<'_>>> {
        let mut by_age = (0..FRAMES_IN_FLIGHT).map(|age| (self.next + age) % FRAMES_IN_FLIGHT);
        let Some(slot) = by_age.find(|slot| self.in_flight[*slot].is_pending) else { return Ok(None) };
        let InFlight { commands, timer, timed, results, is_pending, passes } = &mut self.in_flight[slot];
        if !commands.is_done()? {
            return Ok(None);
        }
        *is_pending = false;
        let times = timer.take_intervals()?;
        if let Some(passes) = passes.take().filter(|_| !times.is_empty()) {
            let milliseconds: f32 = times.iter().sum();
            self.piece_passes = ((passes as f32 * PIECE_MS / milliseconds) as u32).clamp(1, PIECE_PASSES.1);
        }
        Ok(Some(Finished { results, times, timed }))
    }

    /// Takes note that the next frames may take much longer than the last, and other memory.
    pub fn expect_other_work(&mut self) {
        self.piece_passes = self.piece_passes.min(PIECE_PASSES.0);
        self.in_flight.iter_mut().for_each(|frame| frame.passes = None);
        self.expects_other_work = true;
    }
}

impl Graph<'_> {
    /// An image with undefined contents. Its memory serves other passes once every handle has been dropped.
    pub fn image(&mut self, name: &str, desc: ImageDesc) -> Result<Arc<Image>> {
        self.pool.image(self.gpu, self.commands, name, desc, self.frame)
    }

    /// The same for a buffer.
    pub fn buffer(&mut self, name: &str, bytes: usize) -> Result<Arc<Buffer>> {
        self.pool.buffer(self.gpu, name, bytes, self.frame)
    }

    /// The same, with room to spare, for a size that follows the scene and may differ a little in every frame.
    pub fn roomy_buffer(&mut self, name: &str, bytes: usize) -> Result<Arc<Buffer>> {
        self.buffer(name, bytes.next_multiple_of((bytes.next_power_of_two() / 8).max(4096)))
    }

    /// Starts the passes of a view, which see `constants` and may follow its pointers to all that earlier passes wrote.
    /// `step` is one more than in the view's last frame if its histories hold, and otherwise more than that.
    pub fn begin_view<T: Pod>(&mut self, constants: &T, step: u64) -> Result<()> {
        self.step = step;
        self.commands.follow_pointers();
        self.commands.set_constants(constants)
    }

    pub(super) fn step(&self) -> u64 {
        self.step
    }

    /// Has the first bytes of a buffer, as they are now, be among the frame's [`Results`].
    pub fn read_back<Note: Pod>(&mut self, source: &Buffer, bytes: usize, note: Note) -> Result<()> {
        self.results.ask(self.gpu, self.commands, source, bytes, note)
    }

    /// Counts the time of the passes since the last call towards a key.
    pub fn time_as(&mut self, key: u32) {
        if self.timer.mark(self.commands) {
            self.timed.push(key);
        }
    }

    /// The same, towards the last call's key.
    pub fn time_rest(&mut self) {
        self.time_as(self.timed.last().copied().unwrap_or(u32::MAX));
    }
}

impl Deref for Graph<'_> {
    type Target = Commands;

    fn deref(&self) -> &Commands {
        self.commands
    }
}

impl DerefMut for Graph<'_> {
    fn deref_mut(&mut self) -> &mut Commands {
        self.commands
    }
}
