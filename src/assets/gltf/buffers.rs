//! Buffers, and the views into them.

use super::budget::Budget;
use super::files::Files;
use super::json::{Buffer, BufferView, Count, Document, Index};
use super::meshopt;
use crate::assets::model::storage::Bytes;
use crate::assets::model::workers;
use crate::error::{Result, error};

/// A buffer view, decompressed.
pub(super) struct View {
    pub bytes: Bytes,
    /// 0 where elements follow each other directly.
    pub stride: usize,
}

pub(super) fn load(document: &Document, binary: Option<&Bytes>, files: &Files) -> Result<Vec<Bytes>> {
    let load = |(index, buffer): (usize, &Buffer)| {
        let bytes = read(buffer, binary.filter(|_| index == 0), files);
        match buffer.extensions.meshopt() {
            // Only readers without the decoder need it.
            Some(meshopt) if meshopt.fallback => Ok(bytes.unwrap_or_default()),
            _ => bytes.map_err(|error| error.within(format_args!("buffer {index}"))),
        }
    };
    document.buffers.iter().enumerate().map(load).collect()
}

fn read(buffer: &Buffer, binary: Option<&Bytes>, files: &Files) -> Result<Bytes> {
    let Count(len) = buffer.byte_length;
    let (bytes, source) = match (buffer.uri.as_deref().filter(|uri| !uri.is_empty()), binary) {
        (Some(uri), _) => (files.read(uri)?, format!("\"{}\"", super::files::short_uri(uri))),
        (None, Some(binary)) => (binary.clone(), "the binary chunk".to_owned()),
        (None, None) if len == 0 => return Ok(Bytes::default()),
        (None, None) => {
            return Err(error!(InvalidData, "its data is missing: it has neither a URI nor a binary chunk"));
        }
    };
    bytes
        .part(0, len)
        .ok_or_else(|| error!(InvalidData, "{source} is truncated: it has {} of {len} bytes", bytes.len()))
}

pub(super) fn views(document: &Document, buffers: &[Bytes], budget: &Budget, threads: usize) -> Result<Vec<View>> {
    let within = |index: usize| move |error: crate::Error| error.within(format_args!("buffer view {index}"));
    let mut compressed = Vec::new();
    let mut open = |index: usize, view: &BufferView| {
        let Some(packing) = view.extensions.meshopt() else {
            let bytes = part(buffers, view.buffer, view.byte_offset, view.byte_length)?;
            return Ok(View { bytes, stride: view.byte_stride.0 });
        };
        budget.spend("decompressing it", packing.count.0.saturating_mul(packing.byte_stride.0))?;
        compressed.push((index, part(buffers, packing.buffer, packing.byte_offset, packing.byte_length)?));
        Ok(View { bytes: Bytes::default(), stride: view.byte_stride.0 })
    };
    let views = document.buffer_views.iter().enumerate().map(|(index, view)| open(index, view).map_err(within(index)));
    let mut views = views.collect::<Result<Vec<_>>>()?;

    let decoded = workers::map(threads, &compressed, &|_| (), |(index, bytes)| {
        let packing = document.buffer_views[*index].extensions.meshopt().expect("it was listed for having one");
        meshopt::decode(packing, bytes).map_err(within(*index))
    })?;
    for ((index, _), bytes) in compressed.iter().zip(decoded) {
        views[*index].bytes = bytes.into();
    }
    Ok(views)
}

fn part(buffers: &[Bytes], buffer: Index, Count(offset): Count, Count(len): Count) -> Result<Bytes> {
    let bytes = buffer.of("buffer", buffers)?;
    bytes.part(offset, len).ok_or_else(|| {
        error!(InvalidData, "{len} bytes from {offset} are out of range: buffer {} has {}", buffer.0, bytes.len())
    })
}
