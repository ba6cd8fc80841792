//! Blending and glass against their closed forms.

use fra::glam::{Mat4, Vec3, Vec4};
use fra::*;

use crate::support::rig::*;

fn blended(color: Vec3, alpha: f32) -> Material {
    Material { base_color: color.extend(alpha).into(), alpha_mode: AlphaMode::Blend, ..unlit(color) }
}

fn glass() -> Material {
    Material { transmission: 1.0, roughness: 0.0, ..Default::default() }
}

fn at_z(z: f32, half_size: f32) -> Mat4 {
    placed(Vec3::Z * z, Vec3::splat(half_size))
}

/// A wall at Z = -1 that is black left of X = 0 and white right of it.
fn add_edge(rig: &Rig) {
    rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(Vec3::new(9.0, 0.0, -1.0), Vec3::splat(9.0)));
}

#[test]
fn layers_blend_exactly_in_any_order() {
    let mut rig = Rig::new(&RenderSettings { background_color: [0.0; 4], ..plain_settings() });
    let mut random = fastrand::Rng::with_seed(3);
    let layers: Vec<_> =
        (0..9).map(|_| (Vec3::new(random.f32(), random.f32(), random.f32()), 0.1 + 0.3 * random.f32())).collect();
    let expected = layers.iter().fold(Vec4::ZERO, |behind, (color, alpha)| behind.lerp(color.extend(1.0), *alpha));
    let instance = |(index, (color, alpha)): (usize, &(Vec3, f32))| {
        rig.instance(&Shape::quad().data(), &blended(*color, *alpha), at_z(index as f32 * 0.1, 1.0 + random.f32()))
    };
    let mut instances: Vec<_> = layers.iter().enumerate().map(instance).collect();

    rig.scene.add_many(&instances).unwrap();
    let first = rig.render();
    assert!(first.center().abs_diff_eq(expected, 2e-3), "{} against {expected}", first.center());
    assert_eq!(first.at(0, 0), Vec4::ZERO);
    for _ in 0..3 {
        random.shuffle(&mut instances);
        rig.scene.clear();
        rig.scene.add_many(&instances).unwrap();
        assert!(rig.render() == first);
    }
}

#[test]
fn an_opaque_surface_hides_layers_and_an_alpha_of_one_hides_all() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &blended(Vec3::X, 0.5), at_z(-1.0, 3.0));
    let wall = rig.add(&Shape::quad(), &unlit(Vec3::Y), at_z(0.0, 1.0));
    assert_near(rig.render().center().truncate(), Vec3::Y, 1e-3);
    rig.scene.set_material(wall, rig.engine.create_material(&blended(Vec3::Z, 1.0)).unwrap()).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::Z, 1e-3);
}

#[test]
fn a_blended_surface_is_lit_and_shadowed_as_an_opaque_one() {
    let mut rig = Rig::new(&plain_settings());
    let material = Material { base_color: [0.8, 0.4, 0.2, 0.5], ..Default::default() };
    let floor = rig.add(&Shape::floor(), &material, placed(Vec3::ZERO, Vec3::splat(3.0)));
    let caster = rig.instance(&Shape::cube().data(), &unlit(Vec3::ZERO), placed(Vec3::Y, Vec3::splat(0.4)));
    rig.scene.add(&caster).unwrap();
    rig.renderer
        .add_light(&Light { cast_shadows: true, ..Light::directional(Vec3::new(1.0, -1.0, 0.0), Vec3::ONE, 3.0) })
        .unwrap();
    rig.look(Vec3::new(0.0, 4.0, 4.0), Vec3::ZERO);
    let opaque = rig.render();
    let id = rig.scene.get(floor).unwrap().material;
    rig.engine.update_material(id, &Material { alpha_mode: AlphaMode::Blend, ..material }).unwrap();
    let half = rig.render();
    let (lit, shadowed) = (Vec3::new(-1.5, 0.0, 1.0), Vec3::X);
    assert!(rig.seen(&opaque, lit).x > 0.4);
    assert_near(rig.seen(&half, lit), rig.seen(&opaque, lit) / 2.0, 5e-3);
    assert_near(rig.seen(&half, shadowed), Vec3::ZERO, 1e-3);
}

