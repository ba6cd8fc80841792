//! Depth, normals and instances that hold still under jitter.
//!
//! What is drawn after TAA and accumulation would otherwise shimmer wherever it meets a silhouette.

use glam::Vec2;

use crate::error::Result;
use crate::gpu::PipelineList;
use crate::gpu::shaders::{UNJITTERING_KEEP_COMP, UnjitterPush};
use crate::graph::{Graph, History};
use crate::view::{Surfaces, ViewFrame};

#[derive(Default)]
pub(crate) struct Unjittering {
    depth: History,
    normal: History,
    instance: History,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([UNJITTERING_KEEP_COMP]);
}

impl Unjittering {
    /// It costs nothing without jitter.
    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, sampled: &Surfaces) -> Result<Surfaces> {
        let [is_centered, was_centered] =
            [view.constants.camera, view.constants.previous_camera].map(|it| it.jitter == Vec2::ZERO);
        if is_centered && was_centered && view.has_history && !view.settings.accumulate {
            *self = Self::default();
            return Ok(sampled.clone());
        }
        let (depth, holds) = self.depth.in_place(graph, "unjittered depth", *sampled.depth.desc())?;
        let (normal, _) = self.normal.in_place(graph, "unjittered normal", *sampled.normal.desc())?;
        let (instance, _) = self.instance.in_place(graph, "unjittered instance", *sampled.instance.desc())?;
        let push = UnjitterPush {
            depth: graph.sampled(&sampled.depth),
            normal: graph.sampled(&sampled.normal),
            instance: graph.sampled(&sampled.instance),
            motion: graph.sampled(&sampled.motion),
            kept_depth: graph.storage(&depth),
            kept_normal: graph.storage(&normal),
            kept_instance: graph.storage(&instance),
            holds: (holds && !is_centered).into(),
        };
        graph.dispatch_pixels(UNJITTERING_KEEP_COMP, &push, view.size)?;
        Ok(Surfaces { depth, normal, instance, motion: sampled.motion.clone() })
    }
}
