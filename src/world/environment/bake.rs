//! Prefilters an environment for the split sum.
//!
//! Nothing is sampled at random, so a sun gives smooth highlights at any roughness. Narrow lobes are sums
//! of blurred copies of the map, and broad ones are sums over all of it, reduced to patches.

use std::f32::consts::PI;

use glam::UVec2;

use super::panorama::Uploaded;
use crate::error::Result;
use crate::gpu::shaders::{
    BlurPanoramaPush, BroadLobePush, NarrowLobePush, PATCH_COUNT, Patch, PatchesPush, ReducePanoramaPush,
    WORLD_ENVIRONMENT_BAKE_BLUR_COMP, WORLD_ENVIRONMENT_BAKE_BROAD_LOBE_COMP, WORLD_ENVIRONMENT_BAKE_NARROW_LOBE_COMP,
    WORLD_ENVIRONMENT_BAKE_PATCHES_COMP, WORLD_ENVIRONMENT_BAKE_REDUCE_COMP,
};
use crate::gpu::{Buffer, Commands, Format, Gpu, Image, ImageDesc, ImageUsage, Memory, PipelineList};

const FORMAT: Format = Format::R16G16B16A16_SFLOAT;
const IRRADIANCE_SIZE: u32 = 16;
/// From this alpha on, a lobe spans several patches.
const BROAD_ALPHA: f32 = 0.25;
/// The alpha that stands for Lambert's lobe.
const LAMBERT: f32 = 0.0;
/// The variance of a blurred copy, in its own texels. With what filtering adds, its deviation is 1.1
/// times the alpha of the lobe whose core it is.
const BLUR_VARIANCE: f32 = 1.56;

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([WORLD_ENVIRONMENT_BAKE_REDUCE_COMP, WORLD_ENVIRONMENT_BAKE_BLUR_COMP]);
    list.compute([
        WORLD_ENVIRONMENT_BAKE_PATCHES_COMP,
        WORLD_ENVIRONMENT_BAKE_NARROW_LOBE_COMP,
        WORLD_ENVIRONMENT_BAKE_BROAD_LOBE_COMP,
    ]);
}

pub(super) struct Prefiltered {
    pub specular: Image,
    pub irradiance: Image,
}

impl Prefiltered {
    /// Also fills the map's mip levels.
    pub fn bake(gpu: &Gpu, commands: &mut Commands, map: &Uploaded) -> Result<Self> {
        let cube = |name, size, mip_levels| {
            Image::new(
                gpu,
                name,
                ImageDesc { cube: true, mip_levels, ..ImageDesc::new(UVec2::splat(size), FORMAT, ImageUsage::Storage) },
            )
        };
        // A face's texel is half a lobe's alpha wide, down to the 8 texels of alpha 1/2.
        let size = (4.0 / map.finest_alpha) as u32;
        let specular = cube("prefiltered environment", size, size.ilog2() - 2)?;
        let irradiance = cube("irradiance", IRRADIANCE_SIZE, 2)?;

        reduce(commands, &map.image)?;
        let blurs = blurred_copies(gpu, commands, &map.image, UVec2::new(2 * size, size), specular.desc().mip_levels)?;
        let patches = patches(gpu, commands, &map.image)?;
        for level in 0..specular.desc().mip_levels {
            match map.finest_alpha * (1 << level) as f32 {
                alpha if alpha < BROAD_ALPHA => {
                    narrow_lobe(commands, &blurs[level as usize..], &specular, level, alpha)?
                }
                alpha => broad_lobe(commands, &patches, &specular, level, alpha)?,
            }
        }
        broad_lobe(commands, &patches, &irradiance, 0, LAMBERT)?;
        broad_lobe(commands, &patches, &irradiance, 1, 1.0)?;
        Ok(Self { specular, irradiance })
    }
}

fn reduce(commands: &mut Commands, map: &Image) -> Result<()> {
    for level in 1..map.desc().mip_levels {
        let push = ReducePanoramaPush {
            source: commands.storage_level(map, level - 1),
            target: commands.storage_level(map, level),
            source_size: map.desc().level_size(level - 1),
            size: map.desc().level_size(level),
        };
        commands.dispatch_pixels(WORLD_ENVIRONMENT_BAKE_REDUCE_COMP, &push, push.size)?;
    }
    Ok(())
}

/// The level of `map` that is nearest to a size, and the grid to sample it on: its own texels, or a
/// multiple of them where it is too coarse.
fn level_near(map: &Image, size: UVec2) -> (f32, UVec2) {
    let level = (0..).find(|level| map.desc().level_size(*level).cmple(size * 3 / 2).all()).unwrap_or_default();
    let own = map.desc().level_size(level);
    (level as f32, own * (size * 3 / 4 + own - 1).saturating_div(own))
}

/// Each copy is half as large as the one before, and twice as blurred.
fn blurred_copies(
    gpu: &Gpu,
    commands: &mut Commands,
    map: &Image,
    first_size: UVec2,
    count: u32,
) -> Result<Vec<Image>> {
    let mut copies: Vec<Image> = Vec::new();
    for size in (0..count).map(|octave| first_size >> octave) {
        let copy = Image::new(gpu, "blurred environment", ImageDesc::new(size, FORMAT, ImageUsage::Storage))?;
        // A texel of the map is a box, whose variance is 1/12.
        let (source, (level, grid), variance_so_far) = match copies.last() {
            Some(last) => (last, (0.0, last.size()), BLUR_VARIANCE / 4.0),
            None => (map, level_near(map, size), 1.0 / 12.0),
        };
        let deviation = (BLUR_VARIANCE - variance_so_far).sqrt() * PI / size.y as f32;
        let push = BlurPanoramaPush {
            source: commands.sampled(source),
            level,
            grid,
            target: commands.storage(&copy),
            size,
            deviation,
        };
        commands.dispatch_pixels(WORLD_ENVIRONMENT_BAKE_BLUR_COMP, &push, size)?;
        copies.push(copy);
    }
    Ok(copies)
}

fn patches(gpu: &Gpu, commands: &mut Commands, map: &Image) -> Result<Buffer> {
    let patches = Buffer::new(gpu, "environment patches", PATCH_COUNT as usize * size_of::<Patch>(), Memory::Device)?;
    let (level, grid) = level_near(map, UVec2::new(256, 128));
    let push = PatchesPush { patches: commands.write(&patches), source: commands.sampled(map), level, grid };
    commands.dispatch_items(WORLD_ENVIRONMENT_BAKE_PATCHES_COMP, &push, PATCH_COUNT)?;
    Ok(patches)
}

fn narrow_lobe(commands: &mut Commands, blurs: &[Image], cube: &Image, level: u32, alpha: f32) -> Result<()> {
    let size = cube.desc().level_size(level).x;
    let push = NarrowLobePush {
        blurs: std::array::from_fn(|octave| blurs.get(octave).map(|blur| commands.sampled(blur)).unwrap_or_default()),
        blur_count: blurs.len() as u32,
        target: commands.storage_level(cube, level),
        size,
        alpha,
    };
    commands.dispatch(WORLD_ENVIRONMENT_BAKE_NARROW_LOBE_COMP, &push, [size / 8, size / 8, 6])
}

fn broad_lobe(commands: &mut Commands, patches: &Buffer, cube: &Image, level: u32, alpha: f32) -> Result<()> {
    let size = cube.desc().level_size(level).x;
    let push =
        BroadLobePush { patches: commands.read(patches), target: commands.storage_level(cube, level), size, alpha };
    commands.dispatch(WORLD_ENVIRONMENT_BAKE_BROAD_LOBE_COMP, &push, [size / 8, size / 8, 6])
}
