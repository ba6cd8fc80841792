//! Which SPIR-V a custom stage takes.

use fra::glam::Vec3;

use super::*;
use crate::support::rig::*;

const LANGUAGE: StageOptions = StageOptions {
    name: "",
    inputs: &[StageInput::SceneColor, StageInput::Instance],
    push_constant_size: 128,
    output_name: "",
    output_scale: 1.0,
};

fn words(name: &str, version: &str) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(&std::fs::read(shader_file(name, version)).unwrap())
}

/// Where the first instruction with an opcode starts.
fn find(words: &[u32], opcode: u32) -> usize {
    let mut starts = std::iter::successors(Some(5), |at| Some(at + (words[*at] >> 16) as usize));
    starts.find(|at| words[*at] & 0xffff == opcode).unwrap()
}

#[test]
fn all_of_glsl_passes_and_an_index_out_of_range_is_harmless() {
    let mut rig = Rig::new(&plain_settings());
    for version in ["1.0", "1.6"] {
        let stage = CustomStage::new(&LANGUAGE, &words("language", version)).unwrap();
        rig.renderer.reset_stages();
        rig.renderer.insert_stage("Composite", &stage).unwrap();
        for index in [0, -1, 100_000_000] {
            let mut push = [0i32; 25];
            push[24] = index;
            stage.set_push_constants(bytemuck::bytes_of(&push)).unwrap();
            assert_near(rig.render().center().truncate(), Vec3::new(0.25, 0.5, 0.75), 1e-3);
        }
    }
}

#[test]
fn a_shader_that_does_not_fit_its_description_or_the_device_is_refused() {
    let (affine, options) = (words("affine", "1.0"), StageOptions { push_constant_size: 32, ..Default::default() });
    let refuse = |options, words: &[u32], status, text| assert_refused(CustomStage::new(&options, words), status, text);
    refuse(
        StageOptions { inputs: &[], ..options },
        &affine,
        Status::InvalidArgument,
        "binding 0, and the stage has 0 inputs",
    );
    refuse(StageOptions { inputs: &[StageInput::Instance], ..options }, &affine, Status::InvalidArgument, "usampler2D");
    refuse(StageOptions { push_constant_size: 28, ..options }, &affine, Status::InvalidArgument, "take 32 bytes");
    refuse(StageOptions { push_constant_size: 132, ..options }, &affine, Status::Limit, "over the limit of 128");
    refuse(StageOptions { name: "a\0", ..options }, &affine, Status::InvalidArgument, "control characters");
    refuse(options, &words("doubles", "1.0"), Status::Unsupported, "Float64");
    refuse(options, &words("uniform_buffer", "1.0"), Status::InvalidArgument, "must be a sampler2D");

    let (entry, branch) = (find(&affine, 15), find(&affine, 253));
    for (at, word, status, text) in [
        (entry + 1, 0, Status::InvalidArgument, "a Vertex shader"),
        (entry + 3, u32::from_le_bytes(*b"mein"), Status::InvalidArgument, "\"mein\""),
        (0, 0x7265_7623, Status::InvalidData, "not SPIR-V"),
        (1, 0x1_0700, Status::Unsupported, "version"),
        (3, 7, Status::InvalidData, "bound"),
        // What is stored is the pointer itself.
        (branch - 1, affine[branch - 2], Status::InvalidData, "OpStore"),
    ] {
        let mut changed = affine.clone();
        changed[at] = word;
        refuse(options, &changed, status, text);
    }
}

