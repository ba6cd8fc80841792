//! What an animation's channel changes, by its `target`.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::json;

pub const POINTER: &[&str] = &["extensions", "KHR_animation_pointer", "pointer"];

pub fn pointer(target: &Value) -> Option<&str> {
    POINTER.iter().fold(target, |value, key| &value[key]).as_str()
}

/// The index of its item in the list at `path`, and the rest of its pointer.
pub fn item<'a>(target: &'a Value, path: &[&str]) -> Option<(usize, &'a str)> {
    let rest = path.iter().try_fold(pointer(target)?, |rest, key| rest.strip_prefix('/')?.strip_prefix(key))?;
    let (index, rest) = rest.strip_prefix('/')?.split_once('/')?;
    Some((index.parse().ok()?, rest))
}

/// Replaces that index with what `new` makes of it.
pub fn renumber(target: &mut Value, path: &[&str], new: impl FnOnce(usize) -> usize) {
    if let Some((index, rest)) = item(target, path) {
        *json::entry(target, POINTER) = format!("/{}/{}/{rest}", path.join("/"), new(index)).into();
    }
}

/// Its node and that one's property, with or without a pointer.
pub fn node(target: &Value) -> Option<(usize, &str)> {
    item(target, &["nodes"]).or_else(|| json::index(&target["node"]).zip(target["path"].as_str()))
}

/// What a clip changes of a node.
#[derive(Clone, Copy, Default)]
pub struct Moved {
    pub translation: bool,
    pub rotation: bool,
    pub scale: bool,
    pub weights: bool,
}

impl Moved {
    pub fn or(self, other: Self) -> Self {
        Self {
            translation: self.translation || other.translation,
            rotation: self.rotation || other.rotation,
            scale: self.scale || other.scale,
            weights: self.weights || other.weights,
        }
    }
}

/// The nodes that a clip changes, by their indices.
pub type ClipNodes = BTreeMap<usize, Moved>;

/// Those of each of a file's `animations`.
pub fn clip_nodes(animations: &Value, node_count: usize) -> Vec<ClipNodes> {
    let of_clip = |animation: &Value| {
        let mut nodes = ClipNodes::new();
        let targets = json::items(&animation["channels"]).iter().filter_map(|channel| node(&channel["target"]));
        for (index, property) in targets.filter(|(index, _)| *index < node_count) {
            let moved = nodes.entry(index).or_default();
            match property {
                "translation" => moved.translation = true,
                "rotation" => moved.rotation = true,
                "scale" => moved.scale = true,
                other => moved.weights |= other.starts_with("weights"),
            }
        }
        nodes
    };
    json::items(animations).iter().map(of_clip).collect()
}

/// The clips after the first that share no node with an earlier one. Exporters write a clip for each object that moves,
/// and those belong together, unlike a character's walk and run.
pub fn companions(clips: &[ClipNodes]) -> impl Iterator<Item = usize> {
    let mut taken = HashSet::<usize>::new();
    (0..clips.len()).filter(move |clip| {
        let is_free = !clips[*clip].keys().any(|node| taken.contains(node));
        taken.extend(clips[*clip].keys());
        is_free && *clip > 0
    })
}