#[test]
fn glass_passes_what_it_neither_reflects_nor_absorbs() {
    let mut rig = Rig::new(&RenderSettings { background_color: [1.0; 4], ..plain_settings() });
    let tinted = Material { thickness: 0.5, attenuation_color: [0.25, 0.5, 1.0], attenuation_distance: 1.0, ..glass() };
    // Twice the scale makes it a metre thick.
    rig.add(&Shape::quad(), &tinted, at_z(0.0, 2.0));
    assert_near(rig.render().center().truncate(), Vec3::new(0.25, 0.5, 1.0) * 0.96, 5e-3);
}

#[test]
fn a_slab_shifts_what_is_behind_it_by_snells_law() {
    let mut rig = Rig::new(&plain_settings());
    let camera = Camera { projection: Projection::Orthographic, half_height: 1.0, ..rig.renderer.camera() };
    rig.renderer.set_camera(&camera).unwrap();
    add_edge(&rig);
    let tilt = 0.7f32;
    let slab = Mat4::from_translation(Vec3::Z) * Mat4::from_rotation_y(tilt);
    rig.add(&Shape::quad(), &Material { thickness: 1.0, ..glass() }, slab);
    let picture = rig.render();
    let edge = (0..WIDTH).find(|x| picture.at(*x, HEIGHT / 2).x > 0.45).unwrap();
    // The ray bends towards -X, so the edge is seen that much farther to the right.
    let shift = (tilt - (tilt.sin() / 1.5).asin()).sin();
    assert!(edge.abs_diff(rig.pixel_of(Vec3::X * shift).0) <= 1, "the edge is at {edge}");
}

#[test]
fn rough_glass_blurs_what_is_behind_it() {
    let mut rig = Rig::new(&plain_settings());
    add_edge(&rig);
    let pane = rig.add(&Shape::quad(), &glass(), at_z(0.0, 2.0));
    let beside_edge = |picture: Picture| picture.at(WIDTH / 2 - 2, HEIGHT / 2).x;
    assert_eq!(beside_edge(rig.render()), 0.0);
    let material = rig.scene.get(pane).unwrap().material;
    let [air, water, glass, diamond] = [1.0, 1.33, 1.5, 2.42].map(|ior| {
        rig.engine.update_material(material, &Material { roughness: 0.7, ior, ..glass() }).unwrap();
        let picture = rig.render();
        // As a share of what passes far from the edge.
        let white = picture.at(WIDTH * 3 / 4, HEIGHT / 2).x;
        beside_edge(picture) / white
    });
    assert!(
        air == 0.0 && 0.2 < water && water < glass && glass < diamond && diamond < 0.5,
        "{water} {glass} {diamond}"
    );
}

#[test]
fn fog_lies_before_and_behind_a_layer_by_their_own_distances() {
    let mut rig = Rig::new(&RenderSettings { fog_color: [0.0, 0.0, 1.0], fog_density: 0.1, ..plain_settings() });
    let fogged = |color: Vec3, distance: f32| Vec3::Z.lerp(color, (-0.1 * distance).exp());
    rig.add(&Shape::quad(), &unlit(Vec3::X), at_z(-5.0, 1.0));
    let pane = rig.add(&Shape::quad(), &blended(Vec3::Y, 0.4), at_z(2.0, 1.0));
    assert_near(rig.render().center().truncate(), fogged(Vec3::X, 10.0).lerp(fogged(Vec3::Y, 3.0), 0.4), 3e-3);

    let tint = Vec3::new(0.5, 1.0, 0.25);
    let stained = Material { base_color: tint.extend(1.0).into(), specular: 0.0, ..glass() };
    rig.engine.update_material(rig.scene.get(pane).unwrap().material, &stained).unwrap();
    assert_near(rig.render().center().truncate(), fogged(tint * fogged(Vec3::X, 7.0), 3.0), 3e-3);
}

#[test]
fn taa_smooths_translucent_edges_too() {
    let mut rig = Rig::new(&RenderSettings { accumulate: true, ..plain_settings() });
    rig.add(&Shape::quad(), &blended(Vec3::ONE, 0.8), Mat4::from_rotation_z(0.3));
    let aliased = rig.render();
    (0..30).for_each(|_| rig.frame());
    let converged = rig.render();
    rig.change(|settings| (settings.accumulate, settings.taa_quality) = (false, Quality::High));
    (0..30).for_each(|_| rig.frame());
    assert!(rig.render().mean_difference(&converged) < aliased.mean_difference(&converged) / 2.0);
}
