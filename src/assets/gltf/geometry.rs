//! Decodes the vertices and indices of one primitive.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::accessor::{Elements, all_finite};
use super::draco::DracoMesh;
use super::json::{Attributes, Draco, Index};
use super::{Import, tangents, topology};
use crate::assets::mesh_data::Topology;
use crate::assets::model::parts::Geometry;
use crate::error::{Result, ensure};
use crate::limits::{MAX_JOINTS, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES};

/// All that decides a primitive's geometry, so that equal ones are decoded and uploaded once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Recipe<'a> {
    pub attributes: &'a Attributes,
    pub targets: &'a [Attributes],
    pub indices: Option<Index>,
    pub draco: Option<&'a Draco>,
    pub mode: usize,
    /// The file's `TEXCOORD_n` that become the two sets.
    pub uv_sets: [usize; 2],
    /// Which of the two a normal map uses.
    pub normal_map_set: Option<usize>,
}

impl Recipe<'_> {
    /// Checks the counts that the file states, and sets their memory aside, before any is decoded.
    pub(super) fn reserve(&self, import: &Import) -> Result<()> {
        let Some(positions) = self.attributes.get("POSITION") else { return Ok(()) };
        let vertices = import.accessor(*positions)?.count.0;
        let indices = self.indices.map_or(Ok(vertices), |indices| import.accessor(indices).map(|it| it.count.0))?;
        self.spend(import, vertices, indices)
    }

    fn spend(&self, import: &Import, vertices: usize, indices: usize) -> Result<()> {
        let (topology, growth) = topology::of_mode(self.mode)?;
        ensure!(
            vertices <= MAX_MESH_VERTICES,
            Limit,
            "its {vertices} vertices are over the limit of {MAX_MESH_VERTICES}"
        );
        let count = indices * growth / topology.corners();
        ensure!(count <= MAX_MESH_TRIANGLES, Limit, "its {count} triangles are over the limit of {MAX_MESH_TRIANGLES}");
        let attributes = self.attributes.len() + self.targets.iter().map(Attributes::len).sum::<usize>();
        let vertex_bytes = (attributes + usize::from(self.normal_map_set.is_some())) * 16;
        import.budget.spend(
            "its geometry",
            vertices.min(indices).saturating_mul(vertex_bytes).saturating_add(indices * growth * 4),
        )
    }

    /// `label` names the primitive in warnings.
    pub(super) fn decode(&self, import: &Import, label: &dyn Fn() -> String) -> Result<Geometry> {
        let draco = self.draco.map(|draco| DracoMesh::decode(import, draco)).transpose()?;
        let mut reader = Reader { import, recipe: self, draco, vertex_count: 0, used: Vec::new(), label };
        let (topology, mut indices) = reader.indices()?;
        reader.used = topology::compact(&mut indices, reader.vertex_count)?;

        let mut positions = reader.raw::<3>("POSITION", 3..=3)?;
        ensure!(all_finite(&positions), InvalidData, "POSITION has a number that is NaN or infinite");
        let mut normals = reader.normals()?;
        let mut uvs = [reader.uvs(0)?, reader.uvs(1)?];
        // Without normals, glTF says to ignore tangents.
        let mut tangents = if normals.is_empty() { Vec::new() } else { reader.tangents()? };
        if let Some(set) = self.normal_map_set
            && topology == Topology::Triangles
            && tangents.is_empty()
            && !normals.is_empty()
            && !uvs[set].is_empty()
        {
            let copied;
            (tangents, copied) = tangents::generate(&mut indices, &positions, &normals, &uvs[set]);
            self.spend(import, tangents.len(), copied.len())?;
            append_copies(&mut reader.used, &copied);
            append_copies(&mut positions, &copied);
            append_copies(&mut normals, &copied);
            uvs.iter_mut().for_each(|uvs| append_copies(uvs, &copied));
        }

        let (joints, weights) = reader.influences()?;
        let has = [true, !normals.is_empty(), !tangents.is_empty()];
        let corner =
            |pick: fn(Vec3, Vec3) -> Vec3| positions.iter().copied().map(Vec3::from).reduce(pick).unwrap_or_default();
        Ok(Geometry {
            min: corner(Vec3::min),
            max: corner(Vec3::max),
            joint_count: joints.as_flattened().iter().max().map_or(0, |highest| usize::from(*highest) + 1),
            colors: reader.mended("COLOR_0", 3..=4)?,
            targets: self.targets.iter().map(|target| reader.target(target, has)).collect::<Result<_>>()?,
            topology,
            indices,
            positions,
            normals,
            tangents,
            uvs,
            joints,
            weights,
        })
    }
}

