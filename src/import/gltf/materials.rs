//! Materials and their extensions. A factor outside its range is clamped, as exporters overshoot.

use std::collections::BTreeSet;

use super::context::Import;
use super::faults::label;
use super::images::Images;
use super::json::{self, TextureInfo, Values};
use super::shading::Shaders;
use super::textures::texture_of;
use crate::error::Result;
use crate::import::material::{AlphaMode, FACTORS, HIGHEST_IOR, MAPS, MapRole, MapSlot, Material, TextureRef};
use crate::import::model::parts::{MapSource, MaterialSource};
use crate::import::model::pointer::Glow;

pub(super) const GLOW_STRENGTH: &str = "extensions/KHR_materials_emissive_strength/emissiveStrength";
const GLOSSY: &str = "extensions/KHR_materials_pbrSpecularGlossiness";

/// Whether one of a material's parameters lies in this extension.
pub(super) fn reads_extension(name: &str) -> bool {
    let mut paths = FACTORS.iter().map(|factor| factor.gltf).chain(MAPS.iter().map(|map| map.gltf));
    paths.any(|path| path.split('/').take(2).eq(["extensions", name]))
}

pub(super) fn convert(
    import: &Import,
    images: &mut Images,
    mut shaders: Option<&mut Shaders>,
    progress: &dyn Fn(f32),
) -> Result<Vec<MaterialSource>> {
    let sources = &import.document.materials;
    import.budget.spend("its materials", sources.len() * size_of::<MaterialSource>())?;
    let convert = |(index, source): (usize, &json::Material)| {
        progress(index as f32 / sources.len() as f32);
        let name = || label("material", index, source.name.as_str());
        let material = one(import, images, source).map_err(|error| error.within(name()))?;
        let shader = shaders.as_mut().and_then(|shaders| Some(shaders.convert(&name(), source.shader()?, images)));
        Ok(MaterialSource { shader: shader.transpose()?.flatten(), ..material })
    };
    sources.iter().enumerate().map(convert).collect()
}

fn one(import: &Import, images: &mut Images, source: &json::Material) -> Result<MaterialSource> {
    let values = source.values();
    let (mut material, used) = (factors(&values), maps(&values));
    let glow = Glow { color: material.emissive, strength: values.get(GLOW_STRENGTH).unwrap_or(1.0) };
    material.emissive = glow.emissive();
    let uv_sets = choose_uv_sets(used.iter().map(|(_, info)| uv_set(info)));
    let slot = |info: &TextureInfo| uv_sets.partition_point(|set| *set < uv_set(info));

    let mut maps = Vec::new();
    for &(MapSlot { field, role, .. }, ref info) in &used {
        let (sampling, image) = texture_of(import, images, info)?;
        *field(&mut material) = TextureRef { uv_set: slot(info) as u32, ..sampling };
        maps.push(MapSource { field, role, image });
    }
    let normal_map_set = used.iter().find(|(map, _)| map.role == MapRole::Normals).map(|(_, info)| slot(info));
    Ok(MaterialSource { name: source.name.clone(), material, glow, maps, shader: None, uv_sets, normal_map_set })
}

fn factors(values: &Values) -> Material {
    let mut material = Material {
        alpha_mode: match values.get::<String>("alphaMode").as_deref() {
            Some("MASK") => AlphaMode::Mask,
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        double_sided: values.get("doubleSided").unwrap_or(false),
        unlit: values.at("extensions/KHR_materials_unlit").is_some(),
        ..Material::default()
    };
    for factor in &FACTORS {
        let given = match factor.gltf_default {
            [_] => values.get::<f32>(factor.gltf).map(|value| vec![value]),
            _ => values.get(factor.gltf),
        };
        factor.set(&mut material, given.as_deref().unwrap_or(factor.gltf_default));
    }
    // Both have a way to say "infinite".
    if values.get("extensions/KHR_materials_ior/ior") == Some(0.0_f32) {
        material.ior = HIGHEST_IOR;
    }
    if material.attenuation_distance >= 1e30 {
        material.attenuation_distance = 0.0;
    }
    values.at(GLOSSY).map_or(material, |glossy| Material {
        base_color: color(glossy.get("diffuseFactor")),
        metallic: 0.0,
        // With a map, the factor is part of the roughness that is made from it.
        roughness: if glossy.at("specularGlossinessTexture").is_some() { 1.0 } else { 1.0 - glossiness(glossy) },
        specular: 1.0,
        specular_color: color(glossy.get("specularFactor")),
        ior: HIGHEST_IOR,
        ..material
    })
}

fn color<const N: usize>(value: Option<[f32; N]>) -> [f32; N] {
    value.map_or([1.0; N], |color| color.map(|channel| channel.max(0.0)))
}

fn glossiness(glossy: &Values) -> f32 {
    glossy.get("glossinessFactor").unwrap_or(1.0_f32).clamp(0.0, 1.0)
}

/// The maps that a material has. The specular-glossiness model replaces the metallic-roughness and specular ones.
fn maps(values: &Values) -> Vec<(MapSlot, TextureInfo)> {
    let read = |map: &MapSlot| match (values.at(GLOSSY), map.gltf.rsplit('/').next()?) {
        (Some(glossy), "baseColorTexture") => Some((*map, glossy.get("diffuseTexture")?)),
        (Some(glossy), "metallicRoughnessTexture") => Some((
            MapSlot { role: MapRole::Glossiness(glossiness(glossy)), ..*map },
            glossy.get("specularGlossinessTexture")?,
        )),
        (Some(glossy), "specularColorTexture") => Some((*map, glossy.get("specularGlossinessTexture")?)),
        (Some(_), "specularTexture") => None,
        _ => Some((*map, values.get(map.gltf)?)),
    };
    MAPS.iter().filter_map(read).collect()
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
