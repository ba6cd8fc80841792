//! Ambient occlusion. White surfaces would bounce the light back, so these are dark.

use super::*;

const ALBEDO: f32 = 0.04;

/// A floor whose radiance is how open it is.
fn open_floor() -> Rig {
    let mut rig = Rig::new(&RenderSettings {
        ambient: [1.0 / ALBEDO; 3],
        background_color: [1.0; 4],
        ssao_radius: 2.0,
        ..plain_settings()
    });
    rig.add(&Shape::floor(), &lambert(Vec3::splat(ALBEDO)), Mat4::from_scale(Vec3::splat(50.0)));
    rig.look(vec3(0.0, 4.0, 4.0), Vec3::ZERO);
    rig
}

#[test]
fn a_plane_and_a_ball_do_not_occlude_themselves() {
    let mut rig = open_floor();
    rig.add(&Shape::sphere(48), &lambert(Vec3::splat(ALBEDO)), Mat4::from_translation(Vec3::Y * 4.0));
    rig.look(vec3(3.0, 2.0, 9.0), Vec3::Y * 2.0);
    let bare = rig.render();
    for quality in PRESETS {
        rig.change(|it| it.ssao_quality = quality);
        assert_eq!(rig.render().count_differing(&bare, 0.01), 0, "{quality:?}");
    }
}

/// The share of a floor's light that passes a wall, if only what lies within a distance of 1 occludes.
fn open_beside_wall(distance: f32) -> f32 {
    let distance = distance.min(1.0);
    1.0 - (distance.acos() - distance * (1.0 - distance * distance).sqrt()) / std::f32::consts::PI
}

#[test]
fn the_foot_of_a_wall_is_half_open_and_smooth_without_taa() {
    let mut rig = open_floor();
    rig.add(&Shape::quad(), &lambert(Vec3::splat(ALBEDO)), Mat4::from_scale(Vec3::splat(50.0)));
    for (projection, quality) in
        PRESETS.map(|it| (Projection::Perspective, it)).into_iter().chain([(Projection::Orthographic, Quality::High)])
    {
        rig.renderer.set_camera(&Camera { projection, half_height: 3.0, ..rig.renderer.camera() }).unwrap();
        rig.change(|it| (it.ssao_quality, it.ssao_radius) = (quality, 1.5));
        let picture = rig.render();
        // Samples are sparse towards the end of the radius, and fade there. More of them see more of the wall.
        let least_reach = [0.33, 0.45, 0.6, 0.7][PRESETS.iter().position(|it| *it == quality).unwrap()];
        for distance in [0.15, 0.4, 0.8] {
            let open = rig.seen(&picture, Vec3::Z * distance).x;
            let range = open_beside_wall(distance / 1.5)..=open_beside_wall(distance / least_reach);
            assert!(range.contains(&open), "{quality:?} at {distance}: {open} is not in {range:?}");
        }
        let row: Vec<_> = (WIDTH / 4..WIDTH * 3 / 4).map(|x| picture.at(x, HEIGHT / 2 + 1).x).collect();
        assert!(row.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.02), "{quality:?} is noisy: {row:?}");
        assert_near(rig.seen(&picture, Vec3::Z * 2.2), Vec3::ONE, 0.01);
    }
}

#[test]
fn a_ball_shades_the_floor_by_its_solid_angle() {
    let mut rig = open_floor();
    rig.add(&Shape::sphere(32), &lambert(Vec3::splat(ALBEDO)), placed(Vec3::Y * 0.5, Vec3::splat(0.5)));
    rig.change(|it| it.ssao_quality = Quality::High);
    let picture = rig.render();
    for point in [Vec3::Z * 0.4, Vec3::Z * 0.7, Vec3::X * 0.7, Vec3::X * -1.0] {
        let hidden = (0.5 / point.distance(Vec3::Y * 0.5)).powi(3);
        assert_near(rig.seen(&picture, point), Vec3::splat(1.0 - hidden), 0.08);
    }
}

#[test]
fn occlusion_dims_reflections_and_leaves_direct_light() {
    let mut rig = Rig::new(&RenderSettings { ambient: [1.0; 3], ssao_radius: 2.0, ..plain_settings() });
    for shape in [Shape::floor(), Shape::quad()] {
        rig.add(
            &shape,
            &Material { metallic: 1.0, roughness: 0.8, ..Default::default() },
            Mat4::from_scale(Vec3::splat(9.0)),
        );
    }
    rig.look(vec3(0.0, 4.0, 4.0), Vec3::ZERO);
    let lost_with = |rig: &mut Rig| {
        let [off, on] = [Quality::Off, Quality::High].map(|quality| {
            rig.change(|it| it.ssao_quality = quality);
            rig.render().center().x
        });
        off - on
    };
    let lost = lost_with(&mut rig);
    rig.renderer.add_light(&Light::directional(vec3(0.0, -1.0, -1.0), Vec3::ONE, 3.0)).unwrap();
    assert!(lost > 0.25 && (lost_with(&mut rig) - lost).abs() < 0.005, "{lost}");
}
