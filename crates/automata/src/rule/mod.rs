//! What a cell does next, and the board it does it on.

mod error;
mod hensel;
mod map;
mod notation;
mod properties;
mod table;
mod topology;

pub use error::{RuleError, RuleFileError};
pub use properties::StateRole;
pub use table::RuleFolders;
pub(crate) use table::{RuleText, Table};
pub use topology::{Edges, Topology};

use crate::Point;

/// The states of a Wireworld cell, numbered as in pattern files.
pub mod wireworld {
    /// No wire.
    pub const EMPTY: u8 = 0;
    /// An electron head.
    pub const HEAD: u8 = 1;
    /// An electron tail.
    pub const TAIL: u8 = 2;
    /// A wire at rest.
    pub const CONDUCTOR: u8 = 3;
}

/// Where each bit of a set of neighbours lies, from bit 0 up.
#[rustfmt::skip]
pub(crate) const NEIGHBOURS: [Point; 8] = [
    Point::new(-1, -1), Point::new(0, -1), Point::new(1, -1),
    Point::new(-1,  0),                    Point::new(1,  0),
    Point::new(-1,  1), Point::new(0,  1), Point::new(1,  1),
];

/// Which of the eight surrounding cells count as neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighbourhood {
    /// All eight.
    #[default]
    Moore,
    /// The four that share an edge.
    VonNeumann,
    /// All but north-east and south-west: a hexagonal grid, sheared.
    Hexagonal,
}

impl Neighbourhood {
    fn mask(self) -> u8 {
        match self {
            Self::Moore => 0b1111_1111,
            Self::VonNeumann => 0b0101_1010,
            Self::Hexagonal => 0b1101_1011,
        }
    }

    fn count(self, neighbours: u8) -> u32 {
        (neighbours & self.mask()).count_ones()
    }
}

/// A yes or no for each of the 256 sets of neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Condition([u64; 4]);

impl Condition {
    fn new(holds: impl Fn(u8) -> bool) -> Self {
        let mut words = [0; 4];
        for neighbours in (0..=255).filter(|&neighbours| holds(neighbours)) {
            words[usize::from(neighbours / 64)] |= 1 << (neighbours % 64);
        }
        Self(words)
    }

    fn holds(self, neighbours: u8) -> bool {
        self.0[usize::from(neighbours / 64)] >> (neighbours % 64) & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    /// Cells are born and survive; with more than two states they die slowly (Generations).
    Life {
        states: u16,
    },
    Wireworld,
    /// A file says what a cell does, from the states of all its neighbours.
    Table(&'static Table),
}

/// A cellular automaton and its board, written as in pattern files.
///
/// In a built-in rule a cell reacts only to which of its neighbours are *firing*: in state 1. Other
/// rules are read from files by [`RuleFolders`]. Once one has been read, its name parses too.
///
/// ```
/// use plansza_automata::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::life());
/// assert_eq!("HighLife:T30".parse::<Rule>()?.to_string(), "B36/S23:T30,30");
/// # Ok::<(), plansza_automata::RuleError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    family: Family,
    neighbourhood: Neighbourhood,
    birth: Condition,
    survival: Condition,
    topology: Topology,
}

impl Rule {
    /// Conway's Life, B3/S23, on the plane.
    pub fn life() -> Self {
        Self {
            family: Family::Life { states: 2 },
            neighbourhood: Neighbourhood::Moore,
            birth: Condition::new(|neighbours| neighbours.count_ones() == 3),
            survival: Condition::new(|neighbours| matches!(neighbours.count_ones(), 2 | 3)),
            topology: Topology::PLANE,
        }
    }

    /// Wireworld on the plane.
    pub fn wireworld(neighbourhood: Neighbourhood) -> Self {
        Self {
            family: Family::Wireworld,
            neighbourhood,
            birth: Condition::new(|neighbours| matches!(neighbourhood.count(neighbours), 1 | 2)),
            survival: Condition::new(|_| false),
            topology: Topology::PLANE,
        }
    }

    fn of_table(table: &'static Table) -> Self {
        Self {
            family: Family::Table(table),
            neighbourhood: table.neighbourhood,
            birth: Condition::new(|_| false),
            survival: Condition::new(|_| false),
            topology: Topology::PLANE,
        }
    }

    pub(crate) fn table(&self) -> Option<&'static Table> {
        match self.family {
            Family::Table(table) => Some(table),
            _ => None,
        }
    }

    /// The same rule on another board.
    #[must_use]
    pub fn on(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// The board.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The cells that count as neighbours.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// How many states a cell has, the empty one included.
    pub fn states(&self) -> u16 {
        match self.family {
            Family::Life { states } => states,
            Family::Wireworld => 4,
            Family::Table(table) => table.states,
        }
    }

    /// Whether this is Wireworld, in any neighbourhood and on any board: the rule of circuits.
    ///
    /// To run, count or show a rule, ask for the property that matters, such as
    /// [`has_fixed_support`](Self::has_fixed_support) or [`role`](Self::role).
    pub fn is_wireworld(&self) -> bool {
        self.family == Family::Wireworld
    }

    /// The next state of a cell. `firing(dx, dy)` says whether a nearby cell is in state 1.
    ///
    /// A rule from a file sees all other neighbours as empty; ask [`next_state`](Self::next_state).
    pub fn next(&self, state: u8, firing: impl Fn(i64, i64) -> bool) -> u8 {
        let neighbours =
            NEIGHBOURS.iter().rfold(0, |bits, step| bits << 1 | u8::from(firing(step.x, step.y)));
        self.next_among(state, neighbours)
    }

    /// The next state of a cell. `state(dx, dy)` is that of a nearby cell, or for (0, 0) its own.
    ///
    /// This is the rule's definition; the engines are tested against it.
    ///
    /// # Panics
    /// A rule from a file may, if a state is not one of its own.
    pub fn next_state(&self, state: impl Fn(i64, i64) -> u8) -> u8 {
        match self.family {
            Family::Table(table) => table.next(&std::array::from_fn(|index| {
                state(index as i64 % 3 - 1, index as i64 / 3 - 1)
            })),
            _ => self.next(state(0, 0), |dx, dy| state(dx, dy) == 1),
        }
    }

    pub(crate) fn next_among(&self, state: u8, neighbours: u8) -> u8 {
        use wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
        let fires = self.fires(state == 1, neighbours);
        match (self.family, state) {
            (Family::Table(_), _) => self.next_state(|dx, dy| {
                let bit = NEIGHBOURS.iter().position(|&step| step == Point::new(dx, dy));
                bit.map_or(state, |bit| neighbours >> bit & 1)
            }),
            (Family::Wireworld, EMPTY) => EMPTY,
            (Family::Wireworld, HEAD) => TAIL,
            (Family::Wireworld, CONDUCTOR) if fires => HEAD,
            (Family::Wireworld, _) => CONDUCTOR,
            (Family::Life { .. }, 0 | 1) if fires => 1,
            (Family::Life { .. }, 0) => 0,
            (Family::Life { states }, _) => ((u16::from(state) + 1) % states) as u8,
        }
    }

    /// Whether a cell that is able to fire in the next generation does.
    pub(crate) fn fires(&self, firing: bool, neighbours: u8) -> bool {
        if firing { self.survival } else { self.birth }.holds(neighbours)
    }

    /// Whether empty space comes alive by itself (B0).
    pub(crate) fn fills_the_void(&self) -> bool {
        self.next_state(|_, _| 0) != 0
    }

    /// The binary digits in a state.
    pub(crate) fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}
