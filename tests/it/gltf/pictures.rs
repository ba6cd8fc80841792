//! What only a picture shows: winding, shading, texels and deformation.

use fra::glam::{Mat4, Vec3};
use fra::{Camera, Light, Projection, Renderer, Scene};
use image::{GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};

use super::compression::draco_rectangle;
use super::file::*;
use crate::support::rig::plain_settings;

const SIZE: u32 = 32;
const BLACK: [f32; 3] = [0.0; 3];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
const WHITE: [f32; 3] = [1.0; 3];

/// Plain radiance from -2 to 2 each way, seen along -Z.
struct View {
    renderer: Renderer,
    pixels: Vec<f32>,
}

impl View {
    fn new() -> Self {
        let mut renderer = Renderer::offscreen(engine(), SIZE, SIZE, &plain_settings()).unwrap();
        let lens = Camera { projection: Projection::Orthographic, half_height: 2.0, z_far: 20.0, ..Default::default() };
        renderer.set_camera(&lens.looking_at(Vec3::Z * 10.0, Vec3::ZERO, Vec3::Y)).unwrap();
        Self { renderer, pixels: Vec::new() }
    }

    /// With a light under which a white Lambert surface has the cosine as its radiance.
    fn lit_from(towards_light: Vec3) -> Self {
        let mut view = Self::new();
        view.renderer.add_light(&Light::directional(-towards_light, Vec3::ONE, std::f32::consts::PI)).unwrap();
        view
    }

    fn draw(&mut self, scene: &Scene) -> &Self {
        self.renderer.reset_history();
        self.renderer.begin_frame().unwrap();
        self.renderer.upload_scene(scene).unwrap();
        self.renderer.end_frame().unwrap();
        self.pixels = self.renderer.read_radiance().unwrap();
        assert_eq!(engine().validation_errors(), 0);
        self
    }

    fn show(&mut self, file: &File) -> &Self {
        self.draw(&file.place().0)
    }

    fn at(&self, x: f32, y: f32) -> Vec3 {
        let [column, row] = [2.0 + x, 2.0 - y].map(|offset| (offset / 4.0 * SIZE as f32) as usize);
        Vec3::from_slice(&self.pixels[(row * SIZE as usize + column) * 4..])
    }

    #[track_caller]
    fn assert(&self, x: f32, y: f32, expected: [f32; 3]) -> &Self {
        assert!(self.at(x, y).abs_diff_eq(expected.into(), 0.015), "{} at {x}, {y} is not {expected:?}", self.at(x, y));
        self
    }
}

fn unlit() -> Value {
    json!({"extensions": {"KHR_materials_unlit": {}}})
}

fn lambert() -> Value {
    json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}})
}

fn showing(picture: &[u8]) -> File {
    let mut file = File::square(unlit());
    file.texture(picture);
    file.set("materials/0/pbrMetallicRoughness/baseColorTexture/index", json!(0));
    file
}

#[test]
fn a_mirrored_node_or_skeleton_keeps_its_front_face() {
    let (mut view, mut file) = (View::new(), File::square(unlit()));
    view.show(file.set("nodes/0/scale", json!([-1, 1, 1]))).assert(0.0, 0.0, WHITE);
    view.show(file.set("nodes/0/scale", json!([1, 1, -1]))).assert(0.0, 0.0, BLACK);
    file.skin(&[[0.0; 3]], [1.0, 0.0, 0.0, 0.0]);
    view.show(&file).assert(0.0, 0.0, WHITE);
    file.set("nodes/1", json!({"scale": [-1, 1, 1], "translation": [1, 0, 0]}));
    view.show(&file).assert(1.5, 0.0, WHITE).assert(-0.5, 0.0, BLACK);
}

#[test]
fn a_mesh_without_normals_is_shaded_flat() {
    // Two faces share the edge x = 0, and the right one slopes away at 45 degrees.
    let mut file = File::with_positions(&[[0.0, -2.0, 0.0], [0.0, 2.0, 0.0], [-2.0, 0.0, 0.0], [2.0, 0.0, -2.0]]);
    file.indices(&[0, 1, 2, 1, 0, 3]);
    file.primitive()["material"] = file.push("materials", lambert()).into();
    View::lit_from(Vec3::Z).show(&file).assert(-0.2, 0.0, WHITE).assert(0.2, 0.0, [0.5f32.sqrt(); 3]);
}

#[test]
fn a_normal_maps_green_points_up_the_picture_whatever_gives_the_tangents() {
    let mut file = File::square(lambert());
    file.texture(&plain_png([128, 204, 230, 255]));
    file.set("materials/0/normalTexture/index", json!(0));
    let mut view = View::lit_from(Vec3::new(0.0, 0.6, 0.8));
    view.show(&file).assert(0.0, 0.0, WHITE);
    file.attribute("NORMAL", F32, &[[0.0f32, 0.0, 1.0]; 4]);
    view.show(&file).assert(0.0, 0.0, WHITE);
    file.attribute("TANGENT", F32, &[[1.0f32, 0.0, 0.0, -1.0]; 4]);
    view.show(&file).assert(0.0, 0.0, [0.28; 3]);
}

