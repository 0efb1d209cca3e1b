//! What engines, files and screens need to know about a rule, each by its own name.
//!
//! A new family of rules answers these, and nothing outside has to know of it.

use super::{Family, Rule, wireworld};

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
    /// A state of a rule from a file, which says only how it looks.
    Coloured {
        /// Its red, green and blue, on the colour that [`Palette`](crate::Palette) has for state 0.
        colour: [u8; 3],
    },
}

impl Rule {
    /// Whether no cell ever appears or vanishes, but only changes its state, as in Wireworld.
    pub fn has_fixed_support(&self) -> bool {
        match self.family {
            Family::Life { .. } | Family::Table(_) => false,
            Family::Wireworld => true,
        }
    }

    /// The state that is worth counting, in a rule whose population says nothing.
    pub fn counted_state(&self) -> Option<u8> {
        match self.family {
            Family::Life { .. } | Family::Table(_) => None,
            Family::Wireworld => Some(wireworld::HEAD),
        }
    }

    /// The everyday word for what [`Pattern::tally`](crate::Pattern::tally) counts.
    pub fn tally_name(&self) -> &'static str {
        match self.family {
            Family::Life { .. } | Family::Table(_) => "population",
            Family::Wireworld => "electrons",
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
        match self.family {
            Family::Life { .. } | Family::Table(_) => 1,
            Family::Wireworld => wireworld::CONDUCTOR,
        }
    }

    /// What `state` means.
    pub fn role(&self, state: u8) -> StateRole {
        match (self.family, state) {
            (_, 0) => StateRole::Empty,
            (Family::Table(table), _) => {
                let colour = table.colours[usize::from(state).min(table.colours.len() - 1)];
                StateRole::Coloured { colour }
            }
            (Family::Life { .. }, 1) => StateRole::Alive,
            (Family::Life { states }, _) => {
                let dying_states = states.max(3) - 2;
                StateRole::Dying { age: (f32::from(state - 2) / f32::from(dying_states)).min(1.0) }
            }
            (Family::Wireworld, wireworld::HEAD) => StateRole::Head,
            (Family::Wireworld, wireworld::TAIL) => StateRole::Tail,
            (Family::Wireworld, _) => StateRole::Conductor,
        }
    }

    /// The states from 0 up, in words.
    pub(crate) fn order_of_states(&self) -> &'static str {
        match self.family {
            Family::Life { states: 2 } => "dead, alive",
            Family::Life { .. } => "dead, alive, then the dying states",
            Family::Table(_) => "of the states, from 0 up",
            Family::Wireworld => "empty, head, tail, conductor",
        }
    }

    /// The character that shows each state in text, from 0 up. The last serves all higher states.
    pub(crate) fn symbols(&self) -> &'static str {
        match self.family {
            Family::Life { .. } | Family::Table(_) => " o+",
            Family::Wireworld => " Ht#",
        }
    }

    /// Those of the [`symbols`](Self::symbols) that say exactly which state a cell is in.
    pub(crate) fn readable_symbols(&self) -> &'static str {
        match self.family {
            Family::Life { states: 3 } | Family::Wireworld => self.symbols(),
            Family::Life { .. } | Family::Table(_) => " o",
        }
    }
}
