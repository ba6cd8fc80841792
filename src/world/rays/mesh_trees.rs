//! Fra's own trees for deformed meshes. Each keeps the shape of its mesh's tree at rest, with boxes fitted to the pose.

use std::sync::Arc;

use crate::assets::mesh::Mesh;
use crate::error::Result;
use crate::gpu::shaders::{TreeFitPush, TreeNode, WORLD_RAYS_TREES_FIT_COMP};
use crate::gpu::{Address, Buffer, Gpu, Memory};
use crate::graph::Graph;

pub(super) struct PosedTree {
    nodes: Buffer,
    mesh: Arc<Mesh>,
    /// The positions that it has yet to be fitted to.
    pub unfitted: Option<Address>,
}

impl PosedTree {
    pub fn new(gpu: &Gpu, mesh: &Arc<Mesh>, positions: Address) -> Result<Self> {
        let count = mesh.shapes[0].tree.levels.last().map_or(0, |level| level.end as usize);
        let nodes = Buffer::new(gpu, "posed tree", count * size_of::<TreeNode>(), Memory::Device)?;
        Ok(Self { nodes, mesh: mesh.clone(), unfitted: Some(positions) })
    }

    pub fn address(&self) -> Address {
        self.nodes.address()
    }

    /// Fits the level at a height above the lowest, if it has one that waits, and returns whether more do. All trees
    /// take a height together, and so share its barrier.
    pub fn fit(&mut self, graph: &mut Graph, height: usize) -> Result<bool> {
        let tree = &self.mesh.shapes[0].tree;
        let (Some(positions), Some(level)) = (self.unfitted, tree.levels.iter().nth_back(height)) else {
            return Ok(false);
        };
        let push = TreeFitPush {
            nodes: graph.write(&self.nodes),
            at_rest: tree.nodes,
            triangles: tree.triangles,
            positions,
            first: level.start,
            count: level.end - level.start,
            ..Default::default()
        };
        graph.dispatch_items(WORLD_RAYS_TREES_FIT_COMP.with([true.into()]), &push, 4 * push.count)?;
        self.unfitted = self.unfitted.filter(|_| level.start > 0);
        Ok(self.unfitted.is_some())
    }
}
