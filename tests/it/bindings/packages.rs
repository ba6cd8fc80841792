//! Fra as other projects get it: installed, fetched, and packaged as a crate. CMake is given the files that cargo
//! built with these tests, by `tests/packages/cargo.sh`.

use std::collections::HashSet;
use std::fs;

use super::*;
use crate::support::cards::{cards, save};
use crate::support::native::{STATIC_DEPENDENCIES, run};

/// What each program in `tests/packages` prints.
const GREEN: &str = concat!(env!("CARGO_PKG_VERSION"), " 0 255 0\n");

/// A command in `folder` that cannot find the checkout's libraries.
fn outside(folder: &Path, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let paths = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let others = std::env::split_paths(&paths).filter(|path| !path.join("libfra.so").exists());
    let mut command = without_display(program);
    command.current_dir(folder).env("LD_LIBRARY_PATH", std::env::join_paths(others).unwrap()).env_remove("FRA_LIBRARY");
    command
}

/// Configures and builds a project in `folder/build`.
fn build(folder: &Path, source: &Path, build: &str, option: &str) {
    let cargo = format!("-DFRA_CARGO={}", in_checkout("tests/packages/cargo.sh").display());
    let mut configure = outside(folder, "cmake");
    run(configure
        .arg("-S")
        .arg(source)
        .args(["-B", build, &cargo, option])
        .env("CARGO_TARGET_DIR", folder.join("cargo")));
    run(outside(folder, "cmake")
        .args(["--build", build])
        .env("REAL_CARGO", env!("CARGO"))
        .env("BUILT_ARCHIVE", library_folder().join("libfra.a"))
        .env("BUILT_PROGRAM", env!("CARGO_BIN_EXE_fra")));
}

fn needs_shared_library(program: &Path) -> bool {
    run(Command::new("readelf").arg("--dynamic").arg(program)).contains("[libfra.so.0]")
}

/// Builds and runs the project in `tests/packages`.
fn check_cmake_user(folder: &Path, option: &str) {
    build(folder, &in_checkout("tests/packages"), "user", option);
    for (name, is_shared) in [("from_cpp", true), ("from_c", true), ("from_c_static", false)] {
        let program = folder.join("user").join(name);
        assert_eq!(run(&mut outside(folder, &program)), GREEN);
        assert_eq!(needs_shared_library(&program), is_shared, "{name}");
    }
}

