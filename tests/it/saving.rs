//! What a save keeps and leaves out, and what becomes of edits when files change or the program dies.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use fra::Model;
use serde_json::{Value, json};

use crate::gltf::shaders;
use crate::support::display::wait_for;
use crate::support::level::{Game, assert_near, level, node};
use crate::support::live::Live;

const ADD: &str = "shift+a 4 'props/prop.gltf' Enter";
const LIFT: &str = "/ 'goal' Enter g y '1' Enter";

fn png(shade: u8) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(2, 2, [shade; 3].into()).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// An animated triangle whose buffer and three images are files. The second image is for a variant,
/// and the third for an extension.
fn prop() -> Value {
    let mappings = json!({ "mappings": [{ "material": 1, "variants": [0] }] });
    json!({
        "asset": { "version": "2.0", "copyright": "© Crate Works", "extras": { "license": "CC-BY-4.0" },
            "extensions": { "KHR_xmp_json_ld": { "packet": 0 } } },
        "extensionsUsed": ["KHR_materials_variants", "KHR_materials_sheen", "KHR_xmp_json_ld"],
        "extensions": {
            "KHR_materials_variants": { "variants": [{ "name": "worn" }] },
            "KHR_xmp_json_ld": { "packets": [{ "dc:creator": "Zoë" }] },
        },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "sail", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0,
            "extensions": { "KHR_materials_variants": mappings } }] }],
        "materials": [
            { "name": "new", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
                "extensions": { "KHR_materials_sheen": { "sheenColorTexture": { "index": 2 } } } },
            { "name": "old", "pbrMetallicRoughness": { "baseColorTexture": { "index": 1 } } },
        ],
        "textures": [{ "source": 0 }, { "source": 1 }, { "source": 2 }],
        "images": [{ "uri": "0.png" }, { "uri": "1.png" }, { "uri": "ns:2.png" }],
        "animations": [{ "samplers": [{ "input": 2, "output": 0 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 0] },
            { "bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2" },
            { "bufferView": 2, "componentType": 5126, "count": 3, "type": "SCALAR", "min": [0], "max": [2] },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 36 },
            { "buffer": 0, "byteOffset": 36, "byteLength": 24 },
            { "buffer": 0, "byteOffset": 60, "byteLength": 12 },
        ],
        "buffers": [{ "byteLength": 72, "uri": "prop.bin" }],
    })
}

const CORNERS: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];

fn game_with(scene: &Value, prop: &Value) -> Game {
    let game = Game::new(scene);
    game.write("props/prop.gltf", prop.to_string());
    game.write("props/prop.bin", floats(&[CORNERS.as_flattened(), &[0.5; 6], &[0.0, 1.0, 2.0]].concat()));
    for (shade, name) in ["0.png", "1.png", "ns:2.png"].into_iter().enumerate() {
        game.write(&format!("props/{name}"), png(shade as u8));
    }
    game
}

fn count(json: &Value, list: &str) -> usize {
    json.pointer(&format!("/{list}")).and_then(Value::as_array).map_or(0, Vec::len)
}

/// The images that a file holds within itself.
fn embedded_images(game: &Game, name: &str) -> Vec<Vec<u8>> {
    let (model, json) = (Model::load(game.path(name), &Default::default()).unwrap(), game.json(name));
    let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
    let bytes = |image: &Value| match image["uri"].as_str() {
        Some(uri) => BASE64_STANDARD.decode(uri.split_once(";base64,")?.1).ok(),
        None => {
            let view = &json["bufferViews"][number(&image["bufferView"])];
            let buffer = model.buffers().nth(number(&view["buffer"]))?;
            Some(buffer[number(&view["byteOffset"])..][..number(&view["byteLength"])].to_vec())
        }
    };
    json["images"].as_array().into_iter().flatten().filter_map(bytes).collect()
}

fn corners(game: &Game, file: &str, name: &str) -> Vec<[f32; 3]> {
    let model = Model::load(game.path(file), &Default::default()).unwrap();
    let mesh = model.nodes()[model.find_node(name).unwrap()].mesh().unwrap();
    model.meshes()[mesh].primitives()[0].positions().to_vec()
}

fn height(game: &Game, file: &str) -> f64 {
    node(&game.json(file), "goal_pad")["translation"][1].as_f64().unwrap()
}

