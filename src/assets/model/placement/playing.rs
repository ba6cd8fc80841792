//! Plays a model's clips on a placement.

use glam::Mat4;

use super::Placement;
use crate::animation::api::Playback;
use crate::assets::model::Model;
use crate::check;
use crate::error::{Result, ensure};
use crate::import::workers::{Crew, Threads};

/// A thread takes so many placements at a time.
const SHARED_PLACEMENTS: usize = 16;

impl Placement {
    /// Starts a clip from its beginning, or from its end if the speed is negative. What only the
    /// previous clip moved goes back to rest.
    pub fn play(&mut self, clip: usize, looping: bool) -> Result<()> {
        self.cross_fade(clip, looping, 0.0)
    }

    /// Starts a clip, and blends over to it in `seconds` from the pose as it stands, also one that the host set.
    pub fn cross_fade(&mut self, clip: usize, looping: bool, seconds: f32) -> Result<()> {
        let duration = self.repertoire.duration(clip)?;
        let seconds = check::not_negative("seconds", seconds)?;
        self.own_pointed()?;
        self.unbend();
        if seconds > 0.0 {
            let tree = &self.tree;
            self.player.hold(self.repertoire.rig(), |node, weights| {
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

    /// Sets how fast the clip runs: 1 at first, 0 to pause, and below 0 for backwards. Fades keep their pace.
    pub fn set_speed(&mut self, speed: f32) -> Result<()> {
        check::finite("speed", &[speed])?;
        self.player.speed = speed;
        Ok(())
    }

    /// Ends playing, takes all layers away, and puts what was animated back to rest.
    pub fn stop(&mut self) {
        self.player.stop();
        self.pose();
    }

    /// Advances the animation by `seconds`. It allocates nothing, unless the clip animates materials.
    pub fn update(&mut self, seconds: f32) -> Result<()> {
        let seconds = check::not_negative("seconds", seconds)?;
        self.advance(seconds);
        Ok(())
    }

    /// Advances each of them, on so many threads at once. With 0, that is one for each core.
    pub fn update_all(placements: &mut [&mut Placement], seconds: f32, threads: usize) -> Result<()> {
        let seconds = check::not_negative("seconds", seconds)?;
        let advance = |some: &mut [&mut Placement]| some.iter_mut().for_each(|it| it.advance(seconds));
        match threads {
            1 => advance(placements),
            _ => drop(
                Crew::new(Threads::new(threads).uploading(false))
                    .map(placements.chunks_mut(SHARED_PLACEMENTS), advance),
            ),
        }
        Ok(())
    }

    fn advance(&mut self, seconds: f32) {
        self.player.advance(seconds, &self.repertoire.sampler());
        if self.player.is_playing() || !self.bent.is_empty() {
            self.pose();
        }
    }

    /// Lets it play another model's clip on the nodes of the same names, with its own proportions. It returns the index
    /// that the clip has here, after the model's own.
    pub fn add_clip(&mut self, source: &Model, clip: usize) -> Result<usize> {
        self.repertoire.add(source, clip).inspect(|_| self.player.fit(self.repertoire.rig()))
    }

    /// Has updates report `id` whenever they pass a time in a clip.
    pub fn add_event(&mut self, clip: usize, seconds: f32, id: u32) -> Result<()> {
        let seconds = check::clamped("seconds", seconds, 0.0..=self.repertoire.duration(clip)?)?;
        self.player.events.marks.push((clip, seconds, id));
        Ok(())
    }

    /// Forgets all that [`Self::add_event`] was given.
    pub fn clear_events(&mut self) {
        self.player.events.marks.clear();
    }

    /// The ids of the events that the last update passed, in the order of time.
    pub fn events(&self) -> &[u32] {
        &self.player.events.passed
    }

    /// Has clips leave a node over the spot where it starts, and with `turns` facing as it does there. What they would
    /// have moved it by goes to [`Self::take_root_motion`]. With none, they move every node again.
    pub fn set_root_motion(&mut self, node: Option<usize>, turns: bool) -> Result<()> {
        let set = self.repertoire.set_root(node, turns);
        self.player.fit(self.repertoire.rig());
        set
    }

    /// The root's way since the last call, in the model's space. Multiply the placement's transform by it, from the right.
    pub fn take_root_motion(&mut self) -> Mat4 {
        std::mem::take(&mut self.player.stride).matrix()
    }

    /// What is playing, or being faded to.
    pub fn playback(&self) -> Option<Playback> {
        self.player.playback()
    }

    pub(super) fn pose(&mut self) {
        self.unbend();
        let Self { player, repertoire, tree, .. } = self;
        tree.fetch_nodes(repertoire.rig().nodes.iter().filter_map(|it| it.node));
        player.evaluate(&repertoire.sampler());
        for (node, local) in player.moved(repertoire.rig()) {
            tree.set_local(tree.rank_of(node), &local);
        }
        for (node, weights) in player.morphed(repertoire.rig()) {
            tree.set_weights(tree.rank_of(node), weights);
        }
        self.pose_pointed();
        self.tree.flush_joints();
    }
}
