//! The GGX lobe of `shaders/common/brdf.glsl`, around +Z and with Fresnel left out.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec2, dvec3};

pub struct Ggx {
    /// In the XZ plane, towards -X.
    pub to_viewer: DVec3,
    pub alpha: f64,
}

/// Points that cover the unit square evenly: a Fibonacci lattice.
pub fn lattice(count: usize) -> impl Iterator<Item = DVec2> {
    let golden = (5.0_f64.sqrt() - 1.0) / 2.0;
    (0..count).map(move |index| dvec2((index as f64 * golden).fract(), (index as f64 + 0.5) / count as f64))
}

impl Ggx {
    /// The lobe of a table's texel: across runs the root of the view's cosine, and down the roughness.
    pub fn of_texel(x: usize, y: usize, size: usize) -> Self {
        let square = |index: usize| (index as f64 / (size - 1) as f64).powi(2);
        let cosine = square(x).max(1e-3);
        Self { to_viewer: dvec3(-(1.0 - cosine * cosine).sqrt(), 0.0, cosine), alpha: square(y).max(1e-4) }
    }

    fn smith_term(&self, cosine: f64) -> f64 {
        (cosine * cosine + self.alpha * self.alpha * (1.0 - cosine * cosine)).sqrt()
    }

    pub fn half_vector(&self, to_light: DVec3) -> DVec3 {
        (self.to_viewer + to_light).normalize_or(DVec3::X)
    }

    /// Reflects the view in a visible microfacet.
    pub fn sample(&self, random: DVec2) -> DVec3 {
        let stretch = dvec3(self.alpha, self.alpha, 1.0);
        let view = (self.to_viewer * stretch).normalize();
        let z = (1.0 - random.y) * (1.0 + view.z) - view.z;
        let on_cap = (DVec2::from_angle(TAU * random.x) * (1.0 - z * z).sqrt()).extend(z);
        (-self.to_viewer).reflect(((on_cap + view) * stretch).normalize())
    }

    pub fn pdf(&self, to_light: DVec3) -> f64 {
        let half = self.half_vector(to_light);
        let density = (self.alpha / (half.truncate().length_squared() + (self.alpha * half.z).powi(2))).powi(2) / PI;
        if half.z > 0.0 { density / (2.0 * (self.to_viewer.z + self.smith_term(self.to_viewer.z))) } else { 0.0 }
    }

    /// The lobe's value, cosine included, over its pdf.
    pub fn weight(&self, to_light: DVec3) -> f64 {
        let (view, light) = (self.to_viewer.z, to_light.z.max(0.0));
        light * (view + self.smith_term(view)) / (light * self.smith_term(view) + view * self.smith_term(light))
    }

    /// The factors of F0 and of F90 in the lobe's albedo.
    pub fn albedo_terms(&self) -> DVec2 {
        const SAMPLES: usize = 4181;
        let terms = lattice(SAMPLES).map(|random| self.sample(random)).map(|to_light| {
            let schlick = (1.0 - self.half_vector(to_light).dot(to_light)).powi(5);
            dvec2(1.0 - schlick, schlick) * self.weight(to_light)
        });
        terms.sum::<DVec2>() / SAMPLES as f64
    }
}
