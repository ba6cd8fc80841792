//! Draws a session: the level through the renderer, and the editor's cells through its overlay.

use std::time::{Duration, Instant};

use anyhow::Result;
use fra::glam::{Vec2, Vec4};
use fra::look::Look;
use fra::{Camera, DrawList, InstanceId, LineStyle, Renderer};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::session::Session;
use crate::editor::{Readings, Viewport, draw_hud, markers, theme};
use crate::level::Effects;
use crate::looks;

/// In logical pixels.
const FONT_SIZE: f32 = 15.0;
const SMALLEST_FONT: f32 = 8.0;
/// Text shrinks in a window that would hold fewer cells.
const FEWEST_CELLS: Vec2 = Vec2::new(76.0, 22.0);
/// Timings that changed every frame could not be read.
const READING_PERIOD: Duration = Duration::from_millis(250);

pub struct Screen {
    pub renderer: Renderer,
    /// Pixels to a logical pixel.
    pub scale: f32,
    /// What the renderer has.
    look: Option<Look>,
    effects: Effects,
    world: u64,
    cells: Buffer,
    outlined: Vec<InstanceId>,
    readings: Readings,
    /// When they were taken, and the frames since.
    read: (Instant, u32),
}

fn font_size(size: Vec2, scale: f32) -> f32 {
    let fitting = (size / FEWEST_CELLS / Vec2::new(0.6, 1.2)).min_element();
    (FONT_SIZE * scale).min(fitting).clamp(SMALLEST_FONT, 200.0).round()
}

/// The grid is centred, and ends at the bottom edge.
pub fn viewport(camera: Camera, (width, height): (u32, u32), scale: f32) -> Viewport {
    let size = Vec2::new(width as f32, height as f32).max(Vec2::ONE);
    let cell = fra::text_cell_size(font_size(size, scale)).expect("the size was clamped");
    Viewport { camera, size, cell, margin: (size % cell * Vec2::new(0.5, 1.0)).floor() }
}

impl Screen {
    pub fn new(renderer: Renderer) -> Self {
        let readings = Readings { device: renderer.engine().info().name.clone(), ..Readings::default() };
        let (look, effects, cells, outlined) = Default::default();
        Self { renderer, scale: 1.0, look, effects, world: 0, cells, outlined, readings, read: (Instant::now(), 0) }
    }

    pub fn viewport(&self, camera: Camera) -> Viewport {
        viewport(camera, self.renderer.size(), self.scale)
    }

    pub fn draw(&mut self, session: &mut Session, dt: f32) -> Result<()> {
        let services = session.services.clone();
        let shown = looks::show(
            &session.editor.rendering,
            self.look.as_ref(),
            &mut services.borrow_mut().assets,
            &mut self.renderer,
        );
        session.editor.check(shown);
        self.take_readings(session);
        self.renderer.begin_frame()?;
        let view = self.viewport(session.camera());
        let (is_exported, has_crosshair) = (session.is_exported(), session.aims_with_mouse());
        let (editor, world) = (&mut session.editor, &mut *session.world.borrow_mut());
        if std::mem::replace(&mut self.world, session.worlds) != session.worlds {
            self.renderer.clear_lights();
            self.effects.clear(&mut self.renderer)?;
            self.renderer.reset_history();
            world.stage.forget_lights();
        }
        world.stage.sync_lights(&world.level, &mut self.renderer)?;
        // That takes back a change which was refused, and keeps a cap of lights which was raised.
        editor.rendering.settings = self.renderer.settings();
        self.look = Some(editor.rendering.clone());
        self.effects.sync(&world.level, &mut services.borrow_mut().assets, &mut self.renderer)?;
        for (object, count) in std::mem::take(&mut world.bursts) {
            // An emitter holds only so many.
            self.effects
                .emitter(object)
                .into_iter()
                .for_each(|emitter| drop(self.renderer.emit_particles(emitter, count)));
        }

        self.renderer.set_camera(&view.camera)?;
        self.renderer.set_time_step(dt.min(1.0))?;
        self.renderer.upload_scene(world.stage.scene())?;
        self.outlined.clear();
        self.outlined.extend(editor.outlined().iter().flat_map(|node| world.stage.instances(&world.level, *node)));
        self.renderer.set_outline(&self.outlined, markers::SELECTED.extend(1.0).into())?;
        self.renderer.set_crosshair(has_crosshair);

        let (list, width) = (self.renderer.draw(), 1.5 * self.scale);
        let mut line = |from, to, color: Vec4, on_top| {
            // A marker that is infinitely far away, or one too many, is not worth a message.
            _ = list.world_line(from, to, &LineStyle { width, color: color.into(), on_top, ..LineStyle::default() });
        };
        markers::grid(editor, &view, |from, to, color| line(from, to, color, false));
        markers::draw(editor, world, &view, |from, to, color| line(from, to, color.extend(1.0), true));
        world.canvas.paint(view.size, list);
        let grid = (view.size / view.cell).as_u16vec2();
        self.cells.resize(Rect::new(0, 0, grid.x, grid.y));
        self.cells.reset();
        if is_exported {
            draw_hud(world, self.cells.area, &mut self.cells)
        } else {
            editor.draw(world, &self.readings, &mut self.cells)
        }
        paint(&self.cells, &view, font_size(view.size, self.scale), list)?;
        Ok(self.renderer.end_frame()?)
    }

    fn take_readings(&mut self, session: &Session) {
        let (readings, (since, frames)) = (&mut self.readings, &mut self.read);
        readings.script_error = session.script_error().map(str::to_owned);
        *frames += 1;
        if since.elapsed() >= READING_PERIOD || readings.gpu_ms == 0.0 {
            let stats = self.renderer.stats();
            readings.frame_ms = since.elapsed().as_secs_f32() * 1000.0 / *frames as f32;
            (readings.cpu_ms, readings.gpu_ms, readings.lights) =
                (stats.cpu_ms, stats.gpu_ms, self.renderer.light_count());
            readings.stages = self.renderer.stages().map(|stage| (stage.name.to_owned(), stage.gpu_ms)).collect();
            self.read = (Instant::now(), 0);
        }
    }
}

fn linear(color: Color) -> Option<[f32; 4]> {
    let Color::Rgb(red, green, blue) = color else { return None };
    let [red, green, blue] = [red, green, blue]
        .map(|byte| f32::from(byte) / 255.0)
        .map(|encoded| if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) });
    Some([red, green, blue, if color == theme::PANEL { theme::PANEL_OPACITY } else { 1.0 }])
}

fn paint(cells: &Buffer, view: &Viewport, font_size: f32, list: &mut DrawList) -> Result<()> {
    let columns = usize::from(cells.area.width).max(1);
    for (y, row) in cells.content.chunks(columns).enumerate() {
        let corner = |x: usize| view.margin + Vec2::new(x as f32, y as f32) * view.cell;
        let mut x = 0;
        for run in row.chunk_by(|left, right| left.bg == right.bg) {
            // What is left over at the sides goes with the first and the last cell.
            let start = corner(x).with_x(if x == 0 { 0.0 } else { corner(x).x });
            x += run.len();
            let end = if x == columns { view.size.x } else { corner(x).x };
            if let Some(color) = linear(run[0].bg) {
                list.rect(start, Vec2::new(end - start.x, view.cell.y), color)?;
            }
        }
        for (x, cell) in row.iter().enumerate().filter(|(_, cell)| cell.symbol() != " ") {
            list.text(corner(x), font_size, linear(cell.fg).unwrap_or([1.0; 4]), cell.symbol())?;
        }
    }
    Ok(())
}
