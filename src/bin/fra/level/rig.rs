//! New lights, placed and dimmed to suit what they are for.

use std::f32::consts::FRAC_PI_4;

use fra::glam::{Quat, Vec3};

use super::{Lamp, LampKind, Level, Node, NodeId, Transform};

/// The irradiance that a new light gives its subject: about that of the sun in the default sky.
const KEY_LIGHT: f32 = 3.0;

impl Level {
    /// Adds a light above a subject of some radius, a little on the side of the viewer at `eye`.
    pub fn add_light(&mut self, kind: LampKind, subject: Vec3, radius: f32, eye: Vec3) -> NodeId {
        let distance = (radius * 1.5).max(0.01) + radius.min(1.0);
        let position = subject + (Vec3::Y + front(subject, eye) * 0.5).normalize() * distance;
        let mut lamp = Lamp::new(kind, KEY_LIGHT * distance * distance);
        match kind {
            LampKind::Point => {}
            LampKind::Spot => lamp.cone = [0.45, 0.6],
            LampKind::Directional => lamp.intensity = KEY_LIGHT,
            LampKind::Area => (lamp.size, lamp.intensity) = ([distance / 2.0; 2], KEY_LIGHT * 4.0),
        }
        let transform =
            if kind == LampKind::Point { Transform::at(position) } else { Transform::aimed(position, subject) };
        let id = self.add(Node { lamp: Some(lamp), ..Node::new(format!("{}_light", kind.name()), transform) });
        self.number_names(&[id]);
        id
    }

    /// Adds McCandless's stage lighting as a new group, and gives its name: a warm and a cool key 45
    /// degrees up and 45 to each side of the viewer, and a back light.
    pub fn add_mccandless_rig(&mut self, subject: Vec3, radius: f32, eye: Vec3) -> String {
        let group = self.unused_group("mccandless");
        let distance = (radius * 3.0).max(0.01);
        for (role, turn, color, strength) in [
            ("warm", -FRAC_PI_4, [1.0, 0.78, 0.55], 1.0),
            ("cool", FRAC_PI_4, [0.6, 0.76, 1.0], 0.8),
            ("back", 4.0 * FRAC_PI_4, [1.0; 3], 1.0),
        ] {
            let level = Quat::from_rotation_y(turn) * front(subject, eye);
            let position = subject + (level + Vec3::Y).normalize() * distance;
            let intensity = KEY_LIGHT * strength * distance * distance;
            let lamp = Lamp { color, cone: [0.35, 0.5], ..Lamp::new(LampKind::Spot, intensity) };
            let node = Node::new(format!("{group}_{role}"), Transform::aimed(position, subject));
            self.add(Node { lamp: Some(lamp), group: group.clone(), ..node });
        }
        group
    }
}

/// The level direction from a subject to its viewer.
fn front(subject: Vec3, eye: Vec3) -> Vec3 {
    (eye - subject).with_y(0.0).normalize_or(Vec3::Z)
}
