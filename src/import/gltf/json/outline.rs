//! The lengths of a file's lists, which its indices are checked against. Finding them checks the syntax too.

use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::rules::LISTS;

pub(super) type Lengths = [usize; LISTS.len()];

pub(super) fn lengths(json: &str) -> serde_json::Result<Lengths> {
    let root: Outline<Outline<Outline<Outline<IgnoredAny>>>> = serde_json::from_str(json)?;
    let len = |path: &[&str]| match path {
        [key] => root.get(key).map(Outline::len),
        [first, second, third] => root.get(first)?.get(second)?.get(third).map(Outline::len),
        _ => unreachable!("a list is in the root or in one of its extensions"),
    };
    Ok(LISTS.map(|path| len(path).unwrap_or(0)))
}

/// Any value, without what its arrays hold.
enum Outline<T> {
    Array(usize),
    Object(HashMap<String, T>),
    Other,
}

impl<T> Outline<T> {
    fn get(&self, key: &str) -> Option<&T> {
        if let Self::Object(members) = self { members.get(key) } else { None }
    }

    fn len(&self) -> usize {
        if let Self::Array(len) = self { *len } else { 0 }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Outline<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Outliner(PhantomData))
    }
}

struct Outliner<T>(PhantomData<T>);

macro_rules! others {
    ($($visit:ident($($value:ty)?)),+) => {
        $(fn $visit<E>(self $(, _: $value)?) -> Result<Self::Value, E> {
            Ok(Outline::Other)
        })+
    };
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Outliner<T> {
    type Value = Outline<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::<IgnoredAny>::deserialize(SeqAccessDeserializer::new(items)).map(|items| Outline::Array(items.len()))
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
        HashMap::deserialize(MapAccessDeserializer::new(members)).map(Outline::Object)
    }

    others!(visit_unit(), visit_bool(bool), visit_u64(u64), visit_i64(i64), visit_f64(f64), visit_str(&str));
}
