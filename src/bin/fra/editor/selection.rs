//! What is selected, and what follows from that. It is worked out once, not every frame.

use std::cell::Cell;
use std::collections::{BTreeSet, HashMap};

use crate::level::{Level, MaterialIndex, NodeId};

#[derive(Default)]
pub struct Selection {
    /// Sorted.
    pub nodes: Vec<NodeId>,
    /// Set if it was selected by a group's header.
    pub group: Option<String>,
    /// Those that lie under none of the others, and so are the ones to move.
    pub tops: Vec<NodeId>,
    /// With all that is under them.
    pub all: Vec<NodeId>,
    pub lamps: Vec<NodeId>,
    /// The materials of `all`, with the number of other nodes that share each.
    pub materials: Vec<(MaterialIndex, usize)>,
    /// Which of one node's materials the properties show.
    pub slot: Cell<usize>,
}

impl Selection {
    pub fn new(level: &Level, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let nodes = Vec::from_iter(nodes.into_iter().filter(|id| level.contains(*id)).collect::<BTreeSet<_>>());
        let (tops, mut all) = (level.topmost(&nodes), level.subtrees(&nodes));
        let (mut materials, mut slots) = (Vec::new(), HashMap::new());
        for material in all.iter().flat_map(|id| &level.node(*id).materials) {
            if *slots.entry(*material).or_insert(materials.len()) == materials.len() {
                materials.push((*material, 0));
            }
        }
        all.sort_unstable();
        for other in level.ids().take_while(|_| !slots.is_empty()).filter(|id| all.binary_search(id).is_err()) {
            level
                .node(other)
                .materials
                .iter()
                .filter_map(|material| slots.get(material))
                .for_each(|slot| materials[*slot].1 += 1);
        }
        let lamps = all.iter().copied().filter(|id| level.node(*id).lamp.is_some()).collect();
        Self { nodes, group: None, tops, all, lamps, materials, slot: Cell::new(0) }
    }

    pub fn of_group(level: &Level, group: &str) -> Self {
        let selection = Self::new(level, level.names().members(group));
        Self { group: selection.nodes.first().map(|_| group.to_owned()), ..selection }
    }

    /// The same nodes after the level has changed.
    pub fn refreshed(&self, level: &Level) -> Self {
        let selection = Self::new(level, self.nodes.iter().copied());
        let group = self.group.as_ref().and(selection.nodes.first()).map(|first| &level.node(*first).group);
        let slot = self.slot.get().min(selection.materials.len().saturating_sub(1));
        Self { group: group.filter(|group| !group.is_empty()).cloned(), slot: Cell::new(slot), ..selection }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.nodes.binary_search(&id).is_ok()
    }

    /// What messages call it.
    pub fn label(&self, level: &Level) -> String {
        match (&self.group, &self.nodes[..]) {
            (Some(group), _) => format!("group {group}"),
            (None, [only]) => level.label(*only).into_owned(),
            (None, nodes) => format!("{} objects", nodes.len()),
        }
    }
}
