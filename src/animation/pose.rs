//! The nodes that clips animate, and their poses.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

use super::track::{Keys, Property, Track};

/// A translation, a unit rotation and a scale.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Trs {
    pub(crate) const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub(crate) fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Takes over what a track of a transform has between two keys.
    #[inline(always)]
    pub(super) fn follow(&mut self, track: &Track, keys: Keys) {
        match track.property {
            Property::Translation => track.sample(keys, self.translation.as_mut()),
            Property::Rotation => self.rotation = track.sample_rotation(keys),
            _ => track.sample(keys, self.scale.as_mut()),
        }
    }

    pub(super) fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: self.rotation.slerp(other.rotation, share).normalize(),
            scale: self.scale.lerp(other.scale, share),
        }
    }

    /// The parts of an affine matrix, and the shear that they leave over. A matrix does not say which of its axes
    /// are mirrored, nor how it is turned if one has no length, so those are taken from `like`.
    pub(crate) fn split(matrix: &Mat4, like: &Self) -> (Self, Mat3) {
        let linear = Mat3::from_mat4(*matrix);
        let mut signs = like.scale.signum();
        if linear.determinant() * signs.element_product() < 0.0 {
            signs.x = -signs.x;
        }
        let scale = signs * Vec3::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length());
        let turn = Vec4::from(Quat::from_mat3(&(linear * Mat3::from_diagonal(scale.recip()))));
        let rotation = turn.try_normalize().map_or(like.rotation, Quat::from_vec4);
        let parts = Self { translation: matrix.w_axis.truncate(), rotation, scale };
        (parts, linear - Mat3::from_mat4(parts.matrix()))
    }
}

/// A node that some clip animates, or other numbers that one does, which count as weights.
#[derive(Clone)]
pub(crate) struct RigNode {
    pub node: Option<usize>,
    /// Whether any clip changes its transform, and not only its weights.
    pub moves: bool,
    /// Its part of [`Pose::weights`].
    pub weights: Range<usize>,
}

/// The nodes that a model's clips animate. Tracks and poses refer to them by their place here.
#[derive(Clone, Default)]
pub(crate) struct Rig {
    pub nodes: Vec<RigNode>,
    pub rest: Pose,
}

impl Rig {
    /// Adds a node at rest, and gives its place.
    pub(crate) fn add(&mut self, node: Option<usize>, trs: Trs, weights: &[f32]) -> usize {
        let first = self.rest.weights.len();
        self.nodes.push(RigNode { node, moves: false, weights: first..first + weights.len() });
        self.rest.transforms.push(trs);
        self.rest.weights.extend_from_slice(weights);
        self.rest.driven.push(Driven::default());
        self.nodes.len() - 1
    }
}

/// Which parts of a node a pose decides. The rest is left to the host.
#[derive(Clone, Copy, Default)]
pub(super) struct Driven {
    pub transform: bool,
    pub weights: bool,
}

impl Driven {
    pub(super) fn or(self, other: Self) -> Self {
        Self { transform: self.transform | other.transform, weights: self.weights | other.weights }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Pose {
    pub(super) transforms: Vec<Trs>,
    pub(super) weights: Vec<f32>,
    pub(super) driven: Vec<Driven>,
}

impl Pose {
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.transforms.copy_from_slice(&other.transforms);
        self.weights.copy_from_slice(&other.weights);
        self.driven.copy_from_slice(&other.driven);
    }

    /// Gives it the nodes that the rig has and it lacks, at rest.
    pub(super) fn fit(&mut self, rig: &Rig) {
        self.transforms.extend_from_slice(&rig.rest.transforms[self.transforms.len()..]);
        self.weights.extend_from_slice(&rig.rest.weights[self.weights.len()..]);
        self.driven.resize(rig.nodes.len(), Driven::default());
    }

    /// Becomes the rest pose with the tracks laid over it.
    pub(super) fn sample(&mut self, rig: &Rig, tracks: &[Track], time: f32) {
        self.copy_from(&rig.rest);
        // Tracks mostly share their times.
        let mut last: Option<(&Arc<[f32]>, Keys)> = None;
        for track in tracks {
            let known = last.filter(|(times, _)| Arc::ptr_eq(times, &track.times));
            let keys = last.insert(known.unwrap_or_else(|| (&track.times, track.keys_at(time)))).1;
            let (weights, driven) = (|| rig.nodes[track.target].weights.clone(), &mut self.driven[track.target]);
            match track.property {
                Property::Weights => track.sample(keys, &mut self.weights[weights()]),
                Property::Weight(at) => track.sample(keys, &mut self.weights[weights()][at..=at]),
                _ => self.transforms[track.target].follow(track, keys),
            }
            let morphs = !track.property.moves();
            *driven = driven.or(Driven { transform: !morphs, weights: morphs });
        }
    }

    /// Takes the values that `other` decides. What this pose decides stays the same.
    pub(super) fn take_values_of(&mut self, other: &Self, rig: &Rig) {
        for (place, (node, driven)) in rig.nodes.iter().zip(&other.driven).enumerate() {
            if driven.transform {
                self.transforms[place] = other.transforms[place];
            }
            if driven.weights {
                self.weights[node.weights.clone()].copy_from_slice(&other.weights[node.weights.clone()]);
            }
        }
    }

    /// Keeps `share` of this pose, and takes the rest from `other`.
    pub(super) fn blend_from(&mut self, other: &Self, share: f32) {
        for (trs, other) in self.transforms.iter_mut().zip(&other.transforms) {
            *trs = other.towards(trs, share);
        }
        for (weight, other) in self.weights.iter_mut().zip(&other.weights) {
            *weight = other + (*weight - other) * share;
        }
        for (driven, other) in self.driven.iter_mut().zip(&other.driven) {
            *driven = driven.or(*other);
        }
    }
}
