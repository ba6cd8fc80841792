//! How shaders refer to buffers and images.

use bytemuck::{Pod, Zeroable};

/// A pointer as shaders see it. The default is null. It is two words so that shared structs need no padding.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub(crate) struct Address([u32; 2]);

impl Address {
    pub(super) fn new(address: u64) -> Self {
        Self(bytemuck::cast(address))
    }

    pub(super) fn get(self) -> u64 {
        bytemuck::cast(self.0)
    }

    /// How many bytes it lies after another in the same buffer.
    pub fn after(self, start: Self) -> usize {
        (self.get() - start.get()) as usize
    }

    #[must_use]
    pub fn offset(self, bytes: usize) -> Self {
        Self::new(self.get() + bytes as u64)
    }
}

/// An image that a shader samples. The default, 0, stands for none.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub(crate) struct SampledId(pub(super) u32);

/// One mip level that a shader loads from and stores to. The default, 0, stands for none.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub(crate) struct StorageId(pub(super) u32);
