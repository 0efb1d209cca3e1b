//! The cells of the built-in parts.
//!
//! Saved circuits name parts and not their cells, so a shape can never change.
//!
//! The classic AND-NOT needs its inhibiting signal two ticks ahead of the other. So the gates here
//! are built from OR and XOR alone, which a signal crosses at a column a tick.

use plansza_automata::wireworld::{CONDUCTOR, HEAD, TAIL};
use plansza_automata::{Cell, Point};

use super::{PERIOD, Part};
use crate::geometry::{points, wire_path};

const DIODE: &str = "
    ......##......
    #######.######
    ......##......";

const OR: &str = "
    ##.....
    ..#....
    ...#...
    ..#####
    ...#...
    ..#....
    ##.....";

const XOR: &str = "
    ##.....
    ..#....
    .####..
    .#..###
    .####..
    ..#....
    ##.....";

/// (a or b) xor b.
const AND_NOT: &str = "
    ##.....##.....
    ..#...#..#....
    ...#.#..####..
    ..###...#..###
    ...#....####..
    ..#......#....
    ##..#####.....
    ..##..........";

/// A ring of six. The upper bar lets an electron in; the lower one, all three cells firing at
/// once, stops it.
const LATCH: &str = "
    #..........
    .#.........
    .#..#......
    ..####...##
    ....#.#.#..
    ....#.##...
    #....#.....
    .#..###....
    ..#..#.....
    ...##......";

/// The generations in which an electron runs through the longest segment of a digit.
pub const LIGHTING: u64 = 106;

/// A part being drawn, facing right from (0, 0).
pub struct Shape {
    cells: Vec<Cell>,
    phase: i64,
}

impl Shape {
    pub fn last_column(part: Part) -> i64 {
        match part {
            Part::Or | Part::Xor | Part::Splitter | Part::Delay(_) => 6,
            Part::Latch => 10,
            Part::Not => 11,
            Part::Crossing => 12,
            Part::Diode | Part::AndNot => 13,
            Part::Nor => 17,
            Part::HalfAdder => 19,
            Part::And => 22,
            Part::Toggle => 25,
            Part::Nand => 33,
            Part::Multiplexer => 34,
            Part::Register => 41,
            Part::FullAdder | Part::Digit => 44,
            Part::Decoder => 51,
            Part::Clock(period) => ring_length(period) / 2 + 2,
        }
    }

