//! glTF's metallic-roughness material, with its extensions.
//!
//! A parameter is declared once, as a field of [`Material`] with a comment of facts. From those,
//! `build_support/material.rs` writes its default, its check, its place in the shaders' `GpuMaterial` or its `MAP_`
//! constant, its upload, and its entry in [`FACTORS`] or [`MAPS`], by which glTF is read.
//!
//! | Fact | Meaning | Without it |
//! |---|---|---|
//! | `default` | Its value in a new material. An array has it in every place | 0, or no texture |
//! | `range` | `low..high`, with both ends included. Either may be left open | Any finite number |
//! | `gltf` | Its path in a glTF material. An extension in it counts as supported | Only allowed for what is neither floats nor a texture |
//! | `gltf_default` | Its value where a glTF material lacks it | `default` |
//! | `role` | A texture's [`MapRole`] | `Numbers` |
//! | `shaders` | `no` if they do not get it | They do |

use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::Result;
use crate::id::{ShaderId, TextureId};
use crate::limits::MAX_UV_SETS;

/// Stands for an infinite index of refraction, at which the specular colour is the whole reflectance.
pub(crate) const HIGHEST_IOR: f32 = 1000.0;

/// What a material's alpha means.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlphaMode {
    /// It is ignored.
    Opaque = 0,
    /// The surface is cut out where alpha is below the cutoff.
    Mask = 1,
    /// The surface covers that share of what is behind it.
    Blend = 2,
}

/// What a texture shows outside 0..1.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// It tiles.
    Repeat = 0,
    /// It tiles, and every other tile is flipped.
    Mirror = 1,
    /// Its edge goes on.
    Clamp = 2,
}

/// How texels are mixed.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The four nearest are blended.
    Linear = 0,
    /// The nearest is taken.
    Nearest = 1,
}

/// How mip levels are mixed.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MipFilter {
    /// The two nearest are blended.
    Linear = 0,
    /// The nearest is taken.
    Nearest = 1,
    /// Only the largest is used.
    None = 2,
}

/// A material's use of a texture: which one, where it lies, and how it is sampled. `fra_material_init` fills
/// each of a material's, so change its fields in place. Do not assign a zeroed one: with a scale of 0 it shows one
/// flat colour. It has no size, and will not grow.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureRef {
    /// 0 for none. Destroying the texture sets this to 0.
    pub texture: TextureId,
    /// Added to the coordinates last.
    pub offset: [f32; 2],
    /// Multiplies the coordinates first. 1 by default.
    pub scale: [f32; 2],
    /// Turns the coordinates counter-clockwise about their origin, in radians.
    pub rotation: f32,
    /// Which of the mesh's sets of coordinates to use, from 0 to 15. One that the mesh lacks is (0, 0) everywhere.
    pub uv_set: u32,
    /// Across the texture.
    pub wrap_u: Wrap,
    /// Down the texture.
    pub wrap_v: Wrap,
    /// For texels larger than a pixel.
    pub mag_filter: Filter,
    /// For texels smaller than a pixel.
    pub min_filter: Filter,
    /// Between mip levels.
    pub mip_filter: MipFilter,
    /// Must be zero.
    pub reserved: u32,
}

impl Default for TextureRef {
    fn default() -> Self {
        Self {
            texture: TextureId::default(),
            offset: [0.0; 2],
            scale: [1.0; 2],
            rotation: 0.0,
            uv_set: 0,
            wrap_u: Wrap::Repeat,
            wrap_v: Wrap::Repeat,
            mag_filter: Filter::Linear,
            min_filter: Filter::Linear,
            mip_filter: MipFilter::Linear,
            reserved: 0,
        }
    }
}

impl From<TextureId> for TextureRef {
    fn from(texture: TextureId) -> Self {
        Self { texture, ..Self::default() }
    }
}

