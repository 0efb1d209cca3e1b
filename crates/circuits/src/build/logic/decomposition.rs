//! Making gates from a truth table, in which some rows may not matter.
//!
//! Inputs that make no difference are dropped. One that is joined to the rest by a single gate is
//! peeled off. Otherwise some input chooses between two smaller functions: the one that leaves the
//! simplest two. Whatever has been made is remembered, and used again wherever it fits.

use hashbrown::HashMap;
use plansza_host::Budget;

use super::graph::{Graph, Literal};
use crate::build::design::Function;

type Rows = Vec<Option<bool>>;

#[derive(Clone)]
pub struct TruthTable {
    inputs: Vec<Literal>,
    /// Bit `n` of a row's number is input `n`.
    rows: Rows,
}

/// How a function follows from one input and a function of the others.
#[derive(Clone, Copy)]
enum Peel {
    /// It has this `value` if the input is `bit`, and is otherwise the rest.
    Forces { bit: bool, value: bool },
    /// It is the rest, inverted if the input is 1.
    Inverts,
}

impl TruthTable {
    pub fn new(inputs: Vec<Literal>, rows: Rows) -> Self {
        Self { inputs, rows }
    }

    pub fn of(function: &Function, inputs: &[Literal]) -> Self {
        let all = (1u64 << inputs.len()) - 1;
        let mut rows = vec![function.zeros.is_none().then_some(false); 1 << inputs.len()];
        for (cubes, value) in
            [(function.zeros.as_deref().unwrap_or(&[]), false), (&function.ones, true)]
        {
            for cube in cubes {
                // This counts through the subsets of the inputs that the cube leaves open.
                let open = all & !cube.care;
                let subsets = std::iter::successors(Some(open), |&subset| {
                    subset.checked_sub(1).map(|less| less & open)
                });
                subsets.for_each(|subset| rows[(cube.value | subset) as usize] = Some(value));
            }
        }
        Self::new(inputs.to_vec(), rows)
    }

    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    /// Each row in which `input` is 0, with the one that differs only in that.
    fn pairs(&self, input: usize) -> impl Iterator<Item = (Option<bool>, Option<bool>)> {
        self.rows.chunks(2 << input).flat_map(move |chunk| {
            let (low, high) = chunk.split_at(1 << input);
            low.iter().copied().zip(high.iter().copied())
        })
    }

    /// A function of the other inputs, whose rows `merge` makes of those pairs.
    fn without(
        &self,
        input: usize,
        merge: impl Fn(Option<bool>, Option<bool>) -> Option<bool>,
    ) -> Self {
        let mut inputs = self.inputs.clone();
        inputs.remove(input);
        Self { inputs, rows: self.pairs(input).map(|(low, high)| merge(low, high)).collect() }
    }

    fn given(&self, input: usize, bit: bool) -> Self {
        self.without(input, |low, high| if bit { high } else { low })
    }

    /// Without the inputs that need make no difference.
    pub fn reduced(mut self) -> Self {
        for input in (0..self.inputs.len()).rev() {
            if self
                .pairs(input)
                .all(|(low, high)| low.zip(high).is_none_or(|(low, high)| low == high))
            {
                self = self.without(input, Option::or);
            }
        }
        self
    }

    /// An input that can be peeled off, how, and what is left.
    fn peeled(&self) -> Option<(usize, Peel, Self)> {
        (0..self.inputs.len()).rev().find_map(|input| {
            for (bit, value) in [(false, false), (true, false), (false, true), (true, true)] {
                if self.pairs(input).all(|(low, high)| if bit { high } else { low } != Some(!value))
                {
                    return Some((input, Peel::Forces { bit, value }, self.given(input, !bit)));
                }
            }
            let inverts = self.pairs(input).all(|(low, high)| low.is_none() || low != high);
            inverts.then(|| {
                (
                    input,
                    Peel::Inverts,
                    self.without(input, |low, high| low.or(high.map(|high| !high))),
                )
            })
        })
    }
}

pub struct Decomposer<'a> {
    pub graph: Graph,
    /// By their inputs, the functions that have been made.
    known: HashMap<Vec<Literal>, Vec<(Rows, Literal)>>,
    most_nodes: usize,
    budget: &'a Budget,
}

impl<'a> Decomposer<'a> {
    pub fn new(graph: Graph, most_nodes: usize, budget: &'a Budget) -> Self {
        Self { graph, known: HashMap::new(), most_nodes, budget }
    }

    pub fn has_room(&self) -> bool {
        self.graph.nodes().len() <= self.most_nodes && !self.budget.is_stopped()
    }

    /// `None` if there is no room for it.
    pub fn literal_of(&mut self, table: TruthTable) -> Option<Literal> {
        self.has_room().then_some(())?;
        let table = table.reduced();
        if let Some(known) = self.look_up(&table) {
            return Some(known);
        }
        let literal = match table.peeled() {
            Some((input, peel, rest)) => {
                let [input, rest] = [table.inputs[input], self.literal_of(rest)?];
                match peel {
                    Peel::Forces { bit, value } => self
                        .graph
                        .and(input.inverted_if(bit), rest.inverted_if(value))
                        .inverted_if(value),
                    Peel::Inverts => self.graph.xor(input, rest),
                }
            }
            None => {
                let effort = |&input: &usize| {
                    self.effort(table.given(input, false)) + self.effort(table.given(input, true))
                };
                let input = (0..table.inputs.len())
                    .rev()
                    .min_by_key(effort)
                    .expect("a constant is looked up");
                let otherwise = self.literal_of(table.given(input, false))?;
                let if_so = self.literal_of(table.given(input, true))?;
                self.graph.choice(table.inputs[input], if_so, otherwise)
            }
        };
        self.known.entry(table.inputs).or_default().push((table.rows, literal));
        Some(literal)
    }

    /// A constant, or something that has been made and is right in every row that matters.
    fn look_up(&self, table: &TruthTable) -> Option<Literal> {
        if let [value] = table.rows[..] {
            return Some(Literal::ZERO.inverted_if(value == Some(true)));
        }
        self.known.get(&table.inputs)?.iter().find_map(|(rows, literal)| {
            let fits = |&inverted: &bool| {
                table.rows.iter().zip(rows).all(|(wanted, has)| {
                    wanted.is_none_or(|wanted| *has == Some(wanted ^ inverted))
                })
            };
            [false, true].into_iter().find(fits).map(|inverted| literal.inverted_if(inverted))
        })
    }

    /// About how many gates a function would add.
    fn effort(&self, mut table: TruthTable) -> usize {
        let mut gates = 0;
        loop {
            table = table.reduced();
            if table.inputs.len() <= 1 || self.look_up(&table).is_some() {
                return gates;
            }
            let Some((_, _, rest)) = table.peeled() else {
                return gates + table.inputs.len().pow(2);
            };
            table = rest;
            gates += 1;
        }
    }
}
