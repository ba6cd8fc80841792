//! What meshes and materials look like: sides, textures, maps, lines and deformation.

use std::f32::consts::{FRAC_PI_2, PI};

use fra::glam::{Mat4, Vec3};
use fra::*;

use crate::support::rig::*;

fn texture(rig: &Rig, width: u32, color_space: ColorSpace, texels: &[[u8; 4]]) -> TextureRef {
    let data = TextureData {
        width,
        height: texels.len() as u32 / width,
        color_space,
        bytes: texels.as_flattened(),
        ..Default::default()
    };
    rig.engine.create_texture(&data).unwrap().into()
}

/// Red and green above blue and white, unfiltered.
fn quarters(rig: &Rig) -> TextureRef {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    TextureRef { mag_filter: Filter::Nearest, ..texture(rig, 2, ColorSpace::Srgb, &texels) }
}

/// Shows one mesh alone, and returns the colours at the middles of a quad's quarters, in reading order.
fn show(rig: &mut Rig, mesh: &MeshData, material: &Material, transform: Mat4) -> [Vec3; 4] {
    rig.scene.clear();
    rig.scene.add(&rig.instance(mesh, material, transform)).unwrap();
    let picture = rig.render();
    [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| rig.seen(&picture, Vec3::new(x, y, 0.0)))
}

#[test]
fn back_faces_show_only_when_double_sided_and_mirroring_keeps_the_front() {
    for rasterizer in [Rasterizer::Hardware, Rasterizer::Compute] {
        let mut rig = Rig::new(&RenderSettings { rasterizer, ..plain_settings() });
        rig.renderer.add_light(&Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
        let (mirrored, turned) = (Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0)), Mat4::from_rotation_y(PI));
        for alpha_mode in [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend] {
            for (transform, double_sided, expected) in
                [(mirrored, false, 1.0), (turned, false, 0.0), (turned * mirrored, false, 0.0), (turned, true, 1.0)]
            {
                let material = Material { double_sided, alpha_mode, ..lambert(Vec3::ONE) };
                assert_near(
                    show(&mut rig, &Shape::quad().data(), &material, transform)[0],
                    Vec3::splat(expected),
                    2e-3,
                );
            }
        }
    }
}

#[test]
fn textures_honour_their_transform_set_and_wrapping() {
    let mut rig = Rig::new(&plain_settings());
    let (quad, map, [red, green, blue, white]) =
        (Shape::quad(), quarters(&rig), [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE]);
    let mesh = MeshData { uvs1: &[[0.75, 0.25]; 4], ..quad.data() };
    let shifted = TextureRef { offset: [1.0, 0.0], ..map };
    for (base_color_texture, expected) in [
        (map, [red, green, blue, white]),
        (TextureRef { uv_set: 1, ..map }, [green; 4]),
        (shifted, [red, green, blue, white]),
        (TextureRef { wrap_u: Wrap::Mirror, ..shifted }, [green, red, white, blue]),
        (TextureRef { wrap_u: Wrap::Clamp, ..shifted }, [green, green, white, white]),
        (TextureRef { scale: [1.0, 0.4], ..map }, [red, green, red, green]),
        (TextureRef { rotation: FRAC_PI_2, ..map }, [blue, red, white, green]),
    ] {
        assert_eq!(
            show(&mut rig, &mesh, &Material { base_color_texture, ..unlit(Vec3::ONE) }, Mat4::IDENTITY),
            expected
        );
    }
}

