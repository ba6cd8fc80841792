//! The node tree: its shape, its transforms, and what its nodes carry.

use glam::{Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::context::Import;
use super::faults::label;
use super::hierarchy::Layout;
use super::json::{self, Attributes, Instancing};
use super::lights::LightSource;
use crate::animation::Trs;
use crate::error::{Result, ensure, error};
use crate::import::model::node::{Node, NodeDetails, Tree};
use crate::import::model::parts::{ModelMesh, Skin};
use crate::import::model::storage::Text;
use crate::import::model::warnings::Warnings;
use crate::limits::MAX_INSTANCES;

/// The cameras and lights on the scene's nodes.
#[derive(Default)]
pub(super) struct Carried {
    pub cameras: Vec<(usize, usize)>,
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
        let node = converter.node(index, &mut source, &layout)?;
        nodes.push(Node { name: source.name, ..node });
    }
    Ok((Tree { nodes, order: layout.order, scene_len: layout.scene_len }, converter.carried))
}

impl Converter<'_> {
    fn node(&mut self, index: usize, source: &mut json::Node, layout: &Layout) -> Result<Node> {
        let place = layout.places[index];
        let in_scene = place.rank < layout.scene_len;
        let extensions = source.extensions.take().map(|extensions| *extensions).unwrap_or_default();
        let (trs, matrix) = transform(source);
        // A skin without joints was faulty, and has had its warning.
        let skin = source.skin.map(|skin| skin as usize).filter(|skin| !self.skins[*skin].joints.is_empty());
        let mut details = NodeDetails { matrix, skin, ..NodeDetails::default() };
        self.add_mesh(index, source, extensions.instancing.as_ref(), in_scene, &mut details)?;

        let extras = source.extras.as_ref().map(|extras| extras.get());
        let Extras { ra_group, fra_area_light } = extras.map(Extras::parse).unwrap_or_default();
        details.extras = extras.map(Text::new);
        details.group = match ra_group {
            Some(Value::String(name)) if !name.is_empty() => Some(Text::new(&name)),
            Some(Value::Number(number)) => Some(Text::new(&number.to_string())),
            _ => None,
        };

        let light = extensions.punctual.map(|light| light.light);
        if in_scene {
            self.carried.cameras.extend(source.camera.map(|camera| (index, camera as usize)));
            let lights = light.map(LightSource::Punctual).into_iter().chain(fra_area_light.map(LightSource::Area));
            self.carried.lights.extend(lights.map(|light| (index, light)));
        }
        Ok(Node {
            name: Text::default(),
            parent: place.parent,
            mesh: source.mesh,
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
        index: usize,
        source: &json::Node,
        instancing: Option<&Instancing>,
        in_scene: bool,
        details: &mut NodeDetails,
    ) -> Result<()> {
        let Some(mesh) = source.mesh.map(|mesh| mesh as usize) else { return Ok(()) };
        let (import, needs) = (self.import, &self.meshes[mesh]);
        let name = || label("node", index, source.name.as_str());
        let mut joints = details.skin.map_or(0, |skin| self.skins[skin].joints.len());
        if details.skin.is_some() && joints < needs.joints {
            let highest = needs.joints - 1;
            let fault = error!(InvalidData, "its mesh's joint index {highest} is out of range: its skin has {joints}");
            import.spare::<()>(Err(fault), name, "it is drawn without its skin")?;
            (details.skin, joints) = (None, 0);
        }
        let copies = instancing.map(|instancing| Copies::new(import, instancing, &name)).transpose()?.flatten();
        let instances = if in_scene { copies.as_ref().map_or(1, |copies| copies.count) * needs.instances } else { 0 };
        self.instances += instances;
        ensure!(self.instances <= MAX_INSTANCES, Limit, "the scene's instances are over the limit of {MAX_INSTANCES}");
        import.budget.spend("its instances", (instances + 1) * (128 + joints * 64 + needs.targets * 4))?;

        details.copies = copies.map(|copies| copies.read(&name)).transpose()?;
        let weights = source.weights.as_deref().unwrap_or(&import.document.meshes[mesh].weights);
        details.weights = weights.iter().copied().chain(std::iter::repeat(0.0)).take(needs.targets).collect();
        Ok(())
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

/// Rounded rotations are not quite of unit length, and a few exporters write zeros for none.
fn unit(rotation: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W))
}

/// A node's transform in parts, which animation needs, and as a matrix if the file gives one.
fn transform(source: &json::Node) -> (Trs, Option<Mat4>) {
    // Some exporters write an identity matrix beside the parts that they mean.
    if let Some(values) = source.matrix.as_deref().filter(|values| **values != Mat4::IDENTITY.to_cols_array()) {
        let mut matrix = Mat4::from_cols_array(values);
        (matrix.x_axis.w, matrix.y_axis.w, matrix.z_axis.w, matrix.w_axis.w) = (0.0, 0.0, 0.0, 1.0);
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        return (Trs { translation, rotation: unit(rotation.into()), scale }, Some(matrix));
    }
    let (translation, scale) = (source.translation.unwrap_or_default(), source.scale.unwrap_or([1.0; 3]));
    let rotation = source.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    (Trs { translation: translation.into(), rotation: unit(rotation), scale: scale.into() }, None)
}

/// `EXT_mesh_gpu_instancing`.
struct Copies<'a> {
    import: &'a Import<'a>,
    attributes: &'a Attributes,
    count: usize,
}

