//! Custom stages from GLSL, with the host's data and each other's images.

use fra::glam::{Mat4, Vec3, vec3};

use super::*;

const HALVE: &str = "
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) readonly buffer Factors { float factors[]; };
layout(binding = 2, rgba16f) uniform writeonly image2D result;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 color = textureLod(scene, (at + 0.5) / imageSize(result), 0.0);
    imageStore(result, at, vec4(color.r * factors[1], imageSize(result).x, 0, 1));
}";

const MIX: &str = "
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D small;
layout(binding = 1) uniform sampler2D own;
layout(binding = 2) uniform sampler2D scene;
void main() { color = vec4(texture(small, uv).rg, texture(own, uv).b + texture(scene, uv).b, 1); }";

#[test]
fn a_compute_stage_hands_an_image_to_a_later_one_and_both_read_the_hosts_data() {
    use StageInput::*;
    let mut rig = Rig::new(&plain_settings());
    rig.add(&Shape::quad(), &unlit(Vec3::splat(0.5)), Mat4::IDENTITY);
    let options = StageOptions {
        name: "Both",
        inputs: &[SceneColor, Buffer, Output],
        output_name: "small",
        output_scale: 0.5,
        ..Default::default()
    };
    let halve = CustomStage::from_source(&options, HALVE).unwrap();
    let mix =
        CustomStage::from_source(&StageOptions { inputs: &[Image, Texture, SceneColor], ..Default::default() }, MIX)
            .unwrap();
    mix.set_image(0, "small").unwrap();
    mix.set_texture(1, &rig.texture(2, |_, _| [255; 4])).unwrap();
    rig.renderer.insert_stage("Composite", &halve.join(&mix).unwrap()).unwrap();
    rig.renderer.begin_frame().unwrap();
    assert_fails(rig.renderer.end_frame(), "binding 1: its Buffer has not been set");
    in_both(&mut rig, |rig| {
        for factor in [3.0f32, 0.5] {
            halve.set_buffer(1, bytemuck::bytes_of(&[9.0, factor])).unwrap();
            assert_near(rig.render().center().truncate(), vec3(0.5 * factor, WIDTH as f32 / 2.0, 1.5), 0.01);
        }
    });
    assert_fails(mix.set_buffer(0, &[0]), "binding 0 is no Buffer");
    assert_fails(
        CustomStage::from_source(&options, &HALVE.replace("color.r", "colour.r")).map(drop),
        "Both:9: 'colour'",
    );
    assert_fails(CustomStage::from_source(&options, &HALVE.replace("readonly", "")).map(drop), "readonly");
}
