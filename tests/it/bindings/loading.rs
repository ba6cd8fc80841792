//! Cooking, the textures' budget and the render scale from C++ and from Lua.

use std::process::Command;

use super::luajit;
use crate::gltf::file::File;
use crate::support::native::{Linkage, NativeProgram, run};

fn check(program: &mut Command) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.glb"), File::triangle().glb()).unwrap();
    assert_eq!(run(program.arg(folder.path().join("model.glb"))), "budget 123456, scale 0.75\n");
    assert!(folder.path().join("model.glb.cooked").is_file());
}

#[test]
fn cpp_cooks_a_model_and_draws_within_a_budget() {
    check(&mut NativeProgram::build("tests/native/loading.cpp", Linkage::Shared, &[]).command());
}

#[test]
fn lua_cooks_a_model_and_draws_within_a_budget() {
    check(&mut luajit(None, "tests/native/loading.lua"));
}
