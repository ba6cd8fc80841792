//! The quads that everything but a host's triangles is made of.

use glam::{UVec2, Vec2, Vec3};

use super::glyphs::{Glyph, LARGEST_RASTERIZED, Typesetter};
use super::items::OverlayImage;
use super::text::{Grid, lay_out};
use crate::assets::fonts::Paragraph;
use crate::assets::pools::Pools;
use crate::gpu::SampledId;
use crate::gpu::shaders::{
    SPRITE_ADDITIVE, SPRITE_GLYPH, SPRITE_PIXELATED, SPRITE_PREMULTIPLIED, SPRITE_SOFT_EDGES, Sprite,
};
use crate::id::TextureId;
use crate::view::encode_color;

pub(super) fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}

/// A texture's image, and whether it is premultiplied. None for one that has been destroyed since it was drawn.
pub(super) fn image_of(texture: TextureId, pools: &Pools) -> Option<(SampledId, bool)> {
    if texture.is_none() {
        return Some(Default::default());
    }
    // What the overlay draws is mostly shown texel for pixel.
    pools.textures().find(texture).inspect(|it| it.note_seen(it.size().element_product())).map(|it| it.for_blending())
}

impl Sprite {
    pub(super) fn rect(position: Vec2, size: Vec2, color: u32) -> Self {
        let (across, down) = (Vec3::X * size.x, Vec3::Y * size.y);
        Self { corner: position.extend(0.0), across, down, color, ..Self::default() }
    }

    /// Whether it is a rectangle of one colour, or a glyph that lies on whole pixels.
    pub(super) fn is_plain(&self) -> bool {
        self.image == SampledId::default() && (self.flags == 0 || self.flags == SPRITE_GLYPH | SPRITE_PIXELATED)
    }

    /// Between two points in pixels, with their depths in Z. None if it has no area.
    pub(super) fn line([from, to]: [Vec3; 2], width: f32, color: u32) -> Option<Self> {
        let down = ((to - from).truncate().try_normalize()?.perp() * width).extend(0.0);
        let corner = from - down / 2.0;
        (width > 0.0).then_some(Self {
            corner,
            across: to - from,
            down,
            color,
            flags: SPRITE_SOFT_EDGES,
            ..Self::default()
        })
    }

    pub(super) fn image(image: &OverlayImage, pools: &Pools) -> Option<Self> {
        let size = Vec2::new(image.width, image.height);
        let (texels, is_premultiplied) = image_of(image.texture, pools).filter(|_| size.min_element() > 0.0)?;
        let sprite = Self {
            uv: image.uv,
            image: texels,
            flags: flag(image.additive, SPRITE_ADDITIVE)
                | flag(is_premultiplied, SPRITE_PREMULTIPLIED)
                | flag(image.pixelated, SPRITE_PIXELATED)
                | flag(image.rotation != 0.0, SPRITE_SOFT_EDGES),
            ..Self::rect(image.position.into(), size, encode_color(image.color))
        };
        if image.rotation == 0.0 {
            return Some(sprite);
        }
        // Y points down, so a turn that looks counter-clockwise has a negative angle.
        let right = Vec2::from_angle(-image.rotation);
        let (across, down) = ((right * size.x).extend(0.0), (right.perp() * size.y).extend(0.0));
        Some(Self { corner: sprite.corner + (size.extend(0.0) - across - down) / 2.0, across, down, ..sprite })
    }

    /// Adds a line of text whose first cell is this sprite, from the glyphs of `grid`.
    pub(super) fn write(&self, line: &str, grid: Grid, setter: &mut Typesetter, mut add: impl FnMut(Sprite)) {
        let cell = grid.cell().as_vec2();
        let (right, down) = (self.across / cell.x, self.down / cell.y);
        lay_out(line, |character, column| {
            let origin = Self { corner: self.corner + self.across * column as f32, across: right, down, ..*self };
            setter.glyphs.of(character, grid, setter.engine, |glyph| add(origin.showing(glyph)));
        });
    }

    /// This sprite is the pixel at the glyph's origin.
    fn showing(&self, Glyph { offset, size, first_byte }: Glyph) -> Self {
        Self {
            corner: self.corner + self.across * offset.x as f32 + self.down * offset.y as f32,
            across: self.across * size.x as f32,
            down: self.down * size.y as f32,
            uv: [0.0, 0.0, size.x as f32, size.y as f32],
            first_byte,
            flags: self.flags | SPRITE_GLYPH,
            ..*self
        }
    }

    /// Adds a paragraph whose top left pixel is this sprite, from glyphs of so many times its size. `shows` gets where a
    /// glyph's origin would lie.
    pub(super) fn write_paragraph(
        &self,
        paragraph: &Paragraph,
        scale: f32,
        setter: &mut Typesetter,
        shows: impl Fn(Vec3) -> bool,
        out: &mut Vec<Sprite>,
    ) {
        let (across, down) = (self.across / scale, self.down / scale);
        for (glyph, baseline) in &paragraph.glyphs {
            let placed = glyph.physical((0.0, (baseline * scale).round()), scale);
            let origin =
                Self { corner: self.corner + across * placed.x as f32 + down * placed.y as f32, across, down, ..*self };
            if shows(origin.corner) {
                out.extend(setter.glyphs.shaped(placed.cache_key, setter.engine).map(|glyph| origin.showing(glyph)));
            }
        }
    }

    /// The same on whole pixels, where this sprite is so many of them wide, leaving out what is beside the picture.
    pub(super) fn write_sharp_paragraph(
        &self,
        paragraph: &Paragraph,
        setter: &mut Typesetter,
        picture: UVec2,
        out: &mut Vec<Sprite>,
    ) {
        let (scale, reach) =
            (self.across.x.min(LARGEST_RASTERIZED / paragraph.font_size), 3.0 * paragraph.font_size * self.across.x);
        let shows =
            |origin: Vec3| origin.truncate().clamp(Vec2::ZERO, picture.as_vec2()).distance(origin.truncate()) < reach;
        let first = Self { flags: self.flags | flag(scale == self.across.x, SPRITE_PIXELATED), ..*self };
        first.write_paragraph(paragraph, scale, setter, shows, out);
    }

    /// As [`Self::write`] for a cell of `grid` that lies on whole pixels, leaving out what is beside the picture.
    pub(super) fn write_sharp(
        &self,
        line: &str,
        grid: Grid,
        setter: &mut Typesetter,
        picture: UVec2,
        out: &mut Vec<Sprite>,
    ) {
        if self.corner.y > picture.y as f32 + self.down.y || self.corner.y < -2.0 * self.down.y {
            return;
        }
        let rasterized = Grid::new(grid.font_size().min(LARGEST_RASTERIZED));
        let cell = Self { flags: self.flags | flag(rasterized == grid, SPRITE_PIXELATED), ..*self };
        cell.write(line, rasterized, setter, |glyph| {
            if glyph.corner.x < picture.x as f32 && glyph.corner.x + glyph.across.x > 0.0 {
                out.push(glyph);
            }
        });
    }
}
