//! Counting and editing a universe in place, and running it on a budget.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

fn below(end: i64, random: &mut SplitMix64) -> i64 {
    (random.next_u64() % end as u64) as i64
}

fn scattered(count: i64, reach: i64, states: u16, random: &mut SplitMix64) -> Vec<Cell> {
    let cell = |_| Cell {
        x: below(2 * reach, random) - reach,
        y: below(2 * reach, random) - reach,
        state: below(states.into(), random) as u8,
    };
    (0..count).map(cell).collect()
}

/// The plain way to edit: cell by cell, in a map.
fn edited(pattern: &Pattern, changes: &[Cell]) -> Pattern {
    let cells = pattern.cells().iter().unwrap().chain(changes.iter().copied());
    let by_place: BTreeMap<Point, Cell> = cells.map(|cell| (cell.place(), cell)).collect();
    pattern.with_cells(by_place.into_values().collect())
}

#[test]
fn editing_and_counting_in_place_agree_with_a_new_universe_each_time() {
    let random = &mut SplitMix64::seed_from_u64(1);
    for rule in
        ["Life", "Life:T70,65", "Life:P70,65", "345/2/4:T0,65", "WireWorld", "WireWorld:P70,65"]
    {
        let rule: Rule = rule.parse().unwrap();
        for &engine in EngineKind::ALL {
            let mut options = RunOptions::default();
            options.engine = engine;
            let soup = scattered(3000, 30, rule.states(), random);
            let mut plain = Pattern::new(rule, soup.into_iter().collect()).unwrap();
            let mut universe = Universe::new(plain.clone(), &options).unwrap();
            for round in 0..12 {
                // In turn: cells that are there, cells among them, and cells far out or off the board.
                let mut changes = scattered(9, [1, 25, 90][round % 3], rule.states() + 1, random);
                if round % 3 == 0 {
                    let present = plain.cells().iter().unwrap().step_by(37);
                    changes = present
                        .zip(changes)
                        .map(|(at, to)| Cell { state: to.state, ..at })
                        .collect();
                }
                universe.set(changes.clone()).unwrap();
                plain = edited(&plain, &changes);

                let generations = [0u32, 1, 8, 16, 40][below(5, random) as usize];
                universe.advance(generations).unwrap();
                let mut fresh = Universe::new(plain, &RunOptions::default()).unwrap();
                fresh.advance(generations).unwrap();
                plain = fresh.into_pattern();

                let case = format!("{rule} on {engine} in round {round}");
                assert_eq!(universe.population(), plain.cells().population(), "{case}");
                assert_eq!(universe.tally(), plain.tally(), "{case}");
                for state in 0..6 {
                    assert_eq!(universe.count(state), plain.cells().count(state), "{case}");
                }
                for Cell { x, y, .. } in scattered(200, 60, 1, random).into_iter().chain(changes) {
                    assert_eq!(universe.state(x, y), plain.cells().state(x, y), "{case}");
                }
                assert_eq!(universe.state(BigInt::from(1) << 64, 0), 0, "{case}");
                assert_eq!(universe.pattern(), &plain, "{case}");
            }
        }
    }
}

#[test]
fn an_edit_wakes_what_had_settled() {
    for rule in ["Life", "Life:T64"] {
        for &engine in EngineKind::ALL {
            let mut options = RunOptions::default();
            options.engine = engine;
            let mut block = Pattern::classic("block").unwrap();
            block.set_rule(rule.parse().unwrap()).unwrap();
            let mut universe = Universe::new(block, &options).unwrap();
            universe.advance(10_000u32).unwrap();

            // Half a block dies at once, and must not come back from an engine's other buffer.
            let half = universe.cells().list(4).unwrap().into_iter().take(2);
            universe.set(half.map(|cell| Cell { state: 0, ..cell })).unwrap();
            universe.advance(10_000u32).unwrap();
            assert_eq!(universe.population(), 0u32.into(), "{rule} on {engine}");
        }
    }
}

#[test]
fn a_universe_goes_on_from_an_earlier_generation_or_another_rule() {
    for &engine in EngineKind::ALL {
        let mut options = RunOptions::default();
        options.engine = engine;
        let acorn = Pattern::classic("acorn").unwrap();
        let mut universe = Universe::new(acorn.clone(), &options).unwrap();
        universe.advance(300u32).unwrap();
        let first_time = universe.pattern().clone();
        universe.replace(acorn).unwrap();
        universe.advance(300u32).unwrap();
        assert_eq!(universe.pattern(), &first_time);

        let mut seeds = Pattern::classic("block").unwrap();
        seeds.set_rule("Seeds".parse().unwrap()).unwrap();
        universe.replace(seeds).unwrap();
        universe.advance(1u32).unwrap();
        assert_eq!(universe.population(), 8u32.into());
    }
}

