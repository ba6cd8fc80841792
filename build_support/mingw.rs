//! Keeps MinGW's run-time DLLs out of what is built with it.

use std::path::Path;
use std::{env, fs};

/// The C++ crates ask for `-lstdc++`, and the linker takes the first folder that has it in either form.
pub fn link_run_time_statically(out: &Path) {
    if !env::var("TARGET").is_ok_and(|target| target.ends_with("-windows-gnu")) {
        return;
    }
    let (compiler, folder) = (cc::Build::new().cpp(true).get_compiler(), out.join("static"));
    fs::create_dir_all(&folder).unwrap();
    for name in ["libstdc++.a", "libwinpthread.a"] {
        let found = compiler.to_command().arg(format!("-print-file-name={name}")).output().unwrap();
        let found = String::from_utf8_lossy(&found.stdout);
        fs::copy(found.trim(), folder.join(name)).unwrap_or_else(|cause| panic!("MinGW's {name}: {cause}"));
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
}
