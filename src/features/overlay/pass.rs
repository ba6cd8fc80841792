//! Draws a frame's draw list and the crosshair.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::glyphs::{Glyphs, Typesetter};
use super::list::{Clip, DrawList, Flat};
use super::sprites::image_of;
use super::world::Projector;
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::{
    OVERLAY_ALPHA_COMP, OVERLAY_SPRITES_FRAG, OVERLAY_SPRITES_VERT, OVERLAY_TRIANGLES_FRAG, OVERLAY_TRIANGLES_VERT,
    PictureAlphaPush, Sprite, SpritesPush, TrianglesPush,
};
use crate::gpu::{Attachments, Blend, Format, Graphics, Image, Load, PipelineList, SampledId};
use crate::graph::Graph;
use crate::view::{PICTURE_FORMAT, ViewFrame};

/// The crosshair's lines grow by a pixel for each so many rows of the picture.
const ROWS_PER_CROSSHAIR_PIXEL: u32 = 720;

enum Draw {
    /// Plain ones skip the work of depth, soft edges and filtering, which software Vulkan would do for each pixel.
    Sprites {
        range: Range<usize>,
        are_plain: bool,
    },
    Triangles {
        indices: Range<usize>,
        image: (SampledId, bool),
        origin: Vec2,
        scale: Vec2,
    },
}

#[derive(Default)]
pub(crate) struct Overlay {
    glyphs: Glyphs,
    sprites: Vec<Sprite>,
    draws: Vec<(Draw, Clip)>,
    order: Vec<(bool, f32, u32)>,
}

fn sprite_pipeline(are_plain: bool) -> Graphics {
    Graphics {
        blend: Blend::Over,
        ..Graphics::new(OVERLAY_SPRITES_VERT, Some(OVERLAY_SPRITES_FRAG.with([are_plain.into()])))
    }
}

fn triangle_pipeline() -> Graphics {
    Graphics { blend: Blend::Over, ..Graphics::new(OVERLAY_TRIANGLES_VERT, Some(OVERLAY_TRIANGLES_FRAG)) }
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.graphics(
        [sprite_pipeline(false), sprite_pipeline(true), triangle_pipeline()],
        [PICTURE_FORMAT, Format::UNDEFINED],
    );
    list.pixels([OVERLAY_ALPHA_COMP]);
}

impl Overlay {
    /// Comes before the rest in each frame.
    pub fn begin_frame(&mut self, list: &DrawList) {
        self.glyphs.trim(list.engine.fonts().revision);
    }

    /// Draws the billboards, labels and lines as a view sees them.
    pub fn render_world(
        &mut self,
        graph: &mut Graph,
        pools: &Pools,
        view: &ViewFrame,
        list: &DrawList,
        depth: &Image,
        picture: &Image,
    ) -> Result<()> {
        let (camera, origin, sprites) = (&view.constants.camera, view.constants.origin, &mut self.sprites);
        let setter = Typesetter { glyphs: &mut self.glyphs, engine: &list.engine };
        Projector { camera, origin, size: view.size, pools, setter, sprites }.add(list, &mut self.order);
        self.draw_from(0, false, Clip::NONE);
        self.flush(graph, None, Some(depth), picture, view.is_opaque())
    }

    /// Draws the crosshair and the 2D overlay. Shaders' constants must have the picture's size.
    pub fn render_flat(
        &mut self,
        graph: &mut Graph,
        pools: &Pools,
        list: &DrawList,
        picture: &Image,
        is_opaque: bool,
    ) -> Result<()> {
        if list.crosshair {
            self.add_crosshair(picture.size());
        }
        list.flat.iter().for_each(|(item, clip)| self.add_flat(item, *clip, list, picture.size(), pools));
        self.flush(graph, Some(list), None, picture, is_opaque)
    }

    /// Draws all that has been added, and forgets it.
    fn flush(
        &mut self,
        graph: &mut Graph,
        triangles: Option<&DrawList>,
        depth: Option<&Image>,
        picture: &Image,
        is_opaque: bool,
    ) -> Result<()> {
        // The picture has straight alpha, which matters only where it is not opaque.
        let convert_alpha = |graph: &mut Graph, premultiplies: bool| {
            if is_opaque {
                return Ok(());
            }
            let push = PictureAlphaPush { picture: graph.storage(picture), premultiplies: premultiplies.into() };
            graph.dispatch_pixels(OVERLAY_ALPHA_COMP, &push, picture.size())
        };
        let mut drawn = Ok(());
        if !self.draws.is_empty() {
            drawn = convert_alpha(graph, true)
                .and_then(|()| self.draw(graph, triangles, depth, picture))
                .and_then(|()| convert_alpha(graph, false));
        }
        self.sprites.clear();
        self.draws.clear();
        drawn
    }

