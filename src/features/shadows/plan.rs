//! Decides which lights get shadows, and where in the atlas their maps lie.

use glam::UVec2;

use super::maps::{self, ShadowMap};
use crate::gpu::shaders::CameraConstants;
use crate::id::LightId;
use crate::scene::light::LightKind;
use crate::view::settings::RenderSettings;
use crate::world::World;
use crate::world::lights::strength;

/// How much more important a light must be to take another's place, so that two do not flicker.
const INCUMBENT_ADVANTAGE: f32 = 1.3;
/// A gigabyte of depth. Maps are made smaller until they fit.
const MAX_ATLAS_TEXELS: u64 = 1 << 28;

/// Which maps an atlas is to hold.
pub(super) struct Request<'a> {
    pub kinds: &'a [LightKind],
    pub layers: u32,
    /// Cascades follow the first.
    pub cameras: &'a [CameraConstants],
    pub settings: &'a RenderSettings,
}

/// The lights of one kind.
#[derive(Clone, Copy)]
struct Group {
    kind: LightKind,
    /// How many get room, which does not depend on the camera.
    lights: u32,
    maps_each: u32,
    resolution: u32,
}

#[derive(Default)]
pub(super) struct Plan {
    pub maps: Vec<ShadowMap>,
    /// The index of each light with shadows, and of its first map.
    pub lights: Vec<(u32, u32)>,
    pub atlas_size: UVec2,
    /// Where each map that has room lies, by group.
    corners: Vec<UVec2>,
    chosen: Vec<LightId>,
    chosen_before: Vec<LightId>,
    /// Importance and index.
    ranking: Vec<(f32, u32)>,
}

impl Plan {
    pub fn update(&mut self, world: &World, request: &Request, max_size: u32) {
        let Request { kinds, layers, cameras, settings } = *request;
        let casters = |kind| {
            (0..)
                .zip(&world.lights.sources)
                .filter(move |(_, (_, light))| light.cast_shadows && light.kind == kind && light.layers & layers != 0)
        };
        let mut groups = [
            (LightKind::Directional, settings.max_directional_shadows, settings.shadow_cascade_count, 1),
            (LightKind::Spot, settings.max_spot_shadows, 1, settings.shadow_spot_resolution_divisor),
            (LightKind::Point, settings.max_point_shadows, 6, settings.shadow_point_resolution_divisor),
        ]
        .map(|(kind, budget, maps_each, divisor)| Group {
            kind,
            lights: if maps_each == 0 || !kinds.contains(&kind) {
                0
            } else {
                casters(kind).take(budget as usize).count() as u32
            },
            maps_each,
            resolution: (settings.shadow_map_resolution / divisor).max(16),
        });
        while !self.pack(&groups, max_size) {
            groups.iter_mut().for_each(|group| group.resolution = group.resolution.div_ceil(2));
        }

        std::mem::swap(&mut self.chosen, &mut self.chosen_before);
        self.chosen.clear();
        self.maps.clear();
        self.lights.clear();
        let mut first_corner = 0;
        for Group { kind, lights, maps_each, resolution } in groups.into_iter().filter(|group| group.lights > 0) {
            self.ranking.clear();
            for (index, (id, light)) in casters(kind) {
                let encoded = &world.lights.encoded[index as usize];
                let distance_squared = |camera: &CameraConstants| {
                    if kind == LightKind::Directional { 1.0 } else { encoded.position.distance_squared(camera.eye) }
                };
                let advantage = if self.chosen_before.contains(id) { INCUMBENT_ADVANTAGE } else { 1.0 };
                let reached = cameras.iter().filter(|camera| maps::reaches_view(encoded, camera));
                if let Some(nearest) = reached.map(distance_squared).reduce(f32::min) {
                    self.ranking.push((strength(light) * advantage / nearest.max(1.0), index));
                }
            }
            self.ranking.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            self.ranking.truncate(lights as usize);
            // In a fixed order, so that a light keeps its place, and its cached map, while the choice stands.
            self.ranking.sort_unstable_by_key(|(_, index)| *index);

            let first_map = self.maps.len();
            for (_, index) in &self.ranking {
                self.chosen.push(world.lights.sources[*index as usize].0);
                self.lights.push((*index, self.maps.len() as u32));
                let light = &world.lights.encoded[*index as usize];
                match kind {
                    LightKind::Spot => self.maps.push(maps::spot(light, resolution)),
                    LightKind::Point => self.maps.extend(maps::cube(light, resolution)),
                    _ => self.maps.extend((0..maps_each).map(|at| {
                        maps::cascade(
                            light,
                            (&cameras[0], world.origin.position),
                            settings.shadow_distance,
                            at,
                            maps_each,
                            resolution,
                        )
                    })),
                }
            }
            for (map, corner) in self.maps[first_map..].iter_mut().zip(&self.corners[first_corner..]) {
                (map.viewpoint.corner, map.viewpoint.lod_error) = (corner.as_vec2(), settings.lod_error);
            }
            first_corner += (lights * maps_each) as usize;
        }
    }

    /// Lays the maps out in rows, and returns whether they fit.
    fn pack(&mut self, groups: &[Group], max_size: u32) -> bool {
        let sizes = || {
            groups
                .iter()
                .flat_map(|group| std::iter::repeat_n(group.resolution, (group.lights * group.maps_each) as usize))
        };
        let (area, largest) = (sizes().map(|size| u64::from(size).pow(2)).sum::<u64>(), sizes().max().unwrap_or(1));
        let width = ((area as f64).sqrt() / f64::from(largest)).ceil() as u32 * largest;
        let (mut corner, mut row_size) = (UVec2::ZERO, 0);
        self.corners.clear();
        self.atlas_size = UVec2::ZERO;
        for size in sizes() {
            if size != row_size || corner.x + size > width {
                (corner, row_size) = (UVec2::new(0, self.atlas_size.y), size);
            }
            self.corners.push(corner);
            self.atlas_size = self.atlas_size.max(corner + size);
            corner.x += size;
        }
        self.atlas_size.max_element() <= max_size && self.atlas_size.as_u64vec2().element_product() <= MAX_ATLAS_TEXELS
    }
}
