//! Every engine against a plain one that asks the rule about each cell.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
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

#[test]
fn the_grid_is_right_at_awkward_sizes() {
    let random = &mut SplitMix64::seed_from_u64(1);
    let sizes = [
        (1, 1),
        (2, 2),
        (1, 65),
        (63, 2),
        (64, 64),
        (65, 63),
        (257, 9),
        (5, 700),
        (449, 3),
        (1000, 4),
    ];
    for (width, height) in sizes {
        for rule in ["B3/S23", "B036/S125", "WireWorld", "WireWorldV"] {
            for edges in ["T", "P"] {
                let pattern =
                    soup(&format!("{rule}:{edges}{width},{height}"), width, height, random);
                assert_engines_agree(&pattern, &[EngineKind::Grid], &[1, 34]);
            }
        }
    }
}

#[test]
fn every_rule_family_is_right_on_every_board() {
    let random = &mut SplitMix64::seed_from_u64(2);
    let rules = [
        "B3/S23",
        "B36/S238",
        "B2-a/S12",
        "B2/S34H",
        "B13/S012V",
        "345/2/4",
        "12/34/3H",
        "23/3/256",
        "WireWorld",
    ];
    for rule in rules {
        for board in ["", ":T19,23", ":P21,17", ":T0,17", ":P18,0", ":T20+7,17", ":T17,18-5"] {
            assert_engines_agree(
                &soup(&format!("{rule}{board}"), 17, 17, random),
                &ENGINES,
                &[3, 20, 1],
            );
        }
    }
}

#[test]
fn random_rules_are_right_on_tiny_boards_b0_included() {
    let random = &mut SplitMix64::seed_from_u64(3);
    for round in 0..40 {
        let mut half = || {
            (0..=8)
                .filter(|_| random.next_u32() % 2 == 0)
                .map(|n| {
                    format!("{n}{}", ["", "c", "-e"][if n % 8 == 0 { 0 } else { (n + round) % 3 }])
                })
                .collect::<String>()
        };
        let rule = format!("B{}/S{}", half(), half());
        let (width, height) = (1 + random.next_u32() % 9, 1 + random.next_u32() % 9);
        let board = [
            format!("T{width},{height}"),
            format!("P{width},{height}"),
            format!("T{width}-11,{height}"),
            format!("T{width},{height}+3"),
        ];
        assert_engines_agree(
            &soup(&format!("{rule}:{}", board[round % 4]), width, height, random),
            &ENGINES,
            &[9],
        );
    }
}

#[test]
fn a_soup_that_settles_is_right_in_uneven_strides() {
    let random = &mut SplitMix64::seed_from_u64(4);
    let strides: Vec<u64> = (0..12).map(|_| random.next_u64() % 130).collect();
    assert_engines_agree(&soup("B3/S23", 50, 70, random), &ENGINES, &strides);
}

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

#[test]
fn b0_is_refused_where_no_background_can_stand_for_it() {
    for rule in ["8/0/3", "8/0/3:T0,8", "B0/S2History"] {
        let pattern = Pattern::new(rule.parse().unwrap(), Cells::default()).unwrap();
        assert!(matches!(
            Universe::new(pattern, &RunOptions::default()),
            Err(RunError::UnboundedB0(_))
        ));
    }
}

#[test]
fn every_engine_draws_what_is_there() {
    let pattern = soup("345/2/4", 100, 80, &mut SplitMix64::seed_from_u64(11));
    for engine in ENGINES {
        let mut universe = Universe::new(pattern.clone(), &options(engine)).unwrap();
        for zoom in [0, 1, 3, 5, 6, 70] {
            universe.advance(5u32).unwrap();
            let mut viewport = Viewport::new(-77, -13, 150, 40);
            viewport.zoom = zoom;
            let quick = universe.draw(&viewport);
            let exact = universe.cells().draw(&viewport);
            let mut expected = vec![(u8::MAX, 0u32); 150 * 40];
            for cell in universe.cells().list(usize::MAX).unwrap() {
                let [x, y] = [cell.x + 77, cell.y + 13].map(|at| i128::from(at) >> zoom);
                if (0..150).contains(&x) && (0..40).contains(&y) {
                    let pixel = &mut expected[(y * 150 + x) as usize];
                    *pixel = (pixel.0.min(cell.state), pixel.1 + 1);
                }
            }
            for (pixel, (state, count)) in exact.pixels.iter().zip(expected) {
                let cover = (f64::from(count) * 255.0 / 4f64.powi(zoom as i32))
                    .round()
                    .max(count.min(1).into());
                assert_eq!(
                    (pixel.state, pixel.cover),
                    (if count == 0 { 0 } else { state }, cover as u8)
                );
            }
            if zoom == 0 {
                assert_eq!(quick, exact, "{engine}");
            }
            for at in
                (151..exact.pixels.len()).filter(|&at| at % 150 > 0 && exact.pixels[at].state != 0)
            {
                assert!(
                    [0, 1, 150, 151].iter().any(|back| quick.pixels[at - back].state != 0),
                    "{engine} at zoom {zoom}"
                );
            }
        }
    }
}

