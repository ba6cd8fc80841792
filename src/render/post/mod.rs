//! The stages that both renderers share, from radiance to the finished picture.

mod accumulate;
mod composite;

pub(super) use accumulate::Accumulate;
pub(super) use composite::Composite;
