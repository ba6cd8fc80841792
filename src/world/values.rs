//! Instances' own tints, emissions and data on the GPU. A scene that has none pays nothing for them.

use crate::error::Result;
use crate::gpu::shaders::{InstanceValues, ScatterValuesPush, ValuesChange, WORLD_SCATTER_VALUES_COMP};
use crate::gpu::{Address, Buffer, Memory};
use crate::graph::Graph;
use crate::scene::instances::Values;

#[derive(Default)]
pub(super) struct OwnValues {
    changes: Vec<ValuesChange>,
    /// By slot, as far as any has had values: its place in `changes`, if that entry is this slot's.
    places: Vec<u32>,
    buffer: Option<Buffer>,
}

impl OwnValues {
    pub fn set(&mut self, slot: u32, &Values { tint, data, emission }: &Values) {
        let change = ValuesChange { values: InstanceValues { tint, data: bytemuck::cast(data), emission }, slot };
        self.places.resize(self.places.len().max(slot as usize + 1), 0);
        let place = &mut self.places[slot as usize];
        match self.changes.get_mut(*place as usize).filter(|earlier| earlier.slot == slot) {
            Some(earlier) => *earlier = change,
            None => {
                *place = self.changes.len() as u32;
                self.changes.push(change);
            }
        }
    }

    pub fn prepare(&mut self, graph: &mut Graph) -> Result<Address> {
        let bytes = self.places.len().max(1) * size_of::<InstanceValues>();
        if self.buffer.as_ref().is_none_or(|buffer| buffer.size() < bytes) {
            let new = Buffer::new(graph.gpu, "instances' values", bytes + bytes / 2, Memory::Device)?;
            self.buffer.iter().for_each(|old| graph.copy(old, 0, &new, 0, old.size()));
            self.buffer = Some(new);
            graph.follow_pointers();
        }
        let buffer = self.buffer.as_ref().expect("just made");
        if !self.changes.is_empty() {
            let push = ScatterValuesPush {
                changes: graph.share(&self.changes)?,
                values: graph.write(buffer),
                count: self.changes.len() as u32,
            };
            graph.dispatch_items(WORLD_SCATTER_VALUES_COMP, &push, push.count)?;
            graph.follow_pointers();
            self.changes.clear();
        }
        Ok(buffer.address())
    }
}
