//! F3's list of groups, lights and objects. It is rebuilt only when it changes, and drawn a page at a time.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use fra::names::folded;

use super::field::Field;
use crate::level::{Level, NodeId};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Group(Rc<str>),
    Lights,
    Objects,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Header(Section),
    Node(NodeId),
}

#[derive(Clone)]
pub struct Row {
    pub item: Item,
    /// 0 for a header.
    pub depth: usize,
    /// For a header, the nodes under it, and for a node, its children.
    pub count: usize,
}

#[derive(Default)]
pub struct Hierarchy {
    pub rows: Vec<Row>,
    pub cursor: usize,
    /// The first row that is drawn, and how many fit.
    pub top: usize,
    pub page: usize,
    pub filter: Field,
    pub is_typing: bool,
    /// The nodes that pass the filter.
    pub shown_count: usize,
    folded: HashSet<Item>,
    /// The level's revision and the filter that the rows are for.
    built: Option<(u64, String)>,
}

impl Hierarchy {
    pub fn item(&self) -> Option<&Item> {
        self.rows.get(self.cursor).map(|row| &row.item)
    }

    pub fn is_folded(&self, item: &Item) -> bool {
        self.filter.text.is_empty() && self.folded.contains(item)
    }

    pub fn move_by(&mut self, rows: isize) {
        self.cursor = self.cursor.saturating_add_signed(rows).min(self.rows.len().saturating_sub(1));
    }

    /// Folds the row, or else goes to the one that it is under.
    pub fn fold(&mut self) {
        let Some(row) = self.rows.get(self.cursor) else { return };
        if row.count > 0 && self.filter.text.is_empty() && self.folded.insert(row.item.clone()) {
            self.invalidate();
        } else if let Some(above) = self.rows[..self.cursor].iter().rposition(|above| above.depth < row.depth) {
            self.cursor = above;
        }
    }

    pub fn unfold(&mut self) {
        if self.item().cloned().is_some_and(|item| self.folded.remove(&item)) {
            self.invalidate();
        }
    }

    /// For another level, whose ids mean other nodes.
    pub fn forget_rows(&mut self) {
        self.rows.clear();
        self.folded.retain(|item| matches!(item, Item::Header(_)));
        self.invalidate();
    }

    fn invalidate(&mut self) {
        self.built = Some((u64::MAX, self.filter.text.clone()));
    }

    /// Puts the cursor on an item, if it has a row.
    pub fn reveal(&mut self, level: &Level, item: &Item) {
        self.refresh(level);
        self.cursor = self.rows.iter().position(|row| row.item == *item).unwrap_or(self.cursor);
    }

    pub fn refresh(&mut self, level: &Level) {
        let wanted = (level.outline_revision(), &self.filter.text);
        if self.built.as_ref().is_some_and(|(revision, filter)| (*revision, filter) == wanted) {
            return;
        }
        let is_new_filter = self.built.as_ref().is_none_or(|(_, filter)| filter != wanted.1);
        self.built = Some((wanted.0, wanted.1.clone()));
        let (before, needle) = (self.item().cloned(), folded(&self.filter.text));
        let matches = |name: &str| needle.is_empty() || folded(name).contains(&needle);
        self.build(level, matches);

        let is_match = |row: &Row| match &row.item {
            Item::Header(Section::Group(name)) => matches(name),
            Item::Header(_) => false,
            Item::Node(id) => matches(&level.label(*id)),
        };
        let found = match is_new_filter && !needle.is_empty() {
            true => self.rows.iter().position(is_match),
            false => self.rows.iter().position(|row| Some(&row.item) == before.as_ref()),
        };
        self.cursor = found.unwrap_or(self.cursor);
        self.move_by(0);
    }

    /// A node is listed under its parent, unless it is a light or of another group.
    fn build(&mut self, level: &Level, matches: impl Fn(&str) -> bool) {
        let is_filtered = !self.filter.text.is_empty();
        let mut sections = BTreeMap::<Section, (usize, Vec<Row>)>::new();
        let present = |parent| {
            let mut children: Vec<_> = level.children(parent).filter(|id| level.contains(*id)).collect();
            children.reverse();
            children
        };
        let mut pending: Vec<_> = present(None).into_iter().map(|id| (id, Section::Objects, 1, false)).collect();
        while let Some((id, inherited, depth, is_hidden)) = pending.pop() {
            let node = level.node(id);
            let section = match &inherited {
                Section::Group(name) if node.group.is_empty() || node.group == **name => inherited.clone(),
                _ if !node.group.is_empty() => Section::Group(node.group.as_str().into()),
                _ if node.lamp.is_some() => Section::Lights,
                _ => inherited.clone(),
            };
            let (depth, is_hidden) = if section == inherited && !is_filtered { (depth, is_hidden) } else { (1, false) };
            let (item, children) = (Item::Node(id), present(Some(id)));
            let hides_children = is_hidden || !children.is_empty() && self.is_folded(&item);
            if !is_filtered || matches(&level.label(id)) || matches!(&section, Section::Group(name) if matches(name)) {
                let (count, rows) = sections.entry(section.clone()).or_default();
                *count += 1;
                rows.extend((!is_hidden).then_some(Row {
                    item,
                    depth,
                    count: if is_filtered { 0 } else { children.len() },
                }));
            }
            pending.extend(children.into_iter().map(|child| (child, section.clone(), depth + 1, hides_children)));
        }

        self.rows.clear();
        self.shown_count = 0;
        for (section, (count, rows)) in sections {
            let item = Item::Header(section);
            let is_open = !self.is_folded(&item);
            self.rows.push(Row { item, depth: 0, count });
            self.rows.extend(rows.into_iter().filter(|_| is_open));
            self.shown_count += count;
        }
    }
}
