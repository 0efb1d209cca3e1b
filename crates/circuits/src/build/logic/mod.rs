//! From a design to a netlist that is as cheap as we can find.
//!
//! Each function is [decomposed](decomposition) into a [`graph`] of gates. A design of few inputs is also
//! decomposed afresh from its truth table, which undoes any way of writing it that does not suit our
//! parts. Each graph is then covered with parts by way of its [`cuts`], and the cheaper cover wins.

mod cuts;
mod decomposition;
mod graph;
mod mapping;
mod recipes;

use plansza_host::Budget;

use self::decomposition::{Decomposer, TruthTable};
use self::graph::{Graph, Literal, Network};
use self::recipes::{Recipes, cost_of};
use super::design::{Cube, Design, Driver, Function};
use super::netlist::Netlist;
use crate::Problem;

/// The gates that a design may have once it is simplified, and its graph before that.
const MOST_GATES: usize = 10_000;
const MOST_NODES: usize = 10 * MOST_GATES;
const GATES_LIMIT: &str = "10,000 gates in a design";
/// A function of more inputs is built as its cubes say.
const MOST_DECOMPOSED: usize = 16;
/// A design of more inputs and registers is not decomposed afresh.
const MOST_COLLAPSED: usize = 12;

pub fn netlist_of(design: &Design, budget: &Budget) -> Result<Netlist, Problem> {
    budget.report(None, format_args!("simplifying"));
    let written = network_of(design, budget)?;
    let collapsed = collapsed(&written, budget);
    budget.check().map_err(|_| Problem::Stopped)?;

    let recipes = Recipes::new();
    let candidates = collapsed.into_iter().chain([written]);
    let netlists =
        candidates.map(|network| mapping::mapped(design, cuts::simplified(network), &recipes));
    let cheapest = netlists
        .min_by_key(|netlist| netlist.gates.iter().map(|gate| cost_of(gate.part)).sum::<u32>());
    cheapest.filter(|netlist| netlist.gates.len() <= MOST_GATES).ok_or(Problem::Limit(GATES_LIMIT))
}

/// Its sources are the inputs and then the registers. Its sinks are the nets that are shown, and then
/// what the registers take.
fn network_of(design: &Design, budget: &Budget) -> Result<Network, Problem> {
    let registers: Vec<_> = design.registers().collect();
    let graph = Graph::new(design.inputs.len() + registers.len());
    let mut literals = vec![Literal::ZERO; design.nets.len()];
    for (source, port) in design.inputs.iter().enumerate() {
        literals[port.net] = graph.source(source);
    }
    // A register that starts at 1 holds the opposite, so that every loop starts empty.
    for (source, &(net, _, start)) in (design.inputs.len()..).zip(&registers) {
        literals[net] = graph.source(source).inverted_if(start);
    }

    let mut decomposer = Decomposer::new(graph, MOST_NODES, budget);
    for &net in &design.order {
        if let Some(Driver::Function(function)) = &design.nets[net].driver {
            let inputs: Vec<Literal> =
                function.inputs.iter().map(|&input| literals[input]).collect();
            let built = literal_of(function, &inputs, &mut decomposer);
            literals[net] = built.ok_or_else(|| {
                if budget.is_stopped() { Problem::Stopped } else { Problem::Limit(GATES_LIMIT) }
            })?;
        }
    }
    let next = registers.iter().map(|&(_, next, start)| literals[next].inverted_if(start));
    Ok(Network {
        sinks: design.shown().map(|net| literals[net]).chain(next).collect(),
        graph: decomposer.graph,
    })
}

fn literal_of(
    function: &Function,
    inputs: &[Literal],
    decomposer: &mut Decomposer<'_>,
) -> Option<Literal> {
    /// The rows that may be filled in for one truth table.
    const MOST_WORK: usize = 1 << 24;
    let cubes = || function.ones.iter().chain(function.zeros.iter().flatten());
    let rows_in = |cube: &Cube| 1 << (inputs.len() - cube.care.count_ones() as usize);
    if inputs.len() <= MOST_DECOMPOSED && cubes().map(rows_in).sum::<usize>() <= MOST_WORK {
        return decomposer.literal_of(TruthTable::of(function, inputs));
    }
    let mut sum = Literal::ZERO;
    for cube in &function.ones {
        let graph = &mut decomposer.graph;
        let product = cube.literals().fold(!Literal::ZERO, |product, (input, bit)| {
            graph.and(product, inputs[input].inverted_if(!bit))
        });
        sum = graph.or(sum, product);
        decomposer.has_room().then_some(())?;
    }
    Some(sum)
}

/// The same sinks, made from their truth tables; unless that takes far more gates.
fn collapsed(network: &Network, budget: &Budget) -> Option<Network> {
    let count = network.graph.source_count();
    if count > MOST_COLLAPSED {
        return None;
    }
    let graph = Graph::new(count);
    let sources: Vec<Literal> = (0..count).map(|source| graph.source(source)).collect();
    let mut tables: Vec<(usize, TruthTable)> = network
        .truth_tables()
        .into_iter()
        .map(|rows| TruthTable::new(sources.clone(), rows).reduced())
        .enumerate()
        .collect();

    // The simple ones come first, since the others may be made of them.
    tables.sort_by_key(|(_, table)| table.input_count());
    let mut decomposer = Decomposer::new(graph, 3 * network.graph.nodes().len(), budget);
    let mut sinks = vec![Literal::ZERO; tables.len()];
    for (sink, table) in tables {
        sinks[sink] = decomposer.literal_of(table)?;
    }
    Some(Network { graph: decomposer.graph, sinks })
}
