//! Custom stages in a renderer.

use fra::glam::{Mat4, Vec3, Vec4, vec3};

use super::*;
use crate::support::rig::*;

/// A stage whose output is its input times `scale`, plus `shift`, with an alpha of 1.
fn affine(name: &str, input: StageInput, scale: f32, shift: f32) -> CustomStage {
    let options = StageOptions { name, inputs: &[input], push_constant_size: 32, ..StageOptions::default() };
    let stage = CustomStage::from_file(&options, shader_file("affine", "1.0")).unwrap();
    set_affine(&stage, scale, shift);
    stage
}

fn set_affine(stage: &CustomStage, scale: f32, shift: f32) {
    stage
        .set_push_constants(bytemuck::bytes_of(&[Vec3::splat(scale).extend(0.0), Vec3::splat(shift).extend(1.0)]))
        .unwrap();
}

fn names(rig: &Rig) -> Vec<String> {
    rig.renderer.stages().map(|stage| stage.name.to_owned()).collect()
}

/// With a grey square above the picture's centre.
fn rig_with_square() -> Rig {
    let rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &unlit(Vec3::splat(0.25)), placed(Vec3::Y, Vec3::splat(0.5)));
    rig
}

#[test]
fn stages_run_in_order_with_each_frames_push_constants_in_both_renderers() {
    let mut rig = rig_with_square();
    let (add, double) = (affine("Add", StageInput::SceneColor, 1.0, 0.0), affine("", StageInput::SceneColor, 2.0, 0.0));
    rig.renderer.insert_stage("Composite", &double).unwrap();
    rig.renderer.insert_stage("Custom1", &add).unwrap();
    for kind in BOTH_RENDERERS {
        rig.change(|settings| settings.renderer = kind);
        assert!(names(&rig).ends_with(&["Add", "Custom1", "Composite"].map(String::from)));
        for shift in [0.5, 3.0] {
            set_affine(&add, 1.0, shift);
            let picture = rig.render();
            assert_near(rig.seen(&picture, Vec3::Y), Vec3::splat(2.0 * (0.25 + shift)), 0.02);
            assert_near(rig.seen(&picture, Vec3::NEG_Y), Vec3::splat(2.0 * shift), 0.02);
        }
    }
    assert_refused(rig.renderer.append_stage(&add), Status::InvalidArgument, "\"Add\" already");
    assert_refused(
        rig.renderer.insert_stage("bloom", &double),
        Status::InvalidArgument,
        "no stage \"bloom\". The stages are: Pick",
    );
    assert_refused(add.set_push_constants(&[0; 33]), Status::InvalidArgument, "33 bytes");
}

#[test]
fn depths_and_normals_are_plain_numbers() {
    let mut rig = Rig::new(&plain_settings());
    let (turn, camera) = (Mat4::from_rotation_y(0.5), Camera { z_near: 2.0, z_far: 20.0, ..rig.renderer.camera() });
    rig.add(&Shape::quad(), &lambert(Vec3::ONE), turn);
    rig.renderer.set_camera(&camera).unwrap();
    rig.look(vec3(0.0, 3.0, 4.0), Vec3::ZERO);
    rig.renderer.insert_stage("Composite", &affine("", StageInput::SceneColor, 1.0, 0.0)).unwrap();
    let depth = rig.renderer.view_projection().project_point3(Vec3::ZERO).z;
    for kind in BOTH_RENDERERS {
        rig.change(|settings| settings.renderer = kind);
        for (input, surface, background, tolerance) in [
            (StageInput::Depth, Vec3::X * depth, Vec3::X, 0.005),
            (StageInput::ViewDepth, Vec3::X * 5.0, Vec3::X * 20.0, 0.06),
            (StageInput::Normal, turn.z_axis.truncate(), Vec3::ZERO, 0.005),
        ] {
            rig.renderer.replace_stage("Custom1", &affine("", input, 1.0, 1.0)).unwrap();
            let picture = rig.render();
            assert_near(picture.center().truncate() - 1.0, surface, tolerance);
            assert_near(picture.at(0, 0).truncate() - 1.0, background, tolerance);
        }
    }
}

#[test]
fn a_bound_stage_changes_the_pixels_of_its_materials_alone() {
    let mut rig = Rig::new(&plain_settings());
    let places = [-2.0, 0.0, 2.0].map(|x| Vec3::X * x);
    let ids =
        places.map(|place| rig.add(&Shape::sphere(12), &unlit(Vec3::splat(0.5)), placed(place, Vec3::splat(0.8))));
    let (plain, stage) = (rig.render(), affine("Glow", StageInput::SceneColor, 1.0, 1.0));
    rig.renderer.insert_stage("Composite", &stage).unwrap();
    for id in [ids[2], ids[0]] {
        stage.bind_material(rig.scene.get(id).unwrap().material).unwrap();
    }
    for (index, (before, after)) in plain.pixels.iter().zip(rig.render().pixels).enumerate() {
        let is_bound = before.x > 0.0 && (index as u32 % WIDTH).abs_diff(WIDTH / 2) > 16;
        // A 16-bit float has steps of 0.001 there.
        assert!(if is_bound { after.abs_diff_eq(Vec4::new(1.5, 1.5, 1.5, 1.0), 1e-3) } else { after == *before });
    }
    stage.clear_materials();
    assert_eq!(rig.render().count_differing(&plain, 0.9), plain.pixels.len());
    assert_refused(stage.bind_material(MaterialId::default()), Status::InvalidId, "is 0");
}

