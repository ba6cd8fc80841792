//! Materials and their extensions. A factor outside its range is clamped, as exporters overshoot.

use std::collections::BTreeSet;

use ::gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use ::gltf::json::validation::Checked::Valid;

use super::images::Images;
use super::json::{self, Map, SpecularGlossiness, TextureInfo};
use super::{Import, label};
use crate::assets::material::{AlphaMode, Filter, Material, MipFilter, TextureRef, Wrap};
use crate::assets::model::parts::{MapRole, MapSource, MaterialSource};
use crate::error::Result;

/// Stands for an infinite index of refraction, at which the specular colour is the whole reflectance.
const HIGHEST_IOR: f32 = 1000.0;

type Field = fn(&mut Material) -> &mut TextureRef;

pub(super) fn convert(import: &Import, images: &mut Images, progress: &dyn Fn(f32)) -> Result<Vec<MaterialSource>> {
    let sources = &import.document.materials;
    import.budget.spend("its materials", sources.len() * size_of::<MaterialSource>())?;
    let convert = |(index, source): (usize, &json::Material)| {
        progress(index as f32 / sources.len() as f32);
        one(import, images, source).map_err(|error| error.within(label("material", index, source.name.as_str())))
    };
    sources.iter().enumerate().map(convert).collect()
}

fn one(import: &Import, images: &mut Images, source: &json::Material) -> Result<MaterialSource> {
    let mut material = factors(source);
    material.alpha_mode = match source.alpha_mode.as_deref() {
        Some("MASK") => AlphaMode::Mask,
        Some("BLEND") => AlphaMode::Blend,
        _ => AlphaMode::Opaque,
    };
    let used = maps(source);
    let uv_sets = choose_uv_sets(used.iter().map(|(_, _, info)| uv_set(info)));
    let slot = |info: &TextureInfo| uv_sets.partition_point(|set| *set < uv_set(info));

    let mut maps = Vec::new();
    for (field, role, info) in used {
        let texture = info.index.map(|index| (index, &import.document.textures[index]));
        let sampler = texture.and_then(|(_, texture)| texture.sampler).map(|index| &import.document.samplers[index]);
        let transform = &info.extensions.transform;
        *field(&mut material) = TextureRef {
            offset: transform.offset,
            scale: transform.scale.unwrap_or([1.0; 2]),
            rotation: transform.rotation,
            uv_set: slot(info) as u32,
            ..sampler.map_or_else(TextureRef::default, sampling)
        };
        let image = texture.map(|(index, texture)| images.choose(index, texture)).transpose()?.flatten();
        maps.push(MapSource { field, role, image });
    }
    let normal_map =
        source.normal_texture.as_deref().or(source.extensions.clearcoat.clearcoat_normal_texture.as_deref());
    let normal_map_set = normal_map.map(slot);
    Ok(MaterialSource { name: source.name.clone(), material, maps, uv_sets, normal_map_set })
}

