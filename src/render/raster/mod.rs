//! The stages of the deferred rasterizer.

mod geometry;
mod light_clusters;
mod lighting;
mod rasterize;
mod shadow;
mod shadow_plan;
mod shadow_views;

pub(super) use geometry::Geometry;
pub(super) use light_clusters::LightClusters;
pub(super) use lighting::Lighting;
pub(super) use shadow::Shadow;