#[test]
fn in_composites_place_and_after_it_a_stage_makes_the_finished_picture() {
    let mut rig = rig_with_square();
    let (plain, square) = (shown(&mut rig), rig.pixel_of(Vec3::Y));
    let last = affine("Last", StageInput::SceneColor, 1.0, 0.0);
    rig.renderer.append_stage(&last).unwrap();
    assert!(shown(&mut rig) == plain);

    // In sRGB, 0.25 is 137 and 0.5 is 188.
    rig.renderer.replace_stage("Composite", &affine("Curve", StageInput::SceneColor, 2.0, 0.0)).unwrap();
    assert_color(shown(&mut rig)[square], [188, 188, 188, 255]);
    set_affine(&last, -1.0, 1.0);
    let picture = drawn(&mut rig, |draw| draw.rect(glam::Vec2::ZERO, glam::Vec2::ONE, RED));
    assert_eq!((picture[(0, 0)].0, picture[(1, 0)].0), ([255, 0, 0, 255], [255; 4]));

    rig.renderer.remove_stage("Last").unwrap();
    rig.renderer.remove_stage("Curve").unwrap();
    assert_color(shown(&mut rig)[square], [137, 137, 137, 255]);
    rig.renderer.reset_stages();
    assert!(shown(&mut rig) == plain);
}

#[test]
fn a_stage_among_the_accumulated_ones_starts_accumulation_again_when_it_changes() {
    let mut rig = rig_with_square();
    rig.change(|settings| settings.accumulate = true);
    let [early, late] = ["Early", "Late"].map(|name| affine(name, StageInput::SceneColor, 1.0, 0.0));
    rig.renderer.insert_stage("Lighting", &early).unwrap();
    rig.renderer.insert_stage("Composite", &late).unwrap();
    for (stage, shift, frames) in [(&early, 0.0, 1), (&early, 0.0, 2), (&late, 1.0, 3), (&early, 1.0, 1)] {
        set_affine(stage, 1.0, shift);
        rig.frame();
        assert_eq!(rig.renderer.stats().accumulated_frames, frames);
    }
}

#[test]
fn any_stage_can_be_removed_or_replaced_and_all_of_them_at_once() {
    let mut rig = Rig::new(&RenderSettings { shadow_map_resolution: 64, ..Default::default() });
    rig.renderer.resize(32, 24).unwrap();
    rig.renderer.add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_ONE, Vec3::ONE, 2.0) }).unwrap();
    let cube = rig.add(&Shape::cube(), &lambert(Vec3::ONE), Mat4::IDENTITY);
    rig.add(
        &Shape::quad(),
        &Material { transmission: 1.0, ..Default::default() },
        placed(Vec3::Z * 2.0, Vec3::splat(0.5)),
    );
    rig.renderer.set_outline(&[cube], RED).unwrap();
    let stage = affine("", StageInput::Normal, 1.0, 0.0);
    stage.bind_material(rig.scene.get(cube).unwrap().material).unwrap();
    let frames = |rig: &mut Rig| (0..2).for_each(|_| drop(drawn(rig, |draw| draw.billboard(&Billboard::default()))));
    for kind in BOTH_RENDERERS {
        rig.change(|settings| settings.renderer = kind);
        let all = names(&rig);
        for name in &all {
            rig.renderer.remove_stage(name).unwrap();
            frames(&mut rig);
            rig.renderer.reset_stages();
            frames(&mut rig);
            rig.renderer.replace_stage(name, &stage).unwrap();
            frames(&mut rig);
            assert_eq!(names(&rig), all);
            rig.renderer.reset_stages();
        }
        all.iter().try_for_each(|name| rig.renderer.remove_stage(name)).unwrap();
        assert!(names(&rig).is_empty() && shown(&mut rig).pixels().all(|pixel| pixel.0 == [0; 4]));
        rig.renderer.reset_stages();
    }
}

#[test]
fn one_stage_runs_in_two_renderers_and_follows_a_resize() {
    let (mut first, stage) = (rig_with_square(), affine("Shared", StageInput::ViewDepth, 1.0, 0.0));
    let mut second = Rig::sharing(&first.engine, &first.scene, &plain_settings());
    for rig in [&mut first, &mut second] {
        rig.renderer.insert_stage("Composite", &stage).unwrap();
        rig.frame();
        rig.renderer.resize(41, 67).unwrap();
        let picture = rig.render();
        assert_near(rig.seen(&picture, Vec3::Y), Vec3::X * 5.0, 0.01);
    }
}

#[test]
fn without_the_taa_stage_the_picture_does_not_shake() {
    let mut rig = rig_with_square();
    rig.change(|settings| settings.taa_quality = Quality::High);
    rig.renderer.remove_stage("Taa").unwrap();
    let first = rig.render();
    assert!((0..4).all(|_| rig.render() == first));
}
