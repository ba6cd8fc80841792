//! What shaders do, against scenes that have the same without them.

use std::f32::consts::PI;

use fra::glam::{Mat4, Vec3, Vec4, vec3};

use super::*;
use crate::traced_light::{after, in_every_way, lit_settings, rig_on, shadowed};

/// Lifts a square by a metre, cuts its right half away, and paints it.
const LIFTED: &str = "
uniform float reach = 1.0;
uniform vec3 paint = vec3(1, 0, 0);
void vertex(inout Vertex it) { it.position.y += reach; }
void surface(inout Surface it) { it.alpha = step(it.uv.x, 0.5), it.base_color = paint; }";

#[test]
fn a_shader_that_displaces_and_cuts_out_has_the_picture_shadow_and_reflection_of_its_twin_in_both_renderers() {
    let green = vec3(0.1, 0.8, 0.1);
    let build = |rig: &mut Rig| {
        let mirror = Material { metallic: 1.0, roughness: 0.0, ..Material::default() };
        rig.add(&Shape::floor(), &lambert(Vec3::splat(0.5)), placed(Vec3::NEG_Y * 0.2, Vec3::splat(4.0)));
        rig.add(&Shape::quad(), &mirror, placed(Vec3::NEG_Z * 1.5, Vec3::splat(4.0)));
        rig.renderer.add_light(&shadowed(Light::directional(vec3(1.0, -1.0, 0.0), Vec3::ONE, PI))).unwrap();
        rig.look(vec3(0.5, 3.0, 3.0), Vec3::Y * 0.5);
        let masked = Material { alpha_mode: AlphaMode::Mask, double_sided: true, ..lambert(Vec3::ONE) };
        let own = rig.add(&Shape::floor(), &shaded(rig, LIFTED, masked), Mat4::IDENTITY);
        rig.engine.set_material_parameter(material_of(rig, own), "paint", green.as_ref()).unwrap();
        let plain = Material { double_sided: true, ..lambert(green) };
        [own, rig.add(&Shape::floor(), &plain, placed(vec3(-0.5, 1.0, 0.0), vec3(0.5, 1.0, 1.0)))]
    };
    let first = std::cell::OnceCell::new();
    in_every_way(build, |rig, ids| {
        let [own, twin] = [[true, false], [false, true]].map(|shown| {
            rig.scene.set_visibilities(ids, &shown).unwrap();
            rig.renderer.reset_history();
            after(rig, 12)
        });
        assert!(own.mean_difference(&twin) < 0.006, "{}", own.mean_difference(&twin));
        assert!(own.mean_difference(first.get_or_init(|| own.clone())) < 0.015);
        let [direct, mirrored, shadow, lit] =
            [vec3(-0.5, 1.0, 0.0), vec3(-0.5, 1.0, -3.0), vec3(0.7, -0.2, 0.3), vec3(1.7, -0.2, 0.3)]
                .map(|it| rig.seen(&own, it));
        assert!(direct.y > 5.0 * direct.x && mirrored.y > 5.0 * mirrored.x && mirrored.y > 0.3, "{direct} {mirrored}");
        assert!(shadow.x < 0.05 && lit.x > 0.3, "{shadow} {lit}");
    });
}

#[test]
fn displacement_shows_in_shadow_maps_and_picks_and_is_not_culled() {
    let mut rig = Rig::new(&plain_settings());
    let masked = Material { alpha_mode: AlphaMode::Mask, double_sided: true, ..lambert(Vec3::ONE) };
    // At rest it is far below the picture.
    let id = rig.add(&Shape::floor(), &shaded(&rig, LIFTED, masked), Mat4::from_translation(Vec3::NEG_Y * 49.0));
    rig.engine.set_material_parameter(material_of(&rig, id), "reach", &[50.0]).unwrap();
    rig.add(&Shape::floor(), &lambert(Vec3::ONE), Mat4::from_scale(Vec3::splat(5.0)));
    rig.renderer.add_light(&shadowed(Light::directional(vec3(0.0, -1.0, 2.0), Vec3::ONE, PI * 5f32.sqrt()))).unwrap();
    rig.look(vec3(0.0, 4.0, 5.0), Vec3::ZERO);
    in_both(&mut rig, |rig| {
        for (x, is_there) in [(-0.5, true), (0.5, false)] {
            let (column, row) = rig.pixel_of(vec3(x, 1.0, 0.0));
            rig.renderer.request_pick(column, row).unwrap();
            let picture = rig.render();
            assert_eq!(rig.renderer.poll_pick().unwrap().instance == id, is_there);
            assert_near(rig.seen(&picture, vec3(x, 0.0, 2.0)), Vec3::splat(f32::from(!is_there)), 0.02);
        }
    });
}

