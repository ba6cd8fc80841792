//! The frame protocol, the retained scene and the pools, as a renderer shows them.

use std::f32::consts::PI;

use fra::glam::{Mat4, Vec3, Vec4};
use fra::*;

use crate::support::allocations::allocations_in;
use crate::support::cards::{cards, save};
use crate::support::native::{Linkage, NativeProgram, run};
use crate::support::rig::*;

fn status<T>(result: Result<T>) -> Status {
    result.err().map_or(Status::Ok, |error| error.status())
}

#[test]
fn a_device_that_is_not_there_is_named_beside_those_that_are() {
    let present = engine().info().name.clone();
    let error = Engine::new(&EngineOptions { device: Some("Voodoo".into()), ..Default::default() }).err().unwrap();
    assert!(error.to_string().contains("Voodoo") && error.to_string().contains(&present), "{error}");
    let named = Engine::new(&EngineOptions { device: Some(present.to_uppercase()), ..Default::default() }).unwrap();
    assert_eq!(named.info().name, present);
}

#[test]
fn pipelines_are_cached_on_disk_and_a_damaged_cache_is_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        EngineOptions { cache_folder: Some(folder.path().join("new")), validation: true, ..Default::default() };
    let run = || Rig::sharing(&Engine::new(&options).unwrap(), &Scene::new(), &plain_settings()).frame();
    run();
    let file = std::fs::read_dir(folder.path().join("new")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(&file, b"not a pipeline cache").unwrap();
    run();
    assert!(std::fs::read(file).unwrap().len() >= 32);
}

#[test]
fn calls_out_of_order_are_errors_and_an_empty_frame_is_valid() {
    let mut rig = Rig::new(&RenderSettings { background_color: [0.5, 0.25, 1.0, 0.5], ..plain_settings() });
    let renderer = &mut rig.renderer;
    let early = [status(renderer.end_scene()), status(renderer.present()), status(renderer.read_rgba8())];
    assert_eq!(early, [Status::InvalidState; 3]);
    renderer.begin_frame().unwrap();
    assert_eq!([status(renderer.begin_frame()), status(renderer.present())], [Status::InvalidState; 2]);
    renderer.end_frame().unwrap();
    assert_eq!(rig.radiance().center(), Vec4::new(0.25, 0.125, 0.5, 0.5));
    assert_eq!((rig.renderer.stats().frame_count, rig.renderer.stats().frame_index), (1, 1));
}

#[test]
fn stages_come_in_order_with_their_times() {
    let mut rig = Rig::new(&plain_settings());
    rig.render();
    let names: Vec<_> = rig.renderer.stages().map(|stage| stage.name).collect();
    assert_eq!(
        names,
        ["Pick", "Shadow", "DeferredGeometry", "Ssao", "Lighting", "Taa", "Translucent", "Bloom", "Composite"]
    );
    let sum: f32 = rig.renderer.stages().map(|stage| stage.gpu_ms).sum();
    assert!(sum > 0.0 && (sum - rig.renderer.stats().gpu_ms).abs() < 1e-3 * sum);
}

#[test]
fn any_size_renders_from_the_first_frame() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &unlit(Vec3::X), placed(Vec3::ZERO, Vec3::splat(1000.0)));
    for (width, height) in [(1, 1), (67, 3), (2, 131), (257, 129)] {
        rig.renderer.resize(width, height).unwrap();
        for _ in 0..2 {
            assert!(rig.render().pixels == vec![Vec4::new(1.0, 0.0, 0.0, 1.0); (width * height) as usize]);
        }
    }
    assert_eq!(status(rig.renderer.resize(0, 5)), Status::InvalidArgument);
    assert_eq!(status(rig.renderer.resize(5, limits::MAX_TARGET_SIZE + 1)), Status::Limit);
}

