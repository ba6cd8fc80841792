//! `fra render`, `bench`, `info` and `device`.

use std::path::{Path, PathBuf};
use std::process::Command;

use fra::glam::Vec3;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::cards::{cards, save};
use crate::support::native::run;
use crate::support::program::{fra, refused};

const RED: Vec3 = Vec3::new(0.5, 0.0, 0.0);
const GREEN: Vec3 = Vec3::new(0.0, 0.25, 0.0);

/// A folder with a scene in it.
struct Desk {
    folder: TempDir,
    scene: PathBuf,
}

impl Desk {
    fn new(scene: &Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { scene: save(folder.path(), scene), folder }
    }

    /// The first word is the command, and the scene follows it.
    fn fra(&self, words: &str) -> Command {
        let (mut command, mut words) = (fra(), words.split(' '));
        command.current_dir(self.folder.path()).args(words.next()).arg(&self.scene).args(words);
        command
    }

    fn json(&self, words: &str) -> Value {
        let line = run(&mut self.fra(words));
        assert_eq!(line.lines().count(), 1);
        serde_json::from_str(&line).unwrap()
    }

    fn picture(&self, name: &str) -> image::DynamicImage {
        image::open(self.folder.path().join(name)).unwrap()
    }

    /// Checks the radiance where the first camera sees the left card, the right card and neither.
    #[track_caller]
    fn assert_radiance(&self, options: &str, expected: [Vec3; 3]) {
        run(&mut self
            .fra(&format!("render -o out.exr --size 64x32 --frames 2 --physical --env none --validate {options}")));
        let picture = self.picture("out.exr").into_rgb32f();
        let found = [24, 40, 4].map(|x| Vec3::from(picture.get_pixel(x, 16).0));
        assert!(
            found.iter().zip(expected).all(|(found, expected)| found.abs_diff_eq(expected, 0.01)),
            "{options}: {found:?}"
        );
    }
}

#[test]
fn physical_radiance_is_the_formulas_from_either_camera_and_renderer() {
    let desk = Desk::new(&cards());
    desk.assert_radiance("--renderer raster", [RED, GREEN, Vec3::ZERO]);
    desk.assert_radiance("--camera close", [GREEN; 3]);
    desk.assert_radiance("--camera 1", [GREEN; 3]);
    desk.assert_radiance("--renderer rt", [RED, GREEN, Vec3::ZERO]);
}

