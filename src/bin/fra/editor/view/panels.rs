//! The three panels of F1, F2 and F3.

use ratatui::prelude::*;

use super::Readings;
use super::parts::{self, clipped, count, frame, panel};
use super::theme::*;
use crate::editor::hierarchy::{Item, Row, Section};
use crate::editor::{Editor, properties, settings};
use crate::level::Level;
use crate::player::World;

const TREE_WIDTH: u16 = 34;
pub const FORM_WIDTH: u16 = 39;

/// The panels at the left and right edges. In a narrow window they share all of its width.
fn sides(area: Rect) -> [Rect; 2] {
    let right = FORM_WIDTH.min(area.width * 6 / 11);
    let left = TREE_WIDTH.max(area.width / 4).min(area.width - right);
    [Rect { width: left, ..area }, Rect { x: area.right() - right, width: right, ..area }]
}

fn fitted(area: Rect, rows: usize) -> Rect {
    Rect { height: area.height.min(rows as u16 + 2), ..area }
}

impl Editor {
    pub(super) fn draw_console(&mut self, area: Rect, cells: &mut Buffer) {
        let console = &mut self.console;
        let lines = console.lines.lock();
        let width = usize::from(area.width.saturating_sub(4));
        let rows: Vec<_> =
            lines.iter().flat_map(|(kind, text)| parts::wrapped(text, width).map(|row| (*kind, row))).collect();
        console.page = area.height.saturating_sub(4).into();
        console.scroll = console.scroll.min(rows.len().saturating_sub(console.page));
        let place = if console.scroll > 0 {
            format!(" {} rows below ", console.scroll)
        } else {
            format!(" {} lines ", lines.len())
        };
        let inside = panel(frame("Console", true).title(Line::from(place.fg(DIM)).right_aligned()), area, cells);

        let (list, top) =
            (Rect { height: console.page as u16, ..inside }, rows.len().saturating_sub(console.page + console.scroll));
        for ((kind, text), line) in rows[top..].iter().zip(list.inner(Margin::new(1, 0)).rows()) {
            text.fg(if text.starts_with("> ") { ACCENT } else { parts::color_of(*kind) }).render(line, cells);
        }
        parts::thumb(top, rows.len(), list, cells);
        let rule = format!("├{}┤", "─".repeat(inside.width.into()));
        rule.fg(ACCENT).render(Rect { y: list.bottom(), height: 1, ..area }, cells);
        let prompt = Rect { y: list.bottom() + 1, height: 1, ..inside };
        " lua>".fg(ACCENT).render(prompt, cells);
        parts::field(&console.prompt, Rect { x: prompt.x + 6, width: prompt.width.saturating_sub(7), ..prompt }, cells);
        self.areas.panels.push(area);
    }

    pub(super) fn draw_settings(&mut self, world: &World, readings: &Readings, area: Rect, cells: &mut Buffer) {
        let ([left, right], rows) = (sides(area), settings::rows(&self.rendering, world.level.path()));
        let (left, right) = (
            fitted(Rect { width: right.width, ..left }, rows.len()),
            Rect { x: area.right() - left.width, width: left.width, ..right },
        );
        self.areas.form = panel(frame("Render settings", true), left, cells);
        parts::form(&mut self.settings, &rows, true, self.areas.form, cells);

        let width = usize::from(right.width.saturating_sub(4));
        let fact = |label: &str, text: String| Line::from(vec![format!("{label:10}").fg(DIM), text.into()]);
        let mut lines = vec![
            clipped(&readings.device, width).fg(DIM).into(),
            fact("frame", format!("{:7.2} ms  {:.0} fps", readings.frame_ms, 1000.0 / readings.frame_ms.max(0.1))),
            fact("CPU", format!("{:7.2} ms", readings.cpu_ms)),
            fact("GPU", format!("{:7.2} ms", readings.gpu_ms)),
            fact("lights", format!("{:>7}", count(readings.lights))),
            Line::from(vec!["Stages, ms ".fg(VIOLET), "─".repeat(width.saturating_sub(11)).fg(BORDER)]),
        ];
        let slowest = readings.stages.iter().map(|(_, ms)| *ms).fold(1e-6, f32::max);
        lines.extend(readings.stages.iter().map(|(name, ms)| {
            let bar = "■".repeat((ms / slowest * width.saturating_sub(24) as f32).round() as usize);
            Line::from(vec![format!("{:16}", clipped(name, 16)).fg(DIM), format!("{ms:7.2} ").into(), bar.fg(ACCENT)])
        }));
        let right = fitted(right, lines.len());
        Text::from(lines).render(panel(frame("Timings", false), right, cells).inner(Margin::new(1, 0)), cells);
        self.areas.panels.extend([left, right]);
    }

