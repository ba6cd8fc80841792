//! Bad arguments, failing drivers, calls in any order, and what is left afterwards.

mod bad_arguments;
mod cases;
mod declarations;
mod injected;
mod lifetimes;
mod random;

use std::path::Path;

use image::{ImageFormat, Rgb, Rgb32FImage};
use serde_json::json;

use crate::gltf::file::{F32, File, encode, plain_png};
use crate::support::native::{Linkage, NativeProgram, in_checkout};

/// A small textured square with one of everything that a model can have.
fn model() -> File {
    let mut file = File::square(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    file.texture(&plain_png([90, 200, 90, 255]));
    let offsets = file.accessor(F32, &[[0.0f32, 0.0, 0.1]; 4]);
    file.primitive()["targets"] = json!([{"POSITION": offsets}, {"POSITION": offsets}]);
    file.skin(&[[0.0; 3]; 4], [0.25; 4]);
    file.clip(1, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [0.5, 0.0, 0.0]]);
    file.set("nodes/1/name", json!("joint"));
    let eye = file.push("nodes", json!({"camera": 0, "translation": [0, 0, 3], "extras": {"fra_area_light": {}}}));
    let limb =
        [json!({"children": [eye + 2]}), json!({"children": [eye + 3]}), json!({})].map(|it| file.push("nodes", it));
    file.json["scenes"][0]["nodes"].as_array_mut().unwrap().extend([eye.into(), limb[0].into()]);
    file.set("cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]));
    file.set("extensionsUsed", json!(["KHR_mesh_quantization", "EXT_gives_a_warning"]));
    file.set("extensions/KHR_materials_variants/variants", json!([{"name": "text"}]));
    file.set("extensionsRequired", json!(["KHR_mesh_quantization"]));
    file
}

fn sky() -> Vec<u8> {
    encode(Rgb32FImage::from_fn(8, 4, |_, y| Rgb([0.2, 0.3, 1.0 - y as f32 / 4.0])), ImageFormat::Hdr)
}

const STAGE: &str = concat!(env!("OUT_DIR"), "/stages/1.0/affine.spv");

/// A program on `tests/native/faults/world.h`, with the files that it loads.
fn build(source: impl AsRef<Path>, extra: &[&str]) -> NativeProgram {
    let program = NativeProgram::build(source, Linkage::Shared, extra);
    let files = [
        ("font.ttf", std::fs::read(in_checkout("tests/fonts/bars.ttf")).unwrap()),
        ("table.cube", b"LUT_1D_SIZE 2\n0 0 0\n1 1 1".to_vec()),
        ("model.glb", model().glb()),
        ("picture.png", plain_png([255, 200, 150, 255])),
        ("shader.glsl", b"void surface(inout Surface it) {}".to_vec()),
        ("sky.hdr", sky()),
        ("stage.spv", std::fs::read(STAGE).unwrap()),
    ];
    for (name, bytes) in files {
        std::fs::write(program.folder().join(name), bytes).unwrap();
    }
    program
}
