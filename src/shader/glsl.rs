//! GLSL to SPIR-V, at run time.

use std::io::Read;
use std::path::Path;

use glslang::error::GlslangError;
use glslang::{Compiler, CompilerOptions, ShaderInput, ShaderSource, ShaderStage, SpirvVersion, Target, VulkanVersion};

use crate::error::{Result, ensure, error};
use crate::limits::MAX_SOURCE_BYTES;

/// The compiler recurses as deep as an expression is long.
const STACK_BYTES: usize = 256 << 20;
const TARGET: Target = Target::Vulkan { version: VulkanVersion::Vulkan1_3, spirv_version: SpirvVersion::SPIRV1_6 };
/// What the compiler's messages call the host's text.
const HOSTS: &str = "1";
const MOST_ERRORS: usize = 5;

pub(super) struct Compiled {
    pub words: Vec<u32>,
    /// All of the text, without comments and macros.
    pub expanded: String,
}

/// A file's text, whichever of the Unicode encodings its byte order mark names.
pub(crate) fn read_source(path: &Path) -> Result<String> {
    let (mut bytes, failed) = (Vec::new(), |cause| error!(File, "{}: cannot read it: {cause}", path.display()));
    // Opening a pipe would wait for its writer.
    ensure!(path.metadata().map_err(failed)?.is_file(), File, "{}: it is not a file", path.display());
    let most = 2 * MAX_SOURCE_BYTES as u64 + 4;
    std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(source_of(&bytes))
}

pub(crate) fn source_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Compiles a host's `source` between two texts of Fra's. Errors give `name` and the line.
pub(super) fn compile(stage: ShaderStage, name: &str, [before, source, after]: [&str; 3]) -> Result<Compiled> {
    ensure!(source.len() <= MAX_SOURCE_BYTES, Limit, "{name}: it is over the limit of {MAX_SOURCE_BYTES} bytes");
    ensure!(!source.contains('\0'), InvalidData, "{name}: it is not text");
    // The version must come first, and the latest has all that earlier ones do.
    let lines = source
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| if line.trim_start().starts_with("#version") { "" } else { line });
    let source = Vec::from_iter(lines).join("\n");
    let text = format!("#version 460\n{before}\n#line 1 {HOSTS}\n{source}\n\n#line 1 0\n{after}");
    let run = || -> std::result::Result<_, GlslangError> {
        let (text, options) = (ShaderSource::from(text), CompilerOptions { target: TARGET, ..Default::default() });
        let input = ShaderInput::new(&text, stage, &options, None::<&[(&str, Option<&str>)]>, None)?;
        let shader = Compiler::acquire().expect("glslang starts").create_shader(input)?;
        Ok(Compiled { expanded: shader.get_preprocessed_code(), words: shader.compile()? })
    };
    let outcome = std::thread::scope(|scope| -> Result<_> {
        let thread =
            std::thread::Builder::new().name("fra shader".into()).stack_size(STACK_BYTES).spawn_scoped(scope, run);
        let thread = thread.map_err(|cause| error!(System, "{name}: cannot start the compiler: {cause}"))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })?;
    outcome.map_err(|cause| error!(InvalidData, "{}", describe(name, &cause)))
}

fn describe(name: &str, cause: &GlslangError) -> String {
    let log = cause.to_string();
    let errors = log.lines().filter_map(|line| line.strip_prefix("ERROR: "));
    let errors = errors.filter(|it| !it.contains("compilation errors") && !it.contains("compilation terminated"));
    let placed = |error: &str| match error.split_once(':') {
        Some((HOSTS, rest)) => format!("{name}:{:.300}", rest.trim()),
        Some(("0", rest)) => format!("{name}: at its end: {:.300}", rest.split_once(':').unwrap_or_default().1.trim()),
        _ => format!("{name}: {:.300}", error.trim()),
    };
    let errors: Vec<_> = errors.take(MOST_ERRORS).map(placed).collect();
    if errors.is_empty() { format!("{name}: {log:.600}") } else { errors.join("\n") }
}
