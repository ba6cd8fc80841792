//! The nodes, cameras, lights and clips of a model.

use std::ffi::c_char;

use safer_ffi::derive_ReprC;

use super::model_info::or_none;
use super::support::*;
use crate::assets::model::entry;
use crate::error::Status;
use crate::import::model::storage::Text;
use crate::{Camera, Light, Model};

/// A node of a model, at rest.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct NodeInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Its parent, or -1.
    pub parent: i32,
    /// Its first child, or -1.
    pub first_child: i32,
    /// Its parent's next child, or -1.
    pub next_sibling: i32,
    /// Its mesh, or -1.
    pub mesh: i32,
    /// Its skin, or -1.
    pub skin: i32,
    /// The times that its mesh is drawn: 1, unless it has `EXT_mesh_gpu_instancing`.
    pub copy_count: u32,
    /// Its mesh's morph targets.
    pub weight_count: u32,
    /// Node to parent.
    pub transform: [f32; 16],
    /// Whether it belongs to the scene that is shown. Other nodes draw nothing.
    pub in_scene: bool,
    /// Zero.
    pub reserved: [u8; 7],
    /// Its name, which is empty if it has none.
    pub name: *const c_char,
    /// Its `extras` as JSON, or null.
    pub extras: *const c_char,
    /// The `ra_group` of its extras, or null.
    pub group: *const c_char,
    /// Mesh to node: 16 floats for each copy.
    pub copies: *const f32,
    /// A float for each morph target.
    pub weights: *const f32,
}

descriptor!(NodeInfo: in_scene);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_info_init(info: *mut NodeInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_node_info_init", info, size) }
}

/// Describes a node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_node_info(model: *const Model, node: u32, out_info: *mut NodeInfo) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_node_info", || unsafe {
        let model = owner("model", model)?;
        let (index, node) = (node as usize, entry("node", model.nodes(), node as usize)?);
        let details = node.details.as_deref();
        let optional = |text: Option<&Text>| text.map_or(std::ptr::null(), Text::as_ptr);
        let later = node.parent().map_or(0..0, |parent| node.end..model.nodes()[parent].end);
        out_struct("out_info", out_info)?.write(NodeInfo {
            parent: or_none(node.parent()),
            first_child: or_none(model.children(index).next()),
            next_sibling: or_none(model.0.tree.siblings(later).next()),
            mesh: or_none(node.mesh()),
            skin: or_none(node.skin()),
            copy_count: node.copies().len() as u32,
            weight_count: node.weights().len() as u32,
            transform: node.transform().to_cols_array(),
            in_scene: node.in_scene(),
            name: node.name.as_ptr(),
            extras: optional(details.and_then(|details| details.extras.as_ref())),
            group: optional(details.and_then(|details| details.group.as_ref())),
            copies: node.copies().as_ptr().cast(),
            weights: node.weights().as_ptr(),
            ..Default::default()
        });
        Ok(())
    })
}

/// The first node with this name, preferring those of the scene, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_find_node(model: *const Model, name: *const c_char, out_node: *mut i32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_find_node", || unsafe {
        out("out_node", out_node)?.write(or_none(owner("model", model)?.find_node(text("name", name)?)));
        Ok(())
    })
}

/// Where a model's camera comes from.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ModelCameraInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Its node.
    pub node: u32,
    /// The width over the height that the file asks for, or 0.
    pub aspect: f32,
    /// Zero.
    pub reserved: u32,
    /// Its name, or else its node's.
    pub name: *const c_char,
}

descriptor!(ModelCameraInfo);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_camera_info_init(info: *mut ModelCameraInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_model_camera_info_init", info, size) }
}

/// Describes one of the scene's cameras, which are in the order of the file's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_camera_info(
    model: *const Model,
    camera: u32,
    out_info: *mut ModelCameraInfo,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_camera_info", || unsafe {
        let model = owner("model", model)?;
        let camera = entry("camera", model.cameras(), camera as usize)?;
        out_struct("out_info", out_info)?.write(ModelCameraInfo {
            node: camera.node as u32,
            aspect: camera.aspect.unwrap_or(0.0),
            name: camera.name.as_ptr(),
            ..Default::default()
        });
        Ok(())
    })
}

/// A camera at rest, in the model's space. Its aspect is 0, so that the picture is never stretched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_camera(model: *const Model, camera: u32, out_camera: *mut Camera) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_camera", || unsafe {
        let model = owner("model", model)?;
        out_struct("out_camera", out_camera)?.write(entry("camera", model.cameras(), camera as usize)?.camera);
        Ok(())
    })
}

/// The first camera that has this name, or else whose node has it, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_find_camera(
    model: *const Model,
    name: *const c_char,
    out_camera: *mut i32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_find_camera", || unsafe {
        out("out_camera", out_camera)?.write(or_none(owner("model", model)?.find_camera(text("name", name)?)));
        Ok(())
    })
}

/// Where a model's light comes from.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ModelLightInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Its node.
    pub node: u32,
    /// Its name, or else its node's.
    pub name: *const c_char,
}

descriptor!(ModelLightInfo);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_light_info_init(info: *mut ModelLightInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_model_light_info_init", info, size) }
}

/// Describes one of the scene's lights, which are in the order of their nodes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_light_info(
    model: *const Model,
    light: u32,
    out_info: *mut ModelLightInfo,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_light_info", || unsafe {
        let model = owner("model", model)?;
        let light = entry("light", model.lights(), light as usize)?;
        out_struct("out_info", out_info)?.write(ModelLightInfo {
            node: light.node as u32,
            name: light.name.as_ptr(),
            ..Default::default()
        });
        Ok(())
    })
}

/// A light at rest, in the model's space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_light(model: *const Model, light: u32, out_light: *mut Light) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_light", || unsafe {
        let model = owner("model", model)?;
        out_struct("out_light", out_light)?.write(entry("light", model.lights(), light as usize)?.light);
        Ok(())
    })
}

/// An animation of a model.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ClipInfo {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The time of its last key, in seconds.
    pub duration: f32,
    /// Its name, which is empty if it has none.
    pub name: *const c_char,
}

descriptor!(ClipInfo);

/// Prepares the struct to be filled. `size` is `sizeof *info`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_clip_info_init(info: *mut ClipInfo, size: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    unsafe { init("fra_clip_info_init", info, size) }
}

/// Describes a clip.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_get_clip_info(model: *const Model, clip: u32, out_info: *mut ClipInfo) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_get_clip_info", || unsafe {
        let model = owner("model", model)?;
        let clip = entry("clip", model.clips(), clip as usize)?;
        out_struct("out_info", out_info)?.write(ClipInfo {
            duration: clip.duration(),
            name: clip.name.as_ptr(),
            ..Default::default()
        });
        Ok(())
    })
}

/// The first clip with this name, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_model_find_clip(model: *const Model, name: *const c_char, out_clip: *mut i32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_model_find_clip", || unsafe {
        out("out_clip", out_clip)?.write(or_none(owner("model", model)?.find_clip(text("name", name)?)));
        Ok(())
    })
}
