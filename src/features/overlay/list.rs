//! The queue of what a frame draws over its picture. It is plain data: the stage lays it out.

use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::items::{Billboard, HealthBar, Label, LineStyle, OverlayImage, OverlayVertex, TriangleBatch};
use super::text::{Grid, LINE_HEIGHT};
use crate::assets::engine::Engine;
use crate::assets::fonts::Paragraph;
use crate::assets::fonts::api::{TextAlign, TextStyle};
use crate::check;
use crate::error::{Result, ensure};
use crate::id::TextureId;
use crate::limits::{MAX_DRAW_INDICES, MAX_DRAW_ITEMS, MAX_FONT_SIZE};
use crate::view::encode_color;

/// Labels in metres are shaped at this size, whatever their distance.
const LABEL_FONT_SIZE: f32 = 64.0;

/// The pixels from `min` up to, and without, `max`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Clip {
    pub min: UVec2,
    pub max: UVec2,
}

impl Clip {
    pub const NONE: Self = Self { min: UVec2::ZERO, max: UVec2::MAX };

    /// The pixels within this whose centres lie between two corners.
    fn cut(self, min: Vec2, max: Vec2) -> Self {
        let edge = |corner: Vec2| (corner - 0.5).ceil().as_uvec2();
        Self { min: edge(min).max(self.min), max: edge(max).min(self.max) }
    }
}

/// A part of the 2D overlay. Colours are encoded.
pub(super) enum Flat {
    Rect { position: Vec2, size: Vec2, color: u32 },
    Image(OverlayImage),
    Line { ends: [Vec2; 2], width: f32, color: u32 },
    Text { position: Vec2, grid: Grid, color: u32, text: Range<usize> },
    Paragraph { position: Vec2, scale: f32, color: u32, paragraph: Arc<Paragraph> },
    Triangles { indices: Range<usize>, texture: TextureId, origin: Vec2, scale: Vec2 },
}

/// Something in the world that faces the camera.
pub(super) enum Facing {
    Quad(Billboard),
    Bar(HealthBar),
    Text(Label, Range<usize>),
    Paragraph(Label, Arc<Paragraph>),
}

impl Facing {
    /// Its position, and whether it is on top.
    pub fn place(&self) -> ([f32; 3], bool) {
        let (Self::Quad(Billboard { position, on_top, .. })
        | Self::Bar(HealthBar { position, on_top, .. })
        | Self::Text(Label { position, on_top, .. }, _)
        | Self::Paragraph(Label { position, on_top, .. }, _)) = self;
        (*position, *on_top)
    }
}

pub(super) struct WorldLine {
    pub ends: [Vec3; 2],
    pub width: f32,
    pub color: u32,
    pub on_top: bool,
}

/// What one frame draws over its finished picture: all that has been added since the last frame's scene ended.
///
/// Colours are linear with straight alpha, and show as they are given, whatever the exposure. Things in the
/// world are sorted from far to near. The 2D overlay lies over them, in the order of the calls, in pixels from
/// the top left corner.
pub struct DrawList {
    pub(super) flat: Vec<(Flat, Clip)>,
    pub(super) facing: Vec<Facing>,
    pub(super) lines: Vec<WorldLine>,
    pub(super) text: String,
    pub(super) vertices: Vec<OverlayVertex>,
    pub(super) indices: Vec<u32>,
    /// Outlives `clear`.
    pub(crate) crosshair: bool,
    /// Whether a frame has taken it. It is kept meanwhile, since that frame may be drawn again.
    pub(crate) is_shown: bool,
    /// The pixels that one unit of what is added stands for.
    pub(crate) scale: f32,
    clip: Clip,
    pub(super) engine: Engine,
}

impl DrawList {
    pub(crate) fn new(engine: &Engine) -> Self {
        Self {
            flat: Vec::new(),
            facing: Vec::new(),
            lines: Vec::new(),
            text: String::new(),
            vertices: Vec::new(),
            indices: Vec::new(),
            crosshair: false,
            is_shown: false,
            scale: 1.0,
            clip: Clip::NONE,
            engine: engine.clone(),
        }
    }