/// Opens the level, presses `before`, lets `meanwhile` change files, and presses `after`. A script holds the editor
/// in between, by slow frames, until its own file is saved again.
fn interrupted(game: &Game, before: &str, meanwhile: impl FnOnce(), after: &str) -> Live {
    let wait = "function init() print('waiting') end function update() local t = os.clock() repeat until os.clock() > t + 0.02 end";
    game.write("wait.lua", wait);
    let keys = format!("{before} F5 {} F5 {after} F1 'print(\"done\")' Enter", "'' ".repeat(20_000));
    let mut live = Live::start(game, &["--script", "wait.lua", "--keys", &keys]);
    live.skip_to("waiting");
    meanwhile();
    game.write("wait.lua", "function init() end");
    live
}

#[test]
fn a_save_writes_the_bytes_that_were_loaded() {
    for name in ["level.gltf", "packed.glb"] {
        let game = game_with(&level(), &prop());
        let save = format!("{ADD} ctrl+shift+s '{name}' Enter");
        let rename = || fs::rename(game.path("props"), game.path("moved")).unwrap();
        let said = interrupted(&game, &save, rename, &format!("{LIFT} ctrl+s")).skip_to("done");
        assert_eq!(embedded_images(&game, name), [png(0), png(1), png(2)], "{said}");
        assert_eq!((corners(&game, name, "sail"), height(&game, name)), (CORNERS.to_vec(), 1.1));
    }
}

#[test]
fn the_levels_own_files_are_taken_in_when_they_go_and_stay_in_use_when_repainted() {
    let mut scene = prop();
    scene["nodes"][0]["name"] = "goal_pad".into();
    let game = game_with(&scene, &scene);
    for name in ["prop.bin", "0.png", "1.png", "ns:2.png"] {
        fs::rename(game.path("props").join(name), game.path(name)).unwrap();
    }
    let change = || {
        ["prop.bin", "1.png"].iter().for_each(|name| fs::remove_file(game.path(name)).unwrap());
        game.write("0.png", png(9));
    };
    let said = interrupted(&game, LIFT, change, "ctrl+s").skip_to("done");
    assert!(said.contains("prop.bin is gone") && said.contains("1.png is gone") && !said.contains("0.png"), "{said}");
    assert_eq!(embedded_images(&game, "level.gltf"), [png(1)]);
    assert_eq!(game.json("level.gltf")["images"][0]["uri"], "0.png");
    assert_eq!(corners(&game, "level.gltf", "goal_pad"), CORNERS);
}

#[test]
fn an_added_file_keeps_its_credits_and_variants_and_the_save_names_the_rest() {
    let (mut scene, mut added) = (level(), prop());
    scene["asset"]["copyright"] = "mine".into();
    scene["extensions"] = json!({ "KHR_xmp_json_ld": { "packets": [{}] }, "KHR_materials_variants": { "variants": [{ "name": "night" }] } });
    added["nodes"][0]["extensions"] = json!({ "ACME_wind": { "node": 0 } });
    added["nodes"].as_array_mut().unwrap().push(json!({ "name": "in_no_scene" }));
    let game = game_with(&scene, &added);
    fs::remove_file(game.path("props/ns:2.png")).unwrap();
    let said = game.edit(&format!("{ADD} ctrl+shift+s 'out.glb' Enter"));
    for loss in ["prop.gltf loses ACME_wind", "not in its default scene: 1", "ns:2.png of prop.gltf could not be read"]
    {
        assert!(said.contains(loss), "{said}");
    }
    let saved = game.json("out.glb");
    let (credit, packet) = (&saved["asset"]["extras"]["fra_credits"][0], json!({ "KHR_xmp_json_ld": { "packet": 1 } }));
    assert_eq!([&saved["asset"]["copyright"], &credit["copyright"]], ["mine", "© Crate Works"]);
    assert_eq!([&credit["file"], &credit["extras"]["license"]], ["prop.gltf", "CC-BY-4.0"]);
    assert_eq!([&credit["extensions"], &node(&saved, "prop")["extensions"]], [&packet; 2]);
    assert_eq!(saved["extensions"]["KHR_xmp_json_ld"]["packets"][1]["dc:creator"], "Zoë");

    let worn =
        Model::load(game.path("out.glb"), &fra::LoadOptions { variant: Some("worn"), ..Default::default() }).unwrap();
    assert_eq!(worn.material_names().nth(worn.meshes()[1].primitives()[0].material().unwrap()), Some("old"));
}

