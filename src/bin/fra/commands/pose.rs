//! A scene at one moment of its animation.

use anyhow::Result;
use fra::Placement;
use serde::Deserialize;

use crate::level::channel;
use crate::setup;

#[derive(Deserialize)]
struct Document {
    animations: serde_json::Value,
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
    let clips = channel::clip_nodes(&serde_json::from_str::<Document>(model.json())?.animations, model.nodes().len());
    for clip in channel::companions(&clips) {
        seek(placement, clip, time)?;
        for node in clips[clip].keys().copied() {
            nodes.push(node);
            transforms.push(placement.node_transform(node)?.to_cols_array());
        }
    }
    seek(placement, 0, time)?;
    Ok(placement.set_node_transforms(&nodes, &transforms)?)
}