/// How a surface looks. Factors multiply their textures, and both mean what they do in glTF.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The size of this struct in bytes, which its init function sets.
    // default: size_of::<Self>() as u32
    pub size: u32,
    /// Opaque by default.
    // default: AlphaMode::Opaque
    pub alpha_mode: AlphaMode,
    /// Linear colour and alpha. White by default.
    // default: 1.0; range: 0.0..; gltf: pbrMetallicRoughness/baseColorFactor
    pub base_color: [f32; 4],
    /// The radiance that it gives off, which may be above 1.
    // range: 0.0..; gltf: emissiveFactor
    pub emissive: [f32; 3],
    /// 0 for a dielectric, the default, and 1 for a metal.
    // range: 0.0..1.0; gltf: pbrMetallicRoughness/metallicFactor; gltf_default: 1.0
    pub metallic: f32,
    /// From 0, a mirror, to 1. 0.5 by default.
    // default: 0.5; range: 0.0..1.0; gltf: pbrMetallicRoughness/roughnessFactor; gltf_default: 1.0
    pub roughness: f32,
    /// The alpha below which a masked surface is cut out. 0.5 by default.
    // default: 0.5; range: 0.0..; gltf: alphaCutoff
    pub alpha_cutoff: f32,
    /// The strength of the normal map. 1 by default.
    // default: 1.0; gltf: normalTexture/scale
    pub normal_scale: f32,
    /// The strength of the occlusion map. 1 by default.
    // default: 1.0; range: 0.0..1.0; gltf: occlusionTexture/strength
    pub occlusion_strength: f32,
    /// The strength of a dielectric's reflection: 1 by default, and 0 for a Lambert surface.
    // default: 1.0; range: 0.0..1.0; gltf: extensions/KHR_materials_specular/specularFactor
    pub specular: f32,
    /// The tint of a dielectric's reflection, seen head on. White by default.
    // default: 1.0; range: 0.0..; gltf: extensions/KHR_materials_specular/specularColorFactor
    pub specular_color: [f32; 3],
    /// The index of refraction. 1.5 by default.
    // default: 1.5; range: 1.0..HIGHEST_IOR; gltf: extensions/KHR_materials_ior/ior
    pub ior: f32,
    /// The share of the light not reflected that passes through.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_transmission/transmissionFactor
    pub transmission: f32,
    /// The thickness of the body beneath the surface, in object space. 0 is a thin wall.
    // range: 0.0..; gltf: extensions/KHR_materials_volume/thicknessFactor
    pub thickness: f32,
    /// What white light becomes after `attenuation_distance` inside the body.
    // default: 1.0; range: 0.0..; gltf: extensions/KHR_materials_volume/attenuationColor; shaders: no
    pub attenuation_color: [f32; 3],
    /// In metres, or 0 for a body that absorbs nothing.
    // range: 0.0..; gltf: extensions/KHR_materials_volume/attenuationDistance; shaders: no
    pub attenuation_distance: f32,
    /// The strength of a clear layer on top.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_clearcoat/clearcoatFactor
    pub clearcoat: f32,
    /// The roughness of that layer.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor
    pub clearcoat_roughness: f32,
    /// The strength of that layer's normal map. 1 by default.
    // default: 1.0; gltf: extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale
    pub clearcoat_normal_scale: f32,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without light.
    pub unlit: bool,
    /// Must be zero.
    pub reserved: [u8; 6],
    /// Colour and alpha.
    // gltf: pbrMetallicRoughness/baseColorTexture; role: BaseColor
    pub base_color_texture: TextureRef,
    /// Roughness in green and metalness in blue.
    // gltf: pbrMetallicRoughness/metallicRoughnessTexture; role: MetalRoughness
    pub metallic_roughness_texture: TextureRef,
    /// A tangent-space normal.
    // gltf: normalTexture; role: Normals
    pub normal_texture: TextureRef,
    /// Ambient occlusion in red.
    // gltf: occlusionTexture
    pub occlusion_texture: TextureRef,
    /// Emitted colour.
    // gltf: emissiveTexture; role: Emission
    pub emissive_texture: TextureRef,
    /// Specular strength in alpha.
    // gltf: extensions/KHR_materials_specular/specularTexture
    pub specular_texture: TextureRef,
    /// Specular tint.
    // gltf: extensions/KHR_materials_specular/specularColorTexture; role: Tint
    pub specular_color_texture: TextureRef,
    /// Transmission in red.
    // gltf: extensions/KHR_materials_transmission/transmissionTexture
    pub transmission_texture: TextureRef,
    /// Thickness in green.
    // gltf: extensions/KHR_materials_volume/thicknessTexture
    pub thickness_texture: TextureRef,
    /// Clearcoat strength in red.
    // gltf: extensions/KHR_materials_clearcoat/clearcoatTexture
    pub clearcoat_texture: TextureRef,
    /// Clearcoat roughness in green.
    // gltf: extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture
    pub clearcoat_roughness_texture: TextureRef,
    /// The clearcoat's tangent-space normal.
    // gltf: extensions/KHR_materials_clearcoat/clearcoatNormalTexture; role: Normals
    pub clearcoat_normal_texture: TextureRef,
    /// The colour of a soft layer on top, as on cloth. Black, the default, is none.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_sheen/sheenColorFactor
    pub sheen_color: [f32; 3],
    /// The roughness of that layer.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_sheen/sheenRoughnessFactor
    pub sheen_roughness: f32,
    /// How much rougher the surface is in one direction, as brushed metal is.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_anisotropy/anisotropyStrength
    pub anisotropy: f32,
    /// That direction, in radians counter-clockwise from the tangent.
    // gltf: extensions/KHR_materials_anisotropy/anisotropyRotation
    pub anisotropy_rotation: f32,
    /// The strength of a thin film's colours, as on soap.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_iridescence/iridescenceFactor
    pub iridescence: f32,
    /// That film's index of refraction. 1.3 by default.
    // default: 1.3; range: 1.0..HIGHEST_IOR; gltf: extensions/KHR_materials_iridescence/iridescenceIor
    pub iridescence_ior: f32,
    /// Its thickness in nanometres where its map is 0. 100 by default.
    // default: 100.0; range: 0.0..; gltf: extensions/KHR_materials_iridescence/iridescenceThicknessMinimum
    pub iridescence_thickness_min: f32,
    /// The same where its map is 1, and without a map. 400 by default.
    // default: 400.0; range: 0.0..; gltf: extensions/KHR_materials_iridescence/iridescenceThicknessMaximum
    pub iridescence_thickness_max: f32,
    /// How far a body splits light into its colours: 20 over its Abbe number, so 0.36 for diamond.
    // range: 0.0..; gltf: extensions/KHR_materials_dispersion/dispersion
    pub dispersion: f32,
    /// The share of the diffuse light that leaves on the other side, as through a leaf.
    // range: 0.0..1.0; gltf: extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor
    pub diffuse_transmission: f32,
    /// The tint of that light. White by default.
    // default: 1.0; range: 0.0..1.0; gltf: extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor
    pub diffuse_transmission_color: [f32; 3],
    /// Must be zero.
    pub reserved2: u32,
    /// The host's own shader, or 0 for none. Destroying the shader sets this to 0.
    pub shader: ShaderId,
    /// Sheen colour.
    // gltf: extensions/KHR_materials_sheen/sheenColorTexture; role: Tint
    pub sheen_color_texture: TextureRef,
    /// Sheen roughness in alpha.
    // gltf: extensions/KHR_materials_sheen/sheenRoughnessTexture
    pub sheen_roughness_texture: TextureRef,
    /// The rough direction in tangent space in red and green, and its strength in blue.
    // gltf: extensions/KHR_materials_anisotropy/anisotropyTexture
    pub anisotropy_texture: TextureRef,
    /// The film's strength in red.
    // gltf: extensions/KHR_materials_iridescence/iridescenceTexture
    pub iridescence_texture: TextureRef,
    /// The film's thickness in green.
    // gltf: extensions/KHR_materials_iridescence/iridescenceThicknessTexture
    pub iridescence_thickness_texture: TextureRef,
    /// Diffuse transmission in alpha.
    // gltf: extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture
    pub diffuse_transmission_texture: TextureRef,
    /// Its tint.
    // gltf: extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture; role: Tint
    pub diffuse_transmission_color_texture: TextureRef,
}

