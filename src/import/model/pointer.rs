//! What `KHR_animation_pointer` animates besides nodes' transforms and weights.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use crate::import::material::{Factor, Material, TextureRef};
use crate::scene::camera::Camera;
use crate::scene::light::Light;

pub(crate) enum Pointer {
    /// Whether this node is shown.
    Visible(usize),
    Material(usize, MaterialValue),
    /// With the indices of the model's lights that are the file's light.
    Lights(Arc<[usize]>, LightValue),
    Cameras(Arc<[usize]>, CameraValue),
}

/// The two factors of a material's `emissive`.
#[derive(Clone, Copy)]
pub(crate) struct Glow {
    pub color: [f32; 3],
    pub strength: f32,
}

impl Glow {
    pub(crate) fn emissive(self) -> [f32; 3] {
        self.color.map(|channel| (channel.max(0.0) * self.strength).clamp(0.0, f32::MAX))
    }
}

type Map = fn(&mut Material) -> &mut TextureRef;

#[derive(Clone, Copy)]
pub(crate) enum MaterialValue {
    Factor(&'static Factor),
    GlowColor,
    GlowStrength,
    DoubleSided,
    Offset(Map),
    Rotation(Map),
    Scale(Map),
}

#[derive(Clone, Copy)]
pub(crate) enum LightValue {
    Color,
    Intensity,
    Range,
    InnerAngle,
    OuterAngle,
}

#[derive(Clone, Copy)]
pub(crate) enum CameraValue {
    Fov,
    HalfHeight,
    Near,
    Far,
}

/// A fade between the two states of a flag switches halfway.
pub(crate) fn is_set(numbers: &[f32]) -> bool {
    numbers[0] >= 0.5
}

impl MaterialValue {
    pub(crate) fn get(self, mut material: Material, glow: Glow) -> Vec<f32> {
        match self {
            Self::Factor(factor) => (factor.values)(&mut material).to_vec(),
            Self::GlowColor => glow.color.into(),
            Self::GlowStrength => vec![glow.strength],
            Self::DoubleSided => vec![material.double_sided.into()],
            Self::Offset(map) => map(&mut material).offset.into(),
            Self::Rotation(map) => vec![map(&mut material).rotation],
            Self::Scale(map) => map(&mut material).scale.into(),
        }
    }

    /// A spline can overshoot, so this and the other setters clamp.
    pub(crate) fn set(self, material: &mut Material, glow: &mut Glow, numbers: &[f32]) {
        match self {
            Self::Factor(factor) => factor.set(material, numbers),
            Self::GlowColor => glow.color.copy_from_slice(numbers),
            Self::GlowStrength => glow.strength = numbers[0],
            Self::DoubleSided => material.double_sided = is_set(numbers),
            Self::Offset(map) => map(material).offset.copy_from_slice(numbers),
            Self::Rotation(map) => map(material).rotation = numbers[0],
            Self::Scale(map) => map(material).scale.copy_from_slice(numbers),
        }
        if matches!(self, Self::GlowColor | Self::GlowStrength) {
            material.emissive = glow.emissive();
        }
    }
}

impl LightValue {
    pub(crate) fn get(self, light: &Light) -> Vec<f32> {
        match self {
            Self::Color => light.color.into(),
            Self::Intensity => vec![light.intensity],
            Self::Range => vec![light.radius],
            Self::InnerAngle => vec![light.inner_cutoff.acos()],
            Self::OuterAngle => vec![light.outer_cutoff.acos()],
        }
    }

    pub(crate) fn set(self, light: &mut Light, numbers: &[f32]) {
        let number = |at: usize| if numbers[at] > 0.0 { numbers[at].min(f32::MAX) } else { 0.0 };
        match self {
            Self::Color => light.color = std::array::from_fn(number),
            Self::Intensity => light.intensity = number(0),
            Self::Range => light.radius = number(0),
            Self::InnerAngle => light.inner_cutoff = number(0).min(FRAC_PI_2).cos(),
            Self::OuterAngle => light.outer_cutoff = number(0).min(FRAC_PI_2).cos(),
        }
    }
}

impl CameraValue {
    pub(crate) fn of(self, camera: &mut Camera) -> &mut f32 {
        match self {
            Self::Fov => &mut camera.fov_y,
            Self::HalfHeight => &mut camera.half_height,
            Self::Near => &mut camera.z_near,
            Self::Far => &mut camera.z_far,
        }
    }
}
