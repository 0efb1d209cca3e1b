//! When signals arrive, worked out from the drawing.
//!
//! A signal takes a tick for each cell of wire, by the shortest way, and crosses a part in the time
//! on its data sheet. So this is Dijkstra's algorithm, from the inputs and then from the clocks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::{HashMap, HashSet};
use plansza_automata::wireworld::{HEAD, TAIL};

use crate::document::Role;
use crate::syntax::Span;
use crate::{Circuit, Concern, PERIOD, Port, Spot};

/// The first generation at which a signal can be somewhere.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    /// A signal that comes from a clock alone repeats with its period; any other has 0 here.
    period: u64,
    time: u64,
}

pub struct Timing(HashMap<Spot, Arrival>);

fn spot(port: &Port) -> Spot {
    (port.x, port.y)
}

impl Timing {
    pub fn of(circuit: &Circuit) -> Self {
        let (cells, components) = (&circuit.layout.cells, &circuit.layout.components);
        let mut closed: HashSet<Spot> =
            components.iter().flat_map(|part| &part.spots).copied().collect();
        let mut entrances: HashMap<Spot, Vec<usize>> = HashMap::new();
        let mut queue = BinaryHeap::new();
        for (index, part) in components.iter().enumerate() {
            for port in &part.sheet.inputs {
                closed.remove(&spot(port));
                entrances.entry(spot(port)).or_default().push(index);
            }
            if part.sheet.inputs.is_empty() {
                let period = part.sheet.minimum_period.into();
                queue.push(Reverse((
                    Arrival { period, time: part.phase.rem_euclid(period as i64) as u64 },
                    spot(&part.sheet.outputs[0]),
                )));
            }
        }
        let mut sources: Vec<Spot> =
            circuit.terminals(Role::Input).map(|terminal| terminal.1).collect();
        if sources.is_empty() && circuit.document.generation.bits() == 0 {
            // Without inputs, the electrons that were drawn on the wires are the signals.
            sources.extend(
                cells
                    .iter()
                    .filter(|&(at, &state)| state == HEAD && !closed.contains(at))
                    .map(|cell| *cell.0),
            );
            closed.extend(cells.iter().filter(|cell| *cell.1 == TAIL).map(|cell| *cell.0));
        }
        queue.extend(
            sources.into_iter().map(|source| Reverse((Arrival { period: 0, time: 0 }, source))),
        );

        let mut arrivals = HashMap::new();
        while let Some(Reverse((arrival, at))) = queue.pop() {
            if arrivals.try_insert(at, arrival).is_err() {
                continue;
            }
            let after = |ticks: u64, at: Spot| {
                Reverse((Arrival { time: arrival.time + ticks, ..arrival }, at))
            };
            for sheet in
                entrances.get(&at).into_iter().flatten().map(|&index| &components[index].sheet)
            {
                queue.extend(sheet.outputs.iter().map(|port| after(sheet.delay, spot(port))));
            }
            let open = |near: &Spot| {
                cells.contains_key(near) && !closed.contains(near) && !arrivals.contains_key(near)
            };
            queue.extend(circuit.neighbours(at).filter(open).map(|near| after(1, near)));
        }
        Self(arrivals)
    }

    /// No signal from an input reaches `at` sooner than this.
    pub fn earliest(&self, at: Spot) -> Option<u64> {
        self.0.get(&at).map(|arrival| arrival.time)
    }

    pub fn concerns(&self, circuit: &Circuit) -> Vec<(Span, Concern)> {
        let mut concerns = Vec::new();
        for part in &circuit.layout.components {
            let fed: Vec<_> = part
                .sheet
                .inputs
                .iter()
                .filter_map(|port| Some((port.name, *self.0.get(&spot(port))?)))
                .collect();
            let Some(first) = fed.iter().map(|input| input.1).min() else { continue };
            let mut report = |concern| concerns.push((part.span.clone(), concern));
            for &(port, arrival) in &fed {
                let late = match greatest_common_divisor(first.period, arrival.period) {
                    0 => arrival.time - first.time,
                    period => {
                        (arrival.time as i64 - first.time as i64).rem_euclid(period as i64) as u64
                    }
                };
                if late != 0 {
                    report(Concern::Late { part: part.label.clone(), port, late });
                }
            }
            let late = (first.time as i64 - part.phase).rem_euclid(PERIOD.into()) as u64;
            if part.sheet.clocked && late != 0 {
                report(Concern::OutOfPhase { part: part.label.clone(), late });
            }
        }
        concerns
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
