//! Undo and redo. A step holds the other state of all that it changed, and swaps it in either way.

use std::collections::BTreeMap;

use super::component::Fields;
use super::surface::Surface;
use super::{MaterialIndex, Node, NodeId};

#[derive(Default)]
pub(super) struct Step {
    pub label: String,
    /// Names the state after this step, to tell whether that is the saved one.
    pub serial: u64,
    pub nodes: BTreeMap<NodeId, Node>,
    pub surfaces: BTreeMap<MaterialIndex, Surface>,
    pub look: Option<Fields>,
}

#[derive(Default)]
pub(super) struct History {
    /// What has changed since the last commit.
    pub open: Step,
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    pub serials: u64,
    pub saved: u64,
}

impl History {
    pub fn serial(&self) -> u64 {
        self.done.last().map_or(0, |step| step.serial)
    }
}
