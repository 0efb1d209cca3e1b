//! Rules that look at the state of every neighbour: those of Golly's `.rule`, `.table` and `.tree`
//! files, and von Neumann's, which are built in.

mod colours;
mod constructor;
mod file;
mod folders;
mod symmetry;
mod transitions;
mod tree;

use std::fmt;

pub(super) use self::constructor::Constructor;
pub use self::folders::RuleFolders;
pub(crate) use self::folders::RuleText;
use self::transitions::Transitions;
use self::tree::Tree;
use super::Neighbourhood;
use super::registry::Registry;

/// The states of a cell and of the eight round it, in reading order.
pub type Surroundings = [u8; 9];

/// The index of the cell itself among its [`Surroundings`], and those of its neighbours.
mod place {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const CENTRE: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;
}

/// What is wrong on a line of a rule's file.
struct Mistake {
    line: usize,
    problem: String,
}

/// A line of a rule's file, without its comment. It is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn mistake(&self, problem: impl Into<String>) -> Mistake {
        Mistake { line: self.number, problem: problem.into() }
    }
}

#[derive(PartialEq)]
enum Function {
    Transitions(Transitions),
    Tree(Tree),
    Constructor(Constructor),
}

pub struct Table {
    pub name: String,
    pub states: u16,
    pub neighbourhood: Neighbourhood,
    /// The red, green and blue of each state.
    pub colours: Vec<[u8; 3]>,
    /// What each state is called, if anything.
    pub names: Vec<Option<String>>,
    function: Function,
}

static KEPT: Registry<Table> = Registry::new();

impl Table {
    /// The next state of the cell in the middle. This is the definition of a table's rule.
    pub fn next(&self, cells: &Surroundings) -> u8 {
        match &self.function {
            Function::Transitions(transitions) => transitions.next(cells),
            Function::Tree(tree) => tree.next(cells),
            Function::Constructor(constructor) => constructor.next(cells),
        }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.function, Function::Constructor(_))
    }

    /// The table of this name that was read last.
    pub fn kept(name: &str) -> Option<&'static Self> {
        KEPT.latest(|table| table.name == name)
    }

    fn keep(self) -> &'static Self {
        KEPT.keep(self, |one, other| {
            one.name == other.name
                && one.colours == other.colours
                && one.names == other.names
                && one.function == other.function
        })
    }
}

/// Equal tables are kept only once.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Table {}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("name", &self.name).finish_non_exhaustive()
    }
}
