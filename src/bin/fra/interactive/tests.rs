//! The panels, as cells of text.

use clap::Parser;
use fra::glam::Vec2;
use fra::{Engine, EngineOptions, LoadOptions, MouseButton};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use serde_json::{Value, json};

use super::*;
use crate::cli::Cli;
use crate::editor::{Keys, Readings, theme};

struct Bench(Session, Lines);

impl Bench {
    fn new(nodes: Vec<Value>) -> Self {
        let file = json!({ "asset": { "version": "2.0" }, "nodes": nodes }).to_string();
        let model = Model::from_memory("test", file.as_bytes(), &LoadOptions::default()).unwrap();
        let (arguments, lines) = (Cli::parse_from(["fra"]).interactive, Lines::default());
        let services = services(&arguments, &Engine::new(&EngineOptions::default()).unwrap(), &model, None);
        let (editor, source) =
            (Editor::new(services.look.clone(), lines.clone()), Source::new(model, None, Opening::of(None)).unwrap());
        Self(Session::new(services, source, editor, &arguments.common, None).unwrap(), lines)
    }

    fn send(&mut self, inputs: &[Input]) {
        let view = screen::viewport(self.0.camera(), (900, 540), 1.0);
        inputs.iter().for_each(|input| self.0.handle(input, &view));
        self.0.advance(HEADLESS_STEP, &view).unwrap();
    }

    fn cells(&mut self, width: u16, height: u16) -> Buffer {
        let mut cells = Buffer::empty(Rect::new(0, 0, width, height));
        self.0.editor.draw(&self.0.world.borrow(), &Readings::default(), &mut cells);
        cells
    }

    /// Presses keys, and gives the screen.
    fn press(&mut self, keys: &str) -> String {
        keys.parse::<Keys>().unwrap().0.iter().for_each(|word| self.send(word));
        let cells = self.cells(100, 30);
        cells.content.chunks(100).flat_map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"])).collect()
    }
}

impl Drop for Bench {
    /// As after Discard, so that no autosave stays.
    fn drop(&mut self) {
        self.0.is_over = true;
    }
}

fn named(name: &str, group: &str) -> Value {
    json!({ "name": name, "extras": { "ra_group": group } })
}

#[test]
fn the_hierarchy_groups_filters_folds_and_takes_clicks() {
    let mut bench = Bench::new(vec![named("Été", "set"), named("bell\x1b[2J", ""), named("door", "set")]);
    let screen = bench.press("F3");
    let rows: Vec<_> = screen.lines().skip(1).take(5).map(|row| row.trim_matches(['│', ' '])).collect();
    assert_eq!(rows, ["▾ set 2", "○ Été", "○ door", "▾ Objects 1", "○ bell\\u{1b}[2J"]);
    assert!(!bench.press("Left").contains("door"));
    let screen = bench.press("/ 'éT' Tab");
    assert!(screen.contains("Été") && !screen.contains("door") && !screen.contains("bell"), "{screen}");
    bench.press("Escape Home Right");
    bench.send(&[Input::Button {
        button: MouseButton::Left,
        pressed: true,
        position: Vec2::new(90.0, 3.5 * 18.0),
        shift: false,
    }]);
    assert!(bench.press("").contains("╭─ door "));
}

#[test]
fn the_filter_finds_an_accent_however_it_is_encoded() {
    let mut bench = Bench::new(vec![named("Cafe\u{301}_1", ""), named("Caf\u{e9}_2", ""), named("Cafe_3", "")]);
    let screen = bench.press("F3 / 'f\u{e9}' Tab");
    assert!(screen.contains("_1") && screen.contains("_2") && !screen.contains("_3"), "{screen}");
}

#[test]
fn the_name_on_the_border_is_red_while_there_are_changes() {
    let mut bench = Bench::new(vec![named("a", "")]);
    for (keys, color) in [("F3", theme::TEXT), ("l 1", theme::RED), ("ctrl+z", theme::TEXT), ("ctrl+y", theme::RED)] {
        assert!(bench.press(keys).lines().nth(28).unwrap().starts_with("╰─ untitled "));
        assert_eq!(bench.cells(100, 30)[(3, 28)].fg, color);
    }
}

#[test]
fn a_hundred_thousand_objects_are_listed_found_and_moved_as_a_group() {
    let mut bench = Bench::new((0..100_000).map(|index| named(&format!("rock_{index}"), "rocks")).collect());
    assert!(bench.press("F3 ctrl+End").contains("rock_99999"));
    assert!(bench.press("/ 'k_77777' Enter alt+g y '3' Enter").contains("move group rocks"));
    assert_eq!(bench.0.world.borrow().level.position(5).y, 3.0);
}

#[test]
fn the_console_scrolls_and_settings_change() {
    let mut bench = Bench::new(vec![named("a", "")]);
    (0..200).for_each(|number| bench.1.push(format!("line {number}.").as_bytes()));
    assert!(bench.press("F1").contains("line 199."));
    assert!(!bench.press("PageUp").contains("line 199.") && bench.press("Home").contains("line 0."));
    bench.press(&format!("F2 Down Down Right {} Enter '2.5' Enter", "Down ".repeat(14)));
    let settings = bench.0.editor.rendering.settings;
    assert_eq!((settings.gi_samples, settings.exposure), (2, 2.5));
    assert!(bench.press("Enter 'nan' Enter").contains("nan is not from"));
}

#[test]
fn no_keys_and_no_size_of_window_upset_it() {
    let words = "F1 F2 F3 F3 F4 F5 Escape Enter Enter Tab Up Down Down Left Right PageDown Home End Delete Backspace Space \
        l g r t f x 1 2 3 4 5 / shift+a alt+g ctrl+d ctrl+z ctrl+y ctrl+a ctrl+p alt+p n e d b c p shift+click@450,270 drag@470,270,500,200 '中é' '-1e9' '0'";
    let (words, mut random) = (Vec::from_iter(words.split_whitespace()), fastrand::Rng::with_seed(7));
    let mut bench = Bench::new(vec![json!({ "children": [1], "scale": [0, -1, 1] }), named("中文", "set")]);
    for _ in 0..4000 {
        random.choice(&words).unwrap().parse::<Keys>().unwrap().0.iter().for_each(|word| bench.send(word));
        bench.cells(random.u16(0..90), random.u16(0..24));
    }
    bench.press("Escape Escape Escape Escape Escape Escape");
    let level = &mut bench.0.world.borrow_mut().level;
    assert!(level.ids().count() > 2);
    while level.undo().is_some() {}
    assert!(level.ids().eq([0, 1]) && level.node(1).name == "中文");
}
