//! The editor's handles, objects, slots and look, by `--keys`.

use fra::{LoadOptions, Model, RenderSettings};
use serde_json::{Value, json};

use super::copy_example;
use crate::support::level::{Game, assert_near, level, node};
use crate::support::rig::Rig;

/// Straight down on the pad, with 50 pixels to a metre. A handle's arrow is 90 pixels long.
fn from_above() -> Game {
    let mut level = level();
    level["cameras"][0] =
        json!({ "type": "orthographic", "orthographic": { "xmag": 12.8, "ymag": 7.2, "znear": 0.1, "zfar": 100 } });
    level["nodes"][4] =
        json!({ "camera": 0, "translation": [0, 20, 0], "rotation": [-0.5_f64.sqrt(), 0, 0, 0.5_f64.sqrt()] });
    Game::new(&level)
}

fn saved(game: &Game, keys: &str) -> Value {
    let messages = game.edit(&format!("{keys} ctrl+shift+s 'saved.gltf' Enter y"));
    assert!(!messages.contains("error") && !messages.contains("warning"), "{messages}");
    game.json("saved.gltf")
}

#[test]
fn handles_move_turn_and_scale_with_and_without_snapping() {
    let game = from_above();
    let pad =
        |keys: &str, field: &str| node(&saved(&game, &format!("click@600,320 {keys}")), "goal_pad")[field].clone();
    assert_near(&pad("drag@720,360,785,300", "translation"), &[1.3, 0.1, 0.0]);
    assert_near(&pad("n drag@720,360,785,300", "translation"), &[1.5, 0.1, 0.0]);
    assert_near(&pad("n ] drag@662,374,730,330", "translation"), &[1.0, 0.1, -1.0]);
    assert_near(&pad("drag@748,360,802,360", "scale"), &[3.0, 0.2, 2.0]);
    assert_near(&pad("n drag@595,315,598,405", "rotation"), &[0.0, 0.5_f64.sqrt(), 0.0, 0.5_f64.sqrt()]);
    assert_eq!(saved(&game, "click@600,320 drag@720,360,785,300 ctrl+z"), game.json("level.gltf"));
}

#[test]
fn several_objects_get_a_parent_stay_in_place_and_follow_it() {
    let game = from_above();
    let parented = "click@490,360 shift+click@790,360 shift+click@600,320 ctrl+p";
    let json = saved(&game, &format!("{parented} Escape click@600,320 g z '2' Enter"));
    assert_eq!(node(&json, "goal_pad")["children"], json!([1, 2]));
    assert_near(&node(&json, "crate_b")["translation"], &[1.5, 12.0, 0.0]);
    let json = saved(&game, &format!("{parented} Escape click@600,320 g z '2' Enter click@790,460 alt+p"));
    assert_near(&node(&json, "crate_b")["translation"], &[3.0, 2.5, 2.0]);
    assert_eq!(saved(&game, &format!("{parented} ctrl+z")), game.json("level.gltf"));
}

#[test]
fn every_kind_of_object_is_saved_reopened_and_undone() {
    let game = from_above();
    copy_example(&game, "tests/sounds/tone.ogg", "sounds/Bell.ogg");
    let add = "shift+a b shift+a t shift+a e shift+a d shift+a f shift+a c shift+a p shift+a o shift+a s";
    // The chooser completes the folder, and then the file.
    let json = saved(&game, &format!("{add} F3 Tab {} Enter 'so' Tab Tab Enter", "Down ".repeat(5)));
    assert_eq!(node(&json, "sound")["extras"]["fra_sound"], json!({ "file": "sounds/Bell.ogg" }));
    assert!(
        ["emitter", "decal", "fog", "start"]
            .iter()
            .all(|name| node(&json, name)["extras"][format!("fra_{name}")].is_object())
    );
    assert!(
        node(&json, "trigger")["extensions"]["KHR_physics_rigid_bodies"]["trigger"].is_object()
            && node(&json, "camera")["camera"] == 1
    );
    assert_eq!(
        game.run("saved.gltf", 0, &["--keys", "ctrl+shift+s 'sounds/again.gltf' Enter"]).1,
        "fra: ok: saved again.gltf\n"
    );
    assert_eq!(node(&game.json("sounds/again.gltf"), "sound")["extras"]["fra_sound"]["file"], "Bell.ogg");
    assert_eq!(saved(&game, &format!("{add} {}", "ctrl+z ".repeat(9))), game.json("level.gltf"));
}

