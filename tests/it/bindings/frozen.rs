//! The programs of each release, in `tests/frozen`, against this build.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::*;
use crate::support::cards::{cards, save};
use crate::support::native::{Linkage, NativeProgram, run};

const RELEASES: [&str; 1] = ["0.1"];

/// A model, a shader and a picture.
fn arguments(folder: &Path) -> [PathBuf; 3] {
    let picture = folder.join("pïcture.png");
    RgbaImage::new(2, 2).save(&picture).unwrap();
    [save(folder, &cards()), concat!(env!("OUT_DIR"), "/stages/1.0/cel.spv").into(), picture]
}

#[test]
fn c_runs_with_the_old_header_and_with_shorter_structs() {
    for release in RELEASES {
        let program = NativeProgram::build(format!("tests/frozen/{release}/program.c"), Linkage::Shared, &[]);
        run(program.command().arg(save(program.folder(), &cards())));
    }
}

#[test]
fn cpp_uses_every_class_and_closes_windows_at_any_moment() {
    let display = Display::start();
    for release in RELEASES {
        let program = NativeProgram::build(format!("tests/frozen/{release}/program.cpp"), Linkage::Shared, &[]);
        run(display.command(program.path()).current_dir(program.folder()).args(arguments(program.folder())));
    }
}

#[test]
fn lua_uses_every_class_and_closes_windows_at_any_moment() {
    let (display, folder) = (Display::start(), tempfile::tempdir().unwrap());
    for release in RELEASES {
        let mut program = luajit(Some(&display), format!("tests/frozen/{release}/program.lua"));
        run(program.current_dir(&folder).args(arguments(folder.path())));
    }
}
