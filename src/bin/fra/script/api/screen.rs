//! The window, and what a script draws on it.

use anyhow::{Result, ensure};
use fra::glam::Vec2;
use fra::{OverlayImage, TextAlign, TextStyle};
use mlua::LuaString;
use serde::Deserialize;

use super::tables::Options;
use super::values::{Real, triple, vector, widened};
use super::{Api, Host};
use crate::level::component::PICTURES;
use crate::player::{Item, World, unit};
use crate::viewport::Viewport;

pub const FONTS: &[&str] = &["ttf", "otf"];
const BUTTON: [f32; 4] = [0.012, 0.016, 0.025, 0.9];
const FOCUS: [f32; 4] = [0.03, 0.2, 0.5, 0.95];
const LONGEST_TEXT: usize = 1 << 16;

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a colour is a list of three or four numbers")]
enum Color {
    Opaque([Real; 3]),
    Clear([Real; 4]),
}

fn color_or(color: Option<Color>, default: [f32; 4]) -> [f32; 4] {
    let given = color.map(|color| match color {
        Color::Opaque([red, green, blue]) => [red, green, blue, Real(1.0)],
        Color::Clear(all) => all,
    });
    given.map_or(default, |all| all.map(|it| it.0.clamp(0.0, 1.0)))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Align {
    Left,
    Center,
    Right,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Text {
    size: Option<Real>,
    color: Option<Color>,
    font: Option<String>,
    align: Option<Align>,
    width: Option<Real>,
    /// These two are for buttons.
    background: Option<Color>,
    focus: Option<Color>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Picture {
    color: Option<Color>,
    rotation: Option<Real>,
    part: Option<[Real; 4]>,
    #[serde(default)]
    pixelated: bool,
}

fn pair(x: Real, y: Real) -> Vec2 {
    Vec2::new(x.0, y.0)
}

fn view(world: &World) -> (Viewport, f32) {
    let size = world.services.borrow().window;
    (Viewport { camera: world.camera(), size, cell: Vec2::ONE, margin: Vec2::ZERO }, unit(size))
}

pub fn register(api: &Api) -> mlua::Result<()> {
    api.add("get_screen_size", |world, ()| {
        let (view, unit) = view(world);
        Ok(<(_, _)>::from((view.size / unit).round().as_ivec2()))
    })?;
    api.add("screen_to_ray", |world, (x, y)| {
        let (view, unit) = view(world);
        let (from, direction) = view.ray(pair(x, y) * unit);
        let ((x, y, z), (dx, dy, dz)) = (triple(from), triple(direction));
        Ok((x, y, z, dx, dy, dz))
    })?;
    api.add("world_to_screen", |world, (x, y, z)| {
        let (view, unit) = view(world);
        Ok(view.project(vector(x, y, z)).map(|pixel| (widened(pixel.x / unit), widened(pixel.y / unit))).unzip())
    })?;
    api.add("is_fullscreen", |world, ()| Ok(world.services.borrow().is_fullscreen))?;
    api.add("set_fullscreen", |world, is_fullscreen| {
        world.services.borrow_mut().is_fullscreen = is_fullscreen;
        Ok(())
    })?;

    api.add("draw_rect", |world, (x, y, width, height, r, g, b, alpha): (_, _, _, _, _, _, _, Option<Real>)| {
        let color = color_or(Some(Color::Clear([r, g, b, alpha.unwrap_or(Real(1.0))])), BUTTON);
        world.canvas.add(Item::Rect { corner: pair(x, y), size: pair(width, height).max(Vec2::ZERO), color })
    })?;
    api.add_with_host("draw_image", |host, (name, x, y, width, height, Options(it)): (String, _, _, Option<Real>, Option<Real>, Options<Picture>)| {
        let (file, services) = (host.find(&name, PICTURES)?, host.services());
        let texture = services.borrow_mut().assets.picture(&file)?;
        let (own_width, own_height) = services.borrow().assets.engine.texture_size(texture)?;
        let uv = it.part.map_or([0.0, 0.0, 1.0, 1.0], |part| part.map(|it| it.0));
        let own = (Vec2::new(own_width as f32, own_height as f32) * Vec2::new(uv[2] - uv[0], uv[3] - uv[1]).abs()).max(Vec2::ONE);
        let width = width.map_or(height.map_or(own.x, |it| it.0 * own.x / own.y), |it| it.0).max(0.0);
        let image = OverlayImage {
            texture,
            position: pair(x, y).into(),
            width,
            height: height.map_or(width * own.y / own.x, |it| it.0.max(0.0)),
            color: color_or(it.color, [1.0; 4]),
            rotation: it.rotation.map_or(0.0, |it| it.0),
            pixelated: it.pixelated,
            uv,
            ..Default::default()
        };
        host.world.borrow_mut().canvas.add(Item::Image(image))
    })?;
    api.add_with_host("measure_text", |host, (text, Options(it)): (LuaString, Options<Text>)| {
        let size = layout(host, &text.to_string_lossy(), &it)?.1;
        Ok((widened(size.x), widened(size.y)))
    })?;
    api.add_with_host("draw_text", |host, (text, x, y, Options(it)): (LuaString, _, _, Options<Text>)| {
        let text = text.to_string_lossy();
        let (style, size) = layout(host, &text, &it)?;
        let (width, share) = (
            if style.max_width > 0.0 { style.max_width } else { size.x },
            it.align.map_or(0.0, |it| it as u8 as f32 / 2.0),
        );
        host.world.borrow_mut().canvas.add(Item::Text { corner: pair(x, y) - Vec2::X * width * share, style, text })
    })?;
    api.add_with_host(
        "button",
        |host, (label, x, y, width, height, Options(it)): (LuaString, _, _, _, _, Options<Text>)| {
            let (text, corner, size) = (label.to_string_lossy(), pair(x, y), pair(width, height).max(Vec2::ZERO));
            let (style, text_size) =
                layout(host, &text, &Text { align: Some(Align::Center), width: None, font: it.font.clone(), ..it })?;
            let world = &mut *host.world.borrow_mut();
            let cursor = (!world.mode.locks_cursor).then(|| world.controls.cursor / view(world).1);
            let (has_focus, is_pressed) = world.canvas.button(&text, corner, size, cursor, &world.controls);
            let color = if has_focus { color_or(it.focus, FOCUS) } else { color_or(it.background, BUTTON) };
            world.canvas.add(Item::Rect { corner, size, color })?;
            world.canvas.add(Item::Text { corner: corner + (size - text_size) / 2.0, style, text })?;
            Ok(is_pressed)
        },
    )
}

/// A text's style, and its size with that.
fn layout(host: &Host, text: &str, options: &Text) -> Result<(TextStyle, Vec2)> {
    ensure!(text.len() <= LONGEST_TEXT, "a text has at most {LONGEST_TEXT} bytes");
    let (file, services) = (options.font.as_ref().map(|name| host.find(name, FONTS)).transpose()?, host.services());
    let assets = &mut services.borrow_mut().assets;
    let style = TextStyle {
        font: file.map(|file| assets.font(&file)).transpose()?.unwrap_or_default(),
        font_size: options.size.map_or(24.0, |it| it.0),
        max_width: options.width.map_or(0.0, |it| it.0),
        color: color_or(options.color, [1.0; 4]),
        align: options
            .align
            .map_or(TextAlign::Left, |it| [TextAlign::Left, TextAlign::Center, TextAlign::Right][it as usize]),
        ..Default::default()
    };
    Ok((style, assets.engine.measure_paragraph(&style, text)?))
}
