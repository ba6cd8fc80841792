//! Draws the editor and a game's HUD into a grid of cells. Cells with no background show the picture.

mod hints;
mod panels;
mod parts;
pub mod theme;

use std::time::Duration;

use indicatif::HumanDuration;
use ratatui::prelude::*;

use super::additions::ADDITIONS;
use super::capture::Kind;
use super::chooser::Chooser;
use super::field::Field;
use super::{Dialog, Editor, Panel};
use crate::player::World;
use crate::terminal::escape;
use parts::{centered, clipped, frame, panel};
use theme::*;

/// How long a message shows. An error or a warning stays three times as long.
const MESSAGE_TIME: Duration = Duration::from_secs(4);

/// What the editor shows of the renderer and the script.
#[derive(Default)]
pub struct Readings {
    pub device: String,
    pub frame_ms: f32,
    pub cpu_ms: f32,
    pub gpu_ms: f32,
    pub lights: usize,
    pub stages: Vec<(String, f32)>,
    pub script_error: Option<String>,
}

impl Editor {
    pub fn draw(&mut self, world: &World, readings: &Readings, cells: &mut Buffer) {
        let screen = cells.area;
        self.areas = Default::default();
        if screen.width < 20 || screen.height < 6 {
            return;
        }
        let area = Rect { height: screen.height - 1, ..screen };
        self.draw_hints(world.mode.is_first_person, Rect { y: area.bottom(), height: 1, ..screen }, cells);
        if self.is_playing {
            draw_hud(world, area, cells);
        }
        match self.panel {
            Some(Panel::Console) => self.draw_console(area, cells),
            Some(Panel::Settings) => self.draw_settings(world, readings, area, cells),
            Some(Panel::Hierarchy) => self.draw_hierarchy(world, area, cells),
            None => {}
        }
        if let Some(dialog) = &self.dialog {
            draw_dialog(dialog, world, area, cells);
        }
        if let Some(chooser) = self.field().and_then(|field| field.chooser.as_ref()) {
            draw_offers(chooser, area, cells);
        }
        let is_recent = |(kind, _, since): &&(Kind, String, std::time::Instant)| {
            since.elapsed() < MESSAGE_TIME * if matches!(kind, Kind::Error | Kind::Warning) { 3 } else { 1 }
        };
        let message = self.message.as_ref().filter(is_recent).map(|(kind, text, _)| (*kind, text));
        let message = readings.script_error.as_ref().map(|error| (Kind::Error, error)).or(message);
        if let Some((kind, text)) = message.filter(|_| self.panel != Some(Panel::Console)) {
            banner(text, parts::color_of(kind), Rect { height: area.height - 1, ..area }, 1.0, cells);
        }
    }
}

/// A few centred lines on a strip of their own.
fn banner(text: &str, color: Color, area: Rect, down: f32, cells: &mut Buffer) {
    let lines: Vec<_> = text.lines().take(4).map(|line| clipped(line, 400)).collect();
    let rows: Vec<_> =
        lines.iter().flat_map(|line| parts::wrapped(line, usize::from(area.width) - 4)).take(4).collect();
    let Some(width) = rows.iter().map(|row| Span::raw(*row).width()).max().filter(|width| *width > 0) else { return };
    let place = centered(area, width + 2, rows.len(), down);
    ratatui::widgets::Clear.render(place, cells);
    rows.into_iter().collect::<Text>().centered().fg(color).bg(BAR).render(place, cells);
}

pub fn draw_hud(world: &World, area: Rect, cells: &mut Buffer) {
    if area.width < 20 {
        return;
    }
    let (hud, width) = (&world.hud, usize::from(area.width) - 4);
    let data: Vec<_> = hud.data.iter().filter(|text| !text.is_empty()).map(|text| clipped(text, width)).collect();
    let data = Line::from(data.join("   ").fg(YELLOW));
    let status = hud.line.lines().take(4).map(|line| Line::from(clipped(line, width)));
    let text: Text = std::iter::once(data).chain(status).filter(|line| line.width() > 0).collect();
    if text.height() > 0 {
        let place =
            Rect { width: text.width() as u16 + 4, height: text.height() as u16 + 2, ..area }.intersection(area);
        let block = ratatui::widgets::Block::bordered().border_type(ratatui::widgets::BorderType::Rounded);
        text.render(panel(block.border_style(BORDER).bg(PANEL).fg(TEXT), place, cells).inner(Margin::new(1, 0)), cells);
    }
    if let Some(status) = hud.status(world.time) {
        banner(status, GREEN, area, 0.3, cells);
    }
}

