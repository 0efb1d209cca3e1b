//! A circuit on the bench: driven and watched at every tick.
//!
//! The engines leap over generations; a bench has to touch each one. It follows the heads along a
//! list of each cell's neighbours, so a tick costs only as much as there are electrons.

use hashbrown::HashMap;
use plansza_automata::Rule;
use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD};

use crate::document::Role;
use crate::{BenchError, Circuit, Spot, around};

/// Cell 0 is empty, and stands for every empty neighbour.
const VOID: u32 = 0;

pub fn check_period(period: u64) -> Result<u64, BenchError> {
    if (3..=1_000_000).contains(&period) { Ok(period) } else { Err(BenchError::Period(period)) }
}

/// The cells of a circuit, numbered.
pub struct Net {
    rule: Rule,
    /// Each cell and those round it, in reading order.
    around: Vec<[u32; 9]>,
    start: Vec<u8>,
    pub inputs: Vec<u32>,
    pub probes: Vec<u32>,
}

impl Net {
    pub fn of(circuit: &Circuit) -> Result<Self, BenchError> {
        let mut cells: Vec<(Spot, u8)> =
            circuit.layout.cells.iter().map(|(&spot, &state)| (spot, state)).collect();
        cells.sort_unstable();
        let numbers: HashMap<Spot, u32> = cells.iter().map(|cell| cell.0).zip(1..).collect();
        let number = |spot| numbers.get(&circuit.wrap(spot)).copied().unwrap_or(VOID);
        let terminals = |role| circuit.terminals(role).map(|terminal| number(terminal.1)).collect();
        let net = Self {
            rule: circuit.rule(),
            around: [[VOID; 9]]
                .into_iter()
                .chain(cells.iter().map(|cell| around(cell.0).map(number)))
                .collect(),
            start: [EMPTY].into_iter().chain(cells.iter().map(|cell| cell.1)).collect(),
            inputs: terminals(Role::Input),
            probes: terminals(Role::Probe),
        };
        if net.probes.is_empty() { Err(BenchError::NoProbes) } else { Ok(net) }
    }

    /// A signal that visits no cell twice is over after this many ticks.
    pub fn horizon(&self) -> u64 {
        self.start.len() as u64 + 32
    }

    pub fn simulator(&self) -> Simulator<'_> {
        let electrons =
            (1..self.start.len() as u32).filter(|&cell| self.start[cell as usize] != CONDUCTOR);
        Simulator {
            net: self,
            states: self.start.clone(),
            electrons: electrons.collect(),
            seen: vec![false; self.start.len()],
            changes: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct Simulator<'a> {
    net: &'a Net,
    states: Vec<u8>,
    /// The heads and tails.
    electrons: Vec<u32>,
    /// Working space for a tick.
    seen: Vec<bool>,
    changes: Vec<(u32, u8)>,
}

impl Simulator<'_> {
    pub fn is_head(&self, cell: u32) -> bool {
        self.states[cell as usize] == HEAD
    }

    pub fn is_quiet(&self) -> bool {
        self.electrons.is_empty()
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.electrons.len() == other.electrons.len() && self.states == other.states
    }

    /// Puts a head on a cell.
    pub fn fire(&mut self, cell: u32) {
        if std::mem::replace(&mut self.states[cell as usize], HEAD) == CONDUCTOR {
            self.electrons.push(cell);
        }
    }

    pub fn tick(&mut self) {
        let Self { net, states, electrons, seen, changes } = self;
        for electron in electrons.drain(..) {
            let near = &net.around[electron as usize];
            for &cell in if states[electron as usize] == HEAD { &near[..] } else { &near[4..5] } {
                if cell != VOID && !std::mem::replace(&mut seen[cell as usize], true) {
                    let near = &net.around[cell as usize];
                    let is_head = |dx: i64, dy: i64| {
                        states[near[(4 + dx + 3 * dy) as usize] as usize] == HEAD
                    };
                    changes.push((cell, net.rule.next(states[cell as usize], is_head)));
                }
            }
        }
        for (cell, state) in changes.drain(..) {
            (states[cell as usize], seen[cell as usize]) = (state, false);
            if state != CONDUCTOR {
                electrons.push(cell);
            }
        }
    }
}
