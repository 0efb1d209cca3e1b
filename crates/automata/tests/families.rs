//! Marks, B0 on the plane, Larger than Life and von Neumann's rules: what they mean, and every
//! engine against the plain definition.

use plansza_automata::*;
use rand_core::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

fn open(text: &str) -> Pattern {
    read(text.as_bytes(), &ReadOptions::default()).unwrap().pattern
}

fn text_of(pattern: &Pattern, format: Format) -> String {
    let mut bytes = Vec::new();
    write(pattern, format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern.clone(), &RunOptions::default()).unwrap();
    universe.advance(generations).unwrap();
    universe.into_pattern()
}

/// Half of the cells are 0 or 1, and the rest in any state.
fn soup(rule: &str, width: i64, height: i64, random: &mut SplitMix64) -> Pattern {
    let rule: Rule = rule.parse().unwrap_or_else(|error| panic!("{rule}: {error}"));
    let cell = |at: i64| {
        let states = [2, u32::from(rule.states())][random.next_u32() as usize % 2];
        let state = (random.next_u32() % states) as u8;
        Cell { x: at % width - width / 2, y: at / width - height / 2, state }
    };
    Pattern::new(rule, (0..width * height).map(cell).collect()).unwrap()
}

/// Asks the rule about each real cell as far out as anything can `reach`, and keeps those that
/// differ from the background. That is alive at first if empty space comes alive for good.
fn reference(pattern: &Pattern, reach: i64, generations: u64) -> Cells {
    let (rule, topology) = (pattern.rule(), pattern.rule().topology());
    let next_background = |state: u8| rule.next_state(|_, _| state);
    let is_finite = topology.bounds().is_some();
    let mut background = u8::from(!is_finite && next_background(0) == 1 && next_background(1) == 1);
    let mut cells = pattern.cells().list(usize::MAX).unwrap();
    for _ in 0..generations {
        let span = |side: Option<u32>, along: fn(&Cell) -> i64| match side.map(i64::from) {
            Some(side) => -(side / 2)..side - side / 2,
            None => {
                let places = || cells.iter().map(along).chain([0]);
                places().min().unwrap() - reach..places().max().unwrap() + reach + 1
            }
        };
        let columns = span(topology.width(), |cell| cell.x);
        let rows = span(topology.height(), |cell| cell.y);
        let width = columns.end - columns.start;
        let index = |place: Point| {
            let is_inside = columns.contains(&place.x) && rows.contains(&place.y);
            is_inside.then(|| ((place.y - rows.start) * width + place.x - columns.start) as usize)
        };
        let mut states = vec![0; (width * (rows.end - rows.start)) as usize];
        cells.iter().for_each(|cell| states[index(cell.place()).unwrap()] = cell.state);
        let real =
            |place| topology.locate(place).and_then(index).map_or(0, |at| states[at]) ^ background;
        let coming = if is_finite { 0 } else { next_background(background) };
        let next = |place: Point| {
            let state = rule.next_state_at(place, |dx, dy| real(place + Point::new(dx, dy)));
            Cell::at(place, state ^ coming)
        };
        let places = rows.clone().flat_map(|y| columns.clone().map(move |x| Point::new(x, y)));
        cells = places.map(next).filter(|cell| cell.state != 0).collect();
        background = coming;
    }
    cells.into_iter().collect()
}

fn assert_right(pattern: &Pattern, reach: i64, engines: &[EngineKind], strides: &[u64]) {
    let expected = reference(pattern, reach, strides.iter().sum());
    for &engine in engines {
        for (simd, threads) in Simd::available().into_iter().zip([3, 1, 2]) {
            let mut options = RunOptions::default();
            (options.engine, options.simd, options.threads) = (engine, simd, Some(threads));
            let mut universe = Universe::new(pattern.clone(), &options).unwrap();
            strides.iter().for_each(|&stride| universe.advance(stride).unwrap());
            assert_eq!(*universe.cells(), expected, "{} on {engine} with {simd}", pattern.rule());
            assert_eq!(universe.population(), universe.pattern().population());
        }
    }
}

#[test]
fn a_wall_kills_its_neighbours_and_marks_survive_a_save() {
    let pattern = open("x = 3, y = 2, rule = LifeHistory\n3A$.F!");
    let later = after(&pattern, 2);
    assert_eq!((later.population(), later.bounds()), (0u32.into(), None));
    assert_eq!(later.cells().count(6), 1u32.into());
    for format in [Format::Rle, Format::Macrocell] {
        let again = open(&text_of(&later, format));
        assert_eq!((again.rule(), again.cells()), (later.rule(), later.cells()));
    }
}

#[test]
fn only_live_cells_are_counted_among_marks() {
    let block = after(&open("x = 4, y = 2, rule = LifeSuper\n2M.N$2U.B!"), 5);
    let summary = Summary::new(&block, EngineKind::Auto, Default::default());
    assert_eq!(
        (summary.population, summary.bounds),
        (4u32.into(), Some(Bounds::new(0, 0, 2u32, 2u32)))
    );

    let glider = open("x = 3, y = 3, rule = LifeHistory\nBAB$2DC$AEA!");
    assert_eq!(after(&glider, 400).tally(), 5u32.into());
    let identity = identify(&glider, &IdentifyOptions::default()).unwrap();
    assert!(matches!(identity, Identity::Periodic(Object { name: Some("glider"), .. })));
}

