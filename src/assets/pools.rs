//! The meshes, textures, materials and shaders of an engine, as renderers read them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::UVec2;

use super::material_record::{Arguments, PooledMaterial, Sources};
use super::mesh::Mesh;
use super::shader_pool::ShaderPool;
use super::texture::{Residency, Texture, TextureSource};
use crate::error::{Result, Status, ensure};
use crate::gpu::Gpu;
use crate::gpu::shaders::{FEATURE_LAYERS, PART_BLENDED, PART_MASKED, PART_SHADED};
use crate::id::{MaterialId, MeshId, ShaderId, Table, TextureId};
use crate::import::material::Material;
use crate::import::texture_data::TextureKind;
use crate::limits::MAX_TEXTURES;

pub(crate) struct Pools {
    pub meshes: Table<MeshId, Arc<Mesh>>,
    textures: Table<TextureId, Texture>,
    pub residency: Residency,
    /// None to follow the device.
    pub texture_budget: Option<u64>,
    pub materials: Table<MaterialId, PooledMaterial>,
    pub default_material: PooledMaterial,
    pub shaders: ShaderPool,
    /// Counts the frames of all renderers.
    pub frames: u64,
    pub mesh_updates: u64,
    /// Whether it has ever had one.
    pub has_dynamic_meshes: bool,
    /// Counts the changes after which instances must look up their meshes and materials again.
    pub structure_revision: u64,
    /// Counts the changes to materials' textures and to how they lie.
    pub pattern_revision: u32,
    /// Counts the changes to materials that can show in a picture.
    pub appearance_revision: u64,
    /// The materials whose records are still those for an earlier version of their shader.
    outdated: Vec<MaterialId>,
    /// The bits of each texture and of a material that uses it.
    texture_uses: BTreeSet<(u64, u64)>,
}

