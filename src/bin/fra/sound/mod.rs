//! A game's sound: effects in space, music, and their volumes.

mod mixer;
mod output;
#[cfg(target_os = "linux")]
mod pulse;

pub use mixer::{Bus, Mixer, Playing, VoiceId};