#[test]
fn each_renderer_is_sent_only_what_changed_since_its_own_last_upload() {
    let mut first = Rig::new(&plain_settings());
    let mut second = Rig::sharing(&first.engine, &first.scene, &plain_settings());
    let hidden = first.instance(&Shape::quad().data(), &unlit(Vec3::X), Mat4::from_translation(Vec3::Y * 50.0));
    let ids = first.scene.add_many(&vec![hidden; 500]).unwrap();
    let sent = |rig: &mut Rig| (rig.render().center().x, rig.renderer.stats().uploaded_instances);
    assert_eq!([sent(&mut first), sent(&mut second), sent(&mut first)], [(0.0, 500), (0.0, 500), (0.0, 0)]);

    first.scene.set_mobility(ids[2], Mobility::Static).unwrap();
    first.scene.set_mobility(ids[2], Mobility::Dynamic).unwrap();
    first.scene.set_transforms(&ids[..3], &[Mat4::IDENTITY.to_cols_array(); 3]).unwrap();
    first.scene.set_transform(ids[2], Mat4::from_translation(Vec3::X)).unwrap();
    assert_eq!(sent(&mut first), (1.0, 3));
    first.scene.set_visible(ids[0], false).unwrap();
    ids[1..5].iter().for_each(|id| first.scene.remove(*id).unwrap());
    assert_eq!([sent(&mut first), sent(&mut second)], [(0.0, 5), (0.0, 5)]);

    // Far behind the scene's record of changes, a renderer takes everything again.
    (0..5001).for_each(|count| first.scene.set_visible(ids[0], count % 2 == 0).unwrap());
    assert_eq!(sent(&mut second), (1.0, 500));
}

#[test]
fn a_crowd_that_moves_at_once_looks_as_it_does_when_it_is_moved_in_small_batches() {
    let settings = RenderSettings { taa_quality: Quality::High, ..plain_settings() };
    let mut at_once = Rig::new(&settings);
    let mut in_batches = Rig::sharing(&at_once.engine, &Scene::new(), &settings);
    let quad = at_once.instance(&Shape::quad().data(), &unlit(Vec3::ONE), Mat4::IDENTITY);
    let ids = [&at_once, &in_batches].map(|rig| rig.scene.add_many(&vec![quad; 6000]).unwrap());
    let mut earlier = None;
    for frame in 0..4 {
        // Every tenth stands still, one is static, and one is hidden while it moves.
        let at = |index: usize| {
            let shift = if index.is_multiple_of(10) { 0.0 } else { 0.1 * frame as f32 };
            placed(Vec3::new(index as f32 * 0.3 - 1.0 + shift, 0.0, 0.0), Vec3::splat(0.1)).to_cols_array()
        };
        let transforms: Vec<_> = (0..6000).map(at).collect();
        for ((rig, ids), batch) in [&mut at_once, &mut in_batches].into_iter().zip(&ids).zip([6000, 2000]) {
            rig.scene.set_mobility(ids[1], Mobility::Static).unwrap();
            rig.scene.set_visible(ids[2], frame != 2).unwrap();
            for (ids, transforms) in ids.chunks(batch).zip(transforms.chunks(batch)) {
                rig.scene.set_transforms(ids, transforms).unwrap();
                rig.renderer.upload_scene(&rig.scene).unwrap();
            }
        }
        let picture = at_once.render();
        assert_eq!(picture.mean_difference(&in_batches.render()), 0.0, "frame {frame}");
        assert!(earlier.is_none_or(|earlier| picture.mean_difference(&earlier) > 1e-3));
        earlier = Some(picture);
    }
}

#[test]
fn motion_is_the_same_however_often_a_scene_is_changed_and_uploaded() {
    let settings = RenderSettings { taa_quality: Quality::High, ..plain_settings() };
    let mut random = fastrand::Rng::with_seed(5);
    let mut plain = Rig::new(&settings);
    let cube = plain.instance(&Shape::cube().data(), &unlit(Vec3::ONE), Mat4::IDENTITY);
    let mut busy = Rig::sharing(&plain.engine, &Scene::new(), &settings);
    let ids = [&plain, &busy].map(|rig| rig.scene.add(&cube).unwrap());
    for frame in 0..40 {
        let at = |x: f32| placed(Vec3::X * x, Vec3::splat(0.4));
        let mut steps = [0; 4].map(|_| random.u32(0..5)).to_vec();
        steps.push(5);
        steps.extend([0; 2].map(|_| random.u32(2..5)));
        for step in steps {
            match step {
                0 | 1 => busy.scene.set_transform(ids[1], at(random.f32())).unwrap(),
                2 => [false, true].into_iter().for_each(|visible| busy.scene.set_visible(ids[1], visible).unwrap()),
                3 => busy.renderer.upload_scene(&busy.scene).unwrap(),
                4 => {}
                _ => busy.scene.set_transform(ids[1], at(frame as f32 * 0.05 - 1.0)).unwrap(),
            }
        }
        plain.scene.set_transform(ids[0], at(frame as f32 * 0.05 - 1.0)).unwrap();
        assert!(busy.render() == plain.render(), "frame {frame}");
    }
}

