//! Draws a frame's chosen occluders, near to far, so that most far ones are found hidden and skipped.

use super::aabb::Aabb;
use super::bridges::Bridges;
use super::buffer::DepthBuffer;
use super::footprint::Footprints;
use super::mesh::{MeshCache, MeshPainter};
use super::queue::{MeshSource, Occluder, Queue, QueuedMesh};
use super::silhouette::Silhouettes;
use super::simd::{Boxes, F32x8, Kernel, first_lanes, lanes, outlined};
use super::view::Projection;

/// The buffer, and the memory that drawing into it reuses from frame to frame.
#[derive(Default)]
pub(super) struct Canvas {
    pub buffer: DepthBuffer,
    bridges: Bridges,
    painter: MeshPainter,
}

pub(super) struct Draw<'a> {
    pub canvas: &'a mut Canvas,
    pub queue: &'a Queue,
    pub cache: &'a mut MeshCache,
    pub projection: &'a Projection,
}

impl Kernel for Draw<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: F32x8>(mut self) {
        let [width, height] = self.projection.size.map(|side| side as usize);
        self.canvas.buffer.clear(width, height);
        self.canvas.bridges.restart(self.projection);
        let cut_region = self.projection.cut_region();

        let (mut group, mut count) = ([Aabb::default(); 8], 0);
        for occluder in self.queue.chosen() {
            if let Occluder::Box(aabb) = occluder {
                group[count] = *aabb;
                count += 1;
                if count < 8 {
                    continue;
                }
            }
            self.boxes_and_bridges::<V>(&group[..std::mem::take(&mut count)], &cut_region);
            if let Occluder::Mesh(mesh) = occluder {
                self.mesh::<V>(mesh);
            }
        }
        self.boxes_and_bridges::<V>(&group[..count], &cut_region);
        self.canvas.buffer.finish::<V>();
    }
}

impl Draw<'_> {
    #[inline(always)]
    fn boxes_and_bridges<V: F32x8>(&mut self, boxes: &[Aabb], cut_region: &Aabb) {
        if boxes.is_empty() {
            return;
        }
        let Canvas { buffer, bridges, .. } = self.canvas;
        for lane in lanes(draw_boxes::<V>(boxes, self.projection, cut_region, buffer)) {
            bridges.add::<V>(&boxes[lane], self.projection);
        }
        for group in bridges.pending.chunks(8) {
            draw_boxes::<V>(group, self.projection, cut_region, buffer);
        }
        bridges.pending.clear();
    }

    #[inline(always)]
    fn mesh<V: F32x8>(&mut self, mesh: &QueuedMesh) {
        let Canvas { buffer, painter, .. } = self.canvas;
        let footprint = Footprints::new(&V::gather_boxes([&mesh.bounds; 8]), self.projection);
        if buffer.tiles_hide::<V>(&footprint.rects().get(0)) {
            return;
        }
        let faces = match &mesh.source {
            MeshSource::Retained(retained) => retained.faces(),
            MeshSource::Cached(slot) => self.cache.faces(*slot),
        };
        let to_world = mesh.to_world.into_iter().chain(faces.block.map(|block| block.to_mesh)).reduce(|a, b| a * b);
        let projection = to_world.map_or(Some(*self.projection), |to_world| self.projection.of_object(&to_world));
        match (&projection, faces.block) {
            (Some(projection), Some(block)) => {
                _ = draw_boxes::<V>(&[block.aabb], projection, &projection.cut_region(), buffer)
            }
            (Some(projection), None) => painter.draw::<V>(faces, projection, buffer),
            (None, _) => {}
        }
    }
}

/// Draws one to eight boxes, and gives the mask of those that were neither hidden nor cut open.
/// Only those may be bridged: the inside of a box that is cut open is seen through.
#[inline(always)]
fn draw_boxes<V: F32x8>(boxes: &[Aabb], projection: &Projection, cut_region: &Aabb, buffer: &mut DepthBuffer) -> u8 {
    outlined!(V, {
        let group = Boxes::<V>::load(boxes);
        let footprints = Footprints::new(&group, projection);
        let (rects, mut showing) = (footprints.rects(), 0);
        for lane in lanes(first_lanes(boxes.len()) & footprints.on_screen.bits()) {
            showing |= u8::from(!buffer.tiles_hide::<V>(&rects.get(lane))) << lane;
        }
        if showing == 0 {
            return 0;
        }

        let silhouettes = Silhouettes::of_occluders(&group, projection);
        let (clear, mut drawn) = (V::splat(projection.clear_z).lt(footprints.least_z).bits(), 0);
        for lane in lanes(showing & silhouettes.facing) {
            let rect = rects.get(lane);
            if clear >> lane & 1 == 0 && boxes[lane].touches(cut_region) {
                outlined!(V, silhouettes.draw_cut::<V>(lane, &rect, projection, buffer));
            } else {
                drawn |= u8::from(silhouettes.draw::<V>(lane, &rect, buffer)) << lane;
            }
        }
        drawn
    })
}
