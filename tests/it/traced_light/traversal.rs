//! Fra's own trees find what the driver's do.

use fra::glam::Quat;

use super::*;

/// Thousands of shapes of all sizes, some mirrored, that then move, go and come back.
fn pictures(ray_tracing: bool) -> Vec<Picture> {
    let mut rig =
        rig_on(ray_tracing, &RenderSettings { gi_samples: 0, denoise: false, ..lit_settings(RendererKind::RayTraced) });
    rig.renderer.add_light(&Light { direction: [0.4, -0.7, -0.6], ..sun_overhead() }).unwrap();
    rig.look(vec3(1.0, 6.0, 25.0), Vec3::ZERO);
    let mut pictures = vec![rig.render()];

    let mut random = fastrand::Rng::with_seed(3);
    let mut somewhere = move || {
        let mut point = || vec3(random.f32(), random.f32(), random.f32());
        let size = 0.1 / (point().x + 0.04);
        let (scale, turn) = ((point() + 0.5) * size * (point() - 0.2).signum(), Quat::from_scaled_axis(point() * 3.0));
        Mat4::from_scale_rotation_translation(scale, turn, point() * 24.0 - 12.0)
    };
    let kinds = [(Shape::sphere(24), Vec3::X), (Shape::cube(), Vec3::Y), (Shape::quad(), Vec3::Z)]
        .map(|(shape, color)| rig.instance(&shape.data(), &lambert(color), Mat4::IDENTITY));
    let add =
        |index: usize| rig.scene.add(&Instance { transform: somewhere().to_cols_array(), ..kinds[index % 3] }).unwrap();
    let ids: Vec<_> = (0..2500).map(add).collect();
    for step in 0..4 {
        pictures.push(rig.render());
        for id in ids.iter().step_by(3) {
            if step == 0 { rig.scene.set_transform(*id, somewhere()) } else { rig.scene.set_visible(*id, step != 1) }
                .unwrap();
        }
    }
    pictures
}

#[test]
fn both_traversals_draw_the_same_crowd() {
    let (by_driver, own) = (pictures(true), pictures(false));
    assert!(by_driver[1].mean().x > 0.01 && by_driver[1] != by_driver[2] && by_driver[2] != by_driver[3]);
    for (by_driver, own) in by_driver.iter().zip(own) {
        // Rounding may decide a ray that grazes an edge either way.
        assert!(
            own.count_differing(by_driver, 0.01) <= own.pixels.len() / 1000,
            "{}",
            own.count_differing(by_driver, 0.01)
        );
    }
}
