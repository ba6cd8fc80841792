//! The measurements of the timed frames.

use fra::Renderer;

/// One value for each frame. Room for all is taken at the start, so that measuring allocates nothing.
pub struct Series(Vec<f32>);

impl Series {
    fn new(frames: u32) -> Self {
        Self(Vec::with_capacity(frames as usize))
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f32::total_cmp);
        sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).map_or(0.0, |value| f64::from(*value))
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().map(|value| f64::from(*value)).sum::<f64>() / self.0.len().max(1) as f64
    }
}

pub struct Samples {
    pub frame_ms: Series,
    pub cpu_ms: Series,
    pub gpu_ms: Series,
    pub rays: Series,
    pub stages: Vec<(String, Series)>,
}

impl Samples {
    pub fn new(renderer: &Renderer, frames: u32) -> Self {
        let series = || Series::new(frames);
        let stages = renderer.stages().map(|stage| (stage.name.to_owned(), series())).collect();
        Self { frame_ms: series(), cpu_ms: series(), gpu_ms: series(), rays: series(), stages }
    }

    /// Notes a frame, with what the renderer knows of the latest one that the GPU has finished.
    pub fn record(&mut self, renderer: &Renderer, frame_ms: f32, cpu_ms: f32) {
        let stats = renderer.stats();
        self.frame_ms.0.push(frame_ms);
        self.cpu_ms.0.push(cpu_ms);
        self.gpu_ms.0.push(stats.gpu_ms);
        self.rays.0.push((stats.rays + stats.lighting_rays) as f32);
        for ((_, series), stage) in self.stages.iter_mut().zip(renderer.stages()) {
            series.0.push(stage.gpu_ms);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let series = Series((1..=300).rev().map(|value| value as f32).collect());
        assert_eq!((series.median(), series.percentile(99), series.mean()), (150.0, 297.0, 150.5));
        assert_eq!(Series(vec![7.0]).percentile(99), 7.0);
    }
}
