//! The C ABI: checks and conversion, and no logic. `include/fra.h` is generated from here.
//!
//! Every export is `unsafe` for one reason, which the header states once: a pointer must be null or
//! point at what its type and count say.
#![allow(clippy::missing_safety_doc)]

mod support;

mod culler;
mod host_window;
mod library;
mod model;
mod scene;
mod window;
mod window_event;
