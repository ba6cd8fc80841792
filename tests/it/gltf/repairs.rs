//! JSON as exporters and people write it is read for what it means, and the model gives it back strict.

use fra::{LoadOptions, Model};
use serde_json::{Value, json};

use super::file::*;

/// Loads the file with the string `"@"` in its JSON replaced by these bytes.
fn load_with(file: &File, bytes: &[u8]) -> Model {
    let text = file.json.to_string();
    let (before, after) = text.split_once("\"@\"").unwrap();
    let text = [before.as_bytes(), bytes, after.as_bytes()].concat();
    Model::from_memory("test", &glb(&text, &file.binary), &LoadOptions::default()).unwrap()
}

fn strict(model: &Model) -> Value {
    serde_json::from_str(model.json()).unwrap()
}

/// The repaired form of a node between the triangle's and an empty one, and the warnings.
fn node(text: &[u8]) -> (Value, Vec<String>) {
    let mut file = File::triangle();
    file.push("nodes", json!("@"));
    file.push("nodes", json!({}));
    let model = load_with(&file, text);
    assert_eq!(corners(&model), TRIANGLE);
    (strict(&model)["nodes"][1].take(), model.warnings())
}

#[test]
fn what_is_clear_is_respelled_without_a_warning() {
    for (text, expected) in [
        (r#"{"mesh": 0.0, "children": [2e0]}"#, json!({"mesh": 0, "children": [2]})),
        (
            r#"{"mesh": "0", "name": 12, "scale": ["2.5", 1, 1]}"#,
            json!({"mesh": 0, "name": "12", "scale": [2.5, 1, 1]}),
        ),
        (
            r#"{"name": null, "children": null, "mesh": 0, "extensions": [], "matrix": null}"#,
            json!({"mesh": 0, "extensions": {}}),
        ),
        (r#"{"scale": [1, 2, 3,], "extras": {"a": [1.0,],},}"#, json!({"scale": [1, 2, 3], "extras": {"a": [1.0]}})),
        (r#"{"m\u0065sh": 0.0, "name": "\ud83d\ude00\\"}"#, json!({"mesh": 0, "name": "😀\\"})),
        (
            r#"{"extensions": {"KHR_node_visibility": {"visible": 0}}}"#,
            json!({"extensions": {"KHR_node_visibility": {"visible": false}}}),
        ),
    ] {
        assert_eq!(node(text.as_bytes()), (expected, vec![]), "{text}");
    }
}

#[test]
fn a_faulty_value_costs_itself_and_is_named() {
    for (text, expected, warning) in [
        (&b"{\"name\": \"T\xfcr\"}"[..], json!({"name": "T\u{fffd}r"}), "node 1 \"T\u{fffd}r\": name is not UTF-8"),
        // In Shift JIS, a character's second byte can be a backslash.
        (b"{\"name\": \"\x95\\x\"}", json!({"name": "\u{fffd}\\x"}), "name is not UTF-8"),
        (b"{\"name\": \"a\tb\\ud83d\"}", json!({"name": "a\tb\u{fffd}"}), "name has a character that is not escaped"),
        (br#"{"name": "C:\Users"}"#, json!({"name": "C:\\Users"}), "name has a character that is not escaped"),
        (
            br#"{"name": ["a"], "mesh": 0}"#,
            json!({"mesh": 0}),
            "node 1: name is an array, and must be a string; it is ignored",
        ),
        (
            br#"{"name": "Lid", "mesh": 1}"#,
            json!({"name": "Lid"}),
            "node 1 \"Lid\": mesh is 1, and out of range: the file has 1 meshes",
        ),
        (br#"{"mesh": 0.5}"#, json!({}), "mesh is 0.5, and must be a whole number"),
        (br#"{"mesh": -1}"#, json!({}), "mesh is -1"),
        (br#"{"children": [7, 8, 2, 2, 9]}"#, json!({"children": [2]}), "children[0] is 7"),
        (br#"{"scale": [2, 2]}"#, json!({}), "scale has 2 numbers, and needs 3"),
        (br#"{"weights": [1, "heavy", 2]}"#, json!({"weights": [1, 0, 2]}), "weights[1] is \"heavy\""),
        (br#"{"extras": {"hp": NaN}}"#, json!({"extras": {"hp": null}}), "node 1: extras.hp is NaN"),
        (b"5", json!({}), "nodes[1] is 5, and must be an object"),
    ] {
        let (repaired, warnings) = node(text);
        assert!(repaired == expected && warnings[0].contains(warning), "{repaired} {warnings:?}, not {warning}");
    }
}

#[test]
fn a_number_that_is_not_finite_gives_way_to_its_default() {
    for number in
        ["NaN", "nan", "-nan(ind)", "inf", "-Infinity", "1.#INF00", "-1.#IND", "null", "1e999", "1e39", "\"NaN\""]
    {
        let (repaired, warnings) = node(format!(r#"{{"scale": [2, {number}, 4]}}"#).as_bytes());
        assert_eq!(repaired, json!({"scale": [2, 1, 4]}));
        assert!(warnings.len() == 1 && warnings[0].contains(&format!("node 1: scale[1] is {number}")), "{warnings:?}");
    }
}

#[test]
fn the_last_of_two_keys_counts_at_every_level() {
    let (repaired, warnings) =
        node(br#"{"children": [2], "name": "a", "children": [2], "n\u0061me": "b", "name": "c"}"#);
    assert_eq!(repaired, json!({"children": [2], "name": "c"}));
    assert!(warnings.len() == 2 && warnings[0].contains("children is given more than once"), "{warnings:?}");

    let mut file = File::triangle();
    let model = load_with(file.set("nodes/0/extras", json!("@")), br#"{"ra_group": "a", "ra_group": "b"}"#);
    assert_eq!((model.nodes()[0].group(), model.nodes()[0].extras()), (Some("b"), Some(r#"{"ra_group": "b"}"#)));
    let model =
        load_with(File::triangle().set("scene", json!("@")), br#"0, "meshes": [], "nodes": [{}, {}], "scene": 0"#);
    assert_eq!((model.nodes().len(), model.facts().triangles), (1, 1));
}

#[test]
fn a_large_file_is_read_the_same_on_one_thread_and_on_several() {
    let mut file = File::triangle();
    file.set("nodes/0/name", json!("long".repeat(100_000)));
    for (mesh, triangles) in [(0, 1), (1, 0)] {
        let bytes = file.set("nodes/0/mesh", json!(mesh)).glb();
        for threads in [1, 2] {
            let model = Model::from_memory("test", &bytes, &LoadOptions { threads, ..Default::default() }).unwrap();
            assert_eq!((model.facts().triangles, model.warnings().len()), (triangles, mesh));
        }
    }
}

#[test]
fn a_colour_may_come_with_or_without_alpha() {
    let file =
        File::square(json!({"emissiveFactor": [1, 2, 3, 4], "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0]}}));
    let expected = json!({"emissiveFactor": [1, 2, 3], "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}});
    assert_eq!(strict(&file.load())["materials"][0], expected);
}

#[test]
fn utf_16_is_read_as_windows_saves_it() {
    let text = File::triangle().set("nodes/0/name", json!("Tür")).embedded();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
        let model = Model::from_memory("test", &bytes, &LoadOptions::default()).unwrap();
        assert_eq!((model.json(), model.nodes()[0].name(), model.warnings()), (text.as_str(), "Tür", vec![]));
    }
}

#[test]
fn extras_of_any_type_and_depth_are_left_alone() {
    let deep = "[{\"a\":".repeat(5000) + "1.0" + &"}]".repeat(5000);
    for list in ["nodes", "accessors", "bufferViews", "buffers", "scenes", "meshes"] {
        for extras in [&deep, "7", "\"text\""] {
            let model = load_with(File::triangle().set(&format!("{list}/0/extras"), json!("@")), extras.as_bytes());
            assert!(model.json().contains(extras) && model.warnings().is_empty() && model.facts().triangles == 1);
        }
    }
}

#[test]
fn chunks_of_other_types_are_passed_over_wherever_they_are() {
    let file = File::triangle();
    let (whole, other) = (file.glb(), b"\x04\0\0\0XYZ\0data");
    for at in [12, whole.len() - file.binary.len() - 8, whole.len()] {
        let mut bytes = [&whole[..at], other, &whole[at..]].concat();
        bytes[8..12].copy_from_slice(&((whole.len() + other.len()) as u32).to_le_bytes());
        assert_eq!(corners(&Model::from_memory("test", &bytes, &LoadOptions::default()).unwrap()), TRIANGLE);
    }
}
