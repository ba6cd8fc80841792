//! The frame protocol: begin, submit, finalize, query.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use glam::{Mat4, Vec3, Vec4};

use super::draw::{Canvas, Draw};
use super::frustum::Planes;
use super::mesh::{MeshCache, check_triangles};
use super::query::{Culled, QueryMany, QueryOne, Tests};
use super::queue::{ChooseNearest, Mark, MeshSource, Queue, QueuedMesh, SubmitBoxes};
use super::view::{Projection, View};
use super::{Aabb, Error, Frustum, MAX_BUFFER_SIZE, OccluderMesh, Result, Settings, Stats};

/// A frustum and occlusion culler for one camera.
///
/// Each frame: [`begin_frame`](Self::begin_frame), submit occluders, [`finalize`](Self::finalize),
/// and then query, from as many threads as you like. A query that comes earlier tests the frustum
/// alone, and with no frame at all everything is visible.
#[derive(Default)]
pub struct CullingSystem {
    settings: Settings,
    frame: Frame,
    /// How many more frames the adaptive pause lasts.
    frames_to_skip: u32,
    queue: Queue,
    cache: MeshCache,
    canvas: Canvas,
    clip_depths: Vec<f32>,
    /// Planes that reject nothing.
    no_planes: Planes,
}

#[derive(Default)]
struct Frame {
    view: Option<View>,
    finalized: bool,
    /// Set while the buffer holds this frame's occluders.
    drawn: Option<Projection>,
    stats: Stats,
    counters: Counters,
}

/// The outcomes of queries. They have a cache line to themselves, as threads write them.
#[derive(Default)]
#[repr(align(128))]
struct Counters {
    visible: AtomicUsize,
    by_frustum: AtomicUsize,
    by_occlusion: AtomicUsize,
}

impl Counters {
    #[inline]
    fn add(&self, tested: usize, Culled { by_frustum, by_occlusion }: Culled) {
        let visible = tested - by_frustum - by_occlusion;
        for (counter, count) in
            [(&self.visible, visible), (&self.by_frustum, by_frustum), (&self.by_occlusion, by_occlusion)]
        {
            if count > 0 {
                counter.fetch_add(count, Ordering::Relaxed);
            }
        }
    }
}

