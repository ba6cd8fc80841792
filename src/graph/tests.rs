use std::sync::Arc;

use glam::UVec2;

use super::*;
use crate::error::Result;
use crate::gpu::{Format, Gpu, GpuOptions, ImageDesc, ImageUsage};

struct Rig {
    recorder: Recorder,
    frames: u64,
    gpu: Gpu,
}

impl Rig {
    fn new() -> Self {
        let options =
            GpuOptions { device: None, validation: true, ray_tracing: false, anisotropy: 1, cache_folder: None };
        let gpu = Gpu::new(&options).unwrap();
        Self { recorder: Recorder::new(&gpu).unwrap(), frames: 0, gpu }
    }

    /// Returns what the frame read back, with the notes.
    fn frame(&mut self, record: impl FnOnce(&mut Graph) -> Result<()>) -> Vec<(u32, u32)> {
        self.frames += 1;
        self.recorder.record(&self.gpu, self.frames, record).unwrap();
        self.gpu.wait_idle().unwrap();
        assert_eq!(self.gpu.validation_errors(), 0);
        let finished = self.recorder.take_finished().unwrap().unwrap();
        finished.results.of::<u32, u32>().map(|(note, words)| (note, words[0])).collect()
    }
}

fn floats(side: u32) -> ImageDesc {
    ImageDesc::new(UVec2::splat(side), Format::R32_SFLOAT, ImageUsage::Storage)
}

#[test]
fn what_is_held_keeps_its_contents_and_what_is_dropped_gives_up_its_memory() {
    let mut rig = Rig::new();
    let before = rig.gpu.memory_bytes();
    let read = rig.frame(|graph| {
        let held = graph.buffer("held", 16 << 20)?;
        graph.fill(&held, 7);
        for word in 0..8 {
            let image = graph.image("passing", floats(2048))?;
            graph.clear(&image, [1.0; 4]);
            drop(image);
            let buffer = graph.buffer("passing", 12 << 20)?;
            graph.fill(&buffer, word);
            graph.read_back(&buffer, 4, word)?;
        }
        graph.read_back(&held, 4, 8u32)
    });
    assert_eq!(read, (0..8).map(|word| (word, word)).chain([(8, 7)]).collect::<Vec<_>>());
    // Apart they would take 240 MiB.
    assert!(rig.gpu.memory_bytes() - before < 64 << 20);
}

#[test]
fn a_history_holds_only_from_one_step_to_the_next() {
    let (mut rig, mut history, mut written) = (Rig::new(), History::default(), None);
    for (step, side, holds) in [(1, 4, false), (2, 4, true), (3, 4, true), (5, 4, false), (6, 8, true), (7, 8, true)] {
        rig.frame(|graph| {
            graph.begin_view(&0u32, step)?;
            let (last, next) = history.advance(graph, "history", floats(side))?;
            assert_eq!(last.as_ref().map(Arc::as_ptr), written.filter(|_| holds), "in step {step}");
            assert_ne!(Some(Arc::as_ptr(&next)), written.filter(|_| holds));
            written = Some(Arc::as_ptr(&next));
            Ok(())
        });
    }
}

#[test]
fn an_image_may_have_three_dimensions() {
    let (mut rig, mut volume) = (Rig::new(), None);
    rig.frame(|graph| {
        let image = graph.image("volume", ImageDesc { depth: 5, ..floats(4) })?;
        graph.clear(volume.insert(image), [0.5; 4]);
        Ok(())
    });
    assert_eq!(read_image(&rig.gpu, &volume.unwrap(), <[f32]>::to_vec).unwrap(), [0.5; 80]);
}

#[test]
fn a_frame_of_unknown_length_goes_in_pieces_that_keep_their_order() {
    let mut rig = Rig::new();
    let read = rig.frame(|graph| {
        let buffer = graph.buffer("word", 4)?;
        for word in 0..40 {
            graph.fill(&buffer, word);
            graph.read_back(&buffer, 4, word)?;
        }
        assert!(graph.piece_count() >= 10);
        Ok(())
    });
    assert_eq!(read, (0..40).map(|word| (word, word)).collect::<Vec<_>>());
}
