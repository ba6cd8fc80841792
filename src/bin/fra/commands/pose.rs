//! A scene at one moment of its animation.

use std::collections::HashSet;

use anyhow::Result;
use fra::{Model, Placement};
use serde::Deserialize;

use crate::level::channel;
use crate::setup;

#[derive(Deserialize)]
struct Document {
    animations: Vec<Animation>,
}

#[derive(Deserialize)]
struct Animation {
    channels: Vec<Channel>,
}

#[derive(Deserialize)]
struct Channel {
    target: serde_json::Value,
}

/// The clips after the first that share no node with an earlier one, with their nodes. Exporters write a clip
/// for each object that moves, and those belong together, unlike a character's walk and run.
fn companion_clips(model: &Model) -> Vec<(usize, Vec<usize>)> {
    let animations = serde_json::from_str(model.json()).map_or(Vec::new(), |document: Document| document.animations);
    let (mut taken, mut clips) = (HashSet::<usize>::new(), Vec::new());
    for (clip, animation) in animations.iter().enumerate() {
        let nodes: Vec<_> = animation
            .channels
            .iter()
            .filter_map(|it| channel::node(&it.target).map(|(node, _)| node))
            .filter(|node| *node < model.nodes().len())
            .collect();
        let is_free = !nodes.iter().any(|node| taken.contains(node));
        taken.extend(&nodes);
        if is_free && clip > 0 {
            clips.push((clip, nodes));
        }
    }
    clips
}

fn seek(placement: &mut Placement, clip: usize, time: f32) -> Result<()> {
    // A clip's last moment is its last key, and only later ones wrap.
    placement.play(clip, time > placement.model().clips()[clip].duration())?;
    Ok(placement.seek(time)?)
}

/// Poses the placement at `time` of the clip that `wanted` names, or else of the first clip and its companions.
pub fn at(placement: &mut Placement, wanted: Option<&str>, time: f32) -> Result<()> {
    let model = placement.model().clone();
    if let Some(wanted) = wanted {
        let names = model.clips().iter().map(|clip| clip.name());
        return seek(placement, setup::choose(&model, "animation", wanted, model.find_clip(wanted), names)?, time);
    }
    if model.clips().is_empty() {
        return Ok(());
    }
    // A placement plays one clip at a time, so the others' poses are noted and put back afterwards.
    let (mut nodes, mut transforms) = (Vec::new(), Vec::new());
    for (clip, moved) in companion_clips(&model) {
        seek(placement, clip, time)?;
        for node in moved {
            nodes.push(node);
            transforms.push(placement.node_transform(node)?.to_cols_array());
        }
    }
    seek(placement, 0, time)?;
    Ok(placement.set_node_transforms(&nodes, &transforms)?)
}
