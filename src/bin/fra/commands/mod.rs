//! The commands that open no window.

pub mod bench;
pub mod cook;
pub mod device;
pub mod info;
mod pose;
pub mod render;
