//! What all of a renderer's views share on the GPU. Each piece of its work is done once a frame.

mod changes;
mod decals;
pub(crate) mod drawing;
pub(crate) mod environment;
mod fog_volumes;
pub(crate) mod instances;
pub(crate) mod lights;
mod origin;
pub(crate) mod particles;
mod parts;
mod poses;
mod radiance;
pub(crate) mod rays;
pub(crate) mod sort;
mod values;
mod whole;

pub(crate) use origin::Origin;
pub(crate) use whole::{Needs, Work, World};
