//! The BRDF's tables, which `cargo run --release --example fit_tables` writes.

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::{ALBEDO_TABLE_SIZE, LTC_TABLE_SIZE, SHEEN_TABLE_SIZE};
use crate::gpu::{Buffer, Format, Gpu, Image, ImageDesc, ImageUsage};

const ALBEDO: &[u8; ALBEDO_TABLE_SIZE.pow(2) as usize * 4] = include_bytes!("albedo.f16");
const LTC: &[u8; LTC_TABLE_SIZE.pow(2) as usize * 8] = include_bytes!("ltc.f16");
const SHEEN: &[u8; SHEEN_TABLE_SIZE.pow(2) as usize * 2] = include_bytes!("sheen.f16");

pub(super) struct Tables {
    /// See `albedo_terms` in `brdf.glsl`.
    pub albedo: Image,
    /// See `to_cosine_lobe` in `area_lights.glsl`.
    pub ltc: Image,
    pub sheen: Image,
}

impl Tables {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let table =
            |name, size, format| Image::new(gpu, name, ImageDesc::new(UVec2::splat(size), format, ImageUsage::Texture));
        let albedo = table("albedo table", ALBEDO_TABLE_SIZE, Format::R16G16_SFLOAT)?;
        let ltc = table("area light table", LTC_TABLE_SIZE, Format::R16G16B16A16_SFLOAT)?;
        let sheen = table("sheen table", SHEEN_TABLE_SIZE, Format::R16_SFLOAT)?;
        let staged = Buffer::staged(gpu, &[ALBEDO, LTC, SHEEN])?;
        gpu.upload(|commands| {
            commands.copy_to_level(&staged, 0, &albedo, 0);
            commands.copy_to_level(&staged, ALBEDO.len(), &ltc, 0);
            commands.copy_to_level(&staged, ALBEDO.len() + LTC.len(), &sheen, 0);
            Ok(())
        })?;
        Ok(Self { albedo, ltc, sheen })
    }
}
