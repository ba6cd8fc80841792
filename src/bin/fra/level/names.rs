//! Finds nodes by name and by group without visiting the others.

use std::collections::BTreeMap;

use fra::names::composed;

use super::{Node, NodeId, Serial};

type Index = BTreeMap<(String, Serial), NodeId>;

/// The nodes that are present. Each search gives the oldest first.
#[derive(Default)]
pub struct Names {
    names: Index,
    groups: Index,
}

impl Names {
    /// Lists a node under `id`, or with none, takes it out.
    pub(super) fn set(&mut self, node: &Node, serial: Serial, id: Option<NodeId>) {
        for (index, text) in [(&mut self.names, &node.name), (&mut self.groups, &node.group)] {
            let key = (composed(text).into_owned(), serial);
            match id {
                Some(id) => index.insert(key, id),
                None => index.remove(&key),
            };
        }
    }

    pub fn named(&self, name: &str) -> Option<NodeId> {
        exactly(&self.names, name).next()
    }

    pub fn with_prefix(&self, prefix: &str) -> Vec<NodeId> {
        let prefix = composed(prefix);
        let found = self.names.range((prefix.to_string(), 0)..).take_while(|((name, _), _)| name.starts_with(&*prefix));
        found.map(|((_, serial), id)| (*serial, *id)).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    pub fn members(&self, group: &str) -> Vec<NodeId> {
        exactly(&self.groups, group).collect()
    }
}

fn exactly(index: &Index, text: &str) -> impl Iterator<Item = NodeId> {
    let text = composed(text).into_owned();
    index.range((text.clone(), 0)..=(text, Serial::MAX)).map(|(_, id)| *id)
}
