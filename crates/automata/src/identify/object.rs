//! Things that repeat, and their names.

use std::fmt;

use hashbrown::HashMap;

use crate::format::apgcode;
use crate::rule::NEIGHBOURS;
use crate::{Bounds, Cell, Neighbourhood, Pattern, Point, Rule, RunError, Topology};

/// A larger object has no apgcode.
const LONGEST_SIDE: i64 = 1024;

/// What the commonest objects of Life are called.
const NAMES: [(&str, &str); 26] = [
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_35ac", "long ship"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
];

/// A still life, an oscillator or a spaceship.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Object {
    /// The generations after which it is itself again; 1 for a still life.
    pub period: u64,
    /// How far right it has moved by then.
    pub dx: i64,
    /// How far down it has moved by then.
    pub dy: i64,
    /// Its name on Catagolue. Only objects of modest size have one, and only on the square plane
    /// in rules with two states.
    pub apgcode: Option<String>,
    /// Its everyday name, if it is a common object of Life.
    pub name: Option<&'static str>,
}

/// What kind of thing it is, as in `oscillator of period 3`.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { period, dx, dy, .. } = self;
        match self.behaviour() {
            Behaviour::Still => f.write_str("still life"),
            Behaviour::Oscillates => write!(f, "oscillator of period {period}"),
            Behaviour::Travels => write!(f, "spaceship of period {period}, moving by ({dx}, {dy})"),
        }
    }
}

enum Behaviour {
    Still,
    Oscillates,
    Travels,
}

/// One generation of a few cells, in reading order.
pub fn step(rule: &Rule, cells: &[Cell]) -> Vec<Cell> {
    if rule.needs_bytes() || rule.has_marks() {
        return step_by_states(rule, cells);
    }
    /// A cell's state, and a bit for each of its neighbours that fires.
    #[derive(Default)]
    struct Surroundings {
        state: u8,
        firing: u8,
    }
    let mut near: HashMap<Point, Surroundings> = HashMap::with_capacity(4 * cells.len());
    for cell in cells {
        near.entry(cell.place()).or_default().state = cell.state;
        if cell.state == 1 {
            for (bit, step) in NEIGHBOURS.into_iter().enumerate() {
                near.entry(cell.place() - step).or_default().firing |= 1 << bit;
            }
        }
    }
    let next = near
        .into_iter()
        .map(|(place, around)| Cell::at(place, rule.next_among(around.state, around.firing)));
    let mut cells: Vec<Cell> = next.filter(|cell| cell.state != 0).collect();
    cells.sort_unstable();
    cells
}

/// Like [`step`], for a rule in which a cell sees the state of each neighbour.
fn step_by_states(rule: &Rule, cells: &[Cell]) -> Vec<Cell> {
    let states: HashMap<Point, u8> = cells.iter().map(|cell| (cell.place(), cell.state)).collect();
    let steps = || NEIGHBOURS.into_iter().chain([Point::default()]);
    let mut near: Vec<Point> =
        cells.iter().flat_map(|cell| steps().map(|step| cell.place() + step)).collect();
    near.sort_unstable();
    near.dedup();
    let state_at = |place: Point| states.get(&place).copied().unwrap_or(0);
    let next = |place: Point| {
        Cell::at(place, rule.next_state(|dx, dy| state_at(place + Point::new(dx, dy))))
    };
    near.into_iter().map(next).filter(|cell| cell.state != 0).collect()
}

