//! A renderer's settings and figures.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::support::*;
use crate::error::{Status, error};
use crate::{FrameStats, Quality, RenderSettings, Renderer, RendererKind};

descriptor!(RenderSettings: renderer, tone_mapping, background, ssao_quality, taa_quality, bloom_quality, rasterizer, vsync, auto_exposure, accumulate, physical, frustum_culling, occlusion_culling, cache_shadows, denoise, gi_shadows, reflections_in_refraction, lighting_quality, shown_light, display_colors; reserved, reserved_end);
descriptor!(FrameStats);

/// Fills settings with the defaults. `size` is `sizeof *settings`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_render_settings_init(settings: *mut RenderSettings, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_render_settings_init", settings, size) }
}

/// Sets the shadows' resolution, cascades, budgets and taps in `settings` from a preset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_render_settings_set_shadow_quality(
    settings: *mut RenderSettings,
    quality: MaybeUninit<Quality>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_render_settings_set_shadow_quality", || unsafe {
        let mut changed = read("settings", settings)?;
        changed.set_shadow_quality(checked("quality", quality)?);
        out_struct("settings", settings)?.write(changed);
        Ok(())
    })
}

/// Sets `lighting_quality` in `settings`. Turning it off also gives an `ambient` of 0 a little light, which turning it on
/// takes away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_render_settings_set_lighting_quality(
    settings: *mut RenderSettings,
    quality: MaybeUninit<Quality>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_render_settings_set_lighting_quality", || unsafe {
        let mut changed = read("settings", settings)?;
        changed.set_lighting_quality(checked("quality", quality)?);
        out_struct("settings", settings)?.write(changed);
        Ok(())
    })
}

/// Copies the settings out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_settings(
    renderer: *const Renderer,
    out_settings: *mut RenderSettings,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_settings", || unsafe {
        out_struct("out_settings", out_settings)?.write(owner("renderer", renderer)?.settings());
        Ok(())
    })
}

/// Replaces the settings, from the next `fra_renderer_end_scene` on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_settings(renderer: *mut Renderer, settings: *const RenderSettings) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_settings", || unsafe {
        owner_mut("renderer", renderer)?.set_settings(&read("settings", settings)?)
    })
}

/// Switches between the rasterizer and the ray tracer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_kind(renderer: *mut Renderer, kind: MaybeUninit<RendererKind>) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_kind", || unsafe { owner_mut("renderer", renderer)?.set_kind(checked("kind", kind)?) })
}

/// Makes every frame count as so many seconds, or with 0, the default, as the time that it really took.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_time_step(renderer: *mut Renderer, seconds: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_time_step", || unsafe { owner_mut("renderer", renderer)?.set_time_step(seconds) })
}

/// Sets the time that materials' shaders get in the next frame. It starts at 0, and goes on by each frame's time step,
/// unless frames are accumulated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_time(renderer: *mut Renderer, seconds: f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_time", || unsafe { owner_mut("renderer", renderer)?.set_time(seconds) })
}

/// Readies the struct that `fra_renderer_get_stats` fills. `size` is `sizeof *stats`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_frame_stats_init(stats: *mut FrameStats, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_frame_stats_init", stats, size) }
}

/// Figures of the recent frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_stats(renderer: *const Renderer, out_stats: *mut FrameStats) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_stats", || unsafe {
        out_struct("out_stats", out_stats)?.write(owner("renderer", renderer)?.stats());
        Ok(())
    })
}

/// The number of stages of the renderer in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_stage_count(renderer: *const Renderer, out_count: *mut usize) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_stage_count", || unsafe {
        out("out_count", out_count)?.write(owner("renderer", renderer)?.stages().count());
        Ok(())
    })
}

/// A stage's name, which is valid until the stages change, and its milliseconds on the GPU in the last frame that
/// has finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_stage(
    renderer: *const Renderer,
    index: usize,
    out_name: *mut *const c_char,
    out_gpu_ms: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_stage", || unsafe {
        let (renderer, out_name, out_gpu_ms) =
            (owner("renderer", renderer)?, out("out_name", out_name)?, out("out_gpu_ms", out_gpu_ms)?);
        let (stage, count) = (renderer.named_stages().nth(index), renderer.stages().count());
        let (name, gpu_ms) =
            stage.ok_or_else(|| error!(InvalidArgument, "index is {index}, and there are {count} stages"))?;
        out_name.write(name.as_ptr());
        out_gpu_ms.write(gpu_ms);
        Ok(())
    })
}
