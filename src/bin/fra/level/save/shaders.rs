//! Materials' shaders, which must still be found from where the level is saved. They follow the rules of images.

use std::collections::HashMap;

use fra::uri;
use serde_json::Value;

use super::lists::MATERIALS;
use super::merge::{Data, Document};
use super::resources::Target;
use crate::level::source::Stored;
use crate::level::{Source, json};

fn stated(root: &mut Value) -> impl Iterator<Item = &mut Value> {
    json::items_mut(root, MATERIALS).iter_mut().filter_map(|it| json::find_mut(it, &["extras", "fra_shader"]))
}

/// Those of a file, by their URIs in `root`. An added file's are made absolute, so that they differ from the scene's, and
/// get their text, which an autosave may come to need.
pub fn of<'a>(root: &mut Value, source: &'a Source, is_added: bool) -> HashMap<String, Data<'a>> {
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
    stated(root).filter_map(note).collect()
}

impl Document<'_> {
    pub fn store_shaders(&mut self, target: &Target) {
        let finder = uri::Finder::default();
        for shader in stated(&mut self.root) {
            let Some(data) = shader["uri"].as_str().and_then(|written| self.shaders.get(written)) else { continue };
            if let Some(uri) = target.uri_of(data).filter(|uri| finder.locate(uri, target.folder).is_ok()) {
                shader["uri"] = uri.into();
                data.is_added.then(|| json::remove(shader, &["source"]));
                continue;
            }
            // Its file may have been reloaded since.
            let newest = data
                .stored
                .uri
                .as_ref()
                .zip(data.source.folder())
                .and_then(|(uri, folder)| finder.locate(uri, folder).ok());
            let text = newest.and_then(|file| uri::read_shader(&file).ok());
            shader["source"] =
                text.unwrap_or_else(|| String::from_utf8_lossy(data.bytes.unwrap_or_default()).into()).into();
            json::remove(shader, &["uri"]);
        }
    }
}