fn share(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

fn color<const N: usize>(value: Option<[f32; N]>) -> [f32; N] {
    value.map_or([1.0; N], |color| color.map(|channel| channel.max(0.0)))
}

fn factors(source: &json::Material) -> Material {
    let (pbr, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let (volume, clearcoat) = (&extensions.volume, &extensions.clearcoat);
    let strength = extensions.emission.emissive_strength.unwrap_or(1.0);
    let normal_scale = |map: &Map| map.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
    let material = Material {
        base_color: color(pbr.base_color_factor),
        metallic: share(pbr.metallic_factor.unwrap_or(1.0)),
        roughness: share(pbr.roughness_factor.unwrap_or(1.0)),
        emissive: source.emissive_factor.map(|channel| (channel * strength).clamp(0.0, f32::MAX)),
        alpha_cutoff: source.alpha_cutoff.unwrap_or(0.5).max(0.0),
        normal_scale: normal_scale(&source.normal_texture),
        occlusion_strength: share(source.occlusion_texture.as_ref().and_then(|info| info.strength).unwrap_or(1.0)),
        specular: share(extensions.specular.specular_factor.unwrap_or(1.0)),
        specular_color: color(extensions.specular.specular_color_factor),
        ior: match extensions.refraction.ior {
            Some(0.0) => HIGHEST_IOR,
            ior => ior.unwrap_or(1.5).clamp(1.0, HIGHEST_IOR),
        },
        transmission: share(extensions.transmission.transmission_factor),
        thickness: volume.thickness_factor.max(0.0),
        attenuation_color: color(volume.attenuation_color),
        attenuation_distance: volume
            .attenuation_distance
            .filter(|distance| (0.0..1e30).contains(distance))
            .unwrap_or(0.0) as f32,
        clearcoat: share(clearcoat.clearcoat_factor),
        clearcoat_roughness: share(clearcoat.clearcoat_roughness_factor),
        clearcoat_normal_scale: normal_scale(&clearcoat.clearcoat_normal_texture),
        double_sided: source.double_sided,
        unlit: extensions.unlit.is_some(),
        ..Material::default()
    };
    match &extensions.specular_glossiness {
        Some(glossy) => Material {
            base_color: color(glossy.diffuse_factor),
            metallic: 0.0,
            // With a map, the factor is part of the roughness that is made from it.
            roughness: if glossy.specular_glossiness_texture.is_some() { 1.0 } else { 1.0 - glossiness(glossy) },
            specular: 1.0,
            specular_color: color(glossy.specular_factor),
            ior: HIGHEST_IOR,
            ..material
        },
        None => material,
    }
}

fn glossiness(source: &SpecularGlossiness) -> f32 {
    share(source.glossiness_factor.unwrap_or(1.0))
}

/// The maps that a material has, the most important first.
fn maps(source: &json::Material) -> Vec<(Field, MapRole, &TextureInfo)> {
    use MapRole::*;
    let (pbr, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let (specular, clearcoat) = (&extensions.specular, &extensions.clearcoat);
    let surface: [(Field, MapRole, &Map); 4] = match &extensions.specular_glossiness {
        Some(glossy) => [
            (|it| &mut it.base_color_texture, BaseColor, &glossy.diffuse_texture),
            (
                |it| &mut it.metallic_roughness_texture,
                Glossiness(glossiness(glossy)),
                &glossy.specular_glossiness_texture,
            ),
            (|it| &mut it.specular_color_texture, Tint, &glossy.specular_glossiness_texture),
            (|it| &mut it.specular_texture, Numbers, &None),
        ],
        None => [
            (|it| &mut it.base_color_texture, BaseColor, &pbr.base_color_texture),
            (|it| &mut it.metallic_roughness_texture, MetalRoughness, &pbr.metallic_roughness_texture),
            (|it| &mut it.specular_color_texture, Tint, &specular.specular_color_texture),
            (|it| &mut it.specular_texture, Numbers, &specular.specular_texture),
        ],
    };
    let others: [(Field, MapRole, &Map); 8] = [
        (|it| &mut it.normal_texture, Numbers, &source.normal_texture),
        (|it| &mut it.emissive_texture, Emission, &source.emissive_texture),
        (|it| &mut it.occlusion_texture, Numbers, &source.occlusion_texture),
        (|it| &mut it.transmission_texture, Numbers, &extensions.transmission.transmission_texture),
        (|it| &mut it.thickness_texture, Numbers, &extensions.volume.thickness_texture),
        (|it| &mut it.clearcoat_texture, Numbers, &clearcoat.clearcoat_texture),
        (|it| &mut it.clearcoat_roughness_texture, Numbers, &clearcoat.clearcoat_roughness_texture),
        (|it| &mut it.clearcoat_normal_texture, Numbers, &clearcoat.clearcoat_normal_texture),
    ];
    surface.into_iter().chain(others).filter_map(|(field, role, map)| Some((field, role, map.as_deref()?))).collect()
}

fn uv_set(info: &TextureInfo) -> usize {
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord)
}

/// Which of the file's sets a mesh gets, in order: those that the maps use, and the first others to make up two.
fn choose_uv_sets(wanted: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut sets: BTreeSet<_> = wanted.collect();
    for set in [0, 1] {
        if sets.len() < 2 {
            sets.insert(set);
        }
    }
    sets.into_iter().collect()
}

fn sampling(sampler: &json::Sampler) -> TextureRef {
    let wrap = |mode| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let (min_filter, mip_filter) = match sampler.min_filter {
        Some(Valid(MinFilter::Nearest)) => (Filter::Nearest, MipFilter::None),
        Some(Valid(MinFilter::Linear)) => (Filter::Linear, MipFilter::None),
        Some(Valid(MinFilter::NearestMipmapNearest)) => (Filter::Nearest, MipFilter::Nearest),
        Some(Valid(MinFilter::LinearMipmapNearest)) => (Filter::Linear, MipFilter::Nearest),
        Some(Valid(MinFilter::NearestMipmapLinear)) => (Filter::Nearest, MipFilter::Linear),
        _ => (Filter::Linear, MipFilter::Linear),
    };
    TextureRef {
        wrap_u: wrap(sampler.wrap_s),
        wrap_v: wrap(sampler.wrap_t),
        mag_filter: if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) {
            Filter::Nearest
        } else {
            Filter::Linear
        },
        min_filter,
        mip_filter,
        ..TextureRef::default()
    }
}
