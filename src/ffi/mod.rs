//! The C ABI: checks and conversion, and no logic. `include/fra.h` is generated from here.
//!
//! Every export is `unsafe` for one reason, which the header states once: a pointer must be null or
//! point at what its type and count say.
#![allow(clippy::missing_safety_doc)]

mod support;

mod camera;
mod culler;
mod culler_settings;
mod custom_stage;
mod decal;
mod draw;
mod emitter;
mod engine;
mod environment;
mod fog_volume;
mod font;
mod host_window;
mod layer;
mod library;
mod light;
mod material;
mod mesh;
mod mesh_update;
mod model;
mod model_info;
mod model_meshes;
mod model_nodes;
mod node_tree;
mod pick;
mod placement;
mod playback;
mod ray_caster;
mod render_settings;
mod renderer;
mod scene;
mod shader;
mod sharing;
mod texture;
mod view;
mod window;
mod window_event;