#[test]
fn every_kind_of_picture_keeps_its_colour() {
    // 188 of 255 is a half in sRGB.
    let (grey, orange, texel) = ([0.503; 3], [1.0, 0.503, 0.0], [255, 188, 0, 255]);
    let mut view = View::new();
    for (picture, expected) in [
        (encode(GrayImage::from_pixel(8, 8, Luma([188])), ImageFormat::Jpeg), grey),
        (encode(ImageBuffer::from_pixel(3, 5, Luma([188u16 * 257])), ImageFormat::Png), grey),
        (encode(ImageBuffer::from_pixel(4, 4, Rgb([65535u16, 188 * 257, 0])), ImageFormat::Png), orange),
        (encode(RgbaImage::from_pixel(4, 4, Rgba(texel)), ImageFormat::WebP), orange),
        (plain_ktx2(texel, 4), orange),
        (plain_ktx2(texel, 1), orange),
    ] {
        view.show(&showing(&picture)).assert(0.3, 0.3, expected);
    }
}

#[test]
fn a_picture_that_is_cut_short_gets_a_warning_and_keeps_what_can_be_decoded() {
    let mut random = fastrand::Rng::with_seed(1);
    let noisy = RgbImage::from_fn(64, 64, |_, y| Rgb([if y < 32 { 0 } else { random.u8(..) }, 255, 0]));
    let (mut view, jpeg) = (View::new(), encode(noisy.clone(), ImageFormat::Jpeg));
    // A thumbnail in a segment has an end marker of its own.
    let jpeg = [&jpeg[..2], b"\xff\xe2\x00\x06\xff\xd8\xff\xd9", &jpeg[2..]].concat();
    for (len, is_cut) in [(jpeg.len() + 9, false), (jpeg.len() - 2, true), (jpeg.len() - 200, true)] {
        let mut bytes = jpeg.clone();
        bytes.resize(len, 0);
        let (scene, placement) = showing(&bytes).place();
        view.draw(&scene).assert(0.0, 0.8, GREEN);
        let warnings = placement.model().warnings();
        assert_eq!(warnings.iter().any(|it| it.contains("image 0: the picture is cut short")), is_cut, "{warnings:?}");
    }
    let png = encode(noisy.clone(), ImageFormat::Png);
    let (scene, placement) = showing(&png[..png.len() - 9]).place();
    view.draw(&scene).assert(0.0, 0.8, GREEN);
    assert_warns(placement.model(), "image 0: the picture is cut short");
    for format in [ImageFormat::Png, ImageFormat::WebP] {
        let bytes = encode(noisy.clone(), format);
        assert_warns(showing(&bytes[..bytes.len() / 2]).place().1.model(), "image 0: the picture is broken");
    }
}

#[test]
fn a_material_reads_any_sets_of_the_file_and_targets_morph_them_and_colours() {
    let palette =
        RgbImage::from_fn(3, 1, |x, _| Rgb(std::array::from_fn(|channel| 255 * u8::from(channel as u32 == x))));
    let map = |set: u32| json!({"index": 0, "texCoord": set});
    let mut file = File::square(lambert());
    file.texture(&encode(palette, ImageFormat::Png));
    file.set("samplers", json!([{"magFilter": 9728}])).set("textures/0/sampler", json!(0));
    file.set("materials/0/occlusionTexture", map(0)).set("materials/0/pbrMetallicRoughness/baseColorTexture", map(2));
    file.set("materials/0/emissiveTexture", map(40)).set("materials/0/emissiveFactor", json!([1, 1, 1]));
    file.set("materials/0/alphaMode", json!("MASK"));
    file.attribute("TEXCOORD_2", F32, &[[0.1f32, 0.5]; 4]);
    file.attribute("TEXCOORD_40", F32, &[[0.5f32, 0.5]; 4]);
    file.attribute("COLOR_0", F32, &[[1.0f32; 4]; 4]);
    let mut view = View::lit_from(Vec3::Z);
    view.show(&file).assert(0.0, 0.0, [1.0, 1.0, 0.0]);

    let (shift, darker) = (file.accessor(F32, &[[0.4f32, 0.0]; 4]), file.accessor(F32, &[[-0.75f32; 3]; 4]));
    file.set("meshes/0/primitives/0/targets", json!([{"TEXCOORD_40": shift, "COLOR_0": darker}]));
    view.show(file.set("nodes/0/weights", json!([1]))).assert(0.0, 0.0, [0.25, 0.0, 1.0]);
    // Colours of three numbers add no alpha, which at this weight would cut the square out.
    view.show(file.set("nodes/0/weights", json!([-1]))).assert(0.0, 0.0, [2.0, 0.0, 0.0]);
}

