//! What is peculiar to LuaJIT: its compiler, its collector, and finding the library.

use super::*;
use crate::support::cards::{cards, save};
use crate::support::native::run;
use crate::support::program::refused;

#[test]
fn a_loop_over_10_000_instances_is_compiled_and_allocates_nothing_for_each() {
    let printed = run(&mut luajit(None, "tests/native/compiled_loop.lua"));
    let bytes: Vec<u32> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert!(bytes.len() == 5 && bytes.iter().all(|bytes_a_frame| *bytes_a_frame < 10_000), "{bytes:?}");
}

#[test]
fn objects_end_in_any_order() {
    let folder = tempfile::tempdir().unwrap();
    run(luajit(None, "tests/native/lifetimes.lua").arg(save(folder.path(), &cards())));
}

#[test]
fn tables_may_be_partial_pointers_take_counts_and_wrong_values_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("picture.png");
    RgbImage::new(3, 2).save(&picture).unwrap();
    run(luajit(None, "tests/native/arguments.lua").arg(save(folder.path(), &cards())).arg(picture));
}

#[test]
fn one_call_switches_the_renderer() {
    assert_eq!(run(&mut luajit(None, "tests/native/switch.lua")), "0\n64\n0\n");
}

#[test]
fn a_mesh_takes_later_sets_and_morphed_attributes() {
    assert_eq!(run(&mut luajit(None, "tests/native/attributes.lua")), "1 0 0\n0 0.5 0\n");
}

#[test]
fn a_missing_library_is_an_error_that_says_what_to_do() {
    let message = refused(luajit(None, "tests/packages/user.lua").env("FRA_LIBRARY", "/absent/libfra.so"), 1);
    assert!(message.contains("set FRA_LIBRARY") && message.contains("/absent/libfra.so"), "{message}");
}
