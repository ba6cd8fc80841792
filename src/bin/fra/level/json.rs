//! Small steps through a glTF file's JSON that leave everything else as it is.

use serde_json::{Map, Value};

/// A number with the digits that an `f32` needs, and no more: 0.1, not 0.10000000149.
pub fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

pub fn float(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |value| value as f32)
}

pub fn floats<const N: usize>(value: &Value, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|index| float(&value[index], default[index]))
}

pub fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|value| value as usize)
}

/// The items of an array, or none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn find_mut<'a>(value: &'a mut Value, path: &[&str]) -> Option<&'a mut Value> {
    path.iter().try_fold(value, |value, key| value.get_mut(key))
}

/// The items of the array at `path`, or none if there is no such array.
pub fn items_mut<'a>(value: &'a mut Value, path: &[&str]) -> &'a mut [Value] {
    find_mut(value, path).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// The place at `path`, made if it is missing. Extras may be of any type, so what stands in the way is
/// kept under the key `value`.
pub fn entry<'a>(value: &'a mut Value, path: &[&str]) -> &'a mut Value {
    path.iter().fold(value, |value, key| {
        if !value.is_object() && !value.is_null() {
            *value = Map::from_iter([("value".to_owned(), value.take())]).into();
        }
        &mut value[key]
    })
}

/// Removes the key at `path`, and the objects around it that this leaves empty.
pub fn remove(value: &mut Value, path: &[&str]) -> Option<Value> {
    let (object, (key, rest)) = (value.as_object_mut()?, path.split_first()?);
    if rest.is_empty() {
        return object.shift_remove(*key);
    }
    let inner = object.get_mut(*key)?;
    let removed = remove(inner, rest)?;
    if inner.as_object().is_some_and(Map::is_empty) {
        object.shift_remove(*key);
    }
    Some(removed)
}

/// Takes the items of the array at `path`, and keeps its place among the keys for [`set_items`].
pub fn take_items(value: &mut Value, path: &[&str]) -> Vec<Value> {
    find_mut(value, path).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default()
}

/// glTF allows no empty arrays, so with no items the key goes.
pub fn set_items(value: &mut Value, path: &[&str], items: Vec<Value>) {
    if items.is_empty() {
        remove(value, path);
    } else {
        *entry(value, path) = items.into();
    }
}

/// Appends to the array at `path`, and gives the new item's index.
pub fn push(value: &mut Value, path: &[&str], item: Value) -> usize {
    let mut items = take_items(value, path);
    items.push(item);
    let last = items.len() - 1;
    set_items(value, path, items);
    last
}

/// Lists an extension in `extensionsUsed` or `extensionsRequired`.
pub fn declare(root: &mut Value, list: &str, extension: &str) {
    if !items(&root[list]).iter().any(|name| name == extension) {
        push(root, &[list], extension.into());
    }
}
