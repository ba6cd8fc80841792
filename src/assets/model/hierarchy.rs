//! Parents and children, and what a node inherits: its place, its visibility and the host's flags.
//!
//! A change only marks the nodes that it reaches, and stops at those that are marked already. They are worked out when
//! they are asked for, so changing every link of a chain costs no more than the chain is long. Nothing here recurses.

use std::ops::Index;

use glam::{Mat4, Vec4};

/// The bits of what is inherited. Each node has this one, until it is removed.
pub(super) const PLACE: u16 = 1 << 9;
pub(super) const VISIBLE: u16 = 1 << 8;
pub(super) const FLAGS: u16 = 0xff;

const NONE: u32 = u32::MAX;

#[inline]
fn linked(node: u32) -> Option<u32> {
    (node != NONE).then_some(node)
}

fn each_bit(bits: u16) -> impl Iterator<Item = u16> {
    (0..=PLACE.ilog2()).map(|shift| 1 << shift).filter(move |bit| bits & bit != 0)
}

/// An affine matrix as its top three rows.
#[derive(Clone, Copy, Default, PartialEq)]
struct Packed([Vec4; 3]);

impl Packed {
    #[inline]
    fn new(matrix: &Mat4) -> Self {
        let rows = matrix.transpose();
        Self([rows.x_axis, rows.y_axis, rows.z_axis])
    }

    #[inline]
    fn matrix(&self) -> Mat4 {
        Mat4::from_cols(self.0[0], self.0[1], self.0[2], Vec4::W).transpose()
    }

    #[inline]
    fn times(&self, Self([x, y, z]): &Self) -> Self {
        let row = |row: Vec4| *x * row.x + *y * row.y + *z * row.z + Vec4::W * row.w;
        Self([row(self.0[0]), row(self.0[1]), row(self.0[2])])
    }
}

pub(super) fn affine(matrix: Mat4) -> Mat4 {
    Packed::new(&matrix).matrix()
}

/// All that moving a leaf touches: two cache lines, with a value of up to 16 bytes.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub(super) struct Entry<T> {
    local: Packed,
    world: Packed,
    parent: u32,
    first_child: u32,
    own: u16,
    /// The bits that it and all its ancestors have.
    inherited: u16,
    /// What has to be worked out again. That is so too for each child that has the same bit of its own.
    stale: u16,
    /// What has been stale since it was listed among the changes.
    changed: u16,
    pub value: T,
}

impl<T> Entry<T> {
    #[inline]
    pub(super) fn local(&self) -> Mat4 {
        self.local.matrix()
    }

    /// As of the last time that it was resolved.
    #[inline]
    pub(super) fn world(&self) -> Mat4 {
        self.world.matrix()
    }

    pub(super) fn parent(&self) -> Option<u32> {
        linked(self.parent)
    }

    #[inline]
    pub(super) fn is_leaf(&self) -> bool {
        self.first_child == NONE
    }

    pub(super) fn own(&self) -> u16 {
        self.own
    }

    /// As of the last time that it was resolved.
    pub(super) fn inherited(&self) -> u16 {
        self.inherited
    }

    #[inline]
    pub(super) fn changed(&self) -> u16 {
        self.changed
    }
}

/// The first of a list has the last before it, and the last has none after it.
#[derive(Clone, Copy, Default)]
struct Siblings {
    before: u32,
    after: u32,
}

/// It trusts its callers to name only nodes that exist, and to make no cycle.
#[derive(Clone)]
pub(super) struct Hierarchy<T> {
    entries: Vec<Entry<T>>,
    siblings: Vec<Siblings>,
    first_root: u32,
    changes: Vec<u32>,
    /// For [`Self::resolve_ancestors`].
    way_up: Vec<u32>,
}

impl<T> Index<u32> for Hierarchy<T> {
    type Output = Entry<T>;

    #[inline]
    fn index(&self, node: u32) -> &Entry<T> {
        &self.entries[node as usize]
    }
}

