//! A fault in one part of a model costs that part, with a warning that names it.

use fra::Model;
use fra::glam::{Mat4, Vec3};
use serde_json::json;

use super::file::*;

/// A textured, skinned and animated square, with a camera and a light, beside a triangle that no test damages.
/// Accessors 0 to 2 are the square's positions, coordinates and indices.
fn everything() -> File {
    let mut file = File::square(json!({"normalTexture": {"index": 0}}));
    file.texture(&plain_png([255; 4]));
    file.skin(&[[0.0; 3]; 2], [0.5, 0.5, 0.0, 0.0]);
    file.clip(1, "scale", "LINEAR", &[0.0, 1.0], &[[1.0; 3]; 2]);
    let positions = file.accessor(F32, &TRIANGLE);
    let mesh = file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
    file.set("cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]));
    file.set("extensions/KHR_lights_punctual/lights", json!([{"type": "point"}]));
    file.set("nodes/1/camera", json!(0)).set("nodes/1/extensions/KHR_lights_punctual/light", json!(0));
    file.set("nodes/2/mesh", json!(mesh));
    assert!(file.load().warnings().is_empty());
    file
}

/// Which of its parts the model has lost.
fn lost(model: &Model) -> &'static str {
    let facts = model.facts();
    let parts = [
        ("square", facts.triangles == 1),
        ("skin", facts.skins == 0),
        ("channel", model.clips()[0].duration() == 0.0),
        ("camera", facts.cameras == 0),
        ("light", facts.lights == 0),
    ];
    let mut lost = parts.into_iter().filter(|(_, is_lost)| *is_lost);
    let first = lost.next().map_or("nothing", |(name, _)| name);
    assert!(lost.next().is_none() && matches!(facts.triangles, 1 | 3), "{facts:?}");
    first
}

