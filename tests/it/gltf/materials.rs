//! Materials, their extensions and their textures.

use fra::{AlphaMode, ColorSpace, Filter, LoadOptions, Material, MipFilter, Model, Status, Wrap};
use image::{ImageFormat, RgbaImage};
use serde_json::json;

use super::file::*;

fn uploaded(model: &Model) -> Material {
    engine().material(model.upload(engine()).unwrap().primitives(0)[0].material).unwrap()
}

#[test]
fn a_primitive_without_a_material_gets_the_default_of_gltf() {
    assert_eq!(uploaded(&File::triangle().load()), Material { metallic: 1.0, roughness: 1.0, ..Material::default() });
}

#[test]
fn required_material_extensions_are_read_and_factors_clamped() {
    let extensions = json!({
        "KHR_materials_emissive_strength": {"emissiveStrength": 4},
        "KHR_materials_ior": {"ior": 1.33},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [2, 1, 0]},
        "KHR_materials_transmission": {"transmissionFactor": 0.75},
        "KHR_materials_volume": {"thicknessFactor": 2, "attenuationDistance": f64::MAX, "attenuationColor": [0, 1, 0]},
        "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.25},
        "KHR_materials_unlit": {},
    });
    let mut file = File::square(json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, -0.01, 1, 0.5], "metallicFactor": 0, "roughnessFactor": 1.001},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true, "extensions": extensions,
    }));
    file.set("extensionsRequired", extensions.as_object().unwrap().keys().cloned().collect());
    let expected = Material {
        base_color: [0.5, 0.0, 1.0, 0.5],
        roughness: 1.0,
        emissive: [4.0, 2.0, 0.0],
        alpha_mode: AlphaMode::Mask,
        alpha_cutoff: 0.25,
        double_sided: true,
        ior: 1.33,
        specular: 0.5,
        specular_color: [2.0, 1.0, 0.0],
        transmission: 0.75,
        thickness: 2.0,
        attenuation_color: [0.0, 1.0, 0.0],
        clearcoat: 1.0,
        clearcoat_roughness: 0.25,
        unlit: true,
        ..Material::default()
    };
    assert_eq!(uploaded(&file.load()), expected);
}

#[test]
fn each_map_has_its_own_transform_sampler_and_colour_space() {
    let map = |transform| json!({"index": 0, "scale": 0.5, "strength": 0.25, "extensions": {"KHR_texture_transform": transform}});
    let mut file = File::square(json!({
        "pbrMetallicRoughness": {"baseColorTexture": map(json!({"offset": [1, 2]}))},
        "normalTexture": map(json!({"scale": [3, 4]})),
        "occlusionTexture": map(json!({"rotation": 0.5, "texCoord": 3})),
        "extensions": {"KHR_materials_clearcoat": {"clearcoatNormalTexture": map(json!({"offset": [5, 6]}))}},
    }));
    file.texture(&plain_png([255; 4]));
    file.set("samplers", json!([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9985}]))
        .set("textures/0/sampler", json!(0));
    let model = file.load();
    let material = uploaded(&model);
    let (base, normal, occlusion) = (material.base_color_texture, material.normal_texture, material.occlusion_texture);
    assert_eq!([base.offset, base.scale, normal.offset, normal.scale], [[1.0, 2.0], [1.0; 2], [0.0; 2], [3.0, 4.0]]);
    assert_eq!((occlusion.rotation, occlusion.uv_set, base.uv_set), (0.5, 1, 0));
    assert_eq!(material.clearcoat_normal_texture.offset, [5.0, 6.0]);
    assert_eq!([material.normal_scale, material.clearcoat_normal_scale, material.occlusion_strength], [0.5, 0.5, 0.25]);
    assert_eq!((base.wrap_u, base.wrap_v), (Wrap::Clamp, Wrap::Mirror));
    assert_eq!(
        (base.mag_filter, base.min_filter, base.mip_filter),
        (Filter::Nearest, Filter::Linear, MipFilter::Nearest)
    );
    assert!(normal.texture == occlusion.texture && normal.texture != base.texture && !normal.texture.is_none());
    assert!(model.warnings().is_empty());
}

