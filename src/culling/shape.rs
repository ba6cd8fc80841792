//! Walks the tiles of one box's silhouette, to draw it or to test it.

use super::buffer::{DepthBuffer, Tile};
use super::footprint::{HUGE, Rect};
use super::silhouette::{Edge, Linear, Silhouettes, is_in_use, over_pixel, scaled};
use super::simd::{F32x8, lanes};
use super::view::Projection;

impl Silhouettes {
    /// Draws an occluder, and says whether it reached a tile that it could change.
    #[inline(always)]
    pub fn draw<V: F32x8>(&self, lane: usize, rect: &Rect, buffer: &mut DepthBuffer) -> bool {
        Shape::<V>::new(self, lane, rect).draw(None, buffer)
    }

    /// Draws an occluder that the near plane may cut open: only where one of its front planes is past it.
    #[inline(always)]
    pub fn draw_cut<V: F32x8>(&self, lane: usize, rect: &Rect, projection: &Projection, buffer: &mut DepthBuffer) {
        let near = scaled(projection.near.as_vec3().into(), V::splat(1.0 - 4.0 * projection.depth_margin));
        let grow = 0.5 + projection.margin;
        let near = over_pixel(near, -grow);
        for plane in &self.planes {
            let [a, b, farthest] = [V::load(&plane[0]), V::load(&plane[1]), V::load(&plane[2])];
            let nearest = (a.abs() + b.abs()).mul_add(V::splat(2.0 * grow), farthest);
            let past_near = Edge::new([near[0] - a, near[1] - b, near[2] - nearest]);
            if is_in_use(plane, lane) {
                Shape::<V>::new(self, lane, rect).draw(Some(&past_near), buffer);
            }
        }
    }

    /// Whether a queried box touches the screen, and is behind the buffer wherever it does.
    #[inline(always)]
    pub fn is_hidden<V: F32x8>(&self, lane: usize, rect: &Rect, buffer: &DepthBuffer) -> bool {
        Shape::<V>::new(self, lane, rect).is_hidden(buffer)
    }
}

/// One silhouette, within its rectangle.
struct Shape<'a, V> {
    edges: &'a [Edge; 6],
    lane: usize,
    strips: std::ops::Range<usize>,
    columns: [V; 2],
    rows: [V; 2],
    nearest: V,
    /// Those in use come first.
    planes: [Linear<V>; 3],
    plane_count: usize,
    /// The highest value of each plane in the first tile.
    peaks: [V; 3],
}

impl<'a, V: F32x8> Shape<'a, V> {
    #[inline(always)]
    pub fn new(silhouettes: &'a Silhouettes, lane: usize, rect: &Rect) -> Self {
        let zero = V::splat(0.0);
        let (mut planes, mut peaks) = ([[zero; 3]; 3], [zero; 3]);
        let in_use = silhouettes.planes.each_ref().map(|plane| is_in_use(plane, lane));
        let order =
            [if in_use[0] { 0 } else { 1 + usize::from(!in_use[1]) }, 1 + usize::from(!(in_use[0] & in_use[1])), 2];
        for (index, [a, b, c]) in order.map(|axis| &silhouettes.planes[axis]).into_iter().enumerate() {
            let [a, b, c] = [V::splat(a.0[lane]), V::splat(b.0[lane]), V::splat(c.0[lane])];
            (planes[index], peaks[index]) = ([a, b, c], (a.max(zero) + b.max(zero)).mul_add(V::splat(7.0), c));
        }
        let (columns, rows) =
            ([V::whole(rect.left), V::whole(rect.right)], [V::whole(rect.top), V::whole(rect.bottom)]);
        Self {
            edges: &silhouettes.edges,
            lane,
            strips: rect.strips(),
            columns,
            rows,
            nearest: V::splat(rect.nearest),
            planes,
            plane_count: in_use.map(usize::from).iter().sum(),
            peaks,
        }
    }

    /// Draws the part inside `limit`, and says whether it reached a tile that it could change.
    #[inline(always)]
    pub fn draw(&self, limit: Option<&Edge>, buffer: &mut DepthBuffer) -> bool {
        let mut reached = false;
        for first_strip in self.strips.clone().step_by(8) {
            let (used, first_tiles, last_tiles) = self.tiles_in_strips(first_strip);
            for step in lanes(used) {
                let (strip, mut first, last) =
                    (first_strip + step, first_tiles[step] as usize, last_tiles[step] as usize);
                while first <= last {
                    let open = buffer.open_tiles(strip, first, last, self.nearest_in_tiles(strip, first));
                    if open != 0 {
                        let span = self.span(strip, limit);
                        let start = strip * buffer.tiles_across + first;
                        for tile in lanes(open) {
                            let pixels = &mut buffer.tiles[start + tile];
                            buffer.farthest[start + tile] = match self.plane_count {
                                1 => span.draw::<1>(first + tile, pixels),
                                2 => span.draw::<2>(first + tile, pixels),
                                _ => span.draw::<3>(first + tile, pixels),
                            };
                        }
                        reached = true;
                    }
                    first += 8;
                }
            }
        }
        reached
    }

