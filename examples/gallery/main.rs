//! Renders the pictures of `docs/gallery.md`, or those that are named:
//!
//!     cargo run --release --example gallery -- [--validate] [FOLDER [NAME...]]

mod air;
mod camera;
mod characters;
mod drawing;
mod effects;
mod lighting;
mod set;
mod shading;
#[path = "../../src/bin/fra/shapes.rs"]
mod shapes;
mod surfaces;

use std::path::PathBuf;

use fra::{Engine, EngineOptions};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;

use crate::set::Set;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Shoot = fn(&mut Set) -> Result<RgbImage>;

const JPEG_QUALITY: u8 = 90;
const PICTURES: [(&str, Shoot); 32] = [
    ("traced-light", lighting::traced_light),
    ("shadows", lighting::shadows),
    ("environment", lighting::environment),
    ("area-lights", lighting::area_lights),
    ("ssao", effects::ssao),
    ("taa", effects::taa),
    ("bloom", effects::bloom),
    ("fog", effects::fog),
    ("shafts", air::shafts),
    ("sky", air::sky),
    ("particles", air::particles),
    ("focus", camera::focus),
    ("motion", camera::motion),
    ("grading", camera::grading),
    ("transparency", surfaces::transparency),
    ("glass", surfaces::glass),
    ("clearcoat", surfaces::clearcoat),
    ("layers", shading::layers),
    ("water", shading::water),
    ("wind", shading::wind),
    ("dissolve", shading::dissolve),
    ("terrain", shading::terrain),
    ("toon", shading::toon),
    ("decals", shading::decals),
    ("deformation", surfaces::deformation),
    ("robots", characters::robots),
    ("rays", characters::rays),
    ("text", drawing::text),
    ("billboards", drawing::billboards),
    ("overlay", drawing::overlay),
    ("picking", drawing::picking),
    ("cel", drawing::cel),
];

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).peekable();
    let validation = arguments.next_if_eq("--validate").is_some();
    let folder = PathBuf::from(arguments.next().unwrap_or_else(|| "docs/images/gallery".into()));
    let wanted: Vec<_> = arguments.collect();
    if let Some(unknown) = wanted.iter().find(|name| PICTURES.iter().all(|(known, _)| known != name)) {
        return Err(format!("there is no picture {unknown:?}").into());
    }
    std::fs::create_dir_all(&folder)?;
    let engine = Engine::new(&EngineOptions { validation, ..EngineOptions::default() })?;
    for (name, shoot) in PICTURES.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        let (path, mut file) = (folder.join(name).with_extension("jpg"), Vec::new());
        JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY).encode_image(&shoot(&mut Set::new(&engine)?)?)?;
        std::fs::write(&path, file)?;
        println!("{}", path.display());
        let messages =
            std::iter::from_fn(fra::log::poll).filter(|it| validation || it.level != fra::log::LogLevel::Info);
        messages.for_each(|message| eprintln!("{}", message.text));
    }
    if engine.validation_errors() > 0 {
        return Err("the validation layer reported errors".into());
    }
    Ok(())
}
