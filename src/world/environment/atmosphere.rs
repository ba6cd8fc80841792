//! The physical sky. See `atmosphere/model.glsl`.

use glam::{DVec3, UVec2, Vec2, Vec3, vec3};
use safer_ffi::derive_ReprC;

use super::panorama::Uploaded;
use crate::check;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Format, Image, ImageDesc, ImageUsage};
use crate::graph::Graph;
use crate::scene::light::Light;

const TABLE_SIZE: UVec2 = UVec2::new(32, 16);
const PANORAMA_SIZE: UVec2 = UVec2::new(256, 128);
/// The sun's light fades while the sine of its height falls through this, which its disc takes to set.
const SETTING: f32 = 0.01;

/// The Earth's air under a sun. It gives the sky, that sun as a light with shadows, and haze in the distance.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Towards the sun, which may be below the horizon. By default it stands high, left of and behind a camera that looks
    /// along -Z.
    pub to_sun: [f32; 3],
    /// Its irradiance above the air, which `ibl_intensity` multiplies. 8 by default.
    pub sun_intensity: f32,
    /// Multiplies the dust and droplets of a clear day, from 0 to 100. 1 by default.
    pub haze: f32,
    /// Distant things fade as if they were so many times as far. 1 by default.
    pub aerial_perspective: f32,
    /// Of the land below the horizon, from 0 to 1. 0.25 by default.
    pub ground_color: [f32; 3],
    /// The radiance that the sky keeps at night, as a share of `sun_intensity`, up to 1. 0.0005 by default.
    pub night_glow: f32,
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            to_sun: [-0.36, 0.75, 0.555],
            sun_intensity: 8.0,
            haze: 1.0,
            aerial_perspective: 1.0,
            ground_color: [0.25; 3],
            night_glow: 0.0005,
        }
    }
}

impl Atmosphere {
    /// With rounding errors clamped, and a unit direction.
    pub(crate) fn checked(mut self) -> Result<Self> {
        self.to_sun = check::direction("to_sun", self.to_sun)?.into();
        self.sun_intensity = check::not_negative("sun_intensity", self.sun_intensity)?;
        self.haze = check::clamped("haze", self.haze, 0.0..=100.0)?;
        self.aerial_perspective = check::not_negative("aerial_perspective", self.aerial_perspective)?;
        check::shares("ground_color", &mut self.ground_color)?;
        self.night_glow = check::clamped("night_glow", self.night_glow, 0.0..=1.0)?;
        Ok(self)
    }

    fn model(&self) -> AtmosphereModel {
        AtmosphereModel {
            rayleigh: vec3(5.802e-3, 13.558e-3, 33.1e-3),
            mie: 0.022 * self.haze,
            ozone: vec3(0.65e-3, 1.881e-3, 0.085e-3),
            ground_color: self.ground_color.into(),
            scale_heights: Vec2::new(8.0, 1.2),
            ozone_layer: Vec2::new(25.0, 15.0),
        }
    }

    /// The share of the sun's light that reaches the viewer.
    fn passed(&self) -> Vec3 {
        const STEPS: u32 = 64;
        let (model, to_sun, ground) = (self.model(), Vec3::from(self.to_sun).as_dvec3(), f64::from(GROUND_RADIUS));
        let (start, top) = (DVec3::Y * (ground + f64::from(VIEWER_HEIGHT)), ground + f64::from(ATMOSPHERE_HEIGHT));
        let reach = (start.dot(to_sun).powi(2) + top * top - start.y * start.y).sqrt() - start.dot(to_sun);
        let depth_of = |step: u32| {
            let [from, to] = [step, step + 1].map(|at| (f64::from(at) / f64::from(STEPS)).powi(2) * reach);
            let height = ((start + to_sun * (from + to) / 2.0).length() - ground).max(0.0) as f32;
            let densities = (-height / model.scale_heights).exp();
            let ozone = (1.0 - (height - model.ozone_layer.x).abs() / model.ozone_layer.y).max(0.0);
            (model.rayleigh * densities.x + model.mie * densities.y + model.ozone * ozone) * (to - from) as f32
        };
        (-(0..STEPS).map(depth_of).sum::<Vec3>()).exp() * (self.to_sun[1] / SETTING).clamp(0.0, 1.0)
    }
}

/// An atmosphere, with what has been worked out for it.
pub(super) struct Sky {
    pub atmosphere: Atmosphere,
    passed: Vec3,
    table: Option<Image>,
    map: Option<Uploaded>,
}

impl Sky {
    /// Takes over what still holds of an earlier one.
    pub fn new(atmosphere: Atmosphere, earlier: Option<&mut Self>) -> Self {
        let table = earlier.filter(|it| it.atmosphere.model() == atmosphere.model()).and_then(|it| it.table.take());
        Self { atmosphere, passed: atmosphere.passed(), table, map: None }
    }

    pub fn sun(&self, ibl_intensity: f32) -> Light {
        let Atmosphere { to_sun, sun_intensity, .. } = self.atmosphere;
        let sun = Light::directional(-Vec3::from(to_sun), self.passed, (sun_intensity * ibl_intensity).min(1e30));
        Light { cast_shadows: true, ..sun }
    }

    /// At an `ibl_intensity` of 1.
    pub fn fill(&self, air: &mut AirConstants) {
        let (atmosphere, model) = (&self.atmosphere, self.atmosphere.model());
        (air.to_sun, air.sunlight) = (atmosphere.to_sun.into(), self.passed * atmosphere.sun_intensity);
        air.haze = (model.rayleigh + model.mie) * (atmosphere.aerial_perspective / 1000.0);
    }

    pub fn map(&mut self, graph: &mut Graph) -> Result<&Uploaded> {
        let (atmosphere, model) = (&self.atmosphere, self.atmosphere.model());
        graph.gpu.compile_ahead(&[|list| {
            list.pixels([WORLD_ENVIRONMENT_ATMOSPHERE_TABLE_COMP, WORLD_ENVIRONMENT_ATMOSPHERE_SKY_COMP])
        }]);
        let desc = |size| ImageDesc::new(size, Format::R16G16B16A16_SFLOAT, ImageUsage::Storage);
        let table = match &mut self.table {
            Some(table) => table,
            empty => {
                let table = Image::new(graph.gpu, "atmosphere", desc(TABLE_SIZE))?;
                let push = AtmosphereTablePush { model, table: graph.storage(&table) };
                graph.dispatch_pixels(WORLD_ENVIRONMENT_ATMOSPHERE_TABLE_COMP, &push, TABLE_SIZE)?;
                empty.insert(table)
            }
        };
        Ok(match &mut self.map {
            Some(map) => map,
            empty => {
                let image = Image::new(graph.gpu, "sky", desc(PANORAMA_SIZE).with_mips())?;
                let push = AtmosphereSkyPush {
                    model,
                    to_sun: atmosphere.to_sun.into(),
                    night_glow: atmosphere.night_glow,
                    table: graph.sampled(table),
                    panorama: graph.storage(&image),
                };
                graph.dispatch_pixels(WORLD_ENVIRONMENT_ATMOSPHERE_SKY_COMP, &push, PANORAMA_SIZE)?;
                empty.insert(Uploaded { image, unit: atmosphere.sun_intensity / SKY_SCALE, finest_alpha: 1.0 / 8.0 })
            }
        })
    }
}
