//! KTX2 and DDS files that hold blocks already. Each is 8x8 texels of one colour.

use bytemuck::cast_slice;
use fra::glam::{Mat4, Vec3};
use fra::*;
use serde_json::json;

use crate::gltf::file::File;
use crate::support::rig::*;

/// Pure green at both ends.
const COLOR: [u8; 8] = [0xe0, 0x07, 0xe0, 0x07, 0, 0, 0, 0];
const FULL: [u8; 8] = [255, 255, 0, 0, 0, 0, 0, 0];

fn levels_of(block: &[u8], count: u32) -> Vec<Vec<u8>> {
    (0..count).map(|level| block.repeat(if level == 0 { 4 } else { 1 })).collect()
}

/// `format` is a code of four letters, or DXGI's number.
fn dds(format: std::result::Result<&[u8; 4], u32>, levels: &[Vec<u8>]) -> Vec<u8> {
    let mut words = vec![124, 0xa1007, 8, 8, levels[0].len() as u32, 0, levels.len() as u32];
    words.extend([0; 11]);
    words.extend([32, 4, u32::from_le_bytes(*format.unwrap_or(b"DX10")), 0, 0, 0, 0, 0, 0x1000, 0, 0, 0, 0]);
    words.extend(format.err().map(|number| [number, 3, 0, 1, 0]).into_iter().flatten());
    [b"DDS ", cast_slice(&words), &levels.concat()].concat()
}

/// With Zstandard, each level is a frame of one block that is stored as it is.
fn ktx2(format: u32, levels: &[Vec<u8>], has_zstandard: bool) -> Vec<u8> {
    let frame = |level: &Vec<u8>| {
        let start = [0x28, 0xb5, 0x2f, 0xfd, 0, 0, (level.len() << 3 | 1) as u8, (level.len() >> 5) as u8, 0];
        [&start[..if has_zstandard { 9 } else { 0 }], level].concat()
    };
    let (count, frames) = (levels.len() as u32, levels.iter().map(frame).collect::<Vec<_>>());
    let (descriptor, mut at) = (80 + 24 * count, 84 + 24 * count);
    let mut words =
        vec![format, 1, 8, 8, 0, 0, 1, count, 2 * u32::from(has_zstandard), descriptor, 4, 0, 0, 0, 0, 0, 0];
    for (level, frame) in levels.iter().zip(&frames) {
        words.extend([at, 0, frame.len() as u32, 0, level.len() as u32, 0]);
        at += frame.len() as u32;
    }
    words.push(4);
    [b"\xabKTX 20\xbb\r\n\x1a\n", cast_slice(&words), &frames.concat()].concat()
}

#[test]
fn blocks_stay_as_they_are_if_they_have_mip_levels_and_are_decoded_if_not() {
    // Mode 6 with green and alpha at their highest, and mode 11 with a green of about 1.
    let bc7 = (1u128 << 6 | 0x3fff << 21 | 0x3fff << 49).to_le_bytes();
    let bc6 = (3u128 | 495 << 15 | 495 << 45).to_le_bytes();
    let formats: [(_, u32, &[u8], Vec3); 7] = [
        (Ok(b"DXT1"), 133, &COLOR, Vec3::Y),
        (Ok(b"DXT3"), 135, &[[255; 8], COLOR].concat(), Vec3::Y),
        (Ok(b"DXT5"), 137, &[FULL, COLOR].concat(), Vec3::Y),
        (Ok(b"BC4U"), 139, &FULL, Vec3::ONE),
        (Ok(b"ATI2"), 141, &[[0; 8], FULL].concat(), Vec3::Y),
        (Err(95), 143, &bc6, Vec3::Y),
        (Err(98), 145, &bc7, Vec3::Y),
    ];
    let mut rig = Rig::new(&plain_settings());
    for (in_dds, in_vulkan, block, color) in formats {
        for count in [4, 1] {
            let levels = levels_of(block, count);
            for file in [dds(in_dds, &levels), ktx2(in_vulkan, &levels, false), ktx2(in_vulkan, &levels, true)] {
                let texture = rig.engine.create_texture_from_memory(&file, ColorSpace::Linear).unwrap();
                rig.scene.clear();
                rig.add(
                    &Shape::quad(),
                    &Material { base_color_texture: texture.into(), ..unlit(Vec3::ONE) },
                    Mat4::IDENTITY,
                );
                assert_near(rig.render().center().truncate(), color, 0.02);
                let bytes = if count > 1 || in_vulkan == 143 { levels.concat().len() } else { (64 + 16 + 4 + 1) * 4 };
                assert_eq!(rig.renderer.stats().texture_bytes, bytes as u64, "format {in_vulkan}");
                rig.engine.destroy_texture(texture).unwrap();
            }
        }
    }
}

#[test]
fn a_model_takes_a_dds_file_and_a_broken_one_is_refused_with_its_cause() {
    let (mut rig, levels) = (Rig::new(&plain_settings()), levels_of(&COLOR, 4));
    let mut file = File::square(json!({"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]}));
    file.texture(&dds(Err(87), &[[0, 0, 255, 255].repeat(64)]));
    file.set("textures/0", json!({"extensions": {"MSFT_texture_dds": {"source": 0}}}));
    file.set("extensionsRequired", json!(["MSFT_texture_dds"]))
        .load()
        .place(&rig.engine, &rig.scene, Mat4::IDENTITY)
        .unwrap();
    assert_near(rig.render().center().truncate(), Vec3::X, 0.01);

    let refusal = |file: &[u8]| rig.engine.create_texture_from_memory(file, ColorSpace::Srgb).unwrap_err();
    assert!(refusal(&dds(Err(81), &levels)).to_string().contains("neither unsigned BC nor RGBA"));
    assert!(refusal(&ktx2(157, &levels, false)).to_string().contains("ASTC_4x4"));
    for file in [dds(Ok(b"DXT1"), &levels), ktx2(133, &levels, true)] {
        (0..file.len()).for_each(|len| assert_eq!(refusal(&file[..len]).status(), Status::InvalidData, "cut at {len}"));
    }
}
