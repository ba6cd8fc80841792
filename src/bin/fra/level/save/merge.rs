//! One glTF document out of the level's files: each added file's lists follow the scene's.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::Result;
use fra::uri;
use serde_json::{Map, Value};

use super::lists::{self, CREDITED, CREDITS, LISTS, MATERIALS, is_understood};
use crate::level::source::{AUTOSAVE_KEY, Stored};
use crate::level::{Source, json};

const DECLARATIONS: [&str; 2] = ["extensionsUsed", "extensionsRequired"];

/// The bytes of a buffer or an image, and where they came from.
pub struct Data<'a> {
    /// None for a missing image, one in a buffer view, and a meshopt fallback.
    pub bytes: Option<&'a [u8]>,
    pub stored: Stored,
    pub source: &'a Source,
    pub is_added: bool,
}

/// Which items of each of [`LISTS`] an added file brought.
pub struct Added {
    pub ranges: [Range<usize>; LISTS.len()],
    pub is_built_in: bool,
}

pub struct Document<'a> {
    pub root: Value,
    pub buffers: Vec<Data<'a>>,
    pub images: Vec<Data<'a>>,
    /// By the URI that the document has for each.
    pub shaders: HashMap<String, Data<'a>>,
    /// Whether the scene has an extension that may point at anything of its own, by indices that then have to hold.
    pub is_opaque: bool,
    /// For each of the scene's items in each of [`LISTS`], whether it stays although nothing points at it.
    pub pinned: [Vec<bool>; LISTS.len()],
    pub added: Vec<Added>,
    /// What could not be kept, in words.
    pub losses: Vec<String>,
}

/// What is left of a file once its lists are merged: all that points at nodes, still by its own numbers.
pub struct Merged {
    pub nodes: Vec<Value>,
    pub skins: Vec<Value>,
    pub animations: Vec<Value>,
    pub first_material: usize,
    pub first_mesh: usize,
    /// Its entry among the credits, and the extensions of its asset: both go to its top node.
    pub credit: Option<(usize, Value)>,
}

impl Merged {
    fn take(root: &mut Value) -> Self {
        let [nodes, skins, animations] = ["nodes", "skins", "animations"].map(|key| json::take_items(root, &[key]));
        Self { nodes, skins, animations, first_material: 0, first_mesh: 0, credit: None }
    }
}

impl<'a> Document<'a> {
    pub fn new(scene: &'a Source) -> Result<(Self, Merged)> {
        let mut root = parse(scene)?;
        let is_opaque = !unknown_extensions(&mut root, |_| true).is_empty();
        let pinned =
            LISTS.each_ref().map(|list| list.in_use(&mut root).iter().map(|used| is_opaque || !used).collect());
        let (merged, (buffers, images, shaders, added, losses)) = (Merged::take(&mut root), Default::default());
        let mut document = Self { root, buffers, images, shaders, is_opaque, pinned, added, losses };
        document.add_data(scene, false);
        document.shaders = shaders_of(&mut document.root, scene, false);
        Ok((document, merged))
    }

    pub fn append(&mut self, source: &'a Source) -> Result<Merged> {
        let (mut added, name) = (parse(source)?, source.name());
        let unknown = unknown_extensions(&mut added, is_understood);
        if !unknown.is_empty() {
            self.losses.push(format!("{name} loses {:.300}, which Fra does not know", unknown.join(", ")));
        }
        let elsewhere = source.model.nodes().iter().filter(|node| !node.in_scene()).count();
        if elsewhere > 0 {
            self.losses.push(format!("{name} loses the nodes that are not in its default scene: {elsewhere}"));
        }
        json::remove(&mut added, &["extras", "fra_look"]);
        let credit = credit(&mut added, source);
        self.shaders.extend(shaders_of(&mut added, source, true));

        let starts = LISTS.each_ref().map(|list| list.items(&self.root).len());
        for (list, start) in LISTS.iter().zip(starts) {
            let count = list.items(&added).len();
            // An index that the loader has no use for can be out of range, and must not come to mean something.
            list.renumber(&mut added, |index| if index < count { index + start } else { u32::MAX as usize });
        }
        let mut merged = Merged::take(&mut added);
        for (list, start) in LISTS.iter().zip(starts) {
            if list.path == MATERIALS {
                merged.first_material = start;
            } else if list.path == ["meshes"] {
                merged.first_mesh = start;
            } else if list.path == CREDITS {
                merged.credit = credit.map(|credit| (start + credit, added["asset"]["extensions"].clone()));
            }
            for item in json::take_items(&mut added, list.path) {
                json::push(&mut self.root, list.path, item);
            }
        }
        // The old XMP extension names its vocabularies once for all packets.
        let context = ["extensions", "KHR_xmp", "@context"];
        if let Some(Value::Object(terms)) = json::remove(&mut added, &context) {
            for (term, meaning) in terms {
                let known = json::entry(&mut self.root, &[&context[..], &[&term]].concat());
                *known = if known.is_null() { meaning } else { known.take() };
            }
        }
        for list in DECLARATIONS {
            let names = json::items(&added[list]).iter().filter_map(Value::as_str);
            names.filter(|name| is_understood(name)).for_each(|name| json::declare(&mut self.root, list, name));
        }
        let ranges = std::array::from_fn(|list| starts[list]..LISTS[list].items(&self.root).len());
        self.added.push(Added { ranges, is_built_in: source.file.is_none() });
        self.add_data(source, true);
        Ok(merged)
    }

