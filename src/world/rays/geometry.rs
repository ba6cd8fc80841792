//! The bottom-level acceleration structures: one for each mesh, and one for each deformed instance.

use std::collections::HashMap;
use std::sync::Arc;

use super::mesh_trees::PosedTree;
use super::source::{Source, Work};
use super::weights::Weights;
use crate::assets::mesh::Mesh;
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::{WEIGH_TRIANGLES, WeightTree};
use crate::gpu::{Address, Builder, CompactedSizes, Contents, Structure};
use crate::graph::{FRAMES_IN_FLIGHT, Graph};
use crate::id::MeshId;
use crate::world::parts::Part;

/// A deformed mesh is built anew after so many refits, which loosen its boxes.
const REFITS_PER_BUILD: u32 = 240;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShapeKey {
    pub mesh: MeshId,
    /// Which of its shapes.
    pub level: usize,
    /// Whether every hit counts, whatever the material says there.
    pub opaque: bool,
    /// The index of the part, if it is deformed.
    pub deformed_part: Option<u32>,
}

enum Boxes {
    Driver(Structure),
    /// The tree that the mesh came with.
    AtRest(Address),
    Posed(PosedTree),
}

struct Shape {
    boxes: Boxes,
    areas: Option<Weights>,
    /// The positions that it was last fitted to, their revision, and that of the indices.
    pose: (Address, u64, u64),
    refits: u32,
}

#[derive(Default)]
pub(super) struct Geometry {
    /// A mesh's structure stays while the mesh does, so an object that comes back costs no build.
    shapes: HashMap<ShapeKey, Shape>,
    deformed: Vec<ShapeKey>,
    /// Those that this frame builds.
    new: Vec<ShapeKey>,
    /// By the slot of the frame that built them.
    uncompacted: [Option<(Vec<ShapeKey>, CompactedSizes)>; FRAMES_IN_FLIGHT],
}

impl Boxes {
    fn address(&self) -> Address {
        match self {
            Self::Driver(structure) => structure.address(),
            Self::AtRest(nodes) => *nodes,
            Self::Posed(tree) => tree.address(),
        }
    }
}

fn pose_of(part: &Part, mesh: &Mesh) -> (Address, u64, u64) {
    let [updates, of_indices] = mesh.revisions();
    let (positions, revision) =
        part.deformed.as_ref().map_or((mesh.record.positions, updates), |it| (it.record.positions, it.revision));
    (positions, revision, of_indices)
}

fn contents(key: ShapeKey, mesh: &Mesh, positions: Address) -> Contents {
    let level = mesh.shapes[key.level].level;
    Contents::Triangles {
        positions,
        vertex_count: mesh.vertex_count,
        indices: mesh.record.triangles.offset(level.first_triangle as usize * size_of::<[u32; 3]>()),
        count: level.triangle_count,
        opaque: key.opaque,
        deforms: key.deformed_part.is_some(),
    }
}

impl Geometry {
    /// The address of a part's structure, which is built unless it exists. Without a builder it is Fra's own tree.
    pub fn structure(
        &mut self,
        graph: &mut Graph,
        builder: Option<&mut Builder>,
        key: ShapeKey,
        part: &Part,
        mesh: &Arc<Mesh>,
        work: &mut Work,
    ) -> Result<Address> {
        if let Some(shape) = self.shapes.get(&key) {
            return Ok(shape.boxes.address());
        }
        let (pose, is_deformed) = (pose_of(part, mesh), key.deformed_part.is_some());
        let boxes = match builder {
            Some(builder) => {
                let contents = contents(key, mesh, pose.0);
                let structure = builder.create(&contents)?;
                builder.build(graph, &structure, contents, false)?;
                self.new.extend((!is_deformed).then_some(key));
                Boxes::Driver(structure)
            }
            None if is_deformed => Boxes::Posed(PosedTree::new(graph.gpu, mesh, pose.0)?),
            None => Boxes::AtRest(mesh.shapes[key.level].tree.nodes),
        };
        work.mesh_builds += 1;
        let address = boxes.address();
        self.shapes.insert(key, Shape { boxes, areas: None, pose, refits: 0 });
        self.deformed.extend(is_deformed.then_some(key));
        Ok(address)
    }

