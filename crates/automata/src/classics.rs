//! Patterns that everyone should meet.

use crate::objects::{smallest_code, step};
use crate::{Pattern, ReadOptions, Rule};

/// A built-in pattern of Life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Classic {
    /// In lower case, with hyphens.
    pub name: &'static str,
    /// What it does, in a few words.
    pub summary: &'static str,
    /// Who found it.
    pub discoverer: &'static str,
    /// When.
    pub year: u16,
    rle: &'static str,
}

const fn classic(
    name: &'static str,
    summary: &'static str,
    discoverer: &'static str,
    year: u16,
    rle: &'static str,
) -> Classic {
    Classic { name, summary, discoverer, year, rle }
}

/// The built-in patterns: still lifes, oscillators, spaceships, methuselahs, then infinite growth.
#[rustfmt::skip]
pub const CLASSICS: &[Classic] = &[
    classic("block", "the commonest still life", "John Conway", 1969, "2o$2o!"),
    classic("beehive", "still life", "John Conway's group", 1970, "b2o$o2bo$b2o!"),
    classic("loaf", "still life", "John Conway's group", 1970, "b2o$o2bo$bobo$2bo!"),
    classic("boat", "still life", "John Conway's group", 1970, "2o$obo$bo!"),
    classic("eater", "still life that swallows gliders", "Bill Gosper's group", 1971, "2o$obo$2bo$2b2o!"),
    classic("blinker", "oscillator of period 2", "John Conway", 1969, "3o!"),
    classic("toad", "oscillator of period 2", "Simon Norton", 1970, "b3o$3o!"),
    classic("beacon", "oscillator of period 2", "John Conway", 1970, "2o$o$3bo$2b2o!"),
    classic("clock", "oscillator of period 2", "Simon Norton", 1970, "2bo$obo$bobo$bo!"),
    classic("pulsar", "oscillator of period 3", "John Conway", 1970,
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$\
         o4bobo4bo2$2b3o3b3o!"),
    classic("figure-eight", "oscillator of period 8", "Simon Norton", 1970,
        "3o$3o$3o$3b3o$3b3o$3b3o!"),
    classic("koks-galaxy", "oscillator of period 8", "Jan Kok", 1971,
        "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    classic("tumbler", "oscillator of period 14", "George Collins", 1970,
        "bo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!"),
    classic("pentadecathlon", "oscillator of period 15", "John Conway", 1970,
        "2bo4bo$2ob4ob2o$2bo4bo!"),
    classic("queen-bee-shuttle", "oscillator of period 30", "Bill Gosper", 1970,
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    classic("glider", "diagonal spaceship, c/4", "Richard Guy", 1969, "bo$2bo$3o!"),
    classic("lwss", "lightweight spaceship, c/2", "John Conway", 1970, "bo2bo$o$o3bo$4o!"),
    classic("mwss", "middleweight spaceship, c/2", "John Conway", 1970, "3bo$bo3bo$o$o4bo$5o!"),
    classic("hwss", "heavyweight spaceship, c/2", "John Conway", 1970, "3b2o$bo4bo$o$o5bo$6o!"),
    classic("loafer", "spaceship, c/7", "Josh Ball", 2013,
        "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!"),
    classic("copperhead", "spaceship, c/10", "zdr", 2016,
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    classic("r-pentomino", "settles at generation 1,103", "John Conway", 1969, "b2o$2o$bo!"),
    classic("b-heptomino", "settles at generation 148", "John Conway", 1970, "ob2o$3o$bo!"),
    classic("pi-heptomino", "settles at generation 173", "John Conway", 1970, "3o$obo$obo!"),
    classic("acorn", "settles at generation 5,206", "Charles Corderman", 1971, "bo$3bo$2o2b3o!"),
    classic("rabbits", "settles at generation 17,331", "Andrew Trevorrow", 1986,
        "o3b3o$3o2bo$bo!"),
    classic("bunnies", "settles at generation 17,332", "Robert Wainwright and Andrew Trevorrow",
        1986, "o5bo$2bo3bo$2bo2bobo$bobo!"),
    classic("gosper-glider-gun", "a glider every 30 generations", "Bill Gosper", 1970,
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$\
         11bo3bo$12b2o!"),
    classic("simkin-glider-gun", "a glider every 120 generations", "Michael Simkin", 2015,
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$\
         21b3o$23bo!"),
    classic("puffer-train", "two spaceships and a trail of debris", "Bill Gosper", 1971,
        "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!"),
    classic("ten-cell-growth", "the fewest cells that grow for ever", "Paul Callahan", 1997,
        "6bo$4bob2o$4bobo$4bo$2bo$obo!"),
    classic("one-row-growth", "a single row that grows for ever", "Paul Callahan", 1998,
        "8ob5o3b3o6b7ob5o!"),
];

impl Classic {
    /// Its cells, with its name and discoverer.
    pub fn pattern(&self) -> Pattern {
        let loaded = crate::read(self.rle.as_bytes(), &ReadOptions::default());
        let mut pattern = loaded.expect("the classics are well formed").pattern;
        pattern.name = Some(self.name.to_owned());
        pattern.author = Some(format!("{}, {}", self.discoverer, self.year));
        pattern
    }
}

impl Pattern {
    /// One of the [`CLASSICS`], by its name in any letter case and punctuation.
    pub fn classic(name: &str) -> Option<Self> {
        let key = |name: &str| name.to_lowercase().replace(['-', '_', ' ', '\''], "");
        let wanted = key(name);
        CLASSICS.iter().find(|classic| key(classic.name) == wanted).map(Classic::pattern)
    }
}

/// What the classics that have no apgcode are called in a sentence.
const TITLES: [(&str, &str); 11] = [
    ("r-pentomino", "R-pentomino"),
    ("b-heptomino", "B-heptomino"),
    ("pi-heptomino", "pi-heptomino"),
    ("acorn", "acorn"),
    ("rabbits", "rabbits"),
    ("bunnies", "bunnies"),
    ("gosper-glider-gun", "Gosper glider gun"),
    ("simkin-glider-gun", "Simkin glider gun"),
    ("puffer-train", "puffer train"),
    ("ten-cell-growth", "ten-cell growth"),
    ("one-row-growth", "one-row growth"),
];

/// The title of the classic that `pattern` is, in any orientation and in one of its first so many
/// `generations`.
pub(crate) fn title_of(pattern: &Pattern, generations: u64) -> Option<&'static str> {
    /// No classic has more cells, or a longer period.
    const MOST_CELLS: usize = 128;
    const LONGEST_PERIOD: u64 = 120;
    let rule = Rule::life();
    let cells = pattern.cells().list(MOST_CELLS).filter(|_| *pattern.rule() == rule)?;
    let code = smallest_code(&rule, [&cells])?;
    let is_it = |name: &str| {
        let first = Pattern::classic(name).and_then(|classic| classic.cells().list(MOST_CELLS));
        let mut phases = std::iter::successors(first, |phase| Some(step(&rule, phase)))
            .take(generations.min(LONGEST_PERIOD) as usize);
        phases.any(|phase| {
            phase.len() == cells.len() && smallest_code(&rule, [phase]).as_ref() == Some(&code)
        })
    };
    let suits = |name: &str| generations == 1 || name.ends_with("gun");
    TITLES.iter().find(|(name, _)| suits(name) && is_it(name)).map(|(_, title)| *title)
}
