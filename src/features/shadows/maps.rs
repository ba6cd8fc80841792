//! The viewpoints from which each kind of light sees its shadow casters.

use glam::{DVec3, Mat3, Mat4, UVec2, Vec2, Vec3};

use crate::gpu::shaders::{CASCADE_BLEND, CameraConstants, GpuLight, Viewpoint};
use crate::scene::bounds::Bounds;
use crate::scene::camera::{Camera, Projection};
use crate::view::camera::to_clip;
use crate::world::drawing::plain_viewpoint;

/// Texels at a map's edge that only the filter and the bias reach.
const BORDER_TEXELS: f32 = 6.0;
/// How much farther each cascade ends than the one before, by their number.
const CASCADE_RATIOS: [f32; 4] = [1.0, 6.0, 3.8, 2.714_417_6];
/// How far towards the light a cascade sees, in its radii. Reversed float depth makes the reach free.
const CASCADE_REACH: f32 = 4096.0;
/// The tangent of the widest half-angle that one map covers, 85 degrees.
const MAX_SPOT_SLOPE: f32 = 11.43;

/// One map of one light.
#[derive(Clone, Copy)]
pub(super) struct ShadowMap {
    /// Its `wanted` pixels are those that the camera can see the shadows of.
    pub viewpoint: Viewpoint,
    /// Where a cascade's centre lies in the light's space, in texels. Zero for other maps.
    pub grid: DVec3,
    pub is_point: bool,
}

/// Right, up and back for an eye that looks along `forward`.
fn axes_along(forward: Vec3) -> Mat3 {
    let right = forward.cross(if forward.y.abs() < 0.99 { Vec3::Y } else { Vec3::X }).normalize();
    Mat3::from_cols(right, right.cross(forward), -forward)
}

/// The view depth at which a cascade ends.
fn cascade_end(camera: &CameraConstants, distance: f32, index: u32, count: u32) -> f32 {
    let last = (camera.z_near.max(0.0) + distance).min(camera.z_far);
    // Without perspective, far things need as much detail as near ones.
    let share = match camera.orthographic {
        0 => CASCADE_RATIOS[count as usize - 1].powi(index as i32 + 1 - count as i32),
        _ => (index + 1) as f32 / count as f32,
    };
    camera.z_near + (last - camera.z_near) * share
}

/// A cascade holds the sphere around its slice of the camera's view, and moves in whole texels, so its
/// shadows do not shimmer as the camera turns or moves.
pub(super) fn cascade(
    light: &GpuLight,
    (camera, frame_origin): (&CameraConstants, Vec3),
    distance: f32,
    index: u32,
    count: u32,
    resolution: u32,
) -> ShadowMap {
    let frame_origin = frame_origin.as_dvec3();
    let end = cascade_end(camera, distance, index, count);
    let before = index.checked_sub(1).map_or(camera.z_near, |before| cascade_end(camera, distance, before, count));
    let start = before - (before - camera.z_near) * CASCADE_BLEND;
    let half_extent = |depth: f32| camera.half_extent * if camera.orthographic != 0 { 1.0 } else { depth };
    let (near_squared, far_squared) = (half_extent(start).length_squared(), half_extent(end).length_squared());
    let middle = ((start + end + (far_squared - near_squared) / (end - start)) / 2.0).min(end);
    let radius = ((end - middle).powi(2) + far_squared).max((middle - start).powi(2) + near_squared).sqrt();

    // It moves several texels at a time, so that a cached map is scrolled in few frames.
    let (step, texels) = ((resolution / 128).max(1) as f32, resolution as f32);
    let texel = 2.0 * radius / (texels - step - 2.0 * BORDER_TEXELS).max(texels / 2.0);
    let axes = axes_along(light.direction);
    let steps = DVec3::new(step.into(), step.into(), f64::from(2.0 * texels));
    // The grid is the world's, so it stays when the frame's origin moves.
    let center = axes.as_dmat3().inverse() * (frame_origin + (camera.eye + camera.forward * middle).as_dvec3())
        / f64::from(texel);
    let grid = (center / steps).round() * steps;

    let half_height = texel * texels / 2.0;
    let (z_near, z_far) = (-CASCADE_REACH * radius, 4.0 * half_height);
    let lens =
        Camera { projection: Projection::Orthographic, half_height, aspect: 1.0, z_near, z_far, ..Camera::default() };
    let (matrix, origin) = (to_clip(&lens, axes), (axes.as_dmat3() * grid * f64::from(texel) - frame_origin).as_vec3());

    let corners = [start, end].into_iter().flat_map(|depth| {
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|signs| {
            let across = half_extent(depth) * Vec2::from(signs);
            camera.eye - origin + camera.forward * depth + camera.right * across.x + camera.up * across.y
        })
    });
    let points = corners.map(|corner| (matrix.transform_point3(corner).truncate() + 1.0) * (texels / 2.0));
    let (low, high) = points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
    // The filter reaches past the slice, and so do the jitter and the bias, by a share of a camera's pixel.
    let reach = 2.0 * BORDER_TEXELS + 2.0 * camera.pixel_size * half_extent(end).y / camera.half_extent.y / texel;
    let (low, high) = ((low - reach).floor().max(Vec2::ZERO), (high + reach).ceil().min(Vec2::splat(texels - 1.0)));
    let viewpoint = Viewpoint {
        to_clip: matrix.to_cols_array(),
        origin,
        forward: light.direction,
        orthographic: 1,
        pixel_size: texel,
        wanted: [low.x, low.y, high.x, high.y],
        end,
        ..plain_viewpoint(UVec2::splat(resolution))
    };
    ShadowMap { viewpoint, grid, is_point: false }
}

