//! Inserting, replacing and removing stages by name.

use std::any::Any;

use super::pass::{CustomPass, Place, PlainFinish};
use super::stage::CustomStage;
use crate::error::{Result, ensure, error};
use crate::limits::MAX_CUSTOM_STAGES;
use crate::render::outline::Outline;
use crate::render::post::{Accumulate, Composite};
use crate::render::renderer::Renderer;
use crate::render::settings::RendererKind;
use crate::render::stages::{Entry, Stages};

impl Entry {
    fn get<T: Any>(&self) -> Option<&T> {
        (self.stage.as_ref() as &dyn Any).downcast_ref()
    }

    /// Whether it makes the finished picture of the radiance. One entry always does.
    fn finishes(&self) -> bool {
        let is_built_in = self.get::<Composite>().is_some() || self.get::<PlainFinish>().is_some();
        is_built_in || self.get::<CustomPass>().is_some_and(|pass| pass.place == Place::Finishing)
    }
}

impl Stages {
    /// Counts the changes to the custom stages whose results are accumulated.
    pub(in crate::render) fn revision(&self) -> u64 {
        let passes = self.entries.iter().filter_map(Entry::get::<CustomPass>);
        passes.filter(|pass| pass.place == Place::Jittered).map(CustomPass::revision).sum()
    }

    /// Whether the host has neither removed nor replaced this stage.
    pub(in crate::render) fn has_built_in(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name() == Some(name) && entry.get::<CustomPass>().is_none())
    }

    fn has(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.name() == Some(name))
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        self.entries.iter().position(|entry| entry.name() == Some(name)).ok_or_else(|| {
            let names: Vec<_> = self.entries.iter().filter_map(Entry::name).collect();
            error!(InvalidArgument, "there is no stage {name:?}. The stages are: {}", names.join(", "))
        })
    }

    fn place_before(&self, index: usize) -> Place {
        match &self.entries[..index] {
            earlier if earlier.iter().any(Entry::finishes) => Place::Finished,
            earlier if earlier.iter().any(|entry| entry.get::<Accumulate>().is_some()) => Place::Blended,
            _ => Place::Jittered,
        }
    }
}

impl Renderer {
    /// Puts a custom stage before the stage with this name, which may be one of either renderer. Before a stage that
    /// only one of them has, it runs only in that one.
    pub fn insert_stage(&mut self, before: &str, stage: &CustomStage) -> Result<()> {
        let index = self.stages.index_of(before)?;
        self.insert_at(index, self.stages.entries[index].only_in, stage)
    }

    /// Puts a custom stage after all others. It works on the finished picture, under what the draw list adds.
    pub fn append_stage(&mut self, stage: &CustomStage) -> Result<()> {
        let index = self.stages.entries.iter().position(|entry| entry.get::<Outline>().is_some());
        self.insert_at(index.expect("hosts cannot remove a stage without a name"), None, stage)
    }

    /// Puts a custom stage in the place of the stage with this name. In Composite's place it gets the radiance, and
    /// its output is the finished picture.
    pub fn replace_stage(&mut self, name: &str, stage: &CustomStage) -> Result<()> {
        let index = self.stages.index_of(name)?;
        let old = &self.stages.entries[index];
        let place = if old.finishes() { Place::Finishing } else { self.stages.place_before(index) };
        self.stages.entries[index] = self.custom_entry(stage, Some(old), old.only_in, place)?;
        self.forget_frames();
        Ok(())
    }

    /// Takes a stage out, a built-in one too. Without Composite, the picture is the radiance, clipped to 0..1.
    pub fn remove_stage(&mut self, name: &str) -> Result<()> {
        let index = self.stages.index_of(name)?;
        if self.stages.entries.remove(index).finishes() {
            self.stages.entries.insert(index, Entry::new(None, None, PlainFinish));
        }
        self.forget_frames();
        Ok(())
    }

    /// Brings back the built-in stages, and takes out all custom ones.
    pub fn reset_stages(&mut self) {
        let mut old = std::mem::take(&mut self.stages);
        if let (Some(old), Some(new)) = (old.find::<Outline>(), self.stages.find::<Outline>()) {
            std::mem::swap(old, new);
        }
        self.forget_frames();
    }

    fn insert_at(&mut self, index: usize, only_in: Option<RendererKind>, stage: &CustomStage) -> Result<()> {
        let place = self.stages.place_before(index);
        let entry = self.custom_entry(stage, None, only_in, place)?;
        self.stages.entries.insert(index, entry);
        if place == Place::Jittered {
            self.reset_history();
        }
        Ok(())
    }

    fn custom_entry(
        &self,
        stage: &CustomStage,
        old: Option<&Entry>,
        only_in: Option<RendererKind>,
        place: Place,
    ) -> Result<Entry> {
        let count = self.stages.entries.iter().filter_map(Entry::get::<CustomPass>).count();
        let fits = count < MAX_CUSTOM_STAGES || old.and_then(Entry::get::<CustomPass>).is_some();
        ensure!(fits, Limit, "a renderer has at most {MAX_CUSTOM_STAGES} custom stages");
        let old_name = old.and_then(Entry::name);
        let name = match (stage.0.name.as_str(), old_name) {
            ("", Some(name)) => name.to_owned(),
            ("", None) => {
                (1..=count + 1).map(|it| format!("Custom{it}")).find(|it| !self.stages.has(it)).unwrap_or_default()
            }
            (name, _) => name.to_owned(),
        };
        let is_free = old_name == Some(&name) || !self.stages.has(&name);
        ensure!(is_free, InvalidArgument, "there is a stage {name:?} already");
        let pass = CustomPass::new(self.engine.gpu(), stage, place).map_err(|error| error.within(&name))?;
        Ok(Entry::new(Some(&name), only_in, pass))
    }

    /// What a stage that is gone has left in the targets must not go on showing.
    fn forget_frames(&mut self) {
        self.reset_history();
        self.targets.iter_mut().for_each(|targets| targets.is_stale = true);
    }
}
