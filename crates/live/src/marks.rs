//! The marks of LifeHistory and its relatives, in which the odd states are alive.

use plansza_automata::{Cells, Rule};

const ALIVE: u8 = 1;
/// Where a cell has been alive.
const ENVELOPE: u8 = 2;
const MARKED_ALIVE: u8 = 3;
const MARKED_DEAD: u8 = 4;

/// The rule with History's marks, or without them if it has some. `None` if it can have none.
pub fn other_of_history(rule: &Rule) -> Option<Rule> {
    if rule.has_marks() {
        return Some(rule.unmarked());
    }
    let on_the_plane = rule.on(plansza_automata::Topology::PLANE);
    let marked: Rule = format!("{on_the_plane}History").parse().ok()?;
    Some(marked.on(rule.topology()))
}

/// With its live cells marked; or if they all are, with no mark at all.
pub(crate) fn toggled(cells: &Cells) -> Cells {
    let marked = cells.map_states(|state| if state == ALIVE { MARKED_ALIVE } else { state });
    if marked != *cells {
        return marked;
    }
    cells.map_states(|state| match state {
        MARKED_ALIVE => ALIVE,
        MARKED_DEAD => 0,
        other => other,
    })
}

pub(crate) fn without_envelope(cells: &Cells) -> Cells {
    cells.map_states(|state| if state == ENVELOPE { 0 } else { state })
}

/// What stays where the live cells are taken away.
pub(crate) fn left_behind(cells: &Cells) -> Cells {
    cells.map_states(|state| match state {
        MARKED_ALIVE => MARKED_DEAD,
        _ if state % 2 == 1 => 0,
        _ => state,
    })
}

/// The cells that are more than marks under `rule`.
pub(crate) fn without_marks(rule: &Rule, cells: &Cells) -> Cells {
    cells.map_states(|state| if rule.has_marks() && state % 2 == 0 { 0 } else { state })
}
