//! The clock of a clip, the fade from the one before, and the layers over both.

use glam::{Mat3, Mat4, Vec4};

use super::cursor::Cursor;
use super::events::Events;
use super::layer::{AnimationLayer, Layer};
use super::pose::{Driven, Pose, Rig, Trs};
use super::root_motion::Stride;
use super::sampler::{Sampler, Timeline};

/// The state of the clip that a placement plays.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// The index of the clip.
    pub clip: usize,
    /// Seconds from its beginning.
    pub time: f32,
    /// How fast it runs.
    pub speed: f32,
    /// The share of the pose that is this clip's: below 1 during a cross-fade.
    pub weight: f32,
    /// Whether it starts again at its end.
    pub looping: bool,
    /// Whether it has run out, and holds its last pose.
    pub finished: bool,
}

struct Fade {
    /// The clip that is fading out and still runs. Without one, the fade is from a still pose.
    from: Option<Cursor>,
    elapsed: f32,
    seconds: f32,
}

pub(crate) struct Player {
    pub speed: f32,
    pub events: Events,
    /// What the root has covered since the host last took it.
    pub stride: Stride,
    /// From the lowest up.
    pub layers: Vec<Option<Layer>>,
    /// The pose under the layers, while there are any, and room for them to work in.
    layering: Option<(Pose, [Pose; 2])>,
    current: Option<Cursor>,
    fade: Option<Fade>,
    pose: Pose,
    faded_pose: Pose,
    /// What the host had set when the fade began. It stays still while the clip that fades out runs on.
    held: Pose,
    /// What the held transforms have besides a translation, a rotation and a scale.
    shears: Vec<Mat3>,
    /// What the latest pose decides or has just given up, which then goes back to rest.
    changed: Vec<Driven>,
}

impl Player {
    pub(crate) fn new(rig: &Rig) -> Self {
        let [pose, faded_pose, held] = [(); 3].map(|()| rig.rest.clone());
        let (shears, changed) = (vec![Mat3::ZERO; rig.nodes.len()], rig.rest.driven.clone());
        let (events, stride, layers, layering) = Default::default();
        Self {
            speed: 1.0,
            events,
            stride,
            layers,
            layering,
            current: None,
            fade: None,
            pose,
            faded_pose,
            held,
            shears,
            changed,
        }
    }

    /// After the rig has gained nodes.
    pub(crate) fn fit(&mut self, rig: &Rig) {
        let layering = self.layering.iter_mut().flat_map(|(base, room)| [base].into_iter().chain(room));
        [&mut self.pose, &mut self.faded_pose, &mut self.held]
            .into_iter()
            .chain(layering)
            .for_each(|pose| pose.fit(rig));
        self.shears.resize(rig.nodes.len(), Mat3::ZERO);
        self.changed.resize(rig.nodes.len(), Driven::default());
    }

    /// Makes the layer, if there is none at that index.
    pub(crate) fn set_layer(&mut self, index: usize, given: AnimationLayer) {
        self.layering.get_or_insert_with(|| (self.pose.clone(), [self.pose.clone(), self.pose.clone()]));
        self.layers.resize_with(self.layers.len().max(index + 1), || None);
        self.layers[index].get_or_insert_with(|| Layer::new(given)).set(given);
    }

    /// Whether an update would change anything.
    pub(crate) fn is_playing(&self) -> bool {
        self.current.is_some() || self.layers.iter().any(Option::is_some)
    }

    /// Comes before a fade starts, and notes where the nodes differ from the latest pose. `standing` gives a node's
    /// transform, and overwrites its weights.
    pub(crate) fn hold(&mut self, rig: &Rig, mut standing: impl FnMut(usize, &mut [f32]) -> Mat4) {
        self.held.copy_from(&self.pose);
        for (place, rigged) in rig.nodes.iter().enumerate() {
            let Some(node) = rigged.node else {
                self.held.driven[place] = Driven::default();
                continue;
            };
            let (posed, weights) = (&self.pose.transforms[place], &mut self.held.weights[rigged.weights.clone()]);
            let matrix = standing(node, weights);
            let is_moved = matrix != posed.matrix();
            self.held.driven[place] =
                Driven { transform: is_moved, weights: *weights != self.pose.weights[rigged.weights.clone()] };
            (self.held.transforms[place], self.shears[place]) =
                if is_moved { Trs::split(&matrix, posed) } else { (*posed, Mat3::ZERO) };
        }
    }

