//! How a model is loaded.

use std::io;
use std::path::Path;

use crate::limits::DEFAULT_MODEL_BYTES;

/// Gives the bytes of a file that a model refers to. The path is relative to the model, with its
/// escapes decoded and `/` between its parts.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

/// How to load a model. Callbacks run on the calling thread.
#[derive(Clone, Copy)]
pub struct LoadOptions<'a> {
    /// The scene to show. By default it is the file's own choice, or else its first.
    pub scene: Option<usize>,
    /// The name of the `KHR_materials_variants` variant to show.
    pub variant: Option<&'a str>,
    /// Where referenced files are: by default the model's own folder, and nowhere for one in memory.
    pub folder: Option<&'a Path>,
    /// Whether references may lead to regular files outside the folder's tree. False by default.
    pub allow_outside_files: bool,
    /// Whether the shaders that its materials name are left out. False by default.
    pub ignore_shaders: bool,
    /// Supplies referenced files in place of the file system.
    pub read_file: Option<ReadFile<'a>>,
    /// Is told the share of the load that is done, from 0 to 1.
    pub progress: Option<&'a dyn Fn(f32)>,
    /// The most threads that load and upload the model, the calling one included. With 0, the
    /// default, there is one for each core, and loading leaves one core free. None outlives
    /// the call that started it.
    pub threads: usize,
    /// The most bytes that the files and all that is decoded from them may come to. 16 GiB by default.
    pub max_bytes: u64,
}

impl Default for LoadOptions<'_> {
    fn default() -> Self {
        Self {
            scene: None,
            variant: None,
            folder: None,
            allow_outside_files: false,
            ignore_shaders: false,
            read_file: None,
            progress: None,
            threads: 0,
            max_bytes: DEFAULT_MODEL_BYTES,
        }
    }
}
