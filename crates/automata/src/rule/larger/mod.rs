//! Larger than Life: a cell counts the live cells in a neighbourhood of any range and shape.

mod notation;
mod shape;

use std::ops::RangeInclusive;

pub use self::notation::{is_spelled_so, parse};
use self::shape::{Shape, Tiling};
use super::Neighbourhood;
use super::registry::Registry;
use crate::Point;

/// Runs of counts, in rising order, of which no two touch.
pub type Counts = Vec<RangeInclusive<i64>>;

/// What a rule does, however it is spelled.
#[derive(Debug, PartialEq, Eq)]
struct Behaviour {
    range: i64,
    states: u16,
    shape: Shape,
    tiling: Tiling,
    /// What a cell in each state counts for. Without them only a live one counts.
    state_weights: Option<Vec<u8>>,
    birth: Counts,
    /// A live cell is always among those that it counts, so counts that were written without it
    /// are one higher here.
    survival: Counts,
}

#[derive(Debug)]
pub struct LargerThanLife {
    /// The usual form of the notation that it was written in.
    pub text: String,
    behaviour: Behaviour,
}

static KEPT: Registry<LargerThanLife> = Registry::new();

impl PartialEq for LargerThanLife {
    fn eq(&self, other: &Self) -> bool {
        self.behaviour == other.behaviour
    }
}

impl Eq for LargerThanLife {}

impl LargerThanLife {
    fn keep(self) -> &'static Self {
        KEPT.keep(self, |one, other| one.text == other.text)
    }

    pub fn states(&self) -> u16 {
        self.behaviour.states
    }

    /// Whether cells are only dead or alive, and only the live ones count.
    pub fn is_binary(&self) -> bool {
        self.states() == 2 && self.state_weights().is_none()
    }

    /// The nearest of the neighbourhoods of range 1, which says how to draw it.
    pub fn neighbourhood(&self) -> Neighbourhood {
        match (self.behaviour.tiling, &self.behaviour.shape) {
            (Tiling::Hexagons, _) => Neighbourhood::Hexagonal,
            (_, Shape::VonNeumann) => Neighbourhood::VonNeumann,
            _ => Neighbourhood::Moore,
        }
    }

    /// Whether every other cell has its neighbourhood upside down.
    pub fn is_triangular(&self) -> bool {
        self.behaviour.tiling == Tiling::Triangles
    }

    /// No neighbour is more columns or rows away than this.
    pub fn reach(&self) -> i64 {
        self.behaviour.shape.reach(self.behaviour.range)
    }

    /// What the cell that is `step` away counts for, if it is alive.
    pub fn weight(&self, step: Point) -> i64 {
        self.behaviour.shape.weight(step, self.behaviour.range)
    }

    pub fn state_weights(&self) -> Option<&[u8]> {
        self.behaviour.state_weights.as_deref()
    }

    /// The counts at which a dead cell is born, or else a live one survives.
    pub fn counts_to_live(&self, is_alive: bool) -> &Counts {
        if is_alive { &self.behaviour.survival } else { &self.behaviour.birth }
    }

    /// Every step within reach.
    fn steps(&self) -> impl Iterator<Item = Point> + use<> {
        let reach = self.reach();
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| Point::new(x, y)))
    }

    /// The sum of all the weights.
    pub fn total_weight(&self) -> i64 {
        self.steps().map(|step| self.weight(step)).sum()
    }

    /// From the least count that can occur to the greatest.
    pub fn possible_counts(&self) -> RangeInclusive<i64> {
        let heaviest =
            self.state_weights().map_or(1, |weights| *weights.iter().max().unwrap_or(&1));
        let positive: i64 = self.steps().map(|step| self.weight(step).max(0)).sum();
        let negative = self.total_weight() - positive;
        negative * i64::from(heaviest)..=positive * i64::from(heaviest)
    }

    fn state_weight(&self, state: u8) -> i64 {
        match self.state_weights() {
            Some(weights) => weights[usize::from(state)].into(),
            None => (state == 1).into(),
        }
    }

    /// The next state of a cell. This is the definition of the rule.
    pub fn next(&self, is_upside_down: bool, state: impl Fn(i64, i64) -> u8) -> u8 {
        let downward = if is_upside_down { -1 } else { 1 };
        let counted =
            |step: Point| self.weight(step) * self.state_weight(state(step.x, step.y * downward));
        self.next_by_count(state(0, 0), self.steps().map(counted).sum())
    }

    /// The next state of a cell whose neighbours are all in its own `state`.
    pub fn next_among_its_like(&self, state: u8) -> u8 {
        match self.state_weight(state) {
            0 => self.next_by_count(state, 0),
            weight => self.next_by_count(state, weight * self.total_weight()),
        }
    }

    fn next_by_count(&self, state: u8, count: i64) -> u8 {
        let lives = self.counts_to_live(state == 1).iter().any(|run| run.contains(&count));
        super::aged(state, lives, self.states())
    }
}
