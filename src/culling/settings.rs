//! What a culler is set to, and what it counted.

use super::{ClipDepth, SimdPath};

/// The largest width or height of the occlusion buffer.
pub const MAX_BUFFER_SIZE: u32 = 4096;

/// How a culler works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Whether queries test the frustum. On by default.
    pub frustum_culling: bool,
    /// Whether occluders are drawn and queries test them. On by default.
    pub occlusion_culling: bool,
    /// The occlusion buffer's width in pixels, 256 by default.
    pub width: u32,
    /// The occlusion buffer's height in pixels, 144 by default.
    pub height: u32,
    /// How many of the nearest occluders are drawn, 192 by default.
    pub max_occluders: u32,
    /// Whether a frame that draws occluders and culls nothing with them starts a pause. On by default.
    pub adaptive: bool,
    /// The length of that pause in frames, 20 by default.
    pub probe_interval: u32,
    /// The depth range of the matrices that begin frames, 0..1 by default.
    pub clip_depth: ClipDepth,
    /// Says that an orthographic projection has its near plane at depth 1. It is needed only when the
    /// camera's position lies between the two planes: in every other case the matrix tells.
    pub reversed_depth: bool,
    /// The instruction set, by default the fastest that the processor has.
    pub simd: SimdPath,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            frustum_culling: true,
            occlusion_culling: true,
            width: 256,
            height: 144,
            max_occluders: 192,
            adaptive: true,
            probe_interval: 20,
            clip_depth: ClipDepth::ZeroToOne,
            reversed_depth: false,
            simd: SimdPath::fastest(),
        }
    }
}

/// The counters of the current frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Occluders that passed the frustum test and joined the queue.
    pub occluders_submitted: u32,
    /// Occluders that were outside the frustum.
    pub occluders_rejected: u32,
    /// The nearest occluders, up to the budget, whether or not they changed the buffer.
    pub occluders_rasterized: u32,
    /// Boxes given to either kind of query.
    pub tested: u32,
    /// Those that were outside the frustum.
    pub frustum_culled: u32,
    /// Those that were behind occluders.
    pub occlusion_culled: u32,
    /// Whether the adaptive pause covers this frame.
    pub occlusion_skipped: bool,
    /// Milliseconds spent choosing and drawing occluders.
    pub rasterize_ms: f32,
}