impl Object {
    /// One word for it: `still-life`, `oscillator` or `spaceship`.
    pub fn kind(&self) -> &'static str {
        match self.behaviour() {
            Behaviour::Still => "still-life",
            Behaviour::Oscillates => "oscillator",
            Behaviour::Travels => "spaceship",
        }
    }

    fn behaviour(&self) -> Behaviour {
        match self {
            Self { period: 1, dx: 0, dy: 0, .. } => Behaviour::Still,
            Self { dx: 0, dy: 0, .. } => Behaviour::Oscillates,
            _ => Behaviour::Travels,
        }
    }

    /// A whole pattern that comes back after `period` generations, moved by `shift`. It fails if
    /// working out the apgcode would take more memory than the `cap`.
    pub(super) fn of_pattern(
        pattern: &Pattern,
        period: u64,
        shift: Point,
        cap: u64,
    ) -> Result<Self, RunError> {
        /// With more cells than this in all its phases, it goes without an apgcode.
        const MOST_CELLS: u64 = 1 << 21;
        /// For a cell in two phases, and for its surroundings in [`step`].
        const BYTES_A_CELL: u64 = 320;
        let rule = pattern.rule();
        let cells = pattern.cells();
        let population = cells.population();
        let is_small = |bounds: &Bounds| {
            population <= (MOST_CELLS / period).into()
                && *(&bounds.width).max(&bounds.height) <= LONGEST_SIDE.unsigned_abs().into()
        };
        let may_have_code = has_codes(rule) && rule.topology() == Topology::PLANE;
        let Some(bounds) = cells.bounds().filter(is_small).filter(|_| may_have_code) else {
            return Ok(Self::new(rule, None::<Vec<Cell>>, period, shift));
        };
        if population * BYTES_A_CELL > cap.into() {
            return Err(RunError::CensusTooLarge { cap });
        }

        // Each phase is made only when the one before it has been coded.
        let first = cells.clone().translated(-bounds.x, -bounds.y).list(MOST_CELLS as usize);
        let phases = std::iter::successors(first, |cells| Some(step(rule, cells)));
        Ok(Self::new(rule, phases.take(period as usize), period, shift))
    }

    /// It gets an apgcode from its `phases`, unless there are none.
    pub(super) fn new(
        rule: &Rule,
        phases: impl IntoIterator<Item = impl AsRef<[Cell]>>,
        period: u64,
        shift: Point,
    ) -> Self {
        let mut object = Self { period, dx: shift.x, dy: shift.y, apgcode: None, name: None };
        let mut phases = phases.into_iter().peekable();
        let population = phases.peek().map_or(0, |first| first.as_ref().len());
        if has_codes(rule)
            && let Some(shape) = canonical(phases)
        {
            let code = match object.behaviour() {
                Behaviour::Still => format!("xs{population}_{shape}"),
                Behaviour::Oscillates => format!("xp{period}_{shape}"),
                Behaviour::Travels => format!("xq{period}_{shape}"),
            };
            if *rule == Rule::life() {
                object.name = NAMES.iter().find(|(known, _)| *known == code).map(|(_, name)| *name);
            }
            object.apgcode = Some(code);
        }
        object
    }
}

fn has_codes(rule: &Rule) -> bool {
    rule.states() == 2
        && rule.is_isotropic()
        && !rule.fills_the_void()
        && rule.neighbourhood() != Neighbourhood::Hexagonal
}

/// The shortest code of any phase in any orientation, and of those the first in ASCII order.
fn canonical(phases: impl Iterator<Item = impl AsRef<[Cell]>>) -> Option<String> {
    let mut best: Option<String> = None;
    for cells in phases {
        for symmetry in 0..8 {
            let code = code_of(cells.as_ref(), symmetry)?;
            if best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best)) {
                best = Some(code);
            }
        }
    }
    best
}

/// The code of `cells` in one of their eight orientations, unless they are too large for one.
fn code_of(cells: &[Cell], symmetry: u8) -> Option<String> {
    // Bit 2 exchanges the axes; then bits 0 and 1 reverse one each.
    let sign = |bit: u8| if symmetry >> bit & 1 == 0 { 1 } else { -1 };
    let oriented = |cell: &Cell| {
        let place = if symmetry & 4 == 0 { cell.place() } else { Point::new(cell.y, cell.x) };
        Point::new(place.x * sign(0), place.y * sign(1))
    };
    let places: Vec<Point> = cells.iter().map(oriented).collect();
    let left = places.iter().map(|place| place.x).min()?;
    let top = places.iter().map(|place| place.y).min()?;
    let places: Vec<Point> = places.iter().map(|&place| place - Point::new(left, top)).collect();
    let fits = places.iter().all(|place| place.x.max(place.y) < LONGEST_SIDE);
    fits.then(|| apgcode::encode(&places))
}
