//! What engines, files and screens need to know about a rule, each by its own name.
//!
//! A new family of rules answers these, and nothing outside has to know of it.

use super::{Background, Family, Marks, Neighbourhood, Rule, marks, wireworld};
use crate::Point;
use crate::cells::Counted;

/// What a state means, by which a picture or a screen chooses its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum StateRole {
    /// Nothing is there.
    Empty,
    /// A live cell.
    Alive,
    /// A cell of a Generations rule on its way out.
    Dying {
        /// From 0 in the first dying state, rising toward 1.
        age: f32,
    },
    /// An electron head.
    Head,
    /// An electron tail.
    Tail,
    /// A wire at rest.
    Conductor,
    /// A state of a rule that says only how it looks, such as one from a file.
    Coloured {
        /// Its red, green and blue, on the colour that [`Palette`](crate::Palette) has for state 0.
        colour: [u8; 3],
    },
}

impl Rule {
    /// Whether no cell ever appears or vanishes, but only changes its state, as in Wireworld.
    pub fn has_fixed_support(&self) -> bool {
        self.family == Family::Wireworld
    }

    /// Whether it was read from a rule file, and is not built in.
    pub fn is_from_a_file(&self) -> bool {
        matches!(self.family, Family::Table(table) if !table.is_built_in())
    }

    /// Whether every pattern is known to run alike when it is turned by 90 degrees or mirrored.
    pub fn has_square_symmetry(&self) -> bool {
        self.is_isotropic() && self.neighbourhood() != Neighbourhood::Hexagonal
    }

    /// The state that is worth counting, in a rule whose population says nothing.
    pub fn counted_state(&self) -> Option<u8> {
        (self.family == Family::Wireworld).then_some(wireworld::HEAD)
    }

