//! Several views of one world. The truth is a renderer with one view, or a closed form.

use fra::glam::{Mat4, Vec2, Vec3, Vec4, vec3};
use fra::*;

use crate::support::rig::*;

fn settings(renderer: RendererKind) -> RenderSettings {
    RenderSettings { renderer, gi_samples: 0, denoise: false, tone_mapping: ToneMapping::None, ..plain_settings() }
}

fn looking(eye: Vec3, target: Vec3) -> Camera {
    Camera::default().looking_at(eye, target, Vec3::Y)
}

fn add_view(rig: &mut Rig, view: View, camera: Camera) -> ViewId {
    let id = rig.renderer.add_view(&view).unwrap();
    rig.renderer.set_view_camera(id, &camera).unwrap();
    id
}

fn set_main(rig: &mut Rig, view: View) {
    rig.renderer.update_view(rig.renderer.main_view(), &view).unwrap();
}

fn add_card(rig: &Rig, material: &Material, position: Vec3, half_size: f32, layers: u32) -> InstanceId {
    let id = rig.add(&Shape::quad(), material, placed(position, Vec3::splat(half_size)));
    rig.scene.set_layers(&[id], layers).unwrap();
    id
}

/// A ball on a floor, with shadows from the sun and from a spot light.
fn furnish(rig: &mut Rig) {
    if rig.scene.is_empty() {
        rig.add(&Shape::floor(), &lambert(Vec3::splat(0.6)), placed(Vec3::NEG_Y, Vec3::splat(6.0)));
        rig.add(&Shape::sphere(12), &lambert(Vec3::X), Mat4::IDENTITY);
    }
    let spot = Light::spot(vec3(-3.0, 3.0, 0.0), vec3(1.0, -1.0, 0.0), Vec3::ONE, 20.0, 0.5, 0.6, 20.0);
    for light in [Light::directional(vec3(-1.0, -2.0, -1.0), Vec3::ONE, 1.5), spot] {
        rig.renderer.add_light(&Light { cast_shadows: true, ..light }).unwrap();
    }
}

fn finished_at(rig: &mut Rig, x: u32, y: u32) -> [u8; 4] {
    rig.renderer.read_rgba8().unwrap().as_chunks().0[(y * WIDTH + x) as usize]
}

#[test]
fn each_half_of_a_split_screen_is_what_a_renderer_of_its_own_draws() {
    let cameras = [looking(vec3(0.0, 2.0, 5.0), Vec3::ZERO), looking(vec3(4.0, 3.0, -2.0), Vec3::ZERO)];
    let mut rig = Rig::new(&settings(RendererKind::Raster));
    furnish(&mut rig);
    rig.renderer.set_camera(&cameras[0]).unwrap();
    set_main(&mut rig, View { rectangle: [0.0, 0.0, 0.5, 1.0], ..Default::default() });
    let right = add_view(&mut rig, View { rectangle: [0.5, 0.0, 0.5, 1.0], ..Default::default() }, cameras[1]);
    for kind in BOTH_RENDERERS {
        rig.renderer.set_view_settings(right, Some(&settings(kind))).unwrap();
        let (whole, bytes) = (rig.render(), rig.renderer.read_rgba8().unwrap());
        for (half, kind) in [RendererKind::Raster, kind].into_iter().enumerate() {
            let mut alone = Rig::sharing(&rig.engine, &rig.scene, &settings(kind));
            furnish(&mut alone);
            alone.renderer.resize(WIDTH / 2, HEIGHT).unwrap();
            alone.renderer.set_camera(&cameras[half]).unwrap();
            let rows = whole.pixels.chunks(WIDTH as usize / 2).skip(half).step_by(2);
            assert!(alone.render().pixels == rows.flatten().copied().collect::<Vec<_>>(), "{kind:?}, half {half}");
            let rows = bytes.chunks(WIDTH as usize * 2).skip(half).step_by(2);
            assert!(alone.renderer.read_rgba8().unwrap() == rows.flatten().copied().collect::<Vec<_>>());
        }
    }
}

