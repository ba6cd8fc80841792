//! Files that the program writes. Each appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use fra::{Renderer, whole_file};
use image::{ExtendedColorType, ImageFormat};

#[derive(Clone, Copy, PartialEq)]
pub enum PictureFormat {
    Png,
    Exr,
}

impl PictureFormat {
    pub fn of(path: &Path) -> Result<Self> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => bail!("expected a name that ends in .png or .exr"),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Fails now, and not after a long render, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    whole_file::check(path).with_context(|| cannot_write(path))
}

/// Replaces `path` with what `fill` writes. After a failure the old file is as it was.
pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    whole_file::write(path, fill).with_context(|| cannot_write(path))
}

/// Saves an off-screen renderer's last frame.
pub fn save_picture(renderer: &mut Renderer, path: &Path) -> Result<()> {
    let (width, height) = renderer.size();
    let save = |pixels: &[u8], color, format| {
        // In memory, since OpenEXR's encoder seeks and a pipe cannot.
        let mut file = io::Cursor::new(Vec::new());
        image::write_buffer_with_format(&mut file, pixels, width, height, color, format)?;
        write(path, |out| out.write_all(file.get_ref()))
    };
    match PictureFormat::of(path)? {
        PictureFormat::Png => save(&renderer.read_rgba8()?, ExtendedColorType::Rgba8, ImageFormat::Png),
        PictureFormat::Exr => {
            save(bytemuck::cast_slice(&renderer.read_radiance()?), ExtendedColorType::Rgba32F, ImageFormat::OpenExr)
        }
    }
}
