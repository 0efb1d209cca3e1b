//! The engine and the players against plain minimax over the rule book.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use plansza_kalah::{
    Branch, Capture, Computer, ComputerOptions, Engine, EngineOptions, Evaluation, Game, Level,
    Limits, Move, Position, Rules, Scope, Seat, Side,
};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

thread_local! {
    /// The mover's value of positions in which North has moved, so that no swap lies ahead.
    static KNOWN: RefCell<HashMap<(Position, Capture), i32>> = RefCell::default();
}

/// The final store difference for `seat`.
fn minimax(game: &mut Game, seat: Seat) -> i32 {
    let mover = game.seat_to_move();
    let position = game.position();
    let plain = game.history().iter().any(|played| played.side == Side::North);
    let key = plain.then_some((position, game.rules().capture));
    let known = key.and_then(|key| KNOWN.with_borrow(|known| known.get(&key).copied()));
    let best =
        known.or_else(|| game.legal_moves().map(|choice| value_of(game, choice, mover)).max());
    let value = best.unwrap_or(position.lead());
    KNOWN.with_borrow_mut(|known| known.extend(key.zip(Some(value))));
    if mover == seat { value } else { -value }
}

fn value_of(game: &mut Game, choice: Move, seat: Seat) -> i32 {
    game.play(choice).unwrap();
    let value = minimax(game, seat);
    game.undo();
    value
}

/// Small games of every width and set of rules.
fn small_games(count: usize) -> impl Iterator<Item = Game> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    (0..count).map(move |index| {
        let pits =
            if index % 4 == 0 { random.random_range(5..=16) } else { random.random_range(1..=4) };
        let mut rows = [vec![0; pits], vec![0; pits]];
        for seed in 0..[300, 20, 12, 9, 5][pits.min(5) - 1] {
            rows[seed % 2][random.random_range(pits.saturating_sub(4)..pits)] += 1;
        }
        let stores = [(); 2].map(|()| random.random_range(0..4));
        let mut rules = Rules::default().with_capture(Capture::ALL[random.random_range(0..2)]);
        rules.pie = random.random();
        rules.first_move_repeats = random.random_ratio(3, 4);
        let mut game = Game::new(Position::new(stores, [&rows[0], &rows[1]]).unwrap(), rules);
        if random.random() {
            game.play(game.legal_moves().choose(&mut random).unwrap()).unwrap();
        }
        game
    })
}

fn engine(change: impl FnOnce(&mut EngineOptions)) -> Engine {
    let mut options = EngineOptions::default();
    change(&mut options);
    Engine::new(options)
}

fn start(pits: usize, seeds: u16) -> Game {
    Game::new(Position::start(pits, seeds).unwrap(), Rules::default())
}

#[test]
fn every_move_of_small_games_equals_minimax_under_all_rules() {
    for (index, mut game) in small_games(200).enumerate() {
        let seat = game.seat_to_move();
        let mut engine = engine(|options| options.tables = index % 3 > 0);
        let analysis = engine.analyze(&game, Scope::EveryMove, &Limits::default());
        assert_eq!(analysis.value.exact(), Some(minimax(&mut game, seat)), "{game:?}");
        assert_eq!(analysis.moves.len(), game.legal_moves().count());
        for option in analysis.moves {
            let value = value_of(&mut game, option.choice, seat);
            assert_eq!(option.value.exact(), Some(value), "{game:?}");
            let mut rest = game.clone();
            for choice in option.line {
                assert_eq!(value_of(&mut rest, choice, seat), value, "the line is perfect");
                rest.play(choice).unwrap();
            }
            assert!(rest.is_over());
        }
    }
}

#[test]
fn the_perfect_player_gives_away_no_seed_and_leaves_the_fewest_right_answers() {
    let mut computer = Computer::new(Level::Perfect, ComputerOptions::default());
    let mut choices_between_equals = 0;
    for mut game in small_games(200).filter(|game| !game.is_over()) {
        let seat = game.seat_to_move();
        let chosen = computer.choose(&game, &Limits::default()).unwrap();
        let value = minimax(&mut game, seat);
        assert_eq!(value_of(&mut game, chosen, seat), value, "{game:?}");

        let right_answers = |choice| {
            let mut game = game.clone();
            game.play(choice).unwrap();
            let replies = game.legal_moves().count();
            let passed = game.seat_to_move() != seat;
            let is_best = minimax(&mut game, seat) == value;
            let right =
                game.legal_moves().filter(|&reply| value_of(&mut game, reply, seat) == value);
            (passed && is_best).then_some(right.count() as f32 / replies as f32)
        };
        if let Some(share) = right_answers(chosen) {
            for other in game.legal_moves().filter_map(right_answers) {
                assert!(share <= other, "{game:?}");
                choices_between_equals += usize::from(share < other);
            }
        }
    }
    assert!(choices_between_equals > 0);
}

