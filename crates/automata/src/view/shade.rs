//! Whole nodes of a tree, seen from so far that each is one pixel.

use std::borrow::Cow;

use super::{Pixel, Raster, Viewport, painter};
use crate::Cells;
use crate::cells::{EMPTY, LEAF, LEAF_LEVEL, NodeId, Nodes, Rows, in_state, occupied};
use crate::geometry::Point;

/// The nodes of a tree that can be drawn.
pub(crate) trait Quadtree {
    fn children(&self, id: NodeId) -> [NodeId; 4];
    fn rows(&self, id: NodeId) -> Cow<'_, [Rows]>;
    /// A small number that no other leaf, or no other branch, has.
    fn number(&self, id: NodeId) -> usize;
}

impl Quadtree for Nodes {
    fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.children(id)
    }

    fn rows(&self, id: NodeId) -> Cow<'_, [Rows]> {
        self.leaf(id).into()
    }

    fn number(&self, id: NodeId) -> usize {
        id as usize
    }
}

/// A square of cells seen as one pixel. The default is empty space, or not yet known.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shade {
    pub state: u8,
    pub cover: f32,
}

impl Shade {
    fn of_leaf(leaf: &[Rows]) -> Self {
        let count: u32 = (0..LEAF).map(|y| occupied(leaf, y).count_ones()).sum();
        let present = |&state: &u8| (0..LEAF).any(|y| in_state(leaf, y, state) != 0);
        let state = (1..=u8::MAX).find(present).unwrap_or(0);
        Self { state, cover: count as f32 / (LEAF * LEAF) as f32 }
    }

    pub fn pixel(self) -> Pixel {
        let cover = ((self.cover * 255.0 + 0.5) as u8).max(self.state.min(1));
        Pixel { state: self.state, cover }
    }
}

/// The shade of each node of one tree, worked out when it is first needed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shades([Vec<Shade>; 2]);

impl Shades {
    /// Works out the shade of a node, and of every node below it.
    pub fn of(&mut self, tree: &impl Quadtree, id: NodeId, level: u32) -> Shade {
        let (kind, number) = (usize::from(level > LEAF_LEVEL), tree.number(id));
        if self.0[kind].len() <= number {
            self.0[kind].resize(number + 1, Shade::default());
        }
        if id != EMPTY && self.0[kind][number].state == 0 {
            self.0[kind][number] = if level == LEAF_LEVEL {
                Shade::of_leaf(&tree.rows(id))
            } else {
                let parts = tree.children(id).map(|child| self.of(tree, child, level - 1));
                let state = parts.iter().map(|part| part.state).filter(|&state| state != 0).min();
                Shade {
                    state: state.unwrap_or(0),
                    cover: parts.iter().map(|part| part.cover / 4.0).sum(),
                }
            };
        }
        self.0[kind][number]
    }

    /// A shade that has been worked out.
    pub fn known(&self, tree: &impl Quadtree, id: NodeId, level: u32) -> Shade {
        self.0[usize::from(level > LEAF_LEVEL)][tree.number(id)]
    }

    pub fn draw_cells(&mut self, cells: &Cells, viewport: &Viewport) -> Raster {
        self.draw(&cells.nodes, cells.root, cells.level, &cells.origin, viewport)
    }

    pub fn draw(
        &mut self,
        tree: &impl Quadtree,
        root: NodeId,
        level: u32,
        origin: &Point,
        viewport: &Viewport,
    ) -> Raster {
        painter::draw(tree, |id, level| self.of(tree, id, level), (root, level), origin, viewport)
    }
}
