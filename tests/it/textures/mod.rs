//! Textures that are compressed, come compressed, or are short of room.

mod budget;
mod compressed;
mod containers;
