//! The committed header is what the source says.

use std::path::Path;

/// An opaque type has the comment of its Rust type, of which only the first paragraph holds in C.
fn without_rust_in_comments(header: &str) -> String {
    let paragraphs = header.split("\n\n").map(|paragraph| {
        let last = paragraph.lines().last().unwrap_or_default();
        let is_opaque = last.starts_with("typedef struct");
        match paragraph.split_once("\n//\n") {
            Some((summary, _)) if is_opaque => format!("{summary}\n{last}"),
            _ => paragraph.to_owned(),
        }
    });
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// The limits as macros, each with its comment. cbindgen would give them the prefix of types, and Rust's arithmetic.
fn limits(source: &str) -> String {
    macro_rules! values {
        ($($name:ident)+) => { [$((stringify!($name), fra::limits::$name.to_string())),+] };
    }
    let values = values!(
        MAX_INSTANCES MAX_LIGHTS MAX_BOUNCES MAX_TARGET_SIZE MAX_TEXTURE_SIZE MAX_ENVIRONMENT_TEXELS MAX_TEXTURES
        MAX_MESH_VERTICES MAX_MESH_TRIANGLES MAX_MESH_LODS MAX_UV_SETS MAX_JOINTS MAX_MORPH_TARGETS MAX_FILE_BYTES
        MAX_ACCESSOR_COUNT MAX_NODES MAX_MODEL_PARTS MAX_NODE_DEPTH MAX_MESH_BYTES MAX_DRAW_ITEMS MAX_DRAW_INDICES
        MAX_FONT_SIZE MAX_PICKS MAX_CUSTOM_STAGES MAX_STAGE_INPUTS MAX_PUSH_CONSTANT_BYTES MAX_SHADER_BYTES MAX_VIEWS
        MAX_SOURCE_BYTES MAX_STAGE_INSTRUCTIONS MAX_MATERIAL_INSTRUCTIONS MAX_STAGE_BUFFER_BYTES MAX_SHADERS MAX_DECALS
        MAX_TEXTURE_DEPTH MAX_EMITTERS MAX_PARTICLES MAX_PARTICLE_KEYS MAX_FOG_VOLUMES MAX_COLOR_TABLE_SIZE
        MAX_PARAGRAPH_BYTES MAX_ANIMATION_LAYERS MAX_BLEND_POINTS
    );
    let mut macros = "\n\n/* Limits. A later release may raise them, and a device may allow less. */".to_owned();
    for (comment, line) in source.lines().zip(source.lines().skip(1)) {
        let constant = line.strip_prefix("pub const ").and_then(|rest| rest.split_once(':'));
        if let Some((name, _)) = constant.filter(|(name, _)| name.starts_with("MAX_")) {
            let (_, value) = values.iter().find(|(known, _)| *known == name).expect("list the new limit above");
            macros += &format!("\n/* {} */\n#define FRA_{name} {value}", comment.trim_start_matches("/// "));
        }
    }
    macros
}

#[test]
fn header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    *config.after_includes.as_mut().unwrap() += &limits(&std::fs::read_to_string(root.join("src/limits.rs")).unwrap());
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate().unwrap();
    let mut generated = Vec::new();
    bindings.write(&mut generated);

    let generated = without_rust_in_comments(&String::from_utf8(generated).unwrap());

    let path = root.join("include/fra.h");
    if std::env::var_os("FRA_BLESS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == generated,
        "include/fra.h is stale: run FRA_BLESS=1 tests/run.sh header"
    );
}
