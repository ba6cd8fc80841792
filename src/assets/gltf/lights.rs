//! `KHR_lights_punctual`, and the `fra_area_light` of node extras.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Mat4;
use serde::Deserialize;
use serde_json::Value;

use super::json::{self, Index};
use super::{Import, label};
use crate::assets::model::node::Tree;
use crate::assets::model::parts::ModelLight;
use crate::error::{Result, error};
use crate::scene::light::{Light, LightKind};

pub(super) enum LightSource {
    Punctual(Index),
    Area(Value),
}

#[derive(Deserialize)]
#[serde(default)]
struct AreaLight {
    width: f32,
    height: f32,
    color: [f32; 3],
    intensity: f32,
}

impl Default for AreaLight {
    fn default() -> Self {
        Self { width: 1.0, height: 1.0, color: [1.0; 3], intensity: 1.0 }
    }
}

pub(super) fn convert(
    import: &Import,
    tree: &Tree,
    rest: &[Mat4],
    carried: &[(usize, LightSource)],
) -> Result<Vec<ModelLight>> {
    let mut lights = Vec::new();
    for &(node, ref source) in carried {
        let node_name = &tree.nodes[node].name;
        let (light, name) = match source {
            LightSource::Punctual(index) => {
                let source = index.of("light", &import.document.extensions.punctual.lights)?;
                (punctual(source), if source.name.as_str().is_empty() { node_name } else { &source.name })
            }
            LightSource::Area(value) => (area(value), node_name),
        };
        match light.and_then(|light| light.checked().map(|light| Light { cast_shadows: true, ..light })) {
            Ok(light) => {
                import.budget.spend("its lights", size_of::<ModelLight>() + name.as_str().len())?;
                let unplaced =
                    ModelLight { node, light, name: name.clone(), half_size: [light.half_width, light.half_height] };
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
    let kind = match source.kind.as_str() {
        "point" => LightKind::Point,
        "spot" => LightKind::Spot,
        "directional" => LightKind::Directional,
        other => return Err(error!(InvalidData, "its type {other:.40} is unknown")),
    };
    let outer = source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    Ok(Light {
        kind,
        color: source.color.unwrap_or([1.0; 3]),
        intensity: source.intensity.unwrap_or(1.0),
        radius: source.range.unwrap_or(0.0).max(0.0),
        inner_cutoff: source.spot.inner_cone_angle.unwrap_or(0.0).max(0.0).min(outer).cos(),
        outer_cutoff: outer.cos(),
        ..Light::default()
    })
}

fn area(value: &Value) -> Result<Light> {
    let source = AreaLight::deserialize(value).map_err(|cause| error!(InvalidData, "fra_area_light: {cause}"))?;
    let AreaLight { width, height, color, intensity } = source;
    Ok(Light {
        kind: LightKind::Area,
        color,
        intensity,
        half_width: width / 2.0,
        half_height: height / 2.0,
        ..Light::default()
    })
}
