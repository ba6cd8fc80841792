//! What moves by a skin or a morph target looks like what moves by its transform.

use super::*;

#[derive(Clone, Copy, Debug)]
enum Mover {
    Transform,
    Skin,
    Morph,
}

/// The mesh lies this far out of view, so only bounds that follow its pose let it be drawn.
const AWAY: Vec3 = vec3(100.0, 0.0, 0.0);

/// Adds a shape that rests out of view, and returns what puts it somewhere.
fn add_moving(rig: &Rig, mut shape: Shape, material: &Material, mover: Mover) -> impl Fn(&Rig, f32) + use<> {
    shape.positions.iter_mut().for_each(|position| *position = (Vec3::from(*position) + AWAY).into());
    let count = shape.positions.len();
    let (joints, weights, shifts) =
        (vec![[0; 4]; count], vec![[1.0, 0.0, 0.0, 0.0]; count], vec![[1.0, 0.0, 0.0]; count]);
    let morph_targets = &[MorphTarget { positions: &shifts, ..Default::default() }];
    let mesh = match mover {
        Mover::Transform => shape.data(),
        Mover::Skin => MeshData { joints: &joints, weights: &weights, ..shape.data() },
        Mover::Morph => MeshData { morph_targets, ..shape.data() },
    };
    let id = rig.scene.add(&rig.instance(&mesh, material, Mat4::IDENTITY)).unwrap();
    move |rig, x| {
        let shift = Mat4::from_translation(Vec3::X * x - AWAY);
        match mover {
            Mover::Transform => rig.scene.set_transform(id, shift),
            Mover::Skin => rig.scene.set_joint_matrices(id, &[shift.to_cols_array()]),
            Mover::Morph => rig.scene.set_morph_weights(id, &[x - AWAY.x]),
        }
        .unwrap();
    }
}

#[test]
fn a_deformed_pattern_is_smoothed_just_as_a_rigid_one() {
    let bars = || {
        (-4..=4).fold(Shape::default(), |shape, bar| {
            shape.with_grid(1, 1, |u, v| (vec3(bar as f32 * 0.37 + 0.17 * u + 0.3 * v, 1.0 - 2.0 * v, 0.0), Vec3::Z))
        })
    };
    let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..plain_settings() });
    let [rigid, skinned, morphed] = [Mover::Transform, Mover::Skin, Mover::Morph].map(|mover| {
        // A new renderer, so that each has the same jitter.
        rig = Rig::sharing(&rig.engine, &Scene::new(), &rig.renderer.settings());
        let put = add_moving(&rig, bars(), &glowing(Vec3::splat(0.1)), mover);
        for step in -10..=0 {
            put(&rig, step as f32 * 0.13);
            rig.frame();
        }
        rig.radiance()
    });
    let truth = picture_with(&rig, true);
    assert!(rigid.mean_difference(&truth) < picture_with(&rig, false).mean_difference(&truth));
    // One of a pixel's samples may fall on the other side of an edge, from the rounding of a pose 100 m away.
    for deformed in [skinned, morphed] {
        assert_eq!(deformed.count_differing(&rigid, 0.1 / 4.0), 0);
    }
}

#[test]
fn shadows_follow_the_pose() {
    let mut rig = Rig::new(&plain_settings());
    let sun = Light { cast_shadows: true, ..Light::directional(vec3(0.0, -1.0, 1.0), Vec3::ONE, 3.0) };
    rig.renderer.add_light(&sun).unwrap();
    rig.look(vec3(0.0, 5.0, 7.0), Vec3::ZERO);
    for mover in [Mover::Transform, Mover::Skin, Mover::Morph] {
        rig.scene.clear();
        rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::NEG_Y * 2.0, Vec3::splat(9.0)));
        let put = add_moving(&rig, Shape::sphere(16), &lambert(Vec3::ONE), mover);
        for x in [-2.0, 2.0, 2.0, -2.0] {
            put(&rig, x);
            let picture = rig.render();
            let [under, aside] = [x, -x].map(|x| rig.seen(&picture, vec3(x, -2.0, 2.0)).x);
            assert!(under < 0.01 && aside > 0.6, "{mover:?} at {x}: {under} and {aside}");
        }
    }
}
