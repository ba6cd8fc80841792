//! What an animation's channel changes, by its `target`.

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
