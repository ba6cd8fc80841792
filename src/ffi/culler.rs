//! The CPU culler: its frames, occluders and queries. `culler_settings.rs` has the rest.

use std::mem::MaybeUninit;

use glam::{Mat4, Vec4};
use safer_ffi::derive_ReprC;

use super::support::*;
use crate::check;
use crate::culling::{self, Aabb, ClipDepth, CullingSystem, Frustum, OccluderMesh};
use crate::error::{Error, Result, Status};
use crate::id::{Id, Table};

/// A frustum and occlusion culler for one camera.
#[derive(Default)]
pub struct Culler {
    pub(super) system: CullingSystem,
    meshes: Table<OccluderId, OccluderMesh>,
}

/// A retained occluder mesh in a culler, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct OccluderId(u64);

impl Id for OccluderId {
    const KIND: u64 = 6;

    fn bits(self) -> u64 {
        self.0
    }

    fn with_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// The range of a projection's depth after the division by w.
#[derive_ReprC]
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum DepthRange {
    /// As in Vulkan, Direct3D and Metal.
    ZeroToOne = 0,
    /// As in OpenGL.
    MinusOneToOne = 1,
}

impl From<DepthRange> for ClipDepth {
    fn from(range: DepthRange) -> Self {
        match range {
            DepthRange::ZeroToOne => Self::ZeroToOne,
            DepthRange::MinusOneToOne => Self::MinusOneToOne,
        }
    }
}

impl From<culling::Error> for Error {
    fn from(error: culling::Error) -> Self {
        let status = match error {
            culling::Error::NoFrame | culling::Error::Finalized => Status::InvalidState,
            culling::Error::TooMany { .. } => Status::Limit,
            culling::Error::UnsupportedSimd(_) => Status::Unsupported,
            _ => Status::InvalidArgument,
        };
        Self::new(status, error.to_string())
    }
}

/// Six floats, whatever their values.
unsafe fn aabb<'a>(name: &str, pointer: *const f32) -> Result<&'a Aabb> {
    // SAFETY: the caller's promise.
    Ok(&unsafe { slice(name, pointer.cast(), 1) }?[0])
}

unsafe fn frustum(name: &str, pointer: *const f32) -> Result<Frustum> {
    // SAFETY: the caller's promise.
    let planes: [[f32; 4]; 6] = bytemuck::cast(unsafe { floats::<24>(name, pointer) }?);
    Ok(Frustum { planes: planes.map(Vec4::from) })
}

/// The caller's results, all set to visible.
unsafe fn out_flags<'a>(name: &str, pointer: *mut bool, count: usize) -> Result<&'a mut [bool]> {
    // SAFETY: the caller's promise, and every entry is written before it is taken as a bool.
    unsafe {
        let flags = out_slice(name, pointer, count)?;
        flags.fill(MaybeUninit::new(true));
        Ok(flags.assume_init_mut())
    }
}

/// Makes a culler, which needs no engine and no GPU. Each frame: begin, submit occluders, finalize,
/// and then query. A box is 6 floats: the lowest x, y and z, and then the highest.
/// Calls that take a const culler may run on many threads at once. Any other call must run alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_create(out_culler: *mut *mut Culler) -> Status {
    guard("fra_culler_create", || {
        // SAFETY: the header's rule for pointers.
        unsafe { out("out_culler", out_culler) }?.write(give(Culler::default()));
        Ok(())
    })
}

/// Frees a culler and its retained meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_destroy(culler: *mut Culler) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_culler_destroy", culler) }
}

