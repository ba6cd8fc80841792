//! The node tree: its shape, its transforms, and what its nodes carry.

use glam::{Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::hierarchy::Layout;
use super::json::{self, Index, Instancing};
use super::lights::LightSource;
use super::{Import, label};
use crate::assets::model::node::{Node, NodeDetails, Tree};
use crate::assets::model::parts::{ModelMesh, Skin};
use crate::assets::model::storage::Text;
use crate::error::{Result, ensure, error};
use crate::limits::MAX_INSTANCES;
use crate::scene::animation::Trs;

/// The cameras and lights on the scene's nodes.
#[derive(Default)]
pub(super) struct Carried {
    pub cameras: Vec<(usize, Index)>,
    pub lights: Vec<(usize, LightSource)>,
}

/// What nodes need to know of a mesh, found once for all that use it.
struct MeshNeeds {
    instances: usize,
    joints: usize,
    targets: usize,
}

struct Converter<'a> {
    import: &'a Import<'a>,
    meshes: Vec<MeshNeeds>,
    skins: &'a [Skin],
    carried: Carried,
    instances: usize,
}

pub(super) fn convert(
    import: &Import,
    sources: Vec<json::Node>,
    layout: Layout,
    meshes: &[ModelMesh],
    skins: &[Skin],
) -> Result<(Tree, Carried)> {
    let needs = |mesh: &ModelMesh| MeshNeeds {
        instances: mesh.drawn().count(),
        joints: mesh.primitives.iter().map(|part| part.geometry.joint_count).max().unwrap_or(0),
        targets: mesh.primitives.iter().map(|part| part.geometry.targets.len()).max().unwrap_or(0),
    };
    let mut converter = Converter {
        import,
        meshes: meshes.iter().map(needs).collect(),
        skins,
        carried: Carried::default(),
        instances: 0,
    };
    let mut nodes = Vec::with_capacity(sources.len());
    for (index, mut source) in sources.into_iter().enumerate() {
        let node = converter
            .node(index, &mut source, &layout)
            .map_err(|error| error.within(label("node", index, &source.name)))?;
        nodes.push(Node { name: source.name, ..node });
    }
    Ok((Tree { nodes, order: layout.order, scene_len: layout.scene_len }, converter.carried))
}

impl Converter<'_> {
    fn node(&mut self, index: usize, source: &mut json::Node, layout: &Layout) -> Result<Node> {
        let (document, place) = (self.import.document, layout.places[index]);
        let in_scene = place.rank < layout.scene_len;
        let extensions = source.extensions.take().map(|extensions| *extensions).unwrap_or_default();
        let (trs, matrix) = transform(source)?;
        let mesh = source.mesh.map(|mesh| mesh.below("mesh", self.meshes.len())).transpose()?;
        let skin = source.skin.map(|skin| skin.below("skin", self.skins.len())).transpose()?;
        let mut details = NodeDetails { matrix, skin, ..NodeDetails::default() };
        if let Some(mesh) = mesh {
            self.add_mesh(mesh, source, extensions.instancing.as_ref(), in_scene, &mut details)?;
        }

        let extras = source.extras.as_ref().map(|extras| extras.get());
        let Extras { ra_group, fra_area_light } = extras.map(Extras::parse).unwrap_or_default();
        details.extras = extras.map(Text::new);
        details.group = match ra_group {
            Some(Value::String(name)) if !name.is_empty() => Some(Text::new(&name)),
            Some(Value::Number(number)) => Some(Text::new(&number.to_string())),
            _ => None,
        };

        let light = extensions.punctual.map(|light| light.light);
        source.camera.map(|camera| camera.of("camera", &document.cameras)).transpose()?;
        light.map(|light| light.of("light", &document.extensions.punctual.lights)).transpose()?;
        if in_scene {
            self.carried.cameras.extend(source.camera.map(|camera| (index, camera)));
            let lights = light.map(LightSource::Punctual).into_iter().chain(fra_area_light.map(LightSource::Area));
            self.carried.lights.extend(lights.map(|light| (index, light)));
        }
        Ok(Node {
            name: Text::default(),
            parent: place.parent,
            mesh: source.mesh.map(|mesh| mesh.0),
            rank: place.rank,
            end: place.end,
            in_scene,
            visible: extensions.visibility.and_then(|visibility| visibility.visible).unwrap_or(true),
            trs,
            details: (details != NodeDetails::default()).then(|| Box::new(details)),
        })
    }

    fn add_mesh(
        &mut self,
        mesh: usize,
        source: &json::Node,
        instancing: Option<&Instancing>,
        in_scene: bool,
        details: &mut NodeDetails,
    ) -> Result<()> {
        let (import, needs) = (self.import, &self.meshes[mesh]);
        let joints = details.skin.map(|skin| self.skins[skin].joints.len());
        if let Some(joints) = joints.filter(|joints| *joints < needs.joints) {
            let highest = needs.joints - 1;
            return Err(error!(InvalidData, "its mesh's joint index {highest} is out of range: its skin has {joints}"));
        }
        let first_attribute = instancing.and_then(|instancing| instancing.attributes.values().next());
        let copies = first_attribute.map(|accessor| import.accessor(*accessor).map(|it| it.count.0)).transpose()?;
        let instances = if in_scene { copies.unwrap_or(1) * needs.instances } else { 0 };
        self.instances += instances;
        ensure!(self.instances <= MAX_INSTANCES, Limit, "the scene's instances are over the limit of {MAX_INSTANCES}");
        import.budget.spend("its instances", (instances + 1) * (128 + joints.unwrap_or(0) * 64 + needs.targets * 4))?;

        if let Some((instancing, count)) = instancing.zip(copies) {
            details.copies =
                Some(read_copies(import, instancing, count).map_err(|error| error.within("EXT_mesh_gpu_instancing"))?);
        }
        let weights = source.weights.as_deref().unwrap_or(&import.document.meshes[mesh].weights);
        details.weights = weights.iter().copied().chain(std::iter::repeat(0.0)).take(needs.targets).collect();
        finite("weights", &details.weights)
    }
}

