//! The meshes, materials, cameras, lights, skins and clips of a model.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::pointer::Glow;
use super::shading::ShaderUse;
use super::storage::{Bytes, Text};
use crate::animation::{Timeline, Track};
use crate::import::material::{MapRole, Material, TextureRef};
use crate::import::mesh_data::{MeshData, MorphTarget, Topology};
use crate::scene::camera::Camera;
use crate::scene::light::{Light, LightKind};

/// A mesh of a model.
pub struct ModelMesh {
    pub(crate) name: Text,
    pub(crate) primitives: Vec<Primitive>,
}

impl ModelMesh {
    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// Its primitives, in the file's order.
    pub fn primitives(&self) -> &[Primitive] {
        &self.primitives
    }

    /// The primitives that have something to draw, with their indices.
    pub(crate) fn drawn(&self) -> impl Iterator<Item = (usize, &Primitive)> + Clone {
        self.primitives.iter().enumerate().filter(|(_, primitive)| !primitive.indices().is_empty())
    }
}

/// The part of a mesh that has one material, decoded. One with nothing to draw has no indices.
pub struct Primitive {
    /// Shared by primitives that read the same accessors.
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) material: Option<usize>,
    /// None, unless a variant changes it. The last is for all other variants, and for none.
    pub(crate) choices: Vec<Choice>,
}

/// A primitive as some variants have it. A material can need other coordinates and tangents.
pub(crate) struct Choice {
    pub variants: Vec<usize>,
    pub geometry: Arc<Geometry>,
    pub material: Option<usize>,
}

impl Primitive {
    /// Its geometry and its material in a variant.
    pub(crate) fn in_variant(&self, variant: Option<usize>) -> (&Geometry, Option<usize>) {
        let named = self.choices.iter().find(|choice| variant.is_some_and(|it| choice.variants.contains(&it)));
        let Some(choice) = named.or(self.choices.last()) else { return (&self.geometry, self.material) };
        (if choice.geometry.indices.is_empty() { &self.geometry } else { &choice.geometry }, choice.material)
    }

    /// What its indices form. Strips, fans and loops have become lists.
    pub fn topology(&self) -> Topology {
        self.geometry.topology
    }

    /// The vertices that it uses, in the mesh's space and at rest.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.geometry.positions
    }

    /// Indices into the positions.
    pub fn indices(&self) -> &[u32] {
        &self.geometry.indices
    }

    /// The index of its material, or none for glTF's default.
    pub fn material(&self) -> Option<usize> {
        self.material
    }

    pub(crate) fn is_skinned(&self) -> bool {
        !self.geometry.joints.is_empty()
    }
}

/// An owned `MeshData`.
pub(crate) struct Geometry {
    pub topology: Topology,
    pub indices: Vec<u32>,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
    pub uvs: Vec<Vec<[f32; 2]>>,
    pub colors: Vec<[f32; 4]>,
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
    pub targets: Vec<Offsets>,
    /// One more than the highest joint that it uses.
    pub joint_count: usize,
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Geometry {
    fn default() -> Self {
        let (indices, positions, normals, tangents, uvs, colors, joints, weights, targets) = Default::default();
        let (topology, joint_count, min, max) = (Topology::Triangles, 0, Vec3::ZERO, Vec3::ZERO);
        Self {
            topology,
            indices,
            positions,
            normals,
            tangents,
            uvs,
            colors,
            joints,
            weights,
            targets,
            joint_count,
            min,
            max,
        }
    }
}

/// An owned `MorphTarget`.
pub(crate) struct Offsets {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 3]>,
    pub uvs: Vec<Vec<[f32; 2]>>,
    pub colors: Vec<[f32; 4]>,
}

/// A material whose textures are not made yet.
pub(crate) struct MaterialSource {
    pub name: Text,
    pub material: Material,
    pub glow: Glow,
    pub maps: Vec<MapSource>,
    pub shader: Option<ShaderUse>,
    /// The file's `TEXCOORD_n` that become the mesh's sets: two or more.
    pub uv_sets: Vec<usize>,
    /// Which of those its normal map uses.
    pub normal_map_set: Option<usize>,
}

pub(crate) struct MapSource {
    pub field: fn(&mut Material) -> &mut TextureRef,
    pub role: MapRole,
    /// None when it is missing or broken.
    pub image: Option<usize>,
}

/// An image as its file has it. Pixels exist only while it is uploaded.
pub(crate) struct ImageSource {
    pub label: String,
    pub bytes: Bytes,
}

/// A camera on a node of a model's scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelCamera {
    /// The index of its node.
    pub node: usize,
    /// In the model's space. Its aspect is 0, so that the picture is never stretched.
    pub camera: Camera,
    /// The width over the height that the file asks for.
    pub aspect: Option<f32>,
    /// Its index among the file's cameras.
    pub(crate) source: usize,
    pub(crate) name: Text,
}

