//! Runs a custom stage: makes its inputs, draws its shader, and merges the result into the frame.

use std::sync::Arc;

use super::custom::{CustomStage, StageInput};
use crate::error::Result;
use crate::gpu::shaders::{CustomInputsPush, CustomMergePush, STAGES_INPUTS_COMP, STAGES_MERGE_COMP};
use crate::gpu::{Address, Format, Gpu, HostPipeline, Image, PipelineList};
use crate::graph::{FRAMES_IN_FLIGHT, Graph};
use crate::limits::MAX_STAGE_INPUTS;
use crate::view::{COLOR_FORMAT, Canvas, ViewFrame};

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

/// The formats of each kind of input, in the order of [`StageInput`].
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
    stage: CustomStage,
    pipeline: HostPipeline,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.pixels([STAGES_INPUTS_COMP, STAGES_MERGE_COMP]);
}

impl CustomPass {
    pub fn new(gpu: &Gpu, stage: &CustomStage, place: Place) -> Result<Self> {
        let pipeline = HostPipeline::new(gpu, &stage.0.code, stage.0.inputs.len(), COLOR_FORMAT)?;
        Ok(Self { place, stage: stage.clone(), pipeline })
    }

    pub fn revision(&self) -> u64 {
        self.stage.0.parameters.lock().revision
    }

    pub fn sees_surfaces(&self) -> bool {
        !self.stage.0.parameters.lock().materials.is_empty()
            || self.stage.0.inputs.iter().any(|input| *input != StageInput::SceneColor)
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
        for kind in self.stage.0.inputs.iter().filter(is_made).map(|input| *input as usize) {
            inputs[kind] = None;
            inputs[kind] = Some(graph.image("a stage's input", view.image_desc(INPUT_FORMATS[kind]))?);
        }
        if inputs.iter().any(Option::is_some) {
            let [out_color, out_depth, out_normal, out_instance, out_view_depth] =
                inputs.each_ref().map(|input| input.as_ref().map(|image| graph.storage(image)).unwrap_or_default());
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

    pub fn render(&mut self, graph: &mut Graph, view: &ViewFrame, images: Images) -> Result<()> {
        let (push_constants, materials, material_count) = {
            let parameters = self.stage.0.parameters.lock();
            (parameters.push_constants, graph.share(&parameters.materials)?, parameters.materials.len() as u32)
        };
        let (inputs, kinds, color) =
            (self.make_inputs(graph, view, images)?, &self.stage.0.inputs, &*images.canvas.color);
        let mut bound = [color; MAX_STAGE_INPUTS];
        for (image, kind) in bound.iter_mut().zip(kinds) {
            *image = inputs[*kind as usize].as_deref().unwrap_or(color);
        }
        let (result, set) = (Canvas::new_color(graph, view.size)?, view.index * FRAMES_IN_FLIGHT + graph.slot);
        self.pipeline.draw(graph, set, &bound[..kinds.len()], &push_constants, &result)?;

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
