//! The player, and the example game.

use std::path::Path;

use serde_json::json;

use crate::support::level::{Game, level};

/// Runs Lua as a coroutine in which `wait(seconds)` lets the game go on. Its assertions are the test.
#[track_caller]
fn act(game: &Game, code: &str) {
    let script = format!(
        "local e, dt = engine, 1 / 60
        local function wait(seconds, each) for _ = 1, math.floor(seconds * 60) do if each then each() end coroutine.yield() end end
        local function at(x, y, z, slack)
            local a, b, c = e.get_camera_position()
            if math.max(math.abs(a - x), math.abs(b - 1.67 - y), math.abs(c - z)) > (slack or 0.05) then
                error(('the feet are at %.3f %.3f %.3f'):format(a, b - 1.67, c), 2)
            end
        end
        local function hold(key, seconds) e.set_key_down(key, true) wait(seconds) e.set_key_down(key, false) end
        local pad, crate = e.find_object('goal_pad'), e.find_object('crate_a')
        update = coroutine.wrap(function() {code}\n print('done') e.quit() end)"
    );
    game.write("scripts/level.lua", script);
    assert_eq!(game.play(3000), "done\n");
}

#[test]
fn the_player_walks_climbs_steps_jumps_and_falls() {
    act(
        &Game::new(&level()),
        "wait(0.5) at(0, 0, 5) assert(e.get_player_ground() == 1 and not e.player_overlaps_object(pad))
        hold('w', 1) wait(0.5) at(0, 0.2, 0, 0.25) assert(e.player_overlaps_object(pad) and e.get_player_ground() == pad)
        local top = 0
        hold('space', 0.1) wait(1, function() top = math.max(top, (select(2, e.get_camera_position()))) end)
        assert(math.abs(top - 1.87 - 7.5 ^ 2 / 40) < 0.05, top)
        e.set_camera_position(0, 1.67, -10) hold('d', 3) wait(0.5) at(15, 0, -10, 0.15)
        hold('d', 3) assert(select(2, e.get_camera_position()) < -10)
        e.set_camera_position(10, 0.4, 10) wait(0.2) at(10, 0, 10)
        e.set_camera_position(10, 300, 10) wait(6) at(10, 0, 10)",
    );
}

#[test]
fn walls_and_ceilings_stop_the_player_unless_they_are_not_solid() {
    act(
        &Game::new(&level()),
        "e.set_camera_position(-3, 1.67, 3) hold('w', 1.5) at(-3, 0, 0.82) assert(e.player_overlaps_object(crate))
        e.set_object_scale(crate, -9, 9, 1) hold('d', 0.1) e.set_key_down('w', true) hold('space', 2) wait(1)
        assert(select(2, e.get_camera_position()) < 1.7, 'it climbed a wall')
        e.set_object_solid(crate, false) hold('w', 1) assert(select(3, e.get_camera_position()) < -2)
        e.set_object_scale(crate, 9) e.set_camera_position(-3, 1.67, 0) assert(e.player_overlaps_object(crate))
        e.set_camera_position(3, 1.67, 0) wait(0.2) hold('space', 0.02)
        wait(1, function() assert(select(2, e.get_camera_position()) < 1.9) end) at(3, 0, 0)",
    );
}

#[test]
fn the_player_rides_and_is_pushed_by_moving_objects() {
    act(
        &Game::new(&level()),
        "local function slide(id, dx, dy, dz) return function()
            local x, y, z = e.get_object_position(id) e.set_object_position(id, x + dx * dt, y + dy * dt, z + dz * dt)
        end end
        e.set_camera_position(0.5, 2, 0) wait(0.5)
        wait(1, slide(pad, 0, 9, -4)) at(0.5, 9.2, -4)
        wait(1, slide(pad, 6, -8, 0)) at(6.5, 1.2, -4)
        local frame = 0
        wait(1, function() frame = frame + 1 e.set_object_rotation(pad, 0, frame * dt * math.pi / 2, 0) end) at(6, 1.2, -4.5)
        assert(math.abs(e.get_camera_rotation() - math.pi / 2) < 0.01)
        e.set_object_scale(crate, 1, 4, 4) e.set_camera_position(-5, 1.67, 0) wait(2, slide(crate, -3, 0, 0)) at(-9.82, 0, 0)",
    );
}

#[test]
fn the_player_rides_a_platform_that_a_clip_moves() {
    let mut scene = level();
    let keys = [0.0_f32, 10.0, 0.0, 0.1, 0.0, 10.0, 5.1, 0.0];
    scene["buffers"].as_array_mut().unwrap().push(json!({ "uri": "keys.bin", "byteLength": 32 }));
    scene["bufferViews"].as_array_mut().unwrap().push(json!({ "buffer": 1, "byteLength": 32 }));
    scene["accessors"].as_array_mut().unwrap().extend([
        json!({ "bufferView": 2, "componentType": 5126, "count": 2, "type": "SCALAR" }),
        json!({ "bufferView": 2, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" }),
    ]);
    let channel = json!({ "sampler": 0, "target": { "node": 3, "path": "translation" } });
    scene["animations"] = json!([{ "name": "up", "samplers": [{ "input": 2, "output": 3 }], "channels": [channel] }]);
    let game = Game::new(&scene);
    game.write("keys.bin", bytemuck::cast_slice(&keys));
    act(
        &game,
        "e.remove_object(e.find_object('crate_b')) e.set_camera_position(0, 1.88, 0) wait(4) at(4, 2.2, 0)
        assert(e.get_animations()[1] == 'up') e.stop_animation() assert(e.get_object_position(pad) == 0)
        e.play_animation('up', false) wait(11) assert(e.get_object_position(pad) == 10)",
    );
}

#[test]
fn the_example_game_is_played_to_its_goal_and_keeps_the_best_score() {
    let (game, example) = (Game::new(&level()), Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/game"));
    for file in ["ascent.gltf", "scripts/ascent.lua", "scripts/gems.lua", "scripts/platforms.lua"] {
        game.write(file, std::fs::read(example.join(file)).unwrap());
    }
    game.write("scripts/autopilot.lua", include_str!("../scripts/autopilot.lua"));
    let (printed, errors) = game.run("ascent.gltf", 120 * 60, &["--script", "scripts/autopilot.lua"]);
    assert_eq!(errors, "");
    let (_, verdict) = printed.split_once("LEVEL COMPLETE! ").unwrap_or_else(|| panic!("{printed}"));
    let (score, _) = verdict.split_once(" points, a new best").unwrap();
    let (printed, _) = game.run("ascent.gltf", 0, &["--keys", "F5 F1 'get_status_line()' Enter"]);
    assert!(printed.ends_with(&format!("best {score}\n")), "{printed}");
}