    pub(crate) fn start(&mut self, clip: usize, duration: f32, looping: bool, fade_seconds: f32) {
        // A fade that interrupts another starts from the blend as it stands, so nothing jumps.
        let from = self.current.filter(|_| self.fade.is_none());
        self.faded_pose.copy_from(self.layering.as_ref().map_or(&self.pose, |(base, _)| base));
        self.fade = (fade_seconds > 0.0).then_some(Fade { from, elapsed: 0.0, seconds: fade_seconds });
        self.current =
            Some(Cursor { clip, duration, looping, time: if self.speed < 0.0 { duration.into() } else { 0.0 } });
    }

    pub(crate) fn stop(&mut self) {
        (self.current, self.fade) = (None, None);
        self.layers.clear();
    }

    pub(crate) fn seek(&mut self, seconds: f32) {
        self.current.iter_mut().for_each(|cursor| _ = cursor.go_to(seconds.into()));
    }

    /// A clip that is fading out has no events.
    pub(crate) fn advance(&mut self, seconds: f32, sampler: &Sampler<impl Timeline>) {
        let step = f64::from(seconds) * f64::from(self.speed);
        let from = self.fade.as_mut().and_then(|fade| fade.from.as_mut());
        let [current, from] = [self.current.as_mut(), from].map(|cursor| cursor.map(|it| it.go_to(it.time + step)));
        current.iter().for_each(|stretch| self.events.note(stretch));
        let [mut stride, earlier] = [current, from].map(|it| it.and_then(|it| sampler.stride(&it)).unwrap_or_default());
        self.fade.take_if(|fade| {
            stride = earlier.towards(stride, ((fade.elapsed + seconds / 2.0) / fade.seconds).min(1.0));
            fade.elapsed += seconds;
            fade.elapsed >= fade.seconds
        });
        for layer in self.layers.iter_mut().flatten() {
            stride = layer.advance(seconds, sampler, &mut self.events, stride);
        }
        self.events.publish();
        self.stride = self.stride.then(stride);
    }

    pub(crate) fn playback(&self) -> Option<Playback> {
        let Cursor { clip, duration, looping, time } = self.current?;
        let finished = !looping && if self.speed < 0.0 { time <= 0.0 } else { time >= duration.into() };
        let weight = self.fade.as_ref().map_or(1.0, |fade| fade.elapsed / fade.seconds);
        Some(Playback { clip, time: time as f32, speed: self.speed, weight, looping, finished })
    }

    pub(crate) fn evaluate(&mut self, sampler: &Sampler<impl Timeline>) {
        let rig = sampler.rig;
        self.changed.copy_from_slice(&self.pose.driven);
        match self.current {
            Some(cursor) => sampler.sample(&mut self.pose, cursor.clip, cursor.time as f32),
            None => self.pose.copy_from(&rig.rest),
        }
        if let Some(fade) = &self.fade {
            if let Some(cursor) = fade.from {
                sampler.sample(&mut self.faded_pose, cursor.clip, cursor.time as f32);
            }
            self.faded_pose.take_values_of(&self.held, rig);
            self.pose.blend_from(&self.faded_pose, fade.elapsed / fade.seconds);
        }
        if let Some((base, room)) = &mut self.layering {
            base.copy_from(&self.pose);
            self.layers
                .iter()
                .flatten()
                .filter(|it| it.is_shown())
                .for_each(|it| it.lay_over(&mut self.pose, sampler, room));
        }
        for (changed, driven) in self.changed.iter_mut().zip(&self.pose.driven) {
            *changed = changed.or(*driven);
        }
    }

    /// The nodes whose transforms the latest evaluation set.
    pub(crate) fn moved<'a>(&'a self, rig: &'a Rig) -> impl Iterator<Item = (usize, Mat4)> {
        let left = self.fade.as_ref().map(|fade| 1.0 - fade.elapsed / fade.seconds);
        (0..rig.nodes.len()).filter(|place| self.changed[*place].transform).filter_map(move |place| {
            let matrix = self.pose.transforms[place].matrix();
            let shear = |left: f32| Mat4::from_mat3(self.shears[place] * left) - Mat4::from_diagonal(Vec4::W);
            Some((rig.nodes[place].node?, left.map_or(matrix, |left| matrix + shear(left))))
        })
    }

    /// The nodes whose weights it set.
    pub(crate) fn morphed<'a>(&'a self, rig: &'a Rig) -> impl Iterator<Item = (usize, &'a [f32])> {
        let nodes = rig.nodes.iter().zip(&self.changed).filter(|(_, changed)| changed.weights);
        nodes.filter_map(|(rigged, _)| Some((rigged.node?, &self.pose.weights[rigged.weights.clone()])))
    }

    /// The numbers at a place in the rig, if it set them.
    pub(crate) fn numbers(&self, rig: &Rig, place: usize) -> Option<&[f32]> {
        self.changed[place].weights.then(|| &self.pose.weights[rig.nodes[place].weights.clone()])
    }
}
