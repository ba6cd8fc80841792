//! Fits a linearly transformed cosine to a GGX lobe.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec2, DVec3, dvec3};

use crate::ggx::{Ggx, lattice};

const SAMPLES: usize = 610;

/// A lobe with all that stays the same during its fit.
pub struct Fit<'a> {
    lobe: &'a Ggx,
    albedo: f64,
    /// The angle from the mirror direction to the lobe's mean, about +Y.
    lean: f64,
    /// Turns +Z to that mean.
    frame: DMat3,
    /// Directions from the lobe, each with its value there, normalized, and its pdf.
    of_lobe: Vec<(DVec3, f64, f64)>,
    of_cosine: Vec<DVec3>,
}

impl<'a> Fit<'a> {
    pub fn new(lobe: &'a Ggx) -> Self {
        let mean: DVec3 = lattice(SAMPLES * 8).map(|random| lobe.sample(random)).map(|it| it * lobe.weight(it)).sum();
        let (angle, albedo) = (mean.x.atan2(mean.z), lobe.albedo_terms().element_sum());
        let of_lobe = lattice(SAMPLES)
            .map(|random| lobe.sample(random))
            .map(|it| (it, lobe.pdf(it) * lobe.weight(it) / albedo, lobe.pdf(it)));
        let of_cosine =
            lattice(SAMPLES).map(|it| (DVec2::from_angle(TAU * it.x) * it.y.sqrt()).extend((1.0 - it.y).sqrt()));
        let (lean, frame) = (angle - lobe.to_viewer.z.acos(), DMat3::from_rotation_y(angle));
        Self { lobe, albedo, lean, frame, of_lobe: of_lobe.collect(), of_cosine: of_cosine.collect() }
    }

    /// `shape` has the logarithms of the two widths over alpha, and the skew over alpha.
    fn matrix(&self, shape: DVec3) -> DMat3 {
        let (widths, alpha) = (shape.truncate().exp() * self.lobe.alpha, self.lobe.alpha);
        self.frame * DMat3::from_cols(DVec3::X * widths.x, DVec3::Y * widths.y, dvec3(shape.z * alpha, 0.0, 1.0))
    }

    /// The integral of the squared difference, sampled from both distributions.
    fn error(&self, shape: DVec3) -> f64 {
        let matrix = self.matrix(shape);
        let inverse = matrix.inverse();
        let scale = inverse.determinant().abs() / PI;
        let term = |(direction, value, pdf): (DVec3, f64, f64)| {
            let original = inverse * direction;
            let fitted = original.z.max(0.0) * scale / original.length_squared().powi(2);
            (value - fitted).powi(2) / (pdf + fitted).max(1e-30)
        };
        let of_fit = self.of_cosine.iter().map(|it| (matrix * *it).normalize()).map(|direction| {
            let pdf = self.lobe.pdf(direction);
            (direction, pdf * self.lobe.weight(direction) / self.albedo, pdf)
        });
        self.of_lobe.iter().copied().chain(of_fit).map(term).sum()
    }

    /// A compass search from the shape of a neighbouring texel, which keeps the table smooth.
    pub fn refine(&self, mut shape: DVec3) -> DVec3 {
        // Seen along the normal, the lobe is round.
        let axes = if self.lobe.to_viewer.z == 1.0 { &[dvec3(1.0, 1.0, 0.0)][..] } else { &DVec3::AXES };
        let (mut least, mut step) = (self.error(shape), 0.125);
        while step > 0.003 {
            let moves = axes.iter().flat_map(|axis| [shape + *axis * step, shape - *axis * step]);
            match moves.map(|moved| (moved, self.error(moved))).find(|(_, error)| *error < least * (1.0 - 1e-5)) {
                Some(better) => (shape, least) = better,
                None => step /= 2.0,
            }
        }
        shape
    }

    /// As `to_cosine_lobe` in `shaders/common/area_lights.glsl` reads it, whose axes point the other way.
    pub fn texel(&self, shape: DVec3) -> [f64; 4] {
        [shape.x.exp(), shape.y.exp(), -shape.z, -self.lean]
    }
}
