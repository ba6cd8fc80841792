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
    assert_refused(b"{\"asset\" 2}", InvalidData, "near `{\"asset\" 2}`");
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
    assert_warns(&file.set("extensionsUsed", json!(["VENDOR_materials_fur"])).load(), "VENDOR_materials_fur");
    file.set("extensionsRequired", json!(["VENDOR_materials_fur"])).assert_refused(Unsupported, "VENDOR_materials_fur");
}

#[test]
fn a_model_that_loses_all_its_geometry_is_refused_with_the_cause() {
    let cause = "none of its meshes can be drawn: mesh 0, primitive 0: indices is 99, and out of range";
    everything().set("meshes/0/primitives/0/indices", json!(99)).assert_refused(InvalidData, cause);
    everything().set("accessors/0/count", json!(-1)).assert_refused(InvalidData, "accessor 0: count is -1");
    File::with_positions(&[[f32::NAN; 3]; 3]).assert_refused(InvalidData, "POSITION has a number that is NaN");
    let mut file = File::triangle();
    file.indices(&[0, 1, 3]);
    file.assert_refused(InvalidData, "mesh 0, primitive 0: index 3 is out of range: there are 3 vertices");

    let mut file = File::triangle();
    let view = file.view(&[3u8]);
    let sparse = json!({"count": 1, "indices": {"bufferView": view, "componentType": U8}, "values": {"bufferView": 0}});
    file.set("accessors/0/sparse", sparse).assert_refused(InvalidData, "sparse: index 3 is out of range");
}

#[test]
fn a_buffer_that_is_missing_or_cut_short_is_refused() {
    everything().set("buffers/0/uri", json!("data:;base64,AAAA")).assert_refused(InvalidData, "truncated: it has 3 of");
    everything().set("buffers/0/uri", json!("data:;base64,!")).assert_refused(InvalidData, "base64");
    assert_refused(File::triangle().json.to_string().as_bytes(), InvalidData, "buffer 0: its data is missing");
    let mut file = everything();
    file.binary.truncate(file.binary.len() - 4);
    file.assert_refused(InvalidData, "the binary chunk is truncated");
}

#[test]
fn nodes_must_not_form_cycles() {
    for (nodes, cause) in [
        (json!([{"children": [0], "name": "Loop"}]), "node 0 \"Loop\" is its own ancestor"),
        (json!([{"children": [1]}, {"children": [0]}]), "cycle"),
        (json!([{}, {"children": [2]}, {"children": [1]}]), "cycle"),
    ] {
        File::triangle().set("nodes", nodes).assert_refused(InvalidData, cause);
    }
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
