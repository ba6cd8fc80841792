//! The layers that play over a placement's clip. Changes to them show from its next update on.

use super::Placement;
use crate::animation::Layer;
use crate::animation::api::{AnimationLayer, BlendPoint};
use crate::assets::model::entry;
use crate::check;
use crate::error::{Error, Result, ensure, error};
use crate::limits::{MAX_ANIMATION_LAYERS, MAX_BLEND_POINTS};

fn no_layer(index: usize) -> Error {
    error!(InvalidArgument, "index is {index}, and no layer has been set there")
}

impl Placement {
    /// Makes a layer, or replaces every field of one. A higher index lies over a lower one. It shows from the next update on.
    pub fn set_layer(&mut self, index: usize, layer: &AnimationLayer) -> Result<()> {
        ensure!(
            index < MAX_ANIMATION_LAYERS,
            Limit,
            "index is {index}, and a placement has at most {MAX_ANIMATION_LAYERS} layers"
        );
        let layer = self.repertoire.duration(layer.clip as usize).and(layer.checked())?;
        self.own_pointed()?;
        self.player.set_layer(index, layer);
        Ok(())
    }

    fn layer_at(&self, index: usize) -> Result<&Layer> {
        self.player.layers.get(index).and_then(Option::as_ref).ok_or_else(|| no_layer(index))
    }

    fn layer_mut(&mut self, index: usize) -> Result<&mut Layer> {
        self.player.layers.get_mut(index).and_then(Option::as_mut).ok_or_else(|| no_layer(index))
    }

    /// A copy of a layer.
    pub fn layer(&self, index: usize) -> Result<AnimationLayer> {
        Ok(self.layer_at(index)?.given)
    }

    /// Takes a layer away, with its mask and its blend space.
    pub fn remove_layer(&mut self, index: usize) -> Result<()> {
        self.layer_at(index)?;
        self.player.layers[index] = None;
        self.pose();
        Ok(())
    }

    /// Multiplies a layer's weight for a node and its descendants. The first call for a layer gives all other nodes 0.
    pub fn set_layer_mask(&mut self, index: usize, node: usize, weight: f32) -> Result<()> {
        let (model, weight) = (self.model().clone(), check::clamped("weight", weight, 0.0..=1.0)?);
        let (top, mask) = (entry("node", model.nodes(), node)?, &mut self.layer_mut(index)?.mask);
        mask.resize(model.nodes().len(), 0.0);
        model.0.tree.order[top.rank as usize..top.end as usize].iter().for_each(|node| mask[*node as usize] = weight);
        Ok(())
    }

    /// Has a layer mix these clips by its `blend`, and keep them in step. With none, it plays its `clip` again.
    pub fn set_blend_space(&mut self, index: usize, points: &[BlendPoint]) -> Result<()> {
        let count = points.len();
        ensure!(
            count <= MAX_BLEND_POINTS,
            Limit,
            "there are {count} points, and a blend space has at most {MAX_BLEND_POINTS}"
        );
        for (at, point) in points.iter().enumerate() {
            self.repertoire
                .duration(point.clip as usize)
                .map_err(|error| error.within(format_args!("points[{at}]")))?;
        }
        self.layer_mut(index)?.set_points(points)
    }

    /// How far a layer has played, from 0 to 1.
    pub fn layer_phase(&self, index: usize) -> Result<f32> {
        Ok(self.layer_at(index)?.phase())
    }

    /// Has a layer jump to a share of its length.
    pub fn set_layer_phase(&mut self, index: usize, phase: f32) -> Result<()> {
        check::finite("phase", &[phase])?;
        self.layer_mut(index).map(|layer| layer.seek(phase))
    }
}
