//! Saving: the scene's own JSON, with the added files appended and only the edited fields rewritten.

mod merge;
mod nodes;
mod resources;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Level;
use crate::paths::resolved;
use resources::Resources;

impl Level {
    /// Writes a .gltf or a .glb, by the path's extension. On failure, nothing has changed.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let named = || format!("cannot save {}", path.display());
        let file = resolved(path).with_context(named)?;
        let bytes = self.encode(&file).with_context(named)?;
        crate::output::write(&file, |writer| writer.write_all(&bytes))?;
        self.path = Some(file);
        self.mark_saved();
        Ok(())
    }

    fn encode(&self, file: &Path) -> Result<Vec<u8>> {
        let is_glb = is_glb(file).context("its name must end in .gltf or .glb")?;
        let mut resources = Resources::new(file.with_file_name(""), is_glb);

        let mut in_use = vec![false; self.parts.len()];
        self.ids().filter_map(|id| self.links[id].origin).for_each(|origin| in_use[origin.part] = true);
        let mut root = self.parts[0].source.parse()?;
        resources.gather(&mut root, &self.parts[0].source, true);
        let mut parts = vec![Some(merge::Merged::scene(&mut root))];
        for (part, in_use) in self.parts.iter().zip(in_use).skip(1) {
            parts.push(match in_use {
                false => None,
                true => {
                    let mut json = part.source.parse()?;
                    resources.gather(&mut json, &part.source, false);
                    Some(merge::append(&mut root, json))
                }
            });
        }
        let binary = resources.finish(&mut root);
        nodes::write(self, &mut root, parts)?;

        if is_glb {
            let text = serde_json::to_vec(&root)?;
            ensure!(text.len() + binary.len() < (u32::MAX - 64) as usize, "a .glb holds at most 4 GiB");
            return Ok(crate::gltf_writer::pack_glb(&text, &binary));
        }
        let mut text = serde_json::to_vec_pretty(&root)?;
        text.push(b'\n');
        Ok(text)
    }
}

/// Whether a name ends in .glb and not in .gltf, in any letter case. None for any other name.
pub fn is_glb(path: &Path) -> Option<bool> {
    let extension = path.extension()?.to_ascii_lowercase();
    (extension == "glb" || extension == "gltf").then(|| extension == "glb")
}
