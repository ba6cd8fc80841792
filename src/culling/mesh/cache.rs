//! Keeps triangles that are submitted directly, so that those which come again are prepared only once.
//!
//! A mesh is recognized by its whole contents, never by its address.

use std::collections::HashMap;
use std::hash::BuildHasher;

use glam::Vec3;

use super::prepare::{Faces, Workshop};

/// When meshes that the last frame did not use have more vertices and indices than this, they are dropped.
const MOST_IDLE_ELEMENTS: usize = 1 << 20;

/// The vertex count, the index count, and a digest: of a few vertices, or of everything if another mesh has that.
type Key = (usize, usize, u64);

#[derive(Default)]
struct Slot {
    key: Key,
    vertices: Vec<Vec3>,
    indices: Vec<u32>,
    faces: Faces,
    prepared: bool,
    last_frame: u64,
}

#[derive(Default)]
pub(in crate::culling) struct MeshCache {
    slots: Vec<Slot>,
    by_key: HashMap<Key, usize>,
    /// The counts, last frame and index of each slot that this frame had not used when it first needed one, in order.
    spare: Vec<((usize, usize), u64, usize)>,
    /// At the first entry of `spare` with some counts: how many of those have been looked at. Empty until it is filled.
    spare_passed: Vec<usize>,
    frame: u64,
    workshop: Workshop,
}

fn key_of(vertices: &[Vec3], indices: &[u32]) -> Key {
    let sample = vertices.iter().step_by(vertices.len() / 4 + 1).flat_map(Vec3::to_array);
    let digest = sample.fold(0u64, |digest, value| digest.rotate_left(13) ^ u64::from(value.to_bits()));
    (vertices.len(), indices.len(), digest)
}

impl MeshCache {
    pub fn next_frame(&mut self) {
        let idle = self.slots.iter().filter(|slot| slot.last_frame < self.frame);
        if idle.map(|slot| slot.vertices.len() + slot.indices.len()).sum::<usize>() > MOST_IDLE_ELEMENTS {
            self.slots.retain(|slot| slot.last_frame == self.frame);
            self.by_key.clear();
            self.by_key.extend(self.slots.iter().map(|slot| slot.key).zip(0..));
        }
        self.spare_passed.clear();
        self.frame += 1;
    }

    /// The slot that holds this mesh until the frame ends. The mesh must have been checked.
    pub fn keep(&mut self, vertices: &[Vec3], indices: &[u32]) -> usize {
        let bytes = bytemuck::cast_slice::<Vec3, u8>;
        let holds = |index: &usize| {
            bytes(&self.slots[*index].vertices) == bytes(vertices) && self.slots[*index].indices == indices
        };
        let mut key = key_of(vertices, indices);
        let mut found = self.by_key.get(&key).copied();
        if found.take_if(|index| !holds(index)).is_some() {
            key.2 = self.by_key.hasher().hash_one((bytes(vertices), indices));
            found = self.by_key.get(&key).copied().filter(holds);
        }
        let index = found.unwrap_or_else(|| self.store(key, vertices, indices));
        self.slots[index].last_frame = self.frame;
        index
    }

    /// The slot with these counts that has been idle the longest.
    fn take_spare(&mut self, counts: (usize, usize)) -> Option<usize> {
        if self.spare_passed.is_empty() {
            let idle = self.slots.iter().zip(0..).filter(|(slot, _)| slot.last_frame < self.frame);
            self.spare.clear();
            self.spare.extend(idle.map(|(slot, index)| ((slot.key.0, slot.key.1), slot.last_frame, index)));
            self.spare.sort_unstable();
            self.spare_passed.resize(self.spare.len() + 1, 0);
        }
        let first = self.spare.partition_point(|entry| entry.0 < counts);
        self.spare.get(first).filter(|entry| entry.0 == counts)?;
        let passed = &mut self.spare_passed[first];
        let alike = self.spare[first + *passed..].iter().take_while(|entry| entry.0 == counts);
        alike.inspect(|_| *passed += 1).map(|entry| entry.2).find(|index| self.slots[*index].last_frame < self.frame)
    }

    /// A mesh that moves takes over the memory of its last pose, which has the same counts.
    fn store(&mut self, key: Key, vertices: &[Vec3], indices: &[u32]) -> usize {
        let index = self.take_spare((key.0, key.1)).unwrap_or_else(|| {
            self.slots.push(Slot::default());
            // With this much room, frames that add no slot allocate nothing.
            let count = self.slots.len();
            self.by_key.reserve(count + 2);
            self.spare.reserve(count - self.spare.len());
            self.spare_passed.reserve(count + 1 - self.spare_passed.len());
            count - 1
        });
        let slot = &mut self.slots[index];
        if self.by_key.get(&slot.key) == Some(&index) {
            self.by_key.remove(&slot.key);
        }
        self.by_key.insert(key, index);
        vertices.clone_into(&mut slot.vertices);
        indices.clone_into(&mut slot.indices);
        slot.faces.reserve(indices.len() / 3);
        (slot.key, slot.prepared) = (key, false);
        index
    }

    /// Prepares a mesh when it is first drawn, which a hidden one never is.
    pub fn faces(&mut self, slot: usize) -> &Faces {
        let slot = &mut self.slots[slot];
        if !std::mem::replace(&mut slot.prepared, true) {
            self.workshop.prepare(&slot.vertices, &slot.indices, &mut slot.faces);
        }
        &slot.faces
    }
}