fn perspective(light: &GpuLight, forward: Vec3, slope: f32, resolution: u32, is_point: bool) -> ShadowMap {
    let texels = resolution as f32;
    let slope = slope * texels / (texels - 2.0 * BORDER_TEXELS).max(texels / 2.0);
    let (z_near, z_far) = ((light.range * 1e-3).min(0.005), light.range.min(1e9));
    let lens = Camera { fov_y: 2.0 * slope.atan(), aspect: 1.0, z_near, z_far, ..Camera::default() };
    let viewpoint = Viewpoint {
        to_clip: to_clip(&lens, axes_along(forward)).to_cols_array(),
        origin: light.position,
        forward,
        pixel_size: 2.0 * slope / texels,
        ..plain_viewpoint(UVec2::splat(resolution))
    };
    ShadowMap { viewpoint, grid: DVec3::ZERO, is_point }
}

pub(super) fn spot(light: &GpuLight, resolution: u32) -> ShadowMap {
    let cosine = (-light.cone.y / light.cone.x).clamp(1e-3, 1.0);
    let slope = ((1.0 - cosine * cosine).sqrt() / cosine).clamp(1e-3, MAX_SPOT_SLOPE);
    perspective(light, light.direction, slope, resolution, false)
}

/// The six faces, in the order that `shadow_filter.glsl` expects.
pub(super) fn cube(light: &GpuLight, resolution: u32) -> [ShadowMap; 6] {
    [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]
        .map(|forward| perspective(light, forward, 1.0, resolution, true))
}

/// Whether a light's sphere of influence reaches into the camera's view.
pub(super) fn reaches_view(light: &GpuLight, camera: &CameraConstants) -> bool {
    let (rows, center) =
        (Mat4::from_cols_array(&camera.to_clip).transpose(), (light.position - camera.eye).extend(1.0));
    let [x, y, z, w] = [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis];
    [w + x, w - x, w + y, w - y, z, w - z]
        .iter()
        .all(|plane| plane.dot(center) >= -light.range * plane.truncate().length())
}

/// Whether a box in the world may reach into a map, whose viewpoint is relative to `frame_origin`.
pub(super) fn reaches_map(bounds: &Bounds, viewpoint: &Viewpoint, frame_origin: Vec3) -> bool {
    let rows = Mat4::from_cols_array(&viewpoint.to_clip).as_dmat4().transpose();
    let [x, y, z, w] = [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis];
    let center = bounds.center().as_dvec3() - frame_origin.as_dvec3() - viewpoint.origin.as_dvec3();
    // With a margin for the rounding of its corners.
    let extent = bounds.extent().as_dvec3()
        + (bounds.center().as_dvec3().abs() + bounds.extent().as_dvec3()).max_element() * 1e-5;
    !bounds.is_empty()
        && [w + x, w - x, w + y, w - y, z, w - z]
            .iter()
            .all(|plane| plane.dot(center.extend(1.0)) + plane.truncate().abs().dot(extent) >= 0.0)
}
