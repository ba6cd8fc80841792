//! The ray tracer's stages: Trace and Denoise.

mod denoise;
mod geometry;
mod instances;
mod lights;
mod parts;
mod paths;
mod rays;
mod sight;
mod weights;

pub(super) use denoise::{Denoise, Signals};
pub(super) use rays::Trace;

use crate::error::Result;
use crate::gpu::{Format, Image, ImageDesc, ImageUsage};
use crate::render::frame::Frame;

const FOUR_WORDS: Format = Format::R32G32B32A32_UINT;

/// An image of the picture's size, for shaders to write.
fn new_image(frame: &Frame, name: &str, format: Format) -> Result<Image> {
    Image::new(frame.gpu, name, ImageDesc::new(frame.size(), format, ImageUsage::Storage))
}
