//! Runs a custom stage: makes its inputs, draws its shader, and merges the result into the frame.

use std::sync::Arc;

use glam::UVec2;

use super::custom::{Shared, StageInput};
use super::given::{self, Held};
use crate::assets::pools::Pools;
use crate::error::{Result, error};
use crate::gpu::shaders::{
    CUSTOM_UNTOUCHED, CustomInputsPush, CustomMergePush, SAMPLER_LINEAR, SAMPLER_NEAREST, STAGES_INPUTS_COMP,
    STAGES_MERGE_COMP,
};
use crate::gpu::{Address, Bound, Format, Gpu, HostPipeline, Image, PipelineList};
use crate::graph::{FRAMES_IN_FLIGHT, Graph};
use crate::limits::MAX_STAGE_INPUTS;
use crate::view::{COLOR_FORMAT, Canvas, ViewFrame};

/// The results that a view's stages have handed on so far, with their names.
pub(super) type Handed = Vec<(Arc<str>, Arc<Image>)>;

/// Where in the frame a stage is, which decides what it reads and writes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// Before frames are blended.
    Jittered,
    Blended,
    /// In the place of Composite, from radiance to the finished picture.
    Finishing,
    Finished,
}

/// The formats of the inputs that come from the frame, in the order of [`StageInput`].
const INPUT_FORMATS: [Format; 5] =
    [COLOR_FORMAT, Format::R32_SFLOAT, COLOR_FORMAT, Format::R32G32_UINT, Format::R32_SFLOAT];

/// What there is for a custom stage to work on.
#[derive(Clone, Copy)]
pub(crate) struct Images<'a> {
    pub canvas: &'a Canvas,
    /// From Composite on.
    pub picture: Option<&'a Image>,
}

impl<'a> Images<'a> {
    pub fn of(canvas: &'a Canvas) -> Self {
        Self { canvas, picture: None }
    }
}

pub(super) struct CustomPass {
    pub place: Place,
    stage: Arc<Shared>,
    held: Vec<Held>,
    pipeline: HostPipeline,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([STAGES_INPUTS_COMP, STAGES_MERGE_COMP]);
}

impl CustomPass {
    pub fn new(gpu: &Gpu, stage: &Arc<Shared>, place: Place) -> Result<Self> {
        let kind_of = |input: &StageInput| match input {
            StageInput::Buffer => Bound::Buffer(()),
            StageInput::Output => Bound::Target,
            _ => Bound::Sampled((), 0),
        };
        let bindings: Vec<_> = stage.inputs.iter().map(kind_of).collect();
        let pipeline = HostPipeline::new(gpu, &stage.code.words, &bindings, stage.code.group, COLOR_FORMAT)?;
        Ok(Self { place, stage: stage.clone(), held: bindings.iter().map(|_| Held::Nothing).collect(), pipeline })
    }

    pub fn begin_frame(&mut self, graph: &mut Graph, pools: &Pools) -> Result<()> {
        given::follow(&mut self.held, &self.stage, graph, pools)
    }

    pub fn revision(&self) -> u64 {
        self.stage.parameters.lock().revision
    }

    pub fn sees_surfaces(&self) -> bool {
        !self.stage.parameters.lock().materials.is_empty()
            || self.stage.inputs.iter().any(|input| (1..INPUT_FORMATS.len()).contains(&(*input as usize)))
    }

