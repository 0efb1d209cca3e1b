//! What the inputs and probes of a circuit have seen lately.

use std::collections::BTreeMap;
use std::sync::Arc;

use plansza_automata::wireworld::HEAD;
use plansza_automata::{BigUint, Cell, Cells, Point};
use plansza_circuits::{Object, ObjectKind, SignalBus, Simulator, TerminalKind};

use crate::{Drawing, Failure};

/// The most periods for which the electrons of the inputs are listed beforehand.
const MOST_LISTED_PERIODS: u64 = 100_000;

/// What an input is fed: a bit in each period, from generation 0 on.
#[derive(Debug, PartialEq, Eq)]
pub struct InputBits {
    /// At least one.
    pub bits: Vec<bool>,
    pub repeats: bool,
}

impl Default for InputBits {
    fn default() -> Self {
        Self { bits: vec![true], repeats: true }
    }
}

impl InputBits {
    /// The bit of a period, which is counted from 0.
    pub fn bit(&self, row: &BigUint) -> bool {
        let place = if self.repeats {
            usize::try_from(row % self.bits.len()).ok()
        } else {
            row.try_into().ok()
        };
        place.and_then(|place| self.bits.get(place)) == Some(&true)
    }
}

/// The number on a bus in one period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BusValue {
    /// How many generations ago its slowest bit was due.
    pub age: u32,
    pub number: u64,
}

#[derive(Clone, Debug)]
pub struct Signal {
    pub name: String,
    pub is_input: bool,
    /// Whether it is an input that gets its `feed`.
    pub held: bool,
    pub feed: Arc<InputBits>,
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
                feed: old.map(|old| Arc::clone(&old.feed)).unwrap_or_default(),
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

    pub fn any_held(&self) -> bool {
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

    /// Puts a head on each input that is fed one in a period, and notes it for the present
    /// generation.
    pub(crate) fn feed_held_inputs(&mut self, row: &BigUint, simulator: &mut Simulator) {
        for (input, signal) in self.list.iter_mut().enumerate() {
            if signal.held && signal.feed.bit(row) {
                simulator.fire(input);
                signal.heads |= 1;
            }
        }
    }

    /// The same heads for so many `generations` from a `first`, as an engine takes them.
    pub(crate) fn injections(
        &self,
        first: &BigUint,
        generations: u64,
        period: u32,
    ) -> Result<BTreeMap<BigUint, Vec<Cell>>, Failure> {
        let periods = if self.any_held() { generations / u64::from(period) + 1 } else { 0 };
        if periods > MOST_LISTED_PERIODS {
            return Err(Failure::new(
                "inputs are fed for 100,000 periods at most; choose a shorter run",
            ));
        }
        let first_row = (first + period - 1u32) / period;
        let heads = |row: BigUint| {
            let fed = self.list.iter().filter(|signal| signal.held && signal.feed.bit(&row));
            (&row * period, fed.map(|signal| Cell::at(signal.place, HEAD)).collect())
        };
        Ok((0..periods).map(|later| heads(&first_row + later)).collect())
    }

    pub(crate) fn inputs_named(&mut self, name: &str) -> impl Iterator<Item = &mut Signal> {
        let name = name.to_lowercase();
        self.list
            .iter_mut()
            .filter(move |signal| signal.is_input && signal.name.to_lowercase() == name)
    }

    /// The signals of a bus, highest bit first.
    pub fn members<'a>(&'a self, bus: &'a SignalBus) -> impl Iterator<Item = &'a Signal> {
        bus.bits.iter().filter_map(|bit| self.list.iter().find(|signal| signal.name == bit.name))
    }

    /// The numbers that a bus has had lately, the latest first, when it is now this `generation`.
    pub fn values(&self, bus: &SignalBus, generation: &BigUint, period: u32) -> Vec<BusValue> {
        /// A probe's pulse counts for its row if it is up to so much later than it could be.
        const LATEST: u32 = 24;

        let slowest = bus.bits.iter().map(|bit| bit.delay).max().unwrap_or(0);
        if *generation < slowest.into() {
            return Vec::new();
        }
        let since_first = generation - slowest;
        let youngest = u32::try_from(&since_first % period).expect("it is below the period");
        let patience = if bus.kind == TerminalKind::Input { 1 } else { period.min(LATEST) };
        let members: Vec<&Signal> = self.members(bus).collect();

        // A faster bit of the same row was due earlier, by as much as it is faster.
        let value = |age: u32| {
            let mut number = 0;
            for (bit, signal) in bus.bits.iter().zip(&members) {
                let due = u32::try_from(u64::from(age) + slowest - bit.delay).ok();
                let due = due.filter(|&due| due < self.known)?;
                let has_pulse = (0..patience).any(|late| signal.heads >> (due - late) & 1 == 1);
                number = number << 1 | u64::from(has_pulse);
            }
            Some(BusValue { age, number })
        };
        let ages = (youngest..self.known).step_by(period as usize);
        ages.filter(|&age| age >= patience && since_first >= age.into()).filter_map(value).collect()
    }
}
