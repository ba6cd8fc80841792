//! Runs the culler over workloads with ground truth: false culls, the share culled, and time.
//!
//! `cargo bench --bench culling -- FOLDER [PASSES]`, where the folder has `city.cull`, `voxel.cull`,
//! `slits.cull` and `castle.cull`. It fails on a false cull or a share below its floor, and never on time.

mod workload;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use fra::culling::{self, CullingSystem, OccluderMesh, Settings, SimdPath};
use fra::glam::Mat4;
use workload::{Frame, Workload};

/// The file, the occluder budget, and the least percentage of hidden boxes to cull.
const CASES: [(&str, u32, f64); 5] =
    [("city", 192, 99.0), ("voxel", 192, 77.0), ("voxel", u32::MAX, 97.0), ("slits", 192, 94.0), ("castle", 192, 89.0)];

#[derive(Clone, Copy, Debug)]
enum Calls {
    Batch,
    /// One call for each box and each mesh's triangles.
    Plain,
}

struct Run<'a> {
    workload: &'a Workload,
    meshes: &'a [OccluderMesh],
    calls: Calls,
    culler: CullingSystem,
    visible: Vec<bool>,
}

struct Outcome {
    false_culls: usize,
    share: f64,
    /// The mean, over the frames, of each one's fastest pass.
    microseconds: f64,
}

impl Run<'_> {
    fn frame(&mut self, frame: &Frame) -> culling::Result<()> {
        let Self { workload, culler, visible, .. } = self;
        culler.begin_frame(Mat4::from_cols_array(&frame.camera.view_projection), frame.camera.eye)?;
        match self.calls {
            Calls::Batch => {
                culler.submit_boxes(&workload.boxes)?;
                culler.submit_meshes(self.meshes.iter().map(|mesh| (mesh, Mat4::IDENTITY)))?;
                culler.finalize()?;
                culler.test_boxes(&workload.occludees, visible)
            }
            Calls::Plain => {
                workload.boxes.iter().try_for_each(|aabb| culler.submit_box(aabb))?;
                workload.meshes.iter().try_for_each(|mesh| culler.submit_triangles(&mesh.vertices, &mesh.indices))?;
                culler.finalize()?;
                visible
                    .iter_mut()
                    .zip(&workload.occludees)
                    .for_each(|(visible, aabb)| *visible = culler.is_visible(aabb));
                Ok(())
            }
        }
    }

    fn measure(&mut self, passes: usize) -> culling::Result<Outcome> {
        let frames = &self.workload.frames;
        let (mut fastest, mut false_culls, mut culled, mut hidden) = (vec![f64::INFINITY; frames.len()], 0, 0, 0);
        for pass in 0..passes {
            for (frame, fastest) in frames.iter().zip(&mut fastest) {
                let start = Instant::now();
                self.frame(frame)?;
                *fastest = fastest.min(start.elapsed().as_secs_f64() * 1e6);
                if pass + 1 == passes {
                    let culled_of =
                        |truth: &[bool]| truth.iter().zip(&self.visible).filter(|(set, seen)| **set && !**seen).count();
                    false_culls += culled_of(&frame.visible);
                    culled += culled_of(&frame.hidden);
                    hidden += frame.hidden.iter().filter(|hidden| **hidden).count();
                }
            }
        }
        let microseconds = fastest.iter().sum::<f64>() / frames.len() as f64;
        Ok(Outcome { false_culls, share: 100.0 * culled as f64 / hidden as f64, microseconds })
    }
}

fn run_all(folder: &Path, passes: usize) -> Result<bool, Box<dyn Error>> {
    let mut passed = true;
    println!("workload  occluders  path      calls  false culls   share  frame, us");
    for (name, max_occluders, floor) in CASES {
        let path = folder.join(name).with_extension("cull");
        let workload = &Workload::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        let meshes = workload.meshes.iter().map(|mesh| OccluderMesh::new(&mesh.vertices, &mesh.indices));
        let meshes = &meshes.collect::<Result<Vec<_>, _>>()?;
        for (simd, calls) in SimdPath::available().flat_map(|simd| [(simd, Calls::Batch), (simd, Calls::Plain)]) {
            let mut culler = CullingSystem::new();
            culler.set_settings(&Settings { max_occluders, simd, adaptive: false, ..Default::default() })?;
            let mut run = Run { workload, meshes, calls, culler, visible: vec![false; workload.occludees.len()] };
            let Outcome { false_culls, share, microseconds } = run.measure(passes)?;
            let holds = false_culls == 0 && share >= floor;
            let budget = if max_occluders == u32::MAX { "all".into() } else { max_occluders.to_string() };
            let (simd, verdict) = (format!("{simd:?}"), if holds { "" } else { "  FAILED" });
            println!("{name:10}{budget:11}{simd:10}{calls:?}{false_culls:13}{share:7.2}%{microseconds:11.0}{verdict}");
            passed &= holds;
        }
    }
    Ok(passed)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(folder) = arguments.next() else {
        println!("usage: cargo bench --bench culling -- FOLDER [PASSES]");
        return Ok(ExitCode::SUCCESS);
    };
    let passes = arguments.next().map_or(Ok(20), |passes| passes.parse())?;
    Ok(if run_all(folder.as_ref(), passes)? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
