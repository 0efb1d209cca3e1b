//! A neighbourhood of any size as a few lookups.
//!
//! In a summed-area table, four lookups give the sum over any rectangle. The same works for other
//! shapes, with running sums in other directions. If the cells are summed along a direction, the
//! weights can be replaced by their differences along it, and those are zero except at the edges.
//! Each direction in which a shape has straight edges leaves only their ends:
//!
//! ```text
//!      1 1 1      summed east      -1 . . 1      and south      1 . . -1
//!      1 1 1      ---------->      -1 . . 1      -------->      . . .  .
//!      1 1 1                       -1 . . 1                     . . .  .
//!                                                              -1 . .  1
//! ```
//!
//! A diamond takes eight lookups, a hexagon six, and a circle some for each of its rows. The
//! directions are not listed by shape, but found by trying them.

use crate::Point;
use crate::rule::LargerThanLife;

pub const EAST: Point = Point::new(1, 0);
const SOUTH: Point = Point::new(0, 1);
/// The directions that are tried, each with what its sums cost in lookups. South is there twice,
/// for weights that rise and fall evenly.
const DIRECTIONS: [(Point, usize); 5] =
    [(EAST, 4), (SOUTH, 2), (SOUTH, 2), (Point::new(1, 1), 2), (Point::new(-1, 1), 2)];

/// One lookup in the sums, at a step from the cell that is being counted for.
#[derive(Clone, Copy, Debug)]
pub struct Tap {
    pub step: Point,
    pub weight: i64,
}

#[derive(Clone, Debug)]
pub struct Stencil {
    /// Those of the running sums. East, if it is one of them, is the first.
    pub directions: Vec<Point>,
    pub taps: Vec<Tap>,
    /// No tap is more columns or rows away than this.
    pub margin: i64,
}

/// Weights over a square, in reading order, with enough zeros round them for every difference.
struct Weights {
    /// From the middle to the edge.
    radius: i64,
    values: Vec<i32>,
}

impl Weights {
    fn side(&self) -> i64 {
        2 * self.radius + 1
    }

    /// Those that give the same counts from cells that have been summed along `direction`.
    fn differences(&self, direction: Point) -> Self {
        let distance = (direction.y * self.side() + direction.x) as usize;
        let mut values = self.values.clone();
        for (value, further) in values.iter_mut().zip(&self.values[distance..]) {
            *value -= further;
        }
        Self { radius: self.radius, values }
    }

    fn taps(&self) -> impl Iterator<Item = Tap> {
        (0..).zip(&self.values).filter(|&(_, &value)| value != 0).map(|(index, &value)| Tap {
            step: Point::new(index % self.side() - self.radius, index / self.side() - self.radius),
            weight: value.into(),
        })
    }

    /// The cheapest choice among `directions`, and its cost.
    fn cheapest(&self, directions: &[(Point, usize)]) -> (Vec<Point>, usize) {
        let Some((&(first, cost), rest)) = directions.split_first() else {
            return (Vec::new(), self.values.iter().filter(|&&value| value != 0).count());
        };
        let without = self.cheapest(rest);
        let (mut chosen, rest_cost) = self.differences(first).cheapest(rest);
        chosen.insert(0, first);
        if cost + rest_cost < without.1 { (chosen, cost + rest_cost) } else { without }
    }
}

impl Stencil {
    pub fn of(rule: &LargerThanLife) -> Self {
        let reach = rule.reach();
        let radius = reach + DIRECTIONS.len() as i64;
        let weight = |step: Point| match step.x.abs().max(step.y.abs()) <= reach {
            true => rule.weight(step) as i32,
            false => 0,
        };
        let row = |y| (-radius..=radius).map(move |x| weight(Point::new(x, y)));
        let weights = Weights { radius, values: (-radius..=radius).flat_map(row).collect() };

        let (directions, _) = weights.cheapest(&DIRECTIONS);
        let differences = directions.iter().fold(weights, |weights, &way| weights.differences(way));
        let margin = reach + directions.len() as i64;
        Self { directions, taps: differences.taps().collect(), margin }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    #[test]
    fn a_shape_with_straight_edges_takes_as_few_lookups_at_any_range() {
        for shape in "MN+X*#HA3L".chars() {
            let taps = |range: u32| {
                let rule: Rule = format!("R{range},C0,S2,B2,N{shape}").parse().unwrap();
                Stencil::of(rule.larger().unwrap()).taps.len()
            };
            assert_eq!(taps(40), taps(60), "N{shape}");
        }
    }
}