#[test]
fn an_edit_that_does_not_fit_changes_nothing() {
    let mut options = RunOptions::from(Budget::default().with_memory(1 << 16));
    options.engine = EngineKind::Tiles;
    let glider = Pattern::classic("glider").unwrap();
    let mut universe = Universe::new(glider.clone(), &options).unwrap();
    let far_apart = (1..100).map(|x| Cell { x: 200 * x, y: 0, state: 1 });
    assert!(universe.set(far_apart).is_err());
    assert_eq!(universe.cells(), glider.cells());
    universe.advance(4u32).unwrap();
    assert_eq!(*universe.cells(), glider.cells().clone().translated(1, 1));
}

#[test]
fn iterating_gives_each_cell_once() {
    let random = &mut SplitMix64::seed_from_u64(2);
    for reach in [1, 31, 33, 1000, 1 << 59] {
        let all = scattered(300, reach, 256, random);
        let by_place: BTreeMap<Point, Cell> =
            all.iter().map(|&cell| (cell.place(), cell)).collect();
        let expected: Vec<Cell> = by_place.into_values().filter(|cell| cell.state != 0).collect();
        let cells: Cells = all.into_iter().collect();
        let mut found: Vec<Cell> = cells.iter().unwrap().collect();
        found.sort();
        assert_eq!(found, expected);
        assert!(cells.translated(BigInt::from(1) << 70, 0).iter().is_none());
    }
    assert_eq!(Cells::default().iter().unwrap().next(), None);
}

/// A budget that stops itself at its `count`th report, and the shares that it has heard.
fn stopping_at(count: usize) -> (Budget, Arc<Mutex<Vec<f64>>>) {
    let budget = Budget::default();
    let shares = Arc::new(Mutex::new(Vec::new()));
    let stopper = budget.clone();
    let heard = Arc::clone(&shares);
    let listener = move |done: &WorkDone<'_>| {
        let mut heard = heard.lock().unwrap();
        heard.push(done.share.unwrap());
        if heard.len() == count {
            stopper.stop();
        }
    };
    (budget.with_progress(listener), shares)
}

#[test]
fn a_stopped_run_holds_the_generation_that_it_reached() {
    for &engine in EngineKind::ALL {
        let (budget, shares) = stopping_at(6);
        let mut options = RunOptions::from(budget);
        options.engine = engine;
        let gun = Pattern::classic("gosper-glider-gun").unwrap();
        let mut universe = Universe::new(gun.clone(), &options).unwrap();
        assert_eq!(universe.advance(1u64 << 60), Err(RunError::Stopped));
        assert!(shares.lock().unwrap().is_sorted());
        assert_ne!(*universe.generation(), BigUint::ZERO);

        let mut unstopped = Universe::new(gun, &RunOptions::default()).unwrap();
        unstopped.advance(universe.generation().clone()).unwrap();
        assert_eq!(universe.cells(), unstopped.cells());
    }
}

#[test]
fn identifying_obeys_its_budget() {
    let within = |budget: Budget, pattern: &Pattern| {
        let mut options = IdentifyOptions::default();
        options.run = budget.into();
        identify(pattern, &options)
    };
    let acorn = Pattern::classic("acorn").unwrap();
    let mut on_a_torus = Pattern::classic("acorn").unwrap();
    on_a_torus.set_rule("Life:T200".parse().unwrap()).unwrap();
    for (pattern, count) in [(&acorn, 10), (&acorn, 258), (&on_a_torus, 10)] {
        let (budget, shares) = stopping_at(count);
        assert_eq!(within(budget, pattern), Err(RunError::Stopped));
        assert_eq!(shares.lock().unwrap().len(), count);
    }

    // These settle into 2,000 blocks, which the engine has room for and the census has not.
    let corner = |at: i64| {
        [(0, 0), (1, 0), (0, 1)].map(|(x, y)| Cell {
            x: at % 25 * 5 + x,
            y: at / 25 * 5 + y,
            state: 1,
        })
    };
    let blocks = Pattern::new(Rule::life(), (0..2000).flat_map(corner).collect()).unwrap();
    let small = within(Budget::default().with_memory(1 << 20), &blocks);
    assert!(matches!(small, Err(RunError::CensusTooLarge { .. })), "{small:?}");
    assert!(matches!(within(Budget::default(), &blocks), Ok(Identity::Settles { after: 1, .. })));
}

