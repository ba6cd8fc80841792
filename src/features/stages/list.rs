//! The named places of a frame, and what hosts have inserted, replaced and removed there.

use std::ffi::{CStr, CString};

use super::custom::CustomStage;
use super::pass::{CustomPass, Handed, Images, Place, finish_plainly};
use crate::assets::pools::Pools;
use crate::error::{Result, ensure, error};
use crate::gpu::Gpu;
use crate::graph::Graph;
use crate::limits::MAX_CUSTOM_STAGES;
use crate::view::ViewFrame;
use crate::view::settings::RendererKind;

/// A stage of the renderer in use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StageInfo<'a> {
    /// Such as "Lighting".
    pub name: &'a str,
    /// Its time on the GPU in the last frame that has finished, over all views.
    pub gpu_ms: f32,
}

/// The built-in stages, in the order in which `frame.rs` reaches them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Pick,
    Shadow,
    DeferredGeometry,
    Ssao,
    Lighting,
    Taa,
    Translucent,
    Trace,
    Denoise,
    Bloom,
    Composite,
    /// Does nothing. Appended stages come before it.
    End,
}

const BUILT_IN: [(Stage, &CStr); 11] = [
    (Stage::Pick, c"Pick"),
    (Stage::Shadow, c"Shadow"),
    (Stage::DeferredGeometry, c"DeferredGeometry"),
    (Stage::Ssao, c"Ssao"),
    (Stage::Lighting, c"Lighting"),
    (Stage::Taa, c"Taa"),
    (Stage::Translucent, c"Translucent"),
    (Stage::Trace, c"Trace"),
    (Stage::Denoise, c"Denoise"),
    (Stage::Bloom, c"Bloom"),
    (Stage::Composite, c"Composite"),
];

impl Stage {
    fn runs_in(self, kind: RendererKind) -> bool {
        match kind {
            RendererKind::Raster => !(Self::Trace..=Self::Denoise).contains(&self),
            RendererKind::RayTraced => !(Self::Shadow..=Self::Translucent).contains(&self),
        }
    }

    fn name(self) -> &'static CStr {
        BUILT_IN.get(self as usize).map_or(c"Fra", |(_, name)| name)
    }

    /// Where a custom stage is that comes before this one, or takes its place.
    fn place(self, takes_place: bool) -> Place {
        match self {
            Self::End => Place::Finished,
            Self::Composite if takes_place => Place::Finishing,
            Self::Bloom | Self::Composite => Place::Blended,
            _ => Place::Jittered,
        }
    }
}

struct Entry {
    name: CString,
    /// What its time is counted towards.
    key: u32,
    /// The built-in stage that it is, that it replaces, or that it comes before.
    stage: Stage,
    takes_place: bool,
    /// None for a built-in stage.
    passes: Vec<CustomPass>,
    gpu_ms: f32,
}

/// Both renderers' stages in one list, so that what a host inserts stays in place when they are switched.
pub(crate) struct StageList {
    entries: Vec<Entry>,
    next_key: u32,
    handed: Handed,
}

impl Default for StageList {
    fn default() -> Self {
        let entry = |(stage, name): (Stage, &CStr)| Entry {
            name: name.into(),
            key: stage as u32,
            stage,
            takes_place: true,
            passes: Vec::new(),
            gpu_ms: 0.0,
        };
        Self { entries: BUILT_IN.map(entry).into(), next_key: Stage::End as u32 + 1, handed: Handed::new() }
    }
}

/// Runs a stage under its name, for graphics debuggers, times and errors.
fn run_as<T>(graph: &mut Graph, name: &CStr, key: u32, run: impl FnOnce(&mut Graph) -> Result<T>) -> Result<T> {
    graph.label(Some(name));
    let outcome = run(graph);
    graph.label(None);
    graph.time_as(key);
    outcome.map_err(|error| error.within(name.to_string_lossy()))
}

impl StageList {
    /// Takes the textures and buffers that hosts have set.
    pub fn begin_frame(&mut self, graph: &mut Graph, pools: &Pools) -> Result<()> {
        self.end_view();
        for Entry { name, passes, .. } in &mut self.entries {
            passes
                .iter_mut()
                .try_for_each(|pass| pass.begin_frame(graph, pools))
                .map_err(|error| error.within(name.to_string_lossy()))?;
        }
        Ok(())
    }

    /// Lets go of what its stages handed on.
    pub fn end_view(&mut self) {
        self.handed.clear();
    }

