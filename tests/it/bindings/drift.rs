//! The header, the library's symbols, both bindings and the frozen headers agree.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::native::{in_checkout, library_folder, run};

/// What the two checks of a tree complain about.
fn problems(root: &Path) -> String {
    let library = library_folder().join("libfra.so");
    let checks = [("generate.py", Path::new("--check")), ("abi.py", &library)].map(|(tool, argument)| {
        let mut python = Command::new("python3");
        let output = python.arg("-B").arg(root.join("tools/bindings").join(tool)).arg(argument).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.success(), said.is_empty(), "{said}");
        said
    });
    checks.concat()
}

#[test]
fn nothing_has_drifted() {
    assert_eq!(problems(&in_checkout("")), "");
}

#[test]
fn each_kind_of_drift_is_noticed() {
    let copy = tempfile::tempdir().unwrap();
    let parts = ["include", "bindings", "tools/bindings", "tests/frozen", "docs/api.md"];
    run(Command::new("cp").args(["-R", "--parents"]).args(parts).arg(copy.path()).current_dir(in_checkout("")));
    for (file, from, to) in [
        ("include/fra.h", "fra_scene_clear(", "fra_scene_empty("),
        ("include/fra.h", "    float z_near;", "    double z_near;"),
        ("include/fra.h", "FRA_WRAP_CLAMP = 2", "FRA_WRAP_CLAMP = 3"),
        ("include/fra.h", "    float ior;", "    float eta;"),
        ("bindings/cpp/Freya/Light.hpp", "copy(value.radius, c.radius);", ""),
        ("bindings/lua/fra/window.lua", "Window:GetWidth", "Window:GetBreadth"),
    ] {
        let text = fs::read_to_string(copy.path().join(file)).unwrap();
        fs::write(copy.path().join(file), text.replace(from, to)).unwrap();
    }
    let problems = problems(copy.path());
    for expected in [
        "bindings/cpp/Freya/Types.hpp is stale",
        "bindings/lua/fra/declarations.lua is stale",
        "docs/api.md is stale",
        "the library does not export fra_scene_empty",
        "the library exports fra_scene_clear",
        "the C++ binding does not call fra_scene_empty",
        "the Lua binding does not call fra_scene_empty",
        "the C++ binding does not convert FraLight.radius",
        "Lua has no Window:GetWidth",
        "LuaJIT lays out FraCamera.z_far otherwise than C",
        "FraCamera has hidden padding",
        "release 0.1 promised: FraStatus fra_scene_clear(FraScene*)",
        "release 0.1 promised: FraCamera has `float z_far` at 88",
        "release 0.1 promised: FRA_WRAP_CLAMP is 2",
    ] {
        assert!(problems.contains(expected), "no {expected:?} in:\n{problems}");
    }
}
