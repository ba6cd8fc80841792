//! Lights the G-buffer.

use super::light_clusters::declare_lighting;
use crate::error::Result;
use crate::gpu::shaders::{LIGHT_LIGHTING_COMP, LightingPush};
use crate::render::frame::{Frame, Stage};
use crate::scene::light::LightKind;

pub(in crate::render) struct Lighting;

impl Stage for Lighting {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        if let Some(occlusion) = &frame.targets.ambient_occlusion {
            frame.commands.sampled(occlusion);
        }
        let push = LightingPush {
            light_cells: declare_lighting(frame),
            depth: frame.commands.sampled(&frame.targets.depth),
            normal: frame.commands.sampled(&frame.targets.normal),
            material: frame.commands.sampled(&frame.targets.material),
            color: frame.commands.storage(&frame.targets.color),
        };
        let has_area_lights = frame.lights.encoded.iter().any(|light| light.kind == LightKind::Area as u32);
        frame.commands.dispatch_pixels(LIGHT_LIGHTING_COMP.with([has_area_lights.into()]), &push, frame.size())
    }
}
