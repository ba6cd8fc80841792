//! Which places in a level's lists may be reused, and which are free.

use std::collections::HashMap;

use super::{NodeId, Serial};

#[derive(Default)]
pub(super) struct Pool {
    /// Those that were made since the last commit, and come from no file.
    pub fresh: Vec<usize>,
    pub free: Vec<usize>,
}

impl Pool {
    pub fn add<T>(&mut self, list: &mut Vec<T>, item: T) -> usize {
        let index = self.free.pop().unwrap_or(list.len());
        put(list, index, item);
        self.fresh.push(index);
        index
    }

    /// Frees the fresh ones that are out of use, and gives them.
    pub fn sweep(&mut self, is_used: impl Fn(usize) -> bool) -> Vec<usize> {
        let unused: Vec<_> = self.fresh.extract_if(.., |index| !is_used(*index)).collect();
        self.free.extend(unused.iter().rev());
        unused
    }
}

pub fn put<T>(list: &mut Vec<T>, index: usize, item: T) {
    match list.get_mut(index) {
        Some(old) => *old = item,
        None => list.push(item),
    }
}

#[derive(Default)]
pub(super) struct Slots {
    /// As a pool's. The tree knows which ids are free.
    pub fresh_nodes: Vec<NodeId>,
    pub materials: Pool,
    pub skins: Pool,
    pub made_since_sweep: usize,
    pub serials: Serial,
    /// The nodes whose serial is not their id.
    pub by_serial: HashMap<Serial, NodeId>,
}
