//! Plays a model's clips on a placement.

use super::Placement;
use crate::animation::Playback;
use crate::assets::model::entry;
use crate::check;
use crate::error::{Result, ensure};

impl Placement {
    /// Starts a clip from its beginning, or from its end if the speed is negative. What only the
    /// previous clip moved goes back to rest.
    pub fn play(&mut self, clip: usize, looping: bool) -> Result<()> {
        self.cross_fade(clip, looping, 0.0)
    }

    /// Starts a clip, and blends over to it in `seconds` from the pose as it stands, also one that the host set.
    pub fn cross_fade(&mut self, clip: usize, looping: bool, seconds: f32) -> Result<()> {
        let duration = entry("clip", self.model().clips(), clip)?.duration();
        let seconds = check::not_negative("seconds", seconds)?;
        self.own_pointed()?;
        if seconds > 0.0 {
            let tree = &self.tree;
            self.player.hold(&tree.model.0.rig, |node, weights| {
                let rank = tree.model.nodes()[node].rank;
                if !weights.is_empty() {
                    tree.read_weights(rank, weights);
                }
                tree.local(rank)
            });
        }
        self.player.start(clip, duration, looping, seconds);
        self.pose();
        Ok(())
    }

    /// Jumps to a time in the clip that is playing. Outside the clip, it wraps if the clip loops and
    /// stops at the nearer end if not.
    pub fn seek(&mut self, seconds: f32) -> Result<()> {
        check::finite("seconds", &[seconds])?;
        ensure!(self.playback().is_some(), InvalidState, "no clip is playing");
        self.player.seek(seconds);
        self.pose();
        Ok(())
    }

    /// Sets how fast clips run: 1 at first, 0 to pause, and below 0 for backwards. Fades keep their pace.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        check::finite("speed", &[speed])?;
        self.player.speed = speed;
        Ok(())
    }

    /// Ends playing, and puts what was animated back to rest.
    pub fn stop(&mut self) {
        self.player.stop();
        self.pose();
    }

    /// Advances the animation by `seconds`. It allocates nothing, unless the clip animates materials.
    pub fn update(&mut self, seconds: f32) -> Result<()> {
        let seconds = check::not_negative("seconds", seconds)?;
        if self.playback().is_some() {
            self.player.advance(seconds);
            self.pose();
        }
        Ok(())
    }

    /// What is playing, or being faded to.
    pub fn playback(&self) -> Option<Playback> {
        self.player.playback()
    }

    fn pose(&mut self) {
        let model = self.model().clone();
        let rig = &model.0.rig;
        self.player.evaluate(rig, model.clips());
        for (node, local) in self.player.moved(rig) {
            self.tree.set_local(model.nodes()[node].rank, &local);
        }
        for (node, weights) in self.player.morphed(rig) {
            self.tree.set_weights(model.nodes()[node].rank, weights);
        }
        self.pose_pointed();
        self.tree.flush();
    }
}
