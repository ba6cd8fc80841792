//! Khronos's validator, and its pass that clamps indices.

use spirv_tools::TargetEnv;
use spirv_tools::opt::{self, Optimizer, Passes};
use spirv_tools::val::{self, Validator, ValidatorOptions};

use crate::error::{Result, error};

const TARGET: Option<TargetEnv> = Some(TargetEnv::Vulkan_1_3);

/// Every device that Fra runs on has this layout switched on.
fn options() -> ValidatorOptions {
    ValidatorOptions { scalar_block_layout: true, ..ValidatorOptions::default() }
}

pub(super) fn validate(words: &[u32]) -> Result<()> {
    val::create(TARGET).validate(words, Some(options())).map_err(|cause| {
        let text =
            cause.diagnostic.map_or_else(|| cause.inner.to_string(), |it| format!("{} {}", it.message, it.notes));
        error!(InvalidData, "it is not valid: {:.600}", Vec::from_iter(text.split_whitespace()).join(" "))
    })
}

/// Runs the other passes first.
pub(super) fn clamp_indices(words: &[u32], passes: &[Passes]) -> Result<Vec<u32>> {
    let (mut optimizer, mut said) = (opt::create(TARGET), String::new());
    passes.iter().for_each(|pass| _ = optimizer.register_pass(*pass));
    // An index past the end of an array is valid, and may write anywhere in the host's memory on software Vulkan.
    optimizer.register_pass(Passes::GraphicsRobustAccess);
    let options = opt::Options { validator_options: Some(options()), ..opt::Options::default() };
    let rewritten = optimizer.optimize(words, &mut |it: spirv_tools::error::Message| said = it.message, Some(options));
    let rewritten = rewritten.map_err(|_| error!(Unsupported, "its indices cannot be clamped: {said:.600}"))?;
    Ok(rewritten.as_words().to_vec())
}
