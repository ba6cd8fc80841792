//! Reads accessors of any component type and stride, sparse ones too.

use std::borrow::Cow;
use std::ops::RangeInclusive;

pub(super) use ::gltf::json::accessor::ComponentType as Component;
use ::gltf::json::accessor::Type as Shape;
use ::gltf::json::accessor::sparse::Sparse;
use ::gltf::json::validation::Checked;

use super::buffers::size;
use super::context::Import;
use super::json::Accessor;
use crate::error::{Result, ensure, error};
use crate::limits::MAX_ACCESSOR_COUNT;

/// The elements of an accessor. `bytes` holds all `count` of them.
pub(super) struct Elements<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub count: usize,
    pub stride: usize,
    /// Components in each.
    pub width: usize,
    pub component: Component,
    pub normalized: bool,
}

impl Elements<'_> {
    pub(super) fn expect_width(self, widths: RangeInclusive<usize>) -> Result<Self> {
        let (width, wanted) = (self.width, widths.end());
        ensure!(widths.contains(&width), InvalidData, "its elements have {width} components, and need {wanted}");
        Ok(self)
    }

    /// The picked elements as floats. A component that they lack is 1, as a colour's alpha is.
    pub(super) fn pick<const N: usize>(&self, picks: impl Iterator<Item = usize>) -> Vec<[f32; N]> {
        let (floor, scale) = match (self.normalized, self.component) {
            (true, Component::I8) => (-1.0, 127.0),
            (true, Component::U8) => (0.0, 255.0),
            (true, Component::I16) => (-1.0, 32767.0),
            (true, Component::U16) => (0.0, 65535.0),
            _ => (f32::MIN, 1.0),
        };
        let scaled = |value: f32| (value / scale).max(floor);
        match self.component {
            Component::I8 => self.gather(picks, 1.0, |bytes| scaled(i8::from_le_bytes(bytes).into())),
            Component::U8 => self.gather(picks, 1.0, |bytes| scaled(u8::from_le_bytes(bytes).into())),
            Component::I16 => self.gather(picks, 1.0, |bytes| scaled(i16::from_le_bytes(bytes).into())),
            Component::U16 => self.gather(picks, 1.0, |bytes| scaled(u16::from_le_bytes(bytes).into())),
            Component::U32 => self.gather(picks, 1.0, |bytes| u32::from_le_bytes(bytes) as f32),
            Component::F32 => self.gather(picks, 1.0, f32::from_le_bytes),
        }
    }

    pub(super) fn all<const N: usize>(&self) -> Vec<[f32; N]> {
        self.pick(0..self.count)
    }

    pub(super) fn indices(&self) -> Result<Vec<u32>> {
        let all = 0..self.count;
        let indices: Vec<[u32; 1]> = match self.component {
            Component::U8 => self.gather(all, 0, |bytes| u8::from_le_bytes(bytes).into()),
            Component::U16 => self.gather(all, 0, |bytes| u16::from_le_bytes(bytes).into()),
            Component::U32 => self.gather(all, 0, u32::from_le_bytes),
            _ => return Err(error!(InvalidData, "indices must be unsigned integers")),
        };
        Ok(indices.into_flattened())
    }

    fn gather<T: Copy, const N: usize, const SIZE: usize>(
        &self,
        picks: impl Iterator<Item = usize>,
        missing: T,
        convert: impl Fn([u8; SIZE]) -> T,
    ) -> Vec<[T; N]> {
        let (bytes, len) = (&*self.bytes, self.width * SIZE);
        let element = |index: usize| {
            let components = bytes[index * self.stride..][..len].as_chunks::<SIZE>().0;
            std::array::from_fn(|at| components.get(at).map_or(missing, |component| convert(*component)))
        };
        picks.map(element).collect()
    }
}

