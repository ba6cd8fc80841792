//! Pipelines, each compiled once by whichever thread asks first, and the driver's cache of them on disk.

use std::collections::{HashMap, HashSet};
use std::hash::Hasher;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ash::vk;
use parking_lot::Mutex;

use super::Doing;
use super::bindless::Bindless;
use super::shader::Shader;
use crate::error::Result;
use crate::log::log;

pub(super) const PUSH_BYTES: u32 = 128;

/// How a colour is combined with what is there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Blend {
    #[default]
    Replace,
    /// Over, with premultiplied alpha. A colour with no alpha adds.
    Over,
    /// The greater value stays.
    Max,
}

/// Depth is reversed, so the greater value is the nearer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum DepthTest {
    #[default]
    Off,
    NearerWins,
}

/// The fixed-function state of a draw. Vertices are fetched by the shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Graphics {
    pub vertex: Shader,
    pub fragment: Option<Shader>,
    pub topology: vk::PrimitiveTopology,
    pub cull_back_faces: bool,
    pub depth: DepthTest,
    pub blend: Blend,
}

impl Graphics {
    pub fn new(vertex: Shader, fragment: Option<Shader>) -> Self {
        let topology = vk::PrimitiveTopology::TRIANGLE_LIST;
        Self { vertex, fragment, topology, cull_back_faces: false, depth: DepthTest::Off, blend: Blend::Replace }
    }
}

/// The formats of a pass's colour and depth attachments, `UNDEFINED` for none.
pub(crate) type Formats = [vk::Format; 2];

/// The shaders of one kind of ray. Its place in a pipeline's list is both its miss index and its hit group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RayKind {
    pub miss: Shader,
    pub closest_hit: Option<Shader>,
    pub any_hit: Option<Shader>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RayShaders {
    pub generation: Shader,
    pub kinds: [RayKind; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "a frame looks keys up without allocating")]
pub(super) enum Key {
    Compute(Shader),
    Graphics(Graphics, Formats),
    Rays(RayShaders),
}

impl Key {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Compute(shader) | Self::Rays(RayShaders { generation: shader, .. }) => shader.name,
            Self::Graphics(state, _) => state.fragment.unwrap_or(state.vertex).name,
        }
    }

    pub fn has_hooks(&self) -> bool {
        match self {
            Self::Compute(shader) => shader.has_hooks,
            Self::Graphics(state, _) => state.fragment.is_some_and(|shader| shader.has_hooks),
            // Its any-hit shaders have them, whatever its ray generation has.
            Self::Rays(_) => true,
        }
    }
}

#[derive(Default)]
pub(super) struct Pipelines {
    /// Of every built-in pipeline: the bindless set, the frame's constants, and push constants.
    pub layout: vk::PipelineLayout,
    pub cache: vk::PipelineCache,
    cache_file: Option<PathBuf>,
    loaded_bytes: usize,
    /// Null until it has been compiled. Each has a lock of its own, so that only those who need it wait.
    compiled: Mutex<HashMap<Key, Arc<Mutex<vk::Pipeline>>>>,
    /// Those with hooks that frames have used, which a new program compiles ahead.
    pub in_use: Mutex<HashSet<Key>>,
    /// Whether a pipeline that was not expected counts as a validation error, and how many have.
    is_strict: AtomicBool,
    unlisted: AtomicU64,
}

impl Pipelines {
    pub fn create(
        &mut self,
        device: &ash::Device,
        bindless: &Bindless,
        gpu: &vk::PhysicalDeviceProperties,
        folder: Option<&Path>,
    ) -> Result<()> {
        let name = format!(
            "pipelines-{:x}-{:x}-{:x}.bin",
            gpu.vendor_id,
            gpu.device_id,
            u128::from_be_bytes(gpu.pipeline_cache_uuid)
        );
        self.cache_file = folder.map(|folder| folder.join(name));
        let file = self.cache_file.as_ref().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
        // Drivers trust the data, so a damaged file is not passed on.
        let saved =
            file.split_first_chunk().filter(|(sum, data)| **sum == checksum(data)).map_or(&[][..], |(_, data)| data);
        self.loaded_bytes = saved.len();

        let sets = [bindless.layout, bindless.constants_layout];
        let push = [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::ALL).size(PUSH_BYTES)];
        let layout = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
        // SAFETY: the layouts are alive, and the data is what this driver wrote.
        unsafe {
            self.layout = device.create_pipeline_layout(&layout, None).doing("creating the pipeline layout")?;
            let cache = vk::PipelineCacheCreateInfo::default().initial_data(saved);
            self.cache = device.create_pipeline_cache(&cache, None).doing("creating the pipeline cache")?;
        }
        Ok(())
    }

    pub fn expect(&self, keys: impl Iterator<Item = Key>, is_strict: bool) {
        let mut compiled = self.compiled.lock();
        keys.for_each(|key| _ = compiled.entry(key).or_default());
        self.is_strict.store(is_strict, Ordering::Relaxed);
    }

    pub fn unlisted(&self) -> u64 {
        self.unlisted.load(Ordering::Relaxed)
    }

    pub fn compiled_count(&self) -> usize {
        self.compiled.lock().values().filter(|pipeline| *pipeline.lock() != vk::Pipeline::null()).count()
    }

    pub fn place_of(&self, key: Key, name: &str) -> Arc<Mutex<vk::Pipeline>> {
        let unlisted = || {
            if self.is_strict.load(Ordering::Relaxed) {
                log!(Error, "{name} is missing from its feature's list of pipelines, so it stalls a frame");
                self.unlisted.fetch_add(1, Ordering::Relaxed);
            }
            Arc::default()
        };
        self.compiled.lock().entry(key).or_insert_with(unlisted).clone()
    }

    pub unsafe fn destroy(&mut self, device: &ash::Device) {
        // SAFETY: the caller has waited for the GPU.
        unsafe {
            if let Some(file) = self.cache_file.as_ref().filter(|_| self.compiled_count() > 0)
                && let Ok(data) = device.get_pipeline_cache_data(self.cache)
                && data.len() != self.loaded_bytes
                && let Err(cause) = save(file, &data)
            {
                log!(Info, "cannot save the pipeline cache {}: {cause}", file.display());
            }
            self.compiled.get_mut().values().for_each(|pipeline| device.destroy_pipeline(*pipeline.lock(), None));
            device.destroy_pipeline_cache(self.cache, None);
            device.destroy_pipeline_layout(self.layout, None);
        }
    }
}

fn checksum(data: &[u8]) -> [u8; 8] {
    let mut hasher = std::hash::DefaultHasher::new();
    hasher.write(data);
    hasher.finish().to_le_bytes()
}

/// Other processes may be reading the file, so it is replaced in one step.
fn save(file: &Path, data: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(file.parent().unwrap_or(file))?;
    crate::whole_file::write(file, |out| out.write_all(&checksum(data)).and_then(|()| out.write_all(data)))
}
