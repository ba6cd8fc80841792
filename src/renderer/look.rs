//! A level's look: the sky, the fog, the exposure and the grading that its file asks for.

use std::slice::from_mut;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::handle::Renderer;
use crate::assets::api::Model;
use crate::error::{Result, ensure, error};
use crate::view::settings::{RenderSettings, ToneMapping};
use crate::world::environment::{Atmosphere, Environment};

/// What surrounds the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Surroundings {
    /// The plain sky.
    #[default]
    Sky,
    /// Black.
    None,
    /// The environment map.
    Map,
    /// The physical sky.
    Atmosphere,
}

const SURROUNDINGS: [(Surroundings, &str); 4] = [
    (Surroundings::Sky, "sky"),
    (Surroundings::None, "none"),
    (Surroundings::Map, "map"),
    (Surroundings::Atmosphere, "atmosphere"),
];
const TONE_MAPPINGS: [(ToneMapping, &str); 5] = [
    (ToneMapping::Aces, "aces"),
    (ToneMapping::Neutral, "neutral"),
    (ToneMapping::Reinhard, "reinhard"),
    (ToneMapping::None, "none"),
    (ToneMapping::Agx, "agx"),
];

/// All that a `fra_look` can change, with the settings that it cannot.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    /// Of which it has those of exposure, fog and grading.
    pub settings: RenderSettings,
    /// What lights the scene from all around.
    pub surroundings: Surroundings,
    /// The map's URI. It is kept while something else shows.
    pub environment_map: String,
    /// In radians.
    pub environment_rotation: f32,
    /// It is kept too.
    pub atmosphere: Atmosphere,
    /// The URI of a .cube file, or nothing.
    pub color_table: String,
}

fn named<T: Copy>(choices: &[(T, &str)], value: &Value) -> Result<T> {
    let names = || choices.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
    let found = choices.iter().find(|(_, name)| value == name);
    found.map(|(choice, _)| *choice).ok_or_else(|| error!(InvalidData, "it must be one of {}", names()))
}

fn parsed<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T> {
    T::deserialize(value).map_err(|cause| error!(InvalidData, "{:.200}", cause.to_string()))
}

