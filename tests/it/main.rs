//! Tests that enter as users do. They are one binary, which is linked once.

mod bindings;
mod c_examples;
mod commands;
mod culling;
mod editing;
mod editor_window;
mod effects;
mod faults;
mod frozen_saves;
mod gltf;
mod gpu_culling;
mod header;
mod launcher;
mod lighting;
mod overlay;
mod playing;
mod ray_tracing;
mod renderer;
mod scripting;
mod shadows;
mod support;
mod surfaces;
mod translucency;
mod wayland;
mod windows;
