//! The pool of meshes.

use std::ptr::null;

use safer_ffi::derive_ReprC;

use super::support::*;
use crate::error::{Result, Status, ensure};
use crate::limits::{MAX_MESH_LODS, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES, MAX_MORPH_TARGETS, MAX_UV_SETS};
use crate::{Engine, MeshData, MeshId, MeshLod, MorphTarget, Topology, check};

/// The most sets of four joints that a vertex can have.
const MAX_JOINT_SETS: u32 = 64;

/// What a morph target adds to each vertex at weight 1: 3 floats for each vertex, or null for nothing. It will not grow.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MorphTargetDesc {
    /// Added to the positions.
    pub positions: *const f32,
    /// Added to the normals.
    pub normals: *const f32,
    /// Added to the tangents.
    pub tangents: *const f32,
}

/// What a morph target adds to each vertex's colour and texture coordinates at weight 1. Each is laid out as the
/// mesh's own, or null for nothing. It will not grow.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MorphAttributesDesc {
    /// Added to the colours, which then stay from 0 to 1, or to their value at rest if that is more.
    pub colors: *const f32,
    /// Added to the first set of texture coordinates.
    pub uvs0: *const f32,
    /// Added to the second set.
    pub uvs1: *const f32,
    /// Added to the sets from the third on.
    pub more_uvs: *const f32,
}

/// A coarser version of a mesh, over the same vertices. It will not grow.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshLodDesc {
    /// Its triangles.
    pub indices: *const u32,
    /// Three for each triangle.
    pub index_count: u32,
    /// How far it strays from the full mesh, in object space.
    pub error: f32,
}

/// The vertices and indices of a mesh. Each attribute is tightly packed, and all but `positions` may be null.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MeshDesc {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Triangles by default.
    pub topology: Topology,
    /// The length of every attribute.
    pub vertex_count: u32,
    /// With 0, the vertices are taken in order.
    pub index_count: u32,
    /// 3 floats for each vertex, in object space.
    pub positions: *const f32,
    /// 3 floats for each vertex. Without them, triangles are shaded flat, and points and lines are unlit. A normal of
    /// zero stands for that of each triangle at the vertex.
    pub normals: *const f32,
    /// 4 floats for each vertex, the last being the bitangent's sign. Without them, normal maps follow each
    /// triangle's coordinates.
    pub tangents: *const f32,
    /// 2 floats for each vertex, with (0, 0) at a texture's top left.
    pub uvs0: *const f32,
    /// A second set of the same.
    pub uvs1: *const f32,
    /// 4 floats for each vertex: linear colour and alpha, which multiply the base colour.
    pub colors: *const f32,
    /// `4 * joint_sets` for each vertex: the joints that move it.
    pub joints: *const u16,
    /// The weights of those joints. Each vertex's are scaled to sum to 1.
    pub weights: *const f32,
    /// `index_count` of them.
    pub indices: *const u32,
    /// `morph_target_count` of them.
    pub morph_targets: *const MorphTargetDesc,
    /// The host's own levels of detail, from fine to coarse: `lod_count` of them.
    pub lods: *const MeshLodDesc,
    /// How many sets of four joints each vertex has. 1 by default.
    pub joint_sets: u32,
    /// Up to 1,024.
    pub morph_target_count: u32,
    /// Up to 7.
    pub lod_count: u32,
    /// Whether Fra makes levels of detail when the host gives none. True by default.
    pub generate_lods: bool,
    /// Whether `fra_engine_update_mesh` can change it. It then has no levels of detail, joints or morph targets. False by
    /// default.
    pub dynamic: bool,
    /// Must be zero.
    pub reserved: [u8; 2],
    /// The sets of texture coordinates from the third on, one after the other: `more_uv_sets` of them.
    pub more_uvs: *const f32,
    /// Null, or one for each morph target.
    pub morph_attributes: *const MorphAttributesDesc,
    /// Up to 14.
    pub more_uv_sets: usize,
}

impl Default for MeshDesc {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            topology: Topology::Triangles,
            vertex_count: 0,
            index_count: 0,
            positions: null(),
            normals: null(),
            tangents: null(),
            uvs0: null(),
            uvs1: null(),
            colors: null(),
            joints: null(),
            weights: null(),
            indices: null(),
            morph_targets: null(),
            lods: null(),
            joint_sets: 1,
            morph_target_count: 0,
            lod_count: 0,
            generate_lods: true,
            dynamic: false,
            reserved: [0; 2],
            more_uvs: null(),
            morph_attributes: null(),
            more_uv_sets: 0,
        }
    }
}

descriptor!(MeshDesc: topology, generate_lods, dynamic; reserved);

/// `count` entries of `N` values, or none if the pointer is null.
pub(super) unsafe fn attribute<'a, T, const N: usize>(
    name: &str,
    pointer: *const T,
    count: usize,
) -> Result<&'a [[T; N]]> {
    // SAFETY: the caller's promise.
    unsafe { slice(name, pointer.cast(), if pointer.is_null() { 0 } else { count }) }
}

