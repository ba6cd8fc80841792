//! What is drawn and from where: instances, lights and cameras, as plain data without Vulkan.

pub(crate) mod bounds;
pub(crate) mod camera;
pub(crate) mod decal;
pub(crate) mod emitter;
pub(crate) mod fog_volume;
pub(crate) mod instance;
pub(crate) mod instances;
pub(crate) mod journal;
pub(crate) mod light;
mod places;
pub(crate) mod retained;

pub(crate) mod api {
    pub use super::camera::{Camera, Projection};
    pub use super::decal::Decal;
    pub use super::emitter::{Emitter, EmitterShape, Particle, ParticleKey};
    pub use super::fog_volume::FogVolume;
    pub use super::instance::{Instance, Mobility};
    pub use super::light::{Light, LightKind};
    pub use super::retained::Scene;
}
