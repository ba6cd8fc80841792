//! The instance and position under a pixel, read back without waiting.
//!
//! Requests are looked up once a frame's surfaces are drawn. Pixel, slot, id and camera are then all of one frame,
//! whatever has been removed or moved since the last.

use std::collections::VecDeque;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3};

use crate::error::{Result, ensure};
use crate::gpu::shaders::{PICKING_ANSWER_COMP, PickAnswer, PickPush};
use crate::gpu::{Address, Buffer, PipelineList};
use crate::graph::{Graph, Results};
use crate::id::{Id, InstanceId};
use crate::limits::MAX_PICKS;
use crate::view::{Surfaces, ViewFrame};

/// What a pixel showed: the nearest surface, a translucent one included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The pixel that was asked about, from the left.
    pub x: u32,
    /// And from the top.
    pub y: u32,
    /// None where the pixel showed the background. It may have been removed since.
    pub instance: InstanceId,
    /// The instance's place in the list, if the frame showed one from `upload_instances`.
    pub index: u32,
    /// The point of its surface, in the world.
    pub position: Vec3,
}

/// Marks a frame's answers among its results.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Answers;

#[derive(Default)]
pub(crate) struct Picks {
    waiting: Vec<UVec2>,
    in_flight: VecDeque<UVec2>,
    answered: VecDeque<Pick>,
}

/// The requests that a frame answers.
pub(crate) struct Lookup {
    pixels: Address,
    count: usize,
    answers: Arc<Buffer>,
}

pub(crate) fn pipelines(list: &mut PipelineList) {
    list.compute([PICKING_ANSWER_COMP]);
}

impl Picks {
    pub fn request(&mut self, pixel: UVec2) -> Result<()> {
        let open = self.waiting.len() + self.in_flight.len() + self.answered.len();
        ensure!(open < MAX_PICKS, Limit, "{MAX_PICKS} picks are waiting to be answered or polled");
        self.waiting.push(pixel);
        Ok(())
    }

    pub fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn poll(&mut self) -> Option<Pick> {
        self.answered.pop_front()
    }

    /// The waiting requests, each answered with the background so far.
    pub fn begin(&self, graph: &mut Graph) -> Result<Option<Lookup>> {
        if !self.are_waiting() {
            return Ok(None);
        }
        let answers = graph.buffer("picks", MAX_PICKS * size_of::<PickAnswer>())?;
        graph.fill(&answers, 0);
        Ok(Some(Lookup { pixels: graph.share(&self.waiting)?, count: self.waiting.len(), answers }))
    }

    /// Sends the answers back, once every view has given its own.
    pub fn end(&mut self, graph: &mut Graph, lookup: &Lookup) -> Result<()> {
        graph.read_back(&lookup.answers, lookup.count * size_of::<PickAnswer>(), Answers)?;
        self.in_flight.extend(self.waiting.drain(..lookup.count));
        Ok(())
    }

    pub fn collect(&mut self, results: &Results) {
        for (_, answers) in results.of::<Answers, PickAnswer>() {
            self.answered.extend(self.in_flight.drain(..answers.len()).zip(answers).map(|(UVec2 { x, y }, answer)| {
                let instance = InstanceId::from_bits(bytemuck::cast(answer.id));
                Pick { x, y, instance, index: instance.slot(), position: answer.position }
            }));
        }
    }
}

impl Lookup {
    /// Answers the requests within a view's rectangle, over what the views beneath it have answered.
    pub fn render(&self, graph: &mut Graph, view: &ViewFrame, surfaces: &Surfaces) -> Result<()> {
        let push = PickPush {
            pixels: self.pixels,
            answers: graph.write(&self.answers),
            corner: view.corner,
            instance: graph.sampled(&surfaces.instance),
            count: self.count as u32,
            is_opaque: view.is_opaque().into(),
        };
        graph.dispatch_items(PICKING_ANSWER_COMP, &push, push.count)
    }
}
