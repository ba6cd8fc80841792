//! Mixes bloom in, and applies exposure, grading, the tone curve and sRGB's encoding.

use std::sync::Arc;

use glam::{Mat3, Vec3, vec3};

use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::{CompositePush, TONE_MAPPING_COMPOSITE_COMP};
use crate::gpu::{Format, Image, PipelineList};
use crate::graph::Graph;
use crate::view::settings::{DisplayColors, NEUTRAL_TEMPERATURE, RenderSettings, ToneMapping};
use crate::view::{Exposure, ViewFrame};

const CURVES: [ToneMapping; 5] =
    [ToneMapping::Aces, ToneMapping::Neutral, ToneMapping::Reinhard, ToneMapping::None, ToneMapping::Agx];

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels(CURVES.map(|curve| TONE_MAPPING_COMPOSITE_COMP.with([curve as u32])));
}

/// Returns the highlights, if the renderer's settings, `shared`, ask for HDR.
pub(crate) fn render(
    graph: &mut Graph,
    pools: &Pools,
    view: &ViewFrame,
    shared: &RenderSettings,
    (color, glow): (&Image, Option<&Image>),
    exposure: &Exposure,
    picture: &Image,
) -> Result<Option<Arc<Image>>> {
    let (it, table) = (&view.settings, pools.textures().find(view.settings.color_table));
    let is_neutral =
        [it.white_temperature, it.white_tint, it.saturation, it.contrast] == [NEUTRAL_TEMPERATURE, 0.0, 1.0, 1.0];
    let is_graded = !is_neutral || table.is_some();
    if is_graded {
        graph.gpu.compile_ahead(&[|list| {
            list.pixels(CURVES.map(|curve| TONE_MAPPING_COMPOSITE_COMP.with([curve as u32, 1])))
        }]);
    }
    let balance = if is_graded { white_balance(it.white_temperature, it.white_tint) } else { Mat3::IDENTITY };
    let is_hdr = shared.display_colors != DisplayColors::Srgb && !view.description.has_texture();
    let highlights =
        is_hdr.then(|| graph.image("highlights", view.image_desc(Format::R32G32B32A32_UINT))).transpose()?;
    let push = CompositePush {
        balance: [balance.x_axis, balance.y_axis, balance.z_axis],
        saturation: it.saturation,
        contrast: it.contrast,
        color_table: table.map(|table| table.image().id()).unwrap_or_default(),
        exposure: exposure.declare(graph)?,
        color: graph.sampled(color),
        bloom: graph.sampled_or_none(glow),
        bloom_texel: glow.map(|image| image.size().as_vec2().recip()).unwrap_or_default(),
        bloom_intensity: view.settings.bloom_intensity,
        picture: graph.storage(picture),
        highlights: graph.storage_or_none(highlights.as_deref()),
        headroom: (shared.hdr_peak_nits / shared.hdr_white_nits - 1.0).max(0.0),
    };
    graph.dispatch_pixels(
        TONE_MAPPING_COMPOSITE_COMP.with([it.tone_mapping as u32, is_graded.into()]),
        &push,
        view.size,
    )?;
    Ok(highlights)
}

/// A black body's colour in XYZ, by the fit of Kang and others, moved towards green by `tint`.
fn white_point(kelvin: f32, tint: f32) -> Vec3 {
    let cubic = |[a, b, c, d]: [f32; 4], at: f32| ((a * at + b) * at + c) * at + d;
    let (of_x, of_y) = match kelvin {
        ..2222.0 => (
            [-0.266_123_9, -0.234_358_9, 0.877_695_6, 0.179_91],
            [-1.106_381_4, -1.348_110_2, 2.185_558_3, -0.202_196_8],
        ),
        ..4000.0 => {
            ([-0.266_123_9, -0.234_358_9, 0.877_695_6, 0.179_91], [-0.954_947_6, -1.374_185_9, 2.091_37, -0.167_488_7])
        }
        _ => ([-3.025_847, 2.107_038, 0.222_634_7, 0.240_39], [3.081_758, -5.873_387, 3.751_13, -0.370_014_8]),
    };
    let x = cubic(of_x, 1000.0 / kelvin);
    let y = cubic(of_y, x);
    // No further than the locus of pure colours, which the lowest temperatures lie close to.
    let y = y + tint * (1.0 - x - y).min(0.05);
    vec3(x / y, 1.0, (1.0 - x - y) / y)
}

/// Bradford's adaptation from that white to the neutral one, for linear sRGB.
fn white_balance(kelvin: f32, tint: f32) -> Mat3 {
    let by_rows = |rows| Mat3::from_cols_array_2d(&rows).transpose();
    let to_xyz = by_rows([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]);
    let to_cones = by_rows([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]);
    let seen = (to_cones * white_point(kelvin, tint)).max(Vec3::splat(0.01));
    let gains = to_cones * white_point(NEUTRAL_TEMPERATURE, 0.0) / seen;
    (to_cones * to_xyz).inverse() * Mat3::from_diagonal(gains) * to_cones * to_xyz
}