#[test]
fn marks_give_way_to_a_rule_or_a_format_without_them() {
    let text = "x = 5, y = 3, rule = LifeSuper\nBM.JH$2DG$AEY!".replace('Y', "pA");
    let under = |rule: &str| {
        let mut options = ReadOptions::default();
        options.rule = Some(rule.parse().unwrap());
        let given = read(text.as_bytes(), &options).unwrap().pattern;
        let mut changed = open(&text);
        changed.set_rule(rule.parse().unwrap()).unwrap();
        assert_eq!(given.cells(), changed.cells());
        given.cells().clone()
    };
    assert_eq!(under("Life"), *open("bo$2bo$3o!").cells());
    assert_eq!(
        under("LifeHistory"),
        *open("x = 5, y = 3, rule = LifeHistory\nBA.BD$2DC$AEA!").cells()
    );

    let marked = open(&text);
    assert_eq!(open(&text_of(&marked, Format::Plaintext)).cells(), &under("Life"));
    assert_eq!(Format::Plaintext.losses(&marked), [Loss::Marks]);
}

#[test]
fn history_is_right_on_every_engine_and_board() {
    let random = &mut SplitMix64::seed_from_u64(1);
    for base in ["Life", "B2-a/S12", "B2/S34H", "B13/S012V"] {
        for board in ["", ":T19,23", ":P21,17", ":T0,17"] {
            let pattern = soup(&format!("{base}History{board}"), 17, 17, random);
            assert_right(&pattern, 1, EngineKind::ALL, &[3, 17]);
        }
    }
}

#[test]
fn rules_that_look_at_every_state_are_right_on_every_board() {
    let random = &mut SplitMix64::seed_from_u64(2);
    for rule in ["LifeSuper", "B2/S34HSuper", "LifeInvestigator", "JvN29", "Nobili32", "Hutton32"] {
        for board in ["", ":T19,23", ":P21,17"] {
            let pattern = soup(&format!("{rule}{board}"), 17, 17, random);
            assert_right(&pattern, 1, &[EngineKind::Auto, EngineKind::Hash], &[3, 9]);
        }
    }
}

#[test]
fn a_train_of_pulses_builds_what_von_neumann_said() {
    // The last of a wire that points east is the first to arrive. `M` is a pulse and `I` a gap.
    for (train, built) in [("IIIIM", 9), ("MIIIM", 10), ("MIIM", 11), ("MMIM", 17), ("MMMM", 25)] {
        let wire = open(&format!("x = 5, y = 1, rule = JvN29\n{train}!"));
        assert_eq!(
            after(&wire, train.len() as u64).cells().state(train.len(), 0),
            built,
            "{train}"
        );
    }
}

#[test]
fn b0_without_edges_stores_what_differs_from_the_background() {
    let random = &mut SplitMix64::seed_from_u64(3);
    for rule in ["B013568/S01", "B0123478/S01234678", "B0124-k/S1c25", "B01/S4V", "B02o/S2mH"] {
        for board in ["", ":T0,9", ":P9,0"] {
            let pattern = soup(&format!("{rule}{board}"), 9, 9, random);
            assert_right(&pattern, 1, EngineKind::ALL, &[1, 20, 3, 18, 1]);
        }
    }
}

#[test]
fn a_flashing_background_keeps_its_phase_through_a_file_and_a_step_back() {
    let start = soup("B013568/S01", 9, 9, &mut SplitMix64::seed_from_u64(4));
    let odd = open(&text_of(&after(&start, 3), Format::Rle));
    assert_eq!(after(&odd, 4).cells(), after(&start, 7).cells());

    let mut universe = Universe::new(start.clone(), &RunOptions::default()).unwrap();
    universe.replace(odd).unwrap();
    universe.advance(4u32).unwrap();
    assert_eq!(universe.cells(), after(&start, 7).cells());
}

#[test]
fn b0_on_a_finite_board_warns_just_where_golly_differs() {
    for (rule, generation, differs) in [
        ("B0/S8:T8", 0, true),
        ("B0/S2:T8", 0, false),
        ("B0/S2:T8", 1, true),
        ("B0/S2:P8", 0, true),
        ("B0/S8", 1, false),
    ] {
        let text = format!("#CXRLE Pos=0,0 Gen={generation}\nx = 1, y = 1, rule = {rule}\no!");
        let loaded = read(text.as_bytes(), &ReadOptions::default()).unwrap();
        assert_eq!(loaded.warnings == [ReadWarning::InvertedInGolly], differs, "{text}");
        assert_eq!(Output::Pattern(Format::Rle).losses(&loaded.pattern).is_some(), differs);
    }
}

