//! Where processed meshes and textures are kept: the user's cache, and a cooked file beside a model.
//!
//! An entry is named by a hash of all that it was made from, so a stale one is never found, and it ends in a checksum.

mod cache;
mod cooked;
mod entry;

pub(crate) use self::cache::Cache;
pub(crate) use self::cooked::Cooked;
pub(crate) use self::entry::{Key, Reader, Writer};
