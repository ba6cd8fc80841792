//! Ray casts on the CPU, against a test of every triangle.

use fra::glam::{Mat4, Quat, Vec2, Vec3, vec3};
use fra::*;

use crate::gltf::file::{File, engine};
use crate::support::rig::{Shape, assert_near};

fn ray(origin: Vec3, direction: Vec3) -> Ray {
    Ray { origin: origin.into(), direction: direction.into(), ..Default::default() }
}

/// The distance, the instance, the normal and the texture coordinates, by Möller and Trumbore.
fn brute_force(scene: &Scene, shape: &Shape, ray: &Ray) -> Option<(f32, InstanceId, Vec3, Vec2)> {
    let (origin, direction, mut hits) = (Vec3::from(ray.origin), Vec3::from(ray.direction).normalize(), Vec::new());
    for (id, instance) in scene.ids().into_iter().map(|id| (id, scene.get(id).unwrap())) {
        for corners in
            shape.indices.as_chunks::<3>().0.iter().filter(|_| instance.visible && instance.layers & ray.layers != 0)
        {
            let [a, b, c] = corners.map(|at| {
                Mat4::from_cols_array(&instance.transform).transform_point3(shape.positions[at as usize].into())
            });
            let (normal, across) = ((b - a).cross(c - a), (origin - a).cross(direction));
            let [u, v, distance] =
                [across.dot(c - a), -across.dot(b - a), (origin - a).dot(normal)].map(|it| it / -direction.dot(normal));
            if u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0 {
                let uv = corners
                    .iter()
                    .zip([1.0 - u - v, u, v])
                    .map(|(at, weight)| Vec2::from(shape.uvs[*at as usize]) * weight);
                hits.push((distance, id, normal.normalize() * -direction.dot(normal).signum(), uv.sum()));
            }
        }
    }
    hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn rays_find_the_nearest_triangle_while_instances_move_come_and_go() {
    let (scene, shape, mut random) = (Scene::new(), Shape::sphere(12), fastrand::Rng::with_seed(7));
    let mesh = engine().create_mesh(&shape.data()).unwrap();
    let mut any = || Vec3::from_array([0; 3].map(|_| 2.0 * random.f32() - 1.0));
    let (mut caster, mut hit_count) = (RayCaster::new(engine(), &scene), 0);
    for round in 0..12 {
        let mut anywhere = || {
            Mat4::from_scale_rotation_translation(
                any().map(|it| it + it.signum() / 2.0),
                Quat::from_scaled_axis(any()),
                any() * 8.0,
            )
        };
        for (index, id) in scene.ids().into_iter().enumerate() {
            match (index + round) % 9 {
                0 => scene.remove(id),
                1 => scene.set_visible(id, round % 2 == 0),
                2 | 3 => scene.set_transform(id, anywhere()),
                _ => Ok(()),
            }
            .unwrap();
        }
        for index in 0..30 {
            scene
                .add(&Instance {
                    mesh,
                    layers: 1 + index % 3,
                    transform: anywhere().to_cols_array(),
                    ..Default::default()
                })
                .unwrap();
        }
        let rays: Vec<_> = (0..60).map(|index| Ray { layers: 1 + index % 3, ..ray(any() * 6.0, any()) }).collect();
        for (ray, hit) in rays.iter().zip(caster.cast_many(&rays).unwrap()) {
            let expected = brute_force(&scene, &shape, ray);
            assert_eq!((hit.map(|it| it.instance), hit), (expected.map(|it| it.1), caster.cast(ray).unwrap()));
            let Some((hit, (distance, _, normal, uv))) = hit.zip(expected) else { continue };
            assert_near(
                hit.position.into(),
                Vec3::from(ray.origin) + Vec3::from(ray.direction).normalize() * distance,
                1e-3,
            );
            assert_near(hit.normal.into(), normal, 1e-3);
            assert_near(Vec2::from(hit.uv).extend(hit.distance), uv.extend(distance), 1e-3);
            assert_eq!(caster.cast(&Ray { max_distance: 0.99 * distance, ..*ray }).unwrap(), None);
            hit_count += 1;
        }
    }
    assert!(hit_count > 200, "{hit_count}");
}

#[test]
fn skinned_and_updated_meshes_are_met_as_they_are_now() {
    let mut file = File::triangle();
    file.skin(&[[0.0; 3]; 4], [0.5, 0.5, 0.0, 0.0]);
    let (scene, mut placement) = file.place();
    let mut caster = RayCaster::new(engine(), &scene);
    let mut depth_at = |x: f32| caster.cast(&ray(vec3(x, 0.2, 5.0), Vec3::NEG_Z)).unwrap().map(|hit| hit.distance);
    assert_eq!([depth_at(0.2), depth_at(3.2)], [Some(5.0), None]);
    placement.set_node_transform(1, Mat4::from_translation(vec3(6.0, 0.0, 2.0))).unwrap();
    assert_eq!([depth_at(0.2), depth_at(3.2)], [None, Some(4.0)]);

    let mut quad = Shape::quad();
    let mesh = engine().create_mesh(&MeshData { dynamic: true, ..quad.data() }).unwrap();
    scene.add(&Instance { mesh, ..Default::default() }).unwrap();
    assert_eq!([-1.0, -0.5, 1.0].map(&mut depth_at), [Some(5.0); 3]);
    quad.positions.iter_mut().for_each(|it| *it = [it[0] - 9.0, it[1], 3.0]);
    engine().update_mesh(mesh, &MeshUpdate { positions: &quad.positions, ..Default::default() }).unwrap();
    assert_eq!([depth_at(-0.5), depth_at(-9.5)], [None, Some(2.0)]);
    engine().destroy_mesh(mesh).unwrap();
    assert_eq!(depth_at(-9.5), None);
}

#[test]
fn no_ray_slips_between_two_triangles() {
    let (scene, shape) = (Scene::new(), Shape::sphere(16));
    scene.add(&Instance { mesh: engine().create_mesh(&shape.data()).unwrap(), ..Default::default() }).unwrap();
    let corners = shape.indices.iter().map(|at| Vec3::from(shape.positions[*at as usize])).collect::<Vec<_>>();
    let targets = corners.chunks(3).flat_map(|it| [it[0], it[0].midpoint(it[1]), it[1].midpoint(it[2])]);
    let hits =
        RayCaster::new(engine(), &scene).cast_many(&Vec::from_iter(targets.map(|it| ray(Vec3::ZERO, it)))).unwrap();
    assert!(hits.iter().all(|hit| hit.is_some_and(|it| !it.front_facing)));
}
