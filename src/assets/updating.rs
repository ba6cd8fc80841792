//! Changes a texture's texels, or a mesh's vertices and indices, where they lie.

use bytemuck::Pod;
use glam::Vec3;

use super::engine::Engine;
use super::mesh::{Mesh, Updates};
use crate::check;
use crate::error::{Result, ensure, error};
use crate::gpu::shaders::*;
use crate::gpu::{Address, Commands};
use crate::id::{MeshId, TextureId};
use crate::import::mesh_data::{MeshUpdate, Topology};
use crate::import::texture_data::TextureRegion;
use crate::scene::bounds::Bounds;

impl Engine {
    /// Replaces a box of an uncompressed texture's largest level with tightly packed texels, for the frames that end from
    /// now on. Its other levels are made again.
    pub fn update_texture(&self, id: TextureId, region: &TextureRegion, bytes: &[u8]) -> Result<()> {
        let (gpu, mut texture) = (self.gpu(), self.pools().textures().get(id)?.clone());
        let texels = texture.texels(region, bytes)?;
        if !texture.is_updated {
            texture = gpu.reclaiming(|| texture.for_updates(gpu))?;
            self.pools().replace_texture(gpu, id, texture.clone())?;
        }
        gpu.reclaiming(|| {
            gpu.upload(|commands| {
                commands.update_image(texture.image(), &texels).map(|()| commands.fill_mip_levels(texture.image()))
            })
        })?;
        self.pools().note_new_texels(gpu, id)?;
        gpu.note_traffic(bytes.len())
    }

    /// Replaces some of a dynamic mesh's vertices and indices, for the frames that end from now on.
    pub fn update_mesh(&self, id: MeshId, update: &MeshUpdate) -> Result<()> {
        let mesh = self.pools().meshes.get(id)?.clone();
        let updates = mesh
            .updates
            .as_ref()
            .ok_or_else(|| error!(InvalidArgument, "mesh id {} was not made dynamic", id.to_bits()))?;
        let bounds = checked_bounds(&mesh, update)?;
        self.gpu().reclaiming(|| {
            // Held throughout, so that no frame sees a part of it.
            let pools = &mut *self.pools();
            pools.pattern_revision = pools.pattern_revision.wrapping_add(1);
            pools.mesh_updates += 1;
            let (state, now) = (&mut *updates.lock(), (pools.pattern_revision.max(1), pools.frames));
            self.gpu().upload(|commands| send(commands, &mesh, state, update, bounds, now))
        })?;
        let MeshUpdate { positions, normals, tangents, uvs0, colors, indices, .. } = *update;
        let bytes = [
            size_of_val(positions),
            size_of_val(normals),
            size_of_val(tangents),
            size_of_val(uvs0),
            size_of_val(colors),
            size_of_val(indices),
        ];
        self.gpu().note_traffic(bytes.iter().sum())
    }
}

/// Those of the new positions.
fn checked_bounds(mesh: &Mesh, update: &MeshUpdate) -> Result<Bounds> {
    let (record, first, count) = (&mesh.record, update.first_vertex as usize, mesh.vertex_count as usize);
    let check = |name: &str, values: &[f32], width: usize, has_it: bool| {
        ensure!(values.is_empty() || has_it, InvalidArgument, "the mesh was made without {name}");
        let end = first + values.len() / width;
        ensure!(
            values.is_empty() || end <= count,
            InvalidArgument,
            "{name} reach to vertex {end}, and the mesh has {count}"
        );
        check::finite(name, values)
    };
    let has = |stream| stream != Address::default();
    check("positions", update.positions.as_flattened(), 3, true)?;
    check("normals", update.normals.as_flattened(), 3, has(record.normals))?;
    check("tangents", update.tangents.as_flattened(), 4, has(record.tangents))?;
    check("uvs0", update.uvs0.as_flattened(), 2, record.uv_sets & 1 != 0)?;
    check("colors", update.colors.as_flattened(), 4, has(record.colors))?;

    let (corners, first, len) = (mesh.topology.corners(), update.first_index as usize, update.indices.len());
    let (is_whole, most) =
        (first.is_multiple_of(corners) && len.is_multiple_of(corners), mesh.triangle_count as usize * corners);
    ensure!(
        is_whole,
        InvalidArgument,
        "first_index is {first} and there are {len} indices: both must be multiples of {corners}"
    );
    ensure!(
        len == 0 || first + len <= most,
        InvalidArgument,
        "first_index is {first} and there are {len} indices, but the mesh has only {most}"
    );
    let highest = update.indices.iter().copied().max().unwrap_or(0);
    ensure!((highest as usize) < count, InvalidArgument, "indices has {highest}, and there are only {count} vertices");

    let bounds = bounds_of(update.positions);
    let is_near = bounds.is_empty() || bounds.min.abs().max(bounds.max.abs()).max_element() < FURTHEST_TRACED;
    ensure!(is_near, InvalidArgument, "positions must lie within {FURTHEST_TRACED:e} of the origin");
    Ok(bounds)
}

