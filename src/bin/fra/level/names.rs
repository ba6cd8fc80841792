//! Finds nodes by name and by group without visiting the others. The index is built for the first search.

use std::collections::BTreeMap;

use fra::names::composed;

use super::{Level, Node, NodeId, Serial};

type Index = BTreeMap<(String, Serial), NodeId>;

/// The nodes that are present.
#[derive(Default)]
pub(super) struct Names {
    names: Index,
    groups: Index,
}

impl Names {
    fn set(&mut self, node: &Node, serial: Serial, id: Option<NodeId>) {
        for (index, text) in [(&mut self.names, &node.name), (&mut self.groups, &node.group)] {
            let key = (composed(text).into_owned(), serial);
            match id {
                Some(id) => index.insert(key, id),
                None => index.remove(&key),
            };
        }
    }
}

fn exactly(index: &Index, text: &str) -> impl Iterator<Item = NodeId> {
    let text = composed(text).into_owned();
    index.range((text.clone(), 0)..=(text, Serial::MAX)).map(|(_, id)| *id)
}

impl Level {
    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            self.ids().for_each(|id| names.set(&self.nodes[id], self.links[id].serial, Some(id)));
            names
        })
    }

    /// To be called for a node that is new, or whose name, group or presence is not what it was `before`.
    pub(super) fn update_names(&mut self, id: NodeId, before: Option<&Node>) {
        let (Some(names), serial) = (self.names.get_mut(), self.links[id].serial) else { return };
        before.into_iter().for_each(|before| names.set(before, serial, None));
        names.set(&self.nodes[id], serial, self.nodes[id].present.then_some(id));
    }

    /// The oldest node of that name.
    pub fn named(&self, name: &str) -> Option<NodeId> {
        exactly(&self.names().names, name).next()
    }

    /// The nodes whose names start so, oldest first.
    pub fn with_prefix(&self, prefix: &str) -> Vec<NodeId> {
        let prefix = composed(prefix);
        let from = self.names().names.range((prefix.to_string(), 0)..);
        let mut ids: Vec<_> = from.take_while(|((name, _), _)| name.starts_with(&*prefix)).map(|(_, id)| *id).collect();
        ids.sort_unstable_by_key(|id| self.links[*id].serial);
        ids
    }

    /// The nodes of a group, oldest first.
    pub fn members(&self, group: &str) -> Vec<NodeId> {
        exactly(&self.names().groups, group).collect()
    }
}
