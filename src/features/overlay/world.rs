//! Turns the billboards and lines of a draw list into sprites, in the order in which they are drawn.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::glyphs::Typesetter;
use super::items::{Billboard, BillboardAlign, HealthBar, Label};
use super::list::{DrawList, Facing, WorldLine};
use super::sprites::{flag, image_of};
use super::text::{CELL_SHAPE, Grid, LINE_HEIGHT, line_columns};
use crate::assets::fonts::Paragraph;
use crate::assets::pools::Pools;
use crate::gpu::shaders::{
    CameraConstants, SPRITE_ADDITIVE, SPRITE_DEPTH_TESTED, SPRITE_IN_WORLD, SPRITE_PIXELATED, SPRITE_PREMULTIPLIED,
    SPRITE_SOFT_EDGES, Sprite,
};
use crate::view::encode_color;

/// Lines are cut off this far from the picture's centre, where its edges lie at 1.
const GUARD_BAND: f32 = 2.0;
/// Labels take the glyphs of the next larger of these many sizes in each doubling.
const SIZES_PER_OCTAVE: f32 = 2.0;
const LARGEST_LABEL_FONT: f32 = 256.0;

pub(super) struct Projector<'a> {
    pub camera: &'a CameraConstants,
    /// What the camera's eye is relative to.
    pub origin: Vec3,
    pub size: UVec2,
    pub pools: &'a Pools,
    pub setter: Typesetter<'a>,
    pub sprites: &'a mut Vec<Sprite>,
}

