//! Times a model's way into a scene, and moving a tenth of its nodes: `cargo bench --bench model -- FILE`.

use std::time::Instant;

use fra::glam::Mat4;
use fra::{Engine, EngineOptions, LoadOptions, Model, Result, Scene};

/// A field of /proc/self/status, in MiB.
fn memory(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    kib.unwrap_or(f64::NAN) / 1024.0
}

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    println!("{name:<8}{:9.1} ms", start.elapsed().as_secs_f64() * 1e3);
    result
}

fn main() -> Result<()> {
    let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) else {
        println!("usage: cargo bench --bench model -- FILE");
        return Ok(());
    };
    let (engine, scene) = (Engine::new(&EngineOptions::default())?, Scene::new());
    let before = memory("VmRSS:");
    let model = timed("load", || Model::load(path, &LoadOptions::default()))?;
    timed("upload", || model.upload(&engine))?;
    let mut placement = timed("place", || model.place(&engine, &scene, Mat4::IDENTITY))?;
    let (kept, peak) = (memory("VmRSS:") - before, memory("VmHWM:") - before);
    timed("facts", || model.facts());
    println!("{} instances: {kept:.0} MiB kept, {peak:.0} MiB at the peak", scene.len());

    let nodes: Vec<_> = (0..model.nodes().len()).step_by(10).collect();
    let mut times = Vec::new();
    for frame in 1..=200 {
        let turn = Mat4::from_rotation_y(frame as f32 * 0.01);
        let turned: Vec<_> =
            nodes.iter().map(|node| (model.nodes()[*node].transform() * turn).to_cols_array()).collect();
        let start = Instant::now();
        placement.set_node_transforms(&nodes, &turned)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    println!("moving {} nodes: {:.3} ms at the median", nodes.len(), times[times.len() / 2]);
    Ok(())
}
