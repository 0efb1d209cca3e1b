//! The engine against the counts and values in `data/`. The ignored tests check every row:
//!
//! ```text
//! cargo test --release -p plansza-kalah --test known_values -- --ignored --test-threads 1
//! ```

use plansza_kalah::{
    Budget, Capture, Engine, EngineOptions, Game, Limits, Position, Rules, Scope, perft,
};

/// How the engine is set up.
#[derive(Clone, Copy, Debug)]
struct EngineSetup {
    threads: usize,
    tables: bool,
}

const ONE_THREAD: EngineSetup = EngineSetup { threads: 1, tables: true };
const TWO_THREADS: EngineSetup = EngineSetup { threads: 2, tables: true };
const WITHOUT_TABLES: [EngineSetup; 2] =
    [EngineSetup { threads: 1, tables: false }, EngineSetup { threads: 2, tables: false }];

fn rows(file: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    file.lines()
        .filter(|line| !line.starts_with('#'))
        .skip(1)
        .map(|line| line.split('\t').collect())
}

/// The game of a row that begins with its capture rule, pits and seeds.
fn start(row: &[&str]) -> Game {
    let start = Position::start(row[1].parse().unwrap(), row[2].parse().unwrap()).unwrap();
    Game::new(start, Rules::default().with_capture(row[0].parse().unwrap()))
}

/// Every game with a known value for the player to move, and that value.
fn known_values() -> Vec<(Game, i32)> {
    let starts = rows(include_str!("data/start-values.tsv"));
    let mut known: Vec<_> = starts.map(|row| (start(&row), row[3].parse().unwrap())).collect();
    for (column, &capture) in (2..).zip(Capture::ALL) {
        for row in rows(include_str!("data/positions.tsv")) {
            let game = Game::new(row[0].parse().unwrap(), Rules::default().with_capture(capture));
            known.push((game, row[column].parse().unwrap()));
        }
    }
    for row in rows(include_str!("data/openings.tsv")).filter(|row| matches!(row[2], "3" | "4")) {
        let mut game = start(&row);
        for pit in row[3].split('-') {
            game.play(pit.parse().unwrap()).unwrap();
        }
        known.push((game, -row[4].parse::<i32>().unwrap()));
    }
    known
}

fn check_values(setups: &[EngineSetup], wanted: impl Fn(&Position) -> bool) {
    let mut known = known_values();
    known.retain(|(game, _)| wanted(&game.position()));
    known.sort_by_key(|(game, _)| (game.start().pits(), game.rules().capture == Capture::Empty));
    assert!(!known.is_empty());
    for &EngineSetup { threads, tables } in setups {
        let mut options = EngineOptions::default();
        options.threads = threads;
        options.tables = tables;
        options.memory = 8 << 30;
        let mut engine = Engine::new(options);
        for (game, value) in &known {
            let analysis = engine.analyze(game, Scope::BestMove, &Limits::default());
            let case = format!(
                "{} {:?}, {threads} threads, tables: {tables}",
                game.position(),
                game.rules()
            );
            assert_eq!(analysis.value.exact(), Some(*value), "{case}");
            let mut end = game.clone();
            for &choice in analysis.best().map_or(&[][..], |best| &best.line) {
                end.play(choice).unwrap();
            }
            assert_eq!((end.is_over(), end.view(game.to_move()).lead()), (true, *value), "{case}");
        }
    }
}

fn check_perft(most_nodes: u64) {
    for row in rows(include_str!("data/perft.tsv")) {
        let nodes: u64 = row[4].parse().unwrap();
        if nodes <= most_nodes {
            assert_eq!(perft(&start(&row), row[3].parse().unwrap()), nodes, "{row:?}");
        }
    }
}

#[test]
fn shallow_perft_counts_match() {
    check_perft(3_000_000);
}

#[test]
fn small_values_match_on_one_thread_and_two_with_tables_and_without() {
    check_values(&[[ONE_THREAD, TWO_THREADS], WITHOUT_TABLES].concat(), |position| {
        position.in_play() <= 24 || position.pits() <= 3
    });
}

#[test]
fn values_up_to_six_pits_of_three_match() {
    check_values(&[TWO_THREADS], |position| {
        position.in_play() == 36 && position.stores() == [0, 0]
    });
}

/// Proves the start of Kalah(6,4) from nothing: with no cache, and the benchmark's memory.
fn six_four_value(capture: Capture) -> Option<i32> {
    let game = Game::new(Position::start(6, 4).unwrap(), Rules::default().with_capture(capture));
    let budget = Budget::default().with_memory(700 << 20);
    let mut engine = Engine::new(EngineOptions::from(&budget));
    engine.analyze(&game, Scope::BestMove, &Limits::default()).value.exact()
}

#[test]
#[ignore = "takes seconds and 700 MiB"]
fn six_four_is_won_by_8_with_standard_captures() {
    assert_eq!(six_four_value(Capture::Standard), Some(8));
}

#[test]
#[ignore = "takes seconds and 700 MiB"]
fn six_four_is_won_by_10_with_empty_captures() {
    assert_eq!(six_four_value(Capture::Empty), Some(10));
}

#[test]
#[ignore = "takes seconds"]
fn every_perft_count_matches() {
    check_perft(u64::MAX);
}

#[test]
#[ignore = "takes minutes and gigabytes"]
fn every_value_below_six_pits_of_five_matches_with_tables() {
    check_values(&[ONE_THREAD, TWO_THREADS], |position| position.in_play() < 60);
}

#[test]
#[ignore = "takes many minutes and gigabytes"]
fn every_value_below_six_pits_of_five_matches_without_tables() {
    check_values(&WITHOUT_TABLES, |position| position.in_play() < 60);
}

#[test]
#[ignore = "takes minutes and 8 GiB"]
fn six_pits_of_five_matches() {
    check_values(&[TWO_THREADS], |position| position.in_play() == 60);
}
