//! Finding a way for a wire between all that is drawn.
//!
//! A wire may touch only its two ends. Wires from one port may share a trunk, and then each of their
//! paths lists its cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::{HashMap, HashSet};
use plansza_automata::{Axis, Point};
use plansza_host::Budget;

use super::ports::Ends;
use crate::document::model::DeclaredBoard;
use crate::geometry::{around, distance};

/// The cells that may be looked at for one file: a few seconds' worth.
pub const MOST_WORK: u64 = 40_000_000;
/// How far a wire may go beyond all that is drawn, before it is lengthened.
const MARGIN: i64 = 24;

/// What a wire costs for each cell, and more for a bend or a slanting step.
const CELL: i64 = 64;
const BEND: i64 = 20;
const SLANT: i64 = 4;
/// A shared trunk cannot be lengthened, so an early branch is better than a late one.
const SHARED_CELL: i64 = CELL + 2 * SLANT;
/// The cells round another wire's end are kept free for it, if there is any other way.
const IN_THE_WAY: i64 = 4 * CELL;
const DOORSTEP: i64 = 3;

/// The work has run out, or the budget has been stopped.
pub struct Exhausted;

pub struct Maze<'a> {
    links: &'a [Ends],
    fixed: HashSet<Point>,
    board: Option<DeclaredBoard>,
    /// The corners of the rectangle that shortest ways keep to.
    least: Point,
    greatest: Point,
    /// For each place near the end of some wire, those ends.
    doorsteps: HashMap<Point, Vec<Point>>,
    /// For each link, from end to end; empty until it is routed.
    pub paths: Vec<Vec<Point>>,
    /// How many paths have each cell.
    used: HashMap<Point, u32>,
    /// The link that is being worked on.
    pub at_hand: usize,
    work: &'a mut u64,
    budget: Option<&'a Budget>,
}

/// How a search has come to a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Came {
    From(Point),
    /// Straight off the trunk of a path, after so many of its cells.
    Off {
        link: usize,
        cells: usize,
    },
    /// Straight out of the port.
    Out,
}

/// That of a wire with nothing in its way.
fn least_cost(from: Point, to: Point) -> i64 {
    let slanting_steps = (to.x - from.x).abs().min((to.y - from.y).abs());
    CELL * distance(from, to) + SLANT * slanting_steps
}

impl<'a> Maze<'a> {
    pub fn new(
        fixed: HashSet<Point>,
        links: &'a [Ends],
        board: Option<DeclaredBoard>,
        work: &'a mut u64,
        budget: Option<&'a Budget>,
    ) -> Self {
        let along = |axis: Axis| fixed.iter().map(move |place| place[axis]);
        let mut doorsteps: HashMap<Point, Vec<Point>> = HashMap::new();
        let ends: HashSet<Point> = links.iter().flat_map(|ends| [ends.from, ends.to]).collect();
        for end in ends {
            for y in -DOORSTEP..=DOORSTEP {
                for x in -DOORSTEP..=DOORSTEP {
                    doorsteps.entry(end + Point::new(x, y)).or_default().push(end);
                }
            }
        }
        Self {
            least: Point::from_fn(|axis| along(axis).min().unwrap_or(0) - MARGIN),
            greatest: Point::from_fn(|axis| along(axis).max().unwrap_or(0) + MARGIN),
            paths: vec![Vec::new(); links.len()],
            used: HashMap::new(),
            at_hand: 0,
            links,
            fixed,
            board,
            doorsteps,
            work,
            budget,
        }
    }

    /// Routes the links afresh, in this `order`. Gives the position in it of one that has no way.
    pub fn route_all(&mut self, order: &[usize]) -> Result<Option<usize>, Exhausted> {
        self.used.clear();
        self.paths.iter_mut().for_each(Vec::clear);
        for (position, &link) in order.iter().enumerate() {
            self.at_hand = link;
            let Some(path) = self.shortest_way(link)? else { return Ok(Some(position)) };
            self.put_down(link, path);
        }
        Ok(None)
    }

    pub fn put_down(&mut self, link: usize, path: Vec<Point>) {
        path.iter().for_each(|&place| *self.used.entry(place).or_default() += 1);
        self.paths[link] = path;
    }

    pub fn pick_up(&mut self, link: usize) -> Vec<Point> {
        let path = std::mem::take(&mut self.paths[link]);
        path.iter().for_each(|&place| *self.used.entry(place).or_default() -= 1);
        path
    }

    pub fn is_taken(&self, place: Point) -> bool {
        self.fixed.contains(&place) || self.used.get(&place).is_some_and(|&paths| paths > 0)
    }