impl Import<'_> {
    /// An accessor whose elements have one of these numbers of components.
    pub(super) fn elements(&self, index: usize, widths: RangeInclusive<usize>) -> Result<Elements<'_>> {
        let accessor = self.accessor(index)?;
        self.open(accessor)
            .and_then(|elements| elements.expect_width(widths))
            .map_err(|error| error.within(format_args!("accessor {index}")))
    }

    /// An accessor whose count is within the limit.
    pub(super) fn accessor(&self, index: usize) -> Result<&Accessor> {
        let accessor = self.document.accessors[index].get();
        let accessor = accessor.ok_or_else(|| error!(InvalidData, "accessor {index} is faulty"))?;
        let count = size(accessor.count);
        let fits = count <= MAX_ACCESSOR_COUNT;
        ensure!(fits, Limit, "accessor {index} has {count} elements, over the limit of {MAX_ACCESSOR_COUNT}");
        Ok(accessor)
    }

    /// The number of elements that an accessor states.
    pub(super) fn count(&self, index: usize) -> Result<usize> {
        self.accessor(index).map(|accessor| size(accessor.count))
    }

    /// All the elements of an accessor, which must be finite.
    pub(super) fn finite<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>> {
        let elements = self.elements(index, N..=N)?;
        self.budget.spend("its data", elements.count * N * 4)?;
        let values = elements.all();
        ensure!(all_finite(&values), InvalidData, "accessor {index} has a number that is NaN or infinite");
        Ok(values)
    }

    fn open(&self, accessor: &Accessor) -> Result<Elements<'_>> {
        let width = match valid(accessor.type_)? {
            Shape::Scalar => 1,
            Shape::Vec2 => 2,
            Shape::Vec3 => 3,
            Shape::Vec4 => 4,
            Shape::Mat4 => 16,
            Shape::Mat2 | Shape::Mat3 => {
                return Err(error!(InvalidData, "it holds small matrices, which fit nothing here"));
            }
        };
        let (component, count) = (valid(accessor.component_type)?.0, size(accessor.count));
        let offset = accessor.byte_offset.map_or(0, size);
        let stored = accessor.buffer_view.map(|view| self.stored(view.value(), offset, count, width, component));
        let elements = match (stored.transpose()?, &accessor.sparse) {
            (Some(stored), None) => stored,
            (stored, sparse) => {
                let size = width * component.size();
                self.budget.spend("its data", count * size)?;
                let mut bytes = vec![0; count * size];
                if let Some(stored) = stored {
                    let sources = stored.bytes.chunks(stored.stride);
                    bytes
                        .chunks_mut(size)
                        .zip(sources)
                        .for_each(|(element, source)| element.copy_from_slice(&source[..size]));
                }
                if let Some(sparse) = sparse {
                    self.substitute(sparse, width, component, &mut bytes).map_err(|error| error.within("sparse"))?;
                }
                Elements { bytes: bytes.into(), count, stride: size, width, component, normalized: false }
            }
        };
        Ok(Elements { normalized: accessor.normalized, ..elements })
    }

    fn stored(
        &self,
        index: usize,
        offset: usize,
        count: usize,
        width: usize,
        component: Component,
    ) -> Result<Elements<'_>> {
        let (view, size) = (self.view(index)?, width * component.size());
        let stride = if view.stride == 0 { size } else { view.stride };
        ensure!(stride >= size, InvalidData, "its elements of {size} bytes overlap at a stride of {stride}");
        let len = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let Some(bytes) = view.bytes.get(offset..offset.saturating_add(len)) else {
            let has = view.bytes.len();
            return Err(error!(
                InvalidData,
                "{len} bytes from {offset} are out of range: buffer view {index} has {has}"
            ));
        };
        Ok(Elements { bytes: bytes.into(), count, stride, width, component, normalized: false })
    }

    fn substitute(&self, sparse: &Sparse, width: usize, component: Component, bytes: &mut [u8]) -> Result<()> {
        let (count, indices, values) = (size(sparse.count), &sparse.indices, &sparse.values);
        let (index_offset, value_offset) = (size(indices.byte_offset), size(values.byte_offset));
        let size = width * component.size();
        let total = bytes.len() / size;
        ensure!(count <= total, InvalidData, "it replaces {count} of only {total} elements");
        let indices =
            self.stored(indices.buffer_view.value(), index_offset, count, 1, valid(indices.component_type)?.0)?;
        let values = self.stored(values.buffer_view.value(), value_offset, count, width, component)?;
        for (index, value) in indices.indices()?.into_iter().zip(values.bytes.chunks(values.stride)) {
            ensure!((index as usize) < total, InvalidData, "index {index} is out of range: there are {total} elements");
            bytes[index as usize * size..][..size].copy_from_slice(&value[..size]);
        }
        Ok(())
    }
}

fn valid<T>(code: Checked<T>) -> Result<T> {
    match code {
        Checked::Valid(code) => Ok(code),
        Checked::Invalid => Err(error!(InvalidData, "its type is not one of glTF's")),
    }
}

pub(super) fn all_finite<const N: usize>(values: &[[f32; N]]) -> bool {
    // No early exit, so that it is done with SIMD.
    values.as_flattened().iter().fold(true, |all, value| all & value.is_finite())
}