/// Ends the last frame and begins one. `view_projection` is 16 floats: perspective or orthographic,
/// with plain or reversed depth, finite or infinite. `camera_position` is 3 floats. `planes` is 24
/// floats as from `fra_frustum_extract`, or null for the matrix's own. The last frame ends even if
/// the arguments are refused, so that nothing is culled for an old camera.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_begin_frame(
    culler: *mut Culler,
    view_projection: *const f32,
    camera_position: *const f32,
    planes: *const f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_begin_frame", || unsafe {
        let system = &mut owner_mut("culler", culler)?.system;
        let mut begin = || {
            let (matrix, position) =
                (mat4("view_projection", view_projection)?, vec3("camera_position", camera_position)?);
            match planes.is_null() {
                true => Ok(system.begin_frame(matrix, position)?),
                false => Ok(system.begin_frame_with_frustum(&frustum("planes", planes)?, matrix, position)?),
            }
        };
        begin().inspect_err(|_| system.end_frame())
    })
}

/// Forgets the frame, so that everything is visible until the next begins. It is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_end_frame(culler: *mut Culler) -> Status {
    guard("fra_culler_end_frame", || {
        // SAFETY: the header's rule for pointers.
        unsafe { owner_mut("culler", culler) }?.system.end_frame();
        Ok(())
    })
}

/// Submits an occluder that is solid throughout. `bounds` is 6 floats in world space, and may reach to infinity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_submit_box(culler: *mut Culler, bounds: *const f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_submit_box", || unsafe {
        Ok(owner_mut("culler", culler)?.system.submit_box(aabb("bounds", bounds)?)?)
    })
}

/// Submits `count` solid boxes, or none if one is inverted or has a NaN. `boxes` is 6 floats for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_submit_boxes(culler: *mut Culler, boxes: *const f32, count: usize) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_submit_boxes", || unsafe {
        Ok(owner_mut("culler", culler)?.system.submit_boxes(slice("boxes", boxes.cast(), count)?)?)
    })
}

/// Submits opaque triangles, counter-clockwise from outside, as one occluder. `vertices` is 3 floats
/// for each vertex, in world space, and `indices` has three for each triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_submit_triangles(
    culler: *mut Culler,
    vertices: *const f32,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_submit_triangles", || unsafe {
        let (vertices, indices) =
            (slice("vertices", vertices.cast(), vertex_count)?, slice("indices", indices, index_count)?);
        Ok(owner_mut("culler", culler)?.system.submit_triangles(vertices, indices)?)
    })
}

/// Prepares triangles once, to be submitted in any frame with a transform. `vertices` is 3 floats for
/// each vertex, and `indices` has three for each triangle, counter-clockwise from outside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_add_mesh(
    culler: *mut Culler,
    vertices: *const f32,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    out_id: *mut OccluderId,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_add_mesh", || unsafe {
        let (mut culler, out_id) = (owner_mut("culler", culler)?, out("out_id", out_id)?);
        let (vertices, indices) =
            (slice("vertices", vertices.cast(), vertex_count)?, slice("indices", indices, index_count)?);
        out_id.write(culler.meshes.insert(OccluderMesh::new(vertices, indices)?)?);
        Ok(())
    })
}

/// Frees a retained mesh. A frame to which it was submitted still draws it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_remove_mesh(culler: *mut Culler, id: OccluderId) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_remove_mesh", || unsafe { owner_mut("culler", culler)?.meshes.remove(id).map(drop) })
}

/// Submits a retained mesh. `transform` is 16 floats, affine and perhaps mirroring, or null for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_submit_mesh(culler: *mut Culler, id: OccluderId, transform: *const f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_submit_mesh", || unsafe {
        let Culler { system, meshes } = &mut *owner_mut("culler", culler)?;
        let transform = if transform.is_null() { Mat4::IDENTITY } else { mat4("transform", transform)? };
        Ok(system.submit_mesh(meshes.get(id)?, transform)?)
    })
}

