//! Follows a scene, and answers rays against it.

use std::collections::HashSet;
use std::collections::hash_map::Entry;

use glam::{Affine3A, Mat4, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::forest::Forest;
use super::geometry::{Geometry, Vertices};
use super::ray::{Ray, RayHit};
use super::walking::Line;
use crate::assets::engine::Engine;
use crate::assets::pools::Pools;
use crate::error::Result;
use crate::gpu::shaders::FURTHEST_TRACED;
use crate::id::{InstanceId, MeshId};
use crate::scene::bounds::Bounds;
use crate::scene::retained::{Deformation, Scene, SceneData};

/// An instance that rays can meet.
struct Target {
    to_object: Affine3A,
    id: InstanceId,
    mesh: MeshId,
    layers: u32,
    /// Its vertices are worked out when a ray first needs them.
    pose: Option<Box<(Deformation, Option<Vertices>)>>,
}

/// Casts rays against a scene as it is at each call, on the CPU. One thread at a time may use it.
pub struct RayCaster {
    engine: Engine,
    scene: Scene,
    /// By slot.
    targets: Vec<Option<Target>>,
    forest: Forest,
    /// With the mesh's count of updates.
    geometries: FxHashMap<MeshId, (Geometry, u64)>,
    /// The slots whose meshes the host may update.
    updatable: HashSet<u32>,
    /// What it has seen of the scene's journal, and of the pools' counts of destroyed and of updated meshes.
    position: Option<u64>,
    revisions: [u64; 2],
    changed: Vec<u32>,
}

fn target_at(data: &SceneData, slot: u32) -> Option<(Target, Affine3A)> {
    let (place, appearance) = data.instances.at(slot).filter(|(_, appearance)| appearance.visible)?;
    let to_world = Affine3A::from_cols_array(&place.transform);
    let pose = data.deformations.get(&slot).map(|deformation| Box::new((deformation.clone(), None)));
    let target =
        Target { to_object: to_world.inverse(), id: place.id, mesh: appearance.mesh, layers: appearance.layers, pose };
    target.to_object.is_finite().then_some((target, to_world))
}

/// In the world, with room for rounding. None if no ray can meet it.
fn bounds_of(target: &Target, to_world: Affine3A, pools: &Pools) -> Option<Bounds> {
    let mesh = pools.meshes.find(target.mesh).filter(|mesh| mesh.is_traced)?;
    let (record, posed) = (mesh.current_record(), mesh.rig.as_ref().zip(target.pose.as_deref()));
    let at_rest = Bounds::centered(record.center, record.extent);
    let Bounds { min, max } =
        posed.map_or(at_rest, |(rig, (deformation, _))| rig.bounds(deformation)).transformed(&Mat4::from(to_world));
    let farthest = min.abs().max(max.abs()).max_element();
    (min.is_finite() && max.is_finite() && farthest < FURTHEST_TRACED)
        .then_some(Bounds { min: min - farthest * 1e-6, max: max + farthest * 1e-6 })
}

impl RayCaster {
    /// For a scene whose meshes are that engine's. It keeps both alive, and costs nothing until its first ray.
    pub fn new(engine: &Engine, scene: &Scene) -> Self {
        let (targets, forest, geometries, updatable, position, revisions, changed) = Default::default();
        Self {
            engine: engine.clone(),
            scene: scene.clone(),
            targets,
            forest,
            geometries,
            updatable,
            position,
            revisions,
            changed,
        }
    }

    /// The nearest triangle that a ray meets, from either side.
    pub fn cast(&mut self, ray: &Ray) -> Result<Option<RayHit>> {
        let ray = ray.checked()?;
        self.follow();
        self.nearest(&ray)
    }

    /// The same for each of the rays.
    pub fn cast_many(&mut self, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        self.follow();
        let checked =
            |(index, ray): (usize, &Ray)| ray.checked().map_err(|error| error.within(format_args!("rays[{index}]")));
        rays.iter().enumerate().map(|entry| self.nearest(&checked(entry)?)).collect()
    }

    /// It never holds the scene and the pools at once, nor either while it builds.
    fn follow(&mut self) {
        let pools = self.engine.pools();
        let revisions = [pools.structure_revision, pools.mesh_updates];
        if revisions != self.revisions {
            self.geometries
                .retain(|id, (_, updates)| pools.meshes.find(*id).is_some_and(|it| it.revisions()[0] == *updates));
            self.changed.extend(self.updatable.iter().filter(|_| revisions[1] != self.revisions[1]));
            self.revisions = revisions;
        }
        drop(pools);

        let data = self.scene.lock();
        let journal = data.instances.journal();
        match self.position.replace(journal.end()).and_then(|position| journal.since(position)) {
            Some(runs) => self.changed.extend(runs.into_iter().flatten().map(|change| change.slot())),
            None => self.changed.extend(0..data.instances.slot_count() as u32),
        }
        if self.changed.is_empty() {
            return;
        }
        self.changed.sort_unstable();
        self.changed.dedup();
        self.targets.resize_with(data.instances.slot_count(), || None);
        let found: Vec<_> = self.changed.drain(..).map(|slot| (slot, target_at(&data, slot))).collect();
        drop(data);

        let pools = self.engine.pools();
        for (slot, found) in found {
            self.forest.set(slot, found.as_ref().and_then(|(target, to_world)| bounds_of(target, *to_world, &pools)));
            let mesh = found.as_ref().and_then(|(target, _)| pools.meshes.find(target.mesh));
            if mesh.is_some_and(|mesh| mesh.updates.is_some()) {
                self.updatable.insert(slot);
            } else if !self.updatable.is_empty() {
                self.updatable.remove(&slot);
            }
            self.targets[slot as usize] = found.map(|(target, _)| target);
        }
        drop(pools);
        self.forest.settle();
    }

    fn nearest(&mut self, ray: &Ray) -> Result<Option<RayHit>> {
        let Self { engine, targets, forest, geometries, .. } = self;
        let line = Line { origin: ray.origin.into(), direction: ray.direction.into() };
        let (mut distance, mut nearest, mut outcome) = (ray.max_distance, None, Ok(()));
        forest.walk(line, &mut distance, |slot, reach| {
            let Some(target) =
                targets[slot as usize].as_mut().filter(|it| it.layers & ray.layers != 0 && outcome.is_ok())
            else {
                return;
            };
            if let Entry::Vacant(vacant) = geometries.entry(target.mesh) {
                let Some(mesh) = engine.pools().meshes.find(target.mesh).cloned() else { return };
                let updates = mesh.revisions()[0];
                outcome = Geometry::fetch(engine.gpu(), &mesh).map(|it| _ = vacant.insert((it, updates)));
            }
            let Some((geometry, _)) = geometries.get(&target.mesh) else { return };
            let deformed = target
                .pose
                .as_deref_mut()
                .map(|(pose, vertices)| &*vertices.get_or_insert_with(|| geometry.deformed(pose)));
            let (origin, direction) =
                (target.to_object.transform_point3a(line.origin), target.to_object.transform_vector3a(line.direction));
            nearest = geometry.cast(deformed, Line { origin, direction }, reach).map(|found| (slot, found)).or(nearest);
        });
        outcome.map(|()| nearest.map(|(slot, found)| self.hit(line, distance, slot, found)))
    }

    fn hit(&self, line: Line, distance: f32, slot: u32, (triangle, weights): (u32, Vec3)) -> RayHit {
        let target = self.targets[slot as usize].as_ref().expect("it has been hit");
        let (geometry, deformed) =
            (&self.geometries[&target.mesh].0, target.pose.as_ref().and_then(|pose| pose.1.as_ref()));
        let corners @ [first_vertex, second_vertex, third_vertex] = geometry.triangles[triangle as usize];
        let [a, b, c] =
            corners.map(|at| Vec3A::from(deformed.map_or(&geometry.positions, |it| &it.positions)[at as usize]));
        let front = (target.to_object.matrix3.transpose() * (b - a).cross(c - a).normalize_or_zero())
            .normalize_or(-line.direction);
        let front_facing = front.dot(line.direction) < 0.0;
        RayHit {
            distance,
            instance: target.id,
            position: (line.origin + line.direction * distance).into(),
            normal: (if front_facing { front } else { -front }).into(),
            uv: geometry.uv_at(corners, weights).into(),
            first_vertex,
            second_vertex,
            third_vertex,
            weights: weights.into(),
            front_facing,
            ..Default::default()
        }
    }
}
