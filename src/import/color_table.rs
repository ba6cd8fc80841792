//! Reads .cube files, as Adobe specifies them and as Resolve writes them.

use glam::{UVec3, Vec3};

use crate::error::{Result, ensure, error};
use crate::limits::MAX_COLOR_TABLE_SIZE;

/// The side of the cube that stands for curves, or for a cube with another domain than 0 to 1.
const RESAMPLED_SIDE: u32 = 65;
const MAX_CURVE_SIZE: u32 = 65_536;

/// Colours for red, green and blue from 0 to 1. Red changes fastest.
pub(crate) struct ColorTable {
    pub side: u32,
    pub colors: Vec<Vec3>,
}

/// Of the curves, or of the cube.
#[derive(Clone, Copy)]
struct Part {
    size: u32,
    domain: [Vec3; 2],
}

impl Part {
    const NONE: Self = Self { size: 0, domain: [Vec3::ZERO, Vec3::ONE] };

    /// The entry below a colour along each axis, and the share of the way to the next.
    fn place_of(&self, color: Vec3) -> (UVec3, Vec3) {
        let [low, high] = self.domain;
        let place = ((color - low) / (high - low)).clamp(Vec3::ZERO, Vec3::ONE) * (self.size - 1) as f32;
        let below = place.as_uvec3().min(UVec3::splat(self.size - 2));
        (below, place - below.as_vec3())
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N]> {
    let (mut words, mut values) = (text.split_whitespace(), [0.0; N]);
    for value in &mut values {
        let word = words.next().ok_or_else(|| error!(InvalidData, "it needs {N} numbers"))?;
        let number = word.parse().ok().filter(|it: &f32| it.is_finite());
        *value = number.ok_or_else(|| error!(InvalidData, "{word:.40} is not a finite number"))?;
    }
    ensure!(words.next().is_none(), InvalidData, "it has more than {N} numbers");
    Ok(values)
}

fn size(text: &str, most: u32) -> Result<u32> {
    let size: u64 = text.trim().parse().map_err(|_| error!(InvalidData, "{:.40} is not a size", text.trim()))?;
    ensure!(size >= 2, InvalidData, "the size is {size}, and must be at least 2");
    ensure!(size <= most.into(), Limit, "the size is {size}, over the limit of {most}");
    Ok(size as u32)
}

impl ColorTable {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let (mut curves, mut cube, mut entries) = (Part::NONE, Part::NONE, Vec::new());
        let mut read = |line: &str| {
            let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            if first.parse::<f32>().is_ok() || !first.starts_with(|it: char| it.is_ascii_alphabetic()) {
                let count = curves.size as usize + (cube.size as usize).pow(3);
                ensure!(count > 0, InvalidData, "no LUT_3D_SIZE comes before it, so this is no .cube file");
                ensure!(entries.len() < count, InvalidData, "the table has more than its {count} entries");
                return numbers(line).map(|color| entries.push(Vec3::from(color)));
            }
            match first.to_ascii_uppercase().as_str() {
                "LUT_1D_SIZE" => curves.size = size(rest, MAX_CURVE_SIZE)?,
                "LUT_3D_SIZE" => cube.size = size(rest, MAX_COLOR_TABLE_SIZE)?,
                "DOMAIN_MIN" => [curves.domain[0], cube.domain[0]] = [numbers(rest)?.into(); 2],
                "DOMAIN_MAX" => [curves.domain[1], cube.domain[1]] = [numbers(rest)?.into(); 2],
                "LUT_1D_INPUT_RANGE" => curves.domain = numbers(rest)?.map(Vec3::splat),
                "LUT_3D_INPUT_RANGE" => cube.domain = numbers(rest)?.map(Vec3::splat),
                _ => {}
            }
            Ok(())
        };
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let line = line.split('#').next().unwrap_or_default().trim();
            if !line.is_empty() {
                read(line).map_err(|error| error.within(format_args!("line {number}")))?;
            }
        }
        let (found, count) = (entries.len(), curves.size as usize + (cube.size as usize).pow(3));
        ensure!(count > 0, InvalidData, "it has no LUT_3D_SIZE, so it is no .cube file");
        ensure!(found == count, InvalidData, "the table has {found} of its {count} entries");
        for [low, high] in [curves.domain, cube.domain] {
            ensure!(low.cmplt(high).all(), InvalidData, "its domain, from {low} to {high}, is empty");
        }
        if curves.size == 0 && cube.domain == Part::NONE.domain {
            return Ok(Self { side: cube.size, colors: entries });
        }
        let (of_curves, of_cube) = entries.split_at(curves.size as usize);
        let side = RESAMPLED_SIDE;
        let input = |index: u32| {
            UVec3::new(index % side, index / side % side, index / side / side).as_vec3() / (side - 1) as f32
        };
        let output = |color| through_cube(&cube, of_cube, through_curves(&curves, of_curves, color));
        Ok(Self { side, colors: (0..side.pow(3)).map(input).map(output).collect() })
    }
}

fn through_curves(part: &Part, entries: &[Vec3], color: Vec3) -> Vec3 {
    if entries.is_empty() {
        return color;
    }
    let (below, share) = part.place_of(color);
    let channel = |at: usize| entries[below[at] as usize].lerp(entries[below[at] as usize + 1], share[at])[at];
    Vec3::from_array([0, 1, 2].map(channel))
}

fn through_cube(part: &Part, entries: &[Vec3], color: Vec3) -> Vec3 {
    if entries.is_empty() {
        return color;
    }
    let (below, share) = part.place_of(color);
    let weighted = |corner: UVec3| {
        let weight = (1.0 - (corner.as_vec3() - share).abs()).element_product();
        entries[(below + corner).dot(UVec3::new(1, part.size, part.size * part.size)) as usize] * weight
    };
    (0..8).map(|bits| UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2)).map(weighted).sum()
}
