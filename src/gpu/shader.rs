//! Embedded shaders, and the modules that pipelines are made of.

use std::hash::{Hash, Hasher};

use ash::vk;
use glam::UVec2;

use super::Doing;
use crate::error::Result;

/// Three are a shader's own. Then come `IS_PLAIN`, the shape of its workgroups, if it runs over pixels, and its program's features.
const CONSTANT_COUNT: usize = 7;

/// An embedded shader, with the values of its specialization constants.
#[derive(Clone, Copy)]
pub(crate) struct Shader {
    pub(super) name: &'static str,
    code: &'static [u8],
    /// Whether it describes surfaces or moves vertices, and so differs from one program to another.
    pub(super) has_hooks: bool,
    constants: [u32; CONSTANT_COUNT],
}

impl Shader {
    pub(super) const fn new(name: &'static str, code: &'static [u8], has_hooks: bool) -> Self {
        Self { name, code, has_hooks, constants: [0; CONSTANT_COUNT] }
    }

    /// With its first constants set. The rest are 0.
    #[must_use]
    pub fn with<const N: usize>(mut self, constants: [u32; N]) -> Self {
        const { assert!(N <= 3) };
        self.constants[..N].copy_from_slice(&constants);
        self
    }

    /// The pipeline for the parts without `PART_UNCOMMON`, or else the full one.
    #[must_use]
    pub fn plain(mut self, is_plain: bool) -> Self {
        self.constants[3] = is_plain.into();
        self
    }

    pub fn plain_and_full(self) -> [Self; 2] {
        [self.plain(true), self.plain(false)]
    }

    /// What tells it from the other pipelines of its file.
    pub(super) fn label(&self) -> String {
        format!("{} {:?}{}", self.name, &self.constants[..3], if self.constants[3] == 1 { " plain" } else { "" })
    }

    pub(super) fn in_groups_of(mut self, pixels: UVec2) -> Self {
        pixels.write_to_slice(&mut self.constants[4..]);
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

/// Puts hosts' shaders into the words of one of Fra's.
pub(crate) type Link = Box<dyn Fn(&[u32]) -> Result<Vec<u32>> + Send + Sync>;

/// What a program does to the shaders that have hooks.
#[derive(Default)]
pub(crate) struct Variant {
    /// The `FEATURE_` flags.
    pub features: u32,
    pub link: Option<Link>,
}

/// A shader module, for as long as a pipeline is being made of it.
pub(super) struct Module<'a> {
    device: &'a ash::Device,
    raw: vk::ShaderModule,
    constants: Option<[u32; CONSTANT_COUNT]>,
}

impl<'a> Module<'a> {
    /// `features` are added to the variant's.
    pub fn new(device: &'a ash::Device, shader: &Shader, variant: &Variant, features: u32) -> Result<Self> {
        let words = bytemuck::cast_slice(shader.code);
        let linked = variant.link.as_ref().filter(|_| shader.has_hooks).map(|link| link(words)).transpose()?;
        let mut module = Self::from_words(device, linked.as_deref().unwrap_or(words))?;
        module.constants.insert(shader.constants)[CONSTANT_COUNT - 1] = variant.features | features;
        Ok(module)
    }

    /// `words` must be valid SPIR-V.
    pub fn from_words(device: &'a ash::Device, words: &[u32]) -> Result<Self> {
        // SAFETY: the code is valid.
        let raw = unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) };
        Ok(Self { device, raw: raw.doing("loading a shader")?, constants: None })
    }

    pub fn specialization(&self) -> vk::SpecializationInfo<'_> {
        const fn entry(id: u32) -> vk::SpecializationMapEntry {
            vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 }
        }
        static ENTRIES: [vk::SpecializationMapEntry; CONSTANT_COUNT] =
            [entry(0), entry(1), entry(2), entry(3), entry(4), entry(5), entry(6)];
        let info = vk::SpecializationInfo::default();
        self.constants.as_ref().map_or(info, |constants| info.map_entries(&ENTRIES).data(bytemuck::bytes_of(constants)))
    }

    /// `specialization` is this module's.
    pub fn stage<'b>(
        &self,
        stage: vk::ShaderStageFlags,
        specialization: &'b vk::SpecializationInfo,
    ) -> vk::PipelineShaderStageCreateInfo<'b> {
        let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.raw).name(c"main");
        info.specialization_info(specialization)
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: pipelines do not need their modules.
        unsafe { self.device.destroy_shader_module(self.raw, None) };
    }
}
