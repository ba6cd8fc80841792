//! Generational ids, and the table that hands them out.
//!
//! An id has 53 bits, so that a double holds it: from the top, kind (5), owner (7), generation (17)
//! and slot (24).

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::UVec2;
use safer_ffi::derive_ReprC;

use crate::error::{Error, Result, ensure, error};

const SLOT_BITS: u32 = 24;
const GENERATION_BITS: u32 = 17;
const OWNER_BITS: u32 = 7;
const GENERATION_MASK: u32 = (1 << GENERATION_BITS) - 1;
const OWNER_MASK: u32 = (1 << OWNER_BITS) - 1;
const KIND_SHIFT: u32 = SLOT_BITS + GENERATION_BITS + OWNER_BITS;
const KIND_NAMES: [&str; 13] = [
    "",
    "mesh",
    "texture",
    "material",
    "instance",
    "light",
    "occluder",
    "view",
    "shader",
    "decal",
    "emitter",
    "fog volume",
    "font",
];

static OWNERS: AtomicU32 = AtomicU32::new(0);

/// A mesh in an engine's pool, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MeshId(u64);

/// A texture in an engine's pool, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureId(u64);

/// A material in an engine's pool, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialId(u64);

/// An instance in a scene, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::NoUninit)]
pub struct InstanceId(u64);

/// A light in a renderer, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LightId(u64);

/// A view of a renderer, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ViewId(u64);

/// A material shader in an engine's pool, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderId(u64);

/// A decal in a renderer, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DecalId(u64);

/// An emitter of particles in a renderer, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EmitterId(u64);

/// A volume of fog in a renderer, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FogVolumeId(u64);

/// A font in an engine's pool, or 0 for none.
#[derive_ReprC]
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FontId(u64);

pub(crate) trait Id: Copy {
    const KIND: u64;

    fn bits(self) -> u64;

    fn with_bits(bits: u64) -> Self;

    /// Its bits as shaders hold them.
    fn words(self) -> UVec2 {
        UVec2::from_array(bytemuck::cast(self.bits()))
    }

    fn slot(self) -> u32 {
        self.bits() as u32 & ((1 << SLOT_BITS) - 1)
    }

    /// All that can be checked without the id's owner.
    fn check_kind(self) -> Result<()> {
        let (bits, name) = (self.bits(), KIND_NAMES[Self::KIND as usize]);
        ensure!(bits != 0, InvalidId, "the {name} id is 0");
        match bits >> KIND_SHIFT {
            kind if kind == Self::KIND => Ok(()),
            kind @ 1.. if kind < KIND_NAMES.len() as u64 => {
                Err(error!(InvalidId, "{name} id {bits} is of another kind: {}", KIND_NAMES[kind as usize]))
            }
            _ => Err(error!(InvalidId, "{name} id {bits} is not an id that Fra made")),
        }
    }
}

macro_rules! id_kinds {
    ($($name:ident = $kind:literal),+) => {$(
        impl Id for $name {
            const KIND: u64 = $kind;

            fn bits(self) -> u64 {
                self.0
            }

            fn with_bits(bits: u64) -> Self {
                Self(bits)
            }
        }

        impl $name {
            /// Whether this is the id that stands for nothing, which is also the default.
            pub fn is_none(self) -> bool {
                self.0 == 0
            }

            /// The id as the integer that C and Lua see.
            pub fn to_bits(self) -> u64 {
                self.0
            }

            /// The id with this integer. It is checked where it is used.
            pub fn from_bits(bits: u64) -> Self {
                Self(bits)
            }
        }
    )+};
}

id_kinds!(
    MeshId = 1,
    TextureId = 2,
    MaterialId = 3,
    InstanceId = 4,
    LightId = 5,
    ViewId = 7,
    ShaderId = 8,
    DecalId = 9,
    EmitterId = 10,
    FogVolumeId = 11,
    FontId = 12
);

struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

/// Values that keep their slot for life, so that a slot can index an array on the GPU.
pub(crate) struct Table<I, T> {
    owner: u32,
    first_generation: u32,
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    len: usize,
    kind: PhantomData<I>,
}

impl<I: Id, T> Default for Table<I, T> {
    fn default() -> Self {
        let serial = OWNERS.fetch_add(1, Ordering::Relaxed);
        // Tables that share their owner bits start far apart in their generations.
        let first_generation = (serial >> OWNER_BITS).wrapping_mul(0x1_3c6f) & GENERATION_MASK;
        Self {
            owner: serial & OWNER_MASK,
            first_generation,
            slots: Vec::new(),
            free: Vec::new(),
            len: 0,
            kind: PhantomData,
        }
    }
}

