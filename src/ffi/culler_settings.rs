//! The CPU culler: its settings, counters and depth buffer.

use std::mem::MaybeUninit;

use safer_ffi::derive_ReprC;

use super::culler::{Culler, DepthRange};
use super::support::*;
use crate::culling::{ClipDepth, Settings, SimdPath};
use crate::error::{Result, Status};

/// An instruction set that the culler can run on. All of them give conservative results.
#[derive_ReprC]
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Simd {
    /// Any processor.
    Portable = 0,
    /// AVX2 with FMA, on x86-64.
    Avx2 = 1,
    /// NEON, on 64-bit Arm.
    Neon = 2,
    /// AVX-512 (VL, DQ and BW), on x86-64.
    Avx512 = 3,
}

/// How a culler works.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CullerSettings {
    /// Set by `fra_culler_settings_init`.
    pub size: u32,
    /// The occlusion buffer's width in pixels, from 1 to 4096. 256 by default.
    pub width: u32,
    /// The occlusion buffer's height in pixels, from 1 to 4096. 144 by default.
    pub height: u32,
    /// How many of the nearest occluders are drawn. 192 by default.
    pub max_occluders: u32,
    /// The length of the adaptive pause in frames. 20 by default.
    pub probe_interval: u32,
    /// The depth range of the matrices that begin frames. 0..1 by default.
    pub depth_range: DepthRange,
    /// The instruction set. By default, the fastest that the processor has.
    pub simd: Simd,
    /// Whether queries test the frustum. On by default.
    pub frustum_culling: bool,
    /// Whether occluders are drawn and queries test them. On by default.
    pub occlusion_culling: bool,
    /// Whether a frame that draws occluders and culls nothing with them starts a pause. On by default.
    pub adaptive: bool,
    /// Says that an orthographic projection has its near plane at depth 1. It is needed only when the
    /// camera's position lies between the two planes: in every other case the matrix tells.
    pub reversed_depth: bool,
}

descriptor!(CullerSettings: depth_range, simd, frustum_culling, occlusion_culling, adaptive, reversed_depth);

impl Default for CullerSettings {
    fn default() -> Self {
        Settings::default().into()
    }
}

impl From<Settings> for CullerSettings {
    fn from(settings: Settings) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            width: settings.width,
            height: settings.height,
            max_occluders: settings.max_occluders,
            probe_interval: settings.probe_interval,
            depth_range: match settings.clip_depth {
                ClipDepth::ZeroToOne => DepthRange::ZeroToOne,
                ClipDepth::MinusOneToOne => DepthRange::MinusOneToOne,
            },
            simd: match settings.simd {
                SimdPath::Portable => Simd::Portable,
                SimdPath::Avx2 => Simd::Avx2,
                SimdPath::Avx512 => Simd::Avx512,
                SimdPath::Neon => Simd::Neon,
            },
            frustum_culling: settings.frustum_culling,
            occlusion_culling: settings.occlusion_culling,
            adaptive: settings.adaptive,
            reversed_depth: settings.reversed_depth,
        }
    }
}

impl From<CullerSettings> for Settings {
    fn from(settings: CullerSettings) -> Self {
        Self {
            width: settings.width,
            height: settings.height,
            max_occluders: settings.max_occluders,
            probe_interval: settings.probe_interval,
            clip_depth: settings.depth_range.into(),
            simd: match settings.simd {
                Simd::Portable => SimdPath::Portable,
                Simd::Avx2 => SimdPath::Avx2,
                Simd::Avx512 => SimdPath::Avx512,
                Simd::Neon => SimdPath::Neon,
            },
            frustum_culling: settings.frustum_culling,
            occlusion_culling: settings.occlusion_culling,
            adaptive: settings.adaptive,
            reversed_depth: settings.reversed_depth,
        }
    }
}

/// The counters of a culler's current frame.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct CullerStats {
    /// Set by `fra_culler_stats_init`.
    pub size: u32,
    /// Occluders that passed the frustum test and joined the queue.
    pub occluders_submitted: u32,
    /// Occluders that were outside the frustum.
    pub occluders_rejected: u32,
    /// The nearest occluders, up to the budget, whether or not they changed the buffer.
    pub occluders_rasterized: u32,
    /// Boxes given to either kind of query.
    pub tested: u32,
    /// Those that were outside the frustum.
    pub frustum_culled: u32,
    /// Those that were behind occluders.
    pub occlusion_culled: u32,
    /// Milliseconds spent choosing and drawing occluders.
    pub rasterize_ms: f32,
    /// Whether the adaptive pause covers this frame.
    pub occlusion_skipped: bool,
    /// Zero.
    pub reserved: [u8; 3],
}