    /// The everyday word for what [`Pattern::tally`](crate::Pattern::tally) counts.
    pub fn tally_name(&self) -> &'static str {
        if self.family == Family::Wireworld { "electrons" } else { "population" }
    }

    /// Whether the even states only mark places, as in LifeHistory, and the odd ones are alive.
    pub fn has_marks(&self) -> bool {
        matches!(self.family, Family::Marked(Marks::History | Marks::Super))
    }

    /// The rule that this one [adds marks](Self::has_marks) to, or else itself.
    #[must_use]
    pub fn unmarked(self) -> Self {
        if self.has_marks() { Self { family: Family::Life { states: 2 }, ..self } } else { self }
    }

    /// What a cell in `state` becomes if its pattern is put under the `other` rule. Only
    /// [marks](Self::has_marks) are changed, where they mean something else there.
    pub fn state_under(&self, other: &Self, state: u8) -> u8 {
        match other.family {
            _ if !self.has_marks() => state,
            Family::Marked(Marks::Super) | Family::Table(_) => state,
            Family::Marked(Marks::History) => marks::in_history(state),
            _ => marks::is_alive(state).into(),
        }
    }

    /// The state that is a wall: it never lives, and kills its live neighbours.
    pub(crate) fn wall(&self) -> Option<u8> {
        self.has_marks().then_some(marks::WALL)
    }

    /// Whether it is History, whose marks can be run as bitwise logic.
    pub(crate) fn is_history(&self) -> bool {
        self.family == Family::Marked(Marks::History)
    }

    /// Whether it has to be run a byte a cell, because no kernel of bitwise logic does it.
    pub(crate) fn needs_bytes(&self) -> bool {
        matches!(self.family, Family::Table(_) | Family::Marked(_)) && !self.is_history()
    }

    /// Whether cells that come back so many `generations` later, moved by `shift`, go on as they did
    /// before. They need not under a flashing background, or among triangles.
    pub(crate) fn is_alike_after(&self, generations: u64, shift: Point) -> bool {
        let is_inverted = generations % 2 == 1 && self.background() == Some(Background::Flashing);
        let is_upside_down =
            (shift.x + shift.y) % 2 != 0 && self.larger().is_some_and(|rule| rule.is_triangular());
        !is_inverted && !is_upside_down
    }

    /// The cells that make up the population.
    pub(crate) fn population(&self) -> Counted {
        if self.has_marks() { Counted::Odd } else { Counted::Occupied }
    }

    /// What a list of the states calls this one.
    pub fn state_label(&self, state: u8) -> String {
        let index = usize::from(state);
        let name = match (self.family, self.role(state)) {
            (Family::Marked(marks), _) => marks.looks().get(index).map(|look| look.name),
            (Family::Table(table), _) => table.names.get(index).and_then(Option::as_deref),
            (Family::Wireworld, StateRole::Empty) => Some("Empty"),
            (_, StateRole::Empty) => Some("Dead"),
            (_, StateRole::Alive) => Some("Alive"),
            (_, StateRole::Head) => Some("Head"),
            (_, StateRole::Tail) => Some("Tail"),
            (_, StateRole::Conductor) => Some("Conductor"),
            (_, StateRole::Dying { .. } | StateRole::Coloured { .. }) => None,
        };
        name.map_or_else(|| format!("State {state}"), str::to_owned)
    }

    /// The red, green and blue of `state`, in a rule that has colours of its own.
    pub(crate) fn own_colour(&self, state: u8) -> Option<[u8; 3]> {
        let index = usize::from(u16::from(state).min(self.states() - 1));
        match self.family {
            Family::Marked(marks) => Some(marks.looks()[index].colour),
            Family::Table(table) => Some(table.colours[index]),
            Family::Life { .. } | Family::Larger(_) | Family::Wireworld => None,
        }
    }

    /// What several cells in `state` are called, if the rule has a word for them.
    pub fn state_name(&self, state: u8) -> Option<&'static str> {
        match self.role(state) {
            StateRole::Empty
            | StateRole::Alive
            | StateRole::Dying { .. }
            | StateRole::Coloured { .. } => None,
            StateRole::Head => Some("heads"),
            StateRole::Tail => Some("tails"),
            StateRole::Conductor => Some("conductors"),
        }
    }

    /// The state that drawing puts down, and that cells pasted from another family take.
    pub fn pen(&self) -> u8 {
        if self.family == Family::Wireworld { wireworld::CONDUCTOR } else { 1 }
    }

    /// What `state` means.
    pub fn role(&self, state: u8) -> StateRole {
        match (self.family, state) {
            (_, 0) => StateRole::Empty,
            _ if let Some(colour) = self.own_colour(state) => StateRole::Coloured { colour },
            (Family::Wireworld, wireworld::HEAD) => StateRole::Head,
            (Family::Wireworld, wireworld::TAIL) => StateRole::Tail,
            (Family::Wireworld, _) => StateRole::Conductor,
            (_, 1) => StateRole::Alive,
            _ => {
                let dying_states = self.states().max(3) - 2;
                StateRole::Dying { age: (f32::from(state - 2) / f32::from(dying_states)).min(1.0) }
            }
        }
    }

    /// The states from 0 up, in words.
    pub(crate) fn order_of_states(&self) -> &'static str {
        match self.family {
            Family::Life { .. } | Family::Larger(_) if self.states() == 2 => "dead, alive",
            Family::Life { .. } | Family::Larger(_) => "dead, alive, then the dying states",
            Family::Marked(_) | Family::Table(_) => "of the states, from 0 up",
            Family::Wireworld => "empty, head, tail, conductor",
        }
    }

    /// The character that shows each state in text, from 0 up. The last serves all higher states.
    pub(crate) fn symbols(&self) -> &'static str {
        if self.family == Family::Wireworld { " Ht#" } else { " o+" }
    }

    /// Those of the [`symbols`](Self::symbols) that say exactly which state a cell is in.
    pub(crate) fn readable_symbols(&self) -> &'static str {
        let has_all = self.symbols().len() == usize::from(self.states());
        if has_all { self.symbols() } else { " o" }
    }
}
