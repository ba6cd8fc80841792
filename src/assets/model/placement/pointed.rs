//! The materials, lights and cameras of a placement whose clips animate them.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Placement, Pointed};
use crate::assets::model::uploaded::Made;
use crate::error::Result;
use crate::import::model::parts::{ModelCamera, ModelLight};
use crate::import::model::pointer::{Pointer, is_set};

fn material_of((_, pointer): &(usize, Pointer)) -> Option<usize> {
    if let Pointer::Material(index, _) = pointer { Some(*index) } else { None }
}

impl Placement {
    /// As clips have left them, but where the model has them at rest.
    pub(crate) fn unplaced_lights(&self) -> &[ModelLight] {
        if self.pointed.is_own { &self.pointed.lights } else { self.model().lights() }
    }

    pub(crate) fn unplaced_cameras(&self) -> &[ModelCamera] {
        if self.pointed.is_own { &self.pointed.cameras } else { self.model().cameras() }
    }

    /// Copies what clips change, so that other placements of the model keep theirs.
    pub(super) fn own_pointed(&mut self) -> Result<()> {
        if self.pointed.is_own || self.model().0.pointers.is_empty() {
            return Ok(());
        }
        let model = self.model().clone();
        let glows: HashMap<_, _> =
            model.0.pointers.iter().filter_map(material_of).map(|it| (it, model.0.materials[it].glow)).collect();
        if !glows.is_empty() {
            let (mut uploaded, made) = (self.assets.0.copy(), Made::new(self.assets.0.engine()));
            // The host may have destroyed one.
            for (_, id) in uploaded
                .materials
                .iter_mut()
                .enumerate()
                .filter(|(index, id)| glows.contains_key(index) && made.engine.material(**id).is_ok())
            {
                *id = made.copy_of(*id)?;
            }
            uploaded.made.push(Arc::new(made));
            self.use_assets(uploaded);
        }
        self.pointed = Pointed { is_own: true, lights: model.lights().into(), cameras: model.cameras().into(), glows };
        Ok(())
    }

    /// Applies the latest pose. Nodes follow at the next flush.
    pub(super) fn pose_pointed(&mut self) {
        if !self.pointed.is_own {
            return;
        }
        let (model, Self { player, pointed, tree, assets, .. }) = (self.model().clone(), self);
        let engine = assets.0.engine();
        for group in model.0.pointers.chunk_by(|a, b| material_of(a) == material_of(b)) {
            let (id, mut material) = (material_of(&group[0]).map(|index| assets.materials()[index]), None);
            for (numbers, pointer) in
                group.iter().filter_map(|(place, it)| Some((player.numbers(&model.0.rig, *place)?, it)))
            {
                match pointer {
                    Pointer::Visible(node) => tree.set_visible(model.nodes()[*node].rank, is_set(numbers)),
                    Pointer::Lights(lights, value) => {
                        lights.iter().for_each(|it| value.set(&mut pointed.lights[*it].light, numbers))
                    }
                    Pointer::Cameras(cameras, value) => {
                        cameras.iter().for_each(|it| *value.of(&mut pointed.cameras[*it].camera) = numbers[0])
                    }
                    Pointer::Material(index, value) => {
                        material = material.or_else(|| engine.material(id?).ok());
                        material
                            .as_mut()
                            .zip(pointed.glows.get_mut(index))
                            .into_iter()
                            .for_each(|(it, glow)| value.set(it, glow, numbers));
                    }
                }
            }
            // A value that overflows is refused, and the last good one stays. The next frame reports a lost device.
            _ = id.zip(material).map(|(id, material)| engine.update_material(id, &material));
        }
        for (own, rest) in
            pointed.cameras.iter_mut().zip(model.cameras()).filter(|(own, _)| own.camera.checked().is_err())
        {
            own.camera = rest.camera;
        }
    }
}
