//! Files that the program writes. Each appears whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fra::Renderer;
use image::{ExtendedColorType, ImageFormat};
use tempfile::NamedTempFile;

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

/// A temporary file beside the one that `path` leads to, with that file's permissions, and that file's path.
fn stand_in(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    // Through a link, so that the link survives.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().context("it is not a file")?;
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    // Not tempfile's own mode, which is private: the user's umask decides.
    let file = tempfile::Builder::new().prefix(".fra-").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(&target) {
        ensure!(old.is_file(), "it is not a regular file");
        ensure!(!old.permissions().readonly(), "it is read-only");
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok((file, target))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Fails now, and not after a long render, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    stand_in(path).map(drop).with_context(|| cannot_write(path))
}

/// Replaces `path` with what `write` writes. After a failure the old file is as it was.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    let replace = || -> Result<()> {
        let (file, target) = stand_in(path)?;
        let mut writer = BufWriter::new(file.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        file.as_file().sync_all()?;
        file.persist(target).map_err(|failure| failure.error)?;
        Ok(())
    };
    replace().with_context(|| cannot_write(path))
}

/// Saves an off-screen renderer's last frame.
pub fn save_picture(renderer: &mut Renderer, path: &Path) -> Result<()> {
    let (width, height) = renderer.size();
    let save = |pixels: &[u8], color, format| {
        write_atomically(path, |file| Ok(image::write_buffer_with_format(file, pixels, width, height, color, format)?))
    };
    match PictureFormat::of(path)? {
        PictureFormat::Png => save(&renderer.read_rgba8()?, ExtendedColorType::Rgba8, ImageFormat::Png),
        PictureFormat::Exr => {
            save(bytemuck::cast_slice(&renderer.read_radiance()?), ExtendedColorType::Rgba32F, ImageFormat::OpenExr)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.glb");
        write_atomically(&path, |file| Ok(file.write_all(b"old")?)).unwrap();
        let failure = write_atomically(&path, |file| {
            file.write_all(b"half")?;
            bail!("the disk is full")
        });
        assert!(format!("{:#}", failure.unwrap_err()).ends_with("scene.glb: the disk is full"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
