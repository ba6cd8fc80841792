//! A material in the pool, and what shaders see of it.

use glam::{Mat2, Vec2, Vec3};

use super::shader_pool::number_of;
use super::texture::{Texture, TextureSource, sampler_of};
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, Gpu, Memory};
use crate::id::{Id, MaterialId, Table, TextureId};
use crate::import::material::{AlphaMode, Material, TextureRef};
use crate::shader::{MaterialCode, UniformKind};

/// What the host has set of a shader's uniforms. It goes by name, and so outlasts a new version of the shader.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Arguments {
    pub values: Vec<(String, [f32; 4])>,
    pub textures: Vec<(String, TextureRef)>,
}

pub(crate) struct PooledMaterial {
    pub material: Material,
    pub arguments: Arguments,
    /// Holds its [`GpuMaterial`].
    pub buffer: Buffer,
    /// Holds its [`ShaderParameters`], from when it first has a shader.
    parameters: Option<Buffer>,
    /// The `PART_` flags that it sets.
    pub flags: u32,
    /// How far its shader may move a vertex.
    pub reach: f32,
    /// The pools' `structure_revision` when what it cuts out or lets through last changed.
    pub shape_revision: u64,
    /// The pools' `pattern_revision` when its textures last moved or changed.
    pub pattern_revision: u32,
}

/// What a material's record points into.
pub(super) struct Sources<'a> {
    pub gpu: &'a Gpu,
    pub textures: &'a Table<TextureId, Texture>,
    /// Its shader, as frames have it.
    pub code: Option<&'a MaterialCode>,
}

pub(crate) fn named<'a, T>(list: &'a [(String, T)], name: &str) -> Option<&'a T> {
    list.iter().find(|(known, _)| known == name).map(|(_, value)| value)
}

pub(crate) fn set_named<T>(list: &mut Vec<(String, T)>, name: &str, value: T) {
    match list.iter_mut().find(|(known, _)| known == name) {
        Some((_, old)) => *old = value,
        None => list.push((name.to_owned(), value)),
    }
}

impl PooledMaterial {
    /// It has yet to be uploaded.
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let buffer = Buffer::new(gpu, "material", size_of::<GpuMaterial>(), Memory::Device)?;
        let (material, arguments) = Default::default();
        Ok(Self {
            material,
            arguments,
            buffer,
            parameters: None,
            flags: 0,
            reach: 0.0,
            shape_revision: 0,
            pattern_revision: 0,
        })
    }

    /// Its own, and its shader's.
    pub(super) fn textures(&self) -> impl Iterator<Item = TextureId> {
        let maps = self
            .material
            .textures()
            .into_iter()
            .map(|(_, map)| map)
            .chain(self.arguments.textures.iter().map(|(_, map)| map));
        maps.map(|map| map.texture).filter(|texture| !texture.is_none())
    }

    pub(super) fn upload(&mut self, id: MaterialId, sources: &Sources) -> Result<()> {
        let (gpu, material) = (sources.gpu, &self.material);
        let mut maps = material.textures().map(|(_, map)| sources.encode(map));
        let mut is_premultiplied = false;
        if let (Some(map), true) = (&mut maps[0], material.shows_alpha()) {
            (map.image, is_premultiplied) = sources.textures.get(material.base_color_texture.texture)?.for_blending();
        }
        let parameters = sources.code.map(|code| sources.parameters(code, &self.arguments));
        if parameters.is_some() && self.parameters.is_none() {
            self.parameters =
                Some(Buffer::new(gpu, "a shader's parameters", size_of::<ShaderParameters>(), Memory::Device)?);
        }
        let reach = sources.code.and_then(|code| Some(parameters?.values[code.uniform("reach", false).ok()?.slot][0]));
        let distance = material.attenuation_distance;
        let record = GpuMaterial {
            present_maps: maps.iter().enumerate().map(|(index, map)| u32::from(map.is_some()) << index).sum(),
            absorption: Vec3::from(material.attenuation_color.map(|share| match distance {
                0.0 => 0.0,
                _ => (-share.clamp(1e-6, 1.0).ln() / distance).min(1e30),
            })),
            id: id.words(),
            pattern_revision: self.pattern_revision,
            is_premultiplied: is_premultiplied.into(),
            // Software Vulkan may load through a pointer in a branch that is not taken.
            parameters: self.parameters.as_ref().unwrap_or(&self.buffer).address(),
            shader: sources.code.map_or(0, |_| number_of(material.shader)),
            reach: reach.unwrap_or(0.0).abs().min(FURTHEST_TRACED),
            maps: maps.map(Option::unwrap_or_default),
            ..record_with_factors(material)
        };
        const { assert!(size_of::<ShaderParameters>() <= size_of::<GpuMaterial>()) };
        gpu.upload(|commands| {
            self.parameters
                .as_ref()
                .zip(parameters)
                .map_or(Ok(()), |(buffer, values)| commands.update(buffer, 0, &[values]))?;
            commands.update(&self.buffer, 0, &[record])
        })?;
        (self.flags, self.reach) = (part_flags(material, sources.code.map_or(0, |code| code.flags)), record.reach);
        let shows_portal = record.maps.iter().any(|map| map.sampling & 255 == UV_SET_PICTURE);
        if shows_portal || self.flags & (PART_LAYERED | PART_TRANSMISSIVE) != 0 {
            self.flags |= PART_UNCOMMON;
        }
        Ok(())
    }
}

