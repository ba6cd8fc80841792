//! What a frame draws over its picture, the crosshair and the selection outline.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use glam::Vec2;

use super::support::*;
use crate::error::{Result, Status};
use crate::{
    Billboard, DrawList, HealthBar, InstanceId, Label, LineStyle, OverlayImage, OverlayVertex, Renderer, TriangleBatch,
};

descriptor!(Billboard: align, additive, on_top, pixelated; reserved);
descriptor!(HealthBar: align, on_top; reserved);
descriptor!(Label: align, in_pixels, additive, on_top; reserved);
descriptor!(LineStyle: on_top; reserved);
descriptor!(OverlayImage: additive, pixelated; reserved);
descriptor!(TriangleBatch);

/// Fills a billboard with the defaults. `size` is `sizeof *billboard`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_billboard_init(billboard: *mut Billboard, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_billboard_init", billboard, size) }
}

/// Fills a health bar with the defaults. `size` is `sizeof *bar`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_health_bar_init(bar: *mut HealthBar, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_health_bar_init", bar, size) }
}

/// Fills a label with the defaults. `size` is `sizeof *label`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_label_init(label: *mut Label, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_label_init", label, size) }
}

/// Fills a line style with the defaults. `size` is `sizeof *style`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_line_style_init(style: *mut LineStyle, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_line_style_init", style, size) }
}

/// Fills an image with the defaults. `size` is `sizeof *image`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_overlay_image_init(image: *mut OverlayImage, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_overlay_image_init", image, size) }
}

/// Fills a batch with the defaults. `size` is `sizeof *batch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_triangle_batch_init(batch: *mut TriangleBatch, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_triangle_batch_init", batch, size) }
}

/// The body of every call that changes a renderer's draw list.
unsafe fn draw(call: &str, renderer: *mut Renderer, body: impl FnOnce(&mut DrawList) -> Result<()>) -> Status {
    // SAFETY: the caller's promise.
    guard(call, || body(unsafe { owner_mut("renderer", renderer) }?.draw()))
}

/// Fills a rectangle of the 2D overlay, in pixels from the top left. `color` is 4 floats, linear with straight alpha.
///
/// As with every `fra_renderer_draw_` call, it is drawn over the finished picture of the next frame whose scene ends.
/// The 2D overlay is drawn in the order of the calls, over the things in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_rect(
    renderer: *mut Renderer,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
    color: *const f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_rect", renderer, |list| {
            list.rect(Vec2::new(x, y), Vec2::new(width, height), floats("color", color)?)
        })
    }
}

/// Adds a textured rectangle to the 2D overlay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_image(renderer: *mut Renderer, image: *const OverlayImage) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { draw("fra_renderer_draw_image", renderer, |list| list.image(&read("image", image)?)) }
}

/// Adds `count` textured rectangles to the 2D overlay, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_images(
    renderer: *mut Renderer,
    images: *const OverlayImage,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_images", renderer, |list| {
            list.add_all("images", read_each("images", images, count)?, |list, image| list.image(&image))
        })
    }
}

/// Adds an anti-aliased line to the 2D overlay, in pixels. A pixel's centre lies at a half. `color` is 4 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_line(
    renderer: *mut Renderer,
    from_x: f32,
    from_y: f32,
    to_x: f32,
    to_y: f32,
    width: f32,
    color: *const f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_line", renderer, |list| {
            list.line(Vec2::new(from_x, from_y), Vec2::new(to_x, to_y), width, floats("color", color)?)
        })
    }
}

/// Adds text in the built-in monospace font to the 2D overlay. `x` and `y` are the top left corner of its first cell,
/// and `font_size` is in pixels. `color` is 4 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_text(
    renderer: *mut Renderer,
    x: f32,
    y: f32,
    font_size: f32,
    color: *const f32,
    string: *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_text", renderer, |list| {
            list.text(Vec2::new(x, y), font_size, floats("color", color)?, text("string", string)?)
        })
    }
}

/// Adds indexed triangles of either winding to the 2D overlay: all of the batches, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_triangles(
    renderer: *mut Renderer,
    vertices: *const OverlayVertex,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    batches: *const TriangleBatch,
    batch_count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_triangles", renderer, |list| {
            list.triangles_from(
                slice("vertices", vertices, vertex_count)?,
                slice("indices", indices, index_count)?,
                read_each("batches", batches, batch_count)?,
            )
        })
    }
}

