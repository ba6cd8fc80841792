//! The descriptions of what a draw list takes.

use bytemuck::{Pod, Zeroable};
use safer_ffi::derive_ReprC;

use crate::id::{FontId, TextureId};

const WHITE: [f32; 4] = [1.0; 4];
const WHOLE_TEXTURE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// How a billboard turns to the camera.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BillboardAlign {
    /// It lies parallel to the screen.
    Screen = 0,
    /// It stays upright, and turns about +Y alone.
    Cylindrical = 1,
}

/// A quad in the world that faces the camera.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Billboard {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Parallel to the screen by default.
    pub align: BillboardAlign,
    /// 0, the default, gives a plain colour.
    pub texture: TextureId,
    /// Its centre.
    pub position: [f32; 3],
    /// In metres. 1 by default.
    pub width: f32,
    /// In metres. 1 by default.
    pub height: f32,
    /// Counter-clockwise about its centre, in radians.
    pub rotation: f32,
    /// Multiplies the texture. White by default.
    pub color: [f32; 4],
    /// The texture's coordinates at the top left and the bottom right. All of it by default.
    pub uv: [f32; 4],
    /// Whether it adds to what is behind it, as a glow does, in place of covering it.
    pub additive: bool,
    /// Whether it shows through the scene.
    pub on_top: bool,
    /// Whether the texture takes its nearest texel, as pixel art wants.
    pub pixelated: bool,
    /// Must be zero.
    pub reserved: [u8; 5],
}

impl Default for Billboard {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            align: BillboardAlign::Screen,
            texture: TextureId::default(),
            position: [0.0; 3],
            width: 1.0,
            height: 1.0,
            rotation: 0.0,
            color: WHITE,
            uv: WHOLE_TEXTURE,
            additive: false,
            on_top: false,
            pixelated: false,
            reserved: [0; 5],
        }
    }
}

/// A bar in the world that fills from the left.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HealthBar {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Cylindrical by default.
    pub align: BillboardAlign,
    /// Its centre.
    pub position: [f32; 3],
    /// In metres. 1 by default.
    pub width: f32,
    /// In metres. 0.1 by default.
    pub height: f32,
    /// The share that is filled, which is clamped to 0..1. 1 by default.
    pub fill: f32,
    /// Of the whole bar. Nearly black by default.
    pub background: [f32; 4],
    /// Of the filled part. Green by default.
    pub foreground: [f32; 4],
    /// Whether it shows through the scene.
    pub on_top: bool,
    /// Must be zero.
    pub reserved: [u8; 3],
}

impl Default for HealthBar {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            align: BillboardAlign::Cylindrical,
            position: [0.0; 3],
            width: 1.0,
            height: 0.1,
            fill: 1.0,
            background: [0.01, 0.01, 0.01, 0.8],
            foreground: [0.05, 0.7, 0.1, 1.0],
            on_top: false,
            reserved: [0; 3],
        }
    }
}

/// The place and look of text in the world.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Cylindrical by default.
    pub align: BillboardAlign,
    /// The centre of the text.
    pub position: [f32; 3],
    /// Of one line, in metres. 0.25 by default.
    pub height: f32,
    /// White by default.
    pub color: [f32; 4],
    /// Whether `height` is a font size in pixels. The text then faces the screen and has that size at any distance.
    pub in_pixels: bool,
    /// Whether it adds to what is behind it, in place of covering it.
    pub additive: bool,
    /// Whether it shows through the scene.
    pub on_top: bool,
    /// Must be zero.
    pub reserved: [u8; 1],
    /// With a font, lines are wrapped at this width, in the unit of `height`. With 0, the default, they are not.
    pub max_width: f32,
    /// With one, the text is set as a paragraph is. With 0, the default, it is set in the grid of the built-in font.
    pub font: FontId,
}

impl Default for Label {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            align: BillboardAlign::Cylindrical,
            position: [0.0; 3],
            height: 0.25,
            color: WHITE,
            in_pixels: false,
            additive: false,
            on_top: false,
            reserved: [0; 1],
            max_width: 0.0,
            font: FontId::default(),
        }
    }
}

/// The look of lines in the world.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineStyle {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// In pixels. 1.5 by default.
    pub width: f32,
    /// White by default.
    pub color: [f32; 4],
    /// Whether they show through the scene.
    pub on_top: bool,
    /// Must be zero.
    pub reserved: [u8; 3],
}

impl Default for LineStyle {
    fn default() -> Self {
        Self { size: size_of::<Self>() as u32, width: 1.5, color: WHITE, on_top: false, reserved: [0; 3] }
    }
}

/// A textured rectangle of the overlay.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OverlayImage {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Counter-clockwise about its centre, in radians.
    pub rotation: f32,
    /// 0 gives a plain colour.
    pub texture: TextureId,
    /// Its top left corner, in pixels.
    pub position: [f32; 2],
    /// In pixels.
    pub width: f32,
    /// In pixels.
    pub height: f32,
    /// Multiplies the texture. White by default.
    pub color: [f32; 4],
    /// The texture's coordinates at the top left and the bottom right. All of it by default.
    pub uv: [f32; 4],
    /// Whether it adds to what is behind it, in place of covering it.
    pub additive: bool,
    /// Whether the texture takes its nearest texel, as pixel art wants.
    pub pixelated: bool,
    /// Must be zero.
    pub reserved: [u8; 6],
}

impl Default for OverlayImage {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            rotation: 0.0,
            texture: TextureId::default(),
            position: [0.0; 2],
            width: 0.0,
            height: 0.0,
            color: WHITE,
            uv: WHOLE_TEXTURE,
            additive: false,
            pixelated: false,
            reserved: [0; 6],
        }
    }
}

/// A corner of the overlay's triangles. It is laid out as Dear ImGui's `ImDrawVert`, and will not grow.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct OverlayVertex {
    /// In pixels, before the batch's offset and scale.
    pub position: [f32; 2],
    /// The texture's coordinates.
    pub uv: [f32; 2],
    /// Red, green and blue in sRGB, and straight alpha.
    pub color: [u8; 4],
}

/// Triangles that share a texture and a clip rectangle, as those of an `ImDrawCmd` do.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TriangleBatch {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Where its indices start.
    pub first_index: u32,
    /// How many indices it has: a multiple of 3.
    pub index_count: u32,
    /// Is added to each of them.
    pub vertex_offset: u32,
    /// 0, the default, gives plain colours.
    pub texture: TextureId,
    /// Left, top, right and bottom, in the vertices' space. By default it cuts nothing off.
    pub clip: [f32; 4],
    /// The point of the vertices' space that lies at the picture's top left corner.
    pub origin: [f32; 2],
    /// Pixels for each unit of the vertices' space. 1 by default.
    pub scale: [f32; 2],
}

impl Default for TriangleBatch {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            first_index: 0,
            index_count: 0,
            vertex_offset: 0,
            texture: TextureId::default(),
            clip: [f32::MIN, f32::MIN, f32::MAX, f32::MAX],
            origin: [0.0; 2],
            scale: [1.0; 2],
        }
    }
}
