//! The engine.

use std::ffi::c_char;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::Status;
use crate::{Engine, EngineOptions};

/// How to make an engine.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EngineDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The most samples of anisotropic filtering, from 1 (none) to 16. 8 by default.
    pub anisotropy: u32,
    /// Part of a device's name in any letter case, or its index. With null, the environment's
    /// `FRA_DEVICE` is used, and without that, the best device.
    pub device: *const c_char,
    /// Where compiled pipelines and models' processed meshes and textures are kept between runs. Null is `fra` in the
    /// user's cache folder, and "" is nowhere.
    pub cache_folder: *const c_char,
    /// Turns on the Khronos validation layer with its synchronization checks, or fails without it.
    pub validation: bool,
    /// Whether to turn on ray tracing where the device has it. True by default.
    pub ray_tracing: bool,
    /// Whether models' textures stay as their files have them, and are not compressed. False by default.
    pub exact_textures: bool,
    /// Must be zero.
    pub reserved: [u8; 5],
    /// The most that meshes and textures take in the cache folder. 4 GiB by default.
    pub cache_bytes: u64,
}

impl Default for EngineDesc {
    fn default() -> Self {
        let (EngineOptions { anisotropy, validation, ray_tracing, exact_textures, cache_bytes, .. }, null) =
            (EngineOptions::default(), std::ptr::null());
        Self {
            size: size_of::<Self>() as u32,
            anisotropy,
            device: null,
            cache_folder: null,
            validation,
            ray_tracing,
            exact_textures,
            reserved: [0; 5],
            cache_bytes,
        }
    }
}

/// What an engine's device is and can do, and what the engine holds now.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EngineInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Whether the device is a CPU that stands in for a GPU.
    pub software: bool,
    /// Whether the driver traces rays. Without that, compute shaders do.
    pub ray_tracing: bool,
    /// Whether BC textures can be used.
    pub bc_textures: bool,
    /// Zero.
    pub reserved: [u8; 1],
    /// The bytes of Vulkan memory that the engine and its renderers hold.
    pub memory_bytes: u64,
    /// How many errors and warnings the validation layer has reported. Their texts are in the log.
    pub validation_errors: u64,
    /// The device's name, as the driver gives it. It is valid for as long as the engine's pointer is.
    pub device_name: *const c_char,
}

impl Default for EngineInfo {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            software: false,
            ray_tracing: false,
            bc_textures: false,
            reserved: [0],
            memory_bytes: 0,
            validation_errors: 0,
            device_name: c"".as_ptr(),
        }
    }
}

descriptor!(EngineDesc: validation, ray_tracing, exact_textures; reserved);
descriptor!(EngineInfo);

/// Fills an engine's description with the defaults. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_desc_init(desc: *mut EngineDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_engine_desc_init", desc, size) }
}

/// Readies the struct that `fra_engine_get_info` fills. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_info_init(info: *mut EngineInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_engine_info_init", info, size) }
}

/// Opens a Vulkan device, with pools for meshes, textures and materials. `desc` may be null for the
/// defaults. Any thread may call an engine's functions, also while frames are being rendered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create(desc: *const EngineDesc, out_engine: *mut *mut Engine) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create", || unsafe {
        let (desc, out_engine) = (read_or_default("desc", desc)?, out("out_engine", out_engine)?);
        let options = EngineOptions {
            device: optional_text("device", desc.device)?.map(str::to_owned),
            validation: desc.validation,
            ray_tracing: desc.ray_tracing,
            anisotropy: desc.anisotropy,
            exact_textures: desc.exact_textures,
            cache_bytes: desc.cache_bytes,
            cache_folder: match optional_text("cache_folder", desc.cache_folder)? {
                None => EngineOptions::default().cache_folder,
                Some(folder) => (!folder.is_empty()).then(|| folder.into()),
            },
        };
        out_engine.write(give(Engine::new(&options)?));
        Ok(())
    })
}

/// Lets go of an engine. The device is closed once its renderers and uploaded models are gone too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_destroy(engine: *mut Engine) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_engine_destroy", engine) }
}

/// What the device is and can do, and what the engine holds now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_get_info(engine: *const Engine, out_info: *mut EngineInfo) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_get_info", || unsafe {
        let engine = owner("engine", engine)?;
        let device = engine.info();
        out_struct("out_info", out_info)?.write(EngineInfo {
            software: device.software,
            ray_tracing: device.ray_tracing,
            bc_textures: device.bc_textures,
            memory_bytes: engine.memory_bytes(),
            validation_errors: engine.validation_errors(),
            device_name: engine.gpu().device_name().as_ptr(),
            ..EngineInfo::default()
        });
        Ok(())
    })
}

/// Sets the most bytes that textures may take on the device. With 0, the default, that is what the device reports to be
/// free. Past it, frames drop the finest mip levels of what they see least, and bring them back when needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_set_texture_budget(engine: *mut Engine, bytes: u64) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_set_texture_budget", || unsafe { owner("engine", engine).map(|it| it.set_texture_budget(bytes)) })
}

/// Waits until the GPU has done all that it was given, and frees what has been destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_wait_idle(engine: *mut Engine) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_wait_idle", || unsafe { owner("engine", engine)?.wait_idle() })
}
