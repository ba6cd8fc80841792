//! Numbers and objects, on their way between Lua and the level.

use anyhow::{Result, ensure};
use fra::glam::Vec3;
use mlua::{FromLua, Lua, Value};
use serde::Deserialize;

use crate::level::{MAX_EXTENT, NodeId, Serial};
use crate::player::{PLAYER, World};

pub const PLAYER_ID: i64 = -1;

/// A number that is finite, and small enough for every product of the engine to be.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub struct Real(pub f32);

impl TryFrom<f32> for Real {
    type Error = String;

    fn try_from(number: f32) -> Result<Self, String> {
        if number.abs() <= MAX_EXTENT {
            Ok(Self(number))
        } else {
            Err(format!("{number} is not a number within ±{MAX_EXTENT:e}"))
        }
    }
}

impl FromLua for Real {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        f32::from_lua(value, lua)?.try_into().map_err(mlua::Error::runtime)
    }
}

pub fn vector(x: Real, y: Real, z: Real) -> Vec3 {
    Vec3::new(x.0, y.0, z.0)
}

/// The nearest number with few digits, so that 0.1 comes back as the 0.1 that it was.
pub fn widened(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

pub fn triple(vector: impl Into<[f32; 3]>) -> (f64, f64, f64) {
    vector.into().map(widened).into()
}

/// Scripts count objects from 1, and 0 is none.
pub fn object(world: &World, node: impl Into<Option<NodeId>>) -> i64 {
    node.into().map_or(0, |node| id_of(world.level.links(node).serial))
}

pub fn id_of(serial: Serial) -> i64 {
    if serial == PLAYER { PLAYER_ID } else { serial as i64 + 1 }
}

pub fn existing(world: &World, object: i64) -> Option<NodeId> {
    world.level.by_serial(Serial::try_from(object).ok()?.checked_sub(1)?)
}

pub fn node(world: &World, object: i64) -> Result<NodeId> {
    ensure!(object != 0, "the object is 0, which find_object gives for a name that it does not find");
    existing(world, object).ok_or_else(|| anyhow::anyhow!("there is no object {object}"))
}
