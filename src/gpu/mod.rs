//! Vulkan, behind safe types.
