//! Materials and their extensions. A factor outside its range is clamped, as exporters overshoot.

use super::images::Images;
use super::json::{self, Map, SpecularGlossiness, TextureInfo};
use super::{Import, label};
use crate::assets::material::{AlphaMode, Filter, Material, MipFilter, TextureRef, Wrap};
use crate::assets::model::parts::{MapRole, MapSource, MaterialSource};
use crate::error::{Result, error};

/// Stands for an infinite index of refraction, at which the specular colour is the whole reflectance.
const HIGHEST_IOR: f32 = 1000.0;

type Field = fn(&mut Material) -> &mut TextureRef;

pub(super) fn convert(import: &Import, images: &mut Images, progress: &dyn Fn(f32)) -> Result<Vec<MaterialSource>> {
    let sources = &import.document.materials;
    import.budget.spend("its materials", sources.len() * size_of::<MaterialSource>())?;
    let convert = |(index, source): (usize, &json::Material)| {
        progress(index as f32 / sources.len() as f32);
        let name = || label("material", index, &source.name);
        one(import, images, source, &name).map_err(|error| error.within(name()))
    };
    sources.iter().enumerate().map(convert).collect()
}

fn one(
    import: &Import,
    images: &mut Images,
    source: &json::Material,
    name: &dyn Fn() -> String,
) -> Result<MaterialSource> {
    let mut material = factors(source);
    material.alpha_mode = match source.alpha_mode.as_deref() {
        None | Some("OPAQUE") => AlphaMode::Opaque,
        Some("MASK") => AlphaMode::Mask,
        Some("BLEND") => AlphaMode::Blend,
        Some(other) => {
            import.warnings.add(format_args!("{}: alphaMode {other:.40} is unknown, so it is opaque", name()));
            AlphaMode::Opaque
        }
    };
    let used = maps(source);
    let uv_sets = choose_uv_sets(used.iter().map(|(_, _, info)| uv_set(info)));
    let slot = |info: &TextureInfo| uv_sets.iter().position(|set| *set == uv_set(info));

    let mut maps = Vec::new();
    for (field, role, info) in used {
        if slot(info).is_none() {
            import
                .warnings
                .add(format_args!("{}: it uses over two sets of texture coordinates, and the first stands in", name()));
        }
        let texture = info.index.of("texture", &import.document.textures)?;
        let sampler = texture.sampler.map(|sampler| sampler.of("sampler", &import.document.samplers)).transpose()?;
        let transform = &info.extensions.transform;
        *field(&mut material) = TextureRef {
            offset: transform.offset,
            scale: transform.scale.unwrap_or([1.0; 2]),
            rotation: transform.rotation,
            uv_set: slot(info).unwrap_or(0) as u32,
            ..sampler.map_or_else(TextureRef::default, sampling)
        };
        maps.push(MapSource { field, role, image: images.choose(info.index, texture)? });
    }
    let material = material.checked().map_err(|cause| error!(InvalidData, "{cause}"))?;
    let normal_map = source.normal_texture.as_ref().or(source.extensions.clearcoat.clearcoat_normal_texture.as_ref());
    let normal_map_set = normal_map.map(|info| slot(info).unwrap_or(0));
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
        emissive: source.emissive_factor.map(|channel| (channel * strength).max(0.0)),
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
    info.extensions.transform.tex_coord.unwrap_or(info.tex_coord).0
}

/// Which two of the file's sets a mesh gets: the first two, unless the maps use later ones.
fn choose_uv_sets(wanted: impl Iterator<Item = usize>) -> [usize; 2] {
    let mut sets = wanted.chain([0, 1]);
    let first = sets.next().unwrap_or(0);
    let second = sets.find(|set| *set != first).unwrap_or(1);
    [first.min(second), first.max(second)]
}

/// The codes are OpenGL's.
fn sampling(sampler: &json::Sampler) -> TextureRef {
    let wrap = |code| match code {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let (min_filter, mip_filter) = match sampler.min_filter.0 {
        9728 => (Filter::Nearest, MipFilter::None),
        9729 => (Filter::Linear, MipFilter::None),
        9984 => (Filter::Nearest, MipFilter::Nearest),
        9985 => (Filter::Linear, MipFilter::Nearest),
        9986 => (Filter::Nearest, MipFilter::Linear),
        _ => (Filter::Linear, MipFilter::Linear),
    };
    TextureRef {
        wrap_u: wrap(sampler.wrap_s.0),
        wrap_v: wrap(sampler.wrap_t.0),
        mag_filter: if sampler.mag_filter.0 == 9728 { Filter::Nearest } else { Filter::Linear },
        min_filter,
        mip_filter,
        ..TextureRef::default()
    }
}
