//! Textures with alpha, from so far away that a pixel covers many texels.

use fra::glam::{Mat4, Vec2, Vec3};
use fra::*;

use crate::support::rig::*;

/// Blocks of 8 texels, of which `share` are `solid` and the rest clear and black, as painting programs save them.
/// Returns the true share too.
fn specks(rig: &Rig, share: f32, solid: [u8; 4]) -> (TextureRef, f32) {
    let mut random = fastrand::Rng::with_seed(5);
    let blocks: Vec<bool> = (0..128 * 128).map(|_| random.f32() < share).collect();
    let texture = rig.texture(1024, |x, y| if blocks[(y / 8 * 128 + x / 8) as usize] { solid } else { [0; 4] });
    (texture, blocks.iter().filter(|is_solid| **is_solid).count() as f32 / blocks.len() as f32)
}

#[test]
fn cut_outs_and_blended_specks_keep_their_coverage() {
    for (renderer, rasterizer) in [
        (RendererKind::Raster, Rasterizer::Hardware),
        (RendererKind::Raster, Rasterizer::Compute),
        (RendererKind::RayTraced, Rasterizer::Auto),
    ] {
        let mut rig = Rig::new(&RenderSettings { renderer, rasterizer, ..plain_settings() });
        for (alpha_mode, share) in [(AlphaMode::Mask, 0.2), (AlphaMode::Mask, 0.7), (AlphaMode::Blend, 0.4)] {
            let (base_color_texture, share) = specks(&rig, share, [255; 4]);
            rig.scene.clear();
            rig.add(
                &Shape::quad(),
                &Material { alpha_mode, base_color_texture, ..unlit(Vec3::ONE) },
                Mat4::from_scale(Vec3::splat(1.5)),
            );
            let covered = rig.render().middle(22).x;
            assert!(
                (covered - share).abs() < 0.04,
                "{renderer:?} {rasterizer:?} {alpha_mode:?}: {covered}, not {share}"
            );
        }
    }
}

#[test]
fn the_shadow_of_a_cut_out_keeps_its_coverage() {
    for rasterizer in [Rasterizer::Hardware, Rasterizer::Compute] {
        let mut rig = Rig::new(&RenderSettings { rasterizer, ..plain_settings() });
        rig.add(&Shape::quad(), &lambert(Vec3::ONE), Mat4::from_scale(Vec3::splat(9.0)));
        rig.renderer
            .add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Z, Vec3::ONE, 3.0) })
            .unwrap();
        let open = rig.render().middle(24).x;
        let (base_color_texture, share) = specks(&rig, 0.3, [255; 4]);
        let leaves = Material { alpha_mode: AlphaMode::Mask, base_color_texture, ..Default::default() };
        // Behind the camera.
        rig.add(&Shape::quad(), &leaves, placed(Vec3::Z * 6.0, Vec3::splat(2.0)));
        let shadowed = 1.0 - rig.render().middle(24).x / open;
        assert!((shadowed - share).abs() < 0.05, "{rasterizer:?}: {shadowed}, not {share}");
    }
}

#[test]
fn clear_texels_add_no_colour_unless_the_material_is_opaque() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&RenderSettings { renderer, background_color: [1.0; 4], ..plain_settings() });
        let (base_color_texture, share) = specks(&rig, 0.5, [255; 4]);
        for (alpha_mode, expected) in [(AlphaMode::Blend, 1.0), (AlphaMode::Mask, 1.0), (AlphaMode::Opaque, share)] {
            rig.scene.clear();
            rig.add(&Shape::quad(), &Material { alpha_mode, base_color_texture, ..unlit(Vec3::ONE) }, Mat4::IDENTITY);
            assert_near(rig.render().middle(14).truncate(), Vec3::splat(expected), 0.02);
        }
    }
}

#[test]
fn clear_texels_add_no_colour_to_the_overlay() {
    let mut rig = Rig::new(&plain_settings());
    let texture = specks(&rig, 0.5, [255; 4]).0.texture;
    rig.renderer.draw().rect(Vec2::ZERO, Vec2::splat(200.0), [1.0; 4]).unwrap();
    rig.renderer.draw().image(&OverlayImage { texture, width: 64.0, height: 64.0, ..Default::default() }).unwrap();
    rig.frame();
    assert!(rig.renderer.read_rgba8().unwrap().iter().all(|byte| *byte >= 250));
}
