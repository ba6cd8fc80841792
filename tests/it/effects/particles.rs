//! Particles, against the closed forms of their flight and of their light.

use std::f32::consts::PI;

use fra::glam::{Vec2, vec2};

use super::*;

/// At the origin, seen from the rig's camera.
const PIXELS_PER_METRE: f32 = HEIGHT as f32 / 2.0 / 5.0 * 1.732_050_8;

fn spark() -> Emitter {
    Emitter {
        additive: true,
        lit: false,
        spread: 0.0,
        lifetime: [9.0; 2],
        width: [0.4; 2],
        softness: 0.0,
        ..Default::default()
    }
}

/// Its particles do not fade.
fn add(rig: &mut Rig, emitter: &Emitter) -> EmitterId {
    let id = rig.renderer.add_emitter(emitter).unwrap();
    rig.renderer.set_emitter_curve(id, &[]).map(|()| id).unwrap()
}

/// For the host's own particles, which are even squares.
fn squares(rig: &Rig) -> Emitter {
    Emitter { texture: rig.texture(4, |_, _| [255; 4]).texture, additive: false, ..spark() }
}

fn square(z: f32, color: [f32; 4]) -> Particle {
    Particle { position: [0.0, 0.0, z], width: 2.0, color, ..Default::default() }
}

/// Where the light lies on average, in the plane Z = 0.
fn centre_of_light(picture: &Picture) -> Vec2 {
    let place = |index: usize| {
        vec2(
            (index as u32 % WIDTH) as f32 + 0.5 - WIDTH as f32 / 2.0,
            HEIGHT as f32 / 2.0 - 0.5 - (index as u32 / WIDTH) as f32,
        )
    };
    let sum: Vec2 = picture.pixels.iter().enumerate().map(|(index, pixel)| place(index) * pixel.x).sum();
    sum / (total(picture) * PIXELS_PER_METRE)
}

fn total(picture: &Picture) -> f32 {
    picture.pixels.iter().map(|pixel| pixel.x).sum()
}

#[test]
fn a_particle_flies_by_the_closed_form_at_any_frame_rate_and_leaves_no_trail() {
    let (start, gravity, wind, drag) = (vec3(-2.0, -1.0, 0.0), Vec3::NEG_Y * 6.0, Vec3::X * 6.0, 0.8);
    let terminal = wind + gravity / drag;
    let expected = start + terminal + (Vec3::Y * 5.0 - terminal) * (1.0 - (-drag).exp()) / drag;
    for (settings, steps) in each_frame().into_iter().zip([30, 7, 2]) {
        let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..settings });
        rig.renderer.set_time_step(1.0 / steps as f32).unwrap();
        let transform = Mat4::from_translation(start).to_cols_array();
        let id = add(
            &mut rig,
            &Emitter { transform, speed: [5.0; 2], gravity: gravity.into(), wind: wind.into(), drag, ..spark() },
        );
        rig.renderer.emit_particles(id, 1).unwrap();
        let picture = after_frames(&mut rig, 1 + steps);
        assert_near(centre_of_light(&picture).extend(0.0), expected, 0.01);
        assert_within(total(&picture), PI / 3.0 * (0.2 * PIXELS_PER_METRE).powi(2), 0.03);
    }
}

#[test]
fn a_rate_keeps_as_many_alive_as_their_lifetime_says_and_each_adds_its_light() {
    let mut rig = Rig::new(&plain_settings());
    // Under a pixel wide, small enough to add themselves, and large enough to be listed.
    for (width, rate) in [(0.02, 40_000.0), (0.3, 2000.0), (1.0, 600.0)] {
        let transform = Mat4::from_scale(vec3(5.0, 4.0, 0.0)).to_cols_array();
        let still = Emitter {
            shape: EmitterShape::Box,
            transform,
            speed: [0.0; 2],
            lifetime: [0.5; 2],
            warm_up: 3.0,
            ..spark()
        };
        let id = add(&mut rig, &Emitter { width: [width; 2], rate, ..still });
        let picture = after_frames(&mut rig, 3);
        assert_within(total(&picture), rate * 0.5 * PI / 3.0 * (width / 2.0 * PIXELS_PER_METRE).powi(2), 0.04);
        assert_near(centre_of_light(&picture).extend(0.0), Vec3::ZERO, 0.2);
        rig.renderer.update_emitter(id, &still).unwrap();
        assert_eq!((total(&after_frames(&mut rig, 32)), rig.renderer.particle_count(id).unwrap()), (0.0, 0));
        rig.renderer.remove_emitter(id).unwrap();
    }
}