impl Pools {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let mut pools = Self {
            meshes: Table::default(),
            textures: Table::default(),
            residency: Residency { budget: gpu.room_for(0), ..Residency::default() },
            texture_budget: None,
            materials: Table::default(),
            default_material: PooledMaterial::new(gpu)?,
            shaders: ShaderPool::default(),
            frames: 0,
            mesh_updates: 0,
            has_dynamic_meshes: false,
            structure_revision: 0,
            pattern_revision: 0,
            appearance_revision: 0,
            outdated: Vec::new(),
            texture_uses: BTreeSet::new(),
        };
        pools.default_material.material.base_color = [0.8, 0.8, 0.8, 1.0];
        pools
            .default_material
            .upload(MaterialId::default(), &Sources { gpu, textures: &pools.textures, code: None })?;
        Ok(pools)
    }

    /// The default material stands in for none, and for one that has been destroyed.
    pub fn material_or_default(&self, id: MaterialId) -> &PooledMaterial {
        self.materials.find(id).unwrap_or(&self.default_material)
    }

    pub fn check_flat(&self, id: TextureId) -> Result<()> {
        let kind = self.textures.get(id)?.kind;
        ensure!(
            kind == TextureKind::Flat,
            InvalidArgument,
            "texture id {} is of the kind {kind:?}, which only a shader can read",
            id.to_bits()
        );
        Ok(())
    }

    pub fn checked_material(&self, material: &Material) -> Result<Material> {
        let material = material.checked()?;
        for (name, map) in material.textures().into_iter().filter(|(_, map)| !map.texture.is_none()) {
            self.check_flat(map.texture).map_err(|error| error.within(name))?;
        }
        if !material.shader.is_none() {
            self.shaders.table.get(material.shader).map_err(|error| error.within("shader"))?;
        }
        Ok(material)
    }

    /// Adds a material that has been checked.
    pub fn add_material(&mut self, gpu: &Gpu, material: &Material, arguments: Arguments) -> Result<MaterialId> {
        let mut pooled = PooledMaterial::new(gpu)?;
        (pooled.material, pooled.arguments) = (*material, arguments);
        let id = self.materials.insert(pooled)?;
        self.upload_material(gpu, id).inspect_err(|_| drop(self.materials.remove(id)))?;
        self.texture_uses.extend(self.materials.get(id)?.textures().map(|it| (it.to_bits(), id.to_bits())));
        Ok(id)
    }

    pub fn remove_material(&mut self, id: MaterialId) -> Result<()> {
        let removed = self.materials.remove(id)?;
        removed.textures().for_each(|it| _ = self.texture_uses.remove(&(it.to_bits(), id.to_bits())));
        self.structure_revision += 1;
        Ok(())
    }

    /// Changes a material, here and on the GPU. It must stay valid. After a failure it is as it was.
    pub fn edit_material(
        &mut self,
        gpu: &Gpu,
        id: MaterialId,
        edit: impl FnOnce(&mut Material, &mut Arguments),
    ) -> Result<()> {
        let pooled = self.materials.get_mut(id)?;
        let (old, old_arguments, old_flags) = (pooled.material, pooled.arguments.clone(), pooled.flags);
        edit(&mut pooled.material, &mut pooled.arguments);
        let (new, is_shaded_anew) =
            (pooled.material, old_arguments != pooled.arguments || old.shader != pooled.material.shader);
        if old == new && !is_shaded_anew {
            return Ok(());
        }
        let has_other_maps = old.textures() != new.textures() || old_arguments.textures != pooled.arguments.textures;
        if has_other_maps || is_shaded_anew {
            self.pattern_revision = self.pattern_revision.wrapping_add(1);
            pooled.pattern_revision = self.pattern_revision;
        }
        let uploaded = self.upload_material(gpu, id);
        let pooled = self.materials.get_mut(id)?;
        if uploaded.is_err() {
            (pooled.material, pooled.arguments) = (old, old_arguments);
            return uploaded;
        }
        let cut_out = |it: &Material| (it.base_color[3], it.alpha_cutoff, it.base_color_texture);
        let may_cut_anew = cut_out(&old) != cut_out(&new) || (old_flags | pooled.flags) & PART_SHADED != 0;
        if pooled.flags != old_flags || (may_cut_anew && pooled.flags & (PART_MASKED | PART_BLENDED) != 0) {
            self.structure_revision += 1;
            pooled.shape_revision = self.structure_revision;
        }
        self.appearance_revision += 1;
        if has_other_maps {
            let maps =
                old.textures().into_iter().map(|(_, map)| map).chain(old_arguments.textures.iter().map(|(_, map)| map));
            maps.for_each(|map| _ = self.texture_uses.remove(&(map.texture.to_bits(), id.to_bits())));
            self.texture_uses.extend(pooled.textures().map(|it| (it.to_bits(), id.to_bits())));
        }
        Ok(())
    }

    fn users_of(&self, shaders: &[ShaderId]) -> Vec<MaterialId> {
        let has_one = |it: &PooledMaterial| !it.material.shader.is_none() && shaders.contains(&it.material.shader);
        self.materials.iter().filter(|(_, it)| has_one(it)).map(|(id, _)| id).collect()
    }

    /// Takes a shader out of every material that has it, too.
    pub fn remove_shader(&mut self, gpu: &Gpu, id: ShaderId) -> Result<()> {
        self.shaders.table.get(id)?;
        let mut users = self.users_of(&[id]).into_iter();
        match users
            .try_for_each(|user| self.edit_material(gpu, user, |material, _| material.shader = ShaderId::default()))
        {
            Err(error) if error.status() != Status::DeviceLost => Err(error),
            _ => self.shaders.remove(id),
        }
    }

    /// See [`ShaderPool::advance`].
    pub fn advance_shaders(&mut self, gpu: &Gpu, at_once: bool) -> Result<()> {
        let changed = self.shaders.advance(gpu, at_once);
        if !changed.is_empty() {
            self.outdated.extend(self.users_of(&changed));
        }
        // They are kept until they are sent, so that a failure loses none.
        while let Some(id) = self.outdated.last().copied() {
            if self.materials.find(id).is_some() {
                self.renew_material(gpu, id, true)?;
                self.appearance_revision += 1;
            }
            self.outdated.pop();
        }
        Ok(())
    }

    /// Uploads a material that shows something else though it has not changed, and may be cut out differently.
    fn renew_material(&mut self, gpu: &Gpu, id: MaterialId, has_new_shape: bool) -> Result<()> {
        self.pattern_revision = self.pattern_revision.wrapping_add(1);
        let pooled = self.materials.get_mut(id)?;
        pooled.pattern_revision = self.pattern_revision;
        if has_new_shape {
            self.structure_revision += 1;
            pooled.shape_revision = self.structure_revision;
        }
        self.upload_material(gpu, id)
    }

    pub fn textures(&self) -> &Table<TextureId, Texture> {
        &self.textures
    }

    /// Asks the device for it, unless the host has set one.
    pub fn renew_texture_budget(&mut self, gpu: &Gpu) {
        self.residency.budget = self.texture_budget.unwrap_or_else(|| gpu.room_for(self.residency.bytes));
    }

    pub fn check_room_for_texture(&self) -> Result<()> {
        ensure!(self.textures.len() < MAX_TEXTURES, Limit, "an engine holds at most {MAX_TEXTURES} textures");
        Ok(())
    }

    pub fn add_texture(&mut self, texture: Texture) -> Result<TextureId> {
        let id = self.textures.insert(texture)?;
        self.residency.count(self.textures.get(id)?, 1);
        Ok(id)
    }

    /// Gives a texture other images. After a failure it is as it was.
    pub fn replace_texture(&mut self, gpu: &Gpu, id: TextureId, new: Texture) -> Result<()> {
        // The old one goes only once no material points at it.
        let old = self.swap_texture(id, new)?;
        match self.renew_texture(gpu, id) {
            Ok(is_used) => self.appearance_revision += u64::from(is_used),
            Err(error) => {
                let _new = self.swap_texture(id, old)?;
                return self.renew_texture(gpu, id).and(Err(error));
            }
        }
        Ok(())
    }

    fn swap_texture(&mut self, id: TextureId, new: Texture) -> Result<Texture> {
        let texture = self.textures.get_mut(id)?;
        self.residency.count(&new, 1);
        self.residency.count(texture, -1);
        Ok(std::mem::replace(texture, new))
    }

    /// Makes a view's texture if `id` is none, and otherwise gives it another image if it needs one.
    pub fn fit_view_texture(&mut self, gpu: &Gpu, id: TextureId, size: UVec2, is_portal: bool) -> Result<TextureId> {
        let Some(texture) = self.textures.find(id) else {
            self.check_room_for_texture()?;
            return self.add_texture(Texture::for_view(gpu, size, is_portal)?);
        };
        if (texture.size(), texture.source) != (size, TextureSource::View { is_portal }) {
            self.replace_texture(gpu, id, Texture::for_view(gpu, size, is_portal)?)?;
        }
        Ok(id)
    }

    /// Notes that the textures of a material were seen in so many pixels.
    pub fn note_seen(&self, material: MaterialId, pixels: u32) {
        self.material_or_default(material)
            .textures()
            .filter_map(|it| self.textures.find(it))
            .for_each(|it| it.note_seen(pixels));
    }

    /// The first material after another that uses a texture.
    fn next_user(&self, texture: TextureId, after: MaterialId) -> Option<MaterialId> {
        let uses = (texture.to_bits(), after.to_bits() + 1)..=(texture.to_bits(), u64::MAX);
        self.texture_uses.range(uses).next().map(|(_, id)| MaterialId::from_bits(*id))
    }

    /// `reshaping` are the flags of the materials whose shadows change with it.
    fn renew_users(&mut self, gpu: &Gpu, texture: TextureId, reshaping: u32) -> Result<bool> {
        let mut last = MaterialId::default();
        while let Some(id) = self.next_user(texture, last) {
            self.renew_material(gpu, id, self.materials.get(id)?.flags & reshaping != 0)?;
            last = id;
        }
        Ok(!last.is_none())
    }

    /// Tells the materials that use a texture that it has changed, and returns whether there are any.
    pub fn renew_texture(&mut self, gpu: &Gpu, texture: TextureId) -> Result<bool> {
        self.renew_users(gpu, texture, 0)
    }

    /// The same for one that the host has updated.
    pub fn note_new_texels(&mut self, gpu: &Gpu, texture: TextureId) -> Result<()> {
        self.renew_users(gpu, texture, PART_MASKED | PART_BLENDED)
            .map(|is_used| self.appearance_revision += u64::from(is_used))
    }

    pub fn remove_texture(&mut self, gpu: &Gpu, id: TextureId) -> Result<()> {
        match self.forget_texture(gpu, id) {
            // A lost device will never read those materials again.
            Err(error) if error.status() != Status::DeviceLost => Err(error),
            _ => self.textures.remove(id).map(|texture| self.residency.count(&texture, -1)),
        }
    }

    /// Takes a texture out of every material that uses it.
    fn forget_texture(&mut self, gpu: &Gpu, texture: TextureId) -> Result<()> {
        while let Some(id) = self.next_user(texture, MaterialId::default()) {
            self.edit_material(gpu, id, |material, arguments| {
                let maps = material.textures_mut().into_iter().chain(arguments.textures.iter_mut().map(|(_, map)| map));
                maps.filter(|map| map.texture == texture).for_each(|map| map.texture = TextureId::default());
            })?;
        }
        Ok(())
    }

    fn upload_material(&mut self, gpu: &Gpu, id: MaterialId) -> Result<()> {
        let pooled = self.materials.get_mut(id)?;
        if pooled.material.is_rich() {
            self.shaders.want(FEATURE_LAYERS);
        }
        let code = self.shaders.table.find(pooled.material.shader).and_then(|shader| shader.shown.as_deref());
        pooled.upload(id, &Sources { gpu, textures: &self.textures, code })
    }
}
