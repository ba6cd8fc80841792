//! Checks of the numbers that hosts pass in. Each error names the field and its value.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;

use crate::error::{Result, ensure, error};

pub(crate) fn finite(name: &str, values: &[f32]) -> Result<()> {
    // No early exit, so that long arrays are checked with SIMD.
    if values.iter().fold(true, |all, value| all & value.is_finite()) {
        return Ok(());
    }
    let (index, value) = values.iter().enumerate().find(|(_, value)| !value.is_finite()).unwrap_or((0, &0.0));
    Err(match values.len() {
        1 => error!(InvalidArgument, "{name} is {value}, and must be finite"),
        _ => error!(InvalidArgument, "{name}[{index}] is {value}, and must be finite"),
    })
}

pub(crate) fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    ensure!(range.contains(&value), InvalidArgument, "{name} is {value}, and must be from {low} to {high}");
    Ok(())
}

pub(crate) fn not_negative(name: &str, values: &[f32]) -> Result<()> {
    finite(name, values)?;
    for value in values {
        ensure!(*value >= 0.0, InvalidArgument, "{name} has {value}, and must not be negative");
    }
    Ok(())
}

pub(crate) fn positive(name: &str, value: f32) -> Result<()> {
    ensure!(value > 0.0 && value.is_finite(), InvalidArgument, "{name} is {value}, and must be positive");
    Ok(())
}

pub(crate) fn direction(name: &str, value: [f32; 3]) -> Result<Vec3> {
    Vec3::from(value)
        .try_normalize()
        .ok_or_else(|| error!(InvalidArgument, "{name} is {value:?}, and must be a finite direction"))
}