/// Of finite positions, four at a time, so that it is done with SIMD.
fn bounds_of(positions: &[[f32; 3]]) -> Bounds {
    let ((fours, rest), mut low, mut high) =
        (positions.as_flattened().as_chunks::<12>(), [f32::MAX; 12], [f32::MIN; 12]);
    for four in fours {
        low = std::array::from_fn(|at| if four[at] < low[at] { four[at] } else { low[at] });
        high = std::array::from_fn(|at| if four[at] > high[at] { four[at] } else { high[at] });
    }
    let ends = [&low, &high].into_iter().filter(|_| !fours.is_empty()).map(|it| &it[..]).chain([rest]);
    ends.flat_map(|values| values.chunks(3)).map(Vec3::from_slice).collect()
}

fn run_step(commands: &mut Commands, mesh: &Mesh, step: u32, [source, target]: [Address; 2], count: u32) -> Result<()> {
    let push = UpdateMeshPush { mesh: commands.write(&mesh.buffer), source, target, step, count };
    commands.dispatch_items(ASSETS_UPDATE_MESH_COMP, &push, count)
}

/// Has the GPU pack values into a stream.
fn pack<T: Pod>(
    commands: &mut Commands,
    mesh: &Mesh,
    step: u32,
    values: &[T],
    target: impl FnOnce() -> Address,
) -> Result<()> {
    if values.is_empty() {
        return Ok(());
    }
    let source = commands.share(values)?;
    run_step(commands, mesh, step, [source, target()], values.len() as u32)
}

/// `revision` is the pools' `pattern_revision`, and `frames` their count of frames.
fn send(
    commands: &mut Commands,
    mesh: &Mesh,
    state: &mut Updates,
    update: &MeshUpdate,
    new: Bounds,
    (revision, frames): (u32, u64),
) -> Result<()> {
    let (mut record, first) = (state.record, update.first_vertex as usize);
    let place = |stream: Address| stream.after(mesh.buffer.address());
    let (moves, has_indices) = (!update.positions.is_empty(), !update.indices.is_empty());
    if moves {
        if state.copied_after.replace(frames) != Some(frames) {
            commands.copy_within(
                &mesh.buffer,
                place(record.positions),
                place(state.earlier_positions),
                12 * mesh.vertex_count as usize,
            );
        }
        commands.update(&mesh.buffer, place(record.positions) + 12 * first, update.positions)?;
        let old = Bounds::centered(record.center, record.extent);
        let bounds = if update.positions.len() == mesh.vertex_count as usize { new } else { old.union(new) };
        (record.center, record.extent) = (bounds.center(), bounds.extent());
        (record.previous_positions, record.moved_revision) = (state.earlier_positions, revision);
    }
    if !update.uvs0.is_empty() {
        commands.update(&mesh.buffer, place(record.uvs) + 8 * first, update.uvs0)?;
    }
    pack(commands, mesh, UPDATE_NORMALS, update.normals, || record.normals.offset(4 * first))?;
    pack(commands, mesh, UPDATE_TANGENTS, update.tangents, || record.tangents.offset(4 * first))?;
    pack(commands, mesh, UPDATE_COLORS, update.colors, || record.colors.offset(8 * first))?;
    if has_indices {
        let corners = mesh.topology.corners();
        let triangles: Vec<_> = update.indices.chunks(corners).map(Topology::as_triangle).collect();
        commands.update(
            &mesh.buffer,
            place(record.triangles) + 12 * (update.first_index as usize / corners),
            &triangles,
        )?;
    }
    let leaves = mesh.shapes[0].tree.triangles;
    if has_indices && leaves != Address::default() {
        run_step(commands, mesh, UPDATE_LEAVES, [leaves; 2], mesh.triangle_count)?;
    }
    if moves || has_indices {
        run_step(commands, mesh, UPDATE_CLUSTERS, [record.clusters; 2], mesh.cluster_count)?;
    }
    if has_indices || !update.uvs0.is_empty() || !update.colors.is_empty() {
        record.pattern_revision = revision;
    }
    commands.update(&mesh.buffer, 0, &[record])?;
    (state.record, state.revisions) = (record, [state.revisions[0] + 1, state.revisions[1] + u64::from(has_indices)]);
    Ok(())
}
