//! Temporal anti-aliasing. The truth is the accumulated picture.

use fra::glam::Quat;

use super::*;

/// A fan of spokes whose radiance is low enough for TAA to weigh its samples evenly.
fn spokes(rig: &Rig) {
    for index in 0..6 {
        let turn = Quat::from_rotation_z(index as f32 * 0.52 + 0.1);
        let transform = Mat4::from_scale_rotation_translation(
            vec3(2.0, 0.03 + 0.02 * index as f32, 1.0),
            turn,
            Vec3::Z * 0.01 * index as f32,
        );
        rig.add(&Shape::quad(), &glowing(vec3(0.1, 0.05, 0.02 * index as f32)), transform);
    }
}

#[test]
fn edges_are_smooth_in_motion_and_converge_after_it() {
    let mut rig = Rig::new(&plain_settings());
    spokes(&rig);
    let (truth, jagged) = (picture_with(&rig, true), picture_with(&rig, false));
    for quality in PRESETS {
        rig.change(|it| it.taa_quality = quality);
        rig.renderer.reset_history();
        for step in (0..12).rev() {
            let shift = vec3(0.023, 0.011, 0.0) * step as f32;
            rig.look(Vec3::Z * 5.0 + shift, shift);
            rig.frame();
        }
        let error = rig.radiance().mean_difference(&truth) / jagged.mean_difference(&truth);
        assert!(
            error < if quality == Quality::Low { 1.0 } else { 0.7 },
            "{quality:?} has {error} of the error in motion"
        );
    }
    rig.change(|it| it.taa_quality = Quality::High);
    let settled = after_frames(&mut rig, 48);
    assert!(settled.mean_difference(&truth) < 0.2 * jagged.mean_difference(&truth));
    assert_eq!(rig.render().count_differing(&settled, 0.003), 0, "the picture flickers");
}

#[test]
fn a_moving_object_leaves_no_ghost_on_a_busy_background() {
    [Rasterizer::Hardware, Rasterizer::Compute].into_iter().for_each(move_a_card_over_stripes);
}

fn move_a_card_over_stripes(rasterizer: Rasterizer) {
    let mut rig = Rig::new(&RenderSettings { rasterizer, taa_quality: Quality::High, ..plain_settings() });
    // Stripes of black and white, two pixels wide, leave a grey ghost inside the range of colours.
    let stripe = rig.instance(&Shape::quad().data(), &glowing(Vec3::splat(0.1)), Mat4::IDENTITY);
    let camera =
        Camera { projection: Projection::Orthographic, half_height: HEIGHT as f32 / 2.0, ..rig.renderer.camera() };
    rig.renderer.set_camera(&camera).unwrap();
    for x in (-63..64).step_by(4) {
        rig.scene
            .add(&Instance {
                transform: placed(vec3(x as f32, 0.0, -50.0), vec3(1.0, 99.0, 1.0)).to_cols_array(),
                ..stripe
            })
            .unwrap();
    }
    let card = rig.add(&Shape::quad(), &glowing(Vec3::splat(0.05)), Mat4::IDENTITY);
    for step in 0..10 {
        rig.scene.set_transform(card, placed(Vec3::X * (step as f32 * 5.0 - 30.0), Vec3::splat(10.0))).unwrap();
        rig.frame();
    }
    // The card's outline may be soft, and nothing else may differ.
    let (picture, truth) = (rig.radiance(), picture_with(&rig, false));
    for x in (0..WIDTH).filter(|x| x.abs_diff(69) > 1 && x.abs_diff(89) > 1) {
        assert_near(picture.at(x, HEIGHT / 2).truncate(), truth.at(x, HEIGHT / 2).truncate(), 0.004);
    }
}

#[test]
fn a_change_of_colour_and_a_cut_show_at_once() {
    let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..plain_settings() });
    let ball = rig.add(&Shape::sphere(16), &glowing(Vec3::X), Mat4::IDENTITY);
    after_frames(&mut rig, 20);
    rig.scene.set_material(ball, rig.engine.create_material(&glowing(Vec3::Z)).unwrap()).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::Z, 0.002);

    rig.look(vec3(0.1, 0.0, 4.0), Vec3::ZERO);
    rig.renderer.reset_history();
    assert!(rig.render() == picture_with(&rig, false));
}