    /// The areas of the triangles of a shape that has a structure. Those at rest serve for any pose.
    pub fn areas(&mut self, graph: &mut Graph, key: ShapeKey, mesh: &Mesh) -> Result<WeightTree> {
        let areas = match &mut self.shapes.get_mut(&key).expect("it has a structure").areas {
            Some(areas) => areas,
            none => {
                let areas = Weights::new(graph.gpu, graph, mesh.triangle_count)?;
                areas.weigh(graph, WEIGH_TRIANGLES, mesh.triangle_count, mesh.buffer.address())?;
                none.insert(areas)
            }
        };
        Ok(areas.read(graph))
    }

    /// Drops the structures of destroyed meshes, and those of deformed parts that `is_in_use` denies.
    pub fn forget(&mut self, pools: &Pools, is_in_use: impl Fn(ShapeKey, u32) -> bool) {
        self.shapes.retain(|key, _| {
            pools.meshes.find(key.mesh).is_some() && key.deformed_part.is_none_or(|part| is_in_use(*key, part))
        });
        self.deformed.retain(|key| self.shapes.contains_key(key));
    }

    /// Fits the deformed meshes whose pose has changed, and returns whether there were any.
    pub fn refit(
        &mut self,
        graph: &mut Graph,
        mut builder: Option<&mut Builder>,
        source: &Source,
        work: &mut Work,
    ) -> Result<bool> {
        let mut has_changed = false;
        for key in &self.deformed {
            let (part, shape) =
                (source.instances.parts.get(key.deformed_part.expect("it is deformed")), self.shapes.get_mut(key));
            let (Some(mesh), Some(shape)) = (&part.mesh, shape) else { continue };
            let pose = pose_of(part, mesh);
            if shape.pose != pose {
                let mut refits = 1;
                match (&mut shape.boxes, builder.as_deref_mut()) {
                    (Boxes::Driver(structure), Some(builder)) => {
                        // A refit must have the indices that the structure was built with.
                        refits = if shape.pose.2 == pose.2 { (shape.refits + 1) % REFITS_PER_BUILD } else { 0 };
                        builder.build(graph, structure, contents(*key, mesh, pose.0), refits > 0)?;
                    }
                    (Boxes::Posed(tree), _) => tree.unfitted = Some(pose.0),
                    _ => unreachable!("a deformed mesh has boxes of its own"),
                }
                *if refits > 0 { &mut work.mesh_refits } else { &mut work.mesh_builds } += 1;
                (shape.pose, shape.refits, has_changed) = (pose, refits, true);
            }
        }
        Ok(has_changed)
    }

    /// Records the builds that wait, and asks how small the new structures can be.
    pub fn finish(&mut self, graph: &mut Graph, builder: Option<&mut Builder>) -> Result<()> {
        let Some(builder) = builder else { return self.fit_trees(graph) };
        builder.finish(graph)?;
        if !self.new.is_empty() {
            builder.release_scratch();
            let keys = std::mem::take(&mut self.new);
            let structure_of = |key| match &self.shapes[key].boxes {
                Boxes::Driver(structure) => structure,
                _ => unreachable!("the builder has made it"),
            };
            let structures: Vec<_> = keys.iter().map(structure_of).collect();
            let sizes = CompactedSizes::ask(graph, &structures)?;
            self.uncompacted[graph.slot] = Some((keys, sizes));
        }
        Ok(())
    }

    fn fit_trees(&mut self, graph: &mut Graph) -> Result<()> {
        for height in 0.. {
            let mut has_more = false;
            for key in &self.deformed {
                if let Some(Shape { boxes: Boxes::Posed(tree), .. }) = self.shapes.get_mut(key) {
                    has_more |= tree.fit(graph, height)?;
                }
            }
            if !has_more {
                break;
            }
        }
        Ok(())
    }

    /// Compacts what the last frame in this slot built, which has finished, so nothing waits. Returns whether
    /// any structure has moved.
    pub fn compact(&mut self, graph: &mut Graph) -> Result<bool> {
        let Some((keys, sizes)) = self.uncompacted[graph.slot].take() else { return Ok(false) };
        for (key, bytes) in keys.iter().zip(sizes.read()?) {
            if let Some(Shape { boxes: Boxes::Driver(structure), .. }) = self.shapes.get_mut(key) {
                *structure = structure.compacted(graph, bytes)?;
            }
        }
        graph.follow_pointers();
        Ok(true)
    }
}
