//! The signal of an HDR display: the finished picture, with the light that its views' tone curves took off.

use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::Image;
use crate::gpu::shaders::{HDR_ENCODE_COMP, HdrPush};
use crate::graph::Graph;
use crate::view::settings::{DisplayColors, RenderSettings};
use crate::view::{Canvas, Drawn};

/// None for sRGB. The rectangles must be in their order.
pub(crate) fn render<'a>(
    graph: &mut Graph,
    settings: &RenderSettings,
    picture: &Image,
    rectangles: impl Iterator<Item = &'a Drawn>,
) -> Result<Option<Arc<Image>>> {
    if settings.display_colors == DisplayColors::Srgb {
        return Ok(None);
    }
    graph.gpu.compile_ahead(&[|list| list.pixels([HDR_ENCODE_COMP])]);
    let signal = Canvas::new_color(graph, picture.size())?;
    let bright = rectangles.filter_map(|drawn| Some((drawn.corner, Some(drawn.highlights.as_deref()?))));
    for (corner, highlights) in [(UVec2::ZERO, None)].into_iter().chain(bright) {
        let push = HdrPush {
            corner,
            size: highlights.unwrap_or(picture).size(),
            picture: graph.sampled(picture),
            highlights: graph.sampled_or_none(highlights),
            signal: graph.storage(&signal),
            is_hdr10: (settings.display_colors == DisplayColors::Hdr10).into(),
            white_nits: settings.hdr_white_nits,
        };
        graph.dispatch_pixels(HDR_ENCODE_COMP, &push, push.size)?;
    }
    Ok(Some(signal))
}