fn append_copies<T: Copy>(values: &mut Vec<T>, copied: &[u32]) {
    if !values.is_empty() {
        values.reserve_exact(copied.len());
        copied.iter().for_each(|index| values.push(values[*index as usize]));
    }
}

struct Reader<'a> {
    import: &'a Import<'a>,
    recipe: &'a Recipe<'a>,
    draco: Option<DracoMesh>,
    vertex_count: usize,
    /// The file's vertex for each of the geometry's.
    used: Vec<u32>,
    label: &'a dyn Fn() -> String,
}

type Influences = (Vec<[u16; 4]>, Vec<[f32; 4]>);

impl Reader<'_> {
    fn indices(&mut self) -> Result<(Topology, Vec<u32>)> {
        let (import, recipe) = (self.import, self.recipe);
        let (topology, _) = topology::of_mode(recipe.mode)?;
        let Some(positions) = recipe.attributes.get("POSITION") else {
            import.warnings.add(format_args!("{} has no positions, and is left out", (self.label)()));
            return Ok((topology, Vec::new()));
        };
        self.vertex_count = import.accessor(*positions)?.count.0;
        let indices = match (&self.draco, recipe.indices) {
            (Some(draco), stated) => {
                // The counts that count are the decoded ones, which may exceed the stated ones.
                let stated = stated.map_or(Ok(0), |indices| import.accessor(indices).map(|it| it.count.0))?;
                let (indices, vertices) = (draco.indices(), draco.vertex_count());
                if vertices > self.vertex_count || indices.len() > stated {
                    recipe.spend(import, vertices, indices.len().max(vertices))?;
                }
                self.vertex_count = vertices;
                if recipe.mode != topology::POINTS {
                    return Ok((Topology::Triangles, indices));
                }
                (0..vertices as u32).collect()
            }
            (None, Some(indices)) => {
                import.elements(indices, 1..=1).and_then(|it| it.indices()).map_err(|error| error.within("indices"))?
            }
            (None, None) => {
                // A count that its buffer does not back is refused before the list is made.
                import.elements(*positions, 3..=3).map_err(|error| error.within("POSITION"))?;
                (0..self.vertex_count as u32).collect()
            }
        };
        Ok((topology, topology::to_list(recipe.mode, indices)))
    }

    /// An attribute of the vertices in use, or nothing if the primitive lacks it.
    fn raw<const N: usize>(&self, name: &str, widths: RangeInclusive<usize>) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = self.recipe.attributes.get(name).filter(|_| !self.used.is_empty()) else {
            return Ok(Vec::new());
        };
        let compressed = self.draco.as_ref().zip(self.recipe.draco.and_then(|draco| draco.attributes.get(name)));
        let elements = match compressed {
            Some((draco, id)) => {
                self.import.accessor(*accessor).and_then(|it| draco.elements(*id, it.normalized)?.expect_width(widths))
            }
            None => self.import.elements(*accessor, widths),
        };
        elements.and_then(|elements| self.pick(&elements)).map_err(|error| error.within(name))
    }

    fn pick<const N: usize>(&self, elements: &Elements) -> Result<Vec<[f32; N]>> {
        let (count, vertices) = (elements.count, self.vertex_count);
        ensure!(count >= vertices, InvalidData, "it has {count} elements for {vertices} vertices");
        Ok(elements.pick(self.used.iter().map(|vertex| *vertex as usize)))
    }

    /// As [`Self::raw`], with zeros for NaN, which exporters write for degenerate triangles.
    fn mended<const N: usize>(&self, name: &str, widths: RangeInclusive<usize>) -> Result<Vec<[f32; N]>> {
        let mut values = self.raw(name, widths)?;
        if !all_finite(&values) {
            self.import
                .warnings
                .add(format_args!("{}: {name} has NaN or infinite numbers, which count as 0", (self.label)()));
            values.as_flattened_mut().iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        }
        Ok(values)
    }

    fn uvs(&self, set: usize) -> Result<Vec<[f32; 2]>> {
        self.mended(&format!("TEXCOORD_{}", self.recipe.uv_sets[set]), 2..=2)
    }

    /// Of unit length. If none has a direction, there are none.
    fn normals(&self) -> Result<Vec<[f32; 3]>> {
        let mut normals = self.mended::<3>("NORMAL", 3..=3)?;
        if normals.iter().all(|normal| *normal == [0.0; 3]) {
            return Ok(Vec::new());
        }
        normals.iter_mut().for_each(|normal| *normal = Vec3::from(*normal).normalize_or(Vec3::Y).into());
        Ok(normals)
    }

    /// Of unit length. If any has no direction, there are none, and they are made anew.
    fn tangents(&self) -> Result<Vec<[f32; 4]>> {
        let unit = |[x, y, z, w]: [f32; 4]| {
            Some(Vec3::new(x, y, z).try_normalize()?.extend(if w < 0.0 { -1.0 } else { 1.0 }).into())
        };
        Ok(self.raw("TANGENT", 4..=4)?.into_iter().map(unit).collect::<Option<_>>().unwrap_or_default())
    }

    /// Every set of joints and weights, vertex by vertex, with weights that sum to 1.
    fn influences(&self) -> Result<Influences> {
        let mut sets = Vec::new();
        loop {
            let joints = self.raw::<4>(&format!("JOINTS_{}", sets.len()), 4..=4)?;
            let weights = self.mended::<4>(&format!("WEIGHTS_{}", sets.len()), 4..=4)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let (mut joints, mut weights): Influences = Default::default();
        for vertex in 0..if sets.is_empty() { 0 } else { self.used.len() } {
            let sum: f64 =
                sets.iter().flat_map(|(_, weights)| weights[vertex]).map(|weight| f64::from(weight.max(0.0))).sum();
            for (set, (set_joints, set_weights)) in sets.iter().enumerate() {
                // A vertex without any weight follows its first joint.
                let shares = match sum > 0.0 {
                    true => set_weights[vertex].map(|weight| (f64::from(weight.max(0.0)) / sum) as f32),
                    false => [if set == 0 { 1.0 } else { 0.0 }, 0.0, 0.0, 0.0],
                };
                // Exporters leave any number where the weight is 0.
                let used: [f32; 4] =
                    std::array::from_fn(|at| if shares[at] > 0.0 { set_joints[vertex][at] } else { 0.0 });
                let in_range = used.iter().all(|joint| (0.0..MAX_JOINTS as f32).contains(joint));
                ensure!(in_range, InvalidData, "JOINTS_{set} has an index that is out of range: {used:?}");
                joints.push(used.map(|joint| joint as u16));
                weights.push(shares);
            }
        }
        Ok((joints, weights))
    }

    /// What a morph target adds to those of positions, normals and tangents that the geometry has.
    fn target(&self, target: &Attributes, has: [bool; 3]) -> Result<[Vec<[f32; 3]>; 3]> {
        let read = |name: &str, wanted: bool| {
            let Some(accessor) = target.get(name).filter(|_| wanted) else { return Ok(Vec::new()) };
            let read = self.import.elements(*accessor, 3..=4).and_then(|elements| {
                let mut offsets = self.pick::<3>(&elements)?;
                ensure!(
                    name != "POSITION" || all_finite(&offsets),
                    InvalidData,
                    "it has a number that is NaN or infinite"
                );
                offsets.as_flattened_mut().iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
                Ok(offsets)
            });
            read.map_err(|error| error.within(format_args!("a morph target's {name}")))
        };
        Ok([read("POSITION", has[0])?, read("NORMAL", has[1])?, read("TANGENT", has[2])?])
    }
}