#[test]
fn a_shader_gets_time_positions_instances_data_and_every_kind_of_texture() {
    let mut rig = Rig::new(&plain_settings());
    let source = "
        uniform int which;
        uniform sampler2D flat_map; uniform sampler2DArray layers; uniform samplerCube cube; uniform sampler3D volume;
        void surface(inout Surface it) {
            vec3 all[] = { vec3(time), it.position, it.object_position + 0.5, vec3(it.data[0], it.data[7], it.uv.x),
                texture(flat_map, it.uv).rgb, texture(layers, vec3(it.uv, 1)).rgb, texture(cube, vec3(0, -1, 0)).rgb,
                texture(volume, vec3(0.5)).rgb };
            it.base_color = all[which];
        }";
    let id = rig.add(&Shape::quad(), &shaded(&rig, source, unlit(Vec3::ONE)), placed(Vec3::ONE, Vec3::splat(9.0)));
    rig.look(vec3(1.0, 1.0, 2.0), Vec3::ONE);
    rig.scene.set_data(&[id], &[[2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 3.0]]).unwrap();
    let (material, values) = (material_of(&rig, id), [5.0f32, 6.0, 7.0, 8.0, 9.0, 10.0]);
    for (name, kind, depth, count) in [
        ("flat_map", TextureKind::Flat, 1, 1),
        ("layers", TextureKind::Array, 3, 3),
        ("cube", TextureKind::Cube, 1, 6),
        ("volume", TextureKind::Volume, 2, 2),
    ] {
        let (format, bytes) = (TextureFormat::R32Float, bytemuck::cast_slice(&values[..count]));
        let texture = rig
            .engine
            .create_texture(&TextureData { width: 1, height: 1, kind, depth, format, bytes, ..Default::default() })
            .unwrap();
        rig.engine.set_material_texture(material, name, &texture.into()).unwrap();
    }
    let expected = [[4.0; 3], [1.0; 3], [0.5; 3], [2.0, 3.0, 0.5], [5.0; 3], [6.0; 3], [8.0; 3], [5.5; 3]];
    in_both(&mut rig, |rig| {
        for (which, expected) in expected.into_iter().enumerate() {
            rig.engine.set_material_parameter(material, "which", &[which as f32]).unwrap();
            rig.renderer.set_time(4.0).unwrap();
            assert_near(rig.render().middle(1).truncate(), expected.into(), 0.02);
        }
    });
}

#[test]
fn a_shader_can_replace_the_response_to_light() {
    let mut rig = Rig::new(&plain_settings());
    let source =
        "vec3 light(Surface it, vec3 to_light) { return vec3(dot(it.normal, to_light) > 0.5 ? 1.0 : 0.25, 0, 0.5); }";
    rig.add(&Shape::sphere(48), &shaded(&rig, source, Material::default()), Mat4::from_scale(Vec3::splat(2.0)));
    rig.renderer.add_light(&Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
    rig.look(Vec3::Z * 9.0, Vec3::ZERO);
    in_both(&mut rig, |rig| {
        let picture = rig.render();
        for (angle, red) in [(0.0f32, 1.0), (0.8, 1.0), (-0.8, 1.0)] {
            assert_near(rig.seen(&picture, 2.0 * vec3(angle.sin(), 0.0, angle.cos())), vec3(red, 0.0, 0.5), 0.01);
        }
        assert!(picture.pixels.iter().filter(|it| (it.x - 0.25).abs() < 0.01).count() > 20);
    });
}

#[test]
fn translucent_shaders_read_the_depth_and_the_colour_behind_them() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &unlit(vec3(0.2, 0.4, 0.8)), placed(Vec3::NEG_Z * 1.5, Vec3::splat(9.0)));
    let blended = Material { alpha_mode: AlphaMode::Blend, ..unlit(Vec3::ZERO) };
    let [deep, filter] = ["vec3(depth_behind())", "1.0 - color_behind(vec2(0))"].map(|color| {
        let material = shaded(&rig, &format!("void surface(inout Surface it) {{ it.emissive = {color}; }}"), blended);
        rig.add(&Shape::quad(), &material, Mat4::IDENTITY)
    });
    in_both(&mut rig, |rig| {
        for (shown, expected) in [([true, false], Vec3::splat(1.5)), ([false, true], vec3(0.8, 0.6, 0.2))] {
            rig.scene.set_visibilities(&[deep, filter], &shown).unwrap();
            assert_near(rig.render().center().truncate(), expected, 0.02);
        }
    });
}