#[test]
fn views_share_uploads_skinning_ray_structures_and_local_shadow_maps() {
    let [one, three] = [1, 3].map(|count| {
        let mut rig = Rig::new(&RenderSettings { shadow_cascade_count: 0, ..settings(RendererKind::RayTraced) });
        furnish(&mut rig);
        let shape = Shape::quad();
        let targets = [MorphTarget { positions: &[[0.0, 1.0, 0.0]; 4], ..Default::default() }];
        let (joints, weights) = ([[0; 4]; 4], [[1.0, 0.0, 0.0, 0.0]; 4]);
        let rigged = MeshData { morph_targets: &targets, joints: &joints, weights: &weights, ..shape.data() };
        let flag = rig.scene.add(&rig.instance(&rigged, &Material::default(), Mat4::IDENTITY)).unwrap();
        (1..count).for_each(|index| {
            _ = add_view(&mut rig, View::default(), looking(vec3(index as f32, 2.0, 5.0), Vec3::ZERO))
        });
        let mut work = Vec::new();
        for step in 0..3 {
            rig.scene.set_joint_matrices(flag, &[Mat4::from_rotation_y(step as f32).to_cols_array()]).unwrap();
            rig.change(|it| it.renderer = if step < 2 { RendererKind::RayTraced } else { RendererKind::Raster });
            rig.render();
            let stats = rig.renderer.stats();
            assert_eq!((stats.drawn_views, stats.deformed_meshes), (count, 1));
            work.push([
                stats.uploaded_instances,
                stats.traced_mesh_builds,
                stats.traced_mesh_refits,
                stats.traced_scene_updates,
                stats.shadow_clusters,
            ]);
        }
        work
    });
    assert_eq!(one, three);
    assert!(one[0][1..4] == [3, 0, 1] && one[1][1..4] == [0, 1, 1] && one[2][4] > 0, "{one:?}");
}

#[test]
fn a_small_view_takes_little_memory_and_gives_it_back() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&RenderSettings { renderer, ..Default::default() });
        furnish(&mut rig);
        rig.scene.ids().into_iter().for_each(|id| rig.scene.set_mobility(id, Mobility::Static).unwrap());
        let memory_after_frames = |rig: &mut Rig| {
            (0..3).for_each(|_| rig.frame());
            rig.renderer.wait_idle().unwrap();
            rig.engine.memory_bytes()
        };
        let before = memory_after_frames(&mut rig);
        // Memory comes in blocks, so one view alone would tell little.
        let small = View { target: ViewTarget::Picture, texture_width: 64, texture_height: 64, ..Default::default() };
        let ids = [(); 8].map(|()| rig.renderer.add_view(&small).unwrap());
        let each = (memory_after_frames(&mut rig) - before) / 8;
        assert!(each < 5_000_000, "{renderer:?}: {each} bytes");
        ids.into_iter().for_each(|id| rig.renderer.remove_view(id).unwrap());
        assert!(memory_after_frames(&mut rig) <= before + (12 << 20));
    }
}

#[test]
fn layers_choose_what_a_view_sees_and_what_lights_it() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&settings(renderer));
        add_card(&rig, &lambert(Vec3::ONE), Vec3::ZERO, 9.0, 1 | 4);
        add_card(&rig, &unlit(Vec3::Y), vec3(-2.0, 0.0, 1.0), 0.5, 1 << 31);
        let blended = Material { alpha_mode: AlphaMode::Blend, ..unlit(Vec3::Y) };
        add_card(&rig, &blended, vec3(2.0, 0.0, 1.0), 0.5, 1 << 31);
        for (color, layers) in [(Vec3::X, 1), (Vec3::Z, 4)] {
            rig.renderer
                .add_light(&Light { layers, ..Light::directional(Vec3::NEG_Z, color, std::f32::consts::PI) })
                .unwrap();
        }
        for (layers, wall, cards) in
            [(1, Vec3::X, Vec3::X), (4 | 1 << 31, Vec3::Z, Vec3::Y), (2, Vec3::ZERO, Vec3::ZERO)]
        {
            set_main(&mut rig, View { layers, ..Default::default() });
            let picture = rig.render();
            assert_near(picture.center().truncate(), wall, 0.01);
            [-2.0, 2.0].into_iter().for_each(|x| assert_near(rig.seen(&picture, vec3(x, 0.0, 1.0)), cards, 0.01));
        }
    }
}

