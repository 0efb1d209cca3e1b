//! A two-state rule with further states, for marking up a pattern: LifeHistory and its relatives.
//!
//! In History and Super the odd states are alive and the even ones dead. The base rule says which
//! cells live, and the marks only choose among the states. The one exception is the wall.

use super::{NEIGHBOURS, Rule};

/// What follows the base rule's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marks {
    /// Cells leave a trail, and places can be marked.
    History,
    /// History, with more trails, live cells that leave none, and labels.
    Super,
    /// Fixed cells that kill, seed or count as alive. Its odd states are not alive.
    Investigator,
}

const EMPTY: u8 = 0;
const ALIVE: u8 = 1;
const TRAIL: u8 = 2;
const MARKED_ALIVE: u8 = 3;
const MARKED_DEAD: u8 = 4;
const AT_START: u8 = 5;
/// It never lives, and a live cell beside it dies.
pub const WALL: u8 = 6;
/// Whatever crosses these two stops leaving a trail.
const BOUNDARY_ALIVE: u8 = 7;
const BOUNDARY_DEAD: u8 = 8;
/// Each leaves the next state as its trail.
const WITH_OWN_TRAIL: [u8; 2] = [9, 11];
/// The live states from this one up leave no trail, and the dead ones are labels.
const NO_TRAIL: u8 = 13;
const VANISHING: u8 = 14;
const REMOVABLE: u8 = 16;
/// Each gives way to the one before it, round and round.
const CYCLING: [u8; 3] = [18, 20, 22];
const HIDDEN: u8 = 24;

/// What a state is called, and its red, green and blue.
pub struct Look {
    pub name: &'static str,
    pub colour: [u8; 3],
}

const fn look(name: &'static str, colour: u32) -> Look {
    let [_, red, green, blue] = colour.to_be_bytes();
    Look { name, colour: [red, green, blue] }
}

// The colours are those that Golly's users know.
const HISTORY: [Look; 7] = [
    look("Dead", 0x303030),
    look("Alive", 0x00ff00),
    look("Trail", 0x000080),
    look("Marked, alive", 0xd8ffd8),
    look("Marked, dead", 0xff0000),
    look("Alive from the start", 0xffff00),
    look("Wall", 0x606060),
];

const SUPER: [Look; 26] = [
    look("Dead", 0x303030),
    look("Alive", 0x00ff00),
    look("Trail", 0x0000a0),
    look("Marked, alive", 0xffd8ff),
    look("Marked, dead", 0xff0000),
    look("Alive from the start", 0xffff00),
    look("Wall", 0x606060),
    look("End of trails, alive", 0xff69b4),
    look("End of trails, dead", 0x800080),
    look("Alive, second trail", 0x00bfff),
    look("Second trail", 0x004080),
    look("Alive, third trail", 0x40e0d0),
    look("Third trail", 0x008040),
    look("Alive, no trail 1", 0xffffff),
    look("Vanishing label", 0xff6347),
    look("Alive, no trail 2", 0xfa8072),
    look("Removable label", 0xdb7093),
    look("Alive, no trail 3", 0xffa500),
    look("Cycling label 1", 0xf5deb3),
    look("Alive, no trail 4", 0x00ffff),
    look("Cycling label 2", 0xc0c0c0),
    look("Alive, no trail 5", 0xc0ff80),
    look("Cycling label 3", 0xffb6c1),
    look("Alive, no trail 6", 0x00ff7f),
    look("Hidden label", 0x010101),
    look("Alive, no trail 7", 0xff007f),
];

const INVESTIGATOR: [Look; 21] = [
    look("Dead", 0x000000),
    look("Alive", 0x00ec5b),
    look("Killer, on", 0x00c0fe),
    look("Killer, off", 0xfe0000),
    look("Always on", 0xfefefe),
    look("Always off", 0x4b4b4b),
    look("Blinking killer, on", 0xef29fe),
    look("Blinking killer, off", 0x400080),
    look("Egg, on", 0xfee600),
    look("Egg, off", 0x968000),
    look("Blinking, on", 0x82c800),
    look("Blinking, off", 0x007828),
    look("Blinking egg, on", 0xfe8c00),
    look("Blinking egg, off", 0x8c4600),
    look("Inverter", 0x0000fe),
    look("Catalyst", 0xc0c0c0),
    look("Killing catalyst", 0x808080),
    look("On for births", 0xfe708c),
    look("On for survival", 0xae00a8),
    look("Blinking, on for births", 0x00987f),
    look("Blinking, on for survival", 0x00493b),
];

/// The states round a cell, in the order of [`NEIGHBOURS`]. Those that the rule ignores are empty.
struct Around([u8; 8]);

impl Around {
    fn has(&self, states: &[u8]) -> bool {
        self.0.iter().any(|state| states.contains(state))
    }

    /// The set of neighbours that pass `test`.
    fn set_of(&self, test: impl Fn(u8) -> bool) -> u8 {
        self.0.iter().rfold(0, |set, &state| set << 1 | u8::from(test(state)))
    }

