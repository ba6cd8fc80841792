//! Draco and meshopt.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use fra::Status;
use serde_json::{Value, json};

use super::file::*;

/// A green rectangle from (0, 0) to (2, 1), as Draco 1.5 encodes it: attribute 0 has its positions in
/// 14 bits, and attribute 1 its colours in bytes.
const DRACO_RECTANGLE: &str = "\
    RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/wAAAAAAAQAJAwAAAgECAgMAAQEBAQEADwMBIAEQKwEQAwAUkAgA/n8AQAAAAAAA\
    /z8AAAAAAAAAAAAAAAAAAAAAAEAOAQEBAAIDAUABAAIAAAAAAP8AAAA=";

pub fn draco_rectangle(len: usize) -> File {
    let (mut file, bytes) = (File::triangle(), STANDARD.decode(DRACO_RECTANGLE).unwrap());
    let view = file.view(&bytes[..len.min(bytes.len())]);
    file.set("extensionsRequired", json!(["KHR_draco_mesh_compression"]));
    let accessors = json!([
        {"componentType": F32, "type": "VEC3", "count": 4},
        {"componentType": U8, "normalized": true, "type": "VEC3", "count": 4},
        {"componentType": U16, "type": "SCALAR", "count": 6},
    ]);
    file.set("accessors", accessors);
    let attributes = json!({"POSITION": 0, "COLOR_0": 1});
    let draco = json!({"KHR_draco_mesh_compression": {"bufferView": view, "attributes": attributes}});
    *file.primitive() = json!({"attributes": attributes, "indices": 2, "extensions": draco});
    file
}

#[test]
fn draco_is_decoded_and_refused_when_cut_short() {
    let model = draco_rectangle(usize::MAX).load();
    assert_eq!(model.facts().triangles, 2);
    assert_near(model.bounds().unwrap().0, [0.0; 3]);
    assert_near(model.bounds().unwrap().1, [2.0, 1.0, 0.0]);
    draco_rectangle(40).assert_refused(Status::InvalidData, "primitive 0: its Draco data cannot be decoded");
}

/// Adds a view that lies in a fallback buffer without data.
pub fn compressed(file: &mut File, extension: &str, data: &[u8], mut packing: Value) -> usize {
    let view = file.view(data);
    let stored = file.json["bufferViews"][view].as_object().unwrap().clone();
    packing.as_object_mut().unwrap().extend(stored);
    let buffer = file.push("buffers", json!({"byteLength": 1000, "extensions": {extension: {"fallback": true}}}));
    file.json["bufferViews"][view] = json!({"buffer": buffer, "byteLength": 1000, "extensions": {extension: packing}});
    file.set("extensionsRequired", json!([extension]));
    view
}

#[test]
fn meshopt_is_decoded_under_both_names_with_its_filters() {
    let positions = [[0.5, 0.0, 0.0], [8.0, 0.25, 0.0], [0.0, -3.0, 1.0]];
    let filtered = meshopt::encode_filter_exp(&positions, 15, meshopt::EncodeExpMode::Separate);
    let modes = [
        ("EXT_meshopt_compression", 0, "TRIANGLES", meshopt::encode_index_buffer(&[0, 1, 2], 3)),
        ("KHR_meshopt_compression", 1, "INDICES", meshopt::encode_index_sequence(&[0, 1, 2], 3)),
    ];
    for (extension, version, mode, indices) in modes {
        let mut file = File::triangle();
        let vertices = meshopt::encode_vertex_buffer_level(&filtered, 2, Some(version)).unwrap();
        let packing = json!({"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "byteStride": 12, "count": 3});
        file.json["accessors"][0]["bufferView"] = compressed(&mut file, extension, &vertices, packing).into();
        let view =
            compressed(&mut file, extension, &indices.unwrap(), json!({"mode": mode, "byteStride": 4, "count": 3}));
        let accessor = json!({"bufferView": view, "componentType": U32, "type": "SCALAR", "count": 3});
        file.primitive()["indices"] = file.push("accessors", accessor).into();
        let model = file.load();
        assert_eq!(corners(&model), positions);
        assert_eq!(model.buffers().map(<[u8]>::len).collect::<Vec<_>>(), [file.binary.len(), 0, 0]);
    }
}

#[test]
fn meshopt_that_its_decoder_would_abort_on_is_refused() {
    let data = meshopt::encode_vertex_buffer(&[1u32, 2, 3]).unwrap();
    for (packing, status, cause) in [
        (json!({"mode": "ATTRIBUTES", "byteStride": 6, "count": 3}), Status::InvalidData, "stride of 6"),
        (json!({"mode": "ATTRIBUTES", "byteStride": 260, "count": 3}), Status::InvalidData, "stride of 260"),
        (
            json!({"mode": "ATTRIBUTES", "byteStride": 4, "count": 3, "filter": "QUATERNION"}),
            Status::InvalidData,
            "Quaternion",
        ),
        (json!({"mode": "TRIANGLES", "byteStride": 2, "count": 4}), Status::InvalidData, "not whole triangles"),
        (json!({"mode": "INDICES", "byteStride": 2, "count": 3}), Status::InvalidData, "corrupt"),
        (json!({"mode": "ATTRIBUTES", "byteStride": 4, "count": 1u64 << 24}), Status::InvalidData, "corrupt"),
        (json!({"mode": "ATTRIBUTES", "byteStride": 4, "count": 1u64 << 40}), Status::Limit, "over its limit"),
    ] {
        let mut file = File::triangle();
        let view = compressed(&mut file, "EXT_meshopt_compression", &data, packing);
        file.set("accessors/0/bufferView", json!(view)).assert_refused(status, cause);
    }
}
