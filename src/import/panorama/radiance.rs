//! Radiance pictures. The header is read here, since the `image` crate takes only one spelling of it, and the
//! scan lines by that crate.

use std::io::{BufRead, Read};

use glam::{Mat3, Vec3};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, Rgb32FImage};

use super::refusals::{broken, check_size};
use crate::error::{Result, ensure, error};

/// Radiance's programs each add a line, so real headers are far shorter.
const LONGEST_HEADER: u64 = 1 << 20;

/// To the primaries and white of sRGB.
const FROM_XYZ: Mat3 =
    Mat3::from_cols_array(&[3.24097, -0.96924, 0.05563, -1.53738, 1.87597, -0.20398, -0.49861, 0.04156, 1.05697]);

/// A direction in which the file's texels follow each other.
#[derive(Clone, Copy)]
struct Axis {
    is_across: bool,
    /// Right to left, or bottom to top.
    is_reversed: bool,
    len: u32,
}

struct Header {
    /// From one scan line to the next, and along one.
    axes: [Axis; 2],
    /// From stored values to radiance.
    to_radiance: Mat3,
}

pub(super) fn decode(mut source: impl BufRead) -> Result<Rgb32FImage> {
    let Header { axes: [lines, along], to_radiance } = Header::read(&mut source)?;
    let (width, height) = if along.is_across { (along.len, lines.len) } else { (lines.len, along.len) };
    check_size(width as usize, height as usize)?;
    let usual_header = format!("#?RADIANCE\n\n-Y {} +X {}\n", lines.len, along.len);
    let decoder = HdrDecoder::new(usual_header.as_bytes().chain(source)).map_err(broken)?;
    let mut texels = DynamicImage::from_decoder(decoder).map_err(broken)?.into_rgb32f();
    if to_radiance != Mat3::IDENTITY {
        texels.pixels_mut().for_each(|texel| texel.0 = (to_radiance * Vec3::from(texel.0)).into());
    }
    if along.is_across && !along.is_reversed && !lines.is_reversed {
        return Ok(texels);
    }
    Ok(Rgb32FImage::from_fn(width, height, |x, y| texels[(along.place_of(x, y), lines.place_of(x, y))]))
}

impl Header {
    fn read(source: impl BufRead) -> Result<Self> {
        let (mut is_radiance, mut to_rgb, mut exposure) = (false, Mat3::IDENTITY, Vec3::ONE);
        for (number, line) in source.take(LONGEST_HEADER).split(b'\n').enumerate() {
            let line = line.map_err(|cause| error!(File, "{cause}"))?;
            let line = String::from_utf8_lossy(&line);
            if let Some(axes) = Axis::both(&line) {
                return Ok(Self { axes, to_radiance: to_rgb * Mat3::from_diagonal(exposure.recip()) });
            }
            is_radiance |= number == 0 && line.starts_with("#?");
            // An indented line is the history of an input, and says nothing of this picture.
            let Some((key, value)) = line.split_once('=') else { continue };
            let factors = || value.split_whitespace().map(|word| word.parse().ok().filter(is_factor));
            match (key.trim_end(), &factors().collect::<Vec<_>>()[..]) {
                ("FORMAT", _) => {
                    let format = value.trim().to_ascii_lowercase();
                    let is_known = format == "32-bit_rle_rgbe" || format == "32-bit_rle_xyze";
                    ensure!(is_known, InvalidData, "the Radiance picture's format {format:.40} is not RGBE or XYZE");
                    (is_radiance, to_rgb) = (true, if format.ends_with("xyze") { FROM_XYZ } else { Mat3::IDENTITY });
                }
                ("EXPOSURE", [Some(factor)]) => exposure *= *factor,
                ("COLORCORR", [Some(red), Some(green), Some(blue)]) => exposure *= Vec3::new(*red, *green, *blue),
                _ => {}
            }
        }
        ensure!(is_radiance, InvalidData, "this is neither a Radiance .hdr nor an OpenEXR picture");
        Err(error!(InvalidData, "the Radiance header does not end in a size, such as `-Y 512 +X 1024`"))
    }
}

/// Some writers give an exposure of 0 for none.
fn is_factor(value: &f32) -> bool {
    value.is_normal() && *value > 0.0
}

impl Axis {
    /// From a line such as `-Y 512 +X 1024`. Radiance's Y points up.
    fn both(line: &str) -> Option<[Self; 2]> {
        let axis = |name: &str, len: &str| {
            let (is_across, is_reversed) = match name {
                "+X" => (true, false),
                "-X" => (true, true),
                "-Y" => (false, false),
                "+Y" => (false, true),
                _ => return None,
            };
            Some(Self { is_across, is_reversed, len: len.parse().ok()? })
        };
        let [first, first_len, second, second_len] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some([axis(first, first_len)?, axis(second, second_len)?]).filter(|[a, b]| a.is_across != b.is_across)
    }

