//! Trees of weights on the GPU, by which shaders choose where light comes from. See `weights/tree.glsl`.

use crate::error::Result;
use crate::gpu::shaders::{
    SumWeightsPush, WORLD_RAYS_WEIGHTS_LEAVES_COMP, WORLD_RAYS_WEIGHTS_SUM_COMP, WeighPush, WeightTree,
};
use crate::gpu::{Address, Buffer, Commands, Gpu, Memory};

const GROUP_BYTES: usize = size_of::<[f32; 4]>();

pub(super) struct Weights {
    buffer: Buffer,
    count: u32,
}

/// How many groups of four each level has, from the leaves up to the root.
fn level_sizes(count: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(count.div_ceil(4)), |groups| (*groups > 1).then(|| groups.div_ceil(4)))
}

impl Weights {
    /// At least one weight, all of them 0.
    pub fn new(gpu: &Gpu, commands: &mut Commands, count: u32) -> Result<Self> {
        let count = count.max(1);
        let buffer =
            Buffer::new(gpu, "weights", level_sizes(count).sum::<u32>() as usize * GROUP_BYTES, Memory::Device)?;
        commands.fill(&buffer, 0);
        Ok(Self { buffer, count })
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// Declares that the next command reads the tree.
    pub fn read(&self, commands: &mut Commands) -> WeightTree {
        let first_leaf = 4 * level_sizes(self.count).skip(1).sum::<u32>();
        WeightTree { groups: commands.read(&self.buffer), count: self.count, first_leaf }
    }

    /// Computes the first `count` weights, and the sums. `what` is a `WEIGH_` constant, and `mesh` is for triangles.
    pub fn weigh(&self, commands: &mut Commands, what: u32, count: u32, mesh: Address) -> Result<()> {
        let mut start = self.buffer.size() - self.count.div_ceil(4) as usize * GROUP_BYTES;
        let push = WeighPush { leaves: commands.write(&self.buffer).offset(start), mesh, count: count.min(self.count) };
        commands.dispatch_items(WORLD_RAYS_WEIGHTS_LEAVES_COMP.with([what]), &push, push.count)?;
        for (count, groups_above) in level_sizes(self.count).zip(level_sizes(self.count).skip(1)) {
            let (base, above) = (commands.write(&self.buffer), start - groups_above as usize * GROUP_BYTES);
            let push = SumWeightsPush { groups: base.offset(start), sums: base.offset(above), count };
            commands.dispatch_items(WORLD_RAYS_WEIGHTS_SUM_COMP, &push, count)?;
            start = above;
        }
        Ok(())
    }
}
