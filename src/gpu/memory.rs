//! Device memory. `gpu-allocator` looks at every gap for each allocation, so small ones share pages of equal cells.

use std::collections::{BTreeSet, HashMap};

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator};
use gpu_allocator::{MemoryLocation, Result};

const PAGE_BYTES: u64 = 256 << 10;
const LARGEST_CELL: u64 = PAGE_BYTES / 4;
/// A larger resource gets memory that is dedicated to it. Any smaller, and the 4,096 allocations that Vulkan
/// guarantees would hold less than 32 GiB.
const LARGEST_IN_BLOCK: u64 = 8 << 20;

/// What the cells of a page have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CellKind {
    bytes: u64,
    memory_types: u32,
    linear: bool,
}

impl CellKind {
    /// There are four sizes to each doubling, so under a fifth of a cell is unused.
    fn fitting(needs: vk::MemoryRequirements, linear: bool) -> Self {
        let step = (needs.size.next_power_of_two() / 8).max(needs.alignment).max(64);
        Self { bytes: needs.size.next_multiple_of(step), memory_types: needs.memory_type_bits, linear }
    }
}

struct Page {
    kind: CellKind,
    allocation: Allocation,
    free_cells: Vec<u16>,
}

/// The memory of one resource.
pub(super) enum Held {
    Own(Allocation),
    Cell { memory: vk::DeviceMemory, offset: u64, page: u64 },
}

pub(super) struct Heap {
    allocator: Allocator,
    /// By their serial numbers.
    pages: HashMap<u64, Page>,
    pages_made: u64,
    /// The oldest is filled first, so that newer ones empty.
    with_room: HashMap<CellKind, BTreeSet<u64>>,
}

impl Heap {
    pub fn new(allocator: Allocator) -> Self {
        Self { allocator, pages: HashMap::new(), pages_made: 0, with_room: HashMap::new() }
    }

    pub fn bytes(&self) -> u64 {
        self.allocator.capacity()
    }

    /// Memory for the buffer or image that `user` names. Memory that several will share names none, and must be
    /// whole pages of the device's buffer-image granularity.
    pub fn allocate(
        &mut self,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        user: AllocationScheme,
    ) -> Result<Held> {
        let (linear, in_block) =
            (matches!(user, AllocationScheme::DedicatedBuffer(_)), AllocationScheme::GpuAllocatorManaged);
        let kind = CellKind::fitting(requirements, linear);
        if kind.bytes <= LARGEST_CELL && location == MemoryLocation::GpuOnly && user != in_block {
            return self.take_cell(kind);
        }
        let allocation_scheme = if requirements.size > LARGEST_IN_BLOCK { user } else { in_block };
        let description = AllocationCreateDesc { name, requirements, location, linear, allocation_scheme };
        self.allocator.allocate(&description).map(Held::Own)
    }

    fn take_cell(&mut self, kind: CellKind) -> Result<Held> {
        let known = self.with_room.get(&kind).and_then(|pages| pages.first().copied());
        let number = known.map_or_else(|| self.add_page(kind), Ok)?;
        let Page { allocation, free_cells, .. } = self.pages.get_mut(&number).expect("it is listed");
        let offset = allocation.offset() + u64::from(free_cells.pop().expect("it has room")) * kind.bytes;
        if free_cells.is_empty() {
            self.with_room.entry(kind).or_default().remove(&number);
        }
        // SAFETY: it is only bound to, within the cell.
        Ok(Held::Cell { memory: unsafe { allocation.memory() }, offset, page: number })
    }

    fn add_page(&mut self, kind: CellKind) -> Result<u64> {
        // Every cell is then aligned to each power of two that divides its size.
        let alignment = 1 << kind.bytes.trailing_zeros();
        let allocation = self.allocator.allocate(&AllocationCreateDesc {
            name: "small resources",
            requirements: vk::MemoryRequirements { size: PAGE_BYTES, alignment, memory_type_bits: kind.memory_types },
            location: MemoryLocation::GpuOnly,
            linear: kind.linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        })?;
        self.pages_made += 1;
        let free_cells = (0..(PAGE_BYTES / kind.bytes) as u16).rev().collect();
        self.pages.insert(self.pages_made, Page { kind, allocation, free_cells });
        self.with_room.entry(kind).or_default().insert(self.pages_made);
        Ok(self.pages_made)
    }