#[test]
fn reading_writing_soups_and_pictures_obey_their_budgets() {
    let stopped = Budget::default();
    stopped.stop();
    let mut reading = ReadOptions::default();
    reading.budget = stopped.clone();
    assert!(matches!(read(&b"3o!"[..], &reading), Err(ReadError::Stopped)));

    assert_eq!(Soup::new(9, 9).pattern_within(&stopped), Err(SoupError::Stopped));

    let soup = Soup::new(1000, 1000).pattern().unwrap();
    let mut saving = SaveOptions::default();
    for (budget, cause) in
        [(stopped.clone(), "stopped"), (Budget::default().with_memory(1 << 10), "1 KiB")]
    {
        saving.budget = budget;
        for output in [Output::Pattern(Format::Rle), Output::Compressed(Format::Macrocell)] {
            let error = output.write(&soup, &saving, Vec::new()).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
    let mut picture = PictureOptions::default();
    for (budget, cause) in
        [(stopped, "stopped"), (Budget::default().with_memory(1 << 19), "512 KiB")]
    {
        picture.budget = budget;
        let error = write_png(&soup, &picture, Vec::new()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_stopped_history_ends_at_the_generation_reached_and_a_stopped_gif_replaces_nothing() {
    let gun = Pattern::classic("gosper-glider-gun").unwrap();
    let (budget, shares) = stopping_at(50);
    let options = RunOptions::from(budget);
    let mut history = History::animated(gun.clone(), &options);
    let mut universe = Universe::new(gun, &options).unwrap();
    assert_eq!(history.follow(&mut universe, &2000u32.into(), None), Err(RunError::Stopped));
    let last = Sample::new(universe.generation().clone(), universe.population());
    assert_eq!(history.samples().last(), Some(&last));
    assert!(shares.lock().unwrap().iter().all(|&share| share < 0.3), "it is of the whole run");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.gif");
    let mut saving = SaveOptions::default();
    saving.history = Some(&history);
    saving.picture.size = 64;
    save(universe.pattern(), &path, &saving).unwrap();
    let whole = std::fs::read(&path).unwrap();
    saving.budget = stopping_at(3).0;
    assert!(save(universe.pattern(), &path, &saving).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), whole);
}

#[test]
fn an_animation_takes_no_samples_from_a_plot_and_long_intervals_are_powers_of_two() {
    let gun = Pattern::classic("gosper-glider-gun").unwrap();
    let options = RunOptions::default();
    let sampled = |mut history: History, generations: u64| {
        let mut universe = Universe::new(gun.clone(), &options).unwrap();
        history.follow(&mut universe, &generations.into(), None).unwrap();
        history.samples().to_vec()
    };
    for (generations, interval) in [(1103u64, 1u64), (5000, 3), (1_000_000_000_000, 1 << 29)] {
        let samples = sampled(History::new(gun.rule()), generations);
        assert_eq!(samples, sampled(History::animated(gun.clone(), &options), generations));
        let expected = (0..generations).step_by(interval as usize).chain([generations]);
        assert!(
            samples.into_iter().map(|sample| sample.generation).eq(expected.map(BigUint::from))
        );
    }
}

#[test]
fn auto_makes_the_same_choices_however_long_its_steps_take() {
    let choices = |threads: usize, busywork: u32| {
        let soup = Soup::new(800, 800).pattern().unwrap();
        let mut options = RunOptions::default();
        options.threads = Some(threads);
        let mut universe = Universe::new(soup, &options).unwrap();
        let mut choices: Vec<(BigUint, EngineKind)> = Vec::new();
        let watch = |progress: &Progress<'_>| {
            std::hint::black_box(Soup::new(busywork, busywork).pattern().unwrap());
            if choices.last().is_none_or(|(_, engine)| *engine != progress.engine) {
                choices.push((progress.generation.clone(), progress.engine));
            }
            std::ops::ControlFlow::Continue(())
        };
        universe.advance_with(20_000u32, watch).unwrap();
        choices
    };
    let quiet = choices(1, 0);
    assert!(quiet.iter().any(|(_, engine)| *engine == EngineKind::Tiles), "{quiet:?}");
    assert_eq!(choices(1, 500), quiet);

    // Threads count a little differently from run to run, which may move a change but makes no other.
    let engines = |busywork| choices(8, busywork).into_iter().map(|(_, engine)| engine);
    assert!(engines(500).eq(engines(0)));
}
