//! Meshes: picks each primitive's material, and decodes their geometry on all threads.

use std::collections::HashMap;
use std::sync::Arc;

use super::context::Import;
use super::faults::label;
use super::geometry::Recipe;
use super::json::{self, Fault};
use super::topology;
use crate::error::{Result, error};
use crate::import::model::parts::{Choice, Geometry, MaterialSource, ModelMesh, Primitive};
use crate::import::model::storage::Text;
use crate::import::workers;
use crate::names::Wanted;

const LEFT_OUT: &str = "the primitive is left out";

/// `faults` are those of the JSON.
pub(super) fn decode(
    import: &Import,
    materials: &[MaterialSource],
    variant: Option<usize>,
    faults: &[Fault],
    progress: &dyn Fn(f32),
) -> Result<Vec<ModelMesh>> {
    let sources = &import.document.meshes;
    let name =
        |mesh: usize, part: usize| format!("{}, primitive {part}", label("mesh", mesh, sources[mesh].name.as_str()));

    let (mut jobs, mut job_of, mut chosen) = (Vec::new(), HashMap::new(), Vec::new());
    for (mesh, source) in sources.iter().enumerate() {
        for (part, primitive) in source.primitives.iter().enumerate() {
            let mut job_for = |material: Option<usize>| -> Result<_> {
                let recipe = recipe(primitive, material.map(|index| &materials[index]));
                let job = *job_of.entry(recipe).or_insert(jobs.len());
                if job == jobs.len() {
                    let reserved = import.spare(recipe.reserve(import), || name(mesh, part), LEFT_OUT)?;
                    jobs.push((reserved.map(|()| recipe), mesh, part));
                }
                Ok((job, material))
            };
            let mappings = &primitive.extensions.variants.mappings;
            let mapped = mappings.iter().map(|mapping| (mapping.variants.clone(), Some(mapping.material)));
            let choices = mapped.chain((!mappings.is_empty()).then_some((Vec::new(), primitive.material)));
            let shown = job_for(material_of(primitive, variant))?;
            chosen.push((
                shown,
                choices.map(|(variants, material)| Ok((variants, job_for(material)?))).collect::<Result<Vec<_>>>()?,
            ));
        }
    }

    let geometries = workers::Crew::new(import.threads).try_map(&jobs, progress, |&(recipe, mesh, part)| {
        let Some(recipe) = recipe else { return Ok(None) };
        let name = || name(mesh, part);
        import.spare(recipe.decode(import, &name), name, LEFT_OUT)
    })?;
    check_any_is_left(import, &geometries, faults)?;
    let geometries: Vec<_> = geometries.into_iter().map(|geometry| Arc::new(geometry.unwrap_or_default())).collect();
    let choice =
        |(variants, (job, material)): (_, (usize, _))| Choice { variants, geometry: geometries[job].clone(), material };
    let mut primitives = chosen.into_iter().map(|((job, material), choices)| Primitive {
        geometry: geometries[job].clone(),
        material,
        choices: choices.into_iter().map(choice).collect(),
    });
    let mesh = |source: &json::Mesh| ModelMesh {
        name: source.name.clone(),
        primitives: primitives.by_ref().take(source.primitives.len()).collect(),
    };
    Ok(sources.iter().map(mesh).collect())
}

/// A model that has lost all its geometry would only show an empty picture.
fn check_any_is_left(import: &Import, geometries: &[Option<Geometry>], faults: &[Fault]) -> Result<()> {
    let any_is_left = geometries.iter().flatten().any(|geometry| !geometry.indices.is_empty());
    let any_is_lost = geometries.iter().any(Option::is_none) || faults.iter().any(|it| it.noun() == Some("mesh"));
    if any_is_left || !any_is_lost {
        return Ok(());
    }
    Err(error!(InvalidData, "none of its meshes can be drawn: {}", import.warnings.first(3).join(". ")))
}

pub(crate) fn find_variant(variants: &[Text], name: &str) -> Result<usize> {
    let names = variants.iter().map(Text::as_str);
    let wanted = Wanted::new(name);
    names.clone().position(|variant| wanted.is(variant)).ok_or_else(|| {
        error!(InvalidArgument, "it has no variant \"{name:.200}\": it has {:?}", names.take(20).collect::<Vec<_>>())
    })
}

fn material_of(primitive: &json::Primitive, variant: Option<usize>) -> Option<usize> {
    let mut mappings = primitive.extensions.variants.mappings.iter();
    let mapping = variant.and_then(|variant| mappings.find(|mapping| mapping.variants.contains(&variant)));
    mapping.map(|mapping| mapping.material).or(primitive.material)
}

fn recipe<'a>(primitive: &'a json::Primitive, material: Option<&'a MaterialSource>) -> Recipe<'a> {
    Recipe {
        attributes: &primitive.attributes,
        targets: &primitive.targets,
        indices: primitive.indices,
        draco: primitive.extensions.draco.as_ref(),
        mode: primitive.mode.unwrap_or(topology::TRIANGLES),
        uv_sets: material.map_or(&[0, 1], |material| &material.uv_sets),
        normal_map_set: material.and_then(|material| material.normal_map_set),
    }
}
