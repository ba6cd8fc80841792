//! Shaders that are wrong, and shaders that change.

use fra::glam::{Mat4, Vec3};

use super::*;

fn painting(color: &str) -> String {
    format!(
        "uniform float share = 1.0;\nvoid surface(inout Surface it) {{\n it.base_color = share * vec3({color});\n}}"
    )
}

#[test]
fn a_wrong_shader_is_refused_with_its_cause() {
    let engine = engine();
    let with = |globals: &str, body: &str| format!("{globals}\nvoid surface(inout Surface it) {{ {body} }}");
    let doubling: String =
        (0..30).map(|it| format!("float f{}(float x) {{ return f{it}(x) + f{it}(-x); }}", it + 1)).collect();
    for (source, cause) in [
        (painting("missing"), "wrong.glsl:3: 'missing'"),
        ("float lonely() { return 1.0; }".to_owned(), "none of the functions vertex, surface and light"),
        ("void vertex(inout Vertex it) {}".to_owned(), "uniform float reach"),
        ("void surface(Surface it) {}".to_owned(), "wrong.glsl:1:"),
        (with("", "discard;"), "wrong.glsl:2: 'discard'"),
        (with("", "barrier();"), "cannot use ControlBarrier"),
        (with("", "it.alpha = float(double(it.alpha) / 3.0lf);"), "Float64"),
        (with("shared float x;", "it.alpha = x;"), "`x` must be const"),
        (with("layout(binding = 0) buffer B { float x; };", "x = 1.0;"), "wrong.glsl"),
        (with("#extension GL_EXT_buffer_reference : require", ""), "#extension"),
        (with("uniform mat4 turn;", ""), "turn"),
        (with("float f(float x) { return f(x); }", "it.alpha = f(1.0);"), "ecursion"),
        (
            with(&format!("float f0(float x) {{ return x; }} {doubling}"), "it.alpha = f30(it.alpha);"),
            "20000 instructions",
        ),
        (
            with("", "float big[100000000]; big[int(it.alpha)] = 1.0; it.alpha = big[int(it.metallic)];"),
            "16384 scalars",
        ),
        (" ".repeat(limits::MAX_SOURCE_BYTES + 1), "over the limit"),
    ] {
        assert_fails(engine.create_shader("wrong.glsl", &source), cause);
    }
    assert_fails(engine.create_shader_from_file("absent.glsl"), "absent.glsl: cannot read it");

    let shader = engine
        .create_shader(
            "right.glsl",
            &with("uniform vec2 speed = vec2(1, 2); uniform bool on; uniform samplerCube sky;", ""),
        )
        .unwrap();
    let material = engine.create_material(&Material { shader, ..Material::default() }).unwrap();
    assert_fails(
        engine.set_material_parameter(material, "sped", &[1.0]),
        "right.glsl has no parameter \"sped\". It has: speed, on",
    );
    assert_fails(engine.set_material_parameter(material, "speed", &[1.0]), "speed is a vec2");
    let flat =
        engine.create_texture(&TextureData { width: 1, height: 1, bytes: &[0; 4], ..Default::default() }).unwrap();
    assert_fails(engine.set_material_texture(material, "sky", &flat.into()), "sky is a samplerCube");
    assert_eq!(engine.material_parameter(material, "speed").unwrap(), [1.0, 2.0, 0.0, 0.0]);
}

#[test]
fn a_file_reloads_when_it_is_saved_and_the_last_good_version_keeps_drawing() {
    let (mut rig, folder) = (Rig::new(&plain_settings()), tempfile::tempdir().unwrap());
    let path = folder.path().join("Pâte.GLSL");
    std::fs::write(&path, format!("\u{feff}#version 450\n// Crème\n{}", painting("1, 0, 0")).replace('\n', "\r\n"))
        .unwrap();
    let shader = rig.engine.create_shader_from_file(&path).unwrap();
    let id = rig.add(&Shape::quad(), &Material { shader, ..unlit(Vec3::ONE) }, Mat4::IDENTITY);
    rig.engine.set_material_parameter(material_of(&rig, id), "share", &[0.5]).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::X / 2.0, 0.01);
    for (color, error, expected) in [("0, 1, zero", Some("Pâte.GLSL:3: 'zero'"), Vec3::X), ("0, 1, 0", None, Vec3::Y)]
    {
        std::fs::write(&path, painting(color)).unwrap();
        rig.engine.wait_for_shaders().unwrap();
        match error {
            Some(error) => assert_fails(rig.engine.check_shader(shader), error),
            None => rig.engine.check_shader(shader).unwrap(),
        }
        assert_near(rig.render().center().truncate(), expected / 2.0, 0.01);
    }
    assert_fails(rig.engine.update_shader(shader, "?"), "Pâte.GLSL:1");
    rig.engine.destroy_shader(shader).unwrap();
    assert_near(rig.render().center().truncate(), Vec3::ONE, 0.01);
}

#[test]
fn a_shader_that_gives_no_numbers_or_reads_out_of_range_spoils_nothing_else() {
    let mut rig = Rig::new(&RenderSettings { taa_quality: Quality::High, ..plain_settings() });
    let source = "uniform float reach = 0.1; uniform float zero; uniform int far = 1000000000;
        void vertex(inout Vertex it) { if (it.index == 0) it.position = vec3(zero / zero); it.normal *= 1.0 / zero; }
        void surface(inout Surface it) {
            it.base_color = it.normal = it.emissive = vec3(zero / zero, -1, 1.0 / zero), it.roughness = it.data[far];
        }";
    rig.add(&Shape::sphere(8), &shaded(&rig, source, Material::default()), placed(Vec3::X * 2.0, Vec3::ONE));
    rig.add(&Shape::quad(), &unlit(Vec3::ONE), placed(Vec3::X * -2.0, Vec3::ONE));
    rig.renderer.add_light(&Light::directional(Vec3::NEG_Z, Vec3::ONE, 1.0)).unwrap();
    in_both(&mut rig, |rig| {
        rig.frame();
        let picture = rig.render();
        assert_near(rig.seen(&picture, Vec3::X * -2.0), Vec3::ONE, 0.01);
    });
}