#[test]
fn larger_than_life_at_range_one_is_life() {
    let life = soup("Life", 30, 30, &mut SplitMix64::seed_from_u64(5));
    for rule in ["R1,C0,M0,S2..3,B3..3,NM", "1,3,3,3,4", "R1,C2,S2,3,B3", "R1,C2,S2-3,B3,N@FF"] {
        let larger = Pattern::new(rule.parse().unwrap(), life.cells().clone()).unwrap();
        assert_eq!(after(&larger, 300).cells(), after(&life, 300).cells(), "{rule}");
    }
}

#[test]
fn larger_than_life_is_right_in_every_neighbourhood_and_on_every_board() {
    let random = &mut SplitMix64::seed_from_u64(6);
    let listed =
        ["@891891", "@F81C93L", "W1A3401325123401323123401F", "W1234013231234013231234013,102L"];
    let letters = "MNC2BD+X*#HA3LG".chars().map(String::from);
    let boards = ["", ":T14,11", ":P13,12", ":T0,12", ":T12+5,11", ":T1,3"];
    for (number, shape) in letters.chain(listed.map(String::from)).enumerate() {
        for (turn, board) in boards.into_iter().enumerate() {
            let states = if shape.contains(',') { 3 } else { [2, 2, 5][(number + turn) % 3] };
            let birth = if states == 2 && turn % 2 == 0 { "0,3-4" } else { "2,4-5" };
            let rule = format!("R2,C{states},S1-3,6,B{birth},N{shape}{board}");
            let size = if board == ":T1,3" { 1 } else { 11 };
            let pattern = soup(&rule, size, size.max(3), random);
            if !(shape.contains(',') && pattern.rule().next_state(|_, _| 0) != 0) {
                assert_right(&pattern, 4, &[EngineKind::Tiles], &[1, 4]);
            }
        }
    }
}

#[test]
fn larger_than_life_is_right_across_tiles_and_with_counts_over_16_bits() {
    let random = &mut SplitMix64::seed_from_u64(7);
    let bosco = "R5,C0,M1,S34..58,B34..45,NM";
    assert_right(&soup(bosco, 600, 20, random), 5, &[EngineKind::Auto], &[6]);
    assert_right(&soup(&format!("{bosco}:T20,530"), 20, 530, random), 5, &[EngineKind::Auto], &[6]);
    let wide = soup("R16,C0,S0-41000,B41000-70000,NG:T40,40", 40, 40, random);
    assert_right(&wide, 16, &[EngineKind::Auto], &[2]);
}

#[test]
fn larger_than_life_says_what_it_cannot_do() {
    let start = |rule: &str, engine, memory| {
        let mut options = RunOptions::default();
        (options.engine, options.memory) = (engine, Some(memory));
        Universe::new(open(&format!("x = 1, y = 1, rule = {rule}\no!")), &options)
    };
    let refusal = start("R2,C0,S1,B1", EngineKind::Hash, 1 << 30).unwrap_err();
    assert!(matches!(refusal, RunError::Unsuited { suited: EngineKind::Tiles, .. }));
    assert_eq!(
        start("R2,C0,S1,B1:K9,9", EngineKind::Auto, 1 << 30).unwrap_err(),
        RunError::TwistedBoard
    );

    // A run that outgrows the cap keeps the generation that it reached.
    let mut universe = start("R50,C0,S0-10200,B1-10200", EngineKind::Auto, 16 << 20).unwrap();
    assert!(matches!(universe.advance(1000u32), Err(RunError::OutOfMemory { .. })));
    let side = universe.generation() * 100u32 + 1u32;
    assert_eq!(universe.population(), &side * &side);
}

#[test]
fn hexagonal_letters_name_the_shapes_and_are_saved_so_that_golly_reads_them() {
    let born = |rule: &str, parents: &[(i64, i64)]| {
        rule.parse::<Rule>().unwrap().next(0, |dx, dy| parents.contains(&(dx, dy))) == 1
    };
    let [north, east, south_east, south, west] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0)];
    for (count, shapes) in [
        (2, [vec![north, east], vec![north, south_east], vec![north, south]]),
        (
            3,
            [
                vec![north, east, south_east],
                vec![north, east, south],
                vec![north, south_east, west],
            ],
        ),
        (
            4,
            [
                vec![north, east, south_east, south],
                vec![north, east, south_east, west],
                vec![north, east, south, west],
            ],
        ),
    ] {
        for (letter, rule) in ['o', 'm', 'p'].into_iter().enumerate() {
            let rule = format!("B{count}{rule}/SH");
            let outcomes = shapes.each_ref().map(|parents| born(&rule, parents));
            assert_eq!(outcomes, [0, 1, 2].map(|shape| shape == letter), "{rule}");
        }
    }
    let pattern = open("x = 2, y = 1, rule = B2o/S2m34H\n2o!");
    let saved = text_of(&pattern, Format::Rle);
    assert!(saved.contains("rule = MAP"), "{saved}");
    assert_eq!(open(&saved).rule(), pattern.rule());
}

#[test]
fn a_padded_map_may_have_a_board_after_it() {
    let pattern = open("x = 1, y = 1, rule = MAPAP8A/w==:T9,7\no!");
    assert_eq!(pattern.rule().to_string(), "MAPAP8A/w:T9,7");
}
