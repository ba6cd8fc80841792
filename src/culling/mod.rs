//! The CPU frustum and occlusion culler.
