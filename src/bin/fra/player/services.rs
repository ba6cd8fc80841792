//! What every level of a session shares.

use fra::glam::Vec2;
use fra::look::Look;

use crate::assets::Assets;
use crate::game::Game;
use crate::sound::Mixer;

/// What lasts from one level to the next.
pub struct Services {
    pub assets: Assets,
    pub mixer: Mixer,
    pub game: Option<Game>,
    pub is_exported: bool,
    pub is_fullscreen: bool,
    /// As of the last frame: the window's size in pixels, and the look that it shows.
    pub window: Vec2,
    pub look: Look,
}

impl Services {
    /// Has the files that have been saved since be loaded again.
    pub fn refresh(&mut self) {
        self.assets.refresh();
        self.mixer.sounds.forget(false);
    }
}