    /// How far along it the file has the texel that is `x` from the left and `y` from the top.
    fn place_of(self, x: u32, y: u32) -> u32 {
        let place = if self.is_across { x } else { y };
        if self.is_reversed { self.len - 1 - place } else { place }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: &str = "FORMAT=32-bit_rle_rgbe";

    /// Each texel is given as its three values, from 0 to 255.
    fn decoded(header: &str, texels: &[[u8; 3]]) -> Result<Rgb32FImage> {
        let bytes = texels.iter().flat_map(|[red, green, blue]| [*red, *green, *blue, 136]);
        decode(&header.bytes().chain(bytes).collect::<Vec<_>>()[..])
    }

    #[test]
    fn every_spelling_of_the_header_is_read() {
        for header in [
            format!("#?RADIANCE\n{FORMAT}\n\n-Y 1 +X 1\n"),
            format!("#?RGBE\n# Größe\nGAMMA=1\nPRIMARIES=0 0 0 0 0 0 0 0\n{FORMAT}\n\n-Y 1 +X 1\n"),
            format!("#?AUTOPANO\r\n{FORMAT} \r\n\r\n-Y  1  +X 1\r\n"),
            format!("rpict -x 1\n{FORMAT}\n\tEXPOSURE=4\nEXPOSURE=0\nEXPOSURE=high\n\n\n-Y 1 +X 1\n"),
            "#?RADIANCE\n-Y 1 +X 1\n".to_owned(),
        ] {
            assert_eq!(*decoded(&header, &[[200, 100, 10]]).unwrap(), [200.0, 100.0, 10.0], "{header}");
        }
    }

    #[test]
    fn exposure_is_undone_and_xyz_becomes_rgb() {
        let header = "#?RADIANCE\nEXPOSURE=2\nEXPOSURE=   4.0e+00\nCOLORCORR=1 0.5 2\n\n-Y 1 +X 1\n";
        assert_eq!(*decoded(header, &[[160; 3]]).unwrap(), [20.0, 40.0, 10.0]);
        // The white and the red of sRGB.
        let texels = decoded("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 2\n", &[[190, 200, 218], [206, 106, 10]]);
        let expected = [200.0, 200.0, 200.0, 500.0, 0.0, 0.0];
        assert!(texels.as_ref().unwrap().iter().zip(expected).all(|(got, it)| (got - it).abs() < 1.0), "{texels:?}");
    }

    #[test]
    fn all_eight_orders_give_the_same_picture() {
        for (size, order) in [
            ("-Y 2 +X 3", [1, 2, 3, 4, 5, 6]),
            ("-Y 2 -X 3", [3, 2, 1, 6, 5, 4]),
            ("+Y 2 +X 3", [4, 5, 6, 1, 2, 3]),
            ("+Y 2 -X 3", [6, 5, 4, 3, 2, 1]),
            ("+X 3 -Y 2", [1, 4, 2, 5, 3, 6]),
            ("+X 3 +Y 2", [4, 1, 5, 2, 6, 3]),
            ("-X 3 -Y 2", [3, 6, 2, 5, 1, 4]),
            ("-X 3 +Y 2", [6, 3, 5, 2, 4, 1]),
        ] {
            let texels = decoded(&format!("#?RADIANCE\n\n{size}\n"), &order.map(|red| [red, 200, 0])).unwrap();
            let reds: Vec<_> = texels.pixels().map(|texel| texel[0]).collect();
            assert_eq!((texels.dimensions(), reds), ((3, 2), vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]), "{size}");
        }
    }

    #[test]
    fn old_run_lengths_repeat_the_last_texel() {
        // Two counts in a row are the low and the high byte of one.
        let runs = [[200, 0, 0, 136], [1, 1, 1, 43], [1, 1, 1, 1], [0, 200, 0, 136]];
        let texels = decode(&[b"#?RADIANCE\n\n-Y 1 +X 301\n", runs.as_flattened()].concat()[..]).unwrap();
        assert_eq!(*texels, [&[200.0, 0.0, 0.0].repeat(300)[..], &[0.0, 200.0, 0.0]].concat());
    }

    #[test]
    fn a_header_that_cannot_be_used_is_refused_with_its_cause() {
        for (header, cause) in [
            ("P6\n1 1\n", "neither a Radiance"),
            ("#?RADIANCE\n\n-Y 1 +Y 1\n", "does not end in a size"),
            ("#?RADIANCE\nFORMAT=ascii\n\n-Y 1 +X 1\n", "format ascii"),
            ("#?RADIANCE\n\n-Y 0 +X 1\n", "empty"),
        ] {
            assert!(decoded(header, &[[9; 3]]).unwrap_err().to_string().contains(cause), "{header}");
        }
    }
}