#[test]
fn what_a_view_leaves_out_still_casts_its_shadow_and_shows_in_mirrors() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&settings(renderer));
        set_main(&mut rig, View { layers: 1, ..Default::default() });
        let wall = add_card(&rig, &lambert(Vec3::ONE), Vec3::ZERO, 9.0, 1);
        let body = add_card(&rig, &Material { double_sided: true, ..unlit(Vec3::Y) }, Vec3::Z, 1.0, 2);
        rig.renderer
            .add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Z, Vec3::ONE, 3.0) })
            .unwrap();
        assert_near(rig.render().center().truncate(), Vec3::ZERO, 0.01);
        if renderer == RendererKind::RayTraced {
            rig.renderer.clear_lights();
            let mirror = Material { metallic: 1.0, roughness: 0.0, ..Default::default() };
            rig.scene.set_material(wall, rig.engine.create_material(&mirror).unwrap()).unwrap();
            assert_near(rig.render().center().truncate(), Vec3::Y, 0.02);
            rig.scene.update(body, &Instance { cast_shadows: false, ..rig.scene.get(body).unwrap() }).unwrap();
            assert_near(rig.render().center().truncate(), Vec3::ZERO, 0.02);
        }
    }
}

#[test]
fn a_weapon_lies_over_the_wall_that_it_reaches_into_and_is_picked_there() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&settings(renderer));
        let wall = add_card(&rig, &unlit(Vec3::X), Vec3::Z * 4.0, 9.0, 1);
        let weapon = add_card(&rig, &unlit(Vec3::Y), Vec3::ZERO, 1.0, 2);
        set_main(&mut rig, View { layers: 1, ..Default::default() });
        let over = rig.renderer.add_view(&View { layers: 2, transparent: true, ..Default::default() }).unwrap();
        rig.renderer.request_pick(WIDTH / 2, HEIGHT / 2).unwrap();
        rig.renderer.request_pick(2, 2).unwrap();
        let picture = rig.render();
        assert_eq!(
            [picture.center(), picture.at(2, 2)],
            [Vec4::new(0.0, 1.0, 0.0, 1.0), Vec4::new(1.0, 0.0, 0.0, 1.0)]
        );
        assert_eq!(
            [finished_at(&mut rig, WIDTH / 2, HEIGHT / 2), finished_at(&mut rig, 2, 2)],
            [[0, 255, 0, 255], [255, 0, 0, 255]]
        );
        assert_eq!([(); 2].map(|()| rig.renderer.poll_pick().unwrap().instance), [weapon, wall]);

        rig.renderer.update_view(over, &View { order: -1, ..rig.renderer.view(over).unwrap() }).unwrap();
        assert_near(rig.render().center().truncate(), Vec3::X, 0.0);
    }
}

