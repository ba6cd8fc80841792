//! OpenEXR pictures, whose colours can be in any part or layer, and in several sets of channels.

use std::collections::BTreeMap;
use std::io::{BufRead, Seek};

use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::math::Vec2;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use half::f16;
use image::Rgb32FImage;

use super::refusals::{broken, check_size};
use crate::error::{Result, error};

pub(super) const MAGIC: &[u8] = b"\x76\x2f\x31\x01";

/// What renderers call the layer with the finished picture.
const MAIN_LAYERS: [&str; 9] = ["", "combined", "beauty", "rgba", "rgb", "color", "main", "final", "image"];

/// The shares of red, green and blue in luminance.
const LUMINANCE: [f32; 3] = [0.2126, 0.7152, 0.0722];

/// The better first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Colors {
    Rgb,
    LuminanceChroma,
    Grey,
}

/// The channels that hold the picture.
struct Choice {
    part: usize,
    colors: Colors,
    channels: [usize; 3],
}

pub(super) fn decode(source: impl BufRead + Seek) -> Result<Rgb32FImage> {
    let reader = exr::block::read(source, false).map_err(broken)?;
    let Choice { part, colors, channels } = choose(reader.headers())?;
    let header = reader.headers()[part].clone();
    let window = header.shared_attributes.display_window;
    check_size(window.size.width(), window.size.height())?;
    check_size(header.layer_size.width(), header.layer_size.height())?;
    let (data, shown) = (header.own_attributes.layer_position, window.position);
    let [left, top] =
        [(data.x(), shown.x()), (data.y(), shown.y())].map(|(data, shown)| i64::from(data) - i64::from(shown));

    // Where the data window leaves a part of the display window out, that stays black.
    let mut texels = Rgb32FImage::new(window.size.width() as u32, window.size.height() as u32);
    let mut store = |line: LineRef| {
        let (Vec2(x, y), channel) = (line.location.position, line.location.channel);
        let Ok(y) = u32::try_from(top + y as i64) else { return };
        for color in (0..3).filter(|color| channels[*color] == channel) {
            for (x, value) in (left + x as i64..).zip(samples(line.value, header.channels.list[channel].sample_type)) {
                if let Some(texel) = u32::try_from(x).ok().and_then(|x| texels.get_pixel_mut_checked(x, y)) {
                    texel[color] = value;
                }
            }
        }
    };
    let chunks = reader.filter_chunks(false, |_, _, block| block.layer == part && block.level == Vec2(0, 0));
    let read = chunks.and_then(|chunks| {
        chunks.decompress_sequential(false, |_, block| {
            block.lines(&header.channels).for_each(&mut store);
            Ok(())
        })
    });
    read.map_err(broken)?;
    if colors == Colors::LuminanceChroma {
        texels.pixels_mut().for_each(|texel| texel.0 = from_luminance_chroma(texel.0));
    }
    Ok(texels)
}

fn samples(bytes: &[u8], kind: SampleType) -> impl Iterator<Item = f32> {
    bytes.chunks_exact(kind.bytes_per_sample()).map(move |sample| match kind {
        SampleType::F16 => bytemuck::pod_read_unaligned::<f16>(sample).to_f32(),
        SampleType::F32 => bytemuck::pod_read_unaligned(sample),
        SampleType::U32 => bytemuck::pod_read_unaligned::<u32>(sample) as f32,
    })
}

/// `RY` is (R - Y) / Y, and `BY` likewise.
fn from_luminance_chroma([ry, y, by]: [f32; 3]) -> [f32; 3] {
    let (red, blue) = ((ry + 1.0) * y, (by + 1.0) * y);
    [red, (y - red * LUMINANCE[0] - blue * LUMINANCE[2]) / LUMINANCE[1], blue]
}

/// A main layer, or else one without a prefix, or else the first in colour, or else the first in grey.
fn choose(headers: &[Header]) -> Result<Choice> {
    let mut choices = Vec::new();
    for (part, header) in headers.iter().enumerate().filter(|(_, header)| !header.deep) {
        let mut layers = BTreeMap::<String, BTreeMap<String, usize>>::new();
        for (index, channel) in header.channels.list.iter().enumerate() {
            let name = channel.name.to_string().to_lowercase();
            let (layer, channel) = name.rsplit_once('.').unwrap_or(("", &name));
            layers.entry(layer.to_owned()).or_default().insert(channel.to_owned(), index);
        }
        let part_name = header.own_attributes.layer_name.as_ref().map(|name| name.to_string().to_lowercase());
        for (layer, channels) in &layers {
            let is_alone = headers.len() == 1 && layers.len() == 1;
            let Some((colors, channels)) = colors_among(channels, is_alone) else { continue };
            let name = part_name.as_ref().filter(|_| layer.is_empty()).unwrap_or(layer);
            let is_main = MAIN_LAYERS.contains(&name.rsplit('.').next().unwrap_or_default());
            choices.push(((!is_main, !layer.is_empty(), colors), Choice { part, colors, channels }));
        }
    }
    choices.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, choice)| choice).ok_or_else(|| {
        let names = headers.iter().flat_map(|header| &header.channels.list).map(|channel| channel.name.to_string());
        let names = names.take(12).collect::<Vec<_>>().join(", ");
        error!(InvalidData, "the picture has no flat layer with R, G and B or with Y: its channels are {names:.300}")
    })
}

