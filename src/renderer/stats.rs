//! What a renderer reports of its frames.

use safer_ffi::derive_ReprC;

use crate::assets::texture::Residency;
use crate::view::ViewState;
use crate::world::Work;

/// Figures of a renderer's recent frames. Those from the GPU are of the last frame that has finished.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FrameStats {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Which of the two frames in flight is being made, or is next.
    pub frame_index: u32,
    /// The frames that have been ended.
    pub frame_count: u64,
    /// The calling thread's time from the start of the last frame to its end, waits left out.
    pub cpu_ms: f32,
    /// Its time waiting for the GPU and the display in that frame.
    pub wait_ms: f32,
    /// The time of all stages on the GPU.
    pub gpu_ms: f32,
    /// The clusters of up to 64 triangles that were drawn for the cameras.
    pub visible_clusters: u32,
    /// Those that were drawn into shadow maps.
    pub shadow_clusters: u32,
    /// The instances that were sent to the GPU for the last frame, because they had changed.
    pub uploaded_instances: u32,
    /// How many frames the main view's accumulated picture averages.
    pub accumulated_frames: u32,
    /// How many meshes had their acceleration structure built for the last frame.
    pub traced_mesh_builds: u32,
    /// How many deformed meshes had theirs refitted.
    pub traced_mesh_refits: u32,
    /// 1 if the structure over all instances was built or refitted, and 0 if nothing had moved.
    pub traced_scene_updates: u32,
    /// The rays that the ray tracer traced.
    pub rays: u64,
    /// How many meshes were skinned or morphed for the last frame.
    pub deformed_meshes: u32,
    /// How many views it drew.
    pub drawn_views: u32,
    /// The rays that the raster renderer traced for its light.
    pub lighting_rays: u64,
    /// The bytes that the engine's textures take on the device.
    pub texture_bytes: u64,
    /// The most that they may take.
    pub texture_budget: u64,
    /// The bytes of their finest mip levels that are left off the device for that.
    pub dropped_texture_bytes: u64,
    /// How many textures lack such levels.
    pub reduced_textures: u32,
    /// The share of its width and height at which the main view was last rendered.
    pub render_scale: f32,
}

impl Default for FrameStats {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            frame_index: 0,
            frame_count: 0,
            cpu_ms: 0.0,
            wait_ms: 0.0,
            gpu_ms: 0.0,
            visible_clusters: 0,
            shadow_clusters: 0,
            uploaded_instances: 0,
            accumulated_frames: 0,
            traced_mesh_builds: 0,
            traced_mesh_refits: 0,
            traced_scene_updates: 0,
            rays: 0,
            deformed_meshes: 0,
            drawn_views: 0,
            lighting_rays: 0,
            texture_bytes: 0,
            texture_budget: 0,
            dropped_texture_bytes: 0,
            reduced_textures: 0,
            render_scale: 1.0,
        }
    }
}

impl FrameStats {
    /// Takes the figures that are known once a frame has been recorded.
    pub(super) fn take_work(&mut self, work: &Work, drawn_views: u32, main: &ViewState, textures: Residency) {
        *self = Self {
            uploaded_instances: work.uploaded_instances,
            deformed_meshes: work.deformed_meshes,
            traced_mesh_builds: work.rays.mesh_builds,
            traced_mesh_refits: work.rays.mesh_refits,
            traced_scene_updates: work.rays.scene_updates,
            drawn_views,
            accumulated_frames: main.accumulated_frames(),
            render_scale: main.setup.map_or(1.0, |setup| setup.scale),
            texture_bytes: textures.bytes,
            texture_budget: textures.budget,
            dropped_texture_bytes: textures.dropped_bytes,
            reduced_textures: textures.reduced,
            ..*self
        };
    }
}
