//! A mesh as hosts and importers describe it.

use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure, error};
use crate::limits::{MAX_MESH_LODS, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES, MAX_MORPH_TARGETS, MAX_UV_SETS};

/// What a mesh's indices form.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// Three indices each, counter-clockwise from the front.
    Triangles = 0,
    /// Two indices each, drawn one pixel wide.
    Lines = 1,
    /// One index each, drawn as a dot.
    Points = 2,
}

impl Topology {
    pub(crate) fn corners(self) -> usize {
        3 - self as usize
    }

    /// A line or a point repeats its last index.
    pub(crate) fn as_triangle(corners: &[u32]) -> [u32; 3] {
        std::array::from_fn(|corner| corners[corner.min(corners.len() - 1)])
    }
}

/// What a morph target adds to each vertex at weight 1. An empty list adds nothing, and so does one for an attribute
/// that the mesh lacks.
#[derive(Clone, Copy, Debug, Default)]
pub struct MorphTarget<'a> {
    /// Added to the positions.
    pub positions: &'a [[f32; 3]],
    /// Added to the normals.
    pub normals: &'a [[f32; 3]],
    /// Added to the tangents.
    pub tangents: &'a [[f32; 3]],
    /// Added to the first set of texture coordinates.
    pub uvs0: &'a [[f32; 2]],
    /// Added to the second set.
    pub uvs1: &'a [[f32; 2]],
    /// Added to the sets from the third on.
    pub more_uvs: &'a [&'a [[f32; 2]]],
    /// Added to the colours, which then stay from 0 to 1, or to their value at rest if that is more.
    pub colors: &'a [[f32; 4]],
}

impl<'a> MorphTarget<'a> {
    pub(crate) fn uv_sets(&self) -> impl Iterator<Item = &'a [[f32; 2]]> + use<'a> {
        [self.uvs0, self.uvs1].into_iter().chain(self.more_uvs.iter().copied())
    }
}

/// A coarser version of a mesh, over the same vertices.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshLod<'a> {
    /// Its triangles.
    pub indices: &'a [u32],
    /// How far it strays from the full mesh, in object space.
    pub error: f32,
}

/// The vertices and indices of a mesh. Each attribute is empty or as long as `positions`.
#[derive(Clone, Copy, Debug)]
pub struct MeshData<'a> {
    /// Triangles by default.
    pub topology: Topology,
    /// In object space.
    pub positions: &'a [[f32; 3]],
    /// Without them, triangles are shaded flat, and points and lines are unlit. A normal of zero stands for that of
    /// each triangle at the vertex.
    pub normals: &'a [[f32; 3]],
    /// With the bitangent's sign in W. Without them, normal maps follow each triangle's coordinates.
    pub tangents: &'a [[f32; 4]],
    /// The first set of texture coordinates, with (0, 0) at the top left.
    pub uvs0: &'a [[f32; 2]],
    /// The second set.
    pub uvs1: &'a [[f32; 2]],
    /// The sets from the third on.
    pub more_uvs: &'a [&'a [[f32; 2]]],
    /// Linear colour and alpha, which multiply the base colour.
    pub colors: &'a [[f32; 4]],
    /// The joints that move each vertex: four for each vertex, or a multiple of four.
    pub joints: &'a [[u16; 4]],
    /// The weights of those joints. Each vertex's are scaled to sum to 1.
    pub weights: &'a [[f32; 4]],
    /// Without them, the vertices are taken in order.
    pub indices: &'a [u32],
    /// The shapes that morph weights blend in.
    pub morph_targets: &'a [MorphTarget<'a>],
    /// The host's own levels of detail, from fine to coarse.
    pub lods: &'a [MeshLod<'a>],
    /// Whether Fra makes levels of detail when `lods` is empty. True by default.
    pub generate_lods: bool,
    /// Whether its vertices and indices can be updated. It then has no levels of detail, joints or morph targets.
    pub dynamic: bool,
}

/// New values for a run of a dynamic mesh's vertices, and of its indices. An empty list changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshUpdate<'a> {
    /// Where each list of vertices starts.
    pub first_vertex: u32,
    /// In object space.
    pub positions: &'a [[f32; 3]],
    /// This and the next three need a mesh that was made with the attribute.
    pub normals: &'a [[f32; 3]],
    /// With the bitangent's sign in W.
    pub tangents: &'a [[f32; 4]],
    /// The first set of texture coordinates.
    pub uvs0: &'a [[f32; 2]],
    /// Linear colour and alpha.
    pub colors: &'a [[f32; 4]],
    /// Where the indices start, which is at a triangle or a line.
    pub first_index: u32,
    /// Of whole triangles or lines.
    pub indices: &'a [u32],
}

