//! Acceleration structures: building them in batches, refitting and compacting.

use std::sync::Arc;

use ash::{khr, vk};

use super::device::Device;
use super::{Address, Buffer, Commands, Doing, Gpu, Memory};
use crate::error::{Result, ensure};

/// A batch ends at either of these, which bounds the scratch memory.
const BATCH_BUILDS: usize = 128;
const BATCH_SCRATCH_BYTES: usize = 64 << 20;

/// What a structure is built from.
#[derive(Clone, Copy)]
pub(crate) enum Contents {
    Triangles {
        positions: Address,
        vertex_count: u32,
        indices: Address,
        count: u32,
        /// Whether hits skip the any-hit shader.
        opaque: bool,
        /// Whether it can be refitted. If not, it can be compacted.
        deforms: bool,
    },
    /// `VkAccelerationStructureInstanceKHR` records.
    Instances { records: Address, count: u32, refits: bool },
}

impl Contents {
    fn count(&self) -> u32 {
        let (Self::Triangles { count, .. } | Self::Instances { count, .. }) = *self;
        count
    }

    fn geometry(&self) -> vk::AccelerationStructureGeometryKHR<'static> {
        let at = |address: Address| vk::DeviceOrHostAddressConstKHR { device_address: address.get() };
        let geometry = vk::AccelerationStructureGeometryKHR::default();
        match *self {
            Self::Triangles { positions, vertex_count, indices, opaque, .. } => {
                let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                    .vertex_format(vk::Format::R32G32B32_SFLOAT)
                    .vertex_data(at(positions))
                    .vertex_stride(size_of::<[f32; 3]>() as u64)
                    .max_vertex(vertex_count.saturating_sub(1))
                    .index_type(vk::IndexType::UINT32)
                    .index_data(at(indices));
                // A shadow ray is dimmed by each any-hit call, so there must be one to a triangle.
                let once = vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;
                geometry
                    .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
                    .geometry(vk::AccelerationStructureGeometryDataKHR { triangles })
                    .flags(if opaque { vk::GeometryFlagsKHR::OPAQUE } else { once })
            }
            Self::Instances { records, .. } => {
                let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(at(records));
                geometry
                    .geometry_type(vk::GeometryTypeKHR::INSTANCES)
                    .geometry(vk::AccelerationStructureGeometryDataKHR { instances })
            }
        }
    }

    fn info<'a>(
        &self,
        geometry: &'a vk::AccelerationStructureGeometryKHR,
    ) -> vk::AccelerationStructureBuildGeometryInfoKHR<'a> {
        use vk::{AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as Flags};
        let (level, flags) = match self {
            Self::Triangles { deforms: false, .. } => (Level::BOTTOM_LEVEL, Flags::ALLOW_COMPACTION),
            Self::Triangles { deforms: true, .. } => (Level::BOTTOM_LEVEL, Flags::ALLOW_UPDATE),
            Self::Instances { refits: false, .. } => (Level::TOP_LEVEL, Flags::empty()),
            Self::Instances { refits: true, .. } => (Level::TOP_LEVEL, Flags::ALLOW_UPDATE),
        };
        let info =
            vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).flags(flags | Flags::PREFER_FAST_TRACE);
        info.geometries(std::slice::from_ref(geometry))
    }
}

/// The device's functions and limits for acceleration structures.
struct Extension {
    functions: khr::acceleration_structure::Device,
    scratch_alignment: usize,
    max_triangles: u64,
    max_instances: u64,
    device: Arc<Device>,
}

/// An acceleration structure with its memory.
pub(crate) struct Structure {
    raw: vk::AccelerationStructureKHR,
    address: Address,
    /// The most triangles or instances that it can be built of.
    capacity: u32,
    scratch_bytes: usize,
    _memory: Buffer,
    extension: Arc<Extension>,
}

impl Structure {
    fn new(extension: &Arc<Extension>, level: vk::AccelerationStructureTypeKHR, bytes: u64) -> Result<Self> {
        let buffer = Buffer::on(&extension.device, "acceleration structure", bytes as usize, Memory::Device)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(buffer.raw).size(bytes).ty(level);
        // SAFETY: the buffer was made for this use, and has the size.
        unsafe {
            let raw = extension
                .functions
                .create_acceleration_structure(&info, None)
                .doing("creating an acceleration structure")?;
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(raw);
            let address = Address::new(extension.functions.get_acceleration_structure_device_address(&info));
            Ok(Self { raw, address, capacity: 0, scratch_bytes: 0, _memory: buffer, extension: extension.clone() })
        }
    }

