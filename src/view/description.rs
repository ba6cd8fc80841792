//! A view as hosts describe it.

use glam::{UVec2, Vec2};
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure};
use crate::limits::MAX_TEXTURE_SIZE;

/// Where a view's picture goes.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewTarget {
    /// A rectangle of the renderer's window or picture.
    Rectangle = 0,
    /// A texture with the finished picture, for a minimap or a monitor.
    Picture = 1,
    /// A texture with the radiance, before bloom, exposure and tone mapping.
    Radiance = 2,
    /// The same, which a material shows by the place in the picture and not by coordinates: a portal or a mirror.
    Portal = 3,
}

/// One camera's part in a renderer's frames.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// A rectangle by default.
    pub target: ViewTarget,
    /// A rectangle's left, top, width and height, as shares of the renderer's size. All of it by default.
    pub rectangle: [f32; 4],
    /// A texture's width in pixels, or 0, the default, to follow the renderer's.
    pub texture_width: u32,
    /// The same for its height.
    pub texture_height: u32,
    /// It shows the instances, and is lit by the lights, that share a bit with this. All by default.
    pub layers: u32,
    /// Lower ones are drawn first, and equal ones as they were added. All textures come before all rectangles.
    pub order: i32,
    /// It is drawn in one of so many frames, and keeps its picture between. 1 by default. With 0 it is drawn only when
    /// it, its camera, its settings or its size has changed, or its history has been reset.
    pub update_period: u32,
    /// A plane in the world. The camera sees no point where `x*a + y*b + z*c + d` is below 0. Zeros by default.
    pub clip_plane: [f32; 4],
    /// Whether it is drawn at all. True by default.
    pub enabled: bool,
    /// Whether it has no background. A rectangle then lies over the views before it, and takes their exposure.
    pub transparent: bool,
    /// Whether the renderer's custom and removed stages apply to it. True by default.
    pub custom_stages: bool,
    /// Whether it shows the outline, and the draw list's billboards, labels and lines in the world. True by default.
    pub annotations: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            target: ViewTarget::Rectangle,
            rectangle: [0.0, 0.0, 1.0, 1.0],
            texture_width: 0,
            texture_height: 0,
            layers: u32::MAX,
            order: 0,
            update_period: 1,
            clip_plane: [0.0; 4],
            enabled: true,
            transparent: false,
            custom_stages: true,
            annotations: true,
        }
    }
}

impl View {
    pub(crate) fn checked(mut self) -> Result<Self> {
        for share in &mut self.rectangle {
            *share = check::clamped("rectangle", *share, 0.0..=1.0)?;
        }
        let [left, top, width, height] = self.rectangle;
        check::clamped("rectangle's right edge", left + width, 0.0..=1.0)?;
        check::clamped("rectangle's bottom edge", top + height, 0.0..=1.0)?;
        let (width, height) = (self.texture_width, self.texture_height);
        let fits = width.max(height) <= MAX_TEXTURE_SIZE;
        ensure!(
            fits,
            Limit,
            "texture_width and texture_height are {width}x{height}, over the limit of {MAX_TEXTURE_SIZE}"
        );
        check::finite("clip_plane", &self.clip_plane)?;
        let has_normal = self.clip_plane[..3] != [0.0; 3] || self.clip_plane[3] == 0.0;
        ensure!(has_normal, InvalidArgument, "clip_plane has an offset and no direction");
        Ok(self)
    }

    pub(crate) fn has_texture(&self) -> bool {
        self.target != ViewTarget::Rectangle
    }

    pub(crate) fn is_clipped(&self) -> bool {
        self.clip_plane != [0.0; 4]
    }

    /// Its corner and size in pixels. Edges are rounded, so that rectangles which touch leave no seam.
    pub(crate) fn area_within(&self, renderer: UVec2) -> (UVec2, UVec2) {
        if self.has_texture() {
            let own = UVec2::new(self.texture_width, self.texture_height);
            return (UVec2::ZERO, UVec2::select(own.cmpeq(UVec2::ZERO), renderer.max(UVec2::ONE), own));
        }
        let (start, extent) = (Vec2::from_slice(&self.rectangle), Vec2::from_slice(&self.rectangle[2..]));
        let [corner, end] =
            [start, start + extent].map(|share| (share * renderer.as_vec2()).round().as_uvec2().min(renderer));
        (corner, end - corner)
    }
}
