//! The clips that play for one object.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use fra::glam::Mat4;
use fra::names::composed;

use super::animator::Animator;
use super::follower::Follower;
use super::{Level, NodeId, Stage};

impl Level {
    /// The clips that move an object or anything under it, as parts and their indices, each with how many nodes it moves there.
    pub fn clips_of(&self, id: NodeId) -> Vec<(usize, usize, usize)> {
        let origins: BTreeSet<_> =
            self.subtrees(&[id]).iter().filter_map(|id| self.links[*id].origin).map(|it| (it.part, it.index)).collect();
        let parts: BTreeSet<_> = origins.iter().map(|(part, _)| *part).collect();
        let clips = parts
            .into_iter()
            .flat_map(|part| self.parts[part].clips.iter().enumerate().map(move |(clip, moved)| (part, clip, moved)));
        let counted = clips.map(|(part, clip, moved)| {
            (part, clip, moved.keys().filter(|index| origins.contains(&(part, **index))).count())
        });
        counted.filter(|(.., count)| *count > 0).collect()
    }

    pub fn clip_name(&self, part: usize, clip: usize) -> &str {
        self.parts[part].source.model.clips()[clip].name()
    }
}

impl Stage {
    pub fn animator(&mut self, level: &Level, id: NodeId) -> Option<&mut Animator> {
        self.animators.by_object.get_mut(&level.links[id].serial)
    }

    /// The index of an object's clip of that name, whose nodes follow the object's animator from now on.
    pub fn take_clip(&mut self, level: &Level, id: NodeId, name: &str) -> Result<usize> {
        if let Some(clip) = self.animator(level, id).and_then(|it| it.clips.get(name)) {
            return Ok(*clip);
        }
        let (clips, object) = (level.clips_of(id), level.links[id].serial);
        let named =
            clips.iter().rev().filter(|(part, clip, _)| composed(level.clip_name(*part, *clip)) == composed(name));
        let (part, clip, _) = *named.max_by_key(|(.., count)| *count).with_context(|| {
            let names: Vec<_> = clips.iter().take(20).map(|(part, clip, _)| level.clip_name(*part, *clip)).collect();
            format!(
                "{} has no animation '{name}'; it has: {}",
                level.label(id),
                if names.is_empty() { "none".into() } else { names.join(", ") }
            )
        })?;
        let animators = &mut self.animators;
        if !animators.by_object.contains_key(&object) {
            let model = &level.parts[part].source.model;
            let mut placement = model.place(&self.engine, &animators.unseen, Mat4::IDENTITY)?;
            // Only morph weights are kept in instances.
            model.nodes().iter().all(|node| node.weights().is_empty()).then(|| placement.remove());
            animators.by_object.insert(
                object,
                Animator { placement, part, root: None, clips: HashMap::new(), spaces: HashMap::new() },
            );
        }
        ensure!(
            animators.by_object[&object].part == part,
            "{} is playing the animations of another file",
            level.label(id)
        );
        for node in level.subtrees(&[id]) {
            let (serial, index) =
                (level.links[node].serial, level.links[node].origin.filter(|it| it.part == part).map(|it| it.index));
            let Some((index, moved)) =
                index.and_then(|index| Some((index, *level.parts[part].clips[clip].get(&index)?)))
            else {
                continue;
            };
            let before = animators.followers.get(&serial).filter(|(owner, _)| *owner == object).map(|(_, it)| it.moved);
            before.is_none().then(|| animators.release(serial));
            animators
                .followers
                .insert(serial, (object, Follower::new(level, node, index, moved.or(before.unwrap_or_default()))));
        }
        animators.by_object.entry(object).and_modify(|it| _ = it.clips.insert(name.to_owned(), clip));
        Ok(clip)
    }

    /// Holds all that clips move of an object at rest.
    pub fn rest_object(&mut self, level: &Level, id: NodeId) -> Result<()> {
        let playing = self.animator(level, id).map(|it| it.part);
        let clips = level.clips_of(id);
        let part = playing.or(clips.first().map(|(part, ..)| *part));
        for (part, clip, _) in clips.into_iter().filter(|it| Some(it.0) == part) {
            self.take_clip(level, id, level.clip_name(part, clip))?;
        }
        self.animator(level, id).into_iter().for_each(|it| (_, it.spaces) = (it.placement.stop(), HashMap::new()));
        Ok(())
    }
}
