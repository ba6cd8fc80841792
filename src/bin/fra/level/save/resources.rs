//! Buffers and images, which must still be found from where the level is saved.
//!
//! A scene saved in its own folder and format keeps every reference as it is. Otherwise a .glb takes
//! everything in, and a .gltf refers to what lies under its folder and embeds the rest.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::merge::MESHOPT;
use crate::level::json;
use crate::level::source::Source;
use crate::terminal;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub struct Resources {
    folder: PathBuf,
    is_glb: bool,
    binary: Vec<u8>,
    /// For each buffer so far, where it starts in `binary` if it went there.
    packed: Vec<Option<usize>>,
}

impl Resources {
    pub fn new(folder: PathBuf, is_glb: bool) -> Self {
        Self { folder, is_glb, binary: Vec::new(), packed: Vec::new() }
    }

    /// Mends the references of a file's JSON. Files come in the order in which they are merged.
    pub fn gather(&mut self, root: &mut Value, source: &Source, is_scene: bool) {
        let folder = source.file.as_deref().and_then(Path::parent);
        let same_format = source.file.as_deref().and_then(super::is_glb) == Some(self.is_glb);
        let stays = is_scene && same_format && folder == Some(&self.folder);
        for (buffer, data) in json::items_mut(root, &["buffers"]).iter_mut().zip(source.model.buffers()) {
            // A meshopt fallback has no data, and needs none.
            let is_settled = data.is_empty() || buffer["uri"].is_string() && (stays || self.point_at(buffer, folder));
            let data = json::index(&buffer["byteLength"]).and_then(|length| data.get(..length)).unwrap_or(data);
            let start = if is_settled { None } else { self.store(buffer, data, "application/octet-stream") };
            self.packed.push(start);
        }

        let mut images = json::take_items(root, &["images"]);
        for image in images.iter_mut().filter(|image| !stays && image["uri"].is_string()) {
            if self.point_at(image, folder) {
                continue;
            }
            // A missing image was only a warning when the file was opened, too.
            let uri = image["uri"].as_str().unwrap_or_default();
            let warn =
                |error: &Error| terminal::report("warning", &format!("the image {uri:.200} is not saved: {error}"));
            let Ok(data) = read(uri, folder).inspect_err(warn) else { continue };
            let mime = image::guess_format(&data).map_or("image/ktx2", |format| format.to_mime_type());
            if let Some(start) = self.store(image, &data, mime) {
                let buffer = json::push(root, &["buffers"], json!({ "byteLength": data.len() }));
                let view = json::push(root, &["bufferViews"], json!({ "buffer": buffer, "byteLength": data.len() }));
                (image["bufferView"], image["mimeType"]) = (view.into(), mime.into());
                self.packed.push(Some(start));
            }
        }
        json::set_items(root, &["images"], images);
    }

    /// Makes a buffer's or an image's URI hold from the new folder. Gives false if its data has to move in.
    fn point_at(&self, item: &mut Value, folder: Option<&Path>) -> bool {
        let uri = item["uri"].as_str().unwrap_or_default();
        if self.is_glb || uri.starts_with("data:") {
            return !self.is_glb;
        }
        let Ok(file) = locate(uri, folder) else { return false };
        let Some(below) = file.strip_prefix(&self.folder).ok().and_then(Path::to_str) else { return false };
        item["uri"] = utf8_percent_encode(below, ESCAPED).to_string().into();
        true
    }

    /// Puts data in a URI, or in the binary chunk, and then gives where it starts.
    fn store(&mut self, item: &mut Value, data: &[u8], mime: &str) -> Option<usize> {
        if !self.is_glb {
            item["uri"] = format!("data:{mime};base64,{}", BASE64_STANDARD.encode(data)).into();
            return None;
        }
        json::remove(item, &["uri"]);
        let start = self.binary.len().next_multiple_of(4);
        self.binary.resize(start, 0);
        self.binary.extend_from_slice(data);
        Some(start)
    }

    /// Joins the buffers that went into the binary chunk as buffer 0 of the merged JSON, and gives that chunk.
    pub fn finish(self, root: &mut Value) -> Vec<u8> {
        let Some(first) = self.packed.iter().position(Option::is_some) else { return self.binary };
        let old = json::take_items(root, &["buffers"]);
        let mut buffers = vec![old[first].clone()];
        buffers[0]["byteLength"] = self.binary.len().into();
        let mut places = Vec::new();
        for (buffer, start) in old.into_iter().zip(self.packed) {
            places.push(start.map_or((buffers.len(), 0), |start| (0, start)));
            buffers.extend(start.is_none().then_some(buffer));
        }
        json::set_items(root, &["buffers"], buffers);

        for view in json::items_mut(root, &["bufferViews"]) {
            for path in [&[][..], &["extensions", MESHOPT[0]], &["extensions", MESHOPT[1]]] {
                let Some(range) = json::find_mut(view, path) else { continue };
                let Some((buffer, start)) = json::index(&range["buffer"]).and_then(|old| places.get(old)) else {
                    continue;
                };
                range["buffer"] = (*buffer).into();
                if *start > 0 {
                    range["byteOffset"] = (start + json::index(&range["byteOffset"]).unwrap_or(0)).into();
                }
            }
        }
        self.binary
    }
}

/// The file that a URI names. Exporters write names with and without escapes, and with backslashes.
fn locate(uri: &str, folder: Option<&Path>) -> Result<PathBuf> {
    let (raw, folder) = (uri.trim_start_matches("file://").replace('\\', "/"), folder.context("it is in no folder")?);
    let decoded = percent_decode_str(&raw).decode_utf8_lossy().replace('\\', "/");
    let file = [decoded, raw].iter().find_map(|name| crate::paths::in_any_case(&folder.join(name)));
    Ok(file.context("there is no such file")?.canonicalize()?)
}

fn read(uri: &str, folder: Option<&Path>) -> Result<Vec<u8>> {
    match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        Some((_, text)) => Ok(BASE64_STANDARD.decode(text)?),
        None => Ok(std::fs::read(locate(uri, folder)?)?),
    }
}