fn draw_dialog(dialog: &Dialog, world: &World, area: Rect, cells: &mut Buffer) {
    let mut menu = |title: &str, choices: &[(&str, &str, &str)]| {
        let line = |(key, name, note): &(&str, &str, &str)| {
            Line::from(vec![format!("{key:>3}  ").fg(ACCENT), format!("{name:16}").into(), format!("{note} ").fg(DIM)])
        };
        let text: Text = choices.iter().map(line).collect();
        let place = centered(area, text.width().max(Span::raw(title).width() + 4) + 2, choices.len() + 2, 0.3);
        text.render(panel(frame(title, true), place, cells), cells);
    };
    match dialog {
        Dialog::Lights { .. } => menu(
            "Add a light",
            &[
                ("1", "Point", "a bare bulb"),
                ("2", "Spot", "a cone"),
                ("3", "Directional", "a sun"),
                ("4", "Area", "a soft panel"),
                ("5", "McCandless rig", "warm, cool and back"),
            ],
        ),
        Dialog::Objects => {
            let keys = ADDITIONS.map(|(key, ..)| key.to_uppercase().to_string());
            let meshes =
                [("1", "Cube", "1 m"), ("2", "Sphere", "1 m"), ("3", "Plane", "4 m"), ("4", "File", ".gltf or .glb")];
            let others = keys.iter().zip(ADDITIONS).map(|(key, (_, name, note))| (key.as_str(), name, note));
            menu("Add an object", &meshes.into_iter().chain(others).collect::<Vec<_>>());
        }
        Dialog::Create(path) => menu(
            &format!("There is no {}", clipped(&path.file_name().unwrap_or_default().to_string_lossy(), 30)),
            &[("Y", "Create it", "with a floor, a sun and a start"), ("N", "Quit", "")],
        ),
        Dialog::Quit => menu(
            &format!("{} has unsaved changes", clipped(&world.level.name(), 30)),
            &[("S", "Save and quit", ""), ("D", "Discard and quit", ""), ("Esc", "Stay", "")],
        ),
        Dialog::Overwrite { path, .. } => {
            let name = clipped(&path.file_name().unwrap_or_default().to_string_lossy(), 30);
            menu(&format!("{name} exists"), &[("Y", "Replace it", ""), ("N", "Keep it", "")]);
        }
        Dialog::Changed { .. } => menu(
            &format!("Another program has changed {}", clipped(&world.level.name(), 30)),
            &[
                ("R", "Reload it", "and lose the edits made here"),
                ("O", "Overwrite it", "and lose the other changes"),
                ("A", "Save as", "and keep both"),
                ("Esc", "Cancel", ""),
            ],
        ),
        Dialog::Restore { time } => menu(
            &format!("{} has unsaved edits from an earlier run", clipped(&world.level.name(), 20)),
            &[
                ("R", "Restore them", &format!("autosaved {} ago", HumanDuration(time.elapsed().unwrap_or_default()))),
                ("Del", "Discard them", ""),
                ("Esc", "Later", "at the next opening"),
            ],
        ),
        Dialog::Import(field) => question("Add a .gltf or .glb file", field, area, cells),
        Dialog::SaveAs { name, .. } => question("Save as (.gltf or .glb)", name, area, cells),
        Dialog::Grab(grab) => banner(&escape(&grab.readout()), SELECTED, area.inner(Margin::new(0, 1)), 0.0, cells),
    }
}

fn question(title: &str, field: &Field, area: Rect, cells: &mut Buffer) {
    let inside = panel(frame(title, true), centered(area, 64, 3, 0.3), cells);
    parts::field(field, inside.inner(Margin::new(1, 0)), cells);
}

/// The files that fit what has been typed, under where a question is.
fn draw_offers(chooser: &Chooser, area: Rect, cells: &mut Buffer) {
    let above = centered(area, 64, 3, 0.3);
    let width = above.width.min(area.width.saturating_sub(2 * panels::FORM_WIDTH)).max(above.width.min(24));
    let place = Rect::new(
        area.x + (area.width - width) / 2,
        above.bottom(),
        width,
        chooser.offers.len().clamp(1, 10) as u16 + 2,
    );
    let inside = panel(frame("Tab completes", false), place.intersection(area), cells);
    let top = (chooser.chosen.unwrap_or(0) + 1).saturating_sub(inside.height.into());
    parts::thumb(top, chooser.offers.len(), inside, cells);
    if chooser.offers.is_empty() {
        " no file fits".fg(DIM).render(inside, cells);
    }
    for ((index, name), line) in chooser.offers.iter().enumerate().skip(top).zip(inside.rows()) {
        let text = Line::from(format!(" {}", clipped(name, usize::from(line.width).saturating_sub(2))));
        text.fg(if name.ends_with('/') { VIOLET } else { TEXT })
            .bg(if chooser.chosen == Some(index) { CURSOR } else { PANEL })
            .render(line, cells);
    }
}
