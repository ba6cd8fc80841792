//! Writes the tables that the library embeds: the albedos of GGX and of sheen, and the cosine lobes that stand for
//! GGX under area lights. Run `cargo run --release --example fit_tables` after changing the lobe in `brdf.glsl`.

mod ggx;
mod ltc;
mod sheen;

use std::path::Path;

use glam::dvec3;
use half::f16;

use self::ggx::Ggx;

// The library does not compile unless these agree with `shaders/world/environment/constants.glsl`.
const ALBEDO_SIZE: usize = 64;
const SHEEN_SIZE: usize = 64;
const LTC_SIZE: usize = 32;

fn main() -> std::io::Result<()> {
    let lobes =
        (0..ALBEDO_SIZE.pow(2)).map(|index| Ggx::of_texel(index % ALBEDO_SIZE, index / ALBEDO_SIZE, ALBEDO_SIZE));
    write("albedo.f16", lobes.flat_map(|lobe| lobe.albedo_terms().to_array()))?;
    write("sheen.f16", (0..SHEEN_SIZE.pow(2)).map(|at| sheen::albedo(at % SHEEN_SIZE, at / SHEEN_SIZE, SHEEN_SIZE)))?;
    write("ltc.f16", (0..LTC_SIZE).flat_map(ltc_row).flatten())
}

/// Fitted from the view along the normal, where the lobe is simplest, to the grazing one.
fn ltc_row(y: usize) -> [[f64; 4]; LTC_SIZE] {
    let (mut row, mut shape) = ([[0.0; 4]; LTC_SIZE], dvec3(0.5, 0.5, 0.0));
    for (x, texel) in row.iter_mut().enumerate().rev() {
        let lobe = Ggx::of_texel(x, y, LTC_SIZE);
        let fit = ltc::Fit::new(&lobe);
        shape = fit.refine(shape);
        *texel = fit.texel(shape);
    }
    row
}

/// As little-endian 16-bit floats.
fn write(name: &str, values: impl Iterator<Item = f64>) -> std::io::Result<()> {
    let bytes: Vec<_> = values.flat_map(|value| f16::from_f64(value).to_le_bytes()).collect();
    std::fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/world/environment").join(name), bytes)
}
