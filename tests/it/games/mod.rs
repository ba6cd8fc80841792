//! Whole games: what scripts can do, the editor's objects, and shipping.

mod animation;
mod building;
mod physics;
mod screen;
mod shipping;
mod sound;

use serde_json::Value;

use crate::support::level::{Game, level};

/// The plain level with more top nodes.
fn level_with(nodes: Value) -> Value {
    let mut level = level();
    for node in nodes.as_array().unwrap() {
        let index = level["nodes"].as_array().unwrap().len();
        level["nodes"].as_array_mut().unwrap().push(node.clone());
        level["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
    }
    level
}

/// A script in which `wait(seconds)` lets the game go on, `near` compares numbers, and `e` is the engine.
fn scenario(body: &str) -> String {
    format!(
        "local e = engine; local function wait(seconds) for _ = 1, math.max(1, seconds * 60) do coroutine.yield() end end; \
         local function near(a, b, by) if not (math.abs(a - b) <= (by or 0.03)) then error(a .. ' is not ' .. b, 2) end end; \
         local function height(id) return (select(2, e.get_object_position(id))) end; \
         local function fails(text, ...) local ok, why = pcall(...); assert(not ok and tostring(why):find(text, 1, true), why) end; \
         local run = coroutine.wrap(function() {body}\n print('done'); e.quit() end); function update() run() end"
    )
}

#[track_caller]
fn act(game: &Game, body: &str) {
    game.write("scripts/level.lua", scenario(body));
    assert_eq!(game.play(3000), "done\n");
}

fn copy_example(game: &Game, from: &str, to: &str) {
    game.write(to, std::fs::read(crate::support::native::in_checkout(from)).unwrap());
}
