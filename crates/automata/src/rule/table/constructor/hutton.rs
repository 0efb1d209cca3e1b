//! Hutton32, in which one ordinary wire is a whole construction arm.
//!
//! While the tip of a wire builds, it stays excited, so that the new cell knows which way is
//! forward. It is an ordinary cell for a pulse, and a special one for a gap. A pulse that follows
//! the last of a train draws the tip back.

use super::built;
use super::cell::{Arrow, Beside, Cell, Direction, Kind};

pub fn next(cell: Cell, beside: &Beside) -> Cell {
    let has_pulse = beside.has_pulse(Kind::Ordinary);
    let builder = beside.inputs().find(|input| input.is_excited);
    match cell {
        Cell::Ground if has_pulse => Cell::Sensitized(1),
        // A special wire builds one thing only, and at once.
        Cell::Ground => builder.map_or(cell, |it| Cell::wire(Kind::Ordinary, it.direction)),
        Cell::Sensitized(pulses) => match builder {
            // In Golly, a gap and a pulse that arrive together here leave a confluent cell.
            Some(builder) if has_pulse && pulses == 0b101 && builder.kind == Kind::Special => {
                Cell::of(Cell::IDLE_CONFLUENT.state() + builder.direction.index() as u8)
            }
            Some(builder) => built(2 * pulses + u8::from(has_pulse), builder.direction),
            None => abandoned(pulses),
        },
        Cell::Arrow(wire) if wire.kind == Kind::Ordinary => next_ordinary(wire, beside),
        Cell::Arrow(wire) => next_special(wire, beside),

        _ if beside.has_pulse(Kind::Special) => Cell::Ground,
        Cell::Crossing { .. } => beside.crossing(),
        Cell::IDLE_CONFLUENT if beside.inputs().count() == 2 && beside.outputs().count() == 2 => {
            beside.crossing()
        }
        Cell::Confluent { next, .. } => {
            Cell::Confluent { now: next, next: beside.all_inputs_fire() }
        }
    }
}

/// What becomes of a cell that nothing is building any more. With no forward direction it cannot
/// be finished as the train meant, and these are the cells that Golly makes of it.
fn abandoned(pulses: u8) -> Cell {
    let [east, _, west, _] = Direction::ALL;
    match pulses {
        0b101 => Cell::Sensitized(0b111),
        0b110 => Cell::wire(Kind::Special, east),
        0b111 => Cell::Arrow(Arrow { kind: Kind::Ordinary, direction: west, is_excited: true }),
        0b1000 => Cell::Sensitized(pulses),
        _ => Cell::Sensitized(2 * pulses),
    }
}

fn next_ordinary(wire: Arrow, beside: &Beside) -> Cell {
    // What the cell ahead is about to be, if this wire is building it.
    let ahead = beside.toward(wire.direction);
    let coming = match ahead {
        Cell::Ground if wire.is_excited => Cell::Sensitized(1),
        Cell::Sensitized(pulses) => built(2 * pulses + u8::from(wire.is_excited), wire.direction),
        _ => Cell::Ground,
    };
    let ends_a_wire = coming.arrow().is_some_and(|new| new.kind == Kind::Ordinary)
        || ahead.arrow().is_some_and(|old| old.kind == Kind::Special && !old.is_excited);
    let is_fed = beside.wire_feeds(wire) || beside.confluent_feeds(wire);
    match coming {
        _ if beside.has_pulse(Kind::Special) => Cell::Ground,
        // After a confluent cell the tip always draws back, and the next train starts in its place.
        Cell::IDLE_CONFLUENT if is_fed => Cell::Sensitized(1),
        Cell::IDLE_CONFLUENT => Cell::Ground,
        _ if is_fed && ends_a_wire => Cell::Ground,
        Cell::Sensitized(_) if wire.is_excited && !is_fed => {
            Cell::Arrow(Arrow { kind: Kind::Special, ..wire })
        }
        _ => Cell::Arrow(Arrow { is_excited: is_fed, ..wire }),
    }
}

fn next_special(wire: Arrow, beside: &Beside) -> Cell {
    let has_pulse = beside.has_pulse(Kind::Ordinary);
    let is_tip = wire.is_excited && beside.inputs().any(|input| input.kind == Kind::Ordinary);
    let excited_if = |is_excited| Cell::Arrow(Arrow { is_excited, ..wire });
    match beside.toward(wire.direction) {
        // It is the tip of an ordinary wire, and stands for a gap in the train.
        Cell::Sensitized(pulses) if is_tip => {
            let goes_on = matches!(built(2 * pulses, wire.direction), Cell::Sensitized(_));
            match (goes_on, has_pulse) {
                (true, true) => Cell::Arrow(Arrow { kind: Kind::Ordinary, ..wire }),
                (true, false) => Cell::Arrow(wire),
                (false, true) => Cell::Ground,
                (false, false) => Cell::wire(Kind::Ordinary, wire.direction),
            }
        }
        Cell::Ground if wire.is_excited => excited_if(beside.wire_feeds(wire)),
        _ if has_pulse => Cell::Ground,
        _ => excited_if(beside.wire_feeds(wire) || beside.confluent_feeds(wire)),
    }
}
