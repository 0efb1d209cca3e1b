//! One generation of any rule, 2 x 2 cells at a time.
//!
//! Asking a table takes from nanoseconds to microseconds, but a pattern has few different squares.
//! So the answers for squares of 4 x 4 cells are remembered, and behind those the answers for cells.

use crate::{Neighbourhood, Rule};

/// Four rows of four cells, a byte each. The west cell of a row is its lowest byte.
pub type Square = [u32; 4];

/// Each memory has 2^`SLOT_BITS` slots. The two take 1.1 MiB, and so stay in the processor's cache.
const SLOT_BITS: u32 = 15;

#[derive(Clone, Copy)]
struct KnownSquare {
    square: Square,
    middle: [u16; 2],
}

#[derive(Clone, Copy)]
struct KnownCell {
    /// Three rows of three cells.
    rows: [u32; 3],
    next: u8,
}

pub struct Squares {
    rule: Rule,
    /// What is kept of the first and the last row of a square, and of a cell's surroundings. With
    /// four neighbours the corners do not matter, and more squares are alike without them.
    square_edge: u32,
    cell_edge: u32,
    squares: Box<[KnownSquare]>,
    cells: Box<[KnownCell]>,
}

/// Any odd numbers with well-mixed bits will do. These are the multipliers of SplitMix64.
#[inline(always)]
fn mix([a, b, c, d]: [u32; 4]) -> u64 {
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    let first = pair(a, b).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (first.rotate_left(29) ^ pair(c, d)).wrapping_mul(0x94d0_49bb_1331_11eb)
}

#[inline(always)]
fn slot(key: [u32; 4]) -> usize {
    (mix(key) >> (u64::BITS - SLOT_BITS)) as usize
}

impl Squares {
    pub const BYTES: u64 =
        ((size_of::<KnownSquare>() + size_of::<KnownCell>()) << SLOT_BITS) as u64;

    pub fn new(rule: Rule) -> Self {
        // Every slot starts with the answer for empty space.
        let next = rule.next_state(|_, _| 0);
        let square = KnownSquare { square: [0; 4], middle: [u16::from_le_bytes([next; 2]); 2] };
        let has_corners = rule.neighbourhood() != Neighbourhood::VonNeumann;
        Self {
            rule,
            square_edge: if has_corners { u32::MAX } else { 0x00ff_ff00 },
            cell_edge: if has_corners { 0x00ff_ffff } else { 0x0000_ff00 },
            squares: vec![square; 1 << SLOT_BITS].into(),
            cells: vec![KnownCell { rows: [0; 3], next }; 1 << SLOT_BITS].into(),
        }
    }

    /// The two middle cells of the two middle rows, a generation later.
    #[inline(always)]
    pub fn middle(&mut self, [top, upper, lower, bottom]: Square) -> [u16; 2] {
        let square = [top & self.square_edge, upper, lower, bottom & self.square_edge];
        let slot = slot(square);
        if self.squares[slot].square != square {
            self.squares[slot] = KnownSquare { square, middle: self.work_out(square) };
        }
        self.squares[slot].middle
    }

    #[inline(never)]
    fn work_out(&mut self, square: Square) -> [u16; 2] {
        [0, 1].map(|y| {
            let cells =
                [0, 8].map(|shift| self.cell([0, 1, 2].map(|row| square[y + row] >> shift)));
            u16::from_le_bytes(cells)
        })
    }

    /// The next state of the cell in the middle of the low three bytes of three rows.
    #[inline(always)]
    fn cell(&mut self, [above, here, below]: [u32; 3]) -> u8 {
        let rows = [above & self.cell_edge, here & 0x00ff_ffff, below & self.cell_edge];
        let known = &mut self.cells[slot([rows[0], rows[1], rows[2], 0])];
        if known.rows != rows {
            let state = |dx: i64, dy: i64| rows[(1 + dy) as usize].to_le_bytes()[(1 + dx) as usize];
            *known = KnownCell { rows, next: self.rule.next_state(state) };
        }
        known.next
    }
}
