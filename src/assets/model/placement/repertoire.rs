//! The clips that a placement can play, and the nodes that those move.

use std::collections::HashMap;

use glam::Mat4;

use crate::animation::{Rig, Root, Sampler, Timeline, Track};
use crate::assets::model::{Model, entry};
use crate::error::{Result, ensure, error};
use crate::import::model::parts::Clip;

pub(super) struct Repertoire {
    model: Model,
    /// None until it needs a node that the model's lacks.
    rig: Option<Rig>,
    added: Vec<Clip>,
    root: Option<Root>,
}

impl Repertoire {
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), rig: None, added: Vec::new(), root: None }
    }

    pub fn rig(&self) -> &Rig {
        self.rig.as_ref().unwrap_or(&self.model.0.rig)
    }

    pub fn sampler(&self) -> Sampler<'_, Clip> {
        Sampler { rig: self.rig(), clips: [self.model.clips(), &self.added], root: self.root.as_ref() }
    }

    pub fn duration(&self, clip: usize) -> Result<f32> {
        let (sampler, count) = (self.sampler(), self.sampler().count());
        ensure!(clip < count, InvalidArgument, "clip is {clip}, and there are only {count}");
        Ok(sampler.clip(clip).seconds())
    }

    /// The place of each node, which the rig gains if it must.
    fn places_of(&mut self, nodes: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut places: HashMap<_, _> =
            self.rig().nodes.iter().enumerate().filter_map(|(at, it)| Some((it.node?, at))).collect();
        let Self { model, rig, .. } = self;
        let mut add = |index: usize| {
            let node = &model.nodes()[index];
            rig.get_or_insert_with(|| model.0.rig.clone()).add(Some(index), node.trs, node.weights())
        };
        nodes.map(|node| *places.entry(node).or_insert_with(|| add(node))).collect()
    }

    pub fn add(&mut self, source: &Model, clip: usize) -> Result<usize> {
        let borrowed = self.model.borrowed_tracks(source, clip)?;
        let places = self.places_of(borrowed.iter().map(|track| track.target));
        let tracks = borrowed.iter().zip(places).map(|(track, target)| Track { target, ..track.clone() }).collect();
        let Clip { name, duration, .. } = &source.clips()[clip];
        self.added.push(Clip { name: name.clone(), duration: *duration, tracks });
        Ok(self.sampler().count() - 1)
    }

    pub fn set_root(&mut self, node: Option<usize>, turns: bool) -> Result<()> {
        let Some(node) = node else {
            self.root = None;
            return Ok(());
        };
        let parent = entry("node", self.model.nodes(), node)?.parent().map_or(Mat4::IDENTITY, |it| self.rest_of(it));
        let root = Root::new(self.places_of([node].into_iter())[0], parent, turns);
        self.root =
            Some(root.ok_or_else(|| error!(InvalidArgument, "the parent of node {node} is scaled to nothing"))?);
        Ok(())
    }

    /// Node to model.
    pub fn rest_of(&self, node: usize) -> Mat4 {
        let nodes = self.model.nodes();
        std::iter::successors(Some(node), |it| nodes[*it].parent())
            .fold(Mat4::IDENTITY, |below, it| nodes[it].transform() * below)
    }
}