#[test]
fn coverage_is_averaged_with_colour() {
    let mut rig =
        Rig::new(&RenderSettings { taa_quality: Quality::High, background_color: [0.0; 4], ..plain_settings() });
    rig.add(&Shape::sphere(16), &glowing(Vec3::splat(4.0)), Mat4::IDENTITY);
    let (picture, truth) = (after_frames(&mut rig, 32), picture_with(&rig, true));
    for (pixel, truth) in picture.pixels.iter().zip(&truth.pixels) {
        assert!((pixel.x - 4.0 * pixel.w).abs() < 0.05 && (pixel.w - truth.w).abs() < 0.25, "{pixel} and {truth}");
    }
}

#[test]
fn a_texture_that_scrolls_or_is_swapped_keeps_its_detail() {
    for (renderer, alpha_mode) in [
        (RendererKind::Raster, AlphaMode::Opaque),
        (RendererKind::Raster, AlphaMode::Blend),
        (RendererKind::RayTraced, AlphaMode::Opaque),
    ] {
        let mut rig = Rig::new(&RenderSettings { renderer, taa_quality: Quality::High, ..plain_settings() });
        let mut random = fastrand::Rng::with_seed(2);
        let textures = [(); 2].map(|()| rig.texture(64, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255]));
        let showing = |base_color_texture| Material { base_color_texture, alpha_mode, ..unlit(Vec3::ONE) };
        let wall = rig.add(&Shape::quad(), &showing(textures[0]), Mat4::from_scale(Vec3::splat(4.0)));
        let material = rig.scene.get(wall).unwrap().material;
        let check = |rig: &mut Rig, change: &str| {
            let error = rig.radiance().mean_difference(&picture_with(rig, false));
            assert!(error < 0.02, "{renderer:?}, {alpha_mode:?}, {change}: {error}");
        };
        for step in 0..12 {
            let scrolled = TextureRef { offset: [step as f32 * 0.013, 0.0], ..textures[0] };
            rig.engine.update_material(material, &showing(scrolled)).unwrap();
            rig.frame();
        }
        check(&mut rig, "scrolled");
        rig.engine.update_material(material, &showing(textures[1])).unwrap();
        rig.frame();
        check(&mut rig, "another texture");
        rig.scene.set_material(wall, rig.engine.create_material(&showing(textures[0])).unwrap()).unwrap();
        rig.frame();
        check(&mut rig, "another material");
    }
}

#[test]
fn a_texture_that_a_morph_target_scrolls_keeps_its_detail() {
    let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..plain_settings() });
    let (quad, mut random) = (Shape::quad(), fastrand::Rng::with_seed(2));
    let base_color_texture = rig.texture(64, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255]);
    let morph_targets = &[MorphTarget { uvs0: &[[0.013, 0.0]; 4], ..Default::default() }];
    let (mesh, material) =
        (MeshData { morph_targets, ..quad.data() }, Material { base_color_texture, ..unlit(Vec3::ONE) });
    let wall = rig.scene.add(&rig.instance(&mesh, &material, Mat4::from_scale(Vec3::splat(4.0)))).unwrap();
    for step in 0..12 {
        rig.scene.set_morph_weights(wall, &[step as f32]).unwrap();
        rig.frame();
    }
    let error = rig.radiance().mean_difference(&picture_with(&rig, false));
    assert!(error < 0.02, "{error}");
}

#[test]
fn the_edges_of_a_surface_whose_texture_scrolls_stay_smooth() {
    let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..plain_settings() });
    let plain = rig.texture(1, |_, _| [255; 4]);
    let showing = |offset| Material { base_color_texture: TextureRef { offset, ..plain }, ..unlit(Vec3::splat(0.1)) };
    let card = rig.add(&Shape::quad(), &showing([0.0; 2]), Mat4::from_rotation_z(0.3));
    for step in 0..24 {
        rig.engine.update_material(rig.scene.get(card).unwrap().material, &showing([step as f32; 2])).unwrap();
        rig.frame();
    }
    let (truth, jagged) = (picture_with(&rig, true), picture_with(&rig, false));
    assert!(rig.radiance().mean_difference(&truth) < 0.4 * jagged.mean_difference(&truth));
}
