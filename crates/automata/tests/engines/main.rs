//! Every engine against a plain one that asks the rule about each cell.

mod agreement;
mod leaps;
mod resources;
mod tables;

use std::collections::{BTreeSet, HashMap};

use plansza_automata::*;
use rand_core::RngCore;
use rand_xoshiro::SplitMix64;

const ENGINES: [EngineKind; 4] =
    [EngineKind::Grid, EngineKind::Tiles, EngineKind::Hash, EngineKind::Auto];

/// The cell that a place beyond the edge stands for, if any.
fn on_board(topology: Topology, mut x: i64, mut y: i64) -> Option<(i64, i64)> {
    if !matches!(topology.edges(), Edges::Dead | Edges::Joined) {
        // Where these lead has a test of its own.
        return topology.locate(Point::new(x, y)).map(|cell| (cell.x, cell.y));
    }
    let suffix = topology.to_string();
    let shift =
        |side: &str| side.find(['+', '-']).map_or(0, |sign| side[sign..].parse::<i64>().unwrap());
    let (across, down) = suffix.split_once(',').map(|(a, b)| (shift(a), shift(b))).unwrap();
    let laps = |at: i64, side: Option<u32>| {
        side.map(i64::from).map_or((0, 0), |side| ((at + side / 2).div_euclid(side), side))
    };
    loop {
        let ((right, width), (below, height)) =
            (laps(x, topology.width()), laps(y, topology.height()));
        if (right, below) == (0, 0) {
            return Some((x, y));
        } else if topology.edges() == Edges::Dead {
            return None;
        }
        (x, y) = (x - right * width + below * across, y - below * height + right * down);
    }
}

fn reference(pattern: &Pattern, generations: u32) -> Cells {
    let (rule, topology) = (pattern.rule(), pattern.rule().topology());
    let mut cells = pattern.cells().list(usize::MAX).unwrap();
    let around =
        |(x, y): (i64, i64)| (0..9).map(move |i| on_board(topology, x + i % 3 - 1, y + i / 3 - 1));
    let mut neighbours: HashMap<(i64, i64), Vec<_>> = HashMap::new();
    for _ in 0..generations {
        let states: HashMap<_, _> =
            cells.iter().map(|cell| ((cell.x, cell.y), cell.state)).collect();
        let mut near =
            |place| neighbours.entry(place).or_insert_with(|| around(place).collect()).clone();
        let places: BTreeSet<_> =
            match topology.width().zip(topology.height()).map(|(w, h)| (w as i64, h as i64)) {
                Some((w, h)) => (0..w * h).map(|i| (i % w - w / 2, i / w - h / 2)).collect(),
                None => states.keys().flat_map(|&place| near(place)).flatten().collect(),
            };
        let next = |(x, y)| {
            let near: Vec<u8> = near((x, y))
                .iter()
                .map(|place| place.and_then(|place| states.get(&place).copied()).unwrap_or(0))
                .collect();
            Cell { x, y, state: rule.next_state(|dx, dy| near[(4 + dx + 3 * dy) as usize]) }
        };
        cells = places.into_iter().map(next).filter(|cell| cell.state != 0).collect();
    }
    cells.into_iter().collect()
}

fn soup(rule: &str, width: u32, height: u32, random: &mut SplitMix64) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    let (width, height) = (i64::from(width), i64::from(height));
    let cell = |i: i64| {
        let state = [
            0,
            1,
            random.next_u32() % u32::from(rule.states()),
            u32::from(rule.is_wireworld()) * 3,
        ];
        Cell {
            x: i % width - width / 2,
            y: i / width - height / 2,
            state: state[random.next_u32() as usize % 4] as u8,
        }
    };
    Pattern::new(rule, (0..width * height).map(cell).collect()).unwrap()
}

fn options(engine: EngineKind) -> RunOptions {
    let mut options = RunOptions::default();
    options.engine = engine;
    options
}

fn run(pattern: &Pattern, options: &RunOptions, strides: &[u64]) -> Cells {
    let mut universe = Universe::new(pattern.clone(), options).unwrap();
    strides.iter().for_each(|&stride| universe.advance(stride).unwrap());
    assert_eq!(*universe.generation(), strides.iter().sum::<u64>().into());
    universe.cells().clone()
}

fn assert_engines_agree(pattern: &Pattern, engines: &[EngineKind], strides: &[u64]) {
    let expected = reference(pattern, strides.iter().sum::<u64>() as u32);
    for &engine in engines {
        for simd in Simd::available() {
            let mut options = options(engine);
            options.simd = simd;
            assert_eq!(
                run(pattern, &options, strides),
                expected,
                "{} on {engine} with {simd}",
                pattern.rule()
            );
        }
    }
}
