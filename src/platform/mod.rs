//! Windows and their input.

pub(crate) mod api {}