impl<I: Id, T> Table<I, T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest slot that was ever used.
    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn insert(&mut self, value: T) -> Result<I> {
        let slot = match self.free.pop() {
            Some(slot) => slot,
            None => {
                let name = KIND_NAMES[I::KIND as usize];
                ensure!(self.slots.len() < 1 << SLOT_BITS, Limit, "all {name} ids are in use");
                self.slots.push(Slot { generation: self.first_generation, value: None });
                self.slots.len() as u32 - 1
            }
        };
        self.slots[slot as usize].value = Some(value);
        self.len += 1;
        Ok(self.id(slot))
    }

    pub(crate) fn remove(&mut self, id: I) -> Result<T> {
        self.get(id)?;
        let slot = &mut self.slots[id.slot() as usize];
        slot.generation = (slot.generation + 1) & GENERATION_MASK;
        // A slot that has been through every generation is retired, so no id comes back.
        if slot.generation != self.first_generation {
            self.free.push(id.slot());
        }
        self.len -= 1;
        Ok(slot.value.take().expect("checked above"))
    }

    pub(crate) fn clear(&mut self) {
        for slot in (0..self.slots.len() as u32).rev() {
            if let Some((id, _)) = self.at(slot) {
                self.remove(id).expect("the id is alive");
            }
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: I) -> Result<&T> {
        self.find(id).ok_or_else(|| self.refusal(id))
    }

    #[inline]
    pub(crate) fn find(&self, id: I) -> Option<&T> {
        self.at(id.slot()).filter(|(current, _)| current.bits() == id.bits()).map(|(_, value)| value)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: I) -> Result<&mut T> {
        self.get(id)?;
        Ok(self.slots[id.slot() as usize].value.as_mut().expect("checked above"))
    }

    /// What lives in a slot now.
    #[inline]
    pub(crate) fn at(&self, slot: u32) -> Option<(I, &T)> {
        let value = self.slots.get(slot as usize)?.value.as_ref()?;
        Some((self.id(slot), value))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        (0..self.slots.len() as u32).filter_map(|slot| self.at(slot))
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().filter_map(|slot| slot.value.as_mut())
    }

    /// Whether this table made the id, alive or not.
    pub(crate) fn owns(&self, id: I) -> bool {
        id.bits() >> (SLOT_BITS + GENERATION_BITS) == I::KIND << OWNER_BITS | u64::from(self.owner)
    }

    #[inline]
    fn id(&self, slot: u32) -> I {
        let generation = u64::from(self.slots[slot as usize].generation);
        let owner = u64::from(self.owner) << (SLOT_BITS + GENERATION_BITS);
        I::with_bits(I::KIND << KIND_SHIFT | owner | generation << SLOT_BITS | u64::from(slot))
    }

    #[cold]
    fn refusal(&self, id: I) -> Error {
        let (bits, name) = (id.bits(), KIND_NAMES[I::KIND as usize]);
        match id.check_kind() {
            Err(error) => error,
            Ok(()) if self.owns(id) => error!(InvalidId, "{name} id {bits} is stale: that {name} is gone"),
            Ok(()) => error!(InvalidId, "{name} id {bits} belongs to another owner"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stale_foreign_and_wrong_kind_ids_are_told_apart() {
        let (mut table, mut other) = (Table::<MeshId, u8>::default(), Table::<MeshId, u8>::default());
        let (first, foreign) = (table.insert(1).unwrap(), other.insert(2).unwrap());
        table.remove(first).unwrap();
        let second = table.insert(3).unwrap();
        assert_eq!((first.slot(), table.get(second).unwrap()), (second.slot(), &3));
        assert!(second.to_bits() < 1 << 53);

        let light = Table::<LightId, u8>::default().insert(0).unwrap();
        let message = |id| table.get(id).unwrap_err().to_string();
        assert!(message(first).contains("stale"));
        assert!(message(foreign).contains("another owner"));
        assert!(message(MeshId(light.0)).contains("another kind"));
        assert!(message(MeshId::default()).contains("is 0"));
    }

    #[test]
    fn an_id_never_comes_back() {
        let mut table = Table::<InstanceId, ()>::default();
        let first = table.insert(()).unwrap();
        let mut id = first;
        for _ in 0..=GENERATION_MASK + 1 {
            table.remove(id).unwrap();
            id = table.insert(()).unwrap();
            assert_ne!(id, first);
        }
    }
}