    /// Whether a wire could have a cell at `place` that touches nothing but the cells `allowed`.
    pub fn is_clear(&self, place: Point, allowed: &[Point]) -> bool {
        self.board.is_none_or(|board| board.contains(place))
            && !allowed.contains(&place)
            && around(place).iter().all(|near| allowed.contains(near) || !self.is_taken(*near))
    }

    pub fn spend(&mut self, cells: u64) -> Result<(), Exhausted> {
        *self.work = self.work.checked_sub(cells).ok_or(Exhausted)?;
        if self.budget.is_some_and(Budget::is_stopped) { Err(Exhausted) } else { Ok(()) }
    }

    /// A* from the cells at which the wire can leave its port or a trunk.
    fn shortest_way(&mut self, link: usize) -> Result<Option<Vec<Point>>, Exhausted> {
        let Ends { from, to, .. } = self.links[link];
        if distance(from, to) <= 1 {
            return Ok(Some(if from == to { vec![from] } else { vec![from, to] }));
        }
        let mut queue = BinaryHeap::new();
        let entry = |cost: i64, place: Point, came: Came| {
            Reverse((cost + least_cost(place, to), Reverse(cost), place, came))
        };
        for (place, came) in self.first_cells(link) {
            let shared = if let Came::Off { cells, .. } = came { cells as i64 - 1 } else { 0 };
            queue.push(entry(SHARED_CELL * shared + CELL + self.toll(place, link), place, came));
        }

        let mut reached: HashMap<Point, Came> = HashMap::new();
        while let Some(Reverse((_, Reverse(cost), place, came))) = queue.pop() {
            if reached.try_insert(place, came).is_err() {
                continue;
            } else if distance(place, to) == 1 {
                return Ok(Some(self.path_to(place, &reached, link)));
            }
            self.spend(8)?;
            let before = match came {
                Came::From(before) => before,
                Came::Off { link, cells } => self.paths[link][cells - 1],
                Came::Out => from,
            };
            for next in around(place) {
                let is_within =
                    |axis| (self.least[axis]..=self.greatest[axis]).contains(&next[axis]);
                if distance(next, before) > 1
                    && !reached.contains_key(&next)
                    && Axis::BOTH.into_iter().all(is_within)
                    && self.is_clear(next, &[to])
                {
                    let bend = if next - place == place - before { 0 } else { BEND };
                    let cost = cost + least_cost(place, next) + bend + self.toll(next, link);
                    queue.push(entry(cost, next, Came::From(place)));
                }
            }
        }
        Ok(None)
    }

    fn toll(&self, place: Point, link: usize) -> i64 {
        let Ends { from, to, .. } = self.links[link];
        let mut ends = self.doorsteps.get(&place).into_iter().flatten();
        if ends.any(|&end| end != from && end != to) { IN_THE_WAY } else { 0 }
    }

    fn first_cells(&self, link: usize) -> Vec<(Point, Came)> {
        let Ends { from, to, .. } = self.links[link];
        let out = around(from).into_iter().filter(|&place| self.is_clear(place, &[from, to]));
        let mut found: Vec<(Point, Came)> = out.map(|place| (place, Came::Out)).collect();
        for (other, path) in
            self.paths.iter().enumerate().filter(|(_, path)| path.first() == Some(&from))
        {
            // A branch touches up to three cells of the trunk, and must keep away from its far end.
            for (index, &[first, second, third, _]) in path.array_windows().enumerate() {
                // With another branch beside it, the trunk would see three heads at once and stay dark.
                let nearby = &path[index.saturating_sub(1)..index + 4];
                let is_branch = |near: &Point| {
                    !self.fixed.contains(near) && self.is_taken(*near) && !nearby.contains(near)
                };
                if [first, second, third].into_iter().flat_map(around).any(|near| is_branch(&near))
                {
                    continue;
                }
                let off = around(first)
                    .into_iter()
                    .filter(|&place| self.is_clear(place, &[first, second, third, to]));
                found.extend(off.map(|place| (place, Came::Off { link: other, cells: index + 1 })));
            }
        }
        found
    }

    fn path_to(&self, last: Point, reached: &HashMap<Point, Came>, link: usize) -> Vec<Point> {
        let Ends { from, to, .. } = self.links[link];
        let mut backward = vec![to, last];
        let mut path = loop {
            match reached[&backward[backward.len() - 1]] {
                Came::From(before) => backward.push(before),
                Came::Off { link, cells } => break self.paths[link][..cells].to_vec(),
                Came::Out => break vec![from],
            }
        };
        path.extend(backward.into_iter().rev());
        path
    }
}
