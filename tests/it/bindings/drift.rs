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

fn copy_of_bindings() -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    let parts = ["include", "bindings", "tools/bindings", "tests/frozen", "docs/api.md"];
    run(Command::new("cp").args(["-R", "--parents"]).args(parts).arg(copy.path()).current_dir(in_checkout("")));
    copy
}

#[test]
fn nothing_has_drifted() {
    assert_eq!(problems(&in_checkout("")), "");
}

#[test]
fn each_kind_of_drift_is_noticed() {
    let copy = copy_of_bindings();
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

/// Each new function, with its line in the C++ class `Scene`.
const NEW_FUNCTIONS: [(&str, &str); 7] = [
    (
        "tint(FraScene *scene, FraInstanceId id, const float *base_color, FraMobility mobility)",
        "void Tint(InstanceHandle id, glm::vec4 color, Mobility m) { Call(fra_scene_tint, id, color, m); }",
    ),
    (
        "nudge(FraScene *scene, const FraInstanceId *ids, const float *positions, size_t count)",
        "void Nudge(Span<InstanceId> a, Span<glm::vec3> b) { Call(fra_scene_nudge, detail::Together(__func__, a, b)); }",
    ),
    (
        "get_span(const FraScene *scene, float *out_min, float *out_max)",
        "auto GetSpan() { return AskTwo<std::pair<glm::vec3, glm::vec3>>(fra_scene_get_span); }",
    ),
    (
        "plant(FraScene *scene, const FraInstance *trees, size_t count, FraInstanceId *out_ids)",
        "auto Plant(Span<Instance> trees) { return AskEach<InstanceHandle>(fra_scene_plant, trees); }",
    ),
    (
        "get_tree_count(const FraScene *scene, size_t *out_count)",
        "size_t GetTreeCount() { return Ask<size_t>(fra_scene_get_tree_count); }",
    ),
    (
        "get_tree_ids(const FraScene *scene, FraInstanceId *out_ids, size_t count, size_t *out_written)",
        "auto GetTreeIds() { return List<InstanceHandle>(fra_scene_get_tree_ids, GetTreeCount()); }",
    ),
    (
        "get_ages(const FraScene *scene, const uint32_t **out_ages, size_t *out_count)",
        "auto GetAges() { return Borrow<uint32_t, uint32_t>(fra_scene_get_ages); }",
    ),
];

#[test]
fn a_new_function_needs_one_line_of_cpp_and_none_of_lua() {
    let copy = copy_of_bindings();
    let insert = |file: &str, before: &str, new: String| {
        let text = fs::read_to_string(copy.path().join(file)).unwrap();
        fs::write(copy.path().join(file), text.replacen(before, &(new + before), 1)).unwrap();
    };
    for (declaration, line) in NEW_FUNCTIONS {
        insert("include/fra.h", "FraStatus fra_scene_clear(", format!("FraStatus\nfra_scene_{declaration};\n"));
        insert("bindings/cpp/Freya/Scene.hpp", "    void Clear()", format!("    {line}\n"));
    }
    let in_copy = |program: &str, arguments: &str| {
        run(Command::new(program).args(arguments.split(' ')).current_dir(copy.path()));
    };
    in_copy("python3", "-B tools/bindings/generate.py");
    in_copy("g++", "-std=c++20 -fsyntax-only -Iinclude -Ibindings/cpp -x c++ bindings/cpp/Freya/Scene.hpp");
    in_copy("luajit", "-b bindings/lua/fra/classes.lua classes.out");
    let lua = fs::read_to_string(copy.path().join("bindings/lua/fra/classes.lua")).unwrap();
    for method in ["Tint(id, baseColor, mobility)", "Nudge(ids, positions, count)", "Plant(trees)", "GetTreeIds()"] {
        assert!(lua.contains(&format!("function Scene:{method}")), "Lua has no {method}");
    }
}
