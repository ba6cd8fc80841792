//! A renderer's particles and fog volumes.

use super::handle::Renderer;
use crate::error::Result;
use crate::id::{EmitterId, FogVolumeId};
use crate::scene::emitter::{Emitter, Particle, ParticleKey};
use crate::scene::fog_volume::FogVolume;

impl Renderer {
    /// Adds an emitter. Its particles fade out over their life, until it is given another curve.
    pub fn add_emitter(&mut self, emitter: &Emitter) -> Result<EmitterId> {
        self.0.world.particles.add(emitter, &self.0.engine.pools())
    }

    /// A copy of an emitter.
    pub fn emitter(&self, id: EmitterId) -> Result<Emitter> {
        Ok(self.0.world.particles.get(id)?.emitter)
    }

    /// Replaces every field of an emitter. Its particles fly on from where they are.
    pub fn update_emitter(&mut self, id: EmitterId, emitter: &Emitter) -> Result<()> {
        self.0.world.particles.update(id, emitter, &self.0.engine.pools())
    }

    /// Removes an emitter with its particles.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<()> {
        self.0.world.particles.remove(id)
    }

    /// Has so many particles start in the next frame, besides those of the rate.
    pub fn emit_particles(&mut self, id: EmitterId, amount: u32) -> Result<()> {
        self.0.world.particles.burst(id, amount)
    }

    /// Sets how its particles' width and colour change over their life. The keys are in the order of their ages. With none,
    /// nothing changes.
    pub fn set_emitter_curve(&mut self, id: EmitterId, keys: &[ParticleKey]) -> Result<()> {
        self.0.world.particles.set_curve(id, keys)
    }

    /// Shows the host's own particles with an emitter's look, until it is called again.
    pub fn set_particles(&mut self, id: EmitterId, particles: &[Particle]) -> Result<()> {
        self.0.world.particles.give(id, particles)
    }

    /// How many particles an emitter has at most, as of the last frame. It is 0 once all are gone.
    pub fn particle_count(&self, id: EmitterId) -> Result<u32> {
        Ok(self.0.world.particles.get(id)?.count())
    }

    /// Adds a fog volume.
    pub fn add_fog_volume(&mut self, volume: &FogVolume) -> Result<FogVolumeId> {
        self.0.world.fog_volumes.add(volume)
    }

    /// A copy of a fog volume.
    pub fn fog_volume(&self, id: FogVolumeId) -> Result<FogVolume> {
        self.0.world.fog_volumes.get(id)
    }

    /// Replaces every field of a fog volume.
    pub fn update_fog_volume(&mut self, id: FogVolumeId, volume: &FogVolume) -> Result<()> {
        self.0.world.fog_volumes.update(id, volume)
    }

    /// Removes a fog volume.
    pub fn remove_fog_volume(&mut self, id: FogVolumeId) -> Result<()> {
        self.0.world.fog_volumes.remove(id)
    }
}
