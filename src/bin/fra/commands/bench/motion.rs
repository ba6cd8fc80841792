//! What moves while frames are timed.

use std::f32::consts::TAU;

use anyhow::Result;
use fra::glam::{Mat4, Vec3};
use fra::{Camera, InstanceId, Mobility, Model, Placement, Scene};

const RADIANS_PER_FRAME: f32 = 0.01;
const SWAY_FRAMES: u32 = 120;
const SWAY_RADIANS: f32 = 0.1;
const SWAY_METRES: f32 = 1.0;

/// The nodes that have a mesh, depth first.
pub fn mesh_nodes(model: &Model) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), model.roots().collect::<Vec<_>>());
    pending.reverse();
    while let Some(node) = pending.pop() {
        found.extend(model.nodes()[node].mesh().map(|_| node));
        let first_child = pending.len();
        pending.extend(model.children(node));
        pending[first_child..].reverse();
    }
    found
}

/// The instances of nodes that turn about their own Y axis. They move as a game's objects would, through the scene,
/// so a node's children stay where they are.
pub struct Spinners {
    node_count: usize,
    instances: Vec<InstanceId>,
    transforms: Vec<[f32; 16]>,
}

impl Spinners {
    /// Every k-th mesh node, where k is the whole number nearest to 1 / `fraction`. All others become static.
    pub fn new(placement: &Placement, scene: &Scene, mesh_nodes: &[usize], fraction: f64) -> Result<Self> {
        let (mut node_count, mut instances, mut transforms) = (0, Vec::new(), Vec::new());
        for (place, &node) in mesh_nodes.iter().enumerate() {
            let spins = fraction > 0.0 && place.is_multiple_of(fraction.recip().round() as usize);
            node_count += usize::from(spins);
            for &instance in placement.node_instances(node)? {
                scene.set_mobility(instance, if spins { Mobility::Dynamic } else { Mobility::Static })?;
                if spins {
                    instances.push(instance);
                    transforms.push(scene.get(instance)?.transform);
                }
            }
        }
        Ok(Self { node_count, instances, transforms })
    }

    pub fn count(&self) -> usize {
        self.node_count
    }

    /// Turns them on by one frame's angle.
    pub fn turn(&mut self, scene: &Scene) -> Result<()> {
        let (sin, cos) = RADIANS_PER_FRAME.sin_cos();
        for transform in &mut self.transforms {
            *transform = turned(&Mat4::from_cols_array(transform), sin, cos).to_cols_array();
        }
        Ok(scene.set_transforms(&self.instances, &self.transforms)?)
    }
}

/// Turns between the node's scale and its rotation, so that a stretched mesh keeps its shape.
fn turned(rest: &Mat4, sin: f32, cos: f32) -> Mat4 {
    let (x, z) = (rest.x_axis, rest.z_axis);
    let ratio = Some((x.length_squared() / z.length_squared()).sqrt()).filter(|ratio| ratio.is_normal()).unwrap_or(1.0);
    Mat4 { x_axis: x * cos - z * (sin * ratio), z_axis: z * cos + x * (sin / ratio), ..*rest }
}

/// The camera, turned and moved to either side of where it rests.
pub fn swayed(camera: &Camera, frame: u32) -> Camera {
    let swing = ((frame % SWAY_FRAMES) as f32 / SWAY_FRAMES as f32 * TAU).sin();
    let offset = Mat4::from_translation(Vec3::X * SWAY_METRES * swing) * Mat4::from_rotation_y(SWAY_RADIANS * swing);
    Camera { view: (offset.inverse() * Mat4::from_cols_array(&camera.view)).to_cols_array(), ..*camera }
}

#[cfg(test)]
mod tests {
    use fra::glam::Quat;

    use super::*;

    #[test]
    fn a_stretched_node_turns_about_its_own_axis() {
        let place = |rotation| Mat4::from_scale_rotation_translation(Vec3::new(1.0, 2.0, 5.0), rotation, Vec3::ONE);
        let tilt = Quat::from_rotation_x(0.4);
        let expected = place(tilt * Quat::from_rotation_y(0.7));
        assert!(turned(&place(tilt), 0.7_f32.sin(), 0.7_f32.cos()).abs_diff_eq(expected, 1e-5));
    }

    #[test]
    fn the_camera_swings_a_metre_and_comes_back() {
        let camera = Camera::default().looking_at(Vec3::new(3.0, 2.0, 1.0), Vec3::ZERO, Vec3::Y);
        let distance = |frame| swayed(&camera, frame).position().distance(camera.position());
        assert!((distance(30) - 1.0).abs() < 1e-5 && distance(120) < 1e-5);
    }
}
