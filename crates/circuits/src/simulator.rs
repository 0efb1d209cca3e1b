//! A circuit that is driven and watched at every tick.
//!
//! The engines leap over generations, but inputs and probes have to touch each one. So the cells
//! are numbered once, each with the numbers of its neighbours, and a tick looks only round the
//! heads. It costs as much as there are electrons, however large the circuit is.

use std::fmt;
use std::sync::Arc;

use plansza_automata::wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
use plansza_automata::{Cell, Cells};

use crate::Circuit;
use crate::cell_graph::{CellGraph, CellIndex, Link, VOID};

/// Runs a circuit one generation at a time. Tests, traces and live waveforms all come from this.
///
/// Inputs and probes are each numbered from 0, in the order of their lines. A clone goes on by
/// itself, and shares the numbering of the cells.
///
/// ```
/// use plansza_circuits::{Circuit, Simulator};
///
/// let circuit: Circuit = "Wire: 0, 0, 2, 0 \n Input: 0, 0, a \n Probe: 2, 0, b".parse()?;
/// let mut simulator = Simulator::new(&circuit);
/// simulator.fire(0);
/// simulator.tick();
/// simulator.tick();
/// assert_eq!(simulator.probes().collect::<Vec<_>>(), [true]);
/// # Ok::<(), plansza_circuits::ParseError>(())
/// ```
#[derive(Clone)]
pub struct Simulator {
    graph: Arc<CellGraph>,
    states: Vec<u8>,
    /// Every cell that is a head or a tail, once.
    electrons: Vec<CellIndex>,
    /// The conductors beside a head. It is empty between ticks.
    excited: Vec<CellIndex>,
    /// For each of those, the set of its neighbours that are heads. For any other cell it is 0.
    heads_beside: Vec<u8>,
}

impl Simulator {
    /// The circuit as it is drawn.
    pub fn new(circuit: &Circuit) -> Self {
        let graph = CellGraph::new(circuit);
        let states = graph.states.clone();
        let is_electron = |&cell: &CellIndex| matches!(states[cell as usize], HEAD | TAIL);
        Self {
            graph: Arc::new(graph),
            electrons: (0..states.len() as CellIndex).filter(is_electron).collect(),
            excited: Vec::new(),
            heads_beside: vec![0; states.len()],
            states,
        }
    }

    /// Takes the heads and tails of `cells` in place of its own, as after a run on an engine. Any
    /// that lie on none of the circuit's cells are left out.
    pub fn set_electrons(&mut self, cells: &Cells) {
        for electron in self.electrons.drain(..) {
            self.states[electron as usize] = CONDUCTOR;
        }
        let electrons =
            cells.map_states(|state| if matches!(state, HEAD | TAIL) { state } else { EMPTY });
        for electron in electrons.iter().into_iter().flatten() {
            if let Ok(before) = self.graph.places[1..].binary_search(&electron.place()) {
                self.states[before + 1] = electron.state;
                self.electrons.push(before as CellIndex + 1);
            }
        }
    }

    /// The heads and the tails, in no order, where the circuit's pattern has them.
    pub fn electrons(&self) -> impl Iterator<Item = Cell> {
        let cell = |index: usize| Cell::at(self.graph.places[index], self.states[index]);
        self.electrons.iter().map(move |&electron| cell(electron as usize))
    }

    /// Whether each input holds a head.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = bool> {
        self.graph.inputs.iter().map(|&cell| self.states[cell as usize] == HEAD)
    }

    /// Whether each probe holds a head.
    pub fn probes(&self) -> impl ExactSizeIterator<Item = bool> {
        self.graph.probes.iter().map(|&cell| self.states[cell as usize] == HEAD)
    }

    pub(crate) fn probe_has_head(&self, probe: usize) -> bool {
        self.states[self.graph.probes[probe] as usize] == HEAD
    }

    /// Whether there is no electron, so that nothing happens until an input fires.
    pub fn is_quiet(&self) -> bool {
        self.electrons.is_empty()
    }

    /// Whether a clone has the same electrons.
    pub(crate) fn is_in_step_with(&self, other: &Self) -> bool {
        let is_same = |&cell: &CellIndex| self.states[cell as usize] == other.states[cell as usize];
        self.electrons.len() == other.electrons.len() && self.electrons.iter().all(is_same)
    }

    /// Takes away the electrons that no wire leads from to any input or probe, and gives the number
    /// of cells that are so joined to one.
    pub(crate) fn drop_unconnected(&mut self) -> u64 {
        let CellGraph { inputs, probes, .. } = &*self.graph;
        let mut is_connected = vec![false; self.states.len()];
        let mut pending = [&inputs[..], probes].concat();
        let mut count = 0;
        while let Some(cell) = pending.pop() {
            if cell != VOID && !std::mem::replace(&mut is_connected[cell as usize], true) {
                count += 1;
                pending.extend(self.graph.links_of(cell).iter().map(|link| link.cell));
            }
        }
        for cell in self.electrons.extract_if(.., |cell| !is_connected[*cell as usize]) {
            self.states[cell as usize] = CONDUCTOR;
        }
        count
    }

    /// Puts a head on an input.
    ///
    /// # Panics
    /// If the circuit has no input of that number.
    pub fn fire(&mut self, input: usize) {
        let cell = self.graph.inputs[input];
        if std::mem::replace(&mut self.states[cell as usize], HEAD) == CONDUCTOR {
            self.electrons.push(cell);
        }
    }

    /// Goes on to the next generation.
    pub fn tick(&mut self) {
        let Self { graph, states, electrons, excited, heads_beside } = self;

        // Only a conductor beside a head can fire.
        for &head in electrons.iter().filter(|&&cell| states[cell as usize] == HEAD) {
            for &Link { cell, bit } in graph.links_of(head) {
                if states[cell as usize] == CONDUCTOR {
                    if heads_beside[cell as usize] == 0 {
                        excited.push(cell);
                    }
                    heads_beside[cell as usize] |= bit;
                }
            }
        }

        // Heads become tails, and tails become conductors.
        electrons.retain(|&cell| {
            let state = &mut states[cell as usize];
            *state = if *state == HEAD { TAIL } else { CONDUCTOR };
            *state == TAIL
        });

        // The rule says which of the excited cells become heads.
        for cell in excited.drain(..) {
            if graph.fires[usize::from(std::mem::take(&mut heads_beside[cell as usize]))] {
                states[cell as usize] = HEAD;
                electrons.push(cell);
            }
        }
    }
}

impl fmt::Debug for Simulator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulator")
            .field("electrons", &self.electrons.len())
            .finish_non_exhaustive()
    }
}
