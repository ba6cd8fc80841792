//! Saving: the scene's own JSON, with the added files appended and only the edited fields rewritten.

mod components;
mod lists;
mod merge;
mod nodes;
mod resources;
mod shaders;
mod trim;

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fra::{LoadOptions, Model};

use super::disk::OnDisk;
use super::{Level, Opening, Source, load_options};
use crate::paths::resolved;
use crate::{output, terminal};
pub(super) use merge::{Data, Document};
pub(super) use resources::Target;

/// What the loader's messages call the new file.
const READ_BACK: &str = "it would not open again";

impl Level {
    /// Writes a .gltf or a .glb, by the path's extension, and says what it could not keep as it was. On failure,
    /// nothing has changed.
    pub fn save(&mut self, path: &Path) -> Result<Vec<String>> {
        let named = || format!("cannot save {}", path.display());
        let file = resolved(path).with_context(named)?;
        let target = Target::of(&file).context("its name must end in .gltf or .glb").with_context(named)?;
        let (bytes, mut losses) = self.encode(&target).with_context(named)?;
        let model = read_back(&bytes, target.folder).with_context(named)?;
        losses.extend(self.compare_with(&model).with_context(named)?);
        let mut saved = Source::new(model, Some(&file), Opening::of(None)).with_context(named)?;
        output::write(&file, |writer| writer.write_all(&bytes))?;
        saved.opening = Opening::of(Some(&file));
        self.on_disk = OnDisk::of(&saved, Some(saved.fingerprint()));
        self.path = Some(file);
        self.mark_saved();
        Ok(losses)
    }

    /// The loader forgives faults at the cost of the parts that have them, so opening is not enough. Refuses a file
    /// that draws less than the level, and gives a warning that is new.
    fn compare_with(&self, saved: &Model) -> Result<Option<String>> {
        let mut sizes = HashMap::<_, usize>::new();
        let mut drawn = |part: Option<usize>, model: &Model, node: &fra::Node| {
            let corners = |mesh: usize| model.meshes()[mesh].primitives().iter().map(|it| it.indices().len()).sum();
            node.mesh()
                .map_or(0, |mesh| *sizes.entry((part, mesh)).or_insert_with(|| corners(mesh)) * node.copies().len())
        };
        let origins = self.ids().filter_map(|id| self.links[id].origin);
        let models = origins.map(|origin| (origin, &self.parts[origin.part].source.model));
        let wanted: usize =
            models.map(|(origin, model)| drawn(Some(origin.part), model, &model.nodes()[origin.index])).sum();
        let found: usize =
            saved.nodes().iter().filter(|node| node.in_scene()).map(|node| drawn(None, saved, node)).sum();
        let warning = saved.warnings().first().map(|text| text.trim_start_matches(READ_BACK).to_owned());
        ensure!(found >= wanted, "it would open without some of its meshes{}", warning.unwrap_or_default());
        let were_clean = self.parts.iter().all(|part| part.source.model.warnings().is_empty());
        Ok(warning.filter(|_| were_clean).map(|warning| format!("it will open with a warning{warning}")))
    }

    /// All of the level but where its buffers and images go. Other files are named from `folder`, or by their whole paths.
    pub(super) fn document(&self, folder: Option<&Path>) -> Result<Document<'_>> {
        let mut in_use = vec![false; self.parts.len()];
        self.ids().filter_map(|id| self.links[id].origin).for_each(|origin| in_use[origin.part] = true);
        let materials = self.ids().flat_map(|id| &self.nodes[id].materials);
        materials.flat_map(|it| self.surface(*it).slots.values().flatten()).for_each(|part| in_use[*part] = true);
        let (mut document, scene) = Document::new(&self.parts[0].source)?;
        let mut parts = vec![Some(scene)];
        for (part, in_use) in self.parts.iter().zip(in_use).skip(1) {
            parts.push(in_use.then(|| document.append(&part.source)).transpose()?);
        }
        let extensions = lists::extensions(&mut document.root, |_| true);
        nodes::write(self, &mut document.root, parts, document.is_opaque, folder);
        components::write_look(self, &mut document.root, folder);
        document.trim();
        document.withdraw_extensions(&extensions);
        Ok(document)
    }

    fn encode(&self, target: &Target) -> Result<(Vec<u8>, Vec<String>)> {
        let mut document = self.document(Some(target.folder))?;
        document.store_shaders(target);
        let binary = document.store(target);
        let bytes = if target.is_glb {
            let text = serde_json::to_vec(&document.root)?;
            ensure!(text.len() + binary.len() < (u32::MAX - 64) as usize, "a .glb holds at most 4 GiB");
            crate::gltf_writer::pack_glb(&text, &binary)
        } else {
            let mut text = serde_json::to_vec_pretty(&document.root)?;
            text.push(b'\n');
            text
        };
        let mut said = HashSet::new();
        document.losses.retain(|loss| said.insert(loss.clone()));
        Ok((bytes, document.losses))
    }
}

/// Loads what is about to be saved, as the next opening will.
fn read_back(bytes: &[u8], folder: &Path) -> Result<Model> {
    let options = LoadOptions { folder: Some(folder), ..load_options() };
    Ok(terminal::without_log_of(READ_BACK, || Model::from_memory(READ_BACK, bytes, &options))?)
}
