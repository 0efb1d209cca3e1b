//! What a circuit file says, before anything is laid out.

mod keyword;
mod parser;

use std::collections::BTreeSet;

use plansza_automata::{BigUint, Neighbourhood};

use crate::syntax::Span;
use crate::{PERIOD, Part, Placement, Spot};

pub const VERSION: i64 = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Probe,
}

/// Something that has cells.
#[derive(Clone)]
pub enum Element {
    Cell(Spot, u8),
    Wire(Vec<Spot>),
    Part(Part, Placement),
    /// A part of the user's, by its place among the definitions.
    Defined(usize, Placement),
    /// In a definition, it is a port.
    Terminal(Role, String, Spot),
}

#[derive(Clone)]
pub struct Item {
    pub element: Element,
    pub line: usize,
    pub span: Span,
}

#[derive(Clone, Default)]
pub struct Definition {
    pub name: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Board {
    pub corner: Spot,
    pub width: u32,
    pub height: u32,
    pub wrapped: bool,
}

/// A name, and where it was written.
pub type Name = (String, Span);

#[derive(Clone, Copy, PartialEq)]
pub enum TestKind {
    /// Each row starts from the circuit as drawn.
    Table,
    /// The rows follow each other, a period apart.
    Sequence,
}

#[derive(Clone)]
pub struct Test {
    pub kind: TestKind,
    pub line: usize,
    pub inputs: Vec<Name>,
    pub probes: Vec<Name>,
    /// A line, its inputs, and its outputs where they matter.
    pub rows: Vec<(usize, Vec<u64>, Vec<Option<u64>>)>,
}

#[derive(Clone, Default)]
pub struct Document {
    pub items: Vec<Item>,
    pub definitions: Vec<Definition>,
    pub board: Option<Board>,
    pub neighbourhood: Neighbourhood,
    pub generation: BigUint,
    pub period: Option<u32>,
    pub buses: Vec<(Name, Vec<Name>)>,
    pub tests: Vec<Test>,
    /// The lines that a saved file writes anew: version, board, neighbourhood and generation.
    pub settings: BTreeSet<usize>,
}

impl Document {
    pub fn period(&self) -> u32 {
        self.period.unwrap_or(PERIOD)
    }
}
