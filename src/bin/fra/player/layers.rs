//! The named layers that say what collides with what, and what a collider is part of.

use rapier3d::prelude::{Collider, Group, InteractionGroups, InteractionTestMode};

use crate::level::component::{Component, Values};
use crate::level::{NodeId, Serial};
use crate::terminal;

/// Stands for the first-person player, where an object's number would.
pub const PLAYER: Serial = u32::MAX as Serial * 2;
/// Meshes without colliders are in this one.
pub const WORLD: Group = Group::GROUP_1;
pub const CHARACTERS: Group = Group::GROUP_2;

pub struct Layers(Vec<String>);

impl Default for Layers {
    fn default() -> Self {
        Self(vec!["world".into(), "characters".into()])
    }
}

pub fn groups(layers: Group, hits: Group) -> InteractionGroups {
    InteractionGroups::new(layers, hits, InteractionTestMode::And)
}

impl Layers {
    /// Those of the names that some collider has.
    pub fn known(&self, names: &[String]) -> Group {
        let bits = names.iter().filter_map(|name| self.0.iter().position(|known| known == name));
        Group::from_bits_retain(bits.fold(0, |all, bit| all | 1 << bit.min(31)))
    }

    fn named(&mut self, names: &[String]) -> Group {
        for name in names {
            if !self.0.contains(name) && self.0.len() < 1000 {
                self.0.push(name.clone());
                if self.0.len() == 33 {
                    terminal::report(
                        "warning",
                        &format!("a level has 32 layers: '{name}' and later ones count as '{}'", self.0[31]),
                    );
                }
            }
        }
        self.known(names)
    }

    /// Of a collider or a character.
    pub fn of(&mut self, values: Values) -> InteractionGroups {
        let hits = if values.component == Component::Collider { values.names("hits") } else { Vec::new() };
        let hits = if hits.is_empty() { Group::ALL } else { self.named(&hits) };
        groups(self.named(&values.names("layers")), hits - self.named(&values.names("ignores")))
    }
}

/// The object that a collider reports as.
#[derive(Clone, Copy, PartialEq)]
pub struct Owner {
    pub node: NodeId,
    pub serial: Serial,
    pub is_scenery: bool,
}

impl Owner {
    pub const PLAYER: Self = Self { node: u32::MAX as NodeId, serial: PLAYER, is_scenery: false };

    pub fn data(self) -> u128 {
        self.serial as u128 | (self.node as u128) << 64 | u128::from(self.is_scenery) << 96
    }

    pub fn of(collider: &Collider) -> Self {
        let data = collider.user_data;
        Self { node: (data >> 64) as u32 as NodeId, serial: data as Serial, is_scenery: data >> 96 != 0 }
    }
}
