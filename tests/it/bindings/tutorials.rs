//! The program that each tutorial spells out.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::support::cards::{cards, save};
use crate::support::native::{Linkage, NativeProgram};

/// Joins a tutorial's blocks of code into a file.
fn extract(language: &str, folder: &Path) -> PathBuf {
    let page = fs::read_to_string(in_checkout(format!("docs/{language}.md"))).unwrap();
    let start = format!("\n```{language}\n");
    let blocks: Vec<_> = page.split(&start).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    let file = folder.join(format!("gem.{language}"));
    fs::write(&file, blocks.concat()).unwrap();
    file
}

#[test]
fn c_cpp_and_lua_draw_the_same_picture_and_show_it_in_a_window() {
    let [c, cpp, lua] = ["c", "cpp", "lua"].map(|language| {
        let (display, folder) = (Display::start(), tempfile::tempdir().unwrap());
        let source = extract(language, folder.path());
        let built = (language != "lua").then(|| NativeProgram::build(&source, Linkage::Shared, &[]));
        let mut command =
            built.as_ref().map_or_else(|| luajit(Some(&display), &source), |it| display.command(it.path()));
        let mut program = Running(command.arg(save(folder.path(), &cards())).current_dir(&folder).spawn().unwrap());

        let name = format!("tutorial-{language}");
        wait_for_screen(&display, &mut program, &name, |screen| pixels_of(screen, 2).len() > 1000);
        press(&display, &display.find_window("^Gem").unwrap(), "Escape");
        assert_ends_well(program);
        image::open(folder.path().join("gem.png")).unwrap().to_rgb8()
    });
    // The model's two cards, and the gem.
    assert!((0..3).all(|channel| pixels_of(&c, channel).len() > 1000));
    assert!(c == cpp && c == lua);
}