    /// Runs the custom stages that come before a built-in one, and then that one or what replaces it. Returns what the
    /// built-in one gives, if it ran. Custom stages are skipped where there are no `images` for them.
    pub fn run<'a, T>(
        &mut self,
        graph: &mut Graph,
        view: &ViewFrame,
        stage: Stage,
        images: impl Into<Option<Images<'a>>>,
        built_in: impl FnOnce(&mut Graph) -> Result<T>,
    ) -> Result<Option<T>> {
        if let Some(images) = images.into().filter(|_| view.description.custom_stages) {
            for entry in self.entries.iter_mut().filter(|entry| entry.stage == stage) {
                for pass in &mut entry.passes {
                    run_as(graph, &entry.name, entry.key, |graph| pass.render(graph, view, images, &mut self.handed))?;
                }
            }
            if stage == Stage::Composite && !self.entries.iter().any(|entry| entry.stage == stage && entry.takes_place)
            {
                finish_plainly(graph, view, images)?;
            }
        }
        let runs = stage != Stage::End && self.runs(stage, view);
        runs.then(|| run_as(graph, stage.name(), stage as u32, built_in)).transpose()
    }

    /// Whether the host has neither removed nor replaced this stage.
    pub fn has_built_in(&self, stage: Stage) -> bool {
        self.entries.iter().any(|entry| entry.stage == stage && entry.passes.is_empty())
    }

    /// Whether the stages are there whose work traced lighting does. A host that has taken one over gets shadow maps.
    pub fn allows_traced_lighting(&self) -> bool {
        [Stage::Shadow, Stage::DeferredGeometry, Stage::Lighting, Stage::Translucent]
            .into_iter()
            .all(|it| self.has_built_in(it))
    }

    /// Whether a custom stage comes between the opaque surfaces and their light.
    pub fn sees_unlit_surfaces(&self, view: &ViewFrame) -> bool {
        let is_between =
            |entry: &Entry| !entry.passes.is_empty() && matches!(entry.stage, Stage::Ssao | Stage::Lighting);
        view.description.custom_stages && self.entries.iter().any(is_between)
    }

    pub fn runs(&self, stage: Stage, view: &ViewFrame) -> bool {
        !view.description.custom_stages || self.has_built_in(stage)
    }

    fn custom_passes(&self) -> impl Iterator<Item = &CustomPass> {
        self.entries.iter().flat_map(|entry| &entry.passes)
    }

    /// Counts the changes to the custom stages whose results are accumulated.
    pub fn revision(&self) -> u64 {
        self.custom_passes().filter(|pass| pass.place == Place::Jittered).map(CustomPass::revision).sum()
    }

    /// Whether a custom stage reads the surfaces once frames have been blended.
    pub fn sees_unjittered_surfaces(&self) -> bool {
        self.custom_passes().any(|pass| pass.place > Place::Jittered && pass.sees_surfaces())
    }

    /// The names and times of one renderer's stages, in order.
    pub fn named(&self, kind: RendererKind) -> impl Iterator<Item = (&CString, f32)> {
        self.entries.iter().filter(move |entry| entry.stage.runs_in(kind)).map(|entry| (&entry.name, entry.gpu_ms))
    }

    /// Takes a finished frame's times, each with the key of its stage.
    pub fn set_times(&mut self, times: &[f32], keys: &[u32]) {
        for entry in &mut self.entries {
            entry.gpu_ms =
                times.iter().zip(keys).filter(|(_, key)| **key == entry.key).fold(0.0, |sum, (time, _)| sum + time);
        }
    }

    /// Puts a custom stage before the one with a name, or after all. Returns whether frames are blended after it.
    pub fn insert(&mut self, gpu: &Gpu, before: Option<&str>, custom: &CustomStage) -> Result<bool> {
        let index = before.map_or(Ok(self.entries.len()), |name| self.index_of(name))?;
        let stage = self.entries.get(index).map_or(Stage::End, |entry| entry.stage);
        let entry = self.custom_entry(gpu, custom, None, stage)?;
        self.entries.insert(index, entry);
        Ok(stage.place(false) == Place::Jittered)
    }

    pub fn replace(&mut self, gpu: &Gpu, name: &str, custom: &CustomStage) -> Result<()> {
        let index = self.index_of(name)?;
        self.entries[index] = self.custom_entry(gpu, custom, Some(index), self.entries[index].stage)?;
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.entries.remove(self.index_of(name)?);
        Ok(())
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name.as_bytes() == name.as_bytes())
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let names: Vec<_> = self.entries.iter().map(|entry| entry.name.to_string_lossy()).collect();
            error!(InvalidArgument, "there is no stage {name:?}. The stages are: {}", names.join(", "))
        })
    }

    fn custom_entry(
        &mut self,
        gpu: &Gpu,
        custom: &CustomStage,
        replaced: Option<usize>,
        stage: Stage,
    ) -> Result<Entry> {
        let (count, old) = (
            self.entries.iter().filter(|it| !it.passes.is_empty()).count(),
            replaced.map(|index| &self.entries[index]),
        );
        let fits = count < MAX_CUSTOM_STAGES || old.is_some_and(|old| !old.passes.is_empty());
        ensure!(fits, Limit, "a renderer has at most {MAX_CUSTOM_STAGES} custom stages");
        let name = match (custom.0.name.as_str(), old) {
            ("", Some(old)) => old.name.to_string_lossy().into_owned(),
            ("", None) => {
                (1..=count + 1).map(|it| format!("Custom{it}")).find(|it| self.find(it).is_none()).unwrap_or_default()
            }
            (name, _) => name.to_owned(),
        };
        ensure!(
            self.find(&name).is_none_or(|index| Some(index) == replaced),
            InvalidArgument,
            "there is a stage {name:?} already"
        );
        let takes_place = old.is_some_and(|old| old.takes_place);
        // Only the last finishes the picture.
        let pass = |(index, shared)| CustomPass::new(gpu, shared, stage.place(takes_place && index == custom.1.len()));
        let passes =
            custom.passes().enumerate().map(pass).collect::<Result<_>>().map_err(|error| error.within(&name))?;
        self.next_key += 1;
        let name = CString::new(name).expect("a stage's name has no control characters");
        Ok(Entry { name, key: self.next_key, stage, takes_place, passes, gpu_ms: 0.0 })
    }
}
