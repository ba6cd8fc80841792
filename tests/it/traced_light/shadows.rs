//! Every light casts its shadow.

use super::*;

#[test]
fn a_wall_stops_any_number_of_lights_of_every_kind() {
    let build = |rig: &mut Rig| {
        look_at_floor(rig);
        let wall = add_box(rig, &lambert(Vec3::ZERO), vec3(0.0, 5.0, -3.0), vec3(30.0, 5.0, 0.05));
        let (behind, towards) = (|index: u32| vec3(index as f32 / 10.0 - 4.0, 3.0, -4.0), vec3(0.0, -1.0, 1.0));
        for index in 0..80 {
            let light = match index % 3 {
                0 => Light::point(behind(index), Vec3::ONE, 0.0, 5.0),
                1 => Light::spot(behind(index), towards, Vec3::ONE, 0.0, 0.7, 0.9, 5.0),
                _ => Light::area(behind(index), towards, Vec3::X, 0.2, 0.2, Vec3::ONE, 20.0),
            };
            rig.renderer.add_light(&shadowed(light)).unwrap();
        }
        add_box(rig, &Material { emissive: [9.0; 3], ..lambert(Vec3::ZERO) }, behind(40), Vec3::splat(0.3));
        wall
    };
    in_every_way(build, |rig, wall| {
        rig.scene.set_visible(*wall, true).unwrap();
        assert_eq!(after(rig, 4).mean().truncate(), Vec3::ZERO);
        rig.scene.set_visible(*wall, false).unwrap();
        assert!(after(rig, 4).mean().x > 1.0);
    });
}

#[test]
fn a_light_with_a_size_has_the_penumbra_of_its_disc() {
    // A roof at 3 m ends over the origin, and the sun's disc spreads its edge to 0.6 m on either side.
    let build = |rig: &mut Rig| {
        look_at_floor(rig);
        add_box(rig, &lambert(Vec3::ZERO), vec3(-10.0, 3.0, 0.0), vec3(10.0, 0.001, 10.0));
        rig.renderer.add_light(&Light { source_radius: 0.2_f32.atan(), ..sun_overhead() }).unwrap();
    };
    in_every_way(build, |rig, ()| {
        let picture = after(rig, 32);
        for share in [-1.3_f32, -0.5, 0.0, 0.5, 1.3] {
            let (column, edge) = (rig.pixel_of(Vec3::X * 0.6 * share).0, share.clamp(-1.0, 1.0));
            let uncovered = 0.5 + (edge.asin() + edge * (1.0 - edge * edge).sqrt()) / std::f32::consts::PI;
            let mean = (0..SIZE.1).map(|row| picture.at(column, row).x).sum::<f32>() / SIZE.1 as f32;
            assert!((mean - uncovered).abs() < 0.06, "{mean} at {share}, and not {uncovered}");
        }
    });
}

#[test]
fn a_coarse_smooth_ball_fades_into_its_own_shadow() {
    let build = |rig: &mut Rig| {
        rig.add(
            &Shape::sphere(16),
            &lambert(Vec3::ONE),
            Mat4::from_rotation_y(0.15) * Mat4::from_scale(Vec3::splat(3.5)),
        );
        rig.renderer.add_light(&Light { direction: [-1.0, 0.0, 0.0], cast_shadows: false, ..sun_overhead() }).unwrap()
    };
    in_every_way(build, |rig, sun| {
        let [without, with] = [false, true].map(|cast_shadows| {
            rig.renderer.update_light(*sun, &Light { cast_shadows, ..rig.renderer.light(*sun).unwrap() }).unwrap();
            rig.render()
        });
        assert!(with.mean().x > 0.02);
        assert_eq!(with.count_differing(&without, 0.02), 0);
    });
}
