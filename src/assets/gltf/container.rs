//! Finds the JSON and the binary chunk of a .gltf or .glb file, and parses the JSON.

use serde::Deserialize;

use super::json::{Asset, Document, TOO_LONG};
use crate::assets::model::storage::Bytes;
use crate::error::{Error, Result, Status, ensure, error};

pub(super) struct Container {
    pub json: Bytes,
    pub binary: Option<Bytes>,
}

impl Container {
    pub(super) fn open(file: &Bytes) -> Result<Self> {
        let (json, binary) = if file.starts_with(b"glTF") { chunks(file)? } else { (file.clone(), None) };
        // Some writers pad with NULs where spaces are due.
        let text = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json);
        let len = text.iter().rposition(|byte| *byte != 0 && *byte != b' ').map_or(0, |last| last + 1);
        Ok(Self { json: json.part(json.len() - text.len(), len).unwrap_or_default(), binary })
    }

    pub(super) fn parse(&self) -> Result<Document> {
        #[derive(Deserialize)]
        struct Versioned {
            asset: Asset,
        }

        ensure!(!self.json.is_empty(), InvalidData, "it is empty");
        let text = str::from_utf8(&self.json)
            .map_err(|cause| error!(InvalidData, "it is neither a .glb file nor glTF's JSON in UTF-8: {cause}"))?;
        let is_object = text.trim_start().starts_with('{');
        ensure!(is_object, InvalidData, "it is neither a .glb file nor glTF's JSON: it starts with `{text:.40}`");
        let document: Document = serde_json::from_str(text).or_else(|cause| {
            // glTF 1 has another shape, and its version says more than the first field that differs.
            if let Ok(Versioned { asset }) = serde_json::from_str(text) {
                check_version(&asset)?;
            }
            Err(json_error(text, &cause))
        })?;
        check_version(&document.asset)?;
        Ok(document)
    }
}

fn check_version(asset: &Asset) -> Result<()> {
    let version = &asset.version;
    ensure!(
        version == "2" || version.starts_with("2."),
        Unsupported,
        "it is glTF {version:.20}, and Fra reads glTF 2.0"
    );
    let least = asset.min_version.as_deref().unwrap_or("2.0");
    ensure!(least == "2.0", Unsupported, "it needs glTF {least:.20}, and Fra reads glTF 2.0");
    Ok(())
}

/// Quotes the place, since a column in one long line tells a person little.
fn json_error(text: &str, cause: &serde_json::Error) -> Error {
    let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
    let around =
        line.floor_char_boundary(cause.column().saturating_sub(40))..line.ceil_char_boundary(cause.column() + 16);
    let (cut_short, cause) = (cause.is_eof(), cause.to_string());
    let status = if cause.starts_with(TOO_LONG) { Status::Limit } else { Status::InvalidData };
    let fault = if cut_short { "is truncated" } else { "is not valid glTF" };
    Error::new(status, format!("its JSON {fault}: {cause:.300}, near `{}`", line[around].trim()))
}

fn chunks(file: &Bytes) -> Result<(Bytes, Option<Bytes>)> {
    let word = |offset: usize| file.get(offset..)?.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize);
    let (Some(version), Some(length)) = (word(4), word(8)) else {
        return Err(error!(InvalidData, "the file is truncated within its header"));
    };
    ensure!(version == 2, Unsupported, "it is a .glb of version {version}, and Fra reads version 2");
    let size = file.len();
    ensure!(length <= size, InvalidData, "the file is truncated: it has {size} of its {length} bytes");

    let (mut json, mut binary, mut offset) = (None, None, 12);
    while offset + 8 <= length {
        let len = word(offset).unwrap_or_default();
        let chunk = file.part(offset + 8, len);
        let chunk = chunk.ok_or_else(|| error!(InvalidData, "the file is truncated within a chunk of {len} bytes"))?;
        match &file[offset + 4..offset + 8] {
            b"JSON" => _ = json.get_or_insert(chunk),
            b"BIN\0" => _ = binary.get_or_insert(chunk),
            _ => {}
        }
        offset += 8 + len;
    }
    Ok((json.ok_or_else(|| error!(InvalidData, "the .glb has no JSON chunk"))?, binary))
}
