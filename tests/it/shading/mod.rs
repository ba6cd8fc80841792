//! Hosts' material shaders, the rarer layers of the built-in material, decals, and data that changes.

mod decals;
mod errors;
mod examples;
mod layers;
mod shaders;
mod stages;
mod updates;

use fra::*;

use crate::support::rig::*;

/// Adds a shader, and gives it to a material.
fn shaded(rig: &Rig, source: &str, material: Material) -> Material {
    Material { shader: rig.engine.create_shader("test.glsl", source).unwrap(), ..material }
}

fn material_of(rig: &Rig, instance: InstanceId) -> MaterialId {
    rig.scene.get(instance).unwrap().material
}

fn in_both(rig: &mut Rig, mut check: impl FnMut(&mut Rig)) {
    for renderer in BOTH_RENDERERS {
        println!("{renderer:?}");
        rig.change(|settings| settings.renderer = renderer);
        check(rig);
    }
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}
