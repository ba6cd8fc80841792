//! The denoiser of traced light: a survey of what has changed, temporal reprojection, and a variance-guided filter.

use std::mem::swap;
use std::sync::Arc;

use glam::UVec2;

use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Format, Image, ImageDesc, ImageUsage, PipelineList};
use crate::graph::{Graph, History};
use crate::view::{COLOR_FORMAT, Signals, ViewFrame};

const FOUR_WORDS: Format = Format::R32G32B32A32_UINT;
/// The distances between the taps of the spatial filter's passes.
const STRIDES: [i32; 5] = [1, 2, 4, 8, 16];
/// While nothing changes, it blends up to so many frames, and its filter narrows as their noise falls.
const MOST_STILL_FRAMES: u32 = 1024;
/// By then the radiance cache has caught up with a change.
const SETTLING_FRAMES: u32 = 24;
/// An accumulated picture starts with no more of the past than this.
const FRAMES_BEFORE_ACCUMULATION: u32 = 8;

#[derive(Default)]
pub(crate) struct Denoiser {
    guides: History,
    means: History,
    trends: History,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.compute([DENOISING_SURVEY_COMP]);
    list.pixels([DENOISING_TEMPORAL_COMP, DENOISING_SPATIAL_COMP]);
}

fn max_frames(view: &ViewFrame) -> u32 {
    let (least, still) = match view.settings.accumulate {
        true => (FRAMES_BEFORE_ACCUMULATION, view.still_frames),
        false => (view.sampling.blended_frames, view.still_frames / 2),
    };
    still.clamp(least, MOST_STILL_FRAMES)
}

/// An image with a texel for each tile of sites. See `survey.comp`.
fn survey(graph: &mut Graph, signals: &Signals, last: Option<[&Image; 2]>) -> Result<Arc<Image>> {
    let tiles @ UVec2 { x, y } = signals.samples.size().map(|side| side.div_ceil(SURVEY_TILE));
    let survey = graph.image("survey", ImageDesc::new(tiles, COLOR_FORMAT, ImageUsage::Storage))?;
    let [previous_guides, previous_means] = last.map(|images| images.map(|it| graph.sampled(it))).unwrap_or_default();
    let push = DenoiseSurveyPush {
        samples: graph.sampled(&signals.samples),
        guides: graph.sampled(&signals.guides),
        guide_motions: graph.sampled(&signals.guide_motions),
        previous_guides,
        previous_means,
        survey: graph.storage(&survey),
    };
    graph.dispatch(DENOISING_SURVEY_COMP, &push, [x, y, 1])?;
    Ok(survey)
}

impl Denoiser {
    /// The images for tracing to fill, unless nothing is to be filtered.
    pub fn signals(&mut self, graph: &mut Graph, view: &ViewFrame) -> Result<Option<Signals>> {
        if !view.is_denoised {
            *self = Self::default();
            return Ok(None);
        }
        let (previous_guides, guides) = self.guides.advance(graph, "denoiser guides", view.image_desc(FOUR_WORDS))?;
        Ok(Some(Signals {
            samples: graph
                .image("noisy light", ImageDesc::new(view.sampling.sites, FOUR_WORDS, ImageUsage::Storage))?,
            guides,
            previous_guides,
            guide_motions: graph.image("guide motions", view.image_desc(FOUR_WORDS))?,
            albedos: graph.image("albedos", view.image_desc(Format::R32G32_UINT))?,
        }))
    }

    /// Adds the filtered light to the colour.
    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, signals: &Signals, color: &Image) -> Result<()> {
        let (mut source, mut target) =
            (self.blend(graph, view, signals)?, graph.image("filtered light", view.image_desc(FOUR_WORDS))?);
        for (pass, stride) in (1..).zip(STRIDES) {
            let (values, guides) = (graph.sampled(&source), graph.sampled(&signals.guides));
            let mut push = DenoiseSpatialPush { source: values, guides, stride, ..Default::default() };
            if pass < STRIDES.len() {
                push.target = graph.storage(&target);
            } else {
                (push.albedos, push.color) = (graph.sampled(&signals.albedos), graph.storage(color));
            }
            graph.dispatch_pixels(DENOISING_SPATIAL_COMP, &push, view.size)?;
            swap(&mut source, &mut target);
        }
        Ok(())
    }

    fn blend(&mut self, graph: &mut Graph, view: &ViewFrame, signals: &Signals) -> Result<Arc<Image>> {
        let (last_means, means) = self.means.advance(graph, "denoiser means", view.image_desc(FOUR_WORDS))?;
        let (last_trends, trends) = self.trends.advance(graph, "denoiser trends", view.image_desc(FOUR_WORDS))?;
        let last_guides = signals.previous_guides.as_deref().filter(|_| last_means.is_some());
        let survey = survey(graph, signals, last_guides.zip(last_means.as_deref()).map(Into::into))?;
        let blended = graph.image("blended light", view.image_desc(FOUR_WORDS))?;
        let push = DenoiseTemporalPush {
            samples: graph.sampled(&signals.samples),
            survey: graph.sampled(&survey),
            guides: graph.sampled(&signals.guides),
            guide_motions: graph.sampled(&signals.guide_motions),
            previous_guides: graph.sampled_or_none(last_guides),
            previous_means: graph.sampled_or_none(last_means.as_deref()),
            previous_trends: graph.sampled_or_none(last_trends.as_deref()),
            means: graph.storage(&means),
            trends: graph.storage(&trends),
            blended: graph.storage(&blended),
            max_frames: max_frames(view) as f32,
            is_settled: (view.still_frames >= SETTLING_FRAMES).into(),
        };
        graph.dispatch_pixels(DENOISING_TEMPORAL_COMP, &push, view.size)?;
        Ok(blended)
    }
}
