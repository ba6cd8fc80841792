//! An emitter with its particles on the GPU.

use glam::{Affine3A, Mat4, UVec2, Vec3};

use super::births::{Births, Tally};
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::*;
use crate::gpu::{Buffer, Memory};
use crate::graph::Graph;
use crate::id::Id;
use crate::scene::emitter::{Emitter, Particle, ParticleKey};

const SMALLEST_RING: u32 = 64;

const _: () = assert!(size_of::<Particle>() == size_of::<GivenParticle>());

pub(crate) struct Running {
    pub emitter: Emitter,
    pub(super) keys: Vec<ParticleKey>,
    /// How many start in the next frame, besides those of the rate.
    pub(super) burst: u32,
    /// The host's, and whether the GPU has them.
    pub(super) given: (Vec<Particle>, bool),
    given_buffer: Option<Buffer>,
    births: Births,
    ring: Option<Buffer>,
    seed: u32,
    /// Where it was in the last frame, and that frame's origin. None before its first.
    last: Option<(Vec3, Vec3)>,
}

fn capacity_of(ring: &Buffer) -> u32 {
    (ring.size() / size_of::<SimulatedParticle>()) as u32
}

impl Running {
    /// Its particles fade out over their life.
    pub(super) fn new(emitter: Emitter, seed: u32) -> Self {
        let keys =
            vec![ParticleKey::default(), ParticleKey { age: 1.0, color: [1.0, 1.0, 1.0, 0.0], ..Default::default() }];
        let (given, births) = Default::default();
        Self { emitter, keys, burst: 0, given, given_buffer: None, births, ring: None, seed, last: None }
    }

    /// Or more: one of a short life counts for as long as the others of its frame.
    pub fn simulated_count(&self) -> u32 {
        self.births.tally.count()
    }

    pub fn count(&self) -> u32 {
        self.simulated_count() + self.given.0.len() as u32
    }

    /// Declares that the next command changes its simulated particles.
    pub fn declare(&self, graph: &mut Graph) -> ParticleRing {
        self.ring.iter().for_each(|ring| _ = graph.write(ring));
        self.ring_of(self.ring.as_ref(), &self.births.tally)
    }

    fn ring_of(&self, ring: Option<&Buffer>, tally: &Tally) -> ParticleRing {
        ParticleRing {
            particles: ring.map(Buffer::address).unwrap_or_default(),
            oldest: tally.oldest as u32,
            count: tally.count(),
            mask: ring.map_or(0, |ring| capacity_of(ring) - 1),
            seed: self.seed,
        }
    }

    /// Brings it up to this frame, with room for so many simulated particles. After a failure they are as they were.
    pub(super) fn advance(&mut self, graph: &mut Graph, seconds: f32, origin: Vec3, room: u32) -> Result<()> {
        match &mut self.given {
            (given, _) if given.is_empty() => self.given_buffer = None,
            (given, is_sent @ false) => {
                let buffer = Buffer::at_least(&mut self.given_buffer, graph.gpu, "particles", size_of_val(&given[..]))?;
                graph.update(buffer, 0, given)?;
                *is_sent = true;
            }
            _ => {}
        }
        let emitter = &self.emitter;
        let seconds = if self.last.is_none() { seconds + emitter.warm_up } else { seconds };
        let tally = self.births.after(emitter, seconds, self.burst, room.min(emitter.max_particles));
        let place = Vec3::from_slice(&emitter.transform[12..]);
        if tally.count() == 0 {
            self.ring = None;
        } else {
            let capacity = tally.count().next_power_of_two().max(SMALLEST_RING);
            let fits = self.ring.as_ref().is_some_and(|ring| (capacity..=4 * capacity).contains(&capacity_of(ring)));
            let bytes = capacity as usize * size_of::<SimulatedParticle>();
            let new = (!fits).then(|| Buffer::new(graph.gpu, "particles", bytes, Memory::Device)).transpose()?;
            let [target, earlier] = [new.as_ref().or(self.ring.as_ref()), self.ring.as_ref().or(new.as_ref())]
                .map(|ring| ring.expect("it fits, or there is a new one"));
            let (last_place, last_origin) = self.last.unwrap_or((place, origin));
            let step = ParticleStep {
                came_from: last_place - place,
                shift: last_origin - origin,
                ..step_of(emitter, seconds, &tally)
            };
            let push = SimulateParticlesPush {
                step: graph.share(&[step])?,
                ring: ParticleRing { particles: graph.write(target), ..self.ring_of(Some(target), &tally) },
                earlier: earlier.address(),
                earlier_mask: capacity_of(earlier) - 1,
                first_new: tally.first_new.saturating_sub(tally.oldest) as u32,
                first_of_burst: tally.first_of_burst.saturating_sub(tally.oldest) as u32,
            };
            graph.dispatch_items(WORLD_PARTICLES_SIMULATE_COMP, &push, tally.count())?;
            self.ring = new.or(self.ring.take());
        }
        self.births.take(&self.emitter, tally);
        (self.burst, self.last) = (0, Some((place, origin)));
        Ok(())
    }

