//! Runs on many threads, under a memory cap, and interrupted.

use std::ops::ControlFlow;

use plansza_automata::*;
use rand_core::SeedableRng;
use rand_xoshiro::SplitMix64;

use super::{ENGINES, options, reference, run, soup};

#[test]
fn every_thread_count_gives_the_same_cells() {
    let random = &mut SplitMix64::seed_from_u64(5);
    for rule in ["B3/S23:T1001,777", "B3/S23", "WireWorld:T1001,777"] {
        let pattern = soup(rule, 1001, 777, random);
        let expected = run(&pattern, &options(EngineKind::Hash), &[70]);
        for threads in [1, 2, 3, 8] {
            for engine in [EngineKind::Grid, EngineKind::Tiles] {
                let mut options = options(engine);
                options.threads = Some(threads);
                assert_eq!(
                    run(&pattern, &options, &[70]),
                    expected,
                    "{rule} on {engine} x {threads}"
                );
            }
        }
    }
}

#[test]
fn hashing_is_right_under_a_cap_that_forces_collection() {
    let pattern = soup("B3/S23", 150, 150, &mut SplitMix64::seed_from_u64(6));
    let expected = run(&pattern, &options(EngineKind::Tiles), &[3000]);
    for kibibytes in [64, 100, 400] {
        let mut options = options(EngineKind::Hash);
        options.memory = Some(kibibytes << 10);
        assert_eq!(run(&pattern, &options, &[3000]), expected);
    }
}

#[test]
fn hashing_is_right_on_many_threads_with_and_without_collections() {
    let random = &mut SplitMix64::seed_from_u64(13);
    for (rule, side, generations) in
        [("B3/S23", 400, 1500), ("B2-a/S12", 200, 600), ("345/2/4", 40, 300)]
    {
        let pattern = soup(rule, side, side, random);
        let expected = run(&pattern, &options(EngineKind::Tiles), &[generations]);
        for (threads, mebibytes) in [(2, 2), (3, 500), (16, 4), (16, 500), (64, 16)] {
            let mut options = options(EngineKind::Hash);
            options.threads = Some(threads);
            options.memory = Some(mebibytes << 20);
            let cells = run(&pattern, &options, &[generations]);
            assert!(cells == expected, "{rule} on {threads} threads in {mebibytes} MiB");
        }
    }
}

#[test]
fn running_out_of_memory_keeps_the_generation_reached() {
    let pattern = soup("B2/S", 20, 20, &mut SplitMix64::seed_from_u64(7));
    for engine in ENGINES {
        let mut capped = options(engine);
        capped.memory = Some(100 << 10);
        let mut universe = Universe::new(pattern.clone(), &capped).unwrap();
        assert!(universe.advance(1_000_000u32).is_err(), "{engine}");
        let reached = u64::try_from(universe.generation()).unwrap();
        assert!(reached > 0);
        assert_eq!(
            *universe.cells(),
            run(&pattern, &options(EngineKind::Grid), &[reached]),
            "{engine}"
        );
    }
}

#[test]
fn an_interrupted_run_goes_on_as_if_nothing_had_happened() {
    let pattern = soup("B3/S23", 200, 200, &mut SplitMix64::seed_from_u64(9));
    let expected = run(&pattern, &options(EngineKind::Tiles), &[2000]);
    for engine in ENGINES {
        let mut universe = Universe::new(pattern.clone(), &options(engine)).unwrap();
        let mut stops = 0;
        while *universe.generation() < 2000u32.into() {
            let mut calls = 0..1;
            let watch = |_: &Progress<'_>| {
                calls.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            };
            universe.advance_with(2000u32 - universe.generation(), watch).unwrap();
            stops += 1;
        }
        assert!(stops > 1, "{engine}");
        assert_eq!(*universe.cells(), expected, "{engine}");
    }
}

#[test]
fn hashing_can_be_interrupted_while_its_tables_grow_or_are_collected() {
    let pattern = soup("B3/S23", 600, 600, &mut SplitMix64::seed_from_u64(12));
    let mut capped = options(EngineKind::Hash);
    (capped.memory, capped.live) = (Some(24 << 20), true);
    let mut universe = Universe::new(pattern.clone(), &capped).unwrap();
    while *universe.generation() < 3000u32.into() {
        let mut calls = [ControlFlow::Continue(()), ControlFlow::Break(())].into_iter();
        let left = 3000u32 - universe.generation();
        universe.advance_with(left, |_| calls.next().unwrap()).unwrap();
    }
    assert_eq!(*universe.cells(), run(&pattern, &options(EngineKind::Tiles), &[3000]));
}

#[test]
fn parts_far_apart_cost_no_memory_for_the_space_between() {
    let wire =
        |x: i64| (0..4).map(move |i| Cell { x: x + i, y: -x, state: if i == 0 { 1 } else { 3 } });
    let pattern =
        Pattern::new("WireWorld".parse().unwrap(), wire(0).chain(wire(1 << 50)).collect()).unwrap();
    for engine in ENGINES {
        let mut options = options(engine);
        options.memory = Some(1 << 20);
        assert_eq!(run(&pattern, &options, &[2]), reference(&pattern, 2));
    }
}

/// Rings of many lengths, so that every square repeats and the whole does not.
fn rings() -> Pattern {
    let mut cells = Vec::new();
    for (ring, length) in (0..60).zip((20..).step_by(3)) {
        let (top, bottom) = (ring * 4 - 100, ring * 4 - 98);
        let sides = (1..length).flat_map(|x| [(x, top), (x, bottom)]);
        let places = sides.chain([(0, top + 1), (length, top + 1)]);
        cells.extend(places.map(|(x, y)| Cell {
            x,
            y,
            state: if y == top && x < 3 { 3 - x as u8 } else { 3 },
        }));
    }
    Pattern::new("WireWorld".parse().unwrap(), cells.into_iter().collect()).unwrap()
}

#[test]
fn a_circuit_that_never_repeats_is_hashed_rightly_under_any_cap() {
    let expected = run(&rings(), &options(EngineKind::Grid), &[100_003]);
    for memory in [None, Some(3 << 20), Some(300 << 10)] {
        let mut options = options(EngineKind::Hash);
        options.memory = memory;
        assert_eq!(run(&rings(), &options, &[60_001, 40_002]), expected);
    }
}
