//! Files to plain data. Nothing here knows Vulkan or an engine.

pub(crate) mod panorama;