    /// Its simulated particles and the host's, if it has any. A texture that is gone counts as none.
    pub fn batches(&self, pools: &Pools) -> impl Iterator<Item = ParticleBatch> + use<> {
        let (emitter, ring) = (&self.emitter, self.ring_of(self.ring.as_ref(), &self.births.tally));
        // No pixel is counted for particles, so they are taken to show all of it.
        let texture = pools.textures().find(emitter.texture).inspect(|it| it.note_seen(it.size().element_product()));
        let (image, is_premultiplied) = texture.map(|it| it.for_blending()).unwrap_or_default();
        let flags = [
            (emitter.lit, PARTICLES_LIT),
            (emitter.ribbon, PARTICLES_RIBBON),
            (is_premultiplied, PARTICLES_PREMULTIPLIED),
            (emitter.random_rotation, PARTICLES_TURNED),
        ];
        // Lavapipe may load through the pointer that a batch does not use.
        let any = self.ring.as_ref().or(self.given_buffer.as_ref()).map(Buffer::address).unwrap_or_default();
        let mut simulated = ParticleBatch {
            ring: ParticleRing { particles: any, ..ring },
            given: self.given_buffer.as_ref().map_or(any, Buffer::address),
            flags: flags.iter().map(|(is_set, flag)| u32::from(*is_set) * flag).sum(),
            color: emitter.color,
            width: emitter.width.into(),
            spin: emitter.spin.into(),
            image,
            flipbook_cycles: emitter.flipbook_cycles,
            flipbook: UVec2::new(emitter.flipbook_columns, emitter.flipbook_rows),
            stretch: emitter.stretch,
            softness: emitter.softness,
            key_count: self.keys.len() as u32,
            ..Default::default()
        };
        for (to, &ParticleKey { color, age, width, .. }) in simulated.keys.iter_mut().zip(&self.keys) {
            *to = GpuParticleKey { color, age, width };
        }
        let ring = ParticleRing { count: self.given.0.len() as u32, ..simulated.ring };
        let given = ParticleBatch { ring, flags: simulated.flags | PARTICLES_GIVEN, ..simulated };
        [simulated, given].into_iter().filter(|batch| batch.ring.count > 0)
    }
}

fn step_of(emitter: &Emitter, seconds: f32, tally: &Tally) -> ParticleStep {
    let interval = emitter.rate.max(1e-30).recip();
    ParticleStep {
        transform: Affine3A::from_mat4(Mat4::from_cols_array(&emitter.transform)).to_cols_array(),
        instance: emitter.instance.words(),
        gravity: emitter.gravity.into(),
        wind: emitter.wind.into(),
        lifetime: emitter.lifetime.into(),
        speed: emitter.speed.into(),
        drag: emitter.drag,
        turbulence: emitter.turbulence,
        turbulence_size: emitter.turbulence_size,
        spread_cosine: emitter.spread.cos(),
        seconds,
        newest_age: tally.fraction as f32 * interval,
        interval,
        shape: emitter.shape as u32,
        ..Default::default()
    }
}
