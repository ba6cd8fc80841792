//! Carries a clip over to another skeleton. Each joint turns in the model's space as its namesake does, whatever its own
//! axes, its rest pose and the length of its bones.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, Vec3};

use super::pose::Trs;
use super::reach::turn_between;
use super::track::{Interpolation, Property, Track};

/// A node at rest.
#[derive(Clone, Copy)]
pub(crate) struct Joint {
    pub node: usize,
    pub parent: Option<usize>,
    pub trs: Trs,
    pub parent_to_model: Mat4,
    pub weight_count: usize,
}

impl Joint {
    fn position(&self) -> Vec3 {
        self.parent_to_model.transform_point3(self.trs.translation)
    }

    fn parent_rotation(&self) -> Quat {
        Trs::split(&self.parent_to_model, &Trs::IDENTITY).0.rotation
    }
}

/// What becomes of one joint's values.
struct Mapping {
    joints: [Joint; 2],
    /// A rotation goes between these.
    turns: [Quat; 2],
    shift: Mat3,
}

pub(crate) struct Retargeting {
    /// By the source's node.
    mappings: HashMap<usize, Mapping>,
}

impl Retargeting {
    /// From pairs of a source's joint and its namesake, parents first. `shifted` is the source's highest node that moves.
    pub fn new(pairs: &[[Joint; 2]], shifted: Option<usize>) -> Self {
        let mut children: HashMap<_, Vec<_>> = HashMap::new();
        pairs.iter().for_each(|pair| children.entry(pair.map(|it| it.parent)).or_default().push(pair));
        let scale = scale_between(pairs, shifted);
        // What turns each of the target's joints into the source's rest pose, such as from an A into a T.
        let (mut alignments, mut mappings) = (HashMap::new(), HashMap::new());
        for pair @ [from, to] in pairs {
            let of_parent = to.parent.and_then(|parent| alignments.get(&parent).copied()).unwrap_or(Quat::IDENTITY);
            let own = match children.get(&pair.map(|it| Some(it.node))).map(Vec::as_slice) {
                // A node on the ground that carries the hips is no bone.
                Some([[from_child, to_child]]) if Some(from_child.node) != shifted => {
                    turn_between(
                        of_parent * (to_child.position() - to.position()),
                        from_child.position() - from.position(),
                    ) * of_parent
                }
                _ => of_parent,
            };
            alignments.insert(to.node, own);
            let (from_parent, to_parent) = (from.parent_rotation(), to.parent_rotation());
            let turns = [
                (of_parent * to_parent).inverse() * from_parent,
                (from_parent * from.trs.rotation).inverse() * own * to_parent * to.trs.rotation,
            ];
            let [from_space, to_space] = pair.map(|it| Mat3::from_mat4(it.parent_to_model));
            let shift = (Mat3::from_quat(of_parent) * to_space).inverse() * from_space * scale;
            mappings.insert(
                from.node,
                Mapping { joints: *pair, turns, shift: if shift.is_finite() { shift } else { Mat3::ZERO } },
            );
        }
        Self { mappings }
    }

    /// Tracks go by nodes here, and not by places in a rig. Those without a namesake are left out.
    pub fn carry_over(&self, tracks: &[Track]) -> Vec<Track> {
        let mut carried: Vec<_> =
            tracks.iter().filter_map(|track| self.mappings.get(&track.target)?.carry_over(track)).collect();
        // A joint that the clip leaves at rest must still take the source's rest pose.
        let turned: HashSet<_> =
            tracks.iter().filter(|it| it.property == Property::Rotation).map(|it| it.target).collect();
        let mut still: Vec<_> = self.mappings.values().filter(|it| !turned.contains(&it.joints[0].node)).collect();
        still.sort_unstable_by_key(|it| it.joints[1].node);
        for Mapping { joints: [from, to], turns: [before, after], .. } in
            still.into_iter().filter(|_| !turned.is_empty())
        {
            let rotation = *before * from.trs.rotation * *after;
            if rotation.dot(to.trs.rotation).abs() < 1.0 - 1e-6 {
                let (times, values) = (Arc::from([0.0]), Arc::from(rotation.to_array()));
                carried.push(Track {
                    target: to.node,
                    property: Property::Rotation,
                    interpolation: Interpolation::Step,
                    times,
                    values,
                });
            }
        }
        carried
    }
}

/// How much larger the target is: by the height of its hips, so that its feet do not slide, or else by all its bones.
fn scale_between(pairs: &[[Joint; 2]], shifted: Option<usize>) -> f32 {
    let length = |side: usize| {
        pairs.iter().map(|it| it[side].parent_to_model.transform_vector3(it[side].trs.translation).length()).sum()
    };
    let lengths: [f32; 2] = [0, 1].map(length);
    let hips =
        pairs.iter().skip_while(|[from, _]| Some(from.node) != shifted).map(|pair| pair.map(|it| it.position().y));
    let [from, to] =
        hips.take(2).find(|[from, to]| *from > 0.01 * lengths[0] && *to > 0.01 * lengths[1]).unwrap_or(lengths);
    if (to / from).is_normal() { to / from } else { 1.0 }
}

impl Mapping {
    fn carry_over(&self, track: &Track) -> Option<Track> {
        let (Self { joints: [from, to], turns: [before, after], shift }, values) = (self, &track.values);
        let is_tangent = |index: usize| track.interpolation == Interpolation::CubicSpline && index % 3 != 1;
        let vectors = |map: &dyn Fn(Vec3, bool) -> Vec3| {
            values
                .chunks(3)
                .enumerate()
                .flat_map(|(index, it)| map(Vec3::from_slice(it), is_tangent(index)).to_array())
                .collect()
        };
        let growth = Vec3::select(from.trs.scale.cmpeq(Vec3::ZERO), Vec3::ONE, to.trs.scale / from.trs.scale);
        let values = match track.property {
            Property::Rotation => {
                values.chunks(4).flat_map(|it| (*before * Quat::from_slice(it) * *after).to_array()).collect()
            }
            Property::Translation => vectors(&|value, is_tangent| match is_tangent {
                true => *shift * value,
                false => to.trs.translation + *shift * (value - from.trs.translation),
            }),
            Property::Scale => vectors(&|value, _| value * growth),
            Property::Weights | Property::Weight(_) if from.weight_count == to.weight_count => values.clone(),
            _ => return None,
        };
        Some(Track { target: to.node, values, ..track.clone() })
    }
}
