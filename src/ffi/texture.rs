//! The pool of textures.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::Status;
use crate::{ColorSpace, Engine, TextureData, TextureFormat, TextureId, TextureKind, TextureRegion};

/// How the texels of a texture lie in memory: top row first, with no padding.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TextureDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// 8-bit RGBA by default.
    pub format: TextureFormat,
    /// sRGB by default.
    pub color_space: ColorSpace,
    /// The mip levels that are given, largest first, or 0, the default, for one from which Fra makes the
    /// rest. Compressed textures keep the levels that they come with.
    pub mip_levels: u32,
    /// Flat by default. Each level has all its layers, faces or slices, one after the other.
    pub kind: TextureKind,
    /// The layers of an array, or the slices of a volume. 1 by default, as it must be for the other kinds.
    pub depth: u32,
}

impl Default for TextureDesc {
    fn default() -> Self {
        let TextureData { width, height, format, color_space, mip_levels, kind, depth, .. } = TextureData::default();
        Self { size: size_of::<Self>() as u32, width, height, format, color_space, mip_levels, kind, depth }
    }
}

descriptor!(TextureDesc: format, color_space, kind);
descriptor!(TextureRegion);

/// Fills a texture's description with the defaults. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_texture_desc_init(desc: *mut TextureDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_texture_desc_init", desc, size) }
}

/// Adds a texture to the pool. `byte_count` must be exactly what `desc` describes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_texture(
    engine: *mut Engine,
    desc: *const TextureDesc,
    bytes: *const c_void,
    byte_count: usize,
    out_texture: *mut TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_texture", || unsafe {
        let TextureDesc { width, height, format, color_space, mip_levels, kind, depth, .. } = read("desc", desc)?;
        let texture = TextureData {
            width,
            height,
            format,
            color_space,
            mip_levels,
            kind,
            depth,
            bytes: slice("bytes", bytes.cast(), byte_count)?,
        };
        out("out_texture", out_texture)?.write(owner("engine", engine)?.create_texture(&texture)?);
        Ok(())
    })
}

/// Adds a texture from a PNG, JPEG, WebP, KTX2 or DDS file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_texture_from_file(
    engine: *mut Engine,
    path: *const c_char,
    color_space: MaybeUninit<ColorSpace>,
    out_texture: *mut TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_texture_from_file", || unsafe {
        let (path, color_space) = (self::path("path", path)?, checked("color_space", color_space)?);
        out("out_texture", out_texture)?.write(owner("engine", engine)?.create_texture_from_file(path, color_space)?);
        Ok(())
    })
}

/// Adds a texture from the bytes of a PNG, JPEG, WebP, KTX2 or DDS file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_texture_from_memory(
    engine: *mut Engine,
    bytes: *const c_void,
    byte_count: usize,
    color_space: MaybeUninit<ColorSpace>,
    out_texture: *mut TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_texture_from_memory", || unsafe {
        let (bytes, color_space) = (slice("bytes", bytes.cast(), byte_count)?, checked("color_space", color_space)?);
        out("out_texture", out_texture)?
            .write(owner("engine", engine)?.create_texture_from_memory(bytes, color_space)?);
        Ok(())
    })
}

/// The width and height of a texture's largest level, in texels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_get_texture_size(
    engine: *const Engine,
    texture: TextureId,
    out_width: *mut u32,
    out_height: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_get_texture_size", || unsafe {
        let (out_width, out_height) = (out("out_width", out_width)?, out("out_height", out_height)?);
        let (width, height) = owner("engine", engine)?.texture_size(texture)?;
        out_width.write(width);
        out_height.write(height);
        Ok(())
    })
}

/// Frees a texture, and takes it out of the materials that use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_destroy_texture(engine: *mut Engine, texture: TextureId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_destroy_texture", || unsafe { owner("engine", engine)?.destroy_texture(texture) })
}

/// Fills a region with the defaults, which are the whole texture. `size` is `sizeof *region`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_texture_region_init(region: *mut TextureRegion, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_texture_region_init", region, size) }
}

/// Replaces a region of an uncompressed texture's largest level with tightly packed texels in its own format, for the
/// frames that end from now on. Its other levels are made again. `region` may be null, for all of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_update_texture(
    engine: *mut Engine,
    texture: TextureId,
    region: *const TextureRegion,
    bytes: *const c_void,
    byte_count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_update_texture", || unsafe {
        let (region, bytes) = (read_or_default("region", region)?, slice("bytes", bytes.cast(), byte_count)?);
        owner("engine", engine)?.update_texture(texture, &region, bytes)
    })
}

/// Adds a .cube file as a volume texture, for the `color_table` of a renderer's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_color_table_from_file(
    engine: *mut Engine,
    path: *const c_char,
    out_id: *mut TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_color_table_from_file", || unsafe {
        out("out_id", out_id)?
            .write(owner("engine", engine)?.create_color_table_from_file(super::support::path("path", path)?)?);
        Ok(())
    })
}

/// As `fra_engine_create_color_table_from_file`, from the `byte_count` bytes of such a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_color_table_from_memory(
    engine: *mut Engine,
    bytes: *const c_void,
    byte_count: usize,
    out_id: *mut TextureId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_color_table_from_memory", || unsafe {
        out("out_id", out_id)?.write(owner("engine", engine)?.create_color_table_from_memory(slice(
            "bytes",
            bytes.cast(),
            byte_count,
        )?)?);
        Ok(())
    })
}