    #[inline(always)]
    pub fn is_hidden(&self, buffer: &DepthBuffer) -> bool {
        let mut on_screen = false;
        for first_strip in self.strips.clone().step_by(8) {
            let (used, first_tiles, last_tiles) = self.tiles_in_strips(first_strip);
            for step in lanes(used) {
                let (strip, mut first, last) =
                    (first_strip + step, first_tiles[step] as usize, last_tiles[step] as usize);
                let span = self.span(strip, None);
                on_screen |= span.left.le(span.right).bits() != 0;
                while first <= last {
                    for tile in lanes(buffer.open_tiles(strip, first, last, self.nearest_in_tiles(strip, first))) {
                        if span.shows(
                            first + tile,
                            &buffer.tiles[strip * buffer.tiles_across + first + tile],
                            self.nearest,
                        ) {
                            return false;
                        }
                    }
                    first += 8;
                }
            }
        }
        on_screen
    }

    /// For eight strips: the mask of those that the shape may reach, and its first and last tile in each.
    #[inline(always)]
    fn tiles_in_strips(&self, first: usize) -> (u8, [u32; 8], [u32; 8]) {
        let tops = V::count_from(first) * V::splat(8.0);
        let (tops, bottoms) = (tops.max(self.rows[0]), (tops + V::splat(7.0)).min(self.rows[1]));
        let [mut left, mut right] = self.columns;
        for edge in self.edges {
            let (at_top, at_bottom) = (edge.limits(self.lane, tops), edge.limits(self.lane, bottoms));
            (left, right) = (left.max(at_top[0].min(at_bottom[0])), right.min(at_top[1].max(at_bottom[1])));
        }
        let used = left.le(right) & tops.le(bottoms);
        let eighth = V::splat(0.125);
        (used.bits(), ((left * eighth) & used).to_indices(), ((right * eighth) & used).to_indices())
    }

    /// An upper bound on the nearness in each of eight tiles.
    #[inline(always)]
    fn nearest_in_tiles(&self, strip: usize, first: usize) -> V {
        let (x, y, mut least) = (V::count_from(first) * V::splat(8.0), V::whole(strip * 8), self.nearest);
        for ([a, b, _], peak) in self.planes.into_iter().zip(self.peaks) {
            least = x.mul_add(a, y.mul_add(b, peak)).min(least);
        }
        least.max(V::splat(0.0))
    }

    #[inline(always)]
    fn span(&self, strip: usize, limit: Option<&Edge>) -> Span<V> {
        let rows = V::count_from(strip * 8);
        let outside = rows.lt(self.rows[0]) | self.rows[1].lt(rows);
        let (mut left, mut right) = (self.columns[0].max(outside & V::splat(HUGE)), self.columns[1]);
        for edge in self.edges {
            let limits = edge.limits(self.lane, rows);
            (left, right) = (left.max(limits[0]), right.min(limits[1]));
        }
        if let Some(edge) = limit {
            let limits = edge.limits(self.lane, rows);
            (left, right) = (left.max(limits[0]), right.min(limits[1]));
        }
        let mut planes = [[rows; 2]; 3];
        for (plane, [a, b, c]) in planes.iter_mut().zip(self.planes) {
            *plane = [a, rows.mul_add(b, c)];
        }
        Span { left, right, planes }
    }
}

/// The part of a silhouette in one strip, with a row in each lane.
struct Span<V> {
    left: V,
    right: V,
    /// For each plane: its slope in x, and its value in column 0.
    planes: [[V; 2]; 3],
}

impl<V: F32x8> Span<V> {
    #[inline(always)]
    fn covers(&self, x: V) -> V {
        self.left.le(x) & x.le(self.right)
    }

    #[inline(always)]
    fn nearness<const PLANES: usize>(&self, x: V) -> V {
        let mut least = x.mul_add(self.planes[0][0], self.planes[0][1]);
        for [slope, start] in &self.planes[1..PLANES] {
            least = least.min(x.mul_add(*slope, *start));
        }
        least
    }

    /// Gives the tile's farthest pixel afterwards.
    #[inline(always)]
    fn draw<const PLANES: usize>(&self, number: usize, tile: &mut Tile) -> f32 {
        let (start, mut farthest) = (V::whole(number * 8), V::splat(HUGE));
        for (step, column) in tile.iter_mut().enumerate() {
            let x = start + V::whole(step);
            let nearness = (self.nearness::<PLANES>(x) & self.covers(x)).max(V::load(column));
            *column = nearness.stored();
            farthest = farthest.min(nearness);
        }
        farthest.min_lane()
    }

    #[inline(always)]
    fn shows(&self, number: usize, tile: &Tile, nearest: V) -> bool {
        let (start, mut shows) = (V::whole(number * 8), V::splat(0.0));
        for (step, column) in tile.iter().enumerate() {
            let x = start + V::whole(step);
            shows = shows
                | self.covers(x).without(self.nearness::<3>(x).min(nearest).max(V::splat(0.0)).lt(V::load(column)));
        }
        shows.bits() != 0
    }
}
