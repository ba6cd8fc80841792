//! The editor's actions, by `--keys`, judged by the files that it saves.

use serde_json::json;

use crate::support::level::{Game, assert_near, level, node};

#[test]
fn undo_takes_back_every_action_and_redo_repeats_it() {
    let game = Game::new(&level());
    let actions = [
        "l 1",
        "l 2",
        "l 3",
        "l 4",
        "l 5",
        "shift+a 1",
        "shift+a 2",
        "shift+a 3",
        "shift+a 4 'level.gltf' Enter",
        "/ 'crate_b' Enter End",
        "ctrl+d",
        "g z '-2' Enter",
        "r '90' Enter",
        "t y '3' Enter",
        "alt+g PageUp Enter",
        "Tab Enter 'é \"x\"' Enter",
        "PageDown Left",
        "Tab / 'goal' Enter Delete",
    ];
    let (undo, redo) = ("ctrl+z ".repeat(actions.len()), "ctrl+y ".repeat(actions.len()));
    let save = |name| format!("ctrl+shift+s '{name}.gltf' Enter");
    let messages = game.edit(&[actions.join(" "), save("done"), undo, save("undone"), redo, save("redone")].join(" "));
    assert!(!messages.contains("error"), "{messages}");
    assert_eq!(game.json("undone.gltf"), level());
    assert_eq!(game.json("redone.gltf"), game.json("done.gltf"));
    let model = fra::Model::load(game.path("done.gltf"), &Default::default()).unwrap();
    assert_eq!((model.lights().len(), model.facts().mesh_instances), (7, 4 + 3 + 4 + 1 - 1));
}

#[test]
fn grabs_move_turn_and_scale_and_escape_cancels() {
    let game = Game::new(&level());
    game.edit(
        "/ 'crate_a' Enter alt+g z '-2' Enter r '180' Enter g x '9' Escape \
         / 'crate_b' Enter End / 'goal' Enter t x '2' Enter g Right Up Up Enter ctrl+s",
    );
    let saved = game.json("level.gltf");
    assert_near(&node(&saved, "crate_a")["translation"], &[3.0, 0.5, -2.0]);
    assert_near(&node(&saved, "crate_b")["translation"], &[-3.0, 0.5, -2.0]);
    assert_near(&node(&saved, "goal_pad")["translation"], &[0.25, 0.1, -0.5]);
    assert_near(&node(&saved, "goal_pad")["scale"], &[4.0, 0.2, 2.0]);
    assert_eq!(node(&saved, "crate_a")["extras"], json!({ "ra_group": "props", "own": [1] }));
}

#[test]
fn a_groups_properties_are_set_on_every_member() {
    let game = Game::new(&level());
    game.edit(
        "/ 'props' Enter Tab Down Enter 'boxes' Enter Down Enter '-2 0.5 0' Enter Down Down Enter '2' Enter \
         Down Down Enter Enter '1 0 0' Enter ctrl+s",
    );
    let saved = game.json("level.gltf");
    let color = |name| {
        let mesh = &saved["meshes"][node(&saved, name)["mesh"].as_u64().unwrap() as usize];
        saved["materials"][mesh["primitives"][0]["material"].as_u64().unwrap() as usize]["pbrMetallicRoughness"]["baseColorFactor"].clone()
    };
    for (name, position) in [("crate_a", [-2.0, 0.5, 0.0]), ("crate_b", [4.0, 2.5, 0.0])] {
        assert_eq!(node(&saved, name)["extras"]["ra_group"], "boxes");
        assert_near(&node(&saved, name)["translation"], &position);
        assert_near(&node(&saved, name)["scale"], &[2.0; 3]);
        assert_near(&color(name), &[1.0, 0.0, 0.0, 1.0]);
    }
    assert!(color("floor").is_null(), "the material was split off first");
}