#[test]
fn a_texture_shows_in_materials_and_in_the_overlay_in_the_same_frame() {
    for (renderer, target) in BOTH_RENDERERS.into_iter().zip([ViewTarget::Picture, ViewTarget::Radiance]) {
        let mut rig = Rig::new(&settings(renderer));
        let elsewhere = Vec3::X * 50.0;
        let watched = add_card(&rig, &unlit(Vec3::ZERO), elsewhere, 9.0, 1);
        let view = View { target, texture_width: 32, texture_height: 16, order: 5, ..Default::default() };
        let id = add_view(&mut rig, view, looking(elsewhere + Vec3::Z, elsewhere));
        let texture = rig.renderer.view_texture(id).unwrap();
        add_card(&rig, &Material { base_color_texture: texture.into(), ..unlit(Vec3::ONE) }, Vec3::ZERO, 1.0, 1);
        for (color, texture_width) in [(vec3(1.0, 0.2, 0.0), 32), (vec3(0.0, 0.2, 1.0), 8)] {
            rig.renderer.update_view(id, &View { texture_width, ..view }).unwrap();
            rig.engine.update_material(rig.scene.get(watched).unwrap().material, &unlit(color)).unwrap();
            rig.renderer
                .draw()
                .image(&OverlayImage { texture, width: 8.0, height: 8.0, ..Default::default() })
                .unwrap();
            assert_near(rig.render().center().truncate(), color, 0.01);
            let [red, green, blue, _] = finished_at(&mut rig, 4, 4);
            assert_near(Vec3::from([red, green, blue].map(f32::from)), color.with_y(0.485) * 255.0, 1.5);
            assert_eq!(rig.engine.texture_size(texture).unwrap(), (texture_width, 16));
        }
        assert_eq!(rig.engine.destroy_texture(texture).unwrap_err().status(), Status::InvalidArgument);
        rig.renderer.remove_view(id).unwrap();
        assert_eq!(rig.engine.texture_size(texture).unwrap_err().status(), Status::InvalidId);
        assert_near(rig.render().center().truncate(), Vec3::ONE, 0.0);
    }
}

#[test]
fn a_view_that_sees_its_own_texture_gets_the_last_frames() {
    for renderer in BOTH_RENDERERS {
        let mut rig = Rig::new(&settings(renderer));
        let id = rig.renderer.add_view(&View { target: ViewTarget::Radiance, ..Default::default() }).unwrap();
        let base_color_texture = rig.renderer.view_texture(id).unwrap().into();
        add_card(
            &rig,
            &Material { base_color_texture, emissive: [1.0; 3], ..unlit(Vec3::splat(0.5)) },
            Vec3::ZERO,
            9.0,
            1,
        );
        // Each look at it halves it and adds 1, and the main view looks once more.
        for expected in [1.5, 1.75, 1.875] {
            assert_near(rig.render().center().truncate(), Vec3::splat(expected), 0.01);
        }
    }
}

#[test]
fn a_portal_shows_what_lies_beyond_its_plane_where_it_would_be_seen() {
    for (renderer, rasterizer) in [
        (RendererKind::Raster, Rasterizer::Hardware),
        (RendererKind::Raster, Rasterizer::Compute),
        (RendererKind::RayTraced, Rasterizer::Auto),
    ] {
        // A slanted doorway at the origin leads to one 100 m away, before which a floor and a pane must not show.
        let (doorway, shift) = (Mat4::from_rotation_y(0.5), Vec3::X * 100.0);
        let normal = doorway.transform_vector3(Vec3::NEG_Z);
        let mut rig = Rig::new(&RenderSettings { rasterizer, ..settings(renderer) });
        let mut random = fastrand::Rng::with_seed(4);
        let pattern = Material {
            base_color_texture: rig.texture(8, |_, _| [random.u8(..), random.u8(..), 255, 255]),
            ..unlit(Vec3::ONE)
        };
        let beyond = Mat4::from_translation(shift) * doorway;
        rig.add(&Shape::quad(), &pattern, beyond * placed(Vec3::NEG_Z, Vec3::splat(4.0)));
        rig.look(shift + Vec3::Z * 5.0, shift);
        let truth = rig.render();
        rig.add(&Shape::floor(), &unlit(Vec3::X), beyond * placed(vec3(0.0, -0.6, 1.1), Vec3::splat(2.0)));
        let pane = Material { alpha_mode: AlphaMode::Blend, base_color: [1.0, 0.0, 0.0, 0.5], ..unlit(Vec3::X) };
        rig.add(&Shape::quad(), &pane, beyond * Mat4::from_translation(Vec3::Z));

        let clip_plane = normal.extend(-normal.dot(shift)).into();
        let id = rig.renderer.add_view(&View { target: ViewTarget::Portal, clip_plane, ..Default::default() }).unwrap();
        let base_color_texture = rig.renderer.view_texture(id).unwrap().into();
        rig.add(&Shape::quad(), &Material { base_color_texture, ..unlit(Vec3::ONE) }, doorway);
        rig.look(Vec3::Z * 5.0, Vec3::ZERO);
        let picture = rig.render();
        for point in
            [vec3(-0.7, 0.7, 0.0), vec3(0.7, 0.2, 0.0), vec3(0.0, -0.85, 0.0)].map(|it| doorway.transform_point3(it))
        {
            assert_near(rig.seen(&picture, point), rig.seen(&truth, point), 0.02);
        }
        // The floor shows from the plane on.
        assert_near(rig.seen(&picture, doorway.transform_point3(vec3(0.0, -0.6, -0.45))), Vec3::X, 0.02);
    }
}