/// A field of [`Material`] that is made of floats.
pub(crate) struct Factor {
    pub name: &'static str,
    pub low: f32,
    pub high: f32,
    pub gltf: &'static str,
    /// As long as its values.
    pub gltf_default: &'static [f32],
    pub values: fn(&mut Material) -> &mut [f32],
}

/// A field of [`Material`] that is a texture.
#[derive(Clone, Copy)]
pub(crate) struct MapSlot {
    pub gltf: &'static str,
    pub role: MapRole,
    pub field: fn(&mut Material) -> &mut TextureRef,
}

/// What a material reads from an image, which decides how it is uploaded and what stands in for it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MapRole {
    BaseColor,
    Emission,
    Tint,
    MetalRoughness,
    /// In tangent space, so the mesh needs tangents.
    Normals,
    Numbers,
    /// Glossiness in alpha, with its factor, to become roughness in green.
    Glossiness(f32),
}

include!(concat!(env!("OUT_DIR"), "/material.rs"));

impl Material {
    /// Whether texels with an alpha of 0 are unseen.
    pub(crate) fn shows_alpha(&self) -> bool {
        self.alpha_mode == AlphaMode::Blend || (self.alpha_mode == AlphaMode::Mask && self.alpha_cutoff > 0.0)
    }

    /// Whether it has any of the layers that few scenes have.
    pub(crate) fn is_rich(&self) -> bool {
        [self.anisotropy, self.iridescence, self.dispersion, self.diffuse_transmission]
            .iter()
            .chain(&self.sheen_color)
            .any(|it| *it > 0.0)
    }

