//! Box-drawing, block and braille characters. They are drawn to fit their cell, since a font's own would blur
//! and leave gaps in a grid of whole pixels.

use std::ops::Range;

use glam::{UVec2, Vec2};

/// For U+2500 to U+257F, the arms to the left, right, top and bottom: none, light, heavy or double.
const ARMS: &str = "\
    ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh .l.l .h.l .l.h .h.h \
    l..l h..l l..h h..h .ll. .hl. .lh. .hh. l.l. h.l. l.h. h.h. .lll .hll .lhl .llh \
    .lhh .hhl .hlh .hhh l.ll h.ll l.hl l.lh l.hh h.hl h.lh h.hh ll.l hl.l lh.l hh.l \
    ll.h hl.h lh.h hh.h lll. hll. lhl. hhl. llh. hlh. lhh. hhh. llll hlll lhll hhll \
    llhl lllh llhh hlhl lhhl hllh lhlh hhhl hhlh hlhh lhhh hhhh ll.. hh.. ..ll ..hh \
    dd.. ..dd .d.l .l.d .d.d d..l l..d d..d .dl. .ld. .dd. d.l. l.d. d.d. .dll .ldd \
    .ddd d.ll l.dd d.dd dd.l ll.d dd.d ddl. lld. ddd. ddll lldd dddd .l.l l..l l.l. \
    .ll. .... .... .... l... ..l. .l.. ...l h... ..h. .h.. ...h lh.. ..lh hl.. ..hl ";
/// For U+2596 to U+259F, a bit for each of the top left, top right, bottom left and bottom right quarters.
const QUARTERS: [u32; 10] = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

struct Canvas {
    size: UVec2,
    /// The width of a light line.
    stroke: i32,
    coverage: Vec<u8>,
}

/// The coverage of a whole cell, if the character is one of these.
pub(super) fn draw(character: char, size: UVec2) -> Option<Vec<u8>> {
    let code = character as u32;
    let paint: fn(&mut Canvas, u32) = match code {
        0x256d..=0x2570 => Canvas::arc,
        0x2571..=0x2573 => Canvas::diagonals,
        0x2500..=0x257f => Canvas::lines,
        0x2580..=0x259f => Canvas::block,
        0x2800..=0x28ff => Canvas::braille,
        _ => return None,
    };
    let mut canvas = Canvas::new(size);
    paint(&mut canvas, code);
    Some(canvas.coverage)
}

/// The empty box that stands for a character that no font has.
pub(super) fn missing(size: UVec2) -> Vec<u8> {
    let mut canvas = Canvas::new(size);
    let (width, height, stroke) = (size.x as i32, size.y as i32, canvas.stroke);
    for (inset, value) in [(0, 255), (stroke, 0)] {
        canvas.fill(stroke + inset..width - stroke - inset, height / 5 + inset..height * 4 / 5 - inset, value);
    }
    canvas.coverage
}

fn arms_of(code: u32) -> [u8; 4] {
    std::array::from_fn(|arm| ARMS.as_bytes()[(code - 0x2500) as usize * 5 + arm])
}

impl Canvas {
    fn new(size: UVec2) -> Self {
        Self { size, stroke: ((size.y + 6) / 16).max(1) as i32, coverage: vec![0; size.element_product() as usize] }
    }

    fn fill(&mut self, columns: Range<i32>, rows: Range<i32>, value: u8) {
        for y in rows.start.max(0)..rows.end.min(self.size.y as i32) {
            for x in columns.start.max(0)..columns.end.min(self.size.x as i32) {
                self.coverage[(y * self.size.x as i32 + x) as usize] = value;
            }
        }
    }

    fn fill_along(&mut self, axis: usize, along: Range<i32>, across: Range<i32>, value: u8) {
        if axis == 0 { self.fill(along, across, value) } else { self.fill(across, along, value) }
    }

    /// Draws a light line where `distance` from a pixel's centre is 0.
    fn trace(&mut self, distance: impl Fn(Vec2) -> f32) {
        for (index, value) in (0..).zip(&mut self.coverage) {
            let center = UVec2::new(index % self.size.x, index / self.size.x).as_vec2() + 0.5;
            let covered = (self.stroke as f32 / 2.0 + 0.5 - distance(center).abs()).clamp(0.0, 1.0);
            *value = (*value).max((covered * 255.0).round() as u8);
        }
    }

    /// The pixels along `axis` that a line of this weight takes as it crosses the cell's middle.
    fn band(&self, axis: usize, weight: u8) -> Range<i32> {
        let start = (self.size[axis] as i32 - self.stroke) / 2;
        let (before, after) = match weight {
            b'h' => (self.stroke / 2, (self.stroke + 1) / 2),
            b'd' => (self.stroke, self.stroke),
            _ => (0, 0),
        };
        start - before..start + self.stroke + after
    }

