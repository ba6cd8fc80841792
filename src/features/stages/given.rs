//! The host's textures and buffers, as one renderer's stage has them on the device.

use std::sync::Arc;

use super::custom::{Given, Shared, StageInput};
use crate::assets::pools::Pools;
use crate::assets::texture::sampler_of;
use crate::error::{Result, ensure, error};
use crate::gpu::{Buffer, Image, Memory};
use crate::graph::Graph;
use crate::shader::{Need, SAMPLERS};

#[derive(Default)]
pub(super) enum Held {
    #[default]
    Nothing,
    /// With its sampler's slot.
    Texture(Arc<Image>, u32),
    /// With the bytes that it has.
    Buffer(Buffer, Arc<[u8]>),
    Image(Arc<str>),
}

/// Brings each binding up to date with what the host has set.
pub(super) fn follow(held: &mut [Held], stage: &Shared, graph: &mut Graph, pools: &Pools) -> Result<()> {
    let parameters = stage.parameters.lock();
    for (binding, (held, given)) in held.iter_mut().zip(&parameters.given).enumerate() {
        let updated = held.follow(given, stage.inputs[binding], stage.code.needs[binding], graph, pools);
        updated.map_err(|error| error.within(format_args!("binding {binding}")))?;
    }
    Ok(())
}

impl Held {
    fn follow(&mut self, given: &Given, input: StageInput, need: Need, graph: &mut Graph, pools: &Pools) -> Result<()> {
        match (given, input) {
            (Given::Texture(map), _) => {
                let texture = pools.textures().get(map.texture)?;
                let [found, wanted] =
                    [texture.kind as usize, need.shape.unwrap_or(texture.kind as usize)].map(|it| SAMPLERS[it].0);
                ensure!(found == wanted, InvalidArgument, "it is a {wanted}, and its texture suits a {found}");
                texture.note_seen(texture.size().element_product());
                *self = Self::Texture(texture.image().clone(), sampler_of(map));
            }
            (Given::Bytes(bytes), _) if matches!(self, Self::Buffer(_, known) if Arc::ptr_eq(known, bytes)) => {}
            (Given::Bytes(bytes), _) => {
                let buffer = Buffer::new(graph.gpu, "a stage's buffer", bytes.len().max(need.bytes), Memory::Device)?;
                graph.fill(&buffer, 0);
                graph.update(&buffer, 0, bytes)?;
                *self = Self::Buffer(buffer, bytes.clone());
            }
            (Given::Image(name), _) => *self = Self::Image(name.clone()),
            (Given::Nothing, StageInput::Texture | StageInput::Buffer | StageInput::Image) => {
                return Err(error!(InvalidState, "its {input:?} has not been set"));
            }
            (Given::Nothing, _) => {}
        }
        Ok(())
    }
}
