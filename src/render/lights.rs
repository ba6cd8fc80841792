//! A renderer's lights, and their copy on the GPU.

use glam::{Vec2, Vec3};

use super::renderer::Renderer;
use crate::assets::model::placement::{OrphanedLights, Placement};
use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::shaders::GpuLight;
use crate::gpu::{Address, Buffer, Commands, Gpu};
use crate::id::{LightId, Table};
use crate::log::log;
use crate::scene::light::{Light, LightKind};

/// The range of a light that has no limit. Its square is still a float.
pub(super) const UNLIMITED_RANGE: f32 = 1e18;

#[derive(Default)]
pub(super) struct Lights {
    table: Table<LightId, Light>,
    /// The lights that give any light, in the order that shaders see them.
    pub encoded: Vec<GpuLight>,
    /// The id of each of those, and the light itself.
    pub sources: Vec<(LightId, Light)>,
    /// Counts changes.
    pub revision: u64,
    /// The revision, the `physical` setting and the origin that `encoded` and the buffer hold.
    pub uploaded: Option<(u64, bool, Vec3)>,
    buffer: Option<Buffer>,
    orphans: OrphanedLights,
}

impl Lights {
    /// Drops the lights of placements that have been removed.
    pub fn follow_placements(&mut self) {
        for id in self.orphans.take() {
            self.revision += u64::from(self.table.remove(id).is_ok());
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, commands: &mut Commands, physical: bool, origin: Vec3) -> Result<Address> {
        let is_stale = self.uploaded != Some((self.revision, physical, origin));
        if is_stale {
            self.sources.clear();
            self.sources
                .extend(self.table.iter().map(|(id, light)| (id, *light)).filter(|(_, light)| strength(light) > 0.0));
            self.encoded.clear();
            self.encoded.extend(self.sources.iter().map(|(_, light)| encode(light, physical, origin)));
        }
        let buffer = Buffer::at_least(&mut self.buffer, gpu, "lights", size_of_val(&self.encoded[..]))?;
        if is_stale {
            commands.update(buffer, 0, &self.encoded)?;
            self.uploaded = Some((self.revision, physical, origin));
        }
        Ok(buffer.address())
    }
}

/// The intensity of a light's strongest colour. For an area light it is that of a point light as bright.
pub(super) fn strength(light: &Light) -> f32 {
    let area = if light.kind == LightKind::Area { 4.0 * light.half_width * light.half_height } else { 1.0 };
    Vec3::from(light.color).max_element() * light.intensity * area
}

fn encode(light: &Light, physical: bool, origin: Vec3) -> GpuLight {
    let direction = Vec3::from(light.direction).normalize_or(Vec3::NEG_Y);
    let half_size =
        if light.kind == LightKind::Area { Vec2::new(light.half_width, light.half_height) } else { Vec2::ZERO };
    let (range, fade) = match light.kind {
        LightKind::Directional => (UNLIMITED_RANGE, 0.0),
        _ if light.radius > 0.0 => (light.radius, light.radius.powi(-2).min(f32::MAX)),
        _ if physical => (UNLIMITED_RANGE, 0.0),
        LightKind::Area => ((strength(light) * 1000.0).sqrt() + half_size.length(), 0.0),
        _ => ((light.intensity * 1000.0).sqrt(), 0.0),
    };
    let cone_scale = 1.0 / (light.inner_cutoff - light.outer_cutoff).max(1e-5);
    let tangent = Vec3::from(light.tangent).reject_from_normalized(direction);
    GpuLight {
        position: Vec3::from(light.position) - origin,
        range: range.min(UNLIMITED_RANGE),
        intensity: (Vec3::from(light.color) * light.intensity).min(Vec3::splat(1e30)),
        kind: light.kind as u32,
        direction,
        fade,
        tangent: tangent.try_normalize().unwrap_or_else(|| direction.any_orthonormal_vector()),
        casts_shadows: light.cast_shadows.into(),
        cone: if light.kind == LightKind::Spot {
            Vec2::new(cone_scale, -light.outer_cutoff * cone_scale)
        } else {
            Vec2::Y
        },
        half_size,
    }
}

impl Renderer {
    /// Adds a light, or fails with [`Status::Limit`](crate::Status::Limit) when there are `max_lights`.
    pub fn add_light(&mut self, light: &Light) -> Result<LightId> {
        let light = light.checked()?;
        let most = self.settings.max_lights;
        ensure!(
            self.light_count() < most as usize,
            Limit,
            "the renderer has all the {most} lights that max_lights allows"
        );
        self.lights.revision += 1;
        self.lights.table.insert(light)
    }

