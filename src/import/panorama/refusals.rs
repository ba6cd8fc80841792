//! Why a map's file is refused, whatever its format.

use std::fmt::Display;

use crate::error::{Error, Result, ensure, error};
use crate::limits::{MAX_ENVIRONMENT_TEXELS, MAX_TEXTURE_SIZE};

pub(super) fn check_size(width: usize, height: usize) -> Result<()> {
    ensure!(width > 0 && height > 0, InvalidData, "the picture is {width}x{height}, and so empty");
    let fits = width.max(height) <= MAX_TEXTURE_SIZE as usize;
    ensure!(fits, Limit, "the picture is {width}x{height}, over the limit of {MAX_TEXTURE_SIZE}");
    let fits = width * height <= MAX_ENVIRONMENT_TEXELS;
    ensure!(fits, Limit, "the picture is {width}x{height}, over the limit of {MAX_ENVIRONMENT_TEXELS} texels");
    Ok(())
}

pub(super) fn broken(cause: impl Display) -> Error {
    error!(InvalidData, "the picture cannot be decoded: {cause}")
}
