//! Whole nodes of a tree, seen from so far that each is one pixel.

use super::Pixel;
use crate::Cells;
use crate::cells::{EMPTY, LEAF, LEAF_LEVEL, NodeId, Nodes, Rows, in_state, occupied};

/// A square of cells seen as one pixel. The default is empty space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shade {
    /// The lowest state there that is not 0.
    pub state: u8,
    /// The share of the cells that are not empty.
    pub cover: f32,
}

impl Shade {
    fn of_leaf(leaf: &[Rows]) -> Self {
        let count: u32 = (0..LEAF).map(|y| occupied(leaf, y).count_ones()).sum();
        let is_present = |&state: &u8| (0..LEAF).any(|y| in_state(leaf, y, state) != 0);
        let state = (1..=u8::MAX).find(is_present).unwrap_or(0);
        Self { state, cover: count as f32 / (LEAF * LEAF) as f32 }
    }

    fn of_quarters(quarters: [Self; 4]) -> Self {
        let states = quarters.iter().map(|quarter| quarter.state);
        Self {
            state: states.filter(|&state| state != 0).min().unwrap_or(0),
            cover: quarters.iter().map(|quarter| quarter.cover / 4.0).sum(),
        }
    }

    pub fn pixel(self) -> Pixel {
        // However few the cells are, they do not round to nothing.
        let cover = ((self.cover * 255.0 + 0.5) as u8).max(self.state.min(1));
        Pixel { state: self.state, cover }
    }
}

/// The shades of one tree's nodes, by their ids. One in state 0 has yet to be worked out.
#[derive(Clone, Debug)]
pub struct Shades {
    leaves: Vec<Shade>,
    branches: Vec<Shade>,
}

impl Shades {
    /// With no shade worked out yet.
    pub fn new(nodes: &Nodes) -> Self {
        Self {
            leaves: vec![Shade::default(); nodes.leaf_count()],
            branches: vec![Shade::default(); nodes.branch_count()],
        }
    }

    /// With every shade worked out.
    pub fn of_all(cells: &Cells) -> Self {
        let mut shades = Self::new(&cells.nodes);
        shades.work_out(&cells.nodes, cells.root, cells.level);
        shades
    }

    /// Works out the shade of a node, and of every node below it, unless that has been done.
    pub fn work_out(&mut self, nodes: &Nodes, id: NodeId, level: u32) -> Shade {
        if id != EMPTY && self.known(id, level).state == 0 {
            plansza_host::give_way_at(id as usize);
            if level == LEAF_LEVEL {
                self.leaves[id as usize] = Shade::of_leaf(nodes.leaf(id));
            } else {
                let quarters =
                    nodes.children(id).map(|child| self.work_out(nodes, child, level - 1));
                self.branches[id as usize] = Shade::of_quarters(quarters);
            }
        }
        self.known(id, level)
    }

    /// A shade that has been worked out.
    #[inline]
    pub fn known(&self, id: NodeId, level: u32) -> Shade {
        let shades = if level == LEAF_LEVEL { &self.leaves } else { &self.branches };
        shades[id as usize]
    }
}
