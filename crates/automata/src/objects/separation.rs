//! Splitting something that repeats into the objects that a census counts.
//!
//! An *island* is cells that touch, or descend from each other, in some phase. Islands can affect
//! each other only through an empty cell between them, which stays empty beside all of them and
//! would be born beside just some. Each such cell is a [`Constraint`]. A split is a colouring of the
//! islands under which no colour alone gives birth to any of those cells.
//!
//! So a bi-block is two blocks, and a block on a table is one object, since the table needs it.
//! Most splits have two colours, but a few still lifes can only be split three or four ways at once.

use plansza_host::Budget;

use super::cycle::Cycle;
use super::groups::Groups;
use super::step::{Surroundings, for_each_place};
use crate::{Cell, Rule};

/// The most colours that are tried.
const MOST_COLOURS: usize = 7;
/// Islands that all depend on each other count as one object if there are more than this, or if
/// so many tries find no split.
const MOST_ISLANDS: usize = 256;
const MOST_TRIES: u32 = 1 << 20;

/// The finest parts of `cycle` that do not need each other, if there are several.
pub fn separate(rule: &Rule, cycle: &Cycle) -> Option<Vec<Cycle>> {
    let colours = Islands::of(rule, cycle).split()?;
    let mut coloured: Vec<(usize, Cell)> =
        colours.into_iter().zip(cycle.phases[0].iter().copied()).collect();
    coloured.sort_unstable();

    // A part may have a shorter period than the whole, and then other islands.
    let mut parts = Vec::new();
    for part in coloured.chunk_by(|a, b| a.0 == b.0) {
        let cells: Vec<Cell> = part.iter().map(|&(_, cell)| cell).collect();
        let part = Cycle::of(rule, &cells, cycle.period(), &Budget::default()).ok()??;
        parts.extend(separate(rule, &part).unwrap_or_else(|| vec![part]));
    }
    Some(parts)
}

/// An empty cell that stays empty, with cells beside it that do not touch.
struct Gap {
    around: Surroundings,
    /// The number of the first cell of its phase.
    first: usize,
}

/// A gap that some of the islands round it would fill.
struct Constraint {
    /// In rising order; at most four.
    islands: Vec<usize>,
    /// Bit `n` is set if the islands that the bits of `n` choose give birth to the cell.
    fertile: u16,
}

impl Constraint {
    fn holds(&self, colour_of: impl Fn(usize) -> usize) -> bool {
        self.islands.iter().all(|&island| {
            let is_alike = self.islands.iter().map(|&other| colour_of(other) == colour_of(island));
            let chosen = is_alike.rfold(0, |bits, alike| bits << 1 | u32::from(alike));
            self.fertile >> chosen & 1 == 0
        })
    }
}

/// The cells of all the phases are numbered one after another. An island goes by its lowest number,
/// which is that of a cell in the first phase.
struct Islands<'a> {
    rule: &'a Rule,
    groups: Groups,
    gaps: Vec<Gap>,
    cells_in_first_phase: usize,
}

impl<'a> Islands<'a> {
    fn of(rule: &'a Rule, cycle: &Cycle) -> Self {
        let count = cycle.cells_in_all_phases();
        let mut groups = Groups::new(count);
        let mut gaps = Vec::new();
        let mut first = 0;
        for phase in &cycle.phases {
            // The children come in the order of the next phase, which after the last is the first.
            let mut child = (first + phase.len()) % count;
            for_each_place(phase, |_, around| {
                let members = around.members().map(|member| first + member);
                if around.next_state(rule) != 0 {
                    groups.join(members.chain([child]));
                    child += 1;
                } else if around.is_occupied() {
                    groups.join(members);
                } else if members.count() > 1 {
                    gaps.push(Gap { around: *around, first });
                }
            });
            first += phase.len();
        }
        Self { rule, groups, gaps, cells_in_first_phase: cycle.phases[0].len() }
    }

    fn constraints(&mut self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        for Gap { around, first } in &self.gaps {
            let mut island_of = |member: usize| self.groups.leader(first + member);
            let mut islands: Vec<usize> = around.members().map(&mut island_of).collect();
            islands.sort_unstable();
            islands.dedup();

            // Neither none of them nor all of them give birth.
            let mut fertile = 0;
            for chosen in 1..(1u32 << islands.len()) - 1 {
                let is_chosen = |member: usize| {
                    islands.binary_search(&island_of(member)).is_ok_and(|at| chosen >> at & 1 == 1)
                };
                fertile |= u16::from(around.only(is_chosen).next_state(self.rule) != 0) << chosen;
            }
            if fertile != 0 {
                constraints.push(Constraint { islands, fertile });
            }
        }
        constraints
    }

    /// The island of each cell in the first phase.
    fn leaders(&mut self) -> Vec<usize> {
        (0..self.cells_in_first_phase).map(|cell| self.groups.leader(cell)).collect()
    }

    /// A colour for each cell of the first phase, and at least two different ones.
    fn split(mut self) -> Option<Vec<usize>> {
        // Two islands that have a constraint to themselves need each other.
        let mut constraints = self.constraints();
        while constraints.iter().any(|constraint| constraint.islands.len() == 2) {
            for pair in constraints.iter().filter(|constraint| constraint.islands.len() == 2) {
                self.groups.join(pair.islands.iter().copied());
            }
            constraints = self.constraints();
        }
        let island_of_cell = self.leaders();

        // Islands that no chain of constraints links do not.
        for constraint in &constraints {
            self.groups.join(constraint.islands.iter().copied());
        }
        let linked = self.leaders();
        if linked.iter().any(|&leader| leader != linked[0]) {
            return Some(linked);
        }

        // For the rest, try ever more colours.
        let mut islands = island_of_cell.clone();
        islands.sort_unstable();
        islands.dedup();
        if islands.len() > MOST_ISLANDS {
            return None;
        }
        let mut colouring = Colouring {
            islands: &islands,
            constraints: &constraints,
            colours: vec![0; self.cells_in_first_phase],
            tries: 0,
        };
        (2..=MOST_COLOURS.min(islands.len())).find(|&most| colouring.complete(1, 1, most))?;
        Some(island_of_cell.iter().map(|&island| colouring.colours[island]).collect())
    }
}

/// A search for a split, by backtracking.
struct Colouring<'a> {
    /// In rising order, which is that in which they are coloured.
    islands: &'a [usize],
    constraints: &'a [Constraint],
    /// By an island's number.
    colours: Vec<usize>,
    tries: u32,
}

impl Colouring<'_> {
    /// Colours the rest with up to `most` colours, where those that are `done` have `used` so many.
    fn complete(&mut self, done: usize, used: usize, most: usize) -> bool {
        let Some(&island) = self.islands.get(done) else { return used > 1 };
        // Which new colour it takes makes no difference.
        (0..most.min(used + 1)).any(|colour| {
            self.tries += 1;
            self.colours[island] = colour;
            let mut decided =
                self.constraints.iter().filter(|one| one.islands.last() == Some(&island));
            self.tries < MOST_TRIES
                && decided.all(|one| one.holds(|island| self.colours[island]))
                && self.complete(done + 1, used.max(colour + 1), most)
        })
    }
}
