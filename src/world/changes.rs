//! What each frame changed in the world. Every cache keeps the number of its last frame, and asks what has changed since.

use glam::Vec3;

use crate::scene::bounds::Bounds;

/// A cache that is older takes everything to have changed.
const FRAMES_KEPT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Changes {
    /// An instance's transform or pose.
    pub moved: bool,
    /// Which instances there are, or their parts, flags or layers.
    pub membership: bool,
    /// What a part points at.
    pub parts: bool,
    /// Which meshes the pool has, whether or not a part uses them.
    pub meshes: bool,
    pub materials: bool,
    pub lights: bool,
    pub environment: bool,
    /// Particles or fog volumes.
    pub air: bool,
    /// The point that positions are relative to.
    pub origin: bool,
    /// Around the static casters that came, went or changed, in the world.
    pub static_casters: Bounds,
}

impl Default for Changes {
    fn default() -> Self {
        Self::all(false, Bounds::EMPTY)
    }
}

impl Changes {
    pub const EVERYWHERE: Bounds = Bounds { min: Vec3::MIN, max: Vec3::MAX };

    fn all(flag: bool, static_casters: Bounds) -> Self {
        Self {
            moved: flag,
            membership: flag,
            parts: flag,
            meshes: flag,
            materials: flag,
            lights: flag,
            environment: flag,
            air: flag,
            origin: flag,
            static_casters,
        }
    }

    /// Whether a picture could show any of it.
    pub fn can_show(&self) -> bool {
        Self { origin: false, meshes: false, ..*self } != Self::default()
    }

    pub(super) fn union(self, other: &Self) -> Self {
        Self {
            moved: self.moved || other.moved,
            membership: self.membership || other.membership,
            parts: self.parts || other.parts,
            meshes: self.meshes || other.meshes,
            materials: self.materials || other.materials,
            lights: self.lights || other.lights,
            environment: self.environment || other.environment,
            air: self.air || other.air,
            origin: self.origin || other.origin,
            static_casters: self.static_casters.union(other.static_casters),
        }
    }
}

pub(crate) struct ChangeLog {
    /// By the frame's number, in a ring.
    recent: [Changes; FRAMES_KEPT],
    frame: u64,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { recent: [Changes::default(); FRAMES_KEPT], frame: 0 }
    }
}

impl ChangeLog {
    /// The number of the newest frame. The first is 1.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Starts a frame, and returns its changes for the world to fill in.
    pub(super) fn next_frame(&mut self) -> &mut Changes {
        self.frame += 1;
        let changes = &mut self.recent[self.frame as usize % FRAMES_KEPT];
        *changes = Changes::default();
        changes
    }

    /// All that the frames after this one changed. Since frame 0, that is everything.
    pub fn since(&self, frame: u64) -> Changes {
        if frame == 0 || self.frame - frame > FRAMES_KEPT as u64 {
            return Changes::all(true, Changes::EVERYWHERE);
        }
        (frame + 1..=self.frame)
            .map(|frame| &self.recent[frame as usize % FRAMES_KEPT])
            .fold(Changes::default(), Changes::union)
    }
}
