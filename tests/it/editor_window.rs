//! The editor in a real window, with real key presses.

use std::fs::File;

use crate::support::display::{Display, Running, wait_for};
use crate::support::level::{Game, assert_near, level, node};

struct Editor<'a> {
    display: &'a Display,
    game: &'a Game,
    program: Running,
}

impl<'a> Editor<'a> {
    fn open(display: &'a Display, game: &'a Game) -> Self {
        let log = File::create(game.path("log")).unwrap();
        let mut command = game.command(display.command(env!("CARGO_BIN_EXE_fra")), "level.gltf");
        command.args(["--size", "400x240"]).stdout(log.try_clone().unwrap()).stderr(log);
        let editor = Self { display, game, program: Running(command.spawn().unwrap()) };
        editor.wait_for_title("level.gltf - Fra");
        editor
    }

    fn press(&self, keys: &str) {
        self.display.xdotool(&[&["key"][..], &keys.split(' ').collect::<Vec<_>>()].concat());
    }

    fn wait_for_title(&self, title: &str) {
        wait_for(title, || self.display.find_window(&format!("^{title}$")));
    }

    fn wait_for_line(&self, text: &str) {
        wait_for(text, || std::fs::read_to_string(self.game.path("log")).unwrap().contains(text).then_some(()));
    }

    fn lua(&self, line: &str) {
        self.press("F1");
        self.display.xdotool(&["type", line]);
        self.press("Return F1");
    }

    /// Whether the bottom left of the window has the red of unsaved changes.
    fn shows_red(&self) -> bool {
        let picture = self.display.screenshot();
        let mut pixels = (0..120).flat_map(|x| (210..230).map(move |y| (x, y))).map(|(x, y)| picture.get_pixel(x, y).0);
        pixels.any(|[red, green, blue]| red > 150 && green.max(blue) < red / 2)
    }

    fn quit(mut self, keys: &str) {
        self.press(keys);
        assert!(wait_for("the program to end", || self.program.0.try_wait().unwrap()).success());
    }
}

#[test]
fn a_level_is_edited_saved_and_reopened_with_real_keys() {
    let (display, game) = (Display::start(), Game::new(&level()));
    let editor = Editor::open(&display, &game);
    display.xdotool(&["keydown", "KP_Multiply", "key", "2", "keyup", "KP_Multiply"]);
    editor.wait_for_line("add spot_light");
    editor.press("slash c r a t e Return alt+g y 2 Return");
    editor.wait_for_line("move group props");
    editor.wait_for_title("level.gltf \\* - Fra");
    wait_for("a red name", || editor.shows_red().then_some(()));
    editor.press("ctrl+z ctrl+z");
    editor.wait_for_line("undo: add spot_light");
    editor.wait_for_title("level.gltf - Fra");
    editor.press("ctrl+y ctrl+y ctrl+s");
    editor.wait_for_line("saved level.gltf");
    wait_for("a plain name", || (!editor.shows_red()).then_some(()));
    editor.quit("ctrl+q");

    let saved = game.json("level.gltf");
    assert_eq!(saved["extensions"]["KHR_lights_punctual"]["lights"][0]["type"], "spot");
    assert_near(&node(&saved, "crate_a")["translation"], &[-3.0, 2.5, 0.0]);

    let editor = Editor::open(&display, &game);
    // Flying locks the cursor, and text still has to arrive.
    editor.press("F4 w");
    editor.lua("engine.find_object('spot_light'), engine.get_object_position(engine.find_object('crate_b'))");
    editor.wait_for_line("6\t3.0\t4.5\t0.0");
    editor.press("l 1");
    editor.quit("ctrl+q d");
    assert_eq!(game.json("level.gltf"), saved);
}
