//! Running a circuit's cells against the design that it was built from.
//!
//! A cell holds a bit for each of 64 runs, so one pass tries 64 streams of rows.

use plansza_automata::wireworld::{HEAD, TAIL};
use plansza_host::Budget;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::design::{Design, Evaluation};
use crate::cell_graph::{CellGraph, CellIndex};
use crate::{Circuit, Problem};

const RUNS: u64 = u64::BITS as u64;
/// With no more inputs than this, and no register, every row is tried.
const MOST_EXHAUSTED: usize = 12;
/// Otherwise each run has so many random rows; or for a machine, as many as take a second or so.
const RANDOM_ROWS: u64 = 8;
const MACHINE_HEADS: u64 = 60_000_000;
/// A cell of a machine fires at most once in a period, but its display is busy in every generation.
const HEADS_IN_A_DIGIT: u64 = 100;
const MACHINE_ROWS: [u64; 2] = [16, 256];

pub struct Checked {
    pub rows: u64,
    pub is_exhaustive: bool,
}

/// One cell in all the runs.
#[derive(Clone, Copy, Default)]
struct CellRuns {
    head: u64,
    tail: u64,
    /// The runs in which it has at least one head beside it, at least two, and at least three.
    beside: [u64; 3],
}

struct Runs {
    graph: CellGraph,
    cells: Vec<CellRuns>,
    /// The cells that are a head in any run, and those that are a tail.
    heads: Vec<CellIndex>,
    tails: Vec<CellIndex>,
    excited: Vec<CellIndex>,
}

impl Runs {
    fn new(circuit: &Circuit) -> Self {
        let graph = CellGraph::new(circuit);
        let all_if = |condition: bool| if condition { u64::MAX } else { 0 };
        let cell = |&state: &u8| CellRuns {
            head: all_if(state == HEAD),
            tail: all_if(state == TAIL),
            beside: [0; 3],
        };
        let in_state = |wanted: u8| {
            (0..)
                .zip(&graph.states)
                .filter(|&(_, &state)| state == wanted)
                .map(|(cell, _)| cell)
                .collect()
        };
        Self {
            cells: graph.states.iter().map(cell).collect(),
            heads: in_state(HEAD),
            tails: in_state(TAIL),
            excited: Vec::new(),
            graph,
        }
    }

    fn fire(&mut self, input: usize, runs: u64) {
        let cell = self.graph.inputs[input];
        if self.cells[cell as usize].head == 0 {
            self.heads.push(cell);
        }
        self.cells[cell as usize].head |= runs;
    }

    fn tick(&mut self) {
        let Self { graph, cells, heads, tails, excited } = self;
        for &head in heads.iter() {
            let runs = cells[head as usize].head;
            for link in graph.links_of(head) {
                // Only a conductor counts the heads beside it.
                let CellRuns { head, tail, beside } = &mut cells[link.cell as usize];
                let runs = runs & !(*head | *tail);
                if beside[0] == 0 && runs != 0 {
                    excited.push(link.cell);
                }
                *beside =
                    [beside[0] | runs, beside[1] | beside[0] & runs, beside[2] | beside[1] & runs];
            }
        }
        tails.drain(..).for_each(|tail| cells[tail as usize].tail = 0);
        std::mem::swap(heads, tails);
        for &cell in tails.iter() {
            cells[cell as usize].tail = std::mem::take(&mut cells[cell as usize].head);
        }

        // The rule is asked about one head, about two, and about three.
        let [one, two, more] =
            [0b1, 0b11, 0b111].map(|heads: usize| u64::from(graph.fires[heads]).wrapping_neg());
        for cell in excited.drain(..) {
            let [once, twice, thrice] = std::mem::take(&mut cells[cell as usize].beside);
            cells[cell as usize].head = once & !twice & one | twice & !thrice & two | thrice & more;
            if cells[cell as usize].head != 0 {
                heads.push(cell);
            }
        }
    }
}

/// The probes have to answer each row after just that `delay`, and stay silent between the answers.
pub fn run_against(
    design: &Design,
    circuit: &Circuit,
    delay: u64,
    budget: &Budget,
) -> Result<Checked, Problem> {
    let period = u64::from(circuit.period());
    let has_registers = design.registers().next().is_some();
    let is_exhaustive = !has_registers && design.inputs.len() <= MOST_EXHAUSTED;
    let rows = match is_exhaustive {
        true => (1u64 << design.inputs.len()).div_ceil(RUNS),
        false if has_registers => {
            let display = HEADS_IN_A_DIGIT * design.digits.len() as u64 * period;
            (MACHINE_HEADS / (circuit.layout.cells.len() as u64 + display))
                .clamp(MACHINE_ROWS[0], MACHINE_ROWS[1])
        }
        false => RANDOM_ROWS,
    };
    let mut random = SplitMix64::seed_from_u64(2);
    let mut word_of = |row: u64, input: usize| match is_exhaustive {
        true => (0..RUNS).map(|run| ((row * RUNS + run) >> input & 1) << run).sum(),
        // In a quarter of the runs an input is mostly 0, and in another mostly 1, as a reset or a carry needs.
        false => {
            let [even, few, fewer] = [(); 3].map(|()| random.next_u64());
            even & (few & fewer | !0xffff) | few & 0xffff_0000 | fewer & 0xffff_0000
        }
    };

    let mut runs = Runs::new(circuit);
    let mut evaluation = Evaluation::new(design);
    let mut answers = Vec::new();
    let last = delay + (rows - 1) * period;
    for tick in 0..=last {
        if tick % 256 == 0 {
            budget.check().map_err(|_| Problem::Stopped)?;
            budget.report(
                Some(tick as f64 / last as f64),
                format_args!("running it against the source"),
            );
        }
        if tick % period == 0 && tick / period < rows {
            let words: Vec<u64> =
                (0..design.inputs.len()).map(|input| word_of(tick / period, input)).collect();
            words
                .iter()
                .enumerate()
                .filter(|(_, word)| **word != 0)
                .for_each(|(input, &word)| runs.fire(input, word));
            answers.push(evaluation.step(&words));
        }
        if let Some(since) = tick.checked_sub(delay) {
            for (output, &cell) in runs.graph.probes.iter().enumerate() {
                let heads = runs.cells[cell as usize].head;
                let expected = answers[(since / period) as usize][output];
                let wrong = if since % period == 0 {
                    heads & expected.zeros | !heads & expected.ones
                } else {
                    heads
                };
                if wrong != 0 {
                    let name = &design.outputs[output].name;
                    return Err(Problem::Design(format!(
                        "the circuit that was laid out gets `{name}` wrong at generation {tick}, which is a fault in plansza"
                    )));
                }
            }
        }
        runs.tick();
    }
    Ok(Checked {
        rows: if is_exhaustive { 1 << design.inputs.len() } else { rows * RUNS },
        is_exhaustive,
    })
}
