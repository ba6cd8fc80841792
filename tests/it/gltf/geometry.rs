//! Accessors and primitives.

use fra::Topology;
use fra::glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::file::*;

#[test]
fn integer_positions_honour_their_type_normalization_and_stride() {
    let mut file = File::triangle();
    let view = file.view(&[[7i16, -32768, 0, 32767, 7, 7], [7, 32767, 0, 0, 7, 7], [7, 0, 32767, 0, 7, 7]]);
    file.json["bufferViews"][view]["byteStride"] = 12.into();
    file.set(
        "accessors/0",
        json!({"bufferView": view, "byteOffset": 2, "componentType": I16, "type": "VEC3", "count": 3}),
    );
    file.set("extensionsRequired", json!(["KHR_mesh_quantization"]));
    assert_eq!(corners(&file.load()), [[-32768.0, 0.0, 32767.0], [32767.0, 0.0, 0.0], [0.0, 32767.0, 0.0]]);
    file.set("accessors/0/normalized", json!(true));
    assert_eq!(corners(&file.load()), [[-1.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);

    for (component, expected) in [(U8, [1.0, 0.2, 128.0 / 255.0]), (I8, [-1.0 / 127.0, 51.0 / 127.0, -1.0])] {
        let accessor = file.attribute("POSITION", component, &[[255u8, 51, 128]; 3]);
        file.json["accessors"][accessor]["normalized"] = true.into();
        assert_near(corners(&file.load())[2], expected);
    }
}

#[test]
fn a_sparse_accessor_starts_from_its_view_or_from_zeros() {
    let mut file = File::triangle();
    let (indices, values) = (file.view(&[2u8]), file.view(&[5.0f32, 6.0, 7.0]));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    file.set("accessors/0/sparse", sparse);
    assert_eq!(corners(&file.load()), [TRIANGLE[0], TRIANGLE[1], [5.0, 6.0, 7.0]]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(corners(&file.load()), [[0.0; 3], [0.0; 3], [5.0, 6.0, 7.0]]);
}

#[test]
fn all_seven_modes_become_lists() {
    let expected: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0]),
    ];
    let mut file = File::with_positions(&[0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, x * x, 0.0]));
    for (mode, (topology, indices)) in expected.into_iter().enumerate() {
        file.primitive()["mode"] = mode.into();
        let (scene, placement) = file.place();
        let (primitive, facts) = (&placement.model().meshes()[0].primitives()[0], placement.model().facts());
        assert_eq!((primitive.topology(), primitive.indices()), (topology, indices), "mode {mode}");
        assert_eq!((facts.triangles, facts.mesh_instances, scene.len()), ([0, 0, 0, 0, 1, 3, 3][mode], 1, 1));
    }
}

#[test]
fn a_primitive_gets_only_the_vertices_that_it_uses() {
    let mut positions: Vec<_> = (0..100).map(|x| [x as f32, 0.0, 0.0]).collect();
    positions[1] = [f32::NAN; 3];
    for indices in [[5, 3, 4], [90, 0, 40]] {
        let mut file = File::with_positions(&positions);
        file.indices(&indices);
        let model = file.load();
        assert_eq!(corners(&model), indices.map(|index| positions[usize::from(index)]));
        assert_eq!(model.meshes()[0].primitives()[0].positions().len(), 3);
        assert_eq!(model.bounds().unwrap().1.x, f32::from(indices[0]));
    }
}

#[test]
fn equal_primitives_share_a_mesh_and_empty_ones_draw_nothing() {
    let mut file = File::triangle();
    let primitive = file.primitive().clone();
    file.set("meshes/0/primitives", json!([primitive, {"attributes": {}}, primitive]));
    let (scene, placement) = file.place();
    let ids = placement.assets().primitives(0);
    assert!(ids[0].mesh == ids[2].mesh && !ids[0].mesh.is_none() && ids[1].mesh.is_none());
    assert_eq!(scene.len(), 2);
    assert_warns(placement.model(), "mesh 0, primitive 1 has no positions");
}

