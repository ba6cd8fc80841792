//! Compiles the custom stages of the examples and the tests, so that neither needs a GLSL compiler installed.
//!
//! They are plain GLSL, as a host's would be, and no part of the library. Each `name.frag` becomes `name.spv` in
//! `stages/1.0` and `stages/1.6`, for the oldest and the newest SPIR-V.

use std::fs;
use std::path::Path;

use glslang::{ShaderStage, SpirvVersion, Target, VulkanVersion};

const FOLDERS: [&str; 2] = ["examples/shaders", "tests/shaders"];
const TARGETS: [(&str, Target); 2] = [
    ("1.0", Target::Vulkan { version: VulkanVersion::Vulkan1_0, spirv_version: SpirvVersion::SPIRV1_0 }),
    ("1.6", super::TARGET),
];

pub fn compile_all(out: &Path) {
    // A copy of the crate may leave these folders out.
    for folder in FOLDERS.into_iter().filter(|folder| Path::new(folder).is_dir()) {
        println!("cargo::rerun-if-changed={folder}");
        let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "frag")) {
            let source = fs::read_to_string(&file).unwrap();
            for (version, target) in TARGETS {
                let binary = out.join("stages").join(version).join(file.file_name().unwrap()).with_extension("spv");
                let compiled_from = binary.with_extension("frag");
                if fs::read_to_string(&compiled_from).is_ok_and(|before| before == source) {
                    continue;
                }
                fs::create_dir_all(binary.parent().unwrap()).unwrap();
                match super::compile(&source, ShaderStage::Fragment, target) {
                    Ok(words) => {
                        fs::write(binary, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
                            .unwrap();
                        fs::write(compiled_from, &source).unwrap();
                    }
                    Err(log) => println!("cargo::error={}: {log:?}", file.display()),
                }
            }
        }
    }
}
