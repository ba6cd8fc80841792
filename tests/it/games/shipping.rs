//! `fra new`, `fra export`, and progress that follows a game.

use std::path::Path;
use std::process::Command;

use super::copy_example;
use crate::support::display::{Display, Running, wait_for, without_display};
use crate::support::level::{Game, level};
use crate::support::native::{in_checkout, run};
use crate::support::program::{fra, refused};

fn command(game: &Game, words: &[&str]) -> Command {
    let mut command = game.command(fra(), words[0]);
    command.args(&words[1..]);
    command
}

#[test]
fn the_example_is_exported_moved_and_played_to_its_end_twice() {
    let game = Game::new(&level());
    run(Command::new("cp").arg("-r").arg(in_checkout("examples/courier")).arg(game.path("courier")));
    ["yard", "depot"].iter().for_each(|level| {
        copy_example(&game, "tests/scripts/courier_pilot.lua", &format!("courier/scripts/{level}.lua"))
    });
    assert_eq!(run(&mut command(&game, &["export", "courier", "-o", "out"])), "out/Courier\n");
    std::fs::remove_dir_all(game.path("courier")).unwrap();
    assert!(
        game.path("out/game_data/levels/yard.gltf.cooked").is_file()
            && !game.path("out/game_data/make_assets.py").exists()
    );
    assert!(std::fs::read_to_string(game.path("out/NOTICES.txt")).unwrap().contains("rapier3d"));

    for (count, [from, to]) in [(1, ["out", "à moi"]), (2, ["à moi", "again"])] {
        std::fs::rename(game.path(from), game.path(to)).unwrap();
        let mut player = game.command(without_display(game.path(to).join("Courier")), "--headless");
        // None of the editor's keys does anything.
        let output = player
            .args(["--frames", "5000", "--keys", "F5 F1 ctrl+q", "--sound"])
            .arg(game.path("mix.wav"))
            .current_dir("/")
            .output()
            .unwrap();
        let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!((printed, &*errors), (format!("delivered\t{count}\ndepot.gltf\ttrue\ttrue\n"), ""));
        assert!(
            hound::WavReader::open(game.path("mix.wav")).unwrap().into_samples::<f32>().any(|it| it.unwrap() > 0.2)
        );
    }
}

#[test]
fn a_new_game_runs_and_its_export_has_its_own_window_and_escape() {
    let (game, display) = (Game::new(&level()), Display::start());
    run(&mut command(&game, &["new", "Mon \"jeu\" é"]));
    assert!(refused(&mut command(&game, &["new", "Mon \"jeu\" é"]), 1).contains("is a game already"));
    let keys = r#"click@1,1 x click@1,1 F1 'engine.get_var("thrown"), #engine.find_objects_by_prefix("sphere")' Enter"#;
    assert_eq!(game.run("Mon \"jeu\" é", 30, &["--play", "--keys", keys]), ("2\t2\n".into(), String::new()));
    run(&mut command(&game, &["export", "Mon \"jeu\" é", "-o", "Mon \"jeu\" é/out"]));
    let mut player = game.command(display.command(game.path("Mon \"jeu\" é/out/Mon jeu é")), "--size=160x90");
    let mut player = Running(player.spawn().unwrap());
    wait_for("the window", || display.find_window("^Mon \"jeu\""));
    let status = wait_for("the end", || {
        display.xdotool(&["key", "Escape"]);
        player.0.try_wait().unwrap()
    });
    assert!(status.success());
}

#[test]
fn what_a_game_refers_to_and_lacks_fails_the_export_and_nothing_is_written() {
    let game = Game::with_script("");
    run(&mut command(&game, &["new", "."]));
    let fails_with = |cause: &str| {
        let message = refused(&mut command(&game, &["export", ".", "-o", "../out"]), 1);
        assert!(message.contains(cause) && !game.path("../out").exists(), "{message}");
    };
    let harmless =
        "-- 'old.wav'\n--[==[ \"older.wav\" ]==]\nprint('no \\' a.png'); local name = 'step' .. 1 .. '_b.wav'\n";
    for (script, cause) in [
        ("engine.play_sound [[bell.wav]]", "level.lua:4: there is no 'bell.wav'"),
        ("require 'enemies'", "level.lua:4: module 'enemies'"),
        ("if", "level.lua:4:"),
    ] {
        game.write("scripts/level.lua", [harmless, script].concat());
        fails_with(cause);
    }
    game.write("scripts/level.lua", harmless);
    copy_example(&game, "tests/sounds/tone.wav", "../tone.wav");
    copy_example(&game, "tests/sounds/tone.wav", "own.wav");
    for (file, cause) in [
        ("gone.wav", "gone.wav, which does not exist"),
        ("../tone.wav", "outside the game's folder"),
        ("../game/own.wav", "own.wav"),
    ] {
        let mut level = level();
        level["nodes"][0]["extras"] = serde_json::json!({ "fra_sound": { "file": file } });
        game.write("level.gltf", level.to_string());
        fails_with(cause);
    }
    assert!(
        refused(&mut command(&game, &["export", ".", "-o", "scripts"]), 1)
            .contains("neither empty nor an earlier export")
    );
    game.write("game.toml", "\u{feff}id = \"a\"\r\ntitel = 1\r\n");
    fails_with("game.toml: line 2: unknown field `titel`");
}

#[test]
fn a_store_of_0_1_goes_over_to_the_games_id_and_then_follows_its_folder() {
    let game = Game::with_script("function init() engine.set_var('any', 1) end");
    game.play(0);
    let old = game.data().join("fra/games").read_dir().unwrap().next().unwrap().unwrap().path();
    let frozen = std::fs::read(in_checkout("tests/frozen/0.1/saves/variables.json")).unwrap();
    std::fs::write(&old, &frozen).unwrap();
    game.write("scripts/level.lua", "function init() print(engine.get_var('best'), engine.get_var('bag')[2]) end");
    run(&mut command(&game, &["new", "."]));
    assert_eq!(game.play(0), "1250\trope\n");
    run(Command::new("cp").arg("-r").arg(game.path("")).arg(game.path("../copy")));
    assert_eq!(game.run("../copy", 0, &[]).0, "1250\trope\n");

    let vars = |file: &Path| {
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(file).unwrap()).unwrap()["vars"].take()
    };
    let new =
        game.data().join("fra/games").read_dir().unwrap().map(|it| it.unwrap().path()).find(|it| *it != old).unwrap();
    assert_eq!((vars(&new), std::fs::read(&old).unwrap()), (vars(&old), frozen));
}
