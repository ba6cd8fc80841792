//! Skins and animation clips.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Mat4;

use super::json::{self, Channel, Index};
use super::{Import, label};
use crate::assets::model::node::Tree;
use crate::assets::model::parts::{Clip, Skin};
use crate::error::{Result, ensure, error};
use crate::scene::animation::{Interpolation, Property, Rig, Track};

pub(super) fn skins(import: &Import, node_count: usize) -> Result<Vec<Skin>> {
    let skins = import.document.skins.iter().enumerate();
    skins
        .map(|(index, source)| {
            skin(import, source, node_count).map_err(|error| error.within(label("skin", index, &source.name)))
        })
        .collect()
}

fn skin(import: &Import, source: &json::Skin, node_count: usize) -> Result<Skin> {
    let joints = source.joints.iter().map(|joint| joint.below("joint node", node_count)).collect::<Result<Vec<_>>>()?;
    let inverse_binds = match source.inverse_bind_matrices {
        Some(accessor) => {
            let matrices = import.finite::<16>(accessor).map_err(|error| error.within("inverseBindMatrices"))?;
            let (count, needed) = (matrices.len(), joints.len());
            ensure!(count >= needed, InvalidData, "it has {count} inverse bind matrices for {needed} joints");
            matrices[..needed].iter().map(Mat4::from_cols_array).collect()
        }
        None => vec![Mat4::IDENTITY; joints.len()],
    };
    Ok(Skin { name: source.name.clone(), joints, inverse_binds })
}

struct ClipReader<'a> {
    import: &'a Import<'a>,
    tree: &'a Tree,
    rig: Rig,
    /// Each animated node's place in the rig.
    targets: HashMap<usize, usize>,
    /// By accessor, since channels mostly share their times.
    times: HashMap<Index, Arc<[f32]>>,
    /// By accessor and width.
    values: HashMap<(Index, usize), Arc<[f32]>>,
}

pub(super) fn clips(import: &Import, tree: &Tree) -> Result<(Vec<Clip>, Rig)> {
    let mut reader = ClipReader {
        import,
        tree,
        rig: Rig::default(),
        targets: HashMap::new(),
        times: HashMap::new(),
        values: HashMap::new(),
    };
    let mut clips = Vec::new();
    for (index, source) in import.document.animations.iter().enumerate() {
        let mut tracks = Vec::new();
        for (number, channel) in source.channels.iter().enumerate() {
            let name = || format!("{}, channel {number}", label("animation", index, &source.name));
            tracks.extend(reader.track(source, channel, &name).map_err(|error| error.within(name()))?);
        }
        let duration = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        clips.push(Clip { name: source.name.clone(), duration, tracks });
    }
    Ok((clips, reader.rig))
}

impl ClipReader<'_> {
    /// None for a channel that changes nothing that Fra knows.
    fn track(
        &mut self,
        animation: &json::Animation,
        channel: &Channel,
        name: &dyn Fn() -> String,
    ) -> Result<Option<Track>> {
        let sampler = channel.sampler.of("sampler", &animation.samplers)?;
        let Some(index) = channel.target.node else { return Ok(None) };
        let index = index.below("node", self.tree.nodes.len())?;
        let node = &self.tree.nodes[index];
        let (property, width, value_len) = match channel.target.path.as_str() {
            "translation" => (Property::Translation, 3, 3),
            "rotation" => (Property::Rotation, 4, 4),
            "scale" => (Property::Scale, 3, 3),
            "weights" if !node.weights().is_empty() => (Property::Weights, 1, node.weights().len()),
            path => {
                self.import
                    .warnings
                    .add(format_args!("{} is left out: node {index} has no {path:.40} to animate", name()));
                return Ok(None);
            }
        };
        let (interpolation, values_per_key) = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => (Interpolation::Linear, 1),
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3),
            Some(other) => return Err(error!(InvalidData, "interpolation {other:.40} is not one of glTF's")),
        };
        let times = self.times(sampler.input).map_err(|error| error.within("input"))?;
        let values = self.values(sampler.output, width).map_err(|error| error.within("output"))?;
        let (count, needed) = (values.len() / width, times.len() * values_per_key * value_len / width);
        ensure!(
            count == needed,
            InvalidData,
            "its output has {count} elements, and its {} keys need {needed}",
            times.len()
        );
        if times.is_empty() {
            return Ok(None);
        }
        let target = *self.targets.entry(index).or_insert_with(|| self.rig.add(index, node.trs, node.weights()));
        self.rig.nodes[target].moves |= property != Property::Weights;
        Ok(Some(Track { target, property, interpolation, times, values }))
    }

    fn times(&mut self, accessor: Index) -> Result<Arc<[f32]>> {
        if let Some(times) = self.times.get(&accessor) {
            return Ok(times.clone());
        }
        let times: Arc<[f32]> = self.import.finite::<1>(accessor)?.into_flattened().into();
        ensure!(times.is_sorted(), InvalidData, "the times of accessor {} run backwards", accessor.0);
        self.times.insert(accessor, times.clone());
        Ok(times)
    }

    fn values(&mut self, accessor: Index, width: usize) -> Result<Arc<[f32]>> {
        if let Some(values) = self.values.get(&(accessor, width)) {
            return Ok(values.clone());
        }
        let values: Arc<[f32]> = match width {
            1 => self.import.finite::<1>(accessor)?.into_flattened().into(),
            3 => self.import.finite::<3>(accessor)?.into_flattened().into(),
            _ => self.import.finite::<4>(accessor)?.into_flattened().into(),
        };
        self.values.insert((accessor, width), values.clone());
        Ok(values)
    }
}