#[test]
fn what_a_shader_paints_and_emits_lights_its_surroundings() {
    for renderer in BOTH_RENDERERS {
        let mut rig = rig_on(true, &lit_settings(renderer));
        rig.add(&Shape::floor(), &lambert(Vec3::ONE), Mat4::from_scale(Vec3::splat(9.0)));
        rig.renderer.add_light(&Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
        let source = "void surface(inout Surface it) { it.base_color = vec3(1, 0, 0), it.emissive = vec3(0, 0, 1); }";
        rig.add(&Shape::quad(), &shaded(&rig, source, lambert(Vec3::Y)), Mat4::from_scale(Vec3::splat(200.0)));
        rig.look(vec3(0.0, 0.5, 1.0), Vec3::Z * 0.9);
        // The wall fills half of the floor's sky.
        let floor = after(&mut rig, 24).mean();
        assert!(floor.y < 0.01 && (0.45..0.6).contains(&floor.x) && (0.45..0.55).contains(&floor.z), "{floor}");
    }
}

#[test]
fn a_surface_that_a_shader_moves_is_not_smeared() {
    let settings = RenderSettings { taa_quality: Quality::High, ..plain_settings() };
    let paint = "void surface(inout Surface it) { it.base_color = vec3(0.5 + 0.5 * sin(it.uv.x * 25.0)); }";
    let sliding =
        format!("uniform float reach = 2.0; void vertex(inout Vertex it) {{ it.position.x += 6.0 * time; }} {paint}");
    let [moved, displaced] = [paint, &sliding].map(|source| {
        let mut rig = Rig::new(&settings);
        let id = rig.add(&Shape::quad(), &shaded(&rig, source, unlit(Vec3::ONE)), Mat4::IDENTITY);
        for frame in 0..12 {
            let x = if source == paint { frame as f32 / 10.0 } else { 0.0 };
            rig.scene.set_transform(id, Mat4::from_translation(Vec3::X * x)).unwrap();
            rig.renderer.set_time(frame as f32 / 60.0).unwrap();
            rig.frame();
        }
        rig.radiance()
    });
    assert!(
        moved.mean().x > 0.02 && moved.mean_difference(&displaced) < 0.001,
        "{}",
        moved.mean_difference(&displaced)
    );
}

#[test]
fn instances_have_their_own_tint_and_emission() {
    let mut rig = Rig::new(&plain_settings());
    let material = Material { emissive: [0.0, 0.0, 1.0], ..lambert(vec3(1.0, 0.5, 0.0)) };
    let instance = rig.instance(&Shape::quad().data(), &material, Mat4::IDENTITY);
    let at = |x: f32| Instance { transform: Mat4::from_translation(Vec3::X * x).to_cols_array(), ..instance };
    let ids = rig.scene.add_many(&[at(-2.0), at(0.0), Instance { emission: 3.0, ..at(2.0) }]).unwrap();
    rig.renderer.add_light(&Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
    in_both(&mut rig, |rig| {
        for (tint, emission) in [(Vec4::new(0.5, 0.2, 1.0, 1.0), 0.25), (Vec4::ONE, 1.0)] {
            rig.scene.set_tints(&ids[..1], &[tint.into()]).unwrap();
            rig.scene.set_emissions(&ids[..1], &[emission]).unwrap();
            let picture = rig.render();
            assert_near(rig.seen(&picture, Vec3::X * -2.0), vec3(tint.x, 0.5 * tint.y, emission), 0.01);
            assert_near(rig.seen(&picture, Vec3::ZERO), vec3(1.0, 0.5, 1.0), 0.01);
            assert_near(rig.seen(&picture, Vec3::X * 2.0), vec3(1.0, 0.5, 3.0), 0.02);
        }
    });
}
