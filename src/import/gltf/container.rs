//! Finds the JSON and the binary chunk of a .gltf or .glb file.

use ::gltf::binary::{Error as GlbError, Glb};

use crate::error::{Result, error};
use crate::import::model::storage::Bytes;

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

pub(super) struct Container {
    pub json: Bytes,
    pub binary: Option<Bytes>,
}

impl Container {
    pub(super) fn open(file: &Bytes) -> Result<Self> {
        if !file.starts_with(b"glTF") {
            return Ok(Self { json: file.clone(), binary: None });
        }
        // The crate subtracts the header's size from this unchecked.
        let Some(length) = word(file, 8).filter(|length| *length >= HEADER) else {
            return Err(error!(InvalidData, "the file is truncated within its header"));
        };
        match Glb::from_slice(file) {
            Ok(Glb { json, bin, .. }) => Ok(Self {
                json: file.part(HEADER + CHUNK_HEADER, json.len()).unwrap_or_default(),
                binary: bin.and_then(|bin| file.part(HEADER + 2 * CHUNK_HEADER + json.len(), bin.len())),
            }),
            Err(::gltf::Error::Binary(GlbError::Version(version))) => {
                Err(error!(Unsupported, "it is a .glb of version {version}, and Fra reads version 2"))
            }
            Err(::gltf::Error::Binary(GlbError::Length { .. })) => {
                Err(error!(InvalidData, "the file is truncated: it has {} of its {length} bytes", file.len()))
            }
            Err(_) => Self::among_other_chunks(file, length),
        }
    }

    /// glTF says to ignore chunks of other types. The crate does so, and ignores stray bytes, only after a binary chunk.
    fn among_other_chunks(file: &Bytes, length: usize) -> Result<Self> {
        let (mut json, mut binary, mut offset) = (None, None, HEADER);
        while offset + CHUNK_HEADER <= length {
            let len = word(file, offset).unwrap_or_default();
            let Some(chunk) = file.part(offset + CHUNK_HEADER, len) else {
                return Err(error!(InvalidData, "the file is truncated within a chunk of {len} bytes"));
            };
            match &file[offset + 4..offset + CHUNK_HEADER] {
                b"JSON" => _ = json.get_or_insert(chunk),
                b"BIN\0" => _ = binary.get_or_insert(chunk),
                _ => {}
            }
            offset += CHUNK_HEADER + len;
        }
        Ok(Self { json: json.ok_or_else(|| error!(InvalidData, "the .glb has no JSON chunk"))?, binary })
    }
}

fn word(file: &[u8], offset: usize) -> Option<usize> {
    file.get(offset..)?.first_chunk().map(|bytes| u32::from_le_bytes(*bytes) as usize)
}
