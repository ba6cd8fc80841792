//! The renderer: a target, a camera, lights and a scene, and the stages that make a frame of them.

mod deform;
mod environment;
mod environment_choice;
mod frame;
mod gpu_scene;
mod lights;
mod parts;
mod post;
mod raster;
mod renderer;
pub(crate) mod settings;
mod stages;
mod stats;
mod target;
mod targets;
mod viewpoint;

pub(crate) mod api {
    pub use super::environment_choice::Environment;
    pub use super::renderer::Renderer;
    pub use super::settings::{Background, Quality, Rasterizer, RenderSettings, RendererKind, ToneMapping};
    pub use super::stages::StageInfo;
    pub use super::stats::FrameStats;
}
