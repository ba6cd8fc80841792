//! The cache of processed meshes and textures, and cooked files.

use std::fs;
use std::path::{Path, PathBuf};

use fra::glam::{Mat4, Vec3};
use fra::*;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use crate::gltf::file::{F32, File, encode};
use crate::support::program::{fra, refused};
use crate::support::rig::*;

/// A ball of 2,304 triangles with a texture of 256x256: two entries.
fn write_ball(folder: &Path, radius: f32, blue: u8) -> PathBuf {
    let (ball, path) = (Shape::sphere(48), folder.join("bäll.glb"));
    let mut file = File::with_positions(&ball.positions.iter().map(|it| it.map(|it| it * radius)).collect::<Vec<_>>());
    file.attribute("TEXCOORD_0", F32, &ball.uvs);
    file.indices(&ball.indices.iter().map(|at| *at as u16).collect::<Vec<_>>());
    file.primitive()["material"] =
        file.push("materials", json!({"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 1, 1]})).into();
    file.texture(&encode(RgbImage::from_fn(256, 256, |x, y| Rgb([x as u8, y as u8, blue])), ImageFormat::Png));
    fs::write(&path, file.glb()).unwrap();
    path
}

fn draw(model: &Path, cache: &Path, cache_bytes: u64) -> Picture {
    let options =
        EngineOptions { validation: true, cache_folder: Some(cache.into()), cache_bytes, ..Default::default() };
    let mut rig = Rig::sharing(
        &Engine::new(&options).unwrap(),
        &Scene::new(),
        &RenderSettings { lod_error: 1.0, ..plain_settings() },
    );
    Model::load(model, &LoadOptions::default()).unwrap().place(&rig.engine, &rig.scene, Mat4::IDENTITY).unwrap();
    rig.look(Vec3::Z * 3.0, Vec3::ZERO);
    rig.render()
}

fn entries(cache: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = cache.join("assets").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut entries: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    entries.sort();
    entries
}

#[test]
fn entries_are_used_again_and_a_damaged_or_stale_one_never_is() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, model) = (&folder.path().join("cache"), write_ball(folder.path(), 1.0, 0));
    let (first, made) = (draw(&model, cache, u64::MAX), entries(cache));
    assert!(made.len() == 2 && first.mean().x > 0.01);

    // An entry that is made anew is another file, and so leaves these links.
    let links = [0, 1].map(|index| folder.path().join(index.to_string()));
    made.iter().zip(&links).for_each(|((path, _), link)| fs::hard_link(path, link).unwrap());
    assert!(draw(&model, cache, u64::MAX) == first);
    links.iter().for_each(|link| fs::write(link, "").unwrap());
    assert!(entries(cache).iter().all(|(_, bytes)| bytes.is_empty()));

    let flipped =
        |bytes: &[u8]| bytes.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == bytes.len() / 2)).collect();
    let damages: [&dyn Fn(usize) -> Vec<u8>; 3] =
        [&|at| flipped(&made[at].1), &|at| made[at].1[..99].to_vec(), &|at| made[1 - at].1.clone()];
    for damage in damages {
        (0..2).for_each(|at| fs::write(&made[at].0, damage(at)).unwrap());
        assert!(draw(&model, cache, u64::MAX) == first && entries(cache) == made);
    }
    write_ball(folder.path(), 1.3, 255);
    assert!(draw(&model, cache, u64::MAX).mean().z > 1.5 * first.mean().y && entries(cache).len() == 4);
}

#[test]
fn the_cache_keeps_the_latest_within_its_limit_and_may_be_unusable() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, limit) = (&folder.path().join("cache"), 250_000);
    for blue in 0..5 {
        draw(&write_ball(folder.path(), 1.0, blue), cache, limit);
        assert!((limit / 4..=limit).contains(&entries(cache).iter().map(|(_, bytes)| bytes.len() as u64).sum()));
    }
    let (kept, model) = (entries(cache), write_ball(folder.path(), 1.0, 4));
    assert!(draw(&model, cache, limit) == draw(&model, &model, limit) && entries(cache) == kept);
}

#[test]
fn a_cooked_file_goes_with_its_model_and_leaves_nothing_to_process() {
    let folder = tempfile::tempdir().unwrap();
    let (at, moved) = (|name: &str| folder.path().join(name), folder.path().join("moved/bäll.glb"));
    fs::create_dir(at("game")).unwrap();
    let expected = draw(&write_ball(&at("game"), 1.0, 0), &at("first"), u64::MAX);
    assert!(fra().arg("cook").arg(at("game/bäll.glb")).output().unwrap().status.success());
    fs::rename(at("game"), at("moved")).unwrap();
    assert!(draw(&moved, &at("second"), u64::MAX) == expected && entries(&at("second")).is_empty());

    let (cooked, whole) = (at("moved/bäll.glb.cooked"), fs::read(at("moved/bäll.glb.cooked")).unwrap());
    fs::write(&cooked, &whole[..whole.len() - 1]).unwrap();
    assert!(draw(&moved, &at("second"), u64::MAX) == expected && entries(&at("second")).len() == 1);
    Model::load(&moved, &LoadOptions::default()).unwrap().cook(&|_| ()).unwrap();
    assert!(fs::read(&cooked).unwrap() == whole);

    fs::remove_file(&cooked).and_then(|()| fs::create_dir(&cooked)).unwrap();
    assert!(refused(fra().arg("cook").arg(&moved), 1).contains("bäll.glb.cooked: it is a folder"));
    assert!(File::triangle().load().cook(&|_| ()).unwrap_err().to_string().contains("from memory"));
}
