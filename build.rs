//! Compiles `shaders/` to SPIR-V, and writes the Rust side of what shaders share with the library.

#[path = "build_support/material.rs"]
mod material;
#[path = "build_support/mingw.rs"]
mod mingw;
#[path = "build_support/shared_items.rs"]
mod shared_items;
#[path = "build_support/stage_shaders.rs"]
mod stage_shaders;

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use glslang::{Compiler, CompilerOptions, ShaderInput, ShaderSource, ShaderStage, SpirvVersion, Target, VulkanVersion};

const ROOT: &str = "shaders";
const HOOK: &[u8] = b"keep_imports(";
const TARGET: Target = Target::Vulkan { version: VulkanVersion::Vulkan1_3, spirv_version: SpirvVersion::SPIRV1_6 };

fn main() {
    println!("cargo::rerun-if-changed={ROOT}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    mingw::link_run_time_statically(&out);
    println!("cargo::rerun-if-changed={}", material::SOURCE);
    let generated = material::generate(&out);
    let files = files_in(Path::new(ROOT));
    let inline = |source: String, (name, text): &(&str, String)| source.replace(&format!("#include {name:?}"), text);
    let sources: Vec<_> = files.iter().map(|file| (file.as_str(), generated.iter().fold(read(file), inline))).collect();
    let mut rust = shared_items::to_rust(&sources);

    let entry_points = files.iter().filter_map(|file| Some((file, stage_of(file)?)));
    // See `world/rays/casting.glsl`.
    let in_compute = files.iter().filter(|file| file.ends_with(".rgen")).map(|file| (file, ShaderStage::Compute));
    for ((file, stage), suffix) in entry_points.map(|it| (it, "")).chain(in_compute.map(|it| (it, "_IN_COMPUTE"))) {
        let name = file.trim_start_matches("features/").replace(['/', '.'], "_").to_uppercase() + suffix;
        let mut source = String::from("#version 460\n#extension GL_GOOGLE_cpp_style_line_directive : require\n");
        if !suffix.is_empty() {
            source.push_str("#define IN_COMPUTE\n");
        }
        let mut included = HashSet::new();
        expand("common/prelude.glsl", &generated, &mut included, &mut source);
        expand(file, &generated, &mut included, &mut source);

        let (binary, compiled_from) = (out.join(format!("{name}.spv")), out.join(format!("{name}.glsl")));
        if fs::read_to_string(&compiled_from).ok().as_ref() != Some(&source) {
            let words = match compile(&source, stage, TARGET) {
                Ok(words) => words,
                Err(log) => {
                    let first = log.to_string().lines().find(|line| line.starts_with("ERROR")).map(str::to_owned);
                    println!("cargo::error={file}: {}", first.unwrap_or_else(|| format!("{log:?}")));
                    continue;
                }
            };
            fs::write(&binary, words.iter().flat_map(|word| word.to_ne_bytes()).collect::<Vec<_>>()).unwrap();
            fs::write(compiled_from, source).unwrap();
        }
        // Only these differ from one program to another. See `gpu/program.rs`.
        let has_hooks = fs::read(&binary).unwrap().windows(HOOK.len()).any(|bytes| bytes == HOOK);
        writeln!(rust, "shader!({name}, {file:?}, {has_hooks});").unwrap();
    }
    fs::write(out.join("shaders.rs"), rust).unwrap();
    stage_shaders::compile_all(&out);
}

/// Paths below `ROOT`, with forward slashes, in a fixed order.
fn files_in(folder: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path));
            continue;
        }
        let file = path.strip_prefix(ROOT).unwrap().to_string_lossy().replace('\\', "/");
        if file.ends_with(".glsl") || stage_of(&file).is_some() {
            files.push(file);
        }
    }
    files.sort();
    files
}

fn read(file: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(file)).unwrap_or_else(|error| panic!("{ROOT}/{file}: {error}"))
}

fn stage_of(file: &str) -> Option<ShaderStage> {
    Some(match file.rsplit_once('.')?.1 {
        "comp" => ShaderStage::Compute,
        "vert" => ShaderStage::Vertex,
        "frag" => ShaderStage::Fragment,
        "rgen" => ShaderStage::RayGeneration,
        "rchit" => ShaderStage::ClosestHit,
        "rahit" => ShaderStage::AnyHit,
        "rmiss" => ShaderStage::Miss,
        _ => return None,
    })
}

/// Appends a file with its `#include`s, each of which is taken once. Having the whole text lets an
/// unchanged shader be skipped. `generated` has the names and texts of those that are not files.
fn expand(file: &str, generated: &[(&str, String)], included: &mut HashSet<String>, source: &mut String) {
    if !included.insert(file.to_owned()) {
        return;
    }
    writeln!(source, "#line 1 \"{ROOT}/{file}\"").unwrap();
    let text = generated.iter().find(|(name, _)| *name == file).map_or_else(|| read(file), |(_, text)| text.clone());
    for (index, line) in text.lines().enumerate() {
        match line.strip_prefix("#include ") {
            Some(name) => {
                expand(name.trim().trim_matches('"'), generated, included, source);
                writeln!(source, "#line {} \"{ROOT}/{file}\"", index + 2).unwrap();
            }
            None => writeln!(source, "{line}").unwrap(),
        }
    }
}

fn compile(source: &str, stage: ShaderStage, target: Target) -> Result<Vec<u32>, glslang::error::GlslangError> {
    let (source, options) = (ShaderSource::from(source), CompilerOptions { target, ..Default::default() });
    let input = ShaderInput::new(&source, stage, &options, None::<&[(&str, Option<&str>)]>, None)?;
    Compiler::acquire().expect("glslang starts").create_shader(input)?.compile()
}