impl Projector<'_> {
    /// `order` is room to sort in.
    pub fn add(&mut self, list: &DrawList, order: &mut Vec<(bool, f32, u32)>) {
        order.clear();
        order.extend((0..).zip(&list.facing).map(|(index, item)| {
            let (position, on_top) = item.place();
            (on_top, self.offset_of(position).dot(self.camera.forward), index)
        }));
        order.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.2.cmp(&b.2)));

        for on_top in [false, true] {
            let depth_flag = flag(!on_top, SPRITE_DEPTH_TESTED);
            for line in list.lines.iter().filter(|line| line.on_top == on_top) {
                self.sprites
                    .extend(self.line(line).map(|sprite| Sprite { flags: sprite.flags | depth_flag, ..sprite }));
            }
            for (_, view_depth, index) in order.iter().filter(|entry| entry.0 == on_top) {
                match &list.facing[*index as usize] {
                    Facing::Quad(billboard) => self.quad(billboard, depth_flag),
                    Facing::Bar(bar) => self.bar(bar, depth_flag),
                    Facing::Paragraph(label, paragraph) => self.paragraph(label, paragraph, *view_depth, depth_flag),
                    Facing::Text(label, text) if label.in_pixels => {
                        self.marker(label, &list.text[text.clone()], depth_flag)
                    }
                    Facing::Text(label, text) => self.label(label, &list.text[text.clone()], *view_depth, depth_flag),
                }
            }
        }
    }

    fn offset_of(&self, position: impl Into<Vec3>) -> Vec3 {
        position.into() - self.origin - self.camera.eye
    }

    fn clip_position(&self, position: impl Into<Vec3>) -> Vec4 {
        Mat4::from_cols_array(&self.camera.to_clip) * self.offset_of(position).extend(1.0)
    }

    /// In pixels, with the depth in Z.
    fn project(&self, clip: Vec4) -> Vec3 {
        ((clip.xy() / clip.w + 1.0) / 2.0 * self.size.as_vec2()).extend(clip.z / clip.w)
    }

    /// A billboard's right and down.
    fn axes(&self, align: BillboardAlign) -> (Vec3, Vec3) {
        let CameraConstants { right, up, forward, .. } = *self.camera;
        let level = forward.cross(Vec3::Y);
        match align {
            BillboardAlign::Screen => (right, -up),
            BillboardAlign::Cylindrical => (if level.length() > 1e-3 { level.normalize() } else { right }, Vec3::NEG_Y),
        }
    }

    fn centered(&self, position: [f32; 3], across: Vec3, down: Vec3, color: [f32; 4], flags: u32) -> Sprite {
        let (corner, color) = (self.offset_of(position) - (across + down) / 2.0, encode_color(color));
        Sprite { corner, across, down, color, flags: flags | SPRITE_IN_WORLD | SPRITE_SOFT_EDGES, ..Sprite::default() }
    }

    fn push(&mut self, sprite: Sprite) {
        if sprite.across != Vec3::ZERO && sprite.down != Vec3::ZERO {
            self.sprites.push(sprite);
        }
    }

    fn quad(&mut self, billboard: &Billboard, flags: u32) {
        let Some((image, is_premultiplied)) = image_of(billboard.texture, self.pools) else { return };
        let flags = flags | flag(is_premultiplied, SPRITE_PREMULTIPLIED);
        let ((right, down), (sin, cos)) = (self.axes(billboard.align), billboard.rotation.sin_cos());
        let (across, down) =
            ((right * cos - down * sin) * billboard.width, (down * cos + right * sin) * billboard.height);
        let flags = flags | flag(billboard.additive, SPRITE_ADDITIVE) | flag(billboard.pixelated, SPRITE_PIXELATED);
        self.push(Sprite {
            image,
            uv: billboard.uv,
            ..self.centered(billboard.position, across, down, billboard.color, flags)
        });
    }

    fn bar(&mut self, bar: &HealthBar, flags: u32) {
        let (right, down) = self.axes(bar.align);
        let whole = self.centered(bar.position, right * bar.width, down * bar.height, bar.background, flags);
        self.push(whole);
        self.push(Sprite {
            across: whole.across * bar.fill.clamp(0.0, 1.0),
            color: encode_color(bar.foreground),
            ..whole
        });
    }

    /// The size of the glyphs for a label in metres that has so many lines. None if it does not show.
    fn font_size_of(&self, label: &Label, rows: f32, view_depth: f32) -> Option<f32> {
        let distance = if self.camera.orthographic != 0 { 1.0 } else { view_depth.abs() };
        let font_size = label.height / (self.camera.pixel_size * distance) / LINE_HEIGHT;
        let rounded = ((font_size.log2() * SIZES_PER_OCTAVE).ceil() / SIZES_PER_OCTAVE).exp2();
        (font_size >= 0.5 && view_depth + rows * label.height >= self.camera.z_near)
            .then_some(rounded.min(LARGEST_LABEL_FONT))
    }

    /// A label with a font.
    fn paragraph(&mut self, label: &Label, paragraph: &Paragraph, view_depth: f32, flags: u32) {
        let (flags, clip) = (flags | flag(label.additive, SPRITE_ADDITIVE), self.clip_position(label.position));
        let (line, middle) = (paragraph.font_size * LINE_HEIGHT, paragraph.size.with_x(paragraph.width) / 2.0);
        if label.in_pixels && (0.0..=clip.w).contains(&clip.z) {
            let (center, scale) = (self.project(clip), label.height / paragraph.font_size);
            let pixel = Sprite::rect(Vec2::ZERO, Vec2::splat(scale), encode_color(label.color));
            let first =
                Sprite { corner: (center.truncate() - middle * scale).round().extend(center.z), flags, ..pixel };
            first.write_sharp_paragraph(paragraph, &mut self.setter, self.size, self.sprites);
        } else if let Some(size) =
            self.font_size_of(label, paragraph.size.y / line, view_depth).filter(|_| !label.in_pixels)
        {
            let (right, down) = self.axes(label.align);
            let pixel = self.centered(
                label.position,
                right * label.height / line,
                down * label.height / line,
                label.color,
                flags,
            );
            let first = Sprite { corner: pixel.corner - pixel.across * middle.x - pixel.down * middle.y, ..pixel };
            first.write_paragraph(paragraph, size / paragraph.font_size, &mut self.setter, |_| true, self.sprites);
        }
    }

    fn label(&mut self, label: &Label, text: &str, view_depth: f32, flags: u32) {
        let rows = text.lines().count() as f32;
        let Some(grid) = self.font_size_of(label, rows, view_depth).map(Grid::new) else { return };
        let ((right, down), cell) = (self.axes(label.align), CELL_SHAPE * label.height);
        let flags = flags | flag(label.additive, SPRITE_ADDITIVE);
        let middle = self.centered(label.position, right * cell.x, down * cell.y, label.color, flags);
        for (row, line) in text.lines().enumerate() {
            let cells = Vec2::new(1.0 - line_columns(line) as f32, 1.0 - rows) / 2.0 + Vec2::Y * row as f32;
            let first = Sprite { corner: middle.corner + middle.across * cells.x + middle.down * cells.y, ..middle };
            first.write(line, grid, &mut self.setter, |glyph| self.sprites.push(glyph));
        }
    }

    /// A label with a size in pixels.
    fn marker(&mut self, label: &Label, text: &str, flags: u32) {
        let clip = self.clip_position(label.position);
        if !(0.0..=clip.w).contains(&clip.z) {
            return;
        }
        let (center, grid, rows) = (self.project(clip), Grid::new(label.height), text.lines().count() as f32);
        let (cell, flags) = (grid.cell().as_vec2(), flags | flag(label.additive, SPRITE_ADDITIVE));
        let style = Sprite { flags, ..Sprite::rect(Vec2::ZERO, cell, encode_color(label.color)) };
        for (row, line) in text.lines().enumerate() {
            let cells = Vec2::new(line_columns(line) as f32, rows) / -2.0 + Vec2::Y * row as f32;
            let corner = (center.truncate() + cells * cell).round().extend(center.z);
            Sprite { corner, ..style }.write_sharp(line, grid, &mut self.setter, self.size, self.sprites);
        }
    }

    /// The part of a line between the near and far planes and near the picture, if there is any.
    fn line(&self, line: &WorldLine) -> Option<Sprite> {
        let mut ends = line.ends.map(|end| self.clip_position(end));
        let sides = [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y].map(|side| side + Vec4::W * GUARD_BAND);
        for plane in [Vec4::W - Vec4::Z, Vec4::Z].into_iter().chain(sides) {
            let inside = ends.map(|end| end.dot(plane));
            for (this, other) in [(0, 1), (1, 0)].into_iter().filter(|(this, _)| inside[*this] < 0.0) {
                if inside[other] <= 0.0 {
                    return None;
                }
                ends[this] = ends[other].lerp(ends[this], inside[other] / (inside[other] - inside[this]));
            }
        }
        Sprite::line(ends.map(|end| self.project(end)), line.width, line.color)
    }
}
