//! Keeps triangles that are submitted directly, so that those which come again are prepared only once.
//!
//! A mesh is recognized by its whole contents, never by its address.

use glam::Vec3;

use super::prepare::{Faces, Workshop};

/// When meshes that the last frame did not use have more vertices and indices than this, they are dropped.
const MOST_IDLE_ELEMENTS: usize = 1 << 20;

/// The vertex count, the index count, and a digest of a few vertices.
type Key = (usize, usize, u64);

#[derive(Default)]
struct Slot {
    vertices: Vec<Vec3>,
    indices: Vec<u32>,
    faces: Faces,
    prepared: bool,
    last_frame: u64,
}

#[derive(Default)]
pub(in crate::culling) struct MeshCache {
    slots: Vec<Slot>,
    /// Every slot, in the order of its key.
    order: Vec<(Key, usize)>,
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
            self.order.clear();
            self.order.extend(self.slots.iter().map(|slot| key_of(&slot.vertices, &slot.indices)).zip(0..));
            self.order.sort_unstable();
        }
        self.frame += 1;
    }

    /// The slot that holds this mesh until the frame ends. The mesh must have been checked.
    pub fn keep(&mut self, vertices: &[Vec3], indices: &[u32]) -> usize {
        let key = key_of(vertices, indices);
        let bytes = bytemuck::cast_slice::<Vec3, u8>;
        let holds = |slot: &Slot| bytes(&slot.vertices) == bytes(vertices) && slot.indices == indices;
        let mut alike = self.order[self.position_of(key)..].iter().take_while(|entry| entry.0 == key);
        let found = alike.find(|entry| holds(&self.slots[entry.1])).map(|entry| entry.1);
        let index = found.unwrap_or_else(|| self.store(key, vertices, indices));
        self.slots[index].last_frame = self.frame;
        index
    }

    fn position_of(&self, key: Key) -> usize {
        self.order.partition_point(|entry| entry.0 < key)
    }

    /// A mesh that moves takes over the memory of its last pose, which has the same counts.
    fn store(&mut self, key: Key, vertices: &[Vec3], indices: &[u32]) -> usize {
        let same_counts = self.position_of((key.0, key.1, 0))..self.position_of((key.0, key.1 + 1, 0));
        let last_frame = |position: &usize| self.slots[self.order[*position].1].last_frame;
        let index = match same_counts.min_by_key(last_frame).filter(|oldest| last_frame(oldest) < self.frame) {
            Some(oldest) => self.order.remove(oldest).1,
            None => {
                self.slots.push(Slot::default());
                self.slots.len() - 1
            }
        };
        self.order.insert(self.position_of(key), (key, index));
        let slot = &mut self.slots[index];
        vertices.clone_into(&mut slot.vertices);
        indices.clone_into(&mut slot.indices);
        slot.faces.reserve(indices.len() / 3);
        slot.prepared = false;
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