#[test]
fn a_plain_list_shows_the_same_as_a_scene() {
    let mut rig = Rig::new(&plain_settings());
    let instances = [Vec3::X, Vec3::Y, Vec3::Z]
        .map(|axis| rig.instance(&Shape::cube().data(), &unlit(axis), Mat4::from_translation(axis * 2.5)));
    for count in [3, 1, 0, 2] {
        rig.scene.clear();
        rig.scene.add_many(&instances[..count]).unwrap();
        let retained = rig.render();
        rig.renderer.begin_frame().unwrap();
        rig.renderer.upload_instances(&instances[..count]).unwrap();
        rig.renderer.end_frame().unwrap();
        assert!(rig.radiance() == retained);
    }
}

#[test]
fn assets_can_be_destroyed_under_their_instances() {
    let mut rig = Rig::new(&RenderSettings { ambient: [1.0; 3], ..plain_settings() });
    let red = TextureData { width: 1, height: 1, bytes: &[255, 0, 0, 255], ..Default::default() };
    let texture = rig.engine.create_texture(&red).unwrap();
    let id =
        rig.add(&Shape::quad(), &Material { base_color_texture: texture.into(), ..unlit(Vec3::ONE) }, Mat4::IDENTITY);
    let Instance { mesh, material, .. } = rig.scene.get(id).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::X, 1e-3);
    rig.frame();
    rig.engine.destroy_texture(texture).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::ONE, 1e-3);
    rig.frame();
    rig.engine.destroy_material(material).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::splat(0.8), 0.02);
    rig.frame();
    rig.engine.destroy_mesh(mesh).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::ZERO, 0.0);

    rig.scene.add(&Instance { mesh, ..Default::default() }).unwrap();
    let error = rig.renderer.upload_scene(&rig.scene).unwrap_err();
    assert!(error.status() == Status::InvalidId && error.to_string().contains("stale"), "{error}");
    rig.frame();
}

#[test]
fn pools_give_their_memory_back() {
    let rig = Rig::new(&plain_settings());
    let (texels, shape) = (vec![128; 1024 * 1024 * 4], Shape::sphere(32));
    let mut held = Vec::new();
    for _ in 0..40 {
        let texture =
            rig.engine.create_texture(&TextureData { width: 1024, height: 1024, bytes: &texels, ..Default::default() });
        rig.engine.destroy_mesh(rig.engine.create_mesh(&shape.data()).unwrap()).unwrap();
        rig.engine.destroy_texture(texture.unwrap()).unwrap();
        rig.engine.wait_idle().unwrap();
        held.push(rig.engine.memory_bytes());
    }
    assert_eq!(held[4], held[39]);
}

#[test]
fn frames_alone_give_the_memory_of_large_textures_back() {
    let mut rig = Rig::new(&plain_settings());
    rig.frame();
    let (before, texels) = (rig.engine.memory_bytes(), vec![128; 2048 * 2048 * 4]);
    let texture = TextureData { width: 2048, height: 2048, bytes: &texels, ..Default::default() };
    let textures = [(); 4].map(|()| rig.engine.create_texture(&texture).unwrap());
    rig.engine.wait_idle().unwrap();
    let held = rig.engine.memory_bytes();
    assert!(held >= before + 4 * texels.len() as u64);
    textures.into_iter().for_each(|texture| rig.engine.destroy_texture(texture).unwrap());
    for _ in 0..16 {
        rig.renderer.begin_frame().unwrap();
        rig.renderer.end_frame().unwrap();
    }
    assert!(rig.engine.memory_bytes() <= held - 4 * texels.len() as u64);
}

