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

#[test]
fn header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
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
