//! Rigid bodies, triggers and characters, which rapier moves at a fixed step.

mod actor;
mod contacts;
mod driven;
mod scenery;
mod shapes;
mod simulation;

pub use contacts::Event;
pub use shapes::plain as plain_shape;
pub use simulation::Physics;
