//! Rays against a scene, on the CPU.

use super::support::*;
use crate::error::{Result, Status};
use crate::{Engine, Ray, RayCaster, RayHit, Scene};

descriptor!(Ray);
descriptor!(RayHit: front_facing);

/// Fills a ray with the defaults. `size` is `sizeof *ray`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_ray_init(ray: *mut Ray, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_ray_init", ray, size) }
}

/// Prepares the struct to be filled. `size` is `sizeof *hit`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_ray_hit_init(hit: *mut RayHit, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_ray_hit_init", hit, size) }
}

/// Makes a caster for a scene whose meshes are that engine's. It keeps both alive, and costs nothing until its first
/// ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_ray_caster_create(
    engine: *const Engine,
    scene: *const Scene,
    out_caster: *mut *mut RayCaster,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_ray_caster_create", || unsafe {
        let caster = RayCaster::new(&*owner("engine", engine)?, &*owner("scene", scene)?);
        out("out_caster", out_caster)?.write(give(caster));
        Ok(())
    })
}

/// Frees a caster, with its copies of meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_ray_caster_destroy(caster: *mut RayCaster) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_ray_caster_destroy", caster) }
}

/// Finds the nearest triangle that a ray meets, from either side, in the scene as it is now. The first ray that comes
/// near a mesh waits for the GPU, to fetch it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_ray_caster_cast(caster: *mut RayCaster, ray: *const Ray, out_hit: *mut RayHit) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_ray_caster_cast", || unsafe {
        out_struct("out_hit", out_hit)?
            .write(owner_mut("caster", caster)?.cast(&read("ray", ray)?)?.unwrap_or_default());
        Ok(())
    })
}

/// The same for each of `count` rays. Only the first of the hits needs its init function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_ray_caster_cast_many(
    caster: *mut RayCaster,
    rays: *const Ray,
    count: usize,
    out_hits: *mut RayHit,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_ray_caster_cast_many", || unsafe {
        let (places, rays) = (out_structs("out_hits", out_hits, count)?, read_each("rays", rays, count)?);
        let hits = owner_mut("caster", caster)?.cast_many(&rays.collect::<Result<Vec<_>>>()?)?;
        places.zip(hits).for_each(|(place, hit)| place.write(hit.unwrap_or_default()));
        Ok(())
    })
}