impl Look {
    fn numbers(&mut self) -> [(&'static str, &mut [f32]); 23] {
        let Self { settings: it, atmosphere: air, environment_rotation, .. } = self;
        [
            ("environment_rotation", from_mut(environment_rotation)),
            ("ibl_intensity", from_mut(&mut it.ibl_intensity)),
            ("to_sun", &mut air.to_sun),
            ("sun_intensity", from_mut(&mut air.sun_intensity)),
            ("haze", from_mut(&mut air.haze)),
            ("aerial_perspective", from_mut(&mut air.aerial_perspective)),
            ("ground_color", &mut air.ground_color),
            ("night_glow", from_mut(&mut air.night_glow)),
            ("exposure", from_mut(&mut it.exposure)),
            ("exposure_speed", from_mut(&mut it.exposure_speed)),
            ("bloom_intensity", from_mut(&mut it.bloom_intensity)),
            ("fog_color", &mut it.fog_color),
            ("fog_density", from_mut(&mut it.fog_density)),
            ("fog_start", from_mut(&mut it.fog_start)),
            ("volumetric_density", from_mut(&mut it.volumetric_density)),
            ("volumetric_height", from_mut(&mut it.volumetric_height)),
            ("volumetric_falloff", from_mut(&mut it.volumetric_falloff)),
            ("volumetric_anisotropy", from_mut(&mut it.volumetric_anisotropy)),
            ("volumetric_color", &mut it.volumetric_color),
            ("white_temperature", from_mut(&mut it.white_temperature)),
            ("white_tint", from_mut(&mut it.white_tint)),
            ("saturation", from_mut(&mut it.saturation)),
            ("contrast", from_mut(&mut it.contrast)),
        ]
    }

    /// Every field, as a file has it.
    pub fn fields(&self) -> Map<String, Value> {
        // With the digits that an `f32` needs: 0.1, and not 0.10000000149.
        let number = |value: &f32| value.to_string().parse::<f64>().map_or(Value::Null, Value::from);
        let mut copy = self.clone();
        let numbers = copy.numbers().map(|(name, values)| match values {
            [only] => (name, number(only)),
            several => (name, several.iter().map(number).collect()),
        });
        let others = [
            ("environment", SURROUNDINGS[self.surroundings as usize].1.into()),
            ("environment_map", self.environment_map.as_str().into()),
            ("auto_exposure", self.settings.auto_exposure.into()),
            ("tone_mapping", TONE_MAPPINGS[self.settings.tone_mapping as usize].1.into()),
            ("color_table", self.color_table.as_str().into()),
        ];
        others.into_iter().chain(numbers).map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// Sets one field, and gives false if there is none of that name. A failure changes nothing.
    pub fn set(&mut self, name: &str, value: &Value) -> Result<bool> {
        let mut new = self.clone();
        let is_known = new.set_unchecked(name, value).and_then(|is_known| {
            new.settings = new.settings.checked()?;
            new.atmosphere.checked().map(|_| is_known)
        });
        is_known.inspect(|_| *self = new).map_err(|error| error.within(format_args!("{name:.100}")))
    }

    fn set_unchecked(&mut self, name: &str, value: &Value) -> Result<bool> {
        match name {
            "environment" => self.surroundings = named(&SURROUNDINGS, value)?,
            "environment_map" => self.environment_map = parsed(value)?,
            "auto_exposure" => self.settings.auto_exposure = parsed(value)?,
            "tone_mapping" => self.settings.tone_mapping = named(&TONE_MAPPINGS, value)?,
            "color_table" => self.color_table = parsed(value)?,
            _ => {
                let Some((_, place)) = self.numbers().into_iter().find(|(known, _)| *known == name) else {
                    return Ok(false);
                };
                let given: Vec<f32> = if value.is_array() { parsed(value)? } else { vec![parsed(value)?] };
                let fits = given.len() == place.len() && given.iter().all(|it| it.is_finite());
                ensure!(
                    fits,
                    InvalidData,
                    "it must be {}",
                    if place.len() == 1 { "a number" } else { "three numbers" }
                );
                place.copy_from_slice(&given);
            }
        }
        Ok(true)
    }

    /// `map` is the environment map, where that could be read.
    pub fn environment<'a>(&self, map: Option<Environment<'a>>) -> Environment<'a> {
        match self.surroundings {
            Surroundings::Sky => Environment::Sky,
            Surroundings::None => Environment::None,
            Surroundings::Map => map.unwrap_or_default(),
            Surroundings::Atmosphere => Environment::Atmosphere(self.atmosphere),
        }
    }
}

/// The fields of a model's look, which are null if it has none.
pub fn fields_of(model: &Model) -> &Value {
    &model.0.look.fields
}

impl Renderer {
    /// Takes on the sky, environment, fog, exposure and grading that a model was saved with. What it does not name stays as
    /// it is, and so does everything after a failure.
    pub fn apply_look(&mut self, model: &Model) -> Result<()> {
        self.apply_look_of(model).map_err(|error| error.within("fra_look").within(model.name()))
    }

    fn apply_look_of(&mut self, model: &Model) -> Result<()> {
        let (source, engine) = (&model.0.look, self.engine().clone());
        let mut look = Look { settings: self.settings(), ..Look::default() };
        for (name, value) in source.fields.as_object().into_iter().flatten() {
            look.set(name, value)?;
        }
        let has = |name: &str| !source.fields[name].is_null();
        let table = source.table.as_ref().map(|file| engine.create_color_table_from_memory(file)).transpose()?;
        if has("environment") {
            let set = self.set_environment(&look.environment(source.map.as_deref().map(Environment::Memory)));
            set.inspect_err(|_| table.into_iter().for_each(|table| drop(engine.destroy_texture(table))))?;
        }
        if has("environment_rotation") {
            self.set_environment_rotation(look.environment_rotation)?;
        }
        if has("color_table") {
            look.settings.color_table = table.unwrap_or_default();
            self.0.replace_look_table(look.settings.color_table);
        }
        self.set_settings(&look.settings)
    }
}