#[test]
fn the_default_sky_keeps_up_with_a_strong_sun_and_a_chosen_one_is_literal() {
    let sky_beside = |lux: f32, options: &str| {
        let mut scene = cards();
        scene["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = lux.into();
        let desk = Desk::new(&scene);
        run(&mut desk.fra(&format!("render -o out.png --size 64x32 --frames 1{options}")));
        desk.picture("out.png").into_rgb8().get_pixel(0, 0)[2]
    };
    let (weak, strong, chosen) = (sky_beside(20.0, ""), sky_beside(20_000.0, ""), sky_beside(20_000.0, " --env sky"));
    assert!(weak > 80 && weak.abs_diff(strong) < 6 && chosen < 40, "{weak}, {strong} and {chosen}");
}

#[test]
fn the_viewer_plays_the_first_clip_and_those_of_other_nodes() {
    let desk = Desk::new(&cards());
    let [start, later] = [1, 50].map(|frames| {
        let words = format!("--headless --keys x --frames {frames} --size 256x128 --env none --screenshot out.png");
        run(fra().current_dir(desk.folder.path()).arg(&desk.scene).args(words.split(' ')));
        let picture = desk.picture("out.png").into_rgb8();
        [picture[(96, 56)][0] > 60, picture[(160, 56)][1] > 60]
    });
    assert_eq!((start, later), ([true, true], [false, false]));
}

#[test]
fn time_poses_every_object_unless_a_clip_is_named() {
    let desk = Desk::new(&cards());
    desk.assert_radiance("--time 1", [Vec3::ZERO; 3]);
    desk.assert_radiance("--time 1.9 --clip green", [RED, Vec3::ZERO, Vec3::ZERO]);
}

#[test]
fn a_scene_with_no_camera_is_framed_and_exposed_at_any_scale() {
    for (scale, lux) in [(1e-3, 1.0), (1e4, 1e5)] {
        let mut scene = cards();
        scene["nodes"].as_array_mut().unwrap().push(json!({ "children": [0, 1, 2], "scale": [scale, scale, scale] }));
        scene["scenes"][0]["nodes"] = json!([5]);
        scene["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = json!(lux);
        let desk = Desk::new(&scene);
        run(&mut desk.fra("render -o Out.PNG --size 64x32 --frames 1 --env none"));
        let picture = desk.picture("Out.PNG").into_rgb8();
        let [left, right, corner] = [(22, 16), (42, 16), (0, 0)].map(|(x, y)| picture.get_pixel(x, y).0);
        assert!(left[0] > 80 && left[1] < 100 && right[1] > 60 && right[0] < right[1], "{scale}: {left:?} {right:?}");
        assert!(corner.iter().all(|channel| *channel < 30), "{scale}: {corner:?}");
    }
}

#[test]
fn a_scene_that_is_too_large_to_frame_is_refused_by_name() {
    let mut scene = cards();
    scene["nodes"].as_array_mut().unwrap().push(json!({ "children": [0, 1], "scale": [1e30, 1, 1] }));
    scene["scenes"][0]["nodes"] = json!([5]);
    let desk = Desk::new(&scene);
    for words in ["render -o out.png", "bench", "info"] {
        let message = refused(&mut desk.fra(words), 1);
        assert!(message.contains("Two cärds.GLTF") && message.contains("too large to frame"), "{words}: {message}");
    }
}

/// The parts of a picture that are more than twice as red as blue, and the reverse.
fn red_and_blue_shares(path: &Path) -> [f32; 2] {
    let picture = image::open(path).unwrap().into_rgb8();
    [0, 2].map(|channel| {
        let count = picture.pixels().filter(|pixel| pixel[channel] / 2 > pixel[2 - channel]).count();
        count as f32 / picture.pixels().len() as f32
    })
}

#[test]
fn the_showcase_renders_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("showcase.png");
    let output = fra()
        .args("render builtin:showcase --size 96x54 --frames 1 --validate -o".split(' '))
        .arg(&path)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    let [red, blue] = red_and_blue_shares(&path);
    assert!(red > 0.1 && blue > 0.05, "red drapes and blue arches: {red} {blue}");

    let facts: Value = serde_json::from_str(&run(fra().args(["info", "builtin:showcase", "--json"]))).unwrap();
    assert!(facts["triangles"].as_u64().unwrap() < 150_000, "it must stay light enough for software Vulkan");
}

/// With AVX-512, lavapipe's optimizer hides a load through a null pointer in a branch that no thread takes.
#[test]
fn both_renderers_run_without_lavapipes_optimizer() {
    let folder = tempfile::tempdir().unwrap();
    for renderer in ["raster", "rt"] {
        let path = folder.path().join(renderer).with_extension("png");
        run(fra()
            .envs([("GALLIVM_PERF", "nopt"), ("MESA_SHADER_CACHE_DISABLE", "true")])
            .args("render builtin:showcase --size 64x36 --frames 2 --renderer".split(' '))
            .args([renderer, "-o"])
            .arg(&path));
        let [red, _] = red_and_blue_shares(&path);
        assert!(red > 0.1, "{renderer} shows the red drapes in {red} of the picture");
    }
}

#[test]
fn lavapipe_with_narrow_vectors_traces_in_compute() {
    let desk = Desk::new(&cards());
    // Mesa's cache would hand these shaders to runs of another width.
    let narrow = [("LP_NATIVE_VECTOR_WIDTH", "128"), ("MESA_SHADER_CACHE_DISABLE", "true")];
    run(desk.fra("render -o out.png --size 64x32 --frames 1 --renderer rt").envs(narrow));
    let left_card = desk.picture("out.png").into_rgb8()[(24, 16)];
    assert!(left_card[0] > left_card[1], "{left_card:?}");
}

#[test]
fn bench_reports_what_it_measured() {
    let mut scene = cards();
    scene["extensions"]["KHR_lights_punctual"]["lights"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "type": "point", "range": 1 }));
    for index in 5..105 {
        scene["nodes"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "translation": [index, 9, 0], "extensions": { "KHR_lights_punctual": { "light": 1 } } }));
        scene["scenes"][0]["nodes"].as_array_mut().unwrap().push(json!(index));
    }
    let desk = Desk::new(&scene);
    let report = desk.json(
        "bench --size 64x32 --frames 3 --warmup 0 --moving 0.5 --sway --exact --screenshot last.png --validate --json",
    );
    assert_eq!(report["scene"], "Two cärds");
    assert_eq!(
        [&report["meshes"], &report["moving_meshes"], &report["lights"], &report["settings"]["width"]],
        [2, 1, 101, 64]
    );
    for name in
        ["load_s", "frame_ms_median", "frame_ms_p99", "frame_ms_mean", "cpu_ms_median", "peak_rss_mb", "vram_mb"]
    {
        assert!(report[name].as_f64().unwrap() > 0.0, "{name} in {report}");
    }
    assert!(report["gpu_ms"]["Lighting"].as_f64().unwrap() > 0.0, "{report}");
    let [red, _, blue] = desk.picture("last.png").into_rgb8().get_pixel(0, 0).0;
    assert!(blue > red && red > 100, "the background is pale blue");

    let traced = desk.json("bench --size 64x32 --frames 2 --warmup 1 --renderer rt --json");
    assert!(traced["rays_per_frame"].as_u64().unwrap() >= 64 * 32, "{traced}");
}