/// Refuses a count before anything is read through it.
pub(super) fn limited(name: &str, count: impl Into<u64>, most: usize) -> Result<usize> {
    let count = count.into();
    ensure!(count <= most as u64, Limit, "{name} is {count}, over the limit of {most}");
    Ok(count as usize)
}

/// Fills a mesh's description with the defaults. `size` is `sizeof *desc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_mesh_desc_init(desc: *mut MeshDesc, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_mesh_desc_init", desc, size) }
}

/// Adds a mesh to the pool. Its clusters and levels of detail are built on the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_create_mesh(
    engine: *mut Engine,
    desc: *const MeshDesc,
    out_mesh: *mut MeshId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_create_mesh", || unsafe {
        let (engine, desc, out_mesh) = (owner("engine", engine)?, read("desc", desc)?, out("out_mesh", out_mesh)?);
        let count = limited("vertex_count", desc.vertex_count, MAX_MESH_VERTICES)?;
        check::within("joint_sets", desc.joint_sets, 1..=MAX_JOINT_SETS)?;
        let indices =
            |pointer, count: u32| slice("indices", pointer, limited("index_count", count, 3 * MAX_MESH_TRIANGLES)?);
        let target_count = limited("morph_target_count", desc.morph_target_count, MAX_MORPH_TARGETS)?;
        let set_count = limited("more_uv_sets", desc.more_uv_sets as u64, MAX_UV_SETS - 2)?;
        let sets =
            |name, pointer| Ok(attribute(name, pointer, count * set_count)?.chunks(count.max(1)).collect::<Vec<_>>());
        let attribute_count = if desc.morph_attributes.is_null() { 0 } else { target_count };
        let attributes = slice("morph_attributes", desc.morph_attributes, attribute_count)?;
        let more_offsets = attributes.iter().map(|target| sets("a morph target's more_uvs", target.more_uvs));
        let more_offsets = more_offsets.collect::<Result<Vec<_>>>()?;
        let targets = slice("morph_targets", desc.morph_targets, target_count)?.iter().enumerate();
        let targets = targets.map(|(index, target)| {
            let shape = MorphTarget {
                positions: attribute("a morph target's positions", target.positions, count)?,
                normals: attribute("a morph target's normals", target.normals, count)?,
                tangents: attribute("a morph target's tangents", target.tangents, count)?,
                ..MorphTarget::default()
            };
            let Some(target) = attributes.get(index) else { return Ok(shape) };
            Ok(MorphTarget {
                colors: attribute("a morph target's colors", target.colors, count)?,
                uvs0: attribute("a morph target's uvs0", target.uvs0, count)?,
                uvs1: attribute("a morph target's uvs1", target.uvs1, count)?,
                more_uvs: &more_offsets[index],
                ..shape
            })
        });
        let lods = slice("lods", desc.lods, limited("lod_count", desc.lod_count, MAX_MESH_LODS - 1)?)?.iter();
        let lods = lods.map(|lod| Ok(MeshLod { indices: indices(lod.indices, lod.index_count)?, error: lod.error }));
        out_mesh.write(engine.create_mesh(&MeshData {
            topology: desc.topology,
            positions: slice("positions", desc.positions.cast(), count)?,
            normals: attribute("normals", desc.normals, count)?,
            tangents: attribute("tangents", desc.tangents, count)?,
            uvs0: attribute("uvs0", desc.uvs0, count)?,
            uvs1: attribute("uvs1", desc.uvs1, count)?,
            more_uvs: &sets("more_uvs", desc.more_uvs)?,
            colors: attribute("colors", desc.colors, count)?,
            joints: attribute("joints", desc.joints, count * desc.joint_sets as usize)?,
            weights: attribute("weights", desc.weights, count * desc.joint_sets as usize)?,
            indices: indices(desc.indices, desc.index_count)?,
            morph_targets: &targets.collect::<Result<Vec<_>>>()?,
            lods: &lods.collect::<Result<Vec<_>>>()?,
            generate_lods: desc.generate_lods,
            dynamic: desc.dynamic,
        })?);
        Ok(())
    })
}

/// The box around a mesh's vertices at rest, in object space. `out_min` and `out_max` are 3 floats each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_get_mesh_bounds(
    engine: *const Engine,
    mesh: MeshId,
    out_min: *mut f32,
    out_max: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_get_mesh_bounds", || unsafe {
        let (out_min, out_max) = (out_floats("out_min", out_min)?, out_floats("out_max", out_max)?);
        let (min, max) = owner("engine", engine)?.mesh_bounds(mesh)?;
        out_min.write(min.to_array());
        out_max.write(max.to_array());
        Ok(())
    })
}

/// Frees a mesh. Its instances draw nothing from then on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_engine_destroy_mesh(engine: *mut Engine, mesh: MeshId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_engine_destroy_mesh", || unsafe { owner("engine", engine)?.destroy_mesh(mesh) })
}
