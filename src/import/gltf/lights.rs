//! `KHR_lights_punctual`, and the `fra_area_light` of node extras.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use ::gltf::json::extensions::scene::khr_lights_punctual::Type;
use ::gltf::json::validation::Checked;
use glam::Mat4;
use serde::Deserialize;
use serde_json::Value;

use super::context::Import;
use super::faults::label;
use super::json;
use crate::error::{Result, error};
use crate::import::model::node::Tree;
use crate::import::model::parts::ModelLight;
use crate::import::model::storage::Text;
use crate::scene::light::{Light, LightKind};

pub(super) enum LightSource {
    Punctual(usize),
    Area(Value),
}

/// A number that is missing or null is 1.
#[derive(Deserialize)]
struct AreaLight {
    width: Option<f32>,
    height: Option<f32>,
    color: Option<[Option<f32>; 3]>,
    intensity: Option<f32>,
}

pub(super) fn convert(
    import: &Import,
    tree: &Tree,
    rest: &[Mat4],
    carried: &[(usize, LightSource)],
) -> Result<Vec<ModelLight>> {
    let mut lights = Vec::new();
    for &(node, ref source) in carried {
        let node_name = tree.nodes[node].name();
        let (light, name) = match source {
            LightSource::Punctual(index) => {
                let own_name = import.document.name_of("light", *index);
                let light = import.document.extensions.punctual.lights[*index].sound().and_then(punctual);
                (light, if own_name.is_empty() { node_name } else { own_name })
            }
            LightSource::Area(value) => (area(value), node_name),
        };
        let source = if let LightSource::Punctual(index) = source { Some(*index) } else { None };
        match light.and_then(|light| light.checked().map(|light| Light { cast_shadows: true, ..light })) {
            Ok(light) => {
                import.budget.spend("its lights", size_of::<ModelLight>() + name.len())?;
                let unplaced = ModelLight {
                    node,
                    light,
                    source,
                    name: Text::new(name),
                    half_size: [light.half_width, light.half_height],
                };
                lights.push(ModelLight { light: unplaced.at(rest[node]), ..unplaced });
            }
            Err(cause) => import
                .warnings
                .add(format_args!("the light of {} is left out: {cause}", label("node", node, node_name))),
        }
    }
    Ok(lights)
}

fn punctual(source: &json::Light) -> Result<Light> {
    let kind = match source.type_ {
        Checked::Valid(Type::Point) => LightKind::Point,
        Checked::Valid(Type::Spot) => LightKind::Spot,
        Checked::Valid(Type::Directional) => LightKind::Directional,
        Checked::Invalid => return Err(error!(InvalidData, "its type is unknown")),
    };
    let cone = source.spot.as_ref().map(|spot| (spot.inner_cone_angle, spot.outer_cone_angle));
    let (inner, outer) = cone.unwrap_or((0.0, FRAC_PI_4));
    let outer = outer.clamp(0.0, FRAC_PI_2);
    Ok(Light {
        kind,
        color: source.color,
        intensity: source.intensity,
        radius: source.range.unwrap_or(0.0).max(0.0),
        inner_cutoff: inner.clamp(0.0, outer).cos(),
        outer_cutoff: outer.cos(),
        ..Light::default()
    })
}

fn area(value: &Value) -> Result<Light> {
    let source = AreaLight::deserialize(value).map_err(|cause| error!(InvalidData, "fra_area_light: {cause}"))?;
    let [width, height, intensity] = [source.width, source.height, source.intensity].map(|it| it.unwrap_or(1.0));
    let color = source.color.unwrap_or_default().map(|channel| channel.unwrap_or(1.0));
    Ok(Light {
        kind: LightKind::Area,
        color,
        intensity,
        half_width: width / 2.0,
        half_height: height / 2.0,
        ..Light::default()
    })
}
