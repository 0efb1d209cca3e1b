//! What the inputs and probes of a circuit have seen lately.

use plansza_automata::wireworld::HEAD;
use plansza_automata::{Cell, Cells};
use plansza_circuits::ObjectKind;

use crate::Drawing;
use crate::schematic::is_terminal;

#[derive(Clone, Debug)]
pub struct Signal {
    pub name: String,
    pub is_input: bool,
    /// Whether it is an input that gets an electron every period.
    pub held: bool,
    /// Bit `n` says whether it had a head `n` generations ago.
    pub heads: u128,
    pub(crate) cell: Cell,
}

/// The inputs, and then the probes.
#[derive(Clone, Debug, Default)]
pub struct Signals {
    pub list: Vec<Signal>,
    /// For how many generations, this one included, their `heads` are known.
    pub known: u32,
}

impl Signals {
    /// How many generations are remembered.
    pub const SPAN: u32 = u128::BITS;

    /// Those of `drawing`, going on from those of the same names in `self`.
    pub(crate) fn carried_to(&self, drawing: &Drawing) -> Self {
        let objects = drawing.schematic.iter().flat_map(|schematic| &schematic.objects);
        let signal = |object: &plansza_circuits::Object| {
            let old = self.list.iter().find(|signal| signal.name == object.name());
            Signal {
                name: object.name().to_owned(),
                is_input: object.kind() == ObjectKind::Input,
                held: old.is_some_and(|old| old.held),
                heads: old.map_or(0, |old| old.heads >> 1),
                cell: Cell { state: HEAD, ..object.cells()[0] },
            }
        };
        let mut list: Vec<_> = objects.filter(|object| is_terminal(object)).map(signal).collect();
        list.sort_by_key(|signal| !signal.is_input);
        let mut signals = Self { list, known: self.known.saturating_sub(1) };
        signals.record(drawing.pattern.cells());
        signals
    }

    /// Takes in the next generation.
    pub(crate) fn record(&mut self, cells: &Cells) {
        for Signal { heads, cell, .. } in &mut self.list {
            *heads = *heads << 1 | u128::from(cells.state(cell.x, cell.y) == HEAD);
        }
        self.known = (self.known + 1).min(Self::SPAN);
    }

    pub(crate) fn forget(&mut self) {
        self.list.iter_mut().for_each(|signal| signal.heads = 0);
        self.known = 0;
    }

    pub(crate) fn any_held(&self) -> bool {
        self.list.iter().any(|signal| signal.held)
    }

    /// The heads to put on the held inputs, which now count as having fired.
    pub(crate) fn fire(&mut self) -> Cells {
        let held = self.list.iter_mut().filter(|signal| signal.held);
        let fire = |signal: &mut Signal| {
            signal.heads |= 1;
            signal.cell
        };
        held.map(fire).collect()
    }
}
