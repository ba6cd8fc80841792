//! Windows that the host owns.

use std::ffi::c_void;
use std::num::{NonZeroIsize, NonZeroU32};
use std::ptr::NonNull;

use raw_window_handle::{
    AppKitDisplayHandle, AppKitWindowHandle, RawDisplayHandle, RawWindowHandle, WaylandDisplayHandle,
    WaylandWindowHandle, Win32WindowHandle, WindowsDisplayHandle, XcbDisplayHandle, XcbWindowHandle, XlibDisplayHandle,
    XlibWindowHandle,
};
use safer_ffi::derive_ReprC;

use super::support::*;
use crate::HostWindow;
use crate::error::{Result, Status, error};

impl HostWindow {
    /// A window by its Xlib, XCB, Wayland, Win32 or AppKit handles.
    ///
    /// # Safety
    /// The window and its display must outlive every renderer that is made for it, and be usable from the
    /// threads that call those renderers.
    pub unsafe fn from_raw(display: RawDisplayHandle, window: RawWindowHandle) -> Self {
        Self { display, window }
    }
}

// SAFETY: Fra only hands the handles to Vulkan, on threads that whoever made the value vouched for.
unsafe impl Send for HostWindow {}
// SAFETY: as for `Send`, and the value never changes.
unsafe impl Sync for HostWindow {}

/// The interface that a host's window was made with.
#[derive_ReprC]
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum WindowSystem {
    /// `display` is a `Display*`, and `window_id` a `Window`.
    #[default]
    Xlib = 0,
    /// `display` is an `xcb_connection_t*`, and `window_id` an `xcb_window_t`.
    Xcb = 1,
    /// `display` is a `wl_display*`, and `window` a `wl_surface*`.
    Wayland = 2,
    /// `display` is an `HINSTANCE`, and `window` an `HWND`.
    Win32 = 3,
    /// `window` is an `NSView*`, which gets a Metal layer. `display` is not used.
    AppKit = 4,
}

/// A window that the host owns. It and its display must outlive the renderer that draws into it.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct HostWindowDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// What the handles are.
    pub system: WindowSystem,
    /// The connection to the window system.
    pub display: *mut c_void,
    /// The window, where it is a pointer.
    pub window: *mut c_void,
    /// The window, where it is a number.
    pub window_id: u64,
}

descriptor!(HostWindowDesc: system);

/// Readies the description of a host's window. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_host_window_desc_init(desc: *mut HostWindowDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_host_window_desc_init", desc, size) }
}

/// The window that a C host describes, and vouches for.
pub(super) unsafe fn read_host_window(name: &str, pointer: *const HostWindowDesc) -> Result<HostWindow> {
    // SAFETY: the caller's promise.
    let desc = unsafe { read(name, pointer) }?;
    let display = NonNull::new(desc.display).ok_or_else(|| error!(InvalidArgument, "{name}: display is null"));
    let window = NonNull::new(desc.window).ok_or_else(|| error!(InvalidArgument, "{name}: window is null"));
    let id = u32::try_from(desc.window_id).ok().and_then(NonZeroU32::new);
    let id =
        id.ok_or_else(|| error!(InvalidArgument, "{name}: window_id is {}, which is no X11 window", desc.window_id));
    let (display, window) = match desc.system {
        WindowSystem::Xlib => (
            XlibDisplayHandle::new(Some(display?), 0).into(),
            XlibWindowHandle::new(id?.get() as std::ffi::c_ulong).into(),
        ),
        WindowSystem::Xcb => (XcbDisplayHandle::new(Some(display?), 0).into(), XcbWindowHandle::new(id?).into()),
        WindowSystem::Wayland => (WaylandDisplayHandle::new(display?).into(), WaylandWindowHandle::new(window?).into()),
        WindowSystem::Win32 => {
            let number = |pointer: NonNull<c_void>| -> NonZeroIsize { pointer.expose_provenance().cast_signed() };
            let mut handle = Win32WindowHandle::new(number(window?));
            handle.hinstance = Some(number(display?));
            (WindowsDisplayHandle::new().into(), handle.into())
        }
        WindowSystem::AppKit => (AppKitDisplayHandle::new().into(), AppKitWindowHandle::new(window?).into()),
    };
    Ok(HostWindow { display, window })
}
