//! The stages that both renderers share, from radiance to the finished picture.

mod accumulate;
mod bloom;
mod composite;
mod exposure;

pub(super) use accumulate::Accumulate;
pub(super) use bloom::Bloom;
pub(super) use composite::Composite;
pub(super) use exposure::{Metering, declare_exposure};
