//! The renderer: a target, a camera, lights and a scene, and the stages that make a frame of them.

mod custom;
mod deform;
mod environment;
mod frame;
mod gpu_scene;
mod lights;
mod outline;
mod overlay;
mod parts;
mod pick;
mod post;
mod raster;
mod readback;
mod renderer;
pub(crate) mod settings;
mod stages;
mod stats;
mod steady;
mod target;
mod targets;
mod trace;
mod viewpoint;

pub(crate) mod api {
    pub use super::custom::{CustomStage, StageInput, StageOptions};
    pub use super::environment::Environment;
    pub use super::overlay::{
        Billboard, BillboardAlign, DrawList, HealthBar, Label, LineStyle, OverlayImage, OverlayVertex, TriangleBatch,
        text_cell_size, text_size,
    };
    pub use super::pick::Pick;
    pub use super::renderer::Renderer;
    pub use super::settings::{Background, Quality, Rasterizer, RenderSettings, RendererKind, ToneMapping};
    pub use super::stages::StageInfo;
    pub use super::stats::FrameStats;
}
