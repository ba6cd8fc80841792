//! Which objects touch and which are inside triggers, and the changes in that, for scripts.

use std::collections::{BTreeMap, BTreeSet};

use fra::glam::Vec3;
use rapier3d::prelude::*;

use crate::level::Serial;
use crate::player::layers::Owner;
use crate::player::walker::Bump;

/// So many wait for a script at most.
const MOST_EVENTS: usize = 10_000;
/// For how many steps two must be apart before they can meet again, so that a rolling box is not one long drum roll.
const APART: u32 = 3;

pub enum Event {
    /// The first is the one that moves, or the older if both do.
    Contact {
        objects: [Serial; 2],
        speed: f32,
        position: Vec3,
    },
    Trigger {
        trigger: Serial,
        visitor: Serial,
        has_entered: bool,
    },
}

#[derive(Default)]
pub struct Contacts {
    /// With the steps since they last did.
    touching: BTreeMap<[Serial; 2], u32>,
    /// A trigger, and what is in it.
    inside: BTreeSet<[Serial; 2]>,
    pub events: Vec<Event>,
}

fn sorted([first, second]: [Serial; 2]) -> [Serial; 2] {
    [first.min(second), first.max(second)]
}

impl Contacts {
    pub fn are_together(&self, pair: [Serial; 2]) -> bool {
        self.touching.contains_key(&sorted(pair))
            || self.inside.contains(&pair)
            || self.inside.contains(&[pair[1], pair[0]])
    }

    fn touch(&mut self, objects: [Serial; 2], speed: f32, position: Vec3) {
        if self.touching.insert(sorted(objects), 0).is_none() {
            self.events.push(Event::Contact { objects, speed, position });
        }
    }

    pub fn note_bumps(&mut self, walker: Serial, bumps: &[Bump]) {
        bumps.iter().for_each(|bump| self.touch([walker, bump.owner.serial], bump.speed, bump.position));
    }

    /// Called after each step.
    pub fn update(&mut self, world: &PhysicsWorld) {
        self.touching.retain(|_, steps| std::mem::replace(steps, *steps + 1) < APART);
        for pair in world.contact_pairs().filter(|pair| pair.has_any_active_contact()) {
            let [Some(first), Some(second)] = [pair.collider1, pair.collider2].map(|it| world.colliders.get(it)) else {
                continue;
            };
            let lightness = [first, second].map(|it| {
                it.parent()
                    .map(|body| &world.bodies[body])
                    .filter(|it| it.is_dynamic())
                    .map_or(0.0, |it| it.mass().recip())
            });
            let mut objects = [first, second].map(|it| Owner::of(it).serial);
            let speed = pair.total_impulse_magnitude() * (lightness[0] + lightness[1]);
            // Rapier lists a pair shortly before it meets.
            if speed > 0.0 || self.touching.contains_key(&sorted(objects)) {
                objects = if lightness[0] == 0.0 {
                    [objects[1], objects[0]]
                } else if lightness[1] == 0.0 {
                    objects
                } else {
                    sorted(objects)
                };
                let point = pair.find_deepest_contact().map(|(manifold, contact)| {
                    *first.position() * (manifold.subshape_pos1().copied().unwrap_or(Pose::IDENTITY) * contact.local_p1)
                });
                self.touch(objects, speed, point.unwrap_or(first.translation()));
            }
        }
        let pairs = world
            .intersection_pairs()
            .filter(|(_, first, _, second, is_inside)| *is_inside && first.is_sensor() != second.is_sensor());
        let pairs = pairs.map(|(_, first, _, second, _)| {
            if first.is_sensor() { [first, second] } else { [second, first] }.map(Owner::of)
        });
        let inside: BTreeSet<_> =
            pairs.filter(|[_, visitor]| !visitor.is_scenery).map(|pair| pair.map(|it| it.serial)).collect();
        for pair @ [trigger, visitor] in self.inside.symmetric_difference(&inside).copied() {
            self.events.push(Event::Trigger { trigger, visitor, has_entered: inside.contains(&pair) });
        }
        self.inside = inside;
        self.events.truncate(MOST_EVENTS);
    }
}
