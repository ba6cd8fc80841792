//! Clips, poses and blending of nodes and morph weights, as plain data.

mod player;
mod pose;
mod track;

pub use self::player::Playback;
pub(crate) use self::player::Player;
pub(crate) use self::pose::{Rig, Timeline, Trs};
pub(crate) use self::track::{Interpolation, Property, Track};
