//! Pipelines, each compiled once by whichever thread asks first, and the driver's cache of them on disk.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ash::vk;
use glam::UVec2;
use parking_lot::Mutex;

use super::Doing;
use super::bindless::Bindless;
use super::device::Device;
use crate::error::Result;
use crate::log::log;

pub(super) const PUSH_BYTES: u32 = 128;
/// Four are a shader's own, and the last two the shape of its workgroups, if it runs over pixels.
const CONSTANT_COUNT: usize = 6;

/// An embedded shader, with the values of its specialization constants.
#[derive(Clone, Copy)]
pub(crate) struct Shader {
    pub(super) name: &'static str,
    code: &'static [u8],
    constants: [u32; CONSTANT_COUNT],
}

impl Shader {
    pub(super) const fn new(name: &'static str, code: &'static [u8]) -> Self {
        Self { name, code, constants: [0; CONSTANT_COUNT] }
    }

    /// With its first constants set. The rest are 0.
    #[must_use]
    pub fn with<const N: usize>(mut self, constants: [u32; N]) -> Self {
        self.constants[..N].copy_from_slice(&constants);
        self
    }

    pub(super) fn in_groups_of(mut self, pixels: UVec2) -> Self {
        pixels.write_to_slice(&mut self.constants[CONSTANT_COUNT - 2..]);
        self
    }

    fn key(&self) -> (*const u8, [u32; CONSTANT_COUNT]) {
        (self.code.as_ptr(), self.constants)
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Shader {}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// A shader module, for as long as a pipeline is being made of it.
pub(super) struct Module<'a> {
    device: &'a ash::Device,
    raw: vk::ShaderModule,
    specialization: vk::SpecializationInfo<'a>,
}

impl<'a> Module<'a> {
    pub fn new(device: &'a ash::Device, shader: &'a Shader) -> Result<Self> {
        const fn entry(id: u32) -> vk::SpecializationMapEntry {
            vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 }
        }
        static ENTRIES: [vk::SpecializationMapEntry; CONSTANT_COUNT] =
            [entry(0), entry(1), entry(2), entry(3), entry(4), entry(5)];
        let mut module = Self::from_words(device, bytemuck::cast_slice(shader.code))?;
        module.specialization = module.specialization.map_entries(&ENTRIES).data(bytemuck::bytes_of(&shader.constants));
        Ok(module)
    }

    /// `words` must be valid SPIR-V.
    pub fn from_words(device: &'a ash::Device, words: &[u32]) -> Result<Self> {
        // SAFETY: the code is valid.
        let raw = unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) };
        Ok(Self { device, raw: raw.doing("loading a shader")?, specialization: Default::default() })
    }

    pub fn stage(&self, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'_> {
        let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.raw).name(c"main");
        info.specialization_info(&self.specialization)
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: pipelines do not need their modules.
        unsafe { self.device.destroy_shader_module(self.raw, None) };
    }
}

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

#[derive(Default)]
pub(super) struct Pipelines {
    /// Of every built-in pipeline: the bindless set, the frame's constants, and push constants.
    pub layout: vk::PipelineLayout,
    pub cache: vk::PipelineCache,
    cache_file: Option<PathBuf>,
    loaded_bytes: usize,
    /// Null until it has been compiled. Each has a lock of its own, so that only those who need it wait.
    compiled: Mutex<HashMap<Key, Arc<Mutex<vk::Pipeline>>>>,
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

