//! Triangle meshes of simple shapes, centred on the origin.

use std::f32::consts::{PI, TAU};

use fra::glam::{Mat3, Mat4, Vec2, Vec3};

/// Indexed triangles, counter-clockwise from outside.
#[derive(Clone, Default)]
pub struct Shape {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub indices: Vec<u32>,
}

impl Shape {
    /// This shape under a transform that does not mirror it.
    pub fn transformed(mut self, transform: Mat4) -> Self {
        let for_normals = Mat3::from_mat4(transform).inverse().transpose();
        self.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize());
        self
    }

    pub fn moved(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Mat4::from_translation(Vec3::new(x, y, z)))
    }
}

/// Joins shapes into one.
impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(parts: I) -> Self {
        let mut whole = Self::default();
        for part in parts {
            let first = whole.positions.len() as u32;
            whole.indices.extend(part.indices.iter().map(|index| first + index));
            whole.positions.extend(part.positions);
            whole.normals.extend(part.normals);
            whole.uvs.extend(part.uvs);
        }
        whole
    }
}

/// A sheet of quads, from the position and normal at each UV. Seen from the front, U runs right and V down.
fn grid(columns: u32, rows: u32, vertex: impl Fn(Vec2) -> (Vec3, Vec3)) -> Shape {
    let uv = |column, row| Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
    let uvs: Vec<_> = (0..=rows).flat_map(|row| (0..=columns).map(move |column| uv(column, row))).collect();
    let (positions, normals): (Vec<_>, _) = uvs.iter().copied().map(vertex).unzip();
    let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    let triangles =
        corners.flat_map(|at| [[at, at + columns + 1, at + 1], [at + 1, at + columns + 1, at + columns + 2]]);
    // A quad at a pole has an edge with no length.
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        a != b && b != c && c != a
    };
    let indices = triangles.filter(has_area).flatten().collect();
    Shape { positions, normals, uvs, indices }
}

/// A smooth sheet through the point at each UV, which is also asked just outside 0..1.
pub fn surface(columns: u32, rows: u32, point: impl Fn(Vec2) -> Vec3) -> Shape {
    let (across, down) = (Vec2::X * 0.25 / columns as f32, Vec2::Y * 0.25 / rows as f32);
    grid(columns, rows, |uv| {
        let normal = (point(uv + down) - point(uv - down)).cross(point(uv + across) - point(uv - across));
        (point(uv), normal.normalize_or(Vec3::Y))
    })
}

fn quad(center: Vec3, right: Vec3, down: Vec3) -> Shape {
    grid(1, 1, |uv| (center + right * (uv.x - 0.5) + down * (uv.y - 0.5), down.cross(right).normalize()))
}

/// A rectangle that faces up.
pub fn plane(width: f32, depth: f32) -> Shape {
    quad(Vec3::ZERO, Vec3::X * width, Vec3::Z * depth)
}

pub fn cube(size: Vec3) -> Shape {
    let sides = [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z].map(|normal| (normal, -Vec3::Y));
    let faces = sides.into_iter().chain([(Vec3::Y, Vec3::Z), (-Vec3::Y, -Vec3::Z)]);
    faces.map(|(normal, down)| quad(normal * size / 2.0, normal.cross(down) * size, down * size)).collect()
}

/// Turns a radius and a height about Y. A whole turn ends exactly where it began, so that glass has no crack.
fn revolve(profile: Vec2, turns: f32) -> Vec3 {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    Vec3::new(profile.x * sin, profile.y, profile.x * cos)
}

pub fn sphere(radius: f32, segments: u32) -> Shape {
    grid(segments, segments / 2, |uv| {
        let normal = revolve(Vec2::new((uv.y.min(1.0 - uv.y) * PI).sin(), (uv.y * PI).cos()), uv.x);
        (normal * radius, normal)
    })
}

/// Revolves pairs of a radius and a height, listed from the top. Corners over about 40 degrees stay sharp.
pub fn lathe(profile: &[[f32; 2]], segments: u32) -> Shape {
    let point = |index: usize| Vec2::from(profile[index]);
    let normal = |band: usize| (point(band + 1) - point(band)).normalize().perp();
    let bands = profile.len() - 1;
    let band = |band: usize| {
        let blended = |other: usize| match normal(band).dot(normal(other)) > 0.75 {
            true => (normal(band) + normal(other)).normalize(),
            false => normal(band),
        };
        let ends =
            [(point(band), blended(band.saturating_sub(1))), (point(band + 1), blended((band + 1).min(bands - 1)))];
        grid(segments, 1, |uv| {
            let (position, normal) = ends[uv.y as usize];
            (revolve(position, uv.x), revolve(normal, uv.x))
        })
    };
    (0..bands).map(band).collect()
}

/// A round tube along a curve of 0..1, which must never run along Z.
pub fn tube(radius: f32, steps: u32, segments: u32, curve: impl Fn(f32) -> Vec3) -> Shape {
    grid(steps, segments, |uv| {
        let along = (curve(uv.x + 1e-3) - curve(uv.x - 1e-3)).normalize();
        let up = Vec3::Z.cross(along).normalize();
        let (sin, cos) = (uv.y.fract() * TAU).sin_cos();
        let normal = up * cos + along.cross(up) * sin;
        (curve(uv.x) + normal * radius, normal)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signed volume, after checking that each triangle is wound as its normals say.
    fn volume(shape: &Shape) -> f32 {
        let tetrahedron = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| shape.positions[triangle[corner] as usize]);
            assert!(triangle.iter().all(|&index| (b - a).cross(c - a).dot(shape.normals[index as usize]) > 0.0));
            a.dot(b.cross(c)) / 6.0
        };
        shape.indices.chunks(3).map(tetrahedron).sum()
    }

    #[test]
    fn shapes_face_outwards_and_hold_their_volume() {
        let ring = tube(0.5, 96, 64, |t| Vec2::from_angle(t * TAU).extend(0.0) * 2.0);
        for (shape, expected) in [
            (cube(Vec3::new(1.0, 2.0, 3.0)), 6.0),
            (plane(3.0, 2.0).moved(0.0, 1.0, 0.0), 2.0),
            (sphere(1.0, 64), PI * 4.0 / 3.0),
            (lathe(&[[0.0, 2.0], [1.0, 2.0], [1.0, 0.0], [0.0, 0.0]], 64), TAU),
            (ring, PI * PI),
            (surface(4, 4, |uv| Vec3::new(uv.x, -uv.y, 3.0)), 1.0),
        ] {
            assert!((volume(&shape) / expected - 1.0).abs() < 0.01, "{} is not {expected}", volume(&shape));
        }
    }
}
