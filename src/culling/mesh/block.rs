//! Recognizes a mesh that is a closed box at any angle, as walls and crates often are.
//! It is then drawn as one silhouette, however many triangles it has.

use glam::{DMat3, DMat4, DVec3};

use crate::culling::Aabb;

/// The box may be smaller than the mesh by rounding: this much of the largest coordinate.
const MOST_LOSS: f64 = 1e-6;

/// A box that is wholly inside a mesh, and all but fills it.
#[derive(Clone, Copy)]
pub(in crate::culling) struct Block {
    pub aabb: Aabb,
    /// Takes the box to the mesh's space.
    pub to_mesh: DMat4,
}

impl Block {
    /// The triangles must form a closed surface.
    pub(super) fn inside(triangles: impl Iterator<Item = [DVec3; 3]> + Clone) -> Option<Self> {
        let normal = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a);
        let normals = triangles.clone().map(normal);
        // Summed over a pair of sides, the rounding of single triangles cancels.
        let axis_among = |normals: &mut dyn Iterator<Item = DVec3>| {
            let seed = normals.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()?;
            let parallel =
                triangles.clone().map(normal).filter(|normal| normal.dot(seed).abs() > 0.9 * normal.length());
            parallel.map(|normal| normal * normal.dot(seed).signum()).sum::<DVec3>().try_normalize()
        };
        let x = axis_among(&mut normals.clone())?;
        let y =
            axis_among(&mut normals.map(|normal| normal.reject_from_normalized(x)))?.reject_from(x).try_normalize()?;
        let (axes, origin) = (DMat3::from_cols(x, y, x.cross(y)), triangles.clone().next()?[0]);

        // Each triangle pushes in the side that it faces, so none is left inside the box.
        let (mut inner, mut outer) = ([DVec3::NEG_INFINITY, DVec3::INFINITY], [DVec3::INFINITY, DVec3::NEG_INFINITY]);
        for [a, b, c] in triangles.map(|corners| corners.map(|corner| axes.transpose() * (corner - origin))) {
            let (low, high, facing) = (a.min(b).min(c), a.max(b).max(c), normal([a, b, c]));
            let axis = facing.abs().max_position();
            if facing[axis] > 0.0 {
                inner[1][axis] = inner[1][axis].min(low[axis]);
            } else {
                inner[0][axis] = inner[0][axis].max(high[axis]);
            }
            outer = [outer[0].min(low), outer[1].max(high)];
        }
        let [min, max] = inner.map(|corner| corner.as_vec3());
        let aabb = Aabb::new(min.map(f32::next_up), max.map(f32::next_down));
        let (size, whole) = (inner[1] - inner[0], outer[1] - outer[0]);
        let loss = (whole * 0.01).min(DVec3::splat((origin.length() + whole.length()) * MOST_LOSS));
        let fills = size.is_finite() && size.cmpgt(whole - loss).all();
        (fills && aabb.is_valid())
            .then(|| Self { aabb, to_mesh: DMat4::from_translation(origin) * DMat4::from_mat3(axes) })
    }
}
