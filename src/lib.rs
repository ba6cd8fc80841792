//! Fra is a real-time 3D engine core: a GPU-driven deferred renderer, a ray tracer over the same
//! scene, and a CPU occlusion culler.
//!
//! Space is right-handed with +Y up, in metres and radians. Matrices are column-major, and colours
//! are linear. Descriptors gain fields between releases, so end their literals with
//! `..Default::default()`.

#[allow(unsafe_code)]
mod ffi;

mod renderer;

mod frame;

mod features;
mod view;
mod world;

mod animation;
mod assets;
mod import;
mod scene;
mod shader;

mod graph;

#[allow(unsafe_code)]
mod gpu;
mod platform;

pub mod culling;

mod check;
mod error;
mod id;
pub mod limits;
pub mod log;
// The program compares names, finds and writes files, and reads looks as the library does. They are no part of the API.
#[doc(hidden)]
pub mod names;
#[doc(hidden)]
pub mod whole_file;
#[doc(hidden)]
pub use assets::model::uri;
#[doc(hidden)]
pub use renderer::look;

pub use animation::api::*;
pub use assets::api::*;
pub use error::{Error, Result, Status};
pub use features::api::*;
pub use glam;
pub use id::{
    DecalId, EmitterId, FogVolumeId, FontId, InstanceId, LightId, MaterialId, MeshId, ShaderId, TextureId, ViewId,
};
pub use import::api::*;
pub use platform::api::*;
pub use renderer::api::*;
pub use scene::api::*;
pub use view::api::*;
pub use world::environment::{Atmosphere, Environment};
