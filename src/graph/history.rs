//! Images that a view hands on from one of its frames to the next.
//!
//! There is one rule. A history holds only if the view's previous frame wrote it, and there has been no cut since. A
//! resize is a cut, and another render scale is not. So a feature that is turned off, resized or reset needs no code for that.

use std::sync::Arc;

use super::recorder::Graph;
use crate::error::Result;
use crate::gpu::{Image, ImageDesc};

#[derive(Default)]
pub(crate) struct History {
    /// The newest first.
    images: [Option<Arc<Image>>; 2],
    /// The view's step that wrote it.
    written_in: Option<u64>,
}

impl History {
    /// The last frame's image, if it holds, and another for this frame to fill. The first has the last frame's size.
    pub fn advance(&mut self, graph: &Graph, name: &str, desc: ImageDesc) -> Result<(Option<Arc<Image>>, Arc<Image>)> {
        let last = self.images[0].clone().filter(|_| self.holds(graph));
        if last.is_none() {
            // Both are made at once, so that only the first frame allocates.
            self.fit(graph, name, desc)?;
        }
        self.images.swap(0, 1);
        self.written_in = None;
        let next = self.fit(graph, name, desc)?.0;
        self.written_in = Some(graph.step());
        Ok((last, next))
    }

    /// One image for this frame to change in place, and whether the last frame's contents hold at this size.
    pub fn in_place(&mut self, graph: &Graph, name: &str, desc: ImageDesc) -> Result<(Arc<Image>, bool)> {
        let (image, was_there) = self.fit(graph, name, desc)?;
        let holds = was_there && self.holds(graph);
        self.written_in = Some(graph.step());
        Ok((image, holds))
    }

    fn holds(&self, graph: &Graph) -> bool {
        self.written_in.is_some_and(|step| step + 1 == graph.step())
    }

    fn fit(&mut self, graph: &Graph, name: &str, desc: ImageDesc) -> Result<(Arc<Image>, bool)> {
        let kept = self.images[0].take().filter(|image| *image.desc() == desc);
        let was_there = kept.is_some();
        let image = kept.map_or_else(|| Image::new(graph.gpu, name, desc).map(Arc::new), Ok)?;
        Ok((self.images[0].insert(image).clone(), was_there))
    }
}
