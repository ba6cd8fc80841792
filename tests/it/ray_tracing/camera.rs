//! What lines of sight see must be what the rasterizer draws.

use fra::glam::{Vec3, Vec4};
use fra::*;

use super::{add_card, traced_settings};
use crate::support::native::{Linkage, NativeProgram, run};
use crate::support::rig::{Picture, Rig, Shape, lambert, placed, unlit};

/// Switches the running renderer, and returns the rasterized picture and the traced one.
fn both_pictures(rig: &mut Rig) -> [Picture; 2] {
    [RendererKind::Raster, RendererKind::RayTraced].map(|kind| {
        rig.change(|settings| settings.renderer = kind);
        rig.render()
    })
}

#[test]
fn sides_planes_fog_and_background_are_as_in_raster() {
    let mut rig = Rig::new(&RenderSettings {
        background_color: [0.2, 0.4, 0.6, 0.5],
        fog_density: 0.1,
        fog_start: 1.0,
        ..traced_settings()
    });
    let (red, both_sides) = (unlit(Vec3::X), Material { double_sided: true, ..unlit(Vec3::Y) });
    let card = |material, x: f32, y: f32, scale: Vec3| {
        rig.add(&Shape::quad(), material, placed(Vec3::new(x, y, 0.0), scale * 0.5))
    };
    card(&red, -2.0, 1.0, Vec3::ONE);
    card(&red, -0.7, 1.0, Vec3::new(-1.0, 1.0, 1.0));
    card(&red, 0.7, 1.0, Vec3::new(1.0, 1.0, -1.0));
    card(&both_sides, 2.0, 1.0, Vec3::new(-1.0, 1.0, -1.0));
    card(&red, 2.0, -1.0, Vec3::new(1.0, 1.0, 0.0));
    // Cut by the near plane, and by the far one.
    rig.add(&Shape::floor(), &unlit(Vec3::Z), placed(Vec3::new(0.0, -2.0, 0.0), Vec3::new(1.0, 1.0, 30.0)));
    add_card(&rig, &red, Vec3::new(0.0, 0.0, 4.5), 1.0);

    for projection in [Projection::Perspective, Projection::Orthographic] {
        rig.renderer
            .set_camera(&Camera { projection, half_height: 3.0, z_near: 1.0, z_far: 9.0, ..Default::default() })
            .unwrap();
        rig.look(Vec3::new(0.1, 0.4, 5.0), Vec3::ZERO);
        let [rasterized, traced] = both_pictures(&mut rig);
        assert!(rasterized.count_differing(&traced, 0.01) < 12, "{projection:?}");
        assert!(rig.seen(&traced, Vec3::new(-0.7, 1.0, 0.0)).x > 0.7, "a mirrored card keeps its front");
        assert!(traced.at(0, 0).abs_diff_eq(Vec4::new(0.1, 0.2, 0.3, 0.5), 1e-3));
    }
}

#[test]
fn bloom_and_tone_mapping_are_as_in_raster() {
    let mut rig = Rig::new(&RenderSettings { bloom_quality: Quality::High, bloom_intensity: 0.3, ..traced_settings() });
    add_card(&rig, &Material { emissive: [9.0, 2.0, 0.5], ..lambert(Vec3::ZERO) }, Vec3::ZERO, 0.5);
    let [rasterized, traced] = [RendererKind::Raster, RendererKind::RayTraced].map(|kind| {
        rig.renderer.set_kind(kind).unwrap();
        rig.frame();
        rig.renderer.read_rgba8().unwrap()
    });
    assert!(rasterized.iter().zip(&traced).all(|(a, b)| a.abs_diff(*b) <= 1));
    let (x, y) = rig.pixel_of(Vec3::X * 0.7);
    assert!(traced[(y * rig.renderer.size().0 + x) as usize * 4] > 30, "the glow reaches past the card");
}

#[test]
fn one_call_from_c_switches_the_renderer() {
    run(&mut NativeProgram::build("tests/native/switch.c", Linkage::Shared, &[]).command());
}

#[test]
fn picks_find_the_nearest_surface() {
    let mut rig = Rig::new(&traced_settings());
    let wall = add_card(&rig, &unlit(Vec3::ONE), Vec3::ZERO, 2.0);
    let veil = Material { alpha_mode: AlphaMode::Blend, base_color: [1.0, 1.0, 1.0, 0.5], ..Default::default() };
    let veil = add_card(&rig, &veil, Vec3::Z, 0.3);
    for (instance, point) in [(wall, Vec3::X), (veil, Vec3::Z)] {
        let (x, y) = rig.pixel_of(point);
        rig.renderer.request_pick(x, y).unwrap();
        rig.frame();
        rig.renderer.wait_idle().unwrap();
        let pick = rig.renderer.poll_pick().unwrap();
        assert_eq!(pick.instance, instance);
        assert!(pick.position.distance(point) < 0.08);
    }
}

#[test]
fn an_empty_scene_and_a_resize_are_traced() {
    let mut rig = Rig::new(&RenderSettings {
        denoise: true,
        taa_quality: Quality::High,
        background_color: [0.25, 0.5, 1.0, 1.0],
        ..traced_settings()
    });
    for (width, height) in [(1, 1), (67, 3), (40, 70)] {
        rig.renderer.resize(width, height).unwrap();
        rig.frame();
        assert!(rig.render().mean().abs_diff_eq(Vec4::new(0.25, 0.5, 1.0, 1.0), 1e-3));
    }
    let names: Vec<_> = rig.renderer.stages().map(|stage| stage.name).collect();
    assert_eq!(names, ["Pick", "Trace", "Denoise", "Bloom", "Composite"]);
    assert_eq!(rig.renderer.stats().rays, 40 * 70, "one ray a pixel");
}
