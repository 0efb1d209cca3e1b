//! Every long call stops, reports and keeps to the memory of its budget.

use std::sync::{Arc, Mutex};

use plansza_kalah::{
    Budget, BuildError, Cache, Capture, Engine, EngineOptions, Game, Limits, Position, Rules,
    Scope, perft, perft_within,
};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

fn start(pits: usize, seeds: u16) -> Game {
    Game::new(Position::start(pits, seeds).unwrap(), Rules::default())
}

/// A budget that stops itself at its first report that holds `words`.
fn stopping_at(words: &'static str) -> Budget {
    let budget = Budget::default();
    let stopper = budget.clone();
    budget.with_progress(move |done| {
        if done.detail.to_string().contains(words) {
            stopper.stop();
        }
    })
}

/// The shares of the whole that `work` reports on one thread.
fn shares(work: impl FnOnce(Budget)) -> Vec<f64> {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&heard);
    work(
        Budget::default()
            .with_threads(1)
            .with_progress(move |done| log.lock().unwrap().extend(done.share)),
    );
    heard.lock().unwrap().clone()
}

#[test]
fn a_search_with_no_other_limit_is_stopped_and_still_has_a_move() {
    let limits = Limits::from(stopping_at("nodes"));
    let analysis = Engine::default().analyze(&start(16, 32), Scope::BestMove, &limits);
    assert!(analysis.best().is_some() && !analysis.is_proven());
}

#[test]
fn a_search_takes_no_more_memory_than_its_budget_whatever_the_engine_may() {
    let table_seeds = |limits: Limits| {
        let analysis = Engine::default().analyze(&start(5, 4), Scope::BestMove, &limits);
        assert_eq!(analysis.value.exact(), Some(10));
        analysis.table_seeds
    };
    let small = Budget::default().with_memory(1 << 20);
    assert!(table_seeds(small.into()) < table_seeds(Limits::default()));
}

#[test]
fn a_stopped_review_has_the_last_moves_and_counts_the_others() {
    let mut game = start(3, 3);
    while let Some(choice) = game.legal_moves().next() {
        game.play(choice).unwrap();
    }
    let review = Engine::default().review(&game, &stopping_at("move 3,").into(), |_| {});
    assert_eq!((review.unreviewed, review.verdicts.len()), (3, game.history().len() - 3));
    assert!(review.verdict(2).is_none());
    assert_eq!(review.verdict(3).unwrap().played, game.history()[3]);
}

#[test]
fn a_table_is_stopped_between_layers_and_refused_above_the_budget() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path());
    let build = |budget: Budget| {
        cache.build(6, Capture::Standard, 14, &EngineOptions::default(), &budget.into(), |_, _| {})
    };
    assert!(matches!(build(stopping_at("up to 5 seeds")), Err(BuildError::Stopped(6))));
    assert_eq!(cache.listing(&Budget::default()).unwrap().tables[0].seeds, Some(5));
    assert!(cache.listing(&stopping_at("checking")).is_err());
    let small = Budget::default().with_memory(1 << 20);
    assert!(matches!(build(small), Err(BuildError::TooLarge { cap: 0x10_0000, .. })));
}

#[test]
fn progress_rises_to_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let options = EngineOptions::default();
    let reports = [
        shares(|budget| drop(Engine::default().decision_tree(&start(3, 2), 3, &budget.into()))),
        shares(|budget| assert!(perft_within(&start(6, 4), 8, &budget).is_ok())),
        shares(|budget| {
            let cache = Cache::new(folder.path());
            cache.build(3, Capture::Empty, 6, &options, &budget.into(), |_, _| {}).unwrap();
        }),
    ];
    for shares in reports {
        assert!(
            shares.len() > 2 && shares.is_sorted() && shares.last() == Some(&1.0),
            "{shares:?}"
        );
    }
}

#[test]
fn a_count_that_would_never_end_is_stopped() {
    let budget = Budget::default();
    std::thread::scope(|threads| {
        let count = threads.spawn(|| perft_within(&start(16, 32), 100, &budget));
        budget.stop();
        assert!(count.join().unwrap().is_err());
    });
    assert!(perft_within(&start(6, 4), 10, &stopping_at("openings")).is_err());
}

#[test]
fn a_shared_count_equals_the_rule_books_under_all_rules() {
    fn by_the_rule_book(game: &mut Game, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        let mut count = 0;
        for choice in game.legal_moves() {
            game.play(choice).unwrap();
            count += by_the_rule_book(game, depth - 1);
            game.undo();
        }
        count
    }
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    for round in 0..100 {
        let mut rules =
            Rules::default().with_capture(Capture::ALL[round % 2]).with_pie(random.random());
        rules.first_move_repeats = random.random();
        let start = Position::start(random.random_range(1..=4), random.random_range(1..=5));
        let mut game = Game::new(start.unwrap(), rules);
        if random.random() {
            game.play(game.legal_moves().choose(&mut random).unwrap()).unwrap();
        }
        let depth = random.random_range(0..=9);
        let expected = by_the_rule_book(&mut game, depth);
        let budget = Budget::default().with_threads(1 + round % 3);
        assert_eq!(
            perft_within(&game, depth, &budget).unwrap().nodes,
            expected,
            "{game:?} {depth}"
        );
        assert_eq!(perft(&game, depth), expected);
    }
}
