//! Emitters and their particles.

use std::f32::consts::PI;
use std::slice::from_mut;

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use safer_ffi::derive_ReprC;

use crate::check;
use crate::error::{Result, ensure};
use crate::id::{Id, InstanceId, TextureId};
use crate::limits::MAX_PARTICLES;

/// Where particles start. Each is 1 wide, around the origin of the emitter's transform.
#[derive_ReprC]
#[repr(u32)]
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmitterShape {
    /// That origin.
    Point = 0,
    /// Anywhere in a ball.
    Ball = 1,
    /// Anywhere in a cube.
    Box = 2,
    /// Anywhere on a disc across the Y axis.
    Disc = 3,
}

/// How particles start, move and look. Each takes a value between the two of a pair by chance.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emitter {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// Its particles show in the views that share a bit with this. 1 by default, as for an instance.
    pub layers: u32,
    /// One that it moves with, or 0. It emits nothing while that is hidden or gone.
    pub instance: InstanceId,
    /// A particle's picture. With none, the default, it is a soft dot.
    pub texture: TextureId,
    /// Takes its shape to that instance's space, or to the world. Particles leave along its Y axis.
    pub transform: [f32; 16],
    /// A point by default.
    pub shape: EmitterShape,
    /// Particles a second. 0 by default.
    pub rate: f32,
    /// The most that it has at once. Past that, the oldest go. By default, as many as a renderer can have.
    pub max_particles: u32,
    /// It starts as if it had run for so many seconds. 0 by default.
    pub warm_up: f32,
    /// In seconds. 1 by default.
    pub lifetime: [f32; 2],
    /// At the start, in metres a second. 1 by default.
    pub speed: [f32; 2],
    /// How far from the axis they may leave, in radians. Pi is any way. 0.3 by default.
    pub spread: f32,
    /// In metres a second squared. 0 by default.
    pub gravity: [f32; 3],
    /// The share of their speed against the wind that they lose per second. 0 by default.
    pub drag: f32,
    /// The air's velocity. 0 by default.
    pub wind: [f32; 3],
    /// How hard eddies push them, in metres a second squared. 0 by default.
    pub turbulence: f32,
    /// The width of an eddy. 1 m by default.
    pub turbulence_size: f32,
    /// The share of their speed towards a surface that they leave it with, from 0 to 1. 0.5 by default.
    pub bounciness: f32,
    /// The share of their speed along it that they lose, from 0 to 1. 0.2 by default.
    pub friction: f32,
    /// In metres. 0.1 by default.
    pub width: [f32; 2],
    /// In radians a second, counter-clockwise. 0 by default.
    pub spin: [f32; 2],
    /// Linear, with straight alpha. If they are not lit, it is their radiance. White by default.
    pub color: [f32; 4],
    /// The pages across the texture, from 1, the default, to 256. They are shown from the top left, row by row.
    pub flipbook_columns: u32,
    /// The same for the pages down it.
    pub flipbook_rows: u32,
    /// How often a particle goes through them in its life. 1 by default.
    pub flipbook_cycles: f32,
    /// Each is drawn out along the way that it covers in so many seconds. 0 by default.
    pub stretch: f32,
    /// They fade within so many of their widths of a surface behind them. 0.5 by default.
    pub softness: f32,
    /// Whether they add to what is behind them, in place of covering it. False by default.
    pub additive: bool,
    /// Whether their colour is the share of the light around them that they scatter. True by default.
    pub lit: bool,
    /// Whether they are joined into one band, in the order of their birth. False by default.
    pub ribbon: bool,
    /// Whether they bounce off the surfaces that a view shows. False by default.
    pub bounces: bool,
    /// Whether each starts at an angle of its own. False by default.
    pub random_rotation: bool,
    /// Must be zero.
    pub reserved: [u8; 7],
}

