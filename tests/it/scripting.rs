//! Game scripts: their contract, reloading, variables and the sandbox.

use crate::support::display::wait_for;
use crate::support::level::{Game, level};
use crate::support::live::Live;
use crate::support::program::{fra, refused};

fn version(number: u32) -> String {
    format!(
        "local helper = require 'lib.helper'
        local kept, frames = engine.get_var('kept', 0), 0
        function init() print('init {number}', helper, kept, #engine.find_objects_by_prefix('cube')) engine.spawn_object('cube', 9, 9, 9) end
        function update() frames = frames + 1 if frames % 200 == 0 then print('alive {number}') end end
        function shutdown() engine.set_var('kept', kept + 1) print('shutdown {number}') end"
    )
}

#[test]
fn a_reload_keeps_variables_and_a_broken_save_keeps_the_old_script() {
    let game = Game::with_script(&version(1));
    game.write("scripts/lib/helper.lua", "return 'a'");
    let save = |name: &str, text: &str| {
        game.write("saving", text);
        std::fs::rename(game.path("saving"), game.path(name)).unwrap();
    };
    let mut live = Live::start(&game, &[]);
    live.expect(&["init 1\ta\t0\t0"]);

    save("scripts/level.lua", &version(2));
    live.expect(&["shutdown 1", "init 2\ta\t1\t0", "fra: ok: reloaded scripts/level.lua"]);

    for (broken, message) in [
        ("\n\nfunction update( end", "fra: error: scripts/level.lua:3: "),
        ("\nlocal nothing\nnothing()", "fra: error: scripts/level.lua:3: attempt to call"),
        ("", "fra: error: scripts/level.lua: it defines neither"),
    ] {
        save("scripts/level.lua", broken);
        live.expect(&[message, "alive 2"]);
    }
    save("scripts/level.lua", &version(3));
    live.expect(&["shutdown 2", "init 3\ta\t2\t0", "fra: ok: reloaded"]);

    save("scripts/lib/helper.lua", "return =");
    live.expect(&["fra: error: lib/helper.lua:1: ", "alive 3"]);
    save("scripts/lib/helper.lua", "return 'b'");
    live.expect(&["shutdown 3", "init 3\tb\t3\t0", "fra: ok: reloaded"]);

    save("scripts/level.lua", "function init()\nerror('no', 0) end");
    live.expect(&["shutdown 3", "fra: error: scripts/level.lua:2: no", "init 3", "alive 3"]);
}

#[test]
fn variables_of_every_kind_survive_a_restart_in_their_own_game() {
    let script = "function init()
        local t = engine.get_var('t')
        print(engine.get_var('runs', 0), t and table.concat({ t[1], t[2], tostring(t.deep[true]), #t.bytes, t.far }, ' '))
        engine.set_var('runs', engine.get_var('runs', 0) + 1)
        engine.set_var('t', { 1, 2.0, deep = { [true] = false }, bytes = '\\255\\0', far = -math.huge })
        local loop = {} loop[1] = loop
        assert(not pcall(engine.set_var, 'loop', loop) and not pcall(engine.set_var, 'f', print))
    end";
    let game = Game::with_script(script);
    assert_eq!(game.play(1), "0\tnil\n");
    assert_eq!(game.play(1), "1\t1 2.0 false 2 -inf\n");
    game.write("other/scripts/level.lua", script);
    assert_eq!(game.run("level.gltf", 1, &["--script", "other/scripts/level.lua"]).0, "0\tnil\n");
}

#[test]
fn edited_stores_are_read_and_unusable_ones_are_not_lost() {
    let game = Game::with_script("function init() print(engine.get_var('best', 0)) engine.set_var('best', 1) end");
    game.play(0);
    let store = game.data().join("fra/games").read_dir().unwrap().next().unwrap().unwrap().path();
    // As an editor on Windows saves it.
    std::fs::write(&store, "\u{feff}{\"version\": 1,\r\n\"vars\": {\"best\": 12.5}}\r\n").unwrap();
    assert_eq!(game.play(0), "12.5\n");
    for (contents, warning, kept_in) in
        [(r#"{"version":2}"#, "a newer Fra", "json"), ("{\"ver", "is damaged", "damaged")]
    {
        std::fs::write(&store, contents).unwrap();
        let (printed, errors) = game.run("level.gltf", 0, &[]);
        assert!(printed == "0\n" && errors.contains(warning), "{errors}");
        assert_eq!(std::fs::read_to_string(store.with_extension(kept_in)).unwrap(), contents);
    }
}

#[test]
fn variables_that_could_not_be_written_are_written_later() {
    let game = Game::with_script("function init() print(engine.get_var('best')) engine.set_var('best', 7) end");
    // A link to nowhere: there is no store to read, and no folder can be made for one.
    std::os::unix::fs::symlink("disk", game.data()).unwrap();
    let (_, errors) = game.fail("level.gltf", 0, &[]);
    assert!(errors.contains("variables of") && errors.contains("are lost"), "{errors}");

    // They outlast the game that set them, too.
    let mut live = Live::start(&game, &["--keys", "F5 F5 F5 F5"]);
    live.expect(&["nil", "fra: warning: the game's variables are not kept yet", "7"]);
    std::fs::create_dir(game.data().with_file_name("disk")).unwrap();
    wait_for("the store", || game.data().join("fra/games").read_dir().ok()?.next()?.ok());
    live.end_by("KILL");
    assert_eq!(game.play(0), "7\n");
}

#[test]
fn a_signal_runs_shutdown_and_then_ends_the_program() {
    let game = Game::with_script(
        "function init() print('up', engine.get_var('ends', 0)) end
        function shutdown() engine.set_var('ends', engine.get_var('ends', 0) + 1) print('down') end",
    );
    for (ends, (name, number)) in [("TERM", 15), ("INT", 2), ("HUP", 1)].into_iter().enumerate() {
        let mut live = Live::start(&game, &[]);
        live.expect(&[&format!("up\t{ends}")]);
        assert_eq!(live.end_by(name), Some(number));
        live.expect(&["down"]);
    }
}

#[test]
fn errors_show_their_file_and_line_once_and_the_game_goes_on() {
    let game = Game::with_script(
        "local frame = 0
        function update() frame = frame + 1
            if frame < 4 then engine.set_object_position(0, 1, 2, 3) end
            if frame == 4 then engine.set_camera_position(0, 0/0, 0) end
            if frame == 5 then engine.find_object({}) end
            if frame == 6 then error({}) end
            if frame == 7 then local function deep() return 1 + deep() end deep() end
            print('still here', select(2, pcall(engine.get_object_name, 99)))
        end",
    );
    let (printed, errors) = game.fail("level.gltf", 8, &[]);
    assert_eq!(printed, "still here\tscripts/level.lua:8: engine.get_object_name: there is no object 99\n");
    let causes = ["the object is 0", "bad argument #2", "expected a string, got table", "table", ""];
    assert_eq!(errors.lines().count(), causes.len(), "{errors}");
    for ((line, cause), number) in errors.lines().zip(causes).zip(3..) {
        assert!(
            line.starts_with(&format!("fra: error: scripts/level.lua:{number}: ")) && line.contains(cause),
            "{line}"
        );
    }
}

#[test]
fn endless_loops_and_endless_growth_are_interrupted() {
    for body in [
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(function() while true do end end, function() while true do end end) end",
        "while true do coroutine.resume(coroutine.create(coroutine.wrap(function() while true do end end))) end",
        "table.sort({ 1, 2 }, function() while true do end end)",
        "local text = ('x'):rep(1 << 20) while true do text = text .. text end",
    ] {
        let game = Game::with_script(&format!("function update()\n{body} end function shutdown() print('down') end"));
        let (printed, errors) = game.fail("level.gltf", 100, &[]);
        let expected = if body.contains("rep") { "more than 512 MiB" } else { "scripts/level.lua:2: interrupted" };
        assert!(printed == "down\n" && errors.contains(expected) && errors.lines().count() == 1, "{body}: {errors}");
    }
}

#[test]
fn scripts_reach_no_commands_native_code_or_other_files() {
    let game = Game::with_script(
        r#"function init()
            assert(not (io or debug or dofile or loadfile or string.dump or package.loadlib or package.searchers))
            assert(not (os.execute or os.remove or os.rename or os.getenv or os.exit or os.tmpname) and os.time())
            package.path = "./?.lua"
            for _, name in ipairs { "io", "outside", "../outside", "..outside", "link", "compiled" } do
                assert(not pcall(require, name), name)
            end
            assert(select(2, load("\27Lua", "chunk", "b")):find("binary") and load("return engine")())
            assert(not pcall(engine.load_scene, "../secret.gltf") and not pcall(engine.load_scene, "outside.lua"))
            assert(not pcall(setmetatable, {}, { __gc = true }) and (""):rep(math.maxinteger) == "")
            print("\27[32mgreen\27[0m \27]0;title\7")
        end"#,
    );
    game.write("outside.lua", "return 1");
    game.write("scripts/compiled.lua", "\x1bLuaT\0");
    game.write("../secret.gltf", level().to_string());
    std::os::unix::fs::symlink("../outside.lua", game.path("scripts/link.lua")).unwrap();
    assert_eq!(game.play(0), "\x1b[32mgreen\x1b[0m \\u{1b}]0;title\\u{7}\n");
}

#[test]
fn scripts_work_as_people_save_them() {
    let game = Game::new(&level());
    game.write("Mon été.GLTF", format!("\u{feff}{:#}", level()).replace('\n', "\r\n"));
    game.write("scripts/Mon été.LUA", "\u{feff}function init()\r\n print(require 'clé')\r\n error('là')\r\nend\r\n");
    game.write("scripts/clé.Lua", "\u{feff}#!/usr/bin/env lua\r\nreturn 'ça va'\r\n");
    assert_eq!(game.fail("Mon été.GLTF", 1, &[]), ("ça va\n".into(), "fra: error: scripts/Mon été.LUA:3: là\n".into()));
    let mut missing = game.command(fra(), "level.gltf");
    assert!(refused(missing.args(["--headless", "--frames", "1", "--script", "none.lua"]), 1).contains("none.lua"));
}

#[test]
fn names_are_found_however_their_accents_are_encoded() {
    let mut level = level();
    (level["nodes"][1]["name"], level["nodes"][2]["name"]) = ("cafe\u{301}".into(), "caf\u{e9} noir".into());
    level["nodes"][1]["extras"]["ra_group"] = "e\u{301}te\u{301}".into();
    let game = Game::new(&level);
    let script = "function init()
        local one, two = engine.find_object('caf\u{e9}'), engine.find_object('cafe\u{301} noir')
        print(one > 0, two > one, engine.find_objects_in_group('\u{e9}t\u{e9}')[1] == one)
        for _, start in ipairs{'caf', 'caf\u{e9}', 'cafe\u{301}', 'cafe'} do print(#engine.find_objects_by_prefix(start)) end
    end";
    game.write("scripts/level.lua", script);
    assert_eq!(game.play(1), "true\ttrue\ttrue\n2\n2\n2\n0\n");
}

#[test]
fn load_scene_goes_on_with_the_next_levels_script() {
    let game = Game::with_script(
        "function update(dt) print(dt * 60) engine.load_scene('levels/two.gltf') end function shutdown() engine.set_var('from', 1) end",
    );
    let mut two = level();
    two["nodes"][4]["translation"][0] = 7.into();
    game.write("levels/two.gltf", two.to_string());
    game.write(
        "scripts/two.lua",
        "function update() print(engine.get_var('from'), (engine.get_camera_position())) engine.quit() end",
    );
    assert_eq!(game.play(100), "1.0\n1\t7.0\n");
}

#[test]
fn objects_lights_and_rays_do_what_scripts_ask() {
    let game = Game::with_script(
        "local e = engine
        local function near(expected, ...)
            for index, value in ipairs(expected) do assert(math.abs(select(index, ...) - value) < 1e-4) end
        end
        function init()
            local a, b = table.unpack(e.find_objects_by_prefix('crate'))
            assert(e.find_object('none') == 0 and e.find_object('crate_b') == b and #e.find_objects_in_group('props') == 2)
            near({ a, 4.5, -3, 0.5, 0.5, 0, 0, 1 }, e.raycast(-3, 0.5, 5, 0, 0, -2))
            e.set_object_scale(a, 1, 1, 4) e.set_object_rotation(a, 0, math.pi / 2, 0)
            near({ -5, 0, -0.5, -1, 1, 0.5 }, e.get_object_bounds(a))
            e.set_object_visible(a, false)
            assert(e.raycast(-3, 0.5, 5, 0, 0, -1) == 0)
            e.set_object_color(b, 1, 0, 0, 0.5)
            local copy = e.spawn_object(b, 0, 9, 0)
            e.set_object_color(b, 0, 1, 0) e.set_object_emissive(b, 9, 0, 0) e.set_object_finish(b, 1, 0)
            near({ 1, 0, 0, 0.5 }, e.get_object_color(copy)) near({ 1, 1, 1, 1 }, e.get_object_color(a))
            near({ e.spawn_object('sphere', 0, 20, 0), 9.5 }, e.raycast(0, 30, 0, 0, -1, 0))
            e.remove_object(copy)
            assert(not e.object_exists(copy) and e.raycast(0, 12, 0, 0, -1, 0) == e.find_object('goal_pad'))
            local light = e.spawn_light('spot', 0, 3, 0)
            e.set_light_color(light, 0.1, 0.2, 0.3) e.set_light_intensity(light, 7)
            print(e.get_light_intensity(light), e.get_light_color(light))
        end",
    );
    assert_eq!(game.play(1), "7.0\t0.1\t0.2\t0.3\n");
}

#[test]
fn objects_that_take_the_places_of_removed_ones_inherit_nothing() {
    let game = Game::with_script(
        "local e, live, seen = engine, {}, {}
        function update()
            for _, id in ipairs(live) do e.remove_object(id) end
            local last = live[1]
            for i = 1, 100 do
                local kind, x = (i + #seen) % 3, i * 3
                local id = kind == 0 and e.spawn_light('point', x, 50, 0) or e.spawn_object(kind == 1 and 'sphere' or 2, x, 50, 0)
                assert(id > (seen[#seen] or 5) and (e.get_object_group(id) == 'props') == (kind == 2))
                live[i], seen[#seen + 1] = id, id
                if kind > 0 then
                    assert(e.get_object_color(id) == (kind == 1 and 0.7 or 1))
                    e.set_object_color(id, 0.25, 0, 0)
                end
                assert(e.raycast(x + 0.45, 60, 0.45, 0, -1, 0, 20) == (kind == 2 and id or 0))
            end
            assert(not e.object_exists(last or 0) and e.find_object('crate_a') == 2)
            local spheres = e.find_objects_by_prefix('sph')
            assert(#spheres >= 33 and #spheres <= 34 and spheres[1] == e.find_object('sphere') and spheres[1] < spheres[2])
        end",
    );
    let keys = format!("F5 {} F5 l 1 ctrl+z ctrl+s", "w ".repeat(30));
    let (_, errors) = game.run("level.gltf", 0, &["--keys", &keys]);
    assert_eq!(game.json("level.gltf"), level(), "{errors}");
}

#[test]
fn the_annotations_and_the_reference_list_every_function() {
    let game = Game::with_script("for name, it in pairs(engine) do if type(it) == 'function' then print(name) end end");
    let printed = game.play(0);
    let (annotations, reference) =
        (include_str!("../../bindings/luals/engine.lua"), include_str!("../../docs/scripting.md"));
    for name in printed.lines() {
        assert!(
            annotations.contains(&format!("function engine.{name}(")) && reference.contains(&format!("| `{name}(")),
            "{name}"
        );
    }
    assert_eq!(annotations.matches("\nfunction engine.").count(), printed.lines().count());
}
