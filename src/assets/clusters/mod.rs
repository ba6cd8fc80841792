//! Cuts a mesh into clusters of triangles, at every level of detail.

mod clustered;
mod cutting;
mod grouping;
mod hierarchy;
mod pieces;
mod simplify;
mod storing;
mod triangles;

pub(crate) use self::clustered::{Clustered, RayLevel};
pub(crate) use self::storing::key_of;

#[cfg(test)]
mod tests;
