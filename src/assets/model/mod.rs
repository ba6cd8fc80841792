//! Loaded glTF files, and their placements in scenes.

pub(crate) mod api {}
