//! Buffers, and the views into them.

use ::gltf::json::validation::USize64;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::budget::Budget;
use super::faults::is_fatal;
use super::files::Files;
use super::json::{Buffer, BufferView, Document, MeshoptView};
use super::meshopt;
use crate::error::{Result, ensure, error};
use crate::import::model::storage::Bytes;
use crate::import::model::warnings::Warnings;
use crate::import::workers;

/// A buffer view, decompressed.
pub(super) struct View {
    pub bytes: Bytes,
    /// 0 where elements follow each other directly.
    pub stride: usize,
}

/// The bytes of a buffer that a view stores its data in.
struct Stored {
    buffer: usize,
    offset: usize,
    len: usize,
    packing: Option<MeshoptView>,
}

impl Stored {
    fn of(view: &BufferView) -> Self {
        let packing = view.extensions.as_ref().and_then(|extensions| meshopt_of(&extensions.others));
        match packing.and_then(|packing| MeshoptView::deserialize(packing).ok()) {
            Some(it) => Self { buffer: it.buffer, offset: it.byte_offset, len: it.byte_length, packing: Some(it) },
            None => Self {
                buffer: view.buffer.value(),
                offset: view.byte_offset.map_or(0, size),
                len: size(view.byte_length),
                packing: None,
            },
        }
    }

    fn bytes(&self, buffers: &[Bytes]) -> Result<Bytes> {
        let Self { buffer, offset, len, .. } = *self;
        buffers[buffer].part(offset, len).ok_or_else(|| {
            error!(
                InvalidData,
                "{len} bytes from {offset} are out of range: buffer {buffer} has {}",
                buffers[buffer].len()
            )
        })
    }
}

pub(super) fn size(USize64(size): USize64) -> usize {
    usize::try_from(size).unwrap_or(usize::MAX)
}

/// The two extensions differ only in what the data may hold.
fn meshopt_of(extensions: &Map<String, Value>) -> Option<&Value> {
    extensions.get("KHR_meshopt_compression").or(extensions.get("EXT_meshopt_compression"))
}

/// Data that is missing or cut short refuses the model: the file itself may be sound, and a copy that was saved
/// without that data would not be.
pub(super) fn load(
    document: &Document,
    binary: Option<&Bytes>,
    files: &Files,
    warnings: &Warnings,
) -> Result<Vec<Bytes>> {
    let mut reaches = vec![0; document.buffers.len()];
    for stored in document.buffer_views.iter().filter_map(|view| view.get().map(Stored::of)) {
        reaches[stored.buffer] = stored.offset.saturating_add(stored.len).max(reaches[stored.buffer]);
    }
    let load = |(index, (buffer, reach)): (usize, (&Buffer, usize))| {
        let meshopt = buffer.extensions.as_ref().and_then(|extensions| meshopt_of(&extensions.others));
        match read(buffer, reach, binary.filter(|_| index == 0), files) {
            // Only readers without the decoder need it.
            bytes if meshopt.is_some_and(|meshopt| meshopt["fallback"] == true) => Ok(bytes.unwrap_or_default()),
            Ok(bytes) => {
                let (has, stated) = (bytes.len(), size(buffer.byte_length));
                if has != stated {
                    warnings.add(format_args!("buffer {index}: byteLength is {stated}, and its data has {has} bytes"));
                }
                Ok(bytes)
            }
            Err(error) if reach == 0 && !is_fatal(&error) => {
                warnings.add(format_args!("buffer {index}: {error}; no view uses it"));
                Ok(Bytes::default())
            }
            Err(error) => Err(error.within(format_args!("buffer {index}"))),
        }
    };
    document.buffers.iter().zip(reaches).enumerate().map(load).collect()
}

/// A stated length that is wrong does no harm while the data goes as far as the views `reach`.
fn read(buffer: &Buffer, reach: usize, binary: Option<&Bytes>, files: &Files) -> Result<Bytes> {
    let len = size(buffer.byte_length);
    let (bytes, source) = match (buffer.uri.as_deref().filter(|uri| !uri.is_empty()), binary) {
        (Some(uri), _) => (files.read(uri)?, format!("\"{}\"", super::files::short_uri(uri))),
        (None, Some(binary)) => (binary.clone(), "the binary chunk".to_owned()),
        (None, None) if len == 0 => return Ok(Bytes::default()),
        (None, None) => {
            return Err(error!(InvalidData, "its data is missing: it has neither a URI nor a binary chunk"));
        }
    };
    let has = bytes.len();
    ensure!(has >= len.min(reach), InvalidData, "{source} is truncated: it has {has} of {len} bytes");
    Ok(bytes.part(0, len.max(reach).min(has)).unwrap_or_default())
}

/// A faulty view keeps its error for whatever reads it.
pub(super) fn views(
    document: &Document,
    buffers: &[Bytes],
    budget: &Budget,
    threads: usize,
) -> Result<Vec<Result<View>>> {
    let within = |index: usize| move |error: crate::Error| error.within(format_args!("buffer view {index}"));
    let (mut views, mut compressed) = (Vec::with_capacity(document.buffer_views.len()), Vec::new());
    for (index, view) in document.buffer_views.iter().enumerate() {
        let opened = view.sound().and_then(|view| {
            let stored = Stored::of(view);
            let bytes = stored.bytes(buffers)?;
            if let Some(packing) = stored.packing {
                budget.spend("decompressing it", packing.count.saturating_mul(packing.byte_stride))?;
                compressed.push((index, packing, bytes.clone()));
            }
            Ok(View { bytes, stride: view.byte_stride.map_or(0, |stride| stride.0) })
        });
        match opened.map_err(within(index)) {
            Err(error) if is_fatal(&error) => return Err(error),
            view => views.push(view),
        }
    }

    let decoded = workers::Crew::new(threads)
        .try_map(&compressed, &|_| (), |(_, packing, bytes)| Ok(meshopt::decode(packing, bytes)))?;
    for ((index, ..), bytes) in compressed.iter().zip(decoded) {
        let stride = views[*index].as_ref().map_or(0, |view| view.stride);
        views[*index] = bytes.map(|bytes| View { bytes: bytes.into(), stride }).map_err(within(*index));
    }
    Ok(views)
}
