//! Where pictures go besides an ordinary window: to HDR displays, and to hosts with graphics of their own.

use fra::glam::{Mat4, Vec2, Vec3, Vec4};
use fra::*;

use crate::bindings::luajit;
use crate::support::cards::{cards, save};
use crate::support::native::{Linkage, NativeProgram, run};
use crate::support::rig::*;

/// A wall of one radiance that fills the picture.
fn glowing(renderer: RendererKind, display_colors: DisplayColors, radiance: Vec3) -> Rig {
    let rig =
        Rig::new(&RenderSettings { renderer, display_colors, tone_mapping: ToneMapping::None, ..plain_settings() });
    let material = Material { emissive: radiance.into(), ..lambert(Vec3::ZERO) };
    rig.add(&Shape::quad(), &material, Mat4::from_scale(Vec3::splat(20.0)));
    rig
}

fn signal_at(rig: &mut Rig, x: u32, y: u32) -> Vec3 {
    Vec4::from_slice(&rig.renderer.read_signal().unwrap()[(y * WIDTH + x) as usize * 4..]).truncate()
}

fn signal_of(renderer: RendererKind, colors: DisplayColors, radiance: Vec3) -> Vec3 {
    let mut rig = glowing(renderer, colors, radiance);
    rig.frame();
    assert_eq!(rig.renderer.display_colors(), colors);
    signal_at(&mut rig, 9, 9)
}

#[test]
fn hdr_keeps_the_middle_tones_and_takes_highlights_towards_the_peak() {
    for renderer in BOTH_RENDERERS {
        let nits = |radiance| signal_of(renderer, DisplayColors::Scrgb, Vec3::splat(radiance)).x * 80.0;
        assert!((nits(0.5) - 101.5).abs() < 1.5);
        assert!((400.0..600.0).contains(&nits(4.0)));
        assert!((990.0..1001.0).contains(&nits(10_000.0)));
    }
    assert_near(signal_of(RendererKind::Raster, DisplayColors::Srgb, Vec3::splat(4.0)), Vec3::ONE, 0.0);
}

#[test]
fn hdr10_has_the_values_of_bt_2408() {
    assert_near(signal_of(RendererKind::Raster, DisplayColors::Hdr10, Vec3::ONE), Vec3::splat(0.5807), 0.002);
    // Its table of colour bars has these for BT.709's red, in ten bits of narrow range.
    let red = (Vec3::new(531.0, 350.0, 257.0) - 64.0) / 876.0;
    assert_near(signal_of(RendererKind::Raster, DisplayColors::Hdr10, Vec3::X), red, 0.003);
}

#[test]
fn the_overlay_and_a_darker_view_hide_the_highlight_under_them() {
    let mut rig = glowing(RendererKind::Raster, DisplayColors::Scrgb, Vec3::splat(50.0));
    let corner = rig.renderer.add_view(&View { rectangle: [0.5; 4], order: 1, ..View::default() }).unwrap();
    let dim = RenderSettings { exposure: 0.01, ..rig.renderer.settings() };
    rig.renderer.set_view_settings(corner, Some(&dim)).unwrap();
    rig.renderer.draw().rect(Vec2::ZERO, Vec2::splat(16.0), [0.25, 0.25, 0.25, 1.0]).unwrap();
    rig.frame();
    let white = 203.0 / 80.0;
    assert_near(signal_at(&mut rig, 8, 8), Vec3::splat(0.25 * white), 0.02);
    assert_near(signal_at(&mut rig, WIDTH - 8, HEIGHT - 8), Vec3::splat(0.5 * white), 0.02);
    assert!(signal_at(&mut rig, 40, 8).x > 4.0 * white);
}

#[test]
fn another_vulkan_device_gets_the_very_picture() {
    // OpenGL must be of the same Mesa as Vulkan, so `tests/platforms/run.sh opengl` runs its example.
    let program = NativeProgram::build("examples/c/vulkan.c", Linkage::Shared, &["-lvulkan"]);
    let said = run(program
        .command()
        .arg(save(program.folder(), &cards()))
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"));
    assert!(said.starts_with("shared, with") && said.lines().count() == 1, "{said}");
    let [host, own] = ["host.ppm", "fra.ppm"].map(|name| std::fs::read(program.folder().join(name)).unwrap());
    assert!(host == own && own[20..].iter().any(|byte| *byte != own[20]));
}

#[test]
fn every_kind_of_view_is_shared_at_its_own_size_and_format() {
    let mut rig = glowing(RendererKind::RayTraced, DisplayColors::Srgb, Vec3::ONE);
    let half = rig.renderer.add_view(&View { rectangle: [0.0, 0.0, 0.5, 1.0], ..View::default() }).unwrap();
    let texture = View { target: ViewTarget::Radiance, texture_width: 32, texture_height: 16, ..View::default() };
    let (texture, main) = (rig.renderer.add_view(&texture).unwrap(), rig.renderer.main_view());
    assert_eq!(rig.renderer.copy_to_shared(main).unwrap_err().status(), Status::InvalidState);
    let (bytes, floats) = (37, 97);
    for (view, expected) in
        [(main, (WIDTH, HEIGHT, bytes)), (half, (WIDTH / 2, HEIGHT, bytes)), (texture, (32, 16, floats))]
    {
        let image = rig.renderer.share_view(view).unwrap();
        assert_eq!((image.width, image.height, image.format), expected);
        rig.frame();
        rig.renderer.copy_to_shared(view).unwrap();
    }
    rig.renderer.stop_sharing(half).unwrap();
    assert!(rig.renderer.copy_to_shared(half).is_err());
}

#[test]
fn cpp_and_lua_read_hdr_and_share_a_view() {
    const SHOWN: &str = "true 2.54\n16 8 97\n";
    assert_eq!(run(&mut NativeProgram::build("tests/native/displays.cpp", Linkage::Shared, &[]).command()), SHOWN);
    assert_eq!(run(&mut luajit(None, "tests/native/displays.lua")), SHOWN);
}

/// Intel's drivers for Windows, and MoltenVK, may lack them.
#[test]
fn only_the_compute_rasterizer_uses_64_bit_integers() {
    const CAPABILITY_INT64: [u32; 2] = [2 << 16 | 17, 11];
    let files = std::fs::read_dir(env!("OUT_DIR")).unwrap().map(|entry| entry.unwrap().path());
    let has_them = |file: &std::path::PathBuf| {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&std::fs::read(file).unwrap());
        words[5..].chunks(2).take_while(|pair| pair[0] == CAPABILITY_INT64[0]).any(|pair| pair == CAPABILITY_INT64)
    };
    let shaders = files.filter(|file| file.extension().is_some_and(|it| it == "spv"));
    let mut names: Vec<_> = shaders.filter(has_them).map(|file| file.file_stem().unwrap().to_owned()).collect();
    names.sort();
    assert_eq!(names, ["WORLD_DRAWING_CAMERA_LARGE_COMP", "WORLD_DRAWING_CAMERA_SMALL_COMP"]);
}
