//! What several tests need.

pub mod allocations;
pub mod display;
pub mod native;
pub mod rig;
