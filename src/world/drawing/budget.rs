//! How long the lists of clusters are, and what is said when they were too short.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::gpu::shaders::Counters;
use crate::graph::Results;

/// Lists have room for this many clusters, or for all of a smaller scene, until a frame needs more.
const FIRST_CAPACITY: u64 = 4 << 20;
/// Two phases of this many clusters use up the 32 bits of a triangle's id.
const MAX_CAPACITY: u64 = (1 << 25) - 1;

/// A list that was too short for a frame, which therefore lacks something.
#[derive(Clone, Copy)]
pub(crate) struct Overflow {
    /// In the plural.
    pub items: &'static str,
    pub wanted: u64,
    pub room: u64,
    /// Whether the next frame gets more room.
    pub can_grow: bool,
}

impl fmt::Display for Overflow {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a frame had {} {}, and room for {}", self.wanted, self.items, self.room)
    }
}

/// How long lists must be, by what earlier frames needed.
#[derive(Default)]
pub(crate) struct ClusterBudget {
    most_wanted: u64,
    /// Counts the frames that needed more than they had, so that no cache keeps one.
    pub overflows: u32,
}

/// Goes with the counters that a frame reads back.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Report {
    pub kind: u32,
    pub capacity: u32,
}

impl ClusterBudget {
    /// For passes of which none can have more than so many candidates.
    pub(super) fn capacity_for(&self, clusters: u64) -> usize {
        clusters.min(FIRST_CAPACITY.max(self.most_wanted * 3 / 2)).clamp(1, MAX_CAPACITY) as usize
    }

    /// How many clusters a finished frame drew, by the `TARGET_` constants, and whether a list was too short for it.
    pub fn collect(&mut self, results: &Results) -> ([u32; 3], Option<Overflow>) {
        let (mut drawn, mut overflow) = ([0u32; 3], None);
        for (Report { kind, capacity }, phases) in results.of::<Report, Counters>() {
            for phase in phases {
                let (wanted, room) = (phase.candidates.count.max(phase.spans.count).into(), capacity.into());
                let count =
                    phase.compute_clusters.count + phase.draws.iter().map(|draw| draw.instance_count).sum::<u32>();
                drawn[kind as usize] = drawn[kind as usize].saturating_add(count);
                self.most_wanted = self.most_wanted.max(wanted);
                if wanted > room {
                    overflow = Some(Overflow {
                        items: "clusters of triangles in one pass",
                        wanted,
                        room,
                        can_grow: room < MAX_CAPACITY,
                    });
                }
            }
        }
        self.overflows += u32::from(overflow.is_some());
        (drawn, overflow)
    }
}
