//! Buffers and images, which must still be found from where the level is saved.
//!
//! A scene saved in its own folder and format keeps its references. Otherwise a .glb takes everything in, and a
//! .gltf refers to what lies under its folder. What is gone or has changed is written as it was loaded.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use fra::uri;
use serde_json::{Value, json};

use super::lists::{BUFFERS, IMAGES, RANGES, VIEWS, range_of};
use super::merge::{Data, Document};
use super::trim::ranges;
use crate::level::json;
use crate::paths::{is_glb, uri_from};

/// Where a level is saved, and as what.
pub struct Target<'a> {
    pub folder: &'a Path,
    pub is_glb: bool,
    finder: uri::Finder,
}

impl<'a> Target<'a> {
    /// None for a name that ends in neither .gltf nor .glb.
    pub fn of(file: &'a Path) -> Option<Self> {
        Some(Self { folder: file.parent()?, is_glb: is_glb(file)?, finder: uri::Finder::default() })
    }

    /// Whether the data is the scene's own, and the scene stays in its folder and format.
    fn is_home_of(&self, data: &Data) -> bool {
        let format = data.source.file.as_deref().and_then(is_glb);
        !data.is_added && format == Some(self.is_glb) && data.source.folder() == Some(self.folder)
    }

    /// How the saved file is to name the data's own file, if at all.
    pub fn uri_of(&self, data: &Data) -> Option<String> {
        let written = data.stored.uri.as_ref()?;
        if self.is_home_of(data) {
            return Some(written.clone());
        }
        let file = self.finder.locate(written, data.source.folder().filter(|_| !self.is_glb)?).ok()?;
        Some(uri_from(Some(self.folder), file.to_str().filter(|_| file.starts_with(self.folder))?))
    }
}

struct Writer<'a> {
    target: &'a Target<'a>,
    binary: Vec<u8>,
    losses: &'a mut Vec<String>,
}

/// A part of a buffer that was kept, and its new offset.
type Kept = (Range<usize>, usize);

/// Where the bytes of a buffer went.
struct Moved {
    /// Where they start in the binary chunk, if they went there.
    start: Option<usize>,
    /// None if the buffer is whole.
    parts: Option<Vec<Kept>>,
}

impl Document<'_> {
    /// Gives each buffer and image its place, and returns the binary chunk of a .glb.
    pub fn store(&mut self, target: &Target) -> Vec<u8> {
        let mut writer = Writer { target, binary: Vec::new(), losses: &mut self.losses };
        let mut used = vec![Vec::new(); self.buffers.len()];
        for (buffer, range) in json::items(&self.root["bufferViews"]).iter().flat_map(ranges) {
            used.get_mut(buffer).into_iter().for_each(|used| used.push(range.clone()));
        }
        let buffers = json::items_mut(&mut self.root, BUFFERS).iter_mut().zip(&self.buffers).zip(used);
        let mut moved: Vec<_> = buffers.map(|((buffer, data), used)| writer.buffer(buffer, data, used)).collect();

        for (index, data) in self.images.iter().enumerate() {
            if let Some((start, length)) = writer.image(&mut self.root["images"][index], data) {
                let buffer = json::push(&mut self.root, BUFFERS, json!({ "byteLength": length }));
                let view = json::push(&mut self.root, VIEWS, json!({ "buffer": buffer, "byteLength": length }));
                let image = &mut json::items_mut(&mut self.root, IMAGES)[index];
                image["bufferView"] = view.into();
                moved.push(Moved { start: Some(start), parts: None });
            }
        }
        point_views(&mut self.root, &moved, writer.binary.len());
        writer.binary
    }
}