    fn place_of(&self, key: Key, name: &str) -> Arc<Mutex<vk::Pipeline>> {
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

impl Device {
    /// Compiles it unless another thread has, or is doing so.
    pub(super) fn pipeline(&self, key: Key) -> Result<vk::Pipeline> {
        let name = match key {
            Key::Compute(shader) | Key::Rays(RayShaders { generation: shader, .. }) => shader.name,
            Key::Graphics(state, _) => state.fragment.unwrap_or(state.vertex).name,
        };
        let place = self.pipelines.place_of(key, name);
        let mut pipeline = place.lock();
        if *pipeline == vk::Pipeline::null() {
            *pipeline = self.compile(key).map_err(|error| error.within(name))?;
            self.set_name(*pipeline, name);
        }
        Ok(*pipeline)
    }

    fn compile(&self, key: Key) -> Result<vk::Pipeline> {
        match key {
            Key::Compute(shader) => {
                let module = Module::new(&self.raw, &shader)?;
                let stage = module.stage(vk::ShaderStageFlags::COMPUTE);
                let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.pipelines.layout);
                // SAFETY: every built-in shader fits the one layout.
                let made = unsafe { self.raw.create_compute_pipelines(self.pipelines.cache, &[info], None) };
                Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
            }
            Key::Graphics(state, formats) => {
                let fragment = state.fragment.as_ref().map(|shader| Module::new(&self.raw, shader)).transpose()?;
                self.compile_graphics(&state, fragment.as_ref(), formats, self.pipelines.layout)
            }
            Key::Rays(shaders) => compile_rays(self, shaders),
        }
    }

    /// `fragment` stands in for the state's own, so that it can be a host's.
    pub(super) fn compile_graphics(
        &self,
        state: &Graphics,
        fragment: Option<&Module>,
        [color, depth]: Formats,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let vertex = Module::new(&self.raw, &state.vertex)?;
        let mut stages = vec![vertex.stage(vk::ShaderStageFlags::VERTEX)];
        stages.extend(fragment.map(|module| module.stage(vk::ShaderStageFlags::FRAGMENT)));
        let (one, rest) = (vk::BlendFactor::ONE, vk::BlendFactor::ONE_MINUS_SRC_ALPHA);
        let blend = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(state.blend != Blend::Replace)
            .color_blend_op(if state.blend == Blend::Max { vk::BlendOp::MAX } else { vk::BlendOp::ADD })
            .src_color_blend_factor(one)
            .dst_color_blend_factor(rest)
            .src_alpha_blend_factor(one)
            .dst_alpha_blend_factor(rest)];
        let (colors, color_count) = ([color], usize::from(color != vk::Format::UNDEFINED));

        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(state.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if state.cull_back_faces { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let test = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(state.depth == DepthTest::NearerWins)
            .depth_write_enable(state.depth == DepthTest::NearerWins)
            .depth_compare_op(vk::CompareOp::GREATER);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blend[..color_count]);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors[..color_count])
            .depth_attachment_format(depth);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&test)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        // SAFETY: the shaders fit the layout, and all that `info` points at is alive.
        let made = unsafe { self.raw.create_graphics_pipelines(self.pipelines.cache, &[info], None) };
        Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
    }
}

fn compile_rays(device: &Device, RayShaders { generation, kinds }: RayShaders) -> Result<vk::Pipeline> {
    use vk::{RayTracingShaderGroupTypeKHR as Type, ShaderStageFlags as Stage};
    let mut shaders = Vec::new();
    let mut add = |shader: Option<Shader>, stage| {
        shaders.extend(shader.map(|shader| (shader, stage)));
        shader.map_or(vk::SHADER_UNUSED_KHR, |_| shaders.len() as u32 - 1)
    };
    let none = vk::SHADER_UNUSED_KHR;
    let group = |kind, general, closest_hit, any_hit| {
        let group = vk::RayTracingShaderGroupCreateInfoKHR::default().ty(kind).general_shader(general);
        group.closest_hit_shader(closest_hit).any_hit_shader(any_hit).intersection_shader(none)
    };
    let mut groups = vec![group(Type::GENERAL, add(Some(generation), Stage::RAYGEN_KHR), none, none)];
    groups.extend(kinds.iter().map(|kind| group(Type::GENERAL, add(Some(kind.miss), Stage::MISS_KHR), none, none)));
    groups.extend(kinds.iter().map(|kind| {
        group(
            Type::TRIANGLES_HIT_GROUP,
            none,
            add(kind.closest_hit, Stage::CLOSEST_HIT_KHR),
            add(kind.any_hit, Stage::ANY_HIT_KHR),
        )
    }));

    let modules = shaders.iter().map(|(shader, _)| Module::new(&device.raw, shader)).collect::<Result<Vec<_>>>()?;
    let stages: Vec<_> = modules.iter().zip(&shaders).map(|(module, (_, stage))| module.stage(*stage)).collect();
    let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(&stages).groups(&groups);
    let info = info.max_pipeline_ray_recursion_depth(1).layout(device.pipelines.layout);
    let functions = ash::khr::ray_tracing_pipeline::Device::new(&device.instance.raw, &device.raw);
    // SAFETY: every built-in shader fits the one layout, and all that `info` points at is alive.
    let made = unsafe {
        functions.create_ray_tracing_pipelines(vk::DeferredOperationKHR::null(), device.pipelines.cache, &[info], None)
    };
    Ok(made.map_err(|(_, code)| code).doing("compiling a pipeline")?[0])
}
