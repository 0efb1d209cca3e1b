//! When signals arrive, worked out from the drawing.
//!
//! A signal takes a tick for each cell of wire, by the shortest way, and crosses a part in the time
//! on its data sheet. So this is Dijkstra's algorithm, from the inputs and then from the clocks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::{HashMap, HashSet};
use num_integer::Integer;
use plansza_automata::wireworld::{HEAD, TAIL};
use plansza_automata::{BigUint, Neighbourhood, Point};

use crate::document::model::{CircuitHeader, Model};
use crate::error::LineConcern;
use crate::geometry::around;
use crate::layout::{CellLayout, Component};
use crate::{Concern, DataSheet, PERIOD, TerminalKind};

/// The first generation at which a signal can be somewhere. Those from inputs sort first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    /// A signal that comes from a clock alone repeats with its period; any other has 0 here.
    period: u64,
    time: u64,
}

impl Arrival {
    fn delayed(self, ticks: u64) -> Self {
        Self { time: self.time + ticks, ..self }
    }

    /// The ticks by which it misses the `first` signal to reach the same part. To come whole periods
    /// of the `circuit` later is no miss: that is how memory is made.
    fn lateness(self, first: Self, circuit: u64) -> u64 {
        match self.period.gcd(&first.period) {
            0 if (self.time - first.time).is_multiple_of(circuit) => 0,
            0 => self.time - first.time,
            period => (self.time as i64 - first.time as i64).rem_euclid(period as i64) as u64,
        }
    }
}

pub struct Timing {
    period: u64,
    arrivals: HashMap<Point, Arrival>,
}

/// The places that a head at `place` excites.
fn neighbours(header: &CircuitHeader, place: Point) -> impl Iterator<Item = Point> {
    let has_diagonals = header.neighbourhood != Neighbourhood::VonNeumann;
    let counts = move |near: &Point| {
        *near != place && (has_diagonals || near.x == place.x || near.y == place.y)
    };
    around(place).into_iter().filter(counts).map(|near| header.wrap(near))
}

impl Timing {
    pub fn of(model: &Model, layout: &CellLayout) -> Self {
        // A signal enters a part only at an input, and a clock is a source of its own.
        let parts = &layout.components;
        let mut closed: HashSet<Point> =
            parts.iter().flat_map(|part| &part.places).copied().collect();
        let mut entered_at: HashMap<Point, Vec<&DataSheet>> = HashMap::new();
        let mut queue = BinaryHeap::new();
        for Component { sheet, phase, .. } in parts {
            for port in &sheet.inputs {
                closed.remove(&port.place());
                entered_at.entry(port.place()).or_default().push(sheet);
            }
            if sheet.inputs.is_empty() {
                let period = sheet.minimum_period;
                let time = phase.rem_euclid(period.into()) as u64;
                let arrival = Arrival { period: period.into(), time };
                queue.push(Reverse((arrival, sheet.outputs[0].place())));
            }
        }

        // The other sources are the inputs. Without any, they are the electrons that were drawn.
        let inputs = model.terminals(TerminalKind::Input);
        let mut sources: Vec<Point> = inputs.map(|input| input.place).collect();
        if sources.is_empty() && model.header.generation == BigUint::ZERO {
            let in_state = |wanted: u8| {
                layout.cells.iter().filter_map(move |(&at, &state)| (state == wanted).then_some(at))
            };
            sources.extend(in_state(HEAD).filter(|place| !closed.contains(place)));
            closed.extend(in_state(TAIL));
        }
        queue.extend(sources.into_iter().map(|place| Reverse((Arrival::default(), place))));

        // The first arrival at a place is final. It goes on through any part, and along the wire.
        let mut arrivals = HashMap::new();
        while let Some(Reverse((arrival, place))) = queue.pop() {
            if arrivals.try_insert(place, arrival).is_err() {
                continue;
            }
            for sheet in entered_at.get(&place).into_iter().flatten() {
                let outputs = sheet.outputs.iter().map(|port| port.place());
                queue.extend(outputs.map(|output| Reverse((arrival.delayed(sheet.delay), output))));
            }
            let is_open = |near: &Point| {
                layout.cells.contains_key(near)
                    && !closed.contains(near)
                    && !arrivals.contains_key(near)
            };
            let next = neighbours(&model.header, place).filter(is_open);
            queue.extend(next.map(|near| Reverse((arrival.delayed(1), near))));
        }
        Self { period: model.period().into(), arrivals }
    }

    /// No signal from an input reaches `place` sooner than this.
    pub fn earliest(&self, place: Point) -> Option<u64> {
        self.arrivals.get(&place).map(|arrival| arrival.time)
    }

    /// The inputs of `part` that come late, for each other or for its clock.
    pub fn concerns(&self, part: &Component) -> Vec<LineConcern> {
        // What has no output, like a digit, takes each input as it comes.
        let inputs = part.sheet.inputs.iter().filter(|_| !part.sheet.outputs.is_empty());
        let fed = inputs.filter_map(|port| Some((port.name, *self.arrivals.get(&port.place())?)));
        let Some(first) = fed.clone().map(|(_, arrival)| arrival).min() else { return Vec::new() };
        let mut concerns = Vec::new();
        for (port, arrival) in fed {
            let late = arrival.lateness(first, self.period);
            if late != 0 {
                concerns.push(Concern::Late { part: part.label.clone(), port, late });
            }
        }
        let late = (first.time as i64 - part.phase).rem_euclid(PERIOD.into()) as u64;
        if part.sheet.clocked && late != 0 {
            concerns.push(Concern::OutOfPhase { part: part.label.clone(), late });
        }
        concerns.into_iter().map(|concern| LineConcern::new(part.line, concern)).collect()
    }
}
