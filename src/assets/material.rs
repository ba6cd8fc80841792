//! glTF's metallic-roughness material, with its common extensions.

use std::slice::from_mut;

use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::Result;
use crate::id::TextureId;
use crate::limits::MAX_UV_SETS;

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
    pub size: u32,
    /// Opaque by default.
    pub alpha_mode: AlphaMode,
    /// Linear colour and alpha. White by default.
    pub base_color: [f32; 4],
    /// The radiance that it gives off, which may be above 1.
    pub emissive: [f32; 3],
    /// 0 for a dielectric, the default, and 1 for a metal.
    pub metallic: f32,
    /// From 0, a mirror, to 1. 0.5 by default.
    pub roughness: f32,
    /// The alpha below which a masked surface is cut out. 0.5 by default.
    pub alpha_cutoff: f32,
    /// The strength of the normal map. 1 by default.
    pub normal_scale: f32,
    /// The strength of the occlusion map. 1 by default.
    pub occlusion_strength: f32,
    /// The strength of a dielectric's reflection: 1 by default, and 0 for a Lambert surface.
    pub specular: f32,
    /// The tint of a dielectric's reflection, seen head on. White by default.
    pub specular_color: [f32; 3],
    /// The index of refraction. 1.5 by default.
    pub ior: f32,
    /// The share of the light not reflected that passes through.
    pub transmission: f32,
    /// The thickness of the body beneath the surface, in object space. 0 is a thin wall.
    pub thickness: f32,
    /// What white light becomes after `attenuation_distance` inside the body.
    pub attenuation_color: [f32; 3],
    /// In metres, or 0 for a body that absorbs nothing.
    pub attenuation_distance: f32,
    /// The strength of a clear layer on top.
    pub clearcoat: f32,
    /// The roughness of that layer.
    pub clearcoat_roughness: f32,
    /// The strength of that layer's normal map. 1 by default.
    pub clearcoat_normal_scale: f32,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown as it is, without light.
    pub unlit: bool,
    /// Must be zero.
    pub reserved: [u8; 6],
    /// Colour and alpha.
    pub base_color_texture: TextureRef,
    /// Roughness in green and metalness in blue.
    pub metallic_roughness_texture: TextureRef,
    /// A tangent-space normal.
    pub normal_texture: TextureRef,
    /// Ambient occlusion in red.
    pub occlusion_texture: TextureRef,
    /// Emitted colour.
    pub emissive_texture: TextureRef,
    /// Specular strength in alpha.
    pub specular_texture: TextureRef,
    /// Specular tint.
    pub specular_color_texture: TextureRef,
    /// Transmission in red.
    pub transmission_texture: TextureRef,
    /// Thickness in green.
    pub thickness_texture: TextureRef,
    /// Clearcoat strength in red.
    pub clearcoat_texture: TextureRef,
    /// Clearcoat roughness in green.
    pub clearcoat_roughness_texture: TextureRef,
    /// The clearcoat's tangent-space normal.
    pub clearcoat_normal_texture: TextureRef,
}

impl Default for Material {
    fn default() -> Self {
        let none = TextureRef::default();
        Self {
            size: size_of::<Self>() as u32,
            alpha_mode: AlphaMode::Opaque,
            base_color: [1.0; 4],
            emissive: [0.0; 3],
            metallic: 0.0,
            roughness: 0.5,
            alpha_cutoff: 0.5,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            specular: 1.0,
            specular_color: [1.0; 3],
            ior: 1.5,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: [1.0; 3],
            attenuation_distance: 0.0,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            double_sided: false,
            unlit: false,
            reserved: [0; 6],
            base_color_texture: none,
            metallic_roughness_texture: none,
            normal_texture: none,
            occlusion_texture: none,
            emissive_texture: none,
            specular_texture: none,
            specular_color_texture: none,
            transmission_texture: none,
            thickness_texture: none,
            clearcoat_texture: none,
            clearcoat_roughness_texture: none,
            clearcoat_normal_texture: none,
        }
    }
}

impl Material {
    /// The textures with their fields' names, in the order of the shaders' `MAP_` constants.
    pub(crate) fn textures(&self) -> [(&'static str, &TextureRef); 12] {
        [
            ("base_color_texture", &self.base_color_texture),
            ("metallic_roughness_texture", &self.metallic_roughness_texture),
            ("normal_texture", &self.normal_texture),
            ("occlusion_texture", &self.occlusion_texture),
            ("emissive_texture", &self.emissive_texture),
            ("specular_texture", &self.specular_texture),
            ("specular_color_texture", &self.specular_color_texture),
            ("transmission_texture", &self.transmission_texture),
            ("thickness_texture", &self.thickness_texture),
            ("clearcoat_texture", &self.clearcoat_texture),
            ("clearcoat_roughness_texture", &self.clearcoat_roughness_texture),
            ("clearcoat_normal_texture", &self.clearcoat_normal_texture),
        ]
    }

    /// Whether texels with an alpha of 0 are unseen.
    pub(crate) fn shows_alpha(&self) -> bool {
        self.alpha_mode == AlphaMode::Blend || (self.alpha_mode == AlphaMode::Mask && self.alpha_cutoff > 0.0)
    }

    pub(crate) fn textures_mut(&mut self) -> [&mut TextureRef; 12] {
        [
            &mut self.base_color_texture,
            &mut self.metallic_roughness_texture,
            &mut self.normal_texture,
            &mut self.occlusion_texture,
            &mut self.emissive_texture,
            &mut self.specular_texture,
            &mut self.specular_color_texture,
            &mut self.transmission_texture,
            &mut self.thickness_texture,
            &mut self.clearcoat_texture,
            &mut self.clearcoat_roughness_texture,
            &mut self.clearcoat_normal_texture,
        ]
    }

    /// With rounding errors clamped. It checks all but the textures' ids, which needs an engine.
    pub(crate) fn checked(mut self) -> Result<Self> {
        for (name, share) in [
            ("metallic", &mut self.metallic),
            ("roughness", &mut self.roughness),
            ("occlusion_strength", &mut self.occlusion_strength),
            ("specular", &mut self.specular),
            ("transmission", &mut self.transmission),
            ("clearcoat", &mut self.clearcoat),
            ("clearcoat_roughness", &mut self.clearcoat_roughness),
        ] {
            *share = check::clamped(name, *share, 0.0..=1.0)?;
        }
        for (name, values) in [
            ("base_color", &mut self.base_color[..]),
            ("emissive", &mut self.emissive),
            ("alpha_cutoff", from_mut(&mut self.alpha_cutoff)),
            ("specular_color", &mut self.specular_color),
            ("thickness", from_mut(&mut self.thickness)),
            ("attenuation_color", &mut self.attenuation_color),
            ("attenuation_distance", from_mut(&mut self.attenuation_distance)),
        ] {
            check::raise_to_zero(name, values)?;
        }
        check::finite("normal_scale", &[self.normal_scale])?;
        check::finite("clearcoat_normal_scale", &[self.clearcoat_normal_scale])?;
        self.ior = check::clamped("ior", self.ior, 1.0..=1000.0)?;
        self.textures().into_iter().try_for_each(|(name, map)| map.check().map_err(|error| error.within(name)))?;
        Ok(self)
    }
}

impl TextureRef {
    fn check(&self) -> Result<()> {
        check::finite("offset", &self.offset)?;
        check::finite("scale", &self.scale)?;
        check::finite("rotation", &[self.rotation])?;
        check::within("uv_set", self.uv_set, 0..=MAX_UV_SETS as u32 - 1)
    }
}
