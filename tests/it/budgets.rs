//! Frames that need more room than a renderer starts with.

use fra::glam::{Mat4, Vec3, Vec4};
use fra::*;

use crate::support::rig::*;

fn blended(color: Vec3, alpha: f32) -> Material {
    Material { base_color: color.extend(alpha).into(), alpha_mode: AlphaMode::Blend, ..unlit(color) }
}

/// Panes that fill the picture, one behind the other from `z` on.
fn add_panes(rig: &Rig, material: &Material, z: f32, count: u32) {
    let pane = rig.instance(&Shape::quad().data(), material, Mat4::IDENTITY);
    let at = |index| placed(Vec3::Z * (z - 0.01 * index as f32), Vec3::splat(20.0)).to_cols_array();
    rig.scene.add_many(&(0..count).map(|index| Instance { transform: at(index), ..pane }).collect::<Vec<_>>()).unwrap();
}

#[test]
fn any_number_of_layers_blend_in_their_order() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&RenderSettings { renderer, denoise: false, ..plain_settings() });
        rig.renderer.resize(48, 36).unwrap();
        add_panes(&rig, &blended(Vec3::Z, 1.0), -2.0, 3);
        add_panes(&rig, &blended(Vec3::X, 0.005), 1.0, 90);
        add_panes(&rig, &blended(Vec3::Y, 0.5), -1.0, 1);
        let passed = 0.995f32.powi(90);
        // Rays merge the last layers by chance, which leaves noise.
        let tolerance = if renderer == RendererKind::Raster { 2e-3 } else { 0.03 };
        assert_near(rig.render().mean().truncate(), Vec3::new(1.0 - passed, passed / 2.0, passed / 2.0), tolerance);
    }
}

#[test]
fn clear_texels_take_no_room() {
    let mut rig = Rig::new(&plain_settings());
    let base_color_texture = rig.texture(64, |_, y| [0, 255, 0, if y == 8 { 255 } else { 0 }]);
    add_panes(&rig, &Material { base_color_texture, ..blended(Vec3::ONE, 1.0) }, 1.0, 1);
    rig.render();
    let memory = rig.engine.memory_bytes();
    add_panes(&rig, &Material { base_color_texture, ..blended(Vec3::ONE, 1.0) }, 1.0, 150);
    add_panes(&rig, &blended(Vec3::X, 1.0), -1.0, 1);
    assert_eq!(rig.render().mean(), Vec4::new(1.0, 0.0, 0.0, 1.0));
    // A list of them all would take 22 MB.
    assert!(rig.engine.memory_bytes() < memory + (16 << 20));
}

#[test]
fn a_picture_that_is_read_has_all_its_layers() {
    // The second has more fragments than any list holds, and is drawn in bands.
    for (width, height, count) in [(128, 96, 40), (1024, 768, 22)] {
        let mut rig = Rig::new(&RenderSettings { accumulate: true, ..plain_settings() });
        rig.renderer.resize(width, height).unwrap();
        add_panes(&rig, &blended(Vec3::ONE, 0.5), 1.0, 1);
        add_panes(&rig, &blended(Vec3::X, 1.0), 0.0, count - 1);
        let picture = rig.render();
        assert!(picture.pixels.iter().all(|pixel| *pixel == Vec4::new(1.0, 0.5, 0.5, 1.0)), "at {width}x{height}");
        assert_eq!(rig.renderer.stats().frame_count, 1);
    }
}

#[test]
fn no_average_keeps_a_frame_that_overflowed() {
    let mut rig = Rig::new(&RenderSettings { accumulate: true, ..plain_settings() });
    add_panes(&rig, &blended(Vec3::ONE, 0.02), 1.0, 60);
    (0..6).for_each(|_| rig.frame());
    let expected = 1.0 - 0.98f32.powi(60);
    assert!(rig.radiance().pixels.iter().all(|pixel| (pixel.x - expected).abs() < 2e-3));
}

#[test]
fn the_shadow_cache_keeps_no_frame_that_overflowed() {
    let mut rig = Rig::new(&RenderSettings { shadow_cascade_count: 1, shadow_distance: 8.0, ..plain_settings() });
    rig.renderer.add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Z, Vec3::ONE, 3.0) }).unwrap();
    rig.add(&Shape::quad(), &lambert(Vec3::ONE), Mat4::from_scale(Vec3::splat(9.0)));
    // A thousand clusters of specks that cover no texel, behind the camera.
    let speck = |index: u32| {
        Vec3::new((index / 64 % 32) as f32, (index / 2048) as f32, 0.0) / 32.0 + Vec3::X * (index % 64) as f32 * 1e-6
    };
    let positions: Vec<[f32; 3]> = (0..64_000)
        .flat_map(|index| [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| (speck(index) + corner * 1e-6).into()))
        .collect();
    let behind = |position: Vec3, size: f32| placed(position + Vec3::Z * 6.0, Vec3::splat(size));
    let fixed = |mesh: &MeshData| Instance {
        mobility: Mobility::Static,
        ..rig.instance(mesh, &Material::default(), behind(Vec3::X * 4.0, 1.0))
    };
    let (dust, card) = (
        fixed(&MeshData { positions: &positions, generate_lods: false, ..Default::default() }),
        fixed(&Shape::quad().data()),
    );
    let places: Vec<_> =
        (0..9).map(|index| Vec3::new((index % 3) as f32 - 1.0, (index / 3) as f32 - 1.0, 0.0) * 1.5).collect();
    for place in &places {
        rig.scene.add_many(&vec![dust; 700]).unwrap();
        rig.scene.add(&Instance { transform: behind(*place, 0.5).to_cols_array(), ..card }).unwrap();
    }
    (0..4).for_each(|_| rig.frame());
    let picture = rig.radiance();
    places.iter().for_each(|place| assert_near(rig.seen(&picture, *place), Vec3::ZERO, 1e-3));
}
