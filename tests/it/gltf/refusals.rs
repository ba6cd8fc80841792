//! Files that cannot be drawn are refused, with their name and the cause.

use fra::Status::{InvalidData, Limit, Unsupported};
use fra::limits::{MAX_MORPH_TARGETS, MAX_NODE_DEPTH, MAX_TEXTURE_SIZE};
use fra::{LoadOptions, Model};
use image::{GrayImage, ImageFormat};
use serde_json::{Value, json};

use super::file::*;

/// A valid file that has one of everything.
fn everything() -> File {
    let mut file = File::square(json!({"normalTexture": {"index": 0}}));
    file.texture(&plain_png([255; 4]));
    file.skin(&[[0.0; 3]; 2], [0.5, 0.5, 0.0, 0.0]);
    file.clip(1, "scale", "LINEAR", &[0.0, 1.0], &[[1.0; 3]; 2]);
    file.load();
    file
}

#[test]
fn what_is_not_gltf_2_is_told_apart() {
    assert_refused(b"", InvalidData, "it is empty");
    assert_refused(b"version 1\noid sha256:0", InvalidData, "it starts with `version 1");
    assert_refused(b"\xff\xfe{\0}\0", InvalidData, "UTF-8");
    assert_refused(b"{}", InvalidData, "missing field `asset`");
    assert_refused(br#"{"meshes":{"a":{}},"asset":{"version":"1.0"}}"#, Unsupported, "it is glTF 1.0");
    assert_refused(br#"{"asset":{"version":"2.1","minVersion":"2.1"}}"#, Unsupported, "it needs glTF 2.1");
    assert_refused(b"glTF\x01\0\0\0\x0c\0\0\0", Unsupported, "version 1");
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let (binary, text) = (everything().glb(), File::triangle().embedded());
    (4..binary.len()).for_each(|len| assert_refused(&binary[..len], InvalidData, "truncated"));
    (1..text.len()).for_each(|len| assert_refused(&text.as_bytes()[..len], InvalidData, "truncated"));
}

#[test]
fn a_required_extension_is_refused_by_name_and_an_optional_one_is_a_warning() {
    let mut file = File::triangle();
    assert_warns(&file.set("extensionsUsed", json!(["KHR_materials_sheen"])).load(), "KHR_materials_sheen");
    file.set("extensionsRequired", json!(["KHR_materials_sheen"])).assert_refused(Unsupported, "KHR_materials_sheen");
}

#[test]
fn every_index_is_checked() {
    for (path, kind) in [
        ("scene", "scene"),
        ("scenes/0/nodes/0", "node"),
        ("nodes/0/mesh", "mesh"),
        ("nodes/0/skin", "skin"),
        ("nodes/0/camera", "camera"),
        ("nodes/0/extensions/KHR_lights_punctual/light", "light"),
        ("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "accessor"),
        ("meshes/0/primitives/0/material", "material"),
        ("meshes/0/primitives/0/indices", "accessor"),
        ("meshes/0/primitives/0/attributes/POSITION", "accessor"),
        ("meshes/0/primitives/0/attributes/NORMAL", "accessor"),
        ("accessors/0/bufferView", "buffer view"),
        ("bufferViews/0/buffer", "buffer"),
        ("materials/0/normalTexture/index", "texture"),
        ("textures/0/source", "image"),
        ("textures/0/sampler", "sampler"),
        ("images/0/bufferView", "buffer view"),
        ("skins/0/joints/0", "joint node"),
        ("skins/0/inverseBindMatrices", "accessor"),
        ("animations/0/channels/0/sampler", "sampler"),
        ("animations/0/channels/0/target/node", "node"),
        ("animations/0/samplers/0/input", "accessor"),
    ] {
        everything().set(path, json!(99)).assert_refused(InvalidData, &format!("{kind} index 99 is out of range"));
        everything().set(path, json!(-1)).assert_refused(InvalidData, "a whole number in the range");
    }
    everything().set("nodes/0/mesh", json!(1e30)).assert_refused(InvalidData, "floating point `1e");
    everything().set("nodes/0/children", json!([99])).assert_refused(InvalidData, "child node index 99");
    let mut file = File::triangle();
    file.indices(&[0, 1, 3]);
    file.assert_refused(InvalidData, "mesh 0, primitive 0: index 3 is out of range: there are 3 vertices");
}

#[test]
fn data_that_does_not_fit_together_is_refused() {
    for (path, value, cause) in [
        ("buffers/0/byteLength", json!(9999), "the binary chunk is truncated"),
        ("buffers/0/uri", json!("data:;base64,AAAA"), "is truncated: it has 3 of"),
        ("buffers/0/uri", json!("data:;base64,!"), "base64"),
        ("bufferViews/0/byteLength", json!(9999), "buffer view 0: 9999 bytes from 0 are out of range"),
        ("bufferViews/0/byteOffset", json!(i64::MAX), "out of range"),
        ("bufferViews/0/byteStride", json!(4), "overlap"),
        ("bufferViews/0/byteStride", json!(i64::MAX), "out of range"),
        ("accessors/0/byteOffset", json!(4), "accessor 0: 48 bytes from 4 are out of range"),
        ("accessors/0/type", json!("VEC2"), "have 2 components, and need 3"),
        ("accessors/0/componentType", json!(5124), "componentType 5124"),
        ("accessors/1/count", json!(3), "TEXCOORD_0: it has 3 elements for 4 vertices"),
        ("accessors/2/componentType", json!(I16), "unsigned"),
        ("meshes/0/primitives/0/mode", json!(7), "mode 7"),
        ("skins/0/joints", json!([1]), "joint index 1 is out of range"),
        ("animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "its 2 keys need 6"),
    ] {
        everything().set(path, value).assert_refused(InvalidData, cause);
    }
    assert_refused(File::triangle().json.to_string().as_bytes(), InvalidData, "buffer 0: its data is missing");

    let mut file = File::triangle();
    let view = file.view(&[3u8]);
    let sparse = json!({"count": 1, "indices": {"bufferView": view, "componentType": U8}, "values": {"bufferView": 0}});
    file.set("accessors/0/sparse", sparse).assert_refused(InvalidData, "sparse: index 3 is out of range");

    let mut file = File::triangle();
    file.clip(0, "scale", "STEP", &[1.0, 0.0], &[[1.0; 3]; 2]);
    file.assert_refused(InvalidData, "run backwards");
}

#[test]
fn nodes_must_form_trees() {
    for (nodes, cause) in [
        (json!([{"children": [0], "name": "Loop"}]), "node 0 \"Loop\" is its own ancestor"),
        (json!([{"children": [1]}, {"children": [0]}]), "cycle"),
        (json!([{}, {"children": [2]}, {"children": [1]}]), "cycle"),
        (json!([{"children": [1]}, {"children": [2]}, {"children": [1]}]), "cycle"),
        (json!([{"children": [1, 2]}, {"children": [2]}, {}]), "two parents"),
    ] {
        File::triangle().set("nodes", nodes).assert_refused(InvalidData, cause);
    }
}

#[test]
fn numbers_must_be_finite() {
    let text = File::triangle().set("nodes/0/translation", json!([0, 777, 0])).json.to_string();
    for number in ["NaN", "-Infinity", "null", "1e999", "1e39"] {
        let file = glb(text.replace("777", number).as_bytes(), &File::triangle().binary);
        assert_refused(&file, InvalidData, "translation");
    }
    let huge = json!([{"children": [1], "scale": [1e30, 1, 1]}, {"mesh": 0, "scale": [1e30, 1, 1]}]);
    File::triangle()
        .set("nodes", huge)
        .assert_refused(InvalidData, "node 1: its transform in the scene is NaN or infinite");
    File::with_positions(&[[f32::NAN; 3]; 3]).assert_refused(InvalidData, "POSITION has a number that is NaN");
    let mut file = File::triangle();
    file.clip(0, "scale", "STEP", &[0.0], &[[f32::INFINITY; 3]]);
    file.assert_refused(InvalidData, "output: accessor 2 has a number that is NaN or infinite");
}

#[test]
fn nesting_is_taken_up_to_its_limit() {
    let chain = |depth: usize| -> Value {
        (1..depth).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]).collect()
    };
    assert_eq!(File::triangle().set("nodes", chain(MAX_NODE_DEPTH)).place().0.len(), 1);
    File::triangle().set("nodes", chain(MAX_NODE_DEPTH + 1)).assert_refused(Limit, "depth limit of 4096");
}

#[test]
fn what_a_small_file_claims_is_checked_before_it_is_allocated() {
    let zeros = |count: u64| json!({"componentType": F32, "type": "VEC3", "count": count});
    File::triangle().set("accessors/0", zeros(1 << 40)).assert_refused(Limit, "elements, over the limit");
    File::triangle().set("accessors/0", zeros(100 << 20)).assert_refused(Limit, "vertices are over the limit");
    File::triangle().set("accessors/0/count", json!(1 << 20)).assert_refused(InvalidData, "out of range");

    let mut file = File::triangle();
    for _ in 0..100 {
        let positions = file.push("accessors", zeros(1 << 20));
        file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
    }
    file.assert_refused(Limit, "over its limit for a file this small");

    let mut file = File::triangle();
    let scales = file.push("accessors", zeros(9 << 20));
    file.set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", json!(scales))
        .assert_refused(Limit, "instances are over");

    let targets = vec![json!({"POSITION": 0}); MAX_MORPH_TARGETS + 1];
    File::triangle()
        .set("meshes/0/primitives/0/targets", json!(targets))
        .assert_refused(Limit, "over the limit of 1024");

    let mut file = File::square(json!({"normalTexture": {"index": 0}}));
    file.texture(&encode(GrayImage::new(MAX_TEXTURE_SIZE + 1, 1), ImageFormat::Png));
    file.assert_refused(Limit, "image 0: the picture is 16385x1 pixels");
}

#[test]
fn a_file_over_the_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(fra::limits::MAX_FILE_BYTES + 1).unwrap();
    assert_eq!(Model::load(file.path(), &LoadOptions::default()).unwrap_err().status(), Limit);
    let small = LoadOptions { max_bytes: 100, ..Default::default() };
    assert_eq!(Model::from_memory("test", &File::triangle().glb(), &small).unwrap_err().status(), Limit);

    let mut file = File::square(json!({"normalTexture": {"index": 0}}));
    file.texture(&encode(GrayImage::new(512, 512), ImageFormat::Png));
    let error = Model::from_memory("test", &file.glb(), &LoadOptions { max_bytes: 1 << 20, ..small }).unwrap_err();
    assert!(error.status() == Limit && error.to_string().contains("image 0: its pixels"), "{error}");
}
