//! The selection outline.

use fra::glam::{Vec2, Vec3, vec3};

use super::*;
use crate::support::rig::*;

#[test]
fn the_outline_is_the_ring_that_brute_force_finds_around_the_selection() {
    let mut rig = Rig::new(&plain_settings());
    // Not a whole number of the mask's words.
    rig.renderer.resize(123, 90).unwrap();
    let ball = |color, x| rig.add(&Shape::sphere(16), &unlit(color), placed(vec3(x, 0.0, -x.abs() * 0.1), Vec3::ONE));
    let (chosen, _) = ([ball(Vec3::Z, -1.0), ball(Vec3::Z, 3.6)], ball(Vec3::ZERO, 0.2));
    let plain = shown(&mut rig);
    let is_chosen = |pixel: &image::Rgba<u8>| pixel[2] > 100;
    let inside: Vec<_> =
        plain.enumerate_pixels().filter(|it| is_chosen(it.2)).map(|(x, y, _)| Vec2::new(x as f32, y as f32)).collect();

    rig.renderer.set_outline(&chosen, RED).unwrap();
    for (x, y, pixel) in shown(&mut rig).enumerate_pixels() {
        let distance = inside.iter().map(|it| it.distance(Vec2::new(x as f32, y as f32))).fold(f32::MAX, f32::min);
        let ring = [((3.0 - distance).clamp(0.0, 1.0) * 255.0) as u8, 0, 0, 255];
        assert_color(*pixel, if distance == 0.0 { plain[(x, y)].0 } else { ring });
    }
    rig.renderer.set_outline(&[], RED).unwrap();
    assert!(shown(&mut rig) == plain);
}

#[test]
fn a_stale_id_outlines_nothing_even_when_its_slot_is_used_again() {
    let mut rig = Rig::new(&plain_settings());
    let instance = rig.instance(&Shape::cube().data(), &unlit(Vec3::ZERO), placed(Vec3::ZERO, Vec3::ONE));
    let old = rig.scene.add(&instance).unwrap();
    rig.renderer.set_outline(&[old], RED).unwrap();
    let ring = shown(&mut rig);
    assert!(coverage(&ring, 0) > 100.0);
    rig.scene.remove(old).unwrap();
    let new = rig.scene.add(&instance).unwrap();
    assert_eq!(coverage(&shown(&mut rig), 0), 0.0);

    let mut many = Scene::new().add_many(&vec![instance; 100_000]).unwrap();
    many.extend([new, old]);
    rig.renderer.set_outline(&many, RED).unwrap();
    assert!(shown(&mut rig) == ring);
    let mesh = InstanceId::from_bits(instance.mesh.to_bits());
    assert_refused(rig.renderer.set_outline(&[new, mesh], RED), Status::InvalidId, "ids[1]");
    assert!(shown(&mut rig) == ring);
}
