//! The renderer.

pub(crate) mod settings;

pub(crate) mod api {
    pub use super::settings::{Background, Quality, Rasterizer, RenderSettings, RendererKind, ToneMapping};
}
