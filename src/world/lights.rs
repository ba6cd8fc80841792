//! A renderer's lights, and their copy on the GPU.

use glam::{Vec2, Vec3};

use super::changes::Changes;
use crate::assets::model::placement::{OrphanedLights, Placement};
use crate::check;
use crate::error::{Result, ensure};
use crate::gpu::shaders::GpuLight;
use crate::gpu::{Address, Buffer};
use crate::graph::Graph;
use crate::id::{LightId, Table};
use crate::log::log;
use crate::scene::light::{Light, LightKind};

/// The range of a light that has no limit. Its square is still a float.
const UNLIMITED_RANGE: f32 = 1e18;

#[derive(Default)]
pub(crate) struct Lights {
    table: Table<LightId, Light>,
    /// An atmosphere's, which has no id.
    sun: Option<Light>,
    /// The lights that give any light, in the order that shaders see them.
    pub encoded: Vec<GpuLight>,
    /// The id of each of those, and the light itself.
    pub sources: Vec<(LightId, Light)>,
    /// Since the last frame.
    is_changed: bool,
    /// The `physical` setting and the origin that `encoded` and the buffer hold.
    uploaded: Option<(bool, Vec3)>,
    buffer: Option<Buffer>,
    orphans: OrphanedLights,
}

impl Lights {
    /// Drops the lights of placements that have been removed.
    pub fn follow_placements(&mut self) {
        for id in self.orphans.take() {
            self.is_changed |= self.table.remove(id).is_ok();
        }
    }

    pub(super) fn prepare(
        &mut self,
        graph: &mut Graph,
        physical: bool,
        origin: Vec3,
        sun: Option<Light>,
        changes: &mut Changes,
    ) -> Result<Address> {
        self.is_changed |= std::mem::replace(&mut self.sun, sun) != sun;
        changes.lights = self.is_changed || self.uploaded.is_some_and(|(was_physical, _)| was_physical != physical);
        let is_stale = self.is_changed || self.uploaded != Some((physical, origin));
        if is_stale {
            self.sources.clear();
            let all =
                sun.map(|sun| (LightId::default(), sun)).into_iter().chain(self.table.iter().map(|(id, it)| (id, *it)));
            self.sources.extend(all.filter(|(_, light)| strength(light) > 0.0));
            self.encoded.clear();
            self.encoded.extend(self.sources.iter().map(|(_, light)| encode(light, physical, origin)));
        }
        let buffer = Buffer::at_least(&mut self.buffer, graph.gpu, "lights", size_of_val(&self.encoded[..]))?;
        if is_stale {
            graph.update(buffer, 0, &self.encoded)?;
            (self.uploaded, self.is_changed) = (Some((physical, origin)), false);
        }
        Ok(buffer.address())
    }

    pub fn add(&mut self, light: &Light, most: u32) -> Result<LightId> {
        let light = light.checked()?;
        ensure!(self.count() < most as usize, Limit, "the renderer has all the {most} lights that max_lights allows");
        self.is_changed = true;
        self.table.insert(light)
    }

    pub fn get(&self, id: LightId) -> Result<Light> {
        self.table.get(id).copied()
    }

    pub fn update(&mut self, id: LightId, light: &Light) -> Result<()> {
        let light = light.checked()?;
        let old = std::mem::replace(self.table.get_mut(id)?, light);
        self.is_changed |= old != light;
        Ok(())
    }

    pub fn set_positions(&mut self, ids: &[LightId], positions: &[[f32; 3]]) -> Result<()> {
        let (id_count, count) = (ids.len(), positions.len());
        ensure!(id_count == count, InvalidArgument, "there are {id_count} ids and {count} positions");
        check::finite("positions", positions.as_flattened())?;
        let Self { table, is_changed, .. } = self;
        for (index, id) in ids.iter().enumerate() {
            table.get(*id).map_err(|error| error.within(format_args!("ids[{index}]")))?;
        }
        for (id, position) in ids.iter().zip(positions) {
            let old = std::mem::replace(&mut table.get_mut(*id)?.position, *position);
            *is_changed |= old != *position;
        }
        Ok(())
    }

    pub fn remove(&mut self, id: LightId) -> Result<()> {
        self.table.remove(id)?;
        self.is_changed = true;
        Ok(())
    }

    pub fn clear(&mut self) {
        self.table.clear();
        // Placements then take it for a renderer that has never had their lights.
        self.orphans = OrphanedLights::default();
        self.is_changed = true;
    }

    pub fn sync(&mut self, placement: &Placement, most: u32) -> Result<()> {
        self.follow_placements();
        let mut lights = placement.lights();
        let (count, room) = (lights.len(), most as usize - self.count());
        if count == 0 {
            return Ok(());
        }
        let mut ids = placement.synced_lights().ids_in(&self.orphans);
        if ids.is_none() {
            placement.lights().try_for_each(|light| light.checked().map(drop))?;
            if count > room {
                log!(Warning, "{} of a model's {count} lights are left out: raise max_lights", count - room);
            }
        }
        let ids = ids.get_or_insert_default();
        for (id, light) in ids.iter().zip(&mut lights) {
            if self.table.find(*id).is_some() {
                self.update(*id, &light)?;
            }
        }
        for light in lights.take(room) {
            ids.push(self.add(&light, most)?);
        }
        Ok(())
    }

    pub fn ids(&self) -> Vec<LightId> {
        self.table.iter().map(|(id, _)| id).collect()
    }

    pub fn has_areas(&self) -> bool {
        self.encoded.iter().any(|light| light.kind == LightKind::Area as u32)
    }

    pub fn count(&self) -> usize {
        self.table.len()
    }
}

/// The intensity of a light's strongest colour. For an area light it is that of a point light as bright.
pub(crate) fn strength(light: &Light) -> f32 {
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
        layers: light.layers,
        source_radius: match light.kind {
            LightKind::Directional => light.source_radius.min(1.5).tan(),
            LightKind::Area => 0.0,
            _ => light.source_radius,
        },
        padding: Default::default(),
    }
}
