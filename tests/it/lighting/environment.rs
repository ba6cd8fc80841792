//! Environment maps and the sky.

use super::*;

fn ramp(direction: Vec3) -> Vec3 {
    direction * 0.5 + 0.5
}

/// A dim map with one texel that is too bright for 16-bit floats, the direction of that texel, and the
/// irradiance that it gives.
fn with_sun(width: u32, x: u32, y: u32) -> (Rgb32FImage, Vec3, f32) {
    const RADIANCE: f32 = 1e6;
    let mut map = Rgb32FImage::from_pixel(width, width / 2, [1e-3; 3].into());
    map.put_pixel(x, y, [RADIANCE; 3].into());
    let (columns, rows) = (map.width() as f32, map.height() as f32);
    let to_sun = direction_at((x as f32 + 0.5) / columns, (y as f32 + 0.5) / rows);
    (map, to_sun, RADIANCE * TAU * PI / (columns * rows) * to_sun.with_y(0.0).length())
}

#[test]
fn the_background_a_mirror_and_diffuse_light_agree_with_the_map() {
    let mut rig = surrounded_by(&panorama(64, ramp));
    let to_viewer = vec3(0.48, 0.6, 0.64);
    assert_near(floor_seen_from(&mut rig, &metal(0.0), to_viewer), ramp(to_viewer * vec3(-1.0, 1.0, -1.0)), 0.01);
    rig.scene.clear();
    assert_near(rig.render().center().truncate(), ramp(-to_viewer), 0.01);

    // Every face of the cube, away from its centre. The cosine lobe keeps two thirds of a linear term.
    for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let normal = (axis + vec3(0.2, 0.3, -0.4)).normalize();
        rig.scene.clear();
        rig.add(&Shape::quad(), &lambert(Vec3::ONE), Mat4::from_quat(glam::Quat::from_rotation_arc(Vec3::Z, normal)));
        rig.look(normal * 5.0, Vec3::ZERO);
        assert_near(rig.render().center().truncate(), ramp(normal * 2.0 / 3.0), 0.01);
    }
}

#[test]
fn a_sun_keeps_its_energy_and_its_place_at_every_roughness() {
    // Odd sizes all the way down, and then a sun near the pole.
    for (width, x, y) in [(766, 601, 97), (512, 77, 9)] {
        let (map, to_sun, irradiance) = with_sun(width, x, y);
        let mut rig = surrounded_by(&map);
        let seen = floor_seen_from(&mut rig, &lambert(Vec3::ONE), vec3(0.0, 0.6, 0.8));
        assert_within(seen.x, irradiance * to_sun.y / PI, 0.02, width);

        for (roughness, off_peak) in
            [0.25_f32, 0.35, 0.5, 0.7, 1.0].into_iter().flat_map(|it| [(it, 0.0), (it, (2.0 * it * it).min(0.8))])
        {
            let normal = glam::Quat::from_axis_angle(to_sun.cross(Vec3::Y).normalize(), -off_peak) * to_sun;
            rig.scene.clear();
            rig.add(&Shape::quad(), &metal(roughness), Mat4::from_quat(glam::Quat::from_rotation_arc(Vec3::Z, normal)));
            rig.look(normal * 5.0, Vec3::ZERO);
            let expected = irradiance * ggx(normal, normal, to_sun, roughness) / ggx_albedo(Vec3::Y, roughness);
            assert_within(rig.render().center().x, expected, 0.15, (width, roughness, off_peak));
        }
    }
}

#[test]
fn a_sun_s_highlight_has_one_peak() {
    let (map, _, _) = with_sun(512, 20, 110);
    let mut rig = surrounded_by(&map);
    for roughness in [0.2, 0.3, 0.45, 0.8] {
        rig.scene.clear();
        rig.add(&Shape::sphere(48), &metal(roughness), Mat4::from_scale(Vec3::splat(1.5)));
        let picture = rig.render();
        let is_peak = |x: u32, y: u32| {
            (0..25).all(|i| i == 12 || picture.at(x + i % 5 - 2, y + i / 5 - 2).x * 1.01 < picture.at(x, y).x)
        };
        let peaks = (2..WIDTH - 2)
            .flat_map(|x| (2..HEIGHT - 2).map(move |y| (x, y)))
            .filter(|(x, y)| picture.at(*x, *y).x > 0.01 && is_peak(*x, *y));
        assert!(peaks.count() <= 1, "roughness {roughness} has speckles");
    }
}

#[test]
fn maps_are_replaced_while_running_and_a_bad_one_changes_nothing() {
    let mut rig =
        Rig::new(&RenderSettings { ibl_intensity: 0.5, background: Background::Environment, ..plain_settings() });
    rig.add(&Shape::sphere(16), &lambert(Vec3::ONE), Mat4::IDENTITY);
    let sky = rig.render();
    assert!(
        sky.center().min_element() > 0.2 && sky.at(0, 0).z > sky.at(0, 0).x,
        "the sky is blue, and lights the ball"
    );

    let folder = tempfile::tempdir().unwrap();
    let (path, file) =
        (folder.path().join("grüne Wiese.HDR"), encoded(&panorama(16, |_| vec3(0.5, 2.0, 1.0)), ImageFormat::Hdr));
    std::fs::write(&path, &file).unwrap();
    rig.renderer.set_environment(&Environment::File(&path)).unwrap();
    let green = rig.render();
    assert_near(green.mean().truncate(), vec3(0.25, 1.0, 0.5), 0.01);

    let huge = |width: u32, height: u32| {
        format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n").into_bytes()
    };
    for (bytes, status) in [
        (Vec::new(), Status::InvalidData),
        (b"\x89PNG\r\n\x1a\n".to_vec(), Status::InvalidData),
        (file[..file.len() - 9].to_vec(), Status::InvalidData),
        (encoded(&panorama(16, ramp), ImageFormat::OpenExr)[..500].to_vec(), Status::InvalidData),
        (huge(20_000, 2), Status::Limit),
        (huge(16_384, 16_384), Status::Limit),
    ] {
        std::fs::write(&path, &bytes).unwrap();
        let error = rig.renderer.set_environment(&Environment::File(&path)).unwrap_err();
        assert!(error.status() == status && error.to_string().contains("grüne Wiese.HDR"), "{error}");
    }
    assert_eq!(rig.renderer.set_environment(&Environment::File(folder.path())).unwrap_err().status(), Status::File);
    assert!(rig.render() == green);

    rig.renderer.set_environment(&Environment::None).unwrap();
    assert_eq!(rig.render().mean(), glam::Vec4::W);
    rig.renderer.set_environment(&Environment::File(&folder.path().join("missing.hdr"))).unwrap();
    assert!(rig.render() == sky);
}
