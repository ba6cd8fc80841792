//! The named stages of a frame, and those that hosts make of their own shaders.

mod custom;
mod given;
mod list;
mod pass;

pub use custom::{CustomStage, StageInput, StageOptions};
pub use list::StageInfo;
pub(crate) use list::{Stage, StageList};
pub(crate) use pass::{Images, pipelines};
