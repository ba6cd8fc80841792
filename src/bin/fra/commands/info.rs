//! `fra info`: what is in a scene.

use anyhow::Result;
use fra::Model;
use serde::Serialize;

use crate::{cli, setup, terminal};

#[derive(Serialize)]
struct Bounds {
    min: [f32; 3],
    max: [f32; 3],
}

#[derive(Serialize)]
struct Report<'a> {
    scene: &'a str,
    generator: Option<String>,
    extensions_used: Vec<String>,
    extensions_required: Vec<String>,
    triangles: u64,
    mesh_instances: usize,
    materials: usize,
    lights: usize,
    area_lights: usize,
    cameras: usize,
    animations: usize,
    skins: usize,
    bounds: Option<Bounds>,
    camera_names: Vec<&'a str>,
    animation_names: Vec<&'a str>,
    warnings: Vec<String>,
}

impl<'a> Report<'a> {
    fn of(model: &'a Model) -> Self {
        let facts = model.facts();
        Self {
            scene: model.name(),
            generator: facts.generator,
            extensions_used: facts.extensions_used,
            extensions_required: facts.extensions_required,
            triangles: facts.triangles,
            mesh_instances: facts.mesh_instances,
            materials: facts.materials,
            lights: facts.lights,
            area_lights: facts.area_lights,
            cameras: facts.cameras,
            animations: facts.animations,
            skins: facts.skins,
            bounds: facts.bounds.map(|(min, max)| Bounds { min: min.into(), max: max.into() }),
            camera_names: model.cameras().iter().map(|camera| camera.name()).collect(),
            animation_names: model.clips().iter().map(|clip| clip.name()).collect(),
            warnings: model.warnings(),
        }
    }

    fn table(&self) -> String {
        let named = |names: &[&str]| match names.iter().all(|name| name.is_empty()) {
            true => names.len().to_string(),
            false => format!("{}: {}", names.len(), names.join(", ")),
        };
        let mut rows = vec![
            ("scene", self.scene.to_owned()),
            ("generator", self.generator.clone().unwrap_or_default()),
            ("extensions", self.extensions_used.join(", ")),
            ("required", self.extensions_required.join(", ")),
            ("triangles", self.triangles.to_string()),
            ("mesh instances", self.mesh_instances.to_string()),
            ("materials", self.materials.to_string()),
            ("lights", self.lights.to_string()),
            ("area lights", self.area_lights.to_string()),
            ("cameras", named(&self.camera_names)),
            ("animations", named(&self.animation_names)),
            ("skins", self.skins.to_string()),
            (
                "bounds",
                self.bounds.as_ref().map_or_else(String::new, |Bounds { min, max }| format!("{min:?} to {max:?}")),
            ),
        ];
        rows.retain(|(_, value)| !value.is_empty());
        terminal::table(&rows)
    }
}

pub fn run(arguments: &cli::Info) -> Result<()> {
    let progress = terminal::spinner(&format!("Loading {}", arguments.scene.display()));
    let model = setup::load_model(Some(&arguments.scene))?;
    setup::check_camera(&arguments.common, &model)?;
    let report = Report::of(&model);
    drop(progress);
    terminal::print_log();
    terminal::print_result(&if arguments.json { serde_json::to_string(&report)? } else { report.table() })
}
