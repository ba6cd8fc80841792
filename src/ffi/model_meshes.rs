//! The meshes, materials and skins of a model.

use std::ffi::c_char;

use safer_ffi::derive_ReprC;

use super::model_info::or_none;
use super::support::*;
use crate::assets::model::entry;
use crate::error::Status;
use crate::{Model, Topology};

/// A mesh of a model.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ModelMeshInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Its primitives, as in the file.
    pub primitive_count: u32,
    /// Its name, which is empty if it has none.
    pub name: *const c_char,
}

descriptor!(ModelMeshInfo);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_mesh_info_init(info: *mut ModelMeshInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_model_mesh_info_init", info, size) }
}

/// Describes a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_mesh_info(
    model: *const Model,
    mesh: u32,
    out_info: *mut ModelMeshInfo,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_mesh_info", || unsafe {
        let model = owner("model", model)?;
        let mesh = entry("mesh", model.meshes(), mesh as usize)?;
        out_struct("out_info", out_info)?.write(ModelMeshInfo {
            primitive_count: mesh.primitives().len() as u32,
            name: mesh.name.as_ptr(),
            ..Default::default()
        });
        Ok(())
    })
}

/// The part of a mesh that has one material, decoded. One with nothing to draw has no indices.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PrimitiveInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// What its indices form. Strips, fans and loops have become lists.
    pub topology: Topology,
    /// Its material, or -1 for glTF's default.
    pub material: i32,
    /// The vertices that it uses.
    pub vertex_count: u32,
    /// Its indices.
    pub index_count: u32,
    /// Zero.
    pub reserved: u32,
    /// 3 floats for each vertex, in the mesh's space and at rest.
    pub positions: *const f32,
    /// Indices into the positions.
    pub indices: *const u32,
}

impl Default for PrimitiveInfo {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            topology: Topology::Triangles,
            material: -1,
            vertex_count: 0,
            index_count: 0,
            reserved: 0,
            positions: std::ptr::null(),
            indices: std::ptr::null(),
        }
    }
}

descriptor!(PrimitiveInfo: topology);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_primitive_info_init(info: *mut PrimitiveInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_primitive_info_init", info, size) }
}

/// Describes a primitive of a mesh, with its triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_primitive_info(
    model: *const Model,
    mesh: u32,
    primitive: u32,
    out_info: *mut PrimitiveInfo,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_primitive_info", || unsafe {
        let model = owner("model", model)?;
        let mesh = entry("mesh", model.meshes(), mesh as usize)?;
        let primitive = entry("primitive", mesh.primitives(), primitive as usize)?;
        out_struct("out_info", out_info)?.write(PrimitiveInfo {
            topology: primitive.topology(),
            material: or_none(primitive.material()),
            vertex_count: primitive.positions().len() as u32,
            index_count: primitive.indices().len() as u32,
            positions: primitive.positions().as_ptr().cast(),
            indices: primitive.indices().as_ptr(),
            ..Default::default()
        });
        Ok(())
    })
}

/// The name of a material of the file, which is empty if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_material_name(
    model: *const Model,
    material: u32,
    out_name: *mut *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_material_name", || unsafe {
        let model = owner("model", model)?;
        out("out_name", out_name)?.write(entry("material", &model.0.materials, material as usize)?.name.as_ptr());
        Ok(())
    })
}

/// The name of one of the file's material variants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_variant_name(
    model: *const Model,
    variant: u32,
    out_name: *mut *const c_char,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_variant_name", || unsafe {
        let model = owner("model", model)?;
        out("out_name", out_name)?.write(entry("variant", &model.0.variants, variant as usize)?.as_ptr());
        Ok(())
    })
}

/// The joints that deform a mesh.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SkinInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Its joints.
    pub joint_count: u32,
    /// Its name, which is empty if it has none.
    pub name: *const c_char,
}

descriptor!(SkinInfo);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_skin_info_init(info: *mut SkinInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_skin_info_init", info, size) }
}

/// Describes a skin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_skin_info(model: *const Model, skin: u32, out_info: *mut SkinInfo) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_skin_info", || unsafe {
        let model = owner("model", model)?;
        let skin = entry("skin", model.skins(), skin as usize)?;
        out_struct("out_info", out_info)?.write(SkinInfo {
            joint_count: skin.joints().len() as u32,
            name: skin.name.as_ptr(),
            ..Default::default()
        });
        Ok(())
    })
}

/// The node of a skin's joint. `out_inverse_bind` is 16 floats, from mesh to joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_joint(
    model: *const Model,
    skin: u32,
    joint: u32,
    out_node: *mut u32,
    out_inverse_bind: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_joint", || unsafe {
        let model = owner("model", model)?;
        let (out_node, out_inverse_bind) =
            (out("out_node", out_node)?, out_floats("out_inverse_bind", out_inverse_bind)?);
        let skin = entry("skin", model.skins(), skin as usize)?;
        out_node.write(*entry("joint", skin.joints(), joint as usize)? as u32);
        out_inverse_bind.write(skin.inverse_bind_matrices()[joint as usize].to_cols_array());
        Ok(())
    })
}
