//! Clips for each object, and spawning from files.

use super::{act, copy_example};
use crate::support::level::{Game, level};

const TURN: &str =
    r#"local function turn(id, part) return (e.get_object_rotation(e.find_child(id, part or "LeftThigh"))) end "#;

fn with_robot() -> Game {
    let game = Game::new(&level());
    copy_example(&game, "examples/models/robot.gltf", "models/Röbot.gltf");
    game
}

#[test]
fn spawned_copies_play_their_own_clips_and_layers() {
    let script = r#"local a, b = e.spawn_model("models/röbot.gltf", 5, 0, 0), e.spawn_model("models/Röbot.gltf", 8, 0, 0)
        local c = e.spawn_object(b, 11, 0, 0)
        assert(table.concat(e.get_animations(c), " ") == "Idle Walk Run Aim")
        e.set_component(c, "character", {})
        for _ = 1, 15 do e.play_object_animation(a, "Walk"); e.play_object_animation(c, "Walk"); wait(0) end
        near(turn(a), 0.36); near(turn(b), 0); near(turn(c), 0.36)
        local name, time = e.get_object_animation(a); assert(name == "Walk" and not e.get_object_animation(b)); near(time, 0.25)
        -- Only a character stays over its spot.
        near(select(3, e.get_object_position(e.find_child(a, "Hips"))), 0.375); near(select(3, e.get_object_position(e.find_child(c, "Hips"))), 0)
        e.set_animation_layer(a, 1, { clip = "Aim", mask = "RightArm" }); wait(1)
        near(turn(a, "RightArm"), -1.55); near(turn(a), 0.36); near(turn(c, "RightArm"), 0.45)
        e.remove_animation_layer(a, 1); wait(1); near(turn(a, "RightArm"), 0.45)
        e.set_animation_layer(b, 1, { clips = { Idle = 0, Walk = 1 }, blend = 0.5 }); wait(0.25); near(turn(b), 0.19)
        e.stop_object_animation(a); wait(0); near(turn(a), 0)
        e.play_object_animation(a, "Run", { looping = false }); wait(1); assert(select(3, e.get_object_animation(a)))
        fails("it has: Idle, Walk", e.play_object_animation, a, "Fly"); fails("unknown field `sped`", e.play_object_animation, a, "Run", { sped = 2 })"#;
    act(&with_robot(), &[TURN, script].concat());
}

#[test]
fn two_characters_of_a_saved_level_both_move_and_each_has_its_walk() {
    let script = r#"local a, b = table.unpack(e.find_objects_by_prefix("Röbot"))
        wait(0.25); near(turn(a), 0.016, 0.002); near(turn(b), 0.016, 0.002)
        e.play_object_animation(b, "Walk"); wait(0.25); near(turn(b), 0.36); near(turn(a), 0)
        e.play_object_animation(a, "Walk"); wait(0.25); near(turn(a), 0.36); near(turn(b), -0.09)"#;
    for second in ["shift+a 4 'models/Röbot.gltf' Enter", "ctrl+d g x '2' Enter"] {
        let game = with_robot();
        game.edit(&format!("shift+a 4 'models/Röbot.gltf' Enter {second} ctrl+s"));
        act(&game, &[TURN, script].concat());
    }
}

#[test]
fn a_missing_broken_or_outside_asset_is_an_error_with_its_line_and_the_game_goes_on() {
    let calls = [
        ("spawn_model('%.glb', 0, 0, 0)", "glb"),
        ("play_sound('%.wav')", "wav"),
        ("play_music('%.ogg')", "ogg"),
        ("draw_image('%.png', 0, 0)", "png"),
        ("draw_text('a', 0, 0, { font = '%.ttf' })", "ttf"),
        ("set_look { color_table = '%.cube' }", "cube"),
        ("set_look { environment_map = '%.hdr' }", "hdr"),
        ("set_component(1, 'decal', { texture = '%.jpg' })", "jpg"),
    ];
    let (game, mut script) = (Game::new(&level()), "local n = 0 function update() n = n + 1".to_owned());
    let cases = Vec::from_iter(calls.iter().flat_map(|call| ["gone", "broken", "../outside"].map(|name| (call, name))));
    for (index, ((call, extension), name)) in cases.iter().enumerate() {
        (*name != "gone").then(|| game.write(&format!("{name}.{extension}"), "not what it says"));
        script += &format!("\nif n == {} then engine.{} end", index + 1, call.replace('%', name));
    }
    game.write("scripts/level.lua", script + "\nif n == 30 then print('alive') end end");
    let (printed, errors) = game.fail("level.gltf", 30, &[]);
    assert_eq!((&*printed, errors.lines().count()), ("alive\n", cases.len()), "{errors}");
    for (index, (line, ((_, extension), name))) in errors.lines().zip(cases).enumerate() {
        assert!(
            line.contains(&format!("level.lua:{}: ", index + 2)) && line.contains(&format!("{name}.{extension}")),
            "{line}"
        );
        assert_eq!(line.contains("there is no"), name != "broken", "{line}");
    }
}
