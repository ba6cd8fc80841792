//! What is drawn over the finished picture: billboards and lines in the world, and the 2D overlay.
//!
//! Coming after tone mapping, none of it is smeared by TAA, restarts accumulation or depends on exposure.

mod cell_art;
mod font;
mod glyphs;
mod items;
mod list;
mod pass;
mod sprites;
mod text;
mod world;

pub use items::{Billboard, BillboardAlign, HealthBar, Label, LineStyle, OverlayImage, OverlayVertex, TriangleBatch};
pub use list::DrawList;
pub(crate) use pass::{Overlay, pipelines};
pub use text::{text_cell_size, text_size};
