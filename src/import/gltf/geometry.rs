//! Decodes the vertices and indices of one primitive.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;

use super::accessor::{Elements, all_finite};
use super::context::Import;
use super::draco::DracoMesh;
use super::json::{Attributes, Draco};
use super::{tangents, topology};
use crate::error::{Result, ensure};
use crate::import::mesh_data::Topology;
use crate::import::model::parts::{Geometry, Offsets};
use crate::limits::{MAX_JOINTS, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES};

/// All that decides a primitive's geometry, so that equal ones are decoded and uploaded once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Recipe<'a> {
    pub attributes: &'a Attributes,
    pub targets: &'a [Attributes],
    pub indices: Option<usize>,
    pub draco: Option<&'a Draco>,
    pub mode: usize,
    /// The file's `TEXCOORD_n` that become the mesh's sets.
    pub uv_sets: &'a [usize],
    /// Which of those a normal map uses.
    pub normal_map_set: Option<usize>,
}

impl Recipe<'_> {
    /// Checks the counts that the file states, and sets their memory aside, before any is decoded.
    pub(super) fn reserve(&self, import: &Import) -> Result<()> {
        let Some(positions) = self.attributes.get("POSITION") else { return Ok(()) };
        let vertices = import.count(*positions)?;
        let indices = self.indices.map_or(Ok(vertices), |indices| import.count(indices))?;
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
        let mut positions = reader.positions(topology, &mut indices)?;
        let mut normals = reader.normals()?;
        let uvs = self.uv_sets.iter().map(|set| reader.mended(&format!("TEXCOORD_{set}"), 2..=2));
        let mut uvs = uvs.collect::<Result<Vec<_>>>()?;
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

        let influences = import.spare(reader.influences(), label, "it is drawn without its joints")?;
        let (joints, weights) = influences.unwrap_or_default();
        let corner =
            |pick: fn(Vec3, Vec3) -> Vec3| positions.iter().copied().map(Vec3::from).reduce(pick).unwrap_or_default();
        let rest = Geometry {
            min: corner(Vec3::min),
            max: corner(Vec3::max),
            joint_count: joints.as_flattened().iter().max().map_or(0, |highest| usize::from(*highest) + 1),
            colors: reader.mended("COLOR_0", 3..=4)?,
            targets: Vec::new(),
            topology,
            indices,
            positions,
            normals,
            tangents,
            uvs,
            joints,
            weights,
        };
        let targets = (0..self.targets.len()).map(|target| reader.target(target, &rest)).collect::<Result<_>>()?;
        Ok(Geometry { targets, ..rest })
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
        self.vertex_count = import.count(*positions)?;
        let indices = match (&self.draco, recipe.indices) {
            (Some(draco), stated) => {
                // The counts that count are the decoded ones, which may exceed the stated ones.
                let stated = stated.map_or(Ok(0), |indices| import.count(indices))?;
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

    /// Finds the vertices in use, and renumbers the indices over them. A triangle, line or point is left out if it has
    /// a vertex that does not exist or is not finite.
    fn positions(&mut self, topology: Topology, indices: &mut Vec<u32>) -> Result<Vec<[f32; 3]>> {
        let count = self.vertex_count;
        if let Some(high) = indices.iter().copied().max().filter(|high| *high as usize >= count) {
            let cause = format!("index {high} is out of range: there are {count} vertices");
            self.keep_only(topology, indices, |vertex| vertex < count, &cause)?;
        }
        self.used = topology::compact(indices);
        let positions = self.raw::<3>("POSITION", 3..=3)?;
        if all_finite(&positions) {
            return Ok(positions);
        }
        let is_finite = |vertex: usize| Vec3::from(positions[vertex]).is_finite();
        self.keep_only(topology, indices, is_finite, "POSITION has a number that is NaN or infinite")?;
        let kept = topology::compact(indices);
        self.used = kept.iter().map(|vertex| self.used[*vertex as usize]).collect();
        Ok(kept.iter().map(|vertex| positions[*vertex as usize]).collect())
    }

    fn keep_only(
        &self,
        topology: Topology,
        indices: &mut Vec<u32>,
        is_sound: impl Fn(usize) -> bool,
        cause: &str,
    ) -> Result<()> {
        let (corners, before) = (topology.corners(), indices.len());
        let shapes = indices.chunks(corners).filter(|shape| shape.iter().all(|vertex| is_sound(*vertex as usize)));
        *indices = shapes.flatten().copied().collect();
        ensure!(!indices.is_empty(), InvalidData, "{cause}");
        let (lost, all) = ((before - indices.len()) / corners, before / corners);
        let shapes = format!("{topology:?}").to_lowercase();
        self.warn(format_args!("{cause}; {lost} of its {all} {shapes} are left out"));
        Ok(())
    }

    fn warn(&self, warning: impl Display) {
        self.import.warnings.add(format_args!("{}: {warning}", (self.label)()));
    }

    /// Nothing for an attribute that is faulty.
    fn spare<T>(&self, values: Result<Vec<T>>) -> Result<Vec<T>> {
        Ok(self.import.spare(values, self.label, "that attribute is left out")?.unwrap_or_default())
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

    /// As [`Self::raw`], for an attribute that the primitive can do without.
    fn mended<const N: usize>(&self, name: &str, widths: RangeInclusive<usize>) -> Result<Vec<[f32; N]>> {
        Ok(self.without_nans(name, self.spare(self.raw(name, widths))?))
    }

    /// Exporters write NaN for degenerate triangles.
    fn without_nans<const N: usize>(&self, name: &str, mut values: Vec<[f32; N]>) -> Vec<[f32; N]> {
        if !all_finite(&values) {
            self.warn(format_args!("{name} has NaN or infinite numbers, which count as 0"));
            values.as_flattened_mut().iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
        }
        values
    }

    /// Of unit length, or zero where they have no direction. If none has one, there are none.
    fn normals(&self) -> Result<Vec<[f32; 3]>> {
        let mut normals = self.spare(self.raw::<3>("NORMAL", 3..=3))?;
        normals.iter_mut().for_each(|normal| *normal = Vec3::from(*normal).normalize_or_zero().into());
        let (lost, all) = (normals.iter().filter(|normal| **normal == [0.0; 3]).count(), normals.len());
        if lost > 0 {
            self.warn(format_args!("NORMAL has NaN or zero for {lost} of its {all} vertices, which are shaded flat"));
        }
        Ok(if lost == all { Vec::new() } else { normals })
    }

    /// Of unit length. If any has no direction, there are none, and they are made anew.
    fn tangents(&self) -> Result<Vec<[f32; 4]>> {
        let unit = |[x, y, z, w]: [f32; 4]| {
            Some(Vec3::new(x, y, z).try_normalize()?.extend(if w < 0.0 { -1.0 } else { 1.0 }).into())
        };
        Ok(self.spare(self.raw("TANGENT", 4..=4))?.into_iter().map(unit).collect::<Option<_>>().unwrap_or_default())
    }

    /// Every set of joints and weights, vertex by vertex, with weights that sum to 1.
    fn influences(&self) -> Result<Influences> {
        let mut sets = Vec::new();
        loop {
            let joints = self.raw::<4>(&format!("JOINTS_{}", sets.len()), 4..=4)?;
            let name = format!("WEIGHTS_{}", sets.len());
            let weights = self.without_nans(&name, self.raw::<4>(&name, 4..=4)?);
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

    /// What a morph target adds to the attributes that the geometry has.
    fn target(&self, target: usize, rest: &Geometry) -> Result<Offsets> {
        let uvs = self.recipe.uv_sets.iter().zip(&rest.uvs);
        Ok(Offsets {
            positions: self.offsets(target, "POSITION", 3..=4, rest.positions.len())?,
            normals: self.offsets(target, "NORMAL", 3..=4, rest.normals.len())?,
            tangents: self.offsets(target, "TANGENT", 3..=4, rest.tangents.len())?,
            colors: self.offsets(target, "COLOR_0", 3..=4, rest.colors.len())?,
            uvs: uvs
                .map(|(set, uvs)| self.offsets(target, &format!("TEXCOORD_{set}"), 2..=2, uvs.len()))
                .collect::<Result<_>>()?,
        })
    }

    /// `rest_len` is the length of the attribute that they are added to.
    fn offsets<const N: usize>(
        &self,
        target: usize,
        name: &str,
        widths: RangeInclusive<usize>,
        rest_len: usize,
    ) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = self.recipe.targets[target].get(name).filter(|_| rest_len > 0) else {
            return Ok(Vec::new());
        };
        let offsets = self.import.elements(*accessor, widths).and_then(|elements| {
            let mut offsets = self.pick::<N>(&elements)?;
            // A colour without alpha adds none.
            offsets.iter_mut().for_each(|offset| offset[elements.width.min(N)..].fill(0.0));
            Ok(offsets)
        });
        let name = format!("morph target {target}'s {name}");
        Ok(self.without_nans(&name, self.spare(offsets.map_err(|error| error.within(&name)))?))
    }
}
