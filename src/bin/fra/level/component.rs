//! What an object can be besides a mesh and a light. One table has each kind's fields, for files, forms and scripts.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use super::json;

pub const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "ktx2", "dds"];
pub const ENVIRONMENT_MAPS: &[&str] = &["hdr", "exr"];
pub const COLOR_TABLES: &[&str] = &["cube"];
pub const SOUNDS: &[&str] = &["wav", "ogg", "mp3"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Component {
    Start,
    Camera,
    Emitter,
    Decal,
    Fog,
    Sound,
    Body,
    Collider,
    Character,
}

/// What a field holds, with its default.
#[derive(Clone, Copy)]
pub enum Kind {
    /// And the least and the most of each.
    Numbers(&'static [f32], f32, f32),
    Color([f32; 3]),
    Switch(bool),
    /// The first is the default.
    Choice(&'static [&'static str]),
    /// Names, with commas between them.
    Names(&'static str),
    /// With one of these extensions. The level has its absolute path, and a file a URI.
    File(&'static [&'static str]),
}

use Kind::*;

const FAR: f32 = 1e6;
const WHITE: Kind = Color([1.0; 3]);
const NO_MOTION: Kind = Numbers(&[0.0; 3], -1e3, 1e3);

impl Component {
    pub const ALL: [Self; 9] = {
        use Component::*;
        [Start, Camera, Emitter, Decal, Fog, Sound, Body, Collider, Character]
    };

    pub fn name(self) -> &'static str {
        ["start", "camera", "emitter", "decal", "fog", "sound", "body", "collider", "character"][self as usize]
    }

    pub fn heading(self) -> &'static str {
        ["Start", "Camera", "Emitter", "Decal", "Fog", "Sound", "Body", "Collider", "Character"][self as usize]
    }

    /// Its key in a node's extras. glTF and its extensions have places for the others.
    pub fn key(self) -> Option<String> {
        (!matches!(self, Self::Camera | Self::Body | Self::Collider)).then(|| format!("fra_{}", self.name()))
    }

    pub fn fields(self) -> &'static [(&'static str, Kind)] {
        match self {
            Self::Start => &[],
            Self::Camera => &[("fov", Numbers(&[1.0], 0.01, 3.1))],
            Self::Emitter => &[
                ("rate", Numbers(&[30.0], 0.0, FAR)),
                ("shape", Choice(&["point", "ball", "box", "disc"])),
                ("lifetime", Numbers(&[1.0, 2.0], 0.01, 3600.0)),
                ("speed", Numbers(&[1.0, 2.0], 0.0, 1e3)),
                ("spread", Numbers(&[0.3], 0.0, std::f32::consts::PI)),
                ("gravity", NO_MOTION),
                ("drag", Numbers(&[0.0], 0.0, 100.0)),
                ("turbulence", Numbers(&[0.0], 0.0, 1e3)),
                ("width", Numbers(&[0.05, 0.1], 0.0, 1e3)),
                ("growth", Numbers(&[1.0], 0.0, 100.0)),
                ("stretch", Numbers(&[0.0], 0.0, 10.0)),
                ("color", WHITE),
                ("opacity", Numbers(&[1.0], 0.0, 1.0)),
                ("glow", Numbers(&[0.0], 0.0, 1e4)),
                ("bounces", Switch(false)),
                ("warm_up", Numbers(&[0.0], 0.0, 3600.0)),
                ("texture", File(PICTURES)),
                ("flipbook", Numbers(&[1.0, 1.0], 1.0, 256.0)),
            ],
            Self::Decal => &[
                ("texture", File(PICTURES)),
                ("color", WHITE),
                ("opacity", Numbers(&[1.0], 0.0, 1.0)),
                ("roughness", Numbers(&[0.8], 0.0, 1.0)),
                ("glow", Numbers(&[0.0], 0.0, 1e4)),
            ],
            Self::Fog => &[
                ("density", Numbers(&[0.5], 0.0, 100.0)),
                ("color", WHITE),
                ("glow", Numbers(&[0.0], 0.0, 1e4)),
                ("softness", Numbers(&[0.5], 0.0, 1.0)),
                ("round", Switch(false)),
            ],
            Self::Sound => &[
                ("file", File(SOUNDS)),
                ("volume", Numbers(&[1.0], 0.0, 10.0)),
                ("pitch", Numbers(&[1.0], 0.05, 20.0)),
                ("range", Numbers(&[40.0], 1.1, FAR)),
                ("looping", Switch(true)),
                ("playing", Switch(true)),
            ],
            Self::Body => &[
                ("motion", Choice(&["dynamic", "kinematic", "static"])),
                ("mass", Numbers(&[1.0], 1e-3, 1e9)),
                ("gravity", Numbers(&[1.0], -100.0, 100.0)),
                ("velocity", NO_MOTION),
                ("spin", NO_MOTION),
            ],
            Self::Collider => &[
                ("shape", Choice(&["box", "sphere", "capsule", "cylinder", "hull", "mesh"])),
                ("size", Numbers(&[1.0; 3], 1e-3, FAR)),
                ("radius", Numbers(&[0.5], 1e-3, FAR)),
                ("height", Numbers(&[2.0], 1e-3, FAR)),
                ("trigger", Switch(false)),
                ("friction", Numbers(&[0.6], 0.0, 10.0)),
                ("bounce", Numbers(&[0.0], 0.0, 1.0)),
                ("layers", Names("world")),
                ("hits", Names("")),
                ("ignores", Names("")),
            ],
            Self::Character => &[
                ("height", Numbers(&[1.8], 0.1, 100.0)),
                ("radius", Numbers(&[0.3], 0.05, 50.0)),
                ("step", Numbers(&[0.35], 0.0, 50.0)),
                ("slope", Numbers(&[0.872_664_6], 0.0, 1.5)),
                ("layers", Names("characters")),
                ("ignores", Names("")),
            ],
        }
    }

    pub fn kind_of(self, field: &str) -> Result<Kind> {
        let known = || self.fields().iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let found = self.fields().iter().find(|(name, _)| *name == field);
        Ok(found.with_context(|| format!("{} has no field '{field:.100}'; it has: {}", self.name(), known()))?.1)
    }

    pub fn file_fields(self) -> impl Iterator<Item = &'static str> {
        self.fields().iter().filter(|(_, kind)| matches!(kind, File(_))).map(|(name, _)| *name)
    }
}

