//! The ray tracer's denoiser: temporal reprojection, and a variance-guided filter.

use std::mem::swap;

use crate::error::Result;
use crate::gpu::shaders::{DENOISING_SPATIAL_COMP, DENOISING_TEMPORAL_COMP, DenoiseSpatialPush, DenoiseTemporalPush};
use crate::gpu::{Format, Image, PipelineList};
use crate::graph::{Graph, History};
use crate::view::{COLOR_FORMAT, Signals, ViewFrame};

const FOUR_WORDS: Format = Format::R32G32B32A32_UINT;
/// The distances between the taps of the spatial filter's passes.
const STRIDES: [i32; 5] = [1, 2, 4, 8, 16];
/// While frames are accumulated, the filter fades out over so many.
const FADE_FRAMES: f32 = 256.0;

#[derive(Default)]
pub(crate) struct Denoiser {
    guides: History,
    means: History,
    trends: History,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    if list.capabilities().ray_tracing {
        list.pixels([DENOISING_TEMPORAL_COMP, DENOISING_SPATIAL_COMP]);
    }
}

/// The share of the unfiltered picture in this frame's. It grows to 1, so that an average converges to the truth.
fn raw_share(view: &ViewFrame) -> f32 {
    if view.settings.accumulate { (view.still_frames as f32 / FADE_FRAMES).min(1.0) } else { 0.0 }
}

impl Denoiser {
    /// The images for the ray tracer to fill, unless nothing is to be filtered.
    pub fn signals(&mut self, graph: &mut Graph, view: &ViewFrame) -> Result<Option<Signals>> {
        if !view.settings.denoise || raw_share(view) >= 1.0 {
            *self = Self::default();
            return Ok(None);
        }
        let (previous_guides, guides) = self.guides.advance(graph, "denoiser guides", view.image_desc(FOUR_WORDS))?;
        Ok(Some(Signals {
            noisy: graph.image("noisy light", view.image_desc(FOUR_WORDS))?,
            guides,
            previous_guides,
            guide_motions: graph.image("guide motions", view.image_desc(FOUR_WORDS))?,
            albedos: graph.image("albedos", view.image_desc(Format::R32G32_UINT))?,
            certain: graph.image("certain light", view.image_desc(COLOR_FORMAT))?,
        }))
    }

    /// Replaces the colour by the filtered one.
    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, signals: &Signals, color: &Image) -> Result<()> {
        let (last_means, means) = self.means.advance(graph, "denoiser means", view.image_desc(FOUR_WORDS))?;
        let (last_trends, trends) = self.trends.advance(graph, "denoiser trends", view.image_desc(FOUR_WORDS))?;
        let blended = graph.image("blended light", view.image_desc(FOUR_WORDS))?;
        let push = DenoiseTemporalPush {
            signals: graph.sampled(&signals.noisy),
            guides: graph.sampled(&signals.guides),
            guide_motions: graph.sampled(&signals.guide_motions),
            previous_guides: graph.sampled_or_none(signals.previous_guides.as_deref().filter(|_| last_means.is_some())),
            previous_means: graph.sampled_or_none(last_means.as_deref()),
            previous_trends: graph.sampled_or_none(last_trends.as_deref()),
            means: graph.storage(&means),
            trends: graph.storage(&trends),
            blended: graph.storage(&blended),
        };
        graph.dispatch_pixels(DENOISING_TEMPORAL_COMP, &push, view.size)?;

        // The noisy signals have been used, so their image takes turns with the blended one.
        let (mut source, mut target) = (&blended, &signals.noisy);
        for (pass, stride) in (1..).zip(STRIDES) {
            let (values, guides) = (graph.sampled(source), graph.sampled(&signals.guides));
            let mut push =
                DenoiseSpatialPush { source: values, guides, stride, raw_share: raw_share(view), ..Default::default() };
            if pass < STRIDES.len() {
                push.target = graph.storage(target);
            } else {
                (push.albedos, push.certain) = (graph.sampled(&signals.albedos), graph.sampled(&signals.certain));
                push.color = graph.storage(color);
            }
            graph.dispatch_pixels(DENOISING_SPATIAL_COMP, &push, view.size)?;
            swap(&mut source, &mut target);
        }
        Ok(())
    }
}
