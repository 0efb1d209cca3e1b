//! The rules in which a universal constructor was first built.
//!
//! Wires carry pulses. A train of them that runs into empty ground builds a cell there, and a
//! pulse of the other kind of wire destroys one.
//!
//! - JvN29: John von Neumann, *Theory of Self-Reproducing Automata* (1966).
//! - Nobili32: Renato Nobili (1994) lets pulses cross in a confluent cell.
//! - Hutton32: Tim Hutton (2008) lets a single wire build in any direction and draw back.
//!
//! Where their accounts leave a case open, it goes as in Golly.

mod cell;
mod hutton;

use self::cell::{Arrow, Beside, Cell, Direction, Kind};
use super::{Function, Surroundings, Table, place};
use crate::Neighbourhood;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constructor {
    JvN29,
    Nobili32,
    Hutton32,
}

impl Constructor {
    /// The rule of a name in lower case, without punctuation. Older files have the second names.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "jvn29" => Some(Self::JvN29),
            "nobili32" | "jvn32" => Some(Self::Nobili32),
            "hutton32" | "modjvn32" => Some(Self::Hutton32),
            _ => None,
        }
    }

    pub fn table(self) -> &'static Table {
        let states = if self == Self::JvN29 { 29 } else { 32 };
        let cells = (0..states).map(Cell::of);
        let table = Table {
            name: format!("{self:?}"),
            states: states.into(),
            neighbourhood: Neighbourhood::VonNeumann,
            colours: cells.clone().map(Cell::colour).collect(),
            names: cells.map(|cell| Some(cell.name())).collect(),
            function: Function::Constructor(self),
        };
        table.keep()
    }

    pub fn next(self, cells: &Surroundings) -> u8 {
        let beside = Beside([place::E, place::N, place::W, place::S].map(|at| Cell::of(cells[at])));
        let cell = Cell::of(cells[place::CENTRE]);
        let next = match self {
            Self::JvN29 => next(cell, &beside, false),
            Self::Nobili32 => next(cell, &beside, true),
            Self::Hutton32 => hutton::next(cell, &beside),
        };
        next.state()
    }
}

/// What a train of `pulses` has built so far. The first wire of either kind points `forward`.
fn built(pulses: u8, forward: Direction) -> Cell {
    let wire = |kind, turns| Cell::wire(kind, forward.turned_left(turns));
    match pulses {
        0b10000 => wire(Kind::Ordinary, 0),
        0b10001 => wire(Kind::Ordinary, 1),
        0b1001 => wire(Kind::Ordinary, 2),
        0b1010 => wire(Kind::Ordinary, 3),
        0b1011..=0b1110 => wire(Kind::Special, pulses - 0b1011),
        0b1111 => Cell::IDLE_CONFLUENT,
        _ => Cell::Sensitized(pulses),
    }
}

/// Von Neumann's rule, and with `has_crossings` Nobili's.
fn next(cell: Cell, beside: &Beside, has_crossings: bool) -> Cell {
    let has_pulse = beside.inputs().any(|input| input.is_excited);
    match cell {
        Cell::Ground if has_pulse => Cell::Sensitized(1),
        Cell::Ground => Cell::Ground,
        Cell::Sensitized(pulses) => built(2 * pulses + u8::from(has_pulse), Direction::ALL[0]),

        Cell::Arrow(wire) if beside.inputs().any(|it| it.is_excited && it.kind != wire.kind) => {
            Cell::Ground
        }
        Cell::Arrow(wire) => {
            let is_excited = beside.wire_feeds(wire) || beside.confluent_feeds(wire);
            Cell::Arrow(Arrow { is_excited, ..wire })
        }

        _ if beside.has_pulse(Kind::Special) => Cell::Ground,
        _ if has_crossings && is_crossed(beside) => beside.crossing(),
        Cell::Crossing { .. } => Cell::Confluent { now: false, next: beside.all_inputs_fire() },
        Cell::Confluent { next, .. } => {
            // Nobili's confluent cell is a memory while no wire leads away from it.
            let is_held = has_crossings && beside.outputs().next().is_none();
            match beside.all_inputs_fire() {
                false if is_held => cell,
                fires => Cell::Confluent { now: next, next: fires },
            }
        }
    }
}

/// Whether an ordinary wire comes in, and a wire goes out, along each axis.
fn is_crossed(beside: &Beside) -> bool {
    [false, true].into_iter().all(|vertical| {
        let comes_in = |input: Arrow| {
            input.kind == Kind::Ordinary && input.direction.is_vertical() == vertical
        };
        beside.inputs().any(comes_in) && beside.outputs().any(|side| side.is_vertical() == vertical)
    })
}
