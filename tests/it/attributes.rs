//! Sets of texture coordinates, morphed colours and coordinates, and normals of zero, in both renderers.

use std::f32::consts::PI;

use fra::glam::{Mat4, Vec3};
use fra::*;

use crate::support::native::{Linkage, NativeProgram, run};
use crate::support::rig::*;

/// The coordinates of each of the palette's texels, for a quad.
const RED: [[f32; 2]; 4] = [[0.125, 0.5]; 4];
const GREEN: [[f32; 2]; 4] = [[0.375, 0.5]; 4];
const BLUE: [[f32; 2]; 4] = [[0.625, 0.5]; 4];
const CLEAR: [[f32; 2]; 4] = [[0.875, 0.5]; 4];
const NEXT_TEXEL: [[f32; 2]; 4] = [[0.25, 0.0]; 4];

/// Lit along -Z, so that a white Lambert surface that faces the camera has a radiance of 1.
fn rigs() -> impl Iterator<Item = Rig> {
    BOTH_RENDERERS.into_iter().map(|renderer| {
        let mut rig = Rig::new(&RenderSettings { renderer, denoise: false, bounces: 0, ..plain_settings() });
        rig.renderer.resize(48, 36).unwrap();
        let sun = Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Z, Vec3::ONE, PI) };
        rig.renderer.add_light(&sun).unwrap();
        rig
    })
}

fn palette(rig: &Rig, uv_set: u32) -> TextureRef {
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]];
    let data = TextureData { width: 4, height: 1, bytes: texels.as_flattened(), ..Default::default() };
    TextureRef { uv_set, mag_filter: Filter::Nearest, ..rig.engine.create_texture(&data).unwrap().into() }
}

#[track_caller]
fn assert_shows(rig: &mut Rig, point: Vec3, expected: Vec3) {
    let picture = rig.render();
    assert_near(rig.seen(&picture, point), expected, 0.02);
}

#[test]
fn each_map_reads_its_own_set_up_to_the_last() {
    let (quad, mut more_uvs) = (Shape::quad(), [&[][..]; limits::MAX_UV_SETS - 2]);
    (more_uvs[1], more_uvs[13]) = (&BLUE, &GREEN);
    let mesh = MeshData { uvs0: &[], uvs1: &CLEAR, more_uvs: &more_uvs, ..quad.data() };
    for mut rig in rigs() {
        // A set that the mesh lacks is at the red corner.
        for (base, glow, expected) in [(3, 15, [0.0, 1.0, 1.0]), (15, 2, [1.0, 1.0, 0.0]), (0, 1, [1.0, 0.0, 0.0])] {
            let (base_color_texture, emissive_texture) = (palette(&rig, base), palette(&rig, glow));
            let material = Material { base_color_texture, emissive_texture, emissive: [1.0; 3], ..lambert(Vec3::ONE) };
            rig.scene.clear();
            rig.scene.add(&rig.instance(&mesh, &material, Mat4::IDENTITY)).unwrap();
            assert_shows(&mut rig, Vec3::ZERO, expected.into());
        }
        let too_many = MeshData { more_uvs: &[&RED[..]; limits::MAX_UV_SETS - 1], ..mesh };
        assert_eq!(rig.engine.create_mesh(&too_many).unwrap_err().status(), Status::Limit);
        let error = rig.engine.create_mesh(&MeshData { more_uvs: &[&RED, &RED[..3]], ..mesh }).unwrap_err();
        assert!(error.to_string().contains("more_uvs[1] has 3 entries"), "{error}");
        assert!(
            rig.engine.create_material(&Material { normal_texture: palette(&rig, 16), ..lambert(Vec3::ONE) }).is_err()
        );
    }
}

#[test]
fn morph_targets_change_colours_and_coordinates_of_one_instance() {
    let quad = Shape::quad();
    let morph_targets = [
        MorphTarget { colors: &[[-1.0, -1.0, 1.0, 0.0]; 4], ..Default::default() },
        MorphTarget { uvs0: &CLEAR, more_uvs: &[&NEXT_TEXEL], ..Default::default() },
    ];
    let colors = &[[1.0, 1.0, 0.0, 1.0]; 4];
    let mesh = MeshData { colors, more_uvs: &[&RED], morph_targets: &morph_targets, ..quad.data() };
    for mut rig in rigs() {
        let material = Material { base_color_texture: palette(&rig, 2), ..unlit(Vec3::ONE) };
        let instance = rig.instance(&mesh, &material, Mat4::IDENTITY);
        let beside = Instance { transform: Mat4::from_translation(Vec3::X * 2.0).to_cols_array(), ..instance };
        let [id, _] = [instance, beside].map(|instance| rig.scene.add(&instance).unwrap());
        for (weights, expected) in [
            ([0.25, 0.0], Vec3::X * 0.75),
            ([0.0, 1.0], Vec3::Y),
            ([0.5, 2.0], Vec3::Z * 0.5),
            ([3.0, 2.0], Vec3::Z),
            ([0.0, 0.0], Vec3::X),
        ] {
            rig.scene.set_morph_weights(id, &weights).unwrap();
            assert_shows(&mut rig, Vec3::ZERO, expected);
            assert_shows(&mut rig, Vec3::X * 2.0, Vec3::X);
        }
    }
}