/// In a layer that `is_alone` in its file, one channel of any name is grey.
fn colors_among(channels: &BTreeMap<String, usize>, is_alone: bool) -> Option<(Colors, [usize; 3])> {
    let find = |[a, b, c]: [&str; 3]| Some([*channels.get(a)?, *channels.get(b)?, *channels.get(c)?]);
    let rgb = find(["r", "g", "b"]).or_else(|| find(["red", "green", "blue"]));
    // With X and Z, Y is a coordinate of a normal or a position.
    let grey = || match channels.values().collect::<Vec<_>>()[..] {
        [only] if is_alone => Some([*only; 3]),
        _ => find(["y"; 3]).filter(|_| !channels.contains_key("x")),
    };
    (rgb.map(|it| (Colors::Rgb, it)))
        .or_else(|| find(["ry", "y", "by"]).map(|it| (Colors::LuminanceChroma, it)))
        .or_else(|| grey().map(|it| (Colors::Grey, it)))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use exr::prelude::*;

    /// A part of 2x2 texels, whose channels each have one value.
    fn part(name: Option<&str>, channels: &[(&str, f32)]) -> Layer<AnyChannels<FlatSamples>> {
        let channel = |(name, value): &(&str, f32)| match name.len() % 2 {
            0 => AnyChannel::new(*name, FlatSamples::F32(vec![*value; 4])),
            _ => AnyChannel::new(*name, FlatSamples::F16(vec![f16::from_f32(*value); 4])),
        };
        let attributes = name.map_or_else(LayerAttributes::default, LayerAttributes::named);
        Layer::new(
            (2, 2),
            attributes,
            Encoding::SMALL_LOSSLESS,
            AnyChannels::sort(channels.iter().map(channel).collect()),
        )
    }

    fn decoded(window: IntegerBounds, parts: Vec<Layer<AnyChannels<FlatSamples>>>) -> crate::Result<Vec<f32>> {
        let mut file = Cursor::new(Vec::new());
        Image::from_layers(ImageAttributes::new(window), parts).write().to_buffered(&mut file).unwrap();
        super::decode(Cursor::new(file.into_inner())).map(|texels| texels.into_raw())
    }

    fn color(parts: Vec<Layer<AnyChannels<FlatSamples>>>) -> [f32; 3] {
        let values = decoded(IntegerBounds::from_dimensions((2, 2)), parts).unwrap();
        assert_eq!(values, values[..3].repeat(4));
        [values[0], values[1], values[2]]
    }

    #[test]
    fn grey_and_luminance_with_chroma_become_rgb() {
        for channels in [&[("Y", 3.0)][..], &[("A", 1.0), ("Y", 3.0), ("Z", 9.0)], &[("sky.Y", 3.0)], &[("R", 3.0)]] {
            assert_eq!(color(vec![part(None, channels)]), [3.0; 3]);
        }
        let y = 0.2126 * 4.0 + 0.7152 * 2.0 + 0.0722;
        let rgb = color(vec![part(None, &[("Y", y), ("RY", 4.0 / y - 1.0), ("BY", 1.0 / y - 1.0)])]);
        assert!(glam::Vec3::from(rgb).abs_diff_eq([4.0, 2.0, 1.0].into(), 0.005), "{rgb:?}");
    }

    #[test]
    fn the_finished_picture_is_found_among_layers_and_parts() {
        let albedo = [("View.Albedo.R", 9.0), ("View.Albedo.G", 9.0), ("View.Albedo.B", 9.0)];
        let normal = [("N.X", 9.0), ("N.Y", 9.0), ("N.Z", 9.0)];
        let combined = [("View.Combined.R", 1.0), ("View.Combined.G", 2.0), ("View.Combined.B", 3.0)];
        let (plain, other) = ([("R", 1.0), ("G", 2.0), ("B", 3.0)], [("R", 9.0), ("G", 9.0), ("B", 9.0)]);
        for parts in [
            vec![part(None, &[albedo, combined, normal].concat())],
            vec![part(None, &[albedo, plain].concat())],
            vec![part(None, &[normal, [("sky.red", 1.0), ("sky.green", 2.0), ("sky.blue", 3.0)]].concat())],
            vec![part(Some("depth"), &[("Z", 9.0)]), part(Some("sky"), &plain)],
            vec![part(Some("diffuse"), &other), part(Some("beauty"), &plain)],
        ] {
            assert_eq!(color(parts), [1.0, 2.0, 3.0]);
        }
        let error = decoded(IntegerBounds::from_dimensions((2, 2)), vec![part(None, &normal)]).unwrap_err();
        assert!(error.to_string().ends_with("its channels are N.X, N.Y, N.Z"), "{error}");
    }

    #[test]
    fn the_display_window_crops_and_pads() {
        let values = decoded(IntegerBounds::new((-1, 1), (2, 2)), vec![part(None, &[("Y", 1.0)])]).unwrap();
        assert_eq!(values, [[0.0; 3], [1.0; 3], [0.0; 3], [0.0; 3]].as_flattened());
    }
}