    pub fn of(part: Part, phase: i64) -> Vec<Cell> {
        let shape = Self { cells: Vec::new(), phase };
        let shape = match part {
            Part::Diode => shape.picture(DIODE, -1),
            Part::Or => shape.picture(OR, 0),
            Part::Xor => shape.picture(XOR, 0),
            Part::AndNot => shape.picture(AND_NOT, 0),
            Part::Latch => shape.picture(LATCH, 0),
            Part::Clock(period) => shape.clock(period),
            Part::Splitter => shape.wire(&[(0, 0), (1, 0), (6, -3)]).wire(&[(1, 0), (6, 3)]),
            // Each vertical step costs a tick.
            Part::Delay(extra) => {
                let up = i64::from(extra.div_ceil(2));
                let down = i64::from(extra / 2);
                shape.wire(&[
                    (0, 0),
                    (1, 0),
                    (2, -1 - up),
                    (3, -2 - up),
                    (4, -1 - up + down),
                    (6, 0),
                ])
            }
            // a and not (a xor b).
            Part::And => shape
                .part(Part::Xor, 0, 0)
                .wire(&[(1, 0), (3, -1), (9, 0)])
                .wire(&[(6, 3), (9, 6)])
                .part(Part::AndNot, 9, 0),
            // a xor a clock.
            Part::Not => shape.wire(&[(0, 0), (5, -3)]).part(Part::Clock(PERIOD), 0, 3).part(
                Part::Xor,
                5,
                -3,
            ),
            Part::Nand => shape.part(Part::And, 0, 0).part(Part::Not, 22, 3),
            Part::Nor => shape.part(Part::Or, 0, 0).part(Part::Not, 6, 3),
            // a xor (a xor b) is b.
            Part::Crossing => shape
                .part(Part::Xor, 0, 0)
                .wire(&[(1, 0), (6, -3)])
                .wire(&[(1, 6), (6, 9)])
                .part(Part::Xor, 6, -3)
                .part(Part::Xor, 6, 3),
            // The shortest loop round an XOR that suits the period holds two bits. Feeding it each
            // input twice, a period apart, flips both.
            Part::Toggle => shape
                .wire(&[(0, 0), (3, -3)])
                .part(Part::Delay(PERIOD), 3, -3)
                .wire(&[(0, 0), (9, 3)])
                .part(Part::Xor, 9, -3)
                .wire(&[(15, 0), (18, -3)])
                .part(Part::Xor, 18, -3)
                .wire(&[(25, 0), (24, 1), (24, 2), (20, 5), (19, 4)]),
            // The carry is a and not the sum.
            Part::HalfAdder => shape
                .part(Part::Xor, 0, 0)
                .wire(&[(1, 0), (6, -3)])
                .part(Part::AndNot, 6, -3)
                .wire(&[(9, 4), (19, 6)]),
            Part::FullAdder => shape
                .part(Part::HalfAdder, 0, 0)
                .wire(&[(0, 12), (19, 12)])
                .part(Part::HalfAdder, 19, 6)
                .wire(&[(19, 0), (38, 0)])
                .part(Part::Or, 38, 0)
                .wire(&[(38, 12), (44, 9)]),
            // A latch is set by d and enable, and reset by enable without that.
            Part::Register => shape
                .part(Part::And, 0, 0)
                .wire(&[(1, 6), (25, 12)])
                .wire(&[(22, 3), (31, 3)])
                .wire(&[(22, 3), (25, 6)])
                .part(Part::Xor, 25, 6)
                .part(Part::Latch, 31, 3),
            // (a and not select) or (select and b).
            Part::Multiplexer => shape
                .wire(&[(0, 0), (3, -3)])
                .wire(&[(0, 6), (3, 3)])
                .wire(&[(0, 6), (3, 8)])
                .wire(&[(0, 12), (3, 14)])
                .part(Part::AndNot, 3, -3)
                .part(Part::And, 3, 8)
                .wire(&[(16, 0), (28, 3)])
                .wire(&[(25, 11), (28, 9)])
                .part(Part::Or, 28, 3),
            // With x = low xor high: y0 is low nor x, y2 is x and high, y1 is x xor y2, and y3 is
            // y2 xor high.
            Part::Decoder => shape
                .part(Part::Xor, 0, 0)
                .wire(&[(1, 0), (16, -12)])
                .wire(&[(6, 3), (45, 3)])
                .wire(&[(7, 3), (16, -6)])
                .part(Part::Nor, 16, -12)
                .wire(&[(33, -9), (51, 0)])
                .wire(&[(10, 3), (16, 9)])
                .wire(&[(1, 6), (45, 21)])
                .wire(&[(10, 15), (16, 15)])
                .part(Part::And, 16, 9)
                .wire(&[(38, 12), (51, 12)])
                .wire(&[(39, 12), (45, 9)])
                .wire(&[(42, 12), (45, 15)])
                .part(Part::Xor, 45, 3)
                .part(Part::Xor, 45, 15),
            // Each segment is a wire that runs to and fro.
            Part::Digit => shape
                .lying_segment(3)
                .lying_segment(30)
                .lying_segment(57)
                .left_segment(9)
                .left_segment(36)
                .wire(&[(0, 0), (43, 0), (44, 26), (43, 27), (42, 10), (41, 9), (40, 27)])
                .wire(&[(0, 63), (43, 63), (44, 37), (43, 36), (42, 53), (41, 54), (40, 36)]),
        };
        shape.cells
    }

    fn wire(mut self, corners: &[(i64, i64)]) -> Self {
        self.cells.extend(wire_path(&points(corners)).map(|place| Cell::at(place, CONDUCTOR)));
        self
    }

    fn lying_segment(self, y: i64) -> Self {
        self.wire(&[(0, y), (37, y), (38, y + 1), (17, y + 2), (16, y + 3), (38, y + 4)])
    }

    fn left_segment(self, y: i64) -> Self {
        self.wire(&[(0, y), (9, y), (10, y + 17), (11, y + 18), (12, y + 1), (13, y), (14, y + 18)])
    }

    fn picture(mut self, picture: &str, top: i64) -> Self {
        for (y, row) in (top..).zip(picture.split_whitespace()) {
            self.cells.extend(row.match_indices('#').map(|(x, _)| Cell {
                x: x as i64,
                y,
                state: CONDUCTOR,
            }));
        }
        self
    }

    /// Adds a part in step with the signal, which reaches column `x` after `x` ticks.
    fn part(mut self, part: Part, x: i64, y: i64) -> Self {
        let reached = x + if let Part::Clock(_) = part { Self::last_column(part) } else { 0 };
        let cells = Self::of(part, self.phase + reached);
        self.cells.extend(cells.into_iter().map(|cell| Cell {
            x: cell.x + x,
            y: cell.y + y,
            ..cell
        }));
        self
    }

    /// A ring, and a lead from its right end. Each cell fires a tick after the one before.
    fn clock(mut self, period: u32) -> Self {
        let end = ring_length(period) / 2;
        let ring = points(&[(0, 0), (end - 1, -1), (end, 0), (1, 1)]);
        let lead = points(&[(end + 1, 0), (end + 2, 0)]);
        for (step, Point { x, y }) in (0..).zip(wire_path(&ring)).chain((end + 1..).zip(lead)) {
            let since_firing = (end + 2 - step - self.phase).rem_euclid(period.max(3).into());
            self.cells.push(Cell {
                x,
                y,
                state: [HEAD, TAIL, CONDUCTOR][since_firing.min(2) as usize],
            });
        }
        self
    }
}

/// These rings have even lengths, so an odd period takes two electrons.
fn ring_length(period: u32) -> i64 {
    let period = i64::from(period.max(3));
    period << (period % 2)
}