#[test]
fn specular_glossiness_replaces_the_metallic_fallback() {
    let glossy = json!({"diffuseFactor": [1, 0, 0, 1], "specularFactor": [0.5, 0.25, 0], "glossinessFactor": 0.75});
    let file = File::square(
        json!({"pbrMetallicRoughness": {"metallicFactor": 1}, "extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}),
    );
    let material = uploaded(&file.load());
    assert_eq!((material.base_color, material.metallic, material.roughness), ([1.0, 0.0, 0.0, 1.0], 0.0, 0.25));
    let head_on = ((material.ior - 1.0) / (material.ior + 1.0)).powi(2);
    assert!((material.specular_color[0] * head_on - 0.5).abs() < 0.005);
}

#[test]
fn a_variant_is_chosen_by_name() {
    let mut file = File::square(json!({}));
    file.push("materials", json!({"doubleSided": true}));
    file.set("extensions/KHR_materials_variants/variants", json!([{"name": "day"}, {"name": "night"}]));
    file.set("extensionsRequired", json!(["KHR_materials_variants"]));
    file.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}});
    let load = |variant| Model::from_memory("test", &file.glb(), &LoadOptions { variant, ..Default::default() });
    assert_eq!(
        [None, Some("day"), Some("night")].map(|name| uploaded(&load(name).unwrap()).double_sided),
        [false, false, true]
    );
    assert!(load(Some("dusk")).unwrap_err().to_string().contains(r#"["day", "night"]"#));
}

#[test]
fn a_missing_or_broken_texture_is_named_and_has_a_placeholder() {
    let mut file = File::square(json!({
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}},
        "emissiveTexture": {"index": 2}, "emissiveFactor": [1, 1, 1],
    }));
    let png = plain_png([255; 4]);
    for picture in [&png[..], b"not a picture", &png[..png.len() - 20]] {
        file.texture(picture);
    }
    file.set("images/0", json!({"uri": "gone.png"}))
        .set("images/1/name", json!("Rust"))
        .set("images/2/name", json!("Glow"));
    let model = file.load();
    let material = uploaded(&model);
    for name in ["gone.png", "Rust", "Glow"] {
        assert_warns(&model, name);
    }
    assert!(!material.base_color_texture.texture.is_none());
    assert_eq!((material.metallic, material.emissive), (0.0, [0.0; 3]));
}

#[test]
fn webp_and_ktx2_need_no_fallback_and_use_one_when_broken() {
    let webp = encode(RgbaImage::new(4, 4), ImageFormat::WebP);
    for (extension, picture) in [("EXT_texture_webp", webp), ("KHR_texture_basisu", plain_ktx2([0, 255, 0, 255], 4))] {
        let mut file = File::square(json!({"normalTexture": {"index": 0}}));
        file.texture(&picture);
        file.texture(&plain_png([255; 4]));
        file.set("textures/0", json!({"extensions": {extension: {"source": 0}}}))
            .set("extensionsRequired", json!([extension]));
        let model = file.load();
        assert!(
            !uploaded(&model).normal_texture.texture.is_none() && model.warnings().is_empty(),
            "{:?}",
            model.warnings()
        );

        let model = file.set("textures/0/source", json!(1)).set("images/0", json!({"uri": "gone"})).load();
        assert!(!uploaded(&model).normal_texture.texture.is_none());
        assert_warns(&model, "its fallback stands in");
    }
}

#[test]
fn textures_come_from_files_and_their_errors_name_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Façade 1.JPG");
    let error = engine().create_texture_from_file(&path, ColorSpace::Srgb).unwrap_err();
    assert!(error.status() == Status::File && error.to_string().contains("Façade 1.JPG"));
    std::fs::write(&path, plain_png([255; 4])).unwrap();
    engine().destroy_texture(engine().create_texture_from_file(&path, ColorSpace::Srgb).unwrap()).unwrap();
}

#[test]
fn a_ktx2_header_cannot_ask_for_any_amount_of_memory() {
    // The layer count, and the high half of the first level's inflated length.
    for offset in [32, 100] {
        let mut picture = plain_ktx2([255; 4], 1);
        picture[44] = 2;
        picture[offset..offset + 4].copy_from_slice(&0x00ff_ffffu32.to_le_bytes());
        assert_eq!(
            engine().create_texture_from_memory(&picture, ColorSpace::Srgb).unwrap_err().status(),
            Status::InvalidData
        );
    }
}