#[test]
fn textures_and_meshes_of_several_upload_pieces_arrive_whole() {
    const SIZE: usize = 1030;
    let mut rig = Rig::new(&plain_settings());
    let quad = Shape::quad();
    let quad = quad.data();
    // The quad's corners come after megabytes of vertices that no triangle uses.
    let unused = 200_000;
    let positions = [&vec![[0.0; 3]; unused], quad.positions].concat();
    let uvs0 = [&vec![[0.0; 2]; unused], quad.uvs0].concat();
    let indices: Vec<_> = quad.indices.iter().map(|index| index + unused as u32).collect();
    let mesh = MeshData { positions: &positions, uvs0: &uvs0, indices: &indices, ..Default::default() };

    // White from row 1,024 on, which is stretched across the middle of the view. BC7's blocks are in mode 6.
    let transform =
        Mat4::from_scale(Vec3::new(1.0, 200.0, 1.0)) * Mat4::from_translation(Vec3::Y * (2048.0 / SIZE as f32 - 1.0));
    let texels = [vec![0; SIZE * 1024 * 4], vec![255; SIZE * 6 * 4]].concat();
    let blocks = [0x40u128.to_le_bytes().repeat(258 * 256), (!0x3fu128).to_le_bytes().repeat(258 * 2)].concat();
    for (format, bytes) in [(TextureFormat::Rgba8, &texels), (TextureFormat::Bc7, &blocks)] {
        let (width, height) = (SIZE as u32, SIZE as u32);
        let data = TextureData { width, height, format, mip_levels: 1, bytes, ..Default::default() };
        let base_color_texture = rig.engine.create_texture(&data).unwrap().into();
        let [above, _, below, _] =
            show(&mut rig, &mesh, &Material { base_color_texture, ..unlit(Vec3::ONE) }, transform);
        assert_near(above, Vec3::ZERO, 1e-3);
        assert_near(below, Vec3::ONE, 1e-3);
    }
}

#[test]
fn distant_textures_average_in_linear_light() {
    let mut rig = Rig::new(&plain_settings());
    let texels: Vec<_> =
        (0..16).map(|index| if (index + index / 4) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let base_color_texture = TextureRef { scale: [300.0; 2], ..texture(&rig, 4, ColorSpace::Srgb, &texels) };
    let mesh = Shape::quad();
    let tinted = MeshData { colors: &[[1.0, 0.5, 0.25, 1.0]; 4], ..mesh.data() };
    for color in show(&mut rig, &tinted, &Material { base_color_texture, ..unlit(Vec3::ONE) }, Mat4::IDENTITY) {
        assert_near(color, Vec3::new(0.5, 0.25, 0.125), 0.01);
    }
}

#[test]
fn neighbours_in_the_picture_do_not_bleed_through_an_atlas() {
    let mut rig = Rig::new(&plain_settings());
    let texels: Vec<_> =
        (0..64 * 64).map(|at| if at % 64 < 32 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }).collect();
    let material = Material { base_color_texture: texture(&rig, 64, ColorSpace::Srgb, &texels), ..unlit(Vec3::ONE) };
    let quad = Shape::quad();
    for strip in -8..8 {
        let uvs0 = &[[if strip % 2 == 0 { 0.4 } else { 0.95 }, 0.5]; 4];
        let place = Mat4::from_rotation_z(0.4) * placed(Vec3::X * 0.4 * strip as f32, Vec3::new(0.2, 9.0, 1.0));
        rig.scene.add(&rig.instance(&MeshData { uvs0, ..quad.data() }, &material, place)).unwrap();
    }
    let picture = rig.render();
    assert!(picture.mean().x > 0.3 && picture.mean().z > 0.3);
    assert_eq!(picture.pixels.iter().filter(|pixel| pixel.x.min(pixel.z) > 0.01).count(), 0);
}

#[test]
fn anisotropy_keeps_stripes_that_run_into_the_distance() {
    let [blurred, sharp] = [1, 8].map(|anisotropy| {
        let options = EngineOptions { anisotropy, validation: true, cache_folder: None, ..Default::default() };
        let mut rig = Rig::sharing(&Engine::new(&options).unwrap(), &Scene::new(), &plain_settings());
        let texels: Vec<_> = (0..256).map(|at| if at % 16 < 8 { [255; 4] } else { [0, 0, 0, 255] }).collect();
        let base_color_texture = TextureRef { scale: [80.0; 2], ..texture(&rig, 16, ColorSpace::Srgb, &texels) };
        rig.add(
            &Shape::floor(),
            &Material { base_color_texture, ..unlit(Vec3::ONE) },
            placed(Vec3::ZERO, Vec3::splat(20.0)),
        );
        // A pixel covers a tenth of the stripes' period across them, and more than all of it along them.
        rig.look(Vec3::new(0.0, 0.45, 5.0), Vec3::ZERO);
        let picture = rig.render();
        rig.seen(&picture, Vec3::X * 0.125).x - rig.seen(&picture, Vec3::X * -0.125).x
    });
    assert!(blurred.abs() < 0.1 && sharp > 0.8, "the contrast is {blurred} without and {sharp} with");
}

