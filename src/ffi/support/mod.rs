//! What every export needs: the panic guard, and checked views of the caller's pointers.

mod arguments;
mod descriptor;
mod guard;
mod messages;
mod owner;

pub(super) use arguments::*;
pub(super) use descriptor::*;
pub(super) use guard::*;
pub(super) use messages::*;
pub(super) use owner::*;
