//! Makes a host's fragment shader fit for a driver, which trusts SPIR-V.
//!
//! Whether it is valid is for Khronos's validator to say. What is checked here is Fra's own: that it asks nothing of
//! the device or of its stage that they lack, and that it is small enough.

mod code;
mod cost;
mod features;
mod interface;
mod operands;
mod specialization;
mod types;

use spirv_tools::TargetEnv;
use spirv_tools::opt::{self, Optimizer, Passes};
use spirv_tools::val::{self, Validator, ValidatorOptions};

pub(crate) use self::interface::{Binding, Interface};
use self::types::Types;
use crate::error::{Result, error};

const TARGET: Option<TargetEnv> = Some(TargetEnv::Vulkan_1_3);

/// Returns the shader as the driver is to get it: without debug information, and with its indices clamped.
pub(crate) fn prepare(words: &[u32], interface: &Interface) -> Result<Vec<u32>> {
    let code = code::split(words)?;
    features::check(&code)?;
    validate(words)?;
    specialization::written_out(words, &code).as_deref().map(validate).transpose()?;
    let words = rewrite(words)?;
    // Only now is it known what the specialization constants come to.
    validate(&words)?;
    let code = code::split(&words)?;
    let types = Types::new(&code)?;
    interface.check(&code, &types)?;
    operands::check(&code, &types)?;
    cost::check(&code, &types)?;
    Ok(words)
}

/// Every device that Fra runs on has this layout switched on.
fn options() -> ValidatorOptions {
    ValidatorOptions { scalar_block_layout: true, ..ValidatorOptions::default() }
}

fn validate(words: &[u32]) -> Result<()> {
    val::create(TARGET).validate(words, Some(options())).map_err(|cause| {
        let text =
            cause.diagnostic.map_or_else(|| cause.inner.to_string(), |it| format!("{} {}", it.message, it.notes));
        error!(InvalidData, "it is not valid: {:.600}", Vec::from_iter(text.split_whitespace()).join(" "))
    })
}

fn rewrite(words: &[u32]) -> Result<Vec<u32>> {
    let (mut optimizer, mut said) = (opt::create(TARGET), String::new());
    optimizer
        .register_pass(Passes::StripNonSemanticInfo)
        .register_pass(Passes::StripDebugInfo)
        .register_pass(Passes::FreezeSpecConstantValue)
        .register_pass(Passes::FoldSpecConstantOpAndComposite)
        // An index past the end of an array is valid, and may write anywhere in the host's memory on software Vulkan.
        .register_pass(Passes::GraphicsRobustAccess);
    let options = opt::Options { validator_options: Some(options()), ..opt::Options::default() };
    let rewritten = optimizer.optimize(words, &mut |it: spirv_tools::error::Message| said = it.message, Some(options));
    let rewritten = rewritten.map_err(|_| error!(Unsupported, "its indices cannot be clamped: {said:.600}"))?;
    Ok(rewritten.as_words().to_vec())
}