    fn draw(
        &mut self,
        graph: &mut Graph,
        triangles: Option<&DrawList>,
        depth: Option<&Image>,
        picture: &Image,
    ) -> Result<()> {
        // Sprites may show the textures of views.
        graph.follow_pointers();
        let sprites = SpritesPush {
            glyphs: self.glyphs.upload(graph.gpu, graph)?,
            sprites: graph.share(&self.sprites)?,
            depth: graph.sampled_or_none(depth),
        };
        let (vertices, indices) =
            triangles.map_or_else(Default::default, |list| (&list.vertices[..], &list.indices[..]));
        let (vertices, indices) = (graph.share(vertices)?, graph.share(indices)?);
        graph.render(Attachments { size: picture.size(), color: Some((picture, Load::Keep)), depth: None }, |pass| {
            for (draw, clip) in &self.draws {
                pass.scissor(clip.min, clip.max);
                match *draw {
                    Draw::Sprites { ref range, are_plain } => {
                        let push = SpritesPush {
                            sprites: sprites.sprites.offset(range.start * size_of::<Sprite>()),
                            ..sprites
                        };
                        pass.bind(&sprite_pipeline(are_plain), &push)?;
                        pass.draw(6 * range.len() as u32, 1);
                    }
                    Draw::Triangles { indices: ref range, image: (image, is_premultiplied), origin, scale } => {
                        let indices = indices.offset(range.start * size_of::<u32>());
                        let push = TrianglesPush {
                            vertices,
                            indices,
                            origin,
                            scale,
                            image,
                            is_premultiplied: is_premultiplied.into(),
                        };
                        pass.bind(&triangle_pipeline(), &push)?;
                        pass.draw(range.len() as u32, 1);
                    }
                }
            }
            Ok(())
        })
    }

    /// Has the sprites from `start` on drawn, together with those before them if they can be.
    fn draw_from(&mut self, start: usize, plain: bool, clip: Clip) {
        let end = self.sprites.len();
        match self.draws.last_mut() {
            _ if start == end => {}
            Some((Draw::Sprites { range, are_plain }, last)) if *last == clip && *are_plain == plain => range.end = end,
            _ => self.draws.push((Draw::Sprites { range: start..end, are_plain: plain }, clip)),
        }
    }

    fn add_flat(&mut self, item: &Flat, clip: Clip, list: &DrawList, size: UVec2, pools: &Pools) {
        let (start, setter) = (self.sprites.len(), &mut Typesetter { glyphs: &mut self.glyphs, engine: &list.engine });
        match *item {
            Flat::Rect { position, size: extent, color } => {
                // Cut to the picture, since a corner far outside would cost the others their precision.
                let [min, max] = [position, position + extent].map(|corner| corner.clamp(Vec2::ZERO, size.as_vec2()));
                self.sprites.push(Sprite::rect(min, max - min, color));
            }
            Flat::Image(ref image) => self.sprites.extend(Sprite::image(image, pools)),
            Flat::Line { ends, width, color } => {
                self.sprites.extend(Sprite::line(ends.map(|end| end.extend(0.0)), width, color))
            }
            Flat::Text { position, grid, color, ref text } => {
                let cell = grid.cell().as_vec2();
                for (row, line) in list.text[text.clone()].lines().enumerate() {
                    let first = Sprite::rect((position + 0.5).floor() + Vec2::Y * cell * row as f32, cell, color);
                    first.write_sharp(line, grid, setter, size, &mut self.sprites);
                }
            }
            Flat::Paragraph { position, scale, color, ref paragraph } => {
                let first = Sprite::rect((position + 0.5).floor(), Vec2::splat(scale), color);
                first.write_sharp_paragraph(paragraph, setter, size, &mut self.sprites);
            }
            Flat::Triangles { ref indices, texture, origin, scale } => {
                let draw = image_of(texture, pools).map(|image| Draw::Triangles {
                    indices: indices.clone(),
                    image,
                    origin,
                    scale,
                });
                self.draws.extend(draw.map(|draw| (draw, clip)));
            }
        }
        self.draw_from(start, self.sprites[start..].iter().all(Sprite::is_plain), clip);
    }

    /// A white cross with a dark rim, which shows on any picture.
    fn add_crosshair(&mut self, size: UVec2) {
        let (start, unit) = (self.sprites.len(), size.y.div_ceil(ROWS_PER_CROSSHAIR_PIXEL) as f32);
        let center = (size / 2).as_vec2() + unit % 2.0 / 2.0;
        for (rim, color) in [(2.0, 0xa000_0000), (0.0, u32::MAX)] {
            for arm in [Vec2::new(13.0, 1.0), Vec2::new(1.0, 13.0)].map(|arm| arm * unit + rim) {
                self.sprites.push(Sprite::rect(center - arm / 2.0, arm, color));
            }
        }
        self.draw_from(start, true, Clip::NONE);
    }
}
