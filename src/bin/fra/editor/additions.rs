//! What Shift+A adds besides meshes.

use anyhow::Result;
use fra::glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::{Editor, Selection};
use crate::level::{Component, Node, Primitive, Transform};
use crate::player::World;

/// Each with its key, its name and a note.
pub const ADDITIONS: [(char, &str, &str); 9] = [
    ('b', "Body", "a crate that tumbles"),
    ('t', "Trigger", "tells the script who enters"),
    ('e', "Emitter", "of particles"),
    ('d', "Decal", "a picture on what is there"),
    ('f', "Fog", "a volume of it"),
    ('s', "Sound", "placed in space"),
    ('c', "Camera", "with this view"),
    ('p', "Start", "of the player"),
    ('o', "Empty", "to hang others from"),
];

fn give(node: &mut Node, component: Component, fields: Value) {
    *node.components.fields_mut(component) = fields.as_object().cloned().unwrap_or_default();
}

impl Editor {
    /// `name` is one of [`ADDITIONS`].
    pub(super) fn add_special(&mut self, world: &mut World, name: &str, fov: f32) -> Result<()> {
        if name == "Body" {
            return self.add_object(world, Primitive::Cube.source()?, "crate", |node| {
                give(node, Component::Body, json!({ "mass": 10.0 }));
                give(node, Component::Collider, json!({}));
            });
        }
        let ((spot, normal), eye) = (self.spot_ahead(world), world.eye);
        let (on, over) = (Transform::at(spot), Transform { scale: Vec3::splat(2.0), ..Transform::at(spot + Vec3::Y) });
        let (transform, given) = match name {
            "Trigger" => (over, Some((Component::Collider, json!({ "trigger": true })))),
            "Emitter" => (on, Some((Component::Emitter, json!({})))),
            "Decal" => {
                let rotation = normal.map_or(Quat::IDENTITY, |normal| Transform::aimed(spot + normal, spot).rotation);
                (Transform { rotation, scale: Vec3::new(1.0, 1.0, 0.25), ..on }, Some((Component::Decal, json!({}))))
            }
            "Fog" => (over, Some((Component::Fog, json!({})))),
            "Sound" => (on, Some((Component::Sound, json!({})))),
            "Camera" => {
                let lens = json!({ "fov": crate::level::json::number(fov.clamp(0.01, 3.1)) });
                (Transform { rotation: eye.rotation(), ..Transform::at(eye.position) }, Some((Component::Camera, lens)))
            }
            "Start" => (Transform { rotation: eye.heading(), ..on }, Some((Component::Start, json!({})))),
            _ => (on, None),
        };
        // A level has one start, so the old one gives way.
        let id = match world.level.own_object_with(Component::Start).filter(|_| name == "Start") {
            Some(old) => {
                world.level.set_position(old, spot);
                world.level.edit(old, |node| node.transform.rotation = transform.rotation);
                old
            }
            None => {
                let mut node = Node::new(name.to_lowercase(), transform);
                given.into_iter().for_each(|(component, fields)| give(&mut node, component, fields));
                let id = world.level.add(node);
                world.level.number_names(&[id]);
                id
            }
        };
        self.select(world, Selection::new(&world.level, [id]));
        self.commit(world, "add");
        Ok(())
    }
}