#[test]
fn an_index_out_of_range_costs_what_needs_it() {
    for (path, place, part) in [
        ("scene", "scene", "nothing"),
        ("scenes/0/nodes/0", "scene 0: nodes[0]", "the whole node"),
        ("nodes/0/mesh", "node 0: mesh", "square"),
        ("nodes/0/skin", "node 0: skin", "skin"),
        ("nodes/1/camera", "node 1: camera", "camera"),
        ("nodes/1/extensions/KHR_lights_punctual/light", "node 1: extensions.KHR_lights_punctual.light", "light"),
        ("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "attributes.SCALE", "nothing"),
        ("meshes/0/primitives/0/material", "mesh 0, primitive 0: material", "nothing"),
        ("meshes/0/primitives/0/indices", "mesh 0, primitive 0: indices", "square"),
        ("meshes/0/primitives/0/attributes/POSITION", "primitive 0: attributes.POSITION", "square"),
        ("meshes/0/primitives/0/attributes/NORMAL", "primitive 0: attributes.NORMAL", "nothing"),
        ("accessors/0/bufferView", "accessor 0: bufferView", "square"),
        ("accessors/1/bufferView", "accessor 1: bufferView", "nothing"),
        ("bufferViews/0/buffer", "buffer view 0: buffer", "square"),
        ("materials/0/normalTexture/index", "material 0: normalTexture.index", "nothing"),
        ("textures/0/source", "texture 0: source", "nothing"),
        ("textures/0/sampler", "texture 0: sampler", "nothing"),
        ("images/0/bufferView", "image 0: bufferView", "nothing"),
        ("skins/0/joints/0", "skin 0: joints[0]", "skin"),
        ("skins/0/inverseBindMatrices", "skin 0: inverseBindMatrices", "skin"),
        ("animations/0/channels/0/target/node", "animation 0 \"scale of 1\", channel 0: target.node", "channel"),
        ("animations/0/samplers/0/input", "sampler 0: input", "channel"),
    ] {
        for index in [json!(99), json!(-2), json!(1e30), json!("first")] {
            let (_, placement) = everything().set(path, index).place();
            assert_warns(placement.model(), &format!("{place} is "));
            match part {
                "the whole node" => assert_eq!(placement.model().facts().triangles, 1),
                _ => assert_eq!(lost(placement.model()), part, "{path}"),
            }
        }
    }
}

#[test]
fn data_that_does_not_fit_together_costs_what_reads_it() {
    for (path, value, part, cause) in [
        ("buffers/0/byteLength", json!(9999), "nothing", "buffer 0: byteLength is 9999"),
        ("buffers/0/byteLength", json!(4), "nothing", "buffer 0: byteLength is 4"),
        ("bufferViews/0/byteLength", json!(9999), "square", "buffer view 0: 9999 bytes from 0 are out of range"),
        ("bufferViews/0/byteOffset", json!(i64::MAX), "square", "out of range"),
        ("bufferViews/0/byteStride", json!(4), "square", "overlap"),
        ("bufferViews/0/byteStride", json!(i64::MAX), "square", "out of range"),
        ("accessors/0/byteOffset", json!(4), "square", "accessor 0: 48 bytes from 4 are out of range"),
        ("accessors/0/byteOffset", json!(-4), "square", "accessor 0: byteOffset is -4"),
        ("accessors/0/type", json!("VEC2"), "square", "have 2 components, and need 3"),
        ("accessors/0/componentType", json!(5124), "square", "componentType is 5124"),
        ("accessors/0/min", json!([0, null, 0]), "nothing", "accessor 0: min[1] is null"),
        ("accessors/1/count", json!(3), "nothing", "TEXCOORD_0: it has 3 elements for 4 vertices"),
        ("accessors/2/componentType", json!(I16), "square", "unsigned"),
        ("accessors/4/type", json!("VEC3"), "nothing", "it is drawn without its joints"),
        ("meshes/0/primitives/0/mode", json!(7), "square", "mode is 7"),
        ("meshes/0/primitives/0/targets", json!([{"POSITION": 1}]), "nothing", "morph target 0's POSITION: accessor 1"),
        ("meshes/0/primitives/0/extensions/KHR_draco_mesh_compression", json!({}), "square", "lacks bufferView"),
        ("materials/0/alphaMode", json!("GLASS"), "nothing", "material 0: alphaMode is \"GLASS\""),
        ("materials/0/extensions/KHR_materials_ior", json!(1.5), "nothing", "KHR_materials_ior is 1.5"),
        ("samplers", json!([{"wrapS": 3}]), "nothing", "sampler 0: wrapS is 3"),
        ("skins/0/joints", json!([1]), "skin", "node 0: its mesh's joint index 1 is out of range"),
        ("skins/0/inverseBindMatrices", json!(0), "skin", "skin 0: inverseBindMatrices: accessor 0"),
        ("animations/0/channels/0/sampler", json!(9), "channel", "channel 0: sampler 9 is missing"),
        ("animations/0/channels/0/target", json!({"node": 1}), "channel", "channel 0: target lacks path"),
        ("animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "channel", "its 2 keys need 6"),
        ("animations/0/samplers/0/interpolation", json!("EASED"), "nothing", "interpolation is \"EASED\""),
        ("cameras/0/perspective/yfov", json!(null), "nothing", "camera 0: perspective.yfov is null"),
        ("extensions/KHR_lights_punctual/lights/0/type", json!("area"), "light", "light 0: type is \"area\""),
        ("extensions/KHR_lights_punctual/lights/0/range", json!("far"), "nothing", "light 0: range is \"far\""),
    ] {
        let (_, placement) = everything().set(path, value).place();
        assert_warns(placement.model(), cause);
        assert_eq!(lost(placement.model()), part, "{path}");
    }
    let mut file = everything();
    file.push("buffers", json!({"uri": "gone.bin", "byteLength": 4}));
    assert_warns(&file.load(), "no view uses it");
}

#[test]
fn a_faulty_channel_leaves_the_rest_of_its_clip_playing() {
    for (times, values, cause) in [
        (&[0.0, 1.0], &[[2.0; 3]; 3][..], "its output has 3 elements, and its 2 keys need 2"),
        (&[1.0, 0.0], &[[2.0; 3]; 2], "run backwards"),
        (&[0.0, 1.0], &[[f32::INFINITY; 3]; 2], "has a number that is NaN or infinite"),
    ] {
        let mut file = File::triangle();
        file.clip(0, "scale", "LINEAR", times, values);
        file.clip(0, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [4.0, 0.0, 0.0]]);
        let samplers = [0, 1].map(|clip| file.json["animations"][clip]["samplers"][0].clone());
        let channels = [(0, "scale"), (1, "translation")]
            .map(|(sampler, path)| json!({"sampler": sampler, "target": {"node": 0, "path": path}}));
        file.set("animations", json!([{"name": "Walk", "samplers": samplers, "channels": channels}]));
        let (scene, mut placement) = file.place();
        placement.cross_fade(0, true, 0.0).unwrap();
        placement.update(0.5).unwrap();
        assert_eq!(drawn_at(&scene, &placement, 0), Mat4::from_translation(Vec3::X * 2.0));
        assert_warns(placement.model(), "animation 0 \"Walk\", channel 0: ");
        assert_warns(placement.model(), cause);
    }
}

#[test]
fn a_vertex_that_is_missing_or_not_finite_costs_its_triangles() {
    let mut file = File::with_positions(&[[f32::NAN; 3], [9.0; 3], TRIANGLE[0], TRIANGLE[1], TRIANGLE[2]]);
    file.indices(&[0, 1, 2, 2, 3, 4, 1, 2, 65535]);
    let model = file.load();
    assert_eq!((corners(&model), model.bounds().unwrap().1), (TRIANGLE.to_vec(), Vec3::new(1.0, 1.0, 0.0)));
    assert_warns(&model, "primitive 0: index 65535 is out of range: there are 5 vertices; 1 of its 3 triangles");
    assert_warns(&model, "primitive 0: POSITION has a number that is NaN or infinite; 1 of its 2 triangles");
}

#[test]
fn faulty_copies_are_left_out_and_a_faulty_attribute_of_theirs_is_ignored() {
    let mut file = File::triangle();
    let (places, scales) =
        (file.accessor(F32, &[[1.0; 3], [f32::NAN; 3], [2.0; 3]]), file.accessor(F32, &[[5.0f32; 3]]));
    file.set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", json!({"TRANSLATION": places, "SCALE": scales}));
    let model = file.load();
    assert_eq!(model.nodes()[0].copies(), [1.0, 2.0].map(|place| Mat4::from_translation(Vec3::splat(place))));
    assert_warns(&model, "node 0: 1 of its copies");
    assert_warns(&model, "SCALE: it has 1 elements for 3 instances");
}

#[test]
fn a_node_keeps_its_first_parent_and_loses_a_transform_that_overflows() {
    let nodes =
        json!([{"children": [1, 2], "scale": [1e30, 1, 1]}, {"children": [2]}, {"mesh": 0, "scale": [1e30, 1, 1]}]);
    let (scene, placement) = File::triangle().set("nodes", nodes).place();
    assert_eq!((scene.len(), placement.model().nodes()[2].parent()), (1, Some(0)));
    assert_eq!(drawn_at(&scene, &placement, 2), Mat4::from_scale(Vec3::new(1e30, 1.0, 1.0)));
    assert_warns(placement.model(), "node 1: children[0] is 2, which has a parent already");
    assert_warns(placement.model(), "node 2: its transform in the scene is NaN or infinite");
}
