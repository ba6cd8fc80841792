//! The retained list of instances.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use glam::Mat4;
use parking_lot::{Mutex, MutexGuard};

use super::instance::{Instance, Mobility};
use super::instances::{Instances, Values};
use crate::check;
use crate::error::{Result, ensure};
use crate::id::{Id, InstanceId, MaterialId, MeshId};
use crate::limits::{MAX_INSTANCES, MAX_JOINTS, MAX_MORPH_TARGETS};

/// Something that an instance's mesh and material belong to, and that must outlive the instance.
pub(crate) type KeepAlive = Arc<dyn Any + Send + Sync>;

/// A flat list of instances. It needs no engine, and any number of renderers can show it.
///
/// Clones refer to the same scene, and any thread may call it.
#[derive(Clone, Default)]
pub struct Scene(Arc<Mutex<SceneData>>);

/// The joint matrices and morph weights of an instance. An empty list leaves the mesh at rest.
#[derive(Clone, Default)]
pub(crate) struct Deformation {
    pub joints: Vec<[f32; 16]>,
    pub weights: Vec<f32>,
}

#[derive(Default)]
pub(crate) struct SceneData {
    pub instances: Instances,
    /// By slot.
    pub deformations: HashMap<u32, Deformation>,
    keep_alive: Vec<Option<KeepAlive>>,
}

pub(crate) fn check_joints(matrices: &[[f32; 16]]) -> Result<()> {
    ensure!(matrices.len() <= MAX_JOINTS, Limit, "a skin has at most {MAX_JOINTS} joints");
    check::finite("matrices", matrices.as_flattened())
}

impl SceneData {
    pub(crate) fn add(&mut self, instance: &Instance, keep_alive: Option<KeepAlive>) -> Result<InstanceId> {
        instance.check()?;
        self.check_room(1)?;
        let id = self.instances.insert(instance)?;
        self.keep_alive.resize(self.instances.slot_count(), None);
        self.keep_alive[id.slot() as usize] = keep_alive;
        Ok(id)
    }

    pub(crate) fn check_room(&self, count: usize) -> Result<()> {
        let room = MAX_INSTANCES - self.instances.len();
        ensure!(count <= room, Limit, "a scene holds at most {MAX_INSTANCES} instances");
        Ok(())
    }

    fn check_all(&self, ids: &[InstanceId]) -> Result<()> {
        let Some(index) = self.instances.first_missing(ids) else { return Ok(()) };
        self.instances.check(ids[index]).map_err(|error| error.within(format_args!("ids[{index}]")))
    }

    pub(crate) fn remove(&mut self, id: InstanceId) -> Result<()> {
        self.instances.remove(id)?;
        self.deformations.remove(&id.slot());
        self.keep_alive[id.slot() as usize] = None;
        Ok(())
    }

    /// Skins an instance, unless it is gone. With `may_swap`, the matrices may be exchanged for any others, which saves a copy.
    pub(crate) fn hand_joints(&mut self, id: InstanceId, matrices: &mut Vec<[f32; 16]>, may_swap: bool) {
        let own = self.deformations.get_mut(&id.slot()).filter(|it| may_swap && it.joints.len() == matrices.len());
        match own.filter(|it| self.instances.contains(id) && it.joints != *matrices) {
            Some(own) => {
                std::mem::swap(&mut own.joints, matrices);
                self.instances.touch(id);
            }
            None => _ = self.deform(id, matrices, |deformation| &mut deformation.joints),
        }
    }

    fn deform<T: Copy + PartialEq>(
        &mut self,
        id: InstanceId,
        values: &[T],
        list: impl FnOnce(&mut Deformation) -> &mut Vec<T>,
    ) -> Result<()> {
        self.instances.check(id)?;
        let list = list(self.deformations.entry(id.slot()).or_default());
        if list != values {
            list.clear();
            list.extend_from_slice(values);
            self.instances.touch(id);
        }
        Ok(())
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, SceneData> {
        self.0.lock()
    }

    pub(crate) fn is(&self, other: &Scene) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.lock().instances.len()
    }

    /// Whether there are no instances.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds an instance. Whether its mesh and material are alive is checked when the scene is uploaded.
    pub fn add(&self, instance: &Instance) -> Result<InstanceId> {
        self.lock().add(instance, None)
    }

    /// Adds all of the instances, or none.
    pub fn add_many(&self, instances: &[Instance]) -> Result<Vec<InstanceId>> {
        let mut data = self.lock();
        data.check_room(instances.len())?;
        for (index, instance) in instances.iter().enumerate() {
            instance.check().map_err(|error| error.within(format_args!("instances[{index}]")))?;
        }
        instances.iter().map(|instance| data.add(instance, None)).collect()
    }

    /// Removes an instance.
    pub fn remove(&self, id: InstanceId) -> Result<()> {
        self.lock().remove(id)
    }

    /// Removes all of the instances, or none. An id may be listed more than once.
    pub fn remove_many(&self, ids: &[InstanceId]) -> Result<()> {
        let mut data = self.lock();
        data.check_all(ids)?;
        ids.iter().try_for_each(|id| if data.instances.contains(*id) { data.remove(*id) } else { Ok(()) })
    }

    /// Removes every instance.
    pub fn clear(&self) {
        let mut data = self.lock();
        for id in data.instances.ids() {
            data.remove(id).expect("the id was just listed");
        }
    }

    /// Whether the id names an instance of this scene.
    pub fn contains(&self, id: InstanceId) -> bool {
        self.lock().instances.contains(id)
    }

    /// The ids of all instances.
    pub fn ids(&self) -> Vec<InstanceId> {
        self.lock().instances.ids()
    }

