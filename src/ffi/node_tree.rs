//! Trees of nodes that the host builds and changes.

use std::mem::MaybeUninit;

use super::model_info::or_none;
use super::support::*;
use crate::check;
use crate::error::{Result, Status};
use crate::{Model, NodeTree};

fn optional(parent: i32) -> Result<Option<usize>> {
    check::within("parent", parent, -1..=i32::MAX)?;
    Ok(parent.try_into().ok())
}

/// Makes an empty tree of nodes. One thread at a time may call a tree's functions, also those that only ask.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_create(out_tree: *mut *mut NodeTree) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_create", || unsafe {
        out("out_tree", out_tree)?.write(give(NodeTree::new()));
        Ok(())
    })
}

/// Makes a tree with the same nodes, under the same indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_clone(tree: *const NodeTree, out_tree: *mut *mut NodeTree) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_clone", || unsafe {
        out("out_tree", out_tree)?.write(give(NodeTree::clone(&*owner("tree", tree)?)));
        Ok(())
    })
}

/// Frees a tree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_destroy(tree: *mut NodeTree) {
    // SAFETY: the header's rule for pointers.
    unsafe { destroy("fra_node_tree_destroy", tree) }
}

/// Adds a visible node with all flags set, as the last child of `parent`. A parent of -1 makes it the last root.
/// It gets the index that was freed last, or else the lowest that was never used. `transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_add(
    tree: *mut NodeTree,
    transform: *const f32,
    parent: i32,
    out_node: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_add", || unsafe {
        let (out_node, transform) = (out("out_node", out_node)?, mat4("transform", transform)?);
        out_node.write(owner_mut("tree", tree)?.add(transform, optional(parent)?)? as u32);
        Ok(())
    })
}

/// Adds a model's nodes at rest, and gives the index of its node 0. The others follow in the file's order. Those
/// without a parent in the file get `parent`, which is -1 for none. Those outside its scene are hidden.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_add_model(
    tree: *mut NodeTree,
    model: *const Model,
    parent: i32,
    out_first: *mut u32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_add_model", || unsafe {
        let (out_first, model) = (out("out_first", out_first)?, owner("model", model)?);
        out_first.write(owner_mut("tree", tree)?.add_model(&model, optional(parent)?)? as u32);
        Ok(())
    })
}

/// Removes a node with its descendants. Their indices are errors, until new nodes are given them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_remove(tree: *mut NodeTree, node: u32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_remove", || unsafe { owner_mut("tree", tree)?.remove(node as usize) })
}

/// A node's parent, or -1 for a root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_parent(tree: *const NodeTree, node: u32, out_parent: *mut i32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_parent", || unsafe {
        out("out_parent", out_parent)?.write(or_none(owner("tree", tree)?.parent(node as usize)?));
        Ok(())
    })
}

/// Makes a node the last child of `parent`, which must not be the node or lie under it. A parent of -1 makes it
/// the last root. It keeps its transform within its parent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_set_parent(tree: *mut NodeTree, node: u32, parent: i32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_set_parent", || unsafe {
        owner_mut("tree", tree)?.set_parent(node as usize, optional(parent)?)
    })
}

/// The first child of `parent`, or -1. A parent of -1 asks for the first root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_first_child(
    tree: *const NodeTree,
    parent: i32,
    out_child: *mut i32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_first_child", || unsafe {
        out("out_child", out_child)?.write(or_none(owner("tree", tree)?.children(optional(parent)?)?.next()));
        Ok(())
    })
}

/// The next node with the same parent, or -1 after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_next_sibling(
    tree: *const NodeTree,
    node: u32,
    out_sibling: *mut i32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_next_sibling", || unsafe {
        out("out_sibling", out_sibling)?.write(or_none(owner("tree", tree)?.next_sibling(node as usize)?));
        Ok(())
    })
}

/// Node to parent. `out_transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_transform(
    tree: *const NodeTree,
    node: u32,
    out_transform: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_transform", || unsafe {
        let transform = owner("tree", tree)?.transform(node as usize)?;
        out_floats("out_transform", out_transform)?.write(transform.to_cols_array());
        Ok(())
    })
}

/// Moves a node within its parent, and its descendants with it. `transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_set_transform(tree: *mut NodeTree, node: u32, transform: *const f32) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_set_transform", || unsafe {
        owner_mut("tree", tree)?.set_transform(node as usize, mat4("transform", transform)?)
    })
}

/// Node to world. `out_transform` is 16 floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_world_transform(
    tree: *const NodeTree,
    node: u32,
    out_transform: *mut f32,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_world_transform", || unsafe {
        let transform = owner("tree", tree)?.world_transform(node as usize)?;
        out_floats("out_transform", out_transform)?.write(transform.to_cols_array());
        Ok(())
    })
}

/// Whether a node is set to be shown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_visible(tree: *const NodeTree, node: u32, out_visible: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_visible", || unsafe {
        out("out_visible", out_visible)?.write(owner("tree", tree)?.is_visible(node as usize)?);
        Ok(())
    })
}

/// Shows or hides a node, with its descendants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_set_visible(
    tree: *mut NodeTree,
    node: u32,
    visible: MaybeUninit<bool>,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_set_visible", || unsafe {
        owner_mut("tree", tree)?.set_visible(node as usize, checked("visible", visible)?)
    })
}

/// Whether a node and all its ancestors are visible.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_seen(tree: *const NodeTree, node: u32, out_seen: *mut bool) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_seen", || unsafe {
        out("out_seen", out_seen)?.write(owner("tree", tree)?.is_seen(node as usize)?);
        Ok(())
    })
}

/// A node's own flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_flags(tree: *const NodeTree, node: u32, out_flags: *mut u8) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_flags", || unsafe {
        out("out_flags", out_flags)?.write(owner("tree", tree)?.flags(node as usize)?);
        Ok(())
    })
}

/// Sets eight switches that mean what the host likes, such as that a node is solid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_set_flags(tree: *mut NodeTree, node: u32, flags: u8) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_set_flags", || unsafe { owner_mut("tree", tree)?.set_flags(node as usize, flags) })
}

/// The flags that a node and all its ancestors have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_get_inherited_flags(
    tree: *const NodeTree,
    node: u32,
    out_flags: *mut u8,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_get_inherited_flags", || unsafe {
        out("out_flags", out_flags)?.write(owner("tree", tree)?.inherited_flags(node as usize)?);
        Ok(())
    })
}

/// The nodes whose world transform, inherited flags or being seen may have changed since the last call, each
/// once. Adding or removing a node is no such change. The array is valid until the next call of this function, or
/// until the tree is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fra_node_tree_take_changes(
    tree: *mut NodeTree,
    out_nodes: *mut *const u32,
    out_count: *mut usize,
) -> Status {
    // SAFETY: the header's rule for pointers.
    guard("fra_node_tree_take_changes", || unsafe {
        let mut tree = owner_mut("tree", tree)?;
        let (out_nodes, out_count) = (out("out_nodes", out_nodes)?, out("out_count", out_count)?);
        let nodes = tree.take_changed_indices();
        out_nodes.write(nodes.as_ptr());
        out_count.write(nodes.len());
        Ok(())
    })
}