    pub fn free(&mut self, held: Held) -> Result<()> {
        let (offset, number) = match held {
            Held::Own(allocation) => return self.allocator.free(allocation),
            Held::Cell { offset, page, .. } => (offset, page),
        };
        let Page { kind, allocation, free_cells } = self.pages.get_mut(&number).expect("a cell's page is alive");
        free_cells.push(((offset - allocation.offset()) / kind.bytes) as u16);
        let with_room = self.with_room.entry(*kind).or_default();
        if (free_cells.len() as u64) < PAGE_BYTES / kind.bytes {
            with_room.insert(number);
            return Ok(());
        }
        with_room.remove(&number);
        self.allocator.free(self.pages.remove(&number).expect("found above").allocation)
    }
}

impl Held {
    /// The memory to bind, and where in it.
    pub fn place(&self) -> (vk::DeviceMemory, u64) {
        match self {
            // SAFETY: callers only bind it, within the allocation.
            Self::Own(allocation) => (unsafe { allocation.memory() }, allocation.offset()),
            Self::Cell { memory, offset, .. } => (*memory, *offset),
        }
    }

    /// None unless the host can reach it.
    pub fn bytes(&self) -> Option<&[u8]> {
        if let Self::Own(allocation) = self { allocation.mapped_slice() } else { None }
    }

    pub fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        if let Self::Own(allocation) = self { allocation.mapped_slice_mut() } else { None }
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::gpu::{Buffer, Format, Gpu, GpuOptions, Image, ImageDesc, ImageUsage, Memory};

    fn gpu() -> Gpu {
        let options =
            GpuOptions { device: None, validation: true, ray_tracing: false, anisotropy: 1, cache_folder: None };
        Gpu::new(&options).unwrap()
    }

    #[test]
    fn only_large_resources_have_memory_dedicated_to_them() {
        let gpu = gpu();
        for (side, is_large) in [(1, false), (1024, false), (2048, true)] {
            let desc = ImageDesc::new(UVec2::splat(side), Format::R8G8B8A8_UNORM, ImageUsage::Texture);
            let image = Image::new(&gpu, "image", desc).unwrap();
            let buffer = Buffer::new(&gpu, "buffer", (side * side * 4) as usize, Memory::Device).unwrap();
            for backing in [&image.backing, &buffer.backing] {
                assert_eq!(matches!(&backing.held, Held::Own(allocation) if allocation.is_dedicated()), is_large);
            }
        }
        gpu.wait_idle().unwrap();
        assert_eq!(gpu.validation_errors(), 0);
    }

    #[test]
    fn small_buffers_never_overlap_and_give_their_pages_back() {
        let (gpu, mut random, mut buffers) = (gpu(), fastrand::Rng::with_seed(1), Vec::new());
        let mut after_rounds = Vec::new();
        for _round in 0..3 {
            for step in 0..3000 {
                let most = 4 << random.u32(0..16);
                buffers.push(Buffer::new(&gpu, "buffer", random.usize(1..most), Memory::Device).unwrap());
                if step % 3 == 0 {
                    buffers.swap_remove(random.usize(..buffers.len()));
                }
                if step % 500 == 0 {
                    gpu.wait_idle().unwrap();
                }
            }
            buffers.sort_by_key(|buffer| buffer.address().get());
            assert!(buffers.windows(2).all(|it| it[0].address().offset(it[0].size()).get() <= it[1].address().get()));
            let full = gpu.memory_bytes();
            buffers.clear();
            gpu.wait_idle().unwrap();
            assert!(gpu.memory_bytes() < full);
            after_rounds.push(gpu.memory_bytes());
        }
        assert_eq!((after_rounds[2], gpu.validation_errors()), (after_rounds[0], 0));
    }
}
