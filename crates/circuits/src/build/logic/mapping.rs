//! Covering a graph with parts.
//!
//! Each node takes the cut whose cost is least, where a leaf's own cost is shared among all that use
//! it. Those that use it are first counted in the graph, and then in the cover that has come of that.

use hashbrown::{HashMap, HashSet};

use super::cuts::{Cut, all_cuts};
use super::graph::{Literal, Network, Node};
use super::recipes::{MAJORITY, PARITY, Recipe, Recipes, cost_of};
use crate::build::design::Design;
use crate::build::netlist::{Gate, Netlist, Origin, Purpose, Signal, Sink};
use crate::{Part, Placement};

const ROUNDS: usize = 3;
/// What the sum of a full adder is taken to cost. Its carry has the rest.
const SUM_COST: u32 = 18;

/// The cuts that are chosen, and how often each node is then used.
struct Cover<'a> {
    cuts: Vec<Option<&'a Cut>>,
    uses: Vec<u32>,
}

/// The nodes that have to be at the right edge.
struct Demand {
    shown: Vec<(usize, Purpose)>,
    /// By source, what it takes if it is a register.
    next: Vec<Option<usize>>,
}

pub fn mapped(design: &Design, mut network: Network, recipes: &Recipes) -> Netlist {
    let mut netlist = Netlist { input_count: design.inputs.len(), ..Netlist::default() };
    let register_count = network.graph.source_count() - design.inputs.len();
    let is_machine = !design.digits.is_empty() || remembers(&network, design);
    let clock = network.graph.add_source();
    let demand = demand_of(design, &mut network, is_machine.then_some(clock), &mut netlist);

    let nodes = network.graph.nodes();
    let cuts = all_cuts(&network.graph);
    let mut cover =
        Cover::of(cuts.iter().map(|cuts| cuts.first()).collect(), nodes, &demand, clock.node);
    for _ in 0..ROUNDS {
        cover = Cover::of(cheapest_cuts(&cuts, &cover.uses, recipes), nodes, &demand, clock.node);
    }

    // The sources get the first signals.
    let mut signals: Vec<Option<Signal>> = vec![None; nodes.len()];
    let used = || (0..nodes.len()).filter(|&node| cover.uses[node] > 0);
    let mut next = Vec::new();
    for node in used() {
        let Node::Source(source) = nodes[node] else { continue };
        signals[node] = Some(netlist.sources.len());
        next.extend(demand.next[source].map(|next| (next, Purpose::Next(netlist.sources.len()))));
        netlist.sources.push(match source.checked_sub(design.inputs.len()) {
            None => Origin::Input(source),
            Some(register) if register < register_count => Origin::Register(register),
            Some(_) => Origin::Clock,
        });
    }
    netlist.signal_count = netlist.sources.len();

    let adders = used().filter_map(|node| cover.cuts[node]).filter(|cut| cut.table == MAJORITY);
    let adders: HashSet<&[usize]> = adders.map(|cut| &cut.leaves[..]).collect();
    let mut assembly = Assembly { netlist, recipes, known: HashMap::new() };
    for (node, cut) in used().filter_map(|node| Some((node, cover.cuts[node]?))) {
        let leaves: Vec<Signal> =
            cut.leaves.iter().map(|&leaf| signals[leaf].expect("it comes earlier")).collect();
        signals[node] = Some(match cut.table {
            PARITY if adders.contains(&cut.leaves[..]) => {
                assembly.output(Part::FullAdder, leaves, 1)
            }
            table => assembly.signal_of(table, &leaves),
        });
    }
    for (node, purpose) in demand.shown.into_iter().chain(next) {
        // A machine's wire that is never to fire still has to come from somewhere.
        let never = |assembly: &mut Assembly<'_>| {
            assembly.output(Part::Xor, vec![signals[clock.node].expect("it is used"); 2], 0)
        };
        let signal = signals[node].unwrap_or_else(|| never(&mut assembly));
        assembly.netlist.sinks.push(Sink { signal, purpose });
    }
    assembly.with_half_adders()
}

/// Whether any output depends on a register.
fn remembers(Network { graph, sinks }: &Network, design: &Design) -> bool {
    let mut depends: Vec<bool> = Vec::new();
    for node in graph.nodes() {
        depends.push(match *node {
            Node::Zero => false,
            Node::Source(source) => source >= design.inputs.len(),
            Node::Gate(_, [a, b]) => depends[a] || depends[b],
        });
    }
    sinks[..design.outputs.len()].iter().any(|sink| depends[sink.node])
}

