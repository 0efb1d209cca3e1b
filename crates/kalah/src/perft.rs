//! Counting move sequences, to compare one program's rules with another's.

use std::sync::atomic::{AtomicUsize, Ordering};

use plansza_host::{Budget, Instant, Stopped, in_parallel};

use crate::board::{AnySower, Row, SearchBoard, Sower, with_sower};
use crate::{Game, Turn};

/// A count is split into at least this many parts, if it is deep enough. Threads take them one by
/// one, and each is a step of the progress.
const PARTS: usize = 1000;
/// A count of no more moves than this takes at most milliseconds on the widest board, so it is
/// neither split nor stopped.
const SHALLOW: u32 = 5;

/// What [`perft_within`] counted. With the `serde` feature it serialises as the line of
/// `plansza kalah perft --json`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PerftCount {
    /// The number of sequences of moves.
    pub nodes: u64,
    /// The moves in each.
    pub depth: u32,
    /// How long the count took.
    pub seconds: f64,
}

/// The number of ways to play exactly `depth` more moves. A swap is a move.
///
/// ```
/// assert_eq!(plansza_kalah::perft(&plansza_kalah::Game::default(), 4), 942);
/// ```
pub fn perft(game: &Game, depth: u32) -> u64 {
    let sower = AnySower::new(&game.position(), game.rules().capture);
    count_game(&sower, game, depth, &Budget::default()).expect("nobody else can stop this budget")
}

/// As [`perft`], on the threads of a budget that can stop it and hears of its progress. It needs
/// next to no memory.
///
/// # Errors
/// If the budget is stopped.
pub fn perft_within(game: &Game, depth: u32, budget: &Budget) -> Result<PerftCount, Stopped> {
    let started = Instant::now();

    // Play the first moves in every way, until there are enough games to share out.
    let mut parts = vec![game.shortened()];
    let mut rest = depth;
    while rest > SHALLOW && (1..PARTS).contains(&parts.len()) {
        parts = parts
            .iter()
            .flat_map(|game| game.legal_moves().map(|choice| game.after(choice).shortened()))
            .collect();
        rest -= 1;
    }

    // Each thread takes one part after another.
    let sower = AnySower::new(&game.position(), game.rules().capture);
    let taken = AtomicUsize::new(0);
    let finished = AtomicUsize::new(0);
    let count_parts = || {
        let mut nodes = 0;
        while let Some(part) = parts.get(taken.fetch_add(1, Ordering::Relaxed)) {
            budget.check()?;
            nodes += count_game(&sower, part, rest, budget)?;
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            let share = done as f64 / parts.len() as f64;
            budget.report(Some(share), format_args!("{done} of {} openings", parts.len()));
        }
        Ok(nodes)
    };
    let counts = in_parallel(budget.threads().min(parts.len()).min(PARTS), count_parts);
    let nodes = counts.into_iter().sum::<Result<u64, Stopped>>()?;
    Ok(PerftCount { nodes, depth, seconds: started.elapsed().as_secs_f64() })
}

/// Counts by the rule book until no swap or special first move lies ahead, and then on a fast
/// board.
fn count_game(sower: &AnySower, game: &Game, depth: u32, budget: &Budget) -> Result<u64, Stopped> {
    if depth == 0 {
        Ok(1)
    } else if game.is_plain() {
        let position = game.position();
        with_sower!(sower, sower => count_deep(sower, &SearchBoard::new(&position), depth, budget))
    } else {
        budget.check()?;
        game.legal_moves()
            .map(|choice| count_game(sower, &game.after(choice), depth - 1, budget))
            .sum()
    }
}

/// The levels far from the leaves, which can afford a look at the budget.
fn count_deep<R: Row>(
    sower: &Sower<R>,
    board: &SearchBoard<R>,
    depth: u32,
    budget: &Budget,
) -> Result<u64, Stopped> {
    if depth <= SHALLOW {
        return Ok(count(sower, board, depth));
    }
    budget.check()?;
    let steps = board.moves().map(|pit| sower.sow(board, pit));
    steps
        .filter(|step| step.turn != Turn::Over)
        .map(|step| count_deep(sower, &step.board, depth - 1, budget))
        .sum()
}

/// The last few levels, in which nearly all the time goes.
fn count<R: Row>(sower: &Sower<R>, board: &SearchBoard<R>, depth: u32) -> u64 {
    if depth == 1 {
        return board.own.occupied().count_ones().into();
    }
    let steps = board.moves().map(|pit| sower.sow(board, pit));
    steps
        .filter(|step| step.turn != Turn::Over)
        .map(|step| count(sower, &step.board, depth - 1))
        .sum()
}
