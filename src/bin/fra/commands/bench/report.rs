//! What `fra bench` prints.

use fra::{Quality, Renderer, RendererKind};
use serde_json::{Map, Value, json};

use super::samples::Samples;
use crate::{cli, terminal};

pub struct Outcome {
    pub meshes: usize,
    pub moving_meshes: usize,
    pub load_s: f64,
    pub samples: Samples,
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

/// The process's peak resident set in MiB, where the system tells.
fn peak_rss_mb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let field = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(field.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}

pub fn json(arguments: &cli::Bench, renderer: &Renderer, outcome: &Outcome) -> Value {
    let (settings, (width, height), samples) = (renderer.settings(), renderer.size(), &outcome.samples);
    let is_raster = settings.renderer == RendererKind::Raster;
    let traced = !is_raster || settings.lighting_quality != Quality::Off;
    let stages: Map<_, _> =
        samples.stages.iter().map(|(name, times)| (name.clone(), json!(rounded(times.median())))).collect();
    let mut report = json!({
        "scene": arguments.scene.file_stem().unwrap_or_default().to_string_lossy(),
        "adapter": renderer.engine().info().name,
        "settings": {
            "width": width, "height": height, "frames": arguments.frames, "warmup": arguments.warmup,
            "moving": arguments.moving, "sway": arguments.sway, "exact": arguments.exact,
            "renderer": if is_raster { "raster" } else { "rt" },
            "lighting": format!("{:?}", settings.lighting_quality).to_lowercase(),
        },
        "meshes": outcome.meshes,
        "moving_meshes": outcome.moving_meshes,
        "lights": renderer.light_count(),
        "load_s": rounded(outcome.load_s),
        "frame_ms_median": rounded(samples.frame_ms.median()),
        "frame_ms_p99": rounded(samples.frame_ms.percentile(99)),
        "frame_ms_mean": rounded(samples.frame_ms.mean()),
        "cpu_ms_median": rounded(samples.cpu_ms.median()),
        "gpu_ms_median": rounded(samples.gpu_ms.median()),
        "gpu_ms": stages,
        "peak_rss_mb": peak_rss_mb(),
        "vram_mb": renderer.engine().memory_bytes().div_ceil(1 << 20),
        "texture_mb": renderer.stats().texture_bytes.div_ceil(1 << 20),
        "dropped_texture_mb": renderer.stats().dropped_texture_bytes.div_ceil(1 << 20),
        "render_scale": rounded(renderer.stats().render_scale.into()),
    });
    let particular = match traced {
        true => json!({ "gi": settings.gi_samples, "bounces": settings.bounces, "denoise": settings.denoise }),
        false => json!({
            "ssao": format!("{:?}", settings.ssao_quality).to_lowercase(), "cascades": settings.shadow_cascade_count,
            "shadow_map_size": settings.shadow_map_resolution, "shadow_distance": settings.shadow_distance,
            "shadow_taps": settings.shadow_sample_count,
            "rasterizer": format!("{:?}", settings.rasterizer).to_lowercase(),
        }),
    };
    for (name, value) in particular.as_object().into_iter().flatten() {
        report["settings"][name] = value.clone();
    }
    if traced {
        report["rays_per_frame"] = json!(samples.rays.mean() as u64);
        report["rays_per_s"] = json!((samples.rays.mean() / samples.frame_ms.mean() * 1e3) as u64);
    } else {
        report["visible_clusters"] = json!(renderer.stats().visible_clusters);
        report["shadow_clusters"] = json!(renderer.stats().shadow_clusters);
    }
    report
}

/// The same figures, for a person.
pub fn table(report: &Value) -> String {
    let show = |pointer: &str| match report.pointer(pointer) {
        Some(Value::String(text)) => text.clone(),
        Some(Value::Number(number)) => number.to_string(),
        _ => "?".to_owned(),
    };
    let frame = ["/frame_ms_median", "/frame_ms_p99", "/frame_ms_mean"].map(show);
    let mut rows = vec![
        (
            "scene",
            format!(
                "{}: {} mesh nodes, {} moving, {} lights",
                show("/scene"),
                show("/meshes"),
                show("/moving_meshes"),
                show("/lights")
            ),
        ),
        ("device", show("/adapter")),
        (
            "picture",
            format!("{}x{}, {}", show("/settings/width"), show("/settings/height"), show("/settings/renderer")),
        ),
        ("first frame", format!("{} s", show("/load_s"))),
        ("memory", format!("{} MiB resident, {} MiB on the device", show("/peak_rss_mb"), show("/vram_mb"))),
        ("frame", format!("{} ms median, {} ms 99th percentile, {} ms mean", frame[0], frame[1], frame[2])),
        ("CPU", format!("{} ms", show("/cpu_ms_median"))),
        ("GPU", format!("{} ms", show("/gpu_ms_median"))),
    ];
    rows.extend(
        report["gpu_ms"].as_object().into_iter().flatten().map(|(stage, time)| ("", format!("{stage:18}{time} ms"))),
    );
    rows.extend(report["rays_per_s"].as_f64().map(|rate| ("rays", format!("{:.1} million a second", rate / 1e6))));
    terminal::table(&rows)
}