#[test]
fn two_hundred_layers_of_smoke_blend_in_their_order_in_every_pixel() {
    let (mut rig, mut random) = (Rig::new(&plain_settings()), fastrand::Rng::with_seed(1));
    add_wall(&rig, &unlit(Vec3::X), -3.0);
    let emitter = squares(&rig);
    let id = add(&mut rig, &emitter);
    let layer = |index: u32| Particle {
        width: 40.0,
        ..square(index as f32 / 50.0 - 2.0, [0.0, index as f32 / 200.0, random.f32(), 0.02])
    };
    let mut layers: Vec<_> = (0..200).map(layer).collect();
    let expected = layers.iter().fold(Vec3::X, |behind, it| behind.lerp(Vec3::from_slice(&it.color), 0.02));
    random.shuffle(&mut layers);
    rig.renderer.set_particles(id, &layers).unwrap();
    rig.render().pixels.iter().for_each(|pixel| assert_near(pixel.truncate(), expected, 0.002));
}

#[test]
fn particles_lie_before_or_behind_glass_and_fade_at_a_surface() {
    for settings in each_frame() {
        let mut rig = Rig::new(&settings);
        add_wall(&rig, &unlit(Vec3::X), -2.0);
        add_wall(
            &rig,
            &Material { base_color: [0.0, 1.0, 0.0, 0.5], alpha_mode: AlphaMode::Blend, ..unlit(Vec3::Y) },
            0.0,
        );
        let smoke = Emitter { softness: 0.25, ..squares(&rig) };
        let id = add(&mut rig, &smoke);
        for (additive, z, expected) in [
            (false, 1.0, [0.0, 0.0, 1.0]),
            (false, -1.0, [0.0, 0.5, 0.5]),
            (false, -1.75, [0.25, 0.5, 0.25]),
            (false, -3.0, [0.5, 0.5, 0.0]),
            (true, 1.0, [0.5, 0.5, 1.0]),
            (true, -1.0, [0.5, 0.5, 0.5]),
        ] {
            rig.renderer.update_emitter(id, &Emitter { additive, ..smoke }).unwrap();
            rig.renderer.set_particles(id, &[square(z, [0.0, 0.0, 1.0, 1.0])]).unwrap();
            assert_near(after_frames(&mut rig, 2).middle(2).truncate(), expected.into(), 0.02);
        }
    }
}

#[test]
fn smoke_is_lit_shadowed_and_fogged() {
    for settings in each_frame() {
        let mut rig = Rig::new(&RenderSettings { volumetric_anisotropy: 0.0, ..settings });
        rig.renderer
            .add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::NEG_Y, Vec3::ONE, 4.0 * PI) })
            .unwrap();
        rig.add(&Shape::cube(), &lambert(Vec3::ZERO), placed(vec3(5.0, 4.0, 0.0), vec3(5.0, 0.1, 3.0)));
        let emitter = Emitter { lit: true, ..squares(&rig) };
        let id = add(&mut rig, &emitter);
        rig.renderer.set_particles(id, &[Particle { width: 8.0, ..square(0.0, [0.5, 0.5, 0.5, 1.0]) }]).unwrap();
        let picture = after_frames(&mut rig, 3);
        assert_near(rig.seen(&picture, Vec3::NEG_X * 1.5), Vec3::splat(0.5), 0.02);
        assert_near(rig.seen(&picture, Vec3::X * 1.5), Vec3::ZERO, 0.02);
        rig.change(|it| (it.volumetric_density, it.volumetric_color) = (0.2, [0.0; 3]));
        let picture = after_frames(&mut rig, 2);
        assert_within(rig.seen(&picture, Vec3::NEG_X * 1.5).x, 0.5 * (-0.2 * 5f32.hypot(1.5)).exp(), 0.04);
    }
}