#[test]
fn a_file_that_is_added_again_is_stored_once_and_leaves_with_its_last_use() {
    // An image that nothing uses comes before its twin.
    let mut added = prop();
    (added["images"][1]["uri"], added["textures"][0]["source"]) = ("0.png".into(), 1.into());
    let game = game_with(&level(), &added);
    let edit = |keys: &str| game.run("out.glb", 0, &["--keys", &format!("{keys} ctrl+s")]);
    let sizes = |name| {
        let json = game.json(name);
        let lists = ["meshes", "materials", "textures", "images", "accessors", "bufferViews", "extensionsUsed"];
        let credits = ["asset/extras/fra_credits", "extensions/KHR_xmp_json_ld/packets"];
        (lists.map(|list| count(&json, list)), credits.map(|list| count(&json, list)), json["buffers"].clone())
    };
    game.edit(&format!(
        "ctrl+shift+s 'bare.glb' Enter {ADD} ctrl+shift+s 'once.glb' Enter {ADD} {ADD} ctrl+shift+s 'out.glb' Enter"
    ));
    edit(&format!("{ADD} {ADD}"));
    assert_eq!(sizes("out.glb"), sizes("once.glb"));
    let model = Model::load(game.path("out.glb"), &Default::default()).unwrap();
    assert_eq!((model.facts().mesh_instances, model.clips().len()), (4 + 5, 5));

    edit(&"/ 'prop.0' Enter Delete Escape ".repeat(4));
    assert_eq!(sizes("out.glb"), sizes("once.glb"));
    edit("F1 'engine.remove_object(engine.find_object(\"prop\"))' Enter F1");
    assert_eq!(game.json("out.glb"), game.json("bare.glb"));
}

#[test]
fn an_added_file_whose_material_was_edited_stays_apart_and_so_do_shapes() {
    let game = game_with(&level(), &prop());
    let recolor = "F1 'engine.set_object_color(engine.find_object(\"prop.001\"), 1, 0, 0)' Enter F1";
    game.edit(&format!("{ADD} {ADD} {recolor} shift+a 1 shift+a 1 ctrl+s"));
    let saved = game.json("level.gltf");
    assert_eq!(["meshes", "materials", "images", "accessors"].map(|list| count(&saved, list)), [5, 6, 3, 2 + 3 + 4]);
}

#[test]
fn deleting_frees_only_what_nothing_else_may_need() {
    let game = game_with(&level(), &prop());
    game.edit(&format!("{ADD} ctrl+shift+s 'both.glb' Enter"));
    let delete = "F1 'for id = 1, 4 do engine.remove_object(id) end' Enter F1";
    game.run(
        "both.glb",
        0,
        &["--keys", &format!("{delete} ctrl+shift+s 'rest.glb' Enter ctrl+z ctrl+shift+s 'undone.glb' Enter")],
    );
    assert_eq!(game.json("undone.glb"), game.json("both.glb"));
    // The bytes that stay have moved up.
    let length = |name| game.json(name)["buffers"][0]["byteLength"].as_u64().unwrap();
    assert_eq!(length("both.glb") - length("rest.glb"), 132);
    assert_eq!(corners(&game, "rest.glb", "sail"), CORNERS);
    assert_eq!(embedded_images(&game, "rest.glb"), [png(0), png(1), png(2)]);

    let mut scene = level();
    scene["materials"].as_array_mut().unwrap().push(json!({ "name": "for later" }));
    game.write("level.gltf", scene.to_string());
    game.edit(&format!("{delete} ctrl+s"));
    let saved = game.json("level.gltf");
    assert_eq!((&saved["materials"], count(&saved, "buffers")), (&json!([{ "name": "for later" }]), 0));

    // It is not even declared.
    scene["nodes"][4]["extensions"] = json!({ "ACME_colliders": { "mesh": 0 } });
    game.write("level.gltf", scene.to_string());
    game.edit(&format!("{delete} ctrl+s"));
    scene["scenes"][0]["nodes"] = json!([4]);
    assert_eq!(game.json("level.gltf"), scene);
}

#[test]
fn the_editor_reads_a_node_as_the_loader_does() {
    let mut scene = level();
    scene["nodes"][3]["matrix"] = json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    scene["nodes"][3]["extras"] = json!({ "ra_group": 7 });
    let game = Game::new(&scene);
    game.edit("/ '7' Enter g y '-0.1' Enter ctrl+s");
    let model = Model::load(game.path("level.gltf"), &Default::default()).unwrap();
    assert_eq!(model.nodes()[3].transform(), fra::glam::Mat4::from_scale([2.0, 0.2, 2.0].into()));
}

