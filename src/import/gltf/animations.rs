//! Skins and animation clips.

use std::collections::HashMap;
use std::sync::Arc;

use ::gltf::json::animation::Interpolation as Stated;
use ::gltf::json::validation::Checked;
use glam::Mat4;

use super::context::Import;
use super::faults::label;
use super::json::{self, Channel, Entry};
use super::pointers::{Target, Targets};
use crate::animation::{Interpolation, Property, Rig, Track, Trs};
use crate::error::{Result, ensure, error};
use crate::import::model::parts::{Clip, Skin};
use crate::import::model::pointer::Pointer;
use crate::import::model::storage::Text;

/// A faulty skin has no joints.
pub(super) fn skins(import: &Import) -> Result<Vec<Skin>> {
    let skin = |(index, source): (usize, &Entry<json::Skin>)| {
        let name = import.document.name_of("skin", index);
        let read = source.get().map_or_else(|| Ok(Default::default()), |source| joints(import, source));
        let read = import.spare(read, || label("skin", index, name), "the skin is left out")?;
        let (joints, inverse_binds) = read.unwrap_or_default();
        Ok(Skin { name: Text::new(name), joints, inverse_binds })
    };
    import.document.skins.iter().enumerate().map(skin).collect()
}

fn joints(import: &Import, source: &json::Skin) -> Result<(Vec<usize>, Vec<Mat4>)> {
    let joints: Vec<_> = source.joints.iter().map(|joint| joint.value()).collect();
    let inverse_binds = match source.inverse_bind_matrices {
        Some(accessor) => {
            let matrices =
                import.finite::<16>(accessor.value()).map_err(|error| error.within("inverseBindMatrices"))?;
            let (count, needed) = (matrices.len(), joints.len());
            ensure!(count >= needed, InvalidData, "it has {count} inverse bind matrices for {needed} joints");
            matrices[..needed].iter().map(Mat4::from_cols_array).collect()
        }
        None => vec![Mat4::IDENTITY; joints.len()],
    };
    Ok((joints, inverse_binds))
}

struct ClipReader<'a> {
    import: &'a Import<'a>,
    targets: &'a Targets<'a>,
    rig: Rig,
    pointers: Vec<(usize, Pointer)>,
    /// The place in the rig of each animated node, and of each other pointer.
    node_places: HashMap<usize, usize>,
    pointer_places: HashMap<String, usize>,
    /// By accessor, since channels mostly share their times.
    times: HashMap<usize, Arc<[f32]>>,
    /// By accessor and width.
    values: HashMap<(usize, usize), Arc<[f32]>>,
}

#[expect(clippy::type_complexity, reason = "they are three fields of a model")]
pub(super) fn clips(import: &Import, targets: &Targets) -> Result<(Vec<Clip>, Rig, Vec<(usize, Pointer)>)> {
    let mut reader = ClipReader {
        import,
        targets,
        rig: Rig::default(),
        pointers: Vec::new(),
        node_places: HashMap::new(),
        pointer_places: HashMap::new(),
        times: HashMap::new(),
        values: HashMap::new(),
    };
    let mut clips = Vec::new();
    for (index, source) in import.document.animations.iter().enumerate() {
        let mut tracks = Vec::new();
        for (number, channel) in source.channels.iter().enumerate() {
            let Some(channel) = channel.get() else { continue };
            let name = || format!("{}, channel {number}", label("animation", index, source.name.as_str()));
            tracks.extend(import.spare(reader.track(source, channel), name, "the channel is left out")?.flatten());
        }
        let duration = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        clips.push(Clip { name: source.name.clone(), duration, tracks });
    }
    reader
        .pointers
        .sort_by_key(|(_, pointer)| if let Pointer::Material(index, _) = pointer { Some(*index) } else { None });
    Ok((clips, reader.rig, reader.pointers))
}

