//! The mix, as `--sound` saves it.

use serde_json::json;

use super::{copy_example, level_with, scenario};
use crate::support::level::{Game, level};

/// Plays a script, and gives how loud each ear is in the later half of each half second.
fn loudness(game: &Game, script: &str) -> Vec<[f32; 2]> {
    ["wav", "ogg", "mp3"]
        .iter()
        .for_each(|kind| copy_example(game, &format!("tests/sounds/tone.{kind}"), &format!("Töne.{kind}")));
    game.write("scripts/level.lua", scenario(script));
    assert_eq!(game.run("level.gltf", 1000, &["--sound", "mix.wav"]), ("done\n".into(), String::new()));
    let samples: Vec<f32> =
        hound::WavReader::open(game.path("mix.wav")).unwrap().into_samples().map(Result::unwrap).collect();
    let of_ear = |part: &[f32], ear| {
        (part[24_000..].iter().skip(ear).step_by(2).map(|it| it * it).sum::<f32>() / 12_000.0).sqrt()
    };
    samples.chunks_exact(48_000).map(|part| [of_ear(part, 0), of_ear(part, 1)]).collect()
}

#[test]
fn each_format_plays_and_volumes_multiply() {
    let script = r#"for _, kind in ipairs { "wav", "ogg", "mp3" } do
            local voice = e.play_sound("töne." .. kind); wait(0.5); assert(e.is_sound_playing(voice)); e.stop_sound(voice)
        end
        wait(0.5)
        e.set_volume("master", 0.5); e.set_volume("effects", 0); e.play_sound("Töne.wav")
        for _ = 1, 30 do e.play_music("Töne.wav", { volume = 0.5 }); wait(0) end
        e.set_volume("music", 0.5); wait(1)
        e.stop_music(); wait(0.5)"#;
    let (heard, whole) = (loudness(&Game::new(&level()), script), 0.5 / 2_f32.sqrt());
    let expected = [1.0, 1.0, 1.0, 0.0, 0.25, 0.125, 0.125, 0.0];
    let is_near =
        |(ears, share): (&[f32; 2], f32)| ears.iter().all(|ear| (ear - whole * share).abs() <= whole * share * 0.06);
    assert!(heard.len() == expected.len() && heard.iter().zip(expected).all(is_near), "{heard:?}");
}

#[test]
fn a_sound_is_heard_from_where_its_object_is() {
    let game = Game::new(&level_with(
        json!([{ "name": "bell", "translation": [-3, 1.7, 5], "extras": { "fra_sound": { "file": "T%C3%B6ne.wav" } } }]),
    ));
    let script = r#"local bell = e.find_object("bell"); wait(0.5)
        e.set_camera_rotation(math.pi, 0); wait(0.5)
        e.set_object_position(bell, -15, 1.7, 5); wait(0.5)
        e.set_object_visible(bell, false); wait(0.5)
        e.play_sound("Töne.wav", { position = { 3, 1.7, 5 } }); wait(0.5)"#;
    let [left, turned, far, hidden, placed] = loudness(&game, script)[..] else { panic!() };
    assert!(
        left[0] > 2.0 * left[1] && (turned[1] - left[0]).abs() < 0.01 && (placed[0] - left[0]).abs() < 0.01,
        "{left:?} {turned:?} {placed:?}"
    );
    assert!((0.01..0.3).contains(&(far[1] / turned[1])) && hidden == [0.0; 2], "{far:?} {hidden:?}");
}
