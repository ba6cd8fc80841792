//! Models through the C ABI.

use serde_json::json;

use super::file::*;
use crate::support::cards::{cards, save};
use crate::support::native::{Linkage, NativeProgram, run};

#[test]
fn a_c_program_loads_inspects_places_and_plays_a_model() {
    let mut file = File::square(json!({"name": "Paint", "normalTexture": {"index": 0}}));
    file.set("textures", json!([{"source": 0}])).set("images", json!([{"uri": "gone.png"}]));
    let nodes = json!([
        {"name": "Door", "mesh": 0, "extras": {"ra_group": "house"}},
        {"children": [0, 2], "translation": [0, 1, 0]},
        {"name": "Eye", "camera": 0, "extras": {"fra_area_light": {"intensity": 3}}},
    ]);
    file.set("nodes", nodes).set("scenes/0/nodes", json!([1])).set("skins", json!([{"joints": [2]}]));
    file.set("cameras", json!([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 1}}]));
    file.clip(0, "translation", "LINEAR", &[0.0, 2.0], &[[0.0; 3], [8.0, 0.0, 0.0]]);

    let program = NativeProgram::build("tests/native/model.c", Linkage::Shared, &[]);
    std::fs::write(program.folder().join("door.gltf"), file.gltf("door%20data.bin")).unwrap();
    std::fs::write(program.folder().join("door data.bin"), &file.binary).unwrap();
    assert_eq!(run(&mut program.command()), "done\n");
}

#[test]
fn a_placements_lights_come_when_there_is_room_and_go_when_it_is_removed() {
    let mut scene = cards();
    for node in 0..3 {
        scene["nodes"][node]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
        scene["nodes"][node]["translation"] = json!([node, 0, 0]);
    }
    let program = NativeProgram::build("tests/native/placed_lights.c", Linkage::Shared, &[]);
    run(program.command().arg(save(program.folder(), &scene)));
}