    /// The images that the shader reads in place of the renderer's own encodings, by kind.
    fn make_inputs(
        &self,
        graph: &mut Graph,
        view: &ViewFrame,
        images: Images,
    ) -> Result<[Option<Arc<Image>>; INPUT_FORMATS.len()]> {
        let mut inputs: [Option<Arc<Image>>; INPUT_FORMATS.len()] = Default::default();
        let is_made = |input: &&StageInput| **input != StageInput::SceneColor || self.place == Place::Finished;
        for kind in
            self.stage.inputs.iter().filter(is_made).map(|input| *input as usize).filter(|it| *it < INPUT_FORMATS.len())
        {
            inputs[kind] = None;
            inputs[kind] = Some(graph.image("a stage's input", view.image_desc(INPUT_FORMATS[kind]))?);
        }
        if inputs.iter().any(Option::is_some) {
            let [out_color, out_depth, out_normal, out_instance, out_view_depth] =
                inputs.each_ref().map(|input| graph.storage_or_none(input.as_deref()));
            let push = CustomInputsPush {
                picture: graph.sampled_or_none(images.picture),
                depth: graph.sampled(&images.canvas.surfaces.depth),
                normal: graph.sampled(&images.canvas.surfaces.normal),
                instance: graph.sampled(&images.canvas.surfaces.instance),
                out_color,
                out_depth,
                out_normal,
                out_instance,
                out_view_depth,
            };
            graph.dispatch_pixels(STAGES_INPUTS_COMP, &push, view.size)?;
        }
        Ok(inputs)
    }

    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, images: Images, handed: &mut Handed) -> Result<()> {
        let (push_constants, materials, material_count) = {
            let parameters = self.stage.parameters.lock();
            (parameters.push_constants, graph.share(&parameters.materials)?, parameters.materials.len() as u32)
        };
        let (inputs, kinds, color) =
            (self.make_inputs(graph, view, images)?, &self.stage.inputs, &*images.canvas.color);
        let mut bound = [Bound::Target; MAX_STAGE_INPUTS];
        for ((bound, kind), held) in bound.iter_mut().zip(kinds).zip(&self.held) {
            *bound = match held {
                Held::Texture(image, sampler) => Bound::Sampled(&**image, *sampler),
                Held::Buffer(buffer, _) => Bound::Buffer(buffer),
                Held::Image(name) => {
                    let found = handed.iter().rfind(|(known, _)| known == name);
                    let (_, image) =
                        found.ok_or_else(|| error!(InvalidState, "no stage before it has handed on {name:.100?}"))?;
                    Bound::Sampled(&**image, SAMPLER_LINEAR)
                }
                Held::Nothing if *kind == StageInput::Output => Bound::Target,
                Held::Nothing => {
                    let image = inputs[*kind as usize].as_deref().unwrap_or(color);
                    // Devices need not filter the formats with 32-bit channels.
                    Bound::Sampled(
                        image,
                        if image.desc().format == COLOR_FORMAT { SAMPLER_LINEAR } else { SAMPLER_NEAREST },
                    )
                }
            };
        }
        let scale = self.stage.output.as_ref().map_or(1.0, |(_, scale)| *scale);
        let result = Canvas::new_color(graph, (view.size.as_vec2() * scale).round().as_uvec2().max(UVec2::ONE))?;
        // No shader is meant to give that alpha, so it marks the pixels that one leaves.
        graph.clear(&result, [0.0, 0.0, 0.0, if self.stage.output.is_some() { 0.0 } else { CUSTOM_UNTOUCHED }]);
        let set = view.index * FRAMES_IN_FLIGHT + graph.slot;
        self.pipeline.run(graph, set, &bound[..kinds.len()], &push_constants, &result)?;
        if let Some((name, _)) = &self.stage.output {
            handed.push((name.clone(), result));
            return if self.place == Place::Finishing { finish_plainly(graph, view, images) } else { Ok(()) };
        }

        let push = CustomMergePush {
            result: graph.sampled(&result),
            instance: graph.sampled(&images.canvas.surfaces.instance),
            material_count,
            ..merge_push(graph, images, self.place, materials)
        };
        graph.dispatch_pixels(STAGES_MERGE_COMP, &push, view.size)
    }
}

fn merge_push(graph: &mut Graph, images: Images, place: Place, materials: Address) -> CustomMergePush {
    let mut push = CustomMergePush { materials, ..CustomMergePush::default() };
    if place <= Place::Finishing {
        push.color = graph.storage(&images.canvas.color);
    }
    if let Some(picture) = images.picture.filter(|_| place >= Place::Finishing) {
        push.picture = graph.storage(picture);
    }
    push
}

/// Stands in for a Composite that has been removed: the picture is the radiance, clipped.
pub(super) fn finish_plainly(graph: &mut Graph, view: &ViewFrame, images: Images) -> Result<()> {
    // Software Vulkan may load through a pointer in a branch that is not taken.
    let materials = graph.share(&[0u64])?;
    let push = merge_push(graph, images, Place::Finishing, materials);
    graph.dispatch_pixels(STAGES_MERGE_COMP, &push, view.size)
}
