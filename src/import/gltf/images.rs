//! Reads the images that materials use, and checks their headers. Pixels wait for the upload.

use super::context::Import;
use super::faults::{is_fatal, label};
use super::files::{Files, short_uri};
use super::json::{Image, Texture};
use crate::error::{Result, ensure, error};
use crate::import::model::parts::ImageSource;
use crate::import::model::storage::Bytes;
use crate::import::picture::Picture;
use crate::limits::MAX_TEXTURES;

enum State {
    Unread,
    Broken,
    Read(ImageSource),
}

pub(super) struct Images<'a> {
    import: &'a Import<'a>,
    files: &'a Files<'a>,
    states: Vec<State>,
    read: usize,
}

impl<'a> Images<'a> {
    pub(super) fn new(import: &'a Import<'a>, files: &'a Files<'a>) -> Self {
        Self { import, files, states: import.document.images.iter().map(|_| State::Unread).collect(), read: 0 }
    }

    /// The best of a texture's images that can be read.
    pub(super) fn choose(&mut self, index: usize, texture: &Texture) -> Result<Option<usize>> {
        let better = &texture.extensions;
        let sources = [better.basisu.source, better.dds.source, better.webp.source, texture.source];
        if sources.iter().all(Option::is_none) {
            self.import
                .warnings
                .add(format_args!("texture {index} has no image that Fra reads; a placeholder stands in"));
        }
        let mut sources = sources.into_iter().flatten().peekable();
        while let Some(image) = sources.next() {
            if matches!(self.states[image], State::Unread) {
                self.states[image] =
                    self.read(image, if sources.peek().is_some() { "its fallback" } else { "a placeholder" })?;
            }
            if matches!(self.states[image], State::Read(_)) {
                return Ok(Some(image));
            }
        }
        Ok(None)
    }

    fn read(&mut self, index: usize, stand_in: &str) -> Result<State> {
        let image = &self.import.document.images[index];
        let plain = label("image", index, image.name.as_deref().unwrap_or_default());
        let label = image.uri.as_ref().map_or_else(|| plain.clone(), |uri| format!("{plain}: \"{}\"", short_uri(uri)));
        let bytes = self.bytes(image).map_err(|error| error.within(&plain));
        match bytes.and_then(|bytes| self.check(&bytes).map(|()| bytes).map_err(|error| error.within(&label))) {
            Ok(bytes) => {
                self.read += 1;
                ensure!(self.read <= MAX_TEXTURES, Limit, "its images are over the limit of {MAX_TEXTURES}");
                Ok(State::Read(ImageSource { label, bytes }))
            }
            Err(error) if is_fatal(&error) => Err(error),
            Err(error) => {
                self.import.warnings.add(format_args!("{error}; {stand_in} stands in"));
                Ok(State::Broken)
            }
        }
    }

    fn bytes(&self, image: &Image) -> Result<Bytes> {
        match (image.buffer_view, &image.uri) {
            (Some(view), _) => Ok(self.import.view(view.value())?.bytes.clone()),
            (None, Some(uri)) => self.files.read(uri),
            (None, None) => Err(error!(InvalidData, "it has neither a URI nor a buffer view")),
        }
    }

    fn check(&self, bytes: &[u8]) -> Result<()> {
        self.import.budget.texels(Picture::texel_bytes(bytes)?)
    }

    pub(super) fn finish(self) -> Vec<Option<ImageSource>> {
        self.states.into_iter().map(|state| if let State::Read(image) = state { Some(image) } else { None }).collect()
    }
}
