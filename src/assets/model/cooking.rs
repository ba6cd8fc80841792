//! Writes a model's processed meshes and textures beside it.

use std::path::PathBuf;

use super::Model;
use super::jobs::Job;
use super::processing::Processor;
use crate::assets::store::Cooked;
use crate::error::{Result, error};
use crate::import::workers::Crew;

impl Model {
    /// Writes the model's clustered meshes and compressed textures to its own path with `.cooked` added, which it
    /// returns. Uploading then takes them from there on any machine. It needs no engine. `progress` is told the share
    /// that is done, on the calling thread.
    pub fn cook(&self, progress: &dyn Fn(f32)) -> Result<PathBuf> {
        let from_memory =
            || error!(InvalidArgument, "{}: a model from memory has no place for a cooked file", self.name());
        let path = Cooked::path_beside(self.0.path.as_deref().ok_or_else(from_memory)?);
        let failed = |cause| error!(File, "cannot write {}: {cause}", path.display());
        crate::whole_file::check(&path).map_err(failed)?;
        let processor = Processor {
            crew: Crew::new(self.0.threads.uploading(false)),
            cooked: Cooked::open(&path),
            cache: None,
            collected: Some(Default::default()),
            has_blocks: true,
            compresses: true,
            warnings: &self.0.warnings,
        };
        let work = |job: &Job| match job {
            Job::Image(_, image, readings) => processor.textures(image, readings, |_| Ok(())).map(drop),
            Job::Geometry(geometry) => geometry.as_mesh(|mesh| processor.clusters(mesh).map(drop)),
        };
        processor.crew.try_map(&self.jobs(), progress, work).map_err(|error| error.within(self.name()))?;
        drop(processor.cooked);
        let mut entries = processor.collected.unwrap_or_default().into_inner();
        entries.sort_unstable_by_key(|(key, _)| *key);
        entries.dedup_by_key(|(key, _)| *key);
        Cooked::write(&path, &entries).map_err(failed)?;
        progress(1.0);
        Ok(path)
    }
}
