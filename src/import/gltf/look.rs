//! The `fra_look` of a file's extras, and the files that it names.

use serde::Deserialize;
use serde_json::Value;

use super::context::Import;
use super::files::Files;
use crate::error::Result;
use crate::import::model::parts::LookSource;

#[derive(Deserialize)]
struct Root {
    extras: Extras,
}

#[derive(Deserialize)]
struct Extras {
    fra_look: Value,
}

pub(super) fn read(import: &Import, json: &[u8], files: &Files) -> Result<LookSource> {
    // Few files have one, and the others are spared a second reading.
    let root = memchr::memmem::find(json, b"\"fra_look\"").and_then(|_| serde_json::from_slice::<Root>(json).ok());
    let fields = root.map(|root| root.extras.fra_look).unwrap_or_default();
    let file = |field: &str| match fields[field].as_str().filter(|uri| !uri.is_empty()) {
        Some(uri) => import.spare(files.read(uri), || format!("fra_look: {field}"), "it is left out"),
        None => Ok(None),
    };
    Ok(LookSource { map: file("environment_map")?, table: file("color_table")?, fields })
}