impl Default for MeshData<'_> {
    fn default() -> Self {
        Self {
            topology: Topology::Triangles,
            positions: &[],
            normals: &[],
            tangents: &[],
            uvs0: &[],
            uvs1: &[],
            more_uvs: &[],
            colors: &[],
            joints: &[],
            weights: &[],
            indices: &[],
            morph_targets: &[],
            lods: &[],
            generate_lods: true,
            dynamic: false,
        }
    }
}

impl<'a> MeshData<'a> {
    /// Every set of texture coordinates, the empty ones too.
    pub(crate) fn uv_sets(&self) -> impl Iterator<Item = &'a [[f32; 2]]> + use<'a> {
        [self.uvs0, self.uvs1].into_iter().chain(self.more_uvs.iter().copied())
    }

    pub(crate) fn check(&self) -> Result<()> {
        let count = self.positions.len();
        ensure!(count > 0, InvalidArgument, "positions is empty");
        ensure!(count <= MAX_MESH_VERTICES, Limit, "{count} vertices are over the limit of {MAX_MESH_VERTICES}");
        self.check_indices("indices", self.indices)?;
        self.check_attribute("positions", self.positions)?;
        self.check_attribute("normals", self.normals)?;
        self.check_attribute("tangents", self.tangents)?;
        self.check_uv_sets("", self.uv_sets())?;
        self.check_attribute("colors", self.colors)?;

        let is_plain = self.joints.is_empty() && self.morph_targets.is_empty() && self.lods.is_empty();
        ensure!(
            is_plain || !self.dynamic,
            InvalidArgument,
            "a dynamic mesh has no joints, morph targets or levels of detail"
        );
        let paired = self.joints.len() == self.weights.len() && self.joints.len().is_multiple_of(count);
        ensure!(
            paired,
            InvalidArgument,
            "joints and weights must both have the same number of entries for each vertex"
        );
        check::none_negative("weights", self.weights.as_flattened())?;

        let targets = self.morph_targets.len();
        ensure!(
            targets <= MAX_MORPH_TARGETS,
            Limit,
            "{targets} morph targets are over the limit of {MAX_MORPH_TARGETS}"
        );
        for target in self.morph_targets {
            self.check_attribute("a morph target's positions", target.positions)?;
            self.check_attribute("a morph target's normals", target.normals)?;
            self.check_attribute("a morph target's tangents", target.tangents)?;
            self.check_uv_sets("a morph target's ", target.uv_sets())?;
            self.check_attribute("a morph target's colors", target.colors)?;
        }

        ensure!(self.lods.len() < MAX_MESH_LODS, Limit, "a mesh has at most {} coarser levels", MAX_MESH_LODS - 1);
        let mut finer_error = 0.0;
        for lod in self.lods {
            ensure!(!lod.indices.is_empty(), InvalidArgument, "a level of detail has no indices");
            self.check_indices("a level of detail's indices", lod.indices)?;
            finer_error = check::clamped("a level of detail's error", lod.error, finer_error..=f32::MAX)?;
        }
        Ok(())
    }

    fn check_attribute<const N: usize>(&self, name: &str, values: &[[f32; N]]) -> Result<()> {
        let (len, count) = (values.len(), self.positions.len());
        ensure!(len == 0 || len == count, InvalidArgument, "{name} has {len} entries for {count} vertices");
        check::finite(name, values.as_flattened())
    }

    fn check_uv_sets(&self, owner: &str, sets: impl Iterator<Item = &'a [[f32; 2]]>) -> Result<()> {
        sets.enumerate().try_for_each(|(set, uvs)| {
            ensure!(set < MAX_UV_SETS, Limit, "a mesh has at most {MAX_UV_SETS} sets of texture coordinates");
            let name = if set < 2 { format!("{owner}uvs{set}") } else { format!("{owner}more_uvs[{}]", set - 2) };
            self.check_attribute(&name, uvs)
        })
    }

    fn check_indices(&self, name: &str, indices: &[u32]) -> Result<()> {
        let (count, corners) = (self.positions.len(), self.topology.corners());
        let len = if indices.is_empty() { count } else { indices.len() };
        ensure!(len / corners <= MAX_MESH_TRIANGLES, Limit, "a mesh has at most {MAX_MESH_TRIANGLES} triangles");
        ensure!(len.is_multiple_of(corners), InvalidArgument, "{name}: {len} corners are not a multiple of {corners}");
        match indices.iter().find(|index| **index as usize >= count) {
            Some(index) => Err(error!(InvalidArgument, "{name} has {index}, and there are only {count} vertices")),
            None => Ok(()),
        }
    }
}
