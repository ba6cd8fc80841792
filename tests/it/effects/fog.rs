//! Distance fog.

use super::*;

#[test]
fn fog_follows_beer_s_law_and_meets_the_horizon() {
    let fog = vec3(0.2, 0.4, 0.8);
    let mut rig =
        Rig::new(&RenderSettings { fog_color: fog.into(), fog_density: 0.2, fog_start: 2.0, ..plain_settings() });
    rig.add(&Shape::quad(), &glowing(Vec3::X), Mat4::IDENTITY);
    let picture = rig.render();
    assert_near(picture.center().truncate(), fog.lerp(Vec3::X, (-0.2_f32 * 3.0).exp()), 0.002);
    assert_eq!(picture.at(0, 0).truncate(), Vec3::ZERO, "a plain background takes no fog");

    rig.change(|it| {
        (it.background, it.ibl_intensity, it.fog_density, it.fog_start) = (Background::Environment, 0.0, 0.01, 6.0)
    });
    let picture = rig.render();
    assert_near(picture.center().truncate(), Vec3::X, 0.002);
    assert_near(picture.at(0, HEIGHT / 2 - 1).truncate(), fog, 0.002);
    assert!(picture.at(WIDTH / 2, 0).z < 0.8 * fog.z, "thin fog leaves the sky overhead");
}
