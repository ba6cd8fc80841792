//! Rows of named values that the arrow keys change and Enter retypes. Properties and settings are both forms.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use fra::Key;

use super::Stroke;
use super::chooser::Chooser;
use super::field::Field;

#[derive(Clone, Copy)]
pub enum Step {
    Add(f32),
    /// A share of the value, and at least this.
    Grow(f32),
}

pub enum Value {
    Heading,
    /// It cannot be changed.
    Fact(String),
    Text(String, Option<Chooser>),
    Numbers {
        values: Vec<f32>,
        step: Step,
        range: RangeInclusive<f32>,
        is_color: bool,
    },
    Choice {
        index: usize,
        count: usize,
        name: String,
    },
    Action(String),
}

enum Entry {
    Text(String),
    Numbers(Numbers),
    Choice(usize),
}

/// The numbers of a row that were changed.
pub struct Numbers(Vec<Option<f32>>);

impl Numbers {
    pub fn apply(&self, values: &mut [f32]) {
        values.iter_mut().zip(&self.0).for_each(|(value, new)| *value = new.unwrap_or(*value));
    }

    pub fn set(&self, value: &mut f32) {
        self.apply(std::slice::from_mut(value));
    }
}

type Setter<T> = Box<dyn Fn(&mut T, Entry) -> Result<()>>;

/// One value of a `T`.
pub struct Row<T> {
    pub label: &'static str,
    pub value: Value,
    set: Option<Setter<T>>,
}

impl<T> Row<T> {
    pub fn heading(label: &'static str) -> Self {
        Self { label, value: Value::Heading, set: None }
    }

    pub fn fact(label: &'static str, text: String) -> Self {
        Self { label, value: Value::Fact(text), set: None }
    }

    fn new(label: &'static str, value: Value, set: impl Fn(&mut T, Entry) + 'static) -> Self {
        Self {
            label,
            value,
            set: Some(Box::new(move |target, entry| {
                set(target, entry);
                Ok(())
            })),
        }
    }

    pub fn text(label: &'static str, text: &str, set: impl Fn(&mut T, &str) + 'static) -> Self {
        Self::checked_text(label, text, None, move |target, text| {
            set(target, text);
            Ok(())
        })
    }

    /// A text that may be refused. With a chooser, it is the name of a file.
    pub fn checked_text(
        label: &'static str,
        text: &str,
        chooser: Option<Chooser>,
        set: impl Fn(&mut T, &str) -> Result<()> + 'static,
    ) -> Self {
        let set =
            move |target: &mut T, entry| if let Entry::Text(text) = entry { set(target, text.trim()) } else { Ok(()) };
        Self { label, value: Value::Text(text.to_owned(), chooser), set: Some(Box::new(set)) }
    }

    pub fn numbers(
        label: &'static str,
        values: &[f32],
        (step, range): (Step, RangeInclusive<f32>),
        set: impl Fn(&mut T, &Numbers) + 'static,
    ) -> Self {
        let value = Value::Numbers { values: values.to_vec(), step, range, is_color: false };
        Self::new(label, value, move |target, entry| {
            if let Entry::Numbers(numbers) = entry {
                set(target, &numbers);
            }
        })
    }

    pub fn color(label: &'static str, color: &[f32], set: impl Fn(&mut T, &Numbers) + 'static) -> Self {
        let value = Value::Numbers { values: color.to_vec(), step: Step::Add(0.05), range: 0.0..=1.0, is_color: true };
        Self { value, ..Self::numbers(label, color, SHARE, set) }
    }

    pub fn choice(label: &'static str, names: &[&str], index: usize, set: impl Fn(&mut T, usize) + 'static) -> Self {
        Self::one_of(label, names.get(index).unwrap_or(&"custom"), index, names.len(), set)
    }

    pub fn one_of(
        label: &'static str,
        name: &str,
        index: usize,
        count: usize,
        set: impl Fn(&mut T, usize) + 'static,
    ) -> Self {
        Self::new(label, Value::Choice { index, count, name: name.to_owned() }, move |target, entry| {
            if let Entry::Choice(index) = entry {
                set(target, index);
            }
        })
    }

    pub fn switch(label: &'static str, is_on: bool, set: impl Fn(&mut T, bool) + 'static) -> Self {
        Self::choice(label, &["off", "on"], is_on.into(), move |target, index| set(target, index == 1))
    }

    pub fn action(label: &'static str, text: String, run: impl Fn(&mut T) + 'static) -> Self {
        Self::new(label, Value::Action(text), move |target, _| run(target))
    }
}

/// The step and the range of a number from 0 to 1.
pub const SHARE: (Step, RangeInclusive<f32>) = (Step::Add(0.05), 0.0..=1.0);

