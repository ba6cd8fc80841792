//! Textures and meshes that change in place.

use std::f32::consts::PI;

use fra::glam::{Mat4, Vec3, vec3};

use super::*;
use crate::traced_light::{after, in_every_way, shadowed};

#[test]
fn a_rectangle_of_a_texture_changes_in_every_frame_with_its_smaller_levels() {
    let mut rig = Rig::new(&plain_settings());
    let (format, texels) = (TextureFormat::Rgba32Float, |color: Vec3, count| vec![color.extend(1.0).to_array(); count]);
    let blue = texels(Vec3::Z, 64 * 64);
    let texture = rig
        .engine
        .create_texture(&TextureData {
            width: 64,
            height: 64,
            format,
            bytes: bytemuck::cast_slice(&blue),
            ..Default::default()
        })
        .unwrap();
    let tiled = TextureRef { scale: [500.0; 2], ..texture.into() };
    for (map, x) in [(texture.into(), -1.0), (tiled, 1.5)] {
        rig.add(
            &Shape::quad(),
            &Material { base_color_texture: map, ..unlit(Vec3::ONE) },
            Mat4::from_translation(Vec3::X * x),
        );
    }
    let corner = TextureRegion { x: 32, height: 32, ..TextureRegion::default() };
    in_both(&mut rig, |rig| {
        for red in [2.0, 8.0, 0.5] {
            rig.engine.update_texture(texture, &corner, bytemuck::cast_slice(&texels(Vec3::X * red, 32 * 32))).unwrap();
            let picture = rig.render();
            assert_near(rig.seen(&picture, vec3(-0.5, 0.5, 0.0)), Vec3::X * red, 0.01);
            assert_near(rig.seen(&picture, vec3(-0.5, -0.5, 0.0)), Vec3::Z, 0.01);
            assert_near(rig.seen(&picture, Vec3::X * 1.5), vec3(red / 4.0, 0.0, 0.75), 0.01);
        }
    });
    assert_fails(rig.engine.update_texture(texture, &corner, &[0; 16]), "16384");
    assert_fails(rig.engine.update_texture(texture, &TextureRegion { width: 33, ..corner }, &[0; 16]), "64");
}

/// A sheet whose middle is so high.
fn cloth(x: f32, height: f32) -> Shape {
    Shape::default().with_grid(24, 24, |u, v| {
        let slope = height * PI / 2.0 * (u * PI).cos();
        (vec3(x + 2.0 * u - 1.0, 0.3 + height * (u * PI).sin(), 2.0 * v - 1.0), vec3(-slope, 1.0, 0.0).normalize())
    })
}

#[test]
fn an_updated_mesh_has_the_picture_shadow_and_reflection_of_one_that_was_made_so() {
    let material = Material { double_sided: true, ..lambert(vec3(0.9, 0.2, 0.1)) };
    let build = |rig: &mut Rig| {
        rig.add(&Shape::floor(), &lambert(Vec3::splat(0.5)), Mat4::from_scale(Vec3::splat(5.0)));
        rig.add(
            &Shape::quad(),
            &Material { metallic: 1.0, roughness: 0.0, ..Material::default() },
            placed(Vec3::NEG_Z * 1.5, Vec3::splat(5.0)),
        );
        rig.renderer.add_light(&shadowed(Light::directional(vec3(0.7, -1.0, -0.1), Vec3::ONE, PI))).unwrap();
        rig.look(vec3(0.0, 3.0, 4.0), Vec3::ZERO);
        // It starts out of sight.
        let start = cloth(40.0, 0.0);
        rig.scene.add(&rig.instance(&MeshData { dynamic: true, ..start.data() }, &material, Mat4::IDENTITY)).unwrap()
    };
    in_every_way(build, |rig, id| {
        let mesh = rig.scene.get(*id).unwrap().mesh;
        for (x, is_halved) in [(-1.0, false), (1.0, true)] {
            let mut shape = cloth(x, 1.0);
            let half = shape.indices.len() / 2;
            shape.indices[half..].iter_mut().filter(|_| is_halved).for_each(|index| *index = 0);
            rig.frame();
            for part in [0..100, 100..shape.positions.len()] {
                let (first_vertex, positions, normals) =
                    (part.start as u32, &shape.positions[part.clone()], &shape.normals[part]);
                rig.engine
                    .update_mesh(mesh, &MeshUpdate { first_vertex, positions, normals, ..Default::default() })
                    .unwrap();
            }
            rig.engine
                .update_mesh(
                    mesh,
                    &MeshUpdate { first_index: half as u32, indices: &shape.indices[half..], ..Default::default() },
                )
                .unwrap();
            let twin = rig.add(&shape, &material, Mat4::IDENTITY);
            let [updated, made] = [[true, false], [false, true]].map(|shown| {
                rig.scene.set_visibilities(&[*id, twin], &shown).unwrap();
                rig.renderer.reset_history();
                after(rig, 8)
            });
            assert!(updated.mean_difference(&made) < 0.006, "{}", updated.mean_difference(&made));
            assert!(rig.seen(&updated, vec3(x, 1.3, -0.5)).x > 0.5);
            rig.scene.remove(twin).unwrap();
            rig.scene.set_visible(*id, true).unwrap();
        }
    });
}

#[test]
fn an_updated_mesh_is_not_smeared_and_its_shadow_map_follows() {
    let [moved, updated] = [false, true].map(|dynamic| {
        let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..plain_settings() });
        let stripes = Material {
            base_color_texture: rig.texture(8, |x, _| [255 * (x % 2) as u8; 4]),
            double_sided: true,
            ..lambert(Vec3::ONE)
        };
        rig.add(&Shape::quad(), &lambert(Vec3::ONE), placed(Vec3::NEG_Z, Vec3::splat(5.0)));
        rig.renderer.add_light(&shadowed(Light::directional(vec3(0.0, -1.5, -1.0), Vec3::ONE, PI))).unwrap();
        let instance = rig.instance(&MeshData { dynamic, ..Shape::quad().data() }, &stripes, Mat4::IDENTITY);
        let id = rig.scene.add(&instance).unwrap();
        for x in (0..12).map(|frame| frame as f32 / 10.0) {
            let positions = &Vec::from_iter(Shape::quad().positions.iter().map(|it| [it[0] + x, it[1], it[2]]));
            let update = rig.engine.update_mesh(instance.mesh, &MeshUpdate { positions, ..Default::default() });
            if !dynamic {
                assert_fails(update, "was not made dynamic");
                rig.scene.set_transform(id, Mat4::from_translation(Vec3::X * x)).unwrap();
            }
            rig.frame();
        }
        rig.radiance()
    });
    assert!(moved.mean_difference(&updated) < 0.001, "{}", moved.mean_difference(&updated));
}
