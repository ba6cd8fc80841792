//! Decodes PNG, JPEG, WebP and KTX2 files into textures.

use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageError, ImageFormat, ImageReader, Limits};

use super::texture_data::{ColorSpace, TextureData, TextureFormat};
use super::workers::decoding;
use crate::error::{Error, Result, ensure, error};
use crate::limits::MAX_TEXTURE_SIZE;

const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// The texels of a decoded file.
pub(crate) struct Picture {
    width: u32,
    height: u32,
    format: TextureFormat,
    mip_levels: u32,
    bytes: Vec<u8>,
    /// What is wrong with a file that was decoded all the same.
    pub warning: Option<&'static str>,
}

impl Picture {
    /// About what its largest level will take on the device, from the header alone.
    pub(crate) fn texel_bytes(file: &[u8]) -> Result<u64> {
        let format = if file.starts_with(KTX2_MAGIC) { TextureFormat::Bc7 } else { TextureFormat::Rgba8 };
        Self::size(file).map(|(width, height)| format.level_bytes(width, height) as u64)
    }

    /// The width and height, from the header alone. Over the limit, they are an error.
    fn size(file: &[u8]) -> Result<(u32, u32)> {
        let (width, height) = match file.strip_prefix(KTX2_MAGIC) {
            Some(header) => match header.as_chunks().0 {
                [_, _, width, height, ..] => (u32::from_le_bytes(*width), u32::from_le_bytes(*height)),
                _ => return Err(error!(InvalidData, "the KTX2 header is cut short")),
            },
            None => decoding(|| reader(file)?.into_dimensions().map_err(image_error))?,
        };
        ensure!(width > 0 && height > 0, InvalidData, "the picture is {width}x{height} pixels");
        let fits = width.max(height) <= MAX_TEXTURE_SIZE;
        ensure!(fits, Limit, "the picture is {width}x{height} pixels, over the limit of {MAX_TEXTURE_SIZE} each way");
        Ok((width, height))
    }

    /// Gives 8-bit RGBA, or BC7 for a KTX2 file if `bc7` allows it.
    pub(crate) fn decode(file: &[u8], bc7: bool) -> Result<Self> {
        let (width, height) = Self::size(file)?;
        decoding(|| {
            if file.starts_with(KTX2_MAGIC) {
                return transcode(file, width, height, bc7);
            }
            let ended = with_png_end(file);
            let pixels = reader(ended.as_deref().unwrap_or(file))?.decode().map_err(image_error)?.into_rgba8();
            let (width, height) = pixels.dimensions();
            let warning = (ended.is_some() || is_cut_jpeg(file))
                .then_some("the picture is cut short; only what the file has is shown");
            Ok(Self { width, height, format: TextureFormat::Rgba8, mip_levels: 0, bytes: pixels.into_raw(), warning })
        })
    }

    pub(crate) fn texture(&self, color_space: ColorSpace) -> TextureData<'_> {
        let Self { width, height, format, mip_levels, ref bytes, .. } = *self;
        TextureData { width, height, format, color_space, mip_levels, bytes }
    }
}

/// The format goes by the content, since names and MIME types are often wrong.
fn reader(file: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) = image::guess_format(file) else {
        return Err(error!(InvalidData, "it is not a PNG, JPEG, WebP or KTX2 picture"));
    };
    let mut limits = Limits::default();
    // The largest picture in 16-bit RGBA, and room to work in.
    limits.max_alloc = Some(u64::from(MAX_TEXTURE_SIZE).pow(2) * 9);
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(limits);
    Ok(reader)
}

/// A PNG that lacks its last chunk, cut to its whole chunks and given one. The decoder refuses it without, even if
/// every pixel is there.
fn with_png_end(file: &[u8]) -> Option<Vec<u8>> {
    const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
    let mut rest = file.strip_prefix(b"\x89PNG\r\n\x1a\n")?;
    while let Some(after) = rest.first_chunk().and_then(|len| rest.get(END.len() + u32::from_be_bytes(*len) as usize..))
    {
        if &rest[4..8] == b"IEND" {
            return None;
        }
        rest = after;
    }
    Some([&file[..file.len() - rest.len()], END].concat())
}

/// Whether it is a JPEG that lacks its end marker, which the decoder passes over in silence. The segments are
/// followed one by one, since a thumbnail within one has an end marker of its own.
fn is_cut_jpeg(file: &[u8]) -> bool {
    let Some(mut rest) = file.strip_prefix(b"\xff\xd8") else { return false };
    while let Some(at) = memchr::memchr(0xff, rest) {
        let len = match rest[at + 1..] {
            [0xd9, ..] => return false,
            // Those with a length. The rest are padding, restarts, and 0xff in compressed data.
            [0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        rest = rest.get(at + len..).unwrap_or_default();
    }
    true
}

fn image_error(cause: ImageError) -> Error {
    match cause {
        ImageError::Limits(_) => error!(Limit, "the picture is over the limit of {MAX_TEXTURE_SIZE} pixels each way"),
        _ => error!(InvalidData, "the picture is broken: {cause}"),
    }
}

/// The transcoder allocates whatever the header's counts and its level index say.
fn check_ktx2_sizes(file: &[u8], width: u32, height: u32) -> Result<()> {
    let word =
        |offset: usize| file.get(offset..).and_then(<[u8]>::first_chunk).map_or(0, |word| u32::from_le_bytes(*word));
    let (layers, faces, levels) = (word(32), word(36), word(40));
    ensure!(layers <= 1 && faces <= 1, InvalidData, "the KTX2 file is an array or a cube, and not one picture");
    let most = TextureFormat::Bc7.level_bytes(width, height);
    for entry in (80..).step_by(24).take(levels.min(16) as usize) {
        let fits = word(entry + 20) == 0 && word(entry + 16) as usize <= most;
        ensure!(fits, InvalidData, "the KTX2 picture is not Basis Universal, or a level is larger than it can be");
    }
    Ok(())
}

fn transcode(file: &[u8], width: u32, height: u32, bc7: bool) -> Result<Picture> {
    check_ktx2_sizes(file, width, height)?;
    let broken = |cause| error!(InvalidData, "the KTX2 picture is broken or not Basis Universal: {cause:?}");
    let transcoder = Transcoder::new(file).map_err(broken)?;
    let levels = transcoder.level_count().min(width.max(height).ilog2() + 1);
    let (format, target, mip_levels) = match bc7 {
        true => (TextureFormat::Bc7, TargetFormat::Bc7Rgba, levels),
        false => (TextureFormat::Rgba8, TargetFormat::Rgba32, 0),
    };
    let mut bytes = Vec::new();
    for level in 0..mip_levels.max(1) {
        bytes.extend(transcoder.transcode(level, target, DecodeFlags::NONE).map_err(broken)?);
    }
    let picture = Picture { width, height, format, mip_levels, bytes, warning: None };
    picture
        .texture(ColorSpace::Linear)
        .check()
        .map_err(|cause| error!(InvalidData, "the KTX2 picture is broken: {cause}"))?;
    Ok(picture)
}