#[test]
fn the_mccandless_rig_is_aimed_at_the_selection_from_45_degrees() {
    let game = Game::new(&level());
    game.edit("/ 'goal' Enter l 5 ctrl+s");
    let model = fra::Model::load(game.path("level.gltf"), &Default::default()).unwrap();
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let directions = [[0.5, -half, -0.5], [-0.5, -half, -0.5], [0.0, -half, half]];
    assert_eq!(model.lights().len(), 3);
    for (placed, direction) in model.lights().iter().zip(directions) {
        let to_pad = fra::glam::Vec3::new(0.0, 0.1, 0.0) - fra::glam::Vec3::from(placed.light.position);
        assert_near(&json!(placed.light.direction), &direction);
        assert_near(&json!(to_pad.normalize().to_array()), &direction);
    }
    let [warm, cool] = [0, 1].map(|index| model.lights()[index].light.color);
    assert!(warm[0] > warm[2] && cool[0] < cool[2]);
}

#[test]
fn a_light_that_two_nodes_share_is_edited_for_one() {
    let mut scene = level();
    scene["extensionsUsed"] = json!(["KHR_lights_punctual"]);
    scene["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point", "extras": 7 }] } });
    for index in [1, 2] {
        scene["nodes"][index]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    }
    let game = Game::new(&scene);
    game.edit("/ 'crate_b' Enter Tab Down Down Down Down Down Right Down Down Enter '50' Enter ctrl+s");
    let lights = &game.json("level.gltf")["extensions"]["KHR_lights_punctual"]["lights"];
    assert_eq!(lights[0], json!({ "type": "point", "extras": 7 }));
    assert_eq!(
        [&lights[1]["type"], &lights[1]["intensity"], &lights[1]["extras"]],
        [&json!("spot"), &json!(50.0), &json!(7)]
    );
}

#[test]
fn deleting_renumbers_nodes_unless_an_unknown_extension_may_point_at_them() {
    let mut scene = level();
    let sampler = json!({ "input": 2, "output": 0 });
    let channel = |node| json!({ "sampler": 0, "target": { "node": node, "path": "translation" } });
    scene["accessors"].as_array_mut().unwrap().push(json!({ "componentType": 5126, "count": 8, "type": "SCALAR" }));
    scene["animations"] = json!([{ "samplers": [sampler], "channels": [channel(1), channel(3)] }]);
    let game = Game::new(&scene);
    game.edit("/ 'crate_a' Enter Delete ctrl+s");
    let saved = game.json("level.gltf");
    assert_eq!(
        (&saved["nodes"][2]["name"], &saved["animations"][0]["channels"]),
        (&json!("goal_pad"), &json!([channel(2)]))
    );

    scene["extensionsUsed"] = json!(["ACME_doors"]);
    scene["extensions"] = json!({ "ACME_doors": { "hinge": 3, "serial": u64::MAX, "tolerance": 1e-300 } });
    let game = Game::new(&scene);
    game.edit("/ 'crate_a' Enter Delete ctrl+s");
    scene["scenes"][0]["nodes"] = json!([0, 2, 3, 4]);
    assert_eq!(game.json("level.gltf"), scene);
}

#[test]
fn what_the_console_hides_stays_hidden() {
    let game = Game::new(&level());
    game.edit("F1 'engine.set_object_visible(2, false)' Enter F1 ctrl+s");
    assert_eq!(game.json("level.gltf")["extensionsUsed"], json!(["KHR_node_visibility"]));
    game.write(
        "scripts/level.lua",
        "function init() print(engine.is_object_visible(2), engine.is_object_visible(3)) end",
    );
    assert_eq!(game.play(0), "false\ttrue\n");
}

#[test]
fn an_exporters_oddities_are_saved_as_they_were() {
    let mut scene = level();
    scene["samplers"] = json!([]);
    scene["nodes"].as_array_mut().unwrap().push(json!({ "name": "in_no_scene", "children": [1] }));
    let game = Game::new(&scene);
    game.edit("shift+a 1 ctrl+s");
    let saved = game.json("level.gltf");
    assert_eq!([&saved["samplers"], &saved["nodes"][5]], [&scene["samplers"], &scene["nodes"][5]]);
    assert!(node(&saved, "cube")["mesh"].is_u64());
}

