//! Files as people save them, the files that they refer to, and how a load reports itself.

use std::cell::RefCell;
use std::path::Path;
use std::{fs, io, thread};

use fra::{LoadOptions, Model, Result, Status};
use serde_json::json;
use tempfile::TempDir;

use super::file::*;
use crate::support::cards::{cards, save};

/// A folder with `model/`, and the triangle's buffer at each of these paths.
fn folder_with(paths: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("model/data")).unwrap();
    paths.iter().for_each(|path| fs::write(folder.path().join(path), File::triangle().binary).unwrap());
    folder
}

fn load(folder: &Path, uri: &str, allow_outside_files: bool) -> Result<Model> {
    let path = folder.join("model/Scène 1.GLTF");
    fs::write(&path, File::triangle().gltf(uri)).unwrap();
    Model::load(path, &LoadOptions { allow_outside_files, ..Default::default() })
}

#[test]
fn references_resolve_however_they_are_spelled() {
    let folder = folder_with(&[
        "model/data/a b é.bin",
        "model/100%.bin",
        "model/x%20y.bin",
        "model/u\u{308}.bin",
        "model/ns:a.bin",
    ]);
    for uri in [
        "data/a b é.bin",
        "data/a%20b%20%C3%A9.bin",
        ".\\data\\a b é.bin",
        "data%5Ca b é.bin",
        "Data/A B É.BIN",
        "data/../100%.bin",
        "x%20y.bin",
        "data/a b e\u{301}.bin",
        "data/a b E%CC%81.bin",
        "\u{fc}.bin",
        "ns:a.bin",
        "NS%3Aa.bin",
    ] {
        assert_eq!(corners(&load(folder.path(), uri, false).unwrap()), TRIANGLE, "{uri}");
    }
}

#[test]
fn nodes_cameras_and_clips_are_found_however_their_accents_are_encoded() {
    let (composed, decomposed) = ("cam\u{e9}ra", "came\u{301}ra");
    for (stored, asked) in [(composed, decomposed), (decomposed, composed)] {
        let (mut scene, folder) = (cards(), tempfile::tempdir().unwrap());
        for list in ["nodes", "cameras", "animations"] {
            scene[list][1]["name"] = stored.into();
        }
        let model = Model::load(save(folder.path(), &scene), &LoadOptions::default()).unwrap();
        let found = |name| [model.find_node(name), model.find_camera(name), model.find_clip(name)];
        assert_eq!((found(asked), found("camera")), ([Some(1); 3], [None; 3]));
        assert_eq!(model.nodes()[1].name(), stored);
    }
}

#[test]
fn references_stay_in_the_folder_unless_the_host_allows_more() {
    let folder = folder_with(&["outside.bin"]);
    let outside = folder.path().join("outside.bin");
    std::os::unix::fs::symlink(&outside, folder.path().join("model/link.bin")).unwrap();
    let (absolute, url) = (outside.display().to_string(), format!("file://{}", outside.display()));
    for uri in [
        "../outside.bin",
        "..\\outside.bin",
        "%2E%2E/outside.bin",
        "data/../../outside.bin",
        "link.bin",
        &absolute,
        &url,
    ] {
        let error = load(folder.path(), uri, false).unwrap_err();
        assert!(error.status() == Status::File && error.to_string().contains("outside the model's folder"), "{error}");
        assert_eq!(corners(&load(folder.path(), uri, true).unwrap()), TRIANGLE, "{uri}");
    }
}

#[test]
fn only_regular_local_files_are_ever_read() {
    let folder = folder_with(&[]);
    crate::support::native::run(std::process::Command::new("mkfifo").arg(folder.path().join("model/pipe")));
    for (uri, cause) in [
        ("https://example.invalid/a.bin", "only local files"),
        ("//example.invalid/a.bin", "only local files"),
        ("pipe", "not a regular file"),
        ("data", "is a folder"),
        ("gone.bin", "No such file"),
    ] {
        let message = load(folder.path(), uri, true).unwrap_err().to_string();
        assert!(message.contains("Scène 1.GLTF") && message.contains(uri) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_model_in_memory_gets_its_files_from_a_callback_or_a_folder() {
    let (file, asked, caller) = (File::triangle(), RefCell::new(Vec::new()), thread::current().id());
    let read_file = |path: &str| {
        assert_eq!(thread::current().id(), caller);
        asked.borrow_mut().push(path.to_owned());
        if path == "data/a b.bin" { Ok(file.binary.clone()) } else { Err(io::Error::other("not in the archive")) }
    };
    let load = |uri, options: LoadOptions| Model::from_memory("packed", file.gltf(uri).as_bytes(), &options);
    let with_callback = LoadOptions { read_file: Some(&read_file), ..Default::default() };
    assert_eq!(corners(&load("data\\a%20b.bin", with_callback).unwrap()), TRIANGLE);
    assert!(load("b.bin", with_callback).unwrap_err().to_string().contains("not in the archive"));
    assert!(load("../b.bin", with_callback).is_err());
    assert_eq!(*asked.borrow(), ["data/a b.bin", "b.bin"]);

    let folder = folder_with(&["a.bin"]);
    assert!(load("a.bin", LoadOptions { folder: Some(folder.path()), ..Default::default() }).is_ok());
    assert!(
        load("Cargo.toml", LoadOptions::default()).unwrap_err().to_string().contains("needs a folder or a callback")
    );
}

#[test]
fn a_byte_order_mark_crlf_and_padding_change_nothing() {
    let file = File::triangle();
    let (text, compact) = (file.embedded().replace('\n', "\r\n"), file.json.to_string());
    let padded = glb(format!("{compact}\0\0\0\0").as_bytes(), &file.binary);
    for (bytes, json) in [(format!("\u{feff}{text}").into_bytes(), &text), ([&padded[..], b"\n"].concat(), &compact)] {
        let model = Model::from_memory("test", &bytes, &LoadOptions::default()).unwrap();
        assert_eq!((corners(&model), model.json()), (TRIANGLE.to_vec(), json.as_str()));
        assert_eq!(model.buffers().collect::<Vec<_>>(), [&file.binary]);
    }
}

#[test]
fn progress_rises_to_one_on_the_calling_thread() {
    let mut file = File::triangle();
    for size in 1..40 {
        let positions = file.accessor(F32, &TRIANGLE.map(|corner| corner.map(|x| x * size as f32)));
        file.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}));
    }
    let (shares, caller) = (RefCell::new(Vec::new()), thread::current().id());
    let progress = |share| {
        assert_eq!(thread::current().id(), caller);
        shares.borrow_mut().push(share);
    };
    let rose = |shares: Vec<f32>| shares.is_sorted() && shares.first() == Some(&0.0) && shares.last() == Some(&1.0);
    let options = LoadOptions { progress: Some(&progress), threads: 4, ..Default::default() };
    let model = Model::from_memory("test", &file.glb(), &options).unwrap();
    assert!(rose(shares.take()));
    assert_eq!(model.meshes()[39].primitives()[0].positions()[1], [39.0, 0.0, 0.0]);
    assert_eq!(model.upload_progress(), 0.0);
    model.upload_with_progress(engine(), &progress).unwrap();
    assert!(rose(shares.take()) && model.upload_progress() == 1.0);
}
