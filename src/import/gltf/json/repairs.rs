//! Changes to a file's JSON, and the faults that called for them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use super::tokens::Token;
use crate::import::gltf::faults::label;
use crate::import::model::warnings;

/// The lists whose entries messages call by a noun and a number.
const NOUNS: [(&str, &str); 17] = [
    ("accessors", "accessor"),
    ("animations", "animation"),
    ("bufferViews", "buffer view"),
    ("buffers", "buffer"),
    ("cameras", "camera"),
    ("channels", "channel"),
    ("images", "image"),
    ("lights", "light"),
    ("materials", "material"),
    ("meshes", "mesh"),
    ("nodes", "node"),
    ("primitives", "primitive"),
    ("samplers", "sampler"),
    ("scenes", "scene"),
    ("skins", "skin"),
    ("targets", "morph target"),
    ("textures", "texture"),
];

/// A step from an object or an array into one of its values.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(Token<'a>),
    Item(usize),
}

/// Where a value is, as messages give it: `mesh 2, primitive 0: attributes.NORMAL`.
#[derive(PartialEq)]
pub(super) struct Place {
    /// The entries that hold it, outermost first.
    entries: Vec<(&'static str, usize)>,
    /// The way from the last of those to it.
    field: String,
}

impl Place {
    pub(super) fn new(mut path: &[Step]) -> Self {
        let (mut entries, mut field) = (Vec::new(), String::new());
        while let [step, rest @ ..] = path {
            path = rest;
            match (step, rest) {
                (Step::Key(key), [Step::Item(index), _, ..])
                    if !field.contains("extras")
                        && let Some((_, noun)) = NOUNS.iter().find(|(list, _)| *list == key.unquoted()) =>
                {
                    entries.push((*noun, *index));
                    (path, field) = (&rest[1..], String::new());
                }
                (Step::Key(key), _) => _ = write!(field, ".{:.60}", key.unquoted()),
                (Step::Item(index), _) => _ = write!(field, "[{index}]"),
            }
        }
        Self { entries, field: field.trim_start_matches('.').to_owned() }
    }

    pub(super) fn field(&self) -> &str {
        &self.field
    }
}

/// What was wrong with a value, and what became of it.
pub(crate) struct Fault {
    pub(super) place: Place,
    /// A sentence without its subject.
    pub(super) what: String,
}

impl Fault {
    /// The noun of the outermost entry that it is in.
    pub(crate) fn noun(&self) -> Option<&str> {
        self.place.entries.first().map(|(noun, _)| *noun)
    }

    /// `name_of` gives the name of an entry, from its noun and index.
    pub(crate) fn describe<'a>(&self, name_of: impl Fn(&str, usize) -> &'a str) -> String {
        let Place { entries, field } = &self.place;
        let entry = |(depth, &(noun, index))| label(noun, index, if depth == 0 { name_of(noun, index) } else { "" });
        let entries = entries.iter().enumerate().map(entry).collect::<Vec<_>>().join(", ");
        format!("{entries}{}{field} {}", if entries.is_empty() { "" } else { ": " }, self.what)
    }
}

#[derive(Default)]
pub(super) struct Repairs {
    edits: Vec<(Range<usize>, Cow<'static, str>)>,
    pub faults: Vec<Fault>,
}

impl Repairs {
    pub(super) fn replace(&mut self, span: Range<usize>, with: impl Into<Cow<'static, str>>) {
        self.edits.push((span, with.into()));
    }

    pub(super) fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    /// Only a value's first fault is told, since the later ones come of its repair.
    pub(super) fn report(&mut self, fault: impl FnOnce() -> Fault) {
        if self.faults.len() <= warnings::MOST {
            let fault = fault();
            if !self.faults.iter().any(|known| known.place == fault.place) {
                self.faults.push(fault);
            }
        }
    }

    /// The JSON with the replacements since the last call. Those within another one count for nothing.
    pub(super) fn apply<'a>(&mut self, json: Cow<'a, str>) -> Cow<'a, str> {
        if !self.has_edits() {
            return json;
        }
        // Of two for one span, the later was made for the outer value.
        self.edits.reverse();
        self.edits.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
        let (mut repaired, mut done) = (String::with_capacity(json.len()), 0);
        for (span, with) in std::mem::take(&mut self.edits) {
            if span.start >= done {
                repaired.extend([&json[done..span.start], &with]);
                done = span.end;
            }
        }
        (repaired + &json[done..]).into()
    }
}