/// As `fra_renderer_draw_triangles`, with the 16-bit indices that Dear ImGui has by default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_triangles16(
    renderer: *mut Renderer,
    vertices: *const OverlayVertex,
    vertex_count: usize,
    indices: *const u16,
    index_count: usize,
    batches: *const TriangleBatch,
    batch_count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_triangles16", renderer, |list| {
            list.triangles_from(
                slice("vertices", vertices, vertex_count)?,
                slice("indices", indices, index_count)?,
                read_each("batches", batches, batch_count)?,
            )
        })
    }
}

/// Keeps the 2D things that follow in this frame inside a rectangle, in pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_set_clip(
    renderer: *mut Renderer,
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_set_clip", renderer, |list| {
            list.set_clip(Some((Vec2::new(left, top), Vec2::new(right, bottom))))
        })
    }
}

/// Lets the 2D things that follow go anywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_reset_clip(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { draw("fra_renderer_draw_reset_clip", renderer, |list| list.set_clip(None)) }
}

/// Adds a quad in the world that faces the camera. Things in the world are sorted from far to near.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_billboard(renderer: *mut Renderer, billboard: *const Billboard) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { draw("fra_renderer_draw_billboard", renderer, |list| list.billboard(&read("billboard", billboard)?)) }
}

/// Adds `count` quads in the world, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_billboards(
    renderer: *mut Renderer,
    billboards: *const Billboard,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_billboards", renderer, |list| {
            list.add_all("billboards", read_each("billboards", billboards, count)?, |list, it| list.billboard(&it))
        })
    }
}

/// Adds a bar in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_health_bar(renderer: *mut Renderer, bar: *const HealthBar) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { draw("fra_renderer_draw_health_bar", renderer, |list| list.health_bar(&read("bar", bar)?)) }
}

/// Adds text in the world. Each of its lines is centred.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_label(
    renderer: *mut Renderer,
    label: *const Label,
    string: *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_label", renderer, |list| list.label(&read("label", label)?, text("string", string)?))
    }
}

/// Adds an anti-aliased line in the world. `from` and `to` are 3 floats each. `style` may be null for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_world_line(
    renderer: *mut Renderer,
    from: *const f32,
    to: *const f32,
    style: *const LineStyle,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_world_line", renderer, |list| {
            list.world_line(vec3("from", from)?, vec3("to", to)?, &read_or_default("style", style)?)
        })
    }
}

/// Adds `count` lines in the world, or none. `points` is 6 floats for each line: its two ends. `style` may be null
/// for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_world_lines(
    renderer: *mut Renderer,
    points: *const f32,
    count: usize,
    style: *const LineStyle,
) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_world_lines", renderer, |list| {
            list.world_lines(slice("points", points.cast(), count)?, &read_or_default("style", style)?)
        })
    }
}

/// Forgets all that this frame has been given to draw, and the clip rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_draw_clear(renderer: *mut Renderer) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe {
        draw("fra_renderer_draw_clear", renderer, |list| {
            list.clear();
            Ok(())
        })
    }
}

/// Shows or hides a cross at the centre of the picture, until it is called again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_crosshair(renderer: *mut Renderer, visible: MaybeUninit<bool>) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_crosshair", || unsafe {
        owner_mut("renderer", renderer)?.set_crosshair(checked("visible", visible)?);
        Ok(())
    })
}

/// Draws an outline around what can be seen of `count` instances, until it is called again. An id that is not in the
/// scene, or no longer, outlines nothing. `color` is 4 floats, linear with straight alpha.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_outline(
    renderer: *mut Renderer,
    ids: *const InstanceId,
    count: usize,
    color: *const f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_outline", || unsafe {
        owner_mut("renderer", renderer)?.set_outline(slice("ids", ids, count)?, floats("color", color)?)
    })
}

/// The size of one cell of text in whole pixels: about 0.6 and 1.2 times `font_size`. Box-drawing and block characters
/// fill a cell exactly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_text_get_cell_size(font_size: f32, out_width: *mut f32, out_height: *mut f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_text_get_cell_size", || unsafe { write_size(crate::text_cell_size(font_size)?, out_width, out_height) })
}

/// The size of the cells that a string takes, in pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_text_get_size(
    font_size: f32,
    string: *const c_char,
    out_width: *mut f32,
    out_height: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_text_get_size", || unsafe {
        write_size(crate::text_size(font_size, text("string", string)?)?, out_width, out_height)
    })
}

unsafe fn write_size(size: Vec2, out_width: *mut f32, out_height: *mut f32) -> Result<()> {
    check_pointer("out_height", out_height)?;
    // SAFETY: the caller's promise.
    unsafe {
        out("out_width", out_width)?.write(size.x);
        out("out_height", out_height)?.write(size.y);
    }
    Ok(())
}
