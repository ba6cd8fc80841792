//! What scripts draw and how they are steered.

use image::RgbImage;

use super::{act, copy_example, scenario};
use crate::support::level::{Game, level};

fn picture(game: &Game, script: &str, renderer: &str) -> RgbImage {
    game.write("scripts/level.lua", script);
    let options = ["--size", "160x90", "--screenshot", "out.png", "--renderer", renderer, "--validate"];
    assert_eq!(game.run("level.gltf", 3, &options).1, "");
    image::open(game.path("out.png")).unwrap().into_rgb8()
}

#[test]
fn rectangles_images_text_the_look_and_effects_show_in_both_renderers() {
    let game = Game::new(&level());
    copy_example(&game, "examples/courier/pictures/parcel.png", "parcel.png");
    let script = r#"local e = engine
        function init()
            e.set_camera_mode("free"); e.set_look { environment = "none", auto_exposure = false, tone_mapping = "none", bloom_intensity = 0 }
            local decal, sparks = e.spawn_object("empty", -3, 0.5, 0.5), e.spawn_object("empty", 3, 1, 0)
            e.set_component(decal, "decal", { color = { 0, 1, 0 }, glow = 1 })
            e.set_component(sparks, "emitter", { rate = 0, speed = 0, lifetime = 100, width = 1, color = { 0, 0, 1 }, glow = 1 })
            e.emit_particles(sparks, 20)
        end
        function update()
            e.draw_rect(0, 0, 160, 160, 1, 0, 0); e.draw_image("parcel.png", 200, 0, 160)
            e.draw_text("WWWW", e.get_screen_size(), 0, { align = "right", size = 160 })
        end"#;
    for renderer in ["raster", "rt"] {
        let picture = picture(&game, script, renderer);
        let at = |x, y| picture.get_pixel(x, y).0;
        assert_eq!([at(10, 10), at(28, 3), at(80, 30)], [[255, 0, 0], [250, 190, 70], [0; 3]]);
        assert!((115..160).any(|x| at(x, 14)[2] > 200) && (50..105).all(|x| at(x, 14) == [0; 3]));
        assert!(
            at(25, 67)[1] > 200 && at(25, 67)[0] < 50 && at(129, 56)[2] > 200,
            "{renderer}: {:?} {:?}",
            at(25, 67),
            at(129, 56)
        );
    }
}

#[test]
fn buttons_take_the_mouse_the_keys_and_a_gamepad_and_a_bound_escape_is_the_games() {
    let game = Game::with_script(
        r#"function init() engine.set_camera_mode("free"); engine.bind_action("menu", "escape", "pad_start") end
        function update()
            for index, name in ipairs { "one", "two", "three" } do
                if engine.button(name, 100, index * 100, 200, 80) then print(name, engine.get_mouse_position()) end
            end
            if engine.was_action_pressed("menu") then print("menu", engine.get_action_value("menu")) end
        end"#,
    );
    let keys = "x Enter Up Enter click@100,120 click@10,10 pad_up pad_south move@60,160 Enter Escape pad_start";
    let (printed, _) = game.run("level.gltf", 1, &["--play", "--size", "640x360", "--keys", keys]);
    assert_eq!(
        printed,
        "one\t0.0\t0.0\nthree\t0.0\t0.0\ntwo\t200.0\t240.0\none\t20.0\t20.0\nthree\t120.0\t320.0\nmenu\t1.0\nmenu\t1.0\n"
    );
}

#[test]
fn the_screen_and_the_world_agree_through_either_lens_and_extras_and_parameters_come_back() {
    let mut level = level();
    level["materials"][0]["extras"] = serde_json::json!({ "fra_shader": { "uri": "tint.glsl" } });
    let game = Game::new(&level);
    game.write("tint.glsl", "uniform vec2 wave; void surface(inout Surface it) { it.roughness = wave.x; }");
    act(
        &game,
        r#"e.set_camera_mode("free"); e.set_camera_position(1, 20, 2); e.set_camera_rotation(0, -math.pi / 2)
        local a, b = e.find_object("crate_a"), e.find_object("crate_b")
        for _, lens in ipairs { e.set_camera_fov, e.set_camera_orthographic } do
            lens(lens == e.set_camera_fov and 1 or 10); wait(0.2)
            assert(e.raycast(e.screen_to_ray(e.world_to_screen(e.get_object_position(a)))) == a)
        end
        near(e.world_to_screen(3, 0, 2), 640 + 144); assert(not e.world_to_screen(0, 30, 0))
        assert(e.get_object_extras(a).own[1] == 1)
        e.set_object_extra(a, "loot", { gold = 3 }); e.set_object_extra(a, "own", nil)
        assert(e.get_object_extras(e.spawn_object(a, 0, 0, 0)).loot.gold == 3 and not e.get_object_extras(a).own)
        e.set_object_parameter(a, "wave", 0.25, 2); wait(0)
        assert(select(2, e.get_object_parameter(a, "wave")) == 2 and e.get_object_parameter(b, "wave") == 0)
        fails("has a parameter 'wav'", e.set_object_parameter, a, "wav", 1)
        e.set_look { fog_density = 0.5 }; fails("no field 'fogg'", e.set_look, { fogg = 1 }); wait(0); assert(e.get_look().fog_density == 0.5)
        e.set_object_parent(b, a); e.set_object_position(a, -3, 1.5, 0); near(height(b), 3.5); assert(e.get_object_parent(b) == a)
        fails("cannot be under itself", e.set_object_parent, a, b)"#,
    );
}

#[test]
fn a_reload_leaves_no_second_body_or_loop_behind() {
    let game = Game::new(&level());
    copy_example(&game, "tests/sounds/tone.wav", "tone.wav");
    let start = r#"function init()
        engine.set_component(engine.spawn_object("cube", 9, 0.5, 9), "body", {})
        engine.set_var("voice", engine.get_var("voice") or engine.play_sound("tone.wav", { looping = true })); print("begun")
    end "#;
    game.write("scripts/level.lua", start);
    let log = std::fs::File::create(game.path("log")).unwrap();
    let mut command = game.command(crate::support::program::fra(), "level.gltf");
    let _running = crate::support::display::Running(
        command.args(["--headless", "--frames", "10000000"]).stdout(log).spawn().unwrap(),
    );
    let wait_for = |text| {
        crate::support::display::wait_for(text, || {
            std::fs::read_to_string(game.path("log")).unwrap().contains(text).then_some(())
        })
    };
    wait_for("begun");
    let check = r#"wait(1); local cubes = e.find_objects_by_prefix("cube"); assert(#cubes == 1); near(height(cubes[1]), 0.5)
        near(e.get_object_position(cubes[1]), 9); assert(not e.is_sound_playing(e.get_var("voice")))"#;
    game.write("scripts/level.lua", start.to_owned() + &scenario(check));
    wait_for("done");
}
