//! What the rays' scene is made from, and what making it took.

use crate::assets::pools::Pools;
use crate::world::instances::Instances;
use crate::world::lights::Lights;

pub(crate) struct Source<'a> {
    pub instances: &'a Instances,
    pub lights: &'a Lights,
    pub pools: &'a Pools,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    pub mesh_builds: u32,
    pub mesh_refits: u32,
    pub scene_updates: u32,
}