#[test]
fn the_installed_tree_serves_pkg_config_cmake_and_luajit_after_it_has_moved() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, prefix) = (temporary.path(), temporary.path().join("moved"));
    build(folder, &in_checkout(""), "fra", "-DCMAKE_INSTALL_LIBDIR=lib");
    assert!(
        fs::read_to_string(folder.join("cargo/arguments"))
            .unwrap()
            .starts_with("build --release --locked --lib --bins")
    );
    run(outside(folder, "cmake").args(["--install", "fra", "--prefix", "installed"]));
    fs::rename(folder.join("installed"), &prefix).unwrap();
    fs::remove_dir_all(folder.join("fra")).unwrap();
    run(Command::new("python3").arg("-B").arg(in_checkout("tools/bindings/abi.py")).arg(prefix.join("lib/libfra.so")));

    let notices = fs::read_to_string(prefix.join("share/doc/fra/THIRD-PARTY-NOTICES.txt")).unwrap();
    let fonts = ["Bitstream Vera", "John Slegers", "SIL OPEN FONT LICENSE"];
    for expected in fonts.into_iter().chain(["Arseny Kapoulkine", "PUC-Rio", "\nwinit v", "\nrapier3d v"]) {
        assert!(notices.contains(expected), "the notices lack {expected}");
    }
    assert!(!notices.contains("\ncbindgen v"), "they list what is not compiled in");

    let pkg_config = |arguments: &[&str]| {
        run(outside(folder, "pkg-config").env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")).args(arguments))
    };
    assert_eq!(pkg_config(&["--modversion", "fra"]).trim(), env!("CARGO_PKG_VERSION"));
    assert!(pkg_config(&["--static", "--libs", "fra"]).contains(&STATIC_DEPENDENCIES.join(" ")));
    for (package, is_shared) in [("fra", true), ("fra-static", false)] {
        let (flags, program) = (pkg_config(&["--cflags", "--libs", package]), folder.join(package));
        let mut compiler = outside(folder, "cc");
        compiler.arg(in_checkout("tests/packages/user.c")).args(flags.split_whitespace()).arg("-o").arg(&program);
        run(compiler.env("LD_RUN_PATH", prefix.join("lib")));
        assert_eq!(run(&mut outside(folder, &program)), GREEN);
        assert_eq!(needs_shared_library(&program), is_shared, "{package}");
    }

    check_cmake_user(folder, &format!("-DCMAKE_PREFIX_PATH={}", prefix.display()));

    let mut lua = outside(folder, "sh");
    lua.args(["-c", r#"LD_LIBRARY_PATH=$PWD/moved/lib:$LD_LIBRARY_PATH exec luajit "$0""#]);
    lua.arg(in_checkout("tests/packages/user.lua")).env("LUA_PATH", lua_path(&prefix.join("share/lua/5.1")));
    assert_eq!(run(&mut lua), GREEN);

    let mut fra = outside(folder, prefix.join("bin/fra"));
    run(fra.arg("render").arg(save(folder, &cards())).args(["-o", "cards.png", "--size", "64x32", "--frames", "1"]));
    assert!(!pixels_of(&image::open(folder.join("cards.png")).unwrap().to_rgb8(), 0).is_empty());
}

#[test]
fn fetch_content_takes_fra_from_a_git_url() {
    let temporary = tempfile::tempdir().unwrap();
    let (folder, repository) = (temporary.path(), temporary.path().join("fra.git"));
    // A repository of its own, so that it has what is not committed yet.
    run(outside(folder, "git").args(["init", "--bare", "--initial-branch=main"]).arg(&repository));
    let git = |arguments: &[&str]| {
        let mut git = outside(&in_checkout(""), "git");
        git.env("GIT_DIR", &repository).env("GIT_WORK_TREE", ".").env_remove("GIT_INDEX_FILE");
        run(git
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .args(["-c", "user.name=test", "-c", "user.email="])
            .args(arguments))
    };
    git(&["add", "CMakeLists.txt", "Cargo.toml", "bindings", "cmake", "include"]);
    git(&["commit", "--message=Fra"]);

    check_cmake_user(folder, &format!("-DFRA_GIT=file://{}", repository.display()));
    let asked = fs::read_to_string(folder.join("cargo/arguments")).unwrap();
    assert!(asked.starts_with("build --release --locked --lib --no-default-features"), "{asked}");
}

#[test]
fn the_crate_has_every_file_that_its_build_reads() {
    let mut cargo = Command::new(env!("CARGO"));
    let listed = run(cargo.args(["package", "--list", "--allow-dirty", "--offline"]).current_dir(in_checkout("")));
    let listed: HashSet<_> = listed.lines().collect();
    let mut find = Command::new("find");
    let sources =
        run(find.args(["build.rs", "build_support", "shaders", "src", "-type", "f"]).current_dir(in_checkout("")));
    for source in sources.lines() {
        assert!(listed.contains(source), "the crate lacks {source}");
        let text = fs::read_to_string(in_checkout(source)).unwrap_or_default();
        for included in ["include_bytes!(\"", "include_str!(\""].iter().flat_map(|start| text.split(start).skip(1)) {
            let file = in_checkout(source).with_file_name(included.split('"').next().unwrap()).canonicalize().unwrap();
            let file = file.strip_prefix(in_checkout("").canonicalize().unwrap()).unwrap().to_str().unwrap();
            assert!(listed.contains(file), "the crate lacks {file}, which {source} includes");
        }
    }
}
