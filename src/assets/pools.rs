//! The meshes, textures and materials of an engine, as renderers read them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Mat2, UVec2, Vec2, Vec3};

use super::mesh::Mesh;
use super::texture::{Residency, Texture, TextureSource};
use crate::error::{Result, Status, ensure};
use crate::gpu::shaders::{
    GpuMap, GpuMaterial, PART_BLENDED, PART_DOUBLE_SIDED, PART_LAYERED, PART_MASKED, PART_TRANSMISSIVE, PART_UNLIT,
    UV_SET_PICTURE,
};
use crate::gpu::{Buffer, Gpu, Memory, sampler_index};
use crate::id::{MaterialId, MeshId, Table, TextureId};
use crate::import::material::{AlphaMode, Material, TextureRef};
use crate::limits::MAX_TEXTURES;

pub(crate) struct PooledMaterial {
    pub material: Material,
    /// Holds its [`GpuMaterial`].
    pub buffer: Buffer,
    /// The pools' `structure_revision` when what it cuts out or lets through last changed.
    pub shape_revision: u64,
    /// The pools' `pattern_revision` when its textures last moved or changed.
    pattern_revision: u32,
}

impl PooledMaterial {
    fn new(gpu: &Gpu, material: &Material) -> Result<Self> {
        let buffer = Buffer::new(gpu, "material", size_of::<GpuMaterial>(), Memory::Device)?;
        Ok(Self { material: *material, buffer, shape_revision: 0, pattern_revision: 0 })
    }
}

pub(crate) struct Pools {
    pub meshes: Table<MeshId, Arc<Mesh>>,
    textures: Table<TextureId, Texture>,
    pub residency: Residency,
    /// None to follow the device.
    pub texture_budget: Option<u64>,
    pub materials: Table<MaterialId, PooledMaterial>,
    pub default_material: PooledMaterial,
    /// Counts the changes after which instances must look up their meshes and materials again.
    pub structure_revision: u64,
    /// Counts the changes to materials' textures and to how they lie.
    pub pattern_revision: u32,
    /// Counts the changes to materials that can show in a picture.
    pub appearance_revision: u64,
    /// The bits of each texture and of a material that uses it.
    texture_uses: BTreeSet<(u64, u64)>,
}

