//! Light that bounces.

use super::*;

/// A room that is lit by a glowing panel, by a lamp, and through a window.
fn furnish(rig: &mut Rig) {
    let (white, red) = (lambert(Vec3::splat(0.75)), lambert(vec3(0.7, 0.15, 0.1)));
    add_box(rig, &Material { roughness: 0.4, specular: 1.0, ..white }, vec3(0.0, -0.05, 0.0), vec3(2.1, 0.05, 3.1));
    add_box(rig, &white, vec3(0.0, 2.55, 0.0), vec3(2.1, 0.05, 3.1));
    for z in [-3.05, 3.05] {
        add_box(rig, &white, vec3(0.0, 1.25, z), vec3(2.1, 1.3, 0.05));
    }
    add_box(rig, &red, vec3(-2.05, 1.25, 0.0), vec3(0.05, 1.3, 3.1));
    add_box(rig, &white, vec3(2.05, 1.25, -1.0), vec3(0.05, 1.3, 2.1));
    add_box(rig, &white, vec3(0.5, 0.4, -1.0), Vec3::splat(0.4));
    let panel = Material { emissive: [6.0; 3], ..lambert(Vec3::ZERO) };
    rig.add(&Shape::floor(), &panel, placed(vec3(-0.5, 2.45, 2.0), vec3(0.4, -1.0, 0.4)));
    rig.renderer.add_light(&shadowed(Light::point(vec3(1.0, 1.5, 0.5), vec3(0.4, 0.6, 1.0), 0.0, 1.5))).unwrap();
    rig.change(|settings| settings.ibl_intensity = 1.0);
    rig.look(vec3(0.0, 1.3, 2.0), vec3(0.0, 1.0, -3.0));
}

/// The mean of each block of 16 by 16 pixels.
fn blocks(picture: &Picture) -> impl Iterator<Item = Vec3> {
    let block =
        |x: u32, y: u32| (0..256).map(|at| picture.at(x + at % 16, y + at / 16).truncate()).sum::<Vec3>() / 256.0;
    (0..SIZE.1).step_by(16).flat_map(move |y| (0..SIZE.0).step_by(16).map(move |x| block(x, y)))
}

#[test]
fn a_room_has_the_light_of_the_physical_ray_tracer() {
    let settings =
        RenderSettings { physical: true, accumulate: true, denoise: false, ..lit_settings(RendererKind::RayTraced) };
    let mut physical = rig_on(true, &settings);
    furnish(&mut physical);
    let truth = after(&mut physical, 64);
    in_every_way(furnish, |rig, ()| {
        let picture = after(rig, 48);
        assert_near((picture.mean() / truth.mean()).truncate(), Vec3::ONE, 0.05);
        blocks(&picture).zip(blocks(&truth)).for_each(|(got, wanted)| assert_near(got / wanted, Vec3::ONE, 0.1));
    });
}

#[test]
fn bounces_add_up_to_the_geometric_series_or_to_as_many_as_are_asked_for() {
    let build = |rig: &mut Rig| {
        let walls = Material { emissive: [0.2; 3], double_sided: true, ..lambert(Vec3::splat(0.8)) };
        rig.add(&Shape::sphere(24), &walls, Mat4::from_scale(Vec3::splat(6.0)));
    };
    in_every_way(build, |rig, ()| {
        for (bounces, frames, radiance) in [(limits::MAX_BOUNCES, 64, 1.0), (1, 8, 0.2 * (1.0 + 0.8 + 0.64))] {
            rig.change(|settings| settings.bounces = bounces);
            rig.renderer.reset_history();
            assert_near(after(rig, frames).mean().truncate() / radiance, Vec3::ONE, 0.05);
        }
    });
}

#[test]
fn a_closed_room_beside_a_bright_one_is_black() {
    let build = |rig: &mut Rig| {
        // The floor and the ceiling run through both, and the wall between is turned off the cache's grid.
        add_room(rig, &lambert(Vec3::splat(0.8)), Vec3::ZERO, vec3(4.0, 1.25, 2.0));
        let wall = Mat4::from_rotation_y(0.2) * Mat4::from_scale(vec3(0.05, 1.3, 2.1));
        rig.add(&Shape::cube(), &lambert(Vec3::splat(0.8)), wall);
        rig.renderer.add_light(&shadowed(Light::point(vec3(1.0, 0.0, 0.0), Vec3::ONE, 0.0, 20.0))).unwrap();
        rig.renderer.add_light(&sun_overhead()).unwrap();
        rig.change(|settings| settings.ibl_intensity = 1.0);
    };
    in_every_way(build, |rig, ()| {
        rig.look(vec3(-3.5, 0.0, 0.0), Vec3::ZERO);
        assert_eq!(after(rig, 4).mean().truncate(), Vec3::ZERO);
        // The cache still holds the bright room when the camera comes back.
        rig.look(vec3(3.5, 0.0, 0.0), Vec3::ZERO);
        let bright = after(rig, 16).mean().x;
        rig.look(vec3(-3.5, 0.0, 0.0), Vec3::ZERO);
        let dark = after(rig, 4).mean().x;
        assert!(bright > 1.0 && dark < bright / 255.0, "{dark} beside {bright}");
    });
}

#[test]
fn a_mirror_shows_what_is_behind_the_camera() {
    let build = |rig: &mut Rig| {
        rig.add(
            &Shape::quad(),
            &Material { metallic: 1.0, roughness: 0.0, ..Default::default() },
            Mat4::from_scale(Vec3::splat(4.0)),
        );
        add_box(rig, &unlit(Vec3::Y), vec3(2.0, 0.0, 8.0), vec3(2.0, 4.0, 0.1));
    };
    in_every_way(build, |rig, ()| {
        let picture = rig.render();
        assert_near(picture.at(SIZE.0 / 2, SIZE.1 / 2).truncate(), Vec3::Y, 0.01);
        assert_near(picture.at(SIZE.0 / 2 - 1, SIZE.1 / 2).truncate(), Vec3::ZERO, 0.01);
    });
}

#[test]
fn the_shown_parts_of_the_light_add_up_and_a_frame_can_be_repeated() {
    let shown = |shown_light| {
        let mut rig =
            rig_on(true, &RenderSettings { shown_light, denoise: false, ..lit_settings(RendererKind::Raster) });
        furnish(&mut rig);
        after(&mut rig, 6)
    };
    let (all, parts) =
        (shown(ShownLight::All), [ShownLight::Direct, ShownLight::Indirect, ShownLight::Reflections].map(shown));
    assert!(all == shown(ShownLight::All));
    assert!(parts.iter().all(|part| part.mean().x > 0.0));
    assert_near((parts.iter().map(Picture::mean).sum::<glam::Vec4>() / all.mean()).truncate(), Vec3::ONE, 0.01);
    assert!(shown(ShownLight::Cache).mean().x > all.mean().x / 4.0);
}