    /// A double line is a wide one with a light one taken out, which makes every junction come out right.
    fn lines(&mut self, code: u32) {
        let arms = arms_of(code);
        for (weights, value) in [(&b"d"[..], 255), (b"d", 0), (b"lh", 255)] {
            for arm in (0..4).filter(|arm| weights.contains(&arms[*arm])) {
                let (axis, crossing) = (arm / 2, [arms[arm ^ 2], arms[arm ^ 3]]);
                let widest = [b'd', b'h'].into_iter().find(|weight| crossing.contains(weight)).unwrap_or(b'l');
                let Range { start, end } = self.band(axis, if value == 0 { b'l' } else { widest });
                // A single line that ends on the side of a double one stops at its nearer half.
                let stops = arms[arm] != b'd' && crossing == *b"dd" && arms[arm ^ 1] == b'.';
                let short = if stops { 2 * self.stroke } else { 0 };
                let along = if arm % 2 == 0 { 0..end - short } else { start + short..i32::MAX };
                self.fill_along(axis, along, self.band(1 - axis, if value == 0 { b'l' } else { arms[arm] }), value);
            }
        }
        let dashes = match code {
            0x2504..=0x2507 => 3,
            0x2508..=0x250b => 4,
            0x254c..=0x254f => 2,
            _ => 0,
        };
        let axis = usize::from(arms[0] == b'.');
        let length = self.size[axis] as i32;
        for end in (1..=dashes).map(|dash| length * dash / dashes) {
            self.fill_along(axis, end - (length / dashes / 3).max(1)..end, 0..i32::MAX, 0);
        }
    }

    fn arc(&mut self, code: u32) {
        let [_, right, _, down] = arms_of(code).map(|weight| if weight == b'l' { 1.0 } else { -1.0 });
        let middle = Vec2::from([0, 1].map(|axis| self.band(axis, b'l').start as f32 + self.stroke as f32 / 2.0));
        let radius = (middle.min_element() - 0.5).max(0.0);
        self.trace(|point| {
            let inward = radius - (point - middle) * Vec2::new(right, down);
            inward.max(Vec2::ZERO).length() + inward.max_element().min(0.0) - radius
        });
    }

    fn diagonals(&mut self, code: u32) {
        let size = self.size.as_vec2();
        for (bit, direction) in [(1, Vec2::new(size.x, -size.y)), (2, size)] {
            if code & bit != 0 {
                self.trace(|point| direction.normalize().perp_dot(point - size / 2.0));
            }
        }
    }

    fn block(&mut self, code: u32) {
        // In eighths of the cell.
        let mut fill = |columns: Range<u32>, rows: Range<u32>, value| {
            let scale = |Range { start, end }, length: u32| {
                let edge = |eighths: u32| ((length * eighths + 4) / 8) as i32;
                edge(start).min(length as i32 - 1)..edge(end).max(1)
            };
            self.fill(scale(columns, self.size.x), scale(rows, self.size.y), value);
        };
        match code {
            0x2580 => fill(0..8, 0..4, 255),
            0x2581..=0x2588 => fill(0..8, 0x2588 - code..8, 255),
            0x2589..=0x258f => fill(0..0x2590 - code, 0..8, 255),
            0x2590 => fill(4..8, 0..8, 255),
            0x2591..=0x2593 => fill(0..8, 0..8, (code - 0x2590) as u8 * 64),
            0x2594 => fill(0..8, 0..1, 255),
            0x2595 => fill(7..8, 0..8, 255),
            _ => {
                for quarter in (0..4).filter(|quarter| QUARTERS[(code - 0x2596) as usize] >> quarter & 1 != 0) {
                    let (x, y) = (quarter % 2 * 4, quarter / 2 * 4);
                    fill(x..x + 4, y..y + 4, 255);
                }
            }
        }
    }

    fn braille(&mut self, code: u32) {
        let places = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        let (width, height) = (self.size.x as i32, self.size.y as i32);
        let dot = (width / 4).max(1);
        for (_, (column, row)) in places.into_iter().enumerate().filter(|(bit, _)| code >> bit & 1 != 0) {
            let (x, y) = (width * (2 * column + 1) / 4 - dot / 2, height * (2 * row + 1) / 8 - dot / 2);
            self.fill(x..x + dot, y..y + dot, 255);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The left, right, top and bottom edges of a character's cell.
    fn edges(character: char, size: UVec2) -> [Vec<u8>; 4] {
        let (cell, width) = (draw(character, size).unwrap(), size.x as usize);
        let column = |x: usize| cell[x..].iter().step_by(width).copied().collect();
        [column(0), column(width - 1), cell[..width].to_vec(), cell[cell.len() - width..].to_vec()]
    }

    #[test]
    fn every_arm_meets_the_straight_line_of_its_weight() {
        for size in [UVec2::new(7, 14), UVec2::new(8, 17), UVec2::new(12, 24), UVec2::new(29, 58)] {
            for code in (0x2500..0x2504).chain(0x250c..0x254c).chain(0x2550..0x2571).chain(0x2574..0x2580) {
                let character = char::from_u32(code).unwrap();
                for (side, edge) in edges(character, size).into_iter().enumerate() {
                    let straight = match arms_of(code)[side] {
                        b'l' => ['─', '│'],
                        b'h' => ['━', '┃'],
                        b'd' => ['═', '║'],
                        _ => ['\u{2800}'; 2],
                    };
                    assert_eq!(edge, edges(straight[side / 2], size)[side ^ 1], "{character} side {side} at {size}");
                }
            }
        }
    }

    #[test]
    fn blocks_that_complete_each_other_cover_the_cell_once() {
        let size = UVec2::new(9, 19);
        for (first, second) in [('▀', '▄'), ('▌', '▐'), ('▚', '▞'), ('▙', '▝'), ('▛', '▗'), ('▔', '▇'), ('▉', '▕')]
        {
            let (first, second) = (draw(first, size).unwrap(), draw(second, size).unwrap());
            assert!(first.iter().zip(second).all(|(a, b)| a ^ b == 255));
        }
    }

    #[test]
    fn all_fit_the_smallest_cell() {
        let codes = (0x2500..0x25a0).chain(0x2800..0x2900).filter_map(char::from_u32);
        assert!(codes.map(|character| draw(character, UVec2::ONE)).all(|cell| cell.unwrap().len() == 1));
    }
}
