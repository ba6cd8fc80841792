//! The one way from the GPU to the host.

use std::any::TypeId;
use std::ops::Range;

use bytemuck::Pod;

use crate::error::Result;
use crate::gpu::{Buffer, Commands, Gpu, Image, ImageDesc, Memory};

/// Most frames need only one buffer of this size.
const CHUNK_BYTES: usize = 16 << 10;

struct Entry {
    kind: TypeId,
    note: Range<usize>,
    chunk: usize,
    bytes: Range<usize>,
}

/// What one frame sends back. Each result has a note, whose type says what it is and who wants it.
#[derive(Default)]
pub(crate) struct Results {
    chunks: Vec<Buffer>,
    entries: Vec<Entry>,
    notes: Vec<u8>,
}

impl Results {
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.notes.clear();
    }

    pub(super) fn ask<Note: Pod>(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        source: &Buffer,
        bytes: usize,
        note: Note,
    ) -> Result<()> {
        let (mut chunk, mut at) =
            self.entries.last().map_or((0, 0), |last| (last.chunk, last.bytes.end.next_multiple_of(16)));
        while self.chunks.get(chunk).is_some_and(|buffer| at + bytes > buffer.size()) {
            (chunk, at) = (chunk + 1, 0);
        }
        if chunk == self.chunks.len() {
            self.chunks.push(Buffer::new(
                gpu,
                "read-back",
                bytes.next_power_of_two().max(CHUNK_BYTES),
                Memory::Download,
            )?);
        }
        commands.copy_apart(source, &self.chunks[chunk], at, bytes);
        let start = self.notes.len();
        self.notes.extend_from_slice(bytemuck::bytes_of(&note));
        self.entries.push(Entry {
            kind: TypeId::of::<Note>(),
            note: start..self.notes.len(),
            chunk,
            bytes: at..at + bytes,
        });
        Ok(())
    }

    /// The results whose notes are of one type, in the order in which they were asked for.
    pub fn of<Note: Pod, T: Pod>(&self) -> impl Iterator<Item = (Note, &[T])> {
        self.entries.iter().filter(|entry| entry.kind == TypeId::of::<Note>()).map(|entry| {
            let bytes = &self.chunks[entry.chunk].contents::<u8>()[entry.bytes.clone()];
            (bytemuck::pod_read_unaligned(&self.notes[entry.note.clone()]), bytemuck::cast_slice(bytes))
        })
    }
}

/// Waits for all that has been submitted, and hands over the texels of an image's largest level.
pub(crate) fn read_image<T: Pod, R>(gpu: &Gpu, image: &Image, take: impl FnOnce(&[T]) -> R) -> Result<R> {
    let bytes = ImageDesc { mip_levels: 1, ..*image.desc() }.bytes();
    let (buffer, mut commands) = (Buffer::new(gpu, "read-back", bytes, Memory::Download)?, Commands::new(gpu)?);
    gpu.submit(&mut commands, |commands| {
        commands.copy_to_buffer(image, 0, &buffer, 0);
        Ok(())
    })?;
    commands.wait()?;
    Ok(take(buffer.contents()))
}
