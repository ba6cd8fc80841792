//! A texture on the GPU, which may lack its finest mip levels.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{UVec2, UVec3};

use crate::error::{Result, ensure};
use crate::gpu::{ComponentSwizzle, Format, Gpu, Image, ImageDesc, ImageUsage, SampledId, Texels, sampler_index};
use crate::import::material::TextureRef;
use crate::import::texel_math::premultiplied;
use crate::import::texture_data::{Channels, ColorSpace, TextureData, TextureFormat, TextureKind, TextureRegion};

/// No level this wide and high, or smaller, is dropped.
const SMALLEST_SIDE: u32 = 32;

/// What an engine's textures take.
#[derive(Clone, Copy, Default)]
pub(crate) struct Residency {
    pub bytes: u64,
    pub dropped_bytes: u64,
    /// How many lack a level.
    pub reduced: u32,
    pub budget: u64,
}

/// One of a texture's images, with every level.
#[derive(Clone, Copy)]
struct Layer {
    desc: ImageDesc,
    format: TextureFormat,
}

#[derive(Clone)]
pub(crate) struct Texture {
    /// The plain one, and for uses in which alpha is opacity a premultiplied one, since filtering would spread the colour
    /// of texels that do not show. There is no second if the two would filter alike.
    images: Vec<(Arc<Image>, Layer)>,
    /// How many levels they lack.
    pub dropped: u32,
    /// All the levels of each, from the first time that one was dropped.
    copies: Option<Arc<[Vec<u8>]>>,
    /// The pixels that it was lately seen in.
    seen: Arc<AtomicU32>,
    pub source: TextureSource,
    pub kind: TextureKind,
    /// Whether the host has changed its texels. It then keeps all its levels.
    pub is_updated: bool,
}

