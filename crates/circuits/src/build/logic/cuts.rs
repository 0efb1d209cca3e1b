//! The ways to see a node as a function of up to three earlier ones.

use hashbrown::HashMap;

use super::graph::{Graph, Literal, Network, Node};

/// For each of three leaves, the rows of a table in which it is 1.
pub const LEAF_TABLES: [u8; 3] = [0b1010_1010, 0b1100_1100, 0b1111_0000];
/// So many are kept for a node.
const MOST_CUTS: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cut {
    /// In rising order. The node depends on each of them.
    pub leaves: Vec<usize>,
    /// Bit `n` of a row's number is leaf `n`. Row 0 is always 0.
    pub table: u8,
}

impl Cut {
    fn of_itself(node: usize) -> Self {
        Self { leaves: vec![node], table: LEAF_TABLES[0] }
    }

    /// The same function of other `leaves`. Any of its own that are not among them are taken as 0.
    fn table_over(&self, leaves: &[usize]) -> u8 {
        let own_row = |row: u8| {
            let bit_of = |leaf: &usize| {
                leaves.iter().position(|other| other == leaf).map_or(0, |at| row >> at & 1)
            };
            self.leaves.iter().rfold(0, |own, leaf| own << 1 | bit_of(leaf))
        };
        (0..8).fold(0, |table, row| table | (self.table >> own_row(row) & 1) << row)
    }

    fn without_idle_leaves(self) -> Self {
        let matters = |&(at, _): &(usize, &usize)| {
            (self.table & LEAF_TABLES[at]) >> (1 << at) != self.table & !LEAF_TABLES[at]
        };
        let leaves: Vec<usize> =
            self.leaves.iter().enumerate().filter(matters).map(|(_, &leaf)| leaf).collect();
        Self { table: self.table_over(&leaves), leaves }
    }
}

/// Those of a `node`, given those of all before it. The first is that of its own inputs.
fn cuts_of(node: Node, earlier: &[Vec<Cut>]) -> Vec<Cut> {
    let Node::Gate(operator, [a, b]) = node else { return Vec::new() };
    let choices =
        |input: usize| std::iter::once(Cut::of_itself(input)).chain(earlier[input].iter().cloned());
    let mut cuts: Vec<Cut> = Vec::new();
    for one in choices(a) {
        for other in choices(b) {
            let mut leaves = [&one.leaves[..], &other.leaves].concat();
            leaves.sort_unstable();
            leaves.dedup();
            if leaves.len() > LEAF_TABLES.len() {
                continue;
            }
            let table = operator
                .apply(one.table_over(&leaves).into(), other.table_over(&leaves).into())
                as u8;
            let cut = Cut { leaves, table }.without_idle_leaves();
            if !cuts.contains(&cut) {
                cuts.push(cut);
            }
        }
    }
    cuts[1..].sort_by_key(|cut| cut.leaves.len());
    cuts.truncate(MOST_CUTS);
    cuts
}

pub fn all_cuts(graph: &Graph) -> Vec<Vec<Cut>> {
    let mut cuts = Vec::new();
    graph.nodes().iter().for_each(|&node| cuts.push(cuts_of(node, &cuts)));
    cuts
}

/// Without the gates that a cut shows to be 0, or the same as an earlier node.
pub fn simplified(Network { graph: old, sinks }: Network) -> Network {
    let mut graph = Graph::new(old.source_count());
    let mut cuts: Vec<Vec<Cut>> = vec![Vec::new(); graph.nodes().len()];
    let mut known: HashMap<Cut, usize> = HashMap::new();
    // What each old node has become, and what each new one stands for.
    let mut became: Vec<usize> = (0..graph.nodes().len()).collect();
    let mut stands_for = became.clone();
    for &node in &old.nodes()[became.len()..] {
        let Node::Gate(operator, [a, b]) = node else { unreachable!("the sources come first") };
        let new = graph.gate(operator, became[a], became[b]);
        if new == cuts.len() {
            let own = cuts_of(graph.nodes()[new], &cuts);
            let same = own.iter().find_map(|cut| match cut.leaves[..] {
                [] => Some(0),
                [leaf] => Some(leaf),
                _ => known.get(cut).copied(),
            });
            stands_for.push(same.unwrap_or(new));
            known.extend(own.iter().map(|cut| (cut.clone(), stands_for[new])));
            cuts.push(own);
        }
        became.push(stands_for[new]);
    }
    let sinks = sinks.into_iter().map(|sink| Literal { node: became[sink.node], ..sink }).collect();
    Network { graph, sinks }
}
