//! The clips that play for whole files. Those of single objects, in `object_clips.rs`, go over them.

use std::collections::BTreeMap;

use anyhow::Result;
use fra::AnimationLayer;
use fra::limits::MAX_ANIMATION_LAYERS;

use super::channel::companions;
use super::follower::{Follower, Poses, as_bright_as, mixed};
use super::stage::Moves;
use super::{Level, Stage, Transform};

impl Stage {
    /// Starts the first clip of each file with its companions, also for the copies that the editor has made.
    pub fn play_first_clips(&mut self, level: &Level) -> Result<()> {
        for (number, (part, shown)) in level.parts.iter().zip(&mut self.parts).enumerate() {
            if part.clips.is_empty() || part.holder.is_some_and(|holder| !level.contains(holder)) {
                continue;
            }
            shown.placement.play(0, true)?;
            let others: Vec<_> = companions(&part.clips).take(MAX_ANIMATION_LAYERS).collect();
            for (index, clip) in others.iter().enumerate() {
                shown.placement.set_layer(index, &AnimationLayer { clip: *clip as u32, ..Default::default() })?;
            }
            let moved: BTreeMap<_, _> = [0].iter().chain(&others).flat_map(|clip| &part.clips[*clip]).collect();
            let others =
                level.ids().filter(|id| level.links[*id].copied_with.is_some() || self.copies.contains_key(id));
            let origins =
                others.filter_map(|id| Some((id, level.links[id].origin.filter(|it| it.part == number)?.index)));
            shown.followers =
                origins.filter_map(|(id, index)| Some(Follower::new(level, id, index, **moved.get(&index)?))).collect();
        }
        Ok(())
    }

    /// It takes the place of all that moves the same nodes.
    pub fn play_clip(&mut self, level: &Level, part: usize, clip: usize, looping: bool, fade: f32) -> Result<()> {
        let (clips, placement) = (&level.parts[part].clips, &mut self.parts[part].placement);
        let is_taken = |node: &usize| clips[clip].contains_key(node);
        placement.cross_fade(clip, looping, fade)?;
        for (index, other) in companions(clips).enumerate() {
            if (other == clip || clips[other].keys().any(is_taken)) && placement.layer(index).is_ok() {
                placement.remove_layer(index)?;
            }
        }
        let nodes = clips[clip].keys().map(|index| level.links[level.parts[part].first_node + index].serial);
        nodes.for_each(|serial| self.animators.release(serial));
        Ok(())
    }

    pub fn is_animating(&self) -> bool {
        self.parts.iter().any(|part| part.placement.playback().is_some())
    }

    /// Ends every clip, and puts the nodes back where the level has them.
    pub fn stop_clips(&mut self, level: &mut Level) -> Result<()> {
        let mut rest = Poses::default();
        std::mem::take(&mut self.animators).followers().for_each(|follower| rest.add_rest(level, follower));
        for (part, shown) in self.parts.iter_mut().enumerate().filter(|(_, shown)| shown.placement.playback().is_some())
        {
            shown.placement.stop();
            shown.followers.drain(..).for_each(|follower| rest.add_rest(level, &follower));
            let mut moves = Moves::default();
            for index in level.parts[part].animated.clone().keys() {
                level.set_pose(shown.first_node + index, None);
                moves.add(*index, &shown.told[*index]);
            }
            moves.apply(&mut shown.placement)?;
        }
        self.stale_lights.extend(self.animated_lights.drain().map(|(id, _)| id));
        self.show_poses(level, rest)
    }

    /// Moves the clips on, and tells the level where they have put its nodes.
    pub fn animate(&mut self, level: &mut Level, dt: f32) -> Result<()> {
        let mut poses = Poses::default();
        for (part, shown) in self.parts.iter_mut().enumerate().filter(|(_, shown)| shown.placement.playback().is_some())
        {
            shown.placement.update(dt)?;
            for (rest, now) in shown.placement.model().lights().iter().zip(shown.placement.lights()) {
                let (id, is_animated) = (shown.first_node + rest.node, as_bright_as(rest.light, &now) != rest.light);
                let before =
                    if is_animated { self.animated_lights.insert(id, now) } else { self.animated_lights.remove(&id) };
                self.stale_lights.extend((before != is_animated.then_some(now)).then_some(id));
            }
            shown.followers.iter().try_for_each(|follower| poses.add(level, &shown.placement, follower))?;
            let mut corrections = Moves::default();
            for (index, moved) in level.parts[part].animated.clone().iter() {
                let (mut pose, edited) =
                    (Transform::from_matrix(shown.placement.node_transform(*index)?), shown.told[*index]);
                if edited != Transform::of(&shown.placement.model().nodes()[*index]) {
                    pose = mixed(pose, edited, *moved);
                    corrections.add(*index, &pose);
                }
                level.set_pose(shown.first_node + index, Some(pose));
            }
            corrections.apply(&mut shown.placement)?;
        }
        self.animators.advance(level, dt, &mut poses)?;
        self.show_poses(level, poses)
    }

    /// Copies follow the level at the next sync, but a placement has to be told.
    pub(super) fn show_poses(&mut self, level: &mut Level, poses: Poses) -> Result<()> {
        let mut moves = BTreeMap::<_, Moves>::new();
        for (id, pose, weights) in poses.0 {
            level.set_pose(id, (pose != level.nodes[id].transform).then_some(pose));
            level.original(id).into_iter().for_each(|it| moves.entry(it.part).or_default().add(it.index, &pose));
            let mut morphed = self.instances(level, id).iter().filter(|_| !weights.is_empty());
            morphed.try_for_each(|instance| self.scene.set_morph_weights(*instance, &weights))?;
        }
        moves.iter().try_for_each(|(part, moves)| moves.apply(&mut self.parts[*part].placement))
    }
}
