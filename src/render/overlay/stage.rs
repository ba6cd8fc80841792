//! Draws a frame's draw list and the crosshair.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::glyphs::Glyphs;
use super::list::{Clip, DrawList, Flat};
use super::sprites::image_of;
use super::world::World;
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::{
    OVERLAY_ALPHA_COMP, OVERLAY_SPRITES_FRAG, OVERLAY_SPRITES_VERT, OVERLAY_TRIANGLES_FRAG, OVERLAY_TRIANGLES_VERT,
    PictureAlphaPush, SPRITE_DEPTH_TESTED, Sprite, SpritesPush, TrianglesPush,
};
use crate::gpu::{Attachments, Blend, Graphics, Load, SampledId};
use crate::render::frame::{Frame, Stage};
use crate::render::renderer::Renderer;
use crate::render::steady;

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
pub(in crate::render) struct Overlay {
    glyphs: Glyphs,
    sprites: Vec<Sprite>,
    draws: Vec<(Draw, Clip)>,
    order: Vec<(bool, f32, u32)>,
}

impl Stage for Overlay {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let (list, size, pools) = (frame.draw_list, frame.size(), frame.pools);
        self.glyphs.trim();
        self.sprites.clear();
        self.draws.clear();
        let (glyphs, sprites) = (&mut self.glyphs, &mut self.sprites);
        let (camera, origin) = (&frame.constants.camera, frame.constants.origin);
        World { camera, origin, size, pools, glyphs, sprites }.add(list, &mut self.order);
        let tests_depth = self.sprites.iter().any(|sprite| sprite.flags & SPRITE_DEPTH_TESTED != 0);
        self.draw_from(0, false, Clip::NONE);
        if list.crosshair {
            self.add_crosshair(size);
        }
        list.flat.iter().for_each(|(item, clip)| self.add_flat(item, *clip, list, size, pools));
        if self.draws.is_empty() {
            return Ok(());
        }

        if tests_depth {
            steady::update(frame)?;
        }
        convert_alpha(frame, true)?;
        self.draw(frame, tests_depth)?;
        convert_alpha(frame, false)
    }
}

/// The picture has straight alpha, which matters only before a background that is not opaque.
fn convert_alpha(frame: &mut Frame, premultiplies: bool) -> Result<()> {
    if frame.constants.plain_background == 0 || frame.constants.background_color[3] >= 1.0 {
        return Ok(());
    }
    let push = PictureAlphaPush {
        picture: frame.commands.storage(&frame.targets.picture),
        premultiplies: premultiplies.into(),
    };
    frame.commands.dispatch_pixels(OVERLAY_ALPHA_COMP, &push, frame.size())
}

impl Overlay {
    fn draw(&mut self, frame: &mut Frame, tests_depth: bool) -> Result<()> {
        let (list, size) = (frame.draw_list, frame.size());
        let commands = &mut *frame.commands;
        let sprites = SpritesPush {
            glyphs: self.glyphs.upload(frame.gpu, commands)?,
            sprites: commands.share(&self.sprites)?,
            depth: commands.sampled(frame.targets.surfaces(tests_depth).depth),
        };
        let (vertices, indices) = (commands.share(&list.vertices)?, commands.share(&list.indices)?);
        let over = |vertex, fragment| Graphics { blend: Blend::Over, ..Graphics::new(vertex, Some(fragment)) };
        commands.render(Attachments { size, color: Some((&frame.targets.picture, Load::Keep)), depth: None }, |pass| {
            for (draw, clip) in &self.draws {
                pass.scissor(clip.min, clip.max);
                match *draw {
                    Draw::Sprites { ref range, are_plain } => {
                        let push = SpritesPush {
                            sprites: sprites.sprites.offset(range.start * size_of::<Sprite>()),
                            ..sprites
                        };
                        pass.bind(&over(OVERLAY_SPRITES_VERT, OVERLAY_SPRITES_FRAG.with([are_plain.into()])), &push)?;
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
                        pass.bind(&over(OVERLAY_TRIANGLES_VERT, OVERLAY_TRIANGLES_FRAG), &push)?;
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
        let start = self.sprites.len();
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
                    first.write_sharp(line, grid, &mut self.glyphs, size, &mut self.sprites);
                }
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

impl Renderer {
    /// What the next frame that is sent to the GPU draws over its picture.
    pub fn draw(&mut self) -> &mut DrawList {
        self.draw_list.forget_shown();
        &mut self.draw_list
    }

    /// Shows or hides a cross at the centre of the picture, under the 2D overlay.
    pub fn set_crosshair(&mut self, visible: bool) {
        self.draw_list.crosshair = visible;
    }
}
