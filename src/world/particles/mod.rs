//! A renderer's emitters. Their particles are moved once a frame, for all views.

mod births;
mod running;

use self::running::Running;
use super::changes::Changes;
use crate::assets::pools::Pools;
use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::shaders::{FrameConstants, PARTICLE_KEYS};
use crate::graph::Graph;
use crate::id::{EmitterId, Table};
use crate::limits::{MAX_EMITTERS, MAX_PARTICLE_KEYS, MAX_PARTICLES};
use crate::scene::emitter::{Emitter, Particle, ParticleKey};

const _: () = assert!(MAX_PARTICLE_KEYS == PARTICLE_KEYS as usize);

#[derive(Default)]
pub(crate) struct Particles {
    table: Table<EmitterId, Running>,
    added: u32,
    /// Of the host's, in all emitters.
    given_count: u32,
    /// Since the last frame.
    is_changed: bool,
    /// How far this frame has moved them on.
    pub seconds: f32,
}

fn checked(emitter: &Emitter, pools: &Pools, old: &Emitter) -> Result<Emitter> {
    if !emitter.texture.is_none() && emitter.texture != old.texture {
        pools.check_flat(emitter.texture).map_err(|error| error.within("texture"))?;
    }
    emitter.checked()
}

impl Particles {
    pub fn add(&mut self, emitter: &Emitter, pools: &Pools) -> Result<EmitterId> {
        let emitter = checked(emitter, pools, &Emitter::default())?;
        ensure!(self.table.len() < MAX_EMITTERS, Limit, "a renderer has at most {MAX_EMITTERS} emitters");
        self.added = self.added.wrapping_add(1);
        self.table.insert(Running::new(emitter, self.added.wrapping_mul(0x9e37_79b9)))
    }

    pub fn has_emitters(&self) -> bool {
        self.table.len() > 0
    }

    pub fn get(&self, id: EmitterId) -> Result<&Running> {
        self.table.get(id)
    }

    pub fn update(&mut self, id: EmitterId, emitter: &Emitter, pools: &Pools) -> Result<()> {
        let old = &mut self.table.get_mut(id)?.emitter;
        let emitter = checked(emitter, pools, old)?;
        self.is_changed |= std::mem::replace(old, emitter) != emitter;
        Ok(())
    }

    pub fn remove(&mut self, id: EmitterId) -> Result<()> {
        self.given_count -= self.table.remove(id)?.given.0.len() as u32;
        self.is_changed = true;
        Ok(())
    }

    pub fn burst(&mut self, id: EmitterId, amount: u32) -> Result<()> {
        check::within("amount", amount, 0..=MAX_PARTICLES)?;
        let burst = &mut self.table.get_mut(id)?.burst;
        *burst = (*burst + amount).min(MAX_PARTICLES);
        self.is_changed |= amount > 0;
        Ok(())
    }

    pub fn set_curve(&mut self, id: EmitterId, keys: &[ParticleKey]) -> Result<()> {
        let (running, count) = (self.table.get_mut(id)?, keys.len());
        ensure!(
            count <= MAX_PARTICLE_KEYS,
            Limit,
            "there are {count} keys, and a curve has at most {MAX_PARTICLE_KEYS}"
        );
        let mut curve: Vec<ParticleKey> = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            let earliest = curve.last().map_or(0.0, |last| last.age);
            curve.push(key.checked(earliest).map_err(|error| error.within(format_args!("keys[{index}]")))?);
        }
        curve.resize(count.max(1), ParticleKey::default());
        self.is_changed |= curve != running.keys;
        running.keys = curve;
        Ok(())
    }

    pub fn give(&mut self, id: EmitterId, particles: &[Particle]) -> Result<()> {
        let (given, is_sent) = &mut self.table.get_mut(id)?.given;
        let others = self.given_count - given.len() as u32;
        ensure!(
            particles.len() <= (MAX_PARTICLES - others) as usize,
            Limit,
            "a renderer has at most {MAX_PARTICLES} particles"
        );
        if check::finite("particles", bytemuck::cast_slice(particles)).is_err() {
            for (index, particle) in particles.chunks(1).enumerate() {
                let is_finite = bytemuck::cast_slice(particle).iter().all(|value: &f32| value.is_finite());
                ensure!(is_finite, InvalidArgument, "particles[{index}] is not finite");
            }
        }
        if given != particles {
            given.clear();
            given.extend_from_slice(particles);
            (*is_sent, self.is_changed, self.given_count) = (false, true, others + particles.len() as u32);
        }
        Ok(())
    }

    /// Those that have particles in a view of these layers.
    pub fn shown_in(&self, layers: u32) -> impl Iterator<Item = &Running> + Clone {
        let all = (0..self.table.slot_count() as u32).filter_map(|slot| Some(self.table.at(slot)?.1));
        all.filter(move |it| it.emitter.layers & layers != 0 && it.count() > 0)
    }

    /// After the instances, which the constants must point at.
    pub(super) fn prepare(
        &mut self,
        graph: &mut Graph,
        constants: &FrameConstants,
        seconds: f32,
        changes: &mut Changes,
    ) -> Result<()> {
        changes.air |= std::mem::take(&mut self.is_changed);
        self.seconds = seconds;
        if !self.has_emitters() {
            return Ok(());
        }
        graph.set_constants(constants)?;
        graph.follow_pointers();
        let mut room = MAX_PARTICLES - self.given_count;
        for running in self.table.values_mut() {
            let before = running.simulated_count();
            running.advance(graph, seconds, constants.origin, room)?;
            changes.air |= running.simulated_count() != before || (before > 0 && seconds > 0.0);
            room -= running.simulated_count();
        }
        Ok(())
    }
}
