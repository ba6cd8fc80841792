//! `KHR_animation_pointer`.

use fra::glam::Mat4;
use fra::{Material, Placement, Scene};
use serde_json::json;

use super::file::*;

fn furnished() -> File {
    let glow = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 2}});
    let mut file =
        File::square(json!({"emissiveFactor": [1, 0.5, 0], "extensions": glow, "normalTexture": {"index": 0}}));
    file.texture(&plain_png([128, 128, 255, 255]));
    file.set("extensions/KHR_lights_punctual/lights", json!([{"type": "point"}, {"type": "spot", "spot": {}}]));
    file.set("nodes/0/extensions/KHR_lights_punctual/light", json!(1)).set("nodes/0/camera", json!(0));
    file.set("cameras", json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]));
    file.set("extensionsRequired", json!(["KHR_animation_pointer"]));
    file
}

fn drawn_with(scene: &Scene, placement: &Placement) -> Material {
    engine().material(scene.get(placement.instances()[0]).unwrap().material).unwrap()
}

/// Checks what `read` gives halfway through a clip, and that other placements, and this one once it stops, are at rest.
#[track_caller]
fn assert_animates<const N: usize>(
    pointer: &str,
    values: [[f32; N]; 2],
    expected: f32,
    read: impl Fn(&Scene, &Placement) -> f32,
) {
    let mut file = furnished();
    file.pointer(pointer, values);
    let (model, scene) = (file.load(), Scene::new());
    assert_eq!(model.warnings(), [""; 0]);
    let [mut playing, still] = [(); 2].map(|()| model.place(engine(), &scene, Mat4::IDENTITY).unwrap());
    let rest = read(&scene, &playing);
    playing.play(0, false).unwrap();
    playing.update(0.75).unwrap();
    let found = read(&scene, &playing);
    assert!((found - expected).abs() < 1e-5 && found != rest, "{found} is not {expected}");
    assert_eq!(read(&scene, &still), rest);
    playing.stop();
    assert!((read(&scene, &playing) - rest).abs() < 1e-5);
}

#[test]
fn pointers_animate_nodes_materials_texture_transforms_lights_and_cameras() {
    assert_animates("/nodes/0/translation", [[0.0; 3], [4.0; 3]], 3.0, |scene, it| drawn_at(scene, it, 0).w_axis.x);
    let is_shown = |scene: &Scene, it: &Placement| f32::from(scene.get(it.instances()[0]).unwrap().visible);
    assert_animates("/nodes/0/extensions/KHR_node_visibility/visible", [[1.0], [0.0]], 0.0, is_shown);

    let colors = [[0.0; 4], [1.0; 4]];
    assert_animates("/materials/0/pbrMetallicRoughness/baseColorFactor", colors, 0.75, |scene, it| {
        drawn_with(scene, it).base_color[3]
    });
    assert_animates(
        "/materials/0/extensions/KHR_materials_sheen/sheenRoughnessFactor",
        [[0.0], [8.0]],
        1.0,
        |scene, it| drawn_with(scene, it).sheen_roughness,
    );
    let green = |scene: &Scene, it: &Placement| drawn_with(scene, it).emissive[1];
    assert_animates("/materials/0/emissiveFactor", [[0.0; 3], [1.0; 3]], 1.5, green);
    assert_animates(
        "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength",
        [[0.0], [8.0]],
        3.0,
        green,
    );
    let offset = "/materials/0/normalTexture/extensions/KHR_texture_transform/offset";
    assert_animates(offset, [[0.0; 2], [0.0, 2.0]], 1.5, |scene, it| drawn_with(scene, it).normal_texture.offset[1]);

    let light = |key: &str| format!("/extensions/KHR_lights_punctual/lights/1/{key}");
    assert_animates(&light("intensity"), [[0.0], [8.0]], 6.0, |_, it| it.lights().next().unwrap().intensity);
    assert_animates(&light("spot/outerConeAngle"), [[0.0], [0.4]], 0.3f32.cos(), |_, it| {
        it.lights().next().unwrap().outer_cutoff
    });
    assert_animates("/cameras/0/perspective/yfov", [[0.1], [0.5]], 0.4, |_, it| it.cameras().next().unwrap().fov_y);
}

#[test]
fn a_faulty_pointer_costs_its_channel_and_a_copy_lasts_as_long_as_its_instances() {
    let mut file = furnished();
    file.pointer("/materials/7/alphaCutoff", [[0.0], [1.0]]);
    file.pointer("/materials/0/colour", [[0.0], [1.0]]);
    file.pointer("/materials/0/emissiveFactor", [[0.0], [1.0]]);
    let clip = file.pointer("/materials/0/alphaCutoff", [[0.0], [1.0]]);
    let (scene, mut placement) = file.place();
    for cause in ["there is no material 7", "cannot animate \"/materials/0/colour\"", "channel 0: output"] {
        assert_warns(placement.model(), cause);
    }
    placement.play(clip, false).unwrap();
    let own = placement.assets().materials()[0];
    drop(placement);
    assert_eq!(engine().material(own).unwrap().alpha_cutoff, 0.0);
    scene.clear();
    assert!(engine().material(own).is_err());
}
