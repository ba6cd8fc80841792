//! Clips, poses and blending of nodes and morph weights, as plain data.

mod cursor;
mod events;
mod layer;
mod player;
mod pose;
mod reach;
mod retarget;
mod root_motion;
mod sampler;
mod track;

pub(crate) use self::layer::Layer;
pub(crate) use self::player::Player;
pub(crate) use self::pose::{Rig, Trs};
pub(crate) use self::retarget::{Joint, Retargeting};
pub(crate) use self::root_motion::Root;
pub(crate) use self::sampler::{Sampler, Timeline};
pub(crate) use self::track::{Interpolation, Property, Track};

pub(crate) mod api {
    pub use super::layer::{AnimationLayer, BlendPoint};
    pub use super::player::Playback;
    pub use super::reach::{LookAt, Reach};
}
