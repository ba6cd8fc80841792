//! A damaged file is refused, or else it can be placed and played. Nothing panics.

use fra::glam::Mat4;
use fra::{LoadOptions, Model, Scene};
use image::{ImageFormat, RgbImage};
use serde_json::{Value, json};

use super::compression::{compressed, draco_rectangle};
use super::file::*;

fn rigged() -> File {
    let mut file = File::square(json!({"normalTexture": {"index": 0, "scale": 1}, "emissiveFactor": [1, 1, 1]}));
    file.texture(&plain_png([255; 4]));
    let normals = file.attribute("NORMAL", F32, &[[0.0f32, 0.0, 1.0]; 4]);
    file.skin(&[[1.0; 3]; 2], [0.5, 0.5, 0.0, 0.0]);
    file.json["skins"][0]["inverseBindMatrices"] = file.accessor(F32, &[Mat4::IDENTITY.to_cols_array(); 2]).into();
    let sparse = json!({"count": 1, "indices": {"bufferView": 2, "componentType": U16}, "values": {"bufferView": 0}});
    let offsets = file.push("accessors", json!({"componentType": F32, "type": "VEC3", "count": 4, "sparse": sparse}));
    file.set("meshes/0/primitives/0/targets", json!([{"POSITION": offsets}]))
        .set("meshes/0/primitives/0/mode", json!(4));
    file.clip(1, "rotation", "CUBICSPLINE", &[0.0, 1.0], &[[0.5; 4]; 6]);
    file.clip(0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    file.set("cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1, "zfar": 9}}]));
    let extensions = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": normals}}});
    let extras = json!({"fra_area_light": {"width": 2}});
    let node = json!({"mesh": 0, "camera": 0, "matrix": Mat4::IDENTITY.to_cols_array(), "extensions": extensions, "extras": extras});
    file.json["nodes"][2]["children"] = json!([file.push("nodes", node)]);
    file
}

fn packed() -> File {
    let mut file = draco_rectangle(usize::MAX);
    let data = meshopt::encode_vertex_buffer(&TRIANGLE).unwrap();
    let packing = json!({"mode": "ATTRIBUTES", "byteStride": 12, "count": 3});
    let view = compressed(&mut file, "EXT_meshopt_compression", &data, packing);
    let positions =
        file.push("accessors", json!({"bufferView": view, "componentType": F32, "type": "VEC3", "count": 3}));
    file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
    let maps = ["normalTexture", "emissiveTexture", "occlusionTexture"];
    let pictures = [
        plain_ktx2([9; 4], 2),
        encode(RgbImage::new(8, 8), ImageFormat::Jpeg),
        encode(RgbImage::new(8, 8), ImageFormat::WebP),
    ];
    let material =
        maps.into_iter().zip(pictures).map(|(map, picture)| (map, json!({"index": file.texture(&picture)}))).collect();
    file.push("materials", material);
    file
}

/// Whether the file loaded without a warning.
fn survives(file: &File) -> bool {
    let options = LoadOptions { threads: 1, max_bytes: 4 << 20, ..Default::default() };
    let Ok(model) = Model::from_memory("damaged", &file.glb(), &options) else { return false };
    let scene = Scene::new();
    let mut placement =
        model.place(engine(), &scene, Mat4::IDENTITY).unwrap_or_else(|error| panic!("{error}: {}", file.json));
    for clip in 0..model.clips().len() {
        placement.cross_fade(clip, true, 1.0).unwrap();
        placement.update(0.4).unwrap();
    }
    model.bounds();
    assert_eq!(scene.len(), model.facts().mesh_instances);
    assert!(
        placement.instances().iter().all(|id| scene.get(*id).unwrap().transform.iter().all(|value| value.is_finite()))
    );
    // Its JSON needs no further repair, and means the same.
    let again = Model::from_memory("repaired", &glb(model.json().as_bytes(), &file.binary), &options).unwrap();
    assert_eq!((again.json(), format!("{:?}", again.facts())), (model.json(), format!("{:?}", model.facts())));
    model.warnings().is_empty()
}

/// The JSON pointer of every value within this one.
fn pointers(value: &Value, path: &str) -> Vec<String> {
    let members: Vec<_> = match value {
        Value::Array(list) => {
            list.iter().enumerate().map(|(index, value)| (format!("{path}/{index}"), value)).collect()
        }
        Value::Object(map) => map.iter().map(|(key, value)| (format!("{path}/{key}"), value)).collect(),
        _ => Vec::new(),
    };
    members.into_iter().flat_map(|(path, value)| pointers(value, &path).into_iter().chain([path])).collect()
}

#[test]
fn no_value_of_a_wrong_type_reaches_the_parser() {
    for file in [rigged(), packed()] {
        for path in pointers(&file.json, "").iter().filter(|path| !path.starts_with("/asset")) {
            for value in [json!(null), json!("x"), json!(true), json!([]), json!([{}, 0.5]), json!({"a": 1})] {
                let mut damaged = file.clone();
                *damaged.json.pointer_mut(path).unwrap() = value;
                match Model::from_memory("damaged", &damaged.glb(), &LoadOptions::default()) {
                    Ok(_) => _ = survives(&damaged),
                    Err(error) => assert!(!error.to_string().contains("its JSON"), "{path}: {error}"),
                }
            }
        }
    }
}

#[test]
fn any_number_of_the_json_may_be_wrong() {
    for file in [rigged(), packed()] {
        assert!(file.place().1.model().warnings().is_empty());
        let mut outcomes = [0; 2];
        for path in pointers(&file.json, "").into_iter().filter(|path| file.json.pointer(path).unwrap().is_number()) {
            for number in [json!(0), json!(1), json!(2), json!(5), json!(u32::MAX), json!(i64::MAX), json!(-3e38)] {
                let mut damaged = file.clone();
                *damaged.json.pointer_mut(&path).unwrap() = number;
                outcomes[usize::from(survives(&damaged))] += 1;
            }
        }
        assert!(outcomes[0] > 50 && outcomes[1] > 50, "{outcomes:?}");
    }
}

#[test]
fn any_byte_of_the_binary_chunk_may_be_wrong() {
    let mut random = fastrand::Rng::with_seed(3);
    for file in [rigged(), packed()] {
        let mut outcomes = [0; 2];
        for offset in 0..file.binary.len() {
            let mut damaged = file.clone();
            damaged.binary[offset] = [0x7f, 0xff, random.u8(..)][random.usize(..3)];
            outcomes[usize::from(survives(&damaged))] += 1;
        }
        assert!(outcomes[0] > 10 && outcomes[1] > 10, "{outcomes:?}");
    }
}
