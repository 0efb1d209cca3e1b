//! Any function of nine cells, as a reduced binary decision diagram.
//!
//! Each node picks between two earlier values by one cell, which is a single bitwise operation on
//! whole vectors. Nine cells need at most 141 nodes, and most rules need under half of that. Finding
//! a node's values costs more than the operation, so each is done for a whole [`BATCH`] of rows.
//!
//! ```text
//!     values:  | the rows put down | false: 8 | true: 8 | a slot: 8 | ...
//! ```

use super::batch::{BATCH, CENTRE, EAST, OWN, WEST};
use super::{CacheLine, Lanes};
use crate::rule::NEIGHBOURS;
use crate::{Point, Rule};

const FALSE: usize = OWN;
const TRUE: usize = FALSE + BATCH;
const FIRST_SLOT: usize = TRUE + BATCH;

/// The orders in which the cells are tried, from the bottom of the diagram up: by rows, corners
/// first, and edges first. Numbers 0 to 7 are the [`NEIGHBOURS`], and 8 is the cell itself.
const ORDERS: [[usize; 9]; 3] =
    [[0, 1, 2, 3, 4, 5, 6, 7, 8], [0, 7, 2, 5, 1, 6, 3, 4, 8], [1, 6, 3, 4, 0, 7, 2, 5, 8]];

/// Where the lines of a node's three values start, and of its own.
#[derive(Clone, Copy, PartialEq)]
struct Choice {
    by: usize,
    set: usize,
    clear: usize,
    target: usize,
}

#[derive(Clone)]
pub struct Diagram {
    nodes: Vec<Choice>,
    root: usize,
}

/// Where the lines of one of the nine cells start.
fn lines_of(cell: usize) -> usize {
    let Point { x, y } = NEIGHBOURS.get(cell).copied().unwrap_or_default();
    [WEST, CENTRE, EAST][(x + 1) as usize] + (y + 1) as usize
}

impl Diagram {
    pub fn new(rule: &Rule) -> Self {
        let diagrams = ORDERS.map(|order| Self::in_order(rule, order));
        let smallest = diagrams.into_iter().min_by_key(|diagram| diagram.nodes.len());
        smallest.expect("there are orders").in_few_slots()
    }

    /// With a slot for each node.
    fn in_order(rule: &Rule, order: [usize; 9]) -> Self {
        // Bit `n` of an index is the cell `order[n]`. Each round removes bit 0.
        let outcome = |index: usize| {
            let cells: usize = (0..9).map(|bit| (index >> bit & 1) << order[bit]).sum();
            if rule.fires(cells >= 256, cells as u8) { TRUE } else { FALSE }
        };
        let mut layer: Vec<usize> = (0..512).map(outcome).collect();
        let mut nodes: Vec<Choice> = Vec::new();
        for by in order.map(lines_of) {
            let mut choose = |&[clear, set]: &[usize; 2]| {
                let is_same = |node: &&Choice| [node.by, node.set, node.clear] == [by, set, clear];
                match nodes.iter().find(is_same) {
                    _ if set == clear => set,
                    _ if [set, clear] == [TRUE, FALSE] => by,
                    Some(node) => node.target,
                    None => {
                        let target = FIRST_SLOT + nodes.len() * BATCH;
                        nodes.push(Choice { by, set, clear, target });
                        target
                    }
                }
            };
            layer = layer.as_chunks().0.iter().map(&mut choose).collect();
        }
        Self { nodes, root: layer[0] }
    }

    /// The same, with each slot used again once its value is no longer needed. That keeps them in
    /// the first-level cache.
    fn in_few_slots(mut self) -> Self {
        let mut free: Vec<usize> = self.nodes.iter().rev().map(|node| node.target).collect();
        let mut moved: Vec<usize> = (0..FIRST_SLOT + self.nodes.len() * BATCH).collect();
        for index in 0..self.nodes.len() {
            let Choice { by, set, clear, target } = self.nodes[index];
            let later = &self.nodes[index + 1..];
            let is_spent = |value: &usize| {
                *value >= FIRST_SLOT
                    && later.iter().all(|node| node.set != *value && node.clear != *value)
            };
            free.extend([set, clear].into_iter().filter(is_spent).map(|value| moved[value]));
            moved[target] = free.pop().expect("there is a slot for each node");
            self.nodes[index] =
                Choice { by, set: moved[set], clear: moved[clear], target: moved[target] };
        }
        self.root = moved[self.root];
        self
    }

    /// As for [`Stepper::effort`](super::Stepper::effort).
    pub fn effort(&self) -> f64 {
        const PUTTING_DOWN: f64 = 1.0;
        const A_NODE: f64 = 0.2;
        PUTTING_DOWN + A_NODE * self.nodes.len() as f64
    }

    /// The working space for [`decide`](Self::decide).
    pub fn values(&self) -> Vec<CacheLine> {
        let end = self.nodes.iter().map(|node| node.target + BATCH).fold(FIRST_SLOT, usize::max);
        let mut values = vec![CacheLine::default(); end];
        values[TRUE..][..BATCH].fill(CacheLine([u64::MAX; 8]));
        values
    }

    /// Which cells fire in each row of the batch that has been put down.
    #[inline(always)]
    pub fn decide<'a, V: Lanes>(&self, values: &'a mut [CacheLine]) -> &'a [CacheLine] {
        for &Choice { by, set, clear, target } in &self.nodes {
            let by = &values[by..by + BATCH];
            let set = &values[set..set + BATCH];
            let clear = &values[clear..clear + BATCH];
            let mut chosen = [V::splat(0); BATCH];
            for row in 0..BATCH {
                chosen[row] = V::load(&by[row]).select(V::load(&set[row]), V::load(&clear[row]));
            }
            for (line, value) in values[target..target + BATCH].iter_mut().zip(&chosen) {
                *line = value.line();
            }
        }
        &values[self.root..][..BATCH]
    }
}
