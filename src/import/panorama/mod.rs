//! Decodes environment maps.

mod openexr;
mod radiance;
mod refusals;

use std::io::{BufRead, Seek};

use image::Rgb32FImage;

use crate::error::{Result, error};
use crate::import::workers::decoding;

/// Linear radiance, top row first, from a Radiance or an OpenEXR file.
pub(crate) fn decode(mut source: impl BufRead + Seek) -> Result<Rgb32FImage> {
    let is_exr = source.fill_buf().map_err(|cause| error!(File, "{cause}"))?.starts_with(openexr::MAGIC);
    decoding(|| if is_exr { openexr::decode(source) } else { radiance::decode(source) })
}
