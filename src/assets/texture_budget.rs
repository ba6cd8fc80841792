//! Keeps an engine's textures within their budget, by dropping the finest levels of those that are least seen.

use super::engine::Engine;
use super::pools::Pools;
use super::texture::Texture;
use crate::error::{Result, Status};
use crate::id::TextureId;

/// No more is sent for one frame, unless a single texture is larger.
const FRAME_BYTES: u64 = 32 << 20;
/// What a texture counts as that is not seen. So its coarse levels outlast the finest of one that is barely seen.
const UNSEEN_PIXELS: f32 = 64.0;
/// A level that is there is worth so much more than one that is not, or two might take turns.
const FOR_STAYING: f32 = 2.0;

/// The textures that should lack another number of levels, those that shrink first.
fn changes(pools: &Pools) -> Vec<(TextureId, Texture, u32)> {
    let textures: Vec<_> = pools.textures().iter().collect();
    let mut levels = Vec::new();
    for (index, (_, texture)) in textures.iter().enumerate() {
        let pixels = texture.take_seen() as f32 + UNSEEN_PIXELS;
        for level in 0..texture.droppable() {
            let worth =
                pixels / texture.bytes_from(level) as f32 * if level >= texture.dropped { FOR_STAYING } else { 1.0 };
            levels.push((worth, index));
        }
    }
    levels.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (residency, mut dropped) = (pools.residency, vec![0; textures.len()]);
    let mut bytes = residency.bytes + residency.dropped_bytes;
    for (_, index) in levels {
        if bytes <= residency.budget {
            break;
        }
        bytes -= textures[index].1.bytes_from(dropped[index]) - textures[index].1.bytes_from(dropped[index] + 1);
        dropped[index] += 1;
    }
    let changed = textures.into_iter().zip(dropped).filter(|((_, texture), dropped)| texture.dropped != *dropped);
    let mut changes: Vec<_> = changed.map(|((id, texture), dropped)| (id, texture.clone(), dropped)).collect();
    changes.sort_by_key(|(_, texture, dropped)| *dropped < texture.dropped);
    changes
}

impl Engine {
    /// Drops levels and brings others back, by what frames have seen. No lock must be held.
    pub(crate) fn balance_textures(&self) -> Result<()> {
        let (changes, mut sent) = (changes(&self.pools()), 0);
        for (id, texture, dropped) in changes {
            if sent >= FRAME_BYTES {
                break;
            }
            sent += texture.bytes_from(dropped);
            match texture.without(self.gpu(), dropped).and_then(|new| self.pools().replace_texture(self.gpu(), id, new))
            {
                // It stays as it is, and another thread may have destroyed it meanwhile.
                Err(error) if matches!(error.status(), Status::OutOfMemory | Status::InvalidId) => {}
                other => other?,
            }
        }
        Ok(())
    }
}
