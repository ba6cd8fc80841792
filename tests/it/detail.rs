//! Levels of detail, against the picture at full detail.

use fra::glam::{Mat4, Vec3, vec3};
use fra::*;

use crate::support::rig::*;

fn height_at(x: f32, z: f32) -> f32 {
    (x * 0.25).sin() * (z * 0.2).cos() * 1.5
}

/// A piece of rolling ground, with a vertex at every metre over `density`.
fn ground(corner: Vec3, columns: u32, rows: u32, density: f32) -> Shape {
    Shape::default().with_grid(columns, rows, |u, v| {
        let [x, z] =
            [(u * columns as f32).round() / density + corner.x, (v * rows as f32).round() / density + corner.z];
        let slope = |dx, dz| (height_at(x - dx, z - dz) - height_at(x + dx, z + dz)) / 0.2;
        (vec3(x, height_at(x, z) + corner.y, z), vec3(slope(0.1, 0.0), 1.0, slope(0.0, 0.1)).normalize())
    })
}

/// At full detail and by default, each with the clusters that it took.
fn both(rig: &mut Rig) -> [(Picture, u32); 2] {
    [0.0, RenderSettings::default().lod_error].map(|lod_error| {
        rig.change(|settings| settings.lod_error = lod_error);
        rig.renderer.reset_history();
        (rig.render(), rig.renderer.stats().visible_clusters)
    })
}

#[test]
fn a_large_mesh_is_fine_nearby_and_coarse_far_off_without_a_crack_there_or_between_tiles() {
    let mut rig = Rig::new(&plain_settings());
    for left in [-30.0, 0.0] {
        rig.add(&ground(vec3(left, 0.0, -60.0), 120, 240, 4.0), &unlit(Vec3::ZERO), Mat4::IDENTITY);
    }
    rig.add(&Shape::floor(), &unlit(Vec3::ONE), placed(vec3(0.0, -2.0, -30.0), vec3(24.0, 1.0, 24.0)));
    rig.look(vec3(1.0, 9.0, -2.0), vec3(0.0, 0.0, -14.0));
    for rasterizer in [Rasterizer::Hardware, Rasterizer::Hybrid, Rasterizer::Compute] {
        rig.change(|settings| settings.rasterizer = rasterizer);
        let [(exact, all), (picture, fewer)] = both(&mut rig);
        assert!(fewer < all / 3, "{fewer} of {all} clusters");
        assert_eq!((exact.mean().x, picture.mean().x), (0.0, 0.0), "{rasterizer:?}");
    }
}

#[test]
fn a_road_stays_on_its_ground() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&ground(vec3(-32.0, 0.0, -64.0), 64, 64, 1.0), &unlit(Vec3::ZERO), Mat4::IDENTITY);
    rig.add(&ground(vec3(-6.0, 0.05, -64.0), 12, 64, 1.0), &unlit(Vec3::ONE), Mat4::IDENTITY);
    rig.look(vec3(0.0, 25.0, 15.0), vec3(0.0, 0.0, -25.0));
    let [(exact, _), (picture, _)] = both(&mut rig);
    assert!(picture.mean().x > 0.97 * exact.mean().x && exact.mean().x > 0.02);
}

#[test]
fn leaves_cover_as_much_from_any_distance() {
    let (mut rig, mut random) = (Rig::new(&plain_settings()), fastrand::Rng::with_seed(1));
    let mut point = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    let crown = (0..3000).fold(Shape::default(), |shape, _| {
        let (place, across, down) = (point() * 2.0, point() * 0.15, point() * 0.15);
        shape.with_grid(1, 1, |u, v| (place + across * u + down * v, Vec3::Y))
    });
    rig.add(&crown, &Material { double_sided: true, ..unlit(Vec3::ONE) }, Mat4::IDENTITY);
    for distance in [8.0, 20.0, 50.0] {
        rig.look(Vec3::Z * distance, Vec3::ZERO);
        let [(exact, _), (picture, _)] = both(&mut rig);
        assert!(picture.mean().x >= 0.98 * exact.mean().x && exact.mean().x > 0.0);
    }
}

#[test]
fn colours_and_every_set_of_coordinates_count_as_error() {
    let mut rig = Rig::new(&plain_settings());
    let wall = Shape::default().with_grid(32, 32, |u, v| (vec3(4.0 * u - 2.0, 2.0 - 4.0 * v, 0.0), Vec3::Z));
    let warped: Vec<_> = wall.uvs.iter().map(|uv| uv.map(|it| it.powi(3))).collect();
    let colors: Vec<_> =
        wall.uvs.iter().map(|[u, v]| [(u * 30.0).sin().abs(), (v * 20.0).sin().abs(), 0.0, 1.0]).collect();
    let check = rig.texture(64, |x, y| if (x / 16 + y / 16) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let more_uvs = [&warped[..]];
    let meshes = [MeshData { uvs1: &warped, ..wall.data() }, MeshData { more_uvs: &more_uvs, ..wall.data() }];
    for (mesh, uv_set) in meshes.into_iter().chain([MeshData { colors: &colors, ..wall.data() }]).zip([1, 2, 0]) {
        rig.scene.clear();
        let material = Material { base_color_texture: TextureRef { uv_set, ..check }, ..unlit(Vec3::ONE) };
        rig.scene.add(&rig.instance(&mesh, &material, Mat4::IDENTITY)).unwrap();
        let [(exact, _), (picture, _)] = both(&mut rig);
        assert!(picture.count_outside(&exact, 1, 0.1) < 10, "set {uv_set}: {}", picture.count_outside(&exact, 1, 0.1));
    }
}

#[test]
fn rays_meet_coarse_levels_far_off_and_the_full_mesh_once_the_camera_is_near() {
    let defaults =
        RenderSettings { lighting_quality: Quality::High, denoise: false, gi_samples: 0, ..plain_settings() };
    for ray_tracing in [true, false] {
        let options = EngineOptions { validation: true, ray_tracing, cache_folder: None, ..Default::default() };
        let mut rig = Rig::sharing(&Engine::new(&options).unwrap(), &Scene::new(), &defaults);
        rig.add(&Shape::sphere(200), &lambert(Vec3::ONE), Mat4::IDENTITY);
        rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::NEG_Y, Vec3::splat(4.0)));
        let sun = Light { cast_shadows: true, ..Light::directional(vec3(-1.0, -1.0, -0.3), Vec3::ONE, 3.0) };
        rig.renderer.add_light(&sun).unwrap();
        for renderer in BOTH_RENDERERS {
            rig.change(|settings| settings.renderer = renderer);
            for distance in [12.0, 2.0] {
                rig.look(vec3(0.0, 0.4, 1.0) * distance, Vec3::ZERO);
                let [(exact, _), (picture, _)] = both(&mut rig);
                assert!(picture.count_outside(&exact, 1, 0.05) < 5, "{renderer:?} at {distance} m");
                // From afar the ray tracer shows which level it has met.
                assert!(
                    renderer == RendererKind::Raster || (picture.count_differing(&exact, 1e-3) > 0) == (distance > 2.0)
                );
            }
        }
        assert_eq!(rig.renderer.stats().traced_scene_updates, 1);
        rig.look(vec3(0.0, 0.4, 1.0) * 30.0, Vec3::ZERO);
        for updates in [1, 0] {
            rig.frame();
            assert_eq!(rig.renderer.stats().traced_scene_updates, updates);
        }
    }
}
