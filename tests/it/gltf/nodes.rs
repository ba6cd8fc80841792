//! Scenes, nodes, extras, cameras and lights.

use fra::glam::Vec3;
use fra::{LightKind, LoadOptions, Model, Projection, Status};
use serde_json::json;

use super::file::*;

#[test]
fn the_scene_is_the_one_asked_for_the_files_choice_or_the_first() {
    let mut file = File::triangle();
    file.set("nodes", json!([{"mesh": 0}, {"mesh": 0}, {"mesh": 0}]))
        .set("scenes", json!([{"nodes": [2]}, {"nodes": [0, 1, 0]}]));
    let roots = |model: Model| model.roots().collect::<Vec<_>>();
    assert_eq!(roots(file.set("scene", json!(1)).load()), [0, 1]);
    let load =
        |scene| Model::from_memory("test", &file.glb(), &LoadOptions { scene: Some(scene), ..Default::default() });
    assert_eq!(roots(load(0).unwrap()), [2]);
    assert_eq!(load(2).unwrap_err().status(), Status::InvalidArgument);
    file.json.as_object_mut().unwrap().remove("scene");
    assert_eq!((roots(file.load()), file.place().0.len()), (vec![2], 1));
    assert_eq!(roots(file.set("scenes", json!([])).load()), [0, 1, 2]);
}

#[test]
fn a_file_may_hold_nothing() {
    let model = Model::from_memory("empty", br#"{"asset":{"version":"2.0"}}"#, &LoadOptions::default()).unwrap();
    assert_eq!((model.bounds(), model.facts().mesh_instances), (None, 0));
    assert!(model.upload(engine()).unwrap().materials().is_empty());
}

#[test]
fn a_listed_node_that_has_a_parent_is_drawn_once_as_a_root() {
    let mut file = File::triangle();
    file.push("nodes", json!({"children": [0], "translation": [5, 0, 0]}));
    let model = file.set("scenes/0/nodes", json!([1, 0])).load();
    assert_eq!((model.facts().mesh_instances, model.nodes()[0].parent(), model.children(1).count()), (1, None, 0));
    assert_warns(&model, "node 0, which has a parent");
}

#[test]
fn nodes_keep_their_names_children_and_extras() {
    let nodes = json!([
        {"name": "Tür", "extras": "just text"},
        {"name": "root", "children": [3.0, 2], "extras": {"ra_group": "walls", "hp": [1, 2]}},
        {"name": "Tür", "mesh": 0},
        {"name": null, "children": [4]},
        {},
    ]);
    let model = File::triangle().set("nodes", nodes).set("scenes/0/nodes", json!([1])).load();
    assert_eq!((model.find_node("Tür"), model.find_node("none")), (Some(2), None));
    assert_eq!(model.children(1).collect::<Vec<_>>(), [3, 2]);
    let [outside, root, ..] = model.nodes() else { panic!() };
    assert_eq!((root.group(), root.extras()), (Some("walls"), Some(r#"{"ra_group":"walls","hp":[1,2]}"#)));
    assert_eq!((outside.in_scene(), outside.group(), model.nodes()[4].parent()), (false, None, Some(3)));
}

#[test]
fn cameras_look_along_their_nodes_and_a_useless_lens_is_replaced() {
    let mut file = File::triangle();
    let cameras = json!([
        {"type": "perspective", "name": "eye", "perspective": {"yfov": 0.5, "znear": 0.25, "aspectRatio": 2}},
        {"type": "orthographic", "orthographic": {"xmag": 6, "ymag": 2, "znear": 0, "zfar": 9}},
        {"type": "perspective", "perspective": {"yfov": 0, "znear": 0}},
    ]);
    let turned = json!({"camera": 0, "translation": [1, 2, 3], "rotation": [0, 1, 0, 1], "scale": [5, 5, 5]});
    file.set("cameras", cameras)
        .set("nodes", json!([{"camera": 1, "name": "plan"}, turned, {"camera": 2, "scale": [0, 0, 0]}]));
    let model = file.set("scenes/0/nodes", json!([0, 1, 2])).load();
    let [eye, plan, _] = model.cameras() else { panic!() };
    assert_eq!((eye.camera.fov_y, eye.camera.z_near, eye.camera.z_far, eye.aspect), (0.5, 0.25, 0.0, Some(2.0)));
    assert_near(eye.camera.to_world().transform_point3(Vec3::NEG_Z), [0.0, 2.0, 3.0]);
    assert_eq!(
        (plan.camera.projection, plan.camera.half_height, plan.aspect),
        (Projection::Orthographic, 2.0, Some(3.0))
    );
    assert_eq!((model.find_camera("eye"), model.find_camera("plan")), (Some(0), Some(1)));
    assert_warns(&model, "camera 2: fov_y is 0");
}

#[test]
fn punctual_and_area_lights_cast_shadows_and_follow_their_nodes() {
    let mut file = File::triangle();
    let spot =
        json!({"type": "spot", "color": [1, 0.5, 0], "intensity": 54000, "range": 9, "spot": {"outerConeAngle": 0.5}});
    file.set("extensions/KHR_lights_punctual/lights", json!([spot, {"type": "directional"}]));
    let area = json!({"width": 4, "height": 1, "color": [0, 1, 0], "intensity": 7});
    let nodes = json!([
        {"extensions": {"KHR_lights_punctual": {"light": 0}}, "translation": [0, 5, 0], "rotation": [-1, 0, 0, 1], "scale": [3, 3, 3]},
        {"extensions": {"KHR_lights_punctual": {"light": 1}}},
        {"extras": {"fra_area_light": area}, "scale": [1, 3, 1]},
        {"extras": {"fra_area_light": {"width": "wide"}}, "name": "Panel"},
    ]);
    let (_, mut placement) = file.set("nodes", nodes).set("scenes/0/nodes", json!([0, 1, 2, 3])).place();
    let lights: Vec<_> = placement.lights().collect();
    let [spot, sun, area] = lights[..] else { panic!() };
    assert_eq!([spot.kind, sun.kind, area.kind], [LightKind::Spot, LightKind::Directional, LightKind::Area]);
    assert!(lights.iter().all(|light| light.cast_shadows));
    assert_eq!((spot.intensity, spot.radius, spot.inner_cutoff, spot.outer_cutoff), (54000.0, 9.0, 1.0, 0.5f32.cos()));
    assert_near(spot.position, [0.0, 5.0, 0.0]);
    assert_near(spot.direction, [0.0, -1.0, 0.0]);
    assert_eq!((area.half_width, area.half_height, area.intensity, area.direction), (2.0, 1.5, 7.0, [0.0, 0.0, -1.0]));
    let facts = placement.model().facts();
    assert_eq!((facts.lights, facts.area_lights), (2, 1));
    assert_warns(placement.model(), "node 3 \"Panel\"");

    placement.set_transform(fra::glam::Mat4::from_translation(Vec3::X)).unwrap();
    placement.set_node_visible(0, false).unwrap();
    let moved = placement.lights().next().unwrap();
    assert_eq!((moved.position, moved.intensity), ([1.0, 5.0, 0.0], 0.0));
}
