//! Depth of field and motion blur, made from the picture. See `lens/blurs.glsl`.

use std::sync::Arc;

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Format, Image, ImageDesc, ImageUsage};
use crate::graph::Graph;
use crate::view::{COLOR_FORMAT, Canvas, ViewFrame};

/// The blurred colour.
pub(crate) fn render(graph: &mut Graph, view: &ViewFrame, canvas: &Canvas) -> Result<Arc<Image>> {
    let mut color = canvas.color.clone();
    if !view.is_blurred() {
        return Ok(color);
    }
    graph.gpu.compile_ahead(&[|list| {
        list.compute([LENS_SURVEY_COMP]);
        list.pixels([LENS_FOCUS_COMP, LENS_SMOOTH_COMP, LENS_MOTION_COMP]);
    }]);
    let side = (view.size.y / ROWS_PER_BLURRED_PIXEL).max(LEAST_WIDEST_BLUR);
    let tile_count = view.size.map(|length| length.div_ceil(side));
    let blurs = graph.image("blurs", view.image_desc(COLOR_FORMAT))?;
    let tiles = graph.image("blurs of tiles", ImageDesc::new(tile_count, COLOR_FORMAT, ImageUsage::Storage))?;
    let push = SurveyBlursPush {
        surfaces: canvas.declare_veiled(graph),
        motion: graph.sampled(&canvas.surfaces.motion),
        shutter: view.shutter(),
        blurs: graph.storage(&blurs),
        tiles: graph.storage(&tiles),
    };
    graph.dispatch(LENS_SURVEY_COMP, &push, [tile_count.x, tile_count.y, 1])?;

    let has_focus = view.constants.aperture > 0.0;
    let spacings =
        has_focus.then(|| graph.image("spacings of taps", view.image_desc(Format::R32_SFLOAT))).transpose()?;
    let passes =
        [(LENS_FOCUS_COMP, has_focus), (LENS_SMOOTH_COMP, has_focus), (LENS_MOTION_COMP, view.shutter() > 0.0)];
    for (shader, _) in passes.into_iter().filter(|(_, is_needed)| *is_needed) {
        let target = Canvas::new_color(graph, view.size)?;
        let push = LensPush {
            color: graph.sampled(&color),
            blurs: graph.sampled(&blurs),
            tiles: graph.sampled(&tiles),
            target: graph.storage(&target),
            spacings: graph.storage_or_none(spacings.as_deref()),
        };
        graph.dispatch_pixels(shader, &push, view.size)?;
        color = target;
    }
    Ok(color)
}
