//! The pipelines that draw clusters.

use crate::gpu::shaders::*;
use crate::gpu::{Blend, DepthTest, Format, Graphics, PipelineList, PrimitiveTopology, Shader};

/// What the graphics pipeline writes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Camera,
    Shadow,
    /// For an atlas that compute shaders draw into as well.
    ShadowAsColor,
    Layers,
}

impl Way {
    /// For one-sided clusters, two-sided ones, and those with an alpha test.
    pub fn for_triangles(self) -> [Graphics; 3] {
        let (kind, solid, cut_out) = match self {
            Self::Camera => (TARGET_CAMERA, Some(WORLD_DRAWING_ID_FRAG), WORLD_DRAWING_CAMERA_CUT_OUT_FRAG),
            Self::Shadow => (TARGET_SHADOW, None, WORLD_DRAWING_SHADOW_CUT_OUT_FRAG),
            Self::ShadowAsColor => {
                (TARGET_SHADOW, Some(WORLD_DRAWING_SHADOW_DEPTH_FRAG), WORLD_DRAWING_SHADOW_DEPTH_CUT_OUT_FRAG)
            }
            Self::Layers => (TARGET_LAYERS, Some(WORLD_DRAWING_LAYERS_FRAG), WORLD_DRAWING_LAYERS_CUT_OUT_FRAG),
        };
        let vertex = if kind == TARGET_SHADOW {
            [WORLD_DRAWING_SHADOW_VERT, WORLD_DRAWING_SHADOW_CUT_OUT_VERT]
        } else {
            [WORLD_DRAWING_CAMERA_VERT, WORLD_DRAWING_CAMERA_CUT_OUT_VERT]
        };
        let state = |vertex: Shader, fragment: Option<Shader>| Graphics {
            depth: if matches!(self, Self::Camera | Self::Shadow) { DepthTest::NearerWins } else { DepthTest::Off },
            blend: if self == Self::ShadowAsColor { Blend::Max } else { Blend::Replace },
            ..Graphics::new(vertex.with([kind]), fragment.map(|shader| shader.with([kind])))
        };
        [
            Graphics { cull_back_faces: true, ..state(vertex[0], solid) },
            state(vertex[0], solid),
            state(vertex[1], Some(cut_out)),
        ]
    }

    /// Of the colour and the depth attachment.
    fn formats(self) -> [Format; 2] {
        match self {
            Self::Camera => [Format::R32_UINT, Format::D32_SFLOAT],
            Self::Shadow => [Format::UNDEFINED, Format::D32_SFLOAT],
            Self::ShadowAsColor => [Format::R32_SFLOAT, Format::UNDEFINED],
            Self::Layers => [Format::UNDEFINED; 2],
        }
    }
}

/// Only cameras draw them.
pub(super) fn for_lines_and_points(is_clipped: bool) -> [Graphics; 2] {
    let state = Way::Camera.for_triangles()[1 + usize::from(is_clipped)];
    [PrimitiveTopology::LINE_LIST, PrimitiveTopology::POINT_LIST].map(|topology| Graphics { topology, ..state })
}

/// For small triangles, and for large ones.
pub(super) fn compute_shaders(kind: u32, has_cut_outs: bool) -> [Shader; 2] {
    let shaders = match kind {
        TARGET_CAMERA => [WORLD_DRAWING_CAMERA_SMALL_COMP, WORLD_DRAWING_CAMERA_LARGE_COMP],
        _ => [WORLD_DRAWING_SHADOW_SMALL_COMP, WORLD_DRAWING_SHADOW_LARGE_COMP],
    };
    shaders.map(|shader| shader.with([kind, has_cut_outs.into()]))
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    let (int64_atomics, float_blend) = (list.capabilities().int64_atomics, list.capabilities().float_blend);
    for kind in [TARGET_CAMERA, TARGET_SHADOW, TARGET_LAYERS] {
        list.compute(
            [WORLD_DRAWING_CULL_INSTANCES_COMP, WORLD_DRAWING_CULL_SPANS_COMP, WORLD_DRAWING_CULL_CLUSTERS_COMP]
                .map(|it| it.with([kind])),
        );
    }
    for kind in [TARGET_SHADOW].into_iter().chain(int64_atomics.then_some(TARGET_CAMERA)) {
        list.compute([false, true].into_iter().flat_map(|has_cut_outs| compute_shaders(kind, has_cut_outs)));
    }
    for way in [Way::Camera, Way::Shadow, Way::Layers].into_iter().chain(float_blend.then_some(Way::ShadowAsColor)) {
        list.graphics(way.for_triangles(), way.formats());
    }
    list.graphics([false, true].into_iter().flat_map(for_lines_and_points), Way::Camera.formats());
}
