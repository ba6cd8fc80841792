//! The indices that keep work in proportion must stay true. `benches/growth` measures the work.

use fra::glam::{Mat4, Vec3};
use fra::*;
use serde_json::json;

use crate::gltf::file::{File, engine};
use crate::support::rig::{Rig, plain_settings};

#[test]
fn a_destroyed_texture_leaves_just_the_materials_that_have_it_by_then() {
    let (engine, mut random) = (engine(), fastrand::Rng::with_seed(3));
    let texel = TextureData { width: 1, height: 1, bytes: &[255; 4], ..TextureData::default() };
    let mut textures = [(); 4].map(|()| engine.create_texture(&texel).unwrap());
    let mut materials =
        [(); 6].map(|()| (engine.create_material(&Material::default()).unwrap(), [TextureId::default(); 2]));
    for _ in 0..300 {
        let (chosen, (id, maps)) = ([(); 2].map(|()| textures[random.usize(..4)]), &mut materials[random.usize(..6)]);
        let material =
            Material { base_color_texture: chosen[0].into(), normal_texture: chosen[1].into(), ..Material::default() };
        *maps = chosen;
        if random.bool() {
            engine.update_material(*id, &material).unwrap();
        } else {
            engine.destroy_material(std::mem::replace(id, engine.create_material(&material).unwrap())).unwrap();
        }
        if random.bool() {
            let gone = std::mem::replace(&mut textures[random.usize(..4)], engine.create_texture(&texel).unwrap());
            engine.destroy_texture(gone).unwrap();
            let maps = materials.iter_mut().flat_map(|(_, maps)| maps);
            maps.filter(|map| **map == gone).for_each(|map| *map = TextureId::default());
        }
        for (id, maps) in materials {
            let material = engine.material(id).unwrap();
            assert_eq!([material.base_color_texture.texture, material.normal_texture.texture], maps);
        }
    }
}

#[test]
fn a_joint_moves_each_skin_that_has_it_and_no_other() {
    let mut file = File::square(json!({"extensions": {"KHR_materials_unlit": {}}}));
    file.skin(&[[0.0; 3]; 2], [0.5, 0.5, 0.0, 0.0]);
    let own = file.push("nodes", json!({"translation": [0, 2, 0]}));
    let skin = file.push("skins", json!({"joints": [2, own]}));
    let second = file.push("nodes", json!({"mesh": 0, "skin": skin}));
    file.set("scenes/0/nodes", json!([0, 1, 2, own, second]));
    let picture = |scene: &Scene| Rig::sharing(engine(), scene, &plain_settings()).render();

    let (scene, mut placement) = file.place();
    let mut before = picture(&scene);
    for (joint, place) in [(1, [-2.0, 0.0, 0.0]), (2, [1.0, -1.0, 0.0]), (own, [3.0, 2.0, 0.0])] {
        placement.set_node_transform(joint, Mat4::from_translation(Vec3::from(place))).unwrap();
        let (moved, loaded) = (picture(&scene), file.set(&format!("nodes/{joint}/translation"), json!(place)).place());
        assert!(moved != before && moved == picture(&loaded.0), "joint {joint}");
        before = moved;
    }
}

#[test]
fn each_renderer_follows_each_placements_lights() {
    let mut file = File::triangle();
    file.set("extensions/KHR_lights_punctual/lights", json!([{"type": "point"}]));
    let model = file.set("nodes/0/extensions/KHR_lights_punctual/light", json!(0)).load();
    let (scene, at) = (Scene::new(), |x: f32| Mat4::from_translation(Vec3::X * x));
    let mut lamps = [0.0, 1.0, 2.0].map(|x| model.place(engine(), &scene, at(x)).unwrap());
    let [mut first, mut second] = [(); 2].map(|()| Renderer::offscreen(engine(), 8, 8, &plain_settings()).unwrap());
    let synced = |renderer: &mut Renderer, lamps: &[Placement]| {
        lamps.iter().for_each(|lamp| renderer.sync_lights(lamp).unwrap());
        let mut places = Vec::from_iter(renderer.light_ids().iter().map(|id| renderer.light(*id).unwrap().position[0]));
        places.sort_by(f32::total_cmp);
        places
    };
    assert_eq!((synced(&mut first, &lamps), synced(&mut second, &lamps[1..])), (vec![0.0, 1.0, 2.0], vec![1.0, 2.0]));
    lamps[1].remove();
    lamps[2].set_transform(at(5.0)).unwrap();
    assert_eq!((synced(&mut first, &lamps[2..]), synced(&mut second, &lamps[..1])), (vec![0.0, 5.0], vec![0.0, 2.0]));
    first.clear_lights();
    assert_eq!(synced(&mut first, &lamps), [0.0, 5.0]);
    let [dropped, _, kept] = lamps;
    drop(dropped);
    assert_eq!(synced(&mut second, &[kept]), [0.0, 5.0]);
}
