//! Waits for a Wayland compositor to want another frame.
//!
//! Under FIFO, drivers do so inside `vkQueuePresentKHR` and with no time limit, and a compositor wants no frames of a
//! hidden window. So Fra presents without waiting, and waits here.

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub(super) use elsewhere::FrameCallbacks;
#[cfg(all(unix, not(target_os = "macos")))]
pub(super) use unix::FrameCallbacks;

#[cfg(all(unix, not(target_os = "macos")))]
mod unix {
    use std::time::Instant;

    use raw_window_handle::{RawDisplayHandle, RawWindowHandle};
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use wayland_client::backend::{Backend, ObjectId};
    use wayland_client::protocol::wl_callback::{Event, WlCallback};
    use wayland_client::protocol::wl_surface::WlSurface;
    use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};

    use crate::platform::SurfaceSource;

    /// The callback that has been asked for and has not come.
    struct Awaited(Option<WlCallback>);

    impl Dispatch<WlCallback, ()> for Awaited {
        fn event(awaited: &mut Self, done: &WlCallback, _: Event, (): &(), _: &Connection, _: &QueueHandle<Self>) {
            awaited.0.take_if(|callback| callback == done);
        }
    }

    /// It has a queue of its own, so it needs nobody to pump the window's events, and takes none of them.
    pub struct FrameCallbacks {
        surface: WlSurface,
        awaited: Awaited,
        queue: EventQueue<Awaited>,
        /// Last, since it keeps the others' display alive.
        _source: SurfaceSource,
    }

    impl FrameCallbacks {
        /// None for a window of another system.
        pub fn new(source: &SurfaceSource) -> Option<Self> {
            let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(window)) = source.handles() else {
                return None;
            };
            // SAFETY: these are a `wl_display` and its `wl_surface`, and both outlive `source`.
            let (backend, id) = unsafe {
                (
                    Backend::from_foreign_display(display.display.as_ptr().cast()),
                    ObjectId::from_ptr(WlSurface::interface(), window.surface.as_ptr().cast()),
                )
            };
            let connection = Connection::from_backend(backend);
            let surface = WlSurface::from_id(&connection, id.ok()?).ok()?;
            Some(Self { surface, awaited: Awaited(None), queue: connection.new_event_queue(), _source: source.clone() })
        }

        /// Asks to be told when the frame that is presented next has been used, unless an earlier one still waits.
        pub fn request(&mut self) {
            self.awaited.0.get_or_insert_with(|| self.surface.frame(&self.queue.handle(), ()));
        }

        /// For a frame that may never have reached the compositor.
        pub fn forget(&mut self) {
            self.awaited.0 = None;
        }

        /// Whether the compositor wants a frame by then. A broken connection counts as yes: presenting reports it.
        pub fn wait_until(&mut self, deadline: Instant) -> bool {
            let mut is_last_look = false;
            while self.queue.dispatch_pending(&mut self.awaited).is_ok() && self.awaited.0.is_some() {
                if is_last_look {
                    return false;
                }
                // A full socket is tried again at the next frame.
                let _ = self.queue.flush();
                let Some(reading) = self.queue.prepare_read() else { continue };
                let (socket, left) = (reading.connection_fd(), deadline.saturating_duration_since(Instant::now()));
                let timeout = Timespec { tv_sec: left.as_secs() as _, tv_nsec: left.subsec_nanos() as _ };
                if poll(&mut [PollFd::new(&socket, PollFlags::IN)], Some(&timeout)).is_ok_and(|ready| ready > 0) {
                    // Another thread may have read first, and the next dispatch finds any other failure.
                    let _ = reading.read();
                }
                is_last_look = left.is_zero();
            }
            true
        }
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
mod elsewhere {
    pub enum FrameCallbacks {}

    impl FrameCallbacks {
        pub fn new(_: &crate::platform::SurfaceSource) -> Option<Self> {
            None
        }

        pub fn request(&mut self) {}

        pub fn forget(&mut self) {}

        pub fn wait_until(&mut self, _: std::time::Instant) -> bool {
            match *self {}
        }
    }
}