#[test]
fn a_particle_bounces_to_the_square_of_its_bounciness() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::floor(), &unlit(Vec3::ZERO), placed(Vec3::NEG_Y * 2.0, Vec3::splat(4.0)));
    let transform = Mat4::from_translation(Vec3::Y * 2.0).to_cols_array();
    let id =
        add(&mut rig, &Emitter { transform, speed: [0.0; 2], gravity: [0.0, -32.0, 0.0], bounces: true, ..spark() });
    rig.renderer.emit_particles(id, 1).unwrap();
    // It falls for half a second, and rises for half as long.
    assert_near(centre_of_light(&after_frames(&mut rig, 46)).extend(0.0), Vec3::NEG_Y, 0.1);
}

#[test]
fn curves_flipbooks_stretching_and_ribbons_shape_a_particle() {
    let mut rig = Rig::new(&plain_settings());
    let (plain, white) = (squares(&rig), square(0.0, [1.0; 4]));
    let id = add(&mut rig, &plain);
    let pages = rig.texture(8, |x, y| [255 * (x / 4) as u8, 255 * (y / 4) as u8, 255, 255]).texture;
    let mut show = |emitter: &Emitter, keys: &[ParticleKey], particles: &[Particle]| {
        rig.renderer.update_emitter(id, emitter).unwrap();
        rig.renderer.set_emitter_curve(id, keys).unwrap();
        rig.renderer.set_particles(id, particles).map(|()| rig.render()).unwrap()
    };
    let area = |picture: Picture| total(&picture) / PIXELS_PER_METRE.powi(2);

    let keys = [
        ParticleKey::default(),
        ParticleKey { age: 1.0, width: 3.0, color: [1.0, 0.0, 0.0, 1.0], ..Default::default() },
    ];
    let grown = show(&plain, &keys, &[Particle { age: 0.25, ..white }]);
    assert_near(grown.center().truncate(), vec3(1.0, 0.75, 0.75), 0.005);
    assert_within(area(grown), 9.0, 0.04);
    for (age, expected) in [(0.1, Vec3::Z), (0.3, vec3(1.0, 0.0, 1.0)), (0.6, vec3(0.0, 1.0, 1.0)), (1.0, Vec3::ONE)] {
        let book = Emitter { texture: pages, flipbook_columns: 2, flipbook_rows: 2, ..plain };
        assert_near(show(&book, &[], &[Particle { age, ..white }]).center().truncate(), expected, 0.005);
    }
    let streak = show(&Emitter { stretch: 0.5, ..plain }, &[], &[Particle { velocity: [4.0, 0.0, 0.0], ..white }]);
    assert_near(centre_of_light(&streak).extend(0.0), Vec3::NEG_X, 0.04);
    assert_within(area(streak), 8.0, 0.04);
    // Half of a ring, whose pieces neither overlap nor leave gaps.
    let ring = |step: u32| Particle {
        position: (Vec2::from_angle(step as f32 * PI / 16.0) * 2.0).extend(0.0).into(),
        width: 0.8,
        ..white
    };
    let band = show(&Emitter { ribbon: true, additive: true, ..plain }, &[], &Vec::from_iter((0..=16).map(ring)));
    assert!(band.pixels.iter().all(|pixel| pixel.x < 1.01));
    assert_within(area(band), 2.0 * PI * 0.8, 0.04);
}

#[test]
fn an_emitter_follows_its_instance_and_shows_only_in_its_layers() {
    let mut rig = Rig::new(&plain_settings());
    let instance = rig.add(&Shape::quad(), &unlit(Vec3::ZERO), placed(vec3(2.0, 1.0, -1.0), Vec3::ONE));
    let transform = Mat4::from_translation(Vec3::Z).to_cols_array();
    let id = add(&mut rig, &Emitter { instance, transform, speed: [0.0; 2], layers: 2, ..spark() });
    rig.renderer.emit_particles(id, 1).unwrap();
    assert_near(centre_of_light(&rig.render()).extend(0.0), vec3(2.0, 1.0, 0.0), 0.01);
    let main = rig.renderer.main_view();
    rig.renderer.update_view(main, &View { layers: 1, ..rig.renderer.view(main).unwrap() }).unwrap();
    assert_eq!(total(&rig.render()), 0.0);
}
