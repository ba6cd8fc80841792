//! Bodies, triggers, characters and casts, and the files that have them.

use serde_json::{Value, json};

use super::{act, level_with};
use crate::support::level::{Game, level, node};

#[test]
fn bodies_fall_rest_ride_and_report_what_they_meet() {
    act(
        &Game::new(&level()),
        r#"local box, floor, met = e.find_object("crate_b"), e.find_object("floor"), {}
        function on_contact(a, b, speed, x, y) if a == box then met[#met + 1] = { b, speed, y } end end
        e.set_component(box, "body", { mass = 2 })
        wait(0.5); near(height(box), 2.5 - 9.81 / 8); near(select(2, e.get_velocity(box)), -9.81 / 2)
        wait(2); near(height(box), 0.5)
        assert(#met == 1 and met[1][1] == floor and e.are_touching(floor, box), #met); near(met[1][3], 0, 0.1)
        assert(met[1][2] > 1 and met[1][2] < 7, met[1][2])
        e.apply_impulse(box, 0, 8, 0); near(select(2, e.get_velocity(box)), 4)
        wait(4)
        -- A plain mesh that a script moves lifts one that sleeps.
        local lift = e.spawn_object("cube", 3, -0.6, 0); e.set_object_scale(lift, 3, 1, 3)
        for step = 1, 96 do e.set_object_position(lift, 3, -0.6 + step / 60, 0); wait(0) end
        wait(3); near(height(box), 2)
        e.remove_object(lift); wait(2); near(height(box), 0.5)
        e.set_object_position(box, 10, 3, 10); e.set_velocity(box, 0, -200, 0); wait(2); near(height(box), 0.5)
        e.set_body_gravity(0, 2, 0); wait(1); near(height(box), 1.5, 0.1)
        fails("floor has no body", e.get_spin, floor); fails("mass: expected a number", e.set_component, box, "body", { mass = -1 })"#,
    );
}

#[test]
fn a_body_is_one_piece_with_the_meshes_under_it_as_those_come_and_go() {
    act(
        &Game::new(&level()),
        r#"local top, leg = e.spawn_object("cube", 8, 3, 8), e.spawn_object("cube", 8, 2, 8)
        e.set_object_parent(leg, top); e.set_component(top, "body", {})
        wait(3); near(height(top), 1.5); near(height(leg), 0.5)
        e.remove_object(leg); wait(2); near(height(top), 0.5)"#,
    );
}

#[test]
fn triggers_layers_and_casts_choose_what_counts() {
    act(
        &Game::new(&level()),
        r#"local log, zone = {}, e.spawn_object("empty", 8, 3, 8)
        function on_trigger(trigger, visitor, entered) log[#log + 1] = ("%s %d %s"):format(trigger == zone, visitor, entered) end
        e.set_component(zone, "collider", { trigger = true, size = 2 })
        local function ball(x, fields)
            local id = e.spawn_object("sphere", x, 6, 8)
            fields.shape = "sphere"; e.set_component(id, "collider", fields); e.set_component(id, "body", {})
            return id
        end
        local solid, ghost = ball(8, { layers = "balls" }), ball(-8, { ignores = "world" })
        wait(3); near(height(solid), 0.5); assert(height(ghost) < -5)
        assert(table.concat(log, ",") == ("true %d true,true %d false"):format(solid, solid), table.concat(log, ","))
        local id, distance, _, y, _, _, up = e.cast_shape(8, 10, 8, 0, -1, 0, 50, { radius = 0.25 })
        assert(id == solid); near(distance, 8.75); near(y, 1); near(up, 1)
        assert(e.cast_shape(8, 10, 8, 0, -1, 0, 50, { triggers = true }) == zone)
        for _, options in ipairs { { layers = "world" }, { ignore = solid, shape = "box" } } do
            id, distance = e.cast_shape(8, 10, 8, 0, -1, 0, 50, options)
            assert(id == e.find_object("floor")); near(distance, 9.5)
        end
        assert(e.cast_shape(8, 10, 8, 0, -1, 0, 50, { layers = "none" }) == 0 and e.cast_shape(8, 10, 8, 0, 1, 0, 1e9) == 0)
        log = {}; e.set_object_position(zone, 0, 1, 5); wait(0.2)
        assert(log[1] == "true " .. e.PLAYER .. " true" and e.player_overlaps_object(zone), log[1])"#,
    );
}

#[test]
fn a_character_walks_steps_jumps_pushes_and_is_stopped() {
    act(
        &Game::new(&level()),
        r#"e.set_camera_mode("free")
        local who, bumped = e.spawn_object("empty", 0, 1, 3), {}
        function on_contact(a, b) if a == who then bumped[e.get_object_name(b)] = true end end
        local function walk(seconds, x, z) for _ = 1, seconds * 60 do e.move_character(who, x, z); wait(0) end end
        e.set_component(who, "character", {}); wait(1)
        near(height(who), 0.02); assert(e.get_character_ground(who) == e.find_object("floor"))
        walk(1.5, 0, -2); near(height(who), 0.22); near(select(3, e.get_object_position(who)), 0, 0.3)
        walk(2, -3, 0); near(e.get_object_position(who), -2.18); assert(bumped.crate_a and bumped.goal_pad)
        local crate = e.find_object("crate_a"); e.set_component(crate, "body", { mass = 10 })
        walk(1.5, -3, 0); assert(e.get_object_position(crate) < -4 and e.get_object_position(who) < -3)
        e.set_object_position(who, 9, 0.02, 9); wait(0.2)
        e.move_character(who, 0, 0, 6); wait(0.3); near(height(who), 0.92); assert(e.get_character_ground(who) == 0)
        near(select(2, e.get_camera_position()), 1.7)
        -- The first-person player is stopped by a character too.
        e.set_camera_mode("first_person"); e.set_camera_position(9, 1.7, 12); e.set_key_down("w", true)
        local least = 9
        for _ = 1, 120 do
            local x, _, z = e.get_camera_position(); least = math.min(least, math.sqrt((x - 9) ^ 2 + (z - 9) ^ 2)); wait(0)
        end
        near(least, 0.62)"#,
    );
}

/// A box of 2 m on a static slab whose top is at 1, and a trigger around both, as each exporter writes them.
fn exported(name: &str) -> Value {
    let (shapes, geometry): (_, fn(usize) -> Value) = match name {
        "OMI_physics_body" => ("OMI_physics_shape", |shape| json!({ "shape": shape })),
        _ => ("KHR_implicit_shapes", |shape| json!({ "geometry": { "shape": shape } })),
    };
    let mut level = level_with(json!([
        { "name": "box", "translation": [9, 5, 9], "children": [8], "extensions": { name: { "motion": { "type": "dynamic", "mass": 3 } } } },
        { "name": "slab", "translation": [9, 0, 9], "scale": [3, 1, 3], "extensions": { name: { "collider": geometry(0) } } },
        { "name": "zone", "translation": [9, 2, 9], "extensions": { name: { "trigger": geometry(0) } } },
    ]));
    level["nodes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "name": "shape", "extensions": { name: { "collider": geometry(0) } } }));
    level["extensions"] = json!({ shapes: { "shapes": [{ "type": "box", "box": { "size": [2, 2, 2] } }] } });
    level["extensionsUsed"] = json!([name, shapes]);
    level
}

#[test]
fn both_dialects_are_read_and_are_written_back_in_their_own_words() {
    for name in ["KHR_physics_rigid_bodies", "OMI_physics_body"] {
        let game = Game::new(&exported(name));
        let check = |rest: f32| {
            let script = "local box = e.find_object('box'); wait(3); assert(e.are_touching(e.find_object('zone'), box)); near(height(box)";
            act(&game, &format!("{script}, {rest})"));
        };
        check(2.0);
        let line = r#"engine.set_component(engine.find_object("shape"), "collider", { shape = "capsule", height = 3, layers = "a, b" })"#;
        game.edit(&format!("/ 'crate_a' Enter Delete F1 '{line}' Enter F1 shift+a b ctrl+s"));
        let saved = game.json("level.gltf");
        assert_eq!(node(&saved, "crate")["extensions"][name]["motion"]["mass"], 10.0);
        assert_eq!(saved["extensions"][name]["collisionFilters"][0]["collisionSystems"], json!(["a", "b"]));
        check(2.5);
    }
}

#[test]
fn stopping_puts_bodies_back() {
    let game = Game::new(&exported("KHR_physics_rigid_bodies"));
    let before = game.json("level.gltf");
    game.edit(&format!("F5 {} F5 ctrl+s", "w ".repeat(30)));
    assert_eq!(game.json("level.gltf"), before);
}

#[test]
fn the_player_starts_at_the_start_or_on_the_floor_and_never_in_a_prop() {
    let mut bare = level_with(json!([{ "name": "roof", "mesh": 0, "translation": [0, 6, 0], "scale": [40, 1, 40] }]));
    bare["nodes"][4] = json!({});
    let game = Game::new(&bare);
    let on_floor = "wait(0.5); near(select(2, e.get_camera_position()), 1.7, 0.25); assert(e.get_player_ground() ~= 0)";
    act(&game, on_floor);
    let mut afar = level();
    afar["nodes"][4]["translation"] = json!([100, 5, 100]);
    assert_eq!(
        Game::new(&afar).run("level.gltf", 0, &["--play", "--keys", "x x F1 'engine.get_player_ground()' Enter"]).0,
        "1\n"
    );
    let mut solid = exported("OMI_physics_body");
    solid["scenes"][0]["nodes"] = json!([6]);
    act(&Game::new(&solid), "wait(0.5); assert(e.get_player_ground() == e.find_object('slab'))");
    let mut prop = level();
    prop["nodes"][4]["translation"] = json!([500, 500, 500]);
    prop["scenes"][0]["nodes"] = json!([1, 4]);
    game.write("prop.gltf", prop.to_string());
    game.edit("shift+a 4 'prop.gltf' Enter ctrl+s");
    act(&game, on_floor);

    let game = Game::new(&level_with(
        json!([{ "translation": [7, 0, -4], "rotation": [0, 1, 0, 0], "extras": { "fra_start": true } }]),
    ));
    act(
        &game,
        "local x, y, z = e.get_camera_position(); near(x, 7); near(y, 1.65); near(z, -4); near(select(3, e.get_camera_direction()), 1)",
    );
}

#[test]
fn a_body_goes_on_moving_among_the_last_few_meshes() {
    act(
        &Game::new(&level()),
        r#"for _, name in ipairs { "floor", "crate_a", "goal_pad" } do e.remove_object(e.find_object(name)) end
        local box = e.find_object("crate_b"); e.set_component(box, "body", { gravity = 0, velocity = { 0, 1, 0 } })
        wait(3); assert(e.raycast(3, 20, 0, 0, -1, 0) == box); near(height(box), 5.5)"#,
    );
}
