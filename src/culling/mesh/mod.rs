//! Triangle occluders.
//!
//! Keeping only the pixels that one triangle covers would leave a crack along every edge. So a mesh
//! is prepared with each face's neighbours, and a pixel is covered when the faces that look at the
//! camera reach it and none of their outline does.

mod block;
mod cache;
mod clip;
mod front;
mod painter;
mod prepare;
mod project;
mod setup;

use std::sync::Arc;

use glam::Vec3;

pub(super) use cache::MeshCache;
pub(super) use painter::MeshPainter;
use prepare::{Faces, Workshop};

use super::error::check_limit;
use super::{Aabb, Error, Result};

/// The most triangles in one occluder.
pub const MAX_OCCLUDER_TRIANGLES: usize = 1 << 20;
/// The most vertices in one occluder.
pub const MAX_OCCLUDER_VERTICES: usize = 3 << 20;

/// Opaque triangles that are prepared once, and then submitted with a transform to any culler.
/// Clones share their memory.
#[derive(Clone)]
pub struct OccluderMesh(Arc<Retained>);

struct Retained {
    faces: Faces,
    bounds: Option<Aabb>,
}

impl OccluderMesh {
    /// Prepares triangles that are counter-clockwise from outside. The mesh need not be closed, and
    /// vertices with the same position count as one.
    pub fn new(vertices: &[Vec3], indices: &[u32]) -> Result<Self> {
        let bounds = Some(check_triangles(vertices, indices)?).filter(|_| !indices.is_empty());
        let mut faces = Faces::default();
        Workshop::default().prepare(vertices, indices, &mut faces);
        Ok(Self(Arc::new(Retained { faces, bounds })))
    }

    pub(super) fn faces(&self) -> &Faces {
        &self.0.faces
    }

    pub(super) fn bounds(&self) -> Option<Aabb> {
        self.0.bounds
    }
}

/// Checks a mesh, and gives the bounds of its vertices.
pub(super) fn check_triangles(vertices: &[Vec3], indices: &[u32]) -> Result<Aabb> {
    check_limit("vertices", vertices.len(), MAX_OCCLUDER_VERTICES)?;
    check_limit("triangles", indices.len() / 3, MAX_OCCLUDER_TRIANGLES)?;
    if !indices.len().is_multiple_of(3) {
        return Err(Error::PartialTriangle(indices.len()));
    }
    // The first passes have no early exit, so that they are vectorized.
    let (vertex_count, floats) = (vertices.len(), bytemuck::cast_slice::<Vec3, f32>(vertices));
    if indices.iter().fold(false, |any, index| any | (*index >= vertex_count as u32)) {
        let position = indices.iter().position(|index| *index as usize >= vertex_count).unwrap_or(0);
        return Err(Error::BadIndex { position, index: indices[position], vertex_count });
    }
    if floats.iter().fold(false, |any, value| any | !value.is_finite()) {
        return Err(Error::BadVertex(vertices.iter().position(|vertex| !vertex.is_finite()).unwrap_or(0)));
    }
    Ok(Aabb::around(vertices.iter().copied()))
}
