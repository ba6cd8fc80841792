//! Decals.

use std::f32::consts::PI;

use fra::glam::{Mat4, Vec3, vec3};

use super::*;
use crate::traced_light::{after, in_every_way};

fn decal(rig: &Rig, material: &Material, place: Vec3) -> Decal {
    let material = rig.engine.create_material(material).unwrap();
    Decal { material, transform: Mat4::from_translation(place).to_cols_array(), ..Decal::default() }
}

#[test]
fn a_decal_looks_like_a_square_of_its_material() {
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &Material { roughness: 1.0, ..Material::default() }, Mat4::from_scale(Vec3::splat(3.0)));
    rig.renderer.add_light(&Light::directional(vec3(-0.5, -0.3, -1.0), Vec3::ONE, 1.0)).unwrap();
    rig.look(Vec3::Z * 1.5, Vec3::ZERO);
    let bumps = rig.engine.create_texture(&TextureData {
        width: 1,
        height: 1,
        color_space: ColorSpace::Linear,
        bytes: &[160, 150, 248, 255],
        ..Default::default()
    });
    let material = Material {
        base_color_texture: rig.texture(8, |x, y| [30 * x as u8, 30 * y as u8, 0, 255]),
        normal_texture: bumps.unwrap().into(),
        roughness: 0.4,
        emissive: [0.0, 0.0, 0.3],
        ..Material::default()
    };
    let decal = decal(&rig, &material, Vec3::ZERO);
    in_both(&mut rig, |rig| {
        let (bare, id) = (rig.render(), rig.renderer.add_decal(&decal).unwrap());
        let projected = rig.render();
        rig.renderer.remove_decal(id).unwrap();
        assert!(rig.render().mean_difference(&bare) < 1e-4);
        let square = rig.add(&Shape::quad(), &material, placed(Vec3::Z * 1e-4, Vec3::splat(0.5)));
        let twin = rig.render();
        rig.scene.remove(square).unwrap();
        assert!(
            projected.mean_difference(&twin) < 0.004 && bare.mean_difference(&twin) > 0.04,
            "{}",
            projected.mean_difference(&twin)
        );
    });
}

#[test]
fn decals_follow_their_instance_their_layers_and_their_order() {
    let mut rig = Rig::new(&plain_settings());
    let wall = rig.add(&Shape::quad(), &lambert(Vec3::ONE), Mat4::IDENTITY);
    rig.renderer.add_light(&Light::directional(Vec3::NEG_Z, Vec3::ONE, PI)).unwrap();
    let red = Decal { instance: wall, order: 1, ..decal(&rig, &lambert(Vec3::X), Vec3::ZERO) };
    let green = decal(&rig, &lambert(Vec3::Y), Vec3::ZERO);
    let [id, _] = [red, green].map(|decal| rig.renderer.add_decal(&decal).unwrap());
    in_both(&mut rig, |rig| {
        for (decal, x, expected) in [
            (red, 0.0, Vec3::X),
            (red, 2.0, Vec3::X),
            (Decal { order: -1, ..red }, 0.0, Vec3::Y),
            (Decal { opacity: 0.25, ..red }, 0.0, vec3(0.25, 0.75, 0.0)),
            (Decal { layers: 2, ..red }, 2.0, Vec3::ONE),
            (Decal { color_strength: 0.0, ..red }, 2.0, Vec3::ONE),
        ] {
            rig.renderer.update_decal(id, &decal).unwrap();
            rig.scene.set_transform(wall, Mat4::from_translation(Vec3::X * x)).unwrap();
            let picture = rig.render();
            assert_near(rig.seen(&picture, Vec3::X * x), expected, 0.01);
            assert_near(rig.seen(&picture, vec3(x, 0.8, 0.0)), Vec3::ONE, 0.01);
        }
    });
}

#[test]
fn each_of_a_thousand_decals_is_in_its_place_also_in_a_mirror() {
    let place = |index: u32| vec3((index % 40) as f32 - 20.0, (index / 40) as f32 - 12.0, 6.0);
    let build = |rig: &mut Rig| {
        rig.add(
            &Shape::quad(),
            &Material { metallic: 1.0, roughness: 0.0, ..Material::default() },
            Mat4::from_scale(Vec3::splat(9.0)),
        );
        rig.add(
            &Shape::quad(),
            &lambert(Vec3::ZERO),
            Mat4::from_translation(Vec3::Z * 6.0) * Mat4::from_rotation_y(PI) * Mat4::from_scale(Vec3::splat(30.0)),
        );
        let decals =
            Vec3::AXES.map(|color| decal(rig, &Material { emissive: color.into(), ..lambert(Vec3::ZERO) }, Vec3::ZERO));
        for index in 0..1000 {
            let transform = (Mat4::from_translation(place(index)) * Mat4::from_rotation_y(PI)).to_cols_array();
            rig.renderer.add_decal(&Decal { transform, ..decals[index as usize % 3] }).unwrap();
        }
    };
    in_every_way(build, |rig, ()| {
        let picture = after(rig, 3);
        for index in (0..1000).filter(|it| place(*it).truncate().abs().max_element() < 4.0) {
            assert_near(rig.seen(&picture, place(index) * vec3(1.0, 1.0, -1.0)), Vec3::AXES[index as usize % 3], 0.15);
        }
    });
}
