//! PNG, JPEG and WebP.

use std::io::Cursor;

use image::{ImageError, ImageFormat, ImageReader, Limits};

use super::texels::{Header, Picture};
use crate::error::{Error, Result, error};
use crate::import::texture_data::TextureFormat;
use crate::limits::MAX_TEXTURE_SIZE;

pub(super) fn header(file: &[u8]) -> Result<Header> {
    let (width, height) = reader(file)?.into_dimensions().map_err(image_error)?;
    Ok(Header { width, height, format: TextureFormat::Rgba8 })
}

pub(super) fn decode(file: &[u8]) -> Result<Picture> {
    let ended = with_png_end(file);
    let pixels = reader(ended.as_deref().unwrap_or(file))?.decode().map_err(image_error)?.into_rgba8();
    let header = Header { width: pixels.width(), height: pixels.height(), format: TextureFormat::Rgba8 };
    let warning =
        (ended.is_some() || is_cut_jpeg(file)).then_some("the picture is cut short; only what the file has is shown");
    Ok(Picture { header, mip_levels: 0, bytes: pixels.into_raw(), warning })
}

/// The format goes by the content, since names and MIME types are often wrong.
fn reader(file: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) = image::guess_format(file) else {
        return Err(error!(InvalidData, "it is not a PNG, JPEG, WebP, KTX2 or DDS picture"));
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
