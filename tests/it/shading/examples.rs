//! The examples, and the rest of this folder's features, from C, C++ and Lua.

use std::path::Path;

use image::RgbImage;

use crate::bindings::luajit;
use crate::support::native::{Linkage, NativeProgram, in_checkout, run};

fn saved(folder: &Path) -> RgbImage {
    image::open(folder.join("materials.png")).unwrap().to_rgb8()
}

#[test]
fn the_island_is_the_same_from_c_cpp_and_lua() {
    let shaders = in_checkout("examples/materials");
    let [c, cpp] = ["examples/c/materials.c", "examples/cpp/materials.cpp"].map(|source| {
        let program = NativeProgram::build(source, Linkage::Shared, &[]);
        run(program.command().arg(&shaders));
        saved(program.folder())
    });
    let folder = tempfile::tempdir().unwrap();
    run(luajit(None, "examples/lua/materials.lua").arg(&shaders).current_dir(&folder));
    for other in [cpp, saved(folder.path())] {
        let difference: u64 = c.iter().zip(other.iter()).map(|(a, b)| u64::from(a.abs_diff(*b))).sum();
        assert!(difference < c.len() as u64, "{difference}");
    }
    // The red ball, the grass and the blue ball.
    for channel in 0..3 {
        let is_pure = |pixel: &[u8; 3]| (0..3).all(|other| other == channel || pixel[channel] / 4 * 3 > pixel[other]);
        assert!(c.pixels().filter(|pixel| is_pure(&pixel.0)).count() > 150, "channel {channel}");
    }
}

const SHOWN: &str = "0.5 0.0 0.0\n0.0 0.5 0.0\n0.0 0.0 0.0\n0.0 0.0 2.0\n3.0 1.0 2.0\n";

#[test]
fn cpp_updates_data_and_derives_a_stage() {
    assert_eq!(run(&mut NativeProgram::build("tests/native/changing.cpp", Linkage::Shared, &[]).command()), SHOWN);
}

#[test]
fn lua_updates_data_and_joins_stages() {
    assert_eq!(run(&mut luajit(None, "tests/native/changing.lua")), SHOWN);
}
