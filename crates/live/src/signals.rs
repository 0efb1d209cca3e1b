//! What the inputs and probes of a circuit have seen lately.

use plansza_automata::wireworld::HEAD;
use plansza_automata::{Cell, Cells, Point};
use plansza_circuits::{Object, ObjectKind, Simulator};

use crate::Drawing;

#[derive(Clone, Debug)]
pub struct Signal {
    pub name: String,
    pub is_input: bool,
    /// Whether it is an input that gets an electron every period.
    pub held: bool,
    /// Bit `n` says whether it had a head `n` generations ago.
    pub heads: u128,
    pub place: Point,
}

/// The inputs and then the probes, each in the order in which a [`Simulator`] numbers them.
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
        // The present generation is dropped from each, and then read again from the drawing.
        let signal = |terminal: &Object| {
            let old = self.list.iter().find(|signal| signal.name == terminal.name());
            let is_input = terminal.kind() == ObjectKind::Input;
            Signal {
                name: terminal.name().to_owned(),
                is_input,
                held: is_input && old.is_some_and(|old| old.held),
                heads: old.map_or(0, |old| old.heads >> 1),
                place: terminal.cells()[0].place(),
            }
        };
        let mut list: Vec<_> = objects.filter(|object| object.is_terminal()).map(signal).collect();
        list.sort_by_key(|signal| !signal.is_input);
        let mut signals = Self { list, known: self.known.saturating_sub(1) };
        signals.record_cells(drawing.pattern.cells());
        signals
    }

    /// Takes in the next generation, in which each signal has a head or not.
    pub(crate) fn record(&mut self, heads: impl IntoIterator<Item = bool>) {
        for (signal, has_head) in self.list.iter_mut().zip(heads) {
            signal.heads = signal.heads << 1 | u128::from(has_head);
        }
        self.known = (self.known + 1).min(Self::SPAN);
    }

    /// Takes in a generation that has not come from the simulator.
    pub(crate) fn record_cells(&mut self, cells: &Cells) {
        let has_head = |signal: &Signal| cells.state(signal.place.x, signal.place.y) == HEAD;
        self.record(self.list.iter().map(has_head).collect::<Vec<_>>());
    }

    pub(crate) fn forget(&mut self) {
        self.list.iter_mut().for_each(|signal| signal.heads = 0);
        self.known = 0;
    }

    pub(crate) fn any_held(&self) -> bool {
        self.list.iter().any(|signal| signal.held)
    }

    /// Puts a head on each input that lies at one of the `cells`.
    pub(crate) fn feed(&self, cells: &[Cell], simulator: &mut Simulator) {
        let is_fed = |signal: &Signal| {
            signal.is_input && cells.iter().any(|cell| cell.place() == signal.place)
        };
        self.list
            .iter()
            .enumerate()
            .filter(|(_, signal)| is_fed(signal))
            .for_each(|(input, _)| simulator.fire(input));
    }

    /// Puts a head on each input that is held, and notes it for the present generation.
    pub(crate) fn feed_held_inputs(&mut self, simulator: &mut Simulator) {
        for (input, signal) in self.list.iter_mut().enumerate().filter(|(_, signal)| signal.held) {
            simulator.fire(input);
            signal.heads |= 1;
        }
    }
}
