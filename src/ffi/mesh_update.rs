//! Changes to a dynamic mesh.

use safer_ffi::derive_ReprC;

use super::mesh::{attribute, limited};
use super::support::*;
use crate::error::Status;
use crate::limits::{MAX_MESH_TRIANGLES, MAX_MESH_VERTICES};
use crate::{Engine, MeshId, MeshUpdate};

/// New values for a run of a dynamic mesh's vertices, and of its indices. Each array is laid out as when the mesh was
/// made, and one that is null changes nothing.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshUpdateDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The mesh's vertex at which each attribute starts.
    pub first_vertex: u32,
    /// The length of every attribute.
    pub vertex_count: u32,
    /// The mesh's index at which `indices` start, which is at a triangle or a line.
    pub first_index: u32,
    /// Those of whole triangles or lines.
    pub index_count: u32,
    /// Must be zero.
    pub reserved: u32,
    /// 3 floats for each vertex.
    pub positions: *const f32,
    /// 3 floats for each vertex. This and the next three need a mesh that was made with the attribute.
    pub normals: *const f32,
    /// 4 floats for each vertex.
    pub tangents: *const f32,
    /// 2 floats for each vertex.
    pub uvs0: *const f32,
    /// 4 floats for each vertex.
    pub colors: *const f32,
    /// `index_count` of them.
    pub indices: *const u32,
}

impl Default for MeshUpdateDesc {
    fn default() -> Self {
        let (first_vertex, vertex_count, first_index, index_count, reserved) = Default::default();
        let (positions, normals, tangents, uvs0, colors, indices) = Default::default();
        let size = size_of::<Self>() as u32;
        Self {
            size,
            first_vertex,
            vertex_count,
            first_index,
            index_count,
            reserved,
            positions,
            normals,
            tangents,
            uvs0,
            colors,
            indices,
        }
    }
}

descriptor!(MeshUpdateDesc; reserved);

/// Fills an update with the defaults, which change nothing. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_mesh_update_desc_init(desc: *mut MeshUpdateDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_mesh_update_desc_init", desc, size) }
}

/// Replaces some of a dynamic mesh's vertices and indices, for the frames that end from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_update_mesh(
    engine: *mut Engine,
    mesh: MeshId,
    desc: *const MeshUpdateDesc,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_update_mesh", || unsafe {
        let desc = read("desc", desc)?;
        let count = limited("vertex_count", desc.vertex_count, MAX_MESH_VERTICES)?;
        let update = MeshUpdate {
            first_vertex: desc.first_vertex,
            positions: attribute("positions", desc.positions, count)?,
            normals: attribute("normals", desc.normals, count)?,
            tangents: attribute("tangents", desc.tangents, count)?,
            uvs0: attribute("uvs0", desc.uvs0, count)?,
            colors: attribute("colors", desc.colors, count)?,
            first_index: desc.first_index,
            indices: slice("indices", desc.indices, limited("index_count", desc.index_count, 3 * MAX_MESH_TRIANGLES)?)?,
        };
        owner("engine", engine)?.update_mesh(mesh, &update)
    })
}
