//! Materials' shaders, which must still be found from where the level is saved. They follow the rules of images.

use fra::uri;

use super::lists::shaders_in;
use super::merge::Document;
use super::resources::Target;
use crate::level::json;

impl Document<'_> {
    pub fn store_shaders(&mut self, target: &Target) {
        let finder = uri::Finder::default();
        for shader in shaders_in(&mut self.root) {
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