    /// The live states among them, each once, in rising order.
    fn live_states(&self) -> Vec<u8> {
        let mut states: Vec<u8> = self.0.into_iter().filter(|&state| is_alive(state)).collect();
        states.sort_unstable();
        states.dedup();
        states
    }
}

pub fn is_alive(state: u8) -> bool {
    state % 2 == 1
}

impl Marks {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    /// One for each state.
    pub fn looks(self) -> &'static [Look] {
        match self {
            Self::History => &HISTORY,
            Self::Super => &SUPER,
            Self::Investigator => &INVESTIGATOR,
        }
    }

    /// The next state of a cell under `rule`, which has these marks.
    pub fn next(self, rule: &Rule, state: impl Fn(i64, i64) -> u8) -> u8 {
        let around = Around(std::array::from_fn(|bit| {
            let is_neighbour = rule.neighbourhood.mask() >> bit & 1 == 1;
            if is_neighbour { state(NEIGHBOURS[bit].x, NEIGHBOURS[bit].y) } else { EMPTY }
        }));
        match self {
            // History is the first seven states of Super, and they lead to no others.
            Self::History | Self::Super => next_marked(rule, state(0, 0), &around),
            Self::Investigator => next_investigated(rule, state(0, 0), &around),
        }
    }
}

fn next_marked(rule: &Rule, state: u8, around: &Around) -> u8 {
    let is_beside_wall = around.has(&[WALL]);
    let lives = rule.fires(is_alive(state), around.set_of(is_alive));
    match state {
        WALL => WALL,
        BOUNDARY_ALIVE | BOUNDARY_DEAD | NO_TRAIL.. if is_beside_wall => EMPTY,
        _ if is_alive(state) && lives && !is_beside_wall => state,

        // Deaths.
        AT_START => MARKED_DEAD,
        NO_TRAIL.. if is_alive(state) => EMPTY,
        _ if is_alive(state) => state + 1,

        // Births.
        MARKED_DEAD | BOUNDARY_DEAD if lives => state - 1,
        _ if lives => inherited(&around.live_states()),

        // Labels.
        VANISHING => EMPTY,
        REMOVABLE if around.set_of(is_alive) != 0 || around.has(&[VANISHING]) => VANISHING,
        HIDDEN if around.set_of(is_alive) != 0 || around.has(&[VANISHING, CYCLING[0]]) => {
            CYCLING[0]
        }
        _ => match CYCLING.iter().position(|&label| label == state) {
            Some(turn) if around.has(&[CYCLING[(turn + 2) % 3]]) => CYCLING[(turn + 2) % 3],
            _ => state,
        },
    }
}

/// The state of a cell that is born of `parents` in these states.
fn inherited(parents: &[u8]) -> u8 {
    let leaves_no_trail = |&state: &u8| state == BOUNDARY_ALIVE || state >= NO_TRAIL;
    match *parents {
        [only] if only > BOUNDARY_ALIVE => only,
        [MARKED_ALIVE, other] if other >= NO_TRAIL => other,
        [BOUNDARY_ALIVE, other] if WITH_OWN_TRAIL.contains(&other) => other,
        [_, ..] if parents.iter().all(leaves_no_trail) => NO_TRAIL,
        _ => ALIVE,
    }
}

fn next_investigated(rule: &Rule, state: u8, around: &Around) -> u8 {
    /// The first of each two states that take turns.
    const BLINKING: [u8; 4] = [6, 10, 12, 19];
    const KILLERS: [u8; 6] = [2, 3, 6, 7, 14, 16];
    const EGGS: [u8; 5] = [8, 9, 12, 13, 14];
    /// Nothing is born beside these without an ordinary live neighbour.
    const CATALYSTS: [u8; 2] = [15, 16];
    const ON_FOR_BIRTHS: [u8; 11] = [1, 2, 4, 6, 8, 10, 12, 15, 16, 17, 19];
    const ON_FOR_SURVIVAL: [u8; 11] = [1, 2, 4, 6, 8, 10, 12, 15, 16, 18, 20];
    let among = |states: [u8; 11]| around.set_of(|state| states.contains(&state));
    match state {
        EMPTY if around.has(&EGGS) => ALIVE,
        EMPTY if around.has(&CATALYSTS) && !around.has(&[ALIVE]) => EMPTY,
        EMPTY => rule.fires(false, among(ON_FOR_BIRTHS)).into(),
        ALIVE if around.has(&KILLERS) => EMPTY,
        ALIVE => rule.fires(true, among(ON_FOR_SURVIVAL)).into(),
        _ if BLINKING.contains(&state) => state + 1,
        _ if BLINKING.contains(&(state - 1)) => state - 1,
        _ => state,
    }
}

/// The state of History that is nearest in meaning to one of Super.
pub fn in_history(state: u8) -> u8 {
    match state {
        ..=WALL => state,
        BOUNDARY_ALIVE => MARKED_ALIVE,
        BOUNDARY_DEAD => MARKED_DEAD,
        _ if is_alive(state) => ALIVE,
        _ if state < NO_TRAIL => TRAIL,
        _ => EMPTY,
    }
}
