//! Any function of nine cells, as a reduced binary decision diagram.
//!
//! Each node picks between two earlier values by one cell, which is a single bitwise operation on
//! whole vectors. Nine cells need at most 141 nodes, and most rules need under half of that.

use super::{FiringRow, Lanes};
use crate::Rule;

/// The constants false and true, the nine cells, then the value of each node.
pub type Values<V> = [V; FIRST_NODE + 141];

const FIRST_CELL: usize = 2;
const FIRST_NODE: usize = FIRST_CELL + 9;

#[derive(Clone, Copy, PartialEq)]
struct Choice {
    by: u8,
    set: u8,
    clear: u8,
}

#[derive(Clone)]
pub struct Diagram {
    nodes: Vec<Choice>,
    root: u8,
}

impl Diagram {
    pub fn new(rule: &Rule) -> Self {
        let mut nodes = Vec::new();
        // Bits 0 to 7 of an index are the neighbours and bit 8 the cell. Each round removes bit 0.
        let mut layer: Vec<u8> =
            (0..512).map(|index| rule.fires(index >= 256, index as u8).into()).collect();
        for by in FIRST_CELL as u8..FIRST_NODE as u8 {
            let mut choose = |&[clear, set]: &[u8; 2]| {
                if set == clear {
                    return set;
                }
                let choice = Choice { by, set, clear };
                let index = nodes.iter().position(|&node| node == choice).unwrap_or_else(|| {
                    nodes.push(choice);
                    nodes.len() - 1
                });
                (FIRST_NODE + index) as u8
            };
            layer = layer.as_chunks().0.iter().map(&mut choose).collect();
        }
        Self { nodes, root: layer[0] }
    }

    /// The number of nodes.
    pub fn decisions(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn fires<V: Lanes>(
        &self,
        [above, here, below]: [FiringRow<V>; 3],
        values: &mut Values<V>,
    ) -> V {
        #[rustfmt::skip]
        values[..FIRST_NODE].copy_from_slice(&[
            V::splat(0), V::splat(u64::MAX),
            above.west, above.centre, above.east,
            here.west, here.east,
            below.west, below.centre, below.east,
            here.centre,
        ]);
        for (index, &Choice { by, set, clear }) in self.nodes.iter().enumerate() {
            let set = values[usize::from(set)];
            let clear = values[usize::from(clear)];
            values[FIRST_NODE + index] = values[usize::from(by)].select(set, clear);
        }
        values[usize::from(self.root)]
    }
}
