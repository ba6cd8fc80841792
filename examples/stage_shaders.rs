//! Writes the SPIR-V of `examples/shaders/`, which the build has compiled, into a folder:
//!
//!     cargo run --release --example stage_shaders -- FOLDER

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).unwrap_or_else(|| ".".into()));
    fs::create_dir_all(&folder)?;
    for source in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders"))? {
        let source = PathBuf::from(source?.file_name());
        if source.extension().is_some_and(|extension| extension == "frag") {
            let name = source.with_extension("spv");
            fs::copy(Path::new(concat!(env!("OUT_DIR"), "/stages/1.0")).join(&name), folder.join(&name))?;
            println!("{}", folder.join(name).display());
        }
    }
    Ok(())
}
