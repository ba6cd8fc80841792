//! Skinned, morphed and displaced instances. Each has vertex streams of its own, and looks like any other mesh.

use crate::assets::mesh::Mesh;
use crate::error::Result;
use crate::gpu::shaders::{DeformPush, GpuMesh, MorphWeight, WORLD_DEFORM_COMP};
use crate::gpu::{Address, Buffer, Commands, Gpu, Memory};
use crate::scene::bounds::Bounds;
use crate::scene::retained::Deformation;

/// An instance's pose, as a renderer last took it from the scene.
#[derive(Default)]
pub(super) struct Pose {
    pub deformation: Deformation,
    pub is_new: bool,
    /// False where only its material's shader moves its vertices.
    pub is_hosts: bool,
    /// The instance's `last_change` then.
    pub last_change: u32,
}

pub(super) struct DeformedMesh {
    /// Starts with `record`. Then come two sets of positions, which take turns, the normals and the tangents, and the
    /// colours and texture coordinates if morph targets change those.
    pub buffer: Buffer,
    pub record: GpuMesh,
    /// Counts the poses that have been computed.
    pub revision: u64,
    /// That of the mesh's updates at the last of those.
    rest_revision: u64,
    /// The morph weights of the last of those, if they change colours or coordinates.
    pattern_weights: Vec<f32>,
    is_record_uploaded: bool,
}

/// The bytes of each vertex in the streams before the colours.
const COLORS: usize = 32;

/// The bytes of a vertex's colour and of its texture coordinates, or 0 for those that stay at rest.
fn morphed_bytes(rest: &Mesh) -> [usize; 2] {
    let streams = rest.rig.as_ref().map_or_else(Default::default, |rig| [rig.color_deltas, rig.uv_deltas]);
    let [colors, uvs] = streams.map(|deltas| usize::from(deltas != Address::default()));
    [colors * 8, uvs * 8 * rest.record.uv_sets.count_ones() as usize]
}

impl DeformedMesh {
    pub fn new(gpu: &Gpu, rest: &Mesh) -> Result<Self> {
        let vertex_bytes = COLORS + morphed_bytes(rest).iter().sum::<usize>();
        let size = size_of::<GpuMesh>() + rest.vertex_count as usize * vertex_bytes;
        let buffer = Buffer::new(gpu, "deformed mesh", size, Memory::Device)?;
        Ok(Self {
            buffer,
            record: rest.record,
            revision: 0,
            rest_revision: 0,
            pattern_weights: Vec::new(),
            is_record_uploaded: false,
        })
    }

    /// Computes the vertices if the pose is new, and returns whether it was. [`Self::upload_record`] must follow. `reach` is
    /// how far the material's shader may move them.
    pub fn compute(
        &mut self,
        commands: &mut Commands,
        rest: &Mesh,
        (instance, pose): (u32, &mut Pose),
        reach: f32,
    ) -> Result<bool> {
        let (none, [rest_revision, _]) = (Address::default(), rest.revisions());
        if !pose.is_new && self.revision > 0 && self.rest_revision == rest_revision {
            // A pose that is held has no motion.
            self.is_record_uploaded &= std::mem::take(&mut self.record.previous_positions) == none;
            self.record.has_new_pattern = 0;
            return Ok(false);
        }
        let (rig, Deformation { joints, weights }, at_rest) =
            (rest.rig.as_ref(), &pose.deformation, rest.current_record());
        let stream =
            |bytes: usize| self.buffer.address().offset(size_of::<GpuMesh>() + bytes * rest.vertex_count as usize);
        let unmoved = Bounds::centered(at_rest.center, at_rest.extent);
        let (bounds, [color_bytes, uv_bytes]) =
            (rig.map_or(unmoved, |rig| rig.bounds(&pose.deformation)), morphed_bytes(rest));
        let has_new_pattern = color_bytes + uv_bytes > 0 && *weights != self.pattern_weights;
        if has_new_pattern {
            self.pattern_weights.clone_from(weights);
        }
        let record = GpuMesh {
            center: bounds.center(),
            extent: bounds.extent() + reach,
            cluster_reach: if rig.is_some() { -1.0 } else { reach },
            has_levels: if reach > 0.0 { 0 } else { at_rest.has_levels },
            has_ray_levels: 0,
            moved_revision: 0,
            positions: stream(self.revision as usize % 2 * 12),
            previous_positions: if self.revision > 0 { self.record.positions } else { none },
            normals: if rest.record.normals == none { none } else { stream(24) },
            tangents: if rest.record.tangents == none { none } else { stream(28) },
            colors: if color_bytes == 0 { rest.record.colors } else { stream(COLORS) },
            uvs: if uv_bytes == 0 { rest.record.uvs } else { stream(COLORS + color_bytes) },
            has_new_pattern: (has_new_pattern && self.revision > 0).into(),
            ..at_rest
        };

        let active = (0..rig.map_or(0, |rig| rig.delta_bounds.len() as u32))
            .zip(weights.iter().copied())
            .filter(|(_, weight)| *weight != 0.0);
        let weight_count = active.clone().count();
        let (at_weights, slots) = commands.scratch(weight_count)?;
        slots.iter_mut().zip(active).for_each(|(slot, (target, weight))| *slot = MorphWeight { target, weight });
        let push = DeformPush {
            rest: rest.buffer.address(),
            influences: rig.map_or(none, |rig| rig.influences),
            deltas: rig.map_or(none, |rig| rig.deltas),
            color_deltas: rig.map_or(none, |rig| rig.color_deltas),
            uv_deltas: rig.map_or(none, |rig| rig.uv_deltas),
            joints: commands.share(joints)?,
            weights: at_weights,
            positions: record.positions,
            normals: record.normals,
            tangents: record.tangents,
            colors: record.colors,
            uvs: record.uvs,
            vertex_count: rest.vertex_count,
            influence_sets: rig.map_or(0, |rig| rig.influence_sets),
            instance,
            joint_count: joints.len() as u32,
            weight_count: weight_count as u32,
        };
        commands.write(&self.buffer);
        commands.dispatch_items(WORLD_DEFORM_COMP, &push, rest.vertex_count)?;
        (self.record, self.is_record_uploaded, pose.is_new) = (record, false, false);
        (self.revision, self.rest_revision) = (self.revision + 1, rest_revision);
        Ok(true)
    }

    /// Apart from [`Self::compute`], so that all instances share one barrier between the two.
    pub fn upload_record(&mut self, commands: &mut Commands) -> Result<()> {
        if !self.is_record_uploaded {
            commands.update(&self.buffer, 0, &[self.record])?;
            self.is_record_uploaded = true;
        }
        Ok(())
    }
}
