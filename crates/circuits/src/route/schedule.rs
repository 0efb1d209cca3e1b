//! When signals reach each part, if every wire that can be lengthened is.
//!
//! The parts are taken in the order in which signals pass them. Each waits for the last of its inputs.
//! An input that closes a loop is to come a whole number of periods later, and the whole periods of a
//! `Delay` do not count, since those are how memory is made.

use hashbrown::{HashMap, HashSet};
use plansza_automata::Point;

use crate::document::model::{Element, Item};
use crate::geometry::around;
use crate::layout::Placer;
use crate::{PERIOD, Part, TerminalKind};

#[derive(Default)]
pub struct Schedule {
    /// The ticks by which the signal at an input is early, if it is.
    pub waits: HashMap<Point, u64>,
    /// The phase that each part should have, by its index among the items.
    pub phases: HashMap<usize, i64>,
    /// When a signal reaches each probe.
    arrivals: HashMap<Point, i64>,
}

pub struct Scheduler<'a> {
    placer: &'a Placer<'a>,
    period: i64,
    /// For each definition that has been needed, the delay of each of its ports.
    delays: HashMap<usize, Vec<i64>>,
}

/// A part, an input or a probe.
struct Node {
    item: usize,
    inputs: Vec<Point>,
    /// Each with its delay.
    outputs: Vec<(Point, i64)>,
    /// If it is a clock.
    period: Option<i64>,
}

/// A way from an output of one node to an input of another.
#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    port: Point,
    /// From the first node's inputs on.
    ticks: i64,
}

/// When a node is fed. If only clocks feed it, that repeats with their period.
#[derive(Clone, Copy)]
struct Time {
    tick: i64,
    period: Option<i64>,
}

impl<'a> Scheduler<'a> {
    pub fn new(placer: &'a Placer<'a>, period: u32) -> Self {
        Self { placer, period: period.into(), delays: HashMap::new() }
    }

    pub fn schedule(&mut self, items: &[Item]) -> Schedule {
        let nodes: Vec<Node> =
            items.iter().enumerate().filter_map(|(index, item)| self.node(index, item)).collect();
        let edges = self.edges(items, &nodes);
        let mut incoming = vec![Vec::new(); nodes.len()];
        edges.iter().flatten().for_each(|&edge| incoming[edge.to].push(edge));

        // A clock with `phase auto` has no time until something is fed by it.
        let mut times: Vec<Option<Time>> = vec![None; nodes.len()];
        let is_free_clock =
            |node: usize| nodes[node].period.is_some() && items[nodes[node].item].has_auto_phase;
        for node in signal_order(&nodes, &edges) {
            let Node { item, period, .. } = nodes[node];
            if let Element::Part(Part::Clock(_), placement) = items[item].element {
                times[node] =
                    (!is_free_clock(node)).then_some(Time { tick: placement.phase, period });
                continue;
            }
            let arrivals = incoming[node].iter().filter_map(|edge| {
                times[edge.from].map(|time| Time { tick: time.tick + edge.ticks, ..time })
            });
            let last = arrivals.max_by_key(|time| (time.period.is_none(), time.tick));
            let time = last.unwrap_or(Time { tick: 0, period: None });
            times[node] = Some(time);
            for edge in incoming[node].iter().filter(|edge| is_free_clock(edge.from)) {
                let period = nodes[edge.from].period;
                times[edge.from].get_or_insert(Time { tick: time.tick - edge.ticks, period });
            }
        }

        let mut schedule = Schedule::default();
        for (node, Node { item, inputs, period, .. }) in nodes.iter().enumerate() {
            let Some(Time { tick, .. }) = times[node] else { continue };
            let is_own = matches!(items[*item].element, Element::Defined(..));
            let phase =
                if is_own { tick } else { tick.rem_euclid(period.unwrap_or(PERIOD.into())) };
            schedule.phases.insert(*item, phase);
            schedule.arrivals.extend(inputs.iter().map(|&port| (port, tick)));
            if inputs.len() < 2 || matches!(items[*item].element, Element::Part(Part::Digit, _)) {
                continue;
            }
            for edge in &incoming[node] {
                let Some(from) = times[edge.from] else { continue };
                let wait = match (tick - from.tick - edge.ticks, from.period) {
                    (early @ 0.., None) => early,
                    (early, period) => early.rem_euclid(period.unwrap_or(self.period)),
                };
                if wait > 0 {
                    schedule.waits.insert(edge.port, wait as u64);
                }
            }
        }
        schedule
    }

