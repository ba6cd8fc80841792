//! Makes the document no larger than it has to be: what was added twice is there once, and what only deleted
//! objects used is gone.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::{Map, Value};

use super::lists::{BUFFERS, IMAGES, LISTS, List, MATERIALS, RANGES, VIEWS, range_of};
use super::merge::Document;
use crate::level::json;

impl Document<'_> {
    pub fn trim(&mut self) {
        // Also first, so that a file is compared as the earlier save of it has left it.
        self.drop_unused_items();
        if !self.added.is_empty() {
            self.share_equal_items();
            self.drop_unused_items();
        }
    }

    /// Points at an earlier item in place of each added one that equals it.
    fn share_equal_items(&mut self) {
        // Backwards, so that what two items point at has become the same before they are compared.
        for (number, list) in LISTS.iter().enumerate().rev().filter(|(_, list)| list.path != BUFFERS) {
            // A shape has a material of its own, and an unknown extension may animate one of the scene's.
            let is_material = list.path == MATERIALS;
            let added = self.added.iter().filter(|added| !(is_material && added.is_built_in));
            let added: Vec<_> = added.map(|added| added.ranges[number].clone()).collect();
            let scene = 0..if is_material && self.is_opaque { 0 } else { self.pinned[number].len() };
            let earlier = self.earlier_equals(list, scene, &added);
            if !earlier.is_empty() {
                list.renumber(&mut self.root, |index| earlier.get(&index).copied().unwrap_or(index));
            }
        }
    }

    fn earlier_equals(&self, list: &List, scene: Range<usize>, added: &[Range<usize>]) -> HashMap<usize, usize> {
        let describe = |index: usize| description(list, &list.items(&self.root)[index]);
        let wanted: HashSet<_> = added.iter().cloned().flatten().map(describe).collect();
        let (mut firsts, mut earlier) = (HashMap::<_, Vec<usize>>::new(), HashMap::new());
        let animated = list.animated(&self.root);
        for file in [scene].iter().chain(added).filter(|_| !wanted.is_empty()) {
            // Equal items of one file stay apart: its second is matched with the second that has been seen.
            let mut seen = HashMap::<usize, usize>::new();
            for index in file.clone().filter(|index| !animated.contains(index)) {
                let Some(description) = wanted.get(&describe(index)) else { continue };
                let Some(bytes) = self.contents(list, index) else { continue };
                let equals = firsts.entry((description, bytes)).or_default();
                let rank = seen.entry(equals.first().copied().unwrap_or(index)).or_default();
                match equals.get(*rank) {
                    Some(first) => _ = earlier.insert(index, *first),
                    None => equals.push(index),
                }
                *rank += 1;
            }
        }
        earlier
    }

    /// The bytes that an item stands for. None if they are not to be had, and then it equals nothing.
    fn contents(&self, list: &List, index: usize) -> Option<&[u8]> {
        let item = &list.items(&self.root)[index];
        match list.path {
            IMAGES => self.images[index].bytes.or_else(|| self.view(json::index(&item["bufferView"])?)),
            VIEWS => self.view(index),
            _ => Some(&[]),
        }
    }

    /// A buffer view's bytes, still compressed.
    fn view(&self, index: usize) -> Option<&[u8]> {
        let (buffer, range) = ranges(&self.root["bufferViews"][index]).last()?;
        self.buffers.get(buffer)?.bytes?.get(range)
    }

    /// Removes the items that nothing points at any more.
    fn drop_unused_items(&mut self) {
        for (number, (list, pinned)) in LISTS.iter().zip(&mut self.pinned).enumerate() {
            let mut stays = list.in_use(&mut self.root);
            stays.iter_mut().zip(&*pinned).for_each(|(stays, is_pinned)| *stays |= is_pinned);
            if !stays.contains(&false) {
                continue;
            }
            // For each index, and for the list's end, how many items before it stay.
            let mut numbers = vec![0];
            stays.iter().for_each(|stays| numbers.push(numbers[numbers.len() - 1] + usize::from(*stays)));
            list.renumber(&mut self.root, |index| if index < stays.len() { numbers[index] } else { index });
            for range in self.added.iter_mut().map(|added| &mut added.ranges[number]) {
                *range = numbers[range.start]..numbers[range.end];
            }
            retain(pinned, &stays);
            let mut items = json::take_items(&mut self.root, list.path);
            match list.path {
                BUFFERS => retain(&mut self.buffers, &stays),
                IMAGES => retain(&mut self.images, &stays),
                VIEWS => {
                    let gone = items.iter().zip(&stays).filter(|(_, stays)| !**stays);
                    for (buffer, _) in gone.flat_map(|(view, _)| ranges(view)) {
                        self.buffers.get_mut(buffer).into_iter().for_each(|data| data.stored.has_gaps = true);
                    }
                }
                _ => {}
            }
            retain(&mut items, &stays);
            json::set_items(&mut self.root, list.path, items);
        }
    }
}

fn retain<T>(items: &mut Vec<T>, stays: &[bool]) {
    let mut stays = stays.iter();
    items.retain(|_| stays.next() == Some(&true));
}

/// The parts of buffers that a view names.
pub fn ranges(view: &Value) -> impl Iterator<Item = (usize, Range<usize>)> {
    RANGES.into_iter().filter_map(|path| range_of(path.iter().fold(view, |value, key| &value[key])))
}

/// An item's JSON, less where its bytes are stored.
fn description(list: &List, item: &Value) -> String {
    match list.path {
        IMAGES => {
            let fields = item.as_object().into_iter().flatten();
            let rest = fields.filter(|(key, _)| !["uri", "bufferView", "mimeType"].contains(&key.as_str()));
            Value::from(rest.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>()).to_string()
        }
        VIEWS => {
            let mut view = item.clone();
            for (path, key) in RANGES.into_iter().flat_map(|path| [(path, "buffer"), (path, "byteOffset")]) {
                json::remove(&mut view, &[path, &[key]].concat());
            }
            view.to_string()
        }
        _ => item.to_string(),
    }
}