    /// What instances and shaders refer to it by. Using it needs no declaration after [`Builder::finish`].
    pub fn address(&self) -> Address {
        self.address
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    /// Records a copy into the `bytes` that [`CompactedSizes`] gave. A barrier must come before its use.
    pub fn compacted(&self, commands: &mut Commands, bytes: u64) -> Result<Self> {
        let copy = Self::new(&self.extension, vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, bytes)?;
        let info = vk::CopyAccelerationStructureInfoKHR::default().src(self.raw).dst(copy.raw);
        let info = info.mode(vk::CopyAccelerationStructureModeKHR::COMPACT);
        // SAFETY: an earlier recording built the source, and both are retired only after this one.
        unsafe { self.extension.functions.cmd_copy_acceleration_structure(commands.raw, &info) };
        Ok(copy)
    }
}

impl Drop for Structure {
    fn drop(&mut self) {
        let (raw, destroy) = (self.raw, self.extension.functions.fp().destroy_acceleration_structure_khr);
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.extension.device.retire(move |device| unsafe { destroy(device.raw.handle(), raw, std::ptr::null()) });
    }
}

struct Build {
    target: vk::AccelerationStructureKHR,
    contents: Contents,
    refit: bool,
    scratch_offset: usize,
}

/// Makes structures, and gathers their builds into batches that the GPU runs side by side.
pub(crate) struct Builder {
    extension: Arc<Extension>,
    batch: Vec<Build>,
    batch_bytes: usize,
    scratch: Option<Buffer>,
    is_unfinished: bool,
}

impl Builder {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let device = &gpu.device;
        ensure!(gpu.capabilities().ray_tracing, Unsupported, "{} has no ray tracing", gpu.capabilities().name);
        let mut limits = vk::PhysicalDeviceAccelerationStructurePropertiesKHR::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the device has the extension.
        unsafe { device.instance.raw.get_physical_device_properties2(device.adapter.raw, &mut properties) };
        let extension = Extension {
            functions: khr::acceleration_structure::Device::new(&device.instance.raw, &device.raw),
            scratch_alignment: limits.min_acceleration_structure_scratch_offset_alignment.max(1) as usize,
            max_triangles: limits.max_primitive_count,
            max_instances: limits.max_instance_count,
            device: device.clone(),
        };
        Ok(Self {
            extension: Arc::new(extension),
            batch: Vec::new(),
            batch_bytes: 0,
            scratch: None,
            is_unfinished: false,
        })
    }

    /// A structure with room for these contents, or for fewer of the same kind. It is not built yet.
    pub fn create(&self, contents: &Contents) -> Result<Structure> {
        let (count, geometry) = (contents.count(), contents.geometry());
        let (most, items) = match contents {
            Contents::Triangles { .. } => (self.extension.max_triangles, "triangles in a mesh"),
            Contents::Instances { .. } => (self.extension.max_instances, "instances"),
        };
        ensure!(u64::from(count) <= most, Limit, "this device traces at most {most} {items}, not {count}");
        let (info, mut sizes) = (contents.info(&geometry), vk::AccelerationStructureBuildSizesInfoKHR::default());
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        // SAFETY: there is one count for the one geometry.
        unsafe {
            self.extension.functions.get_acceleration_structure_build_sizes(on_device, &info, &[count], &mut sizes)
        };
        let mut structure = Structure::new(&self.extension, info.ty, sizes.acceleration_structure_size)?;
        structure.capacity = count;
        structure.scratch_bytes = sizes.build_scratch_size.max(sizes.update_scratch_size) as usize;
        Ok(structure)
    }

    /// Adds a build to the batch. What it reads must have been written before a barrier. A refit takes the
    /// contents of the last build, with only vertices or instances moved.
    pub fn build(
        &mut self,
        commands: &mut Commands,
        target: &Structure,
        contents: Contents,
        refit: bool,
    ) -> Result<()> {
        assert!(contents.count() <= target.capacity);
        if self.batch.len() == BATCH_BUILDS || self.batch_bytes + target.scratch_bytes > BATCH_SCRATCH_BYTES {
            self.record_batch(commands)?;
        }
        self.batch.push(Build { target: target.raw, contents, refit, scratch_offset: self.batch_bytes });
        self.batch_bytes += target.scratch_bytes.next_multiple_of(self.extension.scratch_alignment);
        Ok(())
    }

    /// Records the builds that wait, and orders all that follows after them.
    pub fn finish(&mut self, commands: &mut Commands) -> Result<()> {
        self.record_batch(commands)?;
        if std::mem::take(&mut self.is_unfinished) {
            commands.barrier();
        }
        Ok(())
    }

