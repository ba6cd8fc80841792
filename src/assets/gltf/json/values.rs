//! Indices, counts and lists that check themselves as they are parsed.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Unexpected, Visitor};

use crate::assets::growth;
use crate::error::{Result, ensure};
use crate::limits::MAX_MODEL_PARTS;

/// How the error for a list over its limit starts.
pub(crate) const TOO_LONG: &str = "a list is over the limit";

/// A whole number. JSON may spell one as `2.0` or `2e3`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Count(pub usize);

/// A reference to an entry of one of the file's lists, which may not exist.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Index(pub u32);

impl Index {
    /// The index, if a list of `len` entries has it.
    pub(crate) fn below(self, kind: &str, len: usize) -> Result<usize> {
        let index = self.0 as usize;
        ensure!(index < len, InvalidData, "{kind} index {index} is out of range: the file has {len}");
        Ok(index)
    }

    pub(crate) fn of<'a, T>(self, kind: &str, list: &'a [T]) -> Result<&'a T> {
        self.below(kind, list.len()).map(|index| &list[index])
    }
}

/// Takes whole numbers up to a bound.
struct Whole(u64);

impl Visitor<'_> for Whole {
    type Value = u64;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a whole number in the range 0 to {}", self.0)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<u64, E> {
        if value <= self.0 { Ok(value) } else { Err(E::invalid_value(Unexpected::Unsigned(value), &self)) }
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<u64, E> {
        let whole = (0.0..u64::MAX as f64).contains(&value) && value.fract() == 0.0;
        if whole { self.visit_u64(value as u64) } else { Err(E::invalid_value(Unexpected::Float(value), &self)) }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u64(Whole(isize::MAX as u64)).map(|value| Self(value as usize))
    }
}

impl<'de> Deserialize<'de> for Index {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_u64(Whole(u32::MAX.into())).map(|value| Self(value as u32))
    }
}

/// An array that is refused as soon as it passes `MOST` entries. `null` is an empty one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct List<T, const MOST: usize = MAX_MODEL_PARTS>(pub Vec<T>);

impl<T, const MOST: usize> Default for List<T, MOST> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const MOST: usize> Deref for List<T, MOST> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for List<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Entries(MOST, PhantomData)).map(Self)
    }
}

const LONG_LIST: usize = 4096;

struct Entries<T>(usize, PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Vec<T>, E> {
        Ok(Vec::new())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(entry) = entries.next_element()? {
            if list.len() == self.0 {
                return Err(de::Error::custom(format_args!("{TOO_LONG} of {} entries", self.0)));
            }
            // A long list has reached this thread's own arena, and grows faster in place.
            if list.len() <= LONG_LIST {
                growth::reserve(&mut list, 1);
            }
            list.push(entry);
        }
        Ok(list)
    }
}
