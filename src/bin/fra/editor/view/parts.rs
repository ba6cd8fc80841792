//! What several panels are made of.

use ratatui::prelude::*;
use ratatui::widgets::{Block, BorderType, Clear};

use super::theme::*;
use crate::editor::capture::Kind;
use crate::editor::field::Field;
use crate::editor::form::{Form, Row, Value, short};
use crate::terminal::escape;

const LABEL_WIDTH: u16 = 14;

pub fn color_of(kind: Kind) -> Color {
    [TEXT, GREEN, YELLOW, RED][kind as usize]
}

pub fn frame(title: &str, has_keys: bool) -> Block<'static> {
    let title = Line::from(vec!["─".into(), format!(" {title} ").fg(if has_keys { ACCENT } else { TEXT })]);
    let border = if has_keys { ACCENT } else { BORDER };
    Block::bordered().border_type(BorderType::Rounded).border_style(border).title(title).bg(PANEL).fg(TEXT)
}

/// Draws an empty panel, and gives its inside.
pub fn panel(block: Block, area: Rect, cells: &mut Buffer) -> Rect {
    let inside = block.inner(area);
    Clear.render(area, cells);
    block.render(area, cells);
    inside
}

/// A rectangle in the middle of another, at a share of the free height from its top.
pub fn centered(area: Rect, width: usize, height: usize, down: f32) -> Rect {
    let (width, height) = (width.min(area.width.into()) as u16, height.min(area.height.into()) as u16);
    Rect::new(
        area.x + (area.width - width) / 2,
        area.y + (f32::from(area.height - height) * down) as u16,
        width,
        height,
    )
}

/// A user's text, without control characters, and cut to so many cells.
pub fn clipped(text: &str, width: usize) -> String {
    let text = escape(&text[..text.floor_char_boundary(width * 8)]);
    if Span::raw(&text).width() <= width {
        return text;
    }
    let start = wrapped(&text, width.saturating_sub(1)).next().unwrap_or_default();
    format!("{start}…")
}

/// A text in pieces of at most so many cells. An empty text is one piece.
pub fn wrapped(text: &str, width: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (text, mut used) = (rest?, 0);
        let end = text.char_indices().find(|(index, letter)| {
            used += Span::raw(&text[*index..index + letter.len_utf8()]).width();
            used > width && *index > 0
        });
        rest = end.map(|(end, _)| &text[end..]);
        Some(end.map_or(text, |(end, _)| &text[..end]))
    })
}

/// 12,345
pub fn count(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", count(number / 1000), number % 1000) }
}

/// Draws a field with its caret, which stays in view.
pub fn field(field: &Field, area: Rect, cells: &mut Buffer) {
    let (before, rest) = field.text.split_at(field.caret);
    let (under, after) = rest.split_at(rest.ceil_char_boundary(1));
    let page = wrapped(before, area.width.saturating_sub(1).into()).last().unwrap_or_default();
    let style = if field.is_selected { Style::new().fg(INK).bg(DIM) } else { Style::new().fg(TEXT) };
    let caret = if under.is_empty() { " ".to_owned() } else { escape(under) };
    Line::from(vec![Span::styled(escape(page), style), caret.fg(INK).bg(ACCENT), escape(after).fg(TEXT)])
        .render(area, cells);
}

/// Moves `top` so that the cursor is in view, and marks the place in the list on the right border.
pub fn scroll(top: &mut usize, cursor: usize, length: usize, area: Rect, cells: &mut Buffer) {
    let page = usize::from(area.height).max(1);
    // A row of context, so that a heading comes into view with its first row.
    *top = (*top).min(cursor.saturating_sub(1)).max((cursor + 1).saturating_sub(page)).min(length.saturating_sub(page));
    thumb(*top, length, area, cells);
}

pub fn thumb(top: usize, length: usize, area: Rect, cells: &mut Buffer) {
    let page = usize::from(area.height);
    if length > page && page > 0 {
        let size = (page * page / length).max(1);
        let start = top * (page - size) / (length - page);
        for row in start..start + size {
            cells.cell_mut((area.right(), area.y + row as u16)).map(|cell| cell.set_char('┃'));
        }
    }
}

pub fn form<T>(form: &mut Form, rows: &[Row<T>], has_keys: bool, area: Rect, cells: &mut Buffer) {
    form.move_by(rows, 0);
    scroll(&mut form.top, form.cursor, rows.len(), area, cells);
    for ((index, row), line) in rows.iter().enumerate().skip(form.top).zip(area.rows()) {
        if let Value::Heading = row.value {
            let rule = "─".repeat(usize::from(line.width).saturating_sub(row.label.len() + 3));
            Line::from(vec![format!(" {} ", row.label).fg(VIOLET), rule.fg(BORDER)]).render(line, cells);
            continue;
        }
        let is_current = has_keys && index == form.cursor;
        if is_current {
            cells.set_style(line, Style::new().bg(CURSOR));
        }
        format!(" {}", row.label).fg(if is_current { TEXT } else { DIM }).render(line, cells);
        let place = Rect { x: line.x + LABEL_WIDTH, width: line.width.saturating_sub(LABEL_WIDTH + 1), ..line };
        match form.field.as_ref().filter(|_| is_current) {
            Some(typed) => field(typed, place, cells),
            None => value(&row.value, is_current.then(|| form.column_of(&row.value)), place.width.into())
                .render(place, cells),
        }
    }
}

/// `column` is the cursor's, if it is on this row.
fn value(value: &Value, column: Option<usize>, width: usize) -> Line<'static> {
    match value {
        Value::Heading => Line::default(),
        Value::Fact(text) => text.clone().fg(DIM).into(),
        Value::Text(text, _) if text.is_empty() => "none".fg(BORDER).into(),
        Value::Text(text, _) => clipped(text, width).into(),
        Value::Action(text) => text.clone().fg(YELLOW).into(),
        Value::Choice { name, .. } if column.is_some() => format!("{name} ◂▸").fg(ACCENT).into(),
        Value::Choice { name, .. } => name.clone().into(),
        Value::Numbers { values, is_color, .. } => {
            let each = (width.saturating_sub(if *is_color { 2 } else { 0 }) / values.len()).clamp(5, 9);
            let spans = values.iter().enumerate().map(|(index, value)| {
                let text = short(*value, (each - 3).clamp(3, 4));
                format!("{text:each$}").fg(if column == Some(index) { ACCENT } else { TEXT })
            });
            spans.chain(is_color.then(|| "  ".bg(shade(values)))).collect()
        }
    }
}