#[test]
fn lights_follow_their_closed_forms() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(9.0)));
    let (from, color) = (Vec3::new(0.0, 3.0, 4.0), Vec3::new(1.0, 0.5, 0.25));
    let cone = ((0.8 - 0.9f32.cos()) / (0.3f32.cos() - 0.9f32.cos())).powi(2);
    for (light, irradiance) in [
        (Light::directional(-from, color, 2.0), 2.0),
        (Light::point(from, color, 0.0, 50.0), 2.0),
        (Light::point(from, color, 10.0, 50.0), 2.0 * (1.0 - 0.5f32.powi(4)).powi(2)),
        (Light::point(from, color, 4.9, 50.0), 0.0),
        (Light::point(from, color * 1000.0, 0.0, 0.024), 0.0),
        (Light::spot(from, Vec3::NEG_Z, color, 0.0, 0.3, 0.9, 50.0), 2.0 * cone),
    ] {
        rig.renderer.clear_lights();
        rig.renderer.add_light(&light).unwrap();
        let picture = rig.render();
        let middle = [(63, 47), (64, 47), (63, 48), (64, 48)].map(|(x, y)| picture.at(x, y).truncate());
        assert_near(middle.iter().sum::<Vec3>() / 4.0, color * irradiance * 0.8 / PI, 2e-3);
    }
}

#[test]
fn clusters_leave_out_none_of_four_thousand_lights() {
    let mut rig = Rig::new(&RenderSettings { max_lights: 4096, ..plain_settings() });
    rig.add(&Shape::floor(), &lambert(Vec3::ONE), placed(Vec3::ZERO, Vec3::splat(99.0)));
    rig.look(Vec3::new(0.0, 3.0, 12.0), Vec3::ZERO);
    let mut random = fastrand::Rng::with_seed(5);
    let lights: Vec<_> =
        (0..4096).map(|_| Vec3::new(random.f32() * 40.0 - 20.0, 0.5, random.f32() * 40.0 - 25.0)).collect();
    lights.iter().for_each(|at| _ = rig.renderer.add_light(&Light::point(*at, Vec3::ONE, 1.5, 0.2)).unwrap());
    assert_eq!(status(rig.renderer.add_light(&Light::default())), Status::Limit);

    let (picture, to_world) = (rig.render(), rig.renderer.view_projection().as_dmat4().inverse());
    for (x, y) in (0..WIDTH).step_by(7).flat_map(|x| (40..HEIGHT).step_by(5).map(move |y| (x, y))) {
        let ndc = |depth| Vec3::new((x as f32 + 0.5) / 64.0 - 1.0, 1.0 - (y as f32 + 0.5) / 48.0, depth).as_dvec3();
        let [near, far] = [0.0, 0.99].map(|depth| to_world.project_point3(ndc(depth)).as_vec3());
        let point = near.lerp(far, near.y / (near.y - far.y));
        let from = |at: &Vec3| {
            (1.0 - (at.distance(point) / 1.5).powi(4)).max(0.0).powi(2) * 0.2 * 0.5 / at.distance(point).powi(3)
        };
        let expected = lights.iter().map(from).sum::<f32>() / PI;
        assert!(
            (picture.at(x, y).x - expected).abs() < 0.01 * expected + 2e-3,
            "{} against {expected}",
            picture.at(x, y).x
        );
    }
}

