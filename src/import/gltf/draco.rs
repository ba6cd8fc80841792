//! `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointIndex};

use super::accessor::{Component, Elements};
use super::context::Import;
use super::json::Draco;
use crate::error::{Result, error};
use crate::import::workers::decoding;
use crate::limits::{MAX_MESH_TRIANGLES, MAX_MESH_VERTICES};

/// About what the decoder's tables take for each vertex or face.
const WORKING_BYTES: u64 = 64;

pub(super) struct DracoMesh(Mesh);

impl DracoMesh {
    pub(super) fn decode(import: &Import, draco: &Draco) -> Result<Self> {
        let (data, left) = (&import.view(draco.buffer_view)?.bytes, import.budget.left_to_decode());
        let limits = DecodeLimits::default()
            .with_max_points((left / WORKING_BYTES).min(MAX_MESH_VERTICES as u64))
            .with_max_faces((left / WORKING_BYTES).min(MAX_MESH_TRIANGLES as u64))
            .with_max_decoded_bytes(left);
        decoding(|| {
            let mut mesh = Mesh::new();
            match MeshDecoder::new().decode(&mut DecoderBuffer::new(data).with_limits(limits), &mut mesh) {
                Ok(()) => Ok(Self(mesh)),
                Err(cause) if cause.kind() == ErrorKind::LimitExceeded => {
                    Err(error!(Limit, "it is over the limit: {cause}"))
                }
                Err(cause) => Err(error!(InvalidData, "{cause}")),
            }
        })
        .map_err(|error| error.within("its Draco data cannot be decoded"))
    }

    pub(super) fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub(super) fn indices(&self) -> Vec<u32> {
        self.0.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// The attribute with this id, for each vertex.
    pub(super) fn elements(&self, id: usize, normalized: bool) -> Result<Elements<'static>> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| error!(InvalidData, "the Draco data has no attribute {id}"))?;
        let component = match attribute.data_type() {
            DataType::Int8 => Component::I8,
            DataType::Uint8 => Component::U8,
            DataType::Int16 => Component::I16,
            DataType::Uint16 => Component::U16,
            DataType::Uint32 => Component::U32,
            DataType::Float32 => Component::F32,
            other => return Err(error!(InvalidData, "Draco attribute {id} is of type {other:?}, which glTF lacks")),
        };
        let (count, width) = (self.vertex_count(), usize::from(attribute.num_components()));
        let (size, stride) = (width * component.size(), attribute.byte_stride() as usize);
        let mut bytes = Vec::new();
        for point in 0..count as u32 {
            let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
            let value = attribute.buffer().data().get(start..start.saturating_add(size));
            bytes.extend_from_slice(value.ok_or_else(|| error!(InvalidData, "Draco attribute {id} is truncated"))?);
        }
        let normalized = normalized || attribute.normalized();
        Ok(Elements { bytes: bytes.into(), count, stride: size, width, component, normalized })
    }
}
