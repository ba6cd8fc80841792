//! Rays against a scene, on the CPU.

mod caster;
mod forest;
mod geometry;
mod ray;
mod walking;

pub(crate) mod api {
    pub use super::caster::RayCaster;
    pub use super::ray::{Ray, RayHit};
}