#[test]
fn accumulation_restarts_on_any_change() {
    let mut rig = Rig::new(&RenderSettings { accumulate: true, ..plain_settings() });
    let id = rig.add(&Shape::quad(), &unlit(Vec3::ONE), Mat4::IDENTITY);
    let material = rig.scene.get(id).unwrap().material;
    let changes: [&dyn Fn(&mut Rig); 6] = [
        &|rig| rig.scene.set_transform(id, Mat4::from_rotation_z(0.4)).unwrap(),
        &|rig| rig.engine.update_material(material, &unlit(Vec3::X)).unwrap(),
        &|rig| _ = rig.renderer.add_light(&Light::default()).unwrap(),
        &|rig| rig.look(Vec3::Z * 4.0, Vec3::ZERO),
        &|rig| rig.change(|settings| settings.fog_density = 0.01),
        &|rig| rig.renderer.reset_history(),
    ];
    for change in changes {
        change(&mut rig);
        let counts = [(); 3].map(|()| (rig.frame(), rig.renderer.stats().accumulated_frames).1);
        assert_eq!(counts, [1, 2, 3]);
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut rig = Rig::new(&RenderSettings { shadow_map_resolution: 128, auto_exposure: true, ..Default::default() });
    let quad = Shape::quad();
    let skinned = MeshData { joints: &[[0; 4]; 4], weights: &[[1.0, 0.0, 0.0, 0.0]; 4], ..quad.data() };
    let actor = rig
        .scene
        .add(&rig.instance(&skinned, &Material { transmission: 1.0, ..Default::default() }, Mat4::IDENTITY))
        .unwrap();
    let prop = rig.instance(&Shape::cube().data(), &Material::default(), Mat4::from_scale(Vec3::splat(0.1)));
    rig.scene.add(&Instance { mobility: Mobility::Static, ..prop }).unwrap();
    let (ids, mut transforms) = (rig.scene.add_many(&[prop; 300]).unwrap(), [prop.transform; 300]);
    let lights = [Light::directional(Vec3::NEG_ONE, Vec3::ONE, 1.0), Light::point(Vec3::ONE, Vec3::ONE, 9.0, 1.0)];
    let [_, lamp] = lights.map(|light| rig.renderer.add_light(&Light { cast_shadows: true, ..light }).unwrap());

    let folder = tempfile::tempdir().unwrap();
    let model = Model::load(save(folder.path(), &cards()), &LoadOptions::default()).unwrap();
    let placement = model.place(&rig.engine, &rig.scene, Mat4::IDENTITY).unwrap();

    let mut frame = |number: usize| {
        rig.renderer.sync_lights(&placement).unwrap();
        let offset = Vec3::X * number as f32 * 0.1;
        transforms.iter_mut().for_each(|transform| transform[12] = offset.x);
        rig.scene.set_transforms(&ids, &transforms).unwrap();
        rig.scene.set_joint_matrices(actor, &[Mat4::from_translation(offset).to_cols_array()]).unwrap();
        rig.renderer.set_light_position(lamp, Vec3::ONE + offset).unwrap();
        rig.look(Vec3::Z * 5.0 + offset, Vec3::ZERO);
        rig.frame();
    };
    (0..6).for_each(&mut frame);
    assert_eq!(allocations_in(|| (6..16).for_each(&mut frame)), 0);
}

#[test]
fn batches_from_c_change_all_or_nothing() {
    run(&mut NativeProgram::build("tests/native/batches.c", Linkage::Shared, &[]).command());
}

#[test]
fn statistics_are_those_of_the_last_frame_after_waiting() {
    let mut rig = Rig::new(&RenderSettings { shadow_cascade_count: 1, ..plain_settings() });
    rig.renderer.add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Z, Vec3::ONE, 1.0) }).unwrap();
    for count in 1..=3 {
        rig.add(&Shape::quad(), &Material::default(), placed(Vec3::X * (count - 2) as f32, Vec3::splat(0.4)));
        rig.frame();
        rig.renderer.wait_idle().unwrap();
        assert_eq!(
            (rig.renderer.stats().visible_clusters, rig.renderer.stats().shadow_clusters),
            (count as u32, count as u32)
        );
    }
    rig.change(|settings| settings.renderer = RendererKind::RayTraced);
    rig.frame();
    rig.renderer.wait_idle().unwrap();
    assert!(rig.renderer.stats().rays >= u64::from(WIDTH * HEIGHT) && rig.renderer.stats().visible_clusters == 0);
}

#[test]
fn what_is_drawn_outside_a_frame_shows_in_the_next_and_only_there() {
    let mut rig = Rig::new(&plain_settings());
    let red_after_frame = |rig: &mut Rig| {
        rig.frame();
        rig.renderer.read_rgba8().unwrap()[0]
    };
    for _ in 0..2 {
        rig.renderer.draw().rect(fra::glam::Vec2::ZERO, fra::glam::Vec2::splat(4.0), [1.0; 4]).unwrap();
        assert_eq!([(); 2].map(|()| red_after_frame(&mut rig)), [255, 0]);
    }
}
