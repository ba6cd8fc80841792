//! Reads glTF's JSON. Its text is repaired first and then parsed strictly, so that whoever else reads the
//! repaired text finds just what the loader did.

mod conform;
mod document;
mod material;
mod outline;
mod repairs;
mod rules;
mod syntax;
mod tokens;

use std::borrow::Cow;
use std::thread;

pub(super) use self::document::*;
pub(super) use self::material::*;
pub(super) use self::repairs::Fault;
use self::repairs::Repairs;
use crate::error::{Error, Result, ensure, error};
use crate::import::model::storage::Bytes;
use crate::limits::MAX_MODEL_PARTS;

/// The bytes of JSON that are worth a second thread.
const LARGE: usize = 256 << 10;

pub(super) struct Json {
    /// Strict JSON in UTF-8. It is the file's own if that needed no repair.
    pub text: Bytes,
    pub document: Document,
    pub faults: Vec<Fault>,
}

pub(super) fn read(bytes: &Bytes, threads: usize) -> Result<Json> {
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]).0;
    let may_be_object = start.trim_start().chars().next().is_none_or(|first| first == '{');
    ensure!(may_be_object, InvalidData, "it is neither a .glb file nor glTF's JSON: it starts with `{start:.40}`");
    let (decoded, _, was_lossy) = encoding_rs::UTF_8.decode(bytes);
    // Some writers pad with NULs where spaces are due.
    let text = decoded.trim_end_matches(['\0', ' ']);
    ensure!(!text.is_empty(), InvalidData, "it is empty");

    let mut repairs = Repairs::default();
    syntax::mend(text, was_lossy, &mut repairs);
    let text = repairs.apply(text.into());
    let lengths = outline::lengths(&text).map_err(|cause| refusal(&text, &cause))?;
    // Nearly every file conforms as it is, so a large one is parsed meanwhile, unless a list may be over its limit.
    let parses_early = threads > 1 && text.len() > LARGE && lengths.iter().all(|len| *len <= MAX_MODEL_PARTS);
    let (conformed, early) = thread::scope(|scope| {
        let parse = || serde_json::from_str::<Document>(&text).ok();
        let helper = parses_early.then(|| thread::Builder::new().name("fra-worker".into()).spawn_scoped(scope, parse));
        (conform::conform(&text, lengths, &mut repairs), helper.and_then(|helper| helper.ok()?.join().ok()?))
    });
    conformed?;
    let early = early.filter(|_| !repairs.has_edits());
    let text = repairs.apply(text);
    let document = early.map_or_else(|| serde_json::from_str(&text), Ok).map_err(|cause| refusal(&text, &cause))?;
    check_version(&document.asset)?;
    Ok(Json { text: shared(bytes, text), document, faults: repairs.faults })
}

/// Without a copy, if the text is a part of the file.
fn shared(file: &Bytes, text: Cow<str>) -> Bytes {
    let offset = text.as_ptr().addr().checked_sub(file.as_ptr().addr());
    offset.and_then(|offset| file.part(offset, text.len())).unwrap_or_else(|| text.into_owned().into_bytes().into())
}

fn check_version(asset: &Asset) -> Result<()> {
    let version = &asset.version;
    ensure!(
        version == "2" || version.starts_with("2."),
        Unsupported,
        "it is glTF {version:.20}, and Fra reads glTF 2.0"
    );
    let least = asset.min_version.as_deref().unwrap_or("2.0");
    ensure!(least == "2.0" || least == "2", Unsupported, "it needs glTF {least:.20}, and Fra reads glTF 2.0");
    Ok(())
}

/// Quotes the place, since a column in one long line tells a person little.
fn refusal(text: &str, cause: &serde_json::Error) -> Error {
    let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
    let around =
        line.floor_char_boundary(cause.column().saturating_sub(40))..line.ceil_char_boundary(cause.column() + 16);
    let fault = if cause.is_eof() { "is truncated" } else { "is not valid glTF" };
    error!(InvalidData, "its JSON {fault}: {:.300}, near `{}`", cause.to_string(), line[around].trim())
}