impl<T: Default> Hierarchy<T> {
    /// Changing that many nodes allocates nothing.
    pub(super) fn with_capacity(count: usize) -> Self {
        Self {
            entries: Vec::with_capacity(count),
            siblings: Vec::with_capacity(count),
            first_root: NONE,
            changes: Vec::with_capacity(count),
            way_up: Vec::with_capacity(count),
        }
    }

    /// Also the vacant ones.
    pub(super) fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }

    pub(super) fn value_mut(&mut self, node: u32) -> &mut T {
        &mut self.entries[node as usize].value
    }

    pub(super) fn contains(&self, node: usize) -> bool {
        self.entries.get(node).is_some_and(|entry| entry.own & PLACE != 0)
    }

    /// Appends vacant entries, and gives the first.
    pub(super) fn grow(&mut self, count: usize) -> u32 {
        let first = self.entries.len();
        self.entries.resize_with(first + count, Entry::default);
        self.siblings.resize(first + count, Siblings::default());
        first as u32
    }

    /// Makes a vacant entry its parent's last child, with all flags set. It is resolved, and is no change.
    pub(super) fn insert(&mut self, node: u32, parent: Option<u32>, local: &Mat4, visible: bool) {
        let entry = &mut self.entries[node as usize];
        (entry.local, entry.first_child, entry.stale) = (Packed::new(local), NONE, PLACE);
        entry.own = PLACE | FLAGS | if visible { VISIBLE } else { 0 };
        self.link(node, parent);
        self.resolve(node);
    }

    /// Vacates the entries of a node and its descendants, and appends them to `vacant`.
    pub(super) fn remove(&mut self, top: u32, vacant: &mut Vec<u32>) {
        self.unlink(top);
        let mut next = Some(top);
        while let Some(node) = next {
            let entry = &mut self.entries[node as usize];
            (entry.own, entry.stale) = (0, 0);
            vacant.push(node);
            next = linked(entry.first_child).or_else(|| self.past(node, top));
        }
    }

    pub(super) fn set_parent(&mut self, node: u32, parent: Option<u32>) {
        self.unlink(node);
        self.link(node, parent);
        each_bit(self[node].own).for_each(|bit| self.mark(node, bit));
    }

    /// Without a parent, the first root.
    pub(super) fn first_child(&self, parent: Option<u32>) -> Option<u32> {
        linked(parent.map_or(self.first_root, |parent| self[parent].first_child))
    }

    #[inline]
    pub(super) fn next_sibling(&self, node: u32) -> Option<u32> {
        linked(self.siblings[node as usize].after)
    }

    fn first_child_mut(&mut self, parent: Option<u32>) -> &mut u32 {
        parent.map_or(&mut self.first_root, |parent| &mut self.entries[parent as usize].first_child)
    }

    fn link(&mut self, node: u32, parent: Option<u32>) {
        self.entries[node as usize].parent = parent.unwrap_or(NONE);
        let mut before = node;
        match self.first_child(parent) {
            Some(first) => {
                before = std::mem::replace(&mut self.siblings[first as usize].before, node);
                self.siblings[before as usize].after = node;
            }
            None => *self.first_child_mut(parent) = node,
        }
        self.siblings[node as usize] = Siblings { before, after: NONE };
    }

    fn unlink(&mut self, node: u32) {
        let (parent, Siblings { before, after }) = (self[node].parent(), self.siblings[node as usize]);
        match self.first_child_mut(parent) {
            first if *first == node => *first = after,
            _ => self.siblings[before as usize].after = after,
        }
        if let Some(follower) = linked(after).or(self.first_child(parent)) {
            self.siblings[follower as usize].before = before;
        }
    }

    /// What follows a node and its descendants, depth first, among those of `top`.
    #[inline]
    fn past(&self, mut node: u32, top: u32) -> Option<u32> {
        while node != top {
            match self.next_sibling(node) {
                None => node = self[node].parent,
                sibling => return sibling,
            }
        }
        None
    }

    #[inline]
    pub(super) fn set_local(&mut self, node: u32, local: &Mat4) {
        let (entry, local) = (&mut self.entries[node as usize], Packed::new(local));
        if entry.local != local {
            entry.local = local;
            self.mark(node, PLACE);
        }
    }

    /// For a caller that sees to a leaf at once: gives its new world matrix, and does not list it among the changes.
    /// Any other node, and a leaf that is listed already, is left to [`Self::set_local`].
    #[inline(always)]
    pub(super) fn set_local_at_once(&mut self, node: u32, local: &Mat4) -> Option<Mat4> {
        let (entry, packed) = (&mut self.entries[node as usize], Packed::new(local));
        if !entry.is_leaf() || entry.changed != 0 {
            self.set_local(node, local);
            return None;
        }
        (std::mem::replace(&mut entry.local, packed) != packed).then(|| self.inherit(node).matrix())
    }

    pub(super) fn set_visible(&mut self, node: u32, visible: bool) {
        self.set_own(node, VISIBLE, if visible { VISIBLE } else { 0 });
    }

    /// Sets those of a node's own bits that are in `mask`.
    pub(super) fn set_own(&mut self, node: u32, mask: u16, bits: u16) {
        let entry = &mut self.entries[node as usize];
        let flipped = (entry.own ^ bits) & mask;
        entry.own ^= flipped;
        // Under a parent that is known to lack a bit, it makes no difference.
        let matters = entry.parent().map_or(u16::MAX, |parent| self[parent].inherited | self[parent].stale);
        each_bit(flipped & matters).for_each(|bit| self.mark(node, bit));
    }

    /// Makes one bit stale in a node, and in the descendants that it reaches.
    #[inline]
    fn mark(&mut self, top: u32, bit: u16) {
        let mut next = Some(top);
        while let Some(node) = next {
            let entry = &mut self.entries[node as usize];
            next = None;
            if entry.stale & bit == 0 && (node == top || entry.own & bit != 0) {
                if entry.changed == 0 {
                    self.changes.push(node);
                }
                entry.stale |= bit;
                entry.changed |= bit;
                next = linked(entry.first_child);
            }
            next = next.or_else(|| self.past(node, top));
        }
    }

    /// Brings what a node inherits up to date.
    #[inline(always)]
    pub(super) fn resolve(&mut self, node: u32) -> &Entry<T> {
        if self[node].stale != 0 {
            if self.stale_parent(node).is_some() {
                self.resolve_ancestors(node);
            }
            self.inherit(node);
        }
        &self[node]
    }

    #[inline(always)]
    fn stale_parent(&self, node: u32) -> Option<u32> {
        self[node].parent().filter(|parent| self[*parent].stale != 0)
    }

    #[inline(never)]
    fn resolve_ancestors(&mut self, mut node: u32) {
        while let Some(parent) = self.stale_parent(node) {
            self.way_up.push(parent);
            node = parent;
        }
        while let Some(ancestor) = self.way_up.pop() {
            self.inherit(ancestor);
        }
    }

    #[inline(always)]
    fn inherit(&mut self, node: u32) -> Packed {
        let Entry { local, own, parent, .. } = &self[node];
        let (world, inherited) = match self.entries.get(*parent as usize) {
            Some(parent) => (parent.world.times(local), parent.inherited & own),
            None => (*local, *own),
        };
        let entry = &mut self.entries[node as usize];
        (entry.world, entry.inherited, entry.stale) = (world, inherited, 0);
        world
    }

    /// The nodes that changes have reached, each once. Some may have been removed since.
    #[inline]
    pub(super) fn changes(&self) -> &[u32] {
        &self.changes
    }

    /// Keeps only that many of the changes. The others are resolved, so that the next change lists them again.
    #[inline]
    pub(super) fn truncate_changes(&mut self, kept: usize) {
        for index in kept..self.changes.len() {
            let node = self.changes[index];
            self.resolve(node);
            self.entries[node as usize].changed = 0;
        }
        self.changes.truncate(kept);
    }
}