#[test]
fn a_material_takes_a_texture_and_a_shader_and_refuses_broken_ones() {
    let game = Game::new(&level());
    copy_example(&game, "examples/courier/pictures/crate.png", "wood.png");
    game.write("tint.glsl", "void surface(inout Surface it) { it.roughness = 0.5; }");
    ["bad.png", "bad.glsl"].iter().for_each(|name| game.write(name, "void"));
    let (to_map, to_shader) =
        (format!("/ 'crate_a' Enter Tab {} {}", "PageDown ".repeat(6), "Up ".repeat(15)), "Down ".repeat(5));
    let both = format!("{to_map} Enter 'w' Tab Enter {to_shader} Enter 't' Tab Enter");
    let json = saved(&game, &both);
    assert_eq!(
        (&json["images"][0]["uri"], &json["materials"][0]["extras"]["fra_shader"]["uri"]),
        (&json!("wood.png"), &json!("tint.glsl"))
    );
    assert_eq!(json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"], 0);
    assert_eq!(saved(&game, &format!("{both} ctrl+z ctrl+z")), game.json("level.gltf"));
    let messages =
        game.edit(&format!("{to_map} Enter 'bad.png' Enter Escape {to_shader} Enter 'bad.glsl' Enter Escape ctrl+s"));
    assert!(
        messages.lines().zip(["bad.png", "bad.glsl"]).all(|(line, name)| line.contains("error") && line.contains(name)),
        "{messages}"
    );
    assert_eq!(game.json("level.gltf"), level());
}

#[test]
fn the_look_is_saved_undone_and_applied_by_the_library_and_by_render() {
    let game = Game::new(&level());
    let dark = format!("F2 {} Right Down Enter '2.5' Enter {} Right", "Down ".repeat(15), "Down ".repeat(6));
    let look = json!({ "auto_exposure": false, "exposure": 2.5, "environment": "none" });
    assert_eq!(saved(&game, &format!("{dark} ctrl+z ctrl+z ctrl+z")), level());
    assert_eq!(saved(&game, &format!("F5 {dark} F5"))["extras"]["fra_look"], look);
    assert_eq!(saved(&game, &dark)["extras"]["fra_look"], look);
    game.write(
        "scripts/saved.lua",
        "function init() print(engine.get_look().exposure, engine.get_look().environment) end",
    );
    assert_eq!(
        [&[][..], &["--exposure", "3"]].map(|flags| game.run("saved.gltf", 0, flags).0),
        ["2.5\tnone\n", "3.0\tnone\n"]
    );

    let mut rig = Rig::new(&RenderSettings::default());
    rig.renderer.apply_look(&Model::load(game.path("saved.gltf"), &LoadOptions::default()).unwrap()).unwrap();
    let faulty =
        json!({ "asset": { "version": "2.0" }, "extras": { "fra_look": { "exposure": 7, "contrast": "much" } } })
            .to_string();
    let error = rig
        .renderer
        .apply_look(&Model::from_memory("faulty", faulty.as_bytes(), &LoadOptions::default()).unwrap())
        .unwrap_err();
    assert!(
        error.to_string().contains("faulty: fra_look: contrast") && rig.renderer.settings().exposure == 2.5,
        "{error}"
    );

    for (flags, is_black) in [(&[][..], true), (&["--env", "sky"], false)] {
        let mut command = game.command(crate::support::program::fra(), "render");
        assert!(
            command
                .args(["saved.gltf", "-o", "out.png", "--size", "16x16", "--frames", "1"])
                .args(flags)
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(image::open(game.path("out.png")).unwrap().into_rgb8().iter().all(|byte| *byte < 2), is_black);
    }
}

#[test]
fn a_missing_level_is_offered_and_a_bare_name_lands_beside_the_level() {
    let game = Game::new(&level());
    game.write("levels/keep", "");
    assert!(
        game.fail("levels/new.glb", 0, &["--keys", "n"]).1.contains("new.glb: there is no such file")
            && !game.path("levels/new.glb").exists()
    );
    game.run("levels/new.glb", 0, &["--keys", "y ctrl+shift+s 'copy' Enter"]);
    assert!(
        node(&game.json("levels/new.glb"), "start")["extras"]["fra_start"].is_object()
            && game.path("levels/copy.glb").exists()
    );
}