#[derive(Default, Deserialize)]
struct Extras {
    ra_group: Option<Value>,
    fra_area_light: Option<Value>,
}

impl Extras {
    /// Extras may be any JSON, and only an object has Fra's.
    fn parse(text: &str) -> Self {
        if text.starts_with('{') { serde_json::from_str(text).unwrap_or_default() } else { Self::default() }
    }
}

fn finite(name: &str, values: &[f32]) -> Result<()> {
    ensure!(
        values.iter().all(|value| value.is_finite()),
        InvalidData,
        "its {name} has a number that is NaN or infinite"
    );
    Ok(())
}

/// Rounded rotations are not quite of unit length, and a few exporters write zeros for none.
fn unit(rotation: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W))
}

/// A node's transform in parts, which animation needs, and as a matrix if the file gives one.
fn transform(source: &json::Node) -> Result<(Trs, Option<Mat4>)> {
    // Some exporters write an identity matrix beside the parts that they mean.
    if let Some(values) = source.matrix.as_deref().filter(|values| **values != Mat4::IDENTITY.to_cols_array()) {
        finite("matrix", values)?;
        let mut matrix = Mat4::from_cols_array(values);
        (matrix.x_axis.w, matrix.y_axis.w, matrix.z_axis.w, matrix.w_axis.w) = (0.0, 0.0, 0.0, 1.0);
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        return Ok((Trs { translation, rotation: unit(rotation.into()), scale }, Some(matrix)));
    }
    let (translation, scale) = (source.translation.unwrap_or_default(), source.scale.unwrap_or([1.0; 3]));
    let rotation = source.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    finite("translation", &translation)?;
    finite("rotation", &rotation)?;
    finite("scale", &scale)?;
    Ok((Trs { translation: translation.into(), rotation: unit(rotation), scale: scale.into() }, None))
}

fn read_copies(import: &Import, instancing: &Instancing, count: usize) -> Result<Vec<Mat4>> {
    fn read<const N: usize>(
        import: &Import,
        instancing: &Instancing,
        name: &str,
        count: usize,
    ) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = instancing.attributes.get(name) else { return Ok(Vec::new()) };
        let values = import.finite(*accessor).map_err(|error| error.within(name))?;
        ensure!(values.len() == count, InvalidData, "{name} has {} elements for {count} instances", values.len());
        Ok(values)
    }
    import.budget.spend("its matrices", count * size_of::<Mat4>())?;
    let translations = read::<3>(import, instancing, "TRANSLATION", count)?;
    let rotations = read::<4>(import, instancing, "ROTATION", count)?;
    let scales = read::<3>(import, instancing, "SCALE", count)?;
    let copy = |index: usize| Trs {
        translation: translations.get(index).map_or(Vec3::ZERO, |value| (*value).into()),
        rotation: rotations.get(index).map_or(Quat::IDENTITY, |value| unit(*value)),
        scale: scales.get(index).map_or(Vec3::ONE, |value| (*value).into()),
    };
    Ok((0..count).map(|index| copy(index).matrix()).collect())
}

/// Node to model for each node. Finite transforms can still multiply to one that is not.
pub(super) fn checked_rest_matrices(tree: &Tree) -> Result<Vec<Mat4>> {
    let matrices = tree.rest_matrices();
    for (index, (node, matrix)) in tree.nodes.iter().zip(&matrices).enumerate() {
        let finite = matrix.is_finite() && node.copies().iter().all(|copy| (*matrix * *copy).is_finite());
        ensure!(
            finite,
            InvalidData,
            "{}: its transform in the scene is NaN or infinite",
            label("node", index, &node.name)
        );
    }
    Ok(matrices)
}
