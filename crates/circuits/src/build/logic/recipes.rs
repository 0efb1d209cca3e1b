//! The cheapest way to make each function of three signals from our parts.

use super::cuts::LEAF_TABLES;
use super::graph::Operator;
use crate::Part;

/// The tables of a full adder's two outputs.
pub const MAJORITY: u8 = 0b1110_1000;
pub const PARITY: u8 = 0b1001_0110;

/// About the columns that a part takes, with those for bringing its inputs together.
pub fn cost_of(part: Part) -> u32 {
    match part {
        Part::Or | Part::Xor => 20,
        Part::AndNot => 27,
        Part::HalfAdder => 33,
        Part::And => 36,
        Part::Multiplexer => 62,
        _ => 72,
    }
}

#[derive(Clone)]
pub enum Recipe {
    Leaf(usize),
    /// The first output of a part, whose inputs are the functions with these tables.
    Part(Part, Vec<u8>),
}

/// By table. Only those whose row 0 is 0 have one, and 0 itself has none.
pub struct Recipes(Vec<Option<(u32, Recipe)>>);

impl Recipes {
    pub fn new() -> Self {
        let mut recipes = Self(vec![None; 256]);
        for (leaf, table) in LEAF_TABLES.into_iter().enumerate() {
            recipes.0[usize::from(table)] = Some((0, Recipe::Leaf(leaf)));
        }
        recipes.offer(MAJORITY, Part::FullAdder, &LEAF_TABLES);
        for select in LEAF_TABLES {
            let others: Vec<u8> =
                LEAF_TABLES.into_iter().filter(|&table| table != select).collect();
            for [a, b] in [[others[0], others[1]], [others[1], others[0]]] {
                recipes.offer(a & !select | b & select, Part::Multiplexer, &[a, select, b]);
            }
        }

        // Join every two that are known by every gate, until none gets cheaper.
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            let known: Vec<u8> =
                (0..=u8::MAX).filter(|&table| recipes.0[usize::from(table)].is_some()).collect();
            for (&a, &b) in known.iter().flat_map(|a| known.iter().map(move |b| (a, b))) {
                for (operator, part) in
                    Operator::ALL.into_iter().zip([Part::And, Part::Or, Part::Xor, Part::AndNot])
                {
                    has_improved |=
                        recipes.offer(operator.apply(a.into(), b.into()) as u8, part, &[a, b]);
                }
            }
        }
        recipes
    }

    /// Says whether it is the cheapest so far.
    fn offer(&mut self, table: u8, part: Part, inputs: &[u8]) -> bool {
        let cost = cost_of(part) + inputs.iter().map(|&input| self.cost(input)).sum::<u32>();
        let known = &mut self.0[usize::from(table)];
        let is_cheaper = table != 0 && known.as_ref().is_none_or(|(least, _)| cost < *least);
        if is_cheaper {
            *known = Some((cost, Recipe::Part(part, inputs.to_vec())));
        }
        is_cheaper
    }

    fn entry(&self, table: u8) -> &(u32, Recipe) {
        self.0[usize::from(table)].as_ref().expect("every such function can be made")
    }

    pub fn cost(&self, table: u8) -> u32 {
        self.entry(table).0
    }

    pub fn recipe(&self, table: u8) -> &Recipe {
        &self.entry(table).1
    }
}
