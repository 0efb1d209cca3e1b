//! One generation of a list of cells.

use std::ops::Range;

use crate::{Cell, Point, Rule};

/// In some [`Surroundings`], a place without a cell.
const NOBODY: usize = usize::MAX;
const MIDDLE: usize = 4;

/// A place and the eight round it, in reading order.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// Where each of the nine is in the list.
    indices: [usize; 9],
    states: [u8; 9],
}

impl Surroundings {
    const EMPTY: Self = Self { indices: [NOBODY; 9], states: [0; 9] };

    /// Whether there is a cell in the middle.
    pub fn is_occupied(&self) -> bool {
        self.states[MIDDLE] != 0
    }

    /// The indices of its cells.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.indices.into_iter().filter(|&index| index != NOBODY)
    }

    /// With only the cells whose indices are `kept`.
    pub fn only(mut self, mut kept: impl FnMut(usize) -> bool) -> Self {
        for (index, state) in self.indices.iter_mut().zip(&mut self.states) {
            if *index != NOBODY && !kept(*index) {
                *index = NOBODY;
                *state = 0;
            }
        }
        self
    }

    /// What becomes of the middle.
    #[inline]
    pub fn next_state(&self, rule: &Rule) -> u8 {
        if rule.needs_bytes() || rule.has_marks() {
            return rule.next_state(|dx, dy| self.states[(MIDDLE as i64 + 3 * dy + dx) as usize]);
        }
        let neighbours = [0, 1, 2, 3, 5, 6, 7, 8].map(|at| u8::from(self.states[at] == 1));
        let firing = neighbours.into_iter().rfold(0, |bits, fires| bits << 1 | fires);
        rule.next_among(self.states[MIDDLE], firing)
    }

    /// Moves one column to the right, where it has yet to see anything.
    #[inline]
    fn slide(&mut self) {
        for row in [0, 3, 6] {
            self.indices.copy_within(row + 1..row + 3, row);
            self.states.copy_within(row + 1..row + 3, row);
            self.indices[row + 2] = NOBODY;
            self.states[row + 2] = 0;
        }
    }
}

/// Visits, in reading order, every place that has one of `cells` on it or beside it.
#[inline]
pub fn for_each_place(cells: &[Cell], mut visit: impl FnMut(Point, &Surroundings)) {
    // No cell before this one lies in or below the row above `y`.
    let mut first = 0;
    let mut y = i64::MIN;
    while let Some(cell) = cells.get(first) {
        y = y.max(cell.y - 1);
        let mut end = first;
        let rows = [y - 1, y, y + 1].map(|row| {
            let start = end;
            end += cells[start..].iter().take_while(|cell| cell.y == row).count();
            start..end
        });
        first = rows[0].end;
        sweep_row(cells, rows, |x, around| visit(Point::new(x, y), around));
        y += 1;
    }
}

/// Slides the surroundings along three `rows` of `cells`, and jumps over their gaps.
#[inline]
fn sweep_row(
    cells: &[Cell],
    mut rows: [Range<usize>; 3],
    mut visit: impl FnMut(i64, &Surroundings),
) {
    let next_column =
        |row: &Range<usize>| if row.is_empty() { i64::MAX } else { cells[row.start].x };
    loop {
        let column = rows.iter().map(next_column).fold(i64::MAX, i64::min);
        if column == i64::MAX {
            return;
        }
        let mut around = Surroundings::EMPTY;
        let mut x = column - 1;
        loop {
            for (row, right) in rows.iter_mut().zip([2, 5, 8]) {
                if next_column(row) == x + 1 {
                    around.indices[right] = row.start;
                    around.states[right] = cells[row.start].state;
                    row.start += 1;
                }
            }
            visit(x, &around);
            around.slide();
            x += 1;
            if around.states == [0; 9] {
                break;
            }
        }
    }
}

/// The next generation. Both are in reading order.
pub fn step(rule: &Rule, cells: &[Cell]) -> Vec<Cell> {
    let mut next = Vec::with_capacity(cells.len() + cells.len() / 2);
    for_each_place(cells, |place, around| match around.next_state(rule) {
        0 => {}
        state => next.push(Cell::at(place, state)),
    });
    next
}

pub fn moved(cell: Cell, by: Point) -> Cell {
    Cell::at(cell.place() + by, cell.state)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{RunOptions, Soup, Universe};

    #[test]
    fn a_list_steps_as_the_engines_do() {
        for rule in ["B3/S23", "B2-a/S12", "345/2/4", "B2/S34H", "LifeHistory"] {
            let mut pattern = Soup { density: 0.2, ..Soup::new(70, 9) }.pattern().unwrap();
            pattern.set_rule(rule.parse().unwrap()).unwrap();
            let mut cells = pattern.cells().list(usize::MAX).unwrap();
            let mut universe = Universe::new(pattern, &RunOptions::default()).unwrap();
            for _ in 0..20 {
                cells = step(universe.rule(), &cells);
                universe.advance(1u32).unwrap();
                assert_eq!(cells, universe.cells().list(usize::MAX).unwrap(), "{rule}");
            }
        }
    }
}
