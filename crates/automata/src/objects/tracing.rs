//! Following cells, to learn which of them affect each other.
//!
//! Each cell of the first generation starts a group, and each later cell belongs to the group of
//! its parents. Groups are joined when their cells touch, when they are parents of one cell, and
//! when some of them alone would give birth to a cell that the others prevent.
//!
//! So from the first generation on, a group has done just what it would do alone.

use plansza_host::Budget;

use super::catalogue::Catalogue;
use super::cycle::check_room;
use super::groups::Groups;
use super::orbit::Orbit;
use super::step::{Surroundings, for_each_place};
use crate::{Cell, Rule, RunError, Topology};

/// Tracing knows only cells that touch, on a plane that stays empty.
pub fn can_be_traced(rule: &Rule) -> bool {
    rule.topology() == Topology::PLANE && rule.larger().is_none() && !rule.fills_the_void()
}

pub struct Tracing<'a> {
    rule: Rule,
    budget: &'a Budget,
    /// Generation 0, whose indices name the groups.
    start: &'a [Cell],
    generation: u64,
    cells: Vec<Cell>,
    /// For each of `cells`, one of its ancestors in `start`.
    ancestors: Vec<usize>,
    groups: Groups,
    /// For a group's leader, the generation from which it has not been joined.
    calm_since: Vec<u64>,
}

/// A group that repeats, and has been seen to do so undisturbed.
pub struct Free {
    pub orbit: Orbit,
    /// For how many generations: at least its period.
    pub calm: u64,
}

/// What the groups of a [`Tracing`] have turned out to be. Those that have died out are in neither.
#[derive(Default)]
pub struct Parts {
    pub free: Vec<Free>,
    /// For each of the other groups, its cells at generation 0.
    pub busy: Vec<Vec<Cell>>,
}

impl Parts {
    /// The cells of all the busy groups, in reading order.
    pub fn busy_cells(&self) -> Vec<Cell> {
        let mut cells = self.busy.concat();
        cells.sort_unstable();
        cells
    }
}

/// A cell with the leader of its group. They sort by group, and then in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    leader: usize,
    cell: Cell,
}

impl<'a> Tracing<'a> {
    /// It starts from `cells`, which are in reading order.
    pub fn new(rule: &Rule, cells: &'a [Cell], budget: &'a Budget) -> Result<Self, RunError> {
        check_room(cells.len(), budget)?;
        Ok(Self {
            rule: *rule,
            budget,
            start: cells,
            generation: 0,
            cells: cells.to_vec(),
            ancestors: (0..cells.len()).collect(),
            groups: Groups::new(cells.len()),
            calm_since: vec![0; cells.len()],
        })
    }

    /// Goes on to `generation`, and then sorts the groups into those that repeat and the rest.
    pub fn parts_at(
        &mut self,
        generation: u64,
        catalogue: &mut Catalogue,
    ) -> Result<Parts, RunError> {
        while self.generation < generation {
            self.budget.report(None, format_args!("taking the pattern apart"));
            self.budget.check()?;
            check_room(self.cells.len(), self.budget)?;
            self.step();
        }

        let mut parts = Parts::default();
        let mut busy_leaders = Vec::new();
        let members = by_group(&mut self.groups, &self.cells, self.ancestors.iter().copied());
        for group in members.chunk_by(|a, b| a.leader == b.leader) {
            let leader = group[0].leader;
            let calm = self.generation - self.calm_since[leader];
            match catalogue.orbit(&cells_of(group), self.generation as i64, calm, self.budget)? {
                Some(orbit) => parts.free.push(Free { orbit, calm }),
                None => busy_leaders.push(leader),
            }
        }

        if !busy_leaders.is_empty() {
            let founders = by_group(&mut self.groups, self.start, 0..);
            let groups = founders.chunk_by(|a, b| a.leader == b.leader);
            let busy = groups.filter(|group| busy_leaders.binary_search(&group[0].leader).is_ok());
            parts.busy = busy.map(cells_of).collect();
        }
        Ok(parts)
    }

    fn step(&mut self) {
        self.generation += 1;
        let mut cells = Vec::with_capacity(self.cells.len() + self.cells.len() / 4);
        let mut ancestors = Vec::with_capacity(cells.capacity());
        for ancestor in &mut self.ancestors {
            *ancestor = self.groups.leader(*ancestor);
        }
        for_each_place(&self.cells, |place, around| {
            let state = around.next_state(&self.rule);
            let ancestor_of = |member: usize| self.ancestors[member];
            let first = around.members().next().map_or(0, ancestor_of);
            if state != 0 {
                cells.push(Cell::at(place, state));
                ancestors.push(first);
            }

            // Nearly always, one group has the whole neighbourhood.
            if around.members().all(|member| ancestor_of(member) == first) {
                return;
            }
            if state != 0
                || around.is_occupied()
                || some_give_birth(&self.rule, around, ancestor_of)
            {
                self.groups.join(around.members().map(ancestor_of));
                self.calm_since[self.groups.leader(first)] = self.generation;
            }
        });
        self.cells = cells;
        self.ancestors = ancestors;
    }
}

/// Whether the cells of any choice of the groups `around` an empty place would give birth to it.
fn some_give_birth(rule: &Rule, around: &Surroundings, group_of: impl Fn(usize) -> usize) -> bool {
    // Each group goes by the place of its first member among the members.
    let bit_of = |member: usize| {
        let first = around.members().position(|other| group_of(other) == group_of(member));
        1u32 << first.expect("it is a member itself")
    };
    let all = around.members().fold(0, |all, member| all | bit_of(member));
    let mut choices = (1..all).filter(|chosen| chosen & !all == 0);
    choices.any(|chosen| around.only(|member| chosen & bit_of(member) != 0).next_state(rule) != 0)
}

fn by_group(
    groups: &mut Groups,
    cells: &[Cell],
    ancestors: impl Iterator<Item = usize>,
) -> Vec<Member> {
    let member = |(&cell, ancestor)| Member { leader: groups.leader(ancestor), cell };
    let mut members: Vec<Member> = cells.iter().zip(ancestors).map(member).collect();
    members.sort_unstable();
    members
}

fn cells_of(group: &[Member]) -> Vec<Cell> {
    group.iter().map(|member| member.cell).collect()
}
