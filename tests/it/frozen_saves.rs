//! The level and the variables that each release saved, in `tests/frozen`, must open whole.

use fra::{AlphaMode, LightKind, Model};

use crate::support::level::{Game, assert_near, level};
use crate::support::native::in_checkout;
use crate::support::rig::engine;

fn frozen(name: &str) -> Vec<u8> {
    std::fs::read(in_checkout("tests/frozen/0.1/saves").join(name)).unwrap()
}

#[test]
fn a_level_of_0_1_has_all_its_lights_and_materials() {
    use LightKind::*;
    let model = Model::from_memory("level", &frozen("level.gltf"), &Default::default()).unwrap();
    assert_eq!((model.warnings(), model.facts().triangles, model.cameras().len()), (vec![], 2 + 12 + 12, 1));
    let lights: Vec<_> = model.lights().iter().map(|it| (it.light.kind, it.light.intensity.round())).collect();
    assert_eq!(lights, [(Spot, 20.0), (Spot, 16.0), (Spot, 20.0), (Point, 42.0), (Directional, 3.0), (Area, 12.0)]);

    let (engine, mesh) = (engine(), model.nodes()[model.find_node("Kiste für ☃").unwrap()].mesh().unwrap());
    let assets = model.upload(&engine).unwrap();
    let material = engine.material(assets.primitives(mesh)[0].material).unwrap();
    assert_eq!((material.base_color, material.alpha_mode), ([1.0, 0.5, 0.25, 0.75], AlphaMode::Blend));
    assert_eq!((material.emissive, material.metallic, material.roughness), ([4.0, 2.0, 0.0], 1.0, 0.25));
}

#[test]
fn a_level_of_0_1_is_played_and_saved_again_as_it_was() {
    let game = Game::with_script(
        "function init()
            local crate, hidden = table.unpack(engine.find_objects_in_group('props'))
            assert(engine.get_object_name(crate) == 'Kiste für ☃' and #engine.find_objects_in_group('mccandless_1') == 3)
            assert(engine.is_object_visible(crate) and not engine.is_object_visible(hidden))
            for _, get in ipairs { engine.get_object_position, engine.get_object_rotation, engine.get_object_scale } do
                print(get(crate))
            end
        end",
    );
    game.write("level.gltf", frozen("level.gltf"));
    let transform = game.play(0).split_whitespace().map(|it| it.parse::<f64>().unwrap()).collect();
    assert_near(&transform, &[1.0, 0.5, -2.0, 0.0, 0.5, 0.0, 1.0, 2.0, 3.0]);
    game.edit("ctrl+shift+s 'again.gltf' Enter");
    assert_eq!(game.json("again.gltf"), game.json("level.gltf"));
}

#[test]
fn variables_of_0_1_keep_their_values_and_types() {
    let game = Game::new(&level());
    game.write("scripts/level.lua", "function init() engine.set_var('any', 1) end");
    game.play(0);
    let store = game.data().join("fra/games").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(store, frozen("variables.json")).unwrap();
    let script = r#"function init()
        local get, bag = engine.get_var, engine.get_var("bag")
        print(get "best", get "seconds", get "whole", get "won", get "far", bag[1], bag[2], bag.gems[3])
        assert(get "név" == 'Zoë "☃"\n' and get "bytes" == "\255\0")
    end"#;
    game.write("scripts/level.lua", script);
    assert_eq!(game.play(0), "1250\t41.5\t2.0\ttrue\t-inf\tkey\trope\tfalse\n");
}
