//! Cutting, joining and turning cells, in time that follows the tree and not the population.

use std::cell::RefCell;

use num_bigint::BigInt;

use super::forest::Blend;
use super::{Cells, Forest, LEAF, NodeId, Nodes, Rows, in_state};
use crate::Bounds;
use crate::geometry::Point;

impl Cells {
    /// The cells that lie in `area`.
    #[must_use]
    pub fn within(&self, area: &Bounds) -> Self {
        let mut forest = Forest::new(self.origin.clone(), self.level, self.nodes.planes);
        let whole = forest.plant(self, 0, 0);
        let part = forest.crop(whole, area);
        // The forest still holds all that was cut away.
        forest.into_cells(part).rebuilt(self.nodes.planes, <[Rows]>::to_vec, [0, 1, 2, 3])
    }

    /// The cells of both. Where both have one, it is that of `top`.
    #[must_use]
    pub fn under(&self, top: &Self) -> Self {
        self.blended(top, Blend::Cover)
    }

    /// The cells that lie where `mask` has none.
    #[must_use]
    pub fn without(&self, mask: &Self) -> Self {
        self.blended(mask, Blend::Erase)
    }

    /// A cell, in some state, wherever the two differ.
    pub(crate) fn changes_to(&self, other: &Self) -> Self {
        self.blended(other, Blend::Differ)
    }

    /// The same cells, with the corner of their bounds at (0, 0).
    pub(crate) fn at_the_origin(self) -> Self {
        let Some(bounds) = self.bounds() else { return self };
        self.translated(-bounds.x, -bounds.y)
    }

    /// Left and right exchanged: the cell at (x, y) goes to (-x, y).
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let reverse = |leaf: &[Rows]| leaf.iter().map(|rows| rows.map(u32::reverse_bits)).collect();
        let mut cells = self.rebuilt(self.nodes.planes, reverse, [1, 0, 3, 2]);
        cells.origin.x = 1 - &self.origin.x - (BigInt::from(1) << self.level);
        cells
    }

    /// A quarter turn clockwise: the cell at (x, y) goes to (-y, x).
    #[must_use]
    pub fn turned(&self) -> Self {
        let column = |rows: &Rows, x| rows.iter().rfold(0, |bits, row| bits << 1 | row >> x & 1);
        let transpose = |leaf: &[Rows]| {
            leaf.iter().map(|rows| std::array::from_fn(|x| column(rows, x))).collect()
        };
        let mut cells = self.rebuilt(self.nodes.planes, transpose, [0, 2, 1, 3]);
        cells.origin = Point::big(self.origin.y.clone(), self.origin.x.clone());
        cells.mirrored()
    }

    /// Each cell in the state that `change` gives for its own. State 0 removes it.
    #[must_use]
    pub fn map_states(&self, change: impl Fn(u8) -> u8) -> Self {
        let states = (1..=u8::MAX).take((1 << self.nodes.planes) - 1);
        let changes: Vec<_> = states.map(|state| (state, change(state))).collect();
        let planes = changes.iter().fold(1, |any, change| any | change.1).ilog2() as usize + 1;
        let plane = |leaf: &[Rows], plane: usize| {
            let setting = changes.iter().filter(|change| change.1 >> plane & 1 == 1);
            setting.fold([0; LEAF], |rows: Rows, &(state, _)| {
                std::array::from_fn(|y| rows[y] | in_state(leaf, y, state))
            })
        };
        self.rebuilt(planes, |leaf| (0..planes).map(|p| plane(leaf, p)).collect(), [0, 1, 2, 3])
    }

    fn blended(&self, other: &Self, blend: Blend) -> Self {
        let Some(bounds) = other.bounds() else { return self.clone() };
        // A forest in step with our own tree keeps the sharing that it has.
        let side = (BigInt::from(1) << self.level).into_parts().1;
        let own = Bounds::new(self.origin.x.clone(), self.origin.y.clone(), side.clone(), side);
        let in_step = |from: &BigInt, to: &BigInt| from + ((to - from) >> self.level << self.level);
        let corner =
            Bounds::new(in_step(&own.x, &bounds.x), in_step(&own.y, &bounds.y), 1u32, 1u32);
        let area = own.union(&bounds).union(&corner);
        let mut forest = Forest::covering(&area, self.nodes.planes.max(other.nodes.planes));
        let pair = [self, other].map(|cells| forest.plant(cells, 0, 0));
        let root = forest.blend(pair, blend);
        forest.into_cells(root)
    }

    /// A copy of the tree with each leaf changed, and each branch's children taken in `order`.
    fn rebuilt(
        &self,
        planes: usize,
        change: impl Fn(&[Rows]) -> Vec<Rows>,
        order: [usize; 4],
    ) -> Self {
        let nodes = RefCell::new(Nodes::new(planes));
        let root: NodeId = self.fold(
            |leaf| nodes.borrow_mut().push_leaf(&change(leaf)),
            |children| nodes.borrow_mut().push_branch(order.map(|quadrant| children[quadrant])),
        );
        Self { nodes: nodes.into_inner(), root, level: self.level, origin: self.origin.clone() }
    }
}
