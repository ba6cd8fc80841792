//! A model's tree of nodes.

use std::ops::Range;

use glam::{Mat4, Quat, Vec3};

use super::storage::Text;
use crate::animation::Trs;

/// A node of a model, at rest.
#[derive(Debug)]
pub struct Node {
    pub(crate) name: Text,
    pub(crate) parent: Option<u32>,
    pub(crate) mesh: Option<u32>,
    /// Its place in [`Tree::order`], and the place after its last descendant.
    pub(crate) rank: u32,
    pub(crate) end: u32,
    pub(crate) in_scene: bool,
    pub(crate) visible: bool,
    pub(crate) trs: Trs,
    pub(crate) details: Option<Box<NodeDetails>>,
}

/// What few nodes have, kept apart so that a million plain ones stay small.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct NodeDetails {
    pub matrix: Option<Mat4>,
    pub skin: Option<usize>,
    pub extras: Option<Text>,
    pub group: Option<Text>,
    /// One for each of the mesh's morph targets.
    pub weights: Vec<f32>,
    /// `EXT_mesh_gpu_instancing`: the mesh is drawn once for each, within the node.
    pub copies: Option<Vec<Mat4>>,
}

impl Node {
    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The index of its parent.
    pub fn parent(&self) -> Option<usize> {
        self.parent.map(|parent| parent as usize)
    }

    /// The index of its mesh.
    pub fn mesh(&self) -> Option<usize> {
        self.mesh.map(|mesh| mesh as usize)
    }

    /// The index of its skin.
    pub fn skin(&self) -> Option<usize> {
        self.details.as_ref()?.skin
    }

    /// Whether it belongs to the scene that is shown. Other nodes draw nothing.
    pub fn in_scene(&self) -> bool {
        self.in_scene
    }

    /// Node to parent.
    pub fn transform(&self) -> Mat4 {
        self.details.as_ref().and_then(|details| details.matrix).unwrap_or_else(|| self.trs.matrix())
    }

    /// [`Node::transform`] in parts. They lack the shear that a matrix may have.
    pub fn scale_rotation_translation(&self) -> (Vec3, Quat, Vec3) {
        (self.trs.scale, self.trs.rotation, self.trs.translation)
    }

    /// False if `KHR_node_visibility` hides it.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// Its `extras`, as JSON.
    pub fn extras(&self) -> Option<&str> {
        self.details.as_ref()?.extras.as_ref().map(Text::as_str)
    }

    /// The `ra_group` of its extras.
    pub fn group(&self) -> Option<&str> {
        self.details.as_ref()?.group.as_ref().map(Text::as_str)
    }

    /// The weight of each of its mesh's morph targets.
    pub fn weights(&self) -> &[f32] {
        self.details.as_ref().map_or(&[], |details| &details.weights)
    }

    /// Mesh to node, once for each time that its mesh is drawn: the identity alone, unless the node
    /// has `EXT_mesh_gpu_instancing`.
    pub fn copies(&self) -> &[Mat4] {
        self.details.as_ref().and_then(|details| details.copies.as_deref()).unwrap_or(&[Mat4::IDENTITY])
    }
}

pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    /// The nodes depth first, so that each is followed by its descendants. The scene's come first.
    pub order: Vec<u32>,
    pub scene_len: u32,
}

impl Tree {
    /// The topmost nodes among these ranks.
    pub(crate) fn siblings(&self, mut ranks: Range<u32>) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let index = self.order[ranks.next()? as usize] as usize;
            ranks.start = self.nodes[index].end;
            Some(index)
        })
    }

    /// Node to model at rest, for each node.
    pub(crate) fn rest_matrices(&self) -> Vec<Mat4> {
        let mut matrices = vec![Mat4::IDENTITY; self.nodes.len()];
        for index in &self.order {
            let node = &self.nodes[*index as usize];
            let local = node.transform();
            matrices[*index as usize] = node.parent().map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }
}
