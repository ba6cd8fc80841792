//! Builds C and C++ programs against the libraries that were built with these tests.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// What `libfra.a` needs after it on a link line.
pub const STATIC_DEPENDENCIES: [&str; 4] = ["-lstdc++", "-lpthread", "-ldl", "-lm"];

#[derive(Clone, Copy, Debug)]
pub enum Linkage {
    Shared,
    Static,
}

/// A path in the checkout.
pub fn in_checkout(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Where `libfra.so` and `libfra.a` are: cargo leaves them beside the test's executable.
pub fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

/// Runs a command that must succeed, and gives its standard output.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}"));
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} gave {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// An executable in a temporary folder.
pub struct NativeProgram {
    folder: TempDir,
}

impl NativeProgram {
    /// Builds a `.c` file as C99 or a `.cpp` file as C++20, with no warning allowed. A relative path is in the
    /// checkout. `extra` follows the source on the command line, for libraries such as "-lX11".
    #[track_caller]
    pub fn build(source: impl AsRef<Path>, linkage: Linkage, extra: &[&str]) -> Self {
        let (source, program) = (in_checkout(source), Self { folder: tempfile::tempdir().unwrap() });
        let is_c = source.extension() == Some(OsStr::new("c"));
        let mut compiler = Command::new(if is_c { "gcc" } else { "g++" });
        compiler
            .args([if is_c { "-std=c99" } else { "-std=c++20" }, "-Wall", "-Wextra", "-Werror", "-o"])
            .arg(program.path());
        compiler
            .arg(source)
            .args(extra)
            .arg("-I")
            .arg(in_checkout("include"))
            .arg("-I")
            .arg(in_checkout("bindings/cpp"));
        match linkage {
            Linkage::Shared => {
                // Linked under the soname too, if the library has one.
                for name in ["libfra.so", concat!("libfra.so.", env!("CARGO_PKG_VERSION_MAJOR"))] {
                    std::os::unix::fs::symlink(library_folder().join("libfra.so"), program.folder().join(name))
                        .unwrap();
                }
                // The older kind of run path comes before LD_LIBRARY_PATH, where cargo may put a stale library.
                let mut run_path = OsString::from("-Wl,--disable-new-dtags,-rpath,");
                run_path.push(program.folder());
                compiler.arg("-L").arg(program.folder()).arg(run_path).args(["-lfra", "-lm"])
            }
            Linkage::Static => compiler.arg(library_folder().join("libfra.a")).args(STATIC_DEPENDENCIES),
        };
        run(&mut compiler);
        program
    }

    pub fn path(&self) -> PathBuf {
        self.folder().join("program")
    }

    /// The folder that it runs in.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A command that runs it in its folder, with no display.
    pub fn command(&self) -> Command {
        let mut command = super::display::without_display(self.path());
        command.current_dir(self.folder());
        command
    }
}
