//! Fonts, and paragraphs that are set in them.

use std::ffi::{c_char, c_void};

use glam::Vec2;

use super::support::*;
use crate::error::Status;
use crate::{Engine, FontId, Renderer, TextStyle};

descriptor!(TextStyle: align; reserved);

/// Fills a style with the defaults. `size` is `sizeof *style`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_text_style_init(style: *mut TextStyle, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_text_style_init", style, size) }
}

/// Adds a TrueType or OpenType font, or the first of a collection. It also stands in for what other fonts lack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_font_from_file(
    engine: *mut Engine,
    path: *const c_char,
    out_id: *mut FontId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_font_from_file", || unsafe {
        out("out_id", out_id)?
            .write(owner("engine", engine)?.create_font_from_file(super::support::path("path", path)?)?);
        Ok(())
    })
}

/// As `fra_engine_create_font_from_file`, from the `byte_count` bytes of such a file. They are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_font_from_memory(
    engine: *mut Engine,
    bytes: *const c_void,
    byte_count: usize,
    out_id: *mut FontId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_font_from_memory", || unsafe {
        out("out_id", out_id)?.write(owner("engine", engine)?.create_font_from_memory(slice(
            "bytes",
            bytes.cast(),
            byte_count,
        )?)?);
        Ok(())
    })
}

/// Frees a font.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_destroy_font(engine: *mut Engine, id: FontId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_destroy_font", || unsafe { owner("engine", engine)?.destroy_font(id) })
}

/// The width of a paragraph's longest line, and the height of all. `style` may be null for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_measure_paragraph(
    engine: *const Engine,
    style: *const TextStyle,
    string: *const c_char,
    out_width: *mut f32,
    out_height: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_measure_paragraph", || unsafe {
        let (out_width, out_height) = (out("out_width", out_width)?, out("out_height", out_height)?);
        let size =
            owner("engine", engine)?.measure_paragraph(&read_or_default("style", style)?, text("string", string)?)?;
        out_width.write(size.x);
        out_height.write(size.y);
        Ok(())
    })
}

/// Adds text that is shaped and wrapped in one of the engine's fonts to the 2D overlay. `x` and `y` are its top left
/// corner. `style` may be null for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_paragraph(
    renderer: *mut Renderer,
    x: f32,
    y: f32,
    style: *const TextStyle,
    string: *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_draw_paragraph", || unsafe {
        owner_mut("renderer", renderer)?.draw().paragraph(
            Vec2::new(x, y),
            &read_or_default("style", style)?,
            text("string", string)?,
        )
    })
}

/// Multiplies the positions and sizes in pixels of all that is drawn from now on, except triangles, by up to 64. With
/// 0, that follows the display that one of Fra's windows is on. It starts at 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_overlay_scale(renderer: *mut Renderer, scale: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_overlay_scale", || unsafe { owner_mut("renderer", renderer)?.set_overlay_scale(scale) })
}

/// The pixels that one unit of the overlay has now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_overlay_scale(renderer: *const Renderer, out_scale: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_overlay_scale", || unsafe {
        out("out_scale", out_scale)?.write(owner("renderer", renderer)?.overlay_scale());
        Ok(())
    })
}
