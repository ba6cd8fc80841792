//! A frame's occluders: what passed the frustum test, and the choice of the nearest.

use glam::{DMat4, Vec3};

use super::aabb::Aabb;
use super::error::check_limit;
use super::frustum::Planes;
use super::simd::{Boxes, CHUNK, F32x8, Kernel, Survivors, lanes};
use super::{Error, OccluderMesh, Result};

/// The most occluders, inside the frustum, that a frame takes.
pub const MAX_QUEUED_OCCLUDERS: usize = 1 << 24;

/// Sixteen buckets for each doubling of the squared distance, over 32 doublings.
const BUCKETS: usize = 512;
const BUCKET_SHIFT: u32 = 19;
/// Set in the index of an entry that is a mesh.
const MESH: u32 = 1 << 31;

pub(super) enum MeshSource {
    Retained(OccluderMesh),
    /// A slot of the cache of submitted triangles.
    Cached(usize),
}

pub(super) struct QueuedMesh {
    pub source: MeshSource,
    pub to_world: Option<DMat4>,
    pub bounds: Aabb,
}

pub(super) enum Occluder<'a> {
    Box(&'a Aabb),
    Mesh(&'a QueuedMesh),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The bits of the squared distance, which sort as it does.
    distance: u32,
    index: u32,
}

#[derive(Default)]
pub(super) struct Queue {
    boxes: Vec<Aabb>,
    meshes: Vec<QueuedMesh>,
    entries: Vec<Entry>,
    chosen: Vec<Entry>,
}

/// A length of the queue to go back to.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    boxes: usize,
    meshes: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn mark(&self) -> Mark {
        Mark { boxes: self.boxes.len(), meshes: self.meshes.len() }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.boxes.truncate(mark.boxes);
        self.meshes.truncate(mark.meshes);
        self.entries.truncate(mark.boxes + mark.meshes);
    }

    fn check_room(&self, more: usize) -> Result<()> {
        check_limit("occluders in the frustum", self.len() + more, MAX_QUEUED_OCCLUDERS)
    }

    pub fn push_box(&mut self, aabb: &Aabb, eye: Vec3) -> Result<()> {
        self.check_room(1)?;
        self.entries.push(Entry { distance: aabb.distance_squared(eye).to_bits(), index: self.boxes.len() as u32 });
        self.boxes.push(*aabb);
        Ok(())
    }

    pub fn push_mesh(&mut self, mesh: QueuedMesh, eye: Vec3) -> Result<()> {
        self.check_room(1)?;
        let index = self.meshes.len() as u32 | MESH;
        self.entries.push(Entry { distance: mesh.bounds.distance_squared(eye).to_bits(), index });
        self.meshes.push(mesh);
        Ok(())
    }

    /// Chooses exactly the nearest `budget`, and orders them to within a few percent of their distance.
    #[inline(always)]
    fn choose_nearest(&mut self, budget: usize) -> usize {
        let farthest = self.entries.iter().fold(0, |most, entry| most.max(entry.distance)) >> BUCKET_SHIFT;
        let lowest = farthest.saturating_sub(BUCKETS as u32 - 1);
        let bucket_of = |entry: &Entry| (entry.distance >> BUCKET_SHIFT).saturating_sub(lowest) as usize % BUCKETS;
        let mut next = [0u32; BUCKETS];
        for entry in &self.entries {
            next[bucket_of(entry)] += 1;
        }

        // Counts become positions, up to the bucket in which the budget runs out.
        let (budget, mut total, mut last_start, mut used) = (budget.min(self.len()), 0, 0, 0);
        while total < budget {
            last_start = total;
            total += std::mem::replace(&mut next[used], total as u32) as usize;
            used += 1;
        }
        self.chosen.clear();
        self.chosen.resize(total, Entry::default());
        let limit = (lowest + used as u32) << BUCKET_SHIFT;
        for run in self.entries.chunks(64).filter(|_| used > 0) {
            // Without a branch, which would often be mispredicted.
            let mut near =
                run.iter().enumerate().fold(0, |near, (at, entry)| near | u64::from(entry.distance < limit) << at);
            while near != 0 {
                let entry = run[near.trailing_zeros() as usize];
                let position = &mut next[bucket_of(&entry)];
                self.chosen[*position as usize] = entry;
                *position += 1;
                near &= near - 1;
            }
        }
        if total > budget {
            self.chosen[last_start..].select_nth_unstable(budget - last_start);
            self.chosen.truncate(budget);
        }
        budget
    }

    pub fn chosen(&self) -> impl Iterator<Item = Occluder<'_>> {
        self.chosen.iter().map(|entry| match entry.index & MESH {
            0 => Occluder::Box(&self.boxes[entry.index as usize]),
            _ => Occluder::Mesh(&self.meshes[(entry.index & !MESH) as usize]),
        })
    }
}

/// Chooses the occluders to draw, and counts them. It is a kernel so that its loops are vectorized.
pub(super) struct ChooseNearest<'a> {
    pub queue: &'a mut Queue,
    pub budget: usize,
}

impl Kernel for ChooseNearest<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<V: F32x8>(self) -> usize {
        self.queue.choose_nearest(self.budget)
    }
}

/// Queues the boxes that are in the frustum. On an error, some may have been queued.
pub(super) struct SubmitBoxes<'a> {
    pub queue: &'a mut Queue,
    pub planes: &'a Planes,
    pub eye: Vec3,
    pub boxes: &'a [Aabb],
}

impl Kernel for SubmitBoxes<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<V: F32x8>(self) -> Result<()> {
        let (queue, planes) = (self.queue, *self.planes);
        let (mut between, mut inside, mut distances) = (Survivors::new(), Survivors::new(), [0.0; CHUNK]);
        for (chunk, boxes) in self.boxes.chunks(CHUNK).enumerate() {
            planes.sift_sideways::<V>(boxes, &mut between);
            let mut filler = inside.refill();
            for (number, (indices, used)) in between.groups().enumerate() {
                let group = Boxes::<V>::pick(boxes, indices);
                if let Some(lane) = lanes(used & !group.valid().bits()).next() {
                    let index = usize::from(indices[lane]);
                    return Err(Error::BadBox { index: chunk * CHUNK + index, found: boxes[index] });
                }
                let (Boxes { min, max }, mut distance) = (group.relative_to(self.eye.into()), V::splat(0.0));
                for axis in 0..3 {
                    let gap = min[axis].max(max[axis].neg()).max(V::splat(0.0));
                    distance = distance + gap * gap;
                }
                distance.store_at(&mut distances, number * 8);
                filler.push_lanes(number * 8, used & !planes.outside(&group, 2..6).bits());
            }
            drop(filler);

            let (inside, first) = (inside.as_slice().iter().map(|at| usize::from(*at)), queue.boxes.len() as u32);
            queue.check_room(inside.len())?;
            let entry =
                |(index, at): (usize, usize)| Entry { distance: distances[at].to_bits(), index: first + index as u32 };
            queue.entries.extend(inside.clone().enumerate().map(entry));
            queue.boxes.extend(inside.map(|at| boxes[usize::from(between.as_slice()[at])]));
        }
        Ok(())
    }
}