    /// A copy of a light.
    pub fn light(&self, id: LightId) -> Result<Light> {
        self.lights.table.get(id).copied()
    }

    /// Replaces every field of a light.
    pub fn update_light(&mut self, id: LightId, light: &Light) -> Result<()> {
        let light = light.checked()?;
        let old = std::mem::replace(self.lights.table.get_mut(id)?, light);
        self.lights.revision += u64::from(old != light);
        Ok(())
    }

    /// Moves a light.
    pub fn set_light_position(&mut self, id: LightId, position: Vec3) -> Result<()> {
        self.update_light(id, &Light { position: position.into(), ..self.light(id)? })
    }

    /// Moves all of the lights, or none. There is one position for each id.
    pub fn set_light_positions(&mut self, ids: &[LightId], positions: &[[f32; 3]]) -> Result<()> {
        let (id_count, count) = (ids.len(), positions.len());
        ensure!(id_count == count, InvalidArgument, "there are {id_count} ids and {count} positions");
        check::finite("positions", positions.as_flattened())?;
        let Lights { table, revision, .. } = &mut self.lights;
        for (index, id) in ids.iter().enumerate() {
            table.get(*id).map_err(|error| error.within(format_args!("ids[{index}]")))?;
        }
        for (id, position) in ids.iter().zip(positions) {
            let old = std::mem::replace(&mut table.get_mut(*id)?.position, *position);
            *revision += u64::from(old != *position);
        }
        Ok(())
    }

    /// Removes a light.
    pub fn remove_light(&mut self, id: LightId) -> Result<()> {
        self.lights.table.remove(id)?;
        self.lights.revision += 1;
        Ok(())
    }

    /// Removes every light.
    pub fn clear_lights(&mut self) {
        self.lights.table.clear();
        // Placements then take it for a renderer that has never had their lights.
        self.lights.orphans = OrphanedLights::default();
        self.lights.revision += 1;
    }

    /// Gives the renderer the lights of a placed model. Each further call replaces every field of them with what the
    /// placement has now, so the host's changes to them are lost; one that the host removes stays removed. Those that do
    /// not fit in `max_lights` are a warning, and a later call adds them if there is room.
    pub fn sync_lights(&mut self, placement: &Placement) -> Result<()> {
        self.lights.follow_placements();
        let mut lights = placement.lights();
        let (count, room) = (lights.len(), self.settings.max_lights as usize - self.light_count());
        if count == 0 {
            return Ok(());
        }
        let mut ids = placement.synced_lights().ids_in(&self.lights.orphans);
        if ids.is_none() {
            placement.lights().try_for_each(|light| light.checked().map(drop))?;
            if count > room {
                log!(Warning, "{} of a model's {count} lights are left out: raise max_lights", count - room);
            }
        }
        let ids = ids.get_or_insert_default();
        for (id, light) in ids.iter().zip(&mut lights) {
            if self.lights.table.find(*id).is_some() {
                self.update_light(*id, &light)?;
            }
        }
        for light in lights.take(room) {
            ids.push(self.add_light(&light)?);
        }
        Ok(())
    }

    /// The ids of all lights, those of placed models included.
    pub fn light_ids(&self) -> Vec<LightId> {
        self.lights.table.iter().map(|(id, _)| id).collect()
    }

    /// The number of lights.
    pub fn light_count(&self) -> usize {
        self.lights.table.len()
    }
}