#[test]
fn a_view_is_drawn_at_its_own_rate_and_keeps_its_picture_between() {
    let mut rig = Rig::new(&settings(RendererKind::Raster));
    let wall = add_card(&rig, &unlit(Vec3::ZERO), Vec3::ZERO, 9.0, 1);
    let [_, on_change] = [(0.0, 3), (0.25, 0)].map(|(left, update_period)| {
        rig.renderer.add_view(&View { rectangle: [left, 0.0, 0.25, 1.0], update_period, ..Default::default() }).unwrap()
    });
    let seen: Vec<_> = (1..=6)
        .map(|frame| {
            rig.engine
                .update_material(rig.scene.get(wall).unwrap().material, &unlit(Vec3::splat(frame as f32)))
                .unwrap();
            if frame == 5 {
                rig.renderer.set_view_camera(on_change, &looking(Vec3::Z * 4.0, Vec3::ZERO)).unwrap();
            }
            rig.renderer.draw().rect(Vec2::X * frame as f32, Vec2::ONE, [0.0, 0.0, 0.0, 1.0]).unwrap();
            let picture = rig.render();
            assert_eq!(finished_at(&mut rig, frame - 1, 0), [255; 4], "the last frame's overlay stayed");
            [1, 3, 6].map(|eighths| picture.at(WIDTH * eighths / 8, 9).x as u32)
        })
        .collect();
    assert_eq!(seen, [[1, 1, 1], [1, 1, 2], [1, 1, 3], [4, 1, 4], [4, 5, 5], [4, 5, 6]]);
}

#[test]
fn bad_views_are_refused_and_change_nothing() {
    let mut rig = Rig::new(&settings(RendererKind::Raster));
    let (renderer, plain) = (&mut rig.renderer, View::default());
    let (main, gone) = (renderer.main_view(), renderer.add_view(&plain).unwrap());
    renderer.remove_view(gone).unwrap();
    for (refusal, words) in [
        (renderer.add_view(&View { rectangle: [0.5, 0.0, 0.6, 1.0], ..plain }).map(drop), "rectangle"),
        (renderer.add_view(&View { clip_plane: [0.0, 0.0, 0.0, 1.0], ..plain }).map(drop), "clip_plane"),
        (renderer.add_view(&View { texture_width: 1 << 20, ..plain }).map(drop), "texture_width"),
        (renderer.update_view(main, &View { target: ViewTarget::Picture, ..plain }), "main view"),
        (renderer.remove_view(main), "main view"),
        (renderer.set_view_camera(gone, &Camera::default()), "stale"),
    ] {
        assert!(refusal.as_ref().unwrap_err().to_string().contains(words), "{refusal:?}");
    }
    rig.frame();
    assert_eq!((rig.renderer.stats().drawn_views, rig.renderer.view(main).unwrap()), (1, plain));

    let tiny = View { rectangle: [0.0, 0.0, 0.02, 0.02], ..plain };
    (1..limits::MAX_VIEWS).for_each(|_| _ = rig.renderer.add_view(&tiny).unwrap());
    assert_eq!(rig.renderer.add_view(&tiny).unwrap_err().status(), Status::Limit);
    set_main(&mut rig, View { enabled: false, ..plain });
    let picture = rig.render();
    assert_eq!((picture.at(0, 0), picture.center()), (Vec4::W, Vec4::ZERO));
}