#[test]
fn bounds_hold_whenever_a_search_is_cut_short() {
    for nodes in [0, 1, 300, 5000, 40_000] {
        let mut engine = engine(|options| options.threads = 2);
        let analysis =
            engine.analyze_with(&start(6, 3), Scope::BestMove, &Limits::nodes(nodes), |so_far| {
                assert!((so_far.value.lower..=so_far.value.upper).contains(&2), "{so_far:?}");
            });
        assert!(analysis.best().is_some() && analysis.nodes <= nodes + 512);
    }
}

#[test]
fn a_raised_flag_stops_a_search_that_has_no_other_limit() {
    let stop = Arc::new(AtomicBool::new(false));
    let limits = Limits::default().with_stop(Arc::clone(&stop));
    let analysis =
        Engine::default().analyze_with(&start(16, 32), Scope::BestMove, &limits, |so_far| {
            stop.store(so_far.nodes > 10_000, Ordering::Relaxed);
        });
    assert!(analysis.depth > 0 && analysis.value.exact().is_none());
}

#[test]
fn the_smallest_memory_and_many_threads_still_prove_the_value() {
    let mut engine = engine(|options| {
        options.memory = 1 << 20;
        options.threads = 5;
    });
    let analysis = engine.analyze(&start(5, 3), Scope::BestMove, &Limits::default());
    assert_eq!(analysis.value.exact(), Some(6));
}

/// The first chooser's share of the points from random openings, each played from both sides.
fn score(start: &Game, pairs: u64, mut choose: impl FnMut(usize, &Game) -> Move) -> f64 {
    let mut points = 0.0;
    for (pair, side) in (0..pairs).flat_map(|pair| Side::BOTH.map(|side| (pair, side))) {
        let mut game = start.clone();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(pair);
        while let Some(any) = game.legal_moves().choose(&mut random) {
            let opening = game.history().len() < 2;
            game.play(if opening {
                any
            } else {
                choose(usize::from(game.to_move() != side), &game)
            })
            .unwrap();
        }
        points += game.leader().map_or(0.5, |winner| f64::from(winner == side));
    }
    points / (2 * pairs) as f64
}

#[test]
fn each_level_beats_the_one_below() {
    for levels in Level::ALL.windows(2) {
        let mut players =
            [1, 0].map(|index| Computer::new(levels[index], ComputerOptions::default()));
        let pairs = if levels[1] == Level::Perfect { 8 } else { 50 };
        let limits = Limits::nodes(50_000);
        let score =
            score(&start(6, 4), pairs, |who, game| players[who].choose(game, &limits).unwrap());
        assert!(score > 0.55, "{} scored {score} against {}", levels[1], levels[0]);
    }
}

#[test]
fn the_learned_evaluation_beats_the_store_difference_on_large_boards() {
    for pits in 6..=12 {
        let mut engines = [Evaluation::Learned, Evaluation::StoreDifference]
            .map(|evaluation| engine(|options| options.evaluation = evaluation));
        let score = score(&start(pits, pits as u16), 10, |who, game| {
            engines[who].analyze(game, Scope::Play, &Limits::depth(3)).best().unwrap().choice
        });
        assert!(score > 0.7, "it scored {score} on {pits} pits");
    }
}

#[test]
fn a_review_finds_what_minimax_finds() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for mut game in small_games(40) {
        while let Some(choice) = game.legal_moves().choose(&mut random) {
            game.play(choice).unwrap();
        }
        let review = Engine::default().review(&game, &Limits::default(), |_| {});
        let mut decided = None;
        for (index, verdict) in review.verdicts.iter().enumerate().rev() {
            let played = game.undo().unwrap();
            let before = minimax(&mut game, played.seat);
            let after = value_of(&mut game, played.choice, played.seat);
            assert_eq!(
                (verdict.given_away(), verdict.is_exact()),
                ((before - after) as f32 / 2.0, true)
            );
            let better = verdict.better().map(|better| value_of(&mut game, better, played.seat));
            assert_eq!(better, (after < before).then_some(before));
            decided = decided.or((after.signum() < before.signum()).then_some(index));
        }
        assert_eq!((review.deciding_move(), game.history().len()), (decided, 0));
    }
}

#[test]
fn a_tree_has_every_move_with_its_stores_and_value() {
    fn check(game: &mut Game, branches: &[Branch], depth: u32) {
        assert_eq!(branches.len(), if depth == 0 { 0 } else { game.legal_moves().count() });
        for branch in branches {
            let played = game.play(branch.played.choice).unwrap();
            assert_eq!(branch.stores, Side::BOTH.map(|side| game.store(side)));
            assert_eq!(branch.value.exact(), Some(minimax(game, played.seat)));
            check(game, &branch.branches, depth - 1);
            game.undo();
        }
    }
    for mut game in small_games(12) {
        let (_, branches) = Engine::default().tree(&game, 3, &Limits::default()).unwrap();
        check(&mut game, &branches, 3);
    }
    assert_eq!(Engine::default().tree(&start(6, 4), 9, &Limits::default()).unwrap_err().deepest, 6);
}