/// Whether a key set a value, and if so, whether holding it goes on doing that.
pub enum Outcome {
    Unhandled,
    Handled,
    Set { label: &'static str, repeats: bool },
}

#[derive(Default)]
pub struct Form {
    pub cursor: usize,
    /// Which of a row's numbers the arrows change.
    pub column: usize,
    pub top: usize,
    pub field: Option<Field>,
}

impl Form {
    /// Moves the cursor to the next row that can be changed, or with 0, onto the nearest one.
    pub fn move_by<T>(&mut self, rows: &[Row<T>], steps: isize) {
        let stops: Vec<_> = (0..rows.len()).filter(|index| rows[*index].set.is_some()).collect();
        let stop = stops.partition_point(|index| *index < self.cursor).saturating_add_signed(steps);
        self.cursor = stops.get(stop).or(stops.last()).copied().unwrap_or(0);
    }

    pub fn press<T>(&mut self, stroke: &Stroke, rows: &[Row<T>], target: &mut T) -> Result<Outcome> {
        self.move_by(rows, 0);
        let Some(Row { label, value, set: Some(set) }) = rows.get(self.cursor) else { return Ok(Outcome::Unhandled) };
        let entry = match (&mut self.field, stroke.key) {
            (Some(field), _) if stroke.is_enter() => Some(typed(value, &field.text)?),
            (Some(_), Key::Escape) => self.field.take().and(None),
            (Some(field), _) => {
                field.press(stroke);
                None
            }
            (None, _) if stroke.is_enter() => self.enter(value),
            (None, Key::Left) => self.nudged(value, -stroke.pace()),
            (None, Key::Right) => self.nudged(value, stroke.pace()),
            (None, Key::Space) => {
                self.column = self.column_of(value) + 1;
                self.column = self.column_of(value);
                None
            }
            (None, key) => {
                let moves =
                    [(Key::Up, -1), (Key::Down, 1), (Key::PageUp, -8), (Key::PageDown, 8), (Key::Home, isize::MIN)];
                let Some((_, steps)) = moves.into_iter().find(|(known, _)| *known == key) else {
                    return Ok(Outcome::Unhandled);
                };
                self.move_by(rows, steps);
                None
            }
        };
        let Some(entry) = entry else { return Ok(Outcome::Handled) };
        set(target, entry)?;
        self.field = None;
        Ok(Outcome::Set { label, repeats: stroke.repeat })
    }

    pub fn column_of(&self, value: &Value) -> usize {
        match value {
            Value::Numbers { values, .. } => self.column % values.len(),
            _ => 0,
        }
    }

    fn enter(&mut self, value: &Value) -> Option<Entry> {
        let (text, chooser) = match value {
            Value::Text(text, chooser) => (text.clone(), chooser.clone()),
            Value::Numbers { values, .. } => {
                (values.iter().map(|value| short(*value, 7)).collect::<Vec<_>>().join(" "), None)
            }
            Value::Choice { .. } => return self.nudged(value, 1.0),
            _ => return Some(Entry::Choice(0)),
        };
        self.field = Some(Field::selected(text).choosing(chooser));
        None
    }

    fn nudged(&self, value: &Value, steps: f32) -> Option<Entry> {
        match value {
            Value::Choice { index, count, .. } => {
                Some(Entry::Choice(if steps > 0.0 { index + 1 } else { index + count - 1 } % count))
            }
            Value::Numbers { values, step, range, .. } => {
                let column = self.column_of(value);
                let step = match *step {
                    Step::Add(step) => step,
                    Step::Grow(least) => least.max(values[column].abs() / if steps > 0.0 { 10.0 } else { 11.0 }),
                };
                // Rounded, so that ten steps of 0.1 make 1.
                let exact = values[column] + step * steps;
                let rounded = format!("{exact:.5e}").parse().unwrap_or(exact);
                let new = if rounded.abs() < step * 1e-3 { 0.0 } else { rounded }.clamp(*range.start(), *range.end());
                Some(Entry::Numbers(Numbers((0..values.len()).map(|index| (index == column).then_some(new)).collect())))
            }
            _ => None,
        }
    }
}

fn typed(value: &Value, text: &str) -> Result<Entry> {
    let Value::Numbers { values, range, .. } = value else { return Ok(Entry::Text(text.to_owned())) };
    let mut numbers = Vec::new();
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let number: f32 = word.parse().ok().with_context(|| format!("{word} is not a number"))?;
        ensure!(range.contains(&number), "{word} is not from {} to {}", range.start(), range.end());
        numbers.push(Some(number));
    }
    if numbers.len() == 1 {
        numbers.resize(values.len(), numbers[0]);
    }
    ensure!(
        numbers.len() == values.len(),
        "expected one number{}",
        ["", ", or two", ", or three"][values.len().min(3) - 1]
    );
    Ok(Entry::Numbers(Numbers(numbers)))
}

/// A number in about so many digits, with no zeros after the point.
pub fn short(value: f32, digits: usize) -> String {
    let whole = (value.abs().max(1.0).log10() as usize) + 1;
    if whole > digits + 2 {
        return format!("{value:.1e}");
    }
    let text = format!("{value:.*}", digits.saturating_sub(whole));
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}
