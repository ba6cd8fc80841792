//! What several tests need.

pub mod display;
pub mod native;