impl Sources<'_> {
    fn encode(&self, map: &TextureRef) -> Option<GpuMap> {
        // V points down, so a turn that looks counter-clockwise has a negative angle.
        let (linear, sampler) = (Mat2::from_scale_angle(Vec2::from(map.scale), -map.rotation), sampler_of(map));
        let texture = self.textures.find(map.texture)?;
        let uv_set =
            if texture.source == (TextureSource::View { is_portal: true }) { UV_SET_PICTURE } else { map.uv_set };
        Some(GpuMap {
            linear: linear.to_cols_array(),
            offset: map.offset.into(),
            image: texture.image().id(),
            sampling: self.gpu.shader_taps(sampler) << 16 | sampler << 8 | uv_set,
        })
    }

    fn parameters(&self, code: &MaterialCode, arguments: &Arguments) -> ShaderParameters {
        // A shader brings its own coordinates, so the texture's kind takes the place of their set.
        let encode = |map: &TextureRef| {
            let (encoded, kind) = (self.encode(map)?, self.textures.find(map.texture)?.kind);
            Some(GpuMap { sampling: encoded.sampling & !255 | kind as u32, ..encoded })
        };
        let mut parameters = ShaderParameters::default();
        for it in &code.uniforms {
            match it.kind {
                UniformKind::Numbers(_) => {
                    parameters.values[it.slot] = *named(&arguments.values, &it.name).unwrap_or(&it.default)
                }
                UniformKind::Texture(_) => {
                    parameters.maps[it.slot] = named(&arguments.textures, &it.name).and_then(encode).unwrap_or_default()
                }
            }
        }
        parameters
    }
}

include!(concat!(env!("OUT_DIR"), "/material_record.rs"));

fn part_flags(material: &Material, of_shader: u32) -> u32 {
    let is_filter = of_shader & PART_FILTER != 0;
    let is_lit = !material.unlit && !is_filter;
    let flags = [
        (material.double_sided, PART_DOUBLE_SIDED),
        (material.alpha_mode == AlphaMode::Mask, PART_MASKED),
        (material.alpha_mode == AlphaMode::Blend || is_filter, PART_BLENDED),
        (material.transmission > 0.0 && is_lit, PART_TRANSMISSIVE),
        (!is_lit, PART_UNLIT),
        (material.clearcoat > 0.0 || material.is_rich() || of_shader & PART_SHADED != 0, PART_LAYERED),
        (material.is_rich(), PART_RICH),
        (material.diffuse_transmission > 0.0, PART_THIN),
        (material.dispersion > 0.0 && material.transmission > 0.0, PART_DISPERSIVE),
    ];
    flags.into_iter().filter(|(is_set, _)| *is_set).fold(of_shader, |all, (_, flag)| all | flag)
}
