//! A list that the host fills before a frame is recorded, and that shaders read where it lies.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::{Address, Buffer, Commands, Gpu, Memory};
use crate::error::Result;

/// A buffer is kept for a list that is far shorter only up to this size.
const BYTES_KEPT: usize = 4 << 20;

pub(crate) struct Outbox<T> {
    open: Option<Arc<Buffer>>,
    len: usize,
    /// The commands that read one share it until they have run.
    sent: Vec<Arc<Buffer>>,
    items: PhantomData<T>,
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        Self { open: None, len: 0, sent: Vec::new(), items: PhantomData }
    }
}

impl<T: Pod> Outbox<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Empties the list, and has `fill` write the start of room for `most` items and say how many it wrote.
    pub fn write(&mut self, gpu: &Gpu, most: usize, fill: impl FnOnce(&mut [T]) -> usize) -> Result<()> {
        let bytes = most * size_of::<T>();
        let mut spare = || {
            let at = self.sent.iter().position(|buffer| Arc::strong_count(buffer) == 1)?;
            Some(self.sent.swap_remove(at))
        };
        let fits = |buffer: &Arc<Buffer>| (bytes..=BYTES_KEPT.max(4 * bytes)).contains(&buffer.size());
        self.len = 0;
        let buffer = match self.open.take().or_else(&mut spare).filter(fits) {
            Some(buffer) => self.open.insert(buffer),
            // Writing across the bus, into `Memory::Upload`, takes the host several times as long.
            None => {
                self.open.insert(Buffer::new(gpu, "outbox", (bytes + bytes / 4).max(4096), Memory::Download)?.into())
            }
        };
        let buffer = Arc::get_mut(buffer).expect("no commands share it");
        self.len = fill(bytemuck::cast_slice_mut(&mut buffer.bytes_mut()[..bytes]));
        Ok(())
    }

    pub fn items(&self) -> &[T] {
        self.open.as_ref().map_or(&[], |buffer| &buffer.contents()[..self.len])
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Where this recording's shaders find the list, unless it is empty. It is empty afterwards.
    pub fn send(&mut self, commands: &mut Commands) -> Option<(Address, u32)> {
        let buffer = self.open.take_if(|_| self.len > 0)?;
        commands.lent.push(buffer.clone());
        let address = buffer.address();
        self.sent.push(buffer);
        Some((address, std::mem::take(&mut self.len) as u32))
    }
}
