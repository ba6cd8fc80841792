//! The CPU frustum and occlusion culler. It needs no engine and no GPU.
//!
//! It never hides a box that can be seen, even through a gap narrower than a pixel of its buffer.
//!
//! ```
//! use fra::culling::{Aabb, CullingSystem};
//! use fra::glam::{Vec3, camera::rh::proj::directx};
//!
//! let mut culler = CullingSystem::new();
//! culler.begin_frame(directx::perspective(1.0, 16.0 / 9.0, 0.1, 100.0), Vec3::ZERO)?;
//! culler.submit_box(&Aabb::new([-5.0, -5.0, -6.0], [5.0, 5.0, -5.0]))?;
//! culler.finalize()?;
//! assert!(!culler.is_visible(&Aabb::new([-1.0, -1.0, -9.0], [1.0, 1.0, -8.0])));
//! # Ok::<(), fra::culling::Error>(())
//! ```

mod aabb;
mod bridges;
mod buffer;
mod draw;
mod error;
mod footprint;
mod frustum;
mod mesh;
mod query;
mod queue;
mod settings;
mod shape;
mod silhouette;
#[allow(unsafe_code)]
mod simd;
mod system;
mod view;

pub use aabb::Aabb;
pub use error::{Error, Result};
pub use frustum::{ClipDepth, Frustum};
pub use mesh::{MAX_OCCLUDER_TRIANGLES, MAX_OCCLUDER_VERTICES, OccluderMesh};
pub use queue::MAX_QUEUED_OCCLUDERS;
pub use settings::{MAX_BUFFER_SIZE, Settings, Stats};
pub use simd::SimdPath;
pub use system::CullingSystem;
