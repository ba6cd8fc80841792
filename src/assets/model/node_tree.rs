//! A hierarchy that the host builds and changes.

use std::cell::RefCell;
use std::iter::successors;

use glam::Mat4;

use super::Model;
use super::hierarchy::{FLAGS, Hierarchy, VISIBLE};
use crate::check;
use crate::error::{Result, ensure};

/// C has -1 for no node.
const MAX_INDICES: usize = i32::MAX as usize;

/// Nodes that can be added, moved to other parents and removed. Each inherits its parent's transform, visibility and
/// flags, as a placement's do. It is plain data, and draws nothing.
///
/// A node is an index. That of a removed node is an error, until a new node is given it.
#[derive(Clone)]
pub struct NodeTree {
    /// A question works out what changes have left open.
    hierarchy: RefCell<Hierarchy<()>>,
    vacant: Vec<u32>,
    taken: Vec<u32>,
}

impl Default for NodeTree {
    fn default() -> Self {
        Self { hierarchy: RefCell::new(Hierarchy::with_capacity(0)), vacant: Vec::new(), taken: Vec::new() }
    }
}

impl NodeTree {
    /// An empty tree.
    pub fn new() -> Self {
        Self::default()
    }

    fn existing(&self, name: &str, node: usize) -> Result<u32> {
        ensure!(self.hierarchy.borrow().contains(node), InvalidArgument, "{name} is {node}, which is not in the tree");
        Ok(node as u32)
    }

    fn node(&self, node: usize) -> Result<u32> {
        self.existing("node", node)
    }

    fn checked_parent(&self, parent: Option<usize>) -> Result<Option<u32>> {
        parent.map(|parent| self.existing("parent", parent)).transpose()
    }

    fn grow(&mut self, count: usize) -> Result<u32> {
        let hierarchy = self.hierarchy.get_mut();
        ensure!(hierarchy.entries().len() + count <= MAX_INDICES, Limit, "a tree has at most {MAX_INDICES} nodes");
        Ok(hierarchy.grow(count))
    }

    /// Adds a visible node with all flags set, as the last child of `parent` or the last root. It gets the index
    /// that was freed last, or else the lowest that was never used.
    pub fn add(&mut self, transform: Mat4, parent: Option<usize>) -> Result<usize> {
        check::finite("transform", transform.as_ref())?;
        let parent = self.checked_parent(parent)?;
        let node = self.vacant.pop().map_or_else(|| self.grow(1), Ok)?;
        self.hierarchy.get_mut().insert(node, parent, &transform, true);
        Ok(node as usize)
    }

    /// Adds a model's nodes at rest, and gives the index of its node 0. The others follow in the file's order.
    /// Those without a parent in the file get `parent`, and those outside its scene are hidden.
    pub fn add_model(&mut self, model: &Model, parent: Option<usize>) -> Result<usize> {
        let parent = self.checked_parent(parent)?;
        let first = self.grow(model.nodes().len())?;
        for index in &model.0.tree.order {
            let node = &model.nodes()[*index as usize];
            let (parent, visible) = (node.parent.map(|it| first + it).or(parent), node.visible && node.in_scene);
            self.hierarchy.get_mut().insert(first + index, parent, &node.transform(), visible);
        }
        Ok(first as usize)
    }

    /// Removes a node with its descendants.
    pub fn remove(&mut self, node: usize) -> Result<()> {
        let node = self.node(node)?;
        self.hierarchy.get_mut().remove(node, &mut self.vacant);
        Ok(())
    }

    /// None for a root.
    pub fn parent(&self, node: usize) -> Result<Option<usize>> {
        Ok(self.hierarchy.borrow()[self.node(node)?].parent().map(|parent| parent as usize))
    }