#[test]
fn cut_outs_and_their_shadows_follow_later_sets_and_morphs() {
    let quad = Shape::quad();
    let morph_targets = [
        MorphTarget { more_uvs: &[&NEXT_TEXEL], ..Default::default() },
        MorphTarget { colors: &[[0.0, 0.0, 0.0, -1.0]; 4], ..Default::default() },
    ];
    let colors = &[[1.0; 4]; 4];
    let mesh = MeshData { uvs0: &CLEAR, colors, more_uvs: &[&BLUE], morph_targets: &morph_targets, ..quad.data() };
    for mut rig in rigs() {
        // From the side, the card does not hide its shadow on the wall.
        rig.look(Vec3::new(5.0, 0.0, 5.0), Vec3::Z);
        rig.add(&quad, &lambert(Vec3::ONE), Mat4::from_scale(Vec3::splat(6.0)));
        let material =
            Material { base_color_texture: palette(&rig, 2), alpha_mode: AlphaMode::Mask, ..lambert(Vec3::ONE) };
        let id = rig.scene.add(&rig.instance(&mesh, &material, Mat4::from_translation(Vec3::Z * 2.0))).unwrap();
        for weights in [[0.0, 0.0], [1.0, 0.0], [0.0, 0.25], [0.0, 0.75]] {
            rig.scene.set_morph_weights(id, &weights).unwrap();
            let is_there = weights[0] + weights[1] < 0.5;
            assert_shows(&mut rig, Vec3::Z * 2.0, if is_there { Vec3::Z } else { Vec3::ONE });
            assert_shows(&mut rig, Vec3::ZERO, if is_there { Vec3::ZERO } else { Vec3::ONE });
        }
    }
}

#[test]
fn a_normal_of_zero_is_that_of_each_triangle_in_any_pose() {
    // Two faces share the edge x = 0, and the right one slopes away at 45 degrees. A third has normals of its own.
    let roof = [[0.0, -2.0, 0.0], [0.0, 2.0, 0.0], [-2.0, 0.0, 0.0], [2.0, 0.0, -2.0]];
    let positions = [&roof[..], &[[2.0, -2.0, 0.0], [4.0, 0.0, 0.0], [2.0, 2.0, 0.0]]].concat();
    let normals = [&[[0.0; 3]; 4][..], &[[0.0, 0.8, 0.6]; 3]].concat();
    let mut offsets = [[0.0; 3]; 7];
    offsets[3][2] = 2.0;
    let mesh = MeshData {
        positions: &positions,
        normals: &normals,
        indices: &[0, 1, 2, 1, 0, 3, 4, 5, 6],
        morph_targets: &[MorphTarget { positions: &offsets, ..Default::default() }],
        ..Default::default()
    };
    for mut rig in rigs() {
        let id = rig.scene.add(&rig.instance(&mesh, &lambert(Vec3::ONE), Mat4::IDENTITY)).unwrap();
        for slope in [0.5f32.sqrt(), 1.0] {
            assert_shows(&mut rig, Vec3::X * -0.4, Vec3::ONE);
            assert_shows(&mut rig, Vec3::X * 0.4, Vec3::splat(slope));
            assert_shows(&mut rig, Vec3::X * 2.6, Vec3::splat(0.6));
            rig.scene.set_morph_weights(id, &[1.0]).unwrap();
        }
    }
}

#[test]
fn c_and_cpp_give_later_sets_and_morphed_attributes() {
    for source in ["tests/native/attributes.c", "tests/native/attributes.cpp"] {
        assert_eq!(
            run(&mut NativeProgram::build(source, Linkage::Shared, &[]).command()),
            "1 0 0\n0 0.5 0\n",
            "{source}"
        );
    }
}
