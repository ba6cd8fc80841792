//! What features record a frame through.
//!
//! Passes run in the order in which they are written. Each declares what it uses, which gives it the ids and addresses
//! for its shader, and the barriers follow from that. The graph also lends what a frame works in, keeps histories,
//! times stages and reads back.

mod history;
mod pool;
mod read_back;
mod recorder;

pub(crate) use history::History;
pub(crate) use read_back::{Results, read_image};
pub(crate) use recorder::{FRAMES_IN_FLIGHT, Graph, Recorder};

#[cfg(test)]
mod tests;
