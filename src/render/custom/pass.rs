//! Runs a custom stage: makes its inputs, draws its shader, and merges the result into the frame.

use super::stage::{CustomStage, StageInput};
use crate::error::Result;
use crate::gpu::shaders::{CUSTOM_INPUTS_COMP, CUSTOM_MERGE_COMP, CustomInputsPush, CustomMergePush};
use crate::gpu::{Address, Format, Gpu, HostPipeline, Image, ImageDesc, ImageUsage, StorageId};
use crate::limits::MAX_STAGE_INPUTS;
use crate::render::frame::{FRAMES_IN_FLIGHT, Frame, Stage};
use crate::render::steady;
use crate::render::targets::COLOR_FORMAT;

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

pub(super) struct CustomPass {
    pub place: Place,
    stage: CustomStage,
    pipeline: HostPipeline,
    inputs: [Option<Image>; INPUT_FORMATS.len()],
}

impl CustomPass {
    pub fn new(gpu: &Gpu, stage: &CustomStage, place: Place) -> Result<Self> {
        let shared = &stage.0;
        let pipeline = HostPipeline::new(gpu, &shared.code, shared.inputs.len(), COLOR_FORMAT, FRAMES_IN_FLIGHT)?;
        Ok(Self { place, stage: stage.clone(), pipeline, inputs: Default::default() })
    }

    pub fn revision(&self) -> u64 {
        self.stage.0.parameters.lock().revision
    }

    /// Fills the images that the shader reads in place of the renderer's own encodings.
    fn make_inputs(&mut self, frame: &mut Frame) -> Result<()> {
        let mut ids = [StorageId::default(); INPUT_FORMATS.len()];
        let is_made = |input: &&StageInput| **input != StageInput::SceneColor || self.place == Place::Finished;
        for kind in self.stage.0.inputs.iter().filter(is_made).map(|input| *input as usize) {
            let desc = ImageDesc::new(frame.size(), INPUT_FORMATS[kind], ImageUsage::Storage);
            ids[kind] =
                frame.commands.storage(Image::matching(&mut self.inputs[kind], frame.gpu, "a stage's input", desc)?.0);
        }
        if ids.iter().all(|id| *id == StorageId::default()) {
            return Ok(());
        }
        let (commands, surfaces) = (&mut *frame.commands, frame.targets.surfaces(self.place > Place::Jittered));
        let [out_color, out_depth, out_normal, out_instance, out_view_depth] = ids;
        let push = CustomInputsPush {
            picture: commands.sampled(&frame.targets.picture),
            depth: commands.sampled(surfaces.depth),
            normal: commands.sampled(surfaces.normal),
            instance: commands.sampled(surfaces.instance),
            out_color,
            out_depth,
            out_normal,
            out_instance,
            out_view_depth,
        };
        commands.dispatch_pixels(CUSTOM_INPUTS_COMP, &push, frame.constants.size)
    }
}

impl Stage for CustomPass {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        let (push_constants, materials, material_count) = {
            let parameters = self.stage.0.parameters.lock();
            (parameters.push_constants, frame.commands.share(&parameters.materials)?, parameters.materials.len() as u32)
        };
        let sees_surfaces =
            material_count > 0 || self.stage.0.inputs.iter().any(|input| *input != StageInput::SceneColor);
        let is_steady = sees_surfaces && self.place > Place::Jittered;
        if is_steady {
            steady::update(frame)?;
        }
        self.make_inputs(frame)?;

        let (commands, targets, kinds) = (&mut *frame.commands, &*frame.targets, &self.stage.0.inputs);
        let mut images = [&targets.color; MAX_STAGE_INPUTS];
        for (image, kind) in images.iter_mut().zip(kinds) {
            *image = self.inputs[*kind as usize].as_ref().unwrap_or(&targets.color);
        }
        self.pipeline.draw(commands, frame.slot, &images[..kinds.len()], &push_constants, &targets.spare_color)?;

        let mut push = merge_push(frame, self.place, materials);
        push.result = frame.commands.sampled(&frame.targets.spare_color);
        push.instance = frame.commands.sampled(frame.targets.surfaces(is_steady).instance);
        push.material_count = material_count;
        frame.commands.dispatch_pixels(CUSTOM_MERGE_COMP, &push, frame.size())
    }
}

fn merge_push(frame: &mut Frame, place: Place, materials: Address) -> CustomMergePush {
    let mut push = CustomMergePush { materials, ..CustomMergePush::default() };
    if place <= Place::Finishing {
        push.color = frame.commands.storage(&frame.targets.color);
    }
    if place >= Place::Finishing {
        push.picture = frame.commands.storage(&frame.targets.picture);
    }
    push
}

/// Stands in for a Composite that has been removed: the picture is the radiance, clipped.
pub(super) struct PlainFinish;

impl Stage for PlainFinish {
    fn record(&mut self, frame: &mut Frame) -> Result<()> {
        // Software Vulkan may load through a pointer in a branch that is not taken.
        let materials = frame.commands.share(&[0u64])?;
        let push = merge_push(frame, Place::Finishing, materials);
        frame.commands.dispatch_pixels(CUSTOM_MERGE_COMP, &push, frame.size())
    }
}
