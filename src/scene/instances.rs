//! A scene's instances, laid out so that moving one touches a single cache line.

use std::hint::black_box;

use glam::{Vec3A, Vec4};

use super::instance::{Instance, Mobility};
use super::journal::{Change, Journal};
use super::places::{Place, Places};
use crate::error::Result;
use crate::id::{Id, InstanceId, MaterialId, MeshId, Table};

/// The instances of a batch that are fetched from memory together.
pub(crate) const STRETCH: usize = 64;

/// What an instance has besides its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Appearance {
    pub mesh: MeshId,
    pub material: MaterialId,
    pub visible: bool,
    pub cast_shadows: bool,
    pub layers: u32,
}

/// What few instances have of their own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Values {
    pub tint: [f32; 4],
    pub data: [f32; 8],
    pub emission: f32,
}

impl Values {
    const NONE: Self = Self { tint: [1.0; 4], data: [0.0; 8], emission: 1.0 };

    fn of(&Instance { tint, data, emission, .. }: &Instance) -> Self {
        Self { tint, data, emission }
    }
}

#[inline(always)]
fn top_rows(transform: &[f32; 16]) -> [f32; 12] {
    let [a, b, c, _, d, e, f, _, g, h, i, _, x, y, z, _] = *transform;
    [a, b, c, d, e, f, g, h, i, x, y, z]
}

#[inline(always)]
fn squared_scale(transform: &[f32; 16]) -> f32 {
    let [x, y, z] = [0, 4, 8].map(|axis| Vec3A::from_vec4(Vec4::from_slice(&transform[axis..])));
    (x * x + y * y + z * z).element_sum()
}

impl Place {
    fn of(id: InstanceId, instance: &Instance) -> Self {
        Self { transform: top_rows(&instance.transform), id, mobility: instance.mobility, last_change: 0 }
    }
}

impl Appearance {
    fn of(instance: &Instance) -> Self {
        let Instance { mesh, material, visible, cast_shadows, layers, .. } = *instance;
        Self { mesh, material, visible, cast_shadows, layers }
    }
}

/// Every change to it is in its journal.
#[derive(Default)]
pub(crate) struct Instances {
    appearances: Table<InstanceId, Appearance>,
    places: Places,
    /// By slot, as far as any has its own.
    values: Vec<Values>,
    journal: Journal,
    /// The largest sum of the squares of a transform's axes that an instance has had.
    pub largest_squared_scale: f32,
}

impl Instances {
    pub fn len(&self) -> usize {
        self.appearances.len()
    }

