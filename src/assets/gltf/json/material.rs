//! Materials and textures in glTF's JSON.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::assets::model::storage::Text;

pub(crate) type Map = Option<Box<TextureInfo>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Material {
    pub name: Text,
    pub pbr_metallic_roughness: MetallicRoughness,
    pub normal_texture: Map,
    pub occlusion_texture: Map,
    pub emissive_texture: Map,
    pub emissive_factor: [f32; 3],
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct MetallicRoughness {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Map,
    pub metallic_factor: Option<f32>,
    pub roughness_factor: Option<f32>,
    pub metallic_roughness_texture: Map,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emission: Emission,
    #[serde(rename = "KHR_materials_ior")]
    pub refraction: Refraction,
    #[serde(rename = "KHR_materials_specular")]
    pub specular: Specular,
    #[serde(rename = "KHR_materials_transmission")]
    pub transmission: Transmission,
    #[serde(rename = "KHR_materials_volume")]
    pub volume: Volume,
    #[serde(rename = "KHR_materials_clearcoat")]
    pub clearcoat: Clearcoat,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<Box<SpecularGlossiness>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Emission {
    pub emissive_strength: Option<f32>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Refraction {
    pub ior: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Specular {
    pub specular_factor: Option<f32>,
    pub specular_texture: Map,
    pub specular_color_factor: Option<[f32; 3]>,
    pub specular_color_texture: Map,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Transmission {
    pub transmission_factor: f32,
    pub transmission_texture: Map,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Volume {
    pub thickness_factor: f32,
    pub thickness_texture: Map,
    /// Double, since writers spell "infinite" as the largest one.
    pub attenuation_distance: Option<f64>,
    pub attenuation_color: Option<[f32; 3]>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Clearcoat {
    pub clearcoat_factor: f32,
    pub clearcoat_texture: Map,
    pub clearcoat_roughness_factor: f32,
    pub clearcoat_roughness_texture: Map,
    pub clearcoat_normal_texture: Map,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SpecularGlossiness {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: Map,
    pub specular_factor: Option<[f32; 3]>,
    pub glossiness_factor: Option<f32>,
    pub specular_glossiness_texture: Map,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TextureInfo {
    /// None where the file's is faulty.
    pub index: Option<usize>,
    #[serde(default)]
    pub tex_coord: usize,
    pub scale: Option<f32>,
    pub strength: Option<f32>,
    #[serde(default)]
    pub extensions: TextureInfoExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    pub tex_coord: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Texture {
    pub sampler: Option<usize>,
    pub source: Option<usize>,
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TextureExtensions {
    #[serde(rename = "KHR_texture_basisu")]
    pub basisu: TextureSource,
    #[serde(rename = "EXT_texture_webp")]
    pub webp: TextureSource,
}

#[derive(Default, Deserialize)]
pub(crate) struct TextureSource {
    pub source: Option<usize>,
}
