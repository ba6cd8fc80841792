//! Work that a game's script gives the `fra` program, which runs without a window.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use fra::Model;

use crate::churn::{AT_ONCE, resident_kib};
use crate::models::{crowd, lamp, rope};

type Level = fn(usize) -> fra::Result<Model>;

/// With the smaller count, and the Lua that runs in each frame for each `i` up to the count.
pub const KINDS: &[(&str, usize, Level, &str)] = &[
    ("game: finding and moving characters", 200, crowd, "e.set_object_position(e.find_object(i - 1), i * 3, frame, 9)"),
    (
        "game: moving and casting rays",
        200,
        crowd,
        "e.set_object_position(i * 32 - 31, i * 3, frame, 9) e.raycast(i * 3, 0, 0, 0, 0, 1)",
    ),
    ("game: replacing characters", 200, crowd, "replace(i, e.find_object(i - 1))"),
    ("game: playing and turning a rope", 400, rope, "e.set_object_rotation(i, 0, frame / 1e4, 0)"),
    ("game: replacing coloured bullets", 2000, |_| lamp(), BULLETS),
];

/// With the smaller number of frames, and the Lua that runs in each for each `i` up to [`AT_ONCE`]. Materials take
/// longer to go once round the staging ring, whose pages count only from their first use.
pub const CHURN: &[(&str, usize, Level, &str)] = &[
    ("game: churn of coloured bullets", 200, |_| lamp(), BULLETS),
    ("game: churn of lamps", 20, |_| lamp(), "replace(i, 1)"),
    ("game: churn of skinned characters", 20, |_| crowd(1), "replace(i, 1)"),
];

const BULLETS: &str = "e.set_object_color(replace(i, 'cube'), 1, 0, 0)";

/// Plays until `look` has had the process's id and the milliseconds of each frame that it wants.
fn play(model: &Model, count: usize, work: &str, mut look: impl FnMut(u32, f64) -> bool) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let script = format!(
        "local e, frame, live, before = engine, 0, {{}}, os.clock()
        local function replace(i, what)
            if live[i] then e.remove_object(live[i]) end
            live[i] = e.spawn_object(what, i * 3, 50, 0)
            return live[i]
        end
        function init() e.set_camera_position(0, -50, 0) end
        function update()
            frame = frame + 1
            print((os.clock() - before) * 1e3)
            before = os.clock()
            for i = 1, {count} do {work} end
        end"
    );
    std::fs::write(folder.path().join("level.gltf"), model.json())?;
    std::fs::write(folder.path().join("game.lua"), script)?;
    let mut game = Command::new(env!("CARGO_BIN_EXE_fra"))
        .args(["level.gltf", "--script", "game.lua", "--headless", "--frames", "10000000"])
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .spawn()?;
    let lines = BufReader::new(game.stdout.take().context("it has no output")?).lines();
    let last = lines.map_while(|line| line.ok()?.parse().ok()).find(|ms| !look(game.id(), *ms));
    game.kill()?;
    game.wait()?;
    last.map(drop).context("the game has ended early")
}

/// The processor time of the best of a few frames, in milliseconds.
pub fn frame_time(level: Level, count: usize, work: &str) -> Result<f64> {
    let mut times = Vec::new();
    play(&level(count)?, count, work, |_, ms| {
        times.push(ms);
        times.len() < 7
    })?;
    // The first two have no old objects to remove.
    Ok(times[2..].iter().copied().fold(f64::MAX, f64::min))
}

/// The program's resident memory in MiB, after each of these numbers of frames.
pub fn memory_after(level: Level, work: &str, frames: [usize; 2]) -> Result<[f64; 2]> {
    let (mut frame, mut memory) = (0, [0.0; 2]);
    play(&level(1)?, AT_ONCE, work, |process, _| {
        frame += 1;
        if let Some(which) = frames.iter().position(|wanted| *wanted == frame) {
            memory[which] = resident_kib(process) / 1024.0;
        }
        frame < frames[1]
    })?;
    Ok(memory)
}