    /// One more than the highest slot that was ever used.
    pub fn slot_count(&self) -> usize {
        self.appearances.slot_count()
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn ids(&self) -> Vec<InstanceId> {
        self.appearances.iter().map(|(id, _)| id).collect()
    }

    #[inline]
    pub fn contains(&self, id: InstanceId) -> bool {
        self.place(id.slot()).is_some_and(|place| place.id == id)
    }

    /// Where the first id stands that is not in the scene.
    pub fn first_missing(&self, ids: &[InstanceId]) -> Option<usize> {
        let mut next = 0;
        ids.iter().position(|id| self.places.find(*id, next).map(|index| next = index + 1).is_none())
    }

    pub fn dynamic_places(&self) -> &[Place] {
        self.places.dynamic()
    }

    /// An error that says what is wrong with the id, unless it is in the scene.
    #[inline]
    pub fn check(&self, id: InstanceId) -> Result<()> {
        if self.contains(id) { Ok(()) } else { self.appearances.get(id).map(drop) }
    }

    #[inline]
    pub fn place(&self, slot: u32) -> Option<&Place> {
        self.places.get(slot)
    }

    /// What lives in a slot now.
    #[inline]
    pub fn at(&self, slot: u32) -> Option<(&Place, &Appearance)> {
        self.place(slot).zip(self.appearances.at(slot).map(|(_, appearance)| appearance))
    }

    /// None if they are the defaults.
    #[inline]
    pub fn values(&self, slot: u32) -> Option<&Values> {
        self.values.get(slot as usize).filter(|values| **values != Values::NONE)
    }

    /// Returns whether they have changed.
    #[inline]
    fn put_values(&mut self, slot: u32, values: Values) -> bool {
        // A rounding error below 0 has passed the checks.
        let values = Values { tint: values.tint.map(|it| it.max(0.0)), emission: values.emission.max(0.0), ..values };
        let differs = *self.values.get(slot as usize).unwrap_or(&Values::NONE) != values;
        if differs {
            self.values.resize(self.values.len().max(slot as usize + 1), Values::NONE);
            self.values[slot as usize] = values;
        }
        differs
    }

    /// Applies `change` to those of an instance that is in the scene.
    pub fn edit_values(&mut self, id: InstanceId, change: impl FnOnce(&mut Values)) {
        let mut values = *self.values(id.slot()).unwrap_or(&Values::NONE);
        change(&mut values);
        if self.put_values(id.slot(), values) {
            self.touch(id);
        }
    }

    pub fn get(&self, id: InstanceId) -> Result<Instance> {
        let Appearance { mesh, material, visible, cast_shadows, layers } = *self.appearances.get(id)?;
        let Place { transform: [a, b, c, d, e, f, g, h, i, x, y, z], mobility, .. } =
            *self.place(id.slot()).expect("it has an appearance");
        let transform = [a, b, c, 0.0, d, e, f, 0.0, g, h, i, 0.0, x, y, z, 1.0];
        let Values { tint, data, emission } = *self.values(id.slot()).unwrap_or(&Values::NONE);
        Ok(Instance {
            mesh,
            material,
            visible,
            cast_shadows,
            layers,
            mobility,
            transform,
            tint,
            data,
            emission,
            ..Instance::default()
        })
    }

    /// Brings places into the cache. Work on scattered ones is mostly waiting for memory, and in a loop
    /// this short, those waits overlap.
    #[inline]
    pub fn fetch(&self, slots: impl IntoIterator<Item = u32>) {
        black_box(slots.into_iter().filter_map(|slot| self.place(slot)).fold(0, |all, it| all ^ it.id.bits()));
    }

    pub fn insert(&mut self, instance: &Instance) -> Result<InstanceId> {
        let id = self.appearances.insert(Appearance::of(instance))?;
        self.places.insert(Place::of(id, instance));
        self.note_scale(&instance.transform);
        self.put_values(id.slot(), Values::of(instance));
        self.journal.reserve(self.slot_count());
        self.touch(id);
        Ok(id)
    }

    pub fn remove(&mut self, id: InstanceId) -> Result<()> {
        self.appearances.remove(id)?;
        self.places.remove(id.slot());
        self.touch(id);
        Ok(())
    }

    /// Has renderers take the whole of an instance again.
    pub fn touch(&mut self, id: InstanceId) {
        if let Some(place) = self.places.get_mut(id.slot()) {
            place.last_change = self.journal.end() as u32;
        }
        self.journal.record(Change::anything(id.slot()));
    }

    /// Applies `change`, which must leave the instance valid.
    #[inline]
    pub fn edit(&mut self, id: InstanceId, change: impl FnOnce(&mut Instance)) -> Result<()> {
        let mut instance = self.get(id)?;
        let (appearance, mobility) = (self.appearances.get_mut(id)?, instance.mobility);
        change(&mut instance);
        if *appearance == Appearance::of(&instance) && mobility == instance.mobility {
            self.move_all(&[id], &[instance.transform]);
        } else {
            *appearance = Appearance::of(&instance);
            self.places.replace(Place::of(id, &instance));
            self.note_scale(&instance.transform);
            self.touch(id);
        }
        self.edit_values(id, |values| *values = Values::of(&instance));
        Ok(())
    }

    #[inline(always)]
    fn note_scale(&mut self, transform: &[f32; 16]) {
        let scale = squared_scale(transform);
        if scale > self.largest_squared_scale {
            self.largest_squared_scale = scale;
        }
    }

    /// Gives instances that are in the scene finite transforms.
    #[inline]
    pub fn move_all(&mut self, ids: &[InstanceId], transforms: &[[f32; 16]]) {
        let mut next = 0;
        for (id, transform) in ids.iter().zip(transforms) {
            let index = self.places.find(*id, next).expect("it is in the scene");
            let (place, rows) = (self.places.at_mut(index), top_rows(transform));
            next = index + 1;
            // No early exit, so that it is compared with SIMD.
            if place.transform.iter().zip(rows).fold(false, |differs, (old, new)| differs | (*old != new)) {
                (place.transform, place.last_change) = (rows, self.journal.end() as u32);
                let change = if place.mobility == Mobility::Dynamic { Change::moved } else { Change::anything };
                self.journal.record(change(id.slot()));
                self.note_scale(transform);
            }
        }
    }
}