impl Kind {
    fn default(self) -> Value {
        match self {
            Numbers([only], ..) => json::number(*only),
            Numbers(values, ..) => json::numbers(values),
            Color(color) => json::numbers(&color),
            Switch(is_on) => is_on.into(),
            Choice(names) => names[0].into(),
            Names(names) => names.into(),
            File(_) => "".into(),
        }
    }

    /// One number stands for all of a list's.
    pub fn check(self, value: &Value) -> Result<()> {
        let numbers = |count: usize, least: f32, most: f32| {
            let given = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let is_within = |number: &Value| number.as_f64().is_some_and(|it| (least..=most).contains(&(it as f32)));
            ensure!(
                (given.len() == count || value.is_number()) && given.iter().all(is_within),
                "expected {} from {least} to {most}",
                if count == 1 { "a number".to_owned() } else { format!("{count} numbers") }
            );
            Ok(())
        };
        match self {
            Numbers(values, least, most) => numbers(values.len(), least, most),
            Color(_) => numbers(3, 0.0, 1.0),
            Switch(_) if !value.is_boolean() => bail!("expected true or false"),
            Choice(names) if !names.iter().any(|name| value == name) => bail!("expected one of {}", names.join(", ")),
            Names(_) | File(_) if !value.is_string() => bail!("expected a string"),
            _ => Ok(()),
        }
    }
}

/// The names in a list with commas.
pub fn split_names(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// The fields of one component that are set. A file may have others, which are kept.
pub type Fields = Map<String, Value>;

/// A component's values. What is not set, or is faulty in a file, has its default.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub component: Component,
    pub set: &'a Fields,
}

impl<'a> Values<'a> {
    pub fn get(self, field: &str) -> Value {
        let kind = self.component.kind_of(field).expect("the program names only fields of the table");
        self.set.get(field).filter(|value| kind.check(value).is_ok()).cloned().unwrap_or_else(|| kind.default())
    }

    pub fn numbers<const N: usize>(self, field: &str) -> [f32; N] {
        let value = self.get(field);
        json::floats(&value, [json::float(&value, 0.0); N])
    }

    pub fn number(self, field: &str) -> f32 {
        self.numbers::<1>(field)[0]
    }

    pub fn is_on(self, field: &str) -> bool {
        self.get(field) == true
    }

    pub fn text(self, field: &str) -> String {
        self.get(field).as_str().unwrap_or_default().to_owned()
    }

    pub fn names(self, field: &str) -> Vec<String> {
        split_names(&self.text(field))
    }

    /// What is wrong with the first field that is faulty.
    pub fn fault(self) -> Option<String> {
        let mut known =
            self.component.fields().iter().filter_map(|(name, kind)| Some((name, kind, self.set.get(*name)?)));
        known.find_map(|(name, kind, value)| {
            Some(format!("{}'s {name}: {}", self.component.name(), kind.check(value).err()?))
        })
    }
}

/// All that one node has. Most have none, and copies share theirs.
#[derive(Clone, Debug, Default)]
pub struct Components(Option<Arc<BTreeMap<Component, Fields>>>);

impl PartialEq for Components {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr) || self.0 == other.0
    }
}

impl Components {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, component: Component) -> Option<Values<'_>> {
        self.0.as_ref()?.get(&component).map(|set| Values { component, set })
    }

    pub fn has(&self, component: Component) -> bool {
        self.get(component).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = Values<'_>> {
        self.0.iter().flat_map(|all| all.iter()).map(|(component, set)| Values { component: *component, set })
    }

    /// Adds the component if it is missing.
    pub fn fields_mut(&mut self, component: Component) -> &mut Fields {
        Arc::make_mut(self.0.get_or_insert_default()).entry(component).or_default()
    }

    pub fn remove(&mut self, component: Component) {
        if let Some(all) = &mut self.0 {
            Arc::make_mut(all).remove(&component);
        }
        self.0.take_if(|all| all.is_empty());
    }

    /// Whether physics has its own idea of the node's shape, so that the meshes from there down stop nothing.
    pub fn is_physical(&self) -> bool {
        [Component::Body, Component::Collider, Component::Character].into_iter().any(|it| self.has(it))
    }
}
