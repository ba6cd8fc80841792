//! What belongs to one camera: its description and settings, what it keeps between frames, and the images that
//! features hand to each other.

mod air;
pub(crate) mod camera;
mod description;
mod images;
mod sampling;
mod scaling;
pub(crate) mod settings;
mod state;

pub(crate) use description::{View, ViewTarget};
pub(crate) use images::{
    Air, AirSamples, COLOR_FORMAT, Canvas, Exposure, FirstHits, GBuffer, Lighting, PICTURE_FORMAT, Shadows, Signals,
    Surfaces, encode_color,
};
pub(crate) use state::{Drawn, Surroundings, ViewFrame, ViewState};

pub(crate) mod api {
    pub use super::description::{View, ViewTarget};
    pub use super::settings::{
        Background, DisplayColors, Quality, Rasterizer, RenderSettings, RendererKind, ShownLight, ToneMapping,
    };
}