#[test]
fn a_normal_map_bends_the_same_with_and_without_tangents() {
    let mut rig = Rig::new(&plain_settings());
    let (quad, to_light) = (Shape::quad(), Vec3::new(1.0, 2.0, 2.0) / 3.0);
    rig.renderer.add_light(&Light::directional(-to_light, Vec3::ONE, PI)).unwrap();
    let material = Material {
        normal_texture: texture(&rig, 1, ColorSpace::Linear, &[[170, 200, 220, 255]]),
        ..lambert(Vec3::ONE)
    };
    let bent = (Vec3::new(170.0, 200.0, 220.0) / 127.5 - 1.0).normalize();
    for mesh in [
        quad.data(),
        MeshData { tangents: &[[1.0, 0.0, 0.0, 1.0]; 4], ..quad.data() },
        MeshData { normals: &[], ..quad.data() },
    ] {
        for scale in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)] {
            assert_near(
                show(&mut rig, &mesh, &material, Mat4::from_scale(scale))[0],
                Vec3::splat((bent * scale).dot(to_light)),
                3e-3,
            );
        }
    }
}

#[test]
fn occlusion_and_emission_maps_multiply_their_factors() {
    let mut rig = Rig::new(&RenderSettings { ambient: [1.0; 3], ..plain_settings() });
    let map = quarters(&rig);
    let material = Material {
        occlusion_texture: map,
        occlusion_strength: 0.5,
        emissive_texture: map,
        emissive: [4.0; 3],
        ..lambert(Vec3::ONE)
    };
    let [red, green, ..] = show(&mut rig, &Shape::quad().data(), &material, Mat4::IDENTITY);
    assert_near(red, Vec3::new(5.0, 1.0, 1.0), 0.01);
    assert_near(green, Vec3::new(0.5, 4.5, 0.5), 0.01);
}

#[test]
fn lines_and_points_are_a_pixel_wide() {
    for rasterizer in [Rasterizer::Hybrid, Rasterizer::Compute] {
        let mut rig = Rig::new(&RenderSettings { rasterizer, ..plain_settings() });
        let positions = [[-1.0, 0.51, 0.0], [1.0, 0.51, 0.0]];
        let length = rig.pixel_of(Vec3::X).0 - rig.pixel_of(Vec3::NEG_X).0;
        for (topology, pixels) in [(Topology::Points, 2..=2), (Topology::Lines, length - 1..=length + 1)] {
            rig.scene.clear();
            let mesh = MeshData { topology, positions: &positions, ..Default::default() };
            rig.scene.add(&rig.instance(&mesh, &lambert(Vec3::Y), Mat4::IDENTITY)).unwrap();
            let lit = rig.render().pixels.iter().filter(|pixel| pixel.y == 1.0).count() as u32;
            assert!(pixels.contains(&lit), "{topology:?} lit {lit} pixels");
        }
    }
}

#[test]
fn a_hosts_level_of_detail_takes_over_once_its_error_is_under_a_pixel() {
    let mut rig = Rig::new(&RenderSettings { lod_error: 1.0, ..plain_settings() });
    let quad = Shape::quad();
    // At the camera's distance a pixel is 0.06 m.
    for (error, expected) in [(0.07, Vec3::ONE), (0.05, Vec3::ZERO)] {
        let mesh = MeshData { lods: &[MeshLod { indices: &quad.indices[..3], error }], ..quad.data() };
        assert_eq!(show(&mut rig, &mesh, &unlit(Vec3::ONE), Mat4::IDENTITY)[1], expected);
    }
}

