//! Bloom.

use super::*;

fn rig_with_bloom(bloom_quality: Quality) -> Rig {
    Rig::new(&RenderSettings {
        bloom_quality,
        bloom_intensity: 0.5,
        tone_mapping: ToneMapping::None,
        ..plain_settings()
    })
}

fn linear(byte: f32) -> f32 {
    if byte < 10.31 { byte / 255.0 / 12.92 } else { ((byte / 255.0 + 0.055) / 1.055).powf(2.4) }
}

#[test]
fn bloom_spreads_light_without_adding_any_and_leaves_radiance_alone() {
    let mut rig = rig_with_bloom(Quality::Off);
    rig.add(&Shape::quad(), &glowing(Vec3::splat(0.9)), Mat4::from_scale(Vec3::splat(0.5)));
    let energy = |picture: &Picture| picture.pixels.iter().map(|pixel| linear(pixel.x)).sum::<f32>();
    let (sharp, radiance) = (finished(&mut rig), rig.radiance());
    let mut last_reach = (0..WIDTH).filter(|x| sharp.at(*x, HEIGHT / 2).x > 2.0).count();
    for quality in PRESETS {
        rig.change(|it| it.bloom_quality = quality);
        let picture = finished(&mut rig);
        assert!(rig.radiance() == radiance);
        assert!((energy(&picture) / energy(&sharp) - 1.0).abs() < 0.03, "{quality:?}");
        let reach = (0..WIDTH).filter(|x| picture.at(*x, HEIGHT / 2).x > 2.0).count();
        assert!(reach > last_reach, "{quality:?} reaches over {reach} pixels");
        last_reach = reach;
    }
}

#[test]
fn the_glow_of_a_moving_spark_is_steady() {
    let mut rig = rig_with_bloom(Quality::High);
    // A pixel is one unit, and the spark covers exactly one.
    let camera =
        Camera { projection: Projection::Orthographic, half_height: HEIGHT as f32 / 2.0, ..rig.renderer.camera() };
    rig.renderer.set_camera(&camera).unwrap();
    let spark = rig.add(&Shape::quad(), &glowing(Vec3::splat(5000.0)), Mat4::IDENTITY);
    let glows: Vec<f32> = (0..8)
        .map(|step| {
            rig.scene.set_transform(spark, placed(vec3(step as f32 + 0.5, -0.5, 0.0), Vec3::splat(0.5))).unwrap();
            let picture = finished(&mut rig);
            let ring = [(8, 0), (-8, 0), (0, 8), (0, -8), (6, 6), (-6, 6), (6, -6), (-6, -6)];
            ring.map(|(x, y)| {
                linear(picture.at((WIDTH / 2 + step).wrapping_add_signed(x), (HEIGHT / 2).wrapping_add_signed(y)).x)
            })
            .iter()
            .sum()
        })
        .collect();
    assert!(glows[0] > 0.1 && glows.windows(2).all(|pair| (pair[1] / pair[0] - 1.0).abs() < 0.08), "{glows:?}");
}
