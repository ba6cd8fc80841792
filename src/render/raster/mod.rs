//! The stages of the deferred rasterizer.

mod geometry;
mod light_clusters;
mod lighting;
mod rasterize;
mod shadow;
mod shadow_plan;
mod shadow_pyramids;
mod shadow_views;
mod ssao;
mod taa;
mod translucent;

pub(super) use geometry::Geometry;
pub(super) use light_clusters::LightClusters;
pub(super) use lighting::Lighting;
pub(super) use shadow::Shadow;
pub(super) use ssao::Ssao;
pub(super) use taa::{Taa, TemporalFilter};
pub(super) use translucent::Translucent;