    /// With rounding errors clamped. It checks all but the textures' ids, which needs an engine.
    pub(crate) fn checked(mut self) -> Result<Self> {
        FACTORS.iter().try_for_each(|factor| factor.check((factor.values)(&mut self)))?;
        self.textures().into_iter().try_for_each(|(name, map)| map.check().map_err(|error| error.within(name)))?;
        Ok(self)
    }
}

impl Factor {
    /// Each number is clamped to its range.
    pub(crate) fn set(&self, material: &mut Material, numbers: &[f32]) {
        (self.values)(material)
            .iter_mut()
            .zip(numbers)
            .for_each(|(value, given)| *value = given.clamp(self.low, self.high));
    }

    fn check(&self, values: &mut [f32]) -> Result<()> {
        match (self.low, self.high) {
            (f32::MIN, f32::MAX) => check::finite(self.name, values),
            (0.0, f32::MAX) => check::raise_to_zero(self.name, values),
            (low, high) => values
                .iter_mut()
                .try_for_each(|value| check::clamped(self.name, *value, low..=high).map(|inside| *value = inside)),
        }
    }
}

impl TextureRef {
    /// Its wraps and filters, as the numbers of their values.
    pub(crate) fn sampling(&self) -> [u32; 5] {
        [self.wrap_u as u32, self.wrap_v as u32, self.mag_filter as u32, self.min_filter as u32, self.mip_filter as u32]
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::finite("offset", &self.offset)?;
        check::finite("scale", &self.scale)?;
        check::finite("rotation", &[self.rotation])?;
        check::within("uv_set", self.uv_set, 0..=MAX_UV_SETS as u32 - 1)
    }
}