    pub(super) fn draw_hierarchy(&mut self, world: &World, area: Rect, cells: &mut Buffer) {
        let ([left, right], level) = (sides(area), &world.level);
        self.hierarchy.refresh(level);
        let name = clipped(&level.name(), usize::from(left.width).saturating_sub(7));
        let name = if level.is_unsaved() { format!(" {name} * ").fg(RED) } else { format!(" {name} ").fg(TEXT) };
        let total = Line::from(format!(" {} ", count(self.hierarchy.shown_count)).fg(DIM)).right_aligned();
        let block = frame("Hierarchy", !self.in_properties).title(total).title_bottom(vec!["─".into(), name]);
        let mut list = panel(block, left, cells);

        let tree = &mut self.hierarchy;
        if tree.is_typing || !tree.filter.text.is_empty() {
            let line = Rect { x: list.x + 3, width: list.width.saturating_sub(4), height: 1, ..list };
            " /".fg(ACCENT).render(list, cells);
            if tree.is_typing {
                parts::field(&tree.filter, line, cells);
            } else {
                tree.filter.text.as_str().fg(ACCENT).render(line, cells);
            }
            (list.y, list.height) = (list.y + 1, list.height.saturating_sub(1));
        }
        tree.page = list.height.into();
        parts::scroll(&mut tree.top, tree.cursor, tree.rows.len(), list, cells);
        if tree.rows.is_empty() {
            if tree.filter.text.is_empty() { " Shift+A adds an object" } else { " nothing matches" }
                .fg(DIM)
                .render(list, cells);
        }
        for ((index, row), line) in self.hierarchy.rows.iter().enumerate().skip(self.hierarchy.top).zip(list.rows()) {
            if index == self.hierarchy.cursor {
                cells.set_style(line, Style::new().bg(if self.in_properties { IDLE_CURSOR } else { CURSOR }));
            }
            self.tree_row(level, row, line.width.into()).render(line, cells);
        }
        self.areas.tree = list;
        self.areas.panels.push(left);

        let rows = properties::rows(world, &self.selection);
        if !rows.is_empty() {
            let (title, right) = (
                clipped(&self.selection.label(level), usize::from(right.width).saturating_sub(12)),
                fitted(right, rows.len()),
            );
            let mut block = frame(&title, self.in_properties);
            if self.selection.group.is_some() {
                block =
                    block.title(Line::from(format!(" {} ", count(self.selection.nodes.len())).fg(DIM)).right_aligned());
            }
            self.areas.form = panel(block, right, cells);
            parts::form(&mut self.properties, &rows, self.in_properties, self.areas.form, cells);
            self.areas.panels.push(right);
        }
    }

    fn tree_row(&self, level: &Level, row: &Row, width: usize) -> Line<'static> {
        let fold = match row.count {
            0 => "  ",
            _ if self.hierarchy.is_folded(&row.item) => "▸ ",
            _ => "▾ ",
        };
        let indent = " ".repeat((1 + row.depth).min(width / 2));
        let room = width.saturating_sub(indent.len() + 5);
        let mut spans = vec![indent.into(), fold.fg(DIM)];
        match &row.item {
            Item::Header(section) => {
                let (name, color) = match section {
                    Section::Group(name) if self.selection.group.as_deref() == Some(name) => (&**name, SELECTED),
                    Section::Group(name) => (&**name, VIOLET),
                    Section::Lights => ("Lights", ACCENT),
                    Section::Objects => ("Objects", ACCENT),
                };
                let members = format!(" {}", count(row.count));
                spans.extend([clipped(name, (room + 2).saturating_sub(members.len())).fg(color), members.fg(DIM)]);
            }
            Item::Node(id) => {
                let (node, links) = (level.node(*id), level.links(*id));
                let icon = match (node.lamp, node.materials.first()) {
                    (Some(lamp), _) => "● ".fg(shade(&lamp.color)),
                    (_, Some(material)) => {
                        "■ ".fg(shade(&level.surface(*material).color.map(|channel| channel.max(0.04))))
                    }
                    _ if links.is_camera || !node.components.is_empty() => "◆ ".fg(GREEN),
                    _ => "○ ".fg(DIM),
                };
                let color = if self.selection.contains(*id) {
                    SELECTED
                } else if node.name.is_empty() {
                    DIM
                } else {
                    TEXT
                };
                spans.extend([icon, clipped(&level.label(*id), room).fg(color)]);
            }
        }
        spans.into()
    }
}
