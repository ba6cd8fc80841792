//! Halves the triangles of a group of clusters. Its border stays, and with it every open border of the mesh.

use glam::{Vec2, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex};
use rustc_hash::FxHashMap;

use super::grouping::place_of;
use super::pieces::{Detached, adapter};
use crate::import::mesh_data::MeshData;

/// A change of 1 across some distance counts as straying by so many times that distance.
const NORMAL_WEIGHT: f32 = 1.0;
const TANGENT_WEIGHT: f32 = 0.25;
const COLOR_WEIGHT: f32 = 4.0;
/// Weighted texture coordinates span no more than this, or rounding would drown the rest.
const LARGEST_ATTRIBUTE: f32 = 128.0;
/// Triangles without texture coordinates to speak of would otherwise hold their whole group back.
const MOST_STRETCH: f32 = 4.0;
/// meshoptimizer's limit.
const MOST_ATTRIBUTES: usize = 32;
/// meshoptimizer gives a mean over an area, and the farthest point strays by about this many times that.
const PEAK: f32 = 2.0;
/// Sheets lie on one another far closer than a pixel, as a road does on its terrain, and flat shading shows every new
/// facet. So there a distance counts this many times, until the triangles themselves are that small.
const STRICTNESS: f32 = 16.0;
/// A step must leave no more than this share of the triangles...
const MOST_TRIANGLES_KEPT: f32 = 0.85;
/// ...and at least this share of the area, which is what needles, wires and leaves cover from afar.
const LEAST_AREA_KEPT: f32 = 0.9;

impl Detached {
    fn corners<T: Copy, const N: usize>(&self, values: impl Fn(usize) -> [T; N]) -> impl Iterator<Item = [[T; N]; 3]> {
        self.indices.as_chunks().0.iter().map(move |corners: &[u32; 3]| corners.map(|at| values(at as usize)))
    }

    fn area(&self) -> f32 {
        let corners = self.corners(|at| self.positions[at]).map(|corners| corners.map(Vec3::from));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    /// What makes a slip of the coordinates count as the distance that it moves a texture by.
    fn uv_weight(&self, uvs: &[[f32; 2]]) -> f32 {
        let uv_of = |at: usize| uvs[self.vertices[at] as usize];
        let around = |[a, b, c]: [Vec2; 3]| a.distance(b) + b.distance(c) + c.distance(a);
        let perimeters: Vec<_> = self.corners(uv_of).map(|it| around(it.map(Vec2::from))).collect();
        let least = perimeters.iter().sum::<f32>() / perimeters.len() as f32 / MOST_STRETCH;
        // A slip shows most where the texture is stretched most.
        let weight = 3.0 / perimeters.into_iter().fold(f32::MAX, f32::min).max(least);
        let reach =
            (0..self.vertices.len()).map(|at| Vec2::from(uv_of(at)).distance(uv_of(0).into())).fold(0.0, f32::max);
        weight.min(LARGEST_ATTRIBUTE / reach).min(1e30)
    }

    /// A column for each number that varies among the vertices, weighted, and relative to the first vertex's.
    fn attributes(&self, mesh: &MeshData) -> Vec<Vec<f32>> {
        let mut columns = Vec::new();
        let mut add = |values: &[f32], width: usize, weight: f32| {
            for column in (0..width).filter(|_| !values.is_empty()) {
                let of = |vertex: &u32| values[*vertex as usize * width + column];
                let first = of(&self.vertices[0]);
                if self.vertices.iter().any(|vertex| of(vertex) != first) {
                    #[expect(clippy::manual_clamp, reason = "that would let NaN through")]
                    let weighted = |vertex| ((of(vertex) - first) * weight).max(-1e4).min(1e4);
                    columns.push(self.vertices.iter().map(weighted).collect());
                }
            }
        };
        add(mesh.normals.as_flattened(), 3, NORMAL_WEIGHT);
        add(mesh.tangents.as_flattened(), 4, TANGENT_WEIGHT);
        add(mesh.colors.as_flattened(), 4, COLOR_WEIGHT);
        mesh.uv_sets().filter(|uvs| !uvs.is_empty()).for_each(|uvs| add(uvs.as_flattened(), 2, self.uv_weight(uvs)));
        columns
    }

    /// Marks where texture coordinates jump. A triangle across such a seam would show all that lies between.
    fn seams(&self, mesh: &MeshData) -> Vec<SimplifyVertex> {
        let (sets, mut firsts): (Vec<_>, _) =
            (mesh.uv_sets().filter(|uvs| !uvs.is_empty()).collect(), FxHashMap::default());
        let flag_of = |(vertex, position): (&u32, &[f32; 3])| {
            let mut first = || *firsts.entry(place_of(*position)).or_insert(*vertex) as usize;
            let is_seam = sets.iter().any(|uvs| uvs[first()] != uvs[*vertex as usize]);
            if is_seam { SimplifyVertex::Protect } else { SimplifyVertex::None }
        };
        self.vertices.iter().zip(&self.positions).map(flag_of).collect()
    }

    /// Fewer triangles, and their error, unless they are not to be had.
    pub fn simplified(self, mesh: &MeshData, is_strict: bool) -> Option<(Self, f32)> {
        let columns = Some(self.attributes(mesh)).filter(|columns| columns.len() <= MOST_ATTRIBUTES)?;
        let rows: Vec<_> = (0..self.vertices.len()).flat_map(|at| columns.iter().map(move |it| it[at])).collect();
        let strictness = if is_strict { STRICTNESS } else { PEAK };
        let (weights, mut error) = (vec![PEAK / strictness; columns.len()], 0.0);
        let indices = meshopt::simplify_with_attributes_and_locks(
            &self.indices,
            &adapter(&self.positions),
            &rows,
            &weights,
            size_of_val(&weights[..]),
            &self.seams(mesh),
            self.indices.len() / 6 * 3,
            f32::MAX,
            SimplifyOptions::ErrorAbsolute
                | SimplifyOptions::LockBorder
                | SimplifyOptions::Permissive
                | SimplifyOptions::PreserveFolds,
            Some(&mut error),
        );
        if indices.is_empty() || indices.len() as f32 > MOST_TRIANGLES_KEPT * self.indices.len() as f32 {
            return None;
        }
        let (area, fewer) = (self.area(), Self { indices, ..self });
        let side = (2.0 * area / (fewer.indices.len() / 3) as f32).sqrt();
        (fewer.area() >= LEAST_AREA_KEPT * area).then(|| (fewer, (error * PEAK).max(side.min(error * strictness))))
    }
}