impl ClipReader<'_> {
    /// None for a channel that changes nothing that Fra knows.
    fn track(&mut self, animation: &json::Animation, channel: &Channel) -> Result<Option<Track>> {
        let pointer = channel.target.extensions.pointer.as_ref().map_or("", |it| &it.pointer);
        let target = match channel.target.node {
            _ if channel.target.path == "pointer" => self.targets.find(pointer)?,
            Some(index) => Target::Node(index, &channel.target.path),
            None => Target::Nothing,
        };
        let (property, width, value_len) = match &target {
            Target::Node(index, path) => self.node_property(*index, path)?,
            Target::Other(_, rest) => (Property::Weights, rest.len(), rest.len()),
            Target::Nothing => return Ok(None),
        };
        let sampler = animation.samplers.get(channel.sampler).and_then(Entry::get);
        let sampler = sampler.ok_or_else(|| error!(InvalidData, "sampler {} is missing or faulty", channel.sampler))?;
        let (interpolation, values_per_key) = match sampler.interpolation {
            Checked::Valid(Stated::Step) => (Interpolation::Step, 1),
            Checked::Valid(Stated::CubicSpline) => (Interpolation::CubicSpline, 3),
            _ => (Interpolation::Linear, 1),
        };
        let times = self.times(sampler.input.value()).map_err(|error| error.within("input"))?;
        let values = self.values(sampler.output.value(), width).map_err(|error| error.within("output"))?;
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
        let (rig, nodes) = (&mut self.rig, &self.targets.tree.nodes);
        let target = match target {
            Target::Node(index, _) => *self
                .node_places
                .entry(index)
                .or_insert_with(|| rig.add(Some(index), nodes[index].trs, nodes[index].weights())),
            Target::Other(found, rest) => *self
                .pointer_places
                .entry(pointer.to_owned())
                .or_insert_with(|| self.pointers.push_mut((rig.add(None, Trs::IDENTITY, &rest), found)).0),
            Target::Nothing => return Ok(None),
        };
        rig.nodes[target].moves |= property.moves();
        Ok(Some(Track { target, property, interpolation, times, values }))
    }

    /// With the numbers in an element of its accessor, and in a value.
    fn node_property(&self, index: usize, path: &str) -> Result<(Property, usize, usize)> {
        let weights = self.targets.tree.nodes[index].weights().len();
        let weight = path.strip_prefix("weights/").and_then(|at| at.parse().ok()).filter(|at| *at < weights);
        match (path, weight) {
            ("translation", _) => Ok((Property::Translation, 3, 3)),
            ("rotation", _) => Ok((Property::Rotation, 4, 4)),
            ("scale", _) => Ok((Property::Scale, 3, 3)),
            ("weights", _) if weights > 0 => Ok((Property::Weights, 1, weights)),
            (_, Some(at)) => Ok((Property::Weight(at), 1, 1)),
            _ => Err(error!(InvalidData, "node {index} has no {path:.40} to animate")),
        }
    }

    fn times(&mut self, accessor: usize) -> Result<Arc<[f32]>> {
        if let Some(times) = self.times.get(&accessor) {
            return Ok(times.clone());
        }
        let times: Arc<[f32]> = self.import.finite::<1>(accessor)?.into_flattened().into();
        ensure!(times.is_sorted(), InvalidData, "the times of accessor {accessor} run backwards");
        self.times.insert(accessor, times.clone());
        Ok(times)
    }

    fn values(&mut self, accessor: usize, width: usize) -> Result<Arc<[f32]>> {
        if let Some(values) = self.values.get(&(accessor, width)) {
            return Ok(values.clone());
        }
        let values: Arc<[f32]> = match width {
            1 => self.import.finite::<1>(accessor)?.into_flattened().into(),
            2 => self.import.finite::<2>(accessor)?.into_flattened().into(),
            3 => self.import.finite::<3>(accessor)?.into_flattened().into(),
            _ => self.import.finite::<4>(accessor)?.into_flattened().into(),
        };
        self.values.insert((accessor, width), values.clone());
        Ok(values)
    }
}