    /// Whether it has anything in the world that surfaces can hide.
    pub(crate) fn tests_depth(&self) -> bool {
        self.lines.iter().any(|line| !line.on_top) || self.facing.iter().any(|item| !item.place().1)
    }

    pub(crate) fn forget_shown(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            self.clear();
        }
    }

    /// Forgets all that has been added, and the clip rectangle.
    pub fn clear(&mut self) {
        self.truncate([0; 6]);
        self.clip = Clip::NONE;
    }

    /// Keeps the 2D things that follow between two corners, or with `None` lets them go anywhere.
    pub fn set_clip(&mut self, corners: Option<(Vec2, Vec2)>) -> Result<()> {
        self.clip = match corners {
            Some((min, max)) => {
                check::finite("the clip rectangle", &[min.x, min.y, max.x, max.y])?;
                Clip::NONE.cut(min * self.scale, max * self.scale)
            }
            None => Clip::NONE,
        };
        Ok(())
    }

    /// Fills the pixels whose centres lie in a rectangle, so rectangles that touch leave no seam.
    pub fn rect(&mut self, position: Vec2, mut size: Vec2, color: [f32; 4]) -> Result<()> {
        check::finite("position", position.as_ref())?;
        check::raise_to_zero("size", size.as_mut())?;
        check::finite("color", &color)?;
        self.add_flat(Flat::Rect {
            position: position * self.scale,
            size: size * self.scale,
            color: encode_color(color),
        })
    }

    /// Adds a textured rectangle.
    pub fn image(&mut self, image: &OverlayImage) -> Result<()> {
        check::finite("position", &image.position)?;
        let (width, height) = checked_extent(image.width, image.height)?;
        check::finite("rotation", &[image.rotation])?;
        check::finite("color", &image.color)?;
        check::finite("uv", &image.uv)?;
        self.check_texture(image.texture)?;
        let (position, width, height) =
            (image.position.map(|it| it * self.scale), width * self.scale, height * self.scale);
        self.add_flat(Flat::Image(OverlayImage { position, width, height, ..*image }))
    }

    /// Adds an anti-aliased line, `width` pixels wide. A pixel's centre lies at a half.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: [f32; 4]) -> Result<()> {
        check::finite("from", from.as_ref())?;
        check::finite("to", to.as_ref())?;
        let width = check::not_negative("width", width)?;
        check::finite("color", &color)?;
        self.add_flat(Flat::Line {
            ends: [from * self.scale, to * self.scale],
            width: width * self.scale,
            color: encode_color(color),
        })
    }

    /// Adds text in the built-in monospace font, with the top left corner of its first cell at `position`, rounded
    /// to a pixel. `font_size` is in pixels; [`text_cell_size`](crate::text_cell_size) gives the grid that follows from it.
    pub fn text(&mut self, position: Vec2, font_size: f32, color: [f32; 4], text: &str) -> Result<()> {
        check::finite("position", position.as_ref())?;
        check::finite("color", &color)?;
        Grid::checked("font_size", font_size)?;
        let (position, grid) = (position * self.scale, Grid::new((font_size * self.scale).min(MAX_FONT_SIZE)));
        let text = self.keep_text(text)?;
        self.flat.push((Flat::Text { position, grid, color: encode_color(color), text }, self.clip));
        Ok(())
    }

    /// Adds text that is shaped and wrapped in one of the engine's fonts, with its top left corner at `position`.
    pub fn paragraph(&mut self, position: Vec2, style: &TextStyle, text: &str) -> Result<()> {
        check::finite("position", position.as_ref())?;
        let paragraph = self.engine.fonts().set(style, text)?;
        self.keep_text(text)?;
        let (position, scale, color) = (position * self.scale, self.scale, encode_color(style.color));
        self.flat.push((Flat::Paragraph { position, scale, color, paragraph }, self.clip));
        Ok(())
    }

    /// Adds indexed triangles, such as one of Dear ImGui's draw lists with a batch for each of its commands.
    /// Either winding is drawn.
    pub fn triangles<I: Copy + Into<u32>>(
        &mut self,
        vertices: &[OverlayVertex],
        indices: &[I],
        batches: &[TriangleBatch],
    ) -> Result<()> {
        self.triangles_from(vertices, indices, batches.iter().copied().map(Ok))
    }

    pub(crate) fn triangles_from<I: Copy + Into<u32>>(
        &mut self,
        vertices: &[OverlayVertex],
        indices: &[I],
        batches: impl Iterator<Item = Result<TriangleBatch>>,
    ) -> Result<()> {
        let fits = vertices.len() <= MAX_DRAW_INDICES - self.vertices.len();
        ensure!(fits, Limit, "a frame's overlay has at most {MAX_DRAW_INDICES} vertices");
        for (index, OverlayVertex { position: [x, y], uv: [u, v], .. }) in vertices.iter().enumerate() {
            ensure!([x, y, u, v].iter().all(|it| it.is_finite()), InvalidArgument, "vertices[{index}] is not finite");
        }
        self.add_all("batches", batches, |list, batch| list.add_batch(&batch, vertices.len(), indices))?;
        self.vertices.extend_from_slice(vertices);
        Ok(())
    }

    fn add_batch<I: Copy + Into<u32>>(&mut self, batch: &TriangleBatch, vertex_count: usize, all: &[I]) -> Result<()> {
        let (first, count, offset) = (batch.first_index as usize, batch.index_count as usize, batch.vertex_offset);
        ensure!(count.is_multiple_of(3), InvalidArgument, "index_count is {count}, and must be a multiple of 3");
        let (end, total) = (first + count, all.len());
        ensure!(end <= total, InvalidArgument, "its indices reach to {end}, and there are {total}");
        let start = self.indices.len();
        ensure!(count <= MAX_DRAW_INDICES - start, Limit, "a frame's overlay has at most {MAX_DRAW_INDICES} indices");
        check::finite("clip", &batch.clip)?;
        check::finite("origin", &batch.origin)?;
        batch.scale.iter().try_for_each(|scale| check::positive("scale", *scale))?;
        self.check_texture(batch.texture)?;
        self.check_room(1)?;

        let indices = all[first..end].iter().map(|index| (*index).into());
        if let Some(last) = indices.clone().max().map(|index| index as usize + offset as usize) {
            ensure!(last < vertex_count, InvalidArgument, "it uses vertex {last}, and there are {vertex_count}");
        }
        let base = self.vertices.len() as u32;
        self.indices.extend(indices.map(|index| base + offset + index));

        let (origin, scale, [left, top, right, bottom]) = (batch.origin.into(), batch.scale.into(), batch.clip);
        let to_pixels = |x, y| (Vec2::new(x, y) - origin) * scale;
        let clip = self.clip.cut(to_pixels(left, top), to_pixels(right, bottom));
        self.flat
            .push((Flat::Triangles { indices: start..start + count, texture: batch.texture, origin, scale }, clip));
        Ok(())
    }

    /// Adds a quad in the world.
    pub fn billboard(&mut self, billboard: &Billboard) -> Result<()> {
        check::finite("position", &billboard.position)?;
        let (width, height) = checked_extent(billboard.width, billboard.height)?;
        check::finite("rotation", &[billboard.rotation])?;
        check::finite("color", &billboard.color)?;
        check::finite("uv", &billboard.uv)?;
        self.check_texture(billboard.texture)?;
        self.check_room(1)?;
        self.facing.push(Facing::Quad(Billboard { width, height, ..*billboard }));
        Ok(())
    }

    /// Adds a bar in the world.
    pub fn health_bar(&mut self, bar: &HealthBar) -> Result<()> {
        check::finite("position", &bar.position)?;
        let (width, height) = checked_extent(bar.width, bar.height)?;
        check::finite("fill", &[bar.fill])?;
        check::finite("background", &bar.background)?;
        check::finite("foreground", &bar.foreground)?;
        self.check_room(1)?;
        self.facing.push(Facing::Bar(HealthBar { width, height, ..*bar }));
        Ok(())
    }

    /// Adds text in the world. Each of its lines is centred.
    pub fn label(&mut self, label: &Label, text: &str) -> Result<()> {
        check::finite("position", &label.position)?;
        let height = check::not_negative("height", label.height)?;
        check::finite("color", &label.color)?;
        let max_width = check::not_negative("max_width", label.max_width)?;
        let (font_size, pixels_per_unit, height) = match label.in_pixels {
            true => (Grid::checked("height", height)?.font_size(), 1.0, (height * self.scale).min(MAX_FONT_SIZE)),
            false => (LABEL_FONT_SIZE, LABEL_FONT_SIZE * LINE_HEIGHT / height.max(1e-20), height),
        };
        let max_width = (max_width * pixels_per_unit).min(f32::MAX);
        let style = TextStyle {
            align: TextAlign::Center,
            font: label.font,
            font_size,
            line_height: LINE_HEIGHT,
            max_width,
            ..Default::default()
        };
        let paragraph = (!label.font.is_none()).then(|| self.engine.fonts().set(&style, text)).transpose()?;
        let (label, text) = (Label { height, ..*label }, self.keep_text(text)?);
        self.facing.push(paragraph.map_or(Facing::Text(label, text), |paragraph| Facing::Paragraph(label, paragraph)));
        Ok(())
    }

    /// Adds an anti-aliased line in the world. One that lies on a surface shows.
    pub fn world_line(&mut self, from: Vec3, to: Vec3, style: &LineStyle) -> Result<()> {
        self.world_lines(&[[from, to]], style)
    }

    /// Adds a line between each pair of points, or none.
    pub fn world_lines(&mut self, lines: &[[Vec3; 2]], style: &LineStyle) -> Result<()> {
        self.check_room(lines.len())?;
        check::finite("points", bytemuck::cast_slice(lines))?;
        let width = check::not_negative("width", style.width)? * self.scale;
        check::finite("color", &style.color)?;
        let (color, on_top) = (encode_color(style.color), style.on_top);
        self.lines.extend(lines.iter().map(|&ends| WorldLine { ends, width, color, on_top }));
        Ok(())
    }

    /// Adds every entry of the array `name`, or none.
    pub(crate) fn add_all<T>(
        &mut self,
        name: &str,
        entries: impl Iterator<Item = Result<T>>,
        mut add: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        let Self { flat, facing, lines, text, vertices, indices, .. } = &*self;
        let before = [flat.len(), facing.len(), lines.len(), text.len(), vertices.len(), indices.len()];
        let added = entries.enumerate().try_for_each(|(index, entry)| {
            add(self, entry?).map_err(|error| error.within(format_args!("{name}[{index}]")))
        });
        added.inspect_err(|_| self.truncate(before))
    }

    fn truncate(&mut self, [flat, facing, lines, text, vertices, indices]: [usize; 6]) {
        self.flat.truncate(flat);
        self.facing.truncate(facing);
        self.lines.truncate(lines);
        self.text.truncate(text);
        self.vertices.truncate(vertices);
        self.indices.truncate(indices);
    }

    fn add_flat(&mut self, item: Flat) -> Result<()> {
        self.check_room(1)?;
        self.flat.push((item, self.clip));
        Ok(())
    }

    /// Also checks that there is room for the item that shows it.
    fn keep_text(&mut self, text: &str) -> Result<Range<usize>> {
        self.check_room(1 + text.len())?;
        self.text.push_str(text);
        Ok(self.text.len() - text.len()..self.text.len())
    }

    fn check_room(&self, count: usize) -> Result<()> {
        let used = self.flat.len() + self.facing.len() + self.lines.len() + self.text.len();
        ensure!(
            count <= MAX_DRAW_ITEMS - used,
            Limit,
            "a frame draws at most {MAX_DRAW_ITEMS} items and bytes of text"
        );
        Ok(())
    }

    fn check_texture(&self, texture: TextureId) -> Result<()> {
        if texture.is_none() { Ok(()) } else { self.engine.pools().check_flat(texture) }
    }
}

fn checked_extent(width: f32, height: f32) -> Result<(f32, f32)> {
    Ok((check::not_negative("width", width)?, check::not_negative("height", height)?))
}