/// A particle that the host moves. An array of them is packed, and they have no `size`.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Particle {
    /// In the world.
    pub position: [f32; 3],
    /// In metres.
    pub width: f32,
    /// Only stretching uses it.
    pub velocity: [f32; 3],
    /// In radians, counter-clockwise.
    pub rotation: f32,
    /// Multiplies the emitter's.
    pub color: [f32; 4],
    /// From 0 to 1: its place on the emitter's curve and in its flipbook.
    pub age: f32,
}

/// A point of the curve that multiplies a particle's width and colour over its life.
#[derive_ReprC]
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleKey {
    /// The size of this struct in bytes, which its init function sets.
    pub size: u32,
    /// The share of its life, from 0, the default, to 1.
    pub age: f32,
    /// 1 by default.
    pub width: f32,
    /// White by default.
    pub color: [f32; 4],
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            layers: 1,
            instance: InstanceId::default(),
            texture: TextureId::default(),
            transform: Mat4::IDENTITY.to_cols_array(),
            shape: EmitterShape::Point,
            rate: 0.0,
            max_particles: MAX_PARTICLES,
            warm_up: 0.0,
            lifetime: [1.0; 2],
            speed: [1.0; 2],
            spread: 0.3,
            gravity: [0.0; 3],
            drag: 0.0,
            wind: [0.0; 3],
            turbulence: 0.0,
            turbulence_size: 1.0,
            bounciness: 0.5,
            friction: 0.2,
            width: [0.1; 2],
            spin: [0.0; 2],
            color: [1.0; 4],
            flipbook_columns: 1,
            flipbook_rows: 1,
            flipbook_cycles: 1.0,
            stretch: 0.0,
            softness: 0.5,
            additive: false,
            lit: true,
            ribbon: false,
            bounces: false,
            random_rotation: false,
            reserved: [0; 7],
        }
    }
}

impl Default for ParticleKey {
    fn default() -> Self {
        Self { size: size_of::<Self>() as u32, age: 0.0, width: 1.0, color: [1.0; 4] }
    }
}

impl Emitter {
    /// With rounding errors clamped. It checks all but whether its ids are alive.
    pub(crate) fn checked(mut self) -> Result<Self> {
        if !self.instance.is_none() {
            self.instance.check_kind().map_err(|error| error.within("instance"))?;
        }
        for (name, values) in [
            ("transform", &self.transform[..]),
            ("speed", &self.speed),
            ("gravity", &self.gravity),
            ("wind", &self.wind),
            ("spin", &self.spin),
        ] {
            check::finite(name, values)?;
        }
        for (name, values) in [
            ("rate", from_mut(&mut self.rate)),
            ("warm_up", from_mut(&mut self.warm_up)),
            ("lifetime", &mut self.lifetime),
            ("drag", from_mut(&mut self.drag)),
            ("turbulence", from_mut(&mut self.turbulence)),
            ("width", &mut self.width),
            ("color", &mut self.color),
            ("flipbook_cycles", from_mut(&mut self.flipbook_cycles)),
            ("stretch", from_mut(&mut self.stretch)),
            ("softness", from_mut(&mut self.softness)),
        ] {
            check::raise_to_zero(name, values)?;
        }
        check::positive("turbulence_size", self.turbulence_size)?;
        check::shares("bounciness", from_mut(&mut self.bounciness))?;
        check::shares("friction", from_mut(&mut self.friction))?;
        self.spread = check::clamped("spread", self.spread, 0.0..=PI)?;
        check::within("max_particles", self.max_particles, 0..=MAX_PARTICLES)?;
        check::within("flipbook_columns", self.flipbook_columns, 1..=256)?;
        check::within("flipbook_rows", self.flipbook_rows, 1..=256)?;
        Ok(self)
    }
}

impl ParticleKey {
    /// With rounding errors clamped. `earliest` is the age of the one before.
    pub(crate) fn checked(mut self, earliest: f32) -> Result<Self> {
        self.age = check::clamped("age", self.age, 0.0..=1.0)?;
        ensure!(self.age >= earliest, InvalidArgument, "age is {}, and the key before has {earliest}", self.age);
        self.width = check::not_negative("width", self.width)?;
        check::raise_to_zero("color", &mut self.color).map(|()| self)
    }
}
