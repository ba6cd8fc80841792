//! Depth, normals and instances that hold still under jitter.
//!
//! What is drawn after TAA and accumulation would otherwise shimmer wherever it meets a silhouette.

use glam::Vec2;

use super::frame::Frame;
use super::targets::Targets;
use crate::error::Result;
use crate::gpu::shaders::{OVERLAY_STEADY_COMP, SteadyPush};
use crate::gpu::{Image, ImageDesc, ImageUsage};

pub(super) struct Steady {
    depth: Image,
    normal: Image,
    instance: Image,
    /// The number of the frame that they were last brought up to.
    frame: u32,
}

/// Images in the formats of their namesakes in [`Targets`].
pub(super) struct Surfaces<'a> {
    pub depth: &'a Image,
    pub normal: &'a Image,
    pub instance: &'a Image,
}

impl Targets {
    /// The surfaces as this frame sampled them, or as they hold still once [`update`] has been called.
    pub fn surfaces(&self, steady: bool) -> Surfaces<'_> {
        match self.steady.as_ref().filter(|_| steady) {
            Some(Steady { depth, normal, instance, .. }) => Surfaces { depth, normal, instance },
            None => Surfaces { depth: &self.depth, normal: &self.normal, instance: &self.instance },
        }
    }
}

/// Brings the steady surfaces up to this frame. It costs nothing the second time, or without jitter.
pub(super) fn update(frame: &mut Frame) -> Result<()> {
    let (targets, number) = (&mut *frame.targets, frame.constants.number);
    let is_centered = frame.constants.camera.jitter == Vec2::ZERO;
    let had_jitter = frame.constants.previous_camera.jitter != Vec2::ZERO;
    if is_centered && !had_jitter && frame.has_history && !frame.settings.accumulate {
        targets.steady = None;
        return Ok(());
    }
    let like = |image: &Image| {
        Image::new(frame.gpu, "steady surfaces", ImageDesc::new(image.size(), image.desc().format, ImageUsage::Storage))
    };
    let steady = match &mut targets.steady {
        Some(steady) if steady.frame == number => return Ok(()),
        Some(steady) => steady,
        none => none.insert(Steady {
            depth: like(&targets.depth)?,
            normal: like(&targets.normal)?,
            instance: like(&targets.instance)?,
            frame: number,
        }),
    };
    let holds = !is_centered && frame.has_history && steady.frame.wrapping_add(1) == number;
    steady.frame = number;
    let commands = &mut *frame.commands;
    let push = SteadyPush {
        depth: commands.sampled(&targets.depth),
        normal: commands.sampled(&targets.normal),
        instance: commands.sampled(&targets.instance),
        motion: commands.sampled(&targets.motion),
        steady_depth: commands.storage(&steady.depth),
        steady_normal: commands.storage(&steady.normal),
        steady_instance: commands.storage(&steady.instance),
        holds: holds.into(),
    };
    commands.dispatch_pixels(OVERLAY_STEADY_COMP, &push, frame.constants.size)
}
