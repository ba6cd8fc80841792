//! Emitters and their particles.

use super::support::*;
use crate::error::{Result, Status};
use crate::{Emitter, EmitterId, Particle, ParticleKey, Renderer};

descriptor!(Emitter: shape, additive, lit, ribbon, bounces, random_rotation; reserved);
descriptor!(ParticleKey);

/// Fills an emitter with the defaults. `size` is `sizeof *emitter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_emitter_init(emitter: *mut Emitter, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_emitter_init", emitter, size) }
}

/// Fills a key with the defaults. `size` is `sizeof *key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_particle_key_init(key: *mut ParticleKey, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_particle_key_init", key, size) }
}

/// Adds an emitter. Its particles fade out over their life, until it is given another curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_add_emitter(
    renderer: *mut Renderer,
    emitter: *const Emitter,
    out_id: *mut EmitterId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_add_emitter", || unsafe {
        out("out_id", out_id)?.write(owner_mut("renderer", renderer)?.add_emitter(&read("emitter", emitter)?)?);
        Ok(())
    })
}

/// Copies an emitter out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_emitter(
    renderer: *const Renderer,
    id: EmitterId,
    out_emitter: *mut Emitter,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_emitter", || unsafe {
        out_struct("out_emitter", out_emitter)?.write(owner("renderer", renderer)?.emitter(id)?);
        Ok(())
    })
}

/// Replaces every field of an emitter. Its particles fly on from where they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_update_emitter(
    renderer: *mut Renderer,
    id: EmitterId,
    emitter: *const Emitter,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_update_emitter", || unsafe {
        owner_mut("renderer", renderer)?.update_emitter(id, &read("emitter", emitter)?)
    })
}

/// Removes an emitter with its particles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_remove_emitter(renderer: *mut Renderer, id: EmitterId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_remove_emitter", || unsafe { owner_mut("renderer", renderer)?.remove_emitter(id) })
}

/// Has so many of an emitter's particles start in the next frame, besides those of its rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_emit_particles(renderer: *mut Renderer, id: EmitterId, amount: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_emit_particles", || unsafe { owner_mut("renderer", renderer)?.emit_particles(id, amount) })
}

/// Sets how the width and colour of an emitter's particles change over their life. The `count` keys are in the order of
/// their ages. With none, nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_emitter_curve(
    renderer: *mut Renderer,
    id: EmitterId,
    keys: *const ParticleKey,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_emitter_curve", || unsafe {
        owner_mut("renderer", renderer)?
            .set_emitter_curve(id, &read_each("keys", keys, count)?.collect::<Result<Vec<_>>>()?)
    })
}

/// Shows `count` particles of the host's own with an emitter's look, until it is called again. They are copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_set_particles(
    renderer: *mut Renderer,
    id: EmitterId,
    particles: *const Particle,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_set_particles", || unsafe {
        owner_mut("renderer", renderer)?.set_particles(id, slice("particles", particles, count)?)
    })
}

/// How many particles an emitter has at most, as of the last frame. It is 0 once all are gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_renderer_get_particle_count(
    renderer: *const Renderer,
    id: EmitterId,
    out_amount: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_renderer_get_particle_count", || unsafe {
        out("out_amount", out_amount)?.write(owner("renderer", renderer)?.particle_count(id)?);
        Ok(())
    })
}
