//! How a level's look, the flags and the defaults come together, and reach a renderer.

use std::path::Path;

use anyhow::Result;
use fra::look::{Look, Surroundings};
use fra::{Environment, RenderSettings, Renderer};

use crate::assets::Assets;
use crate::cli::Common;
use crate::level::component::Fields;
use crate::paths::read_asset;
use crate::setup;

/// What the flags ask for.
pub fn chosen(common: &Common, settings: RenderSettings) -> Look {
    let (surroundings, map) = match setup::environment(common) {
        Environment::None => (Surroundings::None, None),
        Environment::File(file) => (Surroundings::Map, std::path::absolute(file).ok()),
        _ => (Surroundings::Sky, None),
    };
    let environment_map = map.unwrap_or_default().to_string_lossy().into_owned();
    Look { settings, surroundings, environment_map, ..Look::default() }
}

/// Keeps a look in step with a level's.
pub struct Follower {
    base: Fields,
    /// The fields that a flag has set. Those hold until the level's own are changed.
    pinned: Vec<&'static str>,
    opened: Fields,
    seen: Option<Fields>,
}

impl Follower {
    pub fn new(common: &Common, base: &Look, level: &Fields) -> Self {
        let exposure = common.exposure.iter().flat_map(|_| ["exposure", "auto_exposure"]);
        let pinned = exposure.chain(common.env.iter().flat_map(|_| ["environment", "environment_map"])).collect();
        Self { base: base.fields(), pinned, opened: level.clone(), seen: None }
    }

    /// For another level.
    pub fn restart(&mut self, level: &Fields) {
        (self.opened, self.seen) = (level.clone(), None);
    }

    pub fn update(&mut self, level: &Fields, look: &mut Look) {
        if self.seen.as_ref() == Some(level) {
            return;
        }
        let holds = |name: &str| self.pinned.contains(&name) && self.opened.get(name) == level.get(name);
        // A faulty value was reported when the level was opened.
        self.base
            .iter()
            .chain(level.iter().filter(|(name, _)| !holds(name)))
            .for_each(|(name, it)| drop(look.set(name, it)));
        self.seen = Some(level.clone());
    }
}

/// Brings a renderer from the look that it has, if any, to another. A file that fails keeps none of the rest from showing.
pub fn show(look: &Look, before: Option<&Look>, assets: &mut Assets, renderer: &mut Renderer) -> Result<()> {
    let table = assets.color_table(&look.color_table);
    let settings = RenderSettings { color_table: table.as_ref().copied().unwrap_or_default(), ..look.settings };
    if settings != renderer.settings() {
        renderer.set_settings(&settings)?;
    }
    let map = &look.environment_map;
    if before.is_none_or(|it| {
        (it.surroundings, &it.environment_map, it.atmosphere) != (look.surroundings, map, look.atmosphere)
    }) {
        let data = fra::uri::is_data(map).then(|| read_asset(map)).transpose()?;
        let file = Some(Environment::File(Path::new(map))).filter(|_| !map.is_empty());
        renderer.set_environment(&look.environment(data.as_deref().map(Environment::Memory).or(file)))?;
    }
    if before.is_none_or(|it| it.environment_rotation != look.environment_rotation) {
        renderer.set_environment_rotation(look.environment_rotation)?;
    }
    if before.is_none_or(|it| it.color_table != look.color_table) { table.map(drop) } else { Ok(()) }
}
