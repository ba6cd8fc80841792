//! A node's light, in the terms of its glTF file.

use std::f32::consts::FRAC_PI_4;

use fra::Light;
use fra::glam::{Affine3A, Vec3};
use serde_json::Value;

use super::json;

/// Where a file lists its punctual lights.
pub const LIGHTS: &[&str] = &["extensions", "KHR_lights_punctual", "lights"];

/// A node's place in that list, by its `extensions`.
pub fn light_index(extensions: &Value) -> Option<usize> {
    json::index(&extensions["KHR_lights_punctual"]["light"])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LampKind {
    Point,
    Spot,
    Directional,
    Area,
}

impl LampKind {
    pub const ALL: [Self; 4] = [Self::Point, Self::Spot, Self::Directional, Self::Area];

    pub fn name(self) -> &'static str {
        ["point", "spot", "directional", "area"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

/// It shines along its node's -Z. Fields that its kind does not use are ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub kind: LampKind,
    pub color: [f32; 3],
    pub intensity: f32,
    /// 0 for none.
    pub range: f32,
    /// A spot's inner and outer half-angles, in radians.
    pub cone: [f32; 2],
    /// An area light's width and height.
    pub size: [f32; 2],
}

impl Lamp {
    pub fn new(kind: LampKind, intensity: f32) -> Self {
        Self { kind, color: [1.0; 3], intensity, range: 0.0, cone: [0.0, FRAC_PI_4], size: [1.0; 2] }
    }

    /// The light of a node with these `extensions`, in a file with these lights.
    pub fn of_node(extensions: &Value, node: &fra::Node, lights: &[Value]) -> Option<Self> {
        let punctual = light_index(extensions).and_then(|index| Self::punctual(lights.get(index)?));
        punctual.or_else(|| Self::area(&serde_json::from_str::<Value>(node.extras()?).ok()?["fra_area_light"]))
    }

    /// Reads an item of KHR_lights_punctual's list.
    fn punctual(light: &Value) -> Option<Self> {
        let spot = &light["spot"];
        Some(Self {
            range: json::float(&light["range"], 0.0),
            cone: [json::float(&spot["innerConeAngle"], 0.0), json::float(&spot["outerConeAngle"], FRAC_PI_4)],
            ..Self::read(LampKind::from_name(light["type"].as_str()?)?, light)
        })
    }

    /// Reads a node's `fra_area_light`.
    fn area(light: &Value) -> Option<Self> {
        let size = ["width", "height"].map(|key| json::float(&light[key], 1.0));
        light.is_object().then(|| Self { size, ..Self::read(LampKind::Area, light) })
    }

    fn read(kind: LampKind, light: &Value) -> Self {
        Self {
            color: json::floats(&light["color"], [1.0; 3]),
            ..Self::new(kind, json::float(&light["intensity"], 1.0))
        }
    }

    /// Brings `light` up to date. It describes `before`, or is empty.
    pub fn write(&self, before: Option<&Self>, light: &mut Value) {
        let before = before.filter(|before| before.kind == self.kind);
        if self.kind == LampKind::Area {
            if before.is_none_or(|before| before.size != self.size) {
                light["width"] = json::number(self.size[0]);
                light["height"] = json::number(self.size[1]);
            }
        } else {
            light["type"] = self.kind.name().into();
            if self.range == 0.0 || self.kind == LampKind::Directional {
                json::remove(light, &["range"]);
            } else if before.is_none_or(|before| before.range != self.range) {
                light["range"] = json::number(self.range);
            }
            if self.kind != LampKind::Spot {
                json::remove(light, &["spot"]);
            } else if before.is_none_or(|before| before.cone != self.cone) {
                // glTF wants the inner cone strictly inside the outer one.
                let [inner, outer] = [self.cone[0].min(self.cone[1] * 0.999), self.cone[1]].map(json::number);
                for (key, angle) in [("innerConeAngle", inner), ("outerConeAngle", outer)] {
                    *json::entry(light, &["spot", key]) = angle;
                }
            }
        }
        if before.is_none_or(|before| before.color != self.color) {
            light["color"] = json::numbers(&self.color);
        }
        if before.is_none_or(|before| before.intensity != self.intensity) {
            light["intensity"] = json::number(self.intensity);
        }
    }

    /// The renderer's light for a node at `world`.
    pub fn in_world(&self, world: &Affine3A) -> Light {
        let (position, color) = (world.translation.into(), Vec3::from(self.color));
        let direction = world.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y);
        let light = match self.kind {
            LampKind::Point => Light::point(position, color, self.range, self.intensity),
            LampKind::Directional => Light::directional(direction, color, self.intensity),
            LampKind::Spot => {
                Light::spot(position, direction, color, self.range, self.cone[0], self.cone[1], self.intensity)
            }
            LampKind::Area => {
                let (across, up) = (world.transform_vector3(Vec3::X), world.transform_vector3(Vec3::Y));
                let tangent = across.reject_from(direction).normalize_or(direction.any_orthonormal_vector());
                let (width, height) = (self.size[0] * across.length(), self.size[1] * up.length());
                Light::area(position, direction, tangent, width / 2.0, height / 2.0, color, self.intensity)
            }
        };
        Light { cast_shadows: true, ..light }
    }
}
