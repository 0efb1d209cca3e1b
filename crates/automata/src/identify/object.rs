//! Things that repeat, and their names.

use std::fmt;

use hashbrown::HashMap;

use crate::format::apgcode;
use crate::rule::NEIGHBOURS;
use crate::{Cell, Neighbourhood, Pattern, Rule, Topology};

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
        match (self.period, self.dx, self.dy) {
            (1, 0, 0) => f.write_str("still life"),
            (period, 0, 0) => write!(f, "oscillator of period {period}"),
            (period, dx, dy) => write!(f, "spaceship of period {period}, moving by ({dx}, {dy})"),
        }
    }
}

/// One generation of a few cells, in reading order.
pub fn step(rule: &Rule, cells: &[Cell]) -> Vec<Cell> {
    let mut near: HashMap<(i64, i64), (u8, u8)> = HashMap::with_capacity(4 * cells.len());
    for &Cell { x, y, state } in cells {
        near.entry((x, y)).or_default().0 = state;
        for (bit, (dx, dy)) in NEIGHBOURS.into_iter().enumerate().filter(|_| state == 1) {
            near.entry((x - dx, y - dy)).or_default().1 |= 1 << bit;
        }
    }
    let next = near.into_iter().map(|((x, y), (state, firing))| Cell {
        x,
        y,
        state: rule.next_among(state, firing),
    });
    let mut cells: Vec<Cell> = next.filter(|cell| cell.state != 0).collect();
    cells.sort_unstable();
    cells
}

impl Object {
    pub(super) fn of_pattern(pattern: &Pattern, period: u64, dx: i64, dy: i64) -> Self {
        const MOST_WORK: u64 = 1 << 21;
        let (rule, corner) = (pattern.rule(), pattern.extent().corner());
        let cells = pattern
            .cells()
            .clone()
            .translated(-corner.x, -corner.y)
            .list((MOST_WORK / period) as usize);
        let phases =
            std::iter::successors(cells.filter(|_| rule.topology() == Topology::PLANE), |cells| {
                Some(step(rule, cells))
            });
        Self::new(rule, &phases.take(period as usize).collect::<Vec<_>>(), period, dx, dy)
    }

    pub(super) fn new(rule: &Rule, phases: &[Vec<Cell>], period: u64, dx: i64, dy: i64) -> Self {
        let has_code = rule.states() == 2 && rule.neighbourhood() != Neighbourhood::Hexagonal;
        let apgcode = canonical(phases).filter(|_| has_code).map(|code| match (period, dx, dy) {
            (1, 0, 0) => format!("xs{}_{code}", phases[0].len()),
            (_, 0, 0) => format!("xp{period}_{code}"),
            _ => format!("xq{period}_{code}"),
        });
        let known =
            NAMES.iter().find(|entry| Some(entry.0) == apgcode.as_deref() && *rule == Rule::life());
        Self { period, dx, dy, name: known.map(|entry| entry.1), apgcode }
    }
}

/// The shortest code of any phase in any orientation, and of those the first in ASCII order.
fn canonical(phases: &[Vec<Cell>]) -> Option<String> {
    const LONGEST_SIDE: i64 = 1024;
    let code = |cells: &[Cell], symmetry: u8| {
        let sign = |bit: u8| if symmetry & bit == 0 { 1 } else { -1 };
        let place =
            |cell: &Cell| if symmetry & 4 == 0 { (cell.x, cell.y) } else { (cell.y, cell.x) };
        let places: Vec<_> =
            cells.iter().map(place).map(|(x, y)| (x * sign(1), y * sign(2))).collect();
        let (left, top) = places.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1)))?;
        let places: Vec<_> = places.into_iter().map(|(x, y)| (x - left, y - top)).collect();
        places.iter().all(|&(x, y)| x.max(y) < LONGEST_SIDE).then(|| apgcode::encode(&places))
    };
    let codes = phases.iter().flat_map(|cells| (0..8).map(move |symmetry| code(cells, symmetry)));
    codes.collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))
}
