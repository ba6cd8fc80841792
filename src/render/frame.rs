//! What a stage is given to record its part of a frame.

use std::any::Any;
use std::fmt;

use glam::UVec2;

use super::environment::EnvironmentLight;
use super::gpu_scene::GpuScene;
use super::lights::Lights;
use super::overlay::DrawList;
use super::pick::Picks;
use super::settings::RenderSettings;
use super::stats::FrameStats;
use super::targets::Targets;
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::FrameConstants;
use crate::gpu::{Commands, Gpu};

pub(super) const FRAMES_IN_FLIGHT: usize = 2;

/// One step of a frame. It owns what only it needs, and passes its results on through [`Targets`].
///
/// Hosts can remove any named stage, so a stage must not fault when an earlier one has not run.
pub(super) trait Stage: Any + Send {
    fn record(&mut self, frame: &mut Frame) -> Result<()>;

    /// Takes what it read back from the frame in a slot, which has just finished.
    fn collect(&mut self, _slot: usize, _stats: &mut FrameStats) -> Option<Overflow> {
        None
    }
}

/// A list that was too short for a frame, which therefore lacks something.
#[derive(Clone, Copy)]
pub(super) struct Overflow {
    /// In the plural.
    pub items: &'static str,
    pub wanted: u64,
    pub room: u64,
    /// Whether the next frame gets more room.
    pub can_grow: bool,
}

impl fmt::Display for Overflow {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a frame had {} {}, and room for {}", self.wanted, self.items, self.room)
    }
}

pub(super) struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub commands: &'a mut Commands,
    pub settings: &'a RenderSettings,
    /// Every shader of the frame sees these as they are once the last stage has been recorded.
    pub constants: &'a mut FrameConstants,
    pub targets: &'a mut Targets,
    /// It is up to date on the GPU before any stage, as are the lights and the environment, so reading
    /// them needs no declaration.
    pub scene: &'a GpuScene,
    pub lights: &'a Lights,
    pub environment: &'a EnvironmentLight,
    pub pools: &'a Pools,
    pub draw_list: &'a DrawList,
    pub picks: &'a mut Picks,
    pub stats: &'a mut FrameStats,
    /// Which of the frames in flight this is. The last frame with the same slot has finished.
    pub slot: usize,
    /// Seconds since the last frame.
    pub time_step: f32,
    /// False in the first frame, and after a resize, a camera cut or a switch of renderers.
    pub has_history: bool,
    /// How many frames just before this one showed exactly the same thing.
    pub still_frames: u32,
}

impl Frame<'_> {
    pub fn size(&self) -> UVec2 {
        self.constants.size
    }
}
