//! Frees large buffers without holding up another thread's frames.
//!
//! While Linux unmaps memory, for about 0.1 ms a MiB, every thread of the process that maps any must wait.

use std::thread;
use std::time::Duration;

use super::engine::Engine;

const PIECE_BYTES: usize = 1 << 20;
/// Without it, the next piece takes the kernel's lock before a thread that waits for it has woken.
const PAUSE: Duration = Duration::from_micros(100);

/// Drops a buffer, a piece at a time while another thread draws. It may sleep, so no lock must be held.
pub(super) fn release<T: Copy>(mut buffer: Vec<T>, engine: &Engine) {
    while engine.gpu().is_drawing_elsewhere() && shed_piece(&mut buffer) {
        thread::sleep(PAUSE);
    }
}

/// Gives the end of a buffer back to the allocator, and says whether to go on.
fn shed_piece<T: Copy>(buffer: &mut Vec<T>) -> bool {
    let (address, kept) = (buffer.as_ptr(), buffer.capacity().saturating_sub(PIECE_BYTES / size_of::<T>()));
    buffer.clear();
    buffer.shrink_to(kept);
    // An allocator that shrinks by copying would copy the rest again for every piece.
    kept > 0 && buffer.as_ptr() == address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_goes_back_a_piece_at_a_time_whatever_it_holds() {
        let mut buffer = vec![0_u16; PIECE_BYTES * 3 / 2 + 5];
        let steps = [(); 4].map(|()| (shed_piece(&mut buffer), buffer.capacity() * 2));
        assert_eq!(steps[..2], [(true, 2 * PIECE_BYTES + 10), (true, PIECE_BYTES + 10)]);
        assert_eq!((steps[2].1, steps[3]), (10, (false, 0)));
    }
}
