//! glTF import, placements and animation, on small files that the tests write.

mod animation;
mod compression;
mod damage;
pub mod file;
mod from_c;
mod geometry;
mod layers;
mod losses;
mod materials;
mod motion;
mod node_tree;
mod nodes;
mod pictures;
mod placement;
mod pointers;
mod references;
mod refusals;
mod repairs;
pub mod shaders;
mod variants;