#[test]
fn each_map_follows_its_own_transform_and_coordinates() {
    let halves = RgbaImage::from_fn(16, 16, |x, _| Rgba(if x < 8 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }));
    let mut file = File::square(lambert());
    file.texture(&encode(halves, ImageFormat::Png));
    file.attribute("TEXCOORD_2", F32, &[[0.25f32, 0.5]; 4]);
    let shifted = json!({"index": 0, "texCoord": 2, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}});
    file.set("materials/0/pbrMetallicRoughness/baseColorTexture/index", json!(0));
    file.set("materials/0/emissiveTexture", shifted).set("materials/0/emissiveFactor", json!(WHITE));
    View::lit_from(Vec3::Z).show(&file).assert(-0.5, 0.0, [1.0, 1.0, 0.0]).assert(0.5, 0.0, [0.0, 2.0, 0.0]);
}

#[test]
fn a_specular_glossiness_map_looks_like_the_metal_that_it_describes() {
    let glossy =
        json!({"diffuseFactor": [0, 0, 0, 1], "glossinessFactor": 0.8, "specularGlossinessTexture": {"index": 0}});
    let mut file = File::square(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}));
    file.texture(&plain_png([255, 188, 0, 128]));
    let metal =
        File::square(json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0.503, 0, 1], "roughnessFactor": 0.6}}));
    let mut view = View::lit_from(Vec3::new(0.6, 0.0, 0.8));
    let expected = view.show(&metal).at(0.0, 0.0);
    assert!(expected.x > 0.3);
    view.show(&file).assert(0.0, 0.0, expected.into());
}

#[test]
fn draco_keeps_its_vertex_colours() {
    let mut file = draco_rectangle(usize::MAX);
    file.primitive()["material"] = file.push("materials", unlit()).into();
    View::new().show(&file).assert(0.3, 0.7, GREEN).assert(1.7, 0.3, GREEN).assert(1.0, 1.5, BLACK);
}

/// Checks a square of side 2 that has been moved to x = -1 or 1.
#[track_caller]
fn assert_centred_on(view: &mut View, scene: &Scene, x: f32) {
    view.draw(scene).assert(x - 0.8, 0.0, WHITE).assert(x + 0.8, 0.0, WHITE).assert(-x * 0.3, 0.0, BLACK);
}

#[test]
fn a_skin_follows_its_clip_its_joints_and_the_hosts_matrices() {
    let mut file = File::square(unlit());
    file.skin(&[[0.0; 3]; 2], [0.25, 0.25, 0.0, 0.0]);
    file.set("nodes/0/translation", json!([50, 0, 0]));
    file.clip(2, "translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [4.0, 0.0, 0.0]]);
    let (mut view, (scene, mut placement)) = (View::new(), file.place());
    placement.play(0, false).unwrap();
    placement.update(0.5).unwrap();
    assert_centred_on(&mut view, &scene, 1.0);
    placement.set_node_transform(1, Mat4::from_translation(Vec3::X * -4.0)).unwrap();
    assert_centred_on(&mut view, &scene, -1.0);
    scene.set_joint_matrices(placement.instances()[0], &[Mat4::from_translation(Vec3::X).to_cols_array(); 2]).unwrap();
    assert_centred_on(&mut view, &scene, 1.0);
}

#[test]
fn morphs_follow_the_meshes_weights_a_clip_and_the_host() {
    let mut file = File::square(unlit());
    let targets = [-1.0f32, 2.0].map(|x| json!({"POSITION": file.accessor(F32, &[[x, 0.0, 0.0]; 4])}));
    file.set("meshes/0/primitives/0/targets", json!(targets)).set("meshes/0/weights", json!([1, 0]));
    file.clip(0, "weights", "LINEAR", &[0.0, 1.0], &[[0.0], [0.0], [0.0], [1.0]]);
    let (mut view, (scene, mut placement)) = (View::new(), file.place());
    assert_centred_on(&mut view, &scene, -1.0);
    placement.play(0, false).unwrap();
    placement.seek(0.5).unwrap();
    assert_centred_on(&mut view, &scene, 1.0);
    placement.stop();
    assert_centred_on(&mut view, &scene, -1.0);
    placement.set_node_weights(0, &[1.0, 1.0]).unwrap();
    assert_centred_on(&mut view, &scene, 1.0);
}

#[test]
fn frames_go_on_while_another_thread_loads_and_places() {
    let (mut view, (scene, _)) =
        (View::new(), File::square(unlit()).set("nodes/0/translation", json!([-1, 0, 0])).place());
    let mut file = showing(&plain_png([0, 255, 0, 255]));
    file.set("nodes/0/translation", json!([1, 0, 0]));
    std::thread::scope(|scope| {
        let load =
            scope.spawn(|| (0..20).for_each(|_| drop(file.load().place(engine(), &scene, Mat4::IDENTITY).unwrap())));
        while !load.is_finished() {
            view.draw(&scene).assert(-1.0, 0.0, WHITE);
        }
    });
    view.draw(&scene).assert(-1.0, 0.0, WHITE).assert(1.0, 0.0, GREEN);
}
