//! A model's textures with and without compression.

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::gltf::file::{File, encode};
use crate::support::rig::*;

/// The picture of a square whose material has a texture, and the bytes for each texel that this takes.
fn shown(
    material: &Value,
    sampler: &Value,
    texel: &dyn Fn(f32, f32) -> [f32; 4],
    exact_textures: bool,
) -> (Picture, f32) {
    let (width, height) = (301, 270);
    let pixel =
        |x, y| Rgba(texel(x as f32 / width as f32, y as f32 / height as f32).map(|it| (it * 255.0 + 0.5) as u8));
    let mut file = File::square(material.clone());
    file.texture(&encode(RgbaImage::from_fn(width, height, pixel), ImageFormat::Png));
    file.set("samplers", json!([sampler])).set("textures/0/sampler", json!(0));

    let options = EngineOptions { validation: true, cache_folder: None, exact_textures, ..Default::default() };
    let mut rig = Rig::sharing(&Engine::new(&options).unwrap(), &Scene::new(), &plain_settings());
    file.load().place(&rig.engine, &rig.scene, Mat4::IDENTITY).unwrap();
    rig.renderer.add_light(&Light::directional(vec3(-0.5, -0.3, -1.0), Vec3::ONE, 2.0)).unwrap();
    rig.look(Vec3::Z * 1.3, Vec3::ZERO);
    (rig.render(), rig.renderer.stats().texture_bytes as f32 * 0.75 / (width * height) as f32)
}

fn wave(at: f32) -> f32 {
    0.5 + 0.4 * (at * 14.0).sin()
}

#[test]
fn each_kind_of_map_shrinks_and_looks_the_same() {
    let (map, dull) = (json!({"index": 0}), json!({"metallicFactor": 0}));
    let color = json!({"baseColorTexture": map, "metallicFactor": 0});
    let bumps = |u: f32, v: f32| (vec3(wave(u) - 0.5, wave(v) - 0.5, 1.0).normalize() / 2.0 + 0.5).extend(1.0).into();
    type Texel<'a> = &'a dyn Fn(f32, f32) -> [f32; 4];
    let cases: [(Value, Texel, f32); 6] = [
        (json!({"pbrMetallicRoughness": color}), &|u, v| [wave(u), wave(v), u, 1.0], 1.0),
        (json!({"pbrMetallicRoughness": color, "alphaMode": "BLEND"}), &|u, v| [wave(u), v, 0.2, wave(v)], 2.0),
        (json!({"pbrMetallicRoughness": dull, "normalTexture": map}), &bumps, 1.0),
        (
            json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": map}}),
            &|u, v| [1.0, wave(u).max(0.5), wave(v), 1.0],
            1.0,
        ),
        (
            json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": map}}),
            &|u, _| [0.0, wave(u).max(0.5), 0.0, 1.0],
            0.5,
        ),
        (
            json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": map}}),
            &|u, _| [0.5 + u / 2.0, 0.5 + u / 2.0, 0.5 + u / 2.0, 1.0],
            0.5,
        ),
    ];
    for (material, texel, bytes) in cases {
        let [(exact, all), (picture, fewer)] =
            [true, false].map(|is_exact| shown(&material, &json!({}), texel, is_exact));
        assert!(all > 3.9 && (bytes..bytes * 1.05).contains(&fewer), "{material}: {fewer} bytes a texel");
        assert!(
            exact.mean().x > 0.05 && picture.mean_difference(&exact) < 0.01,
            "{material}: {}",
            picture.mean_difference(&exact)
        );
    }
}

#[test]
fn noise_and_pixel_art_stay_exact() {
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let noise = |u: f32, v: f32| {
        [1.0, 2.0, 3.0, 0.0].map(|it: f32| 1.0 - (((u * 77.7 + v * 913.3) * it).sin() * 4567.0).abs().fract())
    };
    assert!(shown(&material, &json!({}), &noise, false).1 > 3.9);
    assert!(shown(&material, &json!({"magFilter": 9728}), &|u, v| [u, v, 0.0, 1.0], false).1 > 3.9);
}