descriptor!(CullerStats);

/// The body of every setter.
unsafe fn change(call: &str, culler: *mut Culler, edit: impl FnOnce(&mut Settings) -> Result<()>) -> Status {
    guard(call, || {
        // SAFETY: the caller's promise.
        let system = &mut unsafe { owner_mut("culler", culler) }?.system;
        let mut settings = system.settings();
        edit(&mut settings)?;
        Ok(system.set_settings(&settings)?)
    })
}

/// Fills a culler's settings with the defaults. `size` is `sizeof *settings`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_settings_init(settings: *mut CullerSettings, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_culler_settings_init", settings, size) }
}

/// Copies the settings out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_get_settings(culler: *const Culler, out_settings: *mut CullerSettings) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_get_settings", || unsafe {
        out_struct("out_settings", out_settings)?.write(owner("culler", culler)?.system.settings().into());
        Ok(())
    })
}

/// Replaces every setting. The depth conventions apply from the next frame, and the rest at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_set_settings(culler: *mut Culler, settings: *const CullerSettings) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { change("fra_culler_set_settings", culler, |old| read("settings", settings).map(|new| *old = new.into())) }
}

/// Switches the frustum test of queries on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_set_frustum_culling(culler: *mut Culler, enabled: MaybeUninit<bool>) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        change("fra_culler_set_frustum_culling", culler, |settings| {
            settings.frustum_culling = checked("enabled", enabled)?;
            Ok(())
        })
    }
}

/// Switches drawing and testing occluders on or off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_set_occlusion_culling(culler: *mut Culler, enabled: MaybeUninit<bool>) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        change("fra_culler_set_occlusion_culling", culler, |settings| {
            settings.occlusion_culling = checked("enabled", enabled)?;
            Ok(())
        })
    }
}

/// Sizes the occlusion buffer, from 1 to 4096 pixels each way. A new size empties it, so queries test
/// the frustum alone until it is drawn again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_set_buffer_size(culler: *mut Culler, width: u32, height: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        change("fra_culler_set_buffer_size", culler, |settings| {
            (settings.width, settings.height) = (width, height);
            Ok(())
        })
    }
}

/// Sets how many of the nearest occluders are drawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_set_max_occluders(culler: *mut Culler, max_occluders: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        change("fra_culler_set_max_occluders", culler, |settings| {
            settings.max_occluders = max_occluders;
            Ok(())
        })
    }
}

/// When enabled, a frame that draws occluders and culls nothing with them is followed by
/// `probe_interval` frames that test the frustum alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_set_adaptive(
    culler: *mut Culler,
    enabled: MaybeUninit<bool>,
    probe_interval: u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        change("fra_culler_set_adaptive", culler, |settings| {
            (settings.adaptive, settings.probe_interval) = (checked("enabled", enabled)?, probe_interval);
            Ok(())
        })
    }
}

/// Prepares a struct for `fra_culler_get_stats`. `size` is `sizeof *stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_stats_init(stats: *mut CullerStats, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_culler_stats_init", stats, size) }
}

/// The counters of this frame so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_get_stats(culler: *const Culler, out_stats: *mut CullerStats) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_get_stats", || unsafe {
        let stats = owner("culler", culler)?.system.stats();
        out_struct("out_stats", out_stats)?.write(CullerStats {
            occluders_submitted: stats.occluders_submitted,
            occluders_rejected: stats.occluders_rejected,
            occluders_rasterized: stats.occluders_rasterized,
            tested: stats.tested,
            frustum_culled: stats.frustum_culled,
            occlusion_culled: stats.occlusion_culled,
            rasterize_ms: stats.rasterize_ms,
            occlusion_skipped: stats.occlusion_skipped,
            ..Default::default()
        });
        Ok(())
    })
}

/// The occlusion buffer as clip depths, for debugging: width * height floats, the top row first. A pixel
/// that no occluder covers has the far plane's depth. The culler owns them, until this call is made
/// again or the culler is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_get_depth_buffer(
    culler: *mut Culler,
    out_depths: *mut *const f32,
    out_width: *mut u32,
    out_height: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_get_depth_buffer", || unsafe {
        let (system, out_depths) = (&mut owner_mut("culler", culler)?.system, out("out_depths", out_depths)?);
        let (out_width, out_height) = (out("out_width", out_width)?, out("out_height", out_height)?);
        out_depths.write(system.depth_buffer().as_ptr());
        out_width.write(system.settings().width);
        out_height.write(system.settings().height);
        Ok(())
    })
}
