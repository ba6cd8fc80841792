//! Meshes: picks each primitive's material, and decodes their geometry on all threads.

use std::collections::HashMap;
use std::sync::Arc;

use super::geometry::Recipe;
use super::json::{self, Index};
use super::{Import, label, topology};
use crate::assets::model::parts::{MaterialSource, ModelMesh, Primitive};
use crate::assets::model::workers;
use crate::error::{Result, error};
use crate::names::Wanted;

pub(super) fn decode(
    import: &Import,
    materials: &[MaterialSource],
    variant: Option<&str>,
    progress: &dyn Fn(f32),
) -> Result<Vec<ModelMesh>> {
    let sources = &import.document.meshes;
    let variant = variant.map(|name| find_variant(import, name)).transpose()?;
    let name = |mesh: usize, part: usize| format!("{}, primitive {part}", label("mesh", mesh, &sources[mesh].name));

    let (mut jobs, mut job_of, mut chosen) = (Vec::new(), HashMap::new(), Vec::new());
    for (mesh, source) in sources.iter().enumerate() {
        for (part, primitive) in source.primitives.iter().enumerate() {
            let within = |error: crate::Error| error.within(name(mesh, part));
            let material = material_of(primitive, variant).map(|index| index.below("material", materials.len()));
            let material = material.transpose().map_err(within)?;
            let recipe = recipe(primitive, material.map(|index| &materials[index]));
            let job = *job_of.entry(recipe).or_insert(jobs.len());
            if job == jobs.len() {
                recipe.reserve(import).map_err(within)?;
                jobs.push((recipe, mesh, part));
            }
            chosen.push((job, material));
        }
    }

    let geometries = workers::map(import.threads, &jobs, progress, |&(recipe, mesh, part)| {
        recipe.decode(import, &|| name(mesh, part)).map(Arc::new).map_err(|error| error.within(name(mesh, part)))
    })?;
    let mut primitives =
        chosen.into_iter().map(|(job, material)| Primitive { geometry: geometries[job].clone(), material });
    let mesh = |source: &json::Mesh| ModelMesh {
        name: source.name.clone(),
        primitives: primitives.by_ref().take(source.primitives.len()).collect(),
    };
    Ok(sources.iter().map(mesh).collect())
}

fn find_variant(import: &Import, name: &str) -> Result<Index> {
    let names = import.document.extensions.variants.variants.iter().map(|variant| variant.name.as_str());
    let wanted = Wanted::new(name);
    names.clone().position(|variant| wanted.is(variant)).map(|index| Index(index as u32)).ok_or_else(|| {
        error!(InvalidArgument, "it has no variant \"{name}\": it has {:?}", names.take(20).collect::<Vec<_>>())
    })
}

fn material_of(primitive: &json::Primitive, variant: Option<Index>) -> Option<Index> {
    let mut mappings = primitive.extensions.variants.mappings.iter();
    let mapping = variant.and_then(|variant| mappings.find(|mapping| mapping.variants.contains(&variant)));
    mapping.map(|mapping| mapping.material).or(primitive.material)
}

fn recipe<'a>(primitive: &'a json::Primitive, material: Option<&MaterialSource>) -> Recipe<'a> {
    Recipe {
        attributes: &primitive.attributes,
        targets: &primitive.targets,
        indices: primitive.indices,
        draco: primitive.extensions.draco.as_ref(),
        mode: primitive.mode.map_or(topology::TRIANGLES, |mode| mode.0),
        uv_sets: material.map_or([0, 1], |material| material.uv_sets),
        normal_map_set: material.and_then(|material| material.normal_map_set),
    }
}