fn saturated(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

impl CullingSystem {
    /// A culler with the default settings. It allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// The current settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes the settings. The depth conventions apply from the next frame, and the rest at once.
    /// A new size empties the buffer, so queries test the frustum alone until it is drawn again.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<()> {
        let size = (settings.width, settings.height);
        if [size.0, size.1].iter().any(|side| !(1..=MAX_BUFFER_SIZE).contains(side)) {
            return Err(Error::BadBufferSize(size.0, size.1));
        }
        if !settings.simd.is_available() {
            return Err(Error::UnsupportedSimd(settings.simd));
        }
        if size != (self.settings.width, self.settings.height) {
            self.frame.drawn = None;
        }
        self.frames_to_skip = if settings.adaptive { self.frames_to_skip.min(settings.probe_interval) } else { 0 };
        self.frame.stats.occlusion_skipped &= settings.adaptive || self.frame.finalized;
        self.settings = *settings;
        Ok(())
    }

    /// Ends the last frame, and begins one with the frustum of `view_projection`. Occluders are
    /// chosen by their distance from `camera_position`. After an error there is no frame.
    pub fn begin_frame(&mut self, view_projection: Mat4, camera_position: Vec3) -> Result<()> {
        let frustum = Frustum::from_view_projection(view_projection, self.settings.clip_depth);
        self.begin_frame_with_frustum(&frustum, view_projection, camera_position)
    }

    /// As [`begin_frame`](Self::begin_frame), with the planes that frustum tests are to use.
    pub fn begin_frame_with_frustum(
        &mut self,
        frustum: &Frustum,
        view_projection: Mat4,
        camera_position: Vec3,
    ) -> Result<()> {
        self.end_frame();
        self.frame.view = Some(View::new(view_projection, camera_position, frustum, &self.settings)?);
        self.frame.stats.occlusion_skipped = self.frames_to_skip > 0 && self.settings.occlusion_culling;
        self.frames_to_skip = self.frames_to_skip.saturating_sub(1);
        Ok(())
    }

    /// Forgets the frame, so that everything is visible until the next begins. Beginning one does this too.
    pub fn end_frame(&mut self) {
        let Settings { adaptive, occlusion_culling, probe_interval, .. } = self.settings;
        if adaptive && occlusion_culling && self.frame.drawn.is_some() && self.stats().occlusion_culled == 0 {
            self.frames_to_skip = probe_interval;
        }
        self.frame = Frame::default();
        self.queue.rewind(Mark::default());
        self.cache.next_frame();
    }

    /// Submits a box in world space, which must be solid throughout.
    pub fn submit_box(&mut self, aabb: &Aabb) -> Result<()> {
        self.submit(1, |this, eye| {
            if !aabb.is_valid() {
                return Err(Error::BadBox { index: 0, found: *aabb });
            }
            if this.admits(aabb) { this.queue.push_box(aabb, eye) } else { Ok(()) }
        })
    }

    /// Submits many boxes, or none if one is not valid.
    pub fn submit_boxes(&mut self, boxes: &[Aabb]) -> Result<()> {
        self.submit(boxes.len(), |this, eye| {
            let planes = this.frame.view.as_ref().map_or(&this.no_planes, |view| &view.planes);
            this.settings.simd.run(SubmitBoxes { queue: &mut this.queue, planes, eye, boxes })
        })
    }

    /// Submits opaque triangles in world space, counter-clockwise from outside, as one occluder.
    /// An [`OccluderMesh`] saves checking and comparing them each frame.
    pub fn submit_triangles(&mut self, vertices: &[Vec3], indices: &[u32]) -> Result<()> {
        self.submit(1, |this, eye| {
            let bounds = check_triangles(vertices, indices)?;
            if indices.is_empty() || !this.admits(&bounds) {
                return Ok(());
            }
            let source = MeshSource::Cached(this.cache.keep(vertices, indices));
            this.queue.push_mesh(QueuedMesh { source, to_world: None, bounds }, eye)
        })
    }

    /// Submits a retained mesh with the affine transform that takes it to world space.
    pub fn submit_mesh(&mut self, mesh: &OccluderMesh, transform: Mat4) -> Result<()> {
        self.submit_meshes([(mesh, transform)])
    }

    /// Submits many retained meshes, or none if a transform is not valid.
    pub fn submit_meshes<'a>(
        &mut self,
        meshes: impl IntoIterator<Item = (&'a OccluderMesh, Mat4), IntoIter: ExactSizeIterator>,
    ) -> Result<()> {
        let meshes = meshes.into_iter();
        self.submit(meshes.len(), |this, eye| {
            for (mesh, transform) in meshes {
                if !transform.is_finite() {
                    return Err(Error::NotFinite("the transform"));
                }
                // A matrix that came from an inversion has a little noise in this row.
                if !transform.row(3).abs_diff_eq(Vec4::W, 1e-6) {
                    return Err(Error::NotAffine);
                }
                let Some(bounds) = mesh.bounds() else { continue };
                let to_world = (transform != Mat4::IDENTITY).then(|| transform.as_dmat4());
                let bounds = to_world.as_ref().map_or(bounds, |to_world| bounds.transformed(to_world));
                if this.admits(&bounds) {
                    this.queue
                        .push_mesh(QueuedMesh { source: MeshSource::Retained(mesh.clone()), to_world, bounds }, eye)?;
                }
            }
            Ok(())
        })
    }

    /// Runs `push` on `count` occluders if the frame takes any, and undoes it if it fails.
    #[inline]
    fn submit(&mut self, count: usize, push: impl FnOnce(&mut Self, Vec3) -> Result<()>) -> Result<()> {
        let eye = self.open_view()?.position;
        let (mark, before) = (self.queue.mark(), self.queue.len());
        push(self, eye).inspect_err(|_| self.queue.rewind(mark))?;
        let stats = &mut self.frame.stats;
        stats.occluders_submitted = saturated(self.queue.len());
        stats.occluders_rejected =
            stats.occluders_rejected.saturating_add(saturated(count + before - self.queue.len()));
        Ok(())
    }

    fn open_view(&self) -> Result<&View> {
        if self.frame.finalized { Err(Error::Finalized) } else { self.frame.view.as_ref().ok_or(Error::NoFrame) }
    }

    fn admits(&self, aabb: &Aabb) -> bool {
        let planes = self.frame.view.as_ref().map_or(&self.no_planes, |view| &view.planes);
        self.settings.simd.run(QueryOne { tests: Tests { planes, occlusion: None }, aabb }).by_frustum == 0
    }

    /// Draws the nearest occluders, up to the budget. The frame takes no more after this.
    pub fn finalize(&mut self) -> Result<()> {
        let (start, settings) = (Instant::now(), &self.settings);
        let projection = self.open_view()?.project(settings.width as usize, settings.height as usize);
        self.frame.finalized = true;
        let wanted = settings.occlusion_culling && !self.frame.stats.occlusion_skipped;
        let Some(projection) = projection.filter(|_| wanted) else { return Ok(()) };
        let count =
            settings.simd.run(ChooseNearest { queue: &mut self.queue, budget: settings.max_occluders as usize });
        if count > 0 {
            let Self { canvas, queue, cache, .. } = self;
            settings.simd.run(Draw { canvas, queue, cache, projection: &projection });
            self.frame.drawn = Some(projection);
            self.frame.stats.occluders_rasterized = saturated(count);
            self.frame.stats.rasterize_ms = start.elapsed().as_secs_f32() * 1e3;
        }
        Ok(())
    }

    /// Whether any of a box may be seen. A box that is not valid is visible.
    pub fn is_visible(&self, aabb: &Aabb) -> bool {
        self.query_one(self.tests(true), aabb)
    }

    /// As [`is_visible`](Self::is_visible), without the occluders.
    pub fn is_visible_frustum_only(&self, aabb: &Aabb) -> bool {
        self.query_one(self.tests(false), aabb)
    }

    /// [`is_visible`](Self::is_visible) for each box, many times faster. The two slices must be as long.
    pub fn test_boxes(&self, boxes: &[Aabb], visible: &mut [bool]) -> Result<()> {
        self.query_many(self.tests(true), boxes, visible)
    }

    /// As [`test_boxes`](Self::test_boxes), without the occluders.
    pub fn test_boxes_frustum_only(&self, boxes: &[Aabb], visible: &mut [bool]) -> Result<()> {
        self.query_many(self.tests(false), boxes, visible)
    }

    #[inline]
    fn tests(&self, occlusion: bool) -> Tests<'_> {
        let view = self.frame.view.as_ref().filter(|_| self.settings.frustum_culling);
        let drawn = self.frame.drawn.as_ref().filter(|_| occlusion && self.settings.occlusion_culling);
        Tests {
            planes: view.map_or(&self.no_planes, |view| &view.planes),
            occlusion: drawn.map(|projection| (projection, &self.canvas.buffer)),
        }
    }

    #[inline]
    fn query_one(&self, tests: Tests, aabb: &Aabb) -> bool {
        let culled = self.settings.simd.run(QueryOne { tests, aabb });
        self.frame.counters.add(1, culled);
        culled.by_frustum + culled.by_occlusion == 0
    }

    fn query_many(&self, tests: Tests, boxes: &[Aabb], visible: &mut [bool]) -> Result<()> {
        if boxes.len() != visible.len() {
            return Err(Error::LengthMismatch { boxes: boxes.len(), results: visible.len() });
        }
        self.frame.counters.add(boxes.len(), self.settings.simd.run(QueryMany { tests, boxes, visible }));
        Ok(())
    }

    /// The counters of this frame so far.
    pub fn stats(&self) -> Stats {
        let Counters { visible, by_frustum, by_occlusion } = &self.frame.counters;
        let [visible, by_frustum, by_occlusion] =
            [visible, by_frustum, by_occlusion].map(|count| count.load(Ordering::Relaxed));
        Stats {
            tested: saturated(visible + by_frustum + by_occlusion),
            frustum_culled: saturated(by_frustum),
            occlusion_culled: saturated(by_occlusion),
            ..self.frame.stats
        }
    }

    /// The occlusion buffer as clip depths, for debugging: `width * height` of them, the top row first.
    /// A pixel that no occluder covers has the far plane's depth.
    pub fn depth_buffer(&mut self) -> &[f32] {
        let (width, height) = (self.settings.width as usize, self.settings.height as usize);
        self.clip_depths.clear();
        if let (Some(view), Some(projection)) = (&self.frame.view, &self.frame.drawn) {
            let (to_depth, buffer) = (view.to_clip_depth(projection), &self.canvas.buffer);
            let pixels = (0..width * height).map(|index| (index % width, index / width));
            self.clip_depths.extend(pixels.map(|(x, y)| to_depth(x, y, buffer.pixel(x, y))));
        } else {
            self.clip_depths.resize(width * height, self.frame.view.as_ref().map_or(1.0, View::far_depth));
        }
        &self.clip_depths
    }
}
