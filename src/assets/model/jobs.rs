//! The work on a model's images and geometries, whether for an engine or for a cooked file.

use super::Model;
use super::uploaded::address;
use crate::import::material::{Filter, MapRole};
use crate::import::model::parts::{Geometry, ImageSource, MapSource, MaterialSource};
use crate::import::model::shading::ShaderTexture;
use crate::import::texture_data::ColorSpace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Colors,
    Numbers,
    Normals,
    /// With the bits of the glossiness factor.
    Roughness(u32),
}

/// One of the textures that an image becomes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reading {
    pub meaning: Meaning,
    /// Whether each texel shows as a square, as in pixel art, which compression would spoil.
    pub shows_texels: bool,
}

impl Reading {
    pub fn of(source: &MaterialSource, map: &MapSource) -> Self {
        let shows_texels = (map.field)(&mut { source.material }).mag_filter == Filter::Nearest;
        let meaning = match map.role {
            MapRole::BaseColor | MapRole::Emission | MapRole::Tint => Meaning::Colors,
            MapRole::MetalRoughness | MapRole::Numbers => Meaning::Numbers,
            // Only compression tells the two apart.
            MapRole::Normals if shows_texels => Meaning::Numbers,
            MapRole::Normals => Meaning::Normals,
            MapRole::Glossiness(factor) => Meaning::Roughness(factor.to_bits()),
        };
        Self { meaning, shows_texels }
    }

    pub fn for_shader(texture: &ShaderTexture) -> Self {
        let meaning = if texture.is_linear { Meaning::Numbers } else { Meaning::Colors };
        Self { meaning, shows_texels: texture.sampling.mag_filter == Filter::Nearest }
    }

    pub fn color_space(self) -> ColorSpace {
        if self.meaning == Meaning::Colors { ColorSpace::Srgb } else { ColorSpace::Linear }
    }
}

pub(super) enum Job<'a> {
    Image(usize, &'a ImageSource, Vec<Reading>),
    Geometry(&'a Geometry),
}

impl Model {
    /// Each image and geometry once, the largest first so that the threads finish together.
    pub(super) fn jobs(&self) -> Vec<Job<'_>> {
        let mut readings = vec![Vec::new(); self.0.images.len()];
        for source in &self.0.materials {
            let of_shader =
                source.shader.iter().flat_map(|it| &it.textures).map(|it| (it.image, Reading::for_shader(it)));
            for (image, reading) in source.maps.iter().map(|map| (map.image, Reading::of(source, map))).chain(of_shader)
            {
                if let Some(image) = image.filter(|image| !readings[*image].contains(&reading)) {
                    readings[image].push(reading);
                }
            }
        }
        let images = self.0.images.iter().zip(readings).enumerate();
        let images = images.filter_map(|(index, (image, readings))| Some(Job::Image(index, image.as_ref()?, readings)));

        let mut known = std::collections::HashSet::new();
        let geometries = self.meshes().iter().flat_map(|mesh| mesh.drawn()).flat_map(|(_, part)| {
            let others = part.choices.iter().map(|choice| &*choice.geometry).filter(|it| !it.indices.is_empty());
            [&*part.geometry].into_iter().chain(others)
        });
        let mut jobs: Vec<_> =
            images.chain(geometries.filter(|it| known.insert(address(it))).map(Job::Geometry)).collect();
        jobs.sort_by_key(|job| {
            std::cmp::Reverse(match job {
                Job::Image(_, image, _) => image.bytes.len(),
                Job::Geometry(geometry) => geometry.indices.len() * 16,
            })
        });
        jobs
    }
}
