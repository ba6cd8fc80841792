//! The program that an exported game starts, and the notices that have to go with it.

use std::fs::{self, File};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use image::imageops::FilterType;

use crate::cli::Target;

const NOTICES: [&str; 3] = ["LICENSE-MIT", "LICENSE-APACHE", "THIRD-PARTY-NOTICES.txt"];
const ICON_SIZES: [u32; 4] = [256, 48, 32, 16];
/// Such a program opens no console.
const WINDOWS_GUI: u16 = 2;

pub struct Player {
    pub program: Vec<u8>,
    pub notices: Vec<u8>,
    pub is_windows: bool,
}

/// A file of an archive, by its path under the top folder.
fn read_from(archive: &Path, name: &str) -> Result<Vec<u8>> {
    if archive.is_dir() {
        return Ok(fs::read(archive.join(name))?);
    }
    let (mut zip, mut bytes) =
        (zip::ZipArchive::new(File::open(archive)?).context("unpack it first, or give a .zip")?, Vec::new());
    let top = zip.by_index(0)?.enclosed_name().and_then(|it| Some(it.iter().next()?.to_string_lossy().into_owned()));
    zip.by_name(&format!("{}/{name}", top.unwrap_or_default()))?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn notices(read: impl Fn(&str) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let texts: Vec<_> = NOTICES.into_iter().map(read).collect::<Result<_>>()?;
    Ok([
        b"This game runs on Fra, which is offered under either of the first two licences below.\n\n".to_vec(),
        texts.join(&b"\n\n"[..]),
    ]
    .concat())
}

/// A build that is not installed has its notices gathered from the sources that it was built from.
fn read_from_checkout(name: &str) -> Result<Vec<u8>> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    if name != NOTICES[2] {
        return Ok(fs::read(checkout.join(name))?);
    }
    let file = tempfile::NamedTempFile::new()?.into_temp_path();
    let options = [&format!("-DOUTPUT={}", file.display()), "-DWITH_PROGRAM=ON", "-P", "cmake/Notices.cmake"];
    let run = Command::new("cmake").args(options).current_dir(checkout).output().context("cannot run cmake")?;
    ensure!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    Ok(fs::read(file)?)
}

impl Player {
    pub fn find(target: Option<Target>, archive: Option<&Path>) -> Result<Self> {
        let (own, is_windows) = (std::env::current_exe()?, target.map_or(cfg!(windows), |it| it == Target::Windows));
        let (tree, system) = (own.ancestors().nth(2).unwrap_or(&own), if is_windows { "windows" } else { "linux" });
        if archive.is_none() && (target.is_none() || system == std::env::consts::OS) {
            let installed = |name: &str| read_from(tree, &format!("share/doc/fra/{name}"));
            let notices = notices(installed).or_else(|_| notices(read_from_checkout));
            let notices = notices
                .with_context(|| format!("Fra's notices are not in {}", tree.join("share/doc/fra").display()))?;
            return Ok(Self { program: fs::read(&own)?, notices, is_windows });
        }
        let name = format!("fra-{}-{system}-x86_64", env!("CARGO_PKG_VERSION"));
        let places =
            [tree.with_file_name(&name), tree.with_file_name(format!("{name}.zip")), tree.join("packages").join(&name)];
        let archive: PathBuf =
            archive.map(Path::to_owned).or(places.into_iter().find(|it| it.exists())).with_context(|| {
                format!(
                    "the player for {system} comes from {name}: put that beside {}, or name it with --archive",
                    tree.display()
                )
            })?;
        let read = |name: &str| {
            read_from(&archive, name).with_context(|| format!("cannot read {name} from {}", archive.display()))
        };
        let program = read(if is_windows { "bin/fra.exe" } else { "bin/fra" })?;
        Ok(Self { program, notices: notices(|name| read(&format!("share/doc/fra/{name}")))?, is_windows })
    }

    /// Gives a Windows program its icon, and takes its console away.
    pub fn dress(&mut self, icon: Option<&Path>) -> Result<()> {
        let read = |file| -> Result<_> { Ok(image::ImageReader::open(file)?.with_guessed_format()?.decode()?) };
        let icon = icon
            .map(|file| read(file).with_context(|| format!("cannot read the icon {}", file.display())))
            .transpose()?;
        if !self.is_windows {
            return Ok(());
        }
        let mut program =
            editpe::Image::parse(std::mem::take(&mut self.program)).context("the player is no Windows program")?;
        if let Some(icon) = icon {
            let mut resources = program.resource_directory().cloned().unwrap_or_default();
            resources.set_main_icon(Icon(
                ICON_SIZES.into_iter().map(|size| icon_entry(&icon, size)).collect::<Result<_>>()?,
            ))?;
            program.set_resource_directory(resources)?;
        }
        program.set_subsystem(WINDOWS_GUI);
        self.program = program.data().to_vec();
        Ok(())
    }
}

struct Icon(Vec<Vec<u8>>);

impl editpe::ToIcon for Icon {
    fn icons(&self) -> Result<Vec<Vec<u8>>, editpe::ResourceError> {
        Ok(self.0.clone())
    }
}

/// A directory entry of one plane of 32 bits, in which a side of 256 is 0, and then a PNG.
fn icon_entry(icon: &image::DynamicImage, size: u32) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    icon.resize_to_fill(size, size, FilterType::Lanczos3).into_rgba8().write_to(&mut png, image::ImageFormat::Png)?;
    Ok([&[size as u8, size as u8, 0, 0, 1, 0, 32, 0, 0, 0, 0, 0, 0, 0], png.get_ref().as_slice()].concat())
}
