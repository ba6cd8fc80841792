//! The ordered, named list of stages.

use std::any::Any;
use std::ffi::CString;

use super::frame::{Frame, Overflow, Stage};
use super::settings::RendererKind;
use super::stats::FrameStats;
use super::{outline, overlay, pick, post, raster};
use crate::error::Result;
use crate::gpu::Timer;

/// A stage of the renderer in use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StageInfo<'a> {
    /// Such as "Lighting".
    pub name: &'a str,
    /// Its time on the GPU in the last frame that has finished.
    pub gpu_ms: f32,
}

pub(super) struct Entry {
    /// Hosts neither see nor move an entry without a name. Its time goes to the next named one, or else
    /// to the last.
    pub name: Option<CString>,
    /// The one renderer that runs it, if both do not.
    pub only_in: Option<RendererKind>,
    pub stage: Box<dyn Stage>,
    pub gpu_ms: f32,
}

impl Entry {
    pub fn new(name: Option<&str>, only_in: Option<RendererKind>, stage: impl Stage) -> Self {
        Self { name: name.and_then(|name| CString::new(name).ok()), only_in, stage: Box::new(stage), gpu_ms: 0.0 }
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_ref()?.to_str().ok()
    }

    fn runs_in(&self, kind: RendererKind) -> bool {
        self.only_in.is_none_or(|only| only == kind)
    }
}

/// Both renderers' stages in one list, so that what a host inserts stays in place when they are switched.
pub(super) struct Stages {
    pub entries: Vec<Entry>,
}

impl Default for Stages {
    fn default() -> Self {
        let (both, raster) = (None, Some(RendererKind::Raster));
        let entries = vec![
            Entry::new(Some("Pick"), both, pick::TakePicks),
            Entry::new(Some("Shadow"), raster, raster::Shadow::default()),
            Entry::new(Some("DeferredGeometry"), raster, raster::Geometry::default()),
            Entry::new(Some("Ssao"), raster, raster::Ssao::default()),
            Entry::new(None, raster, raster::LightClusters::default()),
            Entry::new(Some("Lighting"), raster, raster::Lighting),
            Entry::new(Some("Taa"), raster, raster::Taa::default()),
            Entry::new(Some("Translucent"), raster, raster::Translucent::default()),
            Entry::new(Some("Trace"), Some(RendererKind::RayTraced), super::trace::Trace::default()),
            Entry::new(Some("Denoise"), Some(RendererKind::RayTraced), super::trace::Denoise::default()),
            Entry::new(None, both, post::Accumulate::default()),
            Entry::new(None, both, post::Metering::default()),
            Entry::new(Some("Bloom"), both, post::Bloom),
            Entry::new(Some("Composite"), both, post::Composite),
            Entry::new(None, both, outline::Outline::default()),
            Entry::new(None, both, overlay::Overlay::default()),
            Entry::new(None, both, pick::LookUpPicks),
        ];
        Self { entries }
    }
}

impl Stages {
    /// The built-in stage of this type, unless the host has removed it.
    pub fn find<T: Stage>(&mut self) -> Option<&mut T> {
        self.entries.iter_mut().find_map(|entry| (entry.stage.as_mut() as &mut dyn Any).downcast_mut())
    }

    pub fn named(&self, kind: RendererKind) -> impl Iterator<Item = (&CString, f32)> {
        self.entries
            .iter()
            .filter(move |entry| entry.runs_in(kind))
            .filter_map(|entry| Some((entry.name.as_ref()?, entry.gpu_ms)))
    }

    /// Records every stage, with a timestamp after each named one.
    pub fn record(&mut self, frame: &mut Frame, timer: &mut Timer) -> Result<()> {
        let kind = frame.settings.renderer;
        let mut unmarked = self.named(kind).count();
        for entry in self.entries.iter_mut().filter(|entry| entry.runs_in(kind)) {
            frame.commands.label(Some(entry.name.as_deref().unwrap_or(c"Fra")));
            frame.targets.transients.next_stage();
            let recorded = entry.stage.record(frame);
            frame.commands.label(None);
            recorded.map_err(|error| error.within(entry.name().unwrap_or("the frame")))?;
            if entry.name.is_some() && unmarked > 1 {
                unmarked -= 1;
                timer.mark(frame.commands);
            }
        }
        timer.mark(frame.commands);
        Ok(())
    }

    /// Has every stage take what it read back from a frame that has finished, and returns the worst overflow.
    pub fn collect(&mut self, slot: usize, stats: &mut FrameStats) -> Option<Overflow> {
        (stats.visible_clusters, stats.shadow_clusters, stats.rays) = (0, 0, 0);
        let overflows = self.entries.iter_mut().filter_map(|entry| entry.stage.collect(slot, stats));
        overflows.min_by_key(|overflow| overflow.can_grow)
    }

    /// Takes the intervals between the marks of a frame that has finished, and returns their sum.
    pub fn set_times(&mut self, kind: RendererKind, intervals: impl Iterator<Item = f32>) -> f32 {
        let named = self.entries.iter_mut().filter(|entry| entry.runs_in(kind) && entry.name.is_some());
        named.zip(intervals).fold(0.0, |sum, (entry, milliseconds)| {
            entry.gpu_ms = milliseconds;
            sum + milliseconds
        })
    }
}
