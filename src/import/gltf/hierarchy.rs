//! Checks that the nodes form trees, and puts them in order. Nothing here recurses.

use super::faults::label;
use super::json::Document;
use crate::error::{Result, ensure, error};
use crate::import::model::warnings::Warnings;
use crate::limits::MAX_NODE_DEPTH;

pub(super) fn choose_scene(document: &Document, asked: Option<usize>) -> Result<Option<usize>> {
    let count = document.scenes.len();
    match (asked, document.scene) {
        (Some(scene), _) if scene < count => Ok(Some(scene)),
        (Some(scene), _) => Err(error!(InvalidArgument, "scene is {scene}, and the file has only {count}")),
        (None, Some(scene)) => Ok(Some(scene)),
        (None, None) => Ok((count > 0).then_some(0)),
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub parent: Option<u32>,
    pub rank: u32,
    pub end: u32,
}

/// The fields of a `Tree` that give its shape.
pub(super) struct Layout {
    pub places: Vec<Place>,
    pub order: Vec<u32>,
    pub scene_len: u32,
}

impl Layout {
    /// A file without scenes shows all its nodes.
    pub(super) fn new(document: &Document, scene: Option<usize>, warnings: &Warnings) -> Result<Self> {
        let count = document.nodes.len();
        let mut layout = Self { places: vec![Place::default(); count], order: Vec::with_capacity(count), scene_len: 0 };
        layout.link(document);
        layout.check_cycles(document)?;

        let listed = scene.and_then(|scene| document.scenes[scene].get()).map_or(&[][..], |scene| &scene.nodes);
        for root in listed {
            let root = root.value();
            if layout.places[root].parent.take().is_some() {
                warnings.add(format_args!(
                    "the scene lists {}, which has a parent; it is taken as a root",
                    name(document, root)
                ));
            }
        }
        let mut stack = Vec::new();
        for root in listed {
            layout.visit(document, root.value() as u32, &mut stack)?;
        }
        let listed_len = layout.order.len();
        for root in 0..count as u32 {
            layout.visit(document, root, &mut stack)?;
        }
        layout.scene_len = if scene.is_some() { listed_len } else { count } as u32;
        Ok(layout)
    }

    fn link(&mut self, document: &Document) {
        for (parent, node) in document.nodes.iter().enumerate() {
            node.children.iter().for_each(|child| self.places[*child as usize].parent = Some(parent as u32));
        }
    }

    /// Climbs from each node to a root, or to a node that is known to reach one.
    fn check_cycles(&self, document: &Document) -> Result<()> {
        let mut first_climb = vec![u32::MAX; self.places.len()];
        for start in 0..self.places.len() as u32 {
            let mut next = Some(start);
            while let Some(node) = next.map(|node| node as usize) {
                ensure!(
                    first_climb[node] != start,
                    InvalidData,
                    "{} is its own ancestor: the nodes form a cycle",
                    name(document, node)
                );
                if first_climb[node] < start {
                    break;
                }
                first_climb[node] = start;
                next = self.places[node].parent;
            }
        }
        Ok(())
    }

    /// Ranks the tree under `root`, if that is a root and has no rank yet. The stack holds each open
    /// node with the number of its children that were seen.
    fn visit(&mut self, document: &Document, root: u32, stack: &mut Vec<(u32, usize)>) -> Result<()> {
        if self.places[root as usize].parent.is_none() && self.places[root as usize].end == 0 {
            self.enter(root, stack);
        }
        while let Some((node, seen)) = stack.last_mut() {
            let (node, child) = (*node, document.nodes[*node as usize].children.get(*seen).copied());
            *seen += 1;
            match child {
                Some(child) if self.places[child as usize].parent == Some(node) => {
                    let fits = stack.len() < MAX_NODE_DEPTH;
                    ensure!(
                        fits,
                        Limit,
                        "{} is nested over the depth limit of {MAX_NODE_DEPTH}",
                        name(document, child as usize)
                    );
                    self.enter(child, stack);
                }
                Some(_) => {}
                None => {
                    self.places[node as usize].end = self.order.len() as u32;
                    stack.pop();
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, node: u32, stack: &mut Vec<(u32, usize)>) {
        self.places[node as usize].rank = self.order.len() as u32;
        self.order.push(node);
        stack.push((node, 0));
    }
}

fn name(document: &Document, node: usize) -> String {
    label("node", node, document.nodes[node].name.as_str())
}