impl Writer<'_> {
    fn buffer(&mut self, buffer: &mut Value, data: &Data, used: Vec<Range<usize>>) -> Moved {
        let Some(bytes) = data.bytes.filter(|bytes| !self.refer(buffer, data, |file| holds(file, bytes, false))) else {
            return Moved { start: None, parts: None };
        };
        let (bytes, parts) = match data.stored.has_gaps {
            true => compacted(bytes, used),
            false if self.keeps_data_uri(buffer, data) => return Moved { start: None, parts: None },
            false => (bytes.into(), None),
        };
        buffer["byteLength"] = bytes.len().into();
        Moved { start: self.embed(buffer, &bytes, "application/octet-stream"), parts }
    }

    /// Gives the image's place and length in the binary chunk, if it went there.
    fn image(&mut self, image: &mut Value, data: &Data) -> Option<(usize, usize)> {
        let is_home = self.target.is_home_of(data);
        // One of the scene's own that has been repainted is meant to show.
        let will_do = |file: &Path| is_home && file.is_file() || data.bytes.is_none_or(|it| holds(file, it, true));
        if self.refer(image, data, will_do) || self.keeps_data_uri(image, data) {
            return None;
        }
        let Some(bytes) = data.bytes else {
            if let Some(uri) = data.stored.uri.as_ref().filter(|_| !is_home) {
                self.losses.push(format!("the image {uri:.200} of {} could not be read", data.source.name()));
            }
            return None;
        };
        let known = image::guess_format(bytes).ok().map(|format| format.to_mime_type());
        let known = known.or(bytes.starts_with(b"\xabKTX 20").then_some("image/ktx2"));
        let mime = known.or(image["mimeType"].as_str()).unwrap_or("application/octet-stream").to_owned();
        let start = self.embed(image, bytes, &mime)?;
        image["mimeType"] = mime.into();
        Some((start, bytes.len()))
    }

    /// Makes an item name its own file, if it should and that file `will_do`.
    fn refer(&mut self, item: &mut Value, data: &Data, will_do: impl Fn(&Path) -> bool) -> bool {
        let Some(uri) = self.target.uri_of(data) else { return false };
        let is_sound = self.target.finder.locate(&uri, self.target.folder).is_ok_and(|file| will_do(&file));
        if is_sound {
            item["uri"] = uri.into();
        } else if data.bytes.is_some() {
            self.losses.push(format!("{uri:.200} is gone or has changed, so the level now holds what was loaded"));
        }
        is_sound
    }

    fn keeps_data_uri(&self, item: &Value, data: &Data) -> bool {
        item["uri"].as_str().is_some_and(uri::is_data) && (!self.target.is_glb || self.target.is_home_of(data))
    }

    /// Puts bytes in a URI, or in the binary chunk, and then gives where they start.
    fn embed(&mut self, item: &mut Value, bytes: &[u8], mime: &str) -> Option<usize> {
        if !self.target.is_glb {
            item["uri"] = format!("data:{mime};base64,{}", BASE64_STANDARD.encode(bytes)).into();
            return None;
        }
        json::remove(item, &["uri"]);
        let start = self.binary.len().next_multiple_of(4);
        self.binary.resize(start, 0);
        self.binary.extend_from_slice(bytes);
        Some(start)
    }
}

/// Whether a file starts with these bytes, or has `only` them.
fn holds(path: &Path, bytes: &[u8], only: bool) -> bool {
    let fits = path.metadata().is_ok_and(|file| file.is_file() && (!only || file.len() == bytes.len() as u64));
    let mut read = vec![0; bytes.len().min(1 << 20)];
    fits && File::open(path).is_ok_and(|mut file| {
        bytes.chunks(1 << 20).all(|chunk| {
            let read = &mut read[..chunk.len()];
            file.read_exact(read).is_ok() && read == chunk
        })
    })
}

/// The parts of a buffer that are `used`, each aligned as it was.
fn compacted(bytes: &[u8], mut used: Vec<Range<usize>>) -> (Cow<'_, [u8]>, Option<Vec<Kept>>) {
    used.retain(|range| range.end <= bytes.len());
    used.sort_unstable_by_key(|range| range.start);
    used.dedup_by(|next, run| {
        let joins = next.start <= run.end;
        run.end = if joins { run.end.max(next.end) } else { run.end };
        joins
    });
    let (mut kept, mut parts) = (Vec::new(), Vec::new());
    for range in used {
        kept.resize(kept.len() + (range.start - kept.len()) % 4, 0);
        parts.push((range.clone(), kept.len()));
        kept.extend_from_slice(&bytes[range]);
    }
    // glTF has no empty buffers.
    kept.resize(kept.len().max(1), 0);
    (kept.into(), Some(parts))
}

/// Joins the buffers that went into the binary chunk as buffer 0, and makes every view follow its bytes.
fn point_views(root: &mut Value, moved: &[Moved], binary_length: usize) {
    let mut numbers: Vec<_> = (0..moved.len()).collect();
    if let Some(first) = moved.iter().position(|moved| moved.start.is_some()) {
        let old = json::take_items(root, BUFFERS);
        let mut buffers = vec![old[first].clone()];
        buffers[0]["byteLength"] = binary_length.into();
        for ((buffer, moved), number) in old.into_iter().zip(moved).zip(&mut numbers) {
            *number = moved.start.map_or(buffers.len(), |_| 0);
            buffers.extend(moved.start.is_none().then_some(buffer));
        }
        json::set_items(root, BUFFERS, buffers);
    }
    for view in json::items_mut(root, VIEWS) {
        for path in RANGES {
            let Some(place) = json::find_mut(view, path) else { continue };
            let Some((buffer, range)) = range_of(place).filter(|(buffer, _)| *buffer < moved.len()) else { continue };
            let Moved { start, parts } = &moved[buffer];
            let part = parts.as_ref().and_then(|it| it[..it.partition_point(|it| it.0.start <= range.start)].last());
            let offset = start.unwrap_or(0) + part.map_or(range.start, |(old, new)| new + range.start - old.start);
            place["buffer"] = numbers[buffer].into();
            if offset != range.start {
                place["byteOffset"] = offset.into();
            }
        }
    }
}