#[test]
fn the_small_board_agrees_with_the_engines() {
    let mut board = Board::new(7, [(0, 0), (1, 0), (6, 0), (0, 6), (1, 1), (3, 3)]).unwrap();
    let start = Pattern::from(&board);
    (0..9).for_each(|_| board = board.next_generation());
    assert_eq!(*Pattern::from(&board).cells(), run(&start, &RunOptions::default(), &[9]));
    assert!(Board::new(3, [(3, 0)]).is_err());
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

/// A rule of so many `states` whose table is random, and leaves empty space alone unless `fills`.
fn random_table(name: &str, states: u32, ring: &str, fills: bool, random: &mut SplitMix64) -> Rule {
    let neighbours = [("vonNeumann", 4), ("Moore", 8), ("hexagonal", 6), ("oneDimensional", 2)];
    let neighbours = neighbours.iter().find(|(known, _)| *known == ring).unwrap().1;
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    let mut text = format!("@TABLE\nn_states:{states}\nneighborhood:{ring}\nsymmetries:none\n");
    (0..=neighbours).for_each(|input| text += &format!("var v{input}={{{}}}\n", all.join(",")));
    text += &format!("{}{}\n", "0,".repeat(neighbours + 1), u8::from(fills));
    for _ in 0..100 {
        for input in 0..=neighbours {
            text += &match random.next_u32() % 4 {
                0 => format!("{},", random.next_u32() % states.min(3)),
                _ => format!("v{input},"),
            };
        }
        text +=
            &format!("{}\n", [0, 1, random.next_u32() % states][random.next_u32() as usize % 3]);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(format!("{name}.rule")), text).unwrap();
    RuleFolders::new([folder.path()]).rule(name).unwrap()
}

#[test]
fn random_tables_are_right_on_every_board() {
    let random = &mut SplitMix64::seed_from_u64(21);
    for (states, ring) in
        [(2, "Moore"), (5, "vonNeumann"), (256, "Moore"), (9, "hexagonal"), (3, "oneDimensional")]
    {
        let rule = random_table("Random", states, ring, false, random);
        for board in ["T0", "T13,10", "T12+5,9", "P11,14", "T0,9", "P10,0", "T1,1"] {
            let (width, height) = if board == "T1,1" { (1, 1) } else { (9, 8) };
            let pattern = soup(&format!("{rule}:{board}"), width, height, random);
            let is_finite = pattern.rule().topology().bounds().is_some();
            let engines = [EngineKind::Auto, EngineKind::Hash, EngineKind::Grid];
            let expected = reference(&pattern, 37);
            for &engine in &engines[..2 + usize::from(is_finite)] {
                assert_eq!(
                    run(&pattern, &options(engine), &[1, 2, 21, 13]),
                    expected,
                    "{ring} on {board}, {engine}"
                );
            }
        }
    }
}

#[test]
fn a_table_in_which_empty_space_comes_alive_needs_the_grid() {
    let random = &mut SplitMix64::seed_from_u64(22);
    let rule = random_table("Filling", 4, "Moore", true, random);
    for board in ["T7,6", "P6,7"] {
        let pattern = soup(&format!("{rule}:{board}"), 3, 3, random);
        assert_eq!(run(&pattern, &options(EngineKind::Auto), &[9]), reference(&pattern, 9));
        for engine in [EngineKind::Hash, EngineKind::Tiles] {
            let refusal = Universe::new(pattern.clone(), &options(engine)).unwrap_err();
            assert!(matches!(refusal, RunError::Unsuited { suited: EngineKind::Grid, .. }));
        }
    }
    let on_plane = Universe::new(soup("Filling", 3, 3, random), &RunOptions::default());
    assert!(matches!(on_plane, Err(RunError::UnboundedB0(_))));
}

#[test]
fn life_as_a_table_is_life_under_any_cap_and_over_any_span() {
    let table = "@RULE TabledLife\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n";
    let any: String = ('a'..='i').map(|name| format!("var {name}={{0,1}}\n")).collect();
    let lines = "a,1,1,1,0,0,0,0,0,1\n1,1,1,0,0,0,0,0,0,1\na,b,c,d,e,f,g,h,i,0";
    let file = format!("x = 1, y = 1, rule = TabledLife\no!\n{table}{any}{lines}");
    let rule = *read(file.as_bytes(), &ReadOptions::default()).unwrap().pattern.rule();
    let chaos = soup("Life", 64, 64, &mut SplitMix64::seed_from_u64(23));
    let gun = Pattern::classic("gosper-glider-gun").unwrap();
    for (life, generations, memory) in
        [(&chaos, 1000, 1_400_000), (&chaos, 1000, 64 << 20), (&gun, 1 << 40, 64 << 20)]
    {
        let mut capped = RunOptions::default();
        capped.memory = Some(memory);
        let tabled = Pattern::new(rule, life.cells().clone()).unwrap();
        assert_eq!(
            run(&tabled, &capped, &[generations]),
            run(life, &RunOptions::default(), &[generations])
        );
    }

    // With no room for a step, the generation reached stays.
    let mut capped = RunOptions::default();
    capped.memory = Some(1_205_000);
    let mut universe =
        Universe::new(Pattern::new(rule, chaos.cells().clone()).unwrap(), &capped).unwrap();
    assert!(matches!(universe.advance(1000u32), Err(RunError::OutOfMemory { .. })));
    let reached = u64::try_from(universe.generation()).unwrap();
    assert_eq!(*universe.cells(), run(&chaos, &RunOptions::default(), &[reached]));
}

#[test]
fn twisted_edges_lead_where_gollys_do() {
    // The board's cells are lettered in reading order, and shown with the ring round them.
    for (board, ring) in [
        ("K4*,3", "ilkjil dabcda hefghe lijkli adcbad"),
        ("K4,3*", "dijkla labcdi hefghe dijkla labcdi"),
        ("K4*+1,3", "lkjilk dabcda hefghe lijkli dcbadc"),
        ("C4,3", "alkjid labcdi hefghe dijkla idcbal"),
        ("S3", "aadgc aabcg bdefh cghii gcfii"),
    ] {
        let board: Topology = board.parse().unwrap();
        let (width, height) =
            (i64::from(board.width().unwrap()), i64::from(board.height().unwrap()));
        let corner = Point::new(-(width / 2), -(height / 2));
        let letter = |x, y| {
            let cell = board.locate(corner + Point::new(x, y)).unwrap() - corner;
            char::from(b'a' + (cell.y * width + cell.x) as u8)
        };
        let rows: Vec<String> =
            (-1..=height).map(|y| (-1..=width).map(|x| letter(x, y)).collect()).collect();
        assert_eq!(rows.join(" "), ring, "{board}");
    }
}

#[test]
fn twisted_boards_are_right_in_every_family() {
    let random = &mut SplitMix64::seed_from_u64(24);
    let table = random_table("Twisted", 5, "Moore", false, random).to_string();
    for rule in ["Life", "B03/S23", "345/2/4", "WireWorld", "W30", &table] {
        for board in ["K9*,8", "K10*+1,9", "K9,8*+1", "C9,8", "S9"] {
            let pattern = soup(&format!("{rule}:{board}"), 9, 8, random);
            assert_eq!(
                run(&pattern, &options(EngineKind::Auto), &[1, 20]),
                reference(&pattern, 21),
                "{rule}:{board}"
            );
        }
    }
}

#[test]
fn rules_that_are_not_isotropic_are_right_on_every_engine() {
    let random = &mut SplitMix64::seed_from_u64(25);
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut map = |length: usize, states: &str| {
        let rest: String =
            (1..length).map(|_| char::from(digits[random.next_u32() as usize % 64])).collect();
        format!("MAPH{rest}{states}")
    };
    for rule in ["W110".into(), map(86, ""), map(22, ""), map(6, ""), map(86, "/5")] {
        for board in ["T0", "T13,10"] {
            let pattern = soup(&format!("{rule}:{board}"), 9, 8, random);
            assert_eq!(pattern.rule().to_string().parse(), Ok(*pattern.rule()));
            assert_engines_agree(&pattern, EngineKind::ALL, &[1, 17]);
        }
    }
}

#[test]
fn auto_hashes_a_table_on_a_torus_whose_parts_repeat() {
    // Seven cells far apart, each of which goes round some states of its own.
    let table = "@RULE Clocks\n@TABLE\nn_states:59\nneighborhood:oneDimensional\nsymmetries:none\n";
    let mut lines = String::new();
    let mut firsts = Vec::new();
    let mut first = 1;
    for period in [2, 3, 5, 7, 11, 13, 17] {
        for phase in 0..period {
            lines += &format!("{},0,0,{}\n", first + phase, first + (phase + 1) % period);
        }
        firsts.push(first);
        first += period;
    }
    let file = format!("x = 1, y = 1, rule = Clocks:T512,512\nA!\n{table}{lines}");
    let rule = *read(file.as_bytes(), &ReadOptions::default()).unwrap().pattern.rule();
    let clocks = (0..).zip(firsts).map(|(n, state)| Cell { x: 64 * n - 200, y: 0, state });
    let pattern = Pattern::new(rule, Cells::from_iter(clocks)).unwrap();

    let mut universe = Universe::new(pattern.clone(), &RunOptions::default()).unwrap();
    universe.advance(300u32).unwrap();
    assert_eq!(universe.engine(), EngineKind::Hash);
    assert_eq!(*universe.cells(), run(&pattern, &options(EngineKind::Grid), &[300]));
}
