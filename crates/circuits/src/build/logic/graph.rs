//! Gates of two inputs, none of which is made twice.
//!
//! Every node is 0 while all the sources are. A [`Literal`] may invert it, and the four kinds of gate
//! are enough to keep that so.

use std::ops::Not;

use hashbrown::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    Or,
    Xor,
    AndNot,
}

impl Operator {
    pub const ALL: [Self; 4] = [Self::And, Self::Or, Self::Xor, Self::AndNot];

    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::AndNot => a & !b,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Zero,
    Source(usize),
    /// Of two earlier nodes.
    Gate(Operator, [usize; 2]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Literal {
    pub node: usize,
    pub is_inverted: bool,
}

impl Literal {
    pub const ZERO: Self = Self::of(0);

    pub const fn of(node: usize) -> Self {
        Self { node, is_inverted: false }
    }

    pub fn inverted_if(self, condition: bool) -> Self {
        Self { is_inverted: self.is_inverted ^ condition, ..self }
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

/// Node 0 is [`Node::Zero`], and the sources follow it.
pub struct Graph {
    nodes: Vec<Node>,
    known: HashMap<Node, usize>,
    source_count: usize,
}

pub struct Network {
    pub graph: Graph,
    pub sinks: Vec<Literal>,
}

impl Graph {
    pub fn new(source_count: usize) -> Self {
        let nodes = [Node::Zero].into_iter().chain((0..source_count).map(Node::Source)).collect();
        Self { nodes, known: HashMap::new(), source_count }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn source_count(&self) -> usize {
        self.source_count
    }

    pub fn source(&self, source: usize) -> Literal {
        Literal::of(1 + source)
    }

    /// One more source, which gets the next number.
    pub fn add_source(&mut self) -> Literal {
        self.nodes.push(Node::Source(self.source_count));
        self.source_count += 1;
        Literal::of(self.nodes.len() - 1)
    }

    pub fn gate(&mut self, operator: Operator, a: usize, b: usize) -> usize {
        // With a 0 or the same node twice, it is one of the two or else 0.
        if a == 0 || b == 0 || a == b {
            let is_other = operator.apply(u64::from(a != 0), u64::from(b != 0)) == 1;
            return if is_other { a.max(b) } else { 0 };
        }
        let inputs = if operator == Operator::AndNot { [a, b] } else { [a.min(b), a.max(b)] };
        let node = Node::Gate(operator, inputs);
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        match (a.is_inverted, b.is_inverted) {
            (false, false) => Literal::of(self.gate(Operator::And, a.node, b.node)),
            (false, true) => Literal::of(self.gate(Operator::AndNot, a.node, b.node)),
            (true, false) => Literal::of(self.gate(Operator::AndNot, b.node, a.node)),
            (true, true) => !Literal::of(self.gate(Operator::Or, a.node, b.node)),
        }
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        Literal::of(self.gate(Operator::Xor, a.node, b.node))
            .inverted_if(a.is_inverted ^ b.is_inverted)
    }

    pub fn choice(&mut self, select: Literal, if_so: Literal, otherwise: Literal) -> Literal {
        let [one, other] = [self.and(select, if_so), self.and(!select, otherwise)];
        self.or(one, other)
    }
}

impl Network {
    /// For each sink, its value in each row. Bit `n` of a row's number is source `n`.
    pub fn truth_tables(&self) -> Vec<Vec<Option<bool>>> {
        let rows = 1 << self.graph.source_count;
        let mut tables = vec![Vec::with_capacity(rows); self.sinks.len()];
        for first in (0..rows).step_by(u64::BITS as usize) {
            let batch = 0..(u64::BITS as usize).min(rows);
            let mut words: Vec<u64> = Vec::with_capacity(self.graph.nodes.len());
            for node in &self.graph.nodes {
                words.push(match *node {
                    Node::Zero => 0,
                    Node::Source(source) => {
                        batch.clone().map(|run| (((first + run) >> source & 1) as u64) << run).sum()
                    }
                    Node::Gate(operator, [a, b]) => operator.apply(words[a], words[b]),
                });
            }
            for (table, sink) in tables.iter_mut().zip(&self.sinks) {
                table.extend(
                    batch
                        .clone()
                        .map(|run| Some((words[sink.node] >> run & 1 == 1) ^ sink.is_inverted)),
                );
            }
        }
        tables
    }
}
