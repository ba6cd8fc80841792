//! A node's light, in the terms of its glTF file.

use std::f32::consts::FRAC_PI_4;

use fra::{Light, LightKind, Model};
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

    fn light_kind(self) -> LightKind {
        [LightKind::Point, LightKind::Spot, LightKind::Directional, LightKind::Area][self as usize]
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

    /// The light that the loader found on a node.
    pub fn of_node(model: &Model, node: usize) -> Option<Self> {
        let first = model.lights().partition_point(|light| light.node < node);
        let light = model.lights().get(first).filter(|light| light.node == node)?.local();
        let kind = LampKind::ALL.into_iter().find(|kind| kind.light_kind() == light.kind)?;
        let mut lamp = Self { color: light.color, ..Self::new(kind, light.intensity) };
        if kind == LampKind::Area {
            lamp.size = [light.half_width * 2.0, light.half_height * 2.0];
        } else {
            lamp.range = light.radius;
        }
        if kind == LampKind::Spot {
            lamp.cone = [light.inner_cutoff, light.outer_cutoff].map(f32::acos);
        }
        Some(lamp)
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

    /// The renderer's light, in its node's space.
    pub fn light(&self) -> Light {
        let ([inner_cutoff, outer_cutoff], [width, height]) = (self.cone.map(f32::cos), self.size);
        Light {
            kind: self.kind.light_kind(),
            color: self.color,
            intensity: self.intensity,
            radius: if self.kind == LampKind::Area { 0.0 } else { self.range },
            inner_cutoff,
            outer_cutoff,
            half_width: width / 2.0,
            half_height: height / 2.0,
            cast_shadows: true,
            ..Light::default()
        }
    }
}