/// A shader with an array of a specialized length, whose functions each call the next one twice.
fn branching(functions: usize, length: u32) -> Vec<u32> {
    use spirv_tools::assembler::{Assembler, create};
    let mut text = format!(
        r#"OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %f0 "main" %out OpExecutionMode %f0 OriginUpperLeft OpDecorate %out Location 0
        %void = OpTypeVoid %plain = OpTypeFunction %void %float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4
        %uint = OpTypeInt 32 0 %half = OpSpecConstant %uint {} %length = OpSpecConstantOp %uint IAdd %half %half
        %array = OpTypeArray %float %length %to_array = OpTypePointer Private %array %kept = OpVariable %to_array Private
        %to_out = OpTypePointer Output %vec4 %out = OpVariable %to_out Output "#,
        length / 2
    );
    for at in 0..functions {
        let calls = ["a", "b"].map(|call| format!("%{call}{at} = OpFunctionCall %void %f{} ", at + 1)).concat();
        let calls = if at + 1 < functions { &calls } else { "" };
        text += &format!("%f{at} = OpFunction %void None %plain %l{at} = OpLabel {calls} OpReturn OpFunctionEnd ");
    }
    let binary = create(Some(spirv_tools::TargetEnv::Vulkan_1_0)).assemble(&text, Default::default()).unwrap();
    binary.as_words().to_vec()
}

#[test]
fn a_valid_shader_that_would_swamp_the_driver_is_refused() {
    let make = |functions, length| CustomStage::new(&StageOptions::default(), &branching(functions, length));
    assert!(make(10, 16_384).is_ok());
    assert_refused(make(40, 2), Status::Limit, "more than 250000 instructions");
    assert_refused(make(1, 16_386), Status::Limit, "more than 16384 scalars");
}

#[test]
fn a_specialization_constant_is_checked_like_any_other_operation() {
    let mut words = branching(1, 2);
    let (operation, float) = (find(&words, 52), words[find(&words, 22) + 1]);
    words[operation + 1] = float;
    assert_refused(CustomStage::new(&StageOptions::default(), &words), Status::InvalidData, "not valid");
    // One of its operands is a type.
    (words[operation + 1], words[operation + 4]) = (words[find(&words, 21) + 1], float);
    assert_refused(CustomStage::new(&StageOptions::default(), &words), Status::InvalidData, "not valid");
}

#[test]
fn errors_name_the_file() {
    let (folder, options) = (tempfile::tempdir().unwrap(), StageOptions::default());
    let path = folder.path().join("cel é.spv");
    assert_refused(CustomStage::from_file(&options, &path), Status::File, "cel é.spv: cannot read it");
    assert_refused(CustomStage::from_file(&options, folder.path()), Status::File, "not a file");
    for text in ["", "#version 450", "#version 450\n"] {
        std::fs::write(&path, text).unwrap();
        assert_refused(CustomStage::from_file(&options, &path), Status::InvalidData, "cel é.spv: it is not SPIR-V");
    }
}

#[test]
fn a_shader_that_is_cut_short_anywhere_is_refused() {
    let words = words("outline", "1.6");
    assert!(CustomStage::new(&LANGUAGE, &words).is_ok());
    assert!((0..words.len()).all(|length| CustomStage::new(&LANGUAGE, &words[..length]).is_err()));
}

/// The validation layer has Khronos's validator, so it is the judge of what passes. `FRA_MUTATIONS` makes a long run.
#[test]
fn a_damaged_shader_is_refused_unless_it_is_still_valid() {
    let count = std::env::var("FRA_MUTATIONS").map_or(200, |count| count.parse().unwrap());
    let (mut rig, mut random, mut refused) = (Rig::new(&plain_settings()), fastrand::Rng::with_seed(count), 0);
    let originals = [words("outline", "1.0"), words("language", "1.0"), words("language", "1.6")];
    for mutation in 0..count {
        let mut words = originals[mutation as usize % 3].clone();
        let at = random.usize(find(&words, 71)..words.len());
        words[at] = match random.u8(..4) {
            0 => words[at] ^ 1 << random.u8(..32),
            1 => words[at].wrapping_add_signed(random.i32(-4..5)),
            2 => random.u32(..words[3]),
            _ => words[random.usize(at.saturating_sub(30)..words.len().min(at + 30))],
        };
        match CustomStage::new(&LANGUAGE, &words) {
            Ok(stage) => rig.renderer.replace_stage("Composite", &stage).unwrap(),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > count / 2 && refused < count);
}
