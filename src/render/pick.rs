//! The instance and position under a pixel, read back without waiting.
//!
//! The Pick stage takes the requests into a frame, and they are looked up once that frame's surfaces are drawn. Pixel,
//! slot, id and camera are then all of one frame, whatever has been removed or moved since the last.

use std::collections::VecDeque;

use glam::{UVec2, Vec3};

use super::frame::{FRAMES_IN_FLIGHT, Frame, Stage};
use super::renderer::Renderer;
use crate::error::{Result, ensure};
use crate::gpu::shaders::{OVERLAY_PICK_COMP, PickAnswer, PickPush};
use crate::gpu::{Buffer, Memory};
use crate::id::{Id, InstanceId};
use crate::limits::MAX_PICKS;

/// What a pixel showed: the nearest surface, a translucent one included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The pixel that was asked about, from the left.
    pub x: u32,
    /// And from the top.
    pub y: u32,
    /// None where the pixel showed the background. It may have been removed since.
    pub instance: InstanceId,
    /// The instance's place in the list, if the frame showed one from `upload_instances`.
    pub index: u32,
    /// The point of its surface, in the world.
    pub position: Vec3,
}

/// The requests that one frame answers.
#[derive(Default)]
struct Batch {
    pixels: Vec<UVec2>,
    answers: Option<Buffer>,
}

#[derive(Default)]
pub(super) struct Picks {
    waiting: Vec<UVec2>,
    /// How many of them the frame that is being recorded has taken.
    taken: usize,
    in_flight: [Batch; FRAMES_IN_FLIGHT],
    answered: VecDeque<Pick>,
}

impl Picks {
    /// Takes the answers of the last frame in a slot, which must have finished.
    pub fn collect(&mut self, slot: usize) {
        let Batch { pixels, answers: Some(answers) } = &mut self.in_flight[slot] else { return };
        self.answered.extend(pixels.drain(..).zip(answers.contents::<PickAnswer>()).map(|(UVec2 { x, y }, answer)| {
            let instance = InstanceId::from_bits(bytemuck::cast(answer.id));
            Pick { x, y, instance, index: instance.slot(), position: answer.position }
        }));
    }
}

pub(super) struct TakePicks;

impl Stage for TakePicks {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        frame.picks.taken = frame.picks.waiting.len();
        Ok(())
    }
}

pub(super) struct LookUpPicks;

impl Stage for LookUpPicks {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let count = std::mem::take(&mut frame.picks.taken);
        if count == 0 {
            return Ok(());
        }
        let Batch { pixels, answers } = &mut frame.picks.in_flight[frame.slot];
        let answers = match answers {
            Some(answers) => answers,
            none => {
                none.insert(Buffer::new(frame.gpu, "picks", MAX_PICKS * size_of::<PickAnswer>(), Memory::Download)?)
            }
        };
        let push = PickPush {
            pixels: frame.commands.share(&frame.picks.waiting[..count])?,
            answers: frame.commands.write(answers),
            instance: frame.commands.sampled(&frame.targets.instance),
            count: count as u32,
        };
        frame.commands.dispatch_items(OVERLAY_PICK_COMP, &push, push.count)?;
        pixels.extend(frame.picks.waiting.drain(..count));
        Ok(())
    }
}

impl Renderer {
    /// Asks what a pixel shows in the next frame that is sent to the GPU. [`Self::poll_pick`] has the answer once
    /// that frame has finished, and at the latest after the second `begin_frame` that follows it.
    pub fn request_pick(&mut self, x: u32, y: u32) -> Result<()> {
        let UVec2 { x: width, y: height } = self.size;
        ensure!(
            x < width && y < height,
            InvalidArgument,
            "x and y are {x} and {y}, outside the picture of {width}x{height}"
        );
        ensure!(self.stages.find::<TakePicks>().is_some(), InvalidState, "the Pick stage has been removed");
        let Picks { waiting, in_flight, answered, .. } = &mut self.picks;
        let open = waiting.len() + in_flight.iter().map(|batch| batch.pixels.len()).sum::<usize>() + answered.len();
        ensure!(open < MAX_PICKS, Limit, "{MAX_PICKS} picks are waiting to be answered or polled");
        waiting.push(UVec2::new(x, y));
        Ok(())
    }

    /// The oldest answer that has not been polled, if it has arrived. This never waits.
    pub fn poll_pick(&mut self) -> Option<Pick> {
        for slot in self.slots_by_age() {
            if !self.picks.in_flight[slot].pixels.is_empty() {
                if !self.has_finished(slot) {
                    break;
                }
                self.picks.collect(slot);
            }
        }
        self.picks.answered.pop_front()
    }
}
