//! Times a model's way into a scene, moving a tenth of its nodes, and the frames that show it while
//! another thread loads it again, and after it is let go: `cargo bench --bench model -- FILE [--no-frames]`.

use std::cell::Cell;
use std::time::{Duration, Instant};

use fra::glam::Mat4;
use fra::{Camera, Engine, EngineOptions, LoadOptions, Model, Placement, RenderSettings, Renderer, Result, Scene};

/// A field of /proc/self/status, in MiB.
fn memory(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    kib.unwrap_or(f64::NAN) / 1024.0
}

/// The user and system time of all threads in milliseconds, to the nearest 10.
fn cpu_time() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
    fields.skip(11).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() * 10.0
}

fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn timed<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let (cpu, start) = (cpu_time(), Instant::now());
    let result = work();
    println!("{name:<8}{:9.1} ms, {:.0} ms of CPU", start.elapsed().as_secs_f64() * 1e3, cpu_time() - cpu);
    result
}

fn move_nodes(placement: &mut Placement) -> Result<()> {
    let rest: Vec<_> = placement.model().nodes().iter().step_by(10).map(|node| node.transform()).collect();
    let nodes: Vec<_> = (0..rest.len()).map(|index| index * 10).collect();
    let times = (1..=200).map(|frame| {
        let turn = Mat4::from_rotation_y(frame as f32 * 0.01);
        let turned: Vec<_> = rest.iter().map(|rest| (*rest * turn).to_cols_array()).collect();
        milliseconds(|| placement.set_node_transforms(&nodes, &turned))
    });
    println!("moving {} nodes: {:.3} ms at the median", nodes.len(), median(times.collect::<Result<_>>()?));
    Ok(())
}

fn frames_during_a_load(engine: &Engine, scene: &Scene, model: &Model) -> Result<()> {
    let mut renderer = Renderer::offscreen(engine, 1920, 1080, &RenderSettings::default())?;
    let (min, max) = model.bounds().unwrap_or_default();
    let framing = Camera::default().framing(min, max, 16.0 / 9.0);
    renderer.set_camera(&model.cameras().first().map_or(framing, |camera| camera.camera))?;
    let mut frames_while = |goes_on: &dyn Fn(usize) -> bool| {
        let (mut times, mut previous) = (Vec::new(), Instant::now());
        while goes_on(times.len()) {
            // As in `fra bench`, a frame lasts from the end of one wait for the GPU to the end of the next.
            renderer.begin_frame()?;
            let begun = Instant::now();
            times.push((begun - std::mem::replace(&mut previous, begun)).as_secs_f64() * 1e3);
            renderer.upload_scene(scene)?;
            renderer.end_frame()?;
        }
        Ok::<_, fra::Error>(times)
    };
    // Pipelines compile in the first frames, for seconds if they are not cached.
    frames_while(&|frames| frames < 10)?;
    // NVIDIA's driver stalls once, for 2 ms, when it allocates inside a submission after some 500 of them.
    let start = Instant::now();
    frames_while(&|_| start.elapsed() < Duration::from_secs(1))?;
    let (loading, second) = std::thread::scope(|scope| {
        let load = scope.spawn(|| Model::load(model.name(), &LoadOptions::default())?.upload(engine));
        // The device may still be copying what the load handed it last.
        let frames_after = Cell::new(0);
        let times = frames_while(&|_| frames_after.replace(frames_after.get() + u32::from(load.is_finished())) < 3);
        (times, load.join().expect("the load does not panic"))
    });
    let loading = loading?;
    drop(second?);
    let freeing = frames_while(&|frames| frames < loading.len().clamp(5, 200))?;
    // As many frames again show what the machine does to the worst one by itself.
    let calm = frames_while(&|frames| frames < loading.len().max(10))?;
    let usual = median(calm.clone());
    println!("frames: {usual:.2} ms as a rule");
    for (name, times) in [("in a load", loading), ("freeing it", freeing), ("left alone", calm)] {
        let (worst, slow) =
            (times.iter().copied().fold(0.0, f64::max), times.iter().filter(|time| **time > 2.0 * usual));
        println!("{name:>12}: {worst:.2} ms at worst, and {} of {} took twice as long", slow.count(), times.len());
    }
    Ok(())
}

fn main() -> Result<()> {
    let Some(path) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) else {
        println!("usage: cargo bench --bench model -- FILE [--no-frames]");
        return Ok(());
    };
    let (engine, scene) = (Engine::new(&EngineOptions::default())?, Scene::new());
    let before = memory("VmRSS:");
    let model = timed("load", || Model::load(path, &LoadOptions::default()))?;
    timed("upload", || model.upload(&engine))?;
    model.warnings().iter().for_each(|warning| println!("warning: {warning}"));
    let mut placement = timed("place", || model.place(&engine, &scene, Mat4::IDENTITY))?;
    let (kept, peak) = (memory("VmRSS:") - before, memory("VmHWM:") - before);
    timed("facts", || model.facts());
    println!("{} instances: {kept:.0} MiB kept, {peak:.0} MiB at the peak", scene.len());
    move_nodes(&mut placement)?;
    if !std::env::args().any(|argument| argument == "--no-frames") {
        frames_during_a_load(&engine, &scene, &model)?;
    }
    Ok(())
}
