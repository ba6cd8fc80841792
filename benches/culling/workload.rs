//! Reads `.cull` files: a scene, a camera path, and for each frame which boxes are visible or hidden.

use std::io::{self, Read};
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use fra::culling::Aabb;
use fra::glam::Vec3;

pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<u32>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Camera {
    pub view_projection: [f32; 16],
    pub eye: Vec3,
    near_and_far: [f32; 2],
}

pub struct Frame {
    pub camera: Camera,
    /// Boxes that must not be culled.
    pub visible: Vec<bool>,
    /// Boxes in the frustum that a perfect culler would cull.
    pub hidden: Vec<bool>,
}

pub struct Workload {
    pub boxes: Vec<Aabb>,
    pub meshes: Vec<Mesh>,
    pub occludees: Vec<Aabb>,
    pub frames: Vec<Frame>,
}

fn take<T: Pod>(bytes: &mut &[u8], count: u32) -> io::Result<Vec<T>> {
    if count as usize * size_of::<T>() > bytes.len() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let mut values = vec![T::zeroed(); count as usize];
    bytes.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

fn take_bits(bytes: &mut &[u8], count: u32) -> io::Result<Vec<bool>> {
    let words = take::<u32>(bytes, count.div_ceil(32))?;
    Ok((0..count as usize).map(|index| words[index / 32] >> (index % 32) & 1 == 1).collect())
}

impl Workload {
    pub fn read(path: &Path) -> io::Result<Self> {
        let file = std::fs::read(path)?;
        let bytes = &mut file.strip_prefix(b"FRACULL1").ok_or_else(|| io::Error::other("not a .cull file"))?;
        let [box_count, mesh_count, occludee_count, frame_count] = take::<[u32; 4]>(bytes, 1)?[0];
        let boxes = take(bytes, box_count)?;
        let mesh = |_| {
            let [vertices, indices] = take::<[u32; 2]>(bytes, 1)?[0];
            Ok(Mesh { vertices: take(bytes, vertices)?, indices: take(bytes, indices)? })
        };
        let meshes = (0..mesh_count).map(mesh).collect::<io::Result<_>>()?;
        let occludees = take(bytes, occludee_count)?;
        let frames = take(bytes, frame_count)?.into_iter().map(|camera| {
            let _in_frustum = take_bits(bytes, occludee_count)?;
            Ok(Frame { camera, visible: take_bits(bytes, occludee_count)?, hidden: take_bits(bytes, occludee_count)? })
        });
        Ok(Self { boxes, meshes, occludees, frames: frames.collect::<io::Result<_>>()? })
    }
}