impl Pools {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let pools = Self {
            meshes: Table::default(),
            textures: Table::default(),
            residency: Residency { budget: gpu.room_for(0), ..Residency::default() },
            texture_budget: None,
            materials: Table::default(),
            default_material: PooledMaterial::new(
                gpu,
                &Material { base_color: [0.8, 0.8, 0.8, 1.0], ..Material::default() },
            )?,
            structure_revision: 0,
            pattern_revision: 0,
            appearance_revision: 0,
            texture_uses: BTreeSet::new(),
        };
        pools.upload_material(gpu, MaterialId::default(), &pools.default_material.material)?;
        Ok(pools)
    }

    /// The default material stands in for none, and for one that has been destroyed.
    pub fn material_or_default(&self, id: MaterialId) -> &PooledMaterial {
        self.materials.find(id).unwrap_or(&self.default_material)
    }

    pub fn checked_material(&self, material: &Material) -> Result<Material> {
        let material = material.checked()?;
        for (name, map) in material.textures().into_iter().filter(|(_, map)| !map.texture.is_none()) {
            self.textures.get(map.texture).map_err(|error| error.within(name))?;
        }
        Ok(material)
    }

    /// Adds a material that has been checked.
    pub fn add_material(&mut self, gpu: &Gpu, material: &Material) -> Result<MaterialId> {
        let id = self.materials.insert(PooledMaterial::new(gpu, material)?)?;
        self.upload_material(gpu, id, material).inspect_err(|_| drop(self.materials.remove(id)))?;
        self.texture_uses.extend(texture_uses(id, material));
        Ok(id)
    }

    pub fn remove_material(&mut self, id: MaterialId) -> Result<()> {
        let removed = self.materials.remove(id)?;
        texture_uses(id, &removed.material).for_each(|used| _ = self.texture_uses.remove(&used));
        self.structure_revision += 1;
        Ok(())
    }

    /// Replaces a material that exists, here and on the GPU.
    pub fn set_material(&mut self, gpu: &Gpu, id: MaterialId, material: &Material) -> Result<()> {
        let pooled = self.materials.get_mut(id)?;
        if pooled.material.textures() != material.textures() {
            self.pattern_revision = self.pattern_revision.wrapping_add(1);
            pooled.pattern_revision = self.pattern_revision;
        }
        self.upload_material(gpu, id, material)?;
        let pooled = self.materials.get_mut(id)?;
        let old = std::mem::replace(&mut pooled.material, *material);
        let cut_out = |it: &Material| (it.base_color[3], it.alpha_cutoff, it.base_color_texture);
        let has_alpha = material.alpha_mode != AlphaMode::Opaque;
        if part_flags(&old) != part_flags(material) || (has_alpha && cut_out(&old) != cut_out(material)) {
            self.structure_revision += 1;
            pooled.shape_revision = self.structure_revision;
        }
        self.appearance_revision += u64::from(old != *material);
        texture_uses(id, &old).for_each(|used| _ = self.texture_uses.remove(&used));
        self.texture_uses.extend(texture_uses(id, material));
        Ok(())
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
        let maps = self.material_or_default(material).material.textures();
        maps.into_iter().filter_map(|(_, map)| self.textures.find(map.texture)).for_each(|it| it.note_seen(pixels));
    }

    /// Tells the materials that use a texture that it has changed, and returns whether there are any.
    pub fn renew_texture(&mut self, gpu: &Gpu, texture: TextureId) -> Result<bool> {
        let uses = (texture.to_bits(), 0)..=(texture.to_bits(), u64::MAX);
        self.pattern_revision = self.pattern_revision.wrapping_add(1);
        for id in self.texture_uses.range(uses.clone()).map(|(_, id)| MaterialId::from_bits(*id)) {
            self.materials.get_mut(id)?.pattern_revision = self.pattern_revision;
            self.upload_material(gpu, id, &self.materials.get(id)?.material)?;
        }
        Ok(self.texture_uses.range(uses).next().is_some())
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
        let uses = (texture.to_bits(), 0)..=(texture.to_bits(), u64::MAX);
        while let Some(id) = self.texture_uses.range(uses.clone()).next().map(|(_, id)| MaterialId::from_bits(*id)) {
            let mut material = self.materials.get(id)?.material;
            material
                .textures_mut()
                .into_iter()
                .filter(|map| map.texture == texture)
                .for_each(|map| map.texture = TextureId::default());
            self.set_material(gpu, id, &material)?;
        }
        Ok(())
    }

    fn upload_material(&self, gpu: &Gpu, id: MaterialId, material: &Material) -> Result<()> {
        let mut maps = material.textures().map(|(_, map)| self.encode_map(gpu, map));
        let mut is_premultiplied = false;
        if let (Some(map), true) = (&mut maps[0], material.shows_alpha()) {
            (map.image, is_premultiplied) = self.textures.get(material.base_color_texture.texture)?.for_blending();
        }
        let distance = material.attenuation_distance;
        let record = GpuMaterial {
            present_maps: maps.iter().enumerate().map(|(index, map)| u32::from(map.is_some()) << index).sum(),
            absorption: Vec3::from(material.attenuation_color.map(|share| match distance {
                0.0 => 0.0,
                _ => (-share.clamp(1e-6, 1.0).ln() / distance).min(1e30),
            })),
            id: UVec2::from_array(bytemuck::cast(id.to_bits())),
            pattern_revision: self.material_or_default(id).pattern_revision,
            is_premultiplied: is_premultiplied.into(),
            maps: maps.map(Option::unwrap_or_default),
            ..record_with_factors(material)
        };
        gpu.upload(|commands| commands.update(&self.material_or_default(id).buffer, 0, &[record]))
    }

    fn encode_map(&self, gpu: &Gpu, map: &TextureRef) -> Option<GpuMap> {
        let TextureRef { wrap_u, wrap_v, mag_filter, min_filter, mip_filter, .. } = *map;
        let sampler =
            sampler_index(wrap_u as u32, wrap_v as u32, mag_filter as u32, min_filter as u32, mip_filter as u32);
        // V points down, so a turn that looks counter-clockwise has a negative angle.
        let linear = Mat2::from_scale_angle(Vec2::from(map.scale), -map.rotation);
        let texture = self.textures.find(map.texture)?;
        let uv_set =
            if texture.source == (TextureSource::View { is_portal: true }) { UV_SET_PICTURE } else { map.uv_set };
        Some(GpuMap {
            linear: linear.to_cols_array(),
            offset: map.offset.into(),
            image: texture.image().id(),
            sampling: gpu.shader_taps(sampler) << 16 | sampler << 8 | uv_set,
        })
    }
}

include!(concat!(env!("OUT_DIR"), "/material_record.rs"));

fn texture_uses(id: MaterialId, material: &Material) -> impl Iterator<Item = (u64, u64)> {
    let textures = material.textures().into_iter().map(|(_, map)| map.texture);
    textures.filter(|texture| !texture.is_none()).map(move |texture| (texture.to_bits(), id.to_bits()))
}

/// The `PART_` flags that a material sets.
pub(crate) fn part_flags(material: &Material) -> u32 {
    let flags = [
        (material.double_sided, PART_DOUBLE_SIDED),
        (material.alpha_mode == AlphaMode::Mask, PART_MASKED),
        (material.alpha_mode == AlphaMode::Blend, PART_BLENDED),
        (material.transmission > 0.0 && !material.unlit, PART_TRANSMISSIVE),
        (material.unlit, PART_UNLIT),
        (material.clearcoat > 0.0, PART_LAYERED),
    ];
    flags.into_iter().map(|(is_set, flag)| if is_set { flag } else { 0 }).sum()
}