#[test]
fn a_failed_save_keeps_the_file_and_the_edits() {
    let game = Game::new(&level());
    let mut permissions = game.path("level.gltf").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(game.path("level.gltf"), permissions).unwrap();
    let keys = "l 1 ctrl+s ctrl+shift+s 'gone/a.glb' Enter ctrl+a 'b.txt' Enter ctrl+a 'Étage 2.GLB' Enter";
    let (_, messages) = game.fail("level.gltf", 0, &["--keys", keys]);
    for expected in ["it is read-only", "there is no folder", "must end in .gltf or .glb", "saved Étage 2.GLB"] {
        assert!(messages.contains(expected), "{messages}");
    }
    assert_eq!(game.json("level.gltf"), level());
    assert!(node(&game.json("Étage 2.GLB"), "point_light")["extensions"].is_object());
    assert_eq!(game.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn references_hold_wherever_the_level_is_saved() {
    let mut scene = level();
    scene["images"] = json!([{ "uri": "maps/a b.png" }]);
    scene["textures"] = json!([{ "source": 0 }]);
    let game = Game::new(&scene);
    game.write("deep/maps/keep", "");
    std::fs::rename(game.path("level.gltf"), game.path("deep/level.gltf")).unwrap();
    image::RgbImage::new(2, 2).save(game.path("deep/maps/a b.png")).unwrap();
    let keys = "ctrl+s ctrl+shift+s './above.gltf' Enter ctrl+shift+s 'deep/maps/b.glb' Enter ctrl+shift+s '../game/other/c.gltf' Enter";
    game.write("other/keep", "");
    game.run("deep/level.gltf", 0, &["--keys", keys]);
    assert_eq!(game.json("deep/level.gltf"), scene);
    assert_eq!(game.json("above.gltf")["images"][0]["uri"], "deep/maps/a%20b.png");
    assert_eq!(game.json("deep/maps/b.glb")["images"][0], json!({ "bufferView": 2, "mimeType": "image/png" }));
    assert!(game.json("other/c.gltf")["images"][0]["uri"].as_str().unwrap().starts_with("data:image/png;base64,"));
}

#[test]
fn the_built_in_scene_asks_for_a_name_and_quitting_asks_about_changes() {
    let game = Game::new(&level());
    game.run("builtin:showcase", 0, &["--keys", "l 4 ctrl+q s 'level.gltf' Enter n ctrl+q s 'mine' Enter l 1 ctrl+s"]);
    assert_eq!(game.json("level.gltf"), level());
    let saved = game.json("mine.glb");
    assert!(node(&saved, "area_light")["extras"]["fra_area_light"]["width"].is_number());
    assert!(!saved.to_string().contains("point_light"), "it quit after saving");
}

#[test]
fn stopping_a_game_restores_the_level() {
    let game = Game::with_script(
        "function init()
            engine.set_object_position(1, 9, 9, 9) engine.set_object_color(2, 1, 0, 0) engine.remove_object(3)
            engine.spawn_object('cube', 0, 0, 0) engine.spawn_light('spot', 0, 3, 0) print('played')
        end",
    );
    let (printed, _) =
        game.run("level.gltf", 0, &["--keys", "F5 w F5 F1 'engine.get_object_position(1)' Enter ctrl+s"]);
    assert_eq!(printed, "played\n0.0\t-0.5\t0.0\n");
    assert_eq!(game.json("level.gltf"), level());
}

#[test]
fn every_panel_and_setting_passes_validation() {
    let game = Game::with_script("function update() engine.set_hud_data(1, 2) end");
    let keys = "F2 PageDown Up Up Left F3 / 'props' Enter l 5 ctrl+d Delete F1 F5 F5";
    let (_, messages) = game.run("level.gltf", 1, &["--validate", "--size", "160x96", "--keys", keys]);
    assert!(!messages.contains("error"), "{messages}");
}