    /// A copy of an instance.
    pub fn get(&self, id: InstanceId) -> Result<Instance> {
        self.lock().instances.get(id)
    }

    /// Replaces every field of an instance.
    pub fn update(&self, id: InstanceId, instance: &Instance) -> Result<()> {
        instance.check()?;
        self.lock().instances.edit(id, |current| *current = *instance)
    }

    /// Moves one instance.
    pub fn set_transform(&self, id: InstanceId, transform: Mat4) -> Result<()> {
        let transform = transform.to_cols_array();
        check::finite("transform", &transform)?;
        let instances = &mut self.lock().instances;
        instances.check(id).map(|()| instances.move_all(&[id], &[transform]))
    }

    /// Moves all of the instances, or none. There is one column-major matrix for each id.
    pub fn set_transforms(&self, ids: &[InstanceId], transforms: &[[f32; 16]]) -> Result<()> {
        let (id_count, count) = (ids.len(), transforms.len());
        ensure!(id_count == count, InvalidArgument, "there are {id_count} ids and {count} transforms");
        check::finite("transforms", transforms.as_flattened())?;
        let mut data = self.lock();
        data.check_all(ids)?;
        data.instances.move_all(ids, transforms);
        Ok(())
    }

    /// Gives all of the instances, or none, a colour and an alpha that multiply their material's. There is one for each id.
    pub fn set_tints(&self, ids: &[InstanceId], tints: &[[f32; 4]]) -> Result<()> {
        check::none_negative("tints", tints.as_flattened())?;
        self.set_values(ids, "tints", tints, |values| &mut values.tint)
    }

    /// The same for the factor of what their material emits.
    pub fn set_emissions(&self, ids: &[InstanceId], emissions: &[f32]) -> Result<()> {
        check::none_negative("emissions", emissions)?;
        self.set_values(ids, "emissions", emissions, |values| &mut values.emission)
    }

    /// The same for the eight floats that their material's shader gets.
    pub fn set_data(&self, ids: &[InstanceId], records: &[[f32; 8]]) -> Result<()> {
        check::finite("records", records.as_flattened())?;
        self.set_values(ids, "records", records, |values| &mut values.data)
    }

    fn set_values<T: Copy>(
        &self,
        ids: &[InstanceId],
        name: &str,
        list: &[T],
        field: impl Fn(&mut Values) -> &mut T,
    ) -> Result<()> {
        let (id_count, count) = (ids.len(), list.len());
        ensure!(id_count == count, InvalidArgument, "there are {id_count} ids and {count} {name}");
        let mut data = self.lock();
        data.check_all(ids)?;
        ids.iter().zip(list).for_each(|(id, value)| data.instances.edit_values(*id, |values| *field(values) = *value));
        Ok(())
    }

    /// Shows or hides an instance.
    pub fn set_visible(&self, id: InstanceId, visible: bool) -> Result<()> {
        self.lock().instances.edit(id, |instance| instance.visible = visible)
    }

    /// Puts all of the instances, or none, into these layers. A placement lists its own.
    pub fn set_layers(&self, ids: &[InstanceId], layers: u32) -> Result<()> {
        let mut data = self.lock();
        for (index, id) in ids.iter().enumerate() {
            data.instances.check(*id).map_err(|error| error.within(format_args!("ids[{index}]")))?;
        }
        ids.iter().try_for_each(|id| data.instances.edit(*id, |instance| instance.layers = layers))
    }

    /// Shows or hides all of the instances, or none. There is one bool for each id.
    pub fn set_visibilities(&self, ids: &[InstanceId], visibilities: &[bool]) -> Result<()> {
        let (id_count, count) = (ids.len(), visibilities.len());
        ensure!(id_count == count, InvalidArgument, "there are {id_count} ids and {count} visibilities");
        let mut data = self.lock();
        data.check_all(ids)?;
        for (id, visible) in ids.iter().zip(visibilities) {
            // Few change from one frame's culling to the next.
            if data.instances.at(id.slot()).is_some_and(|(_, appearance)| appearance.visible != *visible) {
                data.instances.edit(*id, |instance| instance.visible = *visible)?;
            }
        }
        Ok(())
    }

    /// Says whether an instance is expected to move.
    pub fn set_mobility(&self, id: InstanceId, mobility: Mobility) -> Result<()> {
        self.lock().instances.edit(id, |instance| instance.mobility = mobility)
    }

    /// Gives an instance another mesh.
    pub fn set_mesh(&self, id: InstanceId, mesh: MeshId) -> Result<()> {
        mesh.check_kind()?;
        self.lock().instances.edit(id, |instance| instance.mesh = mesh)
    }

    /// Gives an instance another material, or the default one.
    pub fn set_material(&self, id: InstanceId, material: MaterialId) -> Result<()> {
        if !material.is_none() {
            material.check_kind()?;
        }
        self.lock().instances.edit(id, |instance| instance.material = material)
    }

    /// Skins an instance. Each matrix takes the mesh at rest to the instance's object space, so it
    /// includes the inverse bind matrix. A joint past the end of the list stays at rest.
    pub fn set_joint_matrices(&self, id: InstanceId, matrices: &[[f32; 16]]) -> Result<()> {
        check_joints(matrices)?;
        self.lock().deform(id, matrices, |deformation| &mut deformation.joints)
    }

    /// Morphs an instance. A target past the end of the list has weight 0.
    pub fn set_morph_weights(&self, id: InstanceId, weights: &[f32]) -> Result<()> {
        ensure!(weights.len() <= MAX_MORPH_TARGETS, Limit, "a mesh has at most {MAX_MORPH_TARGETS} morph targets");
        check::finite("weights", weights)?;
        self.lock().deform(id, weights, |deformation| &mut deformation.weights)
    }
}
