//! Finds what a `KHR_animation_pointer` names.

use std::collections::HashMap;
use std::sync::Arc;

use super::materials::GLOW_STRENGTH;
use crate::error::{Result, ensure, error};
use crate::import::material::{FACTORS, MAPS};
use crate::import::model::node::Tree;
use crate::import::model::parts::{MaterialSource, ModelCamera, ModelLight};
use crate::import::model::pointer::{CameraValue, LightValue, MaterialValue, Pointer};

/// By an index of the file, those of the model that have it.
type Carriers = HashMap<usize, Arc<[usize]>>;

pub(super) struct Targets<'a> {
    pub tree: &'a Tree,
    materials: &'a [MaterialSource],
    lights: (&'a [ModelLight], Carriers),
    cameras: (&'a [ModelCamera], Carriers),
}

pub(super) enum Target<'a> {
    /// With the rest of the pointer, which is the path of an ordinary channel, or one weight.
    Node(usize, &'a str),
    /// With its value at rest.
    Other(Pointer, Vec<f32>),
    /// Something that the picture does not show.
    Nothing,
}

fn carriers(sources: impl Iterator<Item = Option<usize>>) -> Carriers {
    let mut lists = HashMap::<_, Vec<_>>::new();
    sources
        .enumerate()
        .for_each(|(index, source)| source.into_iter().for_each(|it| lists.entry(it).or_default().push(index)));
    lists.into_iter().map(|(source, list)| (source, list.into())).collect()
}

impl<'a> Targets<'a> {
    pub(super) fn new(
        tree: &'a Tree,
        materials: &'a [MaterialSource],
        lights: &'a [ModelLight],
        cameras: &'a [ModelCamera],
    ) -> Self {
        let lights = (lights, carriers(lights.iter().map(|it| it.source)));
        Self { tree, materials, lights, cameras: (cameras, carriers(cameras.iter().map(|it| Some(it.source)))) }
    }

    pub(super) fn find<'p>(&self, pointer: &'p str) -> Result<Target<'p>> {
        let within = |list: &str| {
            let (index, rest) = pointer.strip_prefix(list)?.split_once('/')?;
            Some((index.parse::<usize>().ok()?, rest))
        };
        let found = if let Some((index, rest)) = within("/nodes/") {
            let node = self.tree.nodes.get(index).ok_or_else(|| error!(InvalidData, "there is no node {index}"))?;
            Some(match rest {
                "extensions/KHR_node_visibility/visible" => {
                    Target::Other(Pointer::Visible(index), vec![node.visible.into()])
                }
                _ => Target::Node(index, rest),
            })
        } else if let Some((index, rest)) = within("/materials/") {
            ensure!(index < self.materials.len(), InvalidData, "there is no material {index}");
            let source = &self.materials[index];
            material_value(rest)
                .map(|value| Target::Other(Pointer::Material(index, value), value.get(source.material, source.glow)))
        } else if let Some((index, rest)) = within("/extensions/KHR_lights_punctual/lights/") {
            let (lights, carriers) = &self.lights;
            light_value(rest).map(|value| match carriers.get(&index) {
                Some(list) => Target::Other(Pointer::Lights(list.clone(), value), value.get(&lights[list[0]].light)),
                None => Target::Nothing,
            })
        } else if let Some((index, rest)) = within("/cameras/") {
            let (cameras, carriers) = &self.cameras;
            camera_value(rest).map(|value| match value.zip(carriers.get(&index)) {
                Some((value, list)) => Target::Other(
                    Pointer::Cameras(list.clone(), value),
                    vec![*value.of(&mut { cameras[list[0]].camera })],
                ),
                None => Target::Nothing,
            })
        } else {
            None
        };
        found.ok_or_else(|| error!(InvalidData, "Fra cannot animate {pointer:.200?}"))
    }
}

fn material_value(path: &str) -> Option<MaterialValue> {
    if let Some((map, key)) = path.split_once("/extensions/KHR_texture_transform/") {
        let map = MAPS.iter().find(|slot| slot.gltf == map)?.field;
        let values = [
            ("offset", MaterialValue::Offset(map)),
            ("rotation", MaterialValue::Rotation(map)),
            ("scale", MaterialValue::Scale(map)),
        ];
        return values.into_iter().find(|(name, _)| *name == key).map(|(_, value)| value);
    }
    match path {
        "emissiveFactor" => Some(MaterialValue::GlowColor),
        GLOW_STRENGTH => Some(MaterialValue::GlowStrength),
        "doubleSided" => Some(MaterialValue::DoubleSided),
        _ => FACTORS.iter().find(|factor| factor.gltf == path).map(MaterialValue::Factor),
    }
}

fn light_value(path: &str) -> Option<LightValue> {
    match path {
        "color" => Some(LightValue::Color),
        "intensity" => Some(LightValue::Intensity),
        "range" => Some(LightValue::Range),
        "spot/innerConeAngle" => Some(LightValue::InnerAngle),
        "spot/outerConeAngle" => Some(LightValue::OuterAngle),
        _ => None,
    }
}

/// The inner none is for a camera's width, which follows the picture's.
fn camera_value(path: &str) -> Option<Option<CameraValue>> {
    match path {
        "perspective/yfov" => Some(Some(CameraValue::Fov)),
        "orthographic/ymag" => Some(Some(CameraValue::HalfHeight)),
        "perspective/znear" | "orthographic/znear" => Some(Some(CameraValue::Near)),
        "perspective/zfar" | "orthographic/zfar" => Some(Some(CameraValue::Far)),
        "perspective/aspectRatio" | "orthographic/xmag" => Some(None),
        _ => None,
    }
}