    /// Makes a node the last child of `parent`, or the last root. It keeps its transform within its parent.
    pub fn set_parent(&mut self, node: usize, parent: Option<usize>) -> Result<()> {
        let (node, parent) = (self.node(node)?, self.checked_parent(parent)?);
        let hierarchy = self.hierarchy.get_mut();
        let makes_cycle = parent == Some(node)
            || !hierarchy[node].is_leaf() && successors(parent, |it| hierarchy[*it].parent()).any(|it| it == node);
        ensure!(!makes_cycle, InvalidArgument, "parent is node {node} itself, or one of its descendants");
        hierarchy.set_parent(node, parent);
        Ok(())
    }

    /// The children of a node in their order, or without one, the roots.
    pub fn children(&self, parent: Option<usize>) -> Result<impl Iterator<Item = usize>> {
        let first = self.hierarchy.borrow().first_child(self.checked_parent(parent)?);
        Ok(successors(first, |node| self.hierarchy.borrow().next_sibling(*node)).map(|node| node as usize))
    }

    pub(crate) fn next_sibling(&self, node: usize) -> Result<Option<usize>> {
        Ok(self.hierarchy.borrow().next_sibling(self.node(node)?).map(|sibling| sibling as usize))
    }

    /// Node to parent.
    pub fn transform(&self, node: usize) -> Result<Mat4> {
        Ok(self.hierarchy.borrow()[self.node(node)?].local())
    }

    /// Moves a node within its parent, and its descendants with it. The matrix's last row is ignored.
    pub fn set_transform(&mut self, node: usize, transform: Mat4) -> Result<()> {
        check::finite("transform", transform.as_ref())?;
        let node = self.node(node)?;
        self.hierarchy.get_mut().set_local(node, &transform);
        Ok(())
    }

    /// Node to world.
    pub fn world_transform(&self, node: usize) -> Result<Mat4> {
        let node = self.node(node)?;
        Ok(self.hierarchy.borrow_mut().resolve(node).world())
    }

    fn own(&self, node: usize) -> Result<u16> {
        Ok(self.hierarchy.borrow()[self.node(node)?].own())
    }

    fn inherited(&self, node: usize) -> Result<u16> {
        let node = self.node(node)?;
        Ok(self.hierarchy.borrow_mut().resolve(node).inherited())
    }

    /// Whether a node is set to be shown.
    pub fn is_visible(&self, node: usize) -> Result<bool> {
        Ok(self.own(node)? & VISIBLE != 0)
    }

    /// Shows or hides a node, with its descendants.
    pub fn set_visible(&mut self, node: usize, visible: bool) -> Result<()> {
        let node = self.node(node)?;
        self.hierarchy.get_mut().set_visible(node, visible);
        Ok(())
    }

    /// Whether a node and all its ancestors are visible.
    pub fn is_seen(&self, node: usize) -> Result<bool> {
        Ok(self.inherited(node)? & VISIBLE != 0)
    }

    /// A node's own flags.
    pub fn flags(&self, node: usize) -> Result<u8> {
        Ok((self.own(node)? & FLAGS) as u8)
    }

    /// Sets eight switches that mean what the host likes, such as that a node is solid.
    pub fn set_flags(&mut self, node: usize, flags: u8) -> Result<()> {
        let node = self.node(node)?;
        self.hierarchy.get_mut().set_own(node, FLAGS, flags.into());
        Ok(())
    }

    /// The flags that a node and all its ancestors have.
    pub fn inherited_flags(&self, node: usize) -> Result<u8> {
        Ok((self.inherited(node)? & FLAGS) as u8)
    }

    /// The nodes whose world transform, inherited flags or being seen may have changed since the last call, each
    /// once. Adding or removing a node is no such change.
    pub fn take_changes(&mut self) -> impl ExactSizeIterator<Item = usize> {
        self.take_changed_indices().iter().map(|node| *node as usize)
    }

    pub(crate) fn take_changed_indices(&mut self) -> &[u32] {
        let hierarchy = self.hierarchy.get_mut();
        self.taken.clear();
        self.taken.extend(hierarchy.changes().iter().filter(|node| hierarchy.contains(**node as usize)));
        hierarchy.truncate_changes(0);
        &self.taken
    }
}
