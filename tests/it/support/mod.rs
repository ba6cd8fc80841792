//! What several tests need.

pub mod allocations;
pub mod cards;
pub mod display;
pub mod level;
pub mod live;
pub mod native;
pub mod program;
pub mod rig;
