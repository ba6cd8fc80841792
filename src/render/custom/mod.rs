//! Stages that hosts make of their own fragment shaders, and the changes that they can make to the list of stages.

mod editing;
mod pass;
mod spirv;
mod stage;

pub use stage::{CustomStage, StageInput, StageOptions};
