//! The features of a frame. Each is a function from handles to handles, with state of its own, and knows no other.
//! `frame.rs` connects them.

pub(crate) mod accumulation;
pub(crate) mod air;
pub(crate) mod ambient_occlusion;
pub(crate) mod anti_aliasing;
pub(crate) mod bloom;
pub(crate) mod composing;
pub(crate) mod denoising;
pub(crate) mod dispersion;
pub(crate) mod geometry;
pub(crate) mod hdr;
pub(crate) mod lens;
pub(crate) mod lighting;
pub(crate) mod metering;
pub(crate) mod outline;
pub(crate) mod overlay;
pub(crate) mod particles;
pub(crate) mod picking;
pub(crate) mod shadows;
pub(crate) mod stages;
pub(crate) mod texture_use;
pub(crate) mod tone_mapping;
pub(crate) mod tracing;
pub(crate) mod translucency;
pub(crate) mod unjittering;

pub(crate) mod api {
    pub use super::overlay::{
        Billboard, BillboardAlign, DrawList, HealthBar, Label, LineStyle, OverlayImage, OverlayVertex, TriangleBatch,
        text_cell_size, text_size,
    };
    pub use super::picking::Pick;
    pub use super::stages::{CustomStage, StageInfo, StageInput, StageOptions};
}
