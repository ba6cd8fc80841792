//! Imports glTF 2.0. Nothing in a file is trusted: every index, size and number is checked here, so
//! that the model it becomes can be used without checks. A fault in one part costs that part, with a warning.

mod accessor;
mod animations;
mod budget;
mod buffers;
mod cameras;
mod container;
mod context;
mod draco;
mod faults;
mod files;
mod geometry;
mod hierarchy;
mod images;
mod json;
mod lights;
mod look;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod pointers;
mod shading;
mod tangents;
mod textures;
mod topology;

use std::path::Path;

use self::budget::Budget;
use self::container::Container;
use self::context::Import;
use self::files::Files;
pub(crate) use self::files::read_regular_file;
pub use self::files::{Finder, is_data};
use self::images::Images;
use self::json::{Document, Json};
pub(crate) use self::meshes::find_variant;
use self::pointers::Targets;
use self::shading::Shaders;
use super::model::ModelData;
use super::model::options::LoadOptions;
use super::model::storage::{Bytes, Text};
use super::model::warnings::Warnings;
use super::workers;
use crate::error::{Result, ensure};
use crate::limits::MAX_FILE_BYTES;

/// Those that Fra supports, besides the ones in which a material's parameters lie.
const EXTENSIONS: [&str; 23] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
    // These change nothing that is drawn: they are for a host's physics, or describe the file.
    "KHR_implicit_shapes",
    "KHR_physics_rigid_bodies",
    "OMI_physics_body",
    "OMI_physics_shape",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "FB_ngon_encoding",
];

pub(crate) fn import_file(path: &Path, options: &LoadOptions) -> Result<ModelData> {
    let name = path.display().to_string();
    let options = LoadOptions { folder: options.folder.or(path.parent()), ..*options };
    read_regular_file(path, MAX_FILE_BYTES.min(options.max_bytes))
        .and_then(|file| import(&name, file.into(), &options))
        .map(|model| ModelData { path: std::path::absolute(path).ok(), ..model })
        .map_err(|error| error.within(&name))
}

pub(crate) fn import_memory(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<ModelData> {
    files::check_size(bytes.len() as u64, MAX_FILE_BYTES.min(options.max_bytes))
        .and_then(|()| import(name, bytes.to_vec().into(), options))
        .map_err(|error| error.within(name))
}

fn import(name: &str, file: Bytes, options: &LoadOptions) -> Result<ModelData> {
    let progress = options.progress.unwrap_or(&|_| ());
    let (budget, warnings) = (Budget::new(options.max_bytes), Warnings::new(name));
    let threads = workers::Threads::new(options.threads);
    progress(0.0);
    budget.read(file.len())?;
    let container = Container::open(&file)?;
    let Json { text: json, mut document, faults } = json::read(&container.json, threads.reading)?;
    check_extensions(&document, &warnings)?;
    faults.iter().for_each(|fault| warnings.add(fault.describe(|noun, index| document.name_of(noun, index))));
    let scene = hierarchy::choose_scene(&document, options.scene)?;
    let layout = hierarchy::Layout::new(&document, scene, &warnings)?;
    progress(0.1);

    let files = Files::new(options, &budget);
    let buffers = buffers::load(&document, container.binary.as_ref(), &files, &warnings)?;
    let views = buffers::views(&document, &buffers, &budget, threads.reading)?;
    progress(0.25);

    let node_sources = std::mem::take(&mut document.nodes);
    let import = Import { document: &document, views, budget: &budget, warnings: &warnings, threads: threads.reading };
    let mut images = Images::new(&import, &files);
    let mut shaders = Shaders::new(&import, &files);
    let wanted_shaders = (!options.ignore_shaders).then_some(&mut shaders);
    let variants: Vec<_> =
        document.extensions.variants.variants.iter().map(|variant| Text::new(variant.name.as_str())).collect();
    let variant = options.variant.map(|name| find_variant(&variants, name)).transpose()?;
    let materials = materials::convert(&import, &mut images, wanted_shaders, &|share| progress(0.25 + share * 0.15))?;
    let meshes = meshes::decode(&import, &materials, variant, &faults, &|share| progress(0.4 + share * 0.5))?;
    let skins = animations::skins(&import)?;
    let (mut tree, carried) = nodes::convert(&import, node_sources, layout, &meshes, &skins)?;
    let rest = nodes::finite_rest_matrices(&mut tree, &warnings);
    let cameras = cameras::convert(&import, &tree, &rest, &carried.cameras)?;
    let lights = lights::convert(&import, &tree, &rest, &carried.lights)?;
    let (clips, rig, pointers) = animations::clips(&import, &Targets::new(&tree, &materials, &lights, &cameras))?;
    let look = look::read(&import, &json, &files)?;
    let (images, shaders) = (images.finish(), shaders.sources);
    progress(1.0);

    Ok(ModelData {
        name: Text::new(name),
        path: None,
        json,
        is_repaired: !faults.is_empty(),
        buffers,
        generator: document.asset.generator.as_deref().map(Text::new),
        extensions_used: document.extensions_used,
        extensions_required: document.extensions_required,
        scene,
        tree,
        meshes,
        materials,
        shaders,
        variants,
        variant,
        images,
        cameras,
        lights,
        look,
        skins,
        clips,
        rig,
        pointers,
        threads,
        warnings,
    })
}

fn check_extensions(document: &Document, warnings: &Warnings) -> Result<()> {
    fn unknown(names: &[Text]) -> impl Iterator<Item = &str> {
        names.iter().map(Text::as_str).filter(|name| !EXTENSIONS.contains(name) && !materials::reads_extension(name))
    }
    let required = unknown(&document.extensions_required).take(10).collect::<Vec<_>>();
    ensure!(required.is_empty(), Unsupported, "it requires {}, which Fra does not support", required.join(", "));
    for name in unknown(&document.extensions_used) {
        warnings.add(format_args!("the optional extension {name} is not supported, and is ignored"));
    }
    Ok(())
}