    /// Lets go of the scratch memory, after builds that later frames will not repeat.
    pub fn release_scratch(&mut self) {
        self.scratch = None;
    }

    fn record_batch(&mut self, commands: &mut Commands) -> Result<()> {
        let (bytes, alignment) = (std::mem::take(&mut self.batch_bytes), self.extension.scratch_alignment);
        // Drained first, so that a failure leaves no build behind whose structure may be gone.
        let batch = self.batch.drain(..);
        let (builds, count) = (batch.as_slice(), batch.len());
        if count == 0 {
            return Ok(());
        }
        let scratch = match self.scratch.take().filter(|scratch| scratch.size() >= bytes + alignment) {
            Some(scratch) => scratch,
            None => Buffer::on(&self.extension.device, "build scratch", bytes + bytes / 4 + alignment, Memory::Device)?,
        };
        let scratch = commands.write(self.scratch.insert(scratch)).get().next_multiple_of(alignment as u64);

        let mut geometries = [vk::AccelerationStructureGeometryKHR::default(); BATCH_BUILDS];
        let mut ranges = [vk::AccelerationStructureBuildRangeInfoKHR::default(); BATCH_BUILDS];
        let mut infos = [vk::AccelerationStructureBuildGeometryInfoKHR::default(); BATCH_BUILDS];
        for (((build, geometry), range), info) in builds.iter().zip(&mut geometries).zip(&mut ranges).zip(&mut infos) {
            (*geometry, range.primitive_count) = (build.contents.geometry(), build.contents.count());
            *info = build.contents.info(geometry).dst_acceleration_structure(build.target);
            info.scratch_data.device_address = scratch + build.scratch_offset as u64;
            if build.refit {
                *info =
                    info.mode(vk::BuildAccelerationStructureModeKHR::UPDATE).src_acceleration_structure(build.target);
            }
        }
        let ranges = ranges.each_ref().map(std::ptr::from_ref);
        commands.begin_pass();
        // ash's own wrapper allocates.
        let record = self.extension.functions.fp().cmd_build_acceleration_structures_khr;
        // SAFETY: each build has its own structure and its own aligned part of the scratch buffer, and all
        // that they use is retired only after this recording.
        unsafe { record(commands.raw, count as u32, infos.as_ptr(), ranges.as_ptr()) };
        self.is_unfinished = true;
        Ok(())
    }
}

/// How small some structures would be if they were compacted, which the GPU tells once it has built them.
pub(crate) struct CompactedSizes {
    pool: vk::QueryPool,
    count: usize,
    device: Arc<Device>,
}

impl CompactedSizes {
    /// There must be at least one structure, and all must have been built and finished.
    pub fn ask(commands: &mut Commands, structures: &[&Structure]) -> Result<Self> {
        let (extension, count) = (&structures[0].extension, structures.len());
        let raw: Vec<_> = structures.iter().map(|structure| structure.raw).collect();
        let (device, kind) = (&extension.device, vk::QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR);
        let info = vk::QueryPoolCreateInfo::default().query_type(kind).query_count(count as u32);
        // SAFETY: the pool has a query for each structure, and is reset before they are written.
        unsafe {
            let pool = device.raw.create_query_pool(&info, None).doing("asking for compacted sizes")?;
            device.raw.cmd_reset_query_pool(commands.raw, pool, 0, count as u32);
            extension.functions.cmd_write_acceleration_structures_properties(commands.raw, &raw, kind, pool, 0);
            Ok(Self { pool, count, device: device.clone() })
        }
    }

    /// In bytes, once the commands that asked have run. A driver that has no answer by then gives none, and is not waited for.
    pub fn read(&self) -> Result<Vec<u64>> {
        let (mut sizes, flags) = (vec![0; self.count], vk::QueryResultFlags::TYPE_64);
        // SAFETY: these queries have been written.
        let read = unsafe { self.device.raw.get_query_pool_results(self.pool, 0, &mut sizes, flags) };
        if read == Err(vk::Result::NOT_READY) {
            return Ok(Vec::new());
        }
        self.device.watch(read.doing("reading compacted sizes"))?;
        Ok(sizes)
    }
}

impl Drop for CompactedSizes {
    fn drop(&mut self) {
        let pool = self.pool;
        // SAFETY: retired objects are destroyed once the GPU is done with them.
        self.device.retire(move |device| unsafe { device.raw.destroy_query_pool(pool, None) });
    }
}