    fn add_data(&mut self, source: &'a Source, is_added: bool) {
        let data = |bytes, stored: &Stored| Data { bytes, stored: stored.clone(), source, is_added };
        let buffers = source.model.buffers().zip(&source.storage.buffers);
        self.buffers.extend(buffers.map(|(bytes, stored)| data(Some(bytes).filter(|it| !it.is_empty()), stored)));
        let written = json::items(&self.root["images"])[self.images.len()..].iter().zip(&source.storage.images);
        self.images.extend(written.enumerate().map(|(index, (image, stored))| {
            data(source.image(index).filter(|_| image["bufferView"].is_null()), stored)
        }));
        self.losses.extend(source.storage.losses.iter().cloned());
    }

    /// Declares no more the extensions that are in `before`, and no longer in the document.
    pub fn withdraw_extensions(&mut self, before: &BTreeSet<String>) {
        let now = lists::extensions(&mut self.root, |_| true);
        let is_gone = |name: &Value| name.as_str().is_some_and(|name| before.contains(name) && !now.contains(name));
        for list in DECLARATIONS {
            if json::items(&self.root[list]).iter().any(is_gone) {
                let names = json::take_items(&mut self.root, &[list]);
                json::set_items(&mut self.root, &[list], names.into_iter().filter(|name| !is_gone(name)).collect());
            }
        }
    }
}

fn parse(source: &Source) -> Result<Value> {
    let mut root = source.parse()?;
    json::remove(&mut root, &[AUTOSAVE_KEY]);
    Ok(root)
}

/// Those that a file has or declares. Those that are not `kept` are removed.
fn unknown_extensions(root: &mut Value, kept: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names = lists::extensions(root, kept);
    names.extend(json::items(&root["extensionsUsed"]).iter().filter_map(Value::as_str).map(str::to_owned));
    names.into_iter().filter(|name| !is_understood(name)).collect()
}

/// Lists what a file says of itself among its own credits, if it says anything, and has each of its meshes point
/// there. So the credit lasts as long as any of them does.
fn credit(root: &mut Value, source: &Source) -> Option<usize> {
    let mut asset = root["asset"].clone();
    json::remove(&mut asset, CREDITED);
    let scene = source.model.scene().map_or(&Value::Null, |scene| &root["scenes"][scene]);
    let facts = [
        ("copyright", &asset["copyright"]),
        ("extras", &asset["extras"]),
        ("extensions", &asset["extensions"]),
        ("file_extras", &root["extras"]),
        ("scene_extras", &scene["extras"]),
    ];
    let is_said = |value: &Value| !value.is_null() && value.as_object().is_none_or(|fields| !fields.is_empty());
    let said = facts.into_iter().filter(|(_, value)| is_said(value)).map(|(key, value)| (key.into(), value.clone()));
    let credit: Map<_, _> = std::iter::once(("file".to_owned(), source.name().into())).chain(said).collect();
    let index = (credit.len() > 1).then(|| json::push(root, CREDITS, credit.into()))?;
    json::items_mut(root, &["meshes"]).iter_mut().for_each(|mesh| _ = json::push(mesh, CREDITED, index.into()));
    Some(index)
}

/// The shaders of a file, by their URIs in `root`. An added file's are made absolute, so that they differ from the scene's, and
/// get their text, which an autosave may come to need.
fn shaders_of<'a>(root: &mut Value, source: &'a Source, is_added: bool) -> HashMap<String, Data<'a>> {
    let (loaded, finder): (HashMap<_, _>, _) = (uri::loaded_shaders(&source.model).collect(), uri::Finder::default());
    let note = |shader: &mut Value| {
        let (written, text) = loaded.get_key_value(shader["uri"].as_str()?)?;
        if is_added {
            let folder = source.folder()?;
            let file = finder.locate(written, folder).unwrap_or_else(|_| folder.join(written));
            (shader["uri"], shader["source"]) = (file.to_string_lossy().into(), (*text).into());
        }
        let stored = Stored { uri: Some(written.to_string()), has_gaps: false };
        Some((shader["uri"].as_str()?.to_owned(), Data { bytes: Some(text.as_bytes()), stored, source, is_added }))
    };
    lists::shaders_in(root).filter_map(note).collect()
}