#[test]
fn info_needs_no_device_and_keeps_names_from_the_terminal() {
    let mut scene = cards();
    scene["cameras"][0]["name"] = json!("\u{1b}[2J\"wide\"");
    let desk = Desk::new(&scene);
    let facts = desk.json("info --json");
    assert_eq!(
        ["triangles", "mesh_instances", "materials", "lights", "cameras", "animations", "skins"]
            .map(|name| &facts[name]),
        [4, 2, 2, 1, 2, 2, 0]
    );
    assert_eq!(facts["bounds"], json!({ "min": [-2.0, -1.0, 0.0], "max": [2.0, 1.0, 0.0] }));
    assert_eq!(facts["camera_names"][0], scene["cameras"][0]["name"]);

    let text = run(desk.fra("info").env("VK_DRIVER_FILES", "/none.json"));
    assert!(text.contains("triangles       4") && text.contains("[2J") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn wrong_usage_is_status_2() {
    let desk = Desk::new(&cards());
    for (words, culprit) in [
        ("render", "--output"),
        ("render -o out.gif", ".png or .exr"),
        ("render -o out.png --size 0x10", "1920x1080"),
        ("render -o out.png --size 99999x10", "16384"),
        ("render -o out.png --frames 0", "--frames"),
        ("render -o out.png --time NaN", "--time"),
        ("render -o out.png --gi 3", "--gi"),
        ("render -o out.png --renderer metal", "--renderer"),
        ("bench --moving 1.5", "--moving"),
        ("info --frobnicate", "--frobnicate"),
    ] {
        let message = refused(&mut desk.fra(words), 2);
        assert!(message.contains(culprit), "{words}: {message}");
    }
}

#[test]
fn a_late_or_misspelt_command_is_named() {
    for (words, advice) in [
        ("--size 48x32 render a.gltf -o a.png", "start with 'fra render'"),
        ("a.gltf info", "start with 'fra info'"),
        ("rendr a.gltf", "\"rendr\" is not a command"),
        ("a.gltf b.gltf", "\"b.gltf\" is one too many. The commands are: new, export, render"),
    ] {
        let message = refused(fra().args(words.split(' ')), 2);
        assert!(message.contains(advice), "{words}: {message}");
    }
}

#[test]
fn a_failure_is_status_1_names_its_cause_and_keeps_the_old_picture() {
    let desk = Desk::new(&cards());
    let old = desk.folder.path().join("out.png");
    std::fs::write(&old, "old").unwrap();
    for (words, cause) in [
        ("render -o out.png --camera 2", "there is no camera \"2\"; it has 0 \"wide\", 1 \"close\""),
        ("info --camera side", "there is no camera \"side\""),
        ("render -o out.png --clip blue", "there is no animation \"blue\""),
        ("render -o out.png --device abacus", "abacus"),
        ("render -o out.png --env gone.hdr", "--env: cannot read gone.hdr"),
        ("bench --env gone.hdr", "--env: cannot read gone.hdr"),
        ("--headless --frames 0 --env gone.hdr", "--env: cannot read gone.hdr"),
        ("render -o missing/out.png", "cannot write missing/out.png"),
        ("bench --screenshot missing/out.png", "cannot write missing/out.png"),
    ] {
        let message = refused(&mut desk.fra(words), 1);
        assert!(message.contains(cause), "{words}: {message}");
    }
    let message = refused(fra().arg("device").env("VK_DRIVER_FILES", "/none.json"), 1);
    assert!(message.contains("Vulkan"), "{message}");
    let message = refused(fra().args(["device", "--validate"]).env("VK_LAYER_PATH", desk.folder.path()), 1);
    assert!(message.contains("validation"), "{message}");

    std::fs::write(&desk.scene, "{ \"asset\": ").unwrap();
    for words in ["render -o out.png", "bench", "info --json"] {
        let message = refused(&mut desk.fra(words), 1);
        assert!(message.contains("Two cärds.GLTF") && message.lines().count() == 1, "{words}: {message}");
    }
    assert_eq!(std::fs::read(old).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(desk.folder.path()).unwrap().count(), 2);
}
