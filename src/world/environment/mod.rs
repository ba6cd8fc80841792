//! The light that comes from all around.

mod atmosphere;
mod bake;
mod panorama;
mod sky;
mod tables;

use std::io::{BufReader, Cursor, ErrorKind};
use std::path::Path;

use glam::Vec2;

pub use self::atmosphere::Atmosphere;
use self::atmosphere::Sky;
use self::bake::Prefiltered;
pub(super) use self::bake::pipelines;
use self::panorama::{Panorama, Uploaded};
use self::tables::Tables;
use super::changes::Changes;
use crate::check;
use crate::error::{Result, error};
use crate::gpu::Gpu;
use crate::gpu::shaders::{AirConstants, EnvironmentConstants};
use crate::graph::Graph;
use crate::log::log;
use crate::scene::light::Light;

/// What surrounds a scene. It lights the scene, and is its background.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Environment<'a> {
    /// The procedural sky, which a renderer starts with.
    #[default]
    Sky,
    /// Black.
    None,
    /// An equirectangular Radiance `.hdr` or OpenEXR file. A missing one gives the sky, with a warning.
    File(&'a Path),
    /// The contents of such a file.
    Memory(&'a [u8]),
    /// The physical sky, with its sun. It may be set anew in every frame.
    Atmosphere(Atmosphere),
}

#[derive(Default)]
enum Source {
    /// The sky, until a frame needs it.
    #[default]
    Sky,
    None,
    Map(Uploaded),
    Atmosphere(Sky),
}

#[derive(Default)]
pub(crate) struct EnvironmentLight {
    /// Since the last frame.
    is_changed: bool,
    source: Source,
    /// Around +Y, in radians.
    rotation: f32,
    /// Made by the first frame that the source lights.
    prefiltered: Option<Prefiltered>,
    tables: Option<Tables>,
}

impl EnvironmentLight {
    /// Makes what shaders read of it, at an `ibl_intensity` of 1.
    pub(super) fn prepare(
        &mut self,
        graph: &mut Graph,
        is_needed: bool,
        changes: &mut Changes,
    ) -> Result<EnvironmentConstants> {
        let gpu = graph.gpu;
        changes.environment = std::mem::take(&mut self.is_changed);
        let tables = match &mut self.tables {
            Some(tables) => tables,
            empty => empty.insert(Tables::new(gpu)?),
        };
        let dark = EnvironmentConstants {
            albedo_table: tables.albedo.id(),
            ltc_table: tables.ltc.id(),
            sheen_table: tables.sheen.id(),
            ..Default::default()
        };
        if !is_needed {
            return Ok(dark);
        }
        if matches!(self.source, Source::Sky) {
            self.source = Source::Map(sky::panorama().upload(gpu)?);
        }
        let (map, rotation) = match &mut self.source {
            Source::Map(map) => (&*map, self.rotation),
            Source::Atmosphere(sky) => (sky.map(graph)?, 0.0),
            _ => return Ok(dark),
        };
        let prefiltered = match &mut self.prefiltered {
            Some(prefiltered) => prefiltered,
            empty => empty.insert(Prefiltered::bake(gpu, graph, map)?),
        };
        Ok(EnvironmentConstants {
            intensity: map.unit,
            radiance: map.image.id(),
            radiance_size: map.image.size(),
            specular: prefiltered.specular.id(),
            finest_alpha: map.finest_alpha,
            irradiance: prefiltered.irradiance.id(),
            turn: Vec2::from_angle(rotation),
            ..dark
        })
    }

    /// Adds an atmosphere's part of the air, and gives its sun.
    pub(super) fn fill(&self, air: &mut AirConstants, ibl_intensity: f32) -> Option<Light> {
        let Source::Atmosphere(sky) = &self.source else { return None };
        sky.fill(air);
        Some(sky.sun(ibl_intensity))
    }

    pub fn set_rotation(&mut self, radians: f32) -> Result<()> {
        check::finite("radians", &[radians])?;
        self.is_changed |= std::mem::replace(&mut self.rotation, radians) != radians;
        Ok(())
    }

    pub fn set(&mut self, gpu: &Gpu, environment: &Environment) -> Result<()> {
        let upload = |panorama: Panorama| panorama.upload(gpu).map(Source::Map);
        self.source = match *environment {
            Environment::Sky => Source::Sky,
            Environment::None => Source::None,
            Environment::Atmosphere(atmosphere) => match (atmosphere.checked()?, &mut self.source) {
                (new, Source::Atmosphere(sky)) if sky.atmosphere == new => return Ok(()),
                (new, Source::Atmosphere(sky)) => Source::Atmosphere(Sky::new(new, Some(sky))),
                (new, _) => Source::Atmosphere(Sky::new(new, None)),
            },
            Environment::Memory(bytes) => Panorama::decode(Cursor::new(bytes))
                .and_then(upload)
                .map_err(|error| error.within("the environment map"))?,
            Environment::File(path) => match std::fs::File::open(path) {
                Ok(file) => Panorama::decode(BufReader::new(file))
                    .and_then(upload)
                    .map_err(|error| error.within(path.display()))?,
                Err(cause) if cause.kind() == ErrorKind::NotFound => {
                    log!(Warning, "{}: there is no such environment map, so the sky is used", path.display());
                    Source::Sky
                }
                Err(cause) => return Err(error!(File, "{}: {cause}", path.display())),
            },
        };
        self.prefiltered = None;
        self.is_changed = true;
        // A host that replaces the map many times between frames must not pile them up.
        gpu.note_traffic(self.source.bytes())
    }
}

impl Source {
    fn bytes(&self) -> usize {
        match self {
            Self::Map(map) => map.image.size().element_product() as usize * 8,
            _ => 0,
        }
    }
}