pub(crate) fn sampler_of(map: &TextureRef) -> u32 {
    let [wrap_u, wrap_v, magnify, minify, mip] = map.sampling();
    sampler_index(wrap_u, wrap_v, magnify, minify, mip)
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TextureSource {
    Host,
    /// A view draws it, with premultiplied alpha. A portal's is mapped by the place in the picture.
    View {
        is_portal: bool,
    },
}

impl Residency {
    /// Whether levels are dropped, or have to be.
    pub fn is_short(&self) -> bool {
        self.bytes > self.budget || self.reduced > 0
    }

    /// Adds a texture with a sign of 1, and takes it away with -1.
    pub(super) fn count(&mut self, texture: &Texture, sign: i32) {
        let (bytes, all) = (texture.bytes_from(texture.dropped), texture.bytes_from(0));
        self.bytes = self.bytes.wrapping_add_signed(bytes as i64 * i64::from(sign));
        self.dropped_bytes = self.dropped_bytes.wrapping_add_signed((all - bytes) as i64 * i64::from(sign));
        self.reduced = self.reduced.wrapping_add_signed(i32::from(texture.dropped > 0) * sign);
    }
}

impl Layer {
    fn of(gpu: &Gpu, texture: &TextureData, channels: Channels) -> Result<Self> {
        let format = texture.format;
        ensure!(!format.has_blocks() || gpu.capabilities().bc_textures, Unsupported, "this device has no BC textures");
        let [srgb, linear] = match format {
            TextureFormat::Rgba8 => [Format::R8G8B8A8_SRGB, Format::R8G8B8A8_UNORM],
            TextureFormat::Rgba16Float => [Format::R16G16B16A16_SFLOAT; 2],
            TextureFormat::Rgba32Float => [Format::R32G32B32A32_SFLOAT; 2],
            TextureFormat::R32Float => [Format::R32_SFLOAT; 2],
            TextureFormat::Bc1 => [Format::BC1_RGBA_SRGB_BLOCK, Format::BC1_RGBA_UNORM_BLOCK],
            TextureFormat::Bc2 => [Format::BC2_SRGB_BLOCK, Format::BC2_UNORM_BLOCK],
            TextureFormat::Bc3 => [Format::BC3_SRGB_BLOCK, Format::BC3_UNORM_BLOCK],
            TextureFormat::Bc4 => [Format::BC4_UNORM_BLOCK; 2],
            TextureFormat::Bc5 => [Format::BC5_UNORM_BLOCK; 2],
            TextureFormat::Bc6h => [Format::BC6H_UFLOAT_BLOCK; 2],
            TextureFormat::Bc7 => [Format::BC7_SRGB_BLOCK, Format::BC7_UNORM_BLOCK],
        };
        let stored = if texture.color_space == ColorSpace::Srgb { srgb } else { linear };
        let is_optional = matches!(format, TextureFormat::Rgba32Float | TextureFormat::R32Float);
        ensure!(!is_optional || gpu.filters(stored), Unsupported, "this device cannot filter {format:?}");
        use ComponentSwizzle as From;
        let desc = ImageDesc {
            mip_levels: if texture.mip_levels == 0 && !format.has_blocks() {
                texture.full_mip_levels()
            } else {
                texture.mip_levels.max(1)
            },
            cube: texture.kind == TextureKind::Cube,
            layers: if texture.kind == TextureKind::Array { texture.depth } else { 0 },
            depth: if texture.kind == TextureKind::Volume { texture.depth } else { 0 },
            swizzle: channels
                .0
                .map(|from| [From::R, From::G, From::B, From::A, From::ZERO, From::ONE][usize::from(from)]),
            ..ImageDesc::new(UVec2::new(texture.width, texture.height), stored, ImageUsage::Texture)
        };
        Ok(Self { desc, format })
    }

    /// With its layers, faces or slices in Z.
    fn level_size(&self, level: u32) -> UVec3 {
        let ImageDesc { cube, layers, .. } = self.desc;
        self.desc.level_size(level).extend(if cube { 6 } else { layers.max(self.desc.level_depth(level)) })
    }

    fn bytes_of(&self, size: UVec3) -> usize {
        self.format.level_bytes(size.x, size.y) * size.z as usize
    }

    fn level_bytes(&self) -> impl Iterator<Item = usize> {
        (0..self.desc.mip_levels).map(|level| self.bytes_of(self.level_size(level)))
    }

    /// For the shapes that are not streamed.
    fn upload_at_once(&self, gpu: &Gpu, mut bytes: &[u8]) -> Result<Arc<Image>> {
        let image = Image::new(gpu, "texture", self.desc)?;
        let levels: Vec<_> = self.level_bytes().map_while(|len| bytes.split_off(..len)).collect();
        gpu.upload(|commands| {
            for (level, bytes) in (0..).zip(&levels) {
                commands.update_image(
                    &image,
                    &Texels { level, corner: UVec3::ZERO, size: self.level_size(level), bytes },
                )?;
            }
            if levels.len() < self.desc.mip_levels as usize {
                commands.fill_mip_levels(&image);
            }
            Ok(())
        })?;
        Ok(Arc::new(image))
    }

    /// `bytes` has the levels from the finest on. Those that it lacks are made.
    fn upload(&self, gpu: &Gpu, mut bytes: &[u8], dropped: u32) -> Result<Arc<Image>> {
        let levels: Vec<_> =
            self.level_bytes().map_while(|len| bytes.split_off(..len)).skip(dropped as usize).collect();
        let desc =
            ImageDesc { size: self.desc.level_size(dropped), mip_levels: self.desc.mip_levels - dropped, ..self.desc };
        gpu.stream_texture(desc, &levels, if self.format.has_blocks() { 4 } else { 1 }).map(Arc::new)
    }
}

impl Texture {
    pub fn new(gpu: &Gpu, texture: &TextureData) -> Result<Self> {
        texture.check()?;
        if texture.kind != TextureKind::Flat {
            let layer = Layer::of(gpu, texture, texture.format.channels())?;
            let image = layer.upload_at_once(gpu, texture.bytes)?;
            return Ok(Self { kind: texture.kind, ..Self::holding(vec![(image, layer)], TextureSource::Host) });
        }
        let premultiplied = premultiplied(texture);
        let images = [texture.bytes].into_iter().chain(premultiplied.as_deref());
        Self::of_images(gpu, images.map(|bytes| (TextureData { bytes, ..*texture }, texture.format.channels())))
    }

    /// From the plain image, and any premultiplied one, which must have been checked.
    pub fn of_images<'a>(gpu: &Gpu, images: impl Iterator<Item = (TextureData<'a>, Channels)>) -> Result<Self> {
        let upload = |(texture, channels): (TextureData, Channels)| {
            let layer = Layer::of(gpu, &texture, channels)?;
            Ok((layer.upload(gpu, texture.bytes, 0)?, layer))
        };
        Ok(Self::holding(images.map(upload).collect::<Result<_>>()?, TextureSource::Host))
    }

    /// One that is clear, for a view to draw.
    pub fn for_view(gpu: &Gpu, size: UVec2, is_portal: bool) -> Result<Self> {
        let desc = ImageDesc::new(size, Format::R16G16B16A16_SFLOAT, ImageUsage::Storage);
        // A portal is seen pixel for pixel.
        let layer = Layer { desc: if is_portal { desc } else { desc.with_mips() }, format: TextureFormat::Rgba16Float };
        let image = Image::new(gpu, "a view's texture", layer.desc)?;
        gpu.upload(|commands| {
            commands.clear(&image, [0.0; 4]);
            Ok(())
        })?;
        Ok(Self::holding(vec![(Arc::new(image), layer)], TextureSource::View { is_portal }))
    }

    fn holding(images: Vec<(Arc<Image>, Layer)>, source: TextureSource) -> Self {
        Self {
            images,
            dropped: 0,
            copies: None,
            seen: Arc::default(),
            source,
            kind: TextureKind::Flat,
            is_updated: false,
        }
    }

    pub fn image(&self) -> &Arc<Image> {
        &self.images[0].0
    }

    /// Of its finest level, whether or not that is dropped.
    pub fn size(&self) -> UVec2 {
        self.images[0].1.desc.size
    }

    /// The image to filter where alpha is opacity, and whether it is premultiplied.
    pub fn for_blending(&self) -> (SampledId, bool) {
        (self.images[self.images.len() - 1].0.id(), self.images.len() > 1 || self.source != TextureSource::Host)
    }

    /// What it takes without so many levels.
    pub fn bytes_from(&self, level: u32) -> u64 {
        self.images.iter().flat_map(|(_, layer)| layer.level_bytes().skip(level as usize)).sum::<usize>() as u64
    }

    /// The most levels that it can do without.
    pub fn droppable(&self) -> u32 {
        let desc = &self.images[0].1.desc;
        let may_shrink = self.source == TextureSource::Host && self.kind == TextureKind::Flat && !self.is_updated;
        let can_go = |level: &u32| may_shrink && desc.level_size(*level).max_element() > SMALLEST_SIDE;
        (0..desc.mip_levels - 1).take_while(can_go).count() as u32
    }

    /// The same texture without so many levels. The first time, it waits for the GPU. No lock must be held.
    pub fn without(&self, gpu: &Gpu, dropped: u32) -> Result<Self> {
        let download = |(image, layer): &(Arc<Image>, Layer)| {
            gpu.download_texture(image, &layer.level_bytes().collect::<Vec<_>>())
        };
        let copies = self.copies.clone().map_or_else(|| self.images.iter().map(download).collect(), Ok)?;
        let images = self
            .images
            .iter()
            .zip(&*copies)
            .map(|((_, layer), bytes)| Ok((layer.upload(gpu, bytes, dropped)?, *layer)));
        Ok(Self { images: images.collect::<Result<_>>()?, dropped, copies: Some(copies), ..self.clone() })
    }

    /// The same texture with all its levels for good, and without a premultiplied image. No lock must be held.
    pub fn for_updates(&self, gpu: &Gpu) -> Result<Self> {
        let mut whole = if self.dropped > 0 { self.without(gpu, 0)? } else { self.clone() };
        whole.images.truncate(1);
        Ok(Self { copies: None, is_updated: true, ..whole })
    }

    /// Checks an update.
    pub fn texels<'a>(&self, region: &TextureRegion, bytes: &'a [u8]) -> Result<Texels<'a>> {
        let layer = &self.images[0].1;
        ensure!(self.source == TextureSource::Host, InvalidArgument, "the texture belongs to a view, which draws it");
        ensure!(!layer.format.has_blocks(), Unsupported, "the texture is compressed, and so cannot be updated");
        let (whole, corner) = (layer.level_size(0), UVec3::new(region.x, region.y, region.z));
        let (given, room) = (UVec3::new(region.width, region.height, region.depth), whole.saturating_sub(corner));
        let size = UVec3::select(given.cmpeq(UVec3::ZERO), room, given);
        let fits = size.cmple(room).all() && size.min_element() > 0;
        ensure!(fits, InvalidArgument, "region is {given} at {corner}, and the texture only {whole}");
        let (len, expected) = (bytes.len(), layer.bytes_of(size));
        ensure!(len == expected, InvalidArgument, "there are {len} bytes of texels, and there must be {expected}");
        Ok(Texels { level: 0, corner, size, bytes })
    }

    pub fn note_seen(&self, pixels: u32) {
        let _ = self.seen.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |seen| Some(seen.saturating_add(pixels)));
    }

    /// The pixels that it has been seen in, of which a quarter is then forgotten.
    pub fn take_seen(&self) -> u32 {
        let seen = self.seen.load(Ordering::Relaxed);
        self.seen.store(seen - seen.div_ceil(4), Ordering::Relaxed);
        seen
    }
}
