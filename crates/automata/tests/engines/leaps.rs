//! Runs that reach far generations without working out each one.

use std::collections::{BTreeSet, HashMap};

use plansza_automata::*;
use rand_core::SeedableRng;
use rand_xoshiro::SplitMix64;

use super::{ENGINES, on_board, options, reference, run, soup};

#[test]
fn auto_is_right_across_its_switches() {
    let pattern = soup("B3/S23", 400, 400, &mut SplitMix64::seed_from_u64(8));
    let mut universe = Universe::new(pattern.clone(), &RunOptions::default()).unwrap();
    universe.advance(10u32).unwrap();
    assert_eq!(universe.engine(), EngineKind::Tiles);
    universe.advance((1u64 << 40) - 10).unwrap();
    assert_eq!(universe.engine(), EngineKind::Hash);
    assert_eq!(*universe.cells(), run(&pattern, &options(EngineKind::Hash), &[1 << 40]));
}

#[test]
fn a_settled_board_reaches_any_generation() {
    for board in ["T64,48", "P50,50"] {
        let pattern = soup(&format!("B3/S23:{board}"), 48, 48, &mut SplitMix64::seed_from_u64(10));
        // 2^60 is 2^16 plus a multiple of 3 * 5 * 2^16, and so of any period that ash has here.
        let expected = run(&pattern, &options(EngineKind::Grid), &[1 << 16]);
        for engine in ENGINES {
            assert_eq!(run(&pattern, &options(engine), &[1 << 60]), expected, "{engine}");
        }
    }
}

fn glider_on(board: &str) -> Pattern {
    let glider = Pattern::classic("glider").unwrap().cells().clone();
    Pattern::new(format!("B3/S23:{board}").parse().unwrap(), glider).unwrap()
}

#[test]
fn a_glider_on_a_vast_torus_or_tube_reaches_any_generation() {
    for (width, height) in [(100, 101), (317, 331), (999_983, 1_000_000), (0, 999_983), (1000, 0)] {
        let pattern = glider_on(&format!("T{width},{height}"));
        let moved = |at: i64, side: i64| match side {
            0 => at + (1 << 58),
            _ => (at + (1 << 58) + side / 2).rem_euclid(side) - side / 2,
        };
        let cells = pattern.cells().list(5).unwrap().into_iter();
        let expected: Cells = cells
            .map(|cell| Cell { x: moved(cell.x, width), y: moved(cell.y, height), ..cell })
            .collect();
        assert_eq!(run(&pattern, &RunOptions::default(), &[1 << 60]), expected, "{width}x{height}");
    }
}

#[test]
fn skipping_a_drift_gives_what_each_generation_would() {
    for board in ["T97,89", "T90+7,83", "T80,91-5", "T0,40", "T33,0"] {
        let pattern = glider_on(board);
        let expected = reference_of_few_cells(&pattern, 20_001);
        for engine in ENGINES {
            // The short strides are many steps, in which the drift is noticed.
            let strides: Vec<u64> = [4; 100].into_iter().chain([19_601]).collect();
            assert_eq!(run(&pattern, &options(engine), &strides), expected, "{board} on {engine}");
        }
    }
}

/// Conway's Life, by counting round each live cell.
fn reference_of_few_cells(pattern: &Pattern, generations: u32) -> Cells {
    let board = pattern.rule().topology();
    let mut alive: BTreeSet<_> =
        pattern.cells().list(usize::MAX).unwrap().iter().map(|cell| (cell.x, cell.y)).collect();
    for _ in 0..generations {
        let mut counts = HashMap::new();
        for (&(x, y), i) in alive.iter().flat_map(|cell| (0..9).map(move |i| (cell, i))) {
            *counts.entry(on_board(board, x + i % 3 - 1, y + i / 3 - 1).unwrap()).or_insert(0) += 1;
        }
        let lives = |(place, count): &(_, u32)| *count == 3 || *count == 4 && alive.contains(place);
        alive = counts.into_iter().filter(lives).map(|(place, _)| place).collect();
    }
    alive.into_iter().map(|(x, y)| Cell { x, y, state: 1 }).collect()
}

#[test]
fn numbers_outgrow_every_machine_word() {
    let mut universe =
        Universe::new(Pattern::classic("glider").unwrap(), &RunOptions::default()).unwrap();
    universe.advance(BigUint::from(1u32) << 1024).unwrap();
    let far: BigInt = BigInt::from(1) << 1022;
    assert_eq!(
        *universe.cells(),
        Pattern::classic("glider").unwrap().cells().clone().translated(far.clone(), far)
    );
    assert_eq!(universe.advance(1u32), Err(RunError::TooManyGenerations));

    let mut gun =
        Universe::new(Pattern::classic("gosper-glider-gun").unwrap(), &RunOptions::default())
            .unwrap();
    let gliders: BigUint = BigUint::from(1u32) << 100;
    gun.advance(&gliders * 30u32).unwrap();
    assert_eq!(gun.cells().population(), gliders * 5u32 + 36u32);
}

#[test]
fn a_small_periodic_circuit_reaches_any_generation() {
    // Rings of 14, 22 and 26 cells, which come round together every 2,002 generations.
    let file =
        "x = 1, y = 1, rule = WireWorld\n.BA4C$C6.C$.6C2$.BA8C$C10.C$.10C2$.BA10C$C12.C$.12C!";
    let pattern = read(file.as_bytes(), &ReadOptions::default()).unwrap().pattern;
    let far: u64 = 1_000_000_000_000;
    for engine in [EngineKind::Auto, EngineKind::Hash, EngineKind::Grid] {
        assert_eq!(
            run(&pattern, &options(engine), &[far]),
            reference(&pattern, (far % 2002) as u32)
        );
    }
}
