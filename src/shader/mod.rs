//! Makes hosts' shaders fit for a driver, which trusts SPIR-V.
//!
//! Whether one is valid is for Khronos's compiler and validator to say. What is checked here is Fra's own: that it asks
//! nothing of the device or of its place that they lack, and that it is small enough.

mod code;
mod cost;
mod features;
mod glsl;
mod interface;
mod link;
mod material;
mod module;
mod operands;
mod specialization;
mod stage;
mod types;
mod uniforms;
mod validation;

pub(crate) use self::glsl::{read_source, source_of};
pub(crate) use self::interface::{Binding, BindingKind, Interface, Need};
pub(crate) use self::link::link;
pub(crate) use self::material::MaterialCode;
pub(crate) use self::stage::StageCode;
pub(crate) use self::uniforms::{SAMPLERS, UniformKind};