#[test]
fn broken_normals_and_tangents_are_mended() {
    let mut file = File::square(json!({"normalTexture": {"index": 0}}));
    file.texture(&plain_png([128, 128, 255, 255]));
    file.attribute("NORMAL", F32, &[[0.0, 0.0, 2.0], [f32::NAN; 3], [0.0; 3], [0.0, 0.0, 1.0]]);
    file.attribute("TANGENT", F32, &[[f32::NAN; 4]; 4]);
    let (scene, placement) = file.place();
    assert_eq!(scene.len(), 1);
    assert_warns(placement.model(), "NORMAL has NaN");
}

#[test]
fn gpu_instancing_gives_every_copy_within_its_node() {
    let mut file = File::triangle();
    let translations = file.accessor(F32, &[[0.0f32; 3], [10.0, 0.0, 0.0], [0.0, 0.0, -3.0]]);
    let rotations = file.accessor(I16, &[[0i16, 0, 0, 32767], [0, 0, 23170, 23170], [0, 0, 0, 32767]]);
    file.json["accessors"][rotations]["normalized"] = true.into();
    let attributes = json!({"TRANSLATION": translations, "ROTATION": rotations});
    file.set(
        "nodes/0",
        json!({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}}),
    );
    let (scene, mut placement) = file.place();
    let facts = placement.model().facts();
    assert_eq!((facts.mesh_instances, facts.triangles, scene.len()), (3, 3, 3));
    assert_near(facts.bounds.unwrap().0, [0.0, 0.0, -6.0]);
    assert_near(facts.bounds.unwrap().1, [20.0, 2.0, 0.0]);

    placement.set_node_transform(0, Mat4::from_translation(Vec3::Y)).unwrap();
    let second = Mat4::from_cols_array(&scene.get(placement.instances()[1]).unwrap().transform);
    assert_near(second.transform_point3(Vec3::X), [10.0, 2.0, 0.0]);
}

#[test]
fn bounds_count_the_weights_that_the_file_gives_and_its_facts_do_not() {
    let mut file = File::triangle();
    let taller = file.accessor(F32, &[[0.0f32; 3], [0.0; 3], [0.0, 4.0, 0.0]]);
    file.set("meshes/0/primitives/0/targets", json!([{"POSITION": taller}])).set("meshes/0/weights", json!([0.5]));
    assert_near(file.load().bounds().unwrap().1, [1.0, 3.0, 0.0]);
    assert_near(file.load().facts().bounds.unwrap().1, [1.0, 1.0, 0.0]);
    assert_near(file.set("nodes/0/weights", json!([-0.125])).load().bounds().unwrap().1, [1.0, 0.5, 0.0]);
    file.skin(&[[0.0, 10.0, 0.0]], [1.0, 0.0, 0.0, 0.0]);
    assert_near(file.load().bounds().unwrap().1, [1.0, 10.5, 0.0]);
}

#[test]
fn bounds_are_those_of_every_transformed_vertex() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut vector = || Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
    for _ in 0..20 {
        let positions = [(); 9].map(|()| vector());
        let mut file = File::with_positions(&positions.map(Vec3::into));
        let matrices = [(); 40].map(|()| {
            Mat4::from_scale_rotation_translation(vector() * 3.0, Quat::from_scaled_axis(vector() * 3.0), vector())
        });
        file.set("nodes", matrices.iter().map(|matrix| json!({"mesh": 0, "matrix": matrix.to_cols_array()})).collect());
        file.set("scenes/0/nodes", (0..40).collect());
        let all = matrices.iter().flat_map(|matrix| positions.map(|position| matrix.transform_point3(position)));
        let (min, max) = file.load().bounds().unwrap();
        assert_near(min, all.clone().reduce(Vec3::min).unwrap().into());
        assert_near(max, all.reduce(Vec3::max).unwrap().into());
    }
}

#[test]
fn only_joints_move_a_skinned_mesh_and_their_weights_are_renormalized() {
    let mut file = File::triangle();
    file.skin(&[[4.0, 0.0, 0.0], [0.0, 8.0, 0.0]], [0.3, 0.1, 0.0, 0.0]);
    file.set("nodes/0/translation", json!([100, 100, 100]));
    let (scene, placement) = file.place();
    assert_near(placement.model().bounds().unwrap().0, [3.0, 2.0, 0.0]);
    assert_eq!(drawn_at(&scene, &placement, 0), Mat4::IDENTITY);
    let facts = placement.model().facts();
    assert_eq!((facts.skins, facts.bounds), (1, None));
}
