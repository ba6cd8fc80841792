//! The lights in the order that rays sample them, and the environment's weights.
//!
//! A few lights are listed, and weighed one by one at every surface. Many go into a tree, in which a surface
//! finds those that matter to it in logarithmic time.

use glam::Vec3;

use super::weights::Weights;
use crate::error::Result;
use crate::gpu::shaders::{FrameConstants, GpuLight, LightNode, WEIGH_ENVIRONMENT};
use crate::gpu::{Address, Buffer};
use crate::graph::Graph;
use crate::scene::light::LightKind;
use crate::world::changes::Changes;
use crate::world::lights::Lights;

/// Point and spot lights are listed if there are no more than this, and area lights likewise.
const MOST_LISTED: usize = 16;
/// So many lights get a shadow ray of their own in every pixel.
const MOST_KEY_SHADOWS: usize = 2;
/// The environment's weights form a square with a side in this range.
const ENVIRONMENT_SIDES: (u32, u32) = (64, 1024);

/// The groups of the order. See `TraceConstants`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    ShadowedKey,
    Key,
    Punctual,
    Area,
    InTree,
}

fn is(light: &GpuLight, kind: LightKind) -> bool {
    light.kind == kind as u32
}

/// The intensity of a point light as bright.
fn strength(light: &GpuLight) -> f32 {
    let area = if is(light, LightKind::Area) { 4.0 * light.half_size.element_product() } else { 1.0 };
    (light.intensity.element_sum() * area).min(1e30)
}

#[derive(Default)]
struct Order {
    lights: Vec<GpuLight>,
    roles: Vec<(Role, GpuLight)>,
    nodes: Vec<LightNode>,
    /// Where each role but the last ends.
    ends: [u32; 4],
}

impl Order {
    fn arrange(&mut self, lights: &[GpuLight]) {
        let count = |kind| lights.iter().filter(|light| is(light, kind)).count();
        let lists_local = count(LightKind::Point) + count(LightKind::Spot) <= MOST_LISTED;
        let lists_areas = count(LightKind::Area) <= MOST_LISTED;
        self.roles.clear();
        self.roles.extend(lights.iter().map(|light| match light {
            _ if is(light, LightKind::Area) => (if lists_areas { Role::Area } else { Role::InTree }, *light),
            _ if !is(light, LightKind::Directional) && !lists_local => (Role::InTree, *light),
            _ => (if light.casts_shadows == 0 { Role::Key } else { Role::Punctual }, *light),
        }));
        self.roles.sort_unstable_by(|(role, light), (other_role, other)| {
            role.cmp(other_role).then(strength(other).total_cmp(&strength(light)))
        });

        // If not all shadows can be exact, the sun's are: they cover the picture, and their rays are parallel.
        let all_fit = self.roles.iter().filter(|(role, _)| *role == Role::Punctual).count() <= MOST_KEY_SHADOWS;
        let is_key = |light: &GpuLight| light.source_radius == 0.0 && (all_fit || is(light, LightKind::Directional));
        let casters = self.roles.iter_mut().filter(|(role, light)| *role == Role::Punctual && is_key(light));
        casters.take(MOST_KEY_SHADOWS).for_each(|(role, _)| *role = Role::ShadowedKey);
        self.roles.sort_unstable_by_key(|(role, _)| *role);
        self.ends = [Role::ShadowedKey, Role::Key, Role::Punctual, Role::Area]
            .map(|last| self.roles.partition_point(|(role, _)| *role <= last) as u32);

        self.lights.clear();
        self.lights.extend(self.roles.iter().map(|(_, light)| *light));
        let in_tree = &mut self.lights[self.ends[3] as usize..];
        self.nodes.clear();
        self.nodes.resize(2 * in_tree.len().next_power_of_two(), LightNode::default());
        if !in_tree.is_empty() {
            build_tree(in_tree, &mut self.nodes, 0);
        }
    }
}

/// Halves the lights across their longest side, again and again.
fn build_tree(lights: &mut [GpuLight], nodes: &mut [LightNode], index: usize) {
    let (mut min, mut max, mut node) = (Vec3::MAX, Vec3::MIN, LightNode::default());
    for light in &*lights {
        let radius = light.half_size.length();
        (min, max) = (min.min(light.position - radius), max.max(light.position + radius));
        (node.strength, node.range) = (node.strength + strength(light), node.range.max(light.range));
    }
    nodes[index] = LightNode { center: min / 2.0 + max / 2.0, extent: max / 2.0 - min / 2.0, ..node };
    if lights.len() > 1 {
        let (axis, half) = ((max - min).max_position(), lights.len() / 2);
        lights.select_nth_unstable_by(half, |a, b| a.position[axis].total_cmp(&b.position[axis]));
        let (left, right) = lights.split_at_mut(half);
        build_tree(left, nodes, 2 * index + 1);
        build_tree(right, nodes, 2 * index + 2);
    }
}

#[derive(Default)]
pub(super) struct SampledLights {
    order: Order,
    /// The lights, and then the nodes.
    buffer: Option<Buffer>,
    /// With the environment's width, unless it is dark.
    environment: Option<(Option<u32>, Weights)>,
}

impl SampledLights {
    pub fn prepare(
        &mut self,
        graph: &mut Graph,
        lights: &Lights,
        changes: &Changes,
        constants: &mut FrameConstants,
    ) -> Result<()> {
        let (nodes_at, order) = (size_of_val(&lights.encoded[..]), &mut self.order);
        if changes.lights || changes.origin {
            order.arrange(&lights.encoded);
            // Software devices read one light past the end of a loop.
            let bytes = nodes_at + size_of_val(&order.nodes[..]) + size_of::<GpuLight>();
            let buffer = Buffer::at_least(&mut self.buffer, graph.gpu, "sampled lights", bytes)?;
            graph.update(buffer, 0, &order.lights)?;
            graph.update(buffer, nodes_at, &order.nodes)?;
        }
        let trace = &mut constants.trace;
        trace.lights = self.buffer.as_ref().expect("uploaded above").address();
        trace.light_nodes = trace.lights.offset(nodes_at);
        [trace.key_shadows, trace.key_lights, trace.punctual_lights, trace.listed_lights] = order.ends;

        let width = (constants.environment.intensity > 0.0).then_some(constants.environment.radiance_size.x);
        let weights = match self.environment.take().filter(|(weighed, _)| *weighed == width && !changes.environment) {
            Some((_, weights)) => weights,
            None => {
                let side =
                    width.map_or(1, |width| width.next_power_of_two().clamp(ENVIRONMENT_SIDES.0, ENVIRONMENT_SIDES.1));
                let weights = Weights::new(graph.gpu, graph, side * side)?;
                if width.is_some() {
                    graph.follow_pointers();
                    weights.weigh(graph, WEIGH_ENVIRONMENT, side * side, Address::default())?;
                }
                weights
            }
        };
        trace.environment = self.environment.insert((width, weights)).1.read(graph);
        Ok(())
    }
}
