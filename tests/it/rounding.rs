//! A number that is a rounding error outside its range is clamped, and one further out is refused.

use fra::glam::{Mat4, Vec2, Vec3};
use fra::*;

use crate::support::rig::*;

const ABOVE: f32 = 1.0 + 4.0 * f32::EPSILON;
const BELOW: f32 = -1e-7;

#[test]
fn what_is_kept_is_inside_its_range() {
    let mut rig = Rig::new(&plain_settings());
    let (engine, renderer) = (&rig.engine, &mut rig.renderer);
    let material = |high, low| Material {
        metallic: high,
        roughness: low,
        emissive: [low; 3],
        thickness: low,
        ior: 2.0 - high,
        ..Default::default()
    };
    let id = engine.create_material(&material(ABOVE, BELOW)).unwrap();
    assert_eq!(engine.material(id).unwrap(), material(1.0, 0.0));
    engine.update_material(id, &material(1.0, BELOW)).unwrap();
    assert_eq!(engine.material(id).unwrap(), material(1.0, 0.0));

    let light =
        |high, low| Light { inner_cutoff: high, outer_cutoff: -high, color: [low; 3], radius: low, ..Light::default() };
    let id = renderer.add_light(&light(ABOVE, BELOW)).unwrap();
    assert_eq!(renderer.light(id).unwrap(), light(1.0, 0.0));
    renderer.update_light(id, &light(ABOVE, 0.0)).unwrap();
    assert_eq!(renderer.light(id).unwrap(), light(1.0, 0.0));

    let settings = |high, low| RenderSettings { bloom_intensity: high, fog_density: low, ..plain_settings() };
    renderer.set_settings(&settings(ABOVE, BELOW)).unwrap();
    assert_eq!(renderer.settings(), settings(1.0, 0.0));
    renderer.set_camera(&Camera { aspect: BELOW, ..Camera::default() }).unwrap();
    assert_eq!(renderer.camera().aspect, 0.0);

    for (high, low) in [(1.001, 0.0), (1.0, -0.001), (f32::NAN, 0.0), (f32::INFINITY, 0.0)] {
        assert!(engine.create_material(&material(high, low)).is_err());
        assert!(renderer.add_light(&light(high, low)).is_err() && renderer.set_settings(&settings(high, low)).is_err());
    }
    assert!(renderer.set_camera(&Camera { fov_y: 0.0, ..Camera::default() }).is_err());
}

#[test]
fn weights_sizes_and_times_just_below_zero_count_as_zero() {
    let [exact, rounded] = [0.0, BELOW].map(|zero| {
        let (mut rig, quad) = (Rig::new(&plain_settings()), Shape::quad());
        let mesh = MeshData { joints: &[[0, 1, 0, 0]; 4], weights: &[[1.0, zero, 0.0, 0.0]; 4], ..quad.data() };
        let id = rig.scene.add(&rig.instance(&mesh, &unlit(Vec3::ONE), Mat4::IDENTITY)).unwrap();
        let joints = [Mat4::IDENTITY, Mat4::from_translation(Vec3::X * 1e7)];
        rig.scene.set_joint_matrices(id, &joints.map(|joint| joint.to_cols_array())).unwrap();
        rig.renderer.set_time_step(zero).unwrap();
        rig.renderer.begin_frame().unwrap();
        rig.renderer.upload_scene(&rig.scene).unwrap();
        rig.renderer.draw().rect(Vec2::ONE, Vec2::new(zero, 9.0), [1.0; 4]).unwrap();
        rig.renderer.draw().billboard(&Billboard { width: zero, ..Default::default() }).unwrap();
        rig.renderer.end_frame().unwrap();
        rig.renderer.read_rgba8().unwrap()
    });
    assert!(exact == rounded);
}