#[test]
fn a_deformed_mesh_looks_like_one_that_was_built_so() {
    let mut rig = Rig::new(&plain_settings());
    rig.look(Vec3::new(0.0, 3.0, 6.0), Vec3::Y);
    rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::NEG_Y, Vec3::splat(20.0)));
    rig.renderer
        .add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::new(1.0, -2.0, 0.0), Vec3::ONE, 3.0) })
        .unwrap();
    let (ball, material) = (Shape::sphere(16), lambert(Vec3::new(0.9, 0.5, 0.2)));
    let (pose, lift) =
        (Mat4::from_rotation_z(0.8) * Mat4::from_scale(Vec3::new(1.5, 0.6, 1.0)), Mat4::from_translation(Vec3::Y));
    let to_normal = pose.inverse().transpose();
    let positions: Vec<_> =
        ball.positions.iter().map(|at| (pose * lift).transform_point3((*at).into()).to_array()).collect();
    let normals: Vec<_> = ball
        .normals
        .iter()
        .map(|normal| to_normal.transform_vector3((*normal).into()).normalize().to_array())
        .collect();
    let built = MeshData { positions: &positions, normals: &normals, ..ball.data() };
    let rigid = rig.scene.add(&rig.instance(&built, &material, Mat4::IDENTITY)).unwrap();
    let expected = rig.render();
    rig.scene.remove(rigid).unwrap();

    // At rest it lies far out of view, so it shows only if its bounds follow the pose.
    let (count, away) = (ball.positions.len(), Mat4::from_translation(Vec3::X * 64.0));
    let positions: Vec<_> =
        ball.positions.iter().map(|position| away.transform_point3((*position).into()).to_array()).collect();
    let (offsets, joints, weights) =
        (vec![[0.0, 2.0, 0.0]; count], vec![[2, 1, 0, 0]; count], vec![[3.0, 1.0, 0.0, 0.0]; count]);
    let morph_targets = [MorphTarget::default(), MorphTarget { positions: &offsets, ..Default::default() }];
    let mesh = MeshData {
        positions: &positions,
        joints: &joints,
        weights: &weights,
        morph_targets: &morph_targets,
        ..ball.data()
    };
    let id = rig
        .scene
        .add(&Instance { mobility: Mobility::Static, ..rig.instance(&mesh, &material, Mat4::IDENTITY) })
        .unwrap();
    assert!(rig.render().count_differing(&expected, 0.05) > 500);
    let joint = |z: f32| (Mat4::from_translation(Vec3::Z * z) * pose * away.inverse()).to_cols_array();
    rig.scene.set_joint_matrices(id, &[joint(9.0), joint(3.0), joint(-1.0)]).unwrap();
    rig.scene.set_morph_weights(id, &[0.7, 0.5]).unwrap();
    for _ in 0..3 {
        // Rounding may flip a texel at a shadow's edge, which is a sixteenth of the filter.
        let picture = rig.render();
        assert!(picture.count_differing(&expected, 0.1) == 0 && picture.mean_difference(&expected) < 2e-4);
    }
}

#[test]
fn a_skinned_mesh_has_the_motion_of_a_rigid_one() {
    let pictures = [false, true].map(|is_skinned| {
        let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..plain_settings() });
        let (quad, base_color_texture) = (Shape::quad(), TextureRef { scale: [3.0; 2], ..quarters(&rig) });
        let mesh = MeshData { joints: &[[0; 4]; 4], weights: &[[1.0, 0.0, 0.0, 0.0]; 4], ..quad.data() };
        let id = rig
            .scene
            .add(&rig.instance(&mesh, &Material { base_color_texture, ..unlit(Vec3::ONE) }, Mat4::IDENTITY))
            .unwrap();
        for frame in 0..10 {
            // It stands still for the last two frames.
            let pose = Mat4::from_translation(Vec3::X * 0.125 * frame.min(7) as f32);
            if is_skinned {
                rig.scene.set_joint_matrices(id, &[pose.to_cols_array()])
            } else {
                rig.scene.set_transform(id, pose)
            }
            .unwrap();
            rig.frame();
        }
        rig.radiance()
    });
    assert!(pictures[0].mean().x > 0.03 && pictures[0].count_differing(&pictures[1], 0.02) == 0);
}

#[test]
fn mip_levels_that_are_filled_in_bands_are_whole() {
    let mut rig = Rig::new(&plain_settings());
    let quad = Shape::quad();
    // Columns are black and coloured in turn: red in the upper half, and green in the lower.
    for height in [1536, 1538, 1537] {
        let row =
            |y: usize| [[[255, 0, 0, 255], [0, 255, 0, 255]][y * 2 / height], [0, 0, 0, 255]].concat().repeat(1024);
        let bytes: Vec<u8> = (0..height).flat_map(row).collect();
        let data = TextureData { width: 2048, height: height as u32, bytes: &bytes, ..Default::default() };
        let base_color_texture = rig.engine.create_texture(&data).unwrap().into();
        let material = Material { base_color_texture, ..unlit(Vec3::ONE) };
        let [above, _, below, _] = show(&mut rig, &quad.data(), &material, Mat4::IDENTITY);
        assert_near(above, Vec3::X * 0.5, 0.02);
        assert_near(below, Vec3::Y * 0.5, 0.02);
    }
}