#[test]
fn a_faulty_file_is_added_as_the_loader_mended_it_and_the_save_says_so() {
    let mut added = prop();
    // The loader has no use for this skin, whose matrices are of the wrong type, but another program may mend it.
    added["skins"] = json!([{ "joints": [0], "inverseBindMatrices": 0 }]);
    (added["nodes"][0]["skin"], added["nodes"][0]["mesh"]) = (0.into(), 0.0.into());
    let game = game_with(&level(), &added);
    game.write(
        "props/prop.gltf",
        added.to_string().replace(r#""name":"sail""#, r#""name":"a","scale":[inf,1,1],"name":"sail""#),
    );
    let said = game.edit(&format!("{ADD} ctrl+s"));
    assert!(said.contains("prop.gltf is written as it was read"), "{said}");
    let saved = game.json("level.gltf");
    assert_eq!(corners(&game, "level.gltf", "sail"), CORNERS);
    assert_eq!([&node(&saved, "sail")["skin"], &saved["skins"][0]["joints"]], [&json!(0), &json!([6])]);
}

#[test]
fn a_level_that_would_not_open_again_replaces_nothing() {
    let depth = fra::limits::MAX_NODE_DEPTH;
    let chain: Vec<_> = (1..depth).map(|child| json!({ "children": [child] })).chain([json!({})]).collect();
    let game = game_with(&level(), &json!({ "asset": { "version": "2.0" }, "nodes": chain }));
    let (_, said) = game.fail("level.gltf", 0, &["--keys", &format!("{ADD} ctrl+s")]);
    assert!(said.contains("it would not open again") && said.contains("depth limit"), "{said}");
    assert_eq!(game.json("level.gltf"), level());
}

fn exported() -> Value {
    let mut scene = level();
    scene["nodes"][3]["translation"][1] = 5.into();
    scene
}

#[test]
fn saving_over_another_programs_work_asks_first() {
    for (answer, expected) in
        [("Escape", 5.0), ("o", 1.1), (&format!("r {LIFT} ctrl+s"), 6.0), ("a 'b.glb' Enter", 5.0)]
    {
        let game = Game::new(&level());
        let export = || game.write("level.gltf", exported().to_string());
        interrupted(&game, LIFT, export, &format!("ctrl+s {answer}")).skip_to("done");
        assert_eq!(height(&game, "level.gltf"), expected, "{answer}");
    }
    // The same contents once more are no change, and neither is the editor's own save.
    let game = Game::new(&level());
    let touch = || game.write("level.gltf", level().to_string());
    interrupted(&game, LIFT, touch, "ctrl+s g y '1' Enter ctrl+s").skip_to("done");
    assert_eq!(height(&game, "level.gltf"), 2.1);

    let (_, said) = game.fail("builtin:showcase", 0, &["--keys", "ctrl+s 'level.gltf' Enter"]);
    assert!(said.contains("the level is not saved"), "{said}");
}

#[test]
fn without_edits_an_export_shows_once_it_is_whole() {
    let game = game_with(&level(), &prop());
    let mut live = Live::start(&game, &["--keys", "F1 'print(\"open\")' Enter F1"]);
    live.skip_to("open");
    game.write("level.gltf", &exported().to_string()[..200]);
    live.expect(&["fra: warning: the level stays as it was"]);
    game.write("level.gltf", exported().to_string());
    live.expect(&["fra: ok: reloaded level.gltf"]);

    // Its buffer and its images come later, and then one is repainted.
    game.write("level.gltf", prop().to_string());
    live.expect(&["fra: warning: the level stays as it was"]);
    for name in ["prop.bin", "0.png"] {
        fs::rename(game.path("props").join(name), game.path(name)).unwrap();
        live.skip_to("fra: ok: reloaded");
    }
    game.write("0.png", png(200));
    live.skip_to("fra: ok: reloaded");
}

fn autosaves(game: &Game) -> Vec<std::path::PathBuf> {
    let folders = game.data().join("fra/autosaves").read_dir().into_iter().flatten();
    folders.map(|folder| folder.unwrap().path().join("level.gltf")).filter(|file| file.exists()).collect()
}

/// Ends the editor by a signal once it has pressed the keys.
fn lose(game: &Game, keys: &str, signal: &str) {
    let mut live = Live::start(game, &["--keys", &format!("{keys} F1 'print(\"done\")' Enter")]);
    live.skip_to("done");
    let has_lift = |file: &std::path::PathBuf| fs::read_to_string(file).is_ok_and(|text| text.contains("1.1,"));
    wait_for("the autosave", || (signal != "KILL" || autosaves(game).iter().any(has_lift)).then_some(()));
    live.end_by(signal);
}

#[test]
fn edits_outlast_a_signal_and_a_crash_and_are_then_saved_as_they_would_have_been() {
    let keys = format!("{ADD} l 2 / 'crate_a' Enter Delete {LIFT}");
    for (signal, name) in [("TERM", "out.gltf"), ("KILL", "out.glb")] {
        let game = game_with(&level(), &prop());
        game.write(
            "scripts/level.lua",
            "function init() engine.remove_object(1) engine.spawn_object('cube', 0, 0, 0) end",
        );
        game.edit(&format!("{keys} ctrl+shift+s 'direct-{name}' Enter"));
        assert!(autosaves(&game).is_empty());
        // What the game does is no edit.
        lose(&game, &format!("{keys} F5"), signal);
        assert_eq!(game.json("level.gltf"), level());
        let said = game.edit(&format!("r ctrl+shift+s '{name}' Enter"));
        assert!(said.contains("unsaved edits of an earlier run") && !said.contains("error"), "{said}");
        assert_eq!(game.json(name), game.json(&format!("direct-{name}")));
        assert_eq!(game.data().join("fra/autosaves").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn an_autosave_stays_until_it_is_answered_and_needs_none_of_the_levels_files() {
    let game = game_with(&level(), &prop());
    lose(&game, &format!("{ADD} {LIFT}"), "INT");
    fs::remove_dir_all(game.path("props")).unwrap();
    game.edit("Escape");
    game.edit("/ 'crate_a' Enter g z '2' Enter ctrl+s");
    assert_near(&node(&game.json("level.gltf"), "crate_a")["translation"], &[-3.0, 0.5, 2.0]);
    // The file is newer than the edits now, so the save asks.
    game.edit("r ctrl+s o");
    assert_eq!((embedded_images(&game, "level.gltf").len(), height(&game, "level.gltf")), (3, 1.1));

    // An editor that still runs keeps its autosave to itself.
    let mut live = Live::start(&game, &["--keys", "l 1"]);
    wait_for("the autosave", || autosaves(&game).pop());
    assert_eq!(game.edit("Delete Escape").matches("earlier run").count(), 0);
    live.end_by("KILL");
    game.edit("Delete");
    assert!(autosaves(&game).is_empty());
}

#[test]
fn an_added_file_keeps_its_shader_and_what_its_pointers_animate() {
    let (game, mut file) = (Game::new(&level()), shaders::painted());
    file.set("nodes/0/name", json!("card")).set("extensionsUsed", json!(["KHR_animation_pointer"]));
    file.pointer("/materials/0/alphaCutoff", [[0.0], [1.0]]);
    file.pointer("/nodes/0/scale", [[1.0; 3], [2.0; 3]]);
    game.write("props/prop.gltf", file.embedded());
    game.write("props/my paint.glsl", shaders::SHADER);
    game.edit(&format!("{ADD} ctrl+s"));
    let saved = game.json("level.gltf");
    let card = saved["nodes"].as_array().unwrap().iter().position(|node| node["name"] == "card").unwrap();
    let material =
        &saved["meshes"][node(&saved, "card")["mesh"].as_u64().unwrap() as usize]["primitives"][0]["material"];
    for (clip, expected) in
        [format!("/materials/{material}/alphaCutoff"), format!("/nodes/{card}/scale")].iter().enumerate()
    {
        assert_eq!(
            saved["animations"][clip]["channels"][0]["target"]["extensions"]["KHR_animation_pointer"]["pointer"],
            *expected
        );
    }
    let shader = |json: &Value| json["materials"][material.as_u64().unwrap() as usize]["extras"]["fra_shader"].clone();
    assert_eq!([&shader(&saved)["uri"], &shader(&saved)["source"]], [&json!("props/my%20paint.glsl"), &Value::Null]);

    game.edit("ctrl+shift+s 'whole.glb' Enter");
    assert_eq!(shader(&game.json("whole.glb"))["source"], shaders::SHADER);
    fs::remove_dir_all(game.path("props")).unwrap();
    assert_eq!(Model::load(game.path("whole.glb"), &Default::default()).unwrap().warnings(), [""; 0]);
}
