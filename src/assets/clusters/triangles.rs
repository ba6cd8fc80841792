//! The triangles of all levels. Those of a large mesh stay compressed until they go to the device.

use std::borrow::Cow;
use std::ops::Range;

use crate::import::workers::Crew;

pub(super) const CHUNK_TRIANGLES: usize = 1 << 15;

pub(crate) enum Triangles {
    Plain(Vec<[u32; 3]>),
    /// Every chunk has been found to decode.
    Packed {
        count: usize,
        chunks: Vec<Vec<u8>>,
    },
}

impl Triangles {
    /// The codec keeps the triangles' order and winding.
    pub(super) fn packed(self, vertex_count: usize, crew: &Crew) -> Self {
        let Self::Plain(triangles) = self else { return self };
        let pack = |chunk: &[[u32; 3]]| {
            let mut bytes = meshopt::encode_index_buffer(chunk.as_flattened(), vertex_count).expect("it never fails");
            bytes.shrink_to_fit();
            bytes
        };
        Self::Packed { count: triangles.len(), chunks: crew.map(triangles.chunks(CHUNK_TRIANGLES), pack) }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Plain(triangles) => triangles.len(),
            Self::Packed { count, .. } => *count,
        }
    }

    /// The first triangle of each chunk.
    pub fn chunk_starts(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.count()).step_by(CHUNK_TRIANGLES)
    }

    pub(super) fn try_chunk(&self, start: usize) -> Option<Cow<'_, [[u32; 3]]>> {
        let len = CHUNK_TRIANGLES.min(self.count() - start);
        match self {
            Self::Plain(triangles) => Some(triangles[start..][..len].into()),
            Self::Packed { chunks, .. } => {
                let indices =
                    meshopt::decode_index_buffer::<u32>(chunks.get(start / CHUNK_TRIANGLES)?, 3 * len).ok()?;
                Some(bytemuck::cast_vec(indices).into())
            }
        }
    }

    pub fn chunk(&self, start: usize) -> Cow<'_, [[u32; 3]]> {
        self.try_chunk(start).expect("it has been found to decode")
    }

    pub fn range(&self, range: Range<usize>) -> Vec<[u32; 3]> {
        let mut triangles = Vec::with_capacity(range.len());
        for start in self.chunk_starts().take_while(|start| *start < range.end).skip(range.start / CHUNK_TRIANGLES) {
            let chunk = self.chunk(start);
            triangles.extend_from_slice(&chunk[range.start.saturating_sub(start)..chunk.len().min(range.end - start)]);
        }
        triangles
    }
}
