//! Puts a view's picture where it belongs: into its rectangle of the renderer's picture, or into its texture.

use crate::error::Result;
use crate::gpu::shaders::{COMPOSING_RECTANGLE_COMP, COMPOSING_TEXTURE_COMP, RectanglePush, TexturePush};
use crate::gpu::{Image, PipelineList};
use crate::graph::Graph;
use crate::view::{Drawn, PICTURE_FORMAT};

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([COMPOSING_RECTANGLE_COMP, COMPOSING_TEXTURE_COMP]);
}

/// Lays a view's picture over what the renderer's has so far.
pub(crate) fn into_rectangle(graph: &mut Graph, drawn: &Drawn, target: &Image) -> Result<()> {
    let push = RectanglePush {
        corner: drawn.corner,
        size: drawn.picture.size(),
        source: graph.sampled(&drawn.picture),
        target: graph.storage(target),
    };
    graph.dispatch_pixels(COMPOSING_RECTANGLE_COMP, &push, push.size)
}

/// Fills all levels of a view's texture, from its radiance or its finished picture.
pub(crate) fn into_texture(graph: &mut Graph, source: &Image, texture: &Image) -> Result<()> {
    // Any pass so far may have read it through a material.
    graph.follow_pointers();
    let is_finished = source.desc().format == PICTURE_FORMAT;
    let push =
        TexturePush { source: graph.sampled(source), target: graph.storage(texture), is_finished: is_finished.into() };
    graph.dispatch_pixels(COMPOSING_TEXTURE_COMP, &push, texture.size())?;
    graph.fill_mip_levels(texture);
    Ok(())
}
