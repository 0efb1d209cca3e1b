//! What a cell does next, and the board it does it on.

mod background;
mod error;
mod hensel;
mod larger;
mod map;
mod marks;
mod notation;
mod properties;
mod registry;
mod table;
mod topology;

pub(crate) use background::{Background, Inversion};
pub use error::{RuleError, RuleFileError};
pub(crate) use larger::LargerThanLife;
use marks::Marks;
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
    /// Life with two states, and more that mark it up.
    Marked(Marks),
    /// Cells count their neighbours over a longer range.
    Larger(&'static LargerThanLife),
    Wireworld,
    /// A file says what a cell does, from the states of all its neighbours.
    Table(&'static Table),
}

/// A cellular automaton and its board, written as in pattern files.
///
/// In Life's relatives and in Wireworld a cell reacts only to which of its neighbours are *firing*:
/// in state 1. Rules that are not built in are read from files by [`RuleFolders`]. Once one has been
/// read, its name parses too.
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

    /// A rule whose `family` says all that there is to say.
    fn of_family(family: Family, neighbourhood: Neighbourhood) -> Self {
        let never = Condition::new(|_| false);
        Self { family, neighbourhood, birth: never, survival: never, topology: Topology::PLANE }
    }

    fn of_table(table: &'static Table) -> Self {
        Self::of_family(Family::Table(table), table.neighbourhood)
    }

    pub(crate) fn larger(&self) -> Option<&'static LargerThanLife> {
        match self.family {
            Family::Larger(larger) => Some(larger),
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

    /// The cells that count as neighbours. For Larger than Life it is the nearest at range 1.
    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// How many states a cell has, the empty one included.
    pub fn states(&self) -> u16 {
        match self.family {
            Family::Life { states } => states,
            Family::Marked(marks) => marks.looks().len() as u16,
            Family::Larger(larger) => larger.states(),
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
    /// A rule that tells other states apart sees them as empty; ask [`next_state`](Self::next_state).
    pub fn next(&self, state: u8, firing: impl Fn(i64, i64) -> bool) -> u8 {
        self.next_state(|dx, dy| if (dx, dy) == (0, 0) { state } else { firing(dx, dy).into() })
    }

    /// The next state of a cell. `state(dx, dy)` is that of a nearby cell, or for (0, 0) its own.
    ///
    /// This is the rule's definition; the engines are tested against it. Under a B0 rule these are
    /// the real states, which only a finite board stores as they are.
    ///
    /// # Panics
    /// It may, if a state is not one of the rule's own.
    pub fn next_state(&self, state: impl Fn(i64, i64) -> u8) -> u8 {
        match self.family {
            Family::Life { .. } | Family::Wireworld => {
                let is_firing = |step: &Point| u8::from(state(step.x, step.y) == 1);
                let firing = NEIGHBOURS.iter().rfold(0, |set, step| set << 1 | is_firing(step));
                self.next_among(state(0, 0), firing)
            }
            Family::Marked(marks) => marks.next(self, state),
            Family::Larger(larger) => larger.next(false, state),
            Family::Table(table) => table.next(&std::array::from_fn(|index| {
                state(index as i64 % 3 - 1, index as i64 / 3 - 1)
            })),
        }
    }

    /// Like [`next_state`](Self::next_state), for the cell at `place`. That matters only to the
    /// triangles of Larger than Life, of which every other one is upside down.
    pub fn next_state_at(&self, place: Point, state: impl Fn(i64, i64) -> u8) -> u8 {
        let Some(larger) = self.larger() else { return self.next_state(state) };
        let from_corner = place - self.topology.corner();
        larger.next(larger.is_triangular() && (from_corner.x + from_corner.y) % 2 != 0, state)
    }

    /// The next state in a rule that sees only the set of `firing` neighbours.
    pub(crate) fn next_among(&self, state: u8, firing: u8) -> u8 {
        use wireworld::{CONDUCTOR, EMPTY, HEAD, TAIL};
        let fires = self.fires(state == 1, firing);
        match state {
            _ if !self.is_wireworld() => aged(state, fires, self.states()),
            EMPTY => EMPTY,
            HEAD => TAIL,
            CONDUCTOR if fires => HEAD,
            _ => CONDUCTOR,
        }
    }

    /// Whether a cell that is able to fire in the next generation does.
    pub(crate) fn fires(&self, firing: bool, neighbours: u8) -> bool {
        if firing { self.survival } else { self.birth }.holds(neighbours)
    }

    /// The binary digits in a state.
    pub(crate) fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }
}

/// The next state in a rule of so many `states` whose cells are born, survive and die slowly.
/// `fires` says whether the cell's neighbours would let it be born, or survive.
fn aged(state: u8, fires: bool, states: u16) -> u8 {
    match state {
        0 | 1 if fires => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}
