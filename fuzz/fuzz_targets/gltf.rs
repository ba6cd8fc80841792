//! Loads any bytes as a model. Whatever loads must also upload, be placed and play.
//!
//! An input is a .glb, or JSON followed by a NUL and a binary chunk, which has no lengths to keep right.
#![no_main]

use std::sync::LazyLock;

use fra::glam::{Mat4, Vec3};
use fra::{Engine, EngineOptions, LoadOptions, Model, Scene};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(&EngineOptions::default()).unwrap());

const NUMBERS: &str = "0 1 2 3 4 5 6 7 8 12 16 255 256 65535 65536 4294967295 9223372036854775807 \
    -1 0.5 1e-30 1e19 3e38 -3e38 5120 5121 5122 5123 5125 5126";

fn as_file(input: &[u8]) -> Vec<u8> {
    let Some(end) = input.iter().position(|byte| *byte == 0).filter(|_| !input.starts_with(b"glTF")) else {
        return input.to_vec();
    };
    let (json, binary) = (&input[..end], &input[end + 1..]);
    let [total, json_len, binary_len] = [input.len() + 27, end, binary.len()].map(|len| (len as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &total[..], &json_len, b"JSON", json, &binary_len, b"BIN\0", binary].concat()
}

fn exercise(model: &Model) {
    model.facts();
    model.bounds();
    let scene = Scene::new();
    let mut placement = model.place(&ENGINE, &scene, Mat4::IDENTITY).unwrap();
    assert_eq!(scene.len(), model.facts().mesh_instances);
    for clip in 0..model.clips().len().min(4) {
        placement.cross_fade(clip, clip % 2 == 0, 0.5).unwrap();
        placement.update(0.3).unwrap();
    }
    for node in 0..model.nodes().len().min(4) {
        placement.set_node_transform(node, Mat4::from_scale(Vec3::NEG_ONE)).unwrap();
        placement.set_node_visible(node, false).unwrap();
    }
    assert_eq!((placement.lights().count(), placement.cameras().count()), (model.lights().len(), model.cameras().len()));
    for id in placement.instances() {
        assert!(scene.get(*id).unwrap().transform.iter().all(|value| value.is_finite()));
        assert!(placement.node_instances(placement.node_of(*id).unwrap()).unwrap().contains(id));
    }
    placement.remove();
    assert!(scene.is_empty());
}

fuzz_target!(
    // The fuzzer's hook aborts even on a decoder's panic that Fra turns into an error. One that gets out still does.
    init: drop(std::panic::take_hook()),
    |input: &[u8]| {
        let options = LoadOptions { threads: 1, max_bytes: 4 << 20, ..Default::default() };
        if let Ok(model) = Model::from_memory("input", &as_file(input), &options) {
            exercise(&model);
        }
    }
);

// Most changes to bytes only break the JSON's syntax. So a third of the mutations swap one of its numbers,
// and a third change the binary chunk in place.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let (kind, choice) = (seed % 3, seed as usize / 3);
    let json_len = data[..size].iter().position(|byte| *byte == 0).unwrap_or(size);
    let starts: Vec<_> = (1..json_len).filter(|at| b":[,".contains(&data[at - 1]) && data[*at].is_ascii_digit()).collect();
    if kind == 0 && !starts.is_empty() {
        let numbers: Vec<_> = NUMBERS.split(' ').collect();
        let (start, number) = (starts[choice / numbers.len() % starts.len()], numbers[choice % numbers.len()]);
        let end = (start..json_len).find(|at| b",]}".contains(&data[*at])).unwrap_or(json_len);
        let changed = [&data[..start], number.as_bytes(), &data[end..size]].concat();
        let len = changed.len().min(max_size);
        data[..len].copy_from_slice(&changed[..len]);
        len
    } else if kind == 1 && json_len + 1 < size && size <= max_size {
        let len = size - json_len - 1;
        fuzzer_mutate(&mut data[json_len + 1..size], len, len);
        size
    } else {
        fuzzer_mutate(data, size, max_size)
    }
});
