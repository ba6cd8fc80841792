//! Variants that are switched on a placement.

use fra::glam::{Mat4, Vec3};
use fra::{LoadOptions, Model};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use super::file::*;
use crate::support::rig::{self, Rig, plain_settings};

#[test]
fn a_placement_switches_to_a_variant_that_needs_other_coordinates_and_back() {
    let unlit = |pbr| json!({"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_unlit": {}}});
    let mut file = File::square(unlit(json!({"baseColorFactor": [1, 0, 0, 1]})));
    file.attribute("TEXCOORD_1", F32, &[[0.25f32; 2]; 4]);
    file.attribute("TEXCOORD_2", F32, &[[0.75f32; 2]; 4]);
    file.texture(&encode(
        RgbaImage::from_fn(2, 1, |x, _| Rgba([0, 255 - 255 * x as u8, 255 * x as u8, 255])),
        ImageFormat::Png,
    ));
    for set in [1, 2] {
        file.push("materials", unlit(json!({"baseColorTexture": {"index": 0, "texCoord": set}})));
    }
    file.set(
        "extensions/KHR_materials_variants/variants",
        json!([{"name": "Green"}, {"name": "Blue"}, {"name": "Other"}]),
    );
    let mappings = json!([{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}]);
    file.primitive()["extensions"] = json!({"KHR_materials_variants": {"mappings": mappings}});

    let mut rig = Rig::new(&plain_settings());
    let model =
        Model::from_memory("test", &file.glb(), &LoadOptions { variant: Some("Green"), ..Default::default() }).unwrap();
    assert!(model.variant_names().eq(["Green", "Blue", "Other"]));
    let [mut switched, _] =
        [0.0, 2.0].map(|x| model.place(&rig.engine, &rig.scene, Mat4::from_translation(Vec3::X * x)).unwrap());
    for (variant, color) in
        [(Some("Blue"), Vec3::Z), (None, Vec3::X), (Some("Green"), Vec3::Y), (Some("Other"), Vec3::X)]
    {
        switched.set_variant(variant).unwrap();
        let picture = rig.render();
        rig::assert_near(rig.seen(&picture, Vec3::ZERO), color, 0.01);
        rig::assert_near(rig.seen(&picture, Vec3::X * 2.0), Vec3::Y, 0.01);
    }
    assert!(switched.set_variant(Some("Pink")).unwrap_err().to_string().contains("\"Green\", \"Blue\""));
}