    fn node(&mut self, index: usize, item: &Item) -> Option<Node> {
        let mut node = Node { item: index, inputs: Vec::new(), outputs: Vec::new(), period: None };
        let ports = self.placer.ports_of(item);
        let delays = match item.element {
            Element::Terminal(ref terminal) => {
                match terminal.kind {
                    TerminalKind::Input => node.outputs.push((terminal.place, 0)),
                    TerminalKind::Probe => node.inputs.push(terminal.place),
                }
                return Some(node);
            }
            Element::Part(part, placement) => {
                let mut delay = part.data_sheet(&placement).delay as i64;
                match part {
                    Part::Clock(period) => node.period = Some(period.into()),
                    Part::Delay(extra) => delay -= i64::from(extra) / self.period * self.period,
                    _ => {}
                }
                vec![delay; ports.len()]
            }
            Element::Defined(definition, _) => self.delays_of(definition),
            _ => return None,
        };
        for (port, delay) in ports.into_iter().zip(delays) {
            match port.kind {
                TerminalKind::Input => node.inputs.push(port.place),
                TerminalKind::Probe => node.outputs.push((port.place, delay)),
            }
        }
        Some(node)
    }

    fn delays_of(&mut self, definition: usize) -> Vec<i64> {
        if !self.delays.contains_key(&definition) {
            let items = &self.placer.model.definitions[definition].items;
            let arrivals = self.schedule(items).arrivals;
            let ports = crate::document::model::terminals_in(items);
            let delays =
                ports.map(|port| arrivals.get(&port.place).copied().unwrap_or(0)).collect();
            self.delays.insert(definition, delays);
        }
        self.delays[&definition].clone()
    }

    /// For each node, the ways that lead out of it.
    fn edges(&self, items: &[Item], nodes: &[Node]) -> Vec<Vec<Edge>> {
        let is_part =
            |item: &&Item| matches!(item.element, Element::Part(..) | Element::Defined(..));
        let mut open: HashSet<Point> = self
            .placer
            .items(items.iter().filter(|item| !is_part(item)), 0)
            .cells
            .into_keys()
            .collect();
        for place in self.placer.items(items.iter().filter(is_part), 0).cells.keys() {
            open.remove(place);
        }
        let mut fed_at: HashMap<Point, Vec<usize>> = HashMap::new();
        for (index, node) in nodes.iter().enumerate() {
            node.inputs.iter().for_each(|&port| fed_at.entry(port).or_default().push(index));
        }

        let ways_from = |from: usize, &(output, delay): &(Point, i64)| {
            let mut edges = Vec::new();
            let mut seen: HashSet<Point> = [output].into();
            let mut front = vec![output];
            let mut ticks = delay;
            while !front.is_empty() {
                for port in std::mem::take(&mut front) {
                    let fed = fed_at.get(&port).into_iter().flatten();
                    edges.extend(fed.map(|&to| Edge { from, to, port, ticks }));
                    let leads_on = |near: &Point| open.contains(near) || fed_at.contains_key(near);
                    front.extend(
                        around(port)
                            .into_iter()
                            .filter(|near| leads_on(near) && seen.insert(*near)),
                    );
                }
                ticks += 1;
            }
            edges
        };
        let ways = |(from, node): (usize, &Node)| {
            node.outputs.iter().flat_map(|output| ways_from(from, output)).collect()
        };
        nodes.iter().enumerate().map(ways).collect()
    }
}

/// The nodes, each after all that feed it, but for those that it feeds itself by way of a loop.
fn signal_order(nodes: &[Node], edges: &[Vec<Edge>]) -> Vec<usize> {
    // A loop is cut where a search from the inputs enters it.
    let mut starts: Vec<usize> = (0..nodes.len()).collect();
    starts.sort_by_key(|&node| (!nodes[node].inputs.is_empty(), nodes[node].period.is_some()));
    let mut is_seen = vec![false; nodes.len()];
    let mut finished = Vec::new();
    for start in starts {
        if std::mem::replace(&mut is_seen[start], true) {
            continue;
        }
        let mut way = vec![(start, edges[start].iter())];
        while let Some((node, untried)) = way.last_mut() {
            match untried.find(|edge| !std::mem::replace(&mut is_seen[edge.to], true)) {
                Some(edge) => way.push((edge.to, edges[edge.to].iter())),
                None => {
                    finished.push(*node);
                    way.pop();
                }
            }
        }
    }
    finished.reverse();
    finished
}
