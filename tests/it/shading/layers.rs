//! Sheen, anisotropy, iridescence, dispersion and diffuse transmission.

use std::f32::consts::{FRAC_PI_2, PI};

use fra::glam::{Mat4, Vec3, vec3};
use image::{ImageFormat, Rgb32FImage};

use super::*;
use crate::gltf::file::encode;
use crate::traced_light::{after, lit_settings, rig_on, shadowed};

fn white_materials() -> [(&'static str, Material); 5] {
    let white = Material { roughness: 0.4, ..Material::default() };
    [
        ("sheen", Material { sheen_color: [1.0; 3], sheen_roughness: 0.5, ..white }),
        ("anisotropy", Material { anisotropy: 0.7, metallic: 1.0, ..white }),
        ("iridescence", Material { iridescence: 1.0, iridescence_ior: 1.8, ..white }),
        ("dispersion", Material { dispersion: 3.0, transmission: 1.0, thickness: 1.0, roughness: 0.2, ..white }),
        ("diffuse transmission", Material { diffuse_transmission: 0.5, double_sided: true, ..white }),
    ]
}

fn physical() -> RenderSettings {
    RenderSettings { physical: true, denoise: false, accumulate: true, ..lit_settings(RendererKind::RayTraced) }
}

/// Shows each material on a shape, in the `physical` ray tracer and then in the raster renderer's default.
fn compare(shape: &Shape, light: impl Fn(&mut Rig), check: impl Fn(&str, &Picture, &Picture)) {
    let mut rig = rig_on(true, &physical());
    rig.renderer.resize(32, 32).unwrap();
    rig.look(vec3(0.3, 0.4, 2.0), Vec3::ZERO);
    let material = material_of(&rig, rig.add(shape, &Material::default(), Mat4::IDENTITY));
    for (name, layered) in white_materials() {
        rig.engine.update_material(material, &layered).unwrap();
        let raster = RenderSettings { accumulate: true, ..lit_settings(RendererKind::Raster) };
        let [truth, raster] = [physical(), raster].map(|settings| {
            rig.renderer.set_settings(&settings).unwrap();
            light(&mut rig);
            rig.renderer.reset_history();
            after(&mut rig, 32)
        });
        check(name, &truth, &raster);
    }
}

#[test]
fn each_keeps_energy_in_a_white_furnace() {
    let white = encode(Rgb32FImage::from_pixel(8, 4, [1.0; 3].into()), ImageFormat::Hdr);
    let furnace = |rig: &mut Rig| {
        rig.renderer.set_environment(&Environment::Memory(&white)).unwrap();
        rig.change(|it| (it.ibl_intensity, it.background) = (1.0, Background::Environment));
    };
    compare(&Shape::sphere(32), furnace, |name, truth, raster| {
        let means = [truth, raster].map(|picture| picture.middle(11).truncate());
        println!("{name}: {means:?}");
        // The specification dims what lies beneath a film by the colour that it reflects most, so only that one is whole.
        let whole = |mean: Vec3| if name == "iridescence" { Vec3::splat(mean.max_element()) } else { mean };
        means.into_iter().for_each(|mean| assert_near(whole(mean), Vec3::ONE, 0.04));
    });
}

#[test]
fn raster_agrees_with_the_ray_tracer_under_lamps() {
    let lamps = |rig: &mut Rig| {
        for way in [vec3(-1.0, -1.0, -1.0), vec3(0.5, 0.0, 1.0)].into_iter().skip(rig.renderer.light_count()) {
            rig.renderer.add_light(&shadowed(Light::directional(way, Vec3::ONE, 1.0))).unwrap();
        }
    };
    let dome = Shape::default().with_grid(16, 16, |u, v| {
        let point = vec3(2.0 * u - 1.0, 1.0 - 2.0 * v, 1.0).normalize();
        (point, point)
    });
    compare(&dome, lamps, |name, truth, raster| {
        println!("{name}: {} of {}", truth.mean_difference(raster), truth.mean());
        assert!(truth.mean_difference(raster) < 0.05 * truth.mean().x + 0.002, "{name}");
    });
}

/// The radiance of a square that faces the camera, under a sun of π from each of some directions.
fn responses<const N: usize>(material: Material, suns: [Vec3; N], check: impl Fn([Vec3; N])) {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &material, Mat4::IDENTITY);
    rig.renderer.set_camera(&Camera { fov_y: 0.01, ..rig.renderer.camera() }).unwrap();
    let sun = rig.renderer.add_light(&Light::default()).unwrap();
    in_both(&mut rig, |rig| {
        check(suns.map(|to_sun| {
            rig.renderer.update_light(sun, &Light::directional(-to_sun, Vec3::ONE, PI)).unwrap();
            rig.render().middle(8).truncate()
        }))
    });
}

#[test]
fn diffuse_transmission_moves_its_share_of_the_light_to_the_other_side() {
    let leaf = Material {
        diffuse_transmission: 0.25,
        diffuse_transmission_color: [0.0, 1.0, 0.4],
        ..lambert(Vec3::splat(0.8))
    };
    responses(leaf, [Vec3::Z, Vec3::NEG_Z], |[front, back]| {
        assert_near(front, Vec3::splat(0.6), 0.01);
        assert_near(back, vec3(0.0, 0.25, 0.1), 0.01);
    });
}