/// Submits `count` retained meshes, or none. `transforms` is 16 floats for each id, or null for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_submit_meshes(
    culler: *mut Culler,
    ids: *const OccluderId,
    transforms: *const f32,
    count: usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_submit_meshes", || unsafe {
        let (Culler { system, meshes }, ids) = (&mut *owner_mut("culler", culler)?, slice("ids", ids, count)?);
        let transforms: &[[f32; 16]] =
            if transforms.is_null() { &[] } else { slice("transforms", transforms.cast(), count)? };
        check::finite("transforms", transforms.as_flattened())?;
        ids.iter().try_for_each(|id| meshes.get(*id).map(drop))?;
        Ok(system.submit_meshes(ids.iter().enumerate().map(|(index, id)| {
            (
                meshes.get(*id).expect("checked above"),
                transforms.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array),
            )
        }))?)
    })
}

/// Draws the nearest occluders, up to the budget. The frame takes no more after this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_finalize(culler: *mut Culler) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_finalize", || unsafe { Ok(owner_mut("culler", culler)?.system.finalize()?) })
}

/// Whether any of a box may be seen. `bounds` is 6 floats. A box that is inverted or has a NaN is visible,
/// as is any box when no frame has begun. Before the frame is finalized, only the frustum is tested.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_is_visible(
    culler: *const Culler,
    bounds: *const f32,
    out_visible: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_is_visible", || unsafe {
        out("out_visible", out_visible)?.write(owner("culler", culler)?.system.is_visible(aabb("bounds", bounds)?));
        Ok(())
    })
}

/// As `fra_culler_is_visible`, without the occluders. `bounds` is 6 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_is_visible_frustum_only(
    culler: *const Culler,
    bounds: *const f32,
    out_visible: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_is_visible_frustum_only", || unsafe {
        out("out_visible", out_visible)?
            .write(owner("culler", culler)?.system.is_visible_frustum_only(aabb("bounds", bounds)?));
        Ok(())
    })
}

/// `fra_culler_is_visible` for `count` boxes, many times faster. `boxes` is 6 floats for each, and
/// `count` results are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_test_boxes(
    culler: *const Culler,
    boxes: *const f32,
    count: usize,
    out_visible: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_test_boxes", || unsafe {
        let (culler, boxes) = (owner("culler", culler)?, slice("boxes", boxes.cast(), count)?);
        Ok(culler.system.test_boxes(boxes, out_flags("out_visible", out_visible, count)?)?)
    })
}

/// As `fra_culler_test_boxes`, without the occluders. `boxes` is 6 floats for each, and `count` results are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_culler_test_boxes_frustum_only(
    culler: *const Culler,
    boxes: *const f32,
    count: usize,
    out_visible: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_culler_test_boxes_frustum_only", || unsafe {
        let (culler, boxes) = (owner("culler", culler)?, slice("boxes", boxes.cast(), count)?);
        Ok(culler.system.test_boxes_frustum_only(boxes, out_flags("out_visible", out_visible, count)?)?)
    })
}

/// The planes of a `view_projection` of 16 floats, as 24 floats: a, b, c and d for left, right, bottom,
/// top, lowest depth and highest depth. Inside is where ax + by + cz + d >= 0. Normals have unit length,
/// and a plane at infinity is all zeros. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_frustum_extract(
    view_projection: *const f32,
    depth_range: MaybeUninit<DepthRange>,
    out_planes: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_frustum_extract", || unsafe {
        let frustum = Frustum::from_view_projection(
            mat4("view_projection", view_projection)?,
            checked("depth_range", depth_range)?.into(),
        );
        out_floats::<24>("out_planes", out_planes)?.write(bytemuck::cast(frustum.planes));
        Ok(())
    })
}

/// Whether a box reaches inside each of six planes, or is inverted or has a NaN. `planes` is 24 floats,
/// and `bounds` is 6. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_frustum_test_box(
    planes: *const f32,
    bounds: *const f32,
    out_visible: *mut bool,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_frustum_test_box", || unsafe {
        out("out_visible", out_visible)?.write(frustum("planes", planes)?.intersects(aabb("bounds", bounds)?));
        Ok(())
    })
}