/// A machine inverts with its own `clock`, since a `NOT` would also fire between its periods.
fn demand_of(
    design: &Design,
    network: &mut Network,
    clock: Option<Literal>,
    netlist: &mut Netlist,
) -> Demand {
    let Network { graph, sinks } = network;
    let mut node_of = |literal: Literal| match clock {
        Some(clock) if literal.is_inverted => graph.xor(!literal, clock).node,
        _ => literal.node,
    };
    let (outputs, rest) = sinks.split_at(design.outputs.len());
    let (segments, next) = rest.split_at(7 * design.digits.len());
    let mut shown = Vec::new();
    for (output, &literal) in outputs.iter().enumerate() {
        let is_inverted = literal.is_inverted && clock.is_none();
        match node_of(literal) {
            0 if clock.is_none() => netlist.constants.push((output, is_inverted)),
            node => shown.push((node, Purpose::Probe { output, is_inverted })),
        }
    }
    let ports = Part::Digit.data_sheet(&Placement::default()).inputs;
    for (digit, segments) in segments.chunks(7).enumerate() {
        for (port, letter) in ports.iter().map(|port| port.name.as_bytes()[0]).enumerate() {
            for is_reset in [false, true] {
                let literal = segments[usize::from(letter - b'a')].inverted_if(is_reset);
                shown.push((node_of(literal), Purpose::Segment { digit, port, is_reset }));
            }
        }
    }
    let next = next.iter().map(|&literal| Some(node_of(literal)));
    Demand {
        shown,
        next: std::iter::repeat_n(None, design.inputs.len()).chain(next).chain([None]).collect(),
    }
}

impl<'a> Cover<'a> {
    fn of(cuts: Vec<Option<&'a Cut>>, nodes: &[Node], demand: &Demand, clock: usize) -> Self {
        let mut uses = vec![0; nodes.len()];
        let mut wanted: Vec<usize> = demand.shown.iter().map(|&(node, _)| node).collect();
        while let Some(node) = wanted.pop() {
            uses[node] += 1;
            match nodes[node] {
                _ if uses[node] > 1 => {}
                Node::Zero => wanted.push(clock),
                Node::Source(source) => wanted.extend(demand.next[source]),
                Node::Gate(..) => wanted.extend(&cuts[node].expect("a gate has a cut").leaves),
            }
        }
        Self { cuts, uses }
    }
}

fn cheapest_cuts<'a>(
    cuts: &'a [Vec<Cut>],
    uses: &[u32],
    recipes: &Recipes,
) -> Vec<Option<&'a Cut>> {
    let with_table = |table: u8| -> HashSet<&[usize]> {
        cuts.iter().flatten().filter(|cut| cut.table == table).map(|cut| &cut.leaves[..]).collect()
    };
    let adders = &with_table(MAJORITY) & &with_table(PARITY);
    let mut shares: Vec<f64> = Vec::new();
    let mut chosen = Vec::new();
    for (cuts, &uses) in cuts.iter().zip(uses) {
        let flow = |cut: &Cut| {
            let own = match cut.table {
                PARITY if adders.contains(&cut.leaves[..]) => SUM_COST,
                MAJORITY if adders.contains(&cut.leaves[..]) => cost_of(Part::FullAdder) - SUM_COST,
                table => recipes.cost(table),
            };
            f64::from(own) + cut.leaves.iter().map(|&leaf| shares[leaf]).sum::<f64>()
        };
        let best = cuts
            .iter()
            .filter(|cut| cut.table != 0)
            .map(|cut| (flow(cut), cut))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        shares.push(best.map_or(0.0, |(flow, _)| flow / f64::from(uses.max(1))));
        chosen.push(best.map(|(_, cut)| cut));
    }
    chosen
}

/// A netlist in the making, in which no part has the same inputs as another of its kind.
struct Assembly<'a> {
    netlist: Netlist,
    recipes: &'a Recipes,
    /// The index of each gate, by the name of its part and its inputs.
    known: HashMap<(&'static str, Vec<Signal>), usize>,
}

impl Assembly<'_> {
    fn signal_of(&mut self, table: u8, leaves: &[Signal]) -> Signal {
        match self.recipes.recipe(table) {
            Recipe::Leaf(leaf) => leaves[*leaf],
            Recipe::Part(part, inputs) => {
                let inputs = inputs.iter().map(|&input| self.signal_of(input, leaves)).collect();
                self.output(*part, inputs, 0)
            }
        }
    }

    fn output(&mut self, part: Part, mut inputs: Vec<Signal>, port: usize) -> Signal {
        if !matches!(part, Part::AndNot | Part::Multiplexer) {
            inputs.sort_unstable();
        }
        let Netlist { gates, signal_count, .. } = &mut self.netlist;
        let index = *self.known.entry((part.name(), inputs.clone())).or_insert_with(|| {
            gates.push(Gate {
                part,
                inputs,
                outputs: vec![None; if part == Part::FullAdder { 2 } else { 1 }],
            });
            gates.len() - 1
        });
        *gates[index].outputs[port].get_or_insert_with(|| {
            *signal_count += 1;
            *signal_count - 1
        })
    }

    /// With one part in place of each `AND` and `XOR` that have the same inputs.
    fn with_half_adders(mut self) -> Netlist {
        let gates = &mut self.netlist.gates;
        for and in 0..gates.len() {
            let twin = self.known.get(&(Part::Xor.name(), gates[and].inputs.clone()));
            if let Some(&xor) = twin.filter(|_| gates[and].part == Part::And) {
                let outputs = [and, xor].map(|gate| gates[gate].outputs.pop().flatten()).to_vec();
                gates[and.min(xor)].part = Part::HalfAdder;
                gates[and.min(xor)].outputs = outputs;
            }
        }
        gates.retain(|gate| !gate.outputs.is_empty());
        self.netlist
    }
}
