//! The process's one event loop. It is made with the first window, and belongs to that thread.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use glam::Vec2;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::WindowId;

use super::native::{OpenWindow, without_source_line};
use super::options::WindowOptions;
use super::system;
use crate::error::{Error, Result, error};

/// Whether the loop was made, or why not: winit allows no second try.
static STARTED: OnceLock<Result<()>> = OnceLock::new();

thread_local! {
    // Never dropped, since windows and their surfaces may outlive the thread's locals.
    static LOOP: ManuallyDrop<RefCell<Option<Loop>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

struct Loop {
    native: EventLoop<()>,
    router: Router,
}

/// Sends each event to its own window. Windows can only be made while the loop runs, so it does that too.
#[derive(Default)]
struct Router {
    windows: Vec<Weak<OpenWindow>>,
    to_open: Option<WindowOptions>,
    opened: Option<Result<Arc<OpenWindow>>>,
}

impl Router {
    fn windows(&self) -> impl Iterator<Item = Arc<OpenWindow>> {
        self.windows.iter().filter_map(Weak::upgrade)
    }
}

impl ApplicationHandler for Router {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if let Some(window) = self.windows().find(|window| window.id == id) {
            window.handle(&event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event {
            self.windows().for_each(|window| window.raw_motion(Vec2::new(x as f32, y as f32)));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.windows.retain(|window| window.strong_count() > 0);
        self.windows().for_each(|window| window.watch_minimized());
        if let Some(options) = self.to_open.take() {
            let window = OpenWindow::new(event_loop, options).map(Arc::new);
            self.windows.extend(window.as_ref().ok().map(Arc::downgrade));
            self.opened = Some(window);
        }
    }
}

impl Loop {
    fn start() -> Result<()> {
        // winit panics when a library that it opens at run time, such as libxkbcommon-x11, is missing.
        let built = std::panic::catch_unwind(|| system::prepare(&mut EventLoop::builder()).build());
        let native = built
            .map_err(|panic| {
                panic.downcast::<String>().map_or_else(|_| "the window system failed".into(), |text| *text)
            })
            .and_then(|built| built.map_err(|cause| without_source_line(&cause)))
            .map_err(|cause| error!(System, "cannot connect to the display: {cause}"))?;
        LOOP.with(|slot| slot.replace(Some(Self { native, router: Router::default() })));
        Ok(())
    }

    fn pump(&mut self, timeout: Duration) -> Result<()> {
        if let PumpStatus::Exit(_) = self.native.pump_app_events(Some(timeout), &mut self.router) {
            self.router.windows().for_each(|window| window.lose());
            return Err(error!(System, "the connection to the display is lost"));
        }
        Ok(())
    }
}

fn with_loop<T>(body: impl FnOnce(&mut Loop) -> Result<T>) -> Result<T> {
    LOOP.with(|slot| {
        let wrong_thread =
            || error!(InvalidState, "windows are opened and pumped only on the thread that opened the first one");
        body(slot.borrow_mut().as_mut().ok_or_else(wrong_thread)?)
    })
}

pub(super) fn open(options: &WindowOptions) -> Result<Arc<OpenWindow>> {
    if STARTED.get().is_none() {
        system::check_display()?;
    }
    STARTED.get_or_init(Loop::start).as_ref().map_err(Error::clone)?;
    with_loop(|event_loop| {
        event_loop.router.to_open = Some(options.clone());
        event_loop.pump(Duration::ZERO)?;
        event_loop.router.opened.take().unwrap_or_else(|| Err(error!(System, "the event loop did not run")))
    })
}

/// Moves what has happened into the queue of each window, without waiting. Call it once a frame, on the
/// thread that opened the first window. Until one is opened it does nothing.
pub fn pump_events() -> Result<()> {
    wait_events(Duration::ZERO)
}

/// As [`pump_events`], but first sleeps until something happens, for at most `timeout`.
pub fn wait_events(timeout: Duration) -> Result<()> {
    match STARTED.get() {
        Some(Ok(())) => with_loop(|event_loop| event_loop.pump(timeout)),
        _ => Ok(()),
    }
}
