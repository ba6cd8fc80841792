//! A custom stage's shader, checked.

use glam::UVec2;
use glslang::ShaderStage;
use spirv_tools::opt::Passes;

use super::interface::{Interface, Need};
use super::types::Types;
use super::validation::{clamp_indices, validate};
use super::{code, cost, features, glsl, operands, specialization};
use crate::error::Result;
use crate::limits::MAX_STAGE_INSTRUCTIONS;

const PASSES: [Passes; 4] = [
    Passes::StripNonSemanticInfo,
    Passes::StripDebugInfo,
    Passes::FreezeSpecConstantValue,
    Passes::FoldSpecConstantOpAndComposite,
];

pub(crate) struct StageCode {
    /// Without debug information, and with its indices clamped.
    pub words: Vec<u32>,
    /// The shape of a compute shader's workgroups.
    pub group: Option<UVec2>,
    /// For each binding.
    pub needs: Vec<Need>,
}

impl StageCode {
    pub fn new(words: &[u32], interface: &Interface) -> Result<Self> {
        let code = code::split(words)?;
        features::check(&code)?;
        validate(words)?;
        specialization::written_out(words, &code).as_deref().map(validate).transpose()?;
        let words = clamp_indices(words, &PASSES)?;
        // Only now is it known what the specialization constants come to.
        validate(&words)?;
        let code = code::split(&words)?;
        let types = Types::new(&code)?;
        let group = features::group(&code, &types)?;
        let needs = interface.check(&code, &types, group.is_some())?;
        operands::check(&code, &types)?;
        cost::check(&code, &types, MAX_STAGE_INSTRUCTIONS)?;
        Ok(Self { words, group, needs })
    }

    /// GLSL that has a `local_size` is a compute shader.
    pub fn from_source(name: &str, source: &str, interface: &Interface) -> Result<Self> {
        let has_group =
            source.lines().any(|line| line.split("//").next().is_some_and(|code| code.contains("local_size")));
        let words = glsl::compile(
            if has_group { ShaderStage::Compute } else { ShaderStage::Fragment },
            name,
            ["", source, ""],
        )?
        .words;
        Self::new(&words, interface).map_err(|error| error.within(name))
    }
}