#[test]
fn anisotropy_follows_the_distribution_of_its_specification_along_its_rotation() {
    let (roughness, anisotropy, angle) = (0.3f32, 0.6f32, 0.6f32);
    let (narrow, half) = (roughness * roughness, angle / 2.0);
    let wide = narrow + (1.0 - narrow) * anisotropy * anisotropy;
    let expected = [wide, narrow].map(|along| {
        let distribution = 1.0 / (PI * wide * narrow * ((half.sin() / along).powi(2) + half.cos().powi(2)).powi(2));
        PI * distribution * angle.cos() * 0.5 / (angle.cos() + (along * angle.sin()).hypot(angle.cos()))
    });
    for (rotation, order) in [(0.0, [0, 1]), (FRAC_PI_2, [1, 0])] {
        let brushed =
            Material { metallic: 1.0, roughness, anisotropy, anisotropy_rotation: rotation, ..Material::default() };
        responses(brushed, [Vec3::X, Vec3::Y].map(|axis| axis * angle.sin() + Vec3::Z * angle.cos()), |seen| {
            // Light that bounces between the facets comes on top.
            let shares = [0, 1].map(|at| seen[at].x / expected[order[at]]);
            assert!(shares.iter().all(|it| (0.98..1.2).contains(it)), "{shares:?}");
        });
    }
}

#[test]
fn sheen_follows_the_charlie_distribution() {
    let (roughness, angle) = (0.7f32, 1.2f32);
    let cloth = Material { sheen_color: [1.0, 0.5, 0.0], sheen_roughness: roughness, ..lambert(Vec3::ZERO) };
    let alpha = roughness * roughness;
    let distribution = (2.0 + 1.0 / alpha) * (angle / 2.0).sin().powf(1.0 / alpha) / (2.0 * PI);
    let fit = |cosine: f32| {
        let mix = |smooth: f32, rough: f32| smooth + (rough - smooth) * (1.0 - alpha).powi(2);
        let [a, b, c, d, e] = [
            mix(21.5473, 25.3245),
            mix(3.82987, 3.32435),
            mix(0.19823, 0.16801),
            mix(-1.9776, -1.27393),
            mix(-4.32054, -4.85967),
        ];
        a / (1.0 + b * cosine.powf(c)) + d * cosine + e
    };
    let lambda =
        |cosine: f32| if cosine < 0.5 { fit(cosine).exp() } else { (2.0 * fit(0.5) - fit(1.0 - cosine)).exp() };
    let expected = PI * distribution / (4.0 * (1.0 + lambda(1.0) + lambda(angle.cos())));
    responses(cloth, [vec3(angle.sin(), 0.0, angle.cos())], |[seen]| {
        assert_near(seen, vec3(1.0, 0.5, 0.0) * expected, 0.05 * expected)
    });
}

#[test]
fn a_film_reflects_the_colour_whose_quarter_wave_it_is() {
    let black = Material {
        base_color: [0.0, 0.0, 0.0, 1.0],
        roughness: 0.5,
        iridescence: 1.0,
        iridescence_ior: 2.0,
        ..Material::default()
    };
    // Five quarters of green's wavelength in it, and then four.
    for (thickness, is_green) in [(540.0 * 1.25 / 2.0, true), (540.0 / 2.0, false)] {
        responses(Material { iridescence_thickness_max: thickness, ..black }, [Vec3::Z], |[seen]| {
            assert_eq!(
                [seen.y > 1.3 * seen.x.max(seen.z), seen.y < 0.7 * seen.x.min(seen.z)],
                [is_green, !is_green],
                "{seen}"
            );
        });
    }
}

#[test]
fn a_slab_shifts_blue_further_than_red_by_snells_law() {
    for settings in [physical(), RenderSettings { accumulate: true, ..lit_settings(RendererKind::Raster) }] {
        let mut rig = rig_on(true, &settings);
        let glass = Material {
            transmission: 1.0,
            thickness: 1.0,
            roughness: 0.0,
            specular: 0.0,
            dispersion: 10.0,
            ..Material::default()
        };
        rig.add(&Shape::cube(), &glass, Mat4::from_rotation_y(1.0) * Mat4::from_scale(vec3(4.0, 4.0, 0.5)));
        // A white half of a wall, whose edge is seen through the slab.
        rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(vec3(9.0, 0.0, -6.0), Vec3::splat(9.0)));
        let camera = Camera { projection: Projection::Orthographic, half_height: 0.6, ..rig.renderer.camera() };
        rig.renderer.set_camera(&camera).unwrap();
        let picture = after(&mut rig, 48);
        let shift = |ior: f32| (1.0 - (1f32.sin() / ior).asin()).sin() / (1f32.sin() / ior).asin().cos();
        let spread = 0.5 * 0.025 * 10.0;
        let (lit, full) =
            (picture.mean(), (0..48).map(|y| picture.at(62, y) + picture.at(63, y)).sum::<glam::Vec4>() / 96.0);
        let apart = (lit.z / full.z - lit.x / full.x).abs() * 1.6;
        assert!((apart - (shift(1.5 + spread) - shift(1.5 - spread))).abs() < 0.03, "{apart} {lit} {full}");
    }
}
