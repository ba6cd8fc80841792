//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::json::{MeshoptFilter, MeshoptMode, MeshoptView};
use crate::error::{Result, ensure, error};

/// The decoder aborts on a stride or a count that its format forbids, so they are checked first.
pub(super) fn decode(view: &MeshoptView, data: &[u8]) -> Result<Vec<u8>> {
    let (count, stride, mode) = (view.count, view.byte_stride, view.mode);
    let broken = |_| error!(InvalidData, "its meshopt data is corrupt or truncated");
    // The codecs spend at least two bits on 256 bytes, and the decoder allocates before it looks.
    ensure!(count * stride / 1024 <= data.len(), InvalidData, "its meshopt data is corrupt or truncated");
    match (mode, stride) {
        (MeshoptMode::Triangles, 2 | 4) => {
            ensure!(count.is_multiple_of(3), InvalidData, "its {count} meshopt indices are not whole triangles");
            match stride {
                2 => meshopt::decode_index_buffer::<u16>(data, count).map(bytes),
                _ => meshopt::decode_index_buffer::<u32>(data, count).map(bytes),
            }
            .map_err(broken)
        }
        (MeshoptMode::Indices, 2) => meshopt::decode_index_sequence::<u16>(data, count).map(bytes).map_err(broken),
        (MeshoptMode::Indices, 4) => meshopt::decode_index_sequence::<u32>(data, count).map(bytes).map_err(broken),
        (MeshoptMode::Attributes, 4..=256) if stride.is_multiple_of(4) => {
            let mut words = VERTEX_DECODERS[stride / 4 - 1](data, count).map_err(broken)?;
            unfilter(view.filter.unwrap_or(MeshoptFilter::None), stride, &mut words)?;
            Ok(bytes(words))
        }
        _ => Err(error!(InvalidData, "meshopt's mode {mode:?} cannot have a stride of {stride}")),
    }
}

fn bytes<T: Pod>(values: Vec<T>) -> Vec<u8> {
    cast_slice(&values).to_vec()
}

fn unfilter(filter: MeshoptFilter, stride: usize, words: &mut [u32]) -> Result<()> {
    match (filter, stride) {
        (MeshoptFilter::None, _) => {}
        (MeshoptFilter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        (MeshoptFilter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        (MeshoptFilter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        (MeshoptFilter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        (MeshoptFilter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        (MeshoptFilter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return Err(error!(InvalidData, "meshopt's filter {filter:?} cannot have a stride of {stride}")),
    }
    Ok(())
}

/// The crate takes a vertex's size from its type, so there is a type for each stride.
#[derive(Clone)]
#[repr(transparent)]
struct Vertex<const WORDS: usize>([u32; WORDS]);

impl<const WORDS: usize> Default for Vertex<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

fn decode_vertices<const WORDS: usize>(data: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
    let vertices = meshopt::decode_vertex_buffer::<Vertex<WORDS>>(data, count)?;
    Ok(vertices.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>().into_flattened())
}

macro_rules! vertex_decoders {
    ($($words:literal)+) => { [$(decode_vertices::<$words>),+] };
}

type VertexDecoder = fn(&[u8], usize) -> meshopt::Result<Vec<u32>>;

const VERTEX_DECODERS: [VertexDecoder; 64] = vertex_decoders!(
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
    33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
);