impl ModelCamera {
    /// Its name, or else its node's.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The camera when its node is at `world`.
    pub(crate) fn at(&self, world: Mat4) -> Camera {
        let (back, up) = (world.z_axis.truncate().normalize_or(Vec3::Z), world.y_axis.truncate().normalize_or(Vec3::Y));
        let turn = Mat4::from_cols_array(&self.camera.looking_at(Vec3::ZERO, -back, up).view);
        Camera { view: (turn * Mat4::from_translation(-world.w_axis.truncate())).to_cols_array(), ..self.camera }
    }
}

/// A light on a node of a model's scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelLight {
    /// The index of its node.
    pub node: usize,
    /// In the model's space.
    pub light: Light,
    /// Its index among the file's punctual lights.
    pub(crate) source: Option<usize>,
    pub(crate) name: Text,
    /// An area light's half width and height, before the node's scale.
    pub(crate) half_size: [f32; 2],
}

impl ModelLight {
    /// Its name, or else its node's.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The light in its node's space: at the origin, and shining along -Z.
    pub fn local(&self) -> Light {
        self.at(Mat4::IDENTITY)
    }

    pub(crate) fn at(&self, world: Mat4) -> Light {
        Light { half_width: self.half_size[0], half_height: self.half_size[1], ..self.light }.on_node(world)
    }
}

impl Light {
    /// The light at the origin of a node that is at `world`, shining along its -Z. Scale changes an area light's
    /// size, and nothing else.
    pub fn on_node(&self, world: Mat4) -> Light {
        let [x, y, z, position] = [world.x_axis, world.y_axis, world.z_axis, world.w_axis].map(|axis| axis.truncate());
        let direction = (-z).normalize_or(Vec3::NEG_Z);
        let tangent = x.normalize_or_zero().reject_from_normalized(direction);
        let tangent = if tangent.length() > 1e-3 { tangent.normalize() } else { direction.any_orthonormal_vector() };
        let mut light =
            Light { position: position.into(), direction: direction.into(), tangent: tangent.into(), ..*self };
        if light.kind == LightKind::Area {
            light.half_width = (self.half_width * x.length()).min(f32::MAX);
            light.half_height = (self.half_height * y.length()).min(f32::MAX);
        }
        light
    }
}

/// The joints that deform a mesh.
pub struct Skin {
    pub(crate) name: Text,
    pub(crate) joints: Vec<usize>,
    pub(crate) inverse_binds: Vec<Mat4>,
}

impl Skin {
    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The node of each joint.
    pub fn joints(&self) -> &[usize] {
        &self.joints
    }

    /// Mesh to joint, for each joint.
    pub fn inverse_bind_matrices(&self) -> &[Mat4] {
        &self.inverse_binds
    }
}

/// An animation of a model.
pub struct Clip {
    pub(crate) name: Text,
    pub(crate) duration: f32,
    pub(crate) tracks: Vec<Track>,
}

impl Clip {
    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }
}

impl Timeline for Clip {
    fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    fn seconds(&self) -> f32 {
        self.duration
    }
}

impl Geometry {
    /// Lends it as a mesh.
    pub(crate) fn as_mesh<R>(&self, take: impl FnOnce(&MeshData) -> R) -> R {
        fn later(sets: &[Vec<[f32; 2]>]) -> Vec<&[[f32; 2]]> {
            sets[2..].iter().map(Vec::as_slice).collect()
        }
        let later_offsets: Vec<_> = self.targets.iter().map(|target| later(&target.uvs)).collect();
        let targets = self.targets.iter().zip(&later_offsets).map(|(target, more_uvs)| MorphTarget {
            positions: &target.positions,
            normals: &target.normals,
            tangents: &target.tangents,
            uvs0: &target.uvs[0],
            uvs1: &target.uvs[1],
            more_uvs,
            colors: &target.colors,
        });
        let (targets, more_uvs) = (targets.collect::<Vec<_>>(), later(&self.uvs));
        let mesh = MeshData {
            topology: self.topology,
            positions: &self.positions,
            normals: &self.normals,
            tangents: &self.tangents,
            uvs0: &self.uvs[0],
            uvs1: &self.uvs[1],
            more_uvs: &more_uvs,
            colors: &self.colors,
            joints: &self.joints,
            weights: &self.weights,
            indices: &self.indices,
            morph_targets: &targets,
            ..MeshData::default()
        };
        take(&mesh)
    }
}

/// A file's `fra_look`, with the environment map and the colour table that it names.
pub(crate) struct LookSource {
    pub fields: serde_json::Value,
    pub map: Option<Bytes>,
    pub table: Option<Bytes>,
}
