//! Checks of the numbers that hosts pass in. Each error names the field and its value.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;

use crate::error::{Result, ensure, error};

/// How far outside its range a float may lie: as a share of the bound, or of 1 where the bound is 0. A factor that
/// is stepped there in a thousand additions, or printed with five digits, is off by less.
const ROUNDING: f32 = 1e-4;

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

/// For whole numbers. Floats take [`clamped`].
pub(crate) fn within<T: Ord + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    let (low, high) = (range.start(), range.end());
    ensure!(range.contains(&value), InvalidArgument, "{name} is {value}, and must be from {low} to {high}");
    Ok(())
}

/// The value, moved into the range if it lies a rounding error outside.
pub(crate) fn clamped(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    let (low, high) = range.into_inner();
    let inside = value.clamp(low, high);
    let slack = ROUNDING * if inside == 0.0 { 1.0 } else { inside.abs() };
    ensure!((value - inside).abs() <= slack, InvalidArgument, "{name} is {value}, and must be from {low} to {high}");
    Ok(inside)
}

/// As [`clamped`] from 0 to 1, for each of the values in place.
pub(crate) fn shares(name: &str, values: &mut [f32]) -> Result<()> {
    values.iter_mut().try_for_each(|value| clamped(name, *value, 0.0..=1.0).map(|inside| *value = inside))
}

/// The value, or 0 if it lies a rounding error below.
pub(crate) fn not_negative(name: &str, value: f32) -> Result<f32> {
    none_negative(name, &[value]).map(|()| value.max(0.0))
}

/// As [`not_negative`], for each of the values in place.
pub(crate) fn raise_to_zero(name: &str, values: &mut [f32]) -> Result<()> {
    none_negative(name, values)?;
    values.iter_mut().for_each(|value| *value = value.max(0.0));
    Ok(())
}

/// As [`not_negative`], for borrowed values. Their reader must take those below 0 as 0.
pub(crate) fn none_negative(name: &str, values: &[f32]) -> Result<()> {
    finite(name, values)?;
    for value in values {
        ensure!(*value >= -ROUNDING, InvalidArgument, "{name} has {value}, and must not be negative");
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
