//! The commands that open no window.

pub mod bench;
pub mod cook;
pub mod device;
pub mod export;
pub mod info;
pub mod new;
mod pose;
pub mod render;
