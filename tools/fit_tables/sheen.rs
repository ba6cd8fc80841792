//! The sheen of `shaders/common/sheen.glsl`.

use std::f64::consts::{FRAC_PI_2, PI};

const STEPS: usize = 192;

fn lambda(cosine: f64, alpha: f64) -> f64 {
    let mix = |rough: f64, smooth: f64| rough + (smooth - rough) * (1.0 - alpha).powi(2);
    let fit = |x: f64| {
        let falling = mix(21.5473, 25.3245) / (1.0 + mix(3.82987, 3.32435) * x.powf(mix(0.19823, 0.16801)));
        falling + mix(-1.97760, -1.27393) * x + mix(-4.32054, -4.85967)
    };
    if cosine < 0.5 { fit(cosine) } else { 2.0 * fit(0.5) - fit(1.0 - cosine) }.exp()
}

/// The share of uniform light that it reflects, for a texel of a table that is laid out as GGX's.
pub fn albedo(x: usize, y: usize, size: usize) -> f64 {
    let square = |index: usize| (index as f64 / (size - 1) as f64).powi(2);
    let (view, alpha) = (square(x).max(1e-3), square(y).max(0.005));
    let steps = |whole: f64| (0..STEPS).map(move |step| (step as f64 + 0.5) / STEPS as f64 * whole);
    let ring = |tilt: f64| {
        let (sine, light) = tilt.sin_cos();
        let density = |turn: f64| {
            let between = (1.0 - view * view).sqrt() * sine * turn.cos() + view * light;
            let half_way_squared = (view + light).powi(2) / (2.0 + 2.0 * between);
            (2.0 + 1.0 / alpha) * (1.0 - half_way_squared).max(0.0).powf(0.5 / alpha) / (2.0 * PI)
        };
        steps(PI).map(density).sum::<f64>() * sine / ((1.0 + lambda(view, alpha) + lambda(light, alpha)) * 4.0 * view)
    };
    steps(FRAC_PI_2).map(ring).sum::<f64>() * PI * PI / (STEPS * STEPS) as f64
}
