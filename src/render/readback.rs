//! What a frame sends back to the host, to be read once that frame has finished.

use bytemuck::Pod;

use super::frame::FRAMES_IN_FLIGHT;
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Memory};

/// A buffer for each frame in flight, with a note of what that frame put into it.
pub(super) struct Readback<Note> {
    slots: [(Option<Buffer>, Option<Note>); FRAMES_IN_FLIGHT],
}

impl<Note> Default for Readback<Note> {
    fn default() -> Self {
        Self { slots: std::array::from_fn(|_| (None, None)) }
    }
}

impl<Note> Readback<Note> {
    /// The buffer that the frame in this slot is about to write.
    pub fn buffer(&mut self, gpu: &Gpu, slot: usize, bytes: usize, note: Note) -> Result<&Buffer> {
        let (buffer, waiting) = &mut self.slots[slot];
        let kept = buffer.take().filter(|buffer| buffer.size() >= bytes);
        let buffer = buffer.insert(kept.map_or_else(|| Buffer::new(gpu, "read-back", bytes, Memory::Download), Ok)?);
        *waiting = Some(note);
        Ok(buffer)
    }

    /// What the frame in this slot wrote, once. That frame must have finished.
    pub fn take<T: Pod>(&mut self, slot: usize) -> Option<(&[T], Note)> {
        let (buffer, note) = &mut self.slots[slot];
        Some((buffer.as_ref()?.contents(), note.take()?))
    }
}
