//! The rows of the properties for an object's parent and components.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::chooser::Chooser;
use super::form::{Row, Step};
use super::selection::Selection;
use crate::level::component::{Kind, Values};
use crate::level::{Component, Level, json};
use crate::paths::{has_extension, near};

/// They are radians in files and scripts, and degrees here.
const ANGLES: [&str; 3] = ["fov", "spread", "slope"];

/// The whole path of a file that was typed, which exists and is of the right kind. Nothing stays nothing.
pub fn typed_file(level: Option<&Path>, typed: &str, extensions: &[&str]) -> Result<String> {
    if typed.is_empty() {
        return Ok(String::new());
    }
    let file = near(level, typed, Path::exists).canonicalize().ok().filter(|it| it.is_file());
    let file = file.with_context(|| format!("there is no file {typed}"))?;
    ensure!(has_extension(&file, extensions), "{typed} does not end in .{}", extensions.join(" or ."));
    Ok(file.to_string_lossy().into_owned())
}

/// The reverse.
pub fn shown_file(level: Option<&Path>, file: &str) -> String {
    let way =
        level.and_then(Path::parent).filter(|_| !file.is_empty()).and_then(|folder| pathdiff::diff_paths(file, folder));
    way.map_or(file.to_owned(), |way| way.to_string_lossy().into_owned())
}

pub fn rows(level: &Level, selection: &Rc<Selection>) -> Vec<Row<Level>> {
    let Some(first) = selection.tops.first() else { return Vec::new() };
    let (components, mut rows) = (&level.node(*first).components, Vec::new());
    for values in components.iter().filter(|it| !it.component.fields().is_empty()) {
        let shape = (values.component == Component::Collider).then(|| values.text("shape"));
        let is_unused = |field: &str| match (field, shape.as_deref()) {
            ("size", Some(shape)) => shape != "box",
            ("radius", Some(shape)) => !["sphere", "capsule", "cylinder"].contains(&shape),
            ("height", Some(shape)) => !["capsule", "cylinder"].contains(&shape),
            _ => false,
        };
        rows.push(Row::heading(values.component.heading()));
        let fields = values.component.fields().iter().filter(|(field, _)| !is_unused(field));
        rows.extend(fields.map(|(field, kind)| field_row(level, selection, values, field, *kind)));
    }
    let (parent, adopted) =
        (level.parent(*first).map(|parent| level.label(parent)).unwrap_or_default(), selection.clone());
    rows.push(Row::heading("Object"));
    rows.push(Row::checked_text("parent", &parent, None, move |level: &mut Level, name| {
        let parent =
            (!name.is_empty()).then(|| level.names().named(name).with_context(|| format!("there is no object {name}")));
        level.set_parent(&adopted.tops, parent.transpose()?)
    }));
    rows.extend(Component::ALL.map(|component| {
        let selection = selection.clone();
        Row::switch(component.name(), components.has(component), move |level: &mut Level, is_on| {
            for id in &selection.tops {
                level.edit(*id, |node| {
                    if is_on { _ = node.components.fields_mut(component) } else { node.components.remove(component) }
                });
            }
        })
    }));
    rows
}

fn field_row(level: &Level, selection: &Rc<Selection>, values: Values, field: &'static str, kind: Kind) -> Row<Level> {
    let (selection, component) = (selection.clone(), values.component);
    let set = move |level: &mut Level, value: Value| {
        for id in &selection.tops {
            level.edit(*id, |node| {
                if node.components.has(component) {
                    node.components.fields_mut(component).insert(field.into(), value.clone());
                }
            });
        }
    };
    let unit = if ANGLES.contains(&field) { 1_f32.to_degrees() } else { 1.0 };
    let now = values.numbers::<3>(field).map(|it| it * unit);
    match kind {
        Kind::Numbers(defaults, least, most) => {
            let step = if unit > 1.0 {
                Step::Add(1.0)
            } else if most <= 1.0 {
                Step::Add(0.05)
            } else {
                Step::Grow(0.05)
            };
            Row::numbers(field, &now[..defaults.len()], (step, least * unit..=most * unit), move |level, new| {
                let mut numbers = now;
                new.apply(&mut numbers);
                let numbers = numbers.map(|it| (it / unit).clamp(least, most));
                set(
                    level,
                    if defaults.len() == 1 {
                        json::number(numbers[0])
                    } else {
                        json::numbers(&numbers[..defaults.len()])
                    },
                );
            })
        }
        Kind::Color(_) => Row::color(field, &now, move |level, new| {
            let mut color = now;
            new.apply(&mut color);
            set(level, json::numbers(&color));
        }),
        Kind::Switch(_) => Row::switch(field, values.is_on(field), move |level, is_on| set(level, is_on.into())),
        Kind::Choice(names) => {
            let index = names.iter().position(|name| *name == values.text(field)).unwrap_or(0);
            Row::choice(field, names, index, move |level, index| set(level, names[index].into()))
        }
        Kind::Names(_) => Row::text(field, &values.text(field), move |level, names| set(level, names.into())),
        Kind::File(extensions) => {
            let (name, chooser) =
                (shown_file(level.path(), &values.text(field)), Chooser::new(level.path(), extensions));
            Row::checked_text(field, &name, Some(chooser), move |level: &mut Level, typed| {
                typed_file(level.path(), typed, extensions).map(|file| set(level, file.into()))
            })
        }
    }
}