impl<'a> Copies<'a> {
    /// The translations say how many there are, or else the first attribute. None if that is faulty.
    fn new(import: &'a Import, instancing: &'a Instancing, node: &dyn Fn() -> String) -> Result<Option<Self>> {
        let attributes = &instancing.attributes;
        let Some(accessor) = attributes.get("TRANSLATION").or(attributes.values().next()) else { return Ok(None) };
        let count = import.spare(import.count(*accessor), node, "EXT_mesh_gpu_instancing is ignored")?;
        Ok(count.map(|count| Self { import, attributes, count }))
    }

    fn read(&self, node: &dyn Fn() -> String) -> Result<Vec<Mat4>> {
        self.import.budget.spend("its matrices", self.count * size_of::<Mat4>()).map_err(|it| it.within(node()))?;
        let translations = self.attribute::<3>("TRANSLATION", node)?;
        let rotations = self.attribute::<4>("ROTATION", node)?;
        let scales = self.attribute::<3>("SCALE", node)?;
        let copy = |index: usize| Trs {
            translation: translations.get(index).map_or(Vec3::ZERO, |value| (*value).into()),
            rotation: rotations.get(index).map_or(Quat::IDENTITY, |value| unit(*value)),
            scale: scales.get(index).map_or(Vec3::ONE, |value| (*value).into()),
        };
        let copies: Vec<_> = (0..self.count).map(|index| copy(index).matrix()).filter(Mat4::is_finite).collect();
        if copies.len() < self.count {
            let lost = self.count - copies.len();
            self.import
                .warnings
                .add(format_args!("{}: {lost} of its copies are NaN or infinite, and are left out", node()));
        }
        Ok(copies)
    }

    fn attribute<const N: usize>(&self, name: &str, node: &dyn Fn() -> String) -> Result<Vec<[f32; N]>> {
        let Some(accessor) = self.attributes.get(name) else { return Ok(Vec::new()) };
        let values = self.import.elements(*accessor, N..=N).and_then(|elements| {
            let (has, count) = (elements.count, self.count);
            ensure!(has >= count, InvalidData, "it has {has} elements for {count} instances");
            Ok(elements.pick(0..count))
        });
        let part = || format!("{}: EXT_mesh_gpu_instancing: {name}", node());
        Ok(self.import.spare(values, part, "it is ignored")?.unwrap_or_default())
    }
}

/// Node to model for each node. Finite transforms can still multiply to one that is not: such a node loses its own.
pub(super) fn finite_rest_matrices(tree: &mut Tree, warnings: &Warnings) -> Vec<Mat4> {
    let mut matrices = vec![Mat4::IDENTITY; tree.nodes.len()];
    for index in tree.order.iter().map(|index| *index as usize) {
        let node = &mut tree.nodes[index];
        let parent = node.parent().map_or(Mat4::IDENTITY, |parent| matrices[parent]);
        let matrix = parent * node.transform();
        if matrix.is_finite() && node.copies().iter().all(|copy| (matrix * *copy).is_finite()) {
            matrices[index] = matrix;
            continue;
        }
        let name = label("node", index, node.name());
        warnings.add(format_args!("{name}: its transform in the scene is NaN or infinite; its own is ignored"));
        (matrices[index], node.trs) = (parent, transform(&json::Node::default()).0);
        if let Some(details) = &mut node.details {
            details.matrix = None;
            details.copies.iter_mut().for_each(|copies| copies.retain(|copy| (parent * *copy).is_finite()));
        }
    }
    matrices
}
