//! Shaders that materials name in their extras.

use fra::glam::{Mat4, Vec3, vec3};
use fra::{LoadOptions, Model};
use serde_json::json;

use super::file::*;
use crate::support::rig::{self, Rig, plain_settings};

pub const SHADER: &str = "uniform vec2 shares; uniform sampler2D map;
void surface(inout Surface it) { it.base_color = vec3(shares, texture(map, it.uv).b); }";

/// A square that shows 0.25, 0.75 and 0.2, with a shader from "my paint.glsl".
pub fn painted() -> File {
    let parameters = json!({"shares": [0.25, 0.75], "map": {"index": 0, "linear": true}});
    let shader = json!({"uri": "my%20paint.glsl", "parameters": parameters});
    let mut file = File::square(json!({"extensions": {"KHR_materials_unlit": {}}, "extras": {"fra_shader": shader}}));
    file.texture(&plain_png([0, 0, 51, 255]));
    file
}

#[test]
fn a_material_is_drawn_with_its_shader_and_a_faulty_one_is_taken_up_once_it_is_mended() {
    let (mut rig, folder, mut file) = (Rig::new(&plain_settings()), tempfile::tempdir().unwrap(), painted());
    let (path, shader) = (folder.path().join("square.glb"), folder.path().join("my paint.glsl"));
    file.set("materials/0/extras/fra_shader/parameters/shars", json!(1));
    std::fs::write(&path, file.glb()).unwrap();
    assert_warns(&Model::load(&path, &LoadOptions::default()).unwrap(), "material 0: fra_shader: \"my%20paint.glsl\"");

    std::fs::write(&shader, SHADER.replace("vec3(", "vec(")).unwrap();
    let model = Model::load(&path, &LoadOptions::default()).unwrap();
    model.place(&rig.engine, &rig.scene, Mat4::IDENTITY).unwrap();
    assert_warns(&model, "my paint.glsl:2: 'vec'");
    rig::assert_near(rig.render().center().truncate(), Vec3::ONE, 0.01);
    std::fs::write(&shader, SHADER).unwrap();
    rig.engine.wait_for_shaders().unwrap();
    rig::assert_near(rig.render().center().truncate(), vec3(0.25, 0.75, 0.2), 0.01);

    for ignore_shaders in [false, true] {
        let model = Model::load(&path, &LoadOptions { ignore_shaders, ..Default::default() }).unwrap();
        let material = model.upload(engine()).unwrap().materials()[0];
        assert_eq!(engine().material(material).unwrap().shader.is_none(), ignore_shaders);
        assert_eq!(
            model.warnings().iter().any(|it| it.contains("no parameter \"shars\". It has: shares")),
            !ignore_shaders
        );
    }
}
